//! Text on the planes.

mod buffer;
pub(crate) mod builtin_font;
mod digits;
mod font;
mod pen;
mod wrap;

pub use buffer::TextBuffer;
pub use digits::Number;
pub use font::LoadedFont;
pub use pen::Pen;
pub use wrap::wrap;
