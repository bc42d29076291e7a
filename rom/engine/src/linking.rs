//! Leaving out of a ROM the code that its game never needs.
//!
//! Each flag is raised only by code that is linked if the game has a use for it. Where there is none, the optimiser
//! finds that the flag is never written, and drops all that stands behind it.

use core::sync::atomic::{AtomicBool, Ordering};

use mega_formats::Animation;

/// Whether a game may need some code.
#[derive(Debug)]
pub struct Need(AtomicBool);

/// Drawing a streamed sheet.
pub static STREAMED_SHEETS: Need = Need(AtomicBool::new(false));
/// Testing entities that have a weapon, give way, or change their box from frame to frame.
pub(crate) static CLOSE_TESTS: Need = Need(AtomicBool::new(false));
/// Testing shapes that are not boxes.
pub(crate) static OTHER_SHAPES: Need = Need(AtomicBool::new(false));
/// Moving entities that walls stop.
pub(crate) static WALLS: Need = Need(AtomicBool::new(false));
/// Following the colliders of a sheet that is not the blueprint's.
pub(crate) static OTHER_SHEETS: Need = Need(AtomicBool::new(false));

impl Need {
    /// Whether the game has come to need it.
    #[inline(always)]
    pub fn has_arisen(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }

    #[inline(always)]
    pub(crate) fn raise(&self) {
        self.0.store(true, Ordering::Relaxed);
    }
}

/// Needs that are known while compiling. They are kept as the code that raises them, so only a constant that has them
/// links that code.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Needs {
    to_draw: Option<fn()>,
    to_hit: Option<fn()>,
    to_move: Option<fn()>,
}

impl Needs {
    pub const NONE: Self = Self { to_draw: None, to_hit: None, to_move: None };

    pub const fn of(animation: &Animation) -> Self {
        Self { to_draw: if animation.sheet.streamed { Some(|| STREAMED_SHEETS.raise()) } else { None }, ..Self::NONE }
    }

    pub const fn with_collider(self, is_plain: bool, are_all_boxes: bool) -> Self {
        let to_hit: Option<fn()> = match (is_plain, are_all_boxes) {
            (true, _) => None,
            (false, true) => Some(|| CLOSE_TESTS.raise()),
            (false, false) => Some(|| [&CLOSE_TESTS, &OTHER_SHAPES].into_iter().for_each(Need::raise)),
        };
        Self { to_hit, ..self }
    }

    pub const fn with_walls(self, has_walls: bool) -> Self {
        Self { to_move: if has_walls { Some(|| WALLS.raise()) } else { None }, ..self }
    }

    #[inline(always)]
    pub fn raise(self) {
        self.to_move.inspect(|raise| raise());
        self.to_draw.inspect(|raise| raise());
        self.to_hit.inspect(|raise| raise());
    }
}
