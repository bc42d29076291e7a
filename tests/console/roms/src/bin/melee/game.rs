//! Crowds that walk, fly, shoot and push each other in the meadow. The test compiles this file for the host as well,
//! and compares.

use examples::assets::maps::meadow::TERRAIN;
use examples::assets::sprites::{beetle, coin, runner};
use megadrive::engine::{Blueprint, Event, Kind, Kinds, OnHit, OnMap, Step, World};
use megadrive::formats::Shape;
use megadrive::math::{Fix16, Point, Rect, Vec2};

/// Its entities take over 32 KiB, which is more than a signed word reaches from their start.
pub type Arena = World<u16, 520, 0>;

const WALKER: Kind = Kind::new(0);
const SHOT: Kind = Kind::new(9);
const BALL: Kind = Kind::new(31);

static SORTS: [Blueprint; 3] = [
    Blueprint::new(WALKER, &beetle::CRAWL)
        .collider(beetle::colliders::BODY)
        .on_map(OnMap::Walk)
        .acceleration(Vec2::new(Fix16::ZERO, Fix16::lit("0.25")))
        .triggers(),
    Blueprint::invisible(SHOT)
        .shape(Shape::Box(Rect::new(-1, -1, 2, 2)))
        .on_hit(Kinds::of(&[WALKER]), OnHit::Despawn)
        .on_hit(Kinds::of(&[WALKER]), OnHit::Report)
        .lifetime(20),
    Blueprint::new(BALL, &coin::SPIN)
        .shape(Shape::Circle { center: Point::new(8, 8), radius: 6 })
        .on_map(OnMap::Bounce)
        .on_hit(Kinds::of(&[BALL]), OnHit::Bounce),
];
static FAR_AWAY: Blueprint = Blueprint::invisible(WALKER);

/// Reports the world's checksum and the hits so far, every 20 steps.
pub fn run(world: &mut Arena, report: &mut dyn FnMut(u32, u32)) {
    world.load(&TERRAIN, |_| None).unwrap();
    world.camera.look_at(Point::new(200, 260));
    for x in 0..470 {
        world.spawn(&FAR_AWAY, Point::new(1000 + x, 0).to_fix32(), 0, 0).unwrap();
    }
    let mut hits = 0;
    for step in 1..=120 {
        let (rng, sort) = (world.rng(), [0, 1, 1, 2, 1][usize::from(step % 5)]);
        let (at, angle) = (Point::new(rng.between(100, 300), rng.between(220, 280)), rng.angle());
        if let Ok(entity) = world.spawn(&SORTS[sort], at.to_fix32(), 0, 0) {
            entity.velocity = Vec2::from_angle(angle, Fix16::from_int(if entity.kind() == SHOT { 7 } else { 1 }));
        }
        world.camera.pan(1, 0);
        _ = world.step(Step::ONE);
        while let Some(event) = world.next_event() {
            if let Event::Hit { other, .. } = event {
                hits += 1;
                world.get_mut(other).unwrap().play(&runner::RUN);
            }
        }
        if step % 20 == 0u8 {
            report(world.checksum(), hits);
        }
    }
}
