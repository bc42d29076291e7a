//! No crowd of events starves another event.

use std::collections::HashSet;

use megadrive::engine::{Blueprint, Cause, Error, Event, Kind, Kinds, OnHit, Step};
use megadrive::math::Rect;

use crate::assets::sprites::knight;
use crate::{DOT, OTHER, Play, THING, World, block, bridge, leak};

const BAT: Kind = Kind::new(2);

/// Twelve bats that all touch, and so have 132 hits to report in every step.
fn add_bats(world: &mut World) {
    let bat = leak(block(BAT, 16, 16).on_hit(Kinds::of(&[BAT]), OnHit::Report));
    (0..12).for_each(|x| _ = world.put(bat, 20 + x, 10, 0));
}

fn crowded_steps(world: &mut World, steps: usize) -> Vec<Event> {
    let step = |_| {
        assert_eq!(world.step(Step::ONE), Err(Error::TooManyEvents));
        std::iter::from_fn(|| world.next_event()).collect::<Vec<_>>()
    };
    (0..steps).flat_map(step).collect()
}

#[test]
fn a_coin_is_collected_at_once_while_bats_fill_the_list() {
    let mut world = Box::<World>::default();
    add_bats(&mut world);
    let coins = Kinds::of(&[OTHER]);
    let hero = leak(block(THING, 16, 16).on_hit(coins, OnHit::DespawnOther).on_hit(coins, OnHit::Report));
    world.put(hero, 200, 100, 0);
    let coin = world.put(leak(block(OTHER, 16, 16)), 204, 100, 0);
    let events = crowded_steps(&mut world, 1);
    assert!(events.iter().any(|event| matches!(*event, Event::Hit { other, .. } if other == coin)));
    assert!(events.iter().any(|event| matches!(*event, Event::Despawned { entity, .. } if entity == coin)));
}

#[test]
fn lasting_hits_take_turns() {
    let mut world = Box::<World>::default();
    add_bats(&mut world);
    world.put(leak(block(OTHER, 16, 16).on_hit(Kinds::ALL, OnHit::Report)), 200, 100, 0);
    world.put(leak(block(THING, 16, 16)), 204, 100, 0);
    for _ in 0..4 {
        let pair = |event| if let Event::Hit { entity, other } = event { (entity, other) } else { panic!() };
        assert_eq!(crowded_steps(&mut world, 3).into_iter().map(pair).collect::<HashSet<_>>().len(), 133);
    }
}

#[test]
fn any_number_of_entities_can_end_in_one_step() {
    let mut world = Box::<World>::default();
    let puff = leak(Blueprint::new(THING, &knight::SWING).despawn_when_finished());
    for reads in [true, false] {
        (0..100).for_each(|_| _ = [puff, leak(DOT.lifetime(10))].map(|blueprint| world.put(blueprint, 0, 0, 0)));
        world.run(9);
        if reads {
            let events = world.run(1);
            let count = |wanted| {
                events.iter().filter(|it| matches!(it, Event::Despawned { cause, .. } if *cause == wanted)).count()
            };
            assert_eq!((count(Cause::Lifetime), count(Cause::Finished), events.len()), (100, 100, 300));
        } else {
            world.step(Step::ONE).unwrap();
        }
        assert!(world.run(1).is_empty() && world.entities().count() == 0);
    }
}

#[test]
fn a_crowd_in_one_trigger_hides_no_entering_or_leaving() {
    let (mut world, visitor) = (bridge(), leak(DOT.body(Rect::new(-4, -4, 8, 8)).always_awake().triggers()));
    let crowd: Vec<_> = (0..150).map(|_| world.put(visitor, 310, 220, 0)).collect();
    let late = world.put(visitor, 355, 220, 0);
    let events = crowded_steps(&mut world, 8);
    for &handle in crowd.iter().chain([&late]) {
        assert_eq!(
            events.iter().filter(|it| matches!(it, Event::Enter { entity, .. } if *entity == handle)).count(),
            1
        );
        assert!(events.iter().any(|it| matches!(it, Event::Stay { entity, .. } if *entity == handle)));
    }
    world.awake_mut().for_each(|entity| entity.despawn());
    let events = [crowded_steps(&mut world, 1), world.run(2)].concat();
    assert!(events.len() == 151 && events.iter().all(|event| matches!(event, Event::Leave { .. })));
}
