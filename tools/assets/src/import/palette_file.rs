//! The text formats of palettes: Paint Shop Pro's `.pal` (JASC) and GIMP's `.gpl`.

use crate::error::{Error, Result, quoted};
use crate::files;
use crate::picture::Rgba;

const JASC: &str = "JASC-PAL";
const GIMP: &str = "GIMP Palette";

/// Whether a file starts as one of the two does, in any encoding of text.
pub fn is_one(bytes: &[u8]) -> bool {
    let letters = bytes.iter().take(256).filter(|byte| byte.is_ascii_alphabetic());
    let start: Vec<u8> = letters.map(u8::to_ascii_uppercase).collect();
    start.starts_with(b"JASCPAL") || start.starts_with(b"GIMPPALETTE")
}

pub fn read(bytes: &[u8]) -> Result<Vec<Rgba>> {
    let text = files::text(bytes)?;
    let lines = (1..).zip(text.lines().map(str::trim));
    let mut lines = lines.filter(|(_, line)| !line.is_empty() && !line.starts_with('#'));
    let (number, title) = lines.next().unwrap_or((1, ""));
    let colors: Vec<Rgba> = if title.eq_ignore_ascii_case(JASC) {
        // The version comes first.
        let (number, count) = lines.nth(1).ok_or_else(|| Error::damaged("it ends too early"))?;
        let count: usize = count.parse().map_err(|_| unexpected(number, count, "the number of colours"))?;
        let colors: Vec<Rgba> = lines.map(color).collect::<Result<_>>()?;
        if colors.len() != count {
            let error = Error::damaged(format_args!("it announces {count} colours, and has {}", colors.len()));
            return Err(error.at(format_args!("line {number}")));
        }
        colors
    } else if title.eq_ignore_ascii_case(GIMP) {
        let is_setting = |line: &str| line.starts_with(char::is_alphabetic) && line.contains(':');
        lines.skip_while(|(_, line)| is_setting(line)).map(color).collect::<Result<_>>()?
    } else {
        return Err(unexpected(number, title, &format!("`{JASC}` or `{GIMP}`")));
    };
    if colors.is_empty() {
        return Err(Error::new("the palette has no colours").fix("save it again from its editor"));
    }
    Ok(colors)
}

/// Whatever follows the three levels is an alpha or a name.
fn color((number, line): (usize, &str)) -> Result<Rgba> {
    let mut levels = line.split_whitespace().map(|word| word.parse().ok());
    let mut level = || levels.next().flatten().ok_or_else(|| unexpected(number, line, "three levels from 0 to 255"));
    Ok([level()?, level()?, level()?, 255])
}

fn unexpected(number: usize, line: &str, wanted: &str) -> Error {
    Error::new(format!("expected {wanted}, and found {}", quoted(line)))
        .at(format_args!("line {number}"))
        .fix("mend the line, or save the palette again from its editor")
}
