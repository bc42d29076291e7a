//! The sound processor, as far as the rest of the machine depends on it.

use volatile_register::{RW, WO};

use super::register_at;

const BUS_REQUEST: usize = 0xA1_1100;
const RESET: usize = 0xA1_1200;
const RAM: usize = 0xA0_0000;
const PSG: usize = 0xC0_0011;

/// Its one read of the 68000's bus frees a video chip that a reset caught with a transfer half set up.
#[rustfmt::skip]
const IDLE_PROGRAM: [u8; 15] = [
    0xF3,             //        di
    0xAF,             //        xor a
    0x21, 0x00, 0x60, //        ld hl,0x6000
    0x06, 0x09,       //        ld b,9
    0x77,             // bank:  ld (hl),a
    0x10, 0xFD,       //        djnz bank
    0x3A, 0x00, 0x80, //        ld a,(0x8000)
    0x18, 0xFE,       // idle:  jr idle
];

#[inline(always)]
fn set_line(address: usize, on: bool) {
    // SAFETY: the two callers' addresses are the Z80's control lines. Its program never writes to the 68000's memory.
    unsafe { register_at::<WO<u16>>(address).write(u16::from(on) << 8) }
}

/// Keeps the Z80 off the bus during `f`; some consoles otherwise corrupt transfers and port reads. The Z80 stops
/// within a few cycles, sooner than `f` can start either. Interrupts must be masked.
#[inline(always)]
pub fn with_z80_stopped<R>(f: impl FnOnce() -> R) -> R {
    set_line(BUS_REQUEST, true);
    let result = f();
    set_line(BUS_REQUEST, false);
    result
}

/// Silences both sound chips and leaves the Z80 idling. Interrupts must be masked.
pub fn silence() {
    with_z80_stopped(|| {
        // The bus is never granted while reset is held.
        set_line(RESET, true);
        // SAFETY: this is the console's memory map, and the bus is granted before the Z80's memory is written.
        unsafe {
            while register_at::<RW<u16>>(BUS_REQUEST).read() & 0x100 != 0 {}
            for (offset, &byte) in IDLE_PROGRAM.iter().enumerate() {
                register_at::<WO<u8>>(RAM + offset).write(byte);
            }
        }
        // This resets the FM chip too.
        set_line(RESET, false);
    });
    pause();
    set_line(RESET, true);
    pause();
    for channel in 0..4 {
        // SAFETY: this is the console's memory map.
        unsafe { register_at::<WO<u8>>(PSG).write(0x9F | channel << 5) };
    }
}

/// About 1,000 cycles: long enough for the FM chip's reset, and for the idle program to reach its loop.
#[inline(never)]
fn pause() {
    for _ in 0..64u8 {
        super::version();
    }
}
