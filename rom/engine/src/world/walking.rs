//! How a walker follows the floor: by a track where there is one, and otherwise a pixel at a time.

use mega_formats::Track;
use megadrive_math::{Fix16, Point};

use super::step::Surroundings;
use crate::entity::{Sides, duties, flags};
use crate::terrain::{Met, Storey, Tracks, Tread, Walls};
use crate::{Entity, Step};

impl Entity {
    /// Goes up or down with its track after a stride, and says whether that goes on so far. This is most of a walker's
    /// steps. It must be on a track. `HAS_STANCE` says that it obeys no triggers, and so has its stance in its course.
    #[inline(always)]
    pub(super) fn follow_track<const HAS_STANCE: bool>(&mut self, tracks: Tracks, walls: &Walls<'_>) -> bool {
        let (Point { x, y }, back) = (self.pixel(), self.figure.previous.x.wrapping_sub(self.figure.x.pixel()));
        if back == 0 {
            return true;
        } else if self.is_near_changes(walls) {
            return false;
        }
        let stance = if HAS_STANCE { self.course.stance() } else { &self.blueprint.stance };
        // SAFETY: the entry that it has left takes its size.
        let reached = unsafe { tracks.arrival(self.course.visit().track.wrapping_add_signed(x), back, stance) };
        match reached.and_then(|reached| reached.drop_from(stance.feet_at(y), stance)) {
            Some(0) => true,
            Some(dy @ ..=Track::DEEPEST) => {
                self.figure.y.add_pixels(dy.into());
                true
            }
            _ => {
                core::hint::cold_path();
                false
            }
        }
    }

    /// [`WallCode::meet_walls`](super::WallCode::meet_walls) for a walker.
    pub(super) fn meet_walls_or_floor(&mut self, around: &mut Surroundings<'_>) {
        if self.duties & duties::ON_TRACK == 0 { self.meet_walls(around) } else { self.feel_along(around.walls) }
    }

    #[inline(always)]
    fn is_pressed_down(&self) -> bool {
        self.velocity.y.to_bits() | self.acceleration.y.to_bits() >= 0
    }

    pub(super) fn walk_or_fall(&mut self, around: &mut Surroundings<'_>, length: i16) {
        if !(self.touching.below() && self.is_pressed_down()) {
            return self.travel(around, length);
        }
        (self.touching, self.velocity.y) = (Sides(Sides::BELOW), Fix16::ZERO);
        self.figure.x.advance(self.velocity.x, length);
        if self.figure.displacement().x == 0 && !self.has(flags::UNSURE) {
            return;
        }
        let walls = around.walls;
        let is_on_track = self.duties & duties::ON_TRACK != 0 || self.find_track(walls);
        if !(is_on_track && self.follow_track::<false>(walls.tracks(), walls)) {
            self.feel_along(walls);
        }
    }

    /// Takes to the track on which its stride began, if there is one.
    #[inline(never)]
    fn find_track(&mut self, walls: &Walls<'_>) -> bool {
        if self.has(flags::DROPPING) || self.is_near_changes(walls) {
            return false;
        }
        let stance = &self.blueprint.stance;
        let Some(index) = walls.find_track(self.figure.storey(), self.foot(), stance) else { return false };
        self.course.visit_mut().track = index.wrapping_sub(self.figure.previous.x as u16);
        if self.duties & duties::ZONES == 0 {
            self.course.set_stance(*stance);
        }
        self.duties |= duties::ON_TRACK;
        self.flags &= !flags::UNSURE;
        true
    }

    /// The pixel that was under its left edge when the step began.
    #[inline(always)]
    fn foot(&self) -> Point {
        self.figure.previous.wrapping_add(Point::new(self.blueprint.body.left, self.blueprint.body.bottom + 1))
    }

    #[inline(always)]
    fn is_near_changes(&self, walls: &Walls<'_>) -> bool {
        #[inline(never)]
        fn is_near(entity: &Entity, walls: &Walls<'_>) -> bool {
            walls.changes.as_ref().is_some_and(|changes| changes.is_near(entity.foot()))
        }
        walls.may_be_changed() && is_near(self, walls)
    }

    /// Takes a stride again, a pixel at a time.
    #[inline(never)]
    fn feel_along(&mut self, walls: &Walls<'_>) {
        let mut rest = self.figure.displacement().x;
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
            self.collide(storey, from, Met::Nothing);
            self.touching.0 |= sides;
        }
        self.flags &= !(flags::UNSURE | flags::DROPPING);
    }
}
