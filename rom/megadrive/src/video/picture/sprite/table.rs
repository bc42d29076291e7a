//! The copy of the sprite table in work RAM. Each entry is linked to the next, and drawing writes no other link.
//! A commit only ends the list, and bends it while sprites take turns on a crowded line.

use core::cell::Cell;

use super::{ORIGIN, halves};
use crate::formats::metasprite::Shortcut;
use crate::global::global;
use crate::hw::Source;
use crate::video::chip::{Mode, TileCell};
use crate::video::handle::Video;
use crate::video::resources::State;

pub(super) const ENTRIES: usize = 80;

/// How far the order of drawing turns in each frame. No line overflows with fewer than 9 sprites, so every sprite
/// gets near enough to the front.
const TURN: u16 = 7;

/// One hardware sprite of the raw table: see [`Video::raw_sprites`].
///
/// ```
/// # let (mut console, machine) = megadrive::testing::console();
/// # let video = &mut console.video;
/// let ball = video.allocate_tiles(4)?;
/// let entry = &video.raw_sprites(1)[0];
/// entry.set_size(2, 2);
/// entry.set_cell(ball.cell(0));
/// entry.set_position(152, 104);
/// video.commit();
/// # assert_eq!(machine.sprites()[0].x, 152);
/// # Ok::<(), megadrive::video::Error>(())
/// ```
#[doc(alias("VDPSprite", "SAT", "VDP_setSprite", "VDP_setSpriteFull"))]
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
    #[doc(alias = "VDP_setSpritePosition")]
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

    /// Draws a single hardware sprite. Each value is read just before it is written, so it needs no register.
    #[inline(always)]
    pub(super) fn set_single(&self, shortcut: &Cell<Shortcut>, x: i16, y: i16) {
        self.y.set((y + shortcut.get().y).to_be());
        self.size.set(shortcut.get().detail[0]);
        self.set_cell_and_x(shortcut.get().cell_and_x.wrapping_add_signed(x.into()));
    }

    #[inline(always)]
    pub(super) fn set_longs(&self, y_size_and_link: u32, cell_and_x: u32) {
        // SAFETY: the entry's first long is those three cells, and is aligned.
        unsafe { core::ptr::from_ref(self).cast::<u32>().cast_mut().write(y_size_and_link.to_be()) };
        self.set_cell_and_x(cell_and_x);
    }

    /// An x on screen is from 1 to 511 in the VDP's terms, so its sum has neither borrowed from the cell nor carried.
    #[inline(always)]
    fn set_cell_and_x(&self, both: u32) {
        // SAFETY: the entry's second long is those two cells, and is aligned.
        unsafe { core::ptr::from_ref(self).cast::<u32>().add(1).cast_mut().write(both.to_be()) };
    }

    pub(super) fn set_palette(&self, line: u8) {
        self.set_cell(TileCell::from_bits(u16::from_be(self.cell.get())).with_palette(line));
    }

    #[inline(always)]
    pub(super) fn longs(&self) -> [u32; 2] {
        // SAFETY: the entry is two aligned longs.
        unsafe { core::ptr::from_ref(self).cast::<[u32; 2]>().read() }.map(u32::from_be)
    }

    #[inline(always)]
    pub(super) fn move_down(&self, lines: i16) {
        self.y.set(self.top().wrapping_add(lines).to_be());
    }

    /// Its top line, in the VDP's terms.
    #[inline(always)]
    pub(super) fn top(&self) -> i16 {
        i16::from_be(self.y.get())
    }

    /// Its width in tiles, if it is on that line of the VDP's.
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

    /// In the VDP's own terms.
    #[inline(always)]
    pub(super) fn set(&self, x: i16, y: i16, size: u8, cell: u16) {
        self.set_from(x, y, size, &Cell::new(cell));
    }

    #[inline(always)]
    pub(super) fn set_from(&self, x: i16, y: i16, size: u8, cell: &Cell<u16>) {
        self.y.set(y.to_be());
        self.size.set(size);
        self.cell.set(cell.get().to_be());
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
    /// The screen's width and height.
    pub screen: Cell<(u16, u16)>,
    /// The entry after the last of the open [`Room`](super::room::Room).
    pub room_end: Cell<u16>,
    pub dropped: Cell<u16>,
    pub changed: Cell<bool>,
    /// Whether a line has been found with too many sprites.
    pub crowded: Cell<bool>,
    /// The entry that ends the list.
    last: Cell<u8>,
    /// The entries up to and with that one, unless the order is turned.
    straight_count: Cell<u8>,
    /// The entry that follows entry 0 while the order is turned, and the one that then leads back to entry 1.
    turned: Cell<(u16, u16)>,
}

global! {
    pub(super) static TABLE: Table = Table {
        entries: [const {
            SpriteEntry { y: Cell::new(0), size: Cell::new(0), link: Cell::new(0), _long: [], cell: Cell::new(0), x: Cell::new(0) }
        }; ENTRIES],
        capacity: Cell::new(0),
        count: Cell::new(0),
        screen: Cell::new((0, 0)),
        room_end: Cell::new(0),
        dropped: Cell::new(0),
        changed: Cell::new(false),
        crowded: Cell::new(false),
        last: Cell::new(0),
        straight_count: Cell::new(0),
        turned: Cell::new((0, 0)),
    };
}

impl Table {
    #[inline(always)]
    fn link(&self, from: u16, to: u16) {
        // SAFETY: every entry that this file names is below `count`, which is at most `capacity`, or is 0.
        unsafe { &*self.entries.as_ptr().byte_offset((from as i16 * 8).into()) }.link.set(to as u8);
    }

    /// Ends the list after the entries in use, and returns how many the VDP needs.
    #[inline(always)]
    fn relink(&self, crowded: bool) -> u16 {
        let count = self.count.get();
        if crowded || count != self.straight_count.get() {
            return self.move_end(crowded, count.into());
        }
        // Drawing may have linked it on.
        self.link(u16::from(count) - 1, 0);
        count.into()
    }

    #[inline(always)]
    fn move_end(&self, crowded: bool, mut count: u16) -> u16 {
        if count == 0 {
            // The VDP always reads entry 0.
            core::hint::cold_path();
            self.entries[0].set_position(0, -ORIGIN);
            count = 1;
        }
        self.link(self.last.get().into(), u16::from(self.last.get()) + 1);
        let is_turned = crowded || self.turned.get().0 != 0;
        let last = if is_turned { self.turn(crowded, count - 1) } else { count - 1 };
        self.link(last, 0);
        self.last.set(last as u8);
        self.straight_count.set(if is_turned { u8::MAX } else { count as u8 });
        count
    }

    /// Has the VDP draw entry 0, then a later one and all after it, then those between. Sprites that a line drops
    /// are the last in that order, so turning it shares out the loss. It returns the entry that is then last.
    #[cold]
    fn turn(&self, crowded: bool, end: u16) -> u16 {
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

pub(crate) fn start() {
    let table = TABLE.get();
    for (next, entry) in (1..).zip(&table.entries) {
        entry.link.set(next);
    }
    table.capacity.set(ENTRIES as u8);
    table.screen.set((320, 224));
    table.straight_count.set(u8::MAX);
}

/// Follows a change of resolution or of the table's place.
pub(crate) fn fit_to(mode: &Mode) {
    let table = TABLE.get();
    table.capacity.set((mode.width / 4) as u8);
    table.screen.set((mode.width, mode.height));
    table.count.set(table.count.get().min(table.capacity.get()));
    table.changed.set(true);
    super::turns::forget();
}

/// The hardware sprites in the table, and those that found no room.
pub(crate) fn counts() -> (u16, u16) {
    (TABLE.get().count.get().into(), TABLE.get().dropped.get())
}

#[inline(always)]
pub(crate) fn queue_table(state: &mut State) {
    let table = TABLE.get();
    let crowded = table.crowded.get();
    if !table.changed.get() && !crowded {
        return;
    }
    let is_new = table.changed.replace(false);
    let count = table.relink(crowded);
    if halves::is_split() {
        return halves::queue(state, count, is_new);
    }
    // SAFETY: the count is at most the capacity. An entry is four words with no padding, and the source is not kept.
    let source = unsafe { Source::big_endian(table.entries.get_unchecked(..usize::from(count))) };
    state.queue.push_essential_with(source, &state.mode.send_sprite_table, 2);
}

impl Video {
    /// The first `count` entries of the VDP's sprite table, for a game that does without [frames](Self::frame) and
    /// calls [`commit`](Self::commit) instead. Only these are shown, the first in front. They keep what they were
    /// last set to, so set all of an entry when it first comes into use. See [`SpriteEntry`] for an example.
    ///
    /// # Panics
    /// If `count` is over 80, or over 64 on a screen 256 pixels wide.
    #[doc(alias("VDP_updateSprites", "VDP_allocateSprites"))]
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
