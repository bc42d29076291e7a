use super::{Plane, write_row};
use crate::formats::Image;
use crate::video::{Error, TileBlock, TileCell, Video};

/// An image whose tiles are in video memory. Keep it for as long as it is on screen.
#[derive(Clone, Debug)]
#[must_use = "its tiles are freed when it is dropped"]
pub struct LoadedImage {
    image: &'static Image,
    tiles: TileBlock,
}

impl LoadedImage {
    /// One of its cells, ready for a plane, or `None` outside it.
    pub fn cell(&self, column: u16, row: u16) -> Option<TileCell> {
        let index = usize::from(row) * usize::from(self.image.columns) + usize::from(column);
        let word = self.image.cells.get(index).filter(|_| column < self.image.columns)?;
        Some(TileCell::from_bits(word.wrapping_add(self.tiles.first())))
    }

    /// Where its tiles are.
    pub fn tiles(&self) -> &TileBlock {
        &self.tiles
    }
}

impl Video {
    /// Loads an image's tiles and colours, unless they are loaded already.
    pub fn load_image(&mut self, image: &'static Image) -> Result<LoadedImage, Error> {
        Ok(LoadedImage { image, tiles: self.load_shared(image, &[image.tiles], image.palettes)? })
    }

    /// Draws an image with its top left corner at a cell, at once.
    pub fn draw_image(&mut self, plane: Plane, column: u16, row: u16, image: &LoadedImage) {
        self.draw_image_with(plane, column, row, image, |cell| cell);
    }

    /// [`draw_image`](Self::draw_image) with each cell passed through `change`, to give it priority, say.
    #[inline]
    pub fn draw_image_with(
        &mut self,
        plane: Plane,
        column: u16,
        mut row: u16,
        image: &LoadedImage,
        change: impl Fn(TileCell) -> TileCell,
    ) {
        let (table, first) = (self.peek().mode.table(plane), image.tiles.first());
        for cells in image.image.cells.chunks(image.image.columns.max(1).into()) {
            write_row(table, column, row, cells, |word| {
                change(TileCell::from_bits(word.wrapping_add(first))).to_bits()
            });
            row = row.wrapping_add(1);
        }
    }
}
