//! Follows the stack pointer through a routine, and finds its calls.
//!
//! Compiled code carries notes of its depth, to which only the pushes of `asm!` are added. Assembly has none, and is
//! followed along its branches.

use mega_isa::{Cond, Instruction, Opcode, Operand, Reg, Size};

use crate::code::{Body, Code};

const RETURN_ADDRESS: u32 = 4;

/// What a routine does with the stack. A depth is the bytes pushed since its entry.
#[derive(Default)]
pub struct Trace {
    /// For each step of the body, the depth before it, unless the routine never gets there.
    pub depths: Vec<Option<u32>>,
    pub deepest: u32,
    pub calls: Vec<Call>,
    /// Whether it moves the stack pointer by an amount that only a run can tell.
    pub is_doubtful: bool,
}

/// A call, or a jump to another routine.
#[derive(Clone, Copy)]
pub struct Call {
    /// The depth at the callee's entry.
    pub depth: u32,
    /// `None` for a call through a pointer.
    pub target: Option<u32>,
}

/// Where an instruction may lead, other than to the next one.
enum Transfer {
    None,
    Call(Option<u32>),
    Jump(u32),
    /// Through a table of places nearby.
    Table,
    Pointer,
}

/// Follows the routine that starts at step `entry` of a body.
pub fn trace(code: &Code, body: &Body, entry: usize) -> Trace {
    let depths = vec![None; body.steps.len()];
    let mut walk = Walk { code, body, trace: Trace { depths, ..Trace::default() }, frame_base: None };
    if body.is_compiled {
        walk.compiled();
    } else {
        walk.assembly(entry);
    }
    walk.trace
}

struct Walk<'a> {
    code: &'a Code<'a>,
    body: &'a Body<'a>,
    trace: Trace,
    /// The depth before the last `LINK`.
    frame_base: Option<u32>,
}

impl Walk<'_> {
    fn compiled(&mut self) {
        let (mut depth, span) = (0, self.body.span());
        for (index, step) in self.body.steps.iter().enumerate() {
            depth = step.frame.map_or(depth, |(noted, _)| noted);
            let after = self.pass(index, depth);
            match self.transfer(step.instruction) {
                // A subroutine within an `asm!` has its pushes counted where it stands.
                Transfer::Call(Some(target)) if target > span.start && target < span.end => {
                    self.trace.deepest = self.trace.deepest.max(after + RETURN_ADDRESS);
                }
                Transfer::Call(target) => self.call(after + RETURN_ADDRESS, target),
                Transfer::Jump(target) if !span.contains(&target) => self.call(after, Some(target)),
                Transfer::Pointer => self.call(after, None),
                _ => {}
            }
            depth = after;
        }
    }

    fn assembly(&mut self, entry: usize) {
        let steps = &self.body.steps;
        let takes_own_address = steps.iter().any(|step| match (step.instruction.opcode, step.instruction.src) {
            (Opcode::Lea, Some(from)) => self.fixed(from).is_some_and(|place| self.body.step_at(place).is_some()),
            _ => false,
        });
        let (mut pending, mut computed) = (vec![(entry, 0)], None);
        // A computed jump is taken to reach whatever nothing else does, from there to the next function.
        let unreached = |trace: &Trace, (jump, depth): (usize, u32)| {
            (jump + 1..steps.len())
                .take_while(|&index| !steps[index].is_entry)
                .find(|&index| trace.depths[index].is_none())
                .map(|index| (index, depth))
        };
        while let Some((index, depth)) = pending.pop().or_else(|| unreached(&self.trace, computed?)) {
            if let Some(known) = self.trace.depths[index] {
                self.trace.is_doubtful |= depth > known;
                continue;
            }
            let (instruction, after) = (steps[index].instruction, self.pass(index, depth));
            match self.transfer(instruction) {
                Transfer::None => {}
                Transfer::Call(target) => self.call(after + RETURN_ADDRESS, target),
                Transfer::Jump(target) => match self.body.step_at(target) {
                    Some(step) => pending.push((step, after)),
                    None => self.call(after, Some(target)),
                },
                Transfer::Pointer if !takes_own_address => self.call(after, None),
                Transfer::Table | Transfer::Pointer => computed = computed.or(Some((index, after))),
            }
            let ends = matches!(
                instruction.opcode,
                Opcode::Bcc(Cond::T) | Opcode::Jmp | Opcode::Rts | Opcode::Rte | Opcode::Rtr | Opcode::Illegal
            );
            // A call that is the last of its function does not return.
            let is_call = matches!(instruction.opcode, Opcode::Bsr | Opcode::Jsr);
            if !ends && steps.get(index + 1).is_some_and(|next| !(is_call && next.is_entry)) {
                pending.push((index + 1, after));
            }
        }
    }

    fn call(&mut self, depth: u32, target: Option<u32>) {
        self.trace.deepest = self.trace.deepest.max(depth);
        self.trace.calls.push(Call { depth, target });
    }

    /// Records the depth before a step, and returns that after it.
    fn pass(&mut self, index: usize, depth: u32) -> u32 {
        let change = self.change(self.body.steps[index].instruction, depth);
        self.trace.is_doubtful |= change.is_none();
        // No stack is larger than the address space, and this keeps every sum in range.
        let after = depth.saturating_add_signed(change.unwrap_or(0)).min(1 << 24);
        self.trace.depths[index] = Some(depth);
        self.trace.deepest = self.trace.deepest.max(depth).max(after);
        after
    }

    /// By how much an instruction deepens the stack.
    fn change(&mut self, &Instruction { opcode, size, src, dst }: &Instruction, depth: u32) -> Option<i32> {
        const SP: Option<Operand> = Some(Operand::Reg(Reg::SP));
        let amount = |operand: Option<Operand>| Some(self.code.value(operand?.expr()?) as i32);
        let sized = |operand| Some(size.max(Size::Word).sign_extend(amount(operand)? as u32));
        match (opcode, src, dst) {
            (Opcode::Pea, ..) => Some(4),
            (Opcode::Link, ..) => {
                let room = Size::Word.sign_extend(amount(dst)? as u32);
                self.frame_base = Some(depth);
                Some(4 - room)
            }
            (Opcode::Unlk, ..) => Some(self.frame_base? as i32 - depth as i32),
            (Opcode::Cmp | Opcode::Tst, _, SP) => Some(0),
            (Opcode::Sub | Opcode::Subq, Some(Operand::Immediate(_)), SP) => sized(src),
            (Opcode::Add | Opcode::Addq, Some(Operand::Immediate(_)), SP) => sized(src)?.checked_neg(),
            (Opcode::Lea, Some(Operand::Displaced(_, Reg::SP)), SP) => amount(src)?.checked_neg(),
            (Opcode::Lea, Some(from), SP) => {
                let top = self.code.linked.address_of("__stack_top");
                (self.fixed(from)? == top?).then_some(-(depth as i32))
            }
            (_, _, SP) | (Opcode::Exg, SP, _) => None,
            _ => {
                let count = [src, dst].into_iter().find_map(|operand| match operand? {
                    Operand::List(registers) => Some(registers.count_ones()),
                    _ => None,
                });
                let bytes = (size.bytes().max(2) * count.unwrap_or(1)) as i32;
                let moved = |operand| match operand {
                    Some(Operand::PreDecrement(Reg::SP)) => bytes,
                    Some(Operand::PostIncrement(Reg::SP)) => -bytes,
                    _ => 0,
                };
                Some(moved(src) + moved(dst))
            }
        }
    }

    fn transfer(&self, instruction: &Instruction) -> Transfer {
        let target = || self.fixed(instruction.dst?);
        match (instruction.opcode, instruction.dst) {
            (Opcode::Bsr | Opcode::Jsr, _) => Transfer::Call(target()),
            (Opcode::Jmp, Some(Operand::PcIndexed(..))) => Transfer::Table,
            (Opcode::Bcc(_) | Opcode::Dbcc(_) | Opcode::Jmp, _) => target().map_or(Transfer::Pointer, Transfer::Jump),
            _ => Transfer::None,
        }
    }

    /// The address that an operand names, if no register has a say in it.
    fn fixed(&self, operand: Operand) -> Option<u32> {
        match operand {
            Operand::Target(to, _) | Operand::Absolute(to, _) | Operand::PcRelative(to) => Some(self.code.value(to)),
            _ => None,
        }
    }
}
