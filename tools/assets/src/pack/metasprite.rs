//! Works out the entries of the sprite table for each flip of a frame.

use mega_formats::Piece;
use mega_formats::metasprite::{Entry, Shortcut};

use crate::geometry::{Point, axes};

const ORIGIN: i32 = mega_formats::metasprite::ORIGIN as i32;
/// With offsets below this, a position on screen neither wraps in the VDP nor reaches the x that masks.
const SINGLE_REACH: i32 = 64;
const NARROWEST_SCREEN: i32 = 256;

/// As `mega_formats::metasprite::Metasprite`, but owned.
pub struct Metasprite {
    pub shortcut: Shortcut,
    pub right: i16,
    pub bottom: i16,
    pub extent_x: u16,
    pub extent_y: u16,
    pub entries: Vec<Entry>,
}

/// A piece's stretch along one axis, from the position.
#[derive(Clone, Copy)]
struct Stretch {
    start: i32,
    end: i32,
}

/// A frame unflipped, flipped left to right, flipped top to bottom, and flipped both ways. A frame with no pivot flips
/// within its `size`.
pub fn flips(pieces: &[Piece], pivot: Point, size: [usize; 2]) -> [Metasprite; 4] {
    [0, 1, 2, 3].map(|flips: u16| {
        let stretch = |axis: usize, plain: i16, flipped: i16, len: u16| {
            let (is_flipped, own_pivot) = (flips >> axis & 1 != 0, axes::<i32>(pivot)[axis]);
            let origin = if is_flipped && pivot != Point::ZERO { size[axis] as i32 - own_pivot } else { own_pivot };
            let start = i32::from(if is_flipped { flipped } else { plain }) - origin;
            Stretch { start, end: start + i32::from(len) }
        };
        let across = Vec::from_iter(pieces.iter().map(|it| stretch(0, it.x, it.flipped_x, it.width())));
        let down = Vec::from_iter(pieces.iter().map(|it| stretch(1, it.y, it.flipped_y, it.height())));
        Metasprite::new(pieces, flips << 11, &across, &down)
    })
}

impl Metasprite {
    fn new(pieces: &[Piece], flips: u16, across: &[Stretch], down: &[Stretch]) -> Metasprite {
        let (top, size) = (|index: usize| (down[index].start + ORIGIN) as i16, |index: usize| pieces[index].size >> 8);
        let own_entry = |index: usize| Entry {
            y_and_size: (top(index) as u32) << 16 | u32::from(size(index)) << 8,
            cell_and_x: (u32::from(pieces[index].cell ^ flips) << 16).wrapping_add_signed(across[index].start + ORIGIN),
        };
        let is_near = |stretch: &Stretch| (-SINGLE_REACH..SINGLE_REACH).contains(&stretch.start);
        let shortcut = if pieces.len() == 1 && is_near(&across[0]) && is_near(&down[0]) {
            let detail = [size(0) as u8, ORIGIN as u8 - pieces[0].width() as u8];
            let cell_and_x = own_entry(0).cell_and_x;
            Shortcut { single_lines: Shortcut::LINES, whole_lines: 0, y: top(0), detail, cell_and_x }
        } else {
            whole_shortcut(across, down).unwrap_or_default()
        };
        let mut before = Entry { y_and_size: (shortcut.y as u32) << 16, cell_and_x: shortcut.cell_and_x };
        let entries = (0..pieces.len()).map(own_entry).map(|entry| {
            let before = std::mem::replace(&mut before, entry);
            Entry {
                y_and_size: entry.y_and_size.wrapping_sub(before.y_and_size).wrapping_add(1),
                cell_and_x: entry.cell_and_x.wrapping_sub(before.cell_and_x),
            }
        });
        let ((right, extent_x), (bottom, extent_y)) = (last_and_extent(across), last_and_extent(down));
        Metasprite { shortcut, right, bottom, extent_x, extent_y, entries: entries.collect() }
    }
}

/// The sums are 0 at the least position at which every piece is on screen. A frame with no pieces has no such
/// position, and one that is larger than the screen may have none.
fn whole_shortcut(across: &[Stretch], down: &[Stretch]) -> Option<Shortcut> {
    let offset_and_margin = |stretches: &[Stretch]| {
        let offset = stretches.iter().map(|stretch| stretch.end - 1).min()?;
        Some((offset, stretches.iter().map(|stretch| stretch.start).max()? - offset))
    };
    let ((x, margin_x), (y, margin_y)) = (offset_and_margin(across)?, offset_and_margin(down)?);
    let whole_lines =
        u16::try_from(i32::from(Shortcut::LINES) - margin_y).ok().filter(|_| margin_x < NARROWEST_SCREEN)?;
    Some(Shortcut {
        single_lines: 0,
        whole_lines,
        y: y as i16,
        detail: (margin_x as i16).to_be_bytes(),
        cell_and_x: x as u32,
    })
}

fn last_and_extent(stretches: &[Stretch]) -> (i16, u16) {
    let first = stretches.iter().map(|stretch| stretch.start).min().unwrap_or(0);
    let last = stretches.iter().map(|stretch| stretch.end - 1).max().unwrap_or(0);
    (last as i16, (last - first) as u16)
}
