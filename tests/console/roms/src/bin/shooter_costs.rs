//! A shooter on the engine: a ship, n enemies, n shots that hit enemies and 3n bullets that hit the ship, over a
//! scrolling map. It is written as a newcomer would write it.
#![no_std]
#![no_main]

use console_test_roms::crowds::time_frames;
use console_test_roms::timer::timed;
use examples::assets::maps::meadow::TERRAIN;
use examples::assets::scenes;
use examples::assets::sprites::{beetle, coin, runner, spark};
use megadrive::engine::{Blueprint, Event, Handle, Kind, Kinds, OnHit, Step, World};
use megadrive::formats::Shape;
use megadrive::math::{Fix16, Point, Rect, Vec2};
use megadrive::{Console, log};

const SHIP: Kind = Kind::new(0);
const ENEMY: Kind = Kind::new(1);
const SHOT: Kind = Kind::new(2);
const BULLET: Kind = Kind::new(3);

static PLAYER: Blueprint = Blueprint::new(SHIP, &runner::RUN)
    .collider(runner::colliders::BODY)
    .on_hit(Kinds::of(&[BULLET]), OnHit::DespawnOther)
    .on_hit(Kinds::of(&[BULLET]), OnHit::Report);
static FOE: Blueprint = Blueprint::new(ENEMY, &beetle::CRAWL)
    .collider(beetle::colliders::BODY)
    .velocity(Vec2::new(Fix16::lit("-0.5"), Fix16::lit("0.25")));
static LASER: Blueprint = Blueprint::new(SHOT, &spark::FADE)
    .shape(Shape::Box(Rect::new(-4, -2, 8, 4)))
    .velocity(Vec2::new(Fix16::lit("6"), Fix16::ZERO))
    .on_hit(Kinds::of(&[ENEMY]), OnHit::Despawn)
    .on_hit(Kinds::of(&[ENEMY]), OnHit::DespawnOther);
static PELLET: Blueprint = Blueprint::new(BULLET, &coin::SPIN).collider(coin::colliders::BODY);

type Sky = World<(), 216>;

struct Game {
    ship: Handle,
    /// How many enemies, shots and bullets are still to be spawned.
    missing: [u16; 3],
    hits: u16,
}

impl Game {
    fn play(&mut self, world: &mut Sky, step: Step) {
        let view = world.camera.pan(1, 0).view();
        let climb = if world.ticks() & 64 == 0 { Fix16::ONE } else { -Fix16::ONE };
        world.get_mut(self.ship).unwrap().velocity = Vec2::new(Fix16::ONE, climb);

        let (left, top, right, bottom) = (view.left() - 16, view.top() - 16, view.right() + 16, view.bottom() + 16);
        world.for_each_awake(|world, handle| {
            let entity = world.get(handle).unwrap();
            let (kind, at) = (entity.kind(), entity.pixel());
            if at.x < left || at.x > right || at.y < top || at.y > bottom {
                world.despawn(handle);
                self.lose(kind);
            }
        });
        self.refill(world, false);

        world.step(step).unwrap();
        while let Some(event) = world.next_event() {
            match event {
                Event::Despawned { entity, .. } => self.lose(world.get(entity).unwrap().kind()),
                Event::Hit { .. } => self.hits += 1,
                _ => {}
            }
        }
    }

    fn lose(&mut self, kind: Kind) {
        self.missing[usize::from(kind.number()) - 1] += 1;
    }

    /// At first they are all over the screen. Later ones come in at its edges.
    fn refill(&mut self, world: &mut Sky, is_start: bool) {
        let view = world.camera.view();
        for (missing, blueprint, edge) in [(0, &FOE, 320), (1, &LASER, 0), (2, &PELLET, 320)] {
            while self.missing[missing] > 0 {
                let rng = world.rng();
                let x = if is_start { rng.between(0, 320) } else { edge };
                let at = Point::new(view.left() + x, view.top() + rng.between(0, 224));
                let Ok(entity) = world.spawn(blueprint, at.to_fix32(), 0, ()) else { return };
                if entity.kind() == BULLET {
                    entity.velocity = Vec2::new(Fix16::lit("-1.25"), Fix16::from_bits(at.y % 16 * 8 - 60));
                }
                self.missing[missing] -= 1;
            }
        }
    }
}

#[megadrive::entry]
fn main(mut console: Console) -> ! {
    let world = megadrive::in_place!(Sky = World::new());
    let _scene = console.video.load_scene(&scenes::MEADOW).unwrap();
    log!("empty 1");
    timed(|| ());
    // The last two differ only in their bullets.
    for (n, bullets) in [(4, 11), (6, 18), (16, 47), (16, 48), (32, 96), (40, 119), (4, 20), (4, 60)] {
        world.load(&TERRAIN, |_| None).unwrap();
        let ship = world.spawn(&PLAYER, Point::new(60, 80).to_fix32(), 0, ()).unwrap().handle();
        let mut game = Game { ship, missing: [n, n, bullets], hits: 0 };
        game.refill(world, true);
        let count = 1 + 2 * n + bullets;
        time_frames(format_args!("shooter.{count}"), 160, &mut console, world, |world, step| game.play(world, step));
        assert!(n < 16 || game.hits > 0);
    }
    log!("done");
    loop {
        console.video.commit();
    }
}
