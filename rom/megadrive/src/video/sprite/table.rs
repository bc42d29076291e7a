//! The copy of the sprite table in work RAM. Each entry is linked to the next for good, so drawing never touches
//! links; a commit only ends the list, and bends it while sprites take turns on a crowded line.

use core::cell::Cell;

use super::ORIGIN;
use super::look::Quick;
use crate::global::global;
use crate::hw::{Memory, Source};
use crate::video::mode::Mode;
use crate::video::state::State;
use crate::video::{TileCell, Video};

const ENTRIES: usize = 80;

/// How far the order of drawing turns in each frame. No line overflows with fewer than 9 sprites, so every sprite
/// gets near enough to the front.
const TURN: u8 = 7;

/// One hardware sprite of the raw table: see [`Video::raw_sprites`].
#[derive(Debug)]
#[repr(C)]
pub struct SpriteEntry {
    // The words are big-endian on any host.
    y: Cell<i16>,
    size: Cell<u8>,
    link: Cell<u8>,
    /// Aligned so that both can be written as one long.
    _long: [u32; 0],
    cell: Cell<u16>,
    x: Cell<i16>,
}

impl SpriteEntry {
    /// Puts its top left corner at a pixel of the screen. Nothing is culled: places wrap at 512, and an `x` of -128
    /// hides later sprites on the same lines. To hide this one, set `y` to -128.
    #[inline(always)]
    pub fn set_position(&self, x: i16, y: i16) {
        self.y.set(y.wrapping_add(ORIGIN).to_be());
        self.x.set(x.wrapping_add(ORIGIN).to_be());
    }

    /// Sets its size in tiles, which run down each column first.
    ///
    /// # Panics
    /// Unless both are from 1 to 4.
    #[inline]
    #[track_caller]
    pub fn set_size(&self, columns: u8, rows: u8) {
        self.size.set(size_bits(columns, rows));
    }

    /// Sets its first tile, palette line, flips and priority.
    #[inline]
    pub fn set_cell(&self, cell: TileCell) {
        self.cell.set(cell.to_bits().to_be());
    }

    /// Each value is read just before it is written, so it needs no register.
    #[inline(always)]
    pub(super) fn set_from(&self, quick: &Quick, x: i16, y: i16) {
        self.y.set((y + quick.y.get()).to_be());
        self.size.set(quick.size.get());
        // The sum of the low words is from 1 to 511, so nothing carries into the cell.
        let both = quick.cell_and_x.get().wrapping_add_signed(x.into());
        // SAFETY: the entry's second long is those two cells, and is aligned.
        unsafe { core::ptr::from_ref(self).cast::<u32>().add(1).cast_mut().write(both.to_be()) };
    }

    /// Its top line, in the chip's terms.
    #[inline(always)]
    pub(super) fn top(&self) -> i16 {
        i16::from_be(self.y.get())
    }

    /// Its width in tiles, if it is on that line of the chip's.
    #[inline(always)]
    pub(super) fn tiles_on(&self, line: i16) -> Option<u16> {
        let down = line.wrapping_sub(self.top()) as u16;
        // Most entries fail the first test, which is the cheaper.
        if down >= 32 {
            return None;
        }
        core::hint::cold_path();
        let size = u16::from(self.size.get());
        (down / 8 <= size & 3).then_some((size >> 2) + 1)
    }

    /// In the chip's own terms.
    #[inline(always)]
    pub(super) fn set(&self, x: i16, y: i16, size: u8, cell: u16) {
        self.y.set(y.to_be());
        self.size.set(size);
        self.cell.set(cell.to_be());
        self.x.set(x.to_be());
    }
}

#[inline]
#[track_caller]
pub(super) fn size_bits(columns: u8, rows: u8) -> u8 {
    assert!(matches!((columns, rows), (1..=4, 1..=4)), "a hardware sprite is 1 to 4 tiles each way");
    (columns - 1) << 2 | (rows - 1)
}

pub(super) struct Table {
    pub entries: [SpriteEntry; ENTRIES],
    /// The entries that the resolution allows.
    pub capacity: Cell<u8>,
    pub count: Cell<u8>,
    pub dropped: Cell<u16>,
    pub changed: Cell<bool>,
    /// Whether the engine has found a line with too many sprites.
    pub crowded: Cell<bool>,
    /// How many entries are linked in plain order, or 0 while the order is turned.
    linked: Cell<u8>,
    /// The entry that ends the list.
    last: Cell<u8>,
    /// The entry that follows entry 0 while the order is turned, and the one that then leads back to entry 1.
    turned: Cell<(u8, u8)>,
}

global! {
    pub(super) static TABLE: Table = Table {
        entries: [const {
            SpriteEntry { y: Cell::new(0), size: Cell::new(0), link: Cell::new(0), _long: [], cell: Cell::new(0), x: Cell::new(0) }
        }; ENTRIES],
        capacity: Cell::new(0),
        count: Cell::new(0),
        dropped: Cell::new(0),
        changed: Cell::new(false),
        crowded: Cell::new(false),
        linked: Cell::new(0),
        last: Cell::new(0),
        turned: Cell::new((0, 0)),
    };
}

impl Table {
    #[inline(always)]
    fn link(&self, from: u8, to: u8) {
        self.entries[usize::from(from)].link.set(to);
    }

    /// Ends the list after the entries in use, and returns how many the chip needs.
    #[inline(never)]
    fn relink(&self, crowded: bool) -> u8 {
        if self.count.get() == 0 {
            // The chip always reads entry 0.
            self.entries[0].set_position(0, -ORIGIN);
        }
        let end = self.count.get().saturating_sub(1);
        self.link(self.last.get(), self.last.get() + 1);
        let last = if crowded || self.turned.get().0 != 0 { self.turn(crowded, end) } else { end };
        self.link(last, 0);
        self.last.set(last);
        self.linked.set(if self.turned.get().0 == 0 { end + 1 } else { 0 });
        end + 1
    }

    /// Has the chip draw entry 0, then a later one and all after it, then those between. Sprites that a line drops
    /// are the last in that order, so turning it shares out the loss. It returns the entry that is then last.
    #[cold]
    fn turn(&self, crowded: bool, end: u8) -> u8 {
        let (previous, old_end) = self.turned.take();
        self.link(0, 1);
        self.link(old_end, old_end + 1);
        let (mut second, mut last) = (previous + TURN, end);
        if second > end {
            second = 1;
        }
        if crowded && end > TURN {
            self.turned.set((second, end));
            if second > 1 {
                self.link(0, second);
                self.link(end, 1);
                last = second - 1;
            }
        }
        last
    }
}

pub(in crate::video) fn start() {
    let table = TABLE.get();
    for (next, entry) in (1..).zip(&table.entries) {
        entry.link.set(next);
    }
    table.capacity.set(ENTRIES as u8);
}

/// Follows a change of resolution or of the table's place.
pub(in crate::video) fn fit_to(mode: &Mode) {
    let table = TABLE.get();
    table.capacity.set((mode.width / 4) as u8);
    table.count.set(table.count.get().min(table.capacity.get()));
    table.changed.set(true);
    super::turns::forget();
}

/// The hardware sprites in the table, and those that found no room.
pub(in crate::video) fn counts() -> (u16, u16) {
    (TABLE.get().count.get().into(), TABLE.get().dropped.get())
}

#[inline(always)]
pub(in crate::video) fn queue_table(state: &mut State) {
    let table = TABLE.get();
    let crowded = table.crowded.get();
    if !table.changed.get() && !crowded {
        return;
    }
    table.changed.set(false);
    let mut count = table.count.get();
    if crowded || table.linked.get() != count || count == 0 {
        count = table.relink(crowded);
    }
    // SAFETY: an entry is four words with no padding, and the source is not kept.
    let source = unsafe { Source::big_endian(&table.entries[..usize::from(count)]) };
    state.queue.push_essential(source, Memory::Video, state.mode.sprite_table, 2);
}

impl Video {
    /// The first `count` entries of the chip's sprite table, for a game that does without [frames](Self::frame) and
    /// calls [`commit`](Self::commit) instead. Only these are shown, the first in front. They keep what they were
    /// last set to, so set all of an entry when it first comes into use.
    ///
    /// # Panics
    /// If `count` is over 80, or over 64 on a screen 256 pixels wide.
    #[inline]
    #[track_caller]
    pub fn raw_sprites(&mut self, count: u8) -> &[SpriteEntry] {
        let table = TABLE.get();
        assert!(count <= table.capacity.get(), "the sprite table has no such entry");
        table.count.set(count);
        table.dropped.set(0);
        table.changed.set(true);
        table.crowded.set(false);
        &table.entries[..usize::from(count)]
    }
}
