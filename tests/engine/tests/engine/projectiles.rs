use std::collections::HashSet;

use megadrive::engine::{Blueprint, Clock, Error, Projectiles, Stage, Step};
use megadrive::formats::Animation;
use megadrive::math::{Point, Rect, Vec2};
use megadrive::testing;

use crate::assets::sprites::{airship, knight};
use crate::{Play, THING, World, leak, speed};

const HIT_BOX: Rect = Rect::new(-2, -1, 4, 2);

fn sorted(places: impl IntoIterator<Item = Point>) -> Vec<(i16, i16)> {
    let mut places: Vec<_> = places.into_iter().map(|at| (at.x, at.y)).collect();
    places.sort();
    places
}

/// The model is a list of floats in the world.
#[test]
fn projectiles_fly_leave_the_view_and_hit_as_a_plain_list_would() {
    let (mut pool, mut random) = (Projectiles::<300>::new(&knight::WALK, HIT_BOX), fastrand::Rng::with_seed(6));
    let (mut model, mut view, mut total) = (Vec::<[f64; 4]>::new(), Rect::new(-900, 5000, 320, 224), 0);
    let mut targets = Vec::new();
    let pixel = |it: &[f64; 4]| Point::new(it[0].floor() as i16, it[1].floor() as i16);
    for _ in 0..3000 {
        let scroll = [0, 2, 20][random.usize(..3)];
        view = view.translated(random.i16(-scroll..=scroll), random.i16(-scroll..=scroll));
        if random.u8(..100) == 0 {
            (view.width, view.height) = (random.i16(320..=416), random.i16(224..=416));
        }
        let near =
            |random: &mut fastrand::Rng| Point::new(view.x + random.i16(-30..350), view.y + random.i16(-30..250));
        for _ in 0..3 {
            // Along one axis the path is a box, which the model can test.
            let (at, pace) = (near(&mut random), f64::from(random.i16(..) >> random.u8(0..10)) / 64.0);
            let (x, y) = if random.bool() { (pace, 0.0) } else { (0.0, pace) };
            pool.fire(at, speed(x, y)).unwrap();
            model.push([f64::from(at.x) + 0.5, f64::from(at.y) + 0.5, x, y]);
        }
        // The pool keeps an index of its targets, so they drift, jump, come and go.
        let count = if random.u8(..40) == 0 { [0, 1, 3, 3, 16, 20][random.usize(..6)] } else { targets.len() };
        targets.resize(count, Rect::default());
        for target in &mut targets {
            let at = near(&mut random);
            let jumped = Rect::new(at.x - 20, at.y - 20, random.i16(0..40), random.i16(0..40));
            *target =
                if random.u8(..8) == 0 { jumped } else { target.translated(random.i16(-3..=3), random.i16(-3..=3)) };
        }
        let (mut hits, mut expected) = (0, 0);
        pool.step(Step::ONE, view, &targets, |index, at| {
            hits += 1;
            assert!(HIT_BOX.translated(at.x, at.y).overlaps(&targets[index]));
        });
        model.retain_mut(|it| {
            let from = pixel(it);
            (it[0], it[1]) = (it[0] + it[2], it[1] + it[3]);
            let path = HIT_BOX.translated(from.x, from.y).union(&HIT_BOX.translated(pixel(it).x, pixel(it).y));
            let is_hit = targets.iter().any(|target| target.overlaps(&path));
            expected += u32::from(is_hit);
            !is_hit && Rect::new(view.x - 32, view.y - 32, view.width + 63, view.height + 63).contains(pixel(it))
        });
        assert_eq!((hits, sorted(pool.positions())), (expected, sorted(model.iter().map(pixel))));
        total += hits;
    }
    assert!(total > 500, "{total}");
}

#[test]
fn a_target_that_creeps_any_way_is_hit_on_each_side() {
    for (dx, dy) in [(1, 0), (-1, 0), (0, 1), (0, -1)] {
        let (mut pool, mut target) = (Projectiles::<4>::new(&knight::WALK, HIT_BOX), Rect::new(150, 100, 9, 7));
        for _ in 0..100 {
            target = target.translated(dx, dy);
            let (middle, mut hits) = (target.center(), 0);
            let across = [target.left() - HIT_BOX.right(), target.right() - HIT_BOX.left()];
            let down = [target.top() - HIT_BOX.bottom(), target.bottom() - HIT_BOX.top()];
            let places = [across.map(|x| Point::new(x, middle.y)), down.map(|y| Point::new(middle.x, y))];
            places.as_flattened().iter().for_each(|&at| pool.fire(at, Vec2::ZERO).unwrap());
            pool.step(Step::ONE, Rect::new(0, 0, 320, 224), &[target], |_, _| hits += 1);
            assert_eq!(hits, 4, "{target:?}");
        }
    }
}

/// With more than sixteen targets, several share a bit of the pool's index.
#[test]
fn a_slanting_projectile_hits_the_first_of_many_targets_on_its_line() {
    let (mut random, view, mut total) = (fastrand::Rng::with_seed(7), Rect::new(0, 0, 320, 224), 0);
    for _ in 0..2000 {
        let targets = [(); 20].map(|()| Rect::new(random.i16(100..200), random.i16(60..160), 5, 7));
        let (from, way) = (Point::new(150, 110), Point::new(random.i16(-30..=30), random.i16(-30..=30)));
        let length = way.x.abs().max(way.y.abs()).max(1);
        let expected = (0..=length).find_map(|time| {
            let along = |part: i16| (f64::from(part * time) / f64::from(length)).round() as i16;
            let at = from + Point::new(along(way.x), along(way.y));
            Some((targets.iter().position(|target| target.overlaps(&HIT_BOX.translated(at.x, at.y)))?, at))
        });

        let (mut pool, mut hit) = (Projectiles::<1>::new(&knight::WALK, HIT_BOX), None);
        pool.fire(from, way.to_fix16()).unwrap();
        pool.step(Step::ONE, view, &targets, |index, at| hit = Some((index, at)));
        assert_eq!(hit, expected, "along {way:?}");
        total += u32::from(hit.is_some());
    }
    assert!(total > 500, "{total}");
}

#[test]
fn a_cut_of_the_camera_keeps_only_what_is_still_in_view() {
    let mut pool = Projectiles::<2>::new(&knight::WALK, HIT_BOX);
    [10, 300].iter().for_each(|&x| pool.fire(Point::new(x, 100), speed(-1.0, -1.0)).unwrap());
    assert_eq!(pool.fire(Point::ZERO, Vec2::ZERO), Err(Error::TooManyProjectiles));
    for (left, expected) in [(0, &[(9, 99), (299, 99)][..]), (200, &[(298, 98)]), (200 + 1024, &[])] {
        pool.step(Step::ONE, Rect::new(left, 0, 320, 224), &[], |_, _| {});
        assert_eq!(sorted(pool.positions()), expected);
    }
}

#[test]
fn projectiles_take_turns_with_the_sprites_that_entities_leave() {
    let (mut console, machine) = testing::console();
    let (mut world, video) = (Box::<World>::default(), &mut console.video);
    let (mut stage, mut pool) = (Stage::new(video, &world).unwrap(), Projectiles::<200>::new(&knight::WALK, HIT_BOX));
    world.put(leak(Blueprint::new(THING, &airship::ALL)), 1100, 40, 0);
    world.camera.look_at(Point::new(1160, 112));
    let places: Vec<_> = (0..150).map(|n| Point::new(1020 + n / 30 * 50, 30 + n % 30 * 6)).collect();
    places.iter().for_each(|&at| pool.fire(at, Vec2::ZERO).unwrap());
    pool.step(Step::ONE, world.camera.view(), &[], |_, _| {});

    let (mut seen, own) = (HashSet::new(), airship::ALL.sheet.frames[0].pieces.len());
    for _ in 0..2 {
        let mut frame = video.frame();
        stage.draw(&mut frame, &world, &Clock::fixed()).unwrap();
        stage.draw_projectiles(&mut frame, &world, &pool, &Clock::fixed()).unwrap();
        frame.commit();
        assert_eq!((machine.sprites().len(), video.report().sprites_dropped), (80, 0));
        seen.extend(machine.sprites().iter().map(|it| (it.x, it.y)));
    }
    // The knight's pivot is at (6, 24).
    let piece = knight::WALK.sheet.frames[0].pieces[0];
    assert!(places.iter().all(|at| seen.contains(&(at.x - 1006 + piece.x, at.y - 24 + piece.y))));
    assert_eq!(seen.len(), 150 + own);
}

/// The pool's view need not be the camera's, nor of the screen's size.
#[test]
fn each_projectile_on_screen_is_drawn_and_no_other_shows_or_masks() {
    let (mut random, mut total) = (fastrand::Rng::with_seed(8), 0);
    let (mut console, machine) = testing::console();
    let (world, video) = (Box::<World>::default(), &mut console.video);
    let (mut stage, frame) = (Stage::new(video, &world).unwrap(), &knight::WALK.sheet.frames[0]);
    let corner = Point::new(frame.pieces[0].x, frame.pieces[0].y) - frame.pivot;
    let [width, height] = [10, 8].map(|shift| (frame.pieces[0].size >> shift & 3) as i16 * 8 + 8);
    for _ in 0..300 {
        let most = [0, 10, 100, 600][random.usize(..4)];
        let view = Rect::new(random.i16(-most..=most), random.i16(-most..=most), [320, 416][random.usize(..2)], 224);
        let mut pool = Projectiles::<60>::new(&knight::WALK, HIT_BOX);
        for _ in 0..random.usize(1..60) {
            pool.fire(Point::new(view.x + random.i16(-32..448), view.y + random.i16(-32..256)), Vec2::ZERO).unwrap();
        }
        pool.step(Step::ONE, view, &[], |_, _| {});
        // The first picture finds the sheet.
        for _ in 0..2 {
            let mut frame = video.frame();
            stage.draw(&mut frame, &world, &Clock::fixed()).unwrap();
            stage.draw_projectiles(&mut frame, &world, &pool, &Clock::fixed()).unwrap();
            frame.commit();
            let drawn: Vec<_> = machine.sprites().iter().map(|it| Point::new(it.x, it.y)).collect();
            let shows = |at: &Point| (1 - width..320).contains(&at.x) && (1 - height..224).contains(&at.y);
            let expected = sorted(pool.positions().map(|at| at + corner).filter(shows));
            assert_eq!(sorted(drawn.iter().copied().filter(shows)), expected, "{view:?}");
            assert!(drawn.iter().all(|at| (-64..384).contains(&at.x)), "{view:?}");
            total += expected.len();
        }
    }
    assert!(total > 5000, "{total}");
}

#[test]
fn at_50_hz_a_projectile_is_drawn_evenly_and_within_a_tick_of_its_place() {
    let still = &*Box::leak(Box::new(Animation { steps: &knight::WALK.steps[..1], ..knight::WALK }));
    for mut clock in [Clock::fixed(), Clock::per_frame()] {
        let (mut console, machine) = testing::pal_console();
        let (mut world, video) = (Box::<World>::default(), &mut console.video);
        let (mut stage, mut pool) = (Stage::new(video, &world).unwrap(), Projectiles::<1>::new(still, HIT_BOX));
        pool.fire(Point::new(300, 20), speed(-5.0, 5.0)).unwrap();
        let mut before = None;
        for _ in 0..20 {
            for step in video.steps(&mut clock) {
                world.step(step).unwrap();
                pool.step(step, world.camera.view(), &[], |_, _| {});
            }
            let mut frame = video.frame();
            stage.draw(&mut frame, &world, &clock).unwrap();
            stage.draw_projectiles(&mut frame, &world, &pool, &clock).unwrap();
            frame.commit();
            let (sprite, piece) = (&machine.sprites()[0], still.sheet.frames[0].pieces[0]);
            let at = Point::new(sprite.x - piece.x, sprite.y - piece.y) + still.sheet.frames[0].pivot;
            assert!(before.replace(at).is_none_or(|before| at - before == Point::new(-6, 6)), "{at:?}");
            assert!((0..5).contains(&(at.y - pool.positions().next().unwrap().y)));
        }
    }
}
