//! Copying tiles and images to any pixel.

use super::{Area, Canvas, Octet, paint};
use crate::formats::{Image, Tile};
use crate::math::Point;
use crate::video::chip::TileCell;

impl<const COLUMNS: usize, const ROWS: usize> Canvas<COLUMNS, ROWS> {
    /// Draws a tile with its top left corner at any pixel. Its entry 0 leaves the canvas as it is.
    ///
    /// ```
    /// # use megadrive::{formats::Tile, math::Point, video::Canvas};
    /// let mut canvas = Canvas::<4, 4>::new();
    /// canvas.blit_tile(&Tile::from_rows([0x1234_5678; 8]), Point::new(5, -3));
    /// assert_eq!(canvas.pixel(Point::new(8, 0)), Some(4));
    /// ```
    #[inline(never)]
    pub fn blit_tile(&mut self, tile: &Tile, at: Point) {
        let (right, bottom) = (at.x.saturating_add(8), at.y.saturating_add(8));
        let Some(area) = Area { left: at.x, top: at.y, right, bottom }.within(self.clip()) else { return };
        self.mark(area);
        let rows = &tile.0.as_chunks::<4>().0[(area.top - at.y) as usize..];
        for column in area.left / 8..=(area.right - 1) / 8 {
            // Turned round, a row has the pixels for either of its two columns in their places.
            let (mask, turn) = (Self::mask_in(column, area), 4 * (at.x & 7) as u32);
            let octets = &mut self.pixels[column as usize].as_flattened_mut()[area.top as usize..area.bottom as usize];
            for (octet, &row) in octets.iter_mut().zip(rows) {
                let pixels = u32::from_be_bytes(row).rotate_right(turn).to_be();
                paint(octet, opaque(pixels) & mask, pixels);
            }
        }
    }

    /// Draws an image with its top left corner at any pixel. Its entry 0 leaves the canvas as it is. Its other entries
    /// are copied, so they show in the canvas's palette line, whichever the image has.
    ///
    /// ```
    /// # use megadrive::{formats::Image, math::Point, video::Canvas};
    /// fn stamp(canvas: &mut Canvas<32, 20>, badge: &Image, x: i16) {
    ///     canvas.blit(badge, Point::new(x, 13));
    /// }
    /// ```
    ///
    /// # Panics
    /// If the image is compressed.
    #[doc(alias("BMP_drawBitmap", "BMP_drawBitmapData"))]
    #[track_caller]
    pub fn blit(&mut self, image: &Image, at: Point) {
        let tiles =
            image.tiles.uncompressed().expect("a canvas cannot draw a compressed image: remove its `compression`");
        let (clip, mut y) = (self.clip(), at.y);
        for cells in image.cells.chunks(image.columns.into()) {
            let mut x = at.x;
            for &cell in cells {
                if x > clip.left - 8 && x < clip.right && y > clip.top - 8 && y < clip.bottom {
                    let (cell, mut tile) = (TileCell::from_bits(cell), Tile::BLANK);
                    tiles.read(usize::from(cell.tile()) * size_of::<Tile>(), &mut tile.0);
                    flip(&mut tile, cell.flip());
                    self.blit_tile(&tile, Point::new(x, y));
                }
                x = x.saturating_add(8);
            }
            y = y.saturating_add(8);
        }
    }
}

/// A mask of the pixels that are not entry 0.
#[inline(always)]
fn opaque(pixels: Octet) -> Octet {
    let top_bits = (((pixels & 0x7777_7777) + 0x7777_7777) | pixels) & 0x8888_8888;
    top_bits | (top_bits - (top_bits >> 3))
}

#[inline(always)]
fn flip(tile: &mut Tile, (across, down): (bool, bool)) {
    let rows = tile.0.as_chunks_mut::<4>().0;
    if across {
        rows.iter_mut().for_each(|[a, b, c, d]| [*a, *b, *c, *d] = [*d, *c, *b, *a].map(|pair| pair.rotate_left(4)));
    }
    if down {
        rows.reverse();
    }
}
