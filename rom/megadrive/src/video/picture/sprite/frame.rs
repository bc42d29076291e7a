use core::cell::Cell;
use core::mem::ManuallyDrop;
use core::ops::{Deref, DerefMut};

use super::look::{Lag, Manner, Streamed};
use super::room::{self, Room};
use super::stream::Storage;
use super::table::{TABLE, size_bits};
use super::{ORIGIN, Sprite, halves, turns};
use crate::formats::FrameData;
use crate::formats::metasprite::{Metasprite, Shortcut};
use crate::video::chip::{Mode, TileCell};
use crate::video::handle::Video;

/// The sprites of the next picture. What is drawn first is in front; what is not drawn is not shown.
///
/// It also stands in for the [`Video`] that it borrows. Dropping it leaves its sprites to the next commit.
///
/// ```
/// use megadrive::video::{Sprite, Video};
///
/// fn show(video: &mut Video, hero: &Sprite, coin: &Sprite) {
///     let mut frame = video.frame();
///     frame.draw(hero, 100, 120);
///     for x in [140, 160, 180] {
///         frame.draw(coin, x, 130);
///     }
///     frame.commit();
/// }
/// ```
#[doc(alias = "SPR_update")]
#[derive(Debug)]
#[must_use = "nothing shows until it is committed"]
pub struct Frame<'a> {
    video: &'a mut Video,
    pub(super) room: Room,
    width: u16,
}

impl Video {
    /// Starts the next picture, with no sprites. See [`Frame`] for an example.
    #[inline(always)]
    pub fn frame(&mut self) -> Frame<'_> {
        halves::forget();
        Frame { room: turns::begin(), width: self.peek().mode.width, video: self }
    }
}

impl<'a> Frame<'a> {
    /// Draws a sprite with its top left corner, or its pivot if it has one, at a pixel of the screen.
    ///
    /// Any place will do: what is off screen takes no room in the table. When the table or a line is full, sprites
    /// take turns from frame to frame, and [`Video::report`] says so.
    ///
    /// See [`Frame`] for an example.
    #[doc(alias("SPR_setPosition", "SPR_setVisibility", "metasprite"))]
    #[inline(always)]
    pub fn draw(&mut self, sprite: &Sprite, x: i16, y: i16) {
        if self.draw_by_shortcut(sprite, x, y) {
            return;
        }
        core::hint::cold_path();
        let lag = sprite.lag.get();
        if lag != Lag::NONE {
            let streamed = if lag == Lag::ONLY_TILES && sprite.stream_alike(self.video, x, y) {
                Streamed::Done
            } else if sprite.lag.get().is_quick() {
                sprite.stream_quickly(self.video, x, y)
            } else {
                Streamed::NotYet
            };
            if streamed != Streamed::Done {
                if streamed == Streamed::NotYet {
                    self.room = draw_stale(self.video, self.room.clone(), sprite, x, y);
                }
                return;
            }
            // Only the commonest case of each kind is repeated here.
            if (y as u16) < sprite.shortcut.get().single_lines {
                if (x as u16) < self.width
                    && let Some(entry) = self.room.next()
                {
                    return entry.set_single(&sprite.shortcut, x, y);
                }
            } else if self.room.add_whole(&sprite.shortcut, || sprite.metasprite.get(), self.width, x, y, |_| false) {
                return;
            }
        }
        self.room = draw_culled(self.room.clone(), sprite.metasprite.get(), &sprite.shortcut, x, y);
    }

    /// [Draws](Self::draw) a sprite with any frame of its sheet in place of its own. It suits copies that each show
    /// another frame, such as the sizes of a scaled object.
    ///
    /// ```
    /// # use megadrive::video::{Frame, Sprite};
    /// fn draw_avenue(frame: &mut Frame, tree: &Sprite) {
    ///     for size in 0..6 {
    ///         frame.draw_frame(tree, size, 40 + 16 * size as i16, 200 - 12 * size as i16);
    ///     }
    /// }
    /// ```
    ///
    /// # Panics
    /// If the sheet has no such frame, or the sprite is streamed.
    #[inline(always)]
    #[track_caller]
    pub fn draw_frame(&mut self, sprite: &Sprite, index: u16, x: i16, y: i16) {
        self.draw_shared(sprite, sprite.sheet().frames[usize::from(index)].data, x, y);
    }

    #[inline(always)]
    #[track_caller]
    pub(super) fn draw_shared(&mut self, sprite: &Sprite, frame: &'static FrameData, x: i16, y: i16) {
        let (shown, base) = (sprite.flip_of(frame), sprite.base.get().wrapping_add(frame.first_tile));
        if sprite.manner.get() != Manner::Plain {
            core::hint::cold_path();
            assert!(sprite.storage.get() == Storage::Shared, "a streamed sprite has only its own frame in VRAM");
            return self.draw_metasprite(shown, TileCell::from_bits(base), sprite.line, x, y);
        }
        let shortcut = Cell::new(shown.shortcut.with_base(base));
        let is_done = if (y as u16) < shown.shortcut.single_lines {
            self.draw_single(&shortcut, x, y)
        } else {
            self.room.add_whole(&shortcut, || shown, self.width, x, y, turns::leave_out)
        };
        if !is_done {
            core::hint::cold_path();
            self.room = draw_culled(self.room.clone(), shown, &shortcut, x, y);
        }
    }

    /// Hides every sprite that is drawn later from `rows` rows of cells, starting at the line `y`, as behind a status
    /// bar. It takes two hardware sprites, and does not hold while sprites take turns on a crowded line.
    ///
    /// ```
    /// # let (mut console, _) = megadrive::testing::console();
    /// let mut frame = console.video.frame();
    /// frame.mask(104, 2); // lines 104 to 119
    /// frame.commit();
    /// ```
    ///
    /// # Panics
    /// Unless `rows` is from 1 to 4, and even on an interlaced screen.
    #[doc(alias = "sprite masking")]
    #[inline]
    #[track_caller]
    pub fn mask(&mut self, y: i16, rows: u8) {
        let size = size_bits(1, rows);
        if is_visible(&self.video.peek().mode, 0, y, 8, u16::from(rows) * 8) {
            // An x of 0 masks only after a sprite with another.
            for (x, entry) in [1, 0].into_iter().zip(&mut self.room) {
                entry.set(x, y + ORIGIN, size, 0);
            }
        }
    }

    /// Says whether that was enough.
    #[inline(always)]
    fn draw_by_shortcut(&mut self, sprite: &Sprite, x: i16, y: i16) -> bool {
        if (y as u16) < sprite.shortcut.get().single_lines {
            self.draw_single(&sprite.shortcut, x, y)
        } else {
            self.room.add_whole(&sprite.shortcut, || sprite.metasprite.get(), self.width, x, y, turns::leave_out)
        }
    }

    /// Draws, culls or leaves out one hardware sprite that is on the screen's lines, and says whether it could.
    #[inline(always)]
    fn draw_single(&mut self, shortcut: &Cell<Shortcut>, x: i16, y: i16) -> bool {
        if x as u16 >= self.width {
            core::hint::cold_path();
            let left = x.wrapping_add(shortcut.get().cell_and_x as i16);
            if left <= i16::from(shortcut.get().detail[1]) || left >= self.width as i16 + ORIGIN {
                return true;
            }
        }
        if let Some(entry) = self.room.next() {
            entry.set_single(shortcut, x, y);
            return true;
        }
        core::hint::cold_path();
        turns::leave_out(1)
    }

    /// Draws one hardware sprite of `columns` by `rows` tiles, which start at `cell` and run down each column first.
    /// It is culled and takes turns like any other.
    ///
    /// ```
    /// # let (mut console, _) = megadrive::testing::console();
    /// let ball = console.video.allocate_tiles(4)?;
    /// let mut frame = console.video.frame();
    /// frame.draw_tiles(ball.cell(0), 2, 2, 152, 104);
    /// frame.commit();
    /// # Ok::<(), megadrive::video::Error>(())
    /// ```
    ///
    /// # Panics
    /// Unless `columns` and `rows` are from 1 to 4.
    #[track_caller]
    pub fn draw_tiles(&mut self, cell: TileCell, columns: u8, rows: u8, x: i16, y: i16) {
        let size = size_bits(columns, rows);
        if is_visible(&self.video.peek().mode, x, y, u16::from(columns) * 8, u16::from(rows) * 8) {
            if self.room.is_empty() && !turns::leave_out(1) {
                self.room = turns::make_room(self.room.clone(), 1);
            }
            if let Some(entry) = self.room.next() {
                entry.set(x + ORIGIN, y + ORIGIN, size, cell.to_bits());
            }
        }
    }

    #[inline(always)]
    pub(crate) fn end(self) -> &'a mut Video {
        turns::end(&self.room);
        let this = ManuallyDrop::new(self);
        // SAFETY: the reference is moved out of a value that is never used or dropped again.
        unsafe { core::ptr::read(&this.video) }
    }
}

impl Drop for Frame<'_> {
    #[inline(always)]
    fn drop(&mut self) {
        turns::end(&self.room);
    }
}

impl Deref for Frame<'_> {
    type Target = Video;

    fn deref(&self) -> &Video {
        self.video
    }
}

impl DerefMut for Frame<'_> {
    fn deref_mut(&mut self) -> &mut Video {
        self.video
    }
}

/// Whether any of a box is on screen. A hardware sprite that passes is never at the VDP's x of 0, which masks.
#[inline(always)]
fn is_visible(mode: &Mode, x: i16, y: i16, width: u16, height: u16) -> bool {
    let reaches =
        |start: i16, size: u16, screen: u16| (start as u16).wrapping_add(size).wrapping_sub(1) < screen + size - 1;
    reaches(x, width, mode.width) && reaches(y, height, mode.height)
}

/// Draws a metasprite whole if it can, and otherwise what is on screen of it.
#[inline(always)]
pub(super) fn draw_metasprite(
    mode: &Mode,
    mut room: Room,
    shown: &'static Metasprite,
    shortcut: &Cell<Shortcut>,
    x: i16,
    y: i16,
) -> Room {
    if room.add_whole(shortcut, || shown, mode.width, x, y, turns::leave_out) {
        return room;
    }
    draw_culled(room, shown, shortcut, x, y)
}

/// Draws a sprite that is behind the game's changes.
#[cold]
#[inline(never)]
fn draw_stale(video: &mut Video, room: Room, sprite: &Sprite, x: i16, y: i16) -> Room {
    let before = room.clone();
    let is_in_sight = |frame| room::may_show(sprite.flip_of(frame), x, y);
    if !is_in_sight(sprite.wanted) && !sprite.shown.get().is_some_and(is_in_sight) {
        return room;
    }
    sprite.catch_up(video, x, y);
    let room = draw_metasprite(&video.peek().mode, room, sprite.metasprite.get(), &sprite.shortcut, x, y);
    if let Some(line) = sprite.line.filter(|_| sprite.needs_mask()) {
        recolor(&before, &room, line);
    }
    room
}

/// Gives a palette line to the entries that were filled between two states of the room.
#[inline(never)]
pub(super) fn recolor(before: &Room, after: &Room, line: u8) {
    let filled = turns::filled(before).into()..turns::filled(after).into();
    TABLE.get().entries[filled].iter().for_each(|entry| entry.set_palette(line));
}

/// Draws what is on screen of a metasprite. `shortcut` is its own, with a first tile and a style added.
#[inline(always)]
fn draw_culled(room: Room, shown: &Metasprite, shortcut: &Cell<Shortcut>, x: i16, y: i16) -> Room {
    if !room::is_between_sides(shown, x) {
        return room;
    }
    let shortcut = shortcut.get();
    let (top, cell_and_x) = (y.wrapping_add(shortcut.y), shortcut.cell_and_x.wrapping_add_signed(x.into()));
    if (top as u16) < shortcut.whole_lines {
        draw_visible::<false>(room, shown, top, cell_and_x)
    } else if room::is_between_top_and_bottom(shown, y) {
        draw_visible::<true>(room, shown, top, cell_and_x)
    } else {
        room
    }
}

/// `y` and `cell_and_x` are the sums of the metasprite's shortcut.
#[inline(never)]
fn draw_visible<const TESTS_Y: bool>(mut room: Room, shown: &Metasprite, y: i16, cell_and_x: u32) -> Room {
    if !room.holds(shown.entries.len()) {
        return draw_in_turn(room, shown, y, cell_and_x);
    }
    // SAFETY: the room holds them all.
    unsafe { room.add_visible::<TESTS_Y>(shown.entries, y, cell_and_x) };
    room
}

/// A sprite is drawn with all that is on screen of it, or not at all.
#[cold]
#[inline(never)]
fn draw_in_turn(mut room: Room, shown: &Metasprite, y: i16, cell_and_x: u32) -> Room {
    let mut visible = 0;
    room::for_each_visible::<true>(shown.entries, (y as u32) << 16, cell_and_x, |_, _| visible += 1);
    if !room.holds(visible.into()) {
        room = turns::make_room(room, visible);
    }
    if room.holds(visible.into()) {
        // SAFETY: it was just checked.
        unsafe { room.add_visible::<true>(shown.entries, y, cell_and_x) };
    }
    room
}
