//! Maps that start again past their edges.
//!
//! A layer's own places stay small. Along an axis that repeats they are kept near [`MIDDLE`], and its `phase` has the
//! rest, so the camera can go on for ever or be taken round by the game, and the plane is never drawn again for it.

use core::cell::Cell;
use core::ops::Range;

use super::MapView;
use super::edit_list::Edit;
use super::layer::Layer;
use super::reading::{ACROSS, DOWN, remainder};
use super::strips::ROW_BLOCKS;
use super::view::{inside, move_layers};
use crate::global::global;
use crate::video::handle::Video;
use crate::video::resources::State;
use crate::video::resources::dma::WaitCount;

/// In cells. It is a multiple of every side that a plane can have.
const MIDDLE: u16 = 4096;
const LONGEST_SIDE: u16 = 128;

global! {
    /// Nothing sets it in a game whose maps all end, so there every test of it is compiled away.
    static IS_USED: Cell<bool> = Cell::new(false);
}

impl<const N: usize> MapView<N> {
    /// The same view, with the map starting again past its left and right edges if `across`, and past its top and
    /// bottom if `down`. The camera and bands may then go anywhere that way, even below 0.
    ///
    /// Each plane repeats after its own picture, rounded up to whole cells. A changed cell shows in every copy.
    ///
    /// ```
    /// # use megadrive::{formats::Map, video::{Error, Video}};
    /// fn fly_for_ever(video: &mut Video, sea: &'static Map) -> Result<(), Error> {
    ///     let mut view = video.load_map(sea)?.repeating(false, true);
    ///     for distance in 0.. {
    ///         view.scroll_to(video, 0, -3 * distance);
    ///         video.commit();
    ///     }
    ///     Ok(())
    /// }
    /// ```
    ///
    /// # Panics
    /// If the map streams its tiles.
    #[doc(alias("wrap", "loop", "endless"))]
    #[track_caller]
    pub fn repeating(mut self, across: bool, down: bool) -> Self {
        assert!(self.map.streamer.is_none() || !(across || down), "a streamed map cannot repeat");
        IS_USED.get().set(true);
        for (layer, plane) in self.layers.iter_mut().zip(self.map.planes) {
            layer.period = [if across { plane.period[ACROSS] } else { 0 }, if down { plane.period[DOWN] } else { 0 }];
            // Whatever the plane holds was drawn by other rules.
            (layer.phase, layer.generation) = ([0; 2], layer.generation.wrapping_sub(2));
        }
        self
    }
}

impl Layer {
    /// The cells after which it starts again, or 0.
    #[inline(always)]
    pub fn period(&self, axis: usize) -> u16 {
        if IS_USED.get().get() { self.period[axis] } else { 0 }
    }

    #[inline(always)]
    pub fn repeats(&self) -> bool {
        self.period(ACROSS) | self.period(DOWN) != 0
    }

    /// Where one of its own columns or rows is, for [reading](super::reading).
    #[inline(always)]
    pub fn unwound(&self, axis: usize, cell: u16) -> i32 {
        i32::from(cell) + if IS_USED.get().get() { self.phase[axis] } else { 0 }
    }

    /// Whether its own blocks of 4x4 cells are blocks of its grid in every copy, so that its lanes can read it.
    pub fn is_in_step_with_blocks(&self) -> bool {
        let is_in_step =
            |axis: usize| (self.period[axis] | self.margin[axis] | self.phase[axis] as u16).is_multiple_of(4);
        [ACROSS, DOWN].into_iter().all(|axis| self.period[axis] == 0 || is_in_step(axis))
    }

    /// Has the lanes hold the blocks of one of its own columns, if it repeats.
    #[inline(always)]
    pub fn find_column(&mut self, column: u16) {
        if self.repeats() && !self.columns.remembers(column, self.row) {
            self.find_new_column(column);
        }
    }

    #[inline(never)]
    fn find_new_column(&mut self, column: u16) {
        let (source, period) = (self.source(column, self.row), self.range(DOWN));
        self.columns.find_repeating(self.cells, (column, self.row), source, period, (self.row / 4 % 8, 8));
    }

    /// Has the lanes hold the blocks of one of its own rows.
    #[inline(never)]
    pub fn find_new_row(&mut self, row: u16) {
        let (source, period) = (self.source(self.column, row), self.range(ACROSS));
        self.rows.find_repeating(self.cells, (self.column, row), source, period, (0, ROW_BLOCKS as u16));
    }

    /// The place in `cells` that shows at one of its own.
    #[inline(always)]
    fn source(&self, column: u16, row: u16) -> (u16, u16) {
        (self.wrap(ACROSS, self.unwound(ACROSS, column)), self.wrap(DOWN, self.unwound(DOWN, row)))
    }

    /// The columns or rows of `cells` that repeat.
    #[inline(always)]
    fn range(&self, axis: usize) -> Range<u16> {
        self.margin[axis]..self.margin[axis] + self.period[axis]
    }

    /// Its own pixel for a camera's: of all that show the same, the nearest to where it is.
    #[inline(always)]
    pub fn own_place(&mut self, state: &State, x: i32, y: i32) -> (u16, u16) {
        (self.wind(state, ACROSS, x, state.mode.width), self.wind(state, DOWN, y, state.mode.height))
    }

    /// The same along one axis.
    #[inline(always)]
    fn wind(&mut self, state: &State, axis: usize, camera: i32, screen: u16) -> u16 {
        let parallax = &self.parallax[axis];
        if self.period[axis] == 0 {
            let camera = inside(camera, self.size[axis], screen);
            return if self.is_at_camera { camera } else { parallax.place(camera) };
        }
        let pixel = if self.is_at_camera { camera } else { parallax.place_anywhere(camera) };
        let cell = if axis == ACROSS { self.column } else { self.row };
        match u16::try_from(pixel.wrapping_sub(self.phase[axis] << 3)) {
            Ok(own) if own.wrapping_sub(cell * 8).wrapping_add(16) < 40 && cell.wrapping_sub(MIDDLE / 2) < MIDDLE => {
                own
            }
            _ => self.rewind(state, axis, pixel),
        }
    }

    /// Takes its own place back to the middle, and gives the nearest pixel that shows a plane's `pixel`.
    #[cold]
    fn rewind(&mut self, state: &State, axis: usize, pixel: i32) -> u16 {
        let (period, old) = (self.period[axis], if axis == ACROSS { self.column } else { self.row });
        let (cell, distance) = (MIDDLE + old % LONGEST_SIDE, (pixel >> 3) - self.unwound(axis, old));
        let mut distance = match distance {
            -2..=2 => distance,
            _ => i32::from(remainder(distance + i32::from(period / 2), period)) - i32::from(period / 2),
        };
        if distance.unsigned_abs() > u32::from(LONGEST_SIDE) {
            self.forget(state);
            // The phase stays a whole number of blocks.
            distance = ((pixel >> 3) - i32::from(cell)) & 3;
        }
        let target = cell.wrapping_add(distance as u16);
        *if axis == ACROSS { &mut self.column } else { &mut self.row } = cell;
        self.phase[axis] = (pixel >> 3) - i32::from(target);
        self.rows.forget();
        self.columns.forget();
        target * 8 + (pixel & 7) as u16
    }
}

/// [`MapView::scroll_to`] for layers that repeat.
#[inline(never)]
pub fn scroll(
    layers: &mut [Layer],
    video: &mut Video,
    (x, y): (i32, i32),
    waits: &mut WaitCount,
    edits: &[Edit],
) -> bool {
    let (state, mut places) = (video.peek(), [None; 2]);
    for (layer, place) in layers.iter_mut().zip(&mut places) {
        if !layer.has_bands() {
            *place = Some(layer.own_place(state, x, y));
        }
    }
    move_layers(layers, video, |layer| places[usize::from(layer.index & 1)], waits, edits)
}
