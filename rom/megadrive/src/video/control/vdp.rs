//! The VDP's registers, counter and memories, for what the rest of the library does not do.

use core::cell::Cell;

use crate::global::global;
use crate::hw::light::{self, EXTERNAL_INTERRUPT};
use crate::hw::{self, Command, Memory, register};
use crate::video::chip::direct::{Pace, bursts};
use crate::video::chip::mode::{Interrupt, LINE_INTERRUPT, is_free_register, with_needed_bits};
use crate::video::chip::status;
use crate::video::handle::Video;
use crate::video::resources::dma::Share;

global! { static VBLANK_HANDLER: Cell<Option<fn()>> = Cell::new(None); }
global! {
    /// The most lines that it has taken, or 0 before its first call.
    static HANDLER_LINES: Cell<u16> = Cell::new(0);
}
global! { static RESERVED_LINES: Cell<u16> = Cell::new(0); }

/// What the budget holds for a vblank handler until that has been timed.
const GUESSED_LINES: u16 = 8;

/// The VDP at the level of its registers and memories, from [`Video::vdp`]. Nothing here can corrupt the 68000's
/// memory or hang the console, but the rest of the library does not know what it changes.
///
/// ```
/// use megadrive::video::Memory;
///
/// # let (mut console, _) = megadrive::testing::console();
/// let mut vdp = console.video.vdp();
/// vdp.set_register(7, 0x21); // The backdrop is entry 1 of palette line 2.
/// vdp.write(Memory::Vram, 0x2000, &[0x1234, 0x5678]);
///
/// let mut words = [0; 2];
/// vdp.read(Memory::Vram, 0x2000, &mut words);
/// assert_eq!(words, [0x1234, 0x5678]);
/// ```
#[derive(Debug)]
pub struct Vdp<'a>(&'a mut Video);

impl Video {
    /// The VDP's registers, HV counter and memories.
    pub fn vdp(&mut self) -> Vdp<'_> {
        Vdp(self)
    }
}

impl Vdp<'_> {
    /// A register's value as of the next commit. The library keeps a copy, as the VDP's own cannot be read.
    ///
    /// ```
    /// # let (mut console, _) = megadrive::testing::console();
    /// console.video.vdp().set_register(7, 0x21);
    /// assert_eq!(console.video.vdp().register(7), 0x21);
    /// ```
    ///
    /// # Panics
    /// If `number` is over 18.
    #[doc(alias("VDP_getReg"))]
    #[track_caller]
    pub fn register(&self, number: u8) -> u8 {
        self.0.peek().mode.get(number)
    }

    /// Sets a register at the next commit. In registers 0 and 1, the bits for the two interrupts, DMA, 64 KiB of VRAM
    /// and the Mega Drive's own mode stay as they are.
    ///
    /// # Panics
    /// For registers 10 (see [`set_h_interrupt`](Self::set_h_interrupt)), 15, and those from 19 up, which DMA uses.
    #[doc(alias("VDP_setReg"))]
    #[track_caller]
    pub fn set_register(&mut self, number: u8, value: u8) {
        assert!(is_free_register(number), "the library needs registers 10, 15 and those from 19 up to itself");
        let mode = &mut self.0.state().mode;
        let kept = if number == register::MODE_1 { mode.get(number) & LINE_INTERRUPT } else { 0 };
        mode.set(number, with_needed_bits(number, value) | kept);
        // The register changes only at the commit, so clearing the bit does not make that interrupt impossible.
        if number == register::SCROLL_MODE && value & EXTERNAL_INTERRUPT != 0 {
            mode.expect_interrupt(Interrupt::External, true);
        }
    }

    /// The V counter in the high byte, which in the picture is the scanline, and the H counter in the low byte.
    ///
    /// ```
    /// # let (mut console, _) = megadrive::testing::console();
    /// # let video = &mut console.video;
    /// let [scanline, _] = video.vdp().hv_counter().to_be_bytes();
    /// megadrive::log!("the logic ended on line {scanline}");
    /// ```
    #[doc(alias("GET_HVCOUNTER", "GET_VCOUNTER", "GET_HCOUNTER", "VDP_getAdjustedVCounter"))]
    #[inline]
    pub fn hv_counter(&self) -> u16 {
        light::never_latch();
        hw::hv_counter()
    }

    /// The status word. Its sprite flags still reach [`Video::sprite_collision`] and [`Video::report`].
    #[doc(alias("GET_VDP_STATUS"))]
    pub fn status(&self) -> u16 {
        hw::masked(status::read) & 0x3FF
    }

    /// Writes words at once, from an even address in bytes. A write to CRAM during the picture paints a dot.
    pub fn write(&mut self, memory: Memory, address: u16, words: &[u16]) {
        for (index, part) in words.chunks(0x4000).enumerate() {
            bursts(part.len() as u16, Pace::Cpu, |offset, count| {
                hw::start_writing(memory, word_address(address, index, offset));
                part[offset.into()..][..count.into()].iter().for_each(|&word| hw::write_data(word));
            });
        }
    }

    /// Reads words, from an even address in bytes. Bits that CRAM and VSRAM do not store read as 0.
    #[doc(alias("PAL_getColors"))]
    pub fn read(&mut self, memory: Memory, address: u16, words: &mut [u16]) {
        let stored = match memory {
            Memory::Vram => 0xFFFF,
            Memory::Cram => 0xEEE,
            Memory::Vsram => 0x7FF,
        };
        for (index, part) in words.chunks_mut(0x4000).enumerate() {
            bursts(part.len() as u16, Pace::Cpu, |offset, count| {
                hw::write_command(Command::read(memory, word_address(address, index, offset)));
                part[offset.into()..][..count.into()].fill_with(|| hw::read_data() & stored);
            });
        }
    }

    /// Calls `handler` at the start of every vblank, before any commit's upload, whether or not the game kept up. It
    /// runs as an interrupt, and its time comes out of the DMA budget.
    ///
    /// ```
    /// use core::sync::atomic::{AtomicU16, Ordering::Relaxed};
    ///
    /// static CLOCK: AtomicU16 = AtomicU16::new(0);
    /// # let (mut console, _) = megadrive::testing::console();
    /// console.video.vdp().set_vblank_handler(Some(|| CLOCK.store(CLOCK.load(Relaxed) + 1, Relaxed)));
    /// console.video.commit();
    /// assert_eq!(CLOCK.load(Relaxed), 1);
    /// ```
    #[doc(alias("SYS_setVIntCallback", "SYS_setVBlankCallback", "VInt"))]
    pub fn set_vblank_handler(&mut self, handler: Option<fn()>) {
        hw::masked(|| {
            VBLANK_HANDLER.get().set(handler);
            HANDLER_LINES.get().set(0);
        });
        self.0.state().mode.expect_interrupt(Interrupt::Vblank, handler.is_some());
        reserve(self.0, if handler.is_some() { GUESSED_LINES } else { 0 });
    }

    /// Raises an H-interrupt every `lines` lines from the next commit on, for a handler that the game has put in the
    /// level 4 vector itself. [`Video::clear_raster`] ends them.
    ///
    /// ```
    /// # fn example(video: &mut megadrive::video::Video) {
    /// video.vdp().set_h_interrupt(8); // The game's `__m68k_level4` runs once in each row of cells.
    /// # }
    /// ```
    ///
    /// # Panics
    /// If `lines` is 0.
    #[doc(alias("VDP_setHIntCounter"))]
    #[track_caller]
    pub fn set_h_interrupt(&mut self, lines: u8) {
        self.0.set_own_h_interrupt(lines);
    }
}

fn word_address(address: u16, part: usize, offset: u16) -> u16 {
    (address & !1).wrapping_add((part as u16) << 15).wrapping_add(offset * 2)
}

fn reserve(video: &mut Video, lines: u16) {
    RESERVED_LINES.get().set(lines);
    let state = video.state();
    state.queue.budget.reserve(Share::VblankHandler, lines * state.mode.words_a_line());
}

#[inline(always)]
pub(super) fn call_vblank_handler() {
    if let Some(handler) = VBLANK_HANDLER.get().get() {
        // Over this many, the counter may have gone back once without showing it.
        const SURE_LINES: u16 = 4;
        light::unlatch();
        let lines = status::lines_taken_by(handler);
        HANDLER_LINES.get().update(|most| most.max(if lines <= SURE_LINES { lines + 1 } else { lines + 7 }));
    }
}

/// Has the VDP report a light gun's light in the coming picture.
#[inline(never)]
pub(super) fn watch_for_light(video: &Video) {
    let mode = &video.peek().mode;
    light::watch(mode.get(register::MODE_1), mode.get(register::SCROLL_MODE), (mode.width, mode.height));
}

/// Has the budget follow the time that the vblank handler has been seen to take.
#[inline(always)]
pub(super) fn follow_vblank_handler(video: &mut Video) {
    if VBLANK_HANDLER.get().get().is_some() {
        let lines = hw::masked(|| HANDLER_LINES.get().get());
        if lines != 0 && lines != RESERVED_LINES.get().get() {
            reserve(video, lines);
        }
    }
}
