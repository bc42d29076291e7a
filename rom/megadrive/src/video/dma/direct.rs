//! Transfers, fills and copies that happen at once.

use core::ops::Range;

use crate::formats::Tile;
use crate::hw::{self, Command, Memory, Source, Transfer, register};
use crate::video::{TileBlock, Video, status};

/// Writes to video memory, at most `burst` bytes at a time.
#[inline(never)]
pub fn write_now(mut source: Source<'_>, mut address: u16, step: u8, burst: u16) {
    let mut transfer = [Transfer::EMPTY];
    transfer[0].prepare();
    while source.len() != 0 {
        let part = source.take(source.left_in_block().min(usize::from(burst / 2)));
        transfer[0].set(part, Memory::Video, address, step);
        hw::masked(|| hw::send(&transfer));
        address = address.wrapping_add((part.len() as u16).wrapping_mul(step.into()));
    }
}

/// Sets an even stretch of video memory to `byte`, at most `burst` bytes at a time.
pub fn fill(address: u16, length: u16, byte: u8, burst: u16) {
    for_each_burst(length, burst, |offset, length| fill_burst(address + offset, length - 1, byte));
}

/// Sets the bytes from the even `address` to `address + last`, which is odd. Interrupts must be masked.
pub fn fill_burst(address: u16, last: u16, byte: u8) {
    // The word that starts the fill is written too, which makes up the missing byte.
    set_up(last, 0, 0x80);
    hw::write_command(Command::dma(Memory::Video, address));
    hw::write_data(u16::from_be_bytes([byte, byte]));
    await_end();
}

fn for_each_burst(length: u16, burst: u16, mut work: impl FnMut(u16, u16)) {
    let mut offset = 0;
    while offset < length {
        let part = burst.min(length - offset);
        hw::masked(|| work(offset, part));
        offset += part;
    }
}

fn set_up(length: u16, source: u16, mode: u8) {
    hw::set_register(register::STEP, 1);
    for (low_register, value) in [(register::DMA_LENGTH, length), (register::DMA_SOURCE, source)] {
        hw::set_register(low_register, value as u8);
        hw::set_register(low_register + 1, (value >> 8) as u8);
    }
    hw::set_register(register::DMA_MODE, mode);
}

/// The 68000 runs on during a fill or a copy, and must leave the chip alone.
fn await_end() {
    while status::read() & hw::status::DMA_BUSY != 0 {}
    hw::set_register(register::STEP, 2);
}

impl Video {
    /// Overwrites tiles of a block, from `offset`, at once. For tiles that are on screen, [`queue`](Self::queue) an
    /// upload instead.
    ///
    /// # Panics
    /// If they do not fit the block.
    #[track_caller]
    pub fn write_tiles(&mut self, block: &TileBlock, offset: u16, tiles: &[Tile]) {
        write_now(Source::tiles(tiles), block.bytes(offset, tiles.len()).start, 2, self.peek().mode.burst());
    }

    /// Sets every pixel of some of a block's tiles to one entry of the palette line, at once.
    ///
    /// # Panics
    /// If the block has no such tiles.
    #[track_caller]
    pub fn fill_tiles(&mut self, block: &TileBlock, tiles: Range<u16>, entry: u8) {
        let bytes = block.bytes(tiles.start, tiles.len());
        fill(bytes.start, bytes.end - bytes.start, (entry & 15) * 0x11, self.peek().mode.burst());
    }

    /// Copies some tiles of `from` to `offset` in `to`, at once and within video memory. The two may be one block.
    ///
    /// # Panics
    /// If either block is too short, or the copy starts inside its own source.
    #[track_caller]
    pub fn copy_tiles(&mut self, from: &TileBlock, tiles: Range<u16>, to: &TileBlock, offset: u16) {
        let (source, target) = (from.bytes(tiles.start, tiles.len()), to.bytes(offset, tiles.len()).start);
        assert!(target <= source.start || target >= source.end, "the copy would overwrite its own source");
        for_each_burst(source.end - source.start, self.peek().mode.burst(), |offset, length| {
            set_up(length, source.start + offset, 0xC0);
            hw::write_command(Command::copy_to(target + offset));
            await_end();
        });
    }
}
