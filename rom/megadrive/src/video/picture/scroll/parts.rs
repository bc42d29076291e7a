//! The calls that scroll a plane by line, row, band or column.

use core::ops::Range;

use super::tables::{self, Lines, Run, TABLES};
use super::{Grain, SCROLL};
use crate::video::chip::Plane;
use crate::video::handle::Video;

/// A scanline's horizontal scroll in the form that the VDP reads, so that a table of them needs no converting.
///
/// ```
/// use megadrive::video::ScrollX;
///
/// static SLANT: [ScrollX; 4] = ScrollX::table([0, 1, 2, 3]);
/// assert_eq!(SLANT[2].get(), 2);
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(transparent)]
pub struct ScrollX(pub(crate) u16);

impl ScrollX {
    /// From the plane's pixel at the screen's left edge.
    #[inline(always)]
    pub const fn new(x: i16) -> Self {
        Self(x.wrapping_neg() as u16)
    }

    /// The plane's pixel at the screen's left edge.
    #[inline(always)]
    pub const fn get(self) -> i16 {
        (self.0 as i16).wrapping_neg()
    }

    /// Gives all of a row's lines this value, two at a time.
    #[inline(always)]
    pub(crate) fn fill_row(self, lines: &mut [Self; 8]) {
        let pair = u32::from(self.0) << 16 | u32::from(self.0);
        // SAFETY: both have 16 bytes, and accept every bit pattern.
        *lines = unsafe { core::mem::transmute::<[u32; 4], [Self; 8]>([pair; 4]) };
    }

    /// [`Self::new`] for each of a table's values.
    pub const fn table<const N: usize>(xs: [i16; N]) -> [Self; N] {
        let (mut table, mut index) = ([Self(0); N], 0);
        while index < N {
            table[index] = Self::new(xs[index]);
            index += 1;
        }
        table
    }
}

/// A horizontal strip of a plane or a map that scrolls by itself, as for parallax. See
/// [`Video::set_scroll_bands`] and [`MapView::scroll_bands`](crate::video::MapView::scroll_bands).
///
/// ```
/// use megadrive::video::{Band, Plane};
///
/// # let (mut console, machine) = megadrive::testing::console();
/// let camera_x = 400;
/// console.video.set_scroll_bands(Plane::B, &[Band::new(96, camera_x / 4), Band::new(128, camera_x / 2)]);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Band {
    /// In pixels.
    pub height: u16,
    /// Its pixel at the screen's left edge.
    pub x: i32,
}

impl Band {
    /// From a height and any kind of position.
    #[inline(always)]
    pub fn new(height: u16, x: impl Into<i32>) -> Self {
        Self { height, x: x.into() }
    }
}

/// At the next commit. Each of these lasts until the plane's next [`set_scroll`](Video::set_scroll), which supplies
/// the other axis, and so comes first. They suit planes that hold all that they show; a
/// [map](crate::video::MapView) has its own.
impl Video {
    /// Scrolls each line of the screen across by itself: `x(line)` is the plane's pixel at its left edge.
    ///
    /// ```
    /// # use megadrive::video::Plane;
    /// # let (mut console, machine) = megadrive::testing::console();
    /// # let video = &mut console.video;
    /// video.set_line_scroll(Plane::B, |line| line as i16 / 2); // Leans to the right.
    /// # video.commit();
    /// # assert_eq!(machine.plane_position(Plane::B, 0, 100), (50, 100));
    /// ```
    #[doc(alias("VDP_setHorizontalScrollLine", "HSCROLL_LINE"))]
    #[inline]
    pub fn set_line_scroll(&mut self, plane: Plane, mut x: impl FnMut(u16) -> i16) {
        let Some(plane) = plane.scroll_index() else { return };
        let height = self.peek().mode.height;
        let rows = self.part(&TABLES)[plane].lines.as_chunks_mut::<16>().0;
        // Sixteen lines a turn, in a loop of known length, have no tests between them.
        let mut fill = |row: u16| {
            for offset in 0..16 {
                rows[usize::from(row)][usize::from(offset)] = ScrollX::new(x(row * 16 + offset));
            }
        };
        (0..if height == 240 { 15 } else { 14 }).for_each(&mut fill);
        tables::show_lines(self, plane, 0..height, Lines::Own { skipped: 0 });
    }

    /// Scrolls the lines from `first_line` on by a constant table, which goes from ROM to VRAM with no copy. The other
    /// lines keep the position that `set_scroll` gave. Values for lines below the screen are ignored.
    ///
    /// ```
    /// use megadrive::video::{Plane, ScrollX};
    ///
    /// static WAVE: [ScrollX; 12] = ScrollX::table([0, 1, 2, 1, 0, 1, 2, 1, 0, 1, 2, 1]);
    /// # let (mut console, machine) = megadrive::testing::console();
    /// # let (video, tick) = (&mut console.video, 2);
    /// video.set_line_scroll_table(Plane::B, 160, &WAVE[tick % 4..][..8]);
    /// # video.commit();
    /// # assert_eq!(machine.plane_position(Plane::B, 0, 160), (2, 160));
    /// ```
    #[inline]
    pub fn set_line_scroll_table(&mut self, plane: Plane, first_line: u16, table: &'static [ScrollX]) {
        let Some(plane) = plane.scroll_index() else { return };
        let first = first_line.min(240);
        let lines = first..first + table.len().min((240 - first).into()) as u16;
        tables::show_lines(self, plane, lines, Lines::Constant(table));
    }

    /// Scrolls these lines by a table that the game fills in place. It still holds what was last put there for them.
    /// The other lines keep the position that `set_scroll` gave.
    ///
    /// ```
    /// use megadrive::video::{Plane, ScrollX};
    ///
    /// # let (mut console, machine) = megadrive::testing::console();
    /// # let (video, bend) = (&mut console.video, 3);
    /// let (mut x, mut slope) = (0, 0);
    /// for line in video.line_scroll_mut(Plane::A, 112..224).iter_mut().rev() {
    ///     *line = ScrollX::new(x >> 7);
    ///     slope += bend;
    ///     x += slope;
    /// }
    /// ```
    ///
    /// # Panics
    /// If the lines go past 240, or `plane` is the window.
    #[inline]
    #[track_caller]
    pub fn line_scroll_mut(&mut self, plane: Plane, lines: Range<u16>) -> &mut [ScrollX] {
        let plane = plane.scroll_index().expect("the window never scrolls");
        assert!(lines.start <= lines.end && lines.end <= 240, "the lines are in order, and end by 240");
        tables::show_lines(self, plane, lines.clone(), Lines::Own { skipped: 0 });
        &mut self.part(&TABLES)[plane].lines[lines.start.into()..lines.end.into()]
    }

    /// Scrolls each row of 8 lines across by itself: `x(row)` is the plane's pixel at its left edge.
    ///
    /// ```
    /// # use megadrive::video::Plane;
    /// # let (mut console, _) = megadrive::testing::console();
    /// # let video = &mut console.video;
    /// # let camera_x = 100;
    /// video.set_row_scroll(Plane::B, |row| if row < 10 { camera_x / 4 } else { camera_x / 2 });
    /// ```
    #[doc(alias("VDP_setHorizontalScrollTile", "HSCROLL_TILE"))]
    #[inline]
    pub fn set_row_scroll(&mut self, plane: Plane, mut x: impl FnMut(u16) -> i16) {
        let Some(plane) = plane.scroll_index() else { return };
        let (state, tables) = self.state_with(&TABLES);
        for (row, slot) in (0..state.mode.height / 8).zip(&mut tables[plane].rows) {
            *slot = ScrollX::new(x(row));
        }
        tables::show_across(self, plane, Grain::Strips);
    }

    /// Scrolls these rows of 8 lines by a table that the game fills in place. The other rows take the position that
    /// `set_scroll` gave.
    ///
    /// ```
    /// # use megadrive::video::{Plane, ScrollX};
    /// # let (mut console, _) = megadrive::testing::console();
    /// # let video = &mut console.video;
    /// video.row_scroll_mut(Plane::B, 0..4).fill(ScrollX::new(12));
    /// ```
    ///
    /// # Panics
    /// If the rows go past 30, or `plane` is the window.
    #[inline]
    #[track_caller]
    pub fn row_scroll_mut(&mut self, plane: Plane, rows: Range<u16>) -> &mut [ScrollX] {
        let plane = plane.scroll_index().expect("the window never scrolls");
        tables::show_across(self, plane, Grain::Strips);
        let (scroll, tables) = self.two_parts(&SCROLL, &TABLES);
        let (rest, below) = tables[plane].rows.split_at_mut(rows.end.into());
        let (above, chosen) = rest.split_at_mut(rows.start.into());
        above.fill(ScrollX(scroll.planes[plane].x));
        below.fill(ScrollX(scroll.planes[plane].x));
        chosen
    }

    /// Scrolls bands of the plane across by themselves. They are listed from the plane's top, and so move with its
    /// vertical scroll. The first also covers all above it, and the last all below.
    ///
    /// ```
    /// use megadrive::video::{Band, Plane};
    ///
    /// # let (mut console, machine) = megadrive::testing::console();
    /// # let (video, camera_x) = (&mut console.video, 80);
    /// let (clouds, hills) = (Band::new(60, camera_x / 8), Band::new(100, camera_x / 2));
    /// video.set_scroll_bands(Plane::B, &[clouds, hills]);
    /// # video.commit();
    /// # assert_eq!([59, 60].map(|y| machine.plane_position(Plane::B, 0, y).0), [10, 40]);
    /// ```
    pub fn set_scroll_bands(&mut self, plane: Plane, bands: &[Band]) {
        let Some(plane) = plane.scroll_index() else { return };
        let (y, height) = (self.peek_at(&SCROLL).planes[plane].y as i16, self.peek().mode.height);
        let is_still = core::mem::replace(&mut self.part(&TABLES)[plane].bands_y, y) == y;
        // Changing the VDP's grain is slow, so a plane that moves down keeps to lines.
        if is_still && tables::prefers_rows(self, plane) && fill_rows(&mut self.part(&TABLES)[plane].rows, bands, y) {
            return tables::show_across(self, plane, Grain::Strips);
        }
        // Above the plane's top, the first band is so much taller.
        let mut extra = y.min(0).unsigned_abs().min(height - 1);
        let (table, is_short) = (&mut self.part(&TABLES)[plane], bands.len() <= tables::MOST_RUNS);
        let (mut runs, mut line) = (table.runs.iter_mut(), 0);
        for_each_run(bands, y.max(0) as u16, height - extra, |band, _, lines| {
            let (lines, x) = (lines + core::mem::take(&mut extra), ScrollX::new(band.x as i16));
            if !is_short {
                table.lines[line..][..lines.into()].fill(x);
                line += usize::from(lines);
            } else if let Some(run) = runs.next() {
                *run = Run { lines, x };
            }
        });
        runs.next().expect("there is one to spare").lines = Run::END;
        let end = if bands.is_empty() { 0 } else { height };
        tables::show_lines(self, plane, 0..end, if is_short { Lines::Runs } else { Lines::Own { skipped: 0 } });
    }

    /// Scrolls each column of 16 pixels down by itself: `y(column)` is the plane's pixel at its top edge.
    ///
    /// ```
    /// # use megadrive::video::Plane;
    /// # let (mut console, _) = megadrive::testing::console();
    /// # let video = &mut console.video;
    /// video.set_column_scroll(Plane::B, |column| column as i16 * 2); // A slope.
    /// ```
    #[doc(alias("VDP_setVerticalScrollTile", "VSCROLL_COLUMN", "VSRAM"))]
    #[inline]
    pub fn set_column_scroll(&mut self, plane: Plane, mut y: impl FnMut(u16) -> i16) {
        let Some(plane) = plane.scroll_index() else { return };
        let (state, tables) = self.state_with(&TABLES);
        for (column, slot) in (0..state.mode.width / 16).zip(&mut tables[plane].columns) {
            *slot = y(column) as u16;
        }
        tables::show_columns(self, plane);
    }
}

/// Gives each row of the screen its band's value, unless some band starts within a row.
#[inline(always)]
fn fill_rows(mut rows: &mut [ScrollX], bands: &[Band], y: i16) -> bool {
    let Some((last, others)) = bands.split_last() else { return false };
    if y < 0 || others.iter().fold(y as u16, |bits, band| bits | band.height) % 8 != 0 {
        return false;
    }
    let mut above = y as u16 / 8;
    for band in others {
        let count = (band.height / 8).saturating_sub(above).min(rows.len() as u16);
        above = above.saturating_sub(band.height / 8);
        let (own, rest) = rows.split_at_mut(count.into());
        own.fill(ScrollX::new(band.x as i16));
        rows = rest;
    }
    rows.fill(ScrollX::new(last.x as i16));
    true
}

/// Calls `run` for the bands that are on a screen of `height` lines whose top is `top` lines below the first band's,
/// each with its first line there and its number of lines.
#[inline(always)]
pub(crate) fn for_each_run(bands: &[Band], top: u16, height: u16, mut run: impl FnMut(&Band, u16, u16)) {
    let (mut line, mut bottom, last) = (0, -i32::from(top), bands.as_ptr_range().end.wrapping_sub(1));
    for band in bands {
        bottom += i32::from(band.height);
        let is_last = bottom >= i32::from(height) || core::ptr::eq(band, last);
        if is_last || bottom > i32::from(line) {
            let end = if is_last { height } else { bottom as u16 };
            run(band, line, end - line);
            if is_last {
                return;
            }
            line = end;
        }
    }
}
