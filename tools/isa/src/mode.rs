//! The twelve effective-address modes, and the classes of them that instructions accept.

use crate::{EncodeError, Operand, Reg, Size, Width};

/// An addressing mode, in the order of its encoding.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Mode {
    Data,
    Address,
    Indirect,
    PostIncrement,
    PreDecrement,
    Displaced,
    Indexed,
    AbsoluteShort,
    AbsoluteLong,
    PcRelative,
    PcIndexed,
    Immediate,
}

impl Mode {
    /// The mode of `operand`, if it is an effective address. An address that is not known yet counts as long.
    pub(crate) fn of(operand: Operand) -> Option<Self> {
        Some(match operand {
            Operand::Reg(reg) if reg.is_address() => Self::Address,
            Operand::Reg(_) => Self::Data,
            Operand::Indirect(_) => Self::Indirect,
            Operand::PostIncrement(_) => Self::PostIncrement,
            Operand::PreDecrement(_) => Self::PreDecrement,
            Operand::Displaced(..) => Self::Displaced,
            Operand::Indexed(..) => Self::Indexed,
            Operand::Absolute(_, Width::Exact(Size::Word)) => Self::AbsoluteShort,
            Operand::Absolute(_, Width::Exact(Size::Long)) => Self::AbsoluteLong,
            Operand::Absolute(address, Width::Auto) => match address.as_number().map(i16::try_from) {
                Some(Ok(_)) => Self::AbsoluteShort,
                _ => Self::AbsoluteLong,
            },
            Operand::PcRelative(_) => Self::PcRelative,
            Operand::PcIndexed(..) => Self::PcIndexed,
            Operand::Immediate(_) => Self::Immediate,
            _ => return None,
        })
    }
}

/// A set of modes, with Motorola's names.
#[derive(Clone, Copy)]
pub(crate) struct Class(u16);

impl Class {
    pub(crate) const ALL: Self = Self(0xFFF);
    pub(crate) const DATA: Self = Self::ALL.without(Mode::Address);
    pub(crate) const ALTERABLE: Self = Self::ALL.fixed_place().without(Mode::Immediate);
    pub(crate) const DATA_ALTERABLE: Self = Self::ALTERABLE.without(Mode::Address);
    pub(crate) const MEMORY_ALTERABLE: Self = Self::DATA_ALTERABLE.without(Mode::Data);
    pub(crate) const CONTROL: Self = Self::DATA
        .without(Mode::Data)
        .without(Mode::PostIncrement)
        .without(Mode::PreDecrement)
        .without(Mode::Immediate);
    pub(crate) const CONTROL_ALTERABLE: Self = Self::CONTROL.fixed_place();

    pub(crate) const fn with(self, mode: Mode) -> Self {
        Self(self.0 | 1 << mode as u16)
    }

    pub(crate) const fn without(self, mode: Mode) -> Self {
        Self(self.0 & !(1 << mode as u16))
    }

    const fn fixed_place(self) -> Self {
        self.without(Mode::PcRelative).without(Mode::PcIndexed)
    }

    /// No instruction works on the low byte of an address register.
    pub(crate) fn at(self, size: Size) -> Self {
        if size == Size::Byte { self.without(Mode::Address) } else { self }
    }

    /// The six bits that select `operand`, if its mode is in this class.
    pub(crate) fn bits(self, operand: Operand) -> Result<u16, EncodeError> {
        let mode = Mode::of(operand).filter(|&mode| self.0 & 1 << mode as u16 != 0);
        let mode = mode.ok_or(EncodeError::IllegalOperands)? as u16;
        match (operand, base(operand)) {
            (Operand::Reg(reg), _) => Ok(mode << 3 | number(reg)),
            (_, Some(reg)) if reg.is_address() => Ok(mode << 3 | number(reg)),
            (_, Some(_)) => Err(EncodeError::IllegalOperands),
            (_, None) => Ok(0o70 | (mode - Mode::AbsoluteShort as u16)),
        }
    }
}

/// The register that `operand` is, or that its address starts from.
pub(crate) fn base(operand: Operand) -> Option<Reg> {
    match operand {
        Operand::Reg(reg)
        | Operand::Indirect(reg)
        | Operand::PostIncrement(reg)
        | Operand::PreDecrement(reg)
        | Operand::Displaced(_, reg)
        | Operand::Indexed(_, reg, _) => Some(reg),
        _ => None,
    }
}

/// The register's number within its bank.
pub(crate) fn number(reg: Reg) -> u16 {
    reg.0 as u16 & 7
}
