//! Setting cells at once.

use super::runs;
use crate::video::chip::{Plane, TileCell, direct};
use crate::video::handle::Video;

/// # Cells, at once
/// These write to a plane's nametable before they return. To have cells appear with the next commit, use
/// [`queue_cells`](Self::queue_cells) and its like.
impl Video {
    /// Makes a whole plane transparent. A map on it is drawn again at its next scroll.
    ///
    /// ```
    /// # use megadrive::video::Plane;
    /// # let (mut console, _) = megadrive::testing::console();
    /// console.video.clear_plane(Plane::A);
    /// ```
    #[doc(alias("VDP_clearPlane", "VDP_clearTileMap"))]
    pub fn clear_plane(&mut self, plane: Plane) {
        let state = self.state();
        let table = state.mode.table(plane);
        direct::fill(table.address, table.columns() * table.rows() * 2, 0);
        state.forget_cells(plane);
        self.drop_backdrop_claim(plane);
    }

    /// Sets one cell.
    ///
    /// ```
    /// # use megadrive::video::Plane;
    /// # let (mut console, machine) = megadrive::testing::console();
    /// # let video = &mut console.video;
    /// let bricks = video.allocate_tiles(1)?;
    /// video.set_cell(Plane::A, 2, 3, bricks.cell(0).with_flip(true, false));
    /// # Ok::<(), megadrive::video::Error>(())
    /// ```
    #[doc(alias("VDP_setTileMapXY", "nametable", "tilemap"))]
    #[inline(always)]
    pub fn set_cell(&mut self, plane: Plane, column: u16, row: u16, cell: TileCell) {
        self.peek().mode.table(plane).write_cell(column, row, cell.to_bits());
    }

    /// Sets a row of cells, from a place rightwards.
    ///
    /// ```
    /// # use megadrive::video::Plane;
    /// # let (mut console, machine) = megadrive::testing::console();
    /// # let video = &mut console.video;
    /// let bar = video.allocate_tiles(2)?;
    /// video.set_cells(Plane::Window, 2, 1, &[bar.cell(1), bar.cell(1), bar.cell(0)]);
    /// # Ok::<(), megadrive::video::Error>(())
    /// ```
    #[doc(alias("VDP_setTileMapData", "VDP_setTileMapDataRow"))]
    pub fn set_cells(&mut self, plane: Plane, column: u16, row: u16, cells: &[TileCell]) {
        self.peek().mode.table(plane).write_row(column, row, cells, |cell| cell.to_bits());
    }

    /// Sets a rectangle of `columns` by `rows` cells.
    ///
    /// ```
    /// # use megadrive::video::{Plane, TileCell};
    /// # let (mut console, _) = megadrive::testing::console();
    /// console.video.fill_cells(Plane::A, 0, 24, 40, 4, TileCell::BLANK);
    /// ```
    #[doc(alias("VDP_fillTileMapRect", "VDP_clearTileMapRect", "VDP_clearTextArea"))]
    pub fn fill_cells(&mut self, plane: Plane, column: u16, row: u16, columns: u16, rows: u16, cell: TileCell) {
        let table = self.peek().mode.table(plane);
        let (columns, rows) = (columns.min(table.columns()), rows.min(table.rows()));
        table.for_each_block(column, row, columns, rows, |block| runs::fill(block, cell.to_bits()));
    }
}
