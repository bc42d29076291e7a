//! Cells that appear with the next commit.

use super::LoadedImage;
use crate::hw::Source;
use crate::video::chip::{Plane, TileCell};
use crate::video::error::Error;
use crate::video::handle::Video;
use crate::video::resources::dma::{STAGING, STAGING_WORDS};

/// # Cells, at the next commit
/// These copy the cells, and send them by DMA in the next vblank, so that they appear together with the sprites and
/// the scrolling. A whole screen of cells fits. If the vblank has no room left, they fail with
/// [`Error::VblankFull`] and change nothing: try again after the commit.
impl Video {
    /// Queues a row of cells, from a place rightwards.
    ///
    /// ```
    /// # use megadrive::video::Plane;
    /// # let (mut console, _) = megadrive::testing::console();
    /// # let video = &mut console.video;
    /// let bar = video.allocate_tiles(2)?;
    /// video.queue_cells(Plane::A, 2, 1, &[bar.cell(1), bar.cell(1), bar.cell(0)])?;
    /// video.commit();
    /// # Ok::<(), megadrive::video::Error>(())
    /// ```
    pub fn queue_cells(&mut self, plane: Plane, column: u16, row: u16, cells: &[TileCell]) -> Result<(), Error> {
        let copy = |words: &mut [u16], cells: &[TileCell]| {
            words.iter_mut().zip(cells).for_each(|(word, cell)| *word = cell.to_bits());
        };
        if self.try_queue_run(plane, column, row, cells.len(), |words| copy(words, cells)) {
            return Ok(());
        }
        let columns = cells.len().min(self.peek().mode.table(plane).columns().into()) as u16;
        // Those that would be overwritten as the row goes round the plane are left out.
        let (hidden, cells) = cells.split_at(cells.len() - usize::from(columns));
        let column = column.wrapping_add(hidden.len() as u16);
        self.queue_any_rectangle(plane, (column, row), (columns, 1), &mut |_, words| copy(words, cells))
    }

    /// Queues a rectangle of `columns` by `rows` equal cells.
    ///
    /// ```
    /// # use megadrive::video::{Plane, TileCell};
    /// # let (mut console, _) = megadrive::testing::console();
    /// console.video.queue_fill(Plane::A, 0, 24, 40, 4, TileCell::BLANK)?;
    /// # Ok::<(), megadrive::video::Error>(())
    /// ```
    pub fn queue_fill(
        &mut self,
        plane: Plane,
        column: u16,
        row: u16,
        columns: u16,
        rows: u16,
        cell: TileCell,
    ) -> Result<(), Error> {
        let mut fill = |_, words: &mut [u16]| words.fill(cell.to_bits());
        if self.try_queue_rows::<true>(plane, (column, row), (columns, rows), fill) {
            return Ok(());
        }
        self.queue_any_rectangle(plane, (column, row), (columns, rows), &mut fill)
    }

    /// Queues an image, with its top left corner at a cell. It is cut to the size of the plane.
    ///
    /// ```
    /// # use megadrive::video::{Error, LoadedImage, Plane, Video};
    /// fn open_door(video: &mut Video, doors: &LoadedImage) -> Result<(), Error> {
    ///     video.queue_image(Plane::B, 30, 12, &doors.part(4, 0, 4, 6))
    /// }
    /// ```
    pub fn queue_image(&mut self, plane: Plane, column: u16, row: u16, image: &LoadedImage) -> Result<(), Error> {
        let (columns, rows) = image.size();
        let (place, size) = ((column, row), (columns, rows));
        if !self.try_queue_rows::<false>(plane, place, size, |y, words| image.copy_row(y, words)) {
            self.queue_any_rectangle(plane, place, size, &mut |y, words| image.copy_row(y, words))?;
        }
        self.claim_backdrop(plane, image.backdrop);
        Ok(())
    }

    /// Queues cells along a row, and says so, unless they cross the plane's edge, do not fit the vblank or are to be
    /// written at once.
    #[inline(always)]
    pub(in crate::video) fn try_queue_run(
        &mut self,
        plane: Plane,
        column: u16,
        row: u16,
        count: usize,
        fill: impl FnOnce(&mut [u16]),
    ) -> bool {
        let (state, staging) = self.state_with(&STAGING);
        let table = state.mode.table(plane);
        let (address, room) = (table.cell_address(column, row), table.columns_from(column));
        let is_plain = count.wrapping_sub(1) < usize::from(room) && !state.mode.blanked;
        if !(is_plain && state.queue.claim_open(count as u16, 1, count as u16)) {
            return false;
        }
        let words = &mut staging.words()[state.queue.stage(count as u16).into()..][..count];
        fill(words);
        state.queue.push_staged(Source::words(words), address, 2);
        true
    }

    /// [`Self::try_queue_run`] for up to 32 rows. `fill` is given the number and the words of each, or only
    /// of the first if all `ARE_ALIKE`.
    #[inline(always)]
    pub(crate) fn try_queue_rows<const ARE_ALIKE: bool>(
        &mut self,
        plane: Plane,
        (column, row): (u16, u16),
        (columns, rows): (u16, u16),
        mut fill: impl FnMut(u16, &mut [u16]),
    ) -> bool {
        let (state, staging) = self.state_with(&STAGING);
        let table = state.mode.table(plane);
        if columns.wrapping_sub(1) >= table.columns_from(column) || rows > 32 || state.mode.blanked {
            return false;
        }
        let (mut cursor, count) = (table.cursor(column, row), columns * rows);
        let (staged, pitch) = if ARE_ALIKE { (columns, 0) } else { (count, columns) };
        if !state.queue.claim_open(count, rows, staged) {
            return false;
        }
        let mut words = staging.words()[state.queue.stage(staged).into()..][..staged.into()].as_mut_ptr();
        for y in 0..rows {
            // SAFETY: `words` has so many rows, `pitch` apart.
            let cells = unsafe { core::slice::from_raw_parts_mut(words, columns.into()) };
            if !ARE_ALIKE || y == 0 {
                fill(y, cells);
            }
            state.queue.push_staged_with(Source::words(cells), cursor.next_row().by_dma());
            words = words.wrapping_add(pitch.into());
        }
        true
    }

    /// Queues a rectangle, cut to the size of the plane. `fill` is given the number and the words of each row.
    pub(crate) fn queue_rectangle(
        &mut self,
        plane: Plane,
        column: u16,
        row: u16,
        columns: u16,
        rows: u16,
        fill: &mut dyn FnMut(u16, &mut [u16]),
    ) -> Result<(), Error> {
        if self.try_queue_rows::<false>(plane, (column, row), (columns, rows), &mut *fill) {
            return Ok(());
        }
        self.queue_any_rectangle(plane, (column, row), (columns, rows), fill)
    }

    /// The same for one that may cross the plane's right edge, or that is written at once.
    #[inline(never)]
    fn queue_any_rectangle(
        &mut self,
        plane: Plane,
        (column, row): (u16, u16),
        (columns, rows): (u16, u16),
        fill: &mut dyn FnMut(u16, &mut [u16]),
    ) -> Result<(), Error> {
        let state = self.state();
        let (table, is_blanked) = (*state.mode.table(plane), state.mode.blanked);
        let (columns, rows) = (columns.min(table.columns()), rows.min(table.rows()));
        let (words, before_edge) = (columns * rows, columns.min(table.columns_from(column)));
        let transfers = if before_edge < columns { 2 * rows } else { rows };
        if words == 0 {
            return Ok(());
        }
        if !(is_blanked || words <= STAGING_WORDS && state.queue.claim_open(words, transfers, words)) {
            return Err(Error::VblankFull);
        }
        for y in 0..rows {
            let (state, staging) = self.state_with(&STAGING);
            let words = &mut staging.words()[state.queue.stage(columns).into()..][..columns.into()];
            fill(y, words);
            let (before, after) = words.split_at(before_edge.into());
            state.queue.push_staged(Source::words(before), table.cell_address(column, row.wrapping_add(y)), 2);
            if !after.is_empty() {
                state.queue.push_staged(Source::words(after), table.cell_address(0, row.wrapping_add(y)), 2);
            }
            if is_blanked {
                self.send_early();
            }
        }
        Ok(())
    }
}
