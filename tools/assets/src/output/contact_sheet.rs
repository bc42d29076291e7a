//! One picture of every asset, each under its name and its palettes.

use super::{Preview, names};
use crate::assets::Drawn;
use crate::color::Color;
use crate::picture::{Canvas, Rgba};

const WIDTH: usize = 1280;
const GAP: usize = 12;
/// A larger asset shows its top left corner.
const LARGEST: [usize; 2] = [WIDTH - 2 * GAP, 512];
const BACKGROUND: Rgba = [32, 32, 40, 255];
const CHECKS: [Rgba; 2] = [[72, 72, 80, 255], [88, 88, 96, 255]];
const INK: Rgba = [232, 232, 232, 255];
const SWATCH: usize = 6;

/// Letters of 3x5 pixels: an octal digit for each row.
const LETTERS: &str = "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_:";
const SHAPES: [u16; 38] = [
    0o25755, 0o65656, 0o34443, 0o65556, 0o74647, 0o74644, 0o34553, 0o55755, 0o72227, 0o11152, 0o55655, 0o44447,
    0o57755, 0o65555, 0o25552, 0o65644, 0o25563, 0o65655, 0o34216, 0o72222, 0o55557, 0o55552, 0o55775, 0o55255,
    0o55222, 0o71247, 0o75557, 0o26227, 0o61247, 0o61216, 0o55711, 0o74616, 0o34757, 0o71222, 0o75757, 0o75716,
    0o00007, 0o02020,
];

fn label(text: &str) -> Canvas {
    let shape =
        |index: usize| LETTERS.bytes().position(|letter| letter == text.as_bytes()[index]).map_or(0, |at| SHAPES[at]);
    let is_ink = |x: usize, y: usize| x % 4 < 3 && shape(x / 4) >> (14 - y * 3 - x % 4) & 1 == 1;
    Canvas::from_fn(text.len() * 4, 5, |x, y| if is_ink(x, y) { INK } else { BACKGROUND }).scaled(2)
}

fn card(drawn: &Drawn) -> Canvas {
    let label = label(&format!("{}::{}", drawn.table.to_uppercase(), names::constants([drawn.name.as_str()])[0]));
    let swatches = Canvas::from_fn(16, drawn.palettes.len(), |entry, line| match &drawn.palettes[line] {
        palette if palette.used >> entry & 1 == 1 => drawn.ramp.rgba(Color::from_word(palette.colors[entry])),
        _ => CHECKS[entry % 2],
    });
    let preview = Preview::new(drawn).corner(LARGEST[0], LARGEST[1]);
    let mut backed = Canvas::from_fn(preview.width, preview.height, |x, y| CHECKS[(x / 8 + y / 8) % 2]);
    backed.paste(&preview, 0, 0);

    let parts = [label, swatches.scaled(SWATCH), backed];
    let width = parts.iter().map(|part| part.width).max().unwrap_or(0);
    let mut card = Canvas::new(width, parts.iter().map(|part| part.height + 4).sum());
    parts.iter().fold(0, |top, part| {
        card.paste(part, 0, top);
        top + part.height + 4
    });
    card
}

pub fn contact_sheet(assets: &[Drawn]) -> Canvas {
    let mut sheet = Canvas { width: WIDTH, height: GAP, pixels: vec![BACKGROUND; WIDTH * GAP] };
    let (mut left, mut top) = (GAP, GAP);
    for card in assets.iter().map(card) {
        if left + card.width + GAP > WIDTH {
            (left, top) = (GAP, sheet.height);
        }
        sheet.height = sheet.height.max(top + card.height + GAP);
        sheet.pixels.resize(WIDTH * sheet.height, BACKGROUND);
        sheet.paste(&card, left, top);
        left += card.width + GAP;
    }
    sheet
}
