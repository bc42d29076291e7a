//! What a game sees of a light gun.

use crate::math::Point;

/// A make of light gun.
///
/// ```
/// use megadrive::input::GunKind;
///
/// # let (mut console, _) = megadrive::testing::console();
/// let is_menacer = console.input.gun(0).is_some_and(|gun| gun.kind() == GunKind::Menacer);
/// # assert!(!is_menacer);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum GunKind {
    /// Sega's Menacer.
    Menacer,
    /// Konami's Justifier, into which a second gun can be plugged.
    Justifier,
}

/// One of a light gun's buttons.
///
/// ```
/// use megadrive::input::{Gun, GunButton};
///
/// fn wants_to_pause(gun: Gun) -> bool {
///     gun.pressed(GunButton::Start)
/// }
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum GunButton {
    /// The trigger.
    Trigger,
    /// Start.
    Start,
    /// The first of the two that only the Menacer has.
    B,
    /// The second of them.
    C,
}

/// The aim and buttons of a light gun in one frame.
///
/// ```
/// use megadrive::input::{Gun, GunButton};
/// use megadrive::math::Rect;
///
/// fn shoots(gun: Gun, target: Rect<i16>) -> bool {
///     gun.pressed(GunButton::Trigger) && gun.aim().is_some_and(|aim| target.contains(aim))
/// }
/// ```
#[doc(alias("lightgun", "Menacer", "Justifier"))]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Gun {
    pub(super) kind: GunKind,
    pub(super) aim: Option<Point>,
    /// A bit for each [`GunButton`].
    pub(super) now: u8,
    pub(super) before: u8,
}

impl Gun {
    /// Its make.
    pub const fn kind(self) -> GunKind {
        self.kind
    }

    /// The pixel at which it pointed during the picture before the last commit. It is `None` if the gun saw no light,
    /// because it pointed off the screen or at something dark.
    pub const fn aim(self) -> Option<Point> {
        self.aim
    }

    /// Whether the button is down.
    pub const fn held(self, button: GunButton) -> bool {
        self.now & 1 << button as u8 != 0
    }

    /// Whether the button went down in this frame.
    pub const fn pressed(self, button: GunButton) -> bool {
        self.now & !self.before & 1 << button as u8 != 0
    }

    /// Whether the button came up in this frame.
    pub const fn released(self, button: GunButton) -> bool {
        self.before & !self.now & 1 << button as u8 != 0
    }
}
