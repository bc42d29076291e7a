use super::{BroadPhase, TooManyBoxes, check_room, visit_in_order};
use crate::Rect;
use crate::shape::Edges;

/// This many boxes are quicker to compare than to divide.
const LEAF_BOXES: usize = 16;

/// A quadtree, for up to `N` boxes: it quarters the area that they cover, and each quarter again, until few are left in
/// each. A box that lies across a cut is in the quarters on both sides.
///
/// The tree is built afresh by each call, while it is walked. So its cost does not depend on how far the boxes have
/// moved, or on whether they stand in rows or columns.
///
/// ```
/// # use megadrive_math::*;
/// let boxes = [Rect::new(0, 0, 16, 16), Rect::new(8, 8, 16, 16)];
/// Quadtree::<32>::new().pairs(&boxes, |a, b| assert_eq!((a, b), (0, 1)))?;
/// # Ok::<(), TooManyBoxes>(())
/// ```
#[derive(Clone, Debug)]
pub struct Quadtree<const N: usize> {
    /// Reordered so that the boxes of the cell in hand lie together.
    entries: [Entry; N],
}

#[derive(Clone, Copy, Debug)]
struct Entry {
    edges: Edges,
    index: u8,
}

/// Takes a cell, and its boxes if it is not divided.
type Visit<'a> = &'a mut dyn FnMut(&Edges, &[Entry]);

impl<const N: usize> Quadtree<N> {
    /// An empty one.
    pub const fn new() -> Self {
        Self { entries: [Entry { edges: Edges::ZERO, index: 0 }; N] }
    }

    fn walk(&mut self, boxes: &[Rect], visit: Visit) -> Result<(), TooManyBoxes> {
        check_room::<N>(boxes.len())?;
        let Some(mut area) = boxes.first().map(Edges::of) else { return Ok(()) };
        for (index, (entry, rect)) in self.entries.iter_mut().zip(boxes).enumerate() {
            *entry = Entry { edges: Edges::of(rect), index: index as u8 };
            area.include(&entry.edges);
        }
        descend(&area, &mut self.entries[..boxes.len()], visit);
        Ok(())
    }
}

/// Visits a cell and then its quarters.
fn descend(cell: &Edges, entries: &mut [Entry], visit: Visit) {
    // The cuts lie just after these.
    let middle = |least: i16, most: i16| ((i32::from(least) + i32::from(most)) >> 1) as i16;
    let (x, y) = (middle(cell.left, cell.right), middle(cell.top, cell.bottom));
    let is_speck = cell.left >= cell.right && cell.top >= cell.bottom;
    if entries.len() <= LEAF_BOXES || is_speck || mostly_lie_across(entries, x, y) {
        return visit(cell, entries);
    }
    visit(cell, &[]);

    let halves = [Edges { bottom: y, ..*cell }, Edges { top: y.saturating_add(1), ..*cell }];
    let mut quarter = |half: &Edges, side: usize, entries: &mut [Entry]| {
        let quarter =
            if side == 0 { Edges { right: x, ..*half } } else { Edges { left: x.saturating_add(1), ..*half } };
        // A cell one pixel across has nothing beyond its cut.
        if quarter.left <= quarter.right && quarter.top <= quarter.bottom {
            descend(&quarter, entries, visit);
        }
    };
    let half = |half: usize, entries: &mut [Entry]| {
        let each = |side, entries: &mut [Entry]| quarter(&halves[half], side, entries);
        split(entries, move |edges| edges.left <= x, move |edges| edges.right > x, each);
    };
    split(entries, move |edges| edges.top <= y, move |edges| edges.bottom > y, half);
}

/// Whether dividing would only repeat the work in each quarter.
#[inline(never)]
fn mostly_lie_across(entries: &[Entry], x: i16, y: i16) -> bool {
    let is_across = |it: &Edges| (it.left <= x && it.right > x) || (it.top <= y && it.bottom > y);
    entries.iter().filter(|entry| !is_across(&entry.edges)).nth(entries.len() / 4).is_none()
}

/// Calls `each` with 0 and the entries before a cut, and then with 1 and those beyond it. It may reorder them.
#[inline(always)]
fn split(
    entries: &mut [Entry],
    before: impl Fn(&Edges) -> bool,
    beyond: impl Fn(&Edges) -> bool,
    mut each: impl FnMut(usize, &mut [Entry]),
) {
    let count = partition(entries, before);
    each(0, &mut entries[..count]);
    let only_before = partition(&mut entries[..count], move |edges| !beyond(edges));
    each(1, &mut entries[only_before..]);
}

/// Moves the entries that pass a test to the front, and counts them.
#[inline(never)]
fn partition(entries: &mut [Entry], test: impl Fn(&Edges) -> bool) -> usize {
    let (mut passed, mut rest) = (0u8, entries.iter_mut());
    while let Some(front) = rest.next() {
        if !test(&front.edges) {
            let Some(back) = rest.rfind(|back| test(&back.edges)) else { break };
            (*front, *back) = (*back, *front);
        }
        passed += 1;
    }
    passed.into()
}

impl<const N: usize> Default for Quadtree<N> {
    fn default() -> Self {
        Self::new()
    }
}

impl<const N: usize> BroadPhase for Quadtree<N> {
    fn pairs(&mut self, boxes: &[Rect], mut visit: impl FnMut(usize, usize)) -> Result<(), TooManyBoxes> {
        self.walk(boxes, &mut |cell, entries| {
            let mut rest = entries.iter();
            while let Some(&a) = rest.next() {
                for b in rest.clone().filter(|b| a.edges.overlaps(&b.edges)) {
                    // Two boxes can share several cells. The one that counts is where their overlap begins.
                    if a.edges.left.max(b.edges.left) >= cell.left && a.edges.top.max(b.edges.top) >= cell.top {
                        visit_in_order(&mut visit, a.index, b.index);
                    }
                }
            }
        })
    }

    /// Every cell, each before its quarters.
    fn cells(&mut self, boxes: &[Rect], mut visit: impl FnMut(Rect)) -> Result<(), TooManyBoxes> {
        self.walk(boxes, &mut |cell, _| visit(cell.rect()))
    }
}
