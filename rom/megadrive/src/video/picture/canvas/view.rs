//! Putting a canvas on screen.
//!
//! VRAM has two copies of each column. Changes that fit one vblank go straight to the copies on screen. With more, some
//! columns first go to their hidden copies, and the last vblank also points the nametable at those.

use super::Canvas;
use super::rows::Rows;
use crate::hw::{self, Memory, Source};
use crate::video::chip::direct::write_now;
use crate::video::chip::{Mode, Plane, TileCell};
use crate::video::error::Error;
use crate::video::handle::Video;
use crate::video::resources::TileBlock;
use crate::video::resources::dma::STAGING;

#[derive(Clone, Copy, Debug)]
struct Column {
    /// What the copy on screen lacks of the canvas, and what the hidden one does.
    stale: Rows,
    hidden_stale: Rows,
    /// The first tiles of those two copies.
    tile: u16,
    hidden_tile: u16,
    /// The copies have swapped places, but the nametable has yet to follow.
    awaits_flip: bool,
}

/// A [`Canvas`]'s place on a plane, and its tiles in VRAM: two for each cell. Keep it while the canvas is on screen.
///
/// ```
/// # use megadrive::video::{Canvas, CanvasView, Video};
/// fn end_frame(video: &mut Video, view: &mut CanvasView<32, 20>, canvas: &mut Canvas<32, 20>) {
///     view.present(video, canvas);
///     video.commit();
/// }
/// ```
#[derive(Debug)]
pub struct CanvasView<const COLUMNS: usize, const ROWS: usize> {
    columns: [Column; COLUMNS],
    plane: Plane,
    corner: (u16, u16),
    palette_line: u8,
    _tiles: TileBlock,
}

impl Video {
    /// Shows a canvas at once, in a palette line, with its top left corner at a cell of a plane. A canvas can have one
    /// view at a time.
    ///
    /// It fails if VRAM has no room for two tiles for each cell. It also fails with [`Error::CanvasPlace`] unless
    /// the canvas lies within the plane, and that is at most 64 cells wide.
    ///
    /// ```
    /// # use megadrive::video::{Canvas, Plane};
    /// # let (mut console, _) = megadrive::testing::console();
    /// let radar = megadrive::in_place!(Canvas<8, 8> = Canvas::new());
    /// let view = console.video.show_canvas(radar, Plane::A, 31, 1, 2)?;
    /// # Ok::<(), megadrive::video::Error>(())
    /// ```
    pub fn show_canvas<const COLUMNS: usize, const ROWS: usize>(
        &mut self,
        canvas: &Canvas<COLUMNS, ROWS>,
        plane: Plane,
        column: u16,
        row: u16,
        palette_line: u8,
    ) -> Result<CanvasView<COLUMNS, ROWS>, Error> {
        let (columns, rows) = self.size_of(plane);
        // A transfer down a column steps by a row of cells, and the VDP's step is at most 255 bytes.
        if columns > 64 || column.saturating_add(COLUMNS as u16) > columns || row.saturating_add(ROWS as u16) > rows {
            return Err(Error::CanvasPlace);
        }
        let tiles = self.allocate_tiles((2 * COLUMNS * ROWS) as u16)?;
        let all = Rows::new(0, Canvas::<COLUMNS, ROWS>::HEIGHT);
        let columns = core::array::from_fn(|index| {
            let tile = tiles.first() + (2 * index * ROWS) as u16;
            Column { stale: all, hidden_stale: all, tile, hidden_tile: tile + ROWS as u16, awaits_flip: true }
        });
        let mut view = CanvasView { columns, plane, corner: (column, row), palette_line, _tiles: tiles };
        view.write_at_once(self, canvas);
        Ok(view)
    }
}

impl<const COLUMNS: usize, const ROWS: usize> CanvasView<COLUMNS, ROWS> {
    /// Has the canvas appear, whole, with the next commit. Do not draw on it again until then.
    ///
    /// If its changes do not fit one vblank, this first waits for as many more as they need. Those send whatever else
    /// the game has changed, so call it before drawing the frame's sprites. They do not read the pads.
    #[doc(alias("BMP_flip"))]
    pub fn present(&mut self, video: &mut Video, canvas: &mut Canvas<COLUMNS, ROWS>) {
        for (index, column) in self.columns.iter_mut().enumerate() {
            let changes = canvas.take_changes(index);
            if !changes.is_empty() {
                column.stale.include(changes);
                column.hidden_stale.include(changes);
            }
        }
        if video.peek().mode.blanked {
            return self.write_at_once(video, canvas);
        }
        let (mut rest, mut next, mut has_waited) = (self.rest(), 0, false);
        while !rest.claim(video, ROWS as u16) {
            // The wait for the vblank is put to use, though the VDP takes data slowly while it draws.
            if let Some(index) = self.stalest()
                && has_time_to_write(video, self.columns[index].hidden_stale)
            {
                let (source, address) = self.columns[index].swap_copies(&canvas.pixels[index], &mut rest);
                write_by_cpu(source, address);
                continue;
            }
            if has_waited && rest.sends == 0 {
                // Other work leaves no vblank room for the cells. A tear is better than waiting for ever.
                return self.write_at_once(video, canvas);
            }
            let queue = &mut video.state().queue;
            while let Some(index) = self.next_stale(&mut next)
                && queue.claim_open(2 * self.columns[index].hidden_stale.count(), 1, 0)
            {
                let (source, address) = self.columns[index].swap_copies(&canvas.pixels[index], &mut rest);
                queue.push(source, address, 2);
            }
            video.send_in_next_vblank();
            has_waited = true;
        }
        self.queue_the_rest(video, canvas);
    }

    fn rest(&self) -> Rest {
        let mut rest = Rest { rows: 0, sends: 0, flips: 0 };
        for column in self.columns.iter().filter(|column| !column.stale.is_empty()) {
            (rest.rows, rest.sends) = (rest.rows + column.stale.count(), rest.sends + 1);
        }
        rest
    }

    /// The column that takes most of a vblank.
    fn stalest(&self) -> Option<usize> {
        let stale = self.columns.iter().enumerate().filter(|(_, column)| !column.stale.is_empty());
        stale.max_by_key(|(_, column)| column.stale.count()).map(|(index, _)| index)
    }

    /// Moves on to the first column from `index` that the screen lacks some of.
    #[inline(always)]
    fn next_stale(&self, index: &mut usize) -> Option<usize> {
        while self.columns.get(*index)?.stale.is_empty() {
            *index += 1;
        }
        Some(*index)
    }

    /// Queues all that the screen lacks, which must have been claimed.
    fn queue_the_rest(&mut self, video: &mut Video, canvas: &Canvas<COLUMNS, ROWS>) {
        let (state, staging) = video.state_with(&STAGING);
        for index in 0..COLUMNS {
            if core::mem::take(&mut self.columns[index].awaits_flip) {
                let words = &mut staging.words()[state.queue.stage(ROWS as u16).into()..][..ROWS];
                let (address, step) = self.cells(&state.mode, index, words);
                state.queue.push_staged(Source::words(words), address, step);
            } else if let Some((source, address)) = self.columns[index].refresh(&canvas.pixels[index]) {
                state.queue.push(source, address, 2);
            }
        }
    }

    #[cold]
    fn write_at_once(&mut self, video: &mut Video, canvas: &Canvas<COLUMNS, ROWS>) {
        for index in 0..COLUMNS {
            if let Some((source, address)) = self.columns[index].refresh(&canvas.pixels[index]) {
                write_now(source, address, 2);
            }
            if core::mem::take(&mut self.columns[index].awaits_flip) {
                let mut words = [0; ROWS];
                let (address, step) = self.cells(&video.peek().mode, index, &mut words);
                write_now(Source::words(&words), address, step);
            }
        }
    }

    /// Fills in a column's cells, and returns the first one's address and the step between them.
    #[inline(always)]
    fn cells(&self, mode: &Mode, index: usize, words: &mut [u16]) -> (u16, u8) {
        let first = TileCell::from_bits(self.columns[index].tile).with_palette(self.palette_line).to_bits();
        words.iter_mut().zip(first..).for_each(|(word, cell)| *word = cell);
        let table = mode.table(self.plane);
        (table.cell_address(self.corner.0 + index as u16, self.corner.1), (table.columns() * 2) as u8)
    }
}

impl Column {
    /// What the copy on screen lacks, and where it goes. The caller must send it.
    #[inline(always)]
    fn refresh<'a, const ROWS: usize>(&mut self, pixels: &'a [[u32; 8]; ROWS]) -> Option<(Source<'a>, u16)> {
        (!self.stale.is_empty()).then(|| self.take_stale(pixels))
    }

    /// Makes the hidden copy the one to show. The caller must send what that lacks.
    fn swap_copies<'a, const ROWS: usize>(
        &mut self,
        pixels: &'a [[u32; 8]; ROWS],
        rest: &mut Rest,
    ) -> (Source<'a>, u16) {
        *rest = Rest { rows: rest.rows - self.stale.count(), sends: rest.sends - 1, flips: rest.flips + 1 };
        core::mem::swap(&mut self.stale, &mut self.hidden_stale);
        core::mem::swap(&mut self.tile, &mut self.hidden_tile);
        self.awaits_flip = true;
        self.take_stale(pixels)
    }

    #[inline(always)]
    fn take_stale<'a, const ROWS: usize>(&mut self, pixels: &'a [[u32; 8]; ROWS]) -> (Source<'a>, u16) {
        let rows = self.stale.take().range();
        // SAFETY: longs are aligned to at least 2 and have no padding. Only the VDP reads them after this borrow, and
        // all that a change could then spoil is the picture.
        let source = unsafe { Source::big_endian(&pixels.as_flattened()[rows.start.into()..rows.end.into()]) };
        (source, self.tile * 32 + rows.start * 4)
    }
}

/// What the last vblank has to take: rows of pixels in so many transfers, and the cells of so many columns.
struct Rest {
    rows: u16,
    sends: u16,
    flips: u16,
}

impl Rest {
    #[inline(always)]
    fn claim(&self, video: &mut Video, cells_in_column: u16) -> bool {
        let cells = self.flips * cells_in_column;
        video.state().queue.claim_open(2 * self.rows + cells, self.sends + self.flips, cells)
    }
}

/// Whether rows can be written before the vblank, with time left to finish the frame. A raster effect would slow the
/// writes, and a light gun may have frozen the counter.
#[inline(always)]
fn has_time_to_write(video: &Video, rows: Rows) -> bool {
    /// The VDP takes at least 16 bytes in a line.
    const ROWS_IN_A_LINE: u16 = 4;
    const LINES_TO_FINISH: u16 = 24;
    !hw::h_interrupt_is_on()
        && !hw::light::is_on()
        && u16::from(hw::line()) + rows.count() / ROWS_IN_A_LINE + LINES_TO_FINISH < video.peek().mode.height
}

/// As quick as DMA while the VDP draws, and it does not keep the Z80 from its samples.
fn write_by_cpu(source: Source<'_>, address: u16) {
    hw::masked(|| {
        hw::start_writing(Memory::Vram, address);
        source.values().for_each(hw::write_data);
    });
}
