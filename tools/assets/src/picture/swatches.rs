//! True-colour pictures whose top 32 rows are a palette, as SGDK has them: four rows of 16 plain tiles.

use super::{Picture, Rgba};
use crate::error::Error;

/// The rows of pixels that they take.
pub const ROWS: usize = 32;
const FIX: &str = "draw four rows of 16 plain tiles at its top left, and the picture below them; or remove the key";

/// The 64 colours and the backdrop, or the corner of the first tile that is not plain. `pixel` is given an x and a y.
pub fn read(pixel: impl Fn(usize, usize) -> Option<Rgba>) -> Result<(Vec<Rgba>, Rgba), (usize, usize)> {
    let swatch = |x: usize, y: usize| {
        pixel(x, y).filter(|&first| (1..64).all(|at| pixel(x + at % 8, y + at / 8) == Some(first))).ok_or((x, y))
    };
    let colors: Vec<Rgba> = (0..64).map(|entry| swatch(entry % 16 * 8, entry / 16 * 8)).collect::<Result<_, _>>()?;
    // It is a 17th swatch, if the first row has one.
    let backdrop = swatch(16 * 8, 0).unwrap_or(colors[0]);
    Ok((colors, backdrop))
}

/// The indexed picture that lies below the swatches. Each tile takes the first line that has all its colours.
pub(crate) fn apply(picture: &Picture) -> Result<Picture, Error> {
    let (width, height) = (picture.width(), picture.height());
    if width < 16 * 8 || height <= ROWS {
        return Err(Error::new(format!("its {width}x{height} pixels are too few for `swatches`")).fix(FIX));
    }
    let (colors, backdrop) = read(|x, y| (x < width).then(|| picture.get(x, y))).map_err(|(x, y)| {
        let error = Error::new("it has `swatches`, but this tile is not of one colour").fix(FIX);
        error.at(format_args!("tile at ({x}, {y})"))
    })?;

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

    let palette = [backdrop].into_iter().chain(colors.into_iter().skip(1));
    Ok(Picture::indexed(width, indices, palette.map(|[red, green, blue, _]| [red, green, blue, 255]).collect()))
}
