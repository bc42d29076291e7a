//! Three- and six-button pads: their state, and how they are read.

use super::Buttons;
use super::port::{Greeting, SELECT};
use crate::hw;

/// What sort of pad a player has.
///
/// ```
/// use megadrive::input::{Buttons, PadKind};
///
/// # let (mut console, machine) = megadrive::testing::console();
/// console.video.commit();
/// let has_six = console.input.pad(0).kind() == Some(PadKind::SixButton);
/// let map_button = if has_six { Buttons::X } else { Buttons::START };
/// # assert_eq!(map_button, Buttons::X);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum PadKind {
    /// A, B, C and Start.
    // Starting from 1 makes `None` zero, so that absent pads take no ROM.
    ThreeButton = 1,
    /// X, Y, Z and Mode too.
    SixButton,
}

/// The buttons of a pad in one frame.
///
/// ```
/// use megadrive::input::Buttons;
///
/// # let (mut console, machine) = megadrive::testing::console();
/// # machine.hold(0, Buttons::LEFT | Buttons::A);
/// console.video.commit(); // The player has just pressed left and A.
/// let pad = console.input.pad(0);
/// assert!(pad.pressed(Buttons::A | Buttons::C));
/// assert_eq!(pad.x(), -1);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Pad {
    now: Buttons,
    before: Buttons,
    kind: Option<PadKind>,
}

impl Default for Pad {
    /// No pad, which holds no buttons.
    fn default() -> Self {
        Self::ABSENT
    }
}

impl Pad {
    pub(super) const ABSENT: Self = Self { now: Buttons::NONE, before: Buttons::NONE, kind: None };

    pub(super) fn followed_by(self, kind: Option<PadKind>, held: Buttons) -> Self {
        Self { now: held, before: self.now, kind }
    }

    #[inline(always)]
    pub(super) const fn presses(self) -> Buttons {
        self.now.without(self.before)
    }

    /// The sort of pad, or `None` while none is plugged in.
    #[doc(alias("JOY_getJoypadType", "JOY_getPortType"))]
    pub const fn kind(self) -> Option<PadKind> {
        self.kind
    }

    /// The buttons that are down.
    pub const fn buttons(self) -> Buttons {
        self.now
    }

    /// Whether any of `buttons` is down.
    ///
    /// ```
    /// use megadrive::input::Buttons;
    ///
    /// # let (mut console, machine) = megadrive::testing::console();
    /// # machine.hold(0, Buttons::A);
    /// console.video.commit(); // The player is holding A.
    /// assert!(console.input.pad(0).held(Buttons::A | Buttons::B));
    /// ```
    pub const fn held(self, buttons: Buttons) -> bool {
        self.now.intersects(buttons)
    }

    /// Whether any of `buttons` went down in this frame.
    ///
    /// ```
    /// use megadrive::input::Buttons;
    ///
    /// # let (mut console, machine) = megadrive::testing::console();
    /// # machine.hold(0, Buttons::A);
    /// console.video.commit(); // The player presses A,
    /// assert!(console.input.pad(0).pressed(Buttons::A));
    /// console.video.commit(); // and goes on holding it.
    /// assert!(!console.input.pad(0).pressed(Buttons::A));
    /// ```
    #[doc(alias("JOY_setEventHandler", "JOY_waitPress"))]
    pub const fn pressed(self, buttons: Buttons) -> bool {
        self.presses().intersects(buttons)
    }

    /// Whether any of `buttons` came up in this frame.
    ///
    /// ```
    /// use megadrive::input::Buttons;
    ///
    /// # let (mut console, machine) = megadrive::testing::console();
    /// # machine.hold(0, Buttons::A);
    /// # console.video.commit();
    /// # machine.hold(0, Buttons::NONE);
    /// console.video.commit(); // The player has just let go of A.
    /// assert!(console.input.pad(0).released(Buttons::A));
    /// ```
    pub const fn released(self, buttons: Buttons) -> bool {
        self.before.without(self.now).intersects(buttons)
    }

    /// -1 for left, 1 for right, else 0.
    pub const fn x(self) -> i16 {
        self.held(Buttons::RIGHT) as i16 - self.held(Buttons::LEFT) as i16
    }

    /// -1 for up, 1 for down, else 0.
    pub const fn y(self) -> i16 {
        self.held(Buttons::DOWN) as i16 - self.held(Buttons::UP) as i16
    }
}

/// Interrupts must be masked, since a six-button pad loses count after a pause, and the Z80 stopped.
#[inline(always)]
pub(super) fn read(port: usize) -> (Option<PadKind>, Buttons) {
    read_after(port, Greeting::exchange(port))
}

/// The rest of [`read`].
#[inline(always)]
pub(super) fn read_after(port: usize, greeting: Greeting) -> (Option<PadKind>, Buttons) {
    // A button that is down pulls its pin low.
    let (first_high, first_low) = (!greeting.high, !greeting.low);
    let sample = |select| {
        hw::write_port(port, select);
        !hw::read_port(port)
    };
    hw::write_port(port, SELECT);
    if first_low & 0x0C != 0x0C {
        return (None, Buttons::NONE);
    }
    let basic = u16::from(first_high & 0x3F | (first_low & 0x30) << 2);

    hw::write_port(port, 0);
    hw::write_port(port, SELECT);
    let third_low = sample(0);
    let extra = sample(SELECT);
    // The fourth low ends the pad's cycle. What it shows differs between makes, so it is not read.
    hw::write_port(port, 0);
    hw::write_port(port, SELECT);

    // A worn three-button pad with up and down both closed would look the same, were it not for its first low.
    if third_low & 0x0F == 0x0F && first_low & 0x03 != 0x03 {
        (Some(PadKind::SixButton), Buttons::from_bits(basic | u16::from(extra) << 8))
    } else {
        (Some(PadKind::ThreeButton), Buttons::from_bits(basic))
    }
}
