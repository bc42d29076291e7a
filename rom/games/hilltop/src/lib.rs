//! The rules of Hilltop. They touch no hardware, so `cargo test` runs them on your computer.
#![no_std]

use assets::maps::hill;
use assets::sprites::{campfire, ember, fox, slime};
use assets::{classes, sounds};
use megadrive::engine::{Blueprint, Event, Handle, Kind, Kinds, OnHit, OnMap, Step, World};
use megadrive::formats::Effect;
use megadrive::math::{Fix16, Vec2};

megadrive::include_assets!();

// Pixels a step, and a step is a sixtieth of a second. Down is positive.
const RUN: Fix16 = Fix16::lit("2");
const OOZE: Fix16 = Fix16::lit("0.5");
const JUMP: Fix16 = Fix16::lit("-5.25");
const GRAVITY: Vec2<Fix16> = Vec2::new(Fix16::ZERO, Fix16::lit("0.25"));

const FOX: Kind = Kind::new(0);
const SLIME: Kind = Kind::new(1);
const EMBER: Kind = Kind::new(2);
const CAMPFIRE: Kind = Kind::new(3);

static A_FOX: Blueprint = Blueprint::new(FOX, &fox::IDLE)
    .collider(fox::colliders::BODY)
    .acceleration(GRAVITY)
    .on_map(OnMap::Walk)
    .on_hit(Kinds::of(&[SLIME, EMBER, CAMPFIRE]), OnHit::Report);
static A_SLIME: Blueprint =
    Blueprint::new(SLIME, &slime::OOZE).collider(slime::colliders::BODY).acceleration(GRAVITY).on_map(OnMap::Walk);
static AN_EMBER: Blueprint = Blueprint::new(EMBER, &ember::BURN).collider(ember::colliders::BODY);
static A_CAMPFIRE: Blueprint = Blueprint::new(CAMPFIRE, &campfire::BURN).collider(campfire::colliders::BODY);

/// One run up the hill.
pub struct Game {
    /// The level and everything in it.
    pub world: World,
    /// The player.
    pub fox: Handle,
    /// How many embers the fox has.
    pub embers: u8,
    /// Whether it has reached the campfire.
    pub is_home: bool,
}

impl Game {
    /// Fills a world from the map's objects.
    pub fn start() -> Self {
        let mut world = World::new();
        let blueprint = |class| match class {
            classes::SLIME => Some((&A_SLIME, ())),
            classes::EMBER => Some((&AN_EMBER, ())),
            classes::CAMPFIRE => Some((&A_CAMPFIRE, ())),
            _ => None,
        };
        world.load(&hill::TERRAIN, |object| blueprint(object.class?)).unwrap();

        let start = hill::objects::START.position;
        let fox = world.spawn(&A_FOX, start.to_fix32(), 0, ()).unwrap().handle();
        world.camera.follow(fox);
        Self { world, fox, embers: 0, is_home: false }
    }

    /// Plays one step. `direction` is -1, 0 or 1. Returns a sound to play.
    pub fn step(&mut self, direction: i16, jump: bool) -> Option<&'static Effect> {
        let mut sound = None;

        let fox = self.world.get_mut(self.fox)?;
        let on_ground = fox.touching().below();
        fox.velocity.x = direction * RUN;
        if jump && on_ground {
            fox.velocity.y = JUMP;
            sound = Some(&sounds::JUMP);
        }
        if direction != 0 {
            fox.set_flip(direction < 0, false);
        }
        fox.play(match (on_ground, direction) {
            (false, _) => &fox::JUMP,
            (true, 0) => &fox::IDLE,
            (true, _) => &fox::RUN,
        });

        // A slime that stands still has just woken, or has met a wall.
        for slime in self.world.awake_mut().filter(|entity| entity.kind() == SLIME) {
            if slime.velocity.x == Fix16::ZERO {
                slime.velocity.x = if slime.touching().left() { OOZE } else { -OOZE };
            }
        }

        self.world.step(Step::ONE).unwrap();
        while let Some(event) = self.world.next_event() {
            if let Event::Hit { other, .. } = event {
                sound = self.touch(other).or(sound);
            }
        }
        sound
    }

    /// The fox has run into something.
    fn touch(&mut self, other: Handle) -> Option<&'static Effect> {
        let kind = self.world.get(other)?.kind();
        let fox = self.world.get_mut(self.fox)?;
        match kind {
            EMBER => {
                self.world.despawn(other);
                self.embers += 1;
                Some(&sounds::EMBER)
            }
            SLIME if fox.velocity.y > Fix16::ZERO => {
                fox.velocity.y = JUMP;
                self.world.despawn(other);
                Some(&sounds::STOMP)
            }
            SLIME => {
                fox.set_position(hill::objects::START.position.to_fix32());
                self.world.camera.reset();
                Some(&sounds::HURT)
            }
            _ => {
                self.is_home = true;
                None
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The fox's feet after each of 60 steps of standing, with a jump at step 10.
    fn heights_of_a_jump() -> [i16; 60] {
        let mut game = Game::start();
        core::array::from_fn(|step| {
            game.step(0, step == 10);
            game.world.get(game.fox).unwrap().pixel().y
        })
    }

    #[test]
    fn a_jump_clears_three_tiles_and_comes_down() {
        let heights = heights_of_a_jump();
        let ground = heights[0];
        assert!(heights.iter().any(|&height| height < ground - 48));
        assert_eq!(heights[59], ground);
    }

    #[test]
    fn running_right_finds_an_ember() {
        let mut game = Game::start();
        for _ in 0..80 {
            game.step(1, false);
        }
        assert_eq!(game.embers, 1);
    }
}
