//! Images: whole, in part and flipped.

use super::backdrop::Claim;
use super::runs;
use crate::formats::Image;
use crate::hw;
use crate::video::chip::{Block, Plane, TileCell};
use crate::video::error::Error;
use crate::video::handle::Video;
use crate::video::resources::TileBlock;

/// An image whose tiles are in VRAM. Keep it for as long as it is on screen.
///
/// ```
/// use megadrive::formats::Image;
/// use megadrive::video::{Error, LoadedImage, Plane, Video};
///
/// fn show_mirrored(video: &mut Video, left_half: &'static Image) -> Result<LoadedImage, Error> {
///     let image = video.load_image(left_half)?;
///     video.draw_image(Plane::B, 0, 0, &image);
///     video.draw_image(Plane::B, image.size().0, 0, &image.flipped(true, false));
///     Ok(image)
/// }
/// ```
#[derive(Clone, Debug)]
#[must_use = "its tiles are freed when it is dropped"]
pub struct LoadedImage {
    /// From the top left cell, before any flip. Rows start `pitch` apart.
    cells: &'static [u16],
    pitch: u16,
    columns: u16,
    rows: u16,
    /// As in a cell.
    flips: u16,
    pub(super) backdrop: Claim,
    tiles: TileBlock,
}

impl LoadedImage {
    /// Its columns and rows.
    pub fn size(&self) -> (u16, u16) {
        (self.columns, self.rows)
    }

    /// One of its cells, ready for a plane, or `None` outside it.
    #[inline]
    pub fn cell(&self, column: u16, row: u16) -> Option<TileCell> {
        let word = (column < self.columns && row < self.rows).then(|| self.cells[self.index(column, row, 1, 1)])?;
        Some(TileCell::from_bits(word.wrapping_add(self.tiles.first()) ^ self.flips))
    }

    /// A rectangle of it, as an image that shares its tiles. What lies outside this image is left out. Drawing a
    /// part leaves the backdrop alone.
    ///
    /// ```
    /// # use megadrive::video::{LoadedImage, Plane, Video};
    /// fn show_face(video: &mut Video, faces: &LoadedImage, mood: u16) {
    ///     video.draw_image(Plane::A, 1, 22, &faces.part(mood * 4, 0, 4, 4));
    /// }
    /// ```
    pub fn part(&self, column: u16, row: u16, columns: u16, rows: u16) -> Self {
        let (columns, rows) =
            (columns.min(self.columns.saturating_sub(column)), rows.min(self.rows.saturating_sub(row)));
        let first = if columns == 0 || rows == 0 { 0 } else { self.index(column, row, columns, rows) };
        Self { cells: &self.cells[first..], columns, rows, backdrop: Claim::NONE, ..self.clone() }
    }

    /// The image mirrored left to right, top to bottom, or both. It shares this one's tiles.
    pub fn flipped(&self, x: bool, y: bool) -> Self {
        Self { flips: self.flips ^ TileCell::BLANK.with_flip(x, y).to_bits(), ..self.clone() }
    }

    /// Where its tiles are.
    pub fn tiles(&self) -> &TileBlock {
        &self.tiles
    }

    /// Where, in `cells`, a rectangle within the image starts.
    #[inline(always)]
    fn index(&self, column: u16, row: u16, columns: u16, rows: u16) -> usize {
        let (flip_x, flip_y) = TileCell::from_bits(self.flips).flip();
        let column = if flip_x { self.columns - columns - column } else { column };
        let row = if flip_y { self.rows - rows - row } else { row };
        usize::from(row) * usize::from(self.pitch) + usize::from(column)
    }

    /// Gives `take` the `count` cells from a place within the image rightwards, ready for a plane.
    #[inline(always)]
    fn read_row(&self, column: u16, row: u16, count: u16, mut take: impl FnMut(TileCell)) {
        let (first, flips) = (self.tiles.first(), self.flips);
        let words = self.cells[self.index(column, row, count, 1)..][..count.into()].iter();
        let take = |word: &u16| take(TileCell::from_bits(word.wrapping_add(first) ^ flips));
        if flips & TileCell::FLIP_X == 0 { words.for_each(take) } else { words.rev().for_each(take) }
    }

    /// Fills `words` from the start of a row, which has at least so many cells.
    #[inline(always)]
    pub(super) fn copy_row(&self, row: u16, words: &mut [u16]) {
        let mut next = words.as_mut_ptr();
        // SAFETY: it is called once for each of the words.
        self.read_row(0, row, words.len() as u16, |cell| unsafe {
            *next = cell.to_bits();
            next = next.add(1);
        });
    }

    #[inline(always)]
    fn write_block(&self, block: &Block, change: &impl Fn(TileCell) -> TileCell) {
        let mut row = block.y;
        block.write_rows(0, || {
            self.read_row(block.x, row, block.columns, |cell| hw::write_data(change(cell).to_bits()));
            row += 1;
        });
    }
}

/// # Images, at once
impl Video {
    /// Loads an image's tiles and colours, unless they are loaded already. The colours appear with the next commit.
    /// See [`LoadedImage`] for an example.
    pub fn load_image(&mut self, image: &'static Image) -> Result<LoadedImage, Error> {
        let tiles = self.load_shared(image, &[image.tiles], image.palettes)?;
        Ok(LoadedImage {
            cells: image.cells,
            pitch: image.columns,
            columns: image.columns,
            rows: image.rows,
            flips: 0,
            backdrop: Claim::new(image.columns, image.rows, image.key_color),
            tiles,
        })
    }

    /// Draws an image with its top left corner at a cell. See [`LoadedImage`] for an example.
    ///
    /// The largest picture on the planes sets the backdrop to its [`key_color`](Image::key_color), if it has one.
    #[doc(alias("VDP_drawImage", "VDP_drawImageEx", "VDP_setTileMap", "VDP_setTileMapEx"))]
    pub fn draw_image(&mut self, plane: Plane, column: u16, row: u16, image: &LoadedImage) {
        self.claim_backdrop(plane, image.backdrop);
        self.peek().mode.table(plane).for_each_block(
            column,
            row,
            image.columns,
            image.rows,
            #[inline(always)]
            |block| {
                if image.flips == 0 {
                    let first = usize::from(block.y) * usize::from(image.pitch) + usize::from(block.x);
                    runs::copy(block, &image.cells[first..], image.pitch, image.tiles.first());
                } else {
                    write_flipped(image, block);
                }
            },
        );
    }

    /// [`draw_image`](Self::draw_image) with each cell passed through `change`.
    ///
    /// ```
    /// # use megadrive::video::{LoadedImage, Plane, Video};
    /// fn show_in_front(video: &mut Video, logo: &LoadedImage) {
    ///     video.draw_image_with(Plane::A, 4, 4, logo, |cell| cell.with_priority(true));
    /// }
    /// ```
    #[inline]
    pub fn draw_image_with(
        &mut self,
        plane: Plane,
        column: u16,
        row: u16,
        image: &LoadedImage,
        change: impl Fn(TileCell) -> TileCell,
    ) {
        self.claim_backdrop(plane, image.backdrop);
        let table = self.peek().mode.table(plane);
        table.for_each_block(column, row, image.columns, image.rows, |block| image.write_block(block, &change));
    }
}

#[inline(never)]
fn write_flipped(image: &LoadedImage, block: &Block) {
    image.write_block(block, &|cell| cell);
}
