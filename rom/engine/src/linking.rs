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
/// Drawing between two steps.
pub(crate) static INTERPOLATION: Need = Need(AtomicBool::new(false));
/// Testing entities that have a weapon or give way.
pub(crate) static CLOSE_TESTS: Need = Need(AtomicBool::new(false));
/// Testing shapes that are not boxes.
pub(crate) static OTHER_SHAPES: Need = Need(AtomicBool::new(false));
/// Testing boxes that a blueprint does not have ready: weapons, and colliders that change from frame to frame.
pub(crate) static CHANGING_BOXES: Need = Need(AtomicBool::new(false));
/// Having the camera follow an entity.
pub(crate) static FOLLOWING: Need = Need(AtomicBool::new(false));
/// Stepping and drawing particles.
pub(crate) static PARTICLES: Need = Need(AtomicBool::new(false));
/// Moving entities that walls stop.
pub(crate) static WALLS: Need = Need(AtomicBool::new(false));
/// Looking for walls that the game has changed.
pub(crate) static CHANGED_WALLS: Need = Need(AtomicBool::new(false));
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

    pub const fn with_collider(self, is_plain: bool, are_all_boxes: bool, is_steady: bool) -> Self {
        fn raise<const IS_PLAIN: bool, const ARE_ALL_BOXES: bool, const IS_STEADY: bool>() {
            for (need, is_spared) in
                [(&CLOSE_TESTS, IS_PLAIN), (&OTHER_SHAPES, ARE_ALL_BOXES), (&CHANGING_BOXES, IS_STEADY)]
            {
                if !is_spared {
                    need.raise();
                }
            }
        }
        let to_hit: Option<fn()> = match (is_plain, are_all_boxes, is_steady) {
            (true, true, true) => None,
            (true, true, false) => Some(raise::<true, true, false>),
            (true, false, true) => Some(raise::<true, false, true>),
            (true, false, false) => Some(raise::<true, false, false>),
            (false, true, _) => Some(raise::<false, true, false>),
            (false, false, _) => Some(raise::<false, false, false>),
        };
        Self { to_hit, ..self }
    }

    pub const fn with_walls(self, has_walls: bool) -> Self {
        Self { to_move: if has_walls { Some(|| WALLS.raise()) } else { None }, ..self }
    }

    #[inline(always)]
    pub fn raise(&self) {
        self.to_move.inspect(|raise| raise());
        self.to_draw.inspect(|raise| raise());
        self.to_hit.inspect(|raise| raise());
    }
}
