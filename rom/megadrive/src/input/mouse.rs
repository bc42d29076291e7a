//! Sega's mouse.

use super::port::Packet;

pub(super) const GREETING: [u8; 2] = [0x0, 0xB];

/// One of a mouse's buttons.
///
/// ```
/// use megadrive::input::MouseButton;
///
/// # let (mut console, machine) = megadrive::testing::console();
/// console.input.enable_accessories();
/// # machine.use_mouse(0, 5, -2, &[megadrive::input::MouseButton::Left]);
/// console.video.commit();
/// let clicked = console.input.mouse(0).is_some_and(|mouse| mouse.pressed(MouseButton::Left));
/// # assert!(clicked);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum MouseButton {
    /// The left button.
    Left,
    /// The right button.
    Right,
    /// The middle button, which only the American model has.
    Middle,
    /// Start, which only the American model has.
    Start,
}

/// The motion and buttons of a mouse in one frame.
///
/// ```
/// # let (mut console, machine) = megadrive::testing::console();
/// console.input.enable_accessories();
/// # machine.use_mouse(0, 5, -2, &[megadrive::input::MouseButton::Left]);
/// console.video.commit();
/// let (mut x, mut y) = (160, 112);
/// if let Some(mouse) = console.input.mouse(0) {
///     x += mouse.dx();
///     y += mouse.dy();
/// }
/// # assert_eq!((x, y), (165, 110));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Mouse {
    motion: [i16; 2],
    now: u8,
    before: u8,
}

impl Mouse {
    /// How far it moved to the right since the last frame, from -256 to 256.
    #[doc(alias = "JOY_readJoypadX")]
    pub const fn dx(self) -> i16 {
        self.motion[0]
    }

    /// How far it moved down the screen since the last frame, from -256 to 256.
    #[doc(alias = "JOY_readJoypadY")]
    pub const fn dy(self) -> i16 {
        self.motion[1]
    }

    /// Whether the button is down.
    pub const fn held(self, button: MouseButton) -> bool {
        self.now & 1 << button as u8 != 0
    }

    /// Whether the button went down in this frame.
    pub const fn pressed(self, button: MouseButton) -> bool {
        self.now & !self.before & 1 << button as u8 != 0
    }

    /// Whether the button came up in this frame.
    pub const fn released(self, button: MouseButton) -> bool {
        self.before & !self.now & 1 << button as u8 != 0
    }

    pub(super) fn after(self, earlier: Option<Self>) -> Self {
        Self { before: earlier.map_or(0, |earlier| earlier.now), ..self }
    }

    /// Reads the six nibbles that a mouse sends, alone or through a multitap.
    pub(super) fn read(packet: &mut Packet) -> Option<Self> {
        let (flags, now) = (packet.nibble()?, packet.nibble()?);
        let mut axis = |number: u8| {
            let low_bits = i16::from(packet.byte()?);
            let (negative, overflowed) = (flags & 1 << number != 0, flags & 4 << number != 0);
            Some(match (overflowed, negative) {
                (false, false) => low_bits,
                (false, true) => low_bits - 256,
                (true, false) => 256,
                (true, true) => -256,
            })
        };
        // The mouse counts upwards.
        Some(Self { motion: [axis(0)?, -axis(1)?], now, before: 0 })
    }
}
