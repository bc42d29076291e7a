//! The engine on the host. Walls are checked against the editor's shapes, and sprites against `Frame::draw`.

mod camera;
mod children;
mod clock;
mod entities;
mod events;
mod fast_shots;
mod hits;
mod projectiles;
mod sleep;
mod stage;
mod targets;
mod triggers;
mod walls;

use mega_engine_tests::assets;
use megadrive::engine::{Blueprint, Entity, Event, Handle, Kind, Step};
use megadrive::formats::{Shape, Terrain};
use megadrive::math::{Fix16, Point, Rect, Vec2};

type World = megadrive::engine::World<u16, 256, 32, 64>;

const THING: Kind = Kind::new(0);
const OTHER: Kind = Kind::new(31);
static DOT: Blueprint = Blueprint::invisible(THING);

fn level(terrain: &'static Terrain) -> Box<World> {
    let mut world = Box::<World>::default();
    world.load(terrain, |_| None).unwrap();
    world
}

fn bridge() -> Box<World> {
    level(&assets::maps::bridge::TERRAIN)
}

fn speed(x: f64, y: f64) -> Vec2<Fix16> {
    Vec2::new(Fix16::from_bits((x * 64.0) as i16), Fix16::from_bits((y * 64.0) as i16))
}

/// With a box of that size around its position.
fn block(kind: Kind, width: i16, height: i16) -> Blueprint {
    Blueprint::invisible(kind).shape(Shape::Box(Rect::new(-width / 2, -height / 2, width, height)))
}

fn leak(blueprint: Blueprint) -> &'static Blueprint {
    Box::leak(Box::new(blueprint))
}

/// Shorthand for tests.
trait Play {
    fn put(&mut self, blueprint: &'static Blueprint, x: i16, y: i16, z: i16) -> Handle;
    fn at(&mut self, handle: Handle) -> &mut Entity<u16>;
    /// Takes steps, and returns their events.
    fn run(&mut self, steps: u32) -> Vec<Event>;
}

impl Play for World {
    fn put(&mut self, blueprint: &'static Blueprint, x: i16, y: i16, z: i16) -> Handle {
        self.spawn(blueprint, Point::new(x, y).to_fix32(), z, 0).unwrap().handle()
    }

    fn at(&mut self, handle: Handle) -> &mut Entity<u16> {
        self.get_mut(handle).unwrap()
    }

    fn run(&mut self, steps: u32) -> Vec<Event> {
        let mut events = Vec::new();
        for _ in 0..steps {
            self.step(Step::ONE).unwrap();
            events.extend(std::iter::from_fn(|| self.next_event()));
        }
        events
    }
}
