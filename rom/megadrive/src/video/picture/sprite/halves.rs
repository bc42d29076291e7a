//! Keeping sprites to their own half of a split screen.
//!
//! The VDP keeps its own copy of each sprite's `y`, size and link, but reads `x` and the cell from VRAM on every line.
//! So each half has a sprite table, and a register changes from one to the other at the seam. Both list every sprite,
//! and each has the other half's moved off the left edge.

use core::cell::Cell;
use core::ops::Range;

use super::table::{ENTRIES, TABLE};
use super::{ORIGIN, SpriteEntry};
use crate::global::global;
use crate::hw::{self, Command, Memory, Source, Transfer, interlace, register};
use crate::video::chip::{Mode, TileCell};
use crate::video::resources::State;

/// In the VDP's terms, the `x` that is furthest off screen and does not mask.
const HIDDEN: u16 = 1;

/// The first entry of the upper half, the first of the lower, and the one after its last.
pub(super) type Bounds = [u8; 3];

struct Halves {
    lower_table: Cell<u16>,
    /// Of the frame being drawn, and of the last that was finished.
    drawn: Cell<Option<Bounds>>,
    finished: Cell<Bounds>,
    /// The entries that the lower table has yet to be given.
    unsent: Cell<u16>,
}

global! {
    /// Nothing sets it in a game with no split screen, so there every test of it is compiled away.
    static IS_SPLIT: Cell<bool> = Cell::new(false);
}
global! {
    static HALVES: Halves =
        Halves { lower_table: Cell::new(0), drawn: Cell::new(None), finished: Cell::new([0; 3]), unsent: Cell::new(0) };
}
global! {
    /// The table as an interlaced screen takes it.
    static TALL: [Cell<[u32; 2]>; ENTRIES] = [const { Cell::new([0; 2]) }; ENTRIES];
}

#[inline(always)]
pub(crate) fn is_split() -> bool {
    IS_SPLIT.get().get()
}

pub(crate) fn split(lower_table: u16) {
    IS_SPLIT.get().set(true);
    HALVES.get().lower_table.set(lower_table);
}

pub(crate) fn join() {
    IS_SPLIT.get().set(false);
    HALVES.get().drawn.set(None);
}

#[inline(always)]
pub(crate) fn lower_table() -> u16 {
    HALVES.get().lower_table.get()
}

#[inline(always)]
pub(crate) fn viewport_height(mode: &Mode) -> u16 {
    if is_split() && !interlace::is_on() { mode.height / 2 } else { mode.height }
}

/// Notes which of the frame's entries belong to which half.
#[track_caller]
pub(super) fn divide(bounds: Bounds, height: u16) {
    assert!(HALVES.get().drawn.replace(Some(bounds)).is_none(), "a frame's viewports can be drawn only once");
    if interlace::is_on() {
        // Each was drawn as if it had the whole screen.
        TABLE.get().entries[bounds[1].into()..bounds[2].into()].iter().for_each(|entry| entry.move_down(height as i16));
    }
}

/// Starts a frame.
#[inline(always)]
pub(super) fn forget() {
    if is_split() {
        HALVES.get().drawn.set(None);
    }
}

/// Queues the upper table, and leaves the rest to [`upload`].
#[inline(never)]
pub(super) fn queue(state: &mut State, count: u16, is_new: bool) {
    let halves = HALVES.get();
    if is_new {
        halves.finished.set(halves.drawn.take().unwrap_or([0; 3]));
    }
    if interlace::is_on() {
        make_tall(&TABLE.get().entries[..count.into()]);
    }
    halves.unsent.set(count);
    state.queue.push_essential_with(source(count), &state.mode.send_sprite_table, 2);
}

#[inline(always)]
fn source(count: u16) -> Source<'static> {
    // SAFETY: an entry of either kind is four words with no padding, and the source is not kept.
    unsafe {
        match interlace::is_on() {
            true => Source::big_endian(&TALL.get()[..count.into()]),
            false => Source::big_endian(&TABLE.get().entries[..count.into()]),
        }
    }
}

/// An interlaced screen counts `y` from twice as far up, and its cells are pairs of tiles.
fn make_tall(entries: &[SpriteEntry]) {
    /// The low bit of a sprite's rows less one, and the next.
    const EVEN_ROWS: u32 = 0x100;
    const FOUR_ROWS: u32 = 0x200;
    let (mut all_sizes, mut any_cells) = (EVEN_ROWS, 0);
    for (tall, entry) in TALL.get().iter().zip(entries) {
        let [y_and_size, cell_and_x] = entry.longs();
        (all_sizes, any_cells) = (all_sizes & y_and_size, any_cells | cell_and_x);
        let fewer_rows = if y_and_size & FOUR_ROWS == 0 { EVEN_ROWS } else { FOUR_ROWS };
        let half_tile = (cell_and_x & u32::from(TileCell::TILE - 1) << 16) / 2;
        let y_and_size = y_and_size.wrapping_add((ORIGIN as u32) << 16).wrapping_sub(fewer_rows);
        tall.set([y_and_size.to_be(), (cell_and_x - half_tile).to_be()]);
    }
    assert!(
        all_sizes != 0 && any_cells & 1 << 16 == 0 || TABLE.get().count.get() == 0,
        "on an interlaced screen, every sprite sheet needs `interlace = true`"
    );
}

/// Follows the vblank's transfers. Interrupts must be masked.
#[inline(never)]
pub(crate) fn upload(mode: &Mode) {
    let (halves, lower_table) = (HALVES.get(), lower_table());
    let (count, [first, middle, end]) = (halves.unsent.take(), halves.finished.get());
    if count == 0 {
        return;
    }
    // The VDP refreshes its copy only for writes to where it believes the table to be.
    hw::set_register(register::SPRITES, (lower_table >> 9) as u8);
    let (mut source, mut address, mut transfer) = (source(count), lower_table, [Transfer::EMPTY]);
    transfer[0].prepare();
    while source.len() != 0 {
        let part = source.take(if hw::DMA_SPLITS_RAM { source.left_in_block() } else { source.len() });
        transfer[0].set(part, Command::dma(Memory::Vram, address), 2);
        hw::send(&transfer);
        address += part.len() as u16 * 2;
    }
    hw::set_register(register::SPRITES, mode.get(register::SPRITES));
    hw::set_register(register::STEP, size_of::<SpriteEntry>() as u8);
    hide(lower_table, first..middle);
    hide(mode.send_sprite_table.address(), middle..end);
    hw::set_register(register::STEP, 2);
}

#[inline(never)]
fn hide(table: u16, entries: Range<u8>) {
    hw::start_writing(Memory::Vram, table + u16::from(entries.start) * 8 + 6);
    hw::repeat_data(HIDDEN, (entries.end - entries.start).into());
}
