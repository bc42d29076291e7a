//! True-colour pictures whose top 32 rows are a palette, as SGDK has them: four rows of 16 plain tiles.

use super::{Picture, Rgba};
use crate::error::{Error, Result};

const ROWS: usize = 32;
const FIX: &str = "draw four rows of 16 plain tiles at its top left, and the picture below them; or remove the key";

/// The indexed picture that lies below the swatches. Each tile takes the first line that has all its colours.
pub fn apply(picture: &Picture) -> Result<Picture> {
    let (width, height) = (picture.width(), picture.height());
    if width < 16 * 8 || height <= ROWS {
        return Err(Error::new(format!("its {width}x{height} pixels are too few for `swatches`")).fix(FIX));
    }
    let swatch = |column: usize, row: usize| {
        let mut pixels = (0..64).map(|at| picture.get(column * 8 + at % 8, row * 8 + at / 8));
        let first = picture.get(column * 8, row * 8);
        pixels.all(|pixel| pixel == first).then_some(first).ok_or_else(|| {
            let error = Error::new("it has `swatches`, but this tile is not of one colour").fix(FIX);
            error.at(format_args!("tile at ({}, {})", column * 8, row * 8))
        })
    };
    let colors: Vec<Rgba> = (0..64).map(|entry| swatch(entry % 16, entry / 16)).collect::<Result<_>>()?;

    let mut indices = vec![0; width * (height - ROWS)];
    for (left, top) in (ROWS..height).step_by(8).flat_map(|top| (0..width).step_by(8).map(move |left| (left, top))) {
        let places = (top..height.min(top + 8)).flat_map(|y| (left..width.min(left + 8)).map(move |x| (x, y)));
        let index_in = |line: usize, (x, y): (usize, usize)| {
            Some((line * 16 + colors[line * 16..][..16].iter().position(|&color| color == picture.get(x, y))?) as u8)
        };
        let in_line = |line: usize| places.clone().map(|place| index_in(line, place)).collect::<Option<Vec<u8>>>();
        let found = (0..4).find_map(in_line).ok_or_else(|| {
            let error = Error::new("no one row of its `swatches` has all the colours of this tile");
            error.fix("redraw it from one row, or add the colours to a row").at(format_args!("tile at ({left}, {top})"))
        })?;
        places.clone().zip(found).for_each(|((x, y), index)| indices[(y - ROWS) * width + x] = index);
    }

    let mut palette = Vec::from_iter(colors.iter().map(|&[red, green, blue, _]| [red, green, blue, 255]));
    // A 17th swatch is the backdrop.
    if let Some(Ok([red, green, blue, _])) = (width >= 17 * 8).then(|| swatch(16, 0)) {
        palette[0] = [red, green, blue, 255];
    }
    Ok(Picture::indexed(width, indices, palette))
}
