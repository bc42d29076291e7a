use std::collections::{HashMap, HashSet};

use megadrive::engine::{Blueprint, Cause, Clock, Emitter, Error, Event};
use megadrive::formats::{self, Animation};
use megadrive::math::{Angle, Fix16, Point, Rect, Vec2};

use crate::assets::maps::bridge::TERRAIN;
use crate::assets::sprites::{knight, squire};
use crate::{DOT, Play, THING, World, bridge, leak, speed};

static KNIGHT: Blueprint = Blueprint::new(THING, &knight::WALK).collider(knight::colliders::BODY);

#[test]
fn a_handle_names_nothing_after_its_place_is_reused() {
    let mut world = Box::<World>::default();
    let handles: Vec<_> = (0..256).map(|x| world.put(&DOT, x, 0, 0)).collect();
    assert_eq!(world.spawn(&DOT, Default::default(), 0, 0).err(), Some(Error::TooManyEntities));
    assert!(world.despawn(handles[7]) && !world.despawn(handles[7]));
    world.run(1);
    let heir = world.put(&DOT, 999, 0, 0);
    assert!(world.get(handles[7]).is_none() && world.get(heir).is_some() && world.entities().count() == 256);
    world.clear();
    world.put(&DOT, 0, 0, 0);
    assert!(handles.iter().all(|&handle| world.get(handle).is_none()));
}

#[test]
fn a_dead_handle_stays_dead_through_more_spawns_than_a_word_counts() {
    let mut world = Box::<World>::default();
    let boss = world.put(&DOT, 50, 50, 0);
    world.despawn(boss);
    for _ in 0..70_000 {
        world.run(1);
        let shot = world.put(&DOT, 50, 50, 0);
        assert!(world.get(boss).is_none() && world.despawn(shot));
    }
}

#[test]
fn an_entity_can_despawn_itself_inside_a_loop_over_all() {
    let mut world = Box::<World>::default();
    let handles = [30, 20, 10].map(|y| world.put(&DOT, 0, y, 0));
    world.awake_mut().filter(|entity| entity.pixel().y != 20).for_each(|entity| entity.despawn());
    assert_eq!(handles.map(|handle| world.get(handle).is_some()), [false, true, false]);
    assert!(world.run(1).is_empty() && world.entities().count() == 1);
}

#[test]
fn a_step_of_an_animation_may_last_for_minutes() {
    use megadrive::formats::{Animation, Step};
    let steps = vec![Step { ticks: 20_000, ..knight::WALK.steps[0] }, knight::WALK.steps[1]].leak();
    let slow = Box::leak(Box::new(Animation { steps, ..knight::WALK }));
    let mut world = Box::<World>::default();
    let statue = world.put(leak(Blueprint::new(THING, slow)), 0, 0, 0);
    assert_eq!([19_999, 1].map(|steps| (world.run(steps), world.at(statue).animation_step()).1), [0, 1]);
}

#[test]
fn objects_spawn_entities_on_their_storeys() {
    let mut world = Box::<World>::default();
    let mut names = Vec::new();
    world.load(&TERRAIN, |object| (names.push(object.name), Some((&KNIGHT, 0))).1).unwrap();
    assert_eq!(names, ["low", "flipped", "raised", "high"]);
    let found: Vec<_> = world.entities().map(|it| (it.pixel().x, it.pixel().y, it.z(), it.flip().0)).collect();
    assert_eq!(found, [(40, 100, 0, false), (64 + 10, 32 + 24, 0, true), (40, 140, 15, false), (168, 100, 10, false)]);
}

#[test]
fn what_is_near_the_camera_is_awake_and_what_is_far_stands_still() {
    let (mut world, mut random) = (Box::<World>::default(), fastrand::Rng::with_seed(1));
    let mut handles: Vec<_> =
        (0..200).map(|_| world.put(&DOT, random.i16(-1500..1500), random.i16(-700..700), 0)).collect();
    for round in 0..150 {
        if round % 20 == 0 {
            world.camera.look_at(Point::new(random.i16(-1500..1500), random.i16(-700..700)));
        }
        world.camera.pan(random.i16(-90..90), random.i16(-90..90));
        let (moved, replaced) = (handles[random.usize(..200)], &mut handles[random.usize(..200)]);
        world.at(moved).set_position(Point::new(random.i16(-1500..1500), 0).to_fix32());
        assert!(world.despawn(*replaced));
        *replaced = world.put(&DOT, random.i16(-1500..1500), 100, random.i16(0..3));
        world.run(1);

        let view = world.camera.view();
        let within = |by: i16| Rect::new(view.left() - by, view.top() - by, 319 + 2 * by, 223 + 2 * by);
        let awake: HashSet<_> = world.awake().map(|entity| entity.handle()).collect();
        assert_eq!((awake.len(), world.entities().count()), (world.awake().count(), 200));
        assert!(world.entities().all(|it| awake.contains(&it.handle()) || !within(64).contains(it.pixel())));
        assert!(world.awake().map(|entity| (-entity.z(), -entity.pixel().y)).is_sorted());
        world.run(12);
        assert!(world.awake().all(|entity| within(127).contains(entity.pixel())));
    }

    world.camera.look_at(Point::ZERO);
    let kinds = [DOT, DOT.always_awake(), DOT.lifetime(50)];
    let far = kinds.map(|blueprint| world.put(leak(blueprint.velocity(speed(1.0, 0.0))), 5000, 0, 0));
    world.run(10);
    assert_eq!(far.map(|handle| world.get(handle).unwrap().pixel().x), [5000, 5010, 5010]);
}

#[test]
fn behaviour_can_spawn_and_despawn() {
    let mut world = Box::<World>::default();
    let handles = [30, 20, 10].map(|y| world.put(&DOT, 0, y, 0));
    let mut visited = Vec::new();
    world.for_each_awake(|world, handle| {
        visited.push(handle);
        world.despawn(handles[1]);
        world.put(&DOT, 0, 25, 0);
    });
    assert_eq!(visited, [handles[0], handles[2]]);
    assert!(world.awake().map(|entity| entity.pixel().y).eq([30, 25, 25, 10]));
}

#[test]
fn what_a_walk_spawns_after_taking_a_step_is_put_in_order() {
    let mut world = Box::<World>::default();
    let handles = [30, 20, 10].map(|y| world.put(&DOT, 0, y, 0));
    world.for_each_awake(|world, handle| {
        if handle == handles[0] {
            world.despawn(handles[2]);
            world.run(1);
            world.put(&DOT, 0, 0, 5);
        }
    });
    assert!(world.awake().map(|entity| entity.z()).eq([5, 0, 0]));
}

#[test]
fn a_walk_ends_when_the_world_is_cleared() {
    let mut world = Box::<World>::default();
    let handles = [30, 20, 10].map(|y| world.put(&DOT, 0, y, 0));
    let mut visited = Vec::new();
    world.for_each_awake(|world, handle| {
        visited.push(handle);
        world.clear();
        [1, 2, 3].into_iter().for_each(|y| _ = world.put(&DOT, 0, y, 0));
        assert!(world.get(handle).is_none());
    });
    assert_eq!(visited, handles[..1]);
    assert!(world.awake().map(|entity| entity.pixel().y).eq([3, 2, 1]));
}

/// The model counts 16ths of a tick. Some animations have hundreds of steps, and some steps last for a minute.
#[test]
fn an_animation_that_a_game_puts_together_plays_by_its_own_fields() {
    let mut random = fastrand::Rng::with_seed(8);
    for round in 0..60 {
        let count = [1, 2, 5, 127, 128, 129, 300][round % 7];
        let mut ticks = || if random.usize(..4 * count) == 0 { random.u16(1020..3100) } else { random.u16(1..4) };
        let steps =
            &*Vec::from_iter((0..count).map(|_| formats::Step { ticks: ticks(), ..knight::WALK.steps[0] })).leak();
        let (looping, loop_start) = (round % 4 != 0, if random.bool() { 0 } else { random.usize(..count) });
        let animation = Animation { steps, looping, loop_start: loop_start as u16, ..knight::WALK };

        let (mut world, rate) = (megadrive::engine::World::<(), 1, 0>::new(), [16, 16, 23, 100][random.usize(..4)]);
        let entity =
            world.spawn(leak(Blueprint::new(THING, Box::leak(Box::new(animation)))), Vec2::ZERO, 0, ()).unwrap();
        entity.set_animation_speed(Fix16::from_bits(4 * rate as i16));
        let (handle, mut step, mut time, mut is_finished) = (entity.handle(), 0, 0, false);
        for tick in 0..4000 {
            world.step(megadrive::engine::Step::ONE).unwrap();
            time += rate;
            while !is_finished && time >= 16 * u32::from(steps[step].ticks) {
                time -= 16 * u32::from(steps[step].ticks);
                is_finished = step + 1 == count && !looping;
                step = if step + 1 < count {
                    step + 1
                } else if looping {
                    loop_start
                } else {
                    step
                };
            }
            let entity = world.get(handle).unwrap();
            assert_eq!((entity.animation_step(), entity.is_finished()), (step as u16, is_finished), "{round}, {tick}");
        }
    }
}

#[test]
fn animations_loop_change_speed_and_finish_once() {
    let mut world = Box::<World>::default();
    let knight = world.put(&KNIGHT, 50, 50, 0);
    let steps = |world: &mut World, count| -> String {
        (0..count).map(|_| (world.run(1), world.at(knight).animation_step().to_string()).1).collect()
    };
    assert_eq!(steps(&mut world, 12), "000112222220");
    world.at(knight).set_animation_speed(Fix16::from_int(2));
    world.at(knight).play(&knight::WALK);
    assert_eq!(steps(&mut world, 6), "012220");
    world.at(knight).set_animation_speed(Fix16::lit("0.5"));
    world.at(knight).play(&knight::SWING);
    assert!(world.run(19).is_empty() && !world.at(knight).is_finished());
    assert!(matches!(world.run(1)[..], [Event::Finished { entity }] if entity == knight));
    assert!(world.run(9000).is_empty() && world.at(knight).animation_step() == 1);
    world.at(knight).restart();
    assert_eq!(world.run(20).len(), 1);

    let puff = world.put(leak(Blueprint::new(THING, &knight::SWING).despawn_when_finished()), 0, 0, 0);
    assert!(matches!(world.run(10)[..], [Event::Finished { .. }, Event::Despawned { cause: Cause::Finished, .. }]));
    assert!(world.get(puff).is_some() && world.run(1).is_empty() && world.get(puff).is_none());
}

#[test]
fn colliders_follow_the_frame_and_its_flips() {
    let mut world = Box::<World>::default();
    // In the art, the first frame's pixels run from column 2 to 15 and the jump's from 1; both start in row 4.
    let knight = world.put(&KNIGHT, 100, 100, 0);
    assert_eq!(world.at(knight).hit_box(), Some(Rect::new(96, 80, 14, 20)));
    world.at(knight).play(&knight::SWING);
    assert_eq!(world.at(knight).hit_box(), Some(Rect::new(95, 80, 15, 20)));
    world.at(knight).set_flip(true, true);
    assert_eq!(world.at(knight).hit_box(), Some(Rect::new(90, 100, 15, 20)));
    world.run(5);
    assert_eq!(world.at(knight).hit_box(), Some(Rect::new(90, 100, 14, 20)));
    world.at(knight).set_collides(false);
    assert_eq!(world.at(knight).hit_box(), None);

    let squire = world.put(leak(Blueprint::new(THING, &squire::ALL).collider(squire::colliders::BODY)), 0, 0, 0);
    world.at(squire).set_flip(true, false);
    assert_eq!(world.at(squire).hit_box(), Some(Rect::new(10, 2, 5, 7)));
}

#[test]
fn a_particle_that_falls_for_long_does_not_overflow() {
    let mut world = Box::<World>::default();
    let rain = Emitter::new(&knight::WALK).lifetime(900, 900).acceleration(speed(0.0, 1.0));
    world.emit(&rain, Point::ZERO, 0, Angle::DOWN).unwrap();
    world.run(899);
    assert_eq!(world.particle_count(), 1);
}

#[test]
fn particles_have_random_lifetimes_within_their_range() {
    let mut world = bridge();
    let sparks = Emitter::new(&knight::WALK).count(20).lifetime(10, 14);
    let mut deaths = [0; 20];
    for _ in 0..50 {
        world.emit(&sparks, Point::ZERO, 0, Angle::UP).unwrap();
        for deaths in &mut deaths[1..] {
            let before = world.particle_count();
            world.run(1);
            *deaths += before - world.particle_count();
        }
    }
    assert!(
        (0..20).all(|age| if (10..=14).contains(&age) { deaths[age] > 150 } else { deaths[age] == 0 }),
        "{deaths:?}"
    );
    world.emit(&sparks, Point::ZERO, 0, Angle::UP).unwrap();
    assert_eq!(
        (world.emit(&sparks, Point::ZERO, 0, Angle::UP), world.particle_count()),
        (Err(Error::TooManyParticles), 32)
    );
}

/// The model adds up velocities. An entity that the game leaves alone takes a shorter path through the step.
#[test]
fn entities_keep_their_velocities_and_their_order_however_the_game_reaches_them() {
    let mut random = fastrand::Rng::with_seed(8);
    let sorts = [DOT, DOT.lifetime(60_000), KNIGHT].map(|sort| leak(sort.always_awake()));
    let (mut world, mut model, mut clock) = (Box::<World>::default(), HashMap::new(), Clock::per_frame());
    for frame in 0..3000 {
        let pace = speed(random.f64() * 4.0 - 2.0, random.f64() * 4.0 - 2.0);
        let (x, y, z) = (random.i16(0..300), random.i16(-20..20), random.i16(0..3));
        let start = [x, y].map(f64::from);
        let count = world.awake().count();
        let chosen = world.awake().nth(random.usize(..=count)).map(|entity| entity.handle());
        match (random.u8(..16), chosen) {
            (0, Some(chosen)) => world.at(chosen).velocity = pace,
            (1, Some(chosen)) => world.at(chosen).set_z(z),
            (2, Some(chosen)) => _ = world.despawn(chosen),
            (3, Some(chosen)) => world.at(chosen).set_animation_speed(Fix16::lit("0.5")),
            (4, _) if frame % 16 == 0 => world.awake_mut().for_each(|entity| entity.velocity.y = -entity.velocity.y),
            (5, _) => world.for_each_awake(|world, handle| {
                if Some(handle) == chosen {
                    world.at(handle).velocity = pace;
                    model.insert(world.put(sorts[0], x, y, z), start);
                }
            }),
            _ => {}
        }
        if count < 30 {
            let entity = world.spawn(sorts[random.usize(..3)], Point::new(x, y).to_fix32(), z, 0).unwrap();
            entity.velocity = pace;
            model.insert(entity.handle(), start);
        }

        let is_pal = frame / 100 % 3 == 2;
        clock.advance(frame, is_pal).for_each(|step| world.step(step).unwrap());
        let length = if is_pal { 1229.0 / 1024.0 } else { 1.0 };
        for entity in world.awake() {
            let [x, y] = model.get_mut(&entity.handle()).unwrap();
            *x += f64::from(entity.velocity.x.to_bits()) / 64.0 * length;
            *y += f64::from(entity.velocity.y.to_bits()) / 64.0 * length;
            assert_eq!(entity.pixel(), Point::new(x.floor() as i16, y.floor() as i16), "frame {frame}");
        }
        assert!(world.awake().map(|entity| (-entity.z(), -entity.pixel().y)).is_sorted(), "frame {frame}");
    }
}
