use crate::shape::Edges;
use crate::{Coordinate, Fix32, Point, Rect, Rng, Vec2};

/// How many places [`Bounds::free_place`] draws before it searches.
const DRAWS: u8 = 16;

/// Four walls that keep a body in. A body is given as its position and its `extent`: its collider's bounding box,
/// relative to that position.
///
/// ```
/// use megadrive_math::{Bounds, Point, Rect};
///
/// const SCREEN: Bounds = Bounds::new(Rect::new(0, 0, 320, 224));
/// let ball = Rect::new(-8, -8, 16, 16);
/// let (mut position, mut velocity) = (Point::new(315, 100).to_fix32(), Point::new(5, 1));
/// assert!(SCREEN.confine(&mut position, &mut velocity, &ball));
/// assert_eq!((position.floor(), velocity), (Point::new(309, 100), Point::new(-5, 1)));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Bounds(Edges);

impl Bounds {
    /// Walls along the edges of an area.
    #[inline]
    pub const fn new(area: Rect) -> Self {
        Self(Edges::of(&area))
    }

    /// The area within the walls.
    #[inline]
    pub const fn area(&self) -> Rect {
        self.0.rect()
    }

    /// Whether all of a box is within the walls.
    #[inline]
    pub const fn holds(&self, rect: &Rect) -> bool {
        self.0.holds(&Edges::of(rect))
    }

    /// Mirrors a body that has crossed a wall back by its overshoot, turns its velocity away from that wall, and says
    /// whether it did. A body fast enough to cross the opposite wall as well is mirrored there too, and so on. One that
    /// is too large to fit is put against the left or top wall.
    #[inline]
    pub fn confine<T: Coordinate>(&self, position: &mut Vec2<Fix32>, velocity: &mut Vec2<T>, extent: &Rect) -> bool {
        let room = self.room(extent);
        let across = confine(&mut position.x, &mut velocity.x, room.left, room.right);
        across | confine(&mut position.y, &mut velocity.y, room.top, room.bottom)
    }

    /// A position at which a body is within the walls, or `None` if it is too large.
    ///
    /// ```
    /// # use megadrive_math::*;
    /// let (screen, coin) = (Bounds::new(Rect::new(0, 0, 320, 224)), Rect::new(0, 0, 16, 16));
    /// let place = screen.random_place(&coin, &mut Rng::new(1)).unwrap();
    /// assert!(screen.holds(&coin.translated(place.x, place.y)));
    /// ```
    #[inline]
    pub fn random_place(&self, extent: &Rect, rng: &mut Rng) -> Option<Point> {
        let Edges { left, top, right, bottom } = self.room(extent);
        (left <= right && top <= bottom).then(|| Point::new(rng.between(left, right), rng.between(top, bottom)))
    }

    /// A position within the walls that `is_free` accepts. It tries 16 at random, and then searches the whole area in
    /// steps of half the body's size, or of 4 pixels if that is more. In a crowd the search can take many frames: to
    /// avoid that, try one [`Self::random_place`] in each frame.
    ///
    /// ```
    /// # use megadrive_math::*;
    /// let (screen, hero) = (Bounds::new(Rect::new(0, 0, 320, 224)), Point::new(160, 112));
    /// let place = screen.free_place(&Rect::new(0, 0, 16, 16), &mut Rng::new(1), |at| !(at - hero).is_within(64));
    /// assert!(place.is_some());
    /// ```
    pub fn free_place(&self, extent: &Rect, rng: &mut Rng, mut is_free: impl FnMut(Point) -> bool) -> Option<Point> {
        for _ in 0..DRAWS {
            let place = self.random_place(extent, rng)?;
            if is_free(place) {
                return Some(place);
            }
        }
        let room = self.room(extent);
        let steps = |least: i16, most: i16, size: i16| (least..most).step_by((size / 2).max(4) as usize).chain([most]);
        steps(room.top, room.bottom, extent.height()).find_map(|y| {
            steps(room.left, room.right, extent.width()).map(|x| Point::new(x, y)).find(|&at| is_free(at))
        })
    }

    /// The positions at which a body is within the walls.
    #[inline(always)]
    pub(super) fn room(&self, extent: &Rect) -> Edges {
        let (walls, body) = (&self.0, Edges::of(extent));
        Edges {
            left: walls.left.wrapping_sub(body.left),
            top: walls.top.wrapping_sub(body.top),
            right: walls.right.wrapping_sub(body.right),
            bottom: walls.bottom.wrapping_sub(body.bottom),
        }
    }
}

#[inline(always)]
fn confine<T: Coordinate>(place: &mut Fix32, speed: &mut T, least: i16, most: i16) -> bool {
    if (i32::from(least)..i32::from(most)).contains(&place.floor()) {
        return false;
    }
    let (mirrored, onward) = mirror(place.to_bits(), least, most);
    *place = Fix32::from_bits(mirrored);
    if onward != 0 && (*speed < T::NOUGHT) != (onward < 0) {
        *speed = T::NOUGHT.minus(*speed);
    }
    onward != 0
}

/// Where a place ends up, and the sign of its way on from the last wall, or 0 if it crossed none.
#[inline(never)]
fn mirror(place: i32, least: i16, most: i16) -> (i32, i8) {
    let (least, most) = (Fix32::from_pixel(least).to_bits(), Fix32::from_pixel(most.max(least)).to_bits());
    let (wall, onward) = match place {
        _ if place < least => (least, 1),
        _ if place > most => (most, -1),
        _ => return (place, 0),
    };
    let (span, mut overshoot) = (most.abs_diff(least), place.abs_diff(wall));
    if overshoot > 2 * span {
        overshoot = (overshoot - 1).checked_rem(2 * span).map_or(0, |rest| rest + 1);
    }
    let (distance, way) = if overshoot <= span { (overshoot, onward) } else { (2 * span - overshoot, -onward) };
    (if onward > 0 { wall + distance as i32 } else { wall - distance as i32 }, way)
}
