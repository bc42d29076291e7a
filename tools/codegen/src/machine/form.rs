//! The cheapest real instruction that does what is meant, once it is known where the operands are.

use mega_isa::{Expr, Instruction, Opcode, Operand, Size, Width};

use super::{Inst, Kind, as_number, immediate};

/// `None` if no one instruction does it with these operands.
pub fn realise(inst: &Inst) -> Option<Instruction> {
    use Opcode::*;
    let Instruction { opcode, mut size, src, dst: Some(dst) } = inst.real else { return Some(inst.real) };
    let is_address = |operand| matches!(operand, Some(Operand::Reg(reg)) if reg.is_address());
    let (to_address, to_register) = (is_address(Some(dst)), matches!(dst, Operand::Reg(_)));
    let is_refused = match (inst.kind, opcode) {
        (Kind::Undefined, _) => return Some(inst.real),
        (Kind::Merge | Kind::Carry, _) => to_address,
        (Kind::Address, _) => !to_address,
        (Kind::Update, _) => to_address || is_address(src),
        // `CMPA.W` compares all 32 bits of the register, and a bit number in memory counts within a byte.
        (_, Cmp | Tst) => to_address && size != Size::Long,
        (_, Btst) => size != Size::Byte && !to_register,
        (_, Lsl | Lsr | Asr | Rol | Ror) => as_number(src).is_some_and(|count| !(1..=8).contains(&count)),
        _ => false,
    };
    if is_refused {
        return None;
    }
    let number = as_number(src).map(|number| size.sign_extend(number as u32));
    let in_registers = to_register && matches!(src, Some(Operand::Reg(_) | Operand::Immediate(_)));
    if size == Size::Byte
        && inst.kind == Kind::Plain
        && matches!(opcode, Move | Add | Sub)
        && in_registers
        && (to_address || is_address(src))
    {
        size = Size::Word;
    }
    let fits_word = |number: i32| i16::try_from(number).is_ok();
    let with = |opcode, size, number| Instruction::binary(opcode, size, immediate(number), dst);
    let real = match (opcode, number, dst) {
        (Ext, ..) if to_address && size == Size::Long => Instruction::binary(Move, Size::Word, dst, dst),
        (Tst, ..) if to_address => with(Cmp, Size::Word, 0),
        (Cmp, Some(0), _) if !to_address => Instruction::unary(Tst, size, dst),
        (Add, Some(count @ 1..=8), _) => with(Addq, size, count),
        (Sub, Some(count @ 1..=8), _) => with(Subq, size, count),
        (Add, Some(count @ -8..=-1), _) if inst.kind != Kind::Carry => with(Subq, size, -count),
        (Add, Some(number), Operand::Reg(reg)) if to_address && fits_word(number) => {
            Instruction::binary(Lea, Size::Long, Operand::Displaced(Expr::number(number), reg), dst)
        }
        (Move | Cmp, Some(number), _) if to_address && fits_word(number) => with(opcode, Size::Word, number),
        (Move, Some(number @ -128..=127), _) if to_register && inst.kind != Kind::Merge => with(Moveq, size, number),
        (Move, Some(0), _) if inst.kind != Kind::Volatile => Instruction::unary(Clr, size, dst),
        (_, Some(number), _) => with(opcode, size, number),
        _ => match (opcode, src) {
            (Move, Some(Operand::Immediate(address))) if to_address => {
                Instruction::binary(Lea, size, Operand::Absolute(address, Width::Auto), dst)
            }
            _ => Instruction { size, ..inst.real },
        },
    };
    real.check().is_ok().then_some(real)
}
