//! The VDP's ports.

use volatile_register::{RO, RW, WO};

use super::register_at;
use crate::hw::{Command, interlace};

#[repr(C)]
struct Ports {
    data: RW<u16>,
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
    // SAFETY: the VDP never writes to the 68000's memory.
    unsafe { ports().control.write(word) }
}

#[inline(always)]
pub fn write_command(Command(first, second): Command) {
    write_control(first);
    write_control(second);
}

/// [`write_command`] as one long, which is quicker for a constant.
#[inline(always)]
pub fn write_whole_command(Command(first, second): Command) {
    // SAFETY: as in `write_control`; the port's mirror takes the second word.
    unsafe { register_at::<WO<u32>>(CONTROL).write(u32::from(first) << 16 | u32::from(second)) }
}

/// Writes a word up to 255 times, at 6 cycles each.
#[inline(always)]
pub fn repeat_data(word: u16, count: u16) {
    assert!(count <= 255);
    // SAFETY: as in `write_control`. The jump is into the run of moves, each of which is 2 bytes and writes 2 words.
    unsafe {
        m68k_rt::asm!(
            "move.w {word},{pair}",
            "swap {pair}",
            "move.w {word},{pair}",
            "bclr #0,{count}",
            "beq.s 1f",
            "move.w {pair},({port})",
            "1: neg.w {count}",
            "lea 2f(pc),{end}",
            "jmp 0({end},{count}.w)",
            ".rept 127",
            "move.l {pair},({port})",
            ".endr",
            "2:",
            count = inout(reg_data) count => _,
            word = in(reg_data) word,
            pair = out(reg_data) _,
            port = in(reg_addr) &raw const ports().data,
            end = out(reg_addr) _,
            options(nostack),
        );
    }
}

/// The port must have been set to read, or the console hangs.
#[inline(always)]
pub fn read_data() -> u16 {
    ports().data.read()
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
    // SAFETY: this is the counter's high byte.
    interlace::line_of(unsafe { register_at::<RO<u8>>(0xC0_0008) }.read())
}

#[inline(always)]
pub fn hv_counter() -> u16 {
    ports().counter.read()
}

/// Returns just after a line's H-interrupt, if it has one.
#[inline(always)]
pub fn await_next_line() {
    let current = line();
    while line() == current {}
}

/// One turn of a loop that waits for a handler to change something.
#[inline(always)]
pub fn await_interrupt() {
    core::sync::atomic::compiler_fence(core::sync::atomic::Ordering::SeqCst);
}

/// Writes two words, given as they lie in memory.
#[inline(always)]
pub fn write_data_pair(words: u32) {
    // SAFETY: as in `write_control`; the port's mirror takes the second word.
    unsafe { register_at::<WO<u32>>(0xC0_0000).write(words) }
}
