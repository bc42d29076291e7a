use megadrive::engine::{Blueprint, Cause, Error, Event, Kinds, OnHit};
use megadrive::math::Point;

use crate::assets::sprites::squire;
use crate::{DOT, OTHER, Play, THING, World, block, leak, speed};

#[test]
fn a_chain_follows_in_the_same_step_in_whatever_order_it_was_attached() {
    for order in [[1, 2, 3], [3, 2, 1], [2, 3, 1]] {
        let mut world = Box::<World>::default();
        let parts = [(); 4].map(|()| world.put(&DOT, 100, 100, 0));
        order.iter().for_each(|&part| world.attach(parts[part], parts[part - 1], Point::new(10, 1)).unwrap());
        assert_eq!(world.attach(parts[0], parts[3], Point::ZERO), Err(Error::CannotAttach));
        world.at(parts[0]).velocity = speed(3.0, 0.0);
        world.run(1);
        assert_eq!(parts.map(|part| world.at(part).pixel().x), [103, 113, 123, 133]);

        assert!(world.parent(parts[3]) == Some(parts[2]) && world.detach(parts[3]) && world.parent(parts[3]).is_none());
        world.despawn(parts[0]);
        let events = world.run(2);
        assert!(
            events.len() == 2 && events.iter().all(|it| matches!(it, Event::Despawned { cause: Cause::Parent, .. }))
        );
        assert!(world.entities().map(|entity| entity.handle()).eq([parts[3]]));
    }
}

#[test]
fn a_child_is_mirrored_with_its_parent_and_hits_nothing_on_the_way() {
    let mut world = Box::<World>::default();
    // The squire's frame is 16 wide and has no pivot, so it flips about x = 108.
    let boss = world.put(leak(Blueprint::new(THING, &squire::ALL)), 100, 100, 0);
    let claw = world.put(leak(block(THING, 4, 4).on_hit(Kinds::of(&[OTHER]), OnHit::Report)), 0, 0, 0);
    world.put(leak(block(OTHER, 4, 4)), 108, 100, 0);
    world.attach(claw, boss, Point::new(38, 0)).unwrap();
    for (flips, x) in [(true, 78), (false, 138)] {
        world.at(boss).set_flip(flips, false);
        assert!(world.run(1).is_empty());
        assert_eq!((world.at(claw).pixel().x, world.at(claw).flip().0), (x, flips));
    }
}

#[test]
fn children_sleep_and_wake_with_their_parent() {
    let mut world = Box::<World>::default();
    let boss = world.put(leak(DOT.velocity(speed(1.0, 0.0))), 2000, 100, 0);
    let parts: Vec<_> = (0..33).map(|_| world.put(&DOT, 0, 0, 0)).collect();
    let results: Vec<_> = parts.iter().map(|&part| world.attach(part, boss, Point::new(0, 8))).collect();
    assert!(results[..32].iter().all(Result::is_ok) && results[32] == Err(Error::TooManyChildren));
    world.run(20);
    assert_eq!(world.awake().count(), 1);
    world.camera.look_at(Point::new(2000, 100));
    world.run(10);
    assert!(parts[..32].iter().all(|&part| world.get(part).unwrap().pixel() == Point::new(2010, 108)));
}

#[test]
fn an_entity_that_is_spawned_in_the_place_of_a_part_is_no_part() {
    let mut world = Box::<World>::default();
    let [boss, arm, claw] = [(); 3].map(|()| world.put(&DOT, 100, 100, 0));
    world.attach(arm, boss, Point::new(8, 0)).unwrap();
    world.attach(claw, arm, Point::new(8, 0)).unwrap();
    world.attach(arm, boss, Point::new(0, 20)).unwrap();
    world.run(1);
    assert_eq!(world.at(claw).pixel(), Point::new(108, 120));

    world.despawn(arm);
    world.run(1);
    let stranger = world.put(&DOT, 30, 40, 0);
    assert_eq!(world.attach(arm, boss, Point::ZERO), Err(Error::CannotAttach));
    world.run(2);
    assert_eq!((world.at(stranger).pixel(), world.parent(stranger)), (Point::new(30, 40), None));
    assert!(world.get(claw).is_none());
}

#[test]
fn offsets_change_in_any_order_and_only_between_living_parts() {
    let (mut world, mut random) = (Box::<World>::default(), fastrand::Rng::with_seed(3));
    let bosses = [0, 100].map(|x| world.put(&DOT, x, 0, 0));
    let mut parts = Vec::from_iter((0..12).map(|_| (world.put(&DOT, 0, 0, 0), Point::ZERO)));
    for round in 0..300 {
        for _ in 0..random.usize(..20) {
            let (index, boss, down) =
                (random.usize(..parts.len()), usize::from(random.u8(..8) == 0), random.i16(0..200));
            world.attach(parts[index].0, bosses[boss], Point::new(5, down)).unwrap();
            parts[index].1 = Point::new(100 * boss as i16 + 5, down);
        }
        if round % 30 == 29 {
            let (gone, _) = parts.remove(random.usize(..parts.len()));
            world.despawn(gone);
            assert!(bosses.iter().all(|&boss| world.attach(gone, boss, Point::ZERO) == Err(Error::CannotAttach)));
        }
        world.run(1);
        assert!(parts.iter().all(|&(part, place)| world.get(part).unwrap().pixel() == place), "{round}");
    }
    world.attach(parts[0].0, bosses[0], Point::ZERO).unwrap();
    world.despawn(bosses[0]);
    assert_eq!(world.attach(parts[0].0, bosses[0], Point::ZERO), Err(Error::CannotAttach));
}

#[test]
fn children_that_pass_each_other_are_in_order_a_step_later() {
    let mut world = Box::<World>::default();
    let [boss, first, second] = [(); 3].map(|()| world.put(&DOT, 100, 100, 0));
    for (down, expected) in [(10, [first, boss, second]), (-10, [second, boss, first])] {
        world.attach(first, boss, Point::new(0, down)).unwrap();
        world.attach(second, boss, Point::new(0, -down)).unwrap();
        world.run(2);
        assert!(world.awake().map(|entity| entity.handle()).eq(expected));
    }
}
