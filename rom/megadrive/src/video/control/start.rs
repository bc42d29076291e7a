//! Putting the VDP and the library into a known state.

use super::interrupts;
use crate::hw::{self, Memory, register};
use crate::video::chip::mode::{DEFAULT_REGISTERS, DISPLAY, SMALL_PLANES, write_registers};
use crate::video::chip::{Color, direct, status};
use crate::video::handle::Video;
use crate::video::picture::palette::{self, PALETTES};
use crate::video::picture::sprite;
use crate::video::picture::text::builtin_font;
use crate::video::resources::vram;

impl Video {
    /// # Safety
    /// No other `Video` may exist.
    pub(crate) unsafe fn start() -> Self {
        // SAFETY: by the caller's promise.
        let mut video = unsafe { Self::new() };
        interrupts::connect();
        reset_chip(Color::BLACK);
        video.state().start();
        video.part(&PALETTES).start();
        vram::start(builtin_font::TILES);
        sprite::start();
        video
    }
}

/// Sets every register and memory of the chip, whatever state it is in, and loads the built-in font. Interrupts must
/// be masked.
pub(crate) fn reset_chip(backdrop: Color) {
    // The first read drops a half-written command. A fill that a reset caught before it began never ends, hence
    // the limit.
    for _ in 0..u16::MAX {
        if status::read() & hw::status::DMA_BUSY == 0 {
            break;
        }
    }
    let mut registers = DEFAULT_REGISTERS;
    registers[usize::from(register::MODE_2)] &= !DISPLAY;
    write_registers(&registers);

    for (memory, words) in [(Memory::Cram, 64u8), (Memory::Vsram, 40)] {
        hw::start_writing(memory, 0);
        (0..words).for_each(|_| hw::write_data(0));
    }
    direct::fill_burst(0, 0xFFFF, 0);
    // The chip keeps its own copy of part of the sprite table, which a fill need not reach.
    hw::start_writing(Memory::Vram, SMALL_PLANES.sprites);
    hw::write_data(0);
    hw::write_data(0);
    builtin_font::load();
    for (index, color) in [(0, backdrop), (palette::FONT_COLOR, Color::WHITE)] {
        hw::start_writing(Memory::Cram, u16::from(index) * 2);
        hw::write_data(color.to_bits());
    }
    write_registers(&DEFAULT_REGISTERS);
}
