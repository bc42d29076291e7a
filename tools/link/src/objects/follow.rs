//! Tells code from data by following it from its entries.
//!
//! A mistake here cannot change the ROM, since an instruction is kept only if it encodes to the bytes that it came from.

use std::collections::{BTreeSet, HashMap};

use mega_isa::{Cond, Expr, Instruction, Item, Opcode, Operand, Program, Size, Symbol, SymbolKind, Symbols};

use super::piece::{Code, Fixup, Piece};
use crate::error::Result;

/// A piece, and an offset in it.
type Place = (usize, u32);

/// One of GCC's tables for `switch`, whose entries are distances from its start.
#[derive(Clone, Copy)]
struct Table {
    start: Place,
    /// The offset of the next entry to read.
    next: u32,
    size: Size,
}

struct Follower<'a> {
    pieces: &'a [Piece<'a>],
    symbols: &'a Symbols,
    places: HashMap<Symbol, Place>,
    /// Where symbols say that functions start, and that data does.
    functions: BTreeSet<Place>,
    data: BTreeSet<Place>,
    code: Vec<Code>,
    /// Places that may hold code or data.
    guesses: Vec<Place>,
}

/// The instructions of each piece. It is an error if code that is certain to be code is not the 68000's.
pub(super) fn code(pieces: &[Piece], program: &mut Program) -> Result<Vec<Code>> {
    let (symbols, numbered) = (&program.symbols, || pieces.iter().enumerate());
    let starts =
        |kind| numbered().flat_map(|(index, it)| it.starts(kind, symbols).map(move |at| (index, at))).collect();
    let mut places = HashMap::new();
    for (index, piece) in numbered() {
        places.insert(piece.start, (index, 0));
        places.extend(piece.labels.iter().flat_map(|(&at, labels)| labels.iter().map(move |&it| (it, (index, at)))));
    }
    let (functions, data, code) =
        (starts(SymbolKind::Function), starts(SymbolKind::Object), vec![Code::new(); pieces.len()]);
    let mut follower = Follower { pieces, symbols, places, functions, data, code, guesses: Vec::new() };

    let items = program.sections.iter().flat_map(|section| &section.items);
    let calls = items.filter_map(|item| if let Item::Instruction(real) = item { target(real) } else { None });
    let called: Vec<Place> = calls.filter_map(|expr| follower.place(expr)).collect();
    for entry in follower.functions.clone().into_iter().chain(called.iter().copied()) {
        follower.follow(entry, &mut Vec::new())?;
    }
    let labels = numbered().flat_map(|(index, piece)| piece.labels.keys().map(move |&at| (index, at)));
    let pointers = pieces.iter().flat_map(|piece| piece.fixups.values()).filter_map(|it| follower.place(it.target));
    let guesses: Vec<Place> =
        labels.chain(pointers).filter(|&(piece, _)| pieces[piece].input.kind == ".text").collect();
    follower.guesses.extend(guesses);
    while let Some(guess) = follower.guesses.pop() {
        follower.guess(guess);
    }

    // Assembly seldom says which labels are functions, but a global one at an instruction is as good.
    let Follower { code, .. } = follower;
    for (piece, code) in pieces.iter().zip(&code) {
        for &label in piece.labels.iter().filter(|(at, _)| code.contains_key(at)).flat_map(|(_, labels)| labels) {
            let is_global = program.symbols.name(label).and_then(|name| program.symbols.find(name)) == Some(label);
            if is_global && program.symbols.kind(label) == SymbolKind::Label {
                program.symbols.set_kind(label, SymbolKind::Function);
            }
        }
    }
    Ok(code)
}

/// Where a branch, a jump or a call leads, if no register has a say in it.
fn target(instruction: &Instruction) -> Option<Expr> {
    match (instruction.opcode, instruction.dst?) {
        (_, Operand::Target(to, _)) => Some(to),
        (Opcode::Jmp | Opcode::Jsr, Operand::Absolute(to, _) | Operand::PcRelative(to)) => Some(to),
        _ => None,
    }
}

fn goes_on(instruction: &Instruction) -> bool {
    use Opcode::{Bcc, Illegal, Jmp, Rte, Rtr, Rts};
    !matches!(instruction.opcode, Bcc(Cond::T) | Jmp | Rts | Rte | Rtr | Illegal)
}

impl Follower<'_> {
    fn place(&self, expr: Expr) -> Option<Place> {
        let &(piece, offset) = self.places.get(&expr.plus?)?;
        Some((piece, offset.wrapping_add_signed(expr.addend)))
    }

    /// Whether these bytes exist, and no instruction has taken any of them.
    fn is_free(&self, (piece, offset): Place, length: u32) -> bool {
        let end = offset.saturating_add(length);
        let last = self.code[piece].range(..end).next_back();
        end <= self.pieces[piece].length() && last.is_none_or(|(at, decoded)| at + decoded.length <= offset)
    }

    /// Keeps what is found from a place only if all of it is the 68000's code.
    fn guess(&mut self, place: Place) {
        let (mut found, guesses) = (Vec::new(), self.guesses.len());
        if !matches!(self.follow(place, &mut found), Ok(true)) {
            found.into_iter().for_each(|(piece, offset)| _ = self.code[piece].remove(&offset));
            self.guesses.truncate(guesses);
        }
    }

    /// Decodes all that an entry leads to, and lists it in `found`. Says whether no path ran into data or off an end.
    fn follow(&mut self, entry: Place, found: &mut Vec<Place>) -> Result<bool> {
        let (mut pending, mut tables, mut is_whole) = (vec![entry], Vec::new(), true);
        while let Some(place @ (index, offset)) = pending.pop().or_else(|| self.next_case(&mut tables)) {
            let piece = &self.pieces[index];
            if self.code[index].contains_key(&offset) {
                continue;
            }
            let is_value = |(&at, fixup): (&u32, &Fixup)| at + fixup.size.bytes() > offset;
            let is_data = self.data.contains(&place) || piece.fixups.range(..=offset).next_back().is_some_and(is_value);
            if offset % 2 != 0 || is_data || !self.is_free(place, 2) {
                is_whole = false;
                continue;
            }
            let decoded = piece.decode(offset).map_err(|what| {
                let cause = format!(
                    "{what}. Compile or assemble with `-m68000`; if this is data, give it a label with \
                     `.type NAME, @object`"
                );
                piece.error(offset, self.symbols, &cause)
            })?;
            let (instruction, after) = (decoded.instruction, (index, offset + decoded.length));
            if !self.is_free(place, decoded.length) || self.functions.range((index, offset + 1)..after).next().is_some()
            {
                is_whole = false;
                continue;
            }
            pending.extend(target(&instruction).and_then(|to| self.place(to)));
            pending.extend(goes_on(&instruction).then_some(after));
            match (instruction.opcode, instruction.dst) {
                (Opcode::Jmp, Some(Operand::PcIndexed(base, by)))
                    if self.place(base) == Some(after) && self.follows_load(place) =>
                {
                    tables.push(Table { start: after, next: after.1, size: by.size });
                }
                // A computed jump may lead into a row of branches, each of which ends a path.
                (Opcode::Jmp, Some(Operand::PcIndexed(..))) | (Opcode::Bcc(Cond::T), _) => self.guesses.push(after),
                _ => {}
            }
            self.code[index].insert(offset, decoded);
            found.push(place);
        }
        Ok(is_whole)
    }

    fn follows_load(&self, (piece, offset): Place) -> bool {
        self.code[piece].range(..offset).next_back().is_some_and(|(_, last)| {
            last.instruction.opcode == Opcode::Move
                && matches!(last.instruction.src, Some(Operand::PcIndexed(..) | Operand::Indexed(..)))
        })
    }

    /// Where the next entry of the latest table leads. A table ends at code, or where it would lead out of its function.
    fn next_case(&self, tables: &mut Vec<Table>) -> Option<Place> {
        while let Some(table @ Table { start: start @ (piece, base), next, size }) = tables.pop() {
            let first = self.functions.range((piece, 0)..start).next_back().map_or(0, |function| function.1);
            let end = self.functions.range(start..(piece + 1, 0)).next().map_or(self.pieces[piece].length(), |it| it.1);
            if next >= end || !self.is_free((piece, next), size.bytes()) {
                continue;
            }
            let bytes = &self.pieces[piece].input.bytes[next as usize..][..size.bytes() as usize];
            let distance = size.sign_extend(bytes.iter().fold(0, |value, &byte| value << 8 | u32::from(byte)));
            let (case, next) = (base.wrapping_add_signed(distance), next + size.bytes());
            if case % 2 == 0 && (first..end).contains(&case) && !(base..next).contains(&case) {
                tables.push(Table { next, ..table });
                return Some((piece, case));
            }
        }
        None
    }
}
