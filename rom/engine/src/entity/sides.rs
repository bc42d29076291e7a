/// The sides on which a body was stopped in the last step.
///
/// ```
/// # use megadrive_engine::*; use megadrive_math::*;
/// # use mega_formats::{Animation, Collider, Terrain};
/// # fn example(entity: &mut Entity) -> Result<(), Error> {
/// # let jumps = true;
/// if jumps && entity.touching().below() {
///     entity.velocity.y = Fix16::lit("-5.5");
/// }
/// # Ok(()) }
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Sides(pub(crate) u8);

impl Sides {
    pub(crate) const LEFT: u8 = 1;
    pub(crate) const RIGHT: u8 = 2;
    pub(crate) const ABOVE: u8 = 4;
    pub(crate) const BELOW: u8 = 8;

    /// Whether it met a wall to its left.
    #[inline]
    pub const fn left(self) -> bool {
        self.0 & Self::LEFT != 0
    }

    /// Whether it met a wall to its right.
    #[inline]
    pub const fn right(self) -> bool {
        self.0 & Self::RIGHT != 0
    }

    /// Whether it met a ceiling.
    #[inline]
    pub const fn above(self) -> bool {
        self.0 & Self::ABOVE != 0
    }

    /// Whether it met a floor, or stands on one.
    #[inline]
    pub const fn below(self) -> bool {
        self.0 & Self::BELOW != 0
    }

    /// Whether it met anything.
    #[inline]
    pub const fn any(self) -> bool {
        self.0 != 0
    }
}
