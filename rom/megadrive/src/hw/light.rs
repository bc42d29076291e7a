//! Where the beam was when a light gun saw it.
//!
//! The gun raises the external interrupt, whose handler reads the HV counter. The VDP can also latch the counter at
//! that moment, which makes the reading exact. But the counter then stands still for everybody, so it is latched only
//! while nothing else needs it.

use core::cell::Cell;
use core::sync::atomic::AtomicU16;
use core::sync::atomic::Ordering::Relaxed;

use super::{h_interrupt_is_on, hv_counter, interlace, masked, register, set_register};
use crate::global::global;

/// In register 0.
pub const LATCH: u8 = 0x02;
/// In register 11.
pub const EXTERNAL_INTERRUPT: u8 = 0x08;

/// No line of the picture has this count.
const UNSEEN: u16 = 0xFFFF;

global! {
    /// Nothing sets it in a game without light guns, so there every test of it is compiled away.
    static IS_ON: Cell<bool> = Cell::new(false);
}

global! {
    /// Register 0 without the latch, while that is on.
    static LATCHED: Cell<Option<u8>> = Cell::new(None);
}

global! { static GAME_READS_COUNTER: Cell<bool> = Cell::new(false); }
global! { static SCREEN: Cell<(u16, u16)> = Cell::new((0, 0)); }
global! { static SEEN: AtomicU16 = AtomicU16::new(0); }

/// A place of the beam in pixels. `x` counts on through the hblank, up to the line's whole `period`.
#[derive(Clone, Copy)]
pub struct Sighting {
    pub x: i16,
    pub y: i16,
    pub period: i16,
}

#[inline(always)]
pub fn is_on() -> bool {
    IS_ON.get().get()
}

pub fn turn_on() {
    super::connect_external(on_light);
    IS_ON.get().set(true);
}

/// The external interrupt's work. A gun sees several lines, of which the first counts.
#[inline(always)]
pub fn on_light() {
    let counter = hv_counter();
    if SEEN.get().load(Relaxed) == UNSEEN {
        SEEN.get().store(counter, Relaxed);
    }
}

/// Has the VDP report light in the coming picture. The arguments are its registers 0 and 11, and the screen's size.
pub fn watch(mode_1: u8, scroll_mode: u8, screen: (u16, u16)) {
    SCREEN.get().set(screen);
    masked(|| {
        set_register(register::SCROLL_MODE, scroll_mode | EXTERNAL_INTERRUPT);
        if !h_interrupt_is_on() && !GAME_READS_COUNTER.get().get() {
            set_register(register::MODE_1, mode_1 | LATCH);
            LATCHED.get().set(Some(mode_1));
        }
    });
}

/// Lets the HV counter run until the next [`watch`]. Whoever else writes register 0 calls this first.
#[inline(always)]
pub fn unlatch() {
    if is_on() {
        masked(|| LATCHED.get().take().inspect(|&mode_1| set_register(register::MODE_1, mode_1)));
    }
}

/// Lets the HV counter run for good.
#[inline(always)]
pub fn never_latch() {
    if is_on() {
        GAME_READS_COUNTER.get().set(true);
        unlatch();
    }
}

pub fn screen() -> (i16, i16) {
    let (width, height) = SCREEN.get().get();
    (width as i16, height as i16)
}

/// Waits for new light.
pub fn forget() {
    SEEN.get().store(UNSEEN, Relaxed);
}

/// The first light since [`forget`], if it was on a line of the picture.
pub fn sighting() -> Option<Sighting> {
    let [v, h] = SEEN.get().load(Relaxed).to_be_bytes();
    let (width, height) = screen();
    // The H counter counts pairs of pixels, and in the hblank jumps so as to end at 255.
    let counts = if width == 320 { 210 } else { 171 };
    let pairs = if h < 0xE0 { i16::from(h) } else { i16::from(h) - 256 + counts };
    let y = i16::from(interlace::line_of(v));
    (y < height).then_some(Sighting { x: 2 * pairs, y, period: 2 * counts })
}
