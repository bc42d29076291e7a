//! One plane of a map on one plane of the VDP, and when its cells have to change.

use super::edit_list::{Edit, EditedRows};
use super::late::{self, LateRows};
use super::parallax::Parallax;
use super::streaming::{self, Streamer};
use super::strips::{COLUMN_BLOCKS, ROW_BLOCKS, STAGED_WORDS};
use crate::formats::{Grid, Lanes, Map, MapPlane, Pages, QuickGrid};
use crate::hw;
use crate::video::chip::{Nametable, Plane};
use crate::video::handle::Video;
use crate::video::picture::scroll::SCROLL;
use crate::video::resources::State;
use crate::video::resources::dma::WaitCount;

/// A move of this many rows and columns draws the plane again, which takes as much of the vblank.
pub const REDRAW: u16 = late::EARLY_ROWS;

/// Queues a changed cell of a layer that scrolls in bands.
type ShowEdit = fn(&mut Video, &mut Layer, &Edit);

#[derive(Debug)]
pub struct Layer {
    pub cells: &'static Grid<'static>,
    /// The columns and rows of `cells` that come before the map's corner.
    pub margin: [u16; 2],
    /// It reads nothing if there is a margin.
    pub quick_cells: QuickGrid<'static>,
    /// If it streams its tiles.
    pub stream: Option<(&'static Pages, &'static Streamer)>,
    /// The column of squares and the pixel down for which those were last loaded.
    pub loaded_for: (u16, u16),
    /// See [`repeat`](super::repeat).
    pub period: [u16; 2],
    pub phase: [i32; 2],
    pub parallax: [Parallax; 2],
    /// Whether it is at the camera itself: it has no parallax, and no bands.
    pub is_at_camera: bool,
    /// Set while it scrolls in bands.
    pub bands: Option<ShowEdit>,
    pub on_b: bool,
    /// Its place among the map's planes.
    pub index: u8,
    pub first_tile: u16,
    /// The top left cell of those that the plane holds.
    pub column: u16,
    pub row: u16,
    /// The plane's generation for as long as it holds them.
    pub generation: u16,
    /// As of the last redraw, which any change to the plane's size brings about.
    pub table: Nametable,
    /// Whether its columns are sent as high as the plane. Each redraw decides that anew.
    pub has_whole_columns: bool,
    /// Whether they may also be written at once, with any values for places outside `cells`.
    pub writes_columns: bool,
    /// Whether it repeats, and its lanes can read it all the same.
    pub repeats_by_blocks: bool,
    /// The map's, in pixels.
    pub size: [u16; 2],
    /// Of its bands.
    pub waits: WaitCount,
    pub late_rows: LateRows,
    pub rows: Lanes<'static, true, ROW_BLOCKS>,
    pub columns: Lanes<'static, false, COLUMN_BLOCKS>,
    pub edited_rows: EditedRows,
}

impl Layer {
    pub fn new(
        video: &Video,
        map: &Map,
        source: &'static MapPlane,
        streamer: Option<&'static Streamer>,
        late_rows: LateRows,
        index: u8,
        first_tile: u16,
    ) -> Self {
        let mut layer = Self {
            cells: &source.cells,
            margin: source.margin,
            quick_cells: QuickGrid::new(&source.cells),
            stream: source.pages.first().zip(streamer),
            loaded_for: (0, 0),
            period: [0; 2],
            phase: [0; 2],
            parallax: Parallax::of(source, &video.peek().mode),
            is_at_camera: false,
            bands: None,
            on_b: late_rows.on_b,
            index,
            first_tile,
            column: 0,
            row: 0,
            generation: 0,
            table: *video.peek().mode.table(Plane::A),
            has_whole_columns: false,
            writes_columns: false,
            repeats_by_blocks: false,
            size: [map.width, map.height],
            waits: WaitCount::ZERO,
            late_rows,
            rows: Lanes::NEW,
            columns: Lanes::NEW,
            edited_rows: EditedRows::NONE,
        };
        if source.margin != [0; 2] {
            layer.quick_cells.disable();
        }
        layer.set_bands(None);
        layer.forget(video.peek());
        layer
    }

    pub fn plane(&self) -> Plane {
        if self.on_b { Plane::B } else { Plane::A }
    }

    #[inline(always)]
    pub fn stream(&self) -> Option<(&'static Pages, &'static Streamer)> {
        self.stream.filter(|_| streaming::is_used())
    }

    pub fn has_bands(&self) -> bool {
        self.bands.is_some()
    }

    pub fn set_bands(&mut self, bands: Option<ShowEdit>) {
        (self.bands, self.is_at_camera) = (bands, bands.is_none() && self.parallax == [Parallax::NONE; 2]);
    }

    /// Whether the plane holds what it was last given, with no commit still to come.
    #[inline(always)]
    pub fn is_drawn(&self, state: &State) -> bool {
        self.generation == state.generations[usize::from(self.on_b)]
    }

    /// Has the next scroll draw the plane again.
    pub fn forget(&mut self, state: &State) {
        self.generation = state.generations[usize::from(self.on_b)].wrapping_sub(1);
    }

    /// Its pixel for a camera's, unless it scrolls in bands.
    #[inline(always)]
    pub fn place(&self, x: u16, y: u16) -> Option<(u16, u16)> {
        if self.is_at_camera {
            return Some((x, y));
        }
        (!self.has_bands()).then(|| (self.parallax[0].place(x), self.parallax[1].place(y)))
    }

    /// Where a cell of the map lies in `cells`.
    #[inline(always)]
    pub fn past_margin(&self, column: u16, row: u16) -> (u16, u16) {
        (column.saturating_add(self.margin[0]), row.saturating_add(self.margin[1]))
    }

    /// Makes the move of most frames, by at most two rows and two columns. If it fails, the screen stays as it is.
    #[inline(always)]
    pub fn try_follow(&mut self, video: &mut Video, (x, y): (u16, u16), edits: &[Edit]) -> bool {
        if !self.is_drawn(video.peek()) {
            return false;
        }
        if let Some((_, streamer)) = self.stream()
            && (x / 16, y) != self.loaded_for
            && !(streamer.step)(self, video, x, y)
        {
            return false;
        }
        let (column, row) = (x / 8, y / 8);
        if (column != self.column || row != self.row) && !self.try_steps(video, column, row, edits) {
            return false;
        }
        video.part(&SCROLL).set(self.on_b.into(), x, y);
        true
    }

    #[inline(always)]
    pub fn is_near(&self, column: u16, row: u16) -> bool {
        let is_near = |to: u16, from: u16| to.wrapping_sub(from).wrapping_add(2) <= 4;
        is_near(column, self.column) && is_near(row, self.row)
    }

    /// The time that is held for a map covers all that it claims.
    #[inline(always)]
    fn try_steps(&mut self, video: &mut Video, column: u16, row: u16, edits: &[Edit]) -> bool {
        if !self.is_near(column, row) {
            return false;
        }
        // New columns are far from those on screen, so some may go without the rest. The plane has few rows to spare.
        while self.column != column {
            if self.writes_columns && !hw::h_interrupt_is_on() {
                let new = self.step_across(video, column);
                self.write_whole_column(new);
                if !edits.is_empty() {
                    self.write_column_edits(new, edits);
                }
            } else if !self.try_queue_column(video, column, edits) {
                return false;
            }
        }
        if self.row != row {
            if !video.state().queue.claim_open(2 * 41, 4, 2 * STAGED_WORDS) {
                return false;
            }
            while self.row != row {
                self.step_down(video, row, edits);
            }
        }
        true
    }

    #[inline(never)]
    fn try_queue_column(&mut self, video: &mut Video, target: u16, edits: &[Edit]) -> bool {
        let is_claimed = video.state().queue.claim_open(31, 2, COLUMN_BLOCKS as u16 * 4);
        if is_claimed {
            let new = self.step_across(video, target);
            self.queue_column(video, new, edits);
        }
        is_claimed
    }

    /// How many rows and columns a move to a pixel has to claim.
    pub fn strips_to(&self, state: &State, (x, y): (u16, u16)) -> u16 {
        let strips = (x / 8).abs_diff(self.column) + (y / 8).abs_diff(self.row);
        if self.is_drawn(state) { strips.min(REDRAW) } else { REDRAW }
    }

    /// Makes a move that has been claimed.
    pub fn move_to(&mut self, video: &mut Video, (x, y): (u16, u16), edits: &[Edit]) {
        let (column, row) = (x / 8, y / 8);
        if self.strips_to(video.peek(), (x, y)) == REDRAW {
            self.redraw(video, column, row, edits);
        }
        // Columns come first, at the old rows; the new rows cover the corner.
        while self.column != column {
            let new = self.step_across(video, column);
            self.queue_column(video, new, edits);
        }
        while self.row != row {
            self.step_down(video, row, edits);
        }
        video.part(&SCROLL).set(self.on_b.into(), x, y);
    }

    fn always_fills_screen(&self, state: &State) -> bool {
        let axes = [(state.mode.width, self.cells.columns()), (state.mode.height, self.cells.rows())];
        axes.into_iter().enumerate().all(|(axis, (screen, cells))| {
            let furthest = self.parallax[axis].furthest(self.size[axis].saturating_sub(screen));
            self.period(axis) != 0 || furthest.saturating_add(screen).div_ceil(8) <= cells
        })
    }

    #[cold]
    fn redraw(&mut self, video: &mut Video, column: u16, row: u16, edits: &[Edit]) {
        (self.column, self.row, self.rows, self.columns) = (column, row, Lanes::NEW, Lanes::NEW);
        late::begin(video, self);
        let fills_screen = self.always_fills_screen(video.peek());
        self.repeats_by_blocks = self.repeats() && fills_screen && self.is_in_step_with_blocks();
        self.has_whole_columns =
            self.table.is_usual() && video.peek().mode.span.1 <= 29 && self.repeats() == self.repeats_by_blocks;
        self.writes_columns = self.has_whole_columns && fills_screen;
        (row..row + late::EARLY_ROWS).for_each(|row| self.queue_row(video, row, edits));
        let (across, down) = video.peek().mode.span;
        for row in row + late::EARLY_ROWS..row + down {
            let blocks = self.late_rows.push(video, column, row, column & 3, across);
            self.read_row(row, blocks, edits);
        }
    }
}

/// Claims rows or columns. While the display is blanked the queue is empty, and is sent as soon as it is filled.
pub fn claim_strips(state: &mut State, strips: u16, waits: &mut WaitCount) -> bool {
    state.mode.blanked || state.queue.claim(strips * state.mode.span.0, strips * 2, strips * STAGED_WORDS, waits)
}

pub fn send_if_blanked(video: &mut Video) {
    if video.peek().mode.blanked {
        video.send_early();
    }
}
