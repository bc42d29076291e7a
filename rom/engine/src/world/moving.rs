//! How an entity gets from one step's position to the next among walls.
//!
//! One that a wall stops is left at the very edge of its pixel, so that it meets the wall again in every step in which
//! it presses on, however gently.
//!
//! A look at the map costs little more for a whole block than for a pixel. So it gives the entity a leeway, as far as
//! the blocks that it enters are free, and the next steps need no look.

use megadrive_math::{Fix16, Point};

use super::step::Surroundings;
use super::stepping::accelerate;
use crate::entity::{Sides, flags};
use crate::terrain::{Met, Mover, Storey, Walls};
use crate::{Cause, Entity, OnMap};

/// The code for an entity that walls stop.
#[derive(Clone, Copy, Debug)]
pub(crate) struct WallCode {
    /// Accelerates it downwards and moves it, for a step of that length.
    pub advance: fn(&mut Entity, &mut Surroundings<'_>, i16),
    /// Takes back what the walls forbid of a move that has just left its leeway or its track.
    pub meet_walls: fn(&mut Entity, &mut Surroundings<'_>),
    pub find_room: fn(&mut Entity, &Walls<'_>),
}

impl WallCode {
    pub const fn of(on_map: OnMap) -> Option<Self> {
        let meet_walls = Entity::meet_walls;
        Some(match on_map {
            OnMap::Pass => return None,
            OnMap::Walk => Self {
                advance: Entity::walk_or_fall,
                meet_walls: Entity::meet_walls_or_floor,
                find_room: Entity::leave_walls,
            },
            OnMap::Slide | OnMap::Bounce => {
                Self { advance: Entity::travel, meet_walls, find_room: Entity::leave_walls }
            }
            OnMap::Despawn => Self { advance: Entity::travel, meet_walls, find_room: |_, _| {} },
        })
    }
}

impl Entity {
    /// Goes as far as the walls let it in a step of that length.
    #[inline(never)]
    pub(super) fn travel(&mut self, around: &mut Surroundings<'_>, length: i16) {
        accelerate(&mut self.velocity.y, self.acceleration.y);
        self.figure.advance(self.velocity, length);
        self.touching = Sides(0);
        self.leave_track();
        if !(self.has(flags::HAS_LEEWAY) && self.keeps_to_leeway()) {
            self.meet_walls(around);
        }
    }

    /// Whether its move has stayed within its leeway. It must have one.
    #[inline(always)]
    pub(super) fn keeps_to_leeway(&mut self) -> bool {
        self.keeps_to_limit::<false>() && self.keeps_to_limit::<true>()
    }

    #[inline(always)]
    fn keeps_to_limit<const DOWN: bool>(&mut self) -> bool {
        let by = if DOWN { self.figure.displacement().y } else { self.figure.displacement().x };
        let from = self.figure.previous;
        by == 0 || !falls_short(self.room::<DOWN>(from), by)
    }

    /// The way from a pixel to the end of its leeway, along one axis.
    #[inline(always)]
    fn room<const DOWN: bool>(&mut self, from: Point) -> i16 {
        let limit = self.course.leeway().limits[usize::from(DOWN)];
        i16::from(limit.wrapping_sub(if DOWN { from.y } else { from.x } as u8) as i8)
    }

    #[inline(never)]
    pub(super) fn meet_walls(&mut self, around: &mut Surroundings<'_>) {
        if let Some(storey) = around.walls.storey(self.figure.storey()) {
            if Mover::is_far(self.figure.displacement()) {
                self.go_far(storey);
            } else {
                self.go_near(storey);
            }
            if self.touching.any() && self.blueprint.on_map == OnMap::Despawn {
                self.break_on_wall(around);
            }
        }
        self.flags &= !(flags::UNSURE | flags::DROPPING);
    }

    #[cold]
    fn go_far(&mut self, storey: Storey<'_>) {
        self.flags &= !flags::HAS_LEEWAY;
        if storey.holds(true, self.figure.swept(&self.blueprint.body)) {
            self.collide(storey, self.figure.previous, Met::Nothing);
        }
    }

    #[inline(always)]
    fn go_near(&mut self, storey: Storey<'_>) {
        let mut ahead = 15;
        if !self.has(flags::HAS_LEEWAY) {
            // One that has just met a wall is likely to meet it again, and would look ahead in vain.
            if self.flags & (flags::UNSURE | flags::DROPPING) != flags::UNSURE {
                ahead = 0;
            }
            self.course.leeway().limits = [self.figure.previous.x as u8, self.figure.previous.y as u8];
            self.flags |= flags::HAS_LEEWAY;
        }
        if (self.keeps_to_limit::<false>() || self.look_across(storey, ahead)) && !self.keeps_to_limit::<true>() {
            self.look_down(storey, ahead);
        }
    }

    /// A fast shot may have passed through something on its way here, so it stays until hits have been found.
    #[cold]
    fn break_on_wall(&mut self, around: &mut Surroundings<'_>) {
        let is_fast = self.reach().is_some_and(|reach| self.figure.outruns(&reach.edges));
        if !(is_fast && around.spent_shots.push(self.handle).is_ok()) {
            self.leave(Cause::Map, around.events);
        }
    }

    /// Stretches its leeway across, or else finishes its move and returns false. With 15 for `ahead` it looks up to
    /// the end of the block that it enters, and with 0 no further than it has moved.
    #[inline(always)]
    fn look_across(&mut self, storey: Storey<'_>, ahead: i16) -> bool {
        let (from, by) = (self.figure.previous, self.figure.displacement().x);
        let (known, body) = (self.room::<false>(from), self.blueprint.body.moved(from));
        let free = stretch(
            by,
            known,
            [body.left, body.right],
            ahead,
            #[inline(always)]
            |is_forward, first, count| storey.across(is_forward, first, count, body.top, body.bottom),
        );
        if falls_short(free, by) {
            self.collide(storey, Point::new(from.x.wrapping_add(free), from.y), Met::Across);
            return false;
        }
        // Nothing is known of the new columns but in the body's own rows.
        self.course.leeway().limits = [from.x.wrapping_add(free) as u8, from.y as u8];
        true
    }

    /// The same up or down, for all the columns of its leeway.
    #[inline(always)]
    fn look_down(&mut self, storey: Storey<'_>, ahead: i16) {
        let (from, by) = (Point::new(self.figure.x.pixel(), self.figure.previous.y), self.figure.displacement().y);
        let (aside, known, body) = (self.room::<false>(from), self.room::<true>(from), self.blueprint.body.moved(from));
        let (left, right) = if aside < 0 { (body.left + aside, body.right) } else { (body.left, body.right + aside) };
        let lands = !self.has(flags::DROPPING);
        let free = stretch(
            by,
            known,
            [body.top, body.bottom],
            ahead,
            #[inline(always)]
            |is_forward, first, count| {
                if is_forward {
                    storey.down(lands, first, count, left, right)
                } else {
                    storey.up(first, count, left, right)
                }
            },
        );
        let end = Point::new(from.x, from.y.wrapping_add(free));
        if falls_short(free, by) {
            self.collide(storey, end, if aside == 0 { Met::Down } else { Met::Nothing });
        } else {
            self.course.leeway().limits[1] = end.y as u8;
        }
    }

    /// Takes the rest of its move again, from a pixel on the way.
    #[inline(never)]
    pub(super) fn collide(&mut self, storey: Storey<'_>, from: Point, met: Met) {
        let blueprint = self.blueprint;
        let mut mover =
            Mover { storey, body: blueprint.body.moved(from), lands: !self.has(flags::DROPPING), stopped: 0 };
        mover.travel(blueprint.on_map, self.pixel().wrapping_sub(from), met, self.velocity);
        self.figure.x.set_pixel(mover.body.left.wrapping_sub(blueprint.body.left));
        self.figure.y.set_pixel(mover.body.top.wrapping_sub(blueprint.body.top));
        self.touching = Sides(mover.stopped);
        self.flags &= !flags::HAS_LEEWAY;
        if mover.stopped != 0 {
            self.come_to_rest(&mover);
        }
    }

    #[inline(always)]
    fn come_to_rest(&mut self, mover: &Mover<'_>) {
        let (sides, velocity) = (self.touching, self.velocity);
        if sides.left() || sides.right() {
            self.figure.x.press(sides.right());
            self.velocity.x = Fix16::ZERO;
        }
        if sides.above() || sides.below() {
            self.figure.y.press(sides.below());
            self.velocity.y = Fix16::ZERO;
        }
        match self.blueprint.on_map {
            OnMap::Bounce => self.velocity = mover.rebound(velocity),
            OnMap::Despawn => self.velocity = velocity,
            _ => {}
        }
    }

    /// Moves it by whole pixels, as far as the walls let it.
    pub(super) fn shove(&mut self, walls: &Walls<'_>, mut by: Point) {
        if let Some(storey) = walls.storey(self.figure.storey()).filter(|_| self.blueprint.on_map != OnMap::Pass) {
            let body = self.blueprint.body.moved(self.pixel());
            let mut mover = Mover { storey, body, lands: true, stopped: 0 };
            mover.shove(by);
            by = Point::new(mover.body.left.wrapping_sub(body.left), mover.body.top.wrapping_sub(body.top));
        }
        self.figure.move_by(by);
        self.doubt_footing();
    }
}

/// Whether what is free is less than a move, which must not be 0.
#[inline(always)]
fn falls_short(free: i16, by: i16) -> bool {
    if by < 0 { free > by } else { free < by }
}

/// How much is free of a move along an axis, and of the lanes after it that `ahead` asks for. `known` is free already,
/// if it leads that way. `sweep` takes whether it goes forward, the first lane and how many.
#[inline(always)]
fn stretch(by: i16, known: i16, [low, high]: [i16; 2], ahead: i16, sweep: impl Fn(bool, i16, i16) -> i16) -> i16 {
    if by < 0 {
        let known = known.min(0);
        known - sweep(false, low + known - 1, known - by + (low.wrapping_add(by) & ahead))
    } else {
        let known = known.max(0);
        known + sweep(true, high + known + 1, by - known + (!high.wrapping_add(by) & ahead))
    }
}
