//! Putting a map's cells back where the game has drawn over them.

use super::MapView;
use super::edit_list::Edit;
use super::layer::Layer;
use super::reading::{ACROSS, DOWN};
use super::strips::{ROW_BLOCKS, send_row};
use crate::formats::Lanes;
use crate::video::handle::Video;
use crate::video::resources::dma::STAGING;

impl<const N: usize> MapView<N> {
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
}

impl Layer {
    /// Queues what the plane should hold in a rectangle, whose places wrap around as the plane's do. If that does not
    /// fit, the next scroll draws the plane again.
    fn restore(&mut self, video: &mut Video, (column, row): (u16, u16), (columns, rows): (u16, u16), edits: &[Edit]) {
        let (across, down) = video.peek().mode.span;
        let mut fits = !self.has_bands();
        for (top, rows) in parts_in_view(row.wrapping_sub(self.row), rows, self.table.rows(), down) {
            for (left, columns) in
                parts_in_view(column.wrapping_sub(self.column), columns, self.table.columns(), across)
            {
                let place = (self.column + left, self.row + top);
                fits = fits && (columns == 0 || rows == 0 || self.queue_part(video, place, (columns, rows), edits));
            }
        }
        if !fits {
            self.forget(video.peek());
        }
    }

    /// Queues a rectangle of the view that is not empty, and says whether it fitted.
    #[inline(never)]
    fn queue_part(
        &self,
        video: &mut Video,
        (column, top): (u16, u16),
        (columns, rows): (u16, u16),
        edits: &[Edit],
    ) -> bool {
        let (state, staging) = video.state_with(&STAGING);
        // Rows are staged in whole blocks.
        let (skip, pitch) = (column & 3, ((column & 3) + columns + 3) & !3);
        let transfers = if columns > self.table.columns_from(column) { 2 * rows } else { rows };
        if self.repeats() || state.mode.blanked || !state.queue.claim_open(columns * rows, transfers, pitch * rows) {
            let mut fill = |y: u16, cells: &mut [u16]| {
                self.read_across(self.unwound(ACROSS, column), self.unwound(DOWN, top + y), cells, edits);
            };
            return video.queue_rectangle(self.plane(), column, top, columns, rows, &mut fill).is_ok();
        }
        // With a type of their own, these leave the code of scrolling's lanes to its one length.
        let mut lanes = Lanes::<true, { ROW_BLOCKS + 1 }>::NEW;
        for row in top..top + rows {
            let cells = &mut staging.words()[state.queue.stage(pitch).into()..][..pitch.into()];
            lanes.read(self.cells, column, row, self.first_tile, cells.as_chunks_mut().0);
            if !edits.is_empty() {
                self.patch_row(cells, column - skip, row, edits);
            }
            send_row(&mut state.queue, &self.table, column, row, &cells[skip.into()..][..columns.into()]);
        }
        true
    }
}

/// The starts and lengths of the parts of a stretch that lie in the first `shown` cells of a ring of `ring`.
fn parts_in_view(start: u16, len: u16, ring: u16, shown: u16) -> [(u16, u16); 2] {
    let (start, len) = (start & (ring - 1), len.min(ring));
    [(start, (start + len).min(shown).saturating_sub(start)), (0, (start + len).saturating_sub(ring).min(shown))]
}
