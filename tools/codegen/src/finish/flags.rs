//! Drops a comparison when the condition codes already say the same.

use mega_isa::{Cond, Instruction, Opcode, Operand, Reg, Size};

use crate::ir::mirrored;
use crate::machine::{Code, Exit, Inst, Kind, as_number};

pub fn run(code: &mut Code) {
    let predecessors = code.predecessors();
    // For each block whose flags a later one tests: whether that needs more of them than Z.
    let mut reused: Vec<Option<bool>> = vec![None; code.blocks.len()];
    for number in 0..code.blocks.len() {
        let &[from] = &predecessors[number][..] else { continue };
        let (block, before) = (&code.blocks[number], &code.blocks[from]);
        if let (Exit::Branch(cond, targets), [test], &Exit::Branch(first, ways), Some(earlier)) =
            (&block.exit, &block.insts[..], &before.exit, before.insts.last())
            && let Some(cond) =
                same_comparison(&earlier.real, &test.real, *cond).filter(|_| from != number && reused[number].is_none())
        {
            let is_test = earlier.real.opcode == Opcode::Tst;
            let cond = match ([first, first.negated()][usize::from(ways[0] != number)], cond) {
                (Cond::Ge, Cond::Le) if is_test => Cond::Eq,
                (Cond::Ge, Cond::Gt) if is_test => Cond::Ne,
                _ => cond,
            };
            code.blocks[number].exit = Exit::Branch(cond, *targets);
            code.blocks[number].insts.clear();
            *reused[from].get_or_insert(false) |= !is_test || !matches!(cond, Cond::Eq | Cond::Ne);
        }
    }
    for (block, reused) in code.blocks.iter_mut().zip(reused) {
        if let Exit::Branch(..) = block.exit {
            bring_to_test(&mut block.insts);
        }
        for user in (1..=block.insts.len()).rev() {
            let cond = match (block.insts.get(user).map(|inst| inst.real.opcode), &block.exit) {
                (Some(Opcode::Scc(cond)), _) | (None, &Exit::Branch(cond, _)) => cond,
                _ => continue,
            };
            let Some((setter, equivalent, _)) = already_set(&block.insts[..user - 1], &block.insts[user - 1], cond)
                .filter(|&(_, cond, is_exact)| {
                    is_exact || reused.is_none_or(|all| !all && !matches!(cond, Cond::Cs | Cond::Cc))
                })
            else {
                continue;
            };
            match (block.insts.get_mut(user), &mut block.exit) {
                (Some(set), _) => set.real.opcode = Opcode::Scc(equivalent),
                (None, Exit::Branch(cond, _)) => *cond = equivalent,
                _ => {}
            }
            block.insts[setter].is_tested = true;
            block.insts.remove(user - 1);
        }
    }
}

/// Moves unrelated instructions from between a block's last `TST` and the instruction that computes its operand.
fn bring_to_test(insts: &mut [Inst]) -> Option<()> {
    let (test, earlier) = insts.split_last_mut().filter(|(test, _)| test.real.opcode == Opcode::Tst)?;
    let Some(Operand::Reg(tested)) = test.real.dst else { return None };
    let position = earlier.iter().rposition(|inst| inst.real_registers().1.contains(tested))?;
    let (setter, later) = earlier[position..].split_first()?;
    let is_free = |inst: &Inst| {
        inst.kind == Kind::Plain
            && !inst.is_tested
            && !matches!(inst.real.opcode, Opcode::Scc(_) | Opcode::Addx | Opcode::Subx)
    };
    let (passing, staying): (Vec<Inst>, Vec<Inst>) = later.iter().partition(|inst| inst.sets_flags());
    let staying = [&[*setter], &staying[..]].concat();
    let can_pass = |inst: &Inst| {
        staying.iter().all(|other| inst.commutes_with(other) && !(inst.touches_memory() && other.touches_memory()))
    };
    let can_move = earlier[position..].iter().all(is_free) && passing.iter().all(can_pass);
    can_move.then(|| earlier[position..].copy_from_slice(&[passing, staying].concat()))
}

/// The condition on the carry of `shift`, for a test of the bit that it shifts out of a copy.
fn shifted_out(copy: &Inst, shift: &Instruction, test: &Instruction, cond: Cond) -> Option<Cond> {
    let (from, to) = copy.as_copy().filter(|&(from, to)| from != to && copy.real.size >= shift.size)?;
    let lost_bit = match (shift.opcode, as_number(shift.src)) {
        (Opcode::Lsr | Opcode::Asr, Some(count)) => count - 1,
        (Opcode::Lsl, Some(count)) => shift.size.bits() as i32 - count,
        (Opcode::Add, _) if shift.src == shift.dst => shift.size.bits() as i32 - 1,
        _ => return None,
    };
    let (tested_bit, is_set) = match (test.opcode, cond) {
        (Opcode::Btst, Cond::Eq | Cond::Ne) => (as_number(test.src)?, cond == Cond::Ne),
        (Opcode::Tst, Cond::Lt | Cond::Ge) => (test.size.bits() as i32 - 1, cond == Cond::Lt),
        _ => return None,
    };
    let fits = (test.dst, shift.dst, tested_bit) == (Some(Operand::Reg(from)), Some(Operand::Reg(to)), lost_bit);
    fits.then_some(if is_set { Cond::Cs } else { Cond::Cc })
}

/// The condition on `difference`, which is made in a copy, for a comparison of the same two values.
fn subtracted(copy: &Inst, difference: &Instruction, test: &Instruction, cond: Cond) -> Option<Cond> {
    let (from, _) = copy.as_copy().filter(|&(from, to)| from != to && copy.real.size >= difference.size)?;
    let is_subtraction = matches!(difference.opcode, Opcode::Sub | Opcode::Subq);
    (is_subtraction && difference.dst == copy.real.dst && difference.src != difference.dst).then_some(())?;
    same_comparison(&Instruction { opcode: Opcode::Cmp, dst: Some(Operand::Reg(from)), ..*difference }, test, cond)
}

/// The condition to test after `earlier`, in place of `cond` after `test`.
fn same_comparison(earlier: &Instruction, test: &Instruction, cond: Cond) -> Option<Cond> {
    let is_stable = |operand| matches!(operand, None | Some(Operand::Reg(_) | Operand::Immediate(_)));
    if !matches!(test.opcode, Opcode::Cmp | Opcode::Tst) || !is_stable(test.src) || !is_stable(test.dst) {
        return None;
    }
    let is_reversed = *earlier == Instruction { src: test.dst, dst: test.src, ..*test };
    if earlier == test { Some(cond) } else { mirrored(cond).filter(|_| is_reversed) }
}

/// The instruction to test in place of `test`, the condition, and whether all the flags are as they would be with it.
fn already_set(earlier: &[Inst], Inst { real: test, kind, .. }: &Inst, cond: Cond) -> Option<(usize, Cond, bool)> {
    use Opcode::*;
    // What comes after the last instruction to set flags can only have written address registers, or be an `Scc`.
    let position = earlier.iter().rposition(Inst::sets_flags)?;
    let (inputs, later) = (Inst::plain(*test).real_registers().0, &earlier[position + 1..]);
    let is_unchanged = match test.dst? {
        Operand::Reg(tested) => {
            tested.is_data() && later.iter().all(|inst| (inst.real_registers().1 & inputs).count() == 0)
        }
        Operand::Indirect(Reg::SP) | Operand::Displaced(_, Reg::SP) => {
            later.is_empty() && test.opcode == Tst && earlier[position].kind == Kind::Plain
        }
        _ => false,
    };
    is_unchanged.then_some(())?;
    let setter = earlier[position].real;
    if let Some(cond) = earlier[..position].last().and_then(|copy| shifted_out(copy, &setter, test, cond)) {
        return Some((position, cond, false));
    }
    if let Some(cond) = earlier[..position].last().and_then(|copy| subtracted(copy, &setter, test, cond)) {
        return Some((position, cond, false));
    }
    let size = if matches!(setter.opcode, Moveq | Swap | Mulu | Muls) { Size::Long } else { setter.size };
    let is_result = setter.dst == test.dst && size == test.size;
    let (cond, is_exact) = match (test.opcode, setter.opcode) {
        (Tst, Move) if setter.src == test.dst && size == test.size && matches!(test.dst, Some(Operand::Reg(_))) => {
            Some((cond, true))
        }
        _ if !is_result => None,
        (Tst, Move | Moveq | And | Or | Eor | Not | Ext | Swap | Mulu | Muls | Clr) => Some((cond, true)),
        // These set N and Z from their result, but V and C otherwise than `TST`.
        (Tst, Add | Addq | Sub | Subq | Neg | Lsl | Lsr | Asr | Rol | Ror) => match cond {
            Cond::Eq | Cond::Ne => Some((cond, false)),
            Cond::Lt => Some((Cond::Mi, false)),
            Cond::Ge => Some((Cond::Pl, false)),
            Cond::Gt | Cond::Le if *kind == Kind::ExactSum && matches!(setter.opcode, Add | Addq | Sub | Subq) => {
                Some((cond, false))
            }
            _ => None,
        },
        // Taking an addend away again borrows or overflows exactly when adding it did.
        (Cmp, Add | Addq)
            if setter.src == test.src
                && test.src != test.dst
                && matches!(test.src, Some(Operand::Reg(_) | Operand::Immediate(_))) =>
        {
            matches!(cond, Cond::Cs | Cond::Cc | Cond::Vs | Cond::Vc).then_some((cond, false))
        }
        _ => None,
    }?;
    Some((position, cond, is_exact))
}
