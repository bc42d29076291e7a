use std::sync::LazyLock;

use fastrand::Rng;
use megadrive::engine::{Blueprint, Cause, Error, Event, OnMap};
use megadrive::formats::{Properties, Shape, Terrain, Value};
use megadrive::math::{Fix16, Point, Rect};

use crate::assets::maps::{bridge, rubble};
use crate::{Play, THING, World, leak, level, speed};

/// A map's walls, pixel by pixel, from the editor's shapes.
#[derive(Clone)]
struct Pixels {
    width: i16,
    height: i16,
    solid: Vec<bool>,
    ledge: Vec<bool>,
}

/// Whether a shape holds the middle of a pixel, or a point a hair to either side of it.
fn holds(shape: &Shape, x: i16, y: i16) -> bool {
    let y = f64::from(y) + 0.5;
    [0.5 - 1e-6, 0.5 + 1e-6].map(|half| f64::from(x) + half).into_iter().any(|x| match *shape {
        Shape::Box(it) => {
            (it.x.into()..f64::from(it.x + it.width)).contains(&x)
                && (it.y.into()..f64::from(it.y + it.height)).contains(&y)
        }
        Shape::Ellipse(it) => {
            let part = |at: f64, start: i16, len: i16| ((at - f64::from(start)) / f64::from(len) * 2.0 - 1.0).powi(2);
            part(x, it.x, it.width) + part(y, it.y, it.height) <= 1.0
        }
        Shape::Polygon { outline, .. } => {
            let crossings = outline.iter().zip(outline.iter().cycle().skip(1)).filter(|(a, b)| {
                let [ax, ay, bx, by] = [a.x, a.y, b.x, b.y].map(f64::from);
                (ay > y) != (by > y) && x < ax + (y - ay) / (by - ay) * (bx - ax)
            });
            crossings.count() % 2 == 1
        }
        _ => unreachable!(),
    })
}

impl Pixels {
    /// In these maps the only bool property is `one_way`.
    fn of(terrain: &Terrain, has_wall_objects: bool) -> Pixels {
        let is_one_way = |properties: Properties| properties.0.iter().any(|it| it.value == Value::Bool(true));
        let (level, layer) = (terrain.level, terrain.level.collision_layers[0]);
        let (width, height, side) = (level.map.width as i16, level.map.height as i16, layer.tile_width as i16);
        let objects = if has_wall_objects { level.object_layers[0].objects } else { &[] };
        let has = |x: i16, y: i16, one_way: bool| {
            let tile =
                layer.tile((x / side) as u16, (y / side) as u16).filter(|tile| is_one_way(tile.properties) == one_way);
            let mut objects = objects.iter().filter(|object| is_one_way(object.properties) == one_way);
            y >= 0
                && (tile
                    .is_some_and(|tile| one_way || tile.shapes.iter().any(|shape| holds(shape, x % side, y % side)))
                    || objects.any(|object| holds(&object.shape, x - object.position.x, y - object.position.y)))
        };
        let all = || (0..height).flat_map(|y| (0..width).map(move |x| (x, y)));
        let solid = all().map(|(x, y)| has(x, y, false)).collect();
        Pixels { width, height, solid, ledge: all().map(|(x, y)| has(x, y, true) && !has(x, y - 1, true)).collect() }
    }

    fn index(&self, x: i16, y: i16) -> Option<usize> {
        ((0..self.width).contains(&x) && (0..self.height).contains(&y))
            .then(|| y as usize * self.width as usize + x as usize)
    }

    fn any(&self, area: Rect, lands: bool) -> bool {
        let is_wall = |x, y| self.index(x, y).is_none_or(|at| self.solid[at] || lands && self.ledge[at]);
        (area.top()..area.bottom()).any(|y| (area.left()..area.right()).any(|x| is_wall(x, y)))
    }

    fn supports(&self, body: Rect) -> bool {
        self.any(Rect::new(body.left(), body.bottom(), body.width(), 1), true)
    }

    /// The manual's rule for a walker's next pixel: where it gets, if anywhere, and whether it still stands.
    fn tread(&self, body: Rect, way: i16) -> Option<(Rect, bool)> {
        let ahead = body.translated(way, 0);
        let front = if way < 0 { ahead.left() } else { ahead.right() - 1 };
        let meets = |rise: i16, lands| self.any(Rect::new(front, ahead.bottom() - rise, 1, 1), lands);
        if let Some(rise) = (1..=body.height())
            .rev()
            .find(|&rise| meets(rise, false))
            .or([2, 1].into_iter().find(|&rise| meets(rise, true)))
        {
            let up = ahead.translated(0, -rise);
            return (rise <= 4 && rise < body.height() && !self.any(up, false)).then_some((up, true));
        }
        let down = (0..=4).map(|drop| ahead.translated(0, drop)).find(|&body| self.supports(body));
        Some((down.unwrap_or(ahead), down.is_some()))
    }

    fn free_place(&self, random: &mut Rng, most: i16) -> Rect {
        let mut place = || {
            Rect::new(random.i16(0..self.width), random.i16(0..self.height), random.i16(1..most), random.i16(1..most))
        };
        std::iter::repeat_with(&mut place).find(|&area| !self.any(area, false)).unwrap()
    }

    /// Copies a tile in both, from the map as it was.
    fn edit(&mut self, original: &Pixels, world: &mut World, side: i16, random: &mut Rng) {
        let [from, to] = [(); 2]
            .map(|()| (random.i16(0..self.width / side), random.i16(self.height / side / 2..self.height / side)));
        world.copy_tile((from.0 as u16, from.1 as u16), (to.0 as u16, to.1 as u16)).unwrap();
        for (x, y) in (0..side * side).map(|at| (at % side, at / side)) {
            let [from, to] = [from, to].map(|(column, row)| self.index(column * side + x, row * side + y).unwrap());
            (self.solid[to], self.ledge[to]) = (original.solid[from], original.ledge[from]);
        }
    }
}

/// Each map as packed and after changes, with its pixels.
fn courses() -> impl Iterator<Item = (Box<World>, Pixels, Rng)> {
    static MAPS: LazyLock<[(&Terrain, Pixels, i16); 2]> = LazyLock::new(|| {
        let (rubble, meadow) = (&rubble::TERRAIN, &examples::assets::maps::meadow::TERRAIN);
        [(rubble, Pixels::of(rubble, true), 8), (meadow, Pixels::of(meadow, false), 16)]
    });
    MAPS.iter().flat_map(|&(terrain, ref original, side)| {
        [0, 60].map(|edits| {
            let (mut world, mut pixels, mut random) = (level(terrain), original.clone(), Rng::with_seed(edits));
            (0..edits).for_each(|_| pixels.edit(original, &mut world, side, &mut random));
            (world, pixels, random)
        })
    })
}

fn mover(body: Rect, on_map: OnMap) -> Blueprint {
    Blueprint::invisible(THING).body(Rect::new(0, 0, body.width(), body.height())).on_map(on_map).always_awake()
}

#[test]
fn the_packed_walls_are_the_editors_shapes_and_follow_changed_tiles() {
    for (world, pixels, mut random) in courses() {
        for _ in 0..8000 {
            let most = [2, 12, 70][random.usize(..3)];
            let (x, y) = (random.i16(-20..pixels.width + 20), random.i16(-20..pixels.height + 20));
            let area = Rect::new(x, y, random.i16(1..most), random.i16(1..most));
            let found = (world.is_solid(area, 0), world.has_floor(area, 0));
            assert_eq!(found, (pixels.any(area, false), pixels.any(area, true)), "{area:?}");
        }
    }
}

#[test]
fn at_any_speed_a_body_stops_at_the_first_wall() {
    for (mut world, pixels, mut random) in courses() {
        for _ in 0..600 {
            let mut body = pixels.free_place(&mut random, 45);
            let ((dx, dy), steps) = ([(1, 0), (-1, 0), (0, 1), (0, -1)][random.usize(..4)], random.i16(1..512));
            let shot = world.put(leak(mover(body, OnMap::Despawn)), body.left(), body.top(), 0);
            world.at(shot).velocity = speed((dx * steps).into(), (dy * steps).into());
            let is_stopped = (0..steps).any(|_| {
                let is_stopped = pixels.any(body.translated(dx, dy), false) || dy > 0 && pixels.supports(body);
                body = if is_stopped { body } else { body.translated(dx, dy) };
                is_stopped
            });
            let has_hit = matches!(world.run(1)[..], [Event::Despawned { cause: Cause::Map, .. }]);
            assert_eq!((world.at(shot).body(), has_hit), (body, is_stopped));
            world.despawn(shot);
        }
    }
}

/// A body keeps what it has seen of the walls ahead, so these go on for many steps, and often turn.
#[test]
fn a_wandering_body_goes_across_and_then_down_until_its_first_wall() {
    let mut moves = 0;
    for (mut world, pixels, mut random) in courses() {
        for _ in 0..400 {
            let mut body = pixels.free_place(&mut random, 36);
            let shot = world.put(leak(mover(body, OnMap::Despawn)), body.left(), body.top(), 0);
            let (mut way, most, mut is_stopped) = ([0i16; 2], [1, 3, 8][random.usize(..3)], false);
            for _ in 0..200 {
                way = way.map(|part| if random.u8(..10) == 0 { random.i16(-most..=most) } else { part });
                world.at(shot).velocity = speed(way[0].into(), way[1].into());
                for (dx, dy, count) in [(way[0].signum(), 0, way[0].abs()), (0, way[1].signum(), way[1].abs())] {
                    is_stopped |= (0..count).any(|_| {
                        let is_stopped = pixels.any(body.translated(dx, dy), false) || dy > 0 && pixels.supports(body);
                        body = if is_stopped { body } else { body.translated(dx, dy) };
                        is_stopped
                    });
                }
                let has_hit = !world.run(1).is_empty();
                assert_eq!((world.at(shot).body(), has_hit), (body, is_stopped), "by {way:?}");
                if is_stopped {
                    break;
                }
                moves += 1;
            }
            world.despawn(shot);
        }
    }
    assert!(moves > 50_000, "{moves}");
}

/// Setting its z-index has a body forget its leeway and its track, and take the plainest path through a step.
#[test]
fn what_a_body_knows_of_the_walls_never_changes_its_way() {
    for (mut world, pixels, mut random) in courses() {
        let twins: Vec<_> = [OnMap::Slide, OnMap::Walk, OnMap::Walk, OnMap::Bounce]
            .repeat(12)
            .into_iter()
            .map(|on_map| {
                let body = pixels.free_place(&mut random, 36);
                let gravity = speed(0.0, if on_map == OnMap::Walk { 0.2 } else { 0.0 });
                let blueprint = mover(body, on_map).acceleration(gravity);
                let blueprint = leak(if random.u8(..4) == 0 { blueprint.zones() } else { blueprint });
                [(); 2].map(|()| world.put(blueprint, body.left(), body.top(), 0))
            })
            .collect();
        for _ in 0..800 {
            for &[knowing, forgetful] in &twins {
                let most = [40, 100, 300, 900][random.usize(..4)];
                let (change, pace) = (random.u8(..80), Fix16::from_bits(random.i16(-most..most)));
                for twin in [knowing, forgetful] {
                    match change {
                        0..3 => world.at(twin).velocity.x = pace,
                        3..5 => world.at(twin).velocity.y = pace,
                        5 => world.at(twin).drop_through(),
                        _ => {}
                    }
                }
                let z = world.at(forgetful).z();
                world.at(forgetful).set_z(z);
            }
            world.run(1);
            for pair in &twins {
                let [knowing, forgetful] =
                    pair.map(|twin| world.get(twin).map(|it| (it.position(), it.velocity, it.touching())));
                assert_eq!(knowing, forgetful);
            }
        }
    }
}

#[test]
fn no_body_is_ever_in_a_wall() {
    for (mut world, pixels, mut random) in courses() {
        for on_map in [OnMap::Slide, OnMap::Walk, OnMap::Bounce].repeat(12) {
            let body = pixels.free_place(&mut random, 36);
            let gravity = speed(0.0, if on_map == OnMap::Walk { 0.3 } else { 0.0 });
            world.put(leak(mover(body, on_map).acceleration(gravity)), body.left(), body.top(), 0);
        }
        for _ in 0..300 {
            for entity in world.awake_mut() {
                assert!(!pixels.any(entity.body(), false), "{entity:?}");
                if random.u8(..20) == 0 {
                    let most = [100, 400, 3000, 32_000][random.usize(..4)];
                    (entity.velocity.x, entity.velocity.y) =
                        [(); 2].map(|()| Fix16::from_bits(random.i16(-most..most))).into();
                }
            }
            world.run(1);
        }
    }
}

#[test]
fn a_body_that_is_put_a_little_into_a_wall_is_moved_just_out_of_it() {
    for (mut world, pixels, mut random) in courses() {
        let mut freed = 0;
        while freed < 100 {
            let free = pixels.free_place(&mut random, 36);
            let depth = 1 << random.u8(..5);
            let put = free.translated(random.i16(-1..=1) * depth, random.i16(-1..=1) * depth);
            let is_on_map = pixels.index(put.left(), put.top()).and(pixels.index(put.right(), put.bottom())).is_some();
            if !is_on_map || !pixels.any(put, false) {
                continue;
            }
            let start = if random.bool() { put } else { free };
            let body = world.put(leak(mover(put, OnMap::Slide)), start.left(), start.top(), 0);
            if start != put {
                world.run(1);
                world.at(body).set_position(Point::new(put.left(), put.top()).to_fix32());
            }
            world.run(1);
            let found = world.at(body).body();
            assert!(!pixels.any(found, false), "{put:?}");
            assert!((found.left() - put.left()).abs().max((found.top() - put.top()).abs()) <= depth, "{put:?}");
            assert!(
                pixels.any(Rect::new(found.left() - 1, found.top() - 1, found.width() + 2, found.height() + 2), true)
            );
            world.despawn(body);
            freed += 1;
        }
    }
}

#[test]
fn an_object_that_lies_in_a_wall_spawns_beside_it() {
    // The object `low` is at (40, 100), and the river runs from column 160.
    let (mut world, blueprint) = (Box::<World>::default(), mover(Rect::new(0, 0, 123, 4), OnMap::Slide));
    world.load(&bridge::TERRAIN, |object| (object.name == "low").then(|| (leak(blueprint), 0))).unwrap();
    assert_eq!(world.entities().next().unwrap().body(), Rect::new(37, 100, 123, 4));
}

#[test]
fn a_fast_slanting_shot_does_not_go_round_a_thin_wall() {
    // The wall is one pixel wide, from row 180 to 270 of column 200. Going across and then down would miss it.
    let mut world = level(&rubble::TERRAIN);
    let shot = world.put(leak(mover(Rect::new(0, 0, 2, 2), OnMap::Despawn).velocity(speed(24.0, 48.0))), 188, 172, 0);
    assert!(!world.is_solid(Rect::new(186, 168, 14, 30), 0));
    assert!(world.run(1).len() == 1 && world.at(shot).body().right() == 200);
}

#[test]
fn walkers_keep_to_floors_and_slopes_by_the_rule() {
    let (mut climbs, mut falls, mut bumps) = (0, 0, 0);
    for (mut world, pixels, mut random) in courses() {
        for _ in 0..80 {
            let start = pixels.free_place(&mut random, 35);
            let walker =
                world.put(leak(mover(start, OnMap::Walk).acceleration(speed(0.0, 0.5))), start.left(), start.top(), 0);
            let mut dx: i16 = 0;
            for _ in 0..300 {
                let (mut body, mut stands, mut is_blocked) =
                    (world.at(walker).body(), world.at(walker).touching().below(), false);
                assert!(!stands || pixels.supports(body));
                dx = if dx == 0 || random.u8(..60) == 0 { [1, -1, 2, -3, 7, -9][random.usize(..6)] } else { dx };
                world.at(walker).velocity.x = Fix16::from_int(dx);
                for _ in 0..dx.abs() {
                    match pixels.tread(body, dx.signum()).filter(|_| stands) {
                        Some(next) => (body, stands) = next,
                        None => is_blocked = true,
                    }
                }
                let before = world.at(walker).body();
                world.run(1);
                if stands {
                    let sides = world.at(walker).touching();
                    let found = (world.at(walker).body(), sides.below(), sides.left() || sides.right());
                    assert_eq!(found, (body, true, is_blocked), "from {before:?} by {dx}");
                    (climbs, bumps) = (climbs + u32::from(body.top() < before.top()), bumps + u32::from(is_blocked));
                    dx = if is_blocked { -dx } else { dx };
                } else {
                    falls += 1;
                }
            }
            world.despawn(walker);
        }
    }
    assert!(climbs > 2500 && falls > 2500 && bumps > 500, "{climbs}, {falls}, {bumps}");
}

#[test]
fn one_way_platforms_hold_from_above_until_dropped_through_or_removed() {
    // The meadow's ground is at 320, and a plank at 272 from 64 to 112.
    let mut world = level(&examples::assets::maps::meadow::TERRAIN);
    let walker = world.put(leak(mover(Rect::new(0, 0, 8, 16), OnMap::Walk).acceleration(speed(0.0, 0.25))), 84, 300, 0);
    let settle = |world: &mut World| (world.run(80), world.at(walker).body().bottom()).1;
    assert_eq!(settle(&mut world), 320);
    for removes in [false, true] {
        world.at(walker).velocity = speed(0.0, -6.0);
        assert_eq!(settle(&mut world), 272);
        if removes {
            world.copy_tile((0, 0), (5, 17)).unwrap()
        } else {
            world.at(walker).drop_through()
        }
        assert_eq!(settle(&mut world), 320);
    }
}

#[test]
fn slanting_walls_deflect_what_slides_and_reflect_what_bounces() {
    // One ramp rises at 45 degrees from (400, 400), and another at 1 in 2 from (600, 400).
    let (mut world, body) = (level(&bridge::TERRAIN), Rect::new(0, 0, 10, 10));
    let slider = world.put(leak(mover(body, OnMap::Slide).velocity(speed(2.0, 0.0))), 380, 380, 0);
    let presser = world.put(leak(mover(body, OnMap::Slide)), 620, 360, 0);
    let balls = [(380, 350), (620, 350)]
        .map(|(x, y)| world.put(leak(mover(body, OnMap::Bounce).velocity(speed(2.0, 0.0))), x, y, 0));
    for _ in 0..50 {
        world.at(presser).velocity = speed(1.0, 1.0);
        world.run(1);
    }
    assert_eq!((world.at(slider).pixel(), world.at(slider).velocity), (Point::new(440, 340), speed(2.0, 0.0)));
    assert!(world.at(presser).pixel().x > 650, "{:?}", world.at(presser).pixel());
    for (ball, expected) in balls.into_iter().zip([speed(0.0, -2.0), speed(1.2, -1.6)]) {
        let miss = world.at(ball).velocity - expected;
        assert!(miss.x.to_bits().abs().max(miss.y.to_bits().abs()) <= 10, "{:?}", world.at(ball).velocity);
    }

    let ball = world.put(leak(mover(body, OnMap::Bounce).velocity(speed(3.0, 1.0))), 130, 200, 0);
    world.run(20);
    assert_eq!(world.at(ball).velocity, speed(-3.0, 1.0));
}

#[test]
fn a_change_that_finds_no_room_changes_nothing() {
    let mut world = Box::<megadrive::engine::World<(), 1, 0, 2>>::default();
    assert_eq!(world.copy_tile((0, 0), (1, 1)), Err(Error::NoSuchTile(0, 0)));
    world.load(&bridge::TERRAIN, |_| None).unwrap();
    assert_eq!(world.copy_tile((0, 0), (96, 0)), Err(Error::NoSuchTile(96, 0)));
    world.copy_tile((0, 0), (10, 0)).unwrap();
    // The river and a rail are both there.
    assert_eq!(world.copy_tile((0, 0), (10, 4)), Err(Error::TooManyEdits));
    let solid =
        |world: &megadrive::engine::World<(), 1, 0, 2>, y| [0, 10].map(|z| world.is_solid(Rect::new(165, y, 1, 1), z));
    assert_eq!([solid(&world, 5), solid(&world, 70)], [[false; 2], [true; 2]]);
    world.copy_tile((10, 0), (10, 0)).unwrap();
    assert_eq!(solid(&world, 5), [true, false]);
}
