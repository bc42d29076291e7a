//! The player's ship: steering, firing, and losing shields.

use megadrive::engine::Handle;
use megadrive::input::Buttons;
use megadrive::math::{Fix16, Point, Vec2};

use super::{Game, SEA_LEVEL, cast};
use crate::assets::sounds;
use crate::assets::sprites::ship;

pub(super) const START: Point = Point::new(64, 72);

/// The corners of the part of the screen that the ship's middle stays in.
const TOP_LEFT: Point = Point::new(18, 26);
const BOTTOM_RIGHT: Point = Point::new(300, 212);

/// How far its middle can be from the water line while it skims along that.
const DRAUGHT: i16 = 3;

/// Pixels a tick.
const SPEED: i16 = 2;
const SHOT_SPEED: Fix16 = Fix16::lit("8");

/// Ticks.
const RELOAD: u8 = 9;
const SAFE_TIME: u8 = 120;

/// The most shots in a volley.
pub const MOST_POWER: u8 = 3;

/// The volley of each power: how far below the nose each shot starts, and how fast it sinks.
const VOLLEYS: [&[(i16, Fix16)]; MOST_POWER as usize] = [
    &[(0, Fix16::ZERO)],
    &[(-4, Fix16::ZERO), (4, Fix16::ZERO)],
    &[(-5, Fix16::lit("-0.75")), (0, Fix16::ZERO), (5, Fix16::lit("0.75"))],
];

/// The difficulty.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pilot {
    /// Has six shields.
    Cadet,
    /// Has three shields, and scores double.
    Ace,
}

impl Pilot {
    /// The shields of a new ship, which is also the most that gems restore.
    pub const fn shields(self) -> u8 {
        match self {
            Pilot::Cadet => 6,
            Pilot::Ace => 3,
        }
    }
}

/// What the rules know of the ship, beside its entity.
pub struct Ship {
    /// Who flies it.
    pub pilot: Pilot,
    /// The hits that it can still take.
    pub shields: u8,
    /// The shots in a volley.
    pub power: u8,
    pub(super) handle: Option<Handle>,
    /// Where it was last seen, which is what the foes aim at.
    pub(super) place: Point,
    is_submerged: bool,
    /// Ticks until it can fire again, and until it can be hurt again.
    reload: u8,
    safe: u8,
}

impl Ship {
    pub(super) const fn new(pilot: Pilot, handle: Option<Handle>) -> Self {
        Self {
            pilot,
            shields: pilot.shields(),
            power: 1,
            handle,
            place: START,
            is_submerged: false,
            reload: 0,
            safe: 0,
        }
    }
}

impl Game {
    pub(super) fn steer_ship(&mut self, buttons: Buttons) {
        let camera = self.world.camera.view().left();
        let Some(entity) = self.ship.handle.and_then(|ship| self.world.get_mut(ship)) else { return };
        let place = entity.pixel();

        // A direction counts only while there is room that way.
        let may = |button, has_room: bool| i16::from(has_room && buttons.contains(button));
        let x =
            may(Buttons::RIGHT, place.x - camera < BOTTOM_RIGHT.x) - may(Buttons::LEFT, place.x - camera > TOP_LEFT.x);
        let y = may(Buttons::DOWN, place.y < BOTTOM_RIGHT.y) - may(Buttons::UP, place.y > TOP_LEFT.y);
        entity.velocity = Point::new(SPEED * x, SPEED * y).to_fix16();
        entity.play(match y {
            ..0 => &ship::CLIMB,
            0 => &ship::LEVEL,
            1.. => &ship::DIVE,
        });

        if self.ship.safe > 0 {
            self.ship.safe -= 1;
            entity.set_visible(self.ship.safe & 4 == 0);
        }
        self.ship.place = place;
        // Skimming along the water makes no splash. Diving in does, and so does coming out.
        let depth = place.y - SEA_LEVEL;
        if depth.abs() > DRAUGHT && self.ship.is_submerged != (depth > 0) {
            self.ship.is_submerged = depth > 0;
            self.emit(&cast::SPLASH, Point::new(place.x, SEA_LEVEL));
        }

        self.ship.reload = self.ship.reload.saturating_sub(1);
        if self.ship.reload == 0 && buttons & (Buttons::A | Buttons::B | Buttons::C) != Buttons::NONE {
            self.fire_volley(place + Point::new(10, 0));
        }
    }

    fn fire_volley(&mut self, nose: Point) {
        for &(below, sink) in VOLLEYS[usize::from(self.ship.power - 1)] {
            self.shots.fire(nose + Point::new(0, below), Vec2::new(SHOT_SPEED, sink)).ok();
        }
        self.ship.reload = RELOAD;
        self.play(&sounds::SHOT);
    }

    /// A gem strengthens the gun. Once that is at its best, a gem restores a shield.
    pub(super) fn take_gem(&mut self) {
        let ship = &mut self.ship;
        if ship.power < MOST_POWER {
            ship.power += 1;
        } else {
            ship.shields = ship.pilot.shields().min(ship.shields + 1);
        }
        self.award(500);
        self.play(&sounds::GEM);
    }

    /// A hit costs a shield and some of the gun's power. The ship then blinks for a while, and is safe.
    pub(super) fn wound_ship(&mut self) {
        let ship = &mut self.ship;
        let (Some(handle), 0) = (ship.handle, ship.safe) else { return };
        (ship.shields, ship.power, ship.safe) = (ship.shields - 1, (ship.power - 1).max(1), SAFE_TIME);
        if ship.shields == 0 {
            ship.handle = None;
            self.world.despawn(handle);
            self.emit(&cast::SPARKS, self.ship.place);
        }
        self.emit(&cast::BLAST, self.ship.place);
        self.play(&sounds::WRECK);
    }
}
