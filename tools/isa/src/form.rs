//! The opcode map: picks an instruction's first word, and says which values complete it.

use crate::EncodeError::{self, IllegalOperands};
use crate::Operand::{Ccr, Displaced, Immediate, List, PostIncrement, PreDecrement, Reg, Sr, Target, Usp};
use crate::Size::{Byte, Long, Word};
use crate::mode::{self, Class, Mode, number};
use crate::{Cond, Expr, Instruction, Opcode, Operand, Size, Width};

/// A part of an encoding that is not fixed by the operation and its registers.
#[derive(Clone, Copy)]
pub(crate) enum Field {
    /// Nothing.
    Empty,
    /// The extension words of an effective address.
    Extension(Operand, Size),
    /// A word that is known already.
    Literal(u16),
    /// A count from 1 to 8, in the first word.
    Quick(Expr),
    /// The value of a `MOVEQ`, in the first word.
    SignedByte(Expr),
    /// The number of a `TRAP`, in the first word.
    Vector(Expr),
    /// The distance to a target, in the first word.
    ShortBranch(Expr),
    /// The distance to a target, in a word of its own.
    WordBranch(Expr),
}

/// An encoding with its values still open.
pub(crate) struct Form {
    pub(crate) first: u16,
    pub(crate) fields: [Field; 2],
}

type Selected = Result<Form, EncodeError>;

impl Form {
    pub(crate) fn of(instruction: &Instruction) -> Selected {
        let Instruction { opcode, size, src, dst } = *instruction;
        if [src, dst].into_iter().flatten().any(has_virtual_register) {
            return Err(EncodeError::VirtualRegister);
        }
        match (src, dst) {
            (None, None) => nullary(opcode),
            (None, Some(dst)) => unary(opcode, size, dst),
            (Some(src), Some(dst)) => binary(opcode, size, src, dst),
            (Some(_), None) => Err(IllegalOperands),
        }
    }

    /// Puts `field` before the form's one field.
    fn preceded_by(self, field: Field) -> Self {
        Self { first: self.first, fields: [field, self.fields[0]] }
    }
}

fn has_virtual_register(operand: Operand) -> bool {
    mode::base(operand).is_some_and(crate::Reg::is_virtual)
        || matches!(operand, Operand::Indexed(_, _, index) | Operand::PcIndexed(_, index) if index.reg.is_virtual())
}

fn word(first: u16) -> Selected {
    with_field(first, Field::Empty)
}

fn with_field(first: u16, field: Field) -> Selected {
    Ok(Form { first, fields: [field, Field::Empty] })
}

fn with_address(first: u16, class: Class, operand: Operand, size: Size) -> Selected {
    with_field(first | class.at(size).bits(operand)?, Field::Extension(operand, size))
}

/// The usual shape: a size in bits 7 and 6, then an effective address.
fn sized(first: u16, class: Class, operand: Operand, size: Size) -> Selected {
    with_address(first | size_bits(size), class, operand, size)
}

fn size_bits(size: Size) -> u16 {
    (size as u16) << 6
}

/// A register's number in bits 11 to 9.
fn high(reg: crate::Reg) -> u16 {
    number(reg) << 9
}

/// For operations on words or longs alone: 1 for a long.
fn long_bit(size: Size) -> Result<u16, EncodeError> {
    if size == Byte { Err(IllegalOperands) } else { Ok(u16::from(size == Long)) }
}

fn nullary(opcode: Opcode) -> Selected {
    word(match opcode {
        Opcode::Illegal => 0x4AFC,
        Opcode::Reset => 0x4E70,
        Opcode::Nop => 0x4E71,
        Opcode::Rte => 0x4E73,
        Opcode::Rts => 0x4E75,
        Opcode::Trapv => 0x4E76,
        Opcode::Rtr => 0x4E77,
        _ => return Err(IllegalOperands),
    })
}

fn unary(opcode: Opcode, size: Size, dst: Operand) -> Selected {
    use Opcode::*;
    match (opcode, dst) {
        (Negx, _) => sized(0x4000, Class::DATA_ALTERABLE, dst, size),
        (Clr, _) => sized(0x4200, Class::DATA_ALTERABLE, dst, size),
        (Neg, _) => sized(0x4400, Class::DATA_ALTERABLE, dst, size),
        (Not, _) => sized(0x4600, Class::DATA_ALTERABLE, dst, size),
        (Tst, _) => sized(0x4A00, Class::DATA_ALTERABLE, dst, size),
        (Nbcd, _) => with_address(0x4800, Class::DATA_ALTERABLE, dst, Byte),
        (Tas, _) => with_address(0x4AC0, Class::DATA_ALTERABLE, dst, Byte),
        (Scc(cond), _) => with_address(0x50C0 | (cond as u16) << 8, Class::DATA_ALTERABLE, dst, Byte),
        (Pea, _) => with_address(0x4840, Class::CONTROL, dst, Long),
        (Jsr, _) => with_address(0x4E80, Class::CONTROL, dst, Long),
        (Jmp, _) => with_address(0x4EC0, Class::CONTROL, dst, Long),
        (Swap, Reg(reg)) if reg.is_data() => word(0x4840 | number(reg)),
        (Ext, Reg(reg)) if reg.is_data() => word(0x4880 | long_bit(size)? << 6 | number(reg)),
        (Unlk, Reg(reg)) if reg.is_address() => word(0x4E58 | number(reg)),
        (Trap, Immediate(vector)) => with_field(0x4E40, Field::Vector(vector)),
        (Stop, Immediate(_)) => with_field(0x4E72, Field::Extension(dst, Word)),
        (Bsr, Target(target, width)) => branch(0x6100, target, width),
        (Bcc(cond), Target(target, width)) if cond != Cond::F => branch(0x6000 | (cond as u16) << 8, target, width),
        _ => match shift_bits(opcode) {
            Some((kind, left)) if size == Word => {
                with_address(0xE0C0 | kind << 9 | left << 8, Class::MEMORY_ALTERABLE, dst, Word)
            }
            _ => Err(IllegalOperands),
        },
    }
}

fn branch(first: u16, target: Expr, width: Width) -> Selected {
    match width {
        Width::Exact(Byte) => with_field(first, Field::ShortBranch(target)),
        Width::Exact(Word) | Width::Auto => with_field(first, Field::WordBranch(target)),
        Width::Exact(Long) => Err(IllegalOperands),
    }
}

/// The kind and the direction of a shift or rotation.
fn shift_bits(opcode: Opcode) -> Option<(u16, u16)> {
    use Opcode::*;
    let index = [Asr, Asl, Lsr, Lsl, Roxr, Roxl, Ror, Rol].iter().position(|&shift| shift == opcode)? as u16;
    Some((index >> 1, index & 1))
}

fn binary(opcode: Opcode, size: Size, src: Operand, dst: Operand) -> Selected {
    use Opcode::*;
    let to_data_register = |first: u16| match dst {
        Reg(reg) if reg.is_data() => with_address(first | high(reg), Class::DATA, src, Word),
        _ => Err(IllegalOperands),
    };
    match (opcode, src, dst) {
        (Move, ..) => moves(size, src, dst),
        (Or, ..) => logic(0x8000, 0x0000, size, src, dst),
        (And, ..) => logic(0xC000, 0x0200, size, src, dst),
        (Eor, Reg(reg), _) if reg.is_data() => sized(0xB100 | high(reg), Class::DATA_ALTERABLE, dst, size),
        (Eor, Immediate(_), _) => logic(0xB000, 0x0A00, size, src, dst),
        (Sub, ..) => arithmetic(0x9000, 0x0400, size, src, dst),
        (Add, ..) => arithmetic(0xD000, 0x0600, size, src, dst),
        (Cmp, PostIncrement(from), PostIncrement(to)) if from.is_address() && to.is_address() => {
            word(0xB108 | high(to) | size_bits(size) | number(from))
        }
        (Cmp, Immediate(_), _) | (Cmp, _, Reg(_)) => arithmetic(0xB000, 0x0C00, size, src, dst),
        (Addq, Immediate(n), _) => Ok(sized(0x5000, Class::ALTERABLE, dst, size)?.preceded_by(Field::Quick(n))),
        (Subq, Immediate(n), _) => Ok(sized(0x5100, Class::ALTERABLE, dst, size)?.preceded_by(Field::Quick(n))),
        (Moveq, Immediate(value), Reg(reg)) if reg.is_data() => {
            with_field(0x7000 | high(reg), Field::SignedByte(value))
        }
        (Sbcd, ..) => extended(0x8100, src, dst),
        (Abcd, ..) => extended(0xC100, src, dst),
        (Subx, ..) => extended(0x9100 | size_bits(size), src, dst),
        (Addx, ..) => extended(0xD100 | size_bits(size), src, dst),
        (Chk, ..) => to_data_register(0x4180),
        (Divu, ..) => to_data_register(0x80C0),
        (Divs, ..) => to_data_register(0x81C0),
        (Mulu, ..) => to_data_register(0xC0C0),
        (Muls, ..) => to_data_register(0xC1C0),
        (Btst, ..) => bit(0x00, Class::DATA, src, dst),
        (Bchg, ..) => bit(0x40, Class::DATA_ALTERABLE, src, dst),
        (Bclr, ..) => bit(0x80, Class::DATA_ALTERABLE, src, dst),
        (Bset, ..) => bit(0xC0, Class::DATA_ALTERABLE, src, dst),
        (Lea, _, Reg(reg)) if reg.is_address() => with_address(0x41C0 | high(reg), Class::CONTROL, src, Long),
        (Link, Reg(reg), Immediate(by)) if reg.is_address() => {
            with_field(0x4E50 | number(reg), Field::Extension(Displaced(by, reg), Word))
        }
        (Dbcc(cond), Reg(reg), Target(target, Width::Auto | Width::Exact(Word))) if reg.is_data() => {
            with_field(0x50C8 | (cond as u16) << 8 | number(reg), Field::WordBranch(target))
        }
        (Exg, Reg(x), Reg(y)) => word(match (x.is_data(), y.is_data()) {
            (true, true) => 0xC140 | high(x) | number(y),
            (false, false) => 0xC148 | high(x) | number(y),
            (true, false) => 0xC188 | high(x) | number(y),
            (false, true) => 0xC188 | high(y) | number(x),
        }),
        (Movem, ..) => move_multiple(size, src, dst),
        (Movep, Displaced(_, base), Reg(reg)) => move_peripheral(0x0108, size, reg, base, src),
        (Movep, Reg(reg), Displaced(_, base)) => move_peripheral(0x0188, size, reg, base, dst),
        (_, _, Reg(reg)) if reg.is_data() => {
            let (kind, left) = shift_bits(opcode).ok_or(IllegalOperands)?;
            let first = 0xE000 | left << 8 | size_bits(size) | kind << 3 | number(reg);
            match src {
                Immediate(count) => with_field(first, Field::Quick(count)),
                Reg(count) if count.is_data() => word(first | high(count) | 0x20),
                _ => Err(IllegalOperands),
            }
        }
        _ => Err(IllegalOperands),
    }
}

fn moves(size: Size, src: Operand, dst: Operand) -> Selected {
    match (src, dst) {
        (Reg(reg), Usp) if reg.is_address() => word(0x4E60 | number(reg)),
        (Usp, Reg(reg)) if reg.is_address() => word(0x4E68 | number(reg)),
        (Sr, _) => with_address(0x40C0, Class::DATA_ALTERABLE, dst, Word),
        (_, Ccr) => with_address(0x44C0, Class::DATA, src, Word),
        (_, Sr) => with_address(0x46C0, Class::DATA, src, Word),
        _ => {
            let to = Class::ALTERABLE.at(size).bits(dst)?;
            let first = [0x1000, 0x3000, 0x2000][size as usize] | (to & 7) << 9 | (to >> 3) << 6;
            let first = first | Class::ALL.at(size).bits(src)?;
            Ok(Form { first, fields: [Field::Extension(src, size), Field::Extension(dst, size)] })
        }
    }
}

/// `ADD`, `SUB` and `CMP`, given the first words of the register form and of the immediate form.
fn arithmetic(first: u16, immediate: u16, size: Size, src: Operand, dst: Operand) -> Selected {
    match dst {
        Reg(reg) if reg.is_address() => {
            with_address(first | high(reg) | 0xC0 | long_bit(size)? << 8, Class::ALL, src, size)
        }
        _ => data_operation(first, immediate, Class::ALL, size, src, dst),
    }
}

/// `AND`, `OR` and `EOR`, given the same two words.
fn logic(first: u16, immediate: u16, size: Size, src: Operand, dst: Operand) -> Selected {
    match (src, dst) {
        (Immediate(_), Ccr) => with_field(immediate | 0x3C, Field::Extension(src, Byte)),
        (Immediate(_), Sr) => with_field(immediate | 0x7C, Field::Extension(src, Word)),
        _ => data_operation(first, immediate, Class::DATA, size, src, dst),
    }
}

fn data_operation(first: u16, immediate: u16, sources: Class, size: Size, src: Operand, dst: Operand) -> Selected {
    match (src, dst) {
        (Immediate(_), _) => {
            Ok(sized(immediate, Class::DATA_ALTERABLE, dst, size)?.preceded_by(Field::Extension(src, size)))
        }
        (_, Reg(reg)) if reg.is_data() => sized(first | high(reg), sources, src, size),
        (Reg(reg), _) if reg.is_data() => sized(first | high(reg) | 0x100, Class::MEMORY_ALTERABLE, dst, size),
        _ => Err(IllegalOperands),
    }
}

/// The operations that take in the X flag.
fn extended(first: u16, src: Operand, dst: Operand) -> Selected {
    match (src, dst) {
        (Reg(from), Reg(to)) if from.is_data() && to.is_data() => word(first | high(to) | number(from)),
        (PreDecrement(from), PreDecrement(to)) if from.is_address() && to.is_address() => {
            word(first | high(to) | 8 | number(from))
        }
        _ => Err(IllegalOperands),
    }
}

fn bit(operation: u16, class: Class, src: Operand, dst: Operand) -> Selected {
    match src {
        Reg(reg) if reg.is_data() => with_address(0x0100 | high(reg) | operation, class, dst, Byte),
        Immediate(_) => {
            let form = with_address(0x0800 | operation, class.without(Mode::Immediate), dst, Byte)?;
            Ok(form.preceded_by(Field::Extension(src, Byte)))
        }
        _ => Err(IllegalOperands),
    }
}

fn move_multiple(size: Size, src: Operand, dst: Operand) -> Selected {
    let (first, class, memory, mask) = match (src, dst) {
        (List(mask), PreDecrement(_)) => (0x4880, Class::ALTERABLE, dst, mask.reverse_bits()),
        (List(mask), _) => (0x4880, Class::CONTROL_ALTERABLE, dst, mask),
        (_, List(mask)) => (0x4C80, Class::CONTROL.with(Mode::PostIncrement), src, mask),
        _ => return Err(IllegalOperands),
    };
    Ok(with_address(first | long_bit(size)? << 6, class, memory, size)?.preceded_by(Field::Literal(mask)))
}

fn move_peripheral(first: u16, size: Size, data: crate::Reg, base: crate::Reg, memory: Operand) -> Selected {
    if !data.is_data() || !base.is_address() {
        return Err(IllegalOperands);
    }
    with_field(first | high(data) | long_bit(size)? << 6 | number(base), Field::Extension(memory, size))
}
