use megadrive::engine::{Blueprint, Event, OnMap};
use megadrive::math::{Point, Rect};

use crate::{Play, THING, bridge, leak, speed};

const WALKER: Blueprint = Blueprint::invisible(THING).body(Rect::new(-4, -4, 8, 8)).on_map(OnMap::Slide).always_awake();

fn told(events: &[Event]) -> Vec<String> {
    let tell = |event: &Event| match event {
        Event::Enter { trigger, .. } => format!("enter {}", trigger.name),
        Event::Stay { trigger, .. } => format!("stay {}", trigger.name),
        Event::Leave { trigger, .. } => format!("leave {}", trigger.name),
        other => format!("{other:?}"),
    };
    events.iter().map(tell).collect()
}

#[test]
fn a_speed_zone_slows_and_tells_of_entering_staying_and_leaving() {
    let mut world = bridge();
    let [heard, silent, free, upstairs] =
        [(WALKER.triggers(), 0), (WALKER.zones(), 0), (WALKER, 0), (WALKER.triggers(), 10)]
            .map(|(blueprint, z)| world.put(leak(blueprint.velocity(speed(2.0, 0.0))), 290, 220, z));
    let events = told(&world.run(70));
    let count = |text: &str| events.iter().filter(|event| *event == text).count();
    // It touches the bog at 296, in its third step, and leaves at 345, 49 slow steps later.
    assert_eq!(["enter bog", "stay bog", "leave bog", "enter sign", "leave sign"].map(count), [1, 48, 1, 1, 1]);
    assert_eq!((events[0].as_str(), events[events.len() - 1].as_str()), ("enter bog", "leave sign"));
    assert_eq!([heard, silent, free, upstairs].map(|handle| world.at(handle).pixel().x), [381, 381, 430, 430]);

    world.at(heard).set_position(Point::new(355, 220).to_fix32());
    world.run(1);
    world.at(heard).set_position(Point::new(310, 220).to_fix32());
    assert_eq!(told(&world.run(1)), ["leave sign", "enter bog"]);
    world.despawn(heard);
    assert_eq!(told(&world.run(2)), ["leave bog"]);
}

#[test]
fn a_concave_trigger_holds_only_what_is_in_it() {
    let mut world = bridge();
    let probe = world.put(leak(WALKER.on_map(OnMap::Pass).triggers()), 0, 0, 0);
    let places =
        [(70, 215, true), (70, 260, false), (105, 290, true), (87, 290, true), (84, 290, false), (25, 270, true)];
    for (x, y, is_inside) in places.into_iter().chain([(48, 280, false), (70, 196, true), (70, 195, false)]) {
        world.at(probe).set_position(Point::new(x, y).to_fix32());
        world.run(1);
        assert_eq!(told(&world.run(1)) == ["stay cove"], is_inside, "{x}, {y}");
    }
}

/// One that has just been spawned remembers nothing about how far the triggers are.
#[test]
fn a_wanderer_is_in_the_triggers_that_a_newcomer_would_enter() {
    let (mut world, mut fresh, mut random, mut total) = (bridge(), bridge(), fastrand::Rng::with_seed(8), 0);
    let ghost = leak(WALKER.on_map(OnMap::Pass).triggers());
    let names = |events: Vec<Event>| -> Vec<_> {
        let name = |event| match event {
            Event::Enter { trigger, .. } | Event::Stay { trigger, .. } => Some(trigger.name),
            _ => None,
        };
        events.into_iter().filter_map(name).collect()
    };
    for _ in 0..150 {
        let wanderer = world.put(ghost, random.i16(-20..420), random.i16(150..320), 0);
        world.at(wanderer).velocity = speed(random.f64() * 6.0 - 3.0, random.f64() * 4.0 - 2.0);
        for _ in 0..60 {
            let (z, found) = (world.at(wanderer).z(), names(world.run(1)));
            let at = world.at(wanderer).pixel();
            let newcomer = fresh.put(ghost, at.x, at.y, z);
            assert_eq!(found, names(fresh.run(1)), "{at:?}");
            fresh.despawn(newcomer);
            total += found.len();
        }
        world.despawn(wanderer);
    }
    assert!(total > 500, "{total}");
}

#[test]
fn stairs_lead_over_the_river_that_stops_those_below() {
    let mut world = bridge();
    let [climber, wader] = [96, 140].map(|y| world.put(leak(WALKER.zones().velocity(speed(3.0, 0.0))), 60, y, 0));
    world.run(36);
    assert_eq!((world.at(climber).pixel().x, world.at(climber).z(), world.at(wader).body().right()), (168, 10, 160));
    world.at(climber).velocity = speed(0.0, -3.0);
    world.run(20);
    assert_eq!(world.at(climber).body().top(), 80, "the rails are upstairs");
    world.at(climber).velocity = speed(3.0, 0.0);
    world.run(30);
    assert_eq!((world.at(climber).pixel().x, world.at(climber).z()), (258, 0));

    let (river, rail) = (Rect::new(165, 20, 1, 1), Rect::new(130, 70, 1, 1));
    let solid = |area| [-5, 0, 9, 10, 19, 20, 500].map(|z| u8::from(world.is_solid(area, z)));
    assert_eq!([solid(river), solid(rail)], [[1, 1, 1, 0, 0, 0, 0], [0, 0, 0, 1, 1, 0, 0]]);
}
