//! Collects the items of each section, and keeps track of which distances are already fixed.

use std::collections::HashMap;

use mega_isa::{Expr, Instruction, Item, Operand, Section, Size, Symbol, Width};

use crate::error::Outcome;
use crate::source::Statement;

/// Twice what the largest mapper reaches.
const MAX_BYTES: i64 = 64 << 20;

/// A place in a section.
#[derive(Clone, Copy)]
pub(crate) struct Position {
    section: usize,
    /// How many items that the linker may resize come before it.
    stretch: u32,
    /// Exact within a stretch. Its parity is always right, since only even lengths can change.
    offset: i64,
}

impl Position {
    pub(crate) fn distance_from(self, other: Self) -> Option<i64> {
        ((self.section, self.stretch) == (other.section, other.stretch)).then_some(self.offset - other.offset)
    }
}

/// An item with a value that may still change, and the statement to blame for it.
pub(crate) struct Unfinished {
    pub(crate) section: usize,
    pub(crate) item: usize,
    pub(crate) statement: Statement,
}

pub(crate) struct Output {
    pub(crate) sections: Vec<Section>,
    pub(crate) unfinished: Vec<Unfinished>,
    ends: Vec<Position>,
    by_name: HashMap<String, usize>,
    current: usize,
    /// Where each `.pushsection` came from.
    pushed: Vec<usize>,
    /// Whether the items go into the middle of a function.
    pub(crate) is_inline: bool,
    total: i64,
}

impl Output {
    pub(crate) fn new(is_inline: bool) -> Self {
        Self {
            sections: vec![Section { name: ".text".into(), align: 1, keep: false, items: Vec::new() }],
            unfinished: Vec::new(),
            // Inline code starts at an unknown offset.
            ends: vec![Position { section: 0, stretch: is_inline.into(), offset: 0 }],
            by_name: HashMap::from([(".text".into(), 0)]),
            current: 0,
            pushed: Vec::new(),
            is_inline,
            total: 0,
        }
    }

    pub(crate) fn switch_to(&mut self, name: &str, keep: bool, push: bool) -> Outcome {
        if self.is_inline {
            return Err("`asm!` cannot change sections; move this to `global_asm!` or a `static`".into());
        }
        self.pushed.extend(push.then_some(self.current));
        self.current = *self.by_name.entry(name.to_owned()).or_insert_with(|| {
            self.ends.push(Position { section: self.sections.len(), stretch: 0, offset: 0 });
            self.sections.push(Section { name: name.to_owned(), align: 1, keep: false, items: Vec::new() });
            self.sections.len() - 1
        });
        self.sections[self.current].keep |= keep;
        Ok(())
    }

    pub(crate) fn pop_section(&mut self) -> Outcome {
        self.current = self.pushed.pop().ok_or("there is no `.pushsection` to go back to")?;
        Ok(())
    }

    pub(crate) fn position(&self) -> Position {
        self.ends[self.current]
    }

    pub(crate) fn label(&mut self, symbol: Symbol) {
        self.items().push(Item::Label(symbol));
    }

    /// Adds `pattern`, `count` times over.
    pub(crate) fn bytes(&mut self, pattern: &[u8], count: i64) -> Outcome {
        let length = count.saturating_mul(pattern.len() as i64);
        self.advance(length)?;
        match self.items().last_mut() {
            _ if length == 0 => {}
            _ if count > 1 && pattern.iter().all(|&byte| byte == 0) => self.items().push(Item::Zeros(length as u32)),
            Some(Item::Bytes(bytes)) => bytes.extend(pattern.repeat(count as usize)),
            _ => self.items().push(Item::Bytes(pattern.repeat(count as usize))),
        }
        Ok(())
    }

    pub(crate) fn value(&mut self, size: Size, value: Expr, statement: &Statement) -> Outcome {
        self.push(Item::Value(size, value), size.bytes(), statement)
    }

    pub(crate) fn instruction(&mut self, instruction: Instruction, statement: &Statement) -> Outcome {
        if self.position().offset % 2 != 0 {
            return Err("this instruction is at an odd address; put `.even` before it and its label".into());
        }
        let length = instruction.check().and(instruction.length()).map_err(|error| error.to_string())?;
        self.push(Item::Instruction(instruction), length, statement)?;
        self.raise_alignment(2);
        let may_change = |operand| match operand {
            Operand::Absolute(address, Width::Auto) => address.as_number().is_none(),
            _ => matches!(operand, Operand::Target(_, Width::Auto)),
        };
        if instruction.src.into_iter().chain(instruction.dst).any(may_change) {
            self.ends[self.current].stretch += 1;
        }
        Ok(())
    }

    /// Pads to a multiple of `align`, with `fill` or else with what suits the section.
    pub(crate) fn align(&mut self, align: u32, fill: Option<u8>) -> Outcome {
        let Position { stretch, offset, .. } = self.position();
        let padding = (-offset).rem_euclid(align.into());
        let is_known = stretch == 0 || align <= 2;
        match fill {
            Some(fill) if is_known => self.bytes(&[fill], padding)?,
            Some(_) => return Err("a fill value needs every branch and address above it to have a size".into()),
            None => self.advance(padding)?,
        }
        self.items().push(Item::Align(align));
        self.raise_alignment(align);
        self.ends[self.current].stretch += u32::from(!is_known);
        Ok(())
    }

    fn raise_alignment(&mut self, align: u32) {
        let section = &mut self.sections[self.current];
        section.align = section.align.max(align);
    }

    fn push(&mut self, item: Item, length: u32, statement: &Statement) -> Outcome {
        if item.exprs().any(|expr| expr.as_number().is_none()) {
            let (section, item) = (self.current, self.items().len());
            self.unfinished.push(Unfinished { section, item, statement: statement.clone() });
        }
        self.items().push(item);
        self.advance(length.into())
    }

    fn advance(&mut self, length: i64) -> Outcome {
        if length > MAX_BYTES - self.total {
            return Err(format!("this takes the code and data past the limit of {} MiB", MAX_BYTES >> 20));
        }
        self.total += length;
        self.ends[self.current].offset += length;
        Ok(())
    }

    fn items(&mut self) -> &mut Vec<Item> {
        &mut self.sections[self.current].items
    }
}
