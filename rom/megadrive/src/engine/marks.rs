//! The debug view's tiles. They are drawn when it is made, in whichever of the game's colours stand out best.

use crate::formats::Tile;
use crate::video::{Error, TileBlock, TileCell, Video};

/// Top left corners, and a cross for a point.
pub const CORNER: u16 = 0;
pub const ARC: u16 = 1;
pub const DOTTED: u16 = 2;
pub const CROSS: u16 = 3;
/// Then the characters of `0123456789%CPUSPRDMA`.
pub const DIGITS: u16 = 4;
pub const PERCENT: u16 = DIGITS + 10;
pub const LABELS: u16 = PERCENT + 1;

/// A byte for each row, the left pixel highest.
const MARKS: [[u8; 8]; DIGITS as usize] = [
    [0xFF, 0x80, 0x80, 0x80, 0x80, 0x80, 0x80, 0x80],
    [0x07, 0x18, 0x20, 0x40, 0x40, 0x80, 0x80, 0x80],
    [0xA8, 0x00, 0x80, 0x00, 0x80, 0x00, 0x00, 0x00],
    [0x40, 0xE0, 0x40, 0x00, 0x00, 0x00, 0x00, 0x00],
];

/// An octal digit for each of five rows.
const GLYPHS: [u16; 20] = [
    0o75557, 0o26227, 0o71747, 0o71317, 0o55711, 0o74717, 0o74757, 0o71122, 0o75757, 0o75717, 0o51245, 0o74447,
    0o75744, 0o55557, 0o34216, 0o75744, 0o65655, 0o65556, 0o57755, 0o25755,
];

#[derive(Debug)]
pub struct Marks {
    _tiles: TileBlock,
    first: TileCell,
}

impl Marks {
    pub fn new(video: &mut Video) -> Result<Self, Error> {
        let light = |index: &u8| {
            let [red, green, blue] = video.color(*index).levels();
            3 * red + 6 * green + blue
        };
        let extremes = |line: u8| {
            let entries = || line * 16 + 1..line * 16 + 16;
            entries().max_by_key(light).zip(entries().min_by_key(light))
        };
        let (ink, paper) =
            (0..4).filter_map(extremes).max_by_key(|(ink, paper)| light(ink) - light(paper)).unwrap_or((15, 1));

        let tiles = video.allocate_tiles(DIGITS + GLYPHS.len() as u16)?;
        let glyph = |bits: u16| {
            let wide = |row: u16| [0x00, 0x06, 0x18, 0x1E, 0x60, 0x66, 0x78, 0x7E][usize::from(bits >> (3 * row) & 7)];
            [0, wide(4), wide(3), wide(2), wide(1), wide(0), 0, 0]
        };
        for (number, rows) in (0..).zip(MARKS.into_iter().chain(GLYPHS.into_iter().map(glyph))) {
            let mut above = 0;
            let tile = Tile::from_rows(rows.map(|row| {
                // A mark has a shadow, and text a background.
                let dark = if number < DIGITS { core::mem::replace(&mut above, row) >> 1 } else { 0xFF };
                spread(row) * u32::from(ink & 15) + spread(dark & !row) * u32::from(paper & 15)
            }));
            video.write_tiles(&tiles, number, &[tile]);
        }
        Ok(Self { first: tiles.cell(0).with_palette(ink / 16).with_priority(true), _tiles: tiles })
    }

    #[inline]
    pub fn cell(&self, number: u16) -> TileCell {
        TileCell::from_bits(self.first.to_bits() + number)
    }
}

/// Each bit as a nibble.
fn spread(bits: u8) -> u32 {
    let halves = (u32::from(bits) << 12 | u32::from(bits)) & 0x000F_000F;
    let pairs = (halves << 6 | halves) & 0x0303_0303;
    (pairs << 3 | pairs) & 0x1111_1111
}
