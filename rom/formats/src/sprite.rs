use crate::linked::deref_to_data;
use crate::metasprite::Metasprite;
use crate::{Palette, Point, Rect, Shape, Tiles};

/// The frames of one character or thing.
///
/// ```
/// # use mega_formats::*;
/// const fn is_tall(sheet: &SpriteSheet) -> bool {
///     sheet.height > 32
/// }
/// fn vram_bytes(sheet: &SpriteSheet) -> u32 {
///     u32::from(if sheet.streamed { sheet.max_frame_tiles } else { sheet.tile_count }) * 32
/// }
/// ```
#[doc(alias = "SpriteDefinition", alias = "metasprite")]
#[derive(Debug)]
pub struct SpriteSheet {
    /// A frame's width in pixels. Flipping mirrors a frame within this width and height.
    pub width: u16,
    /// A frame's height in pixels.
    pub height: u16,
    /// In the order of the source file; never empty.
    pub frames: &'static [Frame],
    /// The named animations.
    pub animations: &'static [&'static Animation],
    /// Whether each sprite loads its frames as it shows them, and not all of them beforehand.
    pub streamed: bool,
    #[doc(hidden)]
    pub data: &'static SheetData,
}

/// The linked part of a [`SpriteSheet`], which constants cannot read.
///
/// ```
/// # use mega_formats::*;
/// fn most_on_screen(sheet: &SpriteSheet) -> u16 {
///     80 / sheet.max_frame_pieces.max(1)
/// }
/// ```
#[derive(Debug)]
#[repr(C)]
pub struct SheetData {
    /// The tiles of all frames, to be loaded one run after another when sprites share them.
    #[doc(hidden)]
    pub tiles: &'static [Tiles],
    /// The tiles of all its frames: what it takes of VRAM unless it is streamed.
    pub tile_count: u16,
    /// The most tiles in any frame: what a sprite needs if it loads each frame as it shows it.
    pub max_frame_tiles: u16,
    /// The most hardware sprites in any frame.
    pub max_frame_pieces: u16,
    /// One line, unless the sheet has more than 15 colours.
    pub palettes: &'static [Palette],
}

deref_to_data!(SpriteSheet, SheetData);

impl SpriteSheet {
    /// The most tiles of a raw frame, and of a packed one, that every vblank can take at one go.
    #[doc(hidden)]
    pub const MOST_RAW_TILES: u16 = 112;
    #[doc(hidden)]
    pub const MOST_PACKED_TILES: u16 = 95;
}

/// One picture of a [`SpriteSheet`]. Places count from its top left corner.
///
/// ```
/// # use mega_formats::*;
/// fn height_above_feet(sheet: &SpriteSheet, frame: usize) -> i16 {
///     sheet.frames[frame].pivot.y
/// }
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Frame {
    /// The place that a game's position refers to; the top left corner unless one was given.
    pub pivot: Point,
    /// Indexed by [`Collider`]; `None` where a collider is absent from this frame.
    pub colliders: &'static [Option<Shape>],
    #[doc(hidden)]
    pub data: &'static FrameData,
}

/// The linked part of a [`Frame`], which constants cannot read.
///
/// ```
/// # use mega_formats::*;
/// fn drawn_width(frame: &Frame) -> i16 {
///     frame.bounds.width()
/// }
/// ```
#[derive(Debug)]
#[repr(C)]
pub struct FrameData {
    /// Unflipped, flipped left to right, flipped top to bottom, and flipped both ways.
    #[doc(hidden)]
    pub metasprites: &'static [Metasprite],
    /// The hardware sprites that draw it; none if it is wholly transparent.
    #[doc(hidden)]
    pub pieces: &'static [Piece],
    /// Its own tiles.
    #[doc(hidden)]
    pub tiles: Tiles,
    /// Where those tiles start within [`SheetData::tiles`].
    #[doc(hidden)]
    pub first_tile: u16,
    /// The box around its hardware sprites.
    pub bounds: Rect,
}

deref_to_data!(Frame, FrameData);

impl Frame {
    /// The shape that a collider of this sheet has in this frame.
    #[inline]
    pub const fn collider(&self, collider: Collider) -> Option<Shape> {
        let index = collider.0 as usize;
        if index < self.colliders.len() { self.colliders[index] } else { None }
    }
}

/// One of a sheet's colliders, as in `assets::sprites::hero::colliders::BODY`.
///
/// ```
/// # use mega_formats::*;
/// fn can_strike(frame: &Frame, sword: Collider) -> bool {
///     frame.collider(sword).is_some()
/// }
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Collider(pub u16);

/// One hardware sprite of a [`Frame`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(C)]
pub struct Piece {
    /// Its top edge within the frame.
    pub y: i16,
    /// `y` when the frame is flipped vertically.
    pub flipped_y: i16,
    /// The sprite table's size word: width - 1 in bits 11-10 and height - 1 in bits 9-8, both in tiles.
    pub size: u16,
    /// The sprite table's cell word: palette line in bits 14-13, and first tile counted from the frame's first.
    pub cell: u16,
    /// Its left edge within the frame.
    pub x: i16,
    /// `x` when the frame is flipped horizontally.
    pub flipped_x: i16,
}

impl Piece {
    /// In pixels: 8, 16, 24 or 32.
    #[inline]
    pub const fn width(&self) -> u16 {
        (self.size >> 7 & 0x18) + 8
    }

    /// In pixels: 8, 16, 24 or 32.
    #[inline]
    pub const fn height(&self) -> u16 {
        (self.size >> 5 & 0x18) + 8
    }
}

/// A named sequence of frames. Direction and a fixed number of repeats are already spelt out in its steps.
///
/// ```
/// # use mega_formats::*;
/// fn ticks(animation: &Animation) -> u16 {
///     animation.steps.iter().map(|step| step.ticks).sum()
/// }
/// ```
pub struct Animation {
    /// The sheet whose frames it shows.
    pub sheet: &'static SpriteSheet,
    /// Never empty.
    pub steps: &'static [Step],
    /// Whether it starts again after the last step, or stays on it.
    pub looping: bool,
    /// The step from which it starts again: an index into `steps`.
    pub loop_start: u16,
}

// Not derived, since a sheet and its animations refer to each other.
impl core::fmt::Debug for Animation {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        f.debug_struct("Animation").field("steps", &self.steps).field("looping", &self.looping).finish_non_exhaustive()
    }
}

/// One step of an [`Animation`].
///
/// ```
/// # use mega_formats::*;
/// fn last_frame(animation: &Animation) -> Option<u16> {
///     animation.steps.last().map(|step| step.frame)
/// }
/// ```
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Step {
    /// An index into [`SpriteSheet::frames`].
    pub frame: u16,
    /// How long it shows, in sixtieths of a second; at least 1.
    pub ticks: u16,
    /// The step that follows, unless the animation ends here.
    #[doc(hidden)]
    pub next: Option<&'static Step>,
    /// Its frame's, so that playing need not look it up.
    #[doc(hidden)]
    pub data: &'static FrameData,
}

// Not derived, since the steps of a loop refer to each other.
impl core::fmt::Debug for Step {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        f.debug_struct("Step").field("frame", &self.frame).field("ticks", &self.ticks).finish_non_exhaustive()
    }
}

impl PartialEq for Step {
    fn eq(&self, other: &Self) -> bool {
        (self.frame, self.ticks) == (other.frame, other.ticks)
    }
}

impl Eq for Step {}
