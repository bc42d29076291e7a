//! Text on the planes.

mod buffer;
pub(crate) mod builtin_font;
mod cache;
mod digits;
mod font;
mod pen;
mod strips;
mod wrap;

pub use buffer::TextBuffer;
pub use digits::Number;
pub use font::LoadedFont;
pub use pen::Pen;
pub(crate) use strips::MOST_STRIP_WORDS;
pub use wrap::wrap;
