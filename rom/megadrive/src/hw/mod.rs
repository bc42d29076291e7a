//! The seam between the library and the machine: bus accesses on the console, a model of the chips on the host.
//! Both sides offer the same functions, and nothing above this module knows which it has.

#[cfg(not(target_arch = "m68k"))]
pub mod host;
#[cfg(target_arch = "m68k")]
mod m68k;
mod source;

#[cfg(not(target_arch = "m68k"))]
pub use host::*;
#[cfg(target_arch = "m68k")]
pub use m68k::*;
pub use source::Source;

pub const VERSION_OVERSEAS: u8 = 0x80;
pub const VERSION_PAL: u8 = 0x40;

/// The video chip's register numbers.
pub mod register {
    pub const MODE_1: u8 = 0;
    pub const MODE_2: u8 = 1;
    pub const PLANE_A: u8 = 2;
    pub const WINDOW: u8 = 3;
    pub const PLANE_B: u8 = 4;
    pub const SPRITES: u8 = 5;
    pub const LINE_INTERVAL: u8 = 10;
    pub const SCROLL_MODE: u8 = 11;
    pub const MODE_4: u8 = 12;
    pub const SCROLL_TABLE: u8 = 13;
    pub const STEP: u8 = 15;
    pub const PLANE_SIZE: u8 = 16;
    pub const WINDOW_X: u8 = 17;
    pub const WINDOW_Y: u8 = 18;
    pub const DMA_LENGTH: u8 = 19;
    pub const DMA_SOURCE: u8 = 21;
    pub const DMA_MODE: u8 = 23;
    /// Only emulators have it.
    pub const DEBUG_TEXT: u8 = 30;
}

/// Bits of the video chip's status word.
pub mod status {
    pub const DMA_BUSY: u16 = 1 << 1;
    pub const COLLISION: u16 = 1 << 5;
    pub const OVERFLOW: u16 = 1 << 6;
}

/// One of the video chip's three memories.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Memory {
    Video,
    Color,
    Scroll,
}

/// Added to a write command, it starts a transfer or arms a fill.
pub const COMMAND_DMA: u32 = 0x80;
/// The command that starts a copy, less its address.
pub const COMMAND_COPY: u32 = 0xC0;

/// The bits of a command that hold `address`.
#[inline(always)]
pub const fn command_address(address: u16) -> u32 {
    ((address & 0x3FFF) as u32) << 16 | (address >> 14) as u32
}

#[inline(always)]
pub const fn write_command(memory: Memory, address: u16) -> u32 {
    let base = match memory {
        Memory::Video => 0x4000_0000,
        Memory::Color => 0xC000_0000,
        Memory::Scroll => 0x4000_0010,
    };
    base | command_address(address)
}

#[inline(always)]
pub fn set_register(number: u8, value: u8) {
    write_control(0x8000 | u16::from(number) << 8 | u16::from(value));
}

/// Points the data port at `address`. Interrupts must stay masked from here to the last [`write_data`], because a
/// handler may move the address.
#[inline(always)]
pub fn start_writing(memory: Memory, address: u16) {
    write_control_long(write_command(memory, address));
}
