use std::path::Path;

use super::{palette_file, read_picture};
use crate::aseprite::Document;
use crate::color::{Color, ColorOptions, Keying, Ramp};
use crate::error::{Error, Result};
use crate::files::Sources;
use crate::manifest::{PaletteSpec, Transparent};
use crate::picture::{Picture, Rgba, is_opaque};

/// The entries of a named palette, from entry 0. `file` is its `file` key, resolved.
pub fn palette(spec: &PaletteSpec, file: Option<&Path>, ramp: Ramp, sources: &mut Sources) -> Result<Vec<Color>> {
    let colors: Vec<Rgba> = match (file, &spec.colors) {
        (None, Some(colors)) if (1..=16).contains(&colors.len()) && spec.first.is_none() => {
            colors.iter().map(|color| [color.0[0], color.0[1], color.0[2], 255]).collect()
        }
        (Some(file), None) => {
            let first = spec.first.map_or(0, |first| first.0);
            let colors = file_colors(&sources.read(file)?).map_err(|error| error.in_file(file))?;
            if first >= colors.len() {
                let cause = format!("it has {} colours, and entry {first} is asked for", colors.len());
                return Err(Error::new(cause).in_file(file).fix("lower `first`"));
            }
            colors[first..].iter().copied().take(16).collect()
        }
        _ => {
            let cause = "a palette takes either 1 to 16 `colors`, or a `file` and perhaps its `first` entry";
            return Err(Error::new(cause).fix("give one of the two"));
        }
    };
    Ok(colors.into_iter().map(|color| ramp.color(color)).collect())
}

/// The file's palette or, for a true-colour swatch, its colours in the order in which they first appear.
fn file_colors(bytes: &[u8]) -> Result<Vec<Rgba>> {
    if Document::is_one(bytes) {
        return Ok(Document::read(bytes)?.frames.swap_remove(0).palette);
    }
    if palette_file::is_one(bytes) {
        return palette_file::read(bytes);
    }
    let options = ColorOptions { transparent: Some(Transparent::Nothing), ..ColorOptions::default() };
    let picture = read_picture(bytes, &[], &mut Keying::new(&options), None);
    match picture.map_err(|error| error.note("a palette's file is a picture, a JASC `.pal` or a GIMP `.gpl`"))? {
        Picture::Indexed { palette, .. } => Ok(palette),
        Picture::Direct(canvas) => {
            let mut seen = std::collections::HashSet::new();
            let colors = canvas.pixels.iter().map(|&pixel| if is_opaque(pixel) { pixel } else { [0; 4] });
            Ok(colors.filter(|&color| seen.insert(color)).take(256).collect())
        }
    }
}
