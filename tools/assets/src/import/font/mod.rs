//! Fonts, from a picture of glyphs in a grid or from a BDF file.

mod bdf;
mod widths;

use std::collections::{BTreeMap, BTreeSet};

pub use bdf::is_one as is_bdf;
use mega_formats::glyphs::INKS;
use serde::{Deserialize, Serialize};
use unicode_normalization::UnicodeNormalization;

use super::mosaic::tile_at;
use super::{Form, Importer};
use crate::color::{Art, Drawing, Original, RgbaTile};
use crate::error::{Error, Result};
use crate::limits;
use crate::manifest::{FontSpec, HexColor};
use crate::picture::{Area, CLEAR, Canvas, Picture, Rgba, is_opaque};

#[derive(Serialize, Deserialize)]
pub struct FontForm {
    /// A glyph's width and height in cells.
    pub cells: [usize; 2],
    /// How many glyphs lie side by side in the source.
    pub columns: usize,
    /// A first character, a count and a first glyph.
    pub ranges: Vec<(char, u16, u16)>,
    pub stand_in: u16,
    /// Each glyph's advance, if the font is proportional. Its last tile is then no glyph's: see [`swatches`].
    pub advances: Option<Vec<u8>>,
}

impl FontForm {
    /// Each character that it has, and its glyph.
    pub fn glyphs(&self) -> impl Iterator<Item = (char, u16)> {
        self.ranges.iter().flat_map(|&(first, count, glyph)| (first..=char::MAX).zip(glyph..glyph + count))
    }
}

/// Glyphs as their file has them.
struct Sheet {
    picture: Picture,
    /// Of each glyph's place in the picture.
    size: [usize; 2],
    characters: Vec<char>,
    /// If the file gives them.
    advances: Option<Vec<usize>>,
}

impl Sheet {
    fn columns(&self) -> usize {
        self.picture.width() / self.size[0]
    }

    fn glyph(&self, index: usize) -> Canvas {
        let ([width, height], columns) = (self.size, self.columns());
        self.picture.crop(Area { x: index % columns * width, y: index / columns * height, width, height })
    }
}

fn rgba(HexColor([red, green, blue]): HexColor) -> Rgba {
    [red, green, blue, 255]
}

impl Importer<'_> {
    pub(super) fn font(&mut self, spec: &FontSpec) -> Result<(Art, Form)> {
        let is_bdf = is_bdf(self.bytes);
        let is_proportional = spec.proportional.unwrap_or(is_bdf);
        check_keys(spec, is_bdf, is_proportional)?;
        let listed = spec.characters.as_ref().map(|text| text.nfc().filter(|&character| character != '\n').collect());
        let sheet = if is_bdf {
            self.keying.allow_direct()?;
            bdf::read(self.bytes, listed, spec.color.map_or([255; 4], rgba), &mut self.warnings)?
        } else {
            self.grid(spec, listed)?
        };

        let mut glyphs =
            Vec::from_iter((0..sheet.characters.len()).map(|index| (sheet.characters[index], sheet.glyph(index))));
        let (mut size, mut advances, mut last_tile) = (sheet.size, None, None);
        if is_proportional {
            let color = main_color(spec, &glyphs)?;
            glyphs = widths::fit(glyphs, sheet.advances.as_deref(), spec, color)?;
            size = [glyphs.iter().map(|(_, glyph)| glyph.width).max().unwrap_or(1), glyphs[0].1.height];
            advances = Some(glyphs.iter().map(|(_, glyph)| glyph.width as u8).collect());
            last_tile = Some(swatches(spec, color));
        }
        let cells = size.map(|pixels| pixels.div_ceil(8));
        limits::check("tiles", glyphs.len() * cells[0] * cells[1], limits::DISTINCT_TILES).map_err(too_large)?;

        // A character that is listed again, as a space is for a gap in the picture, keeps its first glyph.
        let (mut numbers, mut tiles) = (BTreeMap::new(), Vec::new());
        for (number, (character, glyph)) in glyphs.iter().enumerate() {
            numbers.entry(*character).or_insert(number as u16);
            for top in (0..size[1]).step_by(8) {
                let band = Canvas::from_fn(cells[0] * 8, 8, |x, y| glyph.get(x, top + y));
                tiles.extend((0..cells[0]).map(|column| tile_at(&band, column)));
            }
        }
        if let Some(background) = spec.background.filter(|_| !is_proportional) {
            let pixels = tiles.as_flattened_mut().as_flattened_mut().iter_mut();
            pixels.filter(|pixel| !is_opaque(**pixel)).for_each(|pixel| *pixel = rgba(background));
        }
        let stand_in = match spec.stand_in {
            None => numbers.get(&'?').copied().unwrap_or(0),
            Some(character) => *numbers.get(&character).ok_or_else(|| {
                Error::new(format!("the `stand_in` {character:?} is not one of its characters"))
                    .fix("choose one that is")
            })?,
        };

        let whole = sheet.picture.whole();
        let pixel = |x, y| sheet.picture.get(x, y);
        let original = Original { width: whole.width, height: whole.height, pixel: &pixel, is_flat: self.is_flat() };
        let mut drawing = Drawing::new("font");
        drawing.push(tiles.into_iter().chain(last_tile), whole);
        let art = drawing.ink(&self.keying, &original, &mut self.warnings)?;
        Ok((art, Form::Font(FontForm { cells, columns: sheet.columns(), ranges: ranges(numbers), stand_in, advances })))
    }

    fn grid(&mut self, spec: &FontSpec, listed: Option<Vec<char>>) -> Result<Sheet> {
        let picture = self.picture()?;
        let size @ [width, height] = spec.glyph.map_or([8, 8], |size| size.map(|len| len.0));
        let room = picture.width() / width * (picture.height() / height);
        let characters = listed.unwrap_or_else(|| (' '..=char::MAX).take(room).collect());
        if characters.is_empty() || characters.len() > room {
            let cause =
                format!("it has room for {room} glyphs of {width}x{height}, for {} characters", characters.len());
            return Err(Error::new(cause).fix("check `glyph` and `characters`"));
        }
        limits::check("tiles", characters.len() * width.div_ceil(8) * height.div_ceil(8), limits::DISTINCT_TILES)?;
        Ok(Sheet { picture, size, characters, advances: None })
    }
}

fn too_large(error: Error) -> Error {
    error.fix("list the characters that the game needs in `characters`")
}

/// Refuses keys that would have no effect.
fn check_keys(spec: &FontSpec, is_bdf: bool, is_proportional: bool) -> Result<()> {
    let first_set = |keys: &[(&'static str, bool)]| keys.iter().find(|key| key.1).map(|key| key.0);
    let colors = [("color", spec.color.is_some()), ("colors", !spec.colors.is_empty())];
    let of_proportional = [
        ("spacing", spec.spacing.is_some()),
        ("space", spec.space.is_some()),
        ("line_gap", spec.line_gap.is_some()),
        ("color", spec.color.is_some() && !is_bdf),
        colors[1],
    ];
    let of_pictures =
        [("glyph", spec.glyph.is_some()), ("hide", !spec.hide.is_empty()), ("transparent", spec.transparent.is_some())];
    let (cause, fix) = if let Some(key) = first_set(&of_proportional).filter(|_| !is_proportional) {
        (format!("`{key}` is for proportional fonts"), "add `proportional = true`, or remove the key")
    } else if let Some(key) = first_set(&of_pictures).filter(|_| is_bdf) {
        (format!("`{key}` is for pictures, and this is a BDF file"), "remove the key")
    } else if spec.cache.is_some() && is_proportional {
        ("a proportional font has no `cache`".into(), "remove the key, or set `proportional = false`")
    } else if let Some(key) = first_set(&[colors[0], colors[1], ("background", spec.background.is_some())])
        && (spec.keep_order || spec.indices_only)
    {
        (
            format!("`{key}` adds a colour, but the picture's own palette is kept"),
            "remove `keep_order` and `indices_only`",
        )
    } else if spec.colors.len() >= usize::from(INKS) {
        (format!("it has {} `colors`, and text can name {}", spec.colors.len(), INKS - 1), "remove some")
    } else {
        return Ok(());
    };
    Err(Error::new(cause).fix(fix))
}

/// The colour of the letters themselves, as against an outline or a shadow.
fn main_color(spec: &FontSpec, glyphs: &[(char, Canvas)]) -> Result<Rgba> {
    let pixels = glyphs.iter().flat_map(|(_, glyph)| &glyph.pixels);
    let colors = BTreeSet::from_iter(pixels.copied().filter(|&pixel| is_opaque(pixel)));
    let brightness = |&[red, green, blue, _]: &Rgba| 3 * u32::from(red) + 6 * u32::from(green) + u32::from(blue);
    match spec.color {
        None => colors.into_iter().max_by_key(brightness).ok_or_else(|| {
            Error::new("all of its glyphs are blank").fix("check `glyph`, `characters` and `transparent`")
        }),
        Some(HexColor(wanted)) => colors.into_iter().find(|color| color[..3] == wanted).ok_or_else(|| {
            Error::new("no glyph has its `color`").fix("name the colour that the letters have in the picture")
        }),
    }
}

/// A tile whose pixels are the background, the main colour and then the `colors`. It gets them their palette entries.
fn swatches(spec: &FontSpec, main: Rgba) -> RgbaTile {
    let colors = [spec.background.map_or(CLEAR, rgba), main].into_iter().chain(spec.colors.iter().copied().map(rgba));
    let mut tile = [[CLEAR; 8]; 8];
    tile.as_flattened_mut().iter_mut().zip(colors).for_each(|(pixel, color)| *pixel = color);
    tile
}

fn ranges(glyphs: BTreeMap<char, u16>) -> Vec<(char, u16, u16)> {
    let glyphs = Vec::from_iter(glyphs);
    let runs = glyphs.chunk_by(|a, b| u32::from(a.0) + 1 == u32::from(b.0) && a.1 + 1 == b.1);
    runs.map(|run| (run[0].0, run.len() as u16, run[0].1)).collect()
}
