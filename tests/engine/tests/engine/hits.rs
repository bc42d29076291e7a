use megadrive::engine::{Blueprint, Cause, Event, Kind, Kinds, OnHit, OnMap};
use megadrive::formats::{Point, Shape};
use megadrive::math::Rect;

use crate::assets::sprites::{knight, squire};
use crate::{OTHER, Play, THING, World, block, bridge, leak, speed};

fn square(kind: Kind) -> Blueprint {
    block(kind, 16, 16)
}

fn ball(kind: Kind) -> Blueprint {
    Blueprint::invisible(kind).shape(Shape::Circle { center: Point::default(), radius: 10 })
}

/// Few seekers, a crowd that seeks a few, all seeking all, and crowds on both sides.
#[test]
fn every_way_of_finding_hits_reports_each_once() {
    let mut random = fastrand::Rng::with_seed(2);
    let mut total = 0;
    for round in 0..400 {
        let (mut world, count) = (bridge(), [4, 12, 40, 160][round % 4]);
        let mut bodies = Vec::new();
        for index in 0..count {
            let (kind, aims) = match round / 4 % 3 {
                0 => (random.u8(0..3), if index < 2 { random.u8(1..8) } else { 0 }),
                1 => {
                    if index < 2 {
                        (0, random.u8(0..8))
                    } else {
                        (random.u8(1..3), 1)
                    }
                }
                _ => (random.u8(0..3), random.u8(0..8)),
            };
            let aimed: Vec<_> = (0..3).filter(|kind| aims >> kind & 1 != 0).map(Kind::new).collect();
            let blueprint = leak(ball(Kind::new(kind)).always_awake().on_hit(Kinds::of(&aimed), OnHit::Report));
            let side = (f64::from(count).sqrt() * 40.0) as i16;
            let (x, y, z) = (random.i16(0..side), random.i16(0..side), random.i16(0..12));
            bodies.push((world.put(blueprint, x, y, z), kind, aims, i32::from(x), i32::from(y), z / 10));
        }
        let mut expected = Vec::new();
        for (first, a) in bodies.iter().enumerate() {
            for (second, b) in bodies.iter().enumerate() {
                let touches = (a.3 - b.3).pow(2) + (a.4 - b.4).pow(2) <= 400;
                expected.extend(
                    (first != second && a.2 >> b.1 & 1 != 0 && a.5 == b.5 && touches).then_some((first, second)),
                );
            }
        }
        if expected.len() <= 60 {
            let number = |handle| bodies.iter().position(|body| body.0 == handle).unwrap();
            let pair = |event| {
                if let Event::Hit { entity, other } = event { (number(entity), number(other)) } else { panic!() }
            };
            let mut found: Vec<_> = world.run(1).into_iter().map(pair).collect();
            found.sort();
            assert_eq!(found, expected, "round {round}");
            total += found.len();
        }
    }
    assert!(total > 1500, "{total}");
}

/// Boxes of many sizes and kinds, some with weapons, that move, sleep, wake, come and go.
#[test]
fn hits_agree_with_all_pairs_in_a_changing_crowd() {
    let (mut random, mut total) = (fastrand::Rng::with_seed(3), 0);
    for round in 0..40 {
        let kinds = [0, 1, 7, 8, 20, 31].map(Kind::new);
        let sorts: Vec<_> = (0..2 + round % 7)
            .map(|_| {
                let (kind, is_armed) = (kinds[random.usize(..6)], random.u8(..4) == 0);
                let aims = Kinds::of(&kinds.into_iter().filter(|_| random.bool()).collect::<Vec<_>>());
                let longest = if random.u8(..8) == 0 { 600 } else { 40 };
                let blueprint = match is_armed {
                    true => Blueprint::new(kind, &knight::WALK)
                        .collider(knight::colliders::BODY)
                        .weapon(knight::colliders::SWORD),
                    false => block(kind, random.i16(4..longest), random.i16(4..20)),
                };
                (leak(blueprint.on_hit(aims, OnHit::Report)), aims, is_armed)
            })
            .collect();
        let mut world = Box::<World>::default();
        world.camera.set_wake_margin(300);
        for _ in 0..50 {
            for _ in 0..1 + round % 4 {
                let sort = random.usize(..sorts.len());
                let handle = world.put(sorts[sort].0, random.i16(-500..800), random.i16(-300..500), 0);
                world.at(handle).data = sort as u16;
                world.at(handle).velocity = speed(random.f64() * 4.0 - 2.0, random.f64() * 4.0 - 2.0);
            }
            world.awake_mut().filter(|_| random.u8(..150) == 0).for_each(|entity| entity.despawn());
            world.camera.pan(random.i16(-40..40), 0);
            // What the camera wakes at the end of a step has had no part in it.
            world.hold();
            if world.step(megadrive::engine::Step::ONE).is_err() {
                continue;
            }
            let pair = |event| if let Event::Hit { entity, other } = event { (entity, other) } else { panic!() };
            let found: Vec<_> = std::iter::from_fn(|| world.next_event()).map(pair).collect();
            let mut expected = Vec::new();
            for (a, b) in world.awake().flat_map(|a| world.awake().map(move |b| (a, b))) {
                let (_, aims, is_armed) = sorts[usize::from(a.data)];
                let sword = Rect::new(8, -14, 12, 3).translated(a.pixel().x, a.pixel().y);
                let reach = if is_armed { sword } else { a.hit_box().unwrap() };
                if a.handle() != b.handle() && aims.contains(b.kind()) && reach.overlaps(&b.hit_box().unwrap()) {
                    expected.push((a.handle(), b.handle()));
                }
            }
            assert!(found.len() == expected.len() && expected.iter().all(|pair| found.contains(pair)), "round {round}");
            total += found.len();
        }
    }
    assert!(total > 3000, "{total}");
}

/// Two entities alone in a world need no broad phase.
#[test]
fn crowds_at_any_speed_hit_as_each_pair_would_alone() {
    let (mut random, mut total) = (fastrand::Rng::with_seed(6), 0);
    for round in 0..60 {
        let aims = Kinds::of(&[OTHER, THING][..1 + round % 2]);
        let sorts = [block(THING, 2, 2).on_hit(aims, OnHit::Report), block(OTHER, 10, 14), ball(OTHER)];
        let sorts = sorts.map(|sort| leak(sort.always_awake()));
        let fastest = [2.0, 10.0, 60.0][round % 3];
        let mut pace = || (random.f64() * 2.0 - 1.0) * fastest;
        let speeds: Vec<_> = (0..30).map(|_| speed(pace(), pace())).collect();
        let crowd: Vec<_> = speeds
            .into_iter()
            .map(|velocity| {
                let meeting = Point::new(random.i16(-70..70), random.i16(-70..70));
                (sorts[random.usize(..4) % 3], meeting - velocity.floor() * 2, velocity)
            })
            .collect();
        let hits = |members: &[usize]| {
            let (mut world, mut hits) = (megadrive::engine::World::<usize, 30, 0>::new(), Vec::new());
            for &member in members {
                let (blueprint, at, velocity) = crowd[member];
                world.spawn(blueprint, at.to_fix32(), 0, member).unwrap().velocity = velocity;
            }
            for step in 0..3 {
                world.step(megadrive::engine::Step::ONE).unwrap();
                while let Some(Event::Hit { entity, other }) = world.next_event() {
                    hits.push((step, world.get(entity).unwrap().data, world.get(other).unwrap().data));
                }
            }
            hits
        };
        let mut expected: Vec<_> = (0..30).flat_map(|a| (0..a).map(move |b| [a, b])).flat_map(|it| hits(&it)).collect();
        let mut found = hits(&Vec::from_iter(0..30));
        expected.sort();
        found.sort();
        assert_eq!(found, expected, "round {round}");
        total += found.len();
    }
    assert!(total > 500, "{total}");
}

#[test]
fn a_collider_of_another_sheet_hits_in_every_frame_and_flip() {
    let (mut random, mut total) = (fastrand::Rng::with_seed(7), 0);
    let small = leak(Blueprint::new(THING, &squire::ALL).collider(squire::colliders::BODY));
    let speck = leak(block(OTHER, 2, 2).on_hit(Kinds::of(&[THING]), OnHit::Report));
    for _ in 0..100 {
        let mut world = Box::<World>::default();
        let actor = world.put(small, 100, 100, 0);
        let specks = [(); 12].map(|()| world.put(speck, random.i16(80..120), random.i16(70..130), 0));
        for _ in 0..20 {
            match random.u8(..8) {
                0 => world.at(actor).play([&knight::WALK, &knight::SWING, &squire::ALL][random.usize(..3)]),
                1 => world.at(actor).set_flip(random.bool(), random.bool()),
                _ => {}
            }
            let found = world.run(1).into_iter().filter(|event| matches!(event, Event::Hit { .. })).count();
            let area = world.at(actor).hit_box().unwrap();
            assert_eq!(found, specks.iter().filter(|&&it| world.at(it).hit_box().unwrap().overlaps(&area)).count());
            total += found;
        }
    }
    assert!(total > 1000, "{total}");
}

#[test]
fn a_polygon_hits_and_is_hit_exactly() {
    const CORNERS: &[Point] = &[Point::new(0, 0), Point::new(16, 0), Point::new(0, 16)];
    let kite = Blueprint::invisible(THING).shape(Shape::Polygon { outline: CORNERS, convex: &[CORNERS] });
    let seeking = |blueprint: Blueprint, kind| blueprint.on_hit(Kinds::of(&[kind]), OnHit::Report);
    for (kite, speck) in [(seeking(kite, OTHER), block(OTHER, 2, 2)), (kite, seeking(block(OTHER, 2, 2), THING))] {
        let mut world = Box::<World>::default();
        world.put(leak(kite), 100, 100, 0);
        let [inside, _] = [108, 112].map(|at| world.put(leak(speck), at, at, 0));
        assert!(matches!(world.run(1)[..], [Event::Hit { entity, other }] if [entity, other].contains(&inside)));
    }
}

#[test]
fn a_shot_takes_only_one_with_it() {
    let mut world = Box::<World>::default();
    let foes = Kinds::of(&[OTHER]);
    world.put(leak(square(THING).on_hit(foes, OnHit::Despawn).on_hit(foes, OnHit::DespawnOther)), 50, 50, 0);
    [45, 55].iter().for_each(|&x| _ = world.put(leak(square(OTHER)), x, 50, 0));
    let events = world.run(1);
    assert!(
        events.len() == 2 && events.iter().all(|event| matches!(event, Event::Despawned { cause: Cause::Hit, .. }))
    );
    assert!(world.entities().map(|entity| entity.kind()).eq([OTHER]));
}

#[test]
fn a_weapon_strikes_on_the_side_that_its_owner_faces() {
    let mut world = Box::<World>::default();
    let armed = Blueprint::new(THING, &knight::WALK).collider(knight::colliders::BODY).weapon(knight::colliders::SWORD);
    let knight = world.put(leak(armed.on_hit(Kinds::ALL, OnHit::Report)), 100, 100, 0);
    let [left, right] = [73, 127].map(|x| world.put(leak(square(OTHER)), x, 88, 0));
    assert!(matches!(world.run(1)[..], [Event::Hit { other, .. }] if other == right));
    world.at(knight).set_flip(true, false);
    assert!(matches!(world.run(1)[..], [Event::Hit { other, .. }] if other == left));
}

#[test]
fn bodies_push_out_and_bounce_but_not_into_walls() {
    let mut world = bridge();
    let pusher = leak(square(THING).on_map(OnMap::Slide).on_hit(Kinds::ALL, OnHit::PushOut));
    world.put(leak(square(OTHER)), 60, 40, 0);
    let walker = world.put(pusher, 20, 40, 0);
    world.at(walker).velocity = speed(3.0, 0.0);
    world.run(20);
    assert_eq!((world.at(walker).pixel().x, world.at(walker).velocity), (44, speed(0.0, 0.0)));

    let twins = [(); 2].map(|()| world.put(pusher, 60, 140, 0));
    world.run(1);
    let apart = world.at(twins[0]).pixel() - world.at(twins[1]).pixel();
    assert_eq!(apart.x.abs() + apart.y.abs(), 16);

    // The river's bank is at 160.
    let squeezed = world.put(pusher, 150, 200, 0);
    world.put(leak(square(OTHER)), 142, 200, 0);
    world.run(3);
    assert_eq!(world.at(squeezed).body().right(), 160);

    world.put(leak(ball(OTHER)), 300, 100, 0);
    let glancing = world.put(leak(ball(THING).velocity(speed(1.0, 0.0)).on_hit(Kinds::ALL, OnHit::Bounce)), 270, 86, 0);
    world.run(30);
    let velocity = world.at(glancing).velocity;
    assert!(velocity.x.to_bits().abs() <= 6 && (velocity.y.to_bits() + 64).abs() <= 3, "{velocity:?}");
}

/// More pairs of kinds than are listed at one go, and kinds that come and go between steps.
#[test]
fn every_kind_hits_every_other_that_is_present() {
    let (mut world, mut random) = (Box::<World>::default(), fastrand::Rng::with_seed(4));
    let sorts =
        Vec::from_iter((0..32).map(|kind| leak(block(Kind::new(kind), 8, 8).on_hit(Kinds::ALL, OnHit::Report))));
    let mut present = [None; 32];
    for round in 0..300 {
        // Many kinds in some rounds, and few in others.
        for _ in 0..random.usize(..4) {
            let kind = random.usize(..if round / 100 == 1 { 32 } else { 5 });
            match present[kind].take() {
                Some((handle, _)) => _ = world.despawn(handle),
                None => {
                    let x = 20 * random.i16(0..12);
                    present[kind] = Some((world.put(sorts[kind], x, 50, 0), x));
                }
            }
        }
        let all = Vec::from_iter(present.iter().flatten());
        let pairs = all.iter().flat_map(|&own| all.iter().map(move |&other| (own, other)));
        let expected = Vec::from_iter(pairs.filter(|(own, other)| own.0 != other.0 && own.1 == other.1));
        let events = world.run(1);
        let is_told = |(own, others): &(&(_, _), &(_, _))| {
            events.iter().any(|it| matches!(*it, Event::Hit { entity, other } if (entity, other) == (own.0, others.0)))
        };
        assert!(events.len() == expected.len() && expected.iter().all(is_told), "{round}");
    }
}
