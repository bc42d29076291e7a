//! Outlining: a run of instructions that cold code repeats becomes a subroutine.
//!
//! `BSR` and `RTS` keep every register and flag, so only operands that count from the stack pointer change. A run that
//! ends in a call jumps to the callee, which then sees the stack that it always did.

mod arguments;
mod chains;
pub mod expressions;
#[cfg(test)]
mod tests;

use std::collections::BinaryHeap;

use mega_isa::{Cond, Expr, Instruction, Item, Note, Opcode, Operand, Program, Reg, Section, Size, SymbolKind, Width};
use rustc_hash::{FxHashMap, FxHashSet};

/// The most instructions in a run.
const LONGEST: usize = 24;
const CALL_BYTES: u32 = 4;
const RETURN_BYTES: u32 = 2;
/// Each use costs up to 34 cycles, and must save this much.
const LEAST_BYTES_SAVED: u32 = 2;
const RETURN_ADDRESS: i32 = 4;

/// The cold instructions that can move, in order.
#[derive(Default)]
struct Text {
    /// Each as the subroutine would have it, by its number.
    distinct: Vec<Instruction>,
    numbers: Vec<u32>,
    /// The section and the item of each, and its bytes.
    places: Vec<(usize, usize, u32)>,
    /// Whether each must be the first of any run that holds it.
    is_start: Vec<bool>,
}

/// The instruction as it is within a subroutine, if it can be in one.
fn moved(mut real: Instruction, program: &Program) -> Option<Instruction> {
    use Opcode::*;
    if let (Bsr, Some(Operand::Target(callee, _))) = (real.opcode, real.dst) {
        // The linker removes the calls that switch banks from a ROM that has none.
        let is_plain = !program.symbols.name(callee.plus?)?.starts_with("__mega_bank_");
        return is_plain.then_some(Instruction { opcode: Bcc(Cond::T), ..real });
    }
    for operand in [&mut real.src, &mut real.dst].into_iter().flatten() {
        let names_sp = operand.registers_mut().any(|reg| *reg == Reg::SP);
        let offset = match *operand {
            Operand::Indirect(Reg::SP) => 0,
            Operand::Displaced(offset, Reg::SP) => offset.as_number()?,
            Operand::Target(..) | Operand::PcRelative(_) | Operand::PcIndexed(..) => return None,
            _ if names_sp => return None,
            _ => continue,
        };
        *operand = Operand::Displaced(Expr::number(i16::try_from(offset + RETURN_ADDRESS).ok()?.into()), Reg::SP);
    }
    (!matches!(real.opcode, Jmp | Jsr | Rts | Rte | Illegal | Pea | Movem)).then_some(real)
}

impl Text {
    fn of(program: &Program) -> Self {
        let (mut text, mut known) = (Self::default(), FxHashMap::default());
        for (section, Section { items, .. }) in program.sections.iter().enumerate() {
            let targets: FxHashSet<_> = items.iter().flat_map(Item::exprs).flat_map(Expr::symbols).collect();
            let (mut is_cold, mut is_start) = (false, true);
            for (position, item) in items.iter().enumerate() {
                match *item {
                    Item::Note(Note::Cold(is)) => is_cold = is,
                    Item::Note(Note::Source(_)) => {}
                    Item::Label(label) if is_cold && !targets.contains(&label) => {}
                    Item::Instruction(real) if is_cold && let Some(own) = moved(real, program) => {
                        text.numbers.push(*known.entry(own).or_insert_with(|| {
                            text.distinct.push(own);
                            text.distinct.len() as u32 - 1
                        }));
                        text.places.push((section, position, bytes(real)));
                        text.is_start.push(std::mem::replace(&mut is_start, real.opcode == Opcode::Bsr));
                    }
                    _ => is_start = true,
                }
            }
        }
        text
    }

    /// Where each run that occurs more than once starts, with its length.
    fn repeats(&self) -> Vec<(usize, Vec<usize>)> {
        let (mut repeats, mut pending) = (Vec::new(), vec![(0, Vec::from_iter(0..self.numbers.len()))]);
        while let Some((length, mut starts)) = pending.pop() {
            starts.retain(|start| self.is_start.get(start + length).is_some_and(|&is_start| length == 0 || !is_start));
            starts.sort_by_key(|start| self.numbers[start + length]);
            let groups = starts.chunk_by(|a, b| self.numbers[a + length] == self.numbers[b + length]);
            for group in groups.filter(|group| group.len() > 1) {
                repeats.push((length + 1, group.to_vec()));
                pending.extend((length + 1 < LONGEST).then(|| (length + 1, group.to_vec())));
            }
        }
        repeats
    }

    fn is_call(&self, index: usize) -> bool {
        self.distinct[self.numbers[index] as usize].opcode == Opcode::Bcc(Cond::T)
    }

    fn body(&self, start: usize, length: usize) -> impl Iterator<Item = Instruction> {
        let ending = (!self.is_call(start + length - 1)).then_some(Instruction::nullary(Opcode::Rts));
        self.numbers[start..start + length].iter().map(|&number| self.distinct[number as usize]).chain(ending)
    }

    /// Keeps the uses that are still whole and do not overlap, and gives the bytes that they save.
    fn gain(&self, length: usize, starts: &mut Vec<usize>, is_taken: &[bool]) -> u32 {
        let mut end = 0;
        starts.retain(|&start| {
            let is_free = start >= end && !is_taken[start..start + length].contains(&true);
            end = if is_free { start + length } else { end };
            is_free
        });
        let Some(&first) = starts.first() else { return 0 };
        let each =
            self.places[first..first + length].iter().map(|place| place.2).sum::<u32>().saturating_sub(CALL_BYTES);
        let all = if each >= LEAST_BYTES_SAVED { each * starts.len() as u32 } else { 0 };
        all.saturating_sub(self.body(first, length).map(bytes).sum())
    }
}

/// Most addresses and calls end up in their short forms.
fn bytes(mut real: Instruction) -> u32 {
    for operand in [&mut real.src, &mut real.dst].into_iter().flatten() {
        if let Operand::Absolute(address, _) = *operand {
            let is_short = address.as_number().is_none_or(|number| i16::try_from(number).is_ok());
            *operand = Operand::Absolute(Expr::number(0), Width::Exact(if is_short { Size::Word } else { Size::Long }));
        }
    }
    match real.opcode {
        Opcode::Bsr | Opcode::Bcc(_) => CALL_BYTES,
        _ => real.length().unwrap_or(RETURN_BYTES),
    }
}

/// Shrinks the cold code of a finished program, and drops the notes that say what is cold.
pub fn run(program: &mut Program) {
    arguments::run(program);
    let routines = share_runs(program);
    for Section { items, .. } in &mut program.sections {
        chains::run(items, &mut program.symbols);
        items.retain(|item| !matches!(item, Item::Note(Note::Cold(_))));
    }
    // In the first 32 KiB, a short call reaches a routine from anywhere. Beside its only caller, a shorter one may.
    let mut sections: Vec<_> =
        std::mem::take(&mut program.sections).into_iter().zip(0..).map(|(it, number)| (Some(number), it)).collect();
    sections.extend(routines);
    sections.sort_by_key(|&(place, _)| place);
    program.sections = sections.into_iter().map(|(_, section)| section).collect();
}

/// Takes the run that saves most, until none saves anything. Gives the routines, each with its only caller's section.
fn share_runs(program: &mut Program) -> Vec<(Option<usize>, Section)> {
    let text = Text::of(program);
    let (mut repeats, mut is_taken) = (text.repeats(), vec![false; text.numbers.len()]);
    let gains = repeats.iter_mut().map(|(length, starts)| text.gain(*length, starts, &is_taken));
    let (mut queue, mut shared): (BinaryHeap<(u32, usize)>, _) = (gains.zip(0..).collect(), Vec::new());
    while let Some((hoped, number)) = queue.pop().filter(|&(gain, _)| gain > 0) {
        let (length, ref mut starts) = repeats[number];
        let gain = text.gain(length, starts, &is_taken);
        if gain < hoped {
            queue.push((gain, number));
            continue;
        }
        let name = format!("outlined.{}", shared.len());
        let symbol = program.symbols.private(&name);
        program.symbols.set_kind(symbol, SymbolKind::Function);
        let call = Instruction::unary(Opcode::Bsr, Size::Word, Operand::Target(Expr::address(symbol, 0), Width::Auto));
        for &start in starts.iter() {
            is_taken[start..start + length].fill(true);
            // The call takes the place of the last, so that a backtrace has the line of a call that ends the run.
            for (left, &(section, position, _)) in (0..length).rev().zip(&text.places[start..]) {
                program.sections[section].items[position] =
                    if left == 0 { Item::Instruction(call) } else { Item::Note(Note::Cold(true)) };
            }
        }
        let heading = [Item::Label(symbol), Item::Note(Note::Frame { depth: 0, saved: 0 })];
        let items = heading.into_iter().chain(text.body(starts[0], length).map(Item::Instruction)).collect();
        let caller =
            Some(text.places[starts[0]].0).filter(|&it| starts.iter().all(|&start| text.places[start].0 == it));
        shared.push((caller, Section { name: format!(".text.{name}"), align: 2, keep: false, items }));
    }
    shared
}
