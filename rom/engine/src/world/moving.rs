//! How an entity gets from one step's position to the next among walls.
//!
//! One that a wall stops is left at the very edge of its pixel, so that it meets the wall again in every step in which
//! it presses on, however gently.

use mega_formats::Track;
use megadrive_math::{Fix16, Point};

use super::step::Surroundings;
use super::stepping::accelerate;
use crate::entity::{Sides, duties, flags};
use crate::figure::as_long;
use crate::terrain::{Footing, Mover, Storey, Tracks, Tread, Walls};
use crate::{Cause, Entity, OnMap, Step};

/// The code for an entity that walls stop.
#[derive(Clone, Copy, Debug)]
pub(crate) struct WallCode {
    /// Accelerates it downwards and moves it, for a step of that length.
    pub advance: fn(&mut Entity, &mut Surroundings<'_>, i16),
    /// Takes back what the walls forbid of a move that it has just made through the air.
    pub meet_walls: fn(&mut Entity, &mut Surroundings<'_>),
    pub find_room: fn(&mut Entity, &Walls<'_>),
}

impl WallCode {
    pub const fn of(on_map: OnMap) -> Option<Self> {
        let meet_walls = Entity::meet_walls;
        Some(match on_map {
            OnMap::Pass => return None,
            OnMap::Walk => Self { advance: Entity::walk_or_fall, meet_walls, find_room: Entity::leave_walls },
            OnMap::Slide | OnMap::Bounce => {
                Self { advance: Entity::travel, meet_walls, find_room: Entity::leave_walls }
            }
            OnMap::Despawn => Self { advance: Entity::travel, meet_walls, find_room: |_, _| {} },
        })
    }
}

impl Entity {
    /// Walks along its track for a tick, if that is plain going. This is most of a walker's steps. It must be on one.
    #[inline(always)]
    pub(super) fn keep_track_for_one_tick<const HAS_EDITS: bool>(&mut self, tracks: Tracks, walls: &Walls<'_>) -> bool {
        // It must have no speed downwards, and no acceleration but downwards.
        let velocity = as_long(&self.velocity);
        if velocity as i16 != 0 || as_long(&self.acceleration) as u32 > i16::MAX as u32 {
            core::hint::cold_path();
            return false;
        }
        // A speed in the high word is its distance, 64 times over.
        self.figure.x.add(velocity >> 6);
        let (dx, track) = (self.figure.x.pixel().wrapping_sub(self.figure.previous.x), self.course.visit().track);
        // SAFETY: its entry takes its size, and either test of the way there makes sure that the other is within reach.
        let keeps = dx == 0
            || unsafe {
                (!HAS_EDITS || !self.is_near_changes(walls))
                    && tracks.leads(track, dx, &self.blueprint.stance)
                    && self.follow_track(tracks.live_footing(track.wrapping_add_signed(dx)), dx)
            };
        if !keeps {
            core::hint::cold_path();
            self.take_back_stride();
        }
        keeps
    }

    #[inline(never)]
    fn take_back_stride(&mut self) {
        self.figure.x.advance(self.velocity.x, -Step::ONE.length());
    }

    #[inline(always)]
    fn is_pressed_down(&self) -> bool {
        self.velocity.y.to_bits() | self.acceleration.y.to_bits() >= 0
    }

    fn walk_or_fall(&mut self, around: &mut Surroundings<'_>, length: i16) {
        if !(self.touching.below() && self.is_pressed_down()) {
            self.travel(around, length);
        } else if self.duties & duties::ON_TRACK != 0
            && let Some(footing) = around.walls.footing(self.course.visit().track)
        {
            self.keep_track(around.walls, footing, length);
        } else {
            self.walk(around.walls, length);
        }
    }

    /// Follows its track, for a step of that length.
    #[inline(never)]
    fn keep_track(&mut self, walls: &Walls<'_>, footing: Footing, length: i16) {
        let dx = self.stride(length);
        if dx != 0 && !self.follow(walls, footing, dx) {
            self.feel_along(walls, dx);
        }
    }

    /// Follows the floor that it stands on, by a track if it finds one.
    #[inline(never)]
    fn walk(&mut self, walls: &Walls<'_>, length: i16) {
        let dx = self.stride(length);
        if dx == 0 && !self.has(flags::UNSURE) {
            return;
        }
        let Point { x, y } = self.foot();
        let track = walls.find_track(self.figure.storey(), x, y, &self.blueprint.stance);
        self.course.visit_mut().track = track;
        if !self.has(flags::DROPPING) && walls.footing(track).is_some_and(|footing| self.follow(walls, footing, dx)) {
            self.duties |= duties::ON_TRACK;
            self.flags &= !flags::UNSURE;
        } else {
            self.feel_along(walls, dx);
        }
    }

    /// Moves across, whatever is there, and returns by how many pixels.
    #[inline(always)]
    fn stride(&mut self, length: i16) -> i16 {
        (self.touching, self.velocity.y) = (Sides(Sides::BELOW), Fix16::ZERO);
        self.figure.x.advance(self.velocity.x, length);
        self.figure.x.pixel().wrapping_sub(self.figure.previous.x)
    }

    /// The pixel that was under its left edge when the step began.
    #[inline(always)]
    fn foot(&self) -> Point {
        self.figure.previous.wrapping_add(Point::new(self.blueprint.body.left, self.blueprint.body.bottom + 1))
    }

    /// Goes up or down with its track after a stride, and says whether that goes on so far.
    #[inline(always)]
    fn follow(&mut self, walls: &Walls<'_>, footing: Footing, dx: i16) -> bool {
        !self.is_near_changes(walls)
            && footing.along(dx, &self.blueprint.stance).is_some_and(|reached| self.follow_track(reached, dx))
    }

    /// The same, given the entry that it has come to.
    #[inline(always)]
    fn follow_track(&mut self, reached: Footing, dx: i16) -> bool {
        let (stance, track) = (&self.blueprint.stance, self.course.visit().track);
        let Some(dy) = reached.drop_from(stance.feet_at(self.figure.y.pixel()), stance) else { return false };
        if dy != 0 {
            if dy > Track::DEEPEST {
                core::hint::cold_path();
                return false;
            }
            self.figure.y.add_pixels(dy.into());
        }
        self.course.visit_mut().track = track.wrapping_add_signed(dx);
        true
    }

    #[inline(always)]
    fn is_near_changes(&self, walls: &Walls<'_>) -> bool {
        #[inline(never)]
        fn is_near(entity: &Entity, walls: &Walls<'_>) -> bool {
            walls.changes.as_ref().is_some_and(|changes| changes.is_near(entity.foot()))
        }
        walls.changes.is_some() && is_near(self, walls)
    }

    /// Takes a stride again, a pixel at a time.
    #[inline(never)]
    fn feel_along(&mut self, walls: &Walls<'_>, mut rest: i16) {
        self.leave_track();
        self.figure.x.set_pixel(self.figure.previous.x);
        while rest != 0 {
            let is_on_floor = if rest < 0 {
                rest += 1;
                self.tread::<-1>(walls)
            } else {
                rest -= 1;
                self.tread::<1>(walls)
            };
            if !is_on_floor {
                if self.touching.0 == Sides::BELOW {
                    self.flags |= flags::UNSURE;
                } else {
                    rest = 0;
                }
                break;
            }
        }
        if self.has(flags::UNSURE) {
            self.check_footing(walls, rest);
        }
    }

    /// Goes one pixel on, and says whether it found a floor there. On level ground it reads only the column entered.
    #[inline(never)]
    fn tread<const WAY: i16>(&mut self, walls: &Walls<'_>) -> bool {
        let Some(storey) = walls.storey(self.figure.storey()) else { return false };
        self.figure.x.add_pixels(WAY);
        let body = self.blueprint.body.moved(self.pixel());
        let (column, feet) = (if WAY < 0 { body.left } else { body.right }, body.bottom + 1);
        let dy = storey.first_wall(column, body.top, feet) - feet;
        dy == 0 && !storey.has_one_way_slopes() || self.tread_slope::<WAY>(storey, dy)
    }

    #[inline(never)]
    fn tread_slope<const WAY: i16>(&mut self, storey: Storey<'_>, dy: i16) -> bool {
        let body = self.blueprint.body.moved(self.pixel());
        match storey.tread(body, if WAY < 0 { body.left } else { body.right }, dy, true, !self.has(flags::DROPPING)) {
            Tread::Floor(dy) => self.figure.y.add_pixels(dy),
            Tread::Air => return false,
            Tread::Blocked => {
                self.figure.x.add_pixels(-WAY);
                self.figure.x.press(WAY > 0);
                self.velocity.x = Fix16::ZERO;
                self.touching.0 |= if WAY < 0 { Sides::LEFT } else { Sides::RIGHT };
                return false;
            }
        }
        true
    }

    /// If there is no floor under it, it starts to fall, with some pixels still to go across.
    #[cold]
    fn check_footing(&mut self, walls: &Walls<'_>, rest: i16) {
        let Some(storey) = walls.storey(self.figure.storey()) else { return };
        let (from, sides) = (self.pixel(), self.touching.0 & !Sides::BELOW);
        let body = self.blueprint.body.moved(from);
        if storey.down(!self.has(flags::DROPPING), body.bottom + 1, 1, body.left, body.right) != 0 {
            self.velocity.y = self.acceleration.y;
            self.figure.x.add_pixels(rest);
            self.figure.y.advance(self.velocity.y, Step::ONE.length());
            self.move_from(storey, from);
            self.touching.0 |= sides;
        }
        self.flags &= !(flags::UNSURE | flags::DROPPING);
    }

    /// Goes as far as the walls let it in a step of that length.
    #[inline(never)]
    fn travel(&mut self, around: &mut Surroundings<'_>, length: i16) {
        accelerate(&mut self.velocity.y, self.acceleration.y);
        self.figure.advance(self.velocity, length);
        self.touching = Sides(0);
        self.leave_track();
        if !self.is_surely_clear() {
            self.meet_walls(around);
        }
    }

    /// Whether it has stayed in its pixel or in the open, as far as shows without a look at the map.
    #[inline(always)]
    pub(super) fn is_surely_clear(&self) -> bool {
        match self.flags & (flags::UNSURE | flags::DROPPING | flags::IN_THE_OPEN) {
            flags::IN_THE_OPEN => !self.enters_block(true),
            0 => self.pixel() == self.figure.previous,
            _ => false,
        }
    }

    #[inline(never)]
    fn meet_walls(&mut self, around: &mut Surroundings<'_>) {
        if self.pixel() != self.figure.previous
            && let Some(storey) = around.walls.storey(self.figure.storey())
            && !self.is_in_the_open(storey)
        {
            self.move_from(storey, self.figure.previous);
            if self.touching.any() && self.blueprint.on_map == OnMap::Despawn {
                self.break_on_wall(around);
            }
        }
        self.flags &= !(flags::UNSURE | flags::DROPPING);
    }

    /// A fast shot may have passed through something on its way here, so it stays until hits have been found.
    #[cold]
    fn break_on_wall(&mut self, around: &mut Surroundings<'_>) {
        let is_fast = self.reach().is_some_and(|reach| self.figure.outruns(&reach.edges));
        if !(is_fast && around.spent_shots.push(self.handle).is_ok()) {
            self.leave(Cause::Map, around.events);
        }
    }

    /// Whether it has made a short move with no wall anywhere near.
    #[inline(always)]
    fn is_in_the_open(&mut self, storey: Storey<'_>) -> bool {
        // It can leave the open only as its leading edge enters a block, and reach it as its trailing edge does.
        let stays_near_walls = !self.has(flags::IN_THE_OPEN | flags::UNSURE) && !self.enters_block(false);
        !stays_near_walls && self.look_around(storey)
    }

    /// Whether its move has taken a leading edge of its body, or else a trailing one, into another block.
    #[inline(always)]
    fn enters_block(&self, is_leading: bool) -> bool {
        let (body, from, to) = (&self.blueprint.body, self.figure.previous, self.pixel());
        let enters = |from: i16, to: i16, low: &i16, high: &i16| {
            from != to && {
                let edge = if (to < from) == is_leading { *low } else { *high };
                (from.wrapping_add(edge) ^ to.wrapping_add(edge)) as u16 >= 16
            }
        };
        enters(from.x, to.x, &body.left, &body.right) || enters(from.y, to.y, &body.top, &body.bottom)
    }

    /// Finds out whether it is now in the open, and says whether it has been for the whole of a short move.
    #[inline(never)]
    fn look_around(&mut self, storey: Storey<'_>) -> bool {
        let (body, from, to) = (&self.blueprint.body, self.figure.previous, self.pixel());
        let was_open = self.has(flags::IN_THE_OPEN);
        let is_short = to.x.abs_diff(from.x) | to.y.abs_diff(from.y) < 16;
        let is_open = is_short && storey.is_open(if was_open { self.figure.swept(body) } else { body.moved(to) });
        self.flags = self.flags & !flags::IN_THE_OPEN | if is_open { flags::IN_THE_OPEN } else { 0 };
        was_open && is_open
    }

    /// Takes back as much of the move from a pixel as the walls forbid.
    #[inline(never)]
    fn move_from(&mut self, storey: Storey<'_>, from: Point) {
        let (blueprint, to) = (self.blueprint, self.pixel());
        let mut mover =
            Mover { storey, body: blueprint.body.moved(from), lands: !self.has(flags::DROPPING), stopped: 0 };
        mover.travel(blueprint.on_map, to.wrapping_sub(from), self.velocity);
        self.figure.x.set_pixel(mover.body.left.wrapping_sub(blueprint.body.left));
        self.figure.y.set_pixel(mover.body.top.wrapping_sub(blueprint.body.top));
        self.touching = Sides(mover.stopped);
        if self.pixel() != to || mover.stopped != 0 {
            self.flags &= !flags::IN_THE_OPEN;
        }
        if mover.stopped != 0 {
            self.come_to_rest(&mover);
        }
    }

    #[inline(never)]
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
