//! Looking up a map's cells, and changing them.

use super::edit_list::{self, Edit, Place};
use super::layer::{Layer, send_if_blanked};
use super::reading::{ACROSS, DOWN};
use super::{MapView, streaming};
use crate::hw::Source;
use crate::video::chip::TileCell;
use crate::video::error::Error;
use crate::video::handle::Video;
use crate::video::resources::dma::{STAGING, transfer_cost};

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
        let Some(original) = plane.original(column, row) else { return Ok(()) };
        let word = cell.to_bits();
        if streaming::is_used()
            && (word ^ original) & streaming::TILE_BITS != 0
            && self.layers.iter().any(|plane| plane.is_in_slot(word))
        {
            return Err(Error::StreamedCell);
        }
        let (column, row) = plane.past_margin(column, row);
        let edit = Edit { place: Place::new(column, row), word, layer };
        let index = match self.edits.last() {
            Some(last) if last.place >= edit.place => edit_list::find(&self.edits, layer, edit.place).map(|it| it.0),
            // Players mostly go right, and so do a game's loops.
            _ => Err(self.edits.len()),
        };
        match (index, word == original) {
            (Ok(index), true) => _ = self.edits.remove(index),
            (Ok(index), false) => self.edits[index].word = word,
            (Err(_), true) => {}
            (Err(index), false) if index == self.edits.len() => {
                self.edits.push(edit).map_err(|_| Error::TooManyEdits)?
            }
            (Err(index), false) => self.edits.insert(index, edit).map_err(|_| Error::TooManyEdits)?,
        }
        let plane = &mut self.layers[usize::from(layer)];
        plane.edited_rows.insert(row);
        plane.show(video, &edit);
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
        let Some(mut word) = plane.original(from.0, from.1) else { return Ok(()) };
        if let Some((_, streamer)) = plane.stream().filter(|_| from != to) {
            word = (streamer.pin)(video, plane, plane.past_margin(from.0, from.1), word, &self.edits)?;
        }
        self.set_cell(video, layer, to.0, to.1, TileCell::from_bits(word))
    }
}

impl Layer {
    /// The word that the game has put at one of the map's places.
    #[inline(never)]
    fn edited(&self, edits: &[Edit], column: u16, row: u16) -> Option<u16> {
        let (column, row) = self.past_margin(column, row);
        if !self.edited_rows.may_have(row) {
            return None;
        }
        edit_list::find(edits, self.index, Place::new(column, row)).ok().map(|(_, edit)| edit.word)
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

    /// Queues a changed cell wherever the plane holds it.
    fn show(&mut self, video: &mut Video, edit: &Edit) {
        if let Some(show) = self.bands {
            return show(video, self, edit);
        }
        let (across, down) = video.peek().mode.span;
        if !self.repeats() {
            if edit.column().wrapping_sub(self.column) < across && edit.row().wrapping_sub(self.row) < down {
                self.show_at(video, edit.column(), edit.row(), edit.word);
            }
            return;
        }
        for below in self.showings(DOWN, edit.row(), self.unwound(DOWN, self.row), down) {
            for right in self.showings(ACROSS, edit.column(), self.unwound(ACROSS, self.column), across) {
                self.show_at(video, self.column + right, self.row + below, edit.word);
            }
        }
    }

    /// Queues a cell of the plane, unless a panel hides it. If that does not fit, the next scroll draws the plane again.
    pub fn show_at(&mut self, video: &mut Video, column: u16, row: u16, word: u16) {
        if self.late_rows.patch(video, column, row, word) {
            return;
        }
        if video.has_covers() {
            if video.set_covered_cell(self.plane(), column, row, word) {
                return;
            }
            // Drawing the plane again would wipe the panel out.
            if !video.peek().queue.has_open(transfer_cost(1, 1), 1, 1) {
                video.send_in_next_vblank();
            }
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
