/// What sort of thing an entity is. A game numbers its own, from 0 to 31.
///
/// ```
/// use megadrive_engine::{Kind, Kinds};
///
/// const HERO: Kind = Kind::new(0);
/// const BAT: Kind = Kind::new(1);
/// const SLIME: Kind = Kind::new(2);
/// const ENEMIES: Kinds = Kinds::of(&[BAT, SLIME]);
/// assert!(ENEMIES.contains(BAT) && !ENEMIES.contains(HERO));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Kind(u8);

impl Kind {
    /// The kind of that number.
    ///
    /// # Panics
    /// If it is over 31.
    pub const fn new(number: u8) -> Self {
        assert!(number < 32, "kinds are numbered from 0 to 31");
        Self(number)
    }

    /// Its number.
    pub const fn number(self) -> u8 {
        self.0
    }

    /// The kind in the low five bits.
    #[inline(always)]
    pub(crate) const fn from_bits(bits: u8) -> Self {
        Self(bits % 32)
    }

    #[inline(always)]
    pub(crate) const fn index(self) -> usize {
        (self.0 % 32) as usize
    }
}

/// A set of [kinds](Kind).
///
/// ```
/// # use megadrive_engine::*; use megadrive_math::*;
/// const PICKUPS: Kinds = Kinds::of(&[Kind::new(3), Kind::new(4)]);
/// assert!(PICKUPS.union(Kinds::NONE).contains(Kind::new(4)));
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Kinds(u32);

impl Kinds {
    /// No kind.
    pub const NONE: Self = Self(0);
    /// Every kind.
    pub const ALL: Self = Self(u32::MAX);

    /// Just these.
    pub const fn of(mut kinds: &[Kind]) -> Self {
        let mut bits = 0;
        while let [kind, rest @ ..] = kinds {
            (bits, kinds) = (bits | 1 << kind.0, rest);
        }
        Self(bits)
    }

    /// Those in either set.
    #[must_use]
    pub const fn union(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    /// Whether a kind is in the set.
    #[inline]
    pub const fn contains(self, kind: Kind) -> bool {
        self.0 & 1 << (kind.0 & 31) != 0
    }

    /// The kind of one of [`Self::numbers`].
    #[inline(always)]
    pub(crate) const fn only(number: usize) -> Self {
        Self(1 << (number % 32))
    }

    #[inline(always)]
    pub(crate) const fn common(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }

    #[inline(always)]
    pub(crate) const fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }

    /// Their numbers, as indices.
    #[inline(always)]
    pub(crate) fn numbers(self) -> impl Iterator<Item = usize> {
        crate::bits::ones(self.0)
    }

    #[inline(always)]
    pub(crate) const fn meets(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }
}
