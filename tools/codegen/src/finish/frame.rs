//! The frame: what is saved, how big it is, and whether the function checks for stack overflow.
//!
//! Below `__stack_limit` lies a margin. A function that needs only a little stack, its callees' included, runs within
//! that unchecked. Any other, and so every recursive one, checks its own frame against the limit on entry.

use mega_isa::{Cond, Expr, Instruction, Item, Note, Opcode, Operand, Reg, Size, Symbol, Symbols, Width};
use rustc_hash::FxHashMap;

use super::increment::increment;
use crate::convention::Style;
use crate::machine::{Code, Exit, FAR, INCOMING, Inst, Kind, displaced};
use crate::registers::RegSet;

/// The most stack that a call may use unchecked. The margin holds this for the main program and for two interrupts.
const UNCHECKED_BYTES: u32 = 128;
/// The same for a function that never returns. Its check runs only once, and spares those that may panic theirs.
const UNCHECKED_BYTES_TO_STOP: u32 = 16;
/// What a routine written in assembly is taken to need.
const ASSEMBLY_BYTES: u32 = 64;
const RETURN_ADDRESS: u32 = 4;

/// For each function that has its frame, the stack that a call uses before anything checks.
pub type StackNeeds = FxHashMap<Symbol, u32>;

pub struct Layout {
    saved: RegSet,
    /// A register that is saved in the user's stack pointer instead.
    in_usp: Option<Reg>,
    /// Data registers of which only the low word is saved, below the others.
    low_words: RegSet,
    /// From the stack pointer up to the far locals, and up to the registers that are saved whole.
    near_bytes: u32,
    local_bytes: u32,
    is_checked: bool,
    /// What the function may leave changed.
    free: RegSet,
    pub unchecked_bytes: u32,
}

fn is_call(item: &Item) -> bool {
    matches!(item, Item::Instruction(real) if matches!(real.opcode, Opcode::Bsr | Opcode::Jsr))
}

/// The data registers among `saved` whose high words no instruction changes. With many registers, one `MOVEM` is quicker.
fn only_low_words(code: &Code, saved: RegSet) -> RegSet {
    use Opcode::{Add, Addq, And, Asl, Asr, Clr, Eor, Lsl, Lsr, Move, Neg, Not, Or, Sub, Subq};
    let is_narrow = |real: &Instruction| {
        real.size != Size::Long
            && matches!(
                real.opcode,
                Add | Addq | And | Asl | Asr | Clr | Eor | Lsl | Lsr | Move | Neg | Not | Or | Sub | Subq
            )
    };
    let keeps_high_words = |inst: &&Inst| match inst.kind {
        Kind::Call { .. } => false,
        Kind::Inline { text, .. } => {
            code.inline[text as usize].iter().all(|item| matches!(item, Item::Instruction(real) if is_narrow(real)))
        }
        _ => is_narrow(&inst.real),
    };
    let by_exits = code.blocks.iter().fold(RegSet::EMPTY, |written, block| written | block.exit.writes());
    let wide =
        code.insts().filter(|inst| !keeps_high_words(inst)).fold(by_exits, |wide, inst| wide | inst.real_registers().1);
    if saved.count() <= 4 { (saved & RegSet::DATA) - wide } else { RegSet::EMPTY }
}

fn long_move(from: Operand, to: Operand) -> Item {
    Item::Instruction(Instruction::binary(Opcode::Move, Size::Long, from, to))
}

fn stack_note(saved: RegSet, other_bytes: u32) -> Item {
    Item::Note(Note::Frame { depth: 4 * saved.count() + other_bytes, saved: saved.0 })
}

impl Layout {
    pub fn of(code: &Code, needs: &StackNeeds, is_compiled: &dyn Fn(Symbol) -> bool) -> Self {
        let saved = code.saved;
        let in_usp = (saved & RegSet::ADDRESS).iter().next().filter(|_| code.style == Style::InterruptWithUsp);
        let low_words = if code.style.is_interrupt() { only_low_words(code, saved) } else { RegSet::EMPTY };
        let saved = saved - in_usp.into_iter().collect() - low_words;
        let near_bytes = code.frame.outgoing + code.frame.locals + code.spill_bytes;
        let local_bytes = near_bytes + code.frame.far + 2 * low_words.count();
        let need = |inst: &Inst| match (inst.kind, inst.callee()) {
            (_, Some(callee)) => match needs.get(&callee) {
                Some(&bytes) => bytes,
                None if is_compiled(callee) => UNCHECKED_BYTES,
                None => ASSEMBLY_BYTES,
            },
            (Kind::Call { .. }, _) => UNCHECKED_BYTES,
            (Kind::Inline { text, .. }, _) if code.inline[text as usize].iter().any(is_call) => ASSEMBLY_BYTES,
            _ => 0,
        };
        // Cold code may come to call the runs that are outlined from it.
        let least = if code.cold_below > 0.0 { RETURN_ADDRESS } else { 0 };
        let total = RETURN_ADDRESS + 4 * saved.count() + local_bytes + code.insts().map(need).fold(least, u32::max);
        let stops = code.blocks.iter().any(|block| block.exit == Exit::Unreachable) && !code.returns();
        let is_checked =
            total > if stops && code.style == Style::Private { UNCHECKED_BYTES_TO_STOP } else { UNCHECKED_BYTES };
        let (free, unchecked_bytes) =
            (code.written() & code.scratch | code.unwanted, if is_checked { RETURN_ADDRESS } else { total });
        Self { saved, in_usp, low_words, near_bytes, local_bytes, is_checked, free, unchecked_bytes }
    }

    pub fn accounts_for(&self, reg: Reg) -> bool {
        (self.saved | self.low_words | self.free).contains(reg) || self.in_usp == Some(reg)
    }

    /// The room for locals and outgoing arguments.
    fn frame_bytes(&self) -> u32 {
        self.local_bytes - 2 * self.low_words.count()
    }

    fn size(&self) -> u32 {
        self.local_bytes + 4 * self.saved.count()
    }

    /// Describes the stack within the function's body, with this much more pushed.
    pub fn note(&self, pushed: u32) -> Item {
        stack_note(self.saved, self.local_bytes + pushed)
    }

    pub fn prologue(&self, symbols: &mut Symbols) -> Vec<Item> {
        let (mut items, mut saved) = (vec![stack_note(RegSet::EMPTY, 0)], RegSet::EMPTY);
        if self.is_checked {
            let limit = Operand::Immediate(Expr::address(symbols.named("__stack_limit"), self.size() as i32));
            let handler = Operand::Target(Expr::address(symbols.named("__m68k_stack_overflow"), 0), Width::Auto);
            items.push(Item::Instruction(Instruction::binary(Opcode::Cmp, Size::Long, limit, Operand::Reg(Reg::SP))));
            items.push(Item::Instruction(Instruction::unary(Opcode::Bcc(Cond::Lt), Size::Word, handler)));
        }
        items.extend(self.in_usp.map(|reg| long_move(Operand::Reg(reg), Operand::Usp)));
        for (opcode, operand, regs) in self.saves().into_iter().rev() {
            saved |= regs;
            let push = Instruction::binary(opcode, Size::Long, operand, Operand::PreDecrement(Reg::SP));
            items.extend([Item::Instruction(push), stack_note(saved, 0)]);
        }
        for (count, reg) in (1..).zip(self.low_words.iter().rev()) {
            let push = Instruction::binary(Opcode::Move, Size::Word, Operand::Reg(reg), Operand::PreDecrement(Reg::SP));
            items.extend([Item::Instruction(push), stack_note(saved, 2 * count)]);
        }
        if self.frame_bytes() > 0 {
            items.extend([Item::Instruction(increment(Reg::SP, -(self.frame_bytes() as i32)).real), self.note(0)]);
        }
        items
    }

    /// All but the `RTS`.
    pub fn epilogue(&self) -> Vec<Item> {
        let (mut items, mut saved) = (Vec::new(), self.saved);
        if self.frame_bytes() > 0 {
            let release = increment(Reg::SP, self.frame_bytes() as i32).real;
            items.extend([Item::Instruction(release), stack_note(saved, 2 * self.low_words.count())]);
        }
        for (left, reg) in (0..self.low_words.count()).rev().zip(self.low_words.iter()) {
            let pop = Instruction::binary(Opcode::Move, Size::Word, Operand::PostIncrement(Reg::SP), Operand::Reg(reg));
            items.extend([Item::Instruction(pop), stack_note(saved, 2 * left)]);
        }
        for (opcode, operand, regs) in self.saves() {
            saved = saved - regs;
            let pop = Instruction::binary(opcode, Size::Long, Operand::PostIncrement(Reg::SP), operand);
            items.extend([Item::Instruction(pop), stack_note(saved, 0)]);
        }
        items.extend(self.in_usp.map(|reg| long_move(Operand::Usp, Operand::Reg(reg))));
        items
    }

    /// `MOVEM` is quicker than single moves only from three registers on.
    fn saves(&self) -> Vec<(Opcode, Operand, RegSet)> {
        match self.saved.count() {
            ..=2 => self.saved.iter().map(|reg| (Opcode::Move, Operand::Reg(reg), RegSet::of(reg))).collect(),
            _ => vec![(Opcode::Movem, Operand::List(self.saved.0), self.saved)],
        }
    }

    /// The instruction with its places in the frame counted from the stack pointer; two, for a distant address.
    pub fn resolve(&self, mut real: Instruction) -> impl Iterator<Item = Instruction> {
        let mut step = None;
        for operand in [&mut real.src, &mut real.dst].into_iter().flatten() {
            let start = match operand {
                Operand::Displaced(_, FAR) => self.near_bytes,
                Operand::Displaced(_, INCOMING) => self.size() + RETURN_ADDRESS,
                Operand::Displaced(_, Reg::SP) => 0,
                _ => continue,
            };
            let offset = operand.expr().map_or(0, |offset| offset.addend).wrapping_add(start as i32);
            step = step.or(i16::try_from(offset).is_err().then_some(offset));
            *operand = displaced(offset, Reg::SP);
        }
        match (step, real.opcode, real.dst) {
            (Some(offset), Opcode::Lea, Some(Operand::Reg(to))) => {
                [Inst::copy(Size::Long, Reg::SP, to).real].into_iter().chain(Some(increment(to, offset).real))
            }
            _ => [real].into_iter().chain(None),
        }
    }
}
