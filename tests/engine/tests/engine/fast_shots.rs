//! What moves further than its own size in a step still hits what lies on its path.

use megadrive::engine::{Blueprint, Cause, Event, Kinds, OnHit, OnMap};
use megadrive::formats::Shape;
use megadrive::math::Point;

use crate::{OTHER, Play, THING, World, block, bridge, leak, speed};

const TARGETS: Kinds = Kinds::of(&[OTHER]);

fn shot(x: f64, y: f64) -> Blueprint {
    block(THING, 2, 2).velocity(speed(x, y)).always_awake()
}

fn deadly(blueprint: Blueprint, kinds: Kinds) -> &'static Blueprint {
    leak(blueprint.on_hit(kinds, OnHit::Despawn).on_hit(kinds, OnHit::DespawnOther))
}

#[test]
fn a_shot_of_any_speed_stops_at_the_nearest_target_whichever_aims_at_the_other() {
    for (pace, start, is_sought) in (1..120).flat_map(|pace| (0..6).map(move |n| (pace * 2, n * 7, n % 2 == 0))) {
        let (mut world, plate) = (Box::<World>::default(), block(OTHER, 2, 30));
        let flying = shot(pace.into(), 0.0);
        let (flying, plate) = if is_sought {
            (leak(flying), deadly(plate, Kinds::of(&[THING])))
        } else {
            (deadly(flying, TARGETS), leak(plate))
        };
        let plates = [260, 250, 270, 280, 290, 300].map(|x| world.put(plate, x, 100, 0));
        let bullet = world.put(flying, start, 100, 0);
        assert!((0..200).any(|_| !world.run(1).is_empty()), "at {pace} from {start}");
        assert!((248..=252).contains(&world.at(bullet).pixel().x), "at {pace} from {start}");
        world.run(1);
        assert_eq!(plates.map(|plate| world.get(plate).is_none()), [false, true, false, false, false, false]);
    }
}

/// The distance from the ring's middle to the shot's line says whether they meet.
#[test]
fn a_slanting_path_hits_a_moving_circle_only_where_it_crosses_it() {
    let (mut random, mut counts) = (fastrand::Rng::with_seed(4), [0; 2]);
    let round = |kind, radius| Blueprint::invisible(kind).shape(Shape::Circle { center: Point::ZERO, radius });
    for _ in 0..2000 {
        let mut world = Box::<World>::default();
        let [x, y, drift, aside] = [(40, 60), (-60, 60), (-3, 3), (-40, 40)].map(|(low, high)| random.i16(low..=high));
        world.put(leak(round(OTHER, 10).velocity(speed(0.0, drift.into()))), 150, 100, 0);
        let flying = round(THING, 1).velocity(speed(x.into(), y.into())).on_hit(TARGETS, OnHit::Report);
        world.put(leak(flying.always_awake()), 150 - x * 5 / 2, 100 - (y - drift) * 5 / 2 + aside, 0);
        let distance = f64::from(aside * x).abs() / f64::from(x).hypot((y - drift).into());
        if (distance - 11.0).abs() > 2.0 {
            assert_eq!(!world.run(6).is_empty(), distance < 11.0, "{x}, {y} at {distance}");
            counts[usize::from(distance < 11.0)] += 1;
        }
    }
    assert!(counts.iter().all(|&count| count > 400), "{counts:?}");
}

#[test]
fn a_shot_hits_what_it_is_fired_into_but_not_what_it_is_fired_out_of() {
    for (x, hits) in [(95, true), (105, false)] {
        let mut world = Box::<World>::default();
        world.put(leak(block(OTHER, 12, 12)), 100, 100, 0);
        world.put(deadly(shot(40.0, 0.0), TARGETS), x, 100, 0);
        assert_eq!(!world.run(2).is_empty(), hits);
    }
}

#[test]
fn a_shot_hits_what_stands_before_a_wall_and_not_what_is_behind_it() {
    // The river's bank is at 160.
    for (x, cause) in [(150, Cause::Hit), (170, Cause::Map)] {
        let mut world = bridge();
        world.put(leak(block(OTHER, 4, 12)), x, 200, 0);
        let bullet = world.put(deadly(shot(60.0, 0.0).on_map(OnMap::Despawn), TARGETS), 130, 200, 0);
        let events = world.run(1);
        assert!(matches!(events[..], [.., Event::Despawned { entity, cause: it }] if (entity, it) == (bullet, cause)));
    }
}

#[test]
fn a_fast_ball_bounces_off_a_thin_bat_and_keeps_its_way_along_it() {
    let mut world = Box::<World>::default();
    world.put(leak(block(OTHER, 200, 2)), 100, 100, 0);
    let ball = world.put(leak(shot(10.0, 30.0).on_hit(TARGETS, OnHit::Bounce)), 50, 80, 0);
    world.run(1);
    assert_eq!((world.at(ball).pixel(), world.at(ball).velocity), (Point::new(60, 98), speed(10.0, -30.0)));
    world.run(1);
    assert_eq!(world.at(ball).pixel(), Point::new(70, 68));
}
