//! Interlace mode 2, in which the V counter counts half lines and has its top bit at the bottom.

use core::cell::Cell;

use crate::global::global;

global! {
    /// Nothing sets it in a game that never interlaces, so there every test of it is compiled away.
    static IS_ON: Cell<bool> = Cell::new(false);
}

#[inline(always)]
pub fn is_on() -> bool {
    IS_ON.get().get()
}

#[inline(always)]
pub fn set(on: bool) {
    IS_ON.get().set(on);
}

/// What the V counter reads on a line.
#[inline(always)]
pub fn counter_of(line: u16) -> u16 {
    if is_on() { (line as u8).rotate_left(1).into() } else { line }
}

/// The inverse of [`counter_of`].
#[inline(always)]
pub fn line_of(counter: u8) -> u8 {
    if is_on() { counter.rotate_right(1) } else { counter }
}
