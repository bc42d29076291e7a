//! The rules. [`Game::step`] is a sixtieth of a second: the hero and the foes choose their velocities, the engine
//! moves them, and the events that it reports decide the rest.

mod cast;
mod controls;
mod foes;
mod hero;
mod hits;
mod zones;

use megadrive::engine::{Blueprint, Emitter, Entity, Event, Handle, Step, World};
use megadrive::formats::{Effect, Music};
use megadrive::input::Buttons;
use megadrive::math::{Angle, Fix16, Point, Vec2};

pub use cast::kind;
use controls::Controls;
pub use foes::KING_HEALTH;
use foes::Senses;
pub use hero::HERO_HEALTH;
use hero::{Deed, Hero};

use crate::assets::maps::vale;
use crate::assets::{music, sounds};
use crate::progress::Progress;

/// Room for 56 entities, 16 particles and the four tiles of the gate.
pub type Vale = World<Stats, 56, 16, 4>;

/// Pixels a tick.
const FIREBALL_SPEED: Fix16 = Fix16::lit("3.5");
const SPORE_SPEED: Fix16 = Fix16::lit("1.5");
const PAN_SPEED: i16 = 4;

/// The game's own part of each entity.
#[derive(Clone, Copy, Debug, Default)]
pub struct Stats {
    /// The blows that a foe can still take.
    pub health: u8,
    /// Ticks until it next decides what to do.
    timer: u8,
    /// Counts its decisions from 0 to 11, and round again.
    beat: u8,
    /// Ticks until it can be hurt again.
    safe: u8,
    /// Which ember this is.
    number: u8,
}

impl Stats {
    fn with_health(health: u8) -> Self {
        Self { health, ..Self::default() }
    }
}

/// What is going on, and so what the buttons do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Phase {
    /// The hero moves.
    Playing,
    /// The world waits while these words show.
    Talking(&'static str),
    /// The world waits while the pause menu shows.
    Paused,
    /// The world waits while the pad moves the camera.
    Looking,
    /// The world has waited this many ticks for the gate to open.
    Opening(u8),
    /// The king is beaten.
    Won,
    /// The hero has no hearts left.
    Lost,
}

/// A game from its start, or from a save, to its end.
pub struct Game {
    /// The map and all that is on it.
    pub world: Vale,
    /// Effects for the screen to take and play.
    pub sounds: heapless::Vec<&'static Effect, 4>,
    /// Progress for the screen to take and store.
    pub to_save: Option<Progress>,
    phase: Phase,
    controls: Controls,
    hero: Hero,
    hero_handle: Option<Handle>,
    /// The king, once the hero has walked in on him.
    king: Option<Handle>,
    gate_is_open: bool,
    progress: Progress,
}

impl Game {
    /// An empty game, to [`start`](Self::start).
    pub const fn new() -> Self {
        Self {
            world: World::new(),
            sounds: heapless::Vec::new(),
            to_save: None,
            phase: Phase::Playing,
            controls: Controls::NONE,
            hero: Hero::NEW,
            hero_handle: None,
            king: None,
            gate_is_open: false,
            progress: Progress::NEW,
        }
    }

    /// Fills the world from the Tiled map, and puts the hero in it.
    pub fn start(&mut self, progress: Progress) {
        (self.phase, self.hero, self.progress) = (Phase::Playing, Hero::NEW, progress);
        (self.king, self.gate_is_open) = (None, false);

        let world = &mut self.world;
        world.load(&vale::TERRAIN, |object| cast::for_object(object, &progress)).expect("the map's objects fit");
        let hero = world.spawn(&cast::HERO, progress.start().to_fix32(), 0, Stats::default());
        let hero = hero.expect("the hero fits").handle();
        self.hero_handle = Some(hero);

        // The offset keeps the hero's chest, not feet, in the middle of what the HUD leaves of the screen.
        world.camera.follow(hero).set_range(24, 16).set_offset(Point::new(0, -22)).set_wake_margin(32);
        world.hold();
    }

    /// Plays a sixtieth of a second with these buttons held.
    pub fn step(&mut self, buttons: Buttons) {
        self.controls.update(buttons);
        let start = self.controls.pressed(Buttons::START);
        match self.phase {
            Phase::Playing if start => self.phase = Phase::Paused,
            Phase::Playing => {
                self.move_hero();
                self.move_foes();
                self.move_world();
            }
            Phase::Talking(_) | Phase::Paused => {}
            Phase::Looking if start => {
                self.world.camera.reset();
                self.phase = Phase::Playing;
            }
            Phase::Looking => {
                let pan = self.controls.direction() * PAN_SPEED;
                self.world.camera.pan(pan.x, pan.y);
                self.world.hold();
            }
            Phase::Opening(ticks) => self.open_gate(ticks),
            Phase::Won | Phase::Lost => self.move_world(),
        }
    }

    fn move_hero(&mut self) {
        let Some(body) = self.hero_handle.and_then(|hero| self.world.get_mut(hero)) else { return };
        let (feet, z) = (body.pixel(), body.z());
        match self.hero.step(body, self.controls) {
            Some(Deed::Slash) => self.play(&sounds::SLASH),
            Some(Deed::Dash) => self.play(&sounds::DASH),
            Some(Deed::KickUpDust) => self.emit(&cast::DUST, feet, z),
            Some(Deed::Throw) => {
                self.launch(&cast::FIREBALL, feet, z, Vec2::from_angle(self.hero.aim, FIREBALL_SPEED));
                self.play(&sounds::FIRE);
            }
            None => {}
        }
    }

    fn move_foes(&mut self) {
        let (hero, hero_z) = (self.hero().pixel(), self.hero().z());
        let (whim, in_throne_room) = (self.world.rng().angle(), self.king.is_some());

        // Only those near the camera are awake. One foe decides in a step, and any others wait their turn.
        let mut ready = None;
        for foe in self.world.awake_mut().filter(|entity| kind::FOES.contains(entity.kind())) {
            foe.data.safe = foe.data.safe.saturating_sub(1);
            foe.data.timer = foe.data.timer.saturating_sub(1);
            if foe.data.timer == 0 {
                ready = Some(foe);
            }
        }
        let Some(foe) = ready else { return };

        let (place, z) = (foe.pixel(), foe.z());
        let senses = Senses { to_hero: (z == hero_z).then_some(hero - place), whim, in_throne_room };
        if let Some(aim) = foes::decide(foe, &senses) {
            self.launch(&cast::SPORE, place, z, Vec2::from_angle(aim, SPORE_SPEED));
            self.play(&sounds::SPIT);
        }
    }

    fn move_world(&mut self) {
        // An error only says that some events are put off to the next step.
        self.world.step(Step::ONE).ok();
        while let Some(event) = self.world.next_event() {
            match event {
                _ if self.is_over() => {}
                Event::Hit { entity, other } => self.hit(entity, other),
                Event::Despawned { entity, cause } => self.despawned(entity, cause),
                Event::Enter { trigger, .. } => self.enter(trigger),
                _ => {}
            }
        }
    }

    // The game can do without a shot, a spark or a sound, so these three ignore a lack of room.

    fn launch(&mut self, blueprint: &'static Blueprint, from: Point, z: i16, velocity: Vec2<Fix16>) {
        if let Ok(entity) = self.world.spawn(blueprint, from.to_fix32(), z, Stats::default()) {
            entity.velocity = velocity;
        }
    }

    fn emit(&mut self, emitter: &'static Emitter, from: Point, z: i16) {
        self.world.emit(emitter, from, z, Angle::UP).ok();
    }

    fn play(&mut self, effect: &'static Effect) {
        self.sounds.push(effect).ok();
    }

    /// Goes on after a speech or a pause.
    pub fn resume(&mut self) {
        self.phase = Phase::Playing;
    }

    /// Lets the pad move the camera, until START is pressed.
    pub fn look_around(&mut self) {
        self.phase = Phase::Looking;
    }

    /// Stops the world for a speech, until it is [resumed](Self::resume).
    pub fn say(&mut self, words: &'static str) {
        self.phase = Phase::Talking(words);
    }

    /// What is going on.
    pub fn phase(&self) -> Phase {
        self.phase
    }

    /// Whether it is won or lost.
    pub fn is_over(&self) -> bool {
        matches!(self.phase, Phase::Won | Phase::Lost)
    }

    /// The hero's entity.
    pub fn hero(&self) -> &Entity<Stats> {
        self.hero_handle.and_then(|hero| self.world.get(hero)).expect("the game has started")
    }

    /// The hearts that the hero has left.
    pub fn hearts(&self) -> u8 {
        self.hero.health
    }

    /// The embers that the hero has found.
    pub fn embers(&self) -> u8 {
        self.progress.embers_found()
    }

    /// The king's health, while the fight is on.
    pub fn king_health(&self) -> Option<u8> {
        Some(self.world.get(self.king?)?.data.health)
    }

    /// The music that suits the moment.
    pub fn music(&self) -> &'static Music {
        match self.phase {
            Phase::Won => &music::VICTORY,
            Phase::Lost => &music::DEFEAT,
            _ if self.king.is_some() => &music::KING,
            _ => &music::VALE,
        }
    }

    /// Sums up the state, to show that a replay on another machine stays the same.
    pub fn checksum(&self) -> u32 {
        let stats = self.world.entities().map(|entity| entity.data);
        let stats = stats.map(|stats| [stats.health, stats.timer, stats.beat, stats.safe]);
        let own =
            [self.embers(), self.gate_is_open.into(), (self.phase == Phase::Playing).into(), self.is_over().into()];
        let words = stats.chain([self.hero.summary(), own]).map(u32::from_be_bytes);
        words.fold(self.world.checksum(), |sum, word| sum.rotate_left(5).wrapping_add(word))
    }
}

impl Default for Game {
    fn default() -> Self {
        Self::new()
    }
}
