//! The rules. [`Game::step`] plays one tick: the script sends in foes, the pad steers the ship, the engine
//! moves everything, and then the foes act and the bullets fly.

mod cast;
mod foes;
mod guns;
mod hits;
mod kraken;
mod ship;
mod waves;

use core::pin::Pin;

use megadrive::engine::{Emitter, Entity, Event, Projectiles, Step, World};
use megadrive::formats::{Effect, Music};
use megadrive::input::Buttons;
use megadrive::math::{Angle, Point, Rect, Rng};
use megadrive::script::Script;

use cast::Stats;
pub use cast::kind;
pub use guns::Bullets;
pub use kraken::KRAKEN_HEALTH;
use kraken::Kraken;
pub use ship::{MOST_POWER, Pilot, Ship};

use crate::assets::maps::coast;
use crate::assets::sprites::{bullet, shot};
use crate::assets::{classes, music};

/// The line of the screen at which the water begins. The camera only moves across, so it is that line of the map too.
pub const SEA_LEVEL: i16 = 128;

/// The most of the ship's shots that can be in flight.
const MOST_SHOTS: usize = 20;

/// The script that sends in the foes. It is lent the game in each step, so it is kept beside the game, not in it.
pub type Mission = Script<Game>;

/// How far the game has come.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Phase {
    /// The coast scrolls by.
    Coast,
    /// The siren sounds.
    Warning,
    /// The boss is here.
    Kraken,
    /// The Kraken is sunk.
    Won,
    /// The ship has no shields left.
    Lost,
}

/// A game from its start to its end.
pub struct Game {
    /// The map, with room for 56 entities and 10 particles.
    pub world: World<Stats, 56, 10>,
    /// What the ship has fired.
    pub shots: Projectiles<MOST_SHOTS>,
    /// What the foes have fired.
    pub bullets: Bullets,
    /// The player.
    pub ship: Ship,
    /// The points so far.
    pub score: u32,
    /// What is going on.
    pub phase: Phase,
    /// Effects for the screen to take and play.
    pub sounds: heapless::Vec<&'static Effect, 8>,
    kraken: Option<Kraken>,
}

impl Game {
    /// An empty game, to [`start`](Self::start).
    pub const fn new() -> Self {
        Self {
            world: World::new(),
            shots: Projectiles::new(&shot::ALL, Rect::new(-6, -3, 12, 6)),
            bullets: Projectiles::new(&bullet::ALL, Rect::new(-1, -1, 2, 2)),
            ship: Ship::new(Pilot::Cadet, None),
            score: 0,
            phase: Phase::Coast,
            sounds: heapless::Vec::new(),
            kraken: None,
        }
    }

    /// Puts the turrets of the Tiled map, the ship and the Kraken in the world, and starts the script.
    pub fn start(&mut self, mut mission: Pin<&mut Mission>, pilot: Pilot) {
        let (world, turret) = (&mut self.world, (&cast::TURRET.blueprint, cast::TURRET.stats));
        let loaded = world.load(&coast::TERRAIN, |object| (object.class == Some(classes::TURRET)).then_some(turret));
        loaded.expect("the turrets fit");
        world.camera.set_wake_margin(32);
        // The same buttons then always give the same game.
        *world.rng() = Rng::new(1);
        let ship = world.spawn(&cast::SHIP, ship::START.to_fix32(), cast::SHIP_Z, Stats::NONE).expect("the ship fits");

        self.ship = Ship::new(pilot, Some(ship.handle()));
        (self.score, self.phase) = (0, Phase::Coast);
        self.add_kraken();
        self.shots.clear();
        self.bullets.clear();
        mission.start(waves::mission);
    }

    /// Plays a tick, or a sixtieth of a second, with these buttons held.
    pub fn step(&mut self, step: Step, mut mission: Pin<&mut Mission>, buttons: Buttons) {
        mission.step(self, buttons);
        self.scroll();
        self.steer_ship(buttons);
        self.move_kraken();

        // An error only says that some events are put off to the next step.
        self.world.step(step).ok();
        while let Some(event) = self.world.next_event() {
            if let Event::Hit { other, .. } = event {
                self.ship_touches(other);
            }
        }

        self.move_foes();
        self.move_shots(step);
        self.move_bullets(step);
    }

    /// Moves the camera a pixel, until it reaches the end of the map, and carries the ship along.
    fn scroll(&mut self) {
        if self.way_left() > 0 {
            self.world.camera.pan(1, 0);
            if let Some(ship) = self.ship.handle.and_then(|ship| self.world.get_mut(ship)) {
                ship.set_position(ship.position() + Point::new(1, 0).to_fix32());
            }
        }
    }

    fn way_left(&self) -> i16 {
        coast::TERRAIN.level.map.width as i16 - self.world.camera.view().right()
    }

    /// The ship's entity, unless it has been shot down.
    pub fn ship_entity(&self) -> Option<&Entity<Stats>> {
        self.world.get(self.ship.handle?)
    }

    /// The music that suits the moment.
    pub fn music(&self) -> Option<&'static Music> {
        match self.phase {
            Phase::Coast => Some(&music::COAST),
            Phase::Kraken => Some(&music::KRAKEN),
            Phase::Warning | Phase::Won | Phase::Lost => None,
        }
    }

    // The game can do without a spark or a sound, so these two ignore a lack of room.

    fn emit(&mut self, emitter: &'static Emitter, from: Point) {
        self.world.emit(emitter, from, cast::SPARK_Z, Angle::UP).ok();
    }

    fn play(&mut self, effect: &'static Effect) {
        self.sounds.push(effect).ok();
    }
}

impl Default for Game {
    fn default() -> Self {
        Self::new()
    }
}
