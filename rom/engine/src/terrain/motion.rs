//! Moving a body among walls, one axis at a time. Every pixel that it enters is looked at, so it cannot tunnel.

use megadrive_math::__private::Edges;
use megadrive_math::{Direction, Fix16, Point, Vec2};

use super::Storey;
use crate::entity::{OnMap, Sides};

/// The highest step that a walker takes, up or down, and the highest onto a one-way platform.
const STEP: i16 = 4;
const ONE_WAY_STEP: i16 = 2;
/// The furthest that a body goes along both axes at once before its path is cut into parts.
const STRIDE: u16 = 8;
/// The furthest aside that a body glides to get one pixel on.
const GLIDE: i16 = 2;
/// How far along a wall a bouncing body looks, and how deep, to tell its slant.
const BASE: i16 = 8;
const DEPTH: i16 = 40;

/// What comes of a walker's going one pixel on.
pub(crate) enum Tread {
    Blocked,
    /// It stands on a floor that is so much lower.
    Floor(i16),
    Air,
}

impl Storey<'_> {
    /// Judges a body that has just entered a column, whose first wall is `dy` rows below its feet. One that
    /// `is_grounded` keeps to the floor, and if it `lands` that may be a one-way platform.
    #[inline(always)]
    pub fn tread(self, body: Edges, column: i16, mut dy: i16, is_grounded: bool, lands: bool) -> Tread {
        let Edges { left, right, bottom, .. } = body;
        if dy >= 0 && self.has_one_way_slopes() && is_grounded && lands {
            dy = self.one_way_step(column, bottom + 1).unwrap_or(dy);
        }
        if dy <= 0 {
            return if dy == 0 || self.can_climb(body, -dy) { Tread::Floor(dy) } else { Tread::Blocked };
        }
        let dy = if is_grounded { self.down(lands, bottom + 1, STEP + 1, left, right) } else { STEP + 1 };
        if dy <= STEP { Tread::Floor(dy) } else { Tread::Air }
    }

    #[inline(always)]
    fn can_climb(self, Edges { left, top, right, bottom }: Edges, rise: i16) -> bool {
        rise <= STEP && rise <= bottom - top && self.up(top - 1, rise, left, right) == rise
    }

    #[inline(never)]
    fn one_way_step(self, x: i16, feet: i16) -> Option<i16> {
        let dy = self.down(true, feet - ONE_WAY_STEP, ONE_WAY_STEP, x, x) - ONE_WAY_STEP;
        (dy < 0 && feet > ONE_WAY_STEP).then_some(dy)
    }
}

/// Along which axis the very first pixel of a move is known to be wall.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Met {
    Nothing,
    Across,
    Down,
}

pub(crate) struct Mover<'a> {
    pub storey: Storey<'a>,
    /// Its first and last pixels.
    pub body: Edges,
    /// Whether one-way platforms stop it.
    pub lands: bool,
    /// As [`Sides`].
    pub stopped: u8,
}

impl Mover<'_> {
    /// Whether a move must be cut into parts.
    #[inline(always)]
    pub fn is_far(by: Point) -> bool {
        let is_far = |by: i16| by.wrapping_add(STRIDE as i16) as u16 > 2 * STRIDE;
        (is_far(by.x) || is_far(by.y)) && by.x != 0 && by.y != 0
    }

    /// `heading` is its velocity, which may point somewhere even in a step that takes it to no new pixel.
    #[inline(always)]
    pub fn travel(&mut self, on_map: OnMap, by: Point, met: Met, heading: Vec2<Fix16>) {
        if Self::is_far(by) { self.travel_far(on_map, by, heading) } else { self.travel_near(on_map, by, met, heading) }
    }

    /// Goes as far as it can along each axis, and no more.
    pub fn shove(&mut self, by: Point) {
        for (is_down, by) in [(false, by.x), (true, by.y)] {
            if by != 0 {
                self.advance(is_down, by);
            }
        }
    }

    /// One long move along each axis would go round corners that the true path meets.
    #[cold]
    fn travel_far(&mut self, on_map: OnMap, by: Point, heading: Vec2<Fix16>) {
        let (mut halvings, longest) = (1, by.x.unsigned_abs().max(by.y.unsigned_abs()));
        while longest >> halvings > STRIDE {
            halvings += 1;
        }
        let (mut x, mut y) = (0, 0);
        for _ in 0..1u16 << halvings {
            let part = |sum: &mut i32, whole: i16, sides: u8| {
                let before = *sum >> halvings;
                *sum += i32::from(whole);
                if self.stopped & sides == 0 { ((*sum >> halvings) - before) as i16 } else { 0 }
            };
            let dx = part(&mut x, by.x, Sides::LEFT | Sides::RIGHT);
            let dy = part(&mut y, by.y, Sides::ABOVE | Sides::BELOW);
            self.travel_near(on_map, Point::new(dx, dy), Met::Nothing, heading);
            if self.stopped != 0 && matches!(on_map, OnMap::Bounce | OnMap::Despawn) {
                return;
            }
        }
        // It may have slid off the floor that it met.
        if self.stopped & Sides::BELOW != 0 && self.probe(true, 1, 0, 0) != 0 {
            self.stopped &= !Sides::BELOW;
        }
    }

    #[inline(always)]
    fn travel_near(&mut self, on_map: OnMap, by: Point, met: Met, heading: Vec2<Fix16>) {
        if by.x != 0 {
            let rest = if met == Met::Across { by.x } else { by.x - self.advance(false, by.x) };
            if rest != 0 {
                self.meet::<false>(on_map, rest, heading.x, heading.y);
            }
        }
        if by.y != 0 {
            let rest = if met == Met::Down { by.y } else { by.y - self.advance(true, by.y) };
            if rest != 0 {
                self.meet::<true>(on_map, rest, heading.y, heading.x);
            }
        }
    }

    /// How much of a move along an axis is free, if the body's two edges along the other were moved first.
    #[inline(never)]
    fn probe(&self, is_down: bool, by: i16, low: i16, high: i16) -> i16 {
        let Edges { left, top, right, bottom } = self.body;
        match (is_down, by < 0) {
            (false, true) => -self.storey.across(false, left - 1, -by, top + low, bottom + high),
            (false, false) => self.storey.across(true, right + 1, by, top + low, bottom + high),
            (true, true) => -self.storey.up(top - 1, -by, left + low, right + high),
            (true, false) => self.storey.down(self.lands, bottom + 1, by, left + low, right + high),
        }
    }

    #[inline(always)]
    fn shift(&mut self, is_down: bool, by: i16) {
        self.body = self.body.moved(if is_down { Point::new(0, by) } else { Point::new(by, 0) });
    }

    /// Goes as much of the way as is free, and returns that.
    #[inline(always)]
    fn advance(&mut self, is_down: bool, by: i16) -> i16 {
        let free = self.probe(is_down, by, 0, 0);
        self.shift(is_down, free);
        free
    }

    #[inline(always)]
    fn stop(&mut self, is_down: bool, way: i16) {
        let (before, after) = if is_down { (Sides::ABOVE, Sides::BELOW) } else { (Sides::LEFT, Sides::RIGHT) };
        self.stopped |= if way < 0 { before } else { after };
    }

    /// Deals with the rest of a move that a wall has cut short.
    #[inline(always)]
    fn meet<const DOWN: bool>(&mut self, on_map: OnMap, rest: i16, speed: Fix16, speed_aside: Fix16) {
        match on_map {
            OnMap::Walk if !DOWN => self.clamber(rest),
            OnMap::Slide => self.glide(DOWN, rest, speed, speed_aside),
            _ => self.stop(DOWN, rest),
        }
    }

    /// A walker in the air that meets a slope goes up it, and keeps its speed.
    #[inline(never)]
    fn clamber(&mut self, dx: i16) {
        let way = dx.signum();
        for _ in 0..dx.abs() {
            let ahead = self.body.moved(Point::new(way, 0));
            let (column, feet) = (if way < 0 { ahead.left } else { ahead.right }, ahead.bottom + 1);
            let dy = self.storey.first_wall(column, ahead.top, feet) - feet;
            self.body = match self.storey.tread(ahead, column, dy, false, false) {
                Tread::Blocked => return self.stop(false, way),
                Tread::Floor(dy) => ahead.moved(Point::new(0, dy)),
                Tread::Air => ahead,
            };
        }
    }

    /// Gets round a wall that only a corner of the body has met. Going aside uses up the move too.
    #[inline(never)]
    fn glide(&mut self, is_down: bool, rest: i16, speed: Fix16, speed_aside: Fix16) {
        let (way, mut left) = (rest.signum(), rest.abs());
        let breadth = if is_down { self.body.right - self.body.left } else { self.body.bottom - self.body.top };
        while left > 0 {
            let is_corner = breadth < 2 * GLIDE || self.probe(is_down, way, GLIDE, -GLIDE) != 0;
            let fits = |&aside: &i16| {
                // Against its own heading it goes only along a wall that is nearer to this axis than to the other.
                let is_against = aside.signum() * speed_aside.to_bits().signum() < 0;
                let ahead = if is_against { 2 * way } else { way };
                (!is_against
                    || aside.abs() == 1 && speed.to_bits().unsigned_abs() >= speed_aside.to_bits().unsigned_abs())
                    && self.probe(is_down, ahead, aside, aside) == ahead
                    && self.probe(!is_down, aside, 0, 0) == aside
            };
            let Some(aside) = is_corner.then(|| [-1, 1, -GLIDE, GLIDE].into_iter().find(fits)).flatten() else {
                return self.stop(is_down, way);
            };
            self.shift(!is_down, aside);
            let moved = self.advance(is_down, way * (left - aside.abs()).max(1));
            left -= aside.abs() + moved.abs();
        }
    }

    /// Its velocity after bouncing off what has stopped it.
    #[inline(never)]
    pub fn rebound(&self, velocity: Vec2<Fix16>) -> Vec2<Fix16> {
        let stopped = Sides(self.stopped);
        let way = |before: bool, after: bool| i16::from(after) - i16::from(before);
        let (x, y) = (way(stopped.left(), stopped.right()), way(stopped.above(), stopped.below()));
        let slant = self.slant(false, x).or_else(|| self.slant(true, y));
        // Going one axis at a time, it can brush a slant that it is already leaving.
        let reflect = |normal: Direction| {
            if normal.along(velocity) < Fix16::ZERO { velocity.reflected(normal) } else { velocity }
        };
        let reflected = slant.and_then(|normal| normal.direction()).map(reflect);
        let reversed = |speed: Fix16, way: i16| if way == 0 { speed } else { Fix16::ZERO.saturating_sub(speed) };
        reflected.unwrap_or(Vec2::new(reversed(velocity.x, x), reversed(velocity.y, y)))
    }

    /// The normal of the wall ahead, if that is straight and slants: the further aside the body, the further it gets.
    fn slant(&self, is_down: bool, way: i16) -> Option<Point> {
        if way == 0 {
            return None;
        }
        let depth = |aside: i16| self.probe(is_down, way * DEPTH, aside, aside).abs();
        [-BASE, BASE].into_iter().find_map(|aside| {
            let far = depth(aside);
            let is_straight = (1..DEPTH).contains(&far) && (2 * depth(aside / 2) - far).abs() <= 1 + far / 4;
            let (ahead, beside) = (-way * BASE, aside.signum() * far);
            is_straight.then_some(if is_down { Point::new(beside, ahead) } else { Point::new(ahead, beside) })
        })
    }
}
