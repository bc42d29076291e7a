//! The shapes in packed assets, which are those of `megadrive::math`.

#[doc(inline)]
pub use megadrive_math::{PackedShape as Shape, Point};

/// An upright box in whole pixels.
pub type Rect = megadrive_math::Rect<i16>;
