//! From 24-bit colour to the console's four lines of 15 colours out of 512.

mod entries;
mod fit;
mod ink;
mod keying;
mod layout;
mod need;
mod ramp;
mod reduce;
mod scenes;
mod set;

pub use ink::{Art, Drawing, InkTile, Original, RgbaTile, Unit};
pub use keying::Keying;
pub use need::{FixedLine, Need};
pub use ramp::{Color, Ramp};
pub use scenes::{LineUse, Request, SceneRules, assign};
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
    /// With `keep_order`: its own colours are ignored, for those of `palette` or of whatever lies on `line`.
    pub indices_only: bool,
    pub line: Option<u8>,
    pub reduce: Option<usize>,
    pub dither: bool,
    pub ignore_alpha: bool,
    /// Whether the picture's top rows are its palette.
    pub swatches: bool,
}
