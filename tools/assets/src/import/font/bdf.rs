//! Adobe's Glyph Bitmap Distribution Format.

use std::collections::BTreeMap;

use encoding_rs::Encoding;

use super::{Sheet, too_large};
use crate::error::{Error, Result, quoted};
use crate::limits;
use crate::picture::{Canvas, Picture, Rgba};

/// The glyphs in a row of the sheet.
const COLUMNS: usize = 32;

pub fn is_one(bytes: &[u8]) -> bool {
    let start = encoding_rs::UTF_8.decode(&bytes[..bytes.len().min(256)]).0;
    ["STARTFONT", "COMMENT"].iter().any(|keyword| start.trim_start().starts_with(keyword))
}

#[derive(Default)]
struct Font<'a> {
    /// Width, height, and the place of the bottom left corner.
    bounds: Option<[i32; 4]>,
    ascent: Option<i32>,
    descent: Option<i32>,
    /// For glyphs that give none.
    advance: Option<i32>,
    /// The registry and the encoding.
    charset: [&'a str; 2],
    glyphs: Vec<Glyph<'a>>,
}

struct Glyph<'a> {
    /// Negative if it has no character.
    code: i32,
    advance: i32,
    bounds: [i32; 4],
    /// In hexadecimal, each long enough.
    rows: Vec<&'a str>,
}

/// The lines that say anything, each as its keyword and the rest.
struct Lines<'a> {
    lines: std::str::Lines<'a>,
    number: usize,
}

impl<'a> Lines<'a> {
    fn next(&mut self) -> Result<(&'a str, &'a str)> {
        for line in self.lines.by_ref().map(str::trim) {
            self.number += 1;
            let (keyword, rest) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
            if !matches!(keyword, "" | "COMMENT") {
                return Ok((keyword, rest.trim_start()));
            }
        }
        Err(Error::damaged("it ends before `ENDFONT`"))
    }
}

fn numbers<const N: usize>(keyword: &str, text: &str, most: i32) -> Result<[i32; N]> {
    let parsed = text.split_whitespace().take(N).map_while(|word| word.trim_matches('"').parse().ok());
    let parsed = Vec::from_iter(parsed.filter(|number| (-most..=most).contains(number)));
    let needs = if N == 1 { "a whole number".into() } else { format!("{N} whole numbers") };
    parsed
        .try_into()
        .map_err(|_| Error::damaged(format_args!("`{keyword}` needs {needs} up to {most}, not {}", quoted(text))))
}

fn pixels<const N: usize>(keyword: &str, text: &str) -> Result<[i32; N]> {
    numbers(keyword, text, limits::FRAME_SIDE as i32)
}

fn parse<'a>(lines: &mut Lines<'a>) -> Result<Font<'a>> {
    let mut font = Font::default();
    loop {
        match lines.next()? {
            (keyword @ "FONTBOUNDINGBOX", rest) => font.bounds = Some(pixels(keyword, rest)?),
            (keyword @ "FONT_ASCENT", rest) => font.ascent = Some(pixels::<1>(keyword, rest)?[0]),
            (keyword @ "FONT_DESCENT", rest) => font.descent = Some(pixels::<1>(keyword, rest)?[0]),
            (keyword @ "DWIDTH", rest) => font.advance = Some(pixels::<1>(keyword, rest)?[0]),
            ("CHARSET_REGISTRY", rest) => font.charset[0] = rest.trim_matches('"'),
            ("CHARSET_ENCODING", rest) => font.charset[1] = rest.trim_matches('"'),
            ("BITS_PER_PIXEL", depth) if depth != "1" => return Err(grey_levels()),
            ("SIZE", rest) if rest.split_whitespace().nth(3).is_some_and(|depth| depth != "1") => {
                return Err(grey_levels());
            }
            ("STARTCHAR", _) => font.glyphs.push(glyph(lines, font.advance)?),
            (keyword @ ("BITMAP" | "ENDCHAR"), _) => {
                return Err(Error::damaged(format_args!("`{keyword}` follows no `STARTCHAR`")));
            }
            ("ENDFONT", _) => return Ok(font),
            _ => {}
        }
    }
}

fn grey_levels() -> Error {
    Error::new("it has grey levels").fix("export it with one bit for each pixel")
}

fn glyph<'a>(lines: &mut Lines<'a>, mut advance: Option<i32>) -> Result<Glyph<'a>> {
    let (mut code, mut bounds, mut rows, mut is_bitmap) = (None, None, Vec::new(), false);
    let lacks = |keyword| Error::damaged(format_args!("this glyph has no `{keyword}`"));
    loop {
        match lines.next()? {
            ("ENDCHAR", _) => break,
            ("STARTCHAR" | "ENDFONT", _) => return Err(Error::damaged("the glyph before this line has no `ENDCHAR`")),
            (row, rest) if is_bitmap => {
                let [width, ..]: [i32; 4] = bounds.ok_or_else(|| lacks("BBX"))?;
                if !rest.is_empty() || row.len() as i32 * 4 < width || !row.bytes().all(|byte| byte.is_ascii_hexdigit())
                {
                    let row = quoted(format!("{row} {rest}").trim_end());
                    return Err(Error::damaged(format_args!("{row} is not a row of {width} pixels in hexadecimal")));
                }
                rows.push(row);
            }
            (keyword @ "ENCODING", rest) => code = Some(numbers::<1>(keyword, rest, char::MAX as i32)?[0]),
            (keyword @ "DWIDTH", rest) => advance = Some(pixels::<1>(keyword, rest)?[0]),
            (keyword @ "BBX", rest) => bounds = Some(pixels(keyword, rest)?),
            ("BITMAP", _) => is_bitmap = true,
            _ => {}
        }
    }
    let bounds @ [width, height, ..] = bounds.ok_or_else(|| lacks("BBX"))?;
    if width < 0 || width > 0 && rows.len() as i32 != height {
        return Err(Error::damaged(format_args!("this glyph is {width}x{height} pixels, and has {} rows", rows.len())));
    }
    Ok(Glyph {
        code: code.ok_or_else(|| lacks("ENCODING"))?,
        advance: advance.ok_or_else(|| lacks("DWIDTH"))?,
        bounds,
        rows,
    })
}

impl Glyph<'_> {
    /// Each pixel that is set, counted right from the pen and down from the baseline.
    fn ink(&self) -> impl Iterator<Item = (i32, i32)> {
        let [width, height, left, bottom] = self.bounds;
        (0..).zip(&self.rows).flat_map(move |(y, row)| {
            let digit = |x: i32| char::from(row.as_bytes()[x as usize / 4]).to_digit(16).unwrap_or(0);
            (0..width).filter(move |&x| digit(x) << (x % 4) & 8 != 0).map(move |x| (left + x, y - height - bottom))
        })
    }

    /// Where it starts, and its advance. Glyphs never overlap, so one that overhangs gets more room.
    fn extent(&self) -> (i32, usize) {
        let (left, right) =
            self.ink().fold((0, self.advance.max(0)), |(left, right), (x, _)| (left.min(x), right.max(x + 1)));
        (left, (right - left) as usize)
    }
}

impl Font<'_> {
    /// The glyphs by their characters, less control characters.
    fn by_character(&self) -> Result<BTreeMap<char, &Glyph<'_>>> {
        let label = self.charset.join("-").to_ascii_lowercase();
        let is = |starts: &[&str]| starts.iter().any(|start| label.starts_with(start));
        // The fonts of East Asia number their glyphs as EUC does, but without the top bit of each byte.
        let (encoding, top_bits) = match () {
            () if is(&["-", "iso10646", "unicode", "fontspecific"]) || label == "iso8859-1" => (None, 0),
            () if is(&["jisx0208"]) => (Some(encoding_rs::EUC_JP), 0x8080),
            () if is(&["jisx0201"]) => (Some(encoding_rs::SHIFT_JIS), 0),
            () if is(&["gb2312"]) => (Some(encoding_rs::GBK), 0x8080),
            () if is(&["ksc5601", "ksx1001"]) => (Some(encoding_rs::EUC_KR), 0x8080),
            () if is(&["big5"]) => (Some(encoding_rs::BIG5), 0),
            () => match Encoding::for_label(label.trim_start_matches("microsoft-").as_bytes()) {
                None if self.glyphs.iter().any(|glyph| glyph.code > 127) => {
                    let cause = format!("its character set {} is not known", quoted(&self.charset.join("-")));
                    return Err(Error::new(cause).fix("convert it to ISO10646-1, which is Unicode"));
                }
                encoding => (encoding, 0),
            },
        };
        let character = |code: u32| {
            let Some(encoding) = encoding else { return char::from_u32(code) };
            let bytes = u16::try_from(if code > 0xFF { code | top_bits } else { code }).ok()?.to_be_bytes();
            let bytes = &bytes[usize::from(code <= 0xFF)..];
            encoding.decode_without_bom_handling_and_without_replacement(bytes)?.parse().ok()
        };
        let glyphs =
            self.glyphs.iter().rev().filter_map(|glyph| Some((character(glyph.code.try_into().ok()?)?, glyph)));
        Ok(glyphs.filter(|(character, _)| !character.is_control()).collect())
    }
}

/// Draws the `listed` characters, or all, in one colour.
pub(super) fn read(bytes: &[u8], listed: Option<Vec<char>>, color: Rgba, warnings: &mut Vec<String>) -> Result<Sheet> {
    // Only names and comments may be other than ASCII, and old fonts have those in any encoding.
    let text = encoding_rs::UTF_8.decode(bytes).0.replace("\r\n", "\n").replace('\r', "\n");
    let mut lines = Lines { lines: text.lines(), number: 0 };
    let font = parse(&mut lines).map_err(|error| error.at(format_args!("line {}", lines.number)))?;
    let mut glyphs = font.by_character()?;
    if let Some(listed) = listed {
        if let Some(missing) = listed.iter().find(|&character| *character != ' ' && !glyphs.contains_key(character)) {
            let cause = format!("it has no glyph for {missing:?}, U+{:04X}", u32::from(*missing));
            return Err(Error::new(cause).fix("draw it, or remove it from `characters`"));
        }
        let listed = std::collections::BTreeSet::from_iter(listed);
        glyphs.retain(|character, _| *character == ' ' || listed.contains(character));
    }

    let ascent = font.ascent.or(font.bounds.map(|[_, height, _, bottom]| height + bottom));
    let descent = font.descent.or(font.bounds.map(|[.., bottom]| -bottom));
    let (ascent, descent) = ascent.zip(descent).ok_or_else(|| Error::damaged("it has no `FONTBOUNDINGBOX`"))?;
    if glyphs.is_empty() || ascent + descent <= 0 {
        return Err(Error::new("it has no glyphs with a character and a height").fix("check it in a font editor"));
    }
    let advances = Vec::from_iter(glyphs.values().map(|glyph| glyph.extent().1));
    let (width, height) =
        (advances.iter().copied().fold(1, usize::max), ((ascent + descent) as usize).next_multiple_of(8));
    limits::check("tiles", glyphs.len() * width.div_ceil(8) * height / 8, limits::DISTINCT_TILES).map_err(too_large)?;

    let baseline = ascent + (height as i32 - ascent - descent) / 2;
    let mut picture = Canvas::new(width * COLUMNS, height * glyphs.len().div_ceil(COLUMNS));
    let mut cut = Vec::new();
    for (index, (&character, glyph)) in glyphs.iter().enumerate() {
        let left = glyph.extent().0;
        for (x, y) in glyph.ink().map(|(x, y)| ((x - left) as usize, baseline + y)) {
            if (0..height as i32).contains(&y) {
                picture.set(index % COLUMNS * width + x, index / COLUMNS * height + y as usize, color);
            } else if cut.last() != Some(&character) {
                cut.push(character);
            }
        }
    }
    if !cut.is_empty() {
        let cut = quoted(&String::from_iter(cut));
        warnings.push(format!(
            "the glyphs {cut} are cut to the line's {height} pixels; raise `FONT_ASCENT` or `FONT_DESCENT`"
        ));
    }
    let characters = glyphs.into_keys().collect();
    Ok(Sheet { picture: Picture::Direct(picture), size: [width, height], characters, advances: Some(advances) })
}
