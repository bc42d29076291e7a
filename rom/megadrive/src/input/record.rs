//! Logs what the players press, for `cargo mega run --record`.

use core::cell::Cell;

use super::PADS;
use crate::global::global;
use crate::hw;

/// A line every so many reads tells how long the run has lasted.
const LONGEST_SILENCE: u32 = 16;

global! {
    /// How many reads there have been, and what the last one found.
    static BEFORE: Cell<(u32, u32)> = Cell::new((0, 0));
}

/// A line is `@pads` and three longs in hexadecimal: the number of the read, the frame, and both pads' buttons.
pub fn log_read() {
    let [first, second] = [0, 1].map(|player| u32::from(PADS.get()[player].get().buttons().to_bits()));
    let held: u32 = first << 16 | second;
    let (read, last) = BEFORE.get().get();
    BEFORE.get().set((read.wrapping_add(1), held));
    if held == last && !read.is_multiple_of(LONGEST_SILENCE) {
        return;
    }
    // `log!` would take so long that frames came late.
    let put = |byte: u8| hw::set_register(hw::register::DEBUG_TEXT, byte);
    hw::masked(|| {
        b"@pads".iter().copied().for_each(put);
        for byte in [read, crate::video::frames_shown(), held].into_iter().flat_map(u32::to_be_bytes) {
            [byte >> 4, byte & 15].into_iter().for_each(|digit| put(b"0123456789abcdef"[usize::from(digit)]));
        }
        put(0);
    });
}
