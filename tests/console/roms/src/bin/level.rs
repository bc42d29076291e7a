//! A platform game and a top-down game on the engine, both in the example's meadow.
#![no_std]
#![no_main]

use console_test_roms::crowds::time_frames;
use console_test_roms::timer::timed;
use examples::assets::maps::meadow::TERRAIN;
use examples::assets::sprites::{beetle, runner, spark};
use examples::assets::{maps, scenes};
use megadrive::engine::{Blueprint, Clock, Event, Kind, Kinds, OnHit, OnMap, Projectiles, Stage, Step, World};
use megadrive::math::{Angle, Fix16, Point, Rect, Vec2};
use megadrive::{Console, log};

const PLACED: usize = 200;
const HERO: Kind = Kind::new(0);
const BEETLE: Kind = Kind::new(1);
const GRAVITY: Vec2<Fix16> = Vec2::new(Fix16::ZERO, Fix16::lit("0.25"));

static RUNNER: Blueprint = Blueprint::new(HERO, &runner::RUN)
    .collider(runner::colliders::BODY)
    .on_map(OnMap::Walk)
    .acceleration(GRAVITY)
    .on_hit(Kinds::of(&[BEETLE]), OnHit::Report)
    .triggers();
static CRAWLER: Blueprint =
    Blueprint::new(BEETLE, &beetle::CRAWL).collider(beetle::colliders::BODY).on_map(OnMap::Walk).acceleration(GRAVITY);
static WANDERER: Blueprint =
    Blueprint::new(HERO, &runner::RUN).collider(runner::colliders::BODY).on_map(OnMap::Slide).triggers();
static ROAMER: Blueprint = Blueprint::new(BEETLE, &beetle::CRAWL)
    .collider(beetle::colliders::BODY)
    .on_map(OnMap::Slide)
    .on_hit(Kinds::of(&[HERO]), OnHit::Report);

/// Each beetle has the steps until it turns.
type Meadow = World<u16, PLACED>;

/// Just above the ground.
fn place(world: &Meadow, x: i16) -> Point {
    let mut y = maps::MEADOW.height as i16;
    while world.is_solid(Rect::new(x - 8, y - 24, 16, 24), 0) {
        y -= 4;
    }
    Point::new(x, y)
}

/// The hero runs right at that speed and jumps, and the beetles walk to and fro.
fn walk(world: &mut Meadow, step: Step, speed: Fix16) -> u16 {
    for entity in world.awake_mut() {
        if entity.kind() == HERO {
            entity.velocity.x = speed;
            entity.data += 1;
            if entity.touching().below() && (entity.touching().right() || entity.data > 90) {
                (entity.velocity.y, entity.data) = (Fix16::from_int(-5), 0);
            }
        } else if entity.data == 0 || entity.velocity.x == Fix16::ZERO {
            let goes_left = !entity.flip().0;
            entity.set_flip(goes_left, false);
            (entity.velocity.x, entity.data) = (if goes_left { -Fix16::ONE } else { Fix16::ONE }, 40);
        } else {
            entity.data -= 1;
        }
    }
    step_and_count_hits(world, step)
}

/// Seen from above, each picks a new heading now and then, and slides along the walls.
fn roam(world: &mut Meadow, step: Step) -> u16 {
    let mut heading = world.rng().angle();
    for entity in world.awake_mut() {
        if entity.data == 0 {
            heading += Angle::from_degrees(137);
            (entity.velocity, entity.data) = (Vec2::from_angle(heading, Fix16::lit("0.75")), 40);
            entity.set_flip(entity.velocity.x < Fix16::ZERO, false);
        }
        entity.data -= 1;
    }
    step_and_count_hits(world, step)
}

fn step_and_count_hits(world: &mut Meadow, step: Step) -> u16 {
    world.step(step).unwrap();
    core::iter::from_fn(|| world.next_event()).filter(|event| matches!(event, Event::Hit { .. })).count() as u16
}

/// Starts the level with a hero, and with beetles at those places.
fn start(
    world: &mut Meadow,
    [hero, beetle]: [&'static Blueprint; 2],
    count: i16,
    mut at: impl FnMut(&mut Meadow, i16) -> Point,
) {
    world.load(&TERRAIN, |_| None).unwrap();
    for number in 1..count {
        let at = at(world, number);
        let beetle = world.spawn(beetle, at.to_fix32(), 0, number as u16 * 7 % 40).unwrap();
        beetle.velocity.x = Fix16::ONE;
        beetle.set_animation_speed(Fix16::from_bits(48 + number % 8 * 4));
    }
    let hero = world.spawn(hero, place(world, 400).to_fix32(), 0, 0).unwrap().handle();
    world.camera.follow(hero).set_range(0, 8);
}

/// Times a pool's step against two targets, and its drawing. Bullets stream out from the middle of the screen.
fn time_projectiles(console: &mut Console, world: &mut Meadow, pool: &mut Projectiles<400>, count: usize) {
    world.clear();
    let (mut stage, mut angle, mut hits) = (Stage::new(&mut console.video, world).unwrap(), Angle::RIGHT, 0);
    let targets = [Rect::new(60, 180, 8, 16), Rect::new(240, 190, 8, 16)];
    log!("pool.{count} 1");
    for _ in 0..120 {
        while pool.len() < count {
            angle += Angle::from_degrees(137);
            let speed = world.rng().between(Fix16::ONE, Fix16::lit("2.5"));
            pool.fire(Point::new(160, 112), Vec2::from_angle(angle, speed)).unwrap();
        }
        let mut frame = console.video.frame();
        stage.draw(&mut frame, world, &Clock::fixed()).unwrap();
        timed(|| {
            pool.step(Step::ONE, world.camera.view(), &targets, |_, _| hits += 1);
            stage.draw_projectiles(&mut frame, world, pool, &Clock::fixed()).unwrap();
        });
        frame.commit();
    }
    assert!(hits > 0);
}

#[megadrive::entry]
fn main(mut console: Console) -> ! {
    let (world, console) = (megadrive::in_place!(Meadow = World::new()), &mut console);
    let _scene = console.video.load_scene(&scenes::MEADOW).unwrap();
    log!("empty 1");
    timed(|| ());

    // A hero runs through the whole meadow, past 199 beetles that walk its slopes.
    let mut hits = 0;
    start(world, [&RUNNER, &CRAWLER], PLACED as i16, |world, number| place(world, 64 + number * 33 / 2));
    time_frames(format_args!("L1"), 1200, console, world, |world, step| hits += walk(world, step, 2 * Fix16::ONE));
    let hero = world.get(world.camera.target().unwrap()).unwrap().pixel();
    assert!(hits > 0 && world.entities().count() == PLACED && hero.x > 2000);

    // Here all the entities are in or near the view.
    for count in [20, 80, 200] {
        start(world, [&RUNNER, &CRAWLER], count, |world, number| place(world, 240 + number * 160 / count * 2));
        time_frames(format_args!("platform.{count}"), 48, console, world, |world, step| {
            walk(world, step, Fix16::lit("0.25"));
        });
        start(world, [&WANDERER, &ROAMER], count, |world, number| {
            place(world, 240 + number * 160 / count * 2) - Point::new(0, world.rng().between(0, 100))
        });
        time_frames(format_args!("top-down.{count}"), 48, console, world, |world, step| _ = roam(world, step));
    }
    let pool = megadrive::in_place!(Projectiles<400> = Projectiles::new(&spark::FADE, Rect::new(-2, -2, 4, 4)));
    for count in [80, 200, 400] {
        time_projectiles(console, world, pool, count);
    }
    log!("L2 = {}", (size_of::<World<(), PLACED>>() - size_of::<World<(), 0>>()).div_ceil(PLACED));
    log!("L2.fixed = {}", size_of::<World<(), 0, 0>>());
    log!("done");
    loop {
        console.video.commit();
    }
}
