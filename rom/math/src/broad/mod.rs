//! The broad phase: finding the boxes that overlap without trying every pair.

mod quadtree;
mod sweep;

use core::fmt;

pub use quadtree::Quadtree;
pub use sweep::Sweep;

use crate::Rect;
use crate::shape::Edges;

/// The broad phase that is fastest on the 68000 for bodies spread over an area.
///
/// ```
/// # use megadrive_math::*;
/// let broad = DefaultBroadPhase::<64>::new();
/// ```
pub type DefaultBroadPhase<const N: usize> = Sweep<N>;

/// Finds which of many boxes overlap. Nothing is inserted or removed: each call is given the boxes as they now are.
/// Every kind holds at most 255, which must lie between -16,383 and 16,384.
///
/// ```
/// use megadrive_math::{BroadPhase, DefaultBroadPhase, Rect};
///
/// let mut broad = DefaultBroadPhase::<64>::new();
/// let boxes = [Rect::new(0, 0, 16, 16), Rect::new(100, 0, 16, 16), Rect::new(10, 10, 16, 16)];
/// let mut found = Vec::new();
/// broad.pairs(&boxes, |a, b| found.push((a, b)))?;
/// assert_eq!(found, [(0, 2)]);
/// # Ok::<(), megadrive_math::TooManyBoxes>(())
/// ```
pub trait BroadPhase {
    /// Calls `visit` once with the indices, lower first, of each two boxes that overlap or touch. The order differs
    /// between kinds, but the same calls always give the same order.
    ///
    /// # Errors
    /// If there are more boxes than it has room for. Nothing is then visited.
    fn pairs(&mut self, boxes: &[Rect], visit: impl FnMut(usize, usize)) -> Result<(), TooManyBoxes>;

    /// Calls `visit` with each of the parts into which it divides the world for these boxes, for a debug view.
    ///
    /// # Errors
    /// As [`Self::pairs`].
    fn cells(&mut self, boxes: &[Rect], visit: impl FnMut(Rect)) -> Result<(), TooManyBoxes>;

    /// [`Self::pairs`] for a [`Space`](crate::Space). `place` gives each item's box, once and in any order. For
    /// the few for which it gives none, `settle` does. `boxes` is scratch, with room for all.
    #[doc(hidden)]
    #[inline]
    fn pairs_among<T>(
        &mut self,
        items: &mut [T],
        boxes: &mut [Rect],
        place: impl Fn(&mut T) -> Option<Edges>,
        settle: impl Fn(&mut T) -> Edges,
        mut visit: impl FnMut(&mut T, &mut T),
    ) -> Result<(), TooManyBoxes> {
        let boxes = &mut boxes[..items.len()];
        items
            .iter_mut()
            .zip(&mut *boxes)
            .for_each(|(item, rect)| *rect = place(item).unwrap_or_else(|| settle(item)).rect());
        self.pairs(boxes, |a, b| _ = items.get_disjoint_mut([a, b]).map(|[a, b]| visit(a, b)))
    }
}

/// A broad phase was given more boxes than it has room for.
///
/// ```
/// # use megadrive_math::*;
/// let error: TooManyBoxes = Sweep::<2>::new().pairs(&[Rect::default(); 3], |_, _| {}).unwrap_err();
/// assert_eq!((error.given, error.room), (3, 2));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct TooManyBoxes {
    /// How many it was given.
    pub given: usize,
    /// How many it has room for.
    pub room: usize,
}

impl fmt::Display for TooManyBoxes {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{} boxes for a broad phase with room for {}", self.given, self.room)
    }
}

impl core::error::Error for TooManyBoxes {}

#[inline(always)]
fn check_room<const N: usize>(count: usize) -> Result<(), TooManyBoxes> {
    const { assert!(N <= 255, "a broad phase holds at most 255 boxes") };
    if count <= N { Ok(()) } else { Err(TooManyBoxes { given: count, room: N }) }
}

#[inline(always)]
fn visit_in_order(visit: &mut impl FnMut(usize, usize), a: u8, b: u8) {
    visit(a.min(b).into(), a.max(b).into());
}
