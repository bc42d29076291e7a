//! The font that is always in VRAM: printable ASCII and then a stand-in, from tile 0, which as a space is
//! also the blank tile.

use crate::formats::{CharRange, Font, FontData, Palette};
use crate::hw::{self, Memory, Source};
use crate::video::chip::direct::write_now;

pub const FIRST: u8 = b' ';
pub const TILES: u16 = 96;
const STAND_IN: u16 = TILES - 1;

/// A byte for each row of each glyph, the left pixel highest.
static ROWS: [u8; TILES as usize * 8] = parse(include_bytes!("builtin_font.txt"));

/// For copies in other colours, whose tiles are made from the rows.
pub static FONT: Font = Font {
    columns: 1,
    rows: 1,
    ranges: &[CharRange { first: FIRST as char, count: STAND_IN, glyph: 0 }],
    stand_in: STAND_IN,
    cached_glyphs: 0,
    data: &FontData { tiles: &[], palette: Palette { colors: [0; 16], used: 0, line: 0 } },
};

#[rustfmt::skip]
static FOUR_PIXELS: [u16; 16] = [
    0x0000, 0x000F, 0x00F0, 0x00FF, 0x0F00, 0x0F0F, 0x0FF0, 0x0FFF,
    0xF000, 0xF00F, 0xF0F0, 0xF0FF, 0xFF00, 0xFF0F, 0xFFF0, 0xFFFF,
];

pub fn tile(character: char) -> u16 {
    if matches!(character, ' '..='~') { character as u16 - u16::from(FIRST) } else { STAND_IN }
}

/// Interrupts must be masked.
pub fn load() {
    hw::start_writing(Memory::Vram, 0);
    for row in &ROWS {
        hw::write_data(FOUR_PIXELS[usize::from(row >> 4)]);
        hw::write_data(FOUR_PIXELS[usize::from(row & 15)]);
    }
}

/// Loads it for an interlaced screen, with every row twice and in twice the room. Interrupts must be masked.
pub fn load_tall() {
    hw::start_writing(Memory::Vram, 0);
    for row in ROWS.iter().flat_map(|row| [row; 2]) {
        hw::write_data(FOUR_PIXELS[usize::from(row >> 4)]);
        hw::write_data(FOUR_PIXELS[usize::from(row & 15)]);
    }
}

/// Loads a copy in one palette entry on a background of another.
pub fn load_colored(first_tile: u16, entry: u8, background: u8) {
    let [ink, paper] = [entry, background].map(|entry| u16::from(entry) * 0x1111);
    let colored = FOUR_PIXELS.map(|mask| ink & mask | paper & !mask);
    let mut words = [0; 16];
    for (tile, rows) in (first_tile..).zip(ROWS.as_chunks::<8>().0) {
        for (pair, row) in words.as_chunks_mut().0.iter_mut().zip(rows) {
            *pair = [colored[usize::from(row >> 4)], colored[usize::from(row & 15)]];
        }
        write_now(Source::words(&words), tile * 32, 2);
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
