use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use unicode_normalization::UnicodeNormalization;

use super::mosaic::tile_at;
use super::{Form, Importer};
use crate::color::{Art, Drawing, Original, Purpose};
use crate::error::{Error, Result};
use crate::limits;
use crate::manifest::FontSpec;
use crate::picture::Area;

#[derive(Serialize, Deserialize)]
pub struct FontForm {
    /// A glyph's width and height in cells.
    pub cells: [usize; 2],
    /// How many glyphs lie side by side in the source.
    pub columns: usize,
    /// A first character, a count and a first glyph.
    pub ranges: Vec<(char, u16, u16)>,
    pub stand_in: u16,
}

impl Importer<'_> {
    pub(super) fn font(&mut self, spec: &FontSpec) -> Result<(Art, Form)> {
        let picture = self.picture(Purpose::Cutout)?;
        let [width, height] = spec.glyph.map_or([8, 8], |size| size.map(|len| len.0));
        let (columns, cells) = (picture.width() / width, [width.div_ceil(8), height.div_ceil(8)]);
        let room = columns * (picture.height() / height);
        let characters: Vec<char> = match &spec.characters {
            Some(text) => text.nfc().filter(|&character| character != '\n').collect(),
            None => (' '..=char::MAX).take(room).collect(),
        };
        if characters.is_empty() || characters.len() > room {
            let cause =
                format!("it has room for {room} glyphs of {width}x{height}, for {} characters", characters.len());
            return Err(Error::new(cause).fix("check `glyph` and `characters`"));
        }
        limits::check("tiles", characters.len() * cells[0] * cells[1], limits::DISTINCT_TILES)?;

        // A character that is listed again, as a space is for a gap in the picture, keeps its first glyph.
        let mut glyphs = BTreeMap::new();
        let mut tiles = Vec::new();
        for (glyph, &character) in characters.iter().enumerate() {
            glyphs.entry(character).or_insert(glyph as u16);
            let (x, top) = (glyph % columns * width, glyph / columns * height);
            for y in (0..height).step_by(8) {
                let band = picture.crop(Area { x, y: top + y, width, height: (height - y).min(8) });
                tiles.extend((0..cells[0]).map(|column| tile_at(&band, column)));
            }
        }
        let stand_in = match spec.stand_in {
            None => glyphs.get(&'?').copied().unwrap_or(0),
            Some(character) => *glyphs.get(&character).ok_or_else(|| {
                Error::new(format!("the `stand_in` {character:?} is not one of its characters"))
                    .fix("choose one that is")
            })?,
        };

        let whole = Area { x: 0, y: 0, width: picture.width(), height: picture.height() };
        let pixel = |x, y| picture.get(x, y);
        let original = Original { width: whole.width, height: whole.height, pixel: &pixel, is_flat: self.is_flat() };
        let mut drawing = Drawing::new("font");
        drawing.push(tiles, whole);
        let art = drawing.ink(&self.keying, &original, &mut self.warnings)?;
        Ok((art, Form::Font(FontForm { cells, columns, ranges: ranges(glyphs), stand_in })))
    }
}

fn ranges(glyphs: BTreeMap<char, u16>) -> Vec<(char, u16, u16)> {
    let glyphs = Vec::from_iter(glyphs);
    let runs = glyphs.chunk_by(|a, b| u32::from(a.0) + 1 == u32::from(b.0) && a.1 + 1 == b.1);
    runs.map(|run| (run[0].0, run.len() as u16, run[0].1)).collect()
}
