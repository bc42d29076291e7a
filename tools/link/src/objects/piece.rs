//! A section of an object file on its way to being one of the program's.

use std::collections::BTreeMap;

use mega_isa::{Expr, Instruction, Item, Operand, Program, Section, Size, Symbol, SymbolKind, Symbols};

use super::decode::{self, Decoded, LONGEST};
use super::read::InputSection;
use crate::error::{Error, Result};
use crate::names::symbol_name;

pub(super) struct Piece<'a> {
    file: &'a str,
    pub input: &'a InputSection,
    /// What the linker script sees.
    name: String,
    pub start: Symbol,
    pub labels: BTreeMap<u32, Vec<Symbol>>,
    pub fixups: BTreeMap<u32, Fixup>,
}

/// A field that the linker fills in.
#[derive(Clone, Copy)]
pub(super) struct Fixup {
    pub size: Size,
    /// Whether the field's own address is subtracted.
    pub is_relative: bool,
    pub target: Expr,
}

/// The instructions of a piece, by their offsets. None overlaps another.
pub(super) type Code = BTreeMap<u32, Decoded>;

impl<'a> Piece<'a> {
    pub fn new(file: &'a str, input: &'a InputSection, name: String, start: Symbol) -> Self {
        Self { file, input, name, start, labels: BTreeMap::new(), fixups: BTreeMap::new() }
    }

    /// How many bytes the file has for it.
    pub fn length(&self) -> u32 {
        self.input.bytes.len() as u32
    }

    pub fn error(&self, offset: u32, symbols: &Symbols, cause: &str) -> Error {
        let owner = self.labels.range(..=offset).next_back();
        let owner = owner.map(|(_, labels)| format!("in `{}`, ", symbol_name(symbols, labels[0]))).unwrap_or_default();
        Error::new(format!("{}: {owner}at {}+{offset:#x}: {cause}", self.file, self.input.name))
    }

    /// The offsets of the labels of one kind.
    pub fn starts(&self, kind: SymbolKind, symbols: &Symbols) -> impl Iterator<Item = u32> {
        let has_kind = move |labels: &[Symbol]| labels.iter().any(|&label| symbols.kind(label) == kind);
        self.labels.iter().filter(move |(_, labels)| has_kind(labels)).map(|(&offset, _)| offset)
    }

    /// The instruction at an offset, with symbols in its operands. The error says what is there instead.
    pub fn decode(&self, offset: u32) -> std::result::Result<Decoded, String> {
        let mut bytes: Vec<u8> = self.input.bytes[offset as usize..].iter().take(LONGEST).copied().collect();
        // A short branch whose distance is still open must not pass for a longer one.
        if let ([0x60..=0x6F, distance, ..], true) = (&mut bytes[..], self.fixups.contains_key(&(offset + 1))) {
            *distance = 2;
        }
        let mut decoded = decode::instruction(&bytes, offset)?;
        let mut unbound = self.fixups.range(offset..offset + decoded.length).count();
        let Instruction { src, dst, .. } = &mut decoded.instruction;
        for (operand, field) in [src, dst].into_iter().zip(decoded.fields) {
            let (Some(expr), Some(field)) = (operand.as_mut().and_then(Operand::expr_mut), field) else { continue };
            match self.fixups.get(&field.offset) {
                Some(&Fixup { size, is_relative, target })
                    if (size, is_relative) == (field.size, field.pc.is_some()) =>
                {
                    let skew = field.pc.map_or(0, |pc| pc.wrapping_sub(field.offset) as i32);
                    *expr = Expr { addend: target.addend.wrapping_add(skew), ..target };
                    unbound -= 1;
                }
                _ if field.pc.is_some() => expr.plus = Some(self.start),
                _ => {}
            }
        }
        decoded.is_exact &= unbound == 0;
        Ok(decoded)
    }

    /// A pointer to one of the piece's own labels by that label, which is how the stack's report knows a function.
    fn by_label(&self, expr: Expr) -> Expr {
        let labels = self.labels.get(&(expr.addend as u32)).filter(|_| expr.plus == Some(self.start));
        labels.map_or(expr, |labels| Expr::address(labels[0], 0))
    }

    pub fn add_to(&self, program: &mut Program, code: &Code) -> Result<()> {
        let (mut items, mut offset, end) = (vec![Item::Label(self.start)], 0, self.input.size);
        let mut labels = self.labels.iter().flat_map(|(&at, labels)| labels.iter().map(move |&it| (at, it))).peekable();
        loop {
            while let Some((at, label)) = labels.next_if(|&(at, _)| at <= offset || offset >= end) {
                if at == offset {
                    items.push(Item::Label(label));
                } else {
                    program.equates.push((label, Expr::address(self.start, at as i32)));
                }
            }
            if offset >= end {
                break;
            }
            let next_label = labels.peek().map_or(end, |label| label.0.min(end));
            let (item, length) = self.item(offset, next_label, code, &program.symbols)?;
            items.push(item);
            offset += length;
        }
        program.sections.push(Section {
            name: self.name.clone(),
            align: self.input.align,
            keep: self.input.keep,
            items,
        });
        Ok(())
    }

    /// The item at an offset, and its length. Plain bytes end by `limit`.
    fn item(&self, offset: u32, limit: u32, code: &Code, symbols: &Symbols) -> Result<(Item, u32)> {
        if let Some(&Decoded { mut instruction, length, is_exact: true, .. }) = code.get(&offset) {
            let operands = [&mut instruction.src, &mut instruction.dst].into_iter().flatten();
            operands.filter_map(Operand::expr_mut).for_each(|expr| *expr = self.by_label(*expr));
            return Ok((Item::Instruction(instruction), length));
        }
        if let Some(&Fixup { size, is_relative, target }) = self.fixups.get(&offset) {
            let value = match (is_relative, size) {
                (false, _) => self.by_label(target),
                // A byte of data may be unsigned, so its range could not be checked.
                (true, Size::Byte) => {
                    let cause = "the relocation R_68K_PC8 is supported only in code that is called; use a word";
                    return Err(self.error(offset, symbols, cause));
                }
                (true, _) => {
                    Expr { minus: Some(self.start), addend: target.addend.wrapping_sub(offset as i32), ..target }
                }
            };
            return Ok((Item::Value(size, value), size.bytes()));
        }
        let next =
            [code.range(offset + 1..).next().map(|it| *it.0), self.fixups.range(offset..).next().map(|it| *it.0)];
        let end = next.into_iter().flatten().fold(limit, u32::min);
        let bytes = self.input.bytes.get(offset as usize..end as usize);
        Ok((bytes.map_or(Item::Zeros(end - offset), |bytes| Item::Bytes(bytes.to_vec())), end - offset))
    }
}
