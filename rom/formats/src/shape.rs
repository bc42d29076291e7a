//! The shapes in packed assets, which are those of `megadrive::math`.

#[doc(inline)]
pub use megadrive_math::{PackedShape as Shape, Point};

/// An upright box in whole pixels.
///
/// ```
/// # use mega_formats::*;
/// assert!(Rect::new(0, 0, 16, 24).contains(Point::new(8, 20)));
/// ```
pub type Rect = megadrive_math::Rect<i16>;
