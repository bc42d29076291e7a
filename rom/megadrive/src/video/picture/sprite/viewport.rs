//! Drawing one player's sprites.

use core::ops::{Deref, DerefMut};

use super::{Frame, Sprite, halves, turns};
use crate::formats::FrameData;
use crate::video::chip::TileCell;
use crate::video::handle::Video;

/// One player's part of a [`Frame`]: a half of a [split screen](Video::set_split_screen), or all of a whole one. Places
/// count from its own top left corner, and its sprites are cut off at its edges.
///
/// It also stands in for the [`Video`].
///
/// ```
/// # use megadrive::video::{Sprite, Viewport};
/// fn draw_racer(viewport: &mut Viewport, car: &Sprite, cameras: [i16; 2], x: i16) {
///     viewport.draw(car, x - cameras[viewport.player()], 80);
/// }
/// ```
#[derive(Debug)]
pub struct Viewport<'f, 'a> {
    frame: &'f mut Frame<'a>,
    player: u8,
    /// The screen's line at which it is drawn.
    top: i16,
    height: u16,
}

impl<'a> Frame<'a> {
    /// Calls `draw` for the upper half of a [split screen](Video::set_split_screen) and then for the lower, or once if
    /// the screen is whole. Sprites that are drawn on the frame itself belong to neither half, and can cross the seam.
    ///
    /// ```
    /// use megadrive::math::Point;
    /// use megadrive::video::{Sprite, Video};
    ///
    /// fn show(video: &mut Video, hero: &Sprite, heroes: [Point; 2], cameras: [Point; 2]) {
    ///     let mut frame = video.frame();
    ///     frame.viewports(|viewport| {
    ///         for place in heroes.map(|hero| hero - cameras[viewport.player()]) {
    ///             viewport.draw(hero, place.x, place.y);
    ///         }
    ///     });
    ///     frame.commit();
    /// }
    /// ```
    ///
    /// # Panics
    /// If it is called twice for one frame of a split screen.
    #[inline(always)]
    #[track_caller]
    pub fn viewports(&mut self, mut draw: impl FnMut(&mut Viewport<'_, 'a>)) {
        let mode = &self.peek().mode;
        let (height, is_split) = (halves::viewport_height(mode), halves::is_split());
        let (lower_top, mut bounds) = ((mode.height - height) as i16, [turns::filled(&self.room); 3]);
        for player in 0..1 + u8::from(is_split) {
            draw(&mut Viewport { frame: self, player, top: if player == 0 { 0 } else { lower_top }, height });
            bounds[usize::from(player & 1) + 1] = turns::filled(&self.room);
        }
        if is_split {
            halves::divide(bounds, height);
        }
    }
}

impl Viewport<'_, '_> {
    /// 0 for the upper half or the whole screen, and 1 for the lower half.
    #[inline(always)]
    pub fn player(&self) -> usize {
        (self.player & 1).into()
    }

    /// [`Frame::draw`] at a pixel of the viewport. See [`Frame::viewports`] for an example.
    #[inline(always)]
    pub fn draw(&mut self, sprite: &Sprite, x: i16, y: i16) {
        if self.may_show(sprite, || sprite.wanted, y) {
            self.frame.draw(sprite, x, y.wrapping_add(self.top));
        }
    }

    /// [`Frame::draw_frame`] at a pixel of the viewport.
    #[inline(always)]
    #[track_caller]
    pub fn draw_frame(&mut self, sprite: &Sprite, index: u16, x: i16, y: i16) {
        let data = sprite.sheet().frames[usize::from(index)].data;
        if self.may_show(sprite, || data, y) {
            self.frame.draw_shared(sprite, data, x, y.wrapping_add(self.top));
        }
    }

    /// [`Frame::draw_tiles`] at a pixel of the viewport.
    #[track_caller]
    pub fn draw_tiles(&mut self, cell: TileCell, columns: u8, rows: u8, x: i16, y: i16) {
        if (-8 * i16::from(rows) + 1..self.height as i16).contains(&y) {
            self.frame.draw_tiles(cell, columns, rows, x, y + self.top);
        }
    }

    /// What lies wholly in the other half would not show, but would take room in the table.
    #[inline(always)]
    fn may_show(&self, sprite: &Sprite, frame: impl FnOnce() -> &'static FrameData, y: i16) -> bool {
        (y as u16) < self.height || {
            let shown = sprite.flip_of(frame());
            (y.wrapping_add(shown.bottom) as u16) < self.height + shown.extent_y
        }
    }
}

impl Deref for Viewport<'_, '_> {
    type Target = Video;

    fn deref(&self) -> &Video {
        self.frame
    }
}

impl DerefMut for Viewport<'_, '_> {
    fn deref_mut(&mut self) -> &mut Video {
        self.frame
    }
}
