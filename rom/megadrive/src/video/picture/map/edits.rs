//! Looking up a map's cells, changing them, and putting them back where the game has drawn over them.

use super::layer::{Layer, send_if_blanked};
use super::reading::{ACROSS, DOWN};
use super::{MapView, streaming};
use crate::hw::Source;
use crate::video::chip::TileCell;
use crate::video::error::Error;
use crate::video::handle::Video;
use crate::video::resources::dma::STAGING;

/// A cell that the game has changed. Its place counts from the corner of its layer's margin. A view keeps them in order
/// of column, so that the time to find some hardly grows with their number.
#[derive(Clone, Copy, Debug)]
pub struct Edit {
    pub layer: u8,
    pub column: u16,
    pub row: u16,
    pub word: u16,
}

const SIZE: u16 = size_of::<Edit>() as u16;
const _: () = assert!(SIZE.is_power_of_two());

/// As many as would fill work RAM.
pub const MOST_EDITS: usize = (u16::MAX / SIZE) as usize;

/// The edits before a column, and the rest.
#[inline(always)]
pub fn split_at_column(edits: &[Edit], column: u16) -> (&[Edit], &[Edit]) {
    /// A binary search that counts in bytes, which takes half as long as `partition_point`.
    #[inline(never)]
    unsafe fn search(mut first: *const Edit, mut bytes: u16, column: u16) -> *const Edit {
        while bytes != 0 {
            let half = (bytes / 2) & !(SIZE - 1);
            // SAFETY: there are edits in so many `bytes` from `first`, and `half` is a whole number of them.
            let middle = unsafe { first.byte_offset((half as i16).into()) };
            // SAFETY: likewise.
            (first, bytes) =
                unsafe { if (*middle).column < column { (middle.add(1), bytes - half - SIZE) } else { (first, half) } };
        }
        first
    }
    // SAFETY: a view has at most `MOST_EDITS`, and the search ends within them.
    unsafe {
        let found = search(edits.as_ptr(), edits.len() as u16 * SIZE, column);
        edits.split_at_unchecked(found.offset_from_unsigned(edits.as_ptr()))
    }
}

impl<const N: usize> MapView<N> {
    /// A cell of one of the map's planes, counted from the back, with any change; or `None` outside the map.
    /// A streamed map's cell names a tile of VRAM that has its picture only while that place is in view.
    #[doc(alias("MAP_getTile", "MAP_getMetaTile"))]
    #[inline(always)]
    pub fn cell(&self, layer: u8, column: u16, row: u16) -> Option<TileCell> {
        let layer = self.layers.get(usize::from(layer))?;
        let edited = if N == 0 || self.edits.is_empty() { None } else { layer.edited(&self.edits, column, row) };
        edited.or_else(|| layer.original(column, row)).map(TileCell::from_bits)
    }

    /// Changes a cell from the next commit on, for as long as this view lives. Changing it back frees its room.
    /// Places outside the map are ignored. The view must be [editable](MapView::editable).
    ///
    /// ```
    /// # use megadrive::video::{Error, MapView, Video};
    /// fn open_door(level: &mut MapView<64>, video: &mut Video) -> Result<(), Error> {
    ///     let open_door = level.cell(0, 200, 3).unwrap();
    ///     level.set_cell(video, 0, 41, 17, open_door)
    /// }
    /// ```
    ///
    /// A cell from another place of a streamed map is [`Error::StreamedCell`]: use [`copy_cell`](Self::copy_cell).
    pub fn set_cell(
        &mut self,
        video: &mut Video,
        layer: u8,
        column: u16,
        row: u16,
        cell: TileCell,
    ) -> Result<(), Error> {
        let Some(plane) = self.layers.get(usize::from(layer)) else { return Ok(()) };
        let Some(original) = plane.original_anywhere(column, row) else { return Ok(()) };
        let word = cell.to_bits();
        if streaming::is_used()
            && (word ^ original) & streaming::TILE_BITS != 0
            && self.layers.iter().any(|plane| plane.is_in_slot(word))
        {
            return Err(Error::StreamedCell);
        }
        let (column, row) = plane.past_margin(column, row);
        let edit = Edit { layer, column, row, word };
        match (self.find_edit(layer, column, row), word == original) {
            (Ok(index), true) => _ = self.edits.remove(index),
            (Ok(index), false) => self.edits[index].word = word,
            (Err(_), true) => {}
            (Err(index), false) if index == self.edits.len() => {
                self.edits.push(edit).map_err(|_| Error::TooManyEdits)?
            }
            (Err(index), false) => self.edits.insert(index, edit).map_err(|_| Error::TooManyEdits)?,
        }
        self.layers[usize::from(layer)].show(video, &edit);
        Ok(())
    }

    /// [Changes](Self::set_cell) the cell at `to` to what the map had at `from` when it was packed. Each is a column and
    /// a row. On a streamed map, the copy's tile stays loaded for as long as it is needed.
    ///
    /// ```
    /// # use megadrive::video::{Error, MapView, Video};
    /// fn open_door(level: &mut MapView<64>, video: &mut Video) -> Result<(), Error> {
    ///     level.copy_cell(video, 0, (200, 3), (41, 17))
    /// }
    /// ```
    pub fn copy_cell(&mut self, video: &mut Video, layer: u8, from: (u16, u16), to: (u16, u16)) -> Result<(), Error> {
        let Some(plane) = self.layers.get(usize::from(layer)) else { return Ok(()) };
        let Some(mut word) = plane.original_anywhere(from.0, from.1) else { return Ok(()) };
        if let Some((_, streamer)) = plane.stream().filter(|_| from != to) {
            word = (streamer.pin)(video, plane, plane.past_margin(from.0, from.1), word, &self.edits)?;
        }
        self.set_cell(video, layer, to.0, to.1, TileCell::from_bits(word))
    }

    /// Puts the map back, from the next commit on, in a rectangle of `columns` by `rows` cells that the game has drawn
    /// over. Places are the plane's, as [`Video::text`] takes them. Those wrap around, so the map's own will do too.
    ///
    /// If the vblank has no room, or the plane scrolls in bands, the next scroll draws the whole plane again.
    ///
    /// ```
    /// # use megadrive::video::{MapView, Video};
    /// fn close_dialogue(level: &mut MapView, video: &mut Video, camera_x: u16, camera_y: u16) {
    ///     level.redraw(video, 0, camera_x / 8 + 2, camera_y / 8 + 20, 36, 6);
    /// }
    /// ```
    ///
    /// # Panics
    /// If the map has no such plane.
    #[track_caller]
    pub fn redraw(&mut self, video: &mut Video, layer: u8, column: u16, row: u16, columns: u16, rows: u16) {
        let (layer, edits) = self.parts(layer);
        if layer.is_drawn(video.peek()) {
            layer.restore(video, (column, row), (columns, rows), edits);
        }
    }

    /// The index of the edit at a place of a layer's `cells`, or else where such an edit belongs.
    fn find_edit(&self, layer: u8, column: u16, row: u16) -> Result<usize, usize> {
        let mut rest = split_at_column(&self.edits, column).1;
        while let [edit, after @ ..] = rest
            && edit.column == column
        {
            if (edit.row, edit.layer) == (row, layer) {
                return Ok(self.edits.len() - rest.len());
            }
            rest = after;
        }
        Err(self.edits.len() - rest.len())
    }
}

impl Layer {
    /// Its edits in `count` columns of `cells`, from the column `first`.
    #[inline(always)]
    pub fn edits_among<'a>(
        &self,
        edits: &'a [Edit],
        first: u16,
        count: u16,
    ) -> impl Iterator<Item = &'a Edit> + use<'a> {
        let (index, among) = (self.index, move |edit: &&Edit| edit.column - first < count);
        split_at_column(edits, first).1.iter().take_while(among).filter(move |edit| edit.layer == index)
    }

    /// The word that the game has put at one of the map's places.
    #[inline(never)]
    fn edited(&self, edits: &[Edit], column: u16, row: u16) -> Option<u16> {
        let (column, row) = self.past_margin(column, row);
        self.edits_among(edits, column, 1).find(|edit| edit.row == row).map(|edit| edit.word)
    }

    /// The cell at one of the map's places, as it was packed.
    #[inline(always)]
    fn original(&self, column: u16, row: u16) -> Option<u16> {
        // The test stays the same all through a game's loop, and so moves out of it.
        if self.quick_cells.is_enabled() {
            Some(self.quick_cells.get(column, row)?.wrapping_add(self.first_tile))
        } else {
            self.original_anywhere(column, row)
        }
    }

    #[inline(never)]
    fn original_anywhere(&self, column: u16, row: u16) -> Option<u16> {
        let (column, row) = self.past_margin(column, row);
        Some(self.cells.get_anywhere(column, row)?.wrapping_add(self.first_tile))
    }

    /// Queues what the plane should hold in a rectangle, whose places wrap around as the plane's do. If that does not
    /// fit, the next scroll draws the plane again.
    fn restore(&mut self, video: &mut Video, (column, row): (u16, u16), (columns, rows): (u16, u16), edits: &[Edit]) {
        let (across, down) = video.peek().mode.span;
        let mut fits = !self.has_bands();
        for (top, rows) in parts_in_view(row.wrapping_sub(self.row), rows, self.table.rows(), down) {
            for (left, columns) in
                parts_in_view(column.wrapping_sub(self.column), columns, self.table.columns(), across)
            {
                let (column, row) = (self.column + left, self.row + top);
                let mut fill = |y: u16, cells: &mut [u16]| {
                    self.read_across(self.unwound(ACROSS, column), self.unwound(DOWN, row + y), cells, edits);
                };
                fits = fits && video.queue_rectangle(self.plane(), column, row, columns, rows, &mut fill).is_ok();
            }
        }
        if !fits {
            self.forget(video.peek());
        }
    }

    /// Queues a changed cell wherever the plane holds it.
    fn show(&mut self, video: &mut Video, edit: &Edit) {
        if let Some(show) = self.bands {
            return show(video, self, edit);
        }
        let (across, down) = video.peek().mode.span;
        for below in self.showings(DOWN, edit.row, self.unwound(DOWN, self.row), down) {
            for right in self.showings(ACROSS, edit.column, self.unwound(ACROSS, self.column), across) {
                self.show_at(video, self.column + right, self.row + below, edit.word);
            }
        }
    }

    /// Queues a cell of the plane. If that does not fit, the next scroll draws the plane again.
    pub fn show_at(&mut self, video: &mut Video, column: u16, row: u16, word: u16) {
        if self.late_rows.patch(video, column, row, word) {
            return;
        }
        let (state, staging) = video.state_with(&STAGING);
        if state.mode.blanked || state.queue.claim_open(1, 1, 1) {
            let cells = &mut staging.words()[state.queue.stage(1).into()..][..1];
            cells[0] = word;
            let address = state.mode.table(self.plane()).cell_address(column, row);
            state.queue.push_staged(Source::words(cells), address, 2);
            send_if_blanked(video);
        } else {
            self.forget(state);
        }
    }
}

/// The starts and lengths of the parts of a stretch that lie in the first `shown` cells of a ring of `ring`.
fn parts_in_view(start: u16, len: u16, ring: u16, shown: u16) -> [(u16, u16); 2] {
    let (start, len) = (start & (ring - 1), len.min(ring));
    [(start, (start + len).min(shown).saturating_sub(start)), (0, (start + len).saturating_sub(ring).min(shown))]
}
