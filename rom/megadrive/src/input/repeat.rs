use super::{Buttons, Pad};

/// Repeats the presses of a button that is held, as a keyboard does.
///
/// ```
/// use megadrive::input::{Buttons, Repeat};
///
/// # let (mut console, machine) = megadrive::testing::console();
/// # machine.hold(0, Buttons::UP);
/// let (mut repeat, mut volume) = (Repeat::new(20, 5), 0);
/// for _ in 0..30 {
///     console.video.commit(); // The player is holding up.
///     if repeat.update(console.input.pad(0)).contains(Buttons::UP) {
///         volume += 1;
///     }
/// }
/// assert_eq!(volume, 3);
/// ```
#[doc(alias("key repeat", "auto-repeat", "DAS"))]
#[derive(Clone, Copy, Debug)]
pub struct Repeat {
    delay: u8,
    interval: u8,
    /// Frames until the next repeat.
    left: u8,
    /// Those that were pressed last and are still held.
    buttons: Buttons,
}

impl Repeat {
    /// What menus use at first: 20 frames, and then every 5.
    pub const MENU: Self = Self::new(20, 5);

    /// The first repeat comes `delay` frames after a press, and the others `interval` frames apart.
    pub const fn new(delay: u8, interval: u8) -> Self {
        Self { delay, interval, left: 0, buttons: Buttons::NONE }
    }

    /// The buttons that are pressed or repeated in this frame. Call it once a frame.
    pub fn update(&mut self, pad: Pad) -> Buttons {
        let pressed = pad.presses();
        if pressed != Buttons::NONE {
            (self.buttons, self.left) = (pressed, self.delay);
            return pressed;
        }
        (self.buttons, self.left) = (self.buttons & pad.buttons(), self.left.saturating_sub(1));
        if self.left != 0 {
            return Buttons::NONE;
        }
        self.left = self.interval;
        self.buttons
    }
}
