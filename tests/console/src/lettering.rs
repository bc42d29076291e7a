//! Proportional text as it should look, drawn from a font's source with no help from the packer or the library.

use std::collections::BTreeMap;

use crate::{Art, repository};

/// The `background` of the examples' fonts.
pub const NAVY: [u8; 3] = [0, 0, 2];
/// Their main colour and their `colors`.
const COLORS: [[u8; 3]; 3] = [[7; 3], [7, 6, 2], [3, 4, 5]];

/// Each glyph's advance and pixels.
pub struct Lettering(BTreeMap<char, (i32, Art)>);

impl Lettering {
    /// The examples' `story.bdf`, whose 11 pixels are centred in 16.
    pub fn story() -> Self {
        let file = std::fs::read_to_string(repository("assets/examples/story.bdf")).expect("the font exists");
        let glyph = |entry: &str| {
            let lines = Vec::from_iter(entry.lines());
            let numbers = |line: usize| Vec::from_iter(lines[line].split(' ').skip(1).flat_map(str::parse::<i32>));
            let character = char::from_u32(numbers(1)[0] as u32).expect("it is Unicode");
            let (advance, bounds) = (numbers(3)[0], numbers(4));
            let top = 2 + 9 - bounds[1] - bounds[3];
            let row = |y: i32| u8::from_str_radix(lines[6 + (y - top) as usize], 16).expect("it is a row");
            let is_set = |x: i32, y: i32| (top..top + bounds[1]).contains(&y) && row(y) << x & 0x80 != 0;
            (character, (advance, Art::from_fn(bounds[0], 16, |x, y| is_set(x, y).then_some(COLORS[0]))))
        };
        Self(file.split("STARTCHAR").skip(1).map(glyph).collect())
    }

    /// ASCII from a picture, cut to its ink. Pixels of the colour `clear` are not ink.
    pub fn picture(name: &str, height: i32, clear: Option<[u8; 3]>, spacing: i32) -> Self {
        let sheet = Art::load(name);
        let glyph = |character: char| {
            let frame = sheet.frame(8, height, character as i32 - 32);
            let ink = |x, y| frame.get(x, y).filter(|&color| Some(color) != clear);
            let columns = Vec::from_iter((0..8).filter(|&x| (0..height).any(|y| ink(x, y).is_some())));
            let (left, advance) =
                columns.first().zip(columns.last()).map_or((0, 3), |(a, b)| (*a, b + 1 - a + spacing));
            (character, (advance, Art::from_fn(advance, height, |x, y| ink(left + x, y))))
        };
        Self((' '..='~').map(glyph).collect())
    }

    /// Each glyph of a text with its colour's number, starting in `color`.
    fn glyphs(&self, text: &str, color: &mut usize) -> Vec<(usize, &(i32, Art))> {
        let (mut characters, mut glyphs) = (text.chars(), Vec::new());
        while let Some(character) = characters.next() {
            match (character == '^').then(|| characters.next()).flatten().and_then(|next| next.to_digit(10)) {
                Some(digit) => *color = digit as usize,
                None => {
                    let character = if character == '\u{A0}' { ' ' } else { character };
                    glyphs.push((*color, self.0.get(&character).unwrap_or(&self.0[&'?'])));
                }
            }
        }
        glyphs
    }

    /// In pixels.
    pub fn width(&self, text: &str) -> i32 {
        self.glyphs(text, &mut 0).iter().map(|(_, (advance, _))| advance).sum()
    }

    /// Lines of words that are one space apart, and each no wider than `room`.
    pub fn wrap(&self, text: &str, room: i32) -> Vec<String> {
        let mut lines: Vec<String> = Vec::new();
        for word in text.split(' ') {
            match lines.last_mut().filter(|line| self.width(&format!("{line} {word}")) <= room) {
                Some(line) => *line = format!("{line} {word}"),
                None => lines.push(word.into()),
            }
        }
        lines
    }

    /// Lines that are `pitch` pixels apart. `margin` gives where a line of some width starts.
    pub fn draw(&self, lines: &[impl AsRef<str>], pitch: i32, margin: impl Fn(i32) -> i32) -> Art {
        let (mut pixels, mut color) = (BTreeMap::new(), 0);
        for (number, line) in (0..).zip(lines) {
            let mut left = margin(self.width(line.as_ref()));
            for (color, (advance, glyph)) in self.glyphs(line.as_ref(), &mut color) {
                for (x, y) in (0..*advance).flat_map(|x| (0..16).map(move |y| (x, y))) {
                    let shown = glyph.get(x, y).map(|own| if own == COLORS[0] { COLORS[color] } else { own });
                    pixels.extend(shown.map(|shown| ((left + x, number * pitch + y), shown)));
                }
                left += advance;
            }
        }
        Art::from_fn(512, lines.len() as i32 * pitch, |x, y| pixels.get(&(x, y)).copied())
    }
}

/// A nine-slice picture of 24x24 pixels, stretched to so many cells.
pub fn nine_slice(name: &str, columns: i32, rows: i32) -> Art {
    let frame = Art::load(name);
    let source = |at: i32, cells: i32| {
        at % 8
            + if at < 8 {
                0
            } else if at / 8 == cells - 1 {
                16
            } else {
                8
            }
    };
    Art::from_fn(columns * 8, rows * 8, |x, y| frame.get(source(x, columns), source(y, rows)))
}
