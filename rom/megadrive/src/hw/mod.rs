//! The seam between the library and the machine: bus accesses on the console, a model of the chips on the host.
//! Both sides offer the same functions, and nothing above this module knows which it has.

pub mod beam;
pub mod driver;
#[cfg(not(target_arch = "m68k"))]
pub mod host;
pub mod interlace;
pub mod light;
#[cfg(target_arch = "m68k")]
mod m68k;
mod source;
pub mod steps;

pub use beam::{between_h_interrupts, h_interrupt_is_on};
#[cfg(not(target_arch = "m68k"))]
pub use host::*;
#[cfg(target_arch = "m68k")]
pub use m68k::*;
pub use source::Source;

pub const Z80_RAM_BYTES: usize = 0x2000;

pub const VERSION_OVERSEAS: u8 = 0x80;
pub const VERSION_PAL: u8 = 0x40;

/// What an H-interrupt can be sent to. Each such type gets entry code of its own.
pub trait HandlesLines {
    fn on_line();
}

/// Rare work of a handler's: see [`call_aside`].
pub trait Aside {
    fn run(word: u16);
}

/// The VDP's register numbers.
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

/// Bits of the VDP's status word.
pub mod status {
    pub const DMA_BUSY: u16 = 1 << 1;
    pub const VBLANK: u16 = 1 << 3;
    pub const COLLISION: u16 = 1 << 5;
    pub const OVERFLOW: u16 = 1 << 6;
}

/// One of the VDP's three memories.
///
/// ```
/// # use megadrive::video::Memory;
/// # let (mut console, _) = megadrive::testing::console();
/// # let video = &mut console.video;
/// video.vdp().write(Memory::Vsram, 0, &[16, 8]); // Planes A and B scroll down.
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Memory {
    /// The 64 KiB of tiles, nametables, the sprite table and the H-scroll table.
    Vram,
    /// The 64 colours.
    Cram,
    /// The 40 vertical scroll values.
    Vsram,
}

/// Two words for the control port that choose a memory, an address and what to do there. Interrupts must be masked
/// between them, unless they go as one long.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Command(u16, u16);

impl Command {
    pub const NONE: Self = Self(0, 0);
    const DMA: u16 = 0x80;
    const COPY: u16 = 0xC0;

    #[inline(always)]
    const fn new(first: u16, second: u16, address: u16) -> Self {
        Self(first | address & 0x3FFF, second | address >> 14)
    }

    #[inline(always)]
    pub const fn write(memory: Memory, address: u16) -> Self {
        match memory {
            Memory::Vram => Self::new(0x4000, 0, address),
            Memory::Cram => Self::new(0xC000, 0, address),
            Memory::Vsram => Self::new(0x4000, 0x10, address),
        }
    }

    /// Points the data port at `address`, to be read.
    #[inline(always)]
    pub const fn read(memory: Memory, address: u16) -> Self {
        match memory {
            Memory::Vram => Self::new(0, 0, address),
            Memory::Cram => Self::new(0, 0x20, address),
            Memory::Vsram => Self::new(0, 0x10, address),
        }
    }

    /// Starts a transfer, or arms a fill.
    #[inline(always)]
    pub const fn dma(memory: Memory, address: u16) -> Self {
        let Self(first, second) = Self::write(memory, address);
        Self(first, second | Self::DMA)
    }

    /// The transfer that goes where this [`Self::write`] does.
    #[inline(always)]
    pub const fn by_dma(self) -> Self {
        Self(self.0, self.1 | Self::DMA)
    }

    /// The same command for an address this many bytes further on, within the same 16 KiB.
    #[inline(always)]
    pub const fn plus(self, bytes: u16) -> Self {
        Self(self.0.wrapping_add(bytes), self.1)
    }

    pub const fn address(self) -> u16 {
        self.0 & 0x3FFF | self.1 << 14
    }

    /// It holds the address within its 16 KiB.
    pub const fn first_word(self) -> u16 {
        self.0
    }

    #[inline(always)]
    pub const fn with_first_word(self, word: u16) -> Self {
        Self(word, self.1)
    }

    /// Starts a copy within VRAM.
    pub const fn copy_to(address: u16) -> Self {
        Self::new(0, Self::COPY, address)
    }
}

/// What the control port takes to set a register.
pub const fn register_word(number: u8, value: u8) -> u16 {
    0x8000 | (number as u16) << 8 | value as u16
}

#[inline(always)]
pub fn set_register(number: u8, value: u8) {
    write_control(register_word(number, value));
}

/// Points the data port at `address`. Interrupts must stay masked from here to the last [`write_data`], because a
/// handler may move the address.
#[inline(always)]
pub fn start_writing(memory: Memory, address: u16) {
    write_command(Command::write(memory, address));
}
