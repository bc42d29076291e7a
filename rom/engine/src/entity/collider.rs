//! From a sheet's or a blueprint's shape to where it is in the world.
//!
//! An entity keeps no box of its own, so a change of frame or of flip costs nothing here. Most blueprints have the box
//! ready for each flip, and for the others it is worked out when another entity comes near.

use mega_formats::{Animation, Collider, Frame, Shape as Packed};
use megadrive_math::__private::Edges;
use megadrive_math::{Circle, Point, Rect, Shape};

use super::{Entity, flags};
use crate::figure::Figure;
use crate::linking::CHANGING_BOXES;

/// A frame, and the animation whose sheet it is from.
type Shown<'a> = Option<(&'a Animation, &'a Frame)>;

/// The box around a shape.
#[inline(always)]
const fn edges_of(shape: &Packed) -> Option<Edges> {
    match shape {
        Packed::Box(rect) | Packed::Ellipse(rect) => Some(Edges::of(rect)),
        &Packed::Circle { center, radius } => {
            let size = Edges { left: -radius, top: -radius, right: radius, bottom: radius };
            Some(size.moved(center))
        }
        Packed::Point(point) => edges_around(core::slice::from_ref(point)),
        Packed::Polygon { outline: points, .. } | Packed::Polyline(points) => edges_around(points),
        _ => None,
    }
}

#[inline(never)]
const fn edges_around(mut points: &[Point]) -> Option<Edges> {
    let mut all: Option<Edges> = None;
    while let &[corner, ref rest @ ..] = points {
        let point = Edges::at(corner);
        (all, points) = (Some(if let Some(all) = all { all.union(point) } else { point }), rest);
    }
    all
}

/// What a place and its mirror image add up to: a sprite flips about its pivot, or else within its frame.
#[inline(always)]
const fn mirror(shown: Shown<'_>) -> Point {
    match shown {
        Some((animation, frame)) if frame.pivot.x | frame.pivot.y == 0 => {
            Point::new(animation.sheet.width as i16, animation.sheet.height as i16)
        }
        _ => Point::ZERO,
    }
}

/// Where an entity's shape comes from.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Form {
    None,
    Fixed(Packed),
    OfFrame(Collider),
}

/// The box around a shape, from its entity's position.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Hitbox {
    pub edges: Edges,
    /// Whether the shape is that box.
    pub is_exact: bool,
}

/// What a blueprint's shapes come to in the frames of its own sheet.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub(crate) struct Hitboxes {
    /// The box around its collider for each flip, if `is_steady`.
    by_flip: [Edges; 4],
    /// The box around its collider and its weapon, in every frame and flip.
    pub bounds: Edges,
    /// The longest move that leaves no gap behind a steady collider, across and down; and twice that.
    stride: [u16; 2],
    span: [u16; 2],
    /// Whether it has the same collider in every frame.
    pub is_steady: bool,
    pub is_exact: bool,
    /// Whether its collider and its weapon are boxes in every frame that has them.
    pub are_all_boxes: bool,
}

/// A shape of one piece that is no polygon. A point is a box of no size.
pub(crate) enum Simple {
    Box(Rect),
    Circle(Circle),
}

pub(super) const fn is_simple(shape: &Packed) -> bool {
    matches!(shape, Packed::Point(_) | Packed::Box(_) | Packed::Circle { .. })
}

impl Form {
    /// The shape as a figure shows it, if that is simple. `edges` are its box in the world.
    #[inline(never)]
    pub fn simple(&self, figure: &Figure, edges: Edges) -> Option<Simple> {
        let (shape, _) = self.shape(figure.frame()).filter(|(shape, _)| is_simple(shape))?;
        Some(match *shape {
            Packed::Circle { radius, .. } => Simple::Circle(Circle::new(
                Point::new(edges.left, edges.top).wrapping_add(Point::new(radius, radius)),
                radius,
            )),
            _ => Simple::Box(edges.rect()),
        })
    }

    /// The shape in a frame, and what moves it to count from the position.
    #[inline(always)]
    const fn shape<'a>(&'a self, shown: Shown<'a>) -> Option<(&'a Packed, Point)> {
        match (self, shown) {
            (Form::Fixed(shape), _) => Some((shape, Point::ZERO)),
            (&Form::OfFrame(Collider(index)), Some((_, frame))) if (index as usize) < frame.colliders.len() => {
                match &frame.colliders[index as usize] {
                    Some(shape) => Some((shape, Point::new(-frame.pivot.x, -frame.pivot.y))),
                    None => None,
                }
            }
            _ => None,
        }
    }

    /// Its box in a frame, with the flips of a style.
    #[inline(always)]
    pub const fn hitbox(&self, shown: Shown<'_>, style: u8) -> Option<Hitbox> {
        let Some((shape, offset)) = self.shape(shown) else { return None };
        let Some(edges) = edges_of(shape) else { return None };
        let mut edges = edges.moved(offset);
        if style & Figure::FLIP_X != 0 {
            let across = mirror(shown).x;
            (edges.left, edges.right) = (across.wrapping_sub(edges.right), across.wrapping_sub(edges.left));
        }
        if style & Figure::FLIP_Y != 0 {
            let down = mirror(shown).y;
            (edges.top, edges.bottom) = (down.wrapping_sub(edges.bottom), down.wrapping_sub(edges.top));
        }
        Some(Hitbox { edges, is_exact: matches!(shape, Packed::Box(_)) })
    }

    /// Its box in the frame that a figure shows.
    #[inline(never)]
    pub fn hitbox_on(&self, figure: &Figure, style: u8) -> Option<Hitbox> {
        self.hitbox(figure.frame(), style)
    }

    /// Its convex pieces as a figure shows them, in the world.
    pub fn pieces<'a>(&'a self, figure: &'a Figure) -> impl Iterator<Item = Shape<'static>> + 'a {
        let (flip_x, flip_y) = (figure.style() & Figure::FLIP_X != 0, figure.style() & Figure::FLIP_Y != 0);
        let shown = figure.frame();
        self.shape(shown).into_iter().flat_map(move |(shape, offset)| {
            let (at, mirror) = (figure.pixel(), mirror(shown));
            let x = at.x.wrapping_add(if flip_x { mirror.x.wrapping_sub(offset.x) } else { offset.x });
            let y = at.y.wrapping_add(if flip_y { mirror.y.wrapping_sub(offset.y) } else { offset.y });
            Shape::pieces(shape).map(move |piece| piece.flipped(flip_x, flip_y).translated(x, y))
        })
    }
}

impl Hitboxes {
    pub const NONE: Self = Self {
        by_flip: [Edges::ZERO; 4],
        bounds: Edges::ZERO,
        stride: [0; 2],
        span: [0; 2],
        is_steady: false,
        is_exact: false,
        are_all_boxes: true,
    };

    pub const fn of(form: &Form, weapon: &Form, animation: Option<&Animation>) -> Self {
        let (mut all, mut bounds) = (Self { is_steady: true, is_exact: true, ..Self::NONE }, None::<Edges>);
        let frames = if let Some(animation) = animation { animation.sheet.frames.len() } else { 1 };
        let mut count = 0;
        while count < frames * 4 {
            let (frame, flip) = (count / 4, count % 4);
            let shown = if let Some(it) = animation { Some((it, &it.sheet.frames[frame])) } else { None };
            let style = flip as u8 * Figure::FLIP_X;
            if let Some(Hitbox { edges, is_exact }) = form.hitbox(shown, style) {
                if frame == 0 {
                    (all.by_flip[flip], all.is_exact) = (edges, is_exact);
                }
                all.are_all_boxes &= is_exact;
                let first = &all.by_flip[flip];
                all.is_steady &= is_exact == all.is_exact && first.holds(&edges) && edges.holds(first);
                bounds = Some(if let Some(bounds) = bounds { bounds.union(edges) } else { edges });
            } else {
                all.is_steady = false;
            }
            if let Some(Hitbox { edges, is_exact }) = weapon.hitbox(shown, style) {
                all.are_all_boxes &= is_exact;
                bounds = Some(if let Some(bounds) = bounds { bounds.union(edges) } else { edges });
            }
            count += 1;
        }
        if let Some(bounds) = bounds {
            all.bounds = bounds;
        }
        let size = all.by_flip[0].rect();
        all.stride = [size.width.wrapping_add(1) as u16, size.height.wrapping_add(1) as u16];
        all.span = [all.stride[0].wrapping_mul(2), all.stride[1].wrapping_mul(2)];
        all
    }

    /// The box around a steady collider, with a figure's flips.
    #[inline(always)]
    pub fn steady(&self, figure: &Figure) -> &Edges {
        const { assert!(size_of::<Edges>() == Figure::FLIP_X as usize) };
        // SAFETY: the flips are the offset in bytes of one of the four.
        unsafe { &*self.by_flip.as_ptr().byte_add(usize::from(figure.style() & Figure::FLIPS)) }
    }
}

impl Figure {
    pub(crate) fn mirror(&self) -> Point {
        mirror(self.frame())
    }
}

impl Entity {
    /// Whether its blueprint has its box ready, and that has left no gap behind in its move.
    #[inline(always)]
    pub(crate) fn is_slow_and_steady(&self) -> bool {
        let (ready, moved) = (&self.blueprint.hitboxes, self.figure.displacement());
        (!CHANGING_BOXES.has_arisen() || ready.is_steady && !self.has(flags::OTHER_SHEET))
            && (moved.x as u16).wrapping_add(ready.stride[0]) <= ready.span[0]
            && (moved.y as u16).wrapping_add(ready.stride[1]) <= ready.span[1]
    }

    /// The box around what others hit, unless there is nothing to hit at present.
    #[inline(always)]
    pub(crate) fn collider(&self) -> Option<Hitbox> {
        let ready = &self.blueprint.hitboxes;
        if ready.is_steady && !self.has(flags::GHOST | flags::OTHER_SHEET) {
            return Some(Hitbox { edges: *ready.steady(&self.figure), is_exact: ready.is_exact });
        }
        self.hitbox_of(&self.blueprint.form)
    }

    /// The same box, in the world.
    #[inline(always)]
    pub(crate) fn placed_collider(&self) -> Option<Edges> {
        let changing;
        let ready = &self.blueprint.hitboxes;
        // Both ways end in a reference, so the common one copies nothing.
        let edges = if ready.is_steady && !self.has(flags::GHOST | flags::OTHER_SHEET) {
            ready.steady(&self.figure)
        } else {
            core::hint::cold_path();
            changing = self.hitbox_of(&self.blueprint.form)?;
            &changing.edges
        };
        Some(edges.moved(self.pixel()))
    }

    /// The box around what its hit actions use.
    #[inline(always)]
    pub(crate) fn reach(&self) -> Option<Hitbox> {
        if self.blueprint.is_armed() { self.hitbox_of(&self.blueprint.weapon) } else { self.collider() }
    }

    #[inline(always)]
    fn hitbox_of(&self, form: &Form) -> Option<Hitbox> {
        if self.has(flags::GHOST) || !CHANGING_BOXES.has_arisen() {
            None
        } else {
            form.hitbox_on(&self.figure, self.figure.style())
        }
    }
}
