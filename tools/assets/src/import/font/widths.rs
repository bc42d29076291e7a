//! Gives each glyph of a proportional font its own width.

use super::too_large;
use crate::error::{Error, Result};
use crate::limits;
use crate::manifest::FontSpec;
use crate::picture::{CLEAR, Canvas, Rgba, is_opaque};

/// The ordinary space, and two at which lines do not break.
const SPACES: [char; 3] = [' ', '\u{A0}', '\u{202F}'];

/// Cuts each glyph to its advance, and centres it in whole cells from top to bottom. It adds the spaces and the arrows
/// of menus and dialogue, unless the font has its own.
pub fn fit(
    glyphs: Vec<(char, Canvas)>,
    advances: Option<&[usize]>,
    spec: &FontSpec,
    color: Rgba,
) -> Result<Vec<(char, Canvas)>> {
    limits::check("glyphs", glyphs.len(), limits::PROPORTIONAL_GLYPHS).map_err(too_large)?;
    let Canvas { width, height, .. } = glyphs[0].1;
    if width.max(height) > limits::PROPORTIONAL_SIDE {
        let most = limits::PROPORTIONAL_SIDE;
        let cause =
            format!("its glyphs are {width}x{height} pixels, and a proportional font's are up to {most}x{most}");
        return Err(Error::new(cause).fix("use a smaller font, or set `proportional = false`"));
    }
    if advances.is_none() && glyphs.iter().all(|(_, glyph)| glyph.pixels.iter().all(|&pixel| is_opaque(pixel))) {
        let fix = "name the colour behind the glyphs, as in `transparent = \"#000000\"`";
        return Err(Error::new("it has no transparent pixels, by which to find the widths of its glyphs").fix(fix));
    }

    let spacing = spec.spacing.map_or(usize::from(advances.is_none()), |pixels| pixels.0);
    let own_space = glyphs.iter().zip(advances.unwrap_or(&[])).find(|((character, _), _)| *character == ' ');
    let space = spec.space.map(|pixels| pixels.0).or(own_space.map(|(_, advance)| advance + spacing));
    let space = space.unwrap_or(width.div_ceil(3)).max(1);
    let (line, top) = (height.next_multiple_of(8), (height.next_multiple_of(8) - height) / 2);
    let mut fitted = Vec::new();
    for (index, (character, glyph)) in glyphs.iter().enumerate() {
        let has_ink = |&x: &usize| (0..height).any(|y| is_opaque(glyph.get(x, y)));
        let (left, advance) = match (advances, (0..width).find(has_ink).zip((0..width).rfind(has_ink))) {
            (_, None) if *character == ' ' => (0, space),
            (Some(advances), _) => (0, (advances[index] + spacing).max(1)),
            (None, Some((first, last))) => (first, last + 1 - first + spacing),
            (None, None) => (0, space),
        };
        let pixel = |x: usize, y: usize| y.checked_sub(top).map_or(CLEAR, |y| glyph.get(left + x, y));
        fitted.push((*character, Canvas::from_fn(advance, line, pixel)));
    }

    let arrow = |shape: fn(usize, usize) -> bool| {
        Canvas::from_fn(8, line, |x, y| if shape(x, (y + 4).wrapping_sub(line / 2)) { color } else { CLEAR })
    };
    let arrows = [
        ('►', arrow(|x, y| x >= 1 && y < 7 && x - 1 + y.abs_diff(3) < 4)),
        ('▼', arrow(|x, y| (2..6).contains(&y) && y - 2 + x.abs_diff(3) < 4)),
    ];
    for (character, glyph) in SPACES.map(|character| (character, Canvas::new(space, line))).into_iter().chain(arrows) {
        if !glyphs.iter().any(|(own, _)| *own == character) {
            fitted.push((character, glyph));
        }
    }
    Ok(fitted)
}
