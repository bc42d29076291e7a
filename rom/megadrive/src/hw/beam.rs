//! Keeping out of the way of H-interrupts. Code that masks interrupts for a line or more would lose some, and even a
//! short delay moves a colour's write out of the hblank.

use core::cell::Cell;
use core::sync::atomic::Ordering::Relaxed;
use core::sync::atomic::{AtomicU8, AtomicU16};

use super::{await_next_line, ignore_h_interrupts, line, masked, register, set_register};
use crate::global::global;

/// In [`NEXT_LINE`]: this picture has no more H-interrupts.
pub const NO_MORE: u16 = 0xFF;

global! {
    /// Nothing sets it in a game without raster effects, so there every test of it is compiled away.
    static IS_ON: Cell<bool> = Cell::new(false);
}

global! {
    /// Plus [`STRIDE`], the V counter at the next H-interrupt. If the beam is past that, every line may have one.
    pub static NEXT_LINE: AtomicU8 = AtomicU8::new(0);
}

global! {
    /// For a handler, which has time to note only its own line.
    pub static STRIDE: AtomicU16 = AtomicU16::new(0);
}

global! {
    static HEIGHT: AtomicU8 = AtomicU8::new(0);
}

/// Whether a raster effect is on screen.
#[inline(always)]
pub fn h_interrupt_is_on() -> bool {
    IS_ON.get().get()
}

#[inline(always)]
pub fn set_on(height: u16) {
    HEIGHT.get().store(height as u8, Relaxed);
    IS_ON.get().set(true);
}

/// Stops the effect that is on screen, until the next commit starts one.
#[inline(always)]
pub fn stop() {
    if h_interrupt_is_on() {
        IS_ON.get().set(false);
        ignore_h_interrupts();
        set_register(register::LINE_INTERVAL, 0xFF);
    }
}

#[inline(always)]
pub fn next_line() -> u16 {
    u16::from(NEXT_LINE.get().load(Relaxed)) + STRIDE.get().load(Relaxed)
}

/// The picture's lines, while an effect is on.
#[inline(always)]
pub fn height() -> u8 {
    HEIGHT.get().load(Relaxed)
}

/// [`masked`] for work of up to about 200 cycles. It first lets an H-interrupt that is nearly due go by.
#[inline(always)]
pub fn between_h_interrupts<R>(f: impl FnOnce() -> R) -> R {
    if h_interrupt_is_on() {
        await_gap();
    }
    masked(f)
}

#[inline(never)]
fn await_gap() {
    let coming = line().wrapping_add(1);
    // The line may end while this runs, so it looks two ahead.
    if u16::from(coming) + 1 >= next_line() && coming < height() {
        await_next_line();
    }
}
