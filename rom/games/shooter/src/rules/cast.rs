//! Everything that can be in the world. A blueprint says how a thing looks, sets off and is hit.

use megadrive::engine::{Blueprint, Emitter, Kind, Kinds, OnHit};
use megadrive::math::{Angle, Fix16, Vec2};

use crate::assets::sprites::{
    blast, blimp, cannon, claw, dart, eye, fish, gem, hull, jelly, link, ship, spark, turret, wasp,
};

/// What the rules tell apart.
#[allow(missing_docs, reason = "the names say it all")]
pub mod kind {
    use super::{Kind, Kinds};

    pub const SHIP: Kind = Kind::new(0);
    pub const GEM: Kind = Kind::new(1);
    pub const FOE: Kind = Kind::new(2);
    pub const SCENERY: Kind = Kind::new(3);

    pub(super) const TOUCHED_BY_SHIP: Kinds = Kinds::of(&[GEM, FOE]);
}

// A greater z-index is drawn in front. The Kraken's parts lie between the foes and the ship.
pub const FOE_Z: i16 = 0;
pub const SHIP_Z: i16 = 8;
pub const SPARK_Z: i16 = 9;

/// What a foe does whenever its timer runs out. See `foes.rs`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Habit {
    Idle,
    Weave,
    Leap,
    Snipe,
    Ring,
    Fan,
}

/// The game's own part of each entity.
#[derive(Clone, Copy, Debug)]
pub struct Stats {
    /// The shots that it can still take. With none, it is armoured.
    pub health: u8,
    pub habit: Habit,
    /// Ticks until it next acts.
    pub timer: u8,
    /// Ticks for which it still shows that it was hit.
    pub flash: u8,
    pub points: u16,
    /// Whether it leaves a gem behind.
    pub has_gem: bool,
}

impl Stats {
    pub const NONE: Self = Self { health: 0, habit: Habit::Idle, timer: 0, flash: 0, points: 0, has_gem: false };
}

/// A sort of foe.
pub struct Foe {
    pub blueprint: Blueprint,
    pub stats: Stats,
}

/// Pixels a tick, in the world. The camera moves right by one, so on screen all drift left by one more.
const fn speed(x: &str, y: &str) -> Vec2<Fix16> {
    Vec2::new(Fix16::lit(x), Fix16::lit(y))
}

pub static SHIP: Blueprint = Blueprint::new(kind::SHIP, &ship::LEVEL)
    .collider(ship::colliders::BODY)
    .on_hit(kind::TOUCHED_BY_SHIP, OnHit::Report)
    .always_awake();

pub static GEM: Blueprint =
    Blueprint::new(kind::GEM, &gem::ALL).collider(gem::colliders::BODY).velocity(speed("-0.5", "0")).lifetime(480);

pub static WASP: Foe = Foe {
    blueprint: Blueprint::new(kind::FOE, &wasp::ALL).collider(wasp::colliders::BODY).velocity(speed("-1", "0")),
    stats: Stats { health: 2, habit: Habit::Weave, timer: 1, points: 100, ..Stats::NONE },
};

pub static DART: Foe = Foe {
    blueprint: Blueprint::new(kind::FOE, &dart::ALL).collider(dart::colliders::BODY).velocity(speed("-2.25", "0")),
    stats: Stats { health: 2, habit: Habit::Snipe, timer: 16, points: 150, ..Stats::NONE },
};

pub static FISH: Foe = Foe {
    blueprint: Blueprint::new(kind::FOE, &fish::ALL).collider(fish::colliders::BODY).velocity(speed("-0.75", "0")),
    stats: Stats { health: 3, habit: Habit::Leap, timer: 24, points: 200, ..Stats::NONE },
};

pub static JELLY: Foe = Foe {
    blueprint: Blueprint::new(kind::FOE, &jelly::ALL).collider(jelly::colliders::BODY).velocity(speed("0.25", "-0.1")),
    stats: Stats { health: 12, habit: Habit::Ring, timer: 10, points: 400, ..Stats::NONE },
};

pub static TURRET: Foe = Foe {
    blueprint: Blueprint::new(kind::FOE, &turret::ALL).collider(turret::colliders::BODY),
    stats: Stats { health: 4, habit: Habit::Snipe, timer: 30, points: 300, ..Stats::NONE },
};

pub static BLIMP: Foe = Foe {
    blueprint: Blueprint::new(kind::FOE, &blimp::ALL).collider(blimp::colliders::BODY).velocity(speed("0.5", "0")),
    stats: Stats { health: 40, habit: Habit::Fan, timer: 20, points: 1500, ..Stats::NONE },
};

// The parts of the Kraken.

pub static HULL: Foe =
    Foe { blueprint: Blueprint::new(kind::FOE, &hull::ALL).collider(hull::colliders::BODY), stats: Stats::NONE };

pub static EYE: Foe = Foe {
    blueprint: Blueprint::new(kind::FOE, &eye::SHUT).collider(eye::colliders::BODY),
    stats: Stats { points: 10_000, ..Stats::NONE },
};

pub static CANNON: Foe = Foe {
    blueprint: Blueprint::new(kind::FOE, &cannon::ALL).collider(cannon::colliders::BODY),
    stats: Stats { health: 16, habit: Habit::Snipe, timer: 200, points: 1000, has_gem: true, ..Stats::NONE },
};

pub static LINK: Foe = Foe { blueprint: Blueprint::new(kind::SCENERY, &link::ALL), stats: Stats::NONE };

pub static CLAW: Foe = Foe {
    blueprint: Blueprint::new(kind::FOE, &claw::ALL).collider(claw::colliders::BODY),
    stats: Stats { health: 36, habit: Habit::Fan, timer: 150, points: 2500, has_gem: true, ..Stats::NONE },
};

// An explosion touches nothing, so it is a particle that lives as long as its animation. That costs less than an entity.
pub static BLAST: Emitter = Emitter::new(&blast::ALL).speed(Fix16::ZERO, Fix16::lit("0.25")).lifetime(24, 24);

pub static SPARKS: Emitter = Emitter::new(&spark::FIRE).count(4).speed(Fix16::ONE, Fix16::lit("3")).lifetime(14, 28);

pub static SPLASH: Emitter = Emitter::new(&spark::WATER)
    .count(3)
    .spread(Angle::from_degrees(35))
    .speed(Fix16::lit("1.5"), Fix16::lit("2.5"))
    .acceleration(speed("0", "0.15"))
    .lifetime(18, 26);
