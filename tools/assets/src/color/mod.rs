//! From 24-bit colour to the console's four lines of 15 colours out of 512.

mod fit;
mod ink;
mod keying;
mod ramp;
mod reduce;
mod scenes;
mod set;

pub use ink::{Art, Drawing, InkTile, Original, RgbaTile, Unit};
pub use keying::{Keying, Purpose};
pub use ramp::{Color, Ramp};
pub use scenes::{FixedLine, LineUse, Need, Request, SceneRules, assign};
pub use set::{BLANK, Ink, InkSet};

use crate::manifest::Transparent;

/// The colours that one line holds, beside its transparent entry.
pub const LINE_COLORS: usize = 15;
pub const LINES: usize = 4;

/// How an asset's pixels become palette entries.
#[derive(Clone, Debug, Default)]
pub struct ColorOptions {
    pub ramp: Ramp,
    pub transparent: Option<Transparent>,
    /// The colours of the named palette that it must use.
    pub palette: Option<Vec<Color>>,
    pub keep_order: bool,
    pub line: Option<u8>,
    pub reduce: Option<usize>,
    pub dither: bool,
}
