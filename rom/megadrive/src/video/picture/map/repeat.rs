//! Maps that start again past their edges.
//!
//! A layer's own places stay small. Along an axis that repeats they are kept near [`MIDDLE`], and its `phase` has the
//! rest, so the camera can go on for ever or be taken round by the game, and the plane is never drawn again for it.

use core::cell::Cell;

use super::MapView;
use super::edits::Edit;
use super::layer::Layer;
use super::reading::{ACROSS, DOWN, remainder};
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

    /// Its own pixel for a camera's: of all that show the same, the nearest to where it is.
    #[inline(always)]
    fn wind(&mut self, state: &State, axis: usize, camera: i32) -> u16 {
        let (period, parallax) = (self.period[axis], self.parallax[axis]);
        if period == 0 {
            return parallax.place(camera as u16);
        }
        let (pixel, cell) = (parallax.place_anywhere(camera), if axis == ACROSS { self.column } else { self.row });
        let mut distance = (pixel >> 3) - self.unwound(axis, cell);
        if !(-2..=2).contains(&distance) {
            distance = i32::from(remainder(distance + i32::from(period / 2), period)) - i32::from(period / 2);
            if distance.unsigned_abs() > u32::from(LONGEST_SIDE) {
                self.forget(state);
                distance = 0;
            }
        }
        let cell = MIDDLE + cell % LONGEST_SIDE;
        let target = cell.wrapping_add(distance as u16);
        *if axis == ACROSS { &mut self.column } else { &mut self.row } = cell;
        self.phase[axis] = (pixel >> 3) - i32::from(target);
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
    for (layer, place) in layers.iter_mut().zip(&mut places).filter(|(layer, _)| !layer.has_bands()) {
        let x = if layer.period[ACROSS] == 0 { inside(x, layer.size[ACROSS], state.mode.width).into() } else { x };
        let y = if layer.period[DOWN] == 0 { inside(y, layer.size[DOWN], state.mode.height).into() } else { y };
        *place = Some((layer.wind(state, ACROSS, x), layer.wind(state, DOWN, y)));
    }
    move_layers(layers, video, &places, waits, edits)
}
