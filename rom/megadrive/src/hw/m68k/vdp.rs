//! The video chip's ports.

use volatile_register::{RO, RW, WO};

use super::register_at;
use crate::hw::Command;

#[repr(C)]
struct Ports {
    data: WO<u16>,
    _data_mirror: WO<u16>,
    control: RW<u16>,
    _control_mirror: RW<u16>,
    counter: RO<u16>,
}

pub const CONTROL: usize = 0xC0_0004;

#[inline(always)]
fn ports() -> &'static Ports {
    // SAFETY: this is the console's memory map.
    unsafe { register_at(0xC0_0000) }
}

#[inline(always)]
pub fn write_control(word: u16) {
    // SAFETY: the video chip never writes to the 68000's memory.
    unsafe { ports().control.write(word) }
}

#[inline(always)]
pub fn write_command(Command(first, second): Command) {
    write_control(first);
    write_control(second);
}

#[inline(always)]
pub fn write_data(word: u16) {
    // SAFETY: as in `write_control`.
    unsafe { ports().data.write(word) }
}

/// Reading clears the sprite flags, so all reads go through `video::status`.
#[inline(always)]
pub fn read_status() -> u16 {
    ports().control.read()
}

/// The line being drawn.
#[inline(always)]
pub fn line() -> u8 {
    (ports().counter.read() >> 8) as u8
}

/// One turn of a loop that waits for a handler to change something.
#[inline(always)]
pub fn await_interrupt() {
    core::sync::atomic::compiler_fence(core::sync::atomic::Ordering::SeqCst);
}
