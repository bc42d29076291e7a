//! The value that stands for the machine, and how it comes to be.

use crate::hw;
use crate::input::Input;
use crate::save::Saves;
use crate::sound::Sound;
use crate::video::Video;

/// The whole machine. There is one, and `main` gets it. Its parts can be borrowed or moved separately.
///
/// ```
/// use megadrive::Console;
/// use megadrive::video::Plane;
///
/// # let (console, machine) = megadrive::testing::console();
/// let Console { mut video, input, .. } = console;
/// video.text(Plane::A, 2, 1).number(input.pad(0).buttons().to_bits(), 4);
/// video.commit();
/// ```
#[derive(Debug)]
#[non_exhaustive]
pub struct Console {
    /// The picture.
    pub video: Video,
    /// The pads.
    pub input: Input,
    /// The saved games.
    pub saves: Saves,
    /// Music and effects.
    pub sound: Sound,
}

impl Console {
    /// Whether the console says that it was made for sale outside Japan.
    ///
    /// ```
    /// # let (mut console, _) = megadrive::testing::console();
    /// let title = if console.is_overseas() { "EMBER VALE" } else { "HINOKO NO TANI" };
    /// # assert_eq!(title, "EMBER VALE");
    /// ```
    pub fn is_overseas(&self) -> bool {
        let z80_is_busy = hw::driver_runs() || hw::has_own_driver();
        let version = if z80_is_busy { hw::masked(|| hw::with_z80_off_bus(hw::version)) } else { hw::version() };
        version & hw::VERSION_OVERSEAS != 0
    }

    /// Whether the game was started by the reset button rather than by switching on. Ask at every start: it knows a
    /// reset by a mark that the call before it left.
    ///
    /// ```
    /// # let (console, _) = megadrive::testing::console();
    /// let shows_logo = !console.is_soft_reset();
    /// # assert!(shows_logo);
    /// ```
    #[doc(alias("hardReset"))]
    pub fn is_soft_reset(&self) -> bool {
        crate::global::global! { static ANSWER: core::cell::Cell<Option<bool>> = core::cell::Cell::new(None); }
        let answer = ANSWER.get().get().unwrap_or_else(|| hw::masked(|| hw::with_z80_off_bus(hw::is_soft_reset)));
        ANSWER.get().set(Some(answer));
        answer
    }
}

/// Puts every chip into a known state, whatever power-on or the reset button left, and lets interrupts in.
///
/// # Safety
/// No other `Console`, nor any part of one, may exist.
pub unsafe fn boot() -> Console {
    hw::unlock();
    hw::silence();
    // SAFETY: by the caller's promise.
    let video = unsafe { Video::start() };
    let console = Console { video, input: Input::start(), saves: Saves::new(), sound: Sound::new() };
    // SAFETY: this is the start of the program, which is in no critical section.
    unsafe { m68k_rt::interrupt::enable() };
    console
}
