use core::ops::{BitAnd, BitOr, BitOrAssign};

/// A set of a pad's buttons. Join them with `|`.
///
/// ```
/// use megadrive::input::Buttons;
///
/// const JUMP: Buttons = Buttons::A.union(Buttons::C);
///
/// let held = Buttons::A | Buttons::C | Buttons::LEFT;
/// assert!(held.contains(JUMP));
/// assert_eq!(Buttons::from_bits(held.to_bits()), held);
/// ```
#[doc(alias("BUTTON_A", "BUTTON_START"))]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Buttons(u16);

impl Buttons {
    /// The empty set.
    pub const NONE: Self = Self(0);
    /// Up on the direction pad.
    pub const UP: Self = Self(1 << 0);
    /// Down on the direction pad.
    pub const DOWN: Self = Self(1 << 1);
    /// Left on the direction pad.
    pub const LEFT: Self = Self(1 << 2);
    /// Right on the direction pad.
    pub const RIGHT: Self = Self(1 << 3);
    /// B.
    pub const B: Self = Self(1 << 4);
    /// C.
    pub const C: Self = Self(1 << 5);
    /// A.
    pub const A: Self = Self(1 << 6);
    /// Start.
    pub const START: Self = Self(1 << 7);
    /// Z, on a six-button pad.
    pub const Z: Self = Self(1 << 8);
    /// Y, on a six-button pad.
    pub const Y: Self = Self(1 << 9);
    /// X, on a six-button pad.
    pub const X: Self = Self(1 << 10);
    /// Mode, on a six-button pad.
    pub const MODE: Self = Self(1 << 11);
    /// All twelve.
    pub const ALL: Self = Self(0xFFF);

    /// The reverse of [`Self::to_bits`]. Bits that stand for no button are dropped.
    pub const fn from_bits(bits: u16) -> Self {
        Self(bits & Self::ALL.0)
    }

    /// The set as a number, to record a replay. From bit 0, the bits are up, down, left, right, B, C, A, Start, Z, Y, X
    /// and Mode.
    pub const fn to_bits(self) -> u16 {
        self.0
    }

    /// The buttons of both sets. Unlike `|`, it works in a constant.
    #[must_use]
    pub const fn union(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    /// Whether all of `other` are in this set.
    pub const fn contains(self, other: Self) -> bool {
        self.0 & other.0 == other.0
    }

    pub(super) const fn intersects(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    pub(crate) const fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }
}

impl BitOr for Buttons {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        self.union(other)
    }
}

impl BitOrAssign for Buttons {
    fn bitor_assign(&mut self, other: Self) {
        *self = self.union(other);
    }
}

impl BitAnd for Buttons {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}
