//! The chip's registers, and where the tables lie in VRAM.

use super::{Nametable, Plane};
use crate::hw::{self, Command, Memory, register};

pub(crate) const PLANE_A: u16 = 0xC000;
pub(crate) const PLANE_B: u16 = 0xE000;

/// The tables that make way for large planes. Tiles have all that lies below `first_table`.
pub(crate) struct Layout {
    pub window: u16,
    pub sprites: u16,
    pub scroll: u16,
    pub first_table: u16,
}

pub(crate) const SMALL_PLANES: Layout =
    Layout { window: 0xD000, sprites: 0xF000, scroll: 0xF400, first_table: PLANE_A };
pub(crate) const LARGE_PLANES: Layout = Layout { window: 0xB000, sprites: 0xA800, scroll: 0xAC00, first_table: 0xA800 };
pub(crate) const DEFAULT_TILE_LIMIT: u16 = SMALL_PLANES.first_table / 32;

pub(crate) const LINE_INTERRUPT: u8 = 0x10;
pub(crate) const DISPLAY: u8 = 0x40;
pub(crate) const TALL: u8 = 0x08;
pub(crate) const WIDE: u8 = 0x81;
pub(crate) const SHADOW_HIGHLIGHT: u8 = 0x08;

/// The registers that describe the picture. Those after them belong to DMA.
const REGISTERS: usize = 19;

pub(crate) static DEFAULT_REGISTERS: [u8; REGISTERS] = {
    let mut values = [0; REGISTERS];
    values[register::MODE_1 as usize] = 0x04;
    // With the vblank's interrupt, DMA and the Mega Drive's own mode.
    values[register::MODE_2 as usize] = DISPLAY | 0x34;
    values[register::PLANE_A as usize] = (PLANE_A >> 10) as u8;
    values[register::WINDOW as usize] = (SMALL_PLANES.window >> 10) as u8;
    values[register::PLANE_B as usize] = (PLANE_B >> 13) as u8;
    values[register::SPRITES as usize] = (SMALL_PLANES.sprites >> 9) as u8;
    values[register::LINE_INTERVAL as usize] = 0xFF;
    values[register::MODE_4 as usize] = WIDE;
    values[register::SCROLL_TABLE as usize] = (SMALL_PLANES.scroll >> 10) as u8;
    values[register::STEP as usize] = 2;
    values[register::PLANE_SIZE as usize] = 0x01;
    values
};

/// Whether a game may set a register itself.
pub(crate) const fn is_free_register(number: u8) -> bool {
    (number as usize) < REGISTERS && number != register::LINE_INTERVAL && number != register::STEP
}

/// A game's value for a register, mended so that the library still works. It has H-interrupts off.
pub(crate) const fn with_needed_bits(number: u8, value: u8) -> u8 {
    match number {
        // Bit 1 would freeze the HV counter.
        register::MODE_1 => value & !(LINE_INTERRUPT | 0x02),
        register::MODE_2 => value & 0x7F | 0x34,
        _ => value,
    }
}

/// An interrupt whose handler may use the VDP, and so move its address.
#[derive(Clone, Copy)]
pub(crate) enum Interrupt {
    Line = 1,
    /// Only with a handler of the game's, which may log.
    Vblank = 2,
    External = 4,
}

pub(crate) struct Mode {
    /// As they are to be after the next commit. The chip's own cannot be read.
    registers: [u8; REGISTERS],
    pub registers_changed: bool,
    pub blanked: bool,
    pub pal: bool,
    /// A set of [`Interrupt`].
    interrupts: u8,
    pub width: u16,
    pub height: u16,
    pub send_sprite_table: Command,
    pub scroll_table: u16,
    pub write_scroll_table: Command,
    pub tables: [Nametable; 3],
    /// The cells that the screen can touch when it is scrolled, across and down.
    pub span: (u16, u16),
}

impl Mode {
    pub const ZERO: Self = Self {
        registers: [0; REGISTERS],
        registers_changed: false,
        blanked: false,
        pal: false,
        interrupts: 0,
        width: 0,
        height: 0,
        send_sprite_table: Command::NONE,
        scroll_table: 0,
        write_scroll_table: Command::NONE,
        tables: [Nametable::ZERO; 3],
        span: (0, 0),
    };

    pub fn start(&mut self) {
        static DEFAULT: Mode = Mode {
            registers: DEFAULT_REGISTERS,
            width: 320,
            height: 224,
            span: (41, 29),
            send_sprite_table: Command::dma(Memory::Vram, SMALL_PLANES.sprites),
            scroll_table: SMALL_PLANES.scroll,
            write_scroll_table: Command::write(Memory::Vram, SMALL_PLANES.scroll),
            tables: [
                Nametable::new(PLANE_A, 64, 32),
                Nametable::new(PLANE_B, 64, 32),
                Nametable::new(SMALL_PLANES.window, 64, 32),
            ],
            ..Mode::ZERO
        };
        *self = Self { pal: hw::version() & hw::VERSION_PAL != 0, ..DEFAULT };
    }

    #[inline(always)]
    pub fn table(&self, plane: Plane) -> &Nametable {
        &self.tables[plane as usize]
    }

    #[cold]
    pub fn expect_interrupt(&mut self, interrupt: Interrupt, on: bool) {
        self.interrupts = self.interrupts & !(interrupt as u8) | if on { interrupt as u8 } else { 0 };
        self.set_tables(self.tables);
    }

    pub fn set_tables(&mut self, tables: [Nametable; 3]) {
        self.tables = tables;
        self.tables.iter_mut().for_each(|table| table.mind_interrupts(self.interrupts != 0));
    }

    pub fn get(&self, register: u8) -> u8 {
        self.registers[usize::from(register)]
    }

    pub fn set(&mut self, register: u8, value: u8) {
        let old = core::mem::replace(&mut self.registers[usize::from(register)], value);
        self.registers_changed |= old != value;
    }

    pub fn set_bits(&mut self, register: u8, bits: u8, on: bool) {
        let old = self.registers[usize::from(register)];
        self.set(register, if on { old | bits } else { old & !bits });
    }

    /// The words that DMA can bring to VRAM in one line of the vblank.
    pub fn words_a_line(&self) -> u16 {
        if self.width == 320 { 102 } else { 83 }
    }

    /// Brings the chip up to date, which also ends blanking. Interrupts must be masked.
    #[inline(always)]
    pub fn write_registers(&mut self) {
        write_registers(&self.registers);
        self.registers_changed = false;
    }
}

#[inline(never)]
pub(crate) fn write_registers(values: &[u8; REGISTERS]) {
    let mut word = 0x8000;
    for &value in values {
        hw::write_control(word | u16::from(value));
        word += 0x100;
    }
}
