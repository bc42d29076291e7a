//! Checks that the finished code overwrites no condition code and no register that is still wanted.

use mega_isa::{Flags, Item, Opcode, Operand, Reg};

use super::frame::Layout;
use crate::machine::{Code, Exit, Inst, Kind};

/// Every register that the instructions themselves change must be saved, or be known to callers as overwritten.
pub fn registers(code: &Code, frame: &Layout, items: &[Item]) -> Result<(), String> {
    // Assembly may save registers for itself.
    let is_ours = code.returns() && code.inline.is_empty();
    for real in items
        .iter()
        .filter(|_| is_ours)
        .filter_map(|item| if let Item::Instruction(real) = item { Some(real) } else { None })
    {
        let result = match real.opcode {
            Opcode::Cmp | Opcode::Tst | Opcode::Btst => None,
            Opcode::Dbcc(_) => real.src,
            _ => real.dst,
        };
        let changed = [real.src, real.dst].map(|operand| match operand? {
            Operand::Reg(reg) if operand == result => Some(reg),
            Operand::PostIncrement(reg) | Operand::PreDecrement(reg) => Some(reg),
            _ => None,
        });
        if let Some(reg) = changed.into_iter().flatten().find(|&reg| reg != Reg::SP && !frame.accounts_for(reg)) {
            return Err(format!("{:?} changes {reg:?}, which callers take to be kept", real.opcode));
        }
    }
    Ok(())
}

/// Nothing may change a condition code between the instruction that is meant to set it and its user.
pub fn flags(code: &Code, frame: &Layout) -> Result<(), String> {
    let predecessors = code.predecessors();
    let changes = |inst: &Inst, flags: Flags| {
        inst.hidden_effects().is_some() || frame.resolve(inst.real).any(|real| real.changed_flags().meets(flags))
    };
    // Whether the last change on every way to this place is made by an instruction that `is_meant` accepts.
    let is_fed = |block: usize, position: usize, flags: Flags, is_meant: &dyn Fn(&Inst) -> bool| {
        let (mut pending, mut seen) = (vec![(block, position)], Vec::new());
        while let Some((block, end)) = pending.pop() {
            match code.blocks[block].insts[..end].iter().rfind(|inst| changes(inst, flags)) {
                Some(setter) if is_meant(setter) => {}
                None if seen.contains(&block) => {}
                None if block != 0
                    && predecessors[block].iter().all(|&from| !matches!(code.blocks[from].exit, Exit::Table(_))) =>
                {
                    seen.push(block);
                    pending.extend(predecessors[block].iter().map(|&from| (from, code.blocks[from].insts.len())));
                }
                _ => return false,
            }
        }
        true
    };
    for (number, block) in code.blocks.iter().enumerate() {
        let opcodes = block.insts.iter().map(|inst| inst.real.opcode);
        let branch = if let Exit::Branch(cond, _) | Exit::Search(cond, ..) = block.exit {
            Some(Opcode::Bcc(cond))
        } else {
            None
        };
        for (position, opcode) in opcodes.chain(branch).enumerate() {
            let is_sound = match opcode {
                Opcode::Bcc(_) | Opcode::Scc(_) => is_fed(number, position, Flags::NZVC, &|inst| inst.is_tested),
                Opcode::Addx | Opcode::Subx => is_fed(number, position, Flags::X, &|inst| inst.kind == Kind::Carry),
                _ => true,
            };
            if !is_sound {
                return Err(format!("the condition codes that {opcode:?} reads in b{number} have been overwritten"));
            }
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use mega_isa::{Cond, Instruction, Size};

    use super::*;
    use crate::machine::Block;

    /// Puts `between` after a setter, and the user in the next block.
    fn check(between: Inst, user: Opcode) -> Result<(), String> {
        let [d0, d1] = [0, 1].map(|number| Operand::Reg(Reg::d(number)));
        let setter = Inst { is_tested: true, ..Inst::binary(Opcode::Add, Size::Long, d0, d1).with(Kind::Carry) };
        let first = Block { insts: vec![setter, between], exit: Exit::Jump(1), ..Block::default() };
        let second = match user {
            Opcode::Bcc(cond) => Block { exit: Exit::Branch(cond, [2, 2]), ..Block::default() },
            _ => Block { insts: vec![Inst::binary(user, Size::Long, d0, d1)], ..Block::default() },
        };
        let code = Code { blocks: vec![first, second, Block::default()], ..Code::default() };
        flags(&code, &Layout::of(&code, &Default::default(), &|_| false))
    }

    #[test]
    fn a_register_that_the_frame_does_not_know_of_is_refused() {
        let clear = |number| Instruction::unary(Opcode::Clr, Size::Long, Operand::Reg(Reg::d(number)));
        let exit = Exit::Return(Default::default());
        let code = Code {
            blocks: vec![Block { insts: vec![Inst::plain(clear(2))], exit, ..Block::default() }],
            saved: crate::registers::RegSet::of(Reg::d(2)),
            ..Code::default()
        };
        let frame = Layout::of(&code, &Default::default(), &|_| false);
        assert_eq!(
            [2, 3].map(|number| registers(&code, &frame, &[Item::Instruction(clear(number))]).is_ok()),
            [true, false]
        );
    }

    #[test]
    fn only_what_changes_the_wanted_flags_is_refused() {
        let to = |opcode, reg| Inst::binary(opcode, Size::Long, Operand::Reg(Reg::d(2)), Operand::Reg(reg));
        let outcomes = [to(Opcode::Add, Reg::a(0)), to(Opcode::Move, Reg::d(3)), to(Opcode::Add, Reg::d(3))]
            .map(|between| [Opcode::Bcc(Cond::Eq), Opcode::Addx].map(|user| check(between, user).is_ok()));
        assert_eq!(outcomes, [[true, true], [false, true], [false, false]]);
    }
}
