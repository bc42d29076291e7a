//! A map's plane whose rows, or columns of 16 pixels, each scroll by themselves.
//!
//! Each such band holds its own stretch of the map. A plane is larger than the screen, so the cells that a move needs
//! are nearly always hidden, and are written at once. A band whose place is in its window needs nothing at all.

mod cells;
mod held;
mod lines;
mod list;
mod moves;
mod writing;

use held::{BANDS, Bands, Window};
use moves::Rows;

use super::MapView;
use super::edit_list::Edit;
use super::layer::Layer;
use super::reading::{ACROSS, DOWN, remainder};
use crate::video::handle::Video;
use crate::video::picture::scroll::tables;
use crate::video::picture::scroll::{Band, Grain, ScrollX};

/// At the next commit.
///
/// Each of these takes one of the map's planes, counted from the back, away from [`scroll_to`](Self::scroll_to) until
/// [`scroll_as_one`](Self::scroll_as_one). Places are that plane's own pixels, kept inside a map that does not repeat, and any distance
/// will do. They return what `scroll_to` does.
///
/// # Panics
/// If the map has no such plane. A plane that streams its tiles takes only `scroll_bands`.
impl<const N: usize> MapView<N> {
    /// Scrolls each line of the screen across by itself: `x(line)` is the map's pixel at its left edge. The lines of
    /// one row of cells stay within 64 pixels of the first.
    ///
    /// ```
    /// # use megadrive::video::{MapView, Video};
    /// fn ripple(level: &mut MapView, video: &mut Video, x: i16, y: i16, tick: u16) {
    ///     const WAVE: [i16; 8] = [0, 1, 2, 3, 4, 3, 2, 1];
    ///     level.scroll_lines(video, 0, y, |line| x + WAVE[usize::from(line.wrapping_add(tick) / 4 % 8)]);
    /// }
    /// ```
    #[inline]
    #[track_caller]
    pub fn scroll_lines<X: Into<i32>>(
        &mut self,
        video: &mut Video,
        layer: u8,
        y: impl Into<i32>,
        mut x: impl FnMut(u16) -> X,
    ) -> bool {
        let (layer, edits) = self.unstreamed_parts(layer);
        let (y, height) = (layer.begin_rows(video, y.into()) as u16, video.peek().mode.height);
        let (bands, rows) = layer.bands_and_lines(video);
        let skipped = y % 8;
        if core::mem::take(&mut bands.is_at_edge) {
            lines::place_clamped(bands, rows, skipped, height, x);
        } else {
            lines::place_cut_row(bands, 0, &mut rows[0][(skipped.wrapping_sub(1) % 8 + 1).into()..], 0, &mut x);
            lines::place_whole_rows(bands, rows, skipped.wrapping_neg() % 8, height, &mut x);
            let last = usize::from(height / 8).min(30);
            lines::place_cut_row(bands, last, &mut rows[last][..skipped.into()], height - skipped, &mut x);
        }
        layer.end_rows(video, y, Rows::ByLine, edits)
    }

    /// Scrolls each of the map's rows of cells across by itself, as far apart as you like: `x(row)` is its pixel at
    /// the screen's left edge.
    #[inline]
    #[track_caller]
    pub fn scroll_rows<X: Into<i32>>(
        &mut self,
        video: &mut Video,
        layer: u8,
        y: impl Into<i32>,
        mut x: impl FnMut(u16) -> X,
    ) -> bool {
        let (layer, edits) = self.unstreamed_parts(layer);
        let y = layer.begin_rows(video, y.into());
        let (Bands { windows, view, has_requests, .. }, lines) = layer.bands_and_lines(video);
        let (mut row, period, count) = (layer.first_band(DOWN, y >> 3), layer.period(DOWN), usize::from(view.count));
        for (lines, window) in lines[..count].iter_mut().zip(&mut windows[..count]) {
            ScrollX::new(window.place(x(row), view, has_requests) as i16).fill_row(lines);
            row = if period != 0 && row + 1 == period { 0 } else { row + 1 };
        }
        layer.end_rows(video, y as u16, Rows::Level, edits)
    }

    /// Scrolls bands of the map across by themselves, as far apart as you like. They are listed from the map's top,
    /// and the last also covers all below it.
    ///
    /// ```
    /// # use megadrive::video::{Band, MapView, Video};
    /// fn parallax(sky: &mut MapView, video: &mut Video, x: i16) {
    ///     sky.scroll_bands(video, 0, 0, &[Band::new(48, x / 8), Band::new(64, x / 4), Band::new(112, x / 2)]);
    /// }
    /// ```
    ///
    /// # Panics
    /// If there are no bands, or one on screen does not start at a row of cells: heights are multiples of 8. On a plane
    /// that streams its tiles they are multiples of 16, and the map needs `bands = true` in `assets.toml`.
    #[inline]
    #[track_caller]
    pub fn scroll_bands(&mut self, video: &mut Video, layer: u8, y: impl Into<i32>, bands: &[Band]) -> bool {
        assert!(!bands.is_empty(), "a map needs at least one band");
        let (layer, edits) = self.parts(layer);
        match layer.stream() {
            Some((pages, streamer)) => {
                assert!(pages.has_bands, "a streamed map scrolls in bands only on its back plane, with `bands = true`");
                (streamer.scroll_bands)(layer, video, y.into(), bands, edits)
            }
            None => layer.show_bands(video, y.into(), bands, edits),
        }
    }

    /// Scrolls each of the map's columns of 16 pixels down by itself: `y(column)` is its pixel at the screen's top edge.
    /// Unless `x` is a multiple of 16, the VDP gives the column cut by the left edge no value of its own.
    ///
    /// ```
    /// # use megadrive::video::{MapView, Video};
    /// fn tilt(video: &mut Video, deck: &mut MapView, camera_x: i16) {
    ///     deck.scroll_columns(video, 0, camera_x, |column| column as i16);
    /// }
    /// ```
    #[inline]
    #[track_caller]
    pub fn scroll_columns<Y: Into<i32>>(
        &mut self,
        video: &mut Video,
        layer: u8,
        x: impl Into<i32>,
        mut y: impl FnMut(u16) -> Y,
    ) -> bool {
        let width = video.peek().mode.width;
        let (layer, edits) = self.unstreamed_parts(layer);
        let (least, most) = layer.bounds(ACROSS, width);
        let (x, mut places) = (x.into().max(least).min(most), [0; 21]);
        let cut = u16::from(x & 15 != 0);
        let count = width / 16 + cut;
        tables::reserve_ahead(video, (Grain::Whole, Grain::Strips));
        layer.begin_bands(video, false, x >> 4, count);
        let Bands { windows, view, has_requests, .. } = layer.bands(video);
        let (mut cell, period) = (layer.first_band(ACROSS, x >> 4 << 1), layer.period(ACROSS));
        for (place, window) in places[..count.into()].iter_mut().zip(windows) {
            *place = window.place(y(cell / 2), view, has_requests);
            cell = if period != 0 && cell + 2 >= period { cell + 2 - period } else { cell + 2 };
        }
        let arrived = !*has_requests || layer.extend_bands(video, false, edits) || {
            for (window, &place) in layer.bands(video).windows.iter_mut().zip(&places).filter(|it| !it.0.is_request()) {
                *window = Window::request(window.widen(place), 0);
            }
            layer.redraw_bands(video, false, edits)
        };
        if arrived {
            video.set_scroll(layer.plane(), x as i16, 0);
            video.set_column_scroll(layer.plane(), |column| places[usize::from(column + cut)] as i16);
        }
        arrived
    }

    /// Gives a plane back to [`scroll_to`](Self::scroll_to), which draws it again.
    ///
    /// ```
    /// # fn example(level: &mut megadrive::video::MapView, video: &mut megadrive::video::Video) {
    /// level.scroll_as_one(video, 0); // The back plane's bands end.
    /// level.scroll_to(video, 640, 0);
    /// # }
    /// ```
    #[track_caller]
    pub fn scroll_as_one(&mut self, video: &mut Video, layer: u8) {
        let (layer, ..) = self.parts(layer);
        if layer.has_bands() {
            layer.set_bands(None);
            layer.forget(video.peek());
        }
    }

    #[inline(always)]
    #[track_caller]
    fn unstreamed_parts(&mut self, layer: u8) -> (&mut Layer, &[Edit]) {
        let (layer, edits) = self.parts(layer);
        assert!(layer.stream().is_none(), "a streamed plane cannot scroll by line, row or column: use scroll_bands");
        (layer, edits)
    }
}

impl Layer {
    /// [`MapView::scroll_bands`], once the tiles are there.
    #[inline(always)]
    #[track_caller]
    pub(super) fn show_bands(&mut self, video: &mut Video, y: i32, list: &[Band], edits: &[Edit]) -> bool {
        // With the plane known, each field has an address of its own.
        if self.on_b {
            self.show_bands_on::<1>(video, y, list, edits)
        } else {
            self.show_bands_on::<0>(video, y, list, edits)
        }
    }

    #[inline(never)]
    #[track_caller]
    fn show_bands_on<const PLANE: usize>(&mut self, video: &mut Video, y: i32, list: &[Band], edits: &[Edit]) -> bool {
        let is_drawn = self.has_bands() && self.generation == video.peek().generations[PLANE];
        let y = video.part(&BANDS)[PLANE].resume(y, is_drawn).unwrap_or_else(|| self.move_rows(video, y));
        let (state, bands, tables) = video.state_with_both(&BANDS, &tables::TABLES);
        let rows = self.place_bands(&mut bands[PLANE], &mut tables[PLANE], state.mode.height, y, list, edits);
        let has_cells = !bands[PLANE].has_requests || self.meet_requests(video, y as u16 % 8, rows, edits);
        if has_cells {
            moves::show::<PLANE>(video, y as u16, rows == Rows::InRuns);
        }
        has_cells
    }

    #[inline(always)]
    fn bands_and_lines<'a>(&self, video: &'a mut Video) -> (&'a mut Bands, &'a mut lines::Lines) {
        let (bands, table) = self.bands_and_table(video);
        (bands, table.lines.as_chunks_mut().0.try_into().expect("the table has a row for each band"))
    }

    /// The map's own row or column for one on screen.
    #[inline(always)]
    fn first_band(&self, axis: usize, cell: i32) -> u16 {
        match self.period(axis) {
            0 => cell as u16,
            period => remainder(cell, period),
        }
    }
}
