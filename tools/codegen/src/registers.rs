//! Sets of real registers.

use std::ops::{BitAnd, BitOr, BitOrAssign, Sub};

use mega_isa::Reg;
use serde::{Deserialize, Serialize};

/// Bit `n` stands for `Reg(n)`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct RegSet(pub u16);

impl RegSet {
    pub const EMPTY: Self = Self(0);
    pub const DATA: Self = Self(0x00FF);
    /// Without the stack pointer.
    pub const ADDRESS: Self = Self(0x7F00);
    /// `d0`, `d1`, `a0` and `a1`, which any call may overwrite.
    pub const SCRATCH: Self = Self(0x0303);

    pub fn of(reg: Reg) -> Self {
        Self(1 << reg.0)
    }

    pub fn contains(self, reg: Reg) -> bool {
        !reg.is_virtual() && self.0 >> reg.0 & 1 == 1
    }

    pub fn count(self) -> u32 {
        self.0.count_ones()
    }

    pub fn iter(self) -> impl DoubleEndedIterator<Item = Reg> {
        (0..16).map(Reg).filter(move |&reg| self.contains(reg))
    }
}

impl FromIterator<Reg> for RegSet {
    fn from_iter<I: IntoIterator<Item = Reg>>(regs: I) -> Self {
        regs.into_iter().fold(Self::EMPTY, |set, reg| set | Self::of(reg))
    }
}

impl BitOr for RegSet {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl BitOrAssign for RegSet {
    fn bitor_assign(&mut self, other: Self) {
        self.0 |= other.0;
    }
}

impl BitAnd for RegSet {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl Sub for RegSet {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }
}
