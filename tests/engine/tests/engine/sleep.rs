use std::collections::HashSet;

use megadrive::engine::Handle;
use megadrive::math::{Point, Rect};

use crate::{DOT, Play, World};

fn awake(world: &World) -> HashSet<Handle> {
    world.awake().map(|entity| entity.handle()).collect()
}

fn is_within(world: &World, margin: i16, place: Point) -> bool {
    let view = world.camera.view();
    Rect::new(view.x - margin, view.y - margin, view.width - 1 + 2 * margin, view.height - 1 + 2 * margin)
        .contains(place)
}

#[test]
fn a_scroll_wakes_sleepers_one_by_one_but_always_in_time() {
    let (mut random, mut world) = (fastrand::Rng::with_seed(9), Box::<World>::default());
    // The squares' table repeats within this area.
    let all: Vec<_> = (0..250).map(|_| world.put(&DOT, random.i16(-700..700), random.i16(-300..400), 0)).collect();
    world.run(1);
    let (mut way, mut early, mut last_near) = (Point::ZERO, 0, vec![0; all.len()]);
    for step in 0..8000 {
        if random.u8(..30) == 0 {
            let (most, middle) = ([2, 6, 40][random.usize(..3)], world.camera.view().center());
            let part = |random: &mut fastrand::Rng, at: i16| random.i16(-most..=most) - (at / 400).signum() * most / 2;
            way = Point::new(part(&mut random, middle.x), part(&mut random, middle.y));
        }
        // The game takes one, wherever it sleeps.
        let taken = random.usize(..all.len() * 8);
        if let Some(&handle) = all.get(taken) {
            assert_eq!(world.at(handle).handle(), handle);
            last_near[taken] = step;
        }
        let before = awake(&world);
        world.camera.pan(way.x, way.y);
        world.run(1);

        let (now, mut woken_early) = (awake(&world), 0);
        assert_eq!((now.len(), world.entities().count()), (world.awake().count(), all.len()));
        assert!(world.awake().map(|entity| -entity.pixel().y).is_sorted());
        for (handle, last_near) in all.iter().zip(&mut last_near) {
            let (place, is_awake) = (world.get(*handle).unwrap().pixel(), now.contains(handle));
            assert!(is_awake || !is_within(&world, 64, place));
            if is_within(&world, 127, place) {
                *last_near = step;
            }
            assert!(!is_awake || step - *last_near < 80);
            if is_awake && !before.contains(handle) {
                assert_eq!(*last_near, step);
                woken_early += u32::from(!is_within(&world, 64, place));
            }
        }
        assert!(woken_early <= 1);
        early += woken_early;
    }
    assert!(early > 150, "{early}");
}

#[test]
fn a_cut_of_the_camera_wakes_all_that_are_near_at_once() {
    let mut world = Box::<World>::default();
    let crowd: HashSet<_> = (0..20).map(|n| world.put(&DOT, 2550, n * 10, 0)).collect();
    world.run(1);
    assert!(awake(&world).is_empty());
    // The margin then ends at 2,500, in the square from 2,496 to 2,559.
    world.camera.look_at(Point::new(2500 - 64 - 160, 112));
    world.run(1);
    assert_eq!(awake(&world), crowd);
}
