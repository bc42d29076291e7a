//! Draws an asset from its packed bytes, as the VDP would.

use mega_formats::Tile;

use crate::assets::Drawn;
use crate::color::Color;
use crate::import::PRIORITY;
use crate::pack::{Body, PackedFont, PackedMap, PackedSheet, flipped_pixel};
use crate::picture::{CLEAR, Canvas, Rgba};

pub struct Preview<'a> {
    body: &'a Body,
    colors: [[Rgba; 16]; 4],
    /// The line of a font, whose tiles come with no cell words.
    first_line: u16,
    pub width: usize,
    pub height: usize,
}

impl<'a> Preview<'a> {
    pub fn new(drawn: &'a Drawn) -> Preview<'a> {
        let mut colors = [[CLEAR; 16]; 4];
        for palette in &drawn.palettes {
            colors[usize::from(palette.line)] = palette.colors.map(|word| drawn.ramp.rgba(Color::from_word(word)));
        }
        let sheet = |count: usize, columns: usize, width: usize, height: usize| {
            (columns * width, count.div_ceil(columns) * height)
        };
        let (width, height) = match &drawn.body {
            Body::Sprite(PackedSheet { form, .. }) => sheet(form.frames.len(), form.columns, form.width, form.height),
            Body::Image(image) => (image.columns * 8, image.rows * 8),
            Body::Map(map) => (map.width.next_multiple_of(8), map.height.next_multiple_of(8)),
            Body::Font(font @ PackedFont { form, .. }) => {
                sheet(font.tiles.tile_count() / font.glyph_tiles(), form.columns, form.cells[0] * 8, form.cells[1] * 8)
            }
            Body::Proportional(font) => {
                sheet(font.glyph_count(), font.form.columns, font.form.cells[0] * 8, font.height())
            }
        };
        let first_line = drawn.palettes.first().map_or(0, |palette| palette.line.into());
        Preview { body: &drawn.body, colors, first_line, width, height }
    }

    /// Frames and glyphs lie as in their source, and a map's planes as they were drawn, without parallax.
    pub fn whole(&self) -> Canvas {
        self.corner(self.width, self.height)
    }

    /// The top left corner, at most this large.
    pub fn corner(&self, width: usize, height: usize) -> Canvas {
        let mut canvas = Canvas::new(width.min(self.width), height.min(self.height));
        match self.body {
            Body::Sprite(sheet) => self.sheet(&mut canvas, sheet),
            Body::Map(map) => self.map(&mut canvas, map),
            Body::Image(image) => {
                let tiles = image.tiles.tiles();
                for (at, &cell) in image.cells.iter().enumerate() {
                    self.cell(&mut canvas, &tiles, cell, at % image.columns * 8, at / image.columns * 8);
                }
            }
            Body::Proportional(font) => {
                let (width, height, across) = (font.form.cells[0] * 8, font.height(), font.form.columns);
                for (index, (character, _)) in font.form.glyphs().enumerate() {
                    let (left, top, entry) = (index % across * width, index / across * height, font.draw(character));
                    for (x, y) in
                        (0..width * height).map(|at| (at % width, at / width)).filter(|&(x, y)| entry(x, y) != 0)
                    {
                        canvas.set(
                            left + x,
                            top + y,
                            self.colors[usize::from(self.first_line)][usize::from(entry(x, y))],
                        );
                    }
                }
            }
            Body::Font(font) => {
                let ([columns, rows], across) = (font.form.cells, font.form.columns);
                for (index, tile) in font.tiles.tiles().chunks(1).enumerate() {
                    let (glyph, at) = (index / font.glyph_tiles(), index % font.glyph_tiles());
                    let (column, row) = (glyph % across * columns + at % columns, glyph / across * rows + at / columns);
                    self.cell(&mut canvas, tile, self.first_line << 13, column * 8, row * 8);
                }
            }
        }
        canvas
    }

    fn cell(&self, canvas: &mut Canvas, tiles: &[Tile], cell: u16, left: usize, top: usize) {
        let (tile, colors) = (&tiles[usize::from(cell & 0x7FF)], &self.colors[usize::from(cell >> 13 & 3)]);
        for (x, y) in (0..64).map(|at| (at % 8, at / 8)) {
            match flipped_pixel(tile, cell, x, y) {
                0 => {}
                entry => canvas.set(left + x, top + y, colors[usize::from(entry)]),
            }
        }
    }

    fn sheet(&self, canvas: &mut Canvas, sheet: &PackedSheet) {
        let form = &sheet.form;
        for (index, frame) in sheet.frames.iter().enumerate() {
            let (left, top) = (index % form.columns * form.width, index / form.columns * form.height);
            let tiles = sheet.runs[frame.run].tiles();
            for piece in &frame.pieces {
                let rows = piece.height() / 8;
                for at in 0..piece.width() / 8 * rows {
                    let (x, y) = (piece.x as u16 + at / rows * 8, piece.y as u16 + at % rows * 8);
                    self.cell(canvas, &tiles, piece.cell + at, left + usize::from(x), top + usize::from(y));
                }
            }
        }
    }

    fn map(&self, canvas: &mut Canvas, map: &PackedMap) {
        let mut tiles = map.tiles.tiles();
        let planes = map.planes.iter().map(|plane| {
            let loader = plane.pages.as_ref().map(|pages| pages.loader());
            (plane.cells.view(), plane.scroll.margin.map(|pixels| pixels / 8), loader)
        });
        let planes: Vec<_> = planes.collect();
        let mut cells = vec![0; canvas.width.div_ceil(8)];
        for row in 0..canvas.height.div_ceil(8) {
            for (priority, (grid, [left, top], loader)) in
                [0, PRIORITY].into_iter().flat_map(|bit| planes.iter().map(move |plane| (bit, plane)))
            {
                let shown = usize::from(grid.columns() - left) * usize::from(top + (row as u16) < grid.rows());
                grid.read_row(*left, top + row as u16, 0, &mut cells);
                for (column, &cell) in
                    cells.iter().take(shown).enumerate().filter(|(_, cell)| **cell & PRIORITY == priority)
                {
                    loader.iter().for_each(|load| load(left + column as u16, top + row as u16, &mut tiles));
                    self.cell(canvas, &tiles, cell, column * 8, row * 8);
                }
            }
        }
    }
}
