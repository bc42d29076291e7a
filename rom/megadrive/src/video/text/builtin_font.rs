//! The font that is always in video memory: printable ASCII and then a stand-in, from tile 0, which as a space is
//! also the blank tile.

use crate::hw::{self, Memory};

pub const FIRST: u8 = b' ';
pub const TILES: u16 = 96;
const STAND_IN: u16 = TILES - 1;

/// A byte for each row of each glyph, the left pixel highest.
static ROWS: [u8; TILES as usize * 8] = parse(include_bytes!("builtin_font.txt"));

pub fn tile(character: char) -> u16 {
    if matches!(character, ' '..='~') { character as u16 - u16::from(FIRST) } else { STAND_IN }
}

/// Interrupts must be masked.
pub fn load() {
    #[rustfmt::skip]
    static FOUR_PIXELS: [u16; 16] = [
        0x0000, 0x000F, 0x00F0, 0x00FF, 0x0F00, 0x0F0F, 0x0FF0, 0x0FFF,
        0xF000, 0xF00F, 0xF0F0, 0xF0FF, 0xFF00, 0xFF0F, 0xFFF0, 0xFFFF,
    ];
    hw::start_writing(Memory::Video, 0);
    for row in &ROWS {
        hw::write_data(FOUR_PIXELS[usize::from(row >> 4)]);
        hw::write_data(FOUR_PIXELS[usize::from(row & 15)]);
    }
}

/// The drawing has bands of 16 glyphs, each 5 by 8 pixels of `#` and `.`; all else in it is ignored.
const fn parse(mut drawing: &[u8]) -> [u8; TILES as usize * 8] {
    let mut rows = [0; TILES as usize * 8];
    let (mut pixels, mut thin) = (0, 0u8);
    while let [byte, rest @ ..] = drawing {
        drawing = rest;
        if !matches!(byte, b'#' | b'.') {
            continue;
        }
        thin = thin << 1 | (*byte == b'#') as u8;
        pixels += 1;
        if pixels % 5 == 0 {
            let (line, place) = ((pixels / 5 - 1) / 16, (pixels / 5 - 1) % 16);
            // A television smears thin strokes, so each is doubled where that closes no gap.
            thin <<= 2;
            rows[(line / 8 * 16 + place) * 8 + line % 8] = thin | (thin >> 1 & !(thin << 1));
            thin = 0;
        }
    }
    assert!(pixels == rows.len() * 5, "the drawing of the font has the wrong size");
    rows
}
