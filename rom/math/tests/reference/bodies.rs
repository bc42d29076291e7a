use megadrive_math::{
    Angle, Body, Bounds, Circle, Collide, Fix32, Point, Polygon, Quadtree, Rect, Region, Response, Rng, Shape, Space,
    SpawnError, Vec2,
};

use crate::{any_bits, real};

const ROOM: Bounds = Bounds::new(Rect::new(10, 20, 200, 150));
const BALL: Shape = Shape::Circle(Circle::new(Point::ZERO, 8));
const CRATE: Shape = Shape::Rect(Rect::new(-10, -6, 20, 12));
const WEDGE: Shape = Shape::Polygon(Polygon::new(&[Point::new(0, -9), Point::new(9, 7), Point::new(-9, 7)]));

#[test]
fn bounds_mirror_at_one_wall_after_another_at_any_speed() {
    let rng = &mut fastrand::Rng::with_seed(8);
    for _ in 0..3000 {
        let (start, radius) = (rng.i16(-16_000..=15_000), rng.i16(0..20));
        let bounds = Bounds::new(Rect::new(start, -50, 2 * radius + rng.i16(30..1000), 100));
        let (least, most) = (f64::from(start + radius), f64::from(bounds.area().right() - radius));
        let place = Fix32::from_pixel(start).wrapping_add(Fix32::from_bits(any_bits(rng)));
        let (mut x, mut way) = (real(place), if real(place) < least { -1 } else { 1 });
        let (mut position, mut velocity) = (Vec2::new(place, Fix32::ZERO), Point::new(way, 7));
        let outside = x < least || x > most;
        while x < least || x > most {
            (x, way) = (2.0 * x.clamp(least, most) - x, -way);
        }
        let extent = Circle::new(Point::ZERO, radius).bounding_box();
        assert_eq!(bounds.confine(&mut position, &mut velocity, &extent), outside);
        assert_eq!((real(position.x), position.y, velocity), (x, Fix32::ZERO, Point::new(way, 7)), "from {place}");
    }
}

#[test]
fn bounds_keep_a_velocity_that_leads_back_in_and_pin_what_is_too_large() {
    let (mut position, mut velocity) = (Point::new(50, 175).to_fix32(), Point::new(1, -2));
    assert!(ROOM.confine(&mut position, &mut velocity, &Rect::default()));
    assert_eq!((position.floor(), velocity), (Point::new(50, 165), Point::new(1, -2)));
    for size in [150, 400] {
        ROOM.confine(&mut position, &mut velocity, &Rect::new(0, 0, 1, size));
        assert_eq!(position.floor(), Point::new(50, 20));
        position.y += Fix32::from_int(33);
    }
    assert_eq!(ROOM.free_place(&Rect::new(0, 0, 1, 151), &mut Rng::new(0), |_| true), None);
}

#[test]
fn each_region_reverses_its_speeds() {
    use Region::*;
    let (rect, velocity) = (Rect::new(100, 100, 30, 60), Point::new(2, 3));
    for (x, y, region, dx, dy) in [
        (0, 0, TopLeft, -2, -3),
        (1, 0, Top, 2, -3),
        (2, 0, TopRight, -2, -3),
        (0, 1, Left, -2, 3),
        (2, 1, Right, -2, 3),
        (0, 2, BottomLeft, -2, -3),
        (1, 2, Bottom, 2, -3),
        (2, 2, BottomRight, -2, -3),
    ] {
        assert_eq!(rect.region(&Rect::new(100 + 10 * x, 100 + 20 * y, 10, 20)), Some(region));
        assert_eq!(region.bounce(velocity), Point::new(dx, dy));
        let outward = Point::new(x - 1, y - 1);
        assert!(region.is_ahead(outward) && !region.is_ahead(-outward) && !region.is_ahead(Point::ZERO));
    }
    assert_eq!(rect.region(&Rect::new(128, 100, 2, 60)), Some(Right));
    assert_eq!(rect.region(&rect), None);
}

#[test]
fn a_slope_turns_a_fall_along_it_or_off_it() {
    const SLOPE: Polygon = Polygon::new(&[Point::new(0, 0), Point::new(80, 60), Point::new(0, 60)]);
    // The middle is 5 from the slope, whose normal is (0.6, -0.8).
    let contact = Circle::new(Point::new(43, 26), 10).contact(&SLOPE).unwrap();
    let fall = Point::new(0, 25).to_fix32();
    let round = |vector: Vec2<Fix32>| (vector.x.round(), vector.y.round());
    assert_eq!(
        [contact.push_out(), contact.slide(fall), contact.bounce(fall)].map(round),
        [(3, -4), (12, 9), (24, -7)]
    );
    assert_eq!([contact.slide(-fall), contact.bounce(-fall)], [-fall; 2]);
}

#[test]
fn spawning_is_refused_with_the_reason() {
    let mut space = Space::<2>::new(Some(ROOM));
    let at = |x, y| Body::new(BALL, Point::new(x, y), ());
    assert_eq!(space.spawn(at(17, 50)), Err(SpawnError::OutOfBounds));
    assert_eq!(space.spawn(at(18, 50)), Ok(0));
    assert_eq!(space.spawn(at(34, 50)), Err(SpawnError::Overlaps(0)));
    let mut penned = at(300, 50);
    penned.set_bounds(Some(Bounds::new(Rect::new(290, 0, 20, 99))));
    assert_eq!(space.spawn(penned), Ok(1));
    assert_eq!(space.spawn(at(100, 100)), Err(SpawnError::Full));
    assert_eq!([2, 0].map(|index| space.remove(index).map(|body| body.pixel().x)), [None, Some(18)]);
    assert_eq!(space.bodies().iter().map(Body::pixel).collect::<Vec<_>>(), [Point::new(300, 50)]);
}

#[test]
fn a_body_obeys_new_bounds_at_its_next_step() {
    let mut space = Space::<1>::new(None);
    space.spawn(Body::new(BALL, Point::new(205, 50), ())).unwrap();
    let step = |space: &mut Space<1>| {
        space.step(Response::Pass, |_, _, _| {});
        space.bodies()[0].pixel().x
    };
    assert_eq!(step(&mut space), 205);
    space.set_bounds(Some(ROOM));
    assert_eq!(step(&mut space), 199);
    space.bodies_mut()[0].set_bounds(Some(Bounds::new(Rect::new(200, 0, 99, 99))));
    assert_eq!(step(&mut space), 217);
    space.bodies_mut()[0].set_bounds(None);
    assert_eq!(step(&mut space), 187);
}

#[test]
fn free_places_are_found_until_there_are_none() {
    let (mut space, rng) = (Space::<255>::new(Some(ROOM)), &mut Rng::new(9));
    while let Some(place) = space.free_place(&CRATE, &ROOM, rng) {
        space.spawn(Body::new(CRATE, place, ())).unwrap();
    }
    assert!(space.bodies().len() > 50, "{}", space.bodies().len());
    let corner = Point::new(200, 164);
    assert_eq!(ROOM.free_place(&CRATE.bounding_box(), rng, |place| place == corner), Some(corner));
}

#[test]
fn a_crowd_stays_in_bounds_and_comes_apart_under_every_response() {
    const PEN: Bounds = Bounds::new(Rect::new(0, 0, 90, 90));
    for response in [Response::Pass, Response::PushOut, Response::Slide, Response::Reflect, Response::Regions] {
        let (mut space, rng) =
            (Space::<24, (), _>::with_broad_phase(Some(ROOM), Quadtree::<24>::new()), &mut Rng::new(10));
        for (index, shape) in [BALL, CRATE, WEDGE].repeat(8).into_iter().enumerate() {
            let own = (index < 5).then_some(PEN);
            let mut body = Body::new(shape, space.free_place(&shape, &own.unwrap_or(ROOM), rng).unwrap(), ());
            body.set_bounds(own);
            body.velocity = Vec2::from_angle(rng.angle(), Fix32::ONE);
            space.spawn(body).unwrap();
        }
        let (mut hits, mut deepest) = (0, Fix32::ZERO);
        for _ in 0..400 {
            space.step(response, |_, _, contact| (hits, deepest) = (hits + 1, deepest.max(contact.depth())));
            assert!(space.bodies().iter().all(|body| body.bounds().unwrap_or(ROOM).holds(&body.bounding_box())));
        }
        assert!(hits > 100, "{response:?}");
        assert_eq!(deepest > Fix32::from_int(8), response == Response::Pass, "{response:?}: {deepest}");
        if matches!(response, Response::Reflect | Response::Regions) {
            assert!(space.bodies().iter().all(|body| (real(body.velocity.length()) - 1.0).abs() < 0.02));
        }

        space.bodies_mut()[9].velocity = Vec2::from_angle(Angle::from_degrees(30), Fix32::from_int(2_000_000));
        for _ in 0..50 {
            space.step(response, |_, _, _| {});
            assert!(ROOM.holds(&space.bodies()[9].bounding_box()));
        }
    }
}

#[test]
fn two_bodies_meet_as_their_response_says() {
    for (response, x, dx) in [
        (Response::Pass, 52, 2),
        (Response::PushOut, 51, 2),
        (Response::Slide, 51, 0),
        (Response::Reflect, 51, -2),
        (Response::Regions, 51, -2),
    ] {
        let mut space = Space::<2, char>::new(None);
        space.spawn(Body::new(BALL, Point::new(50, 49), 'a')).unwrap();
        space.spawn(Body::new(CRATE, Point::new(69, 50), 'b')).unwrap();
        space.bodies_mut()[0].velocity = Point::new(2, 1).to_fix32();
        space.bodies_mut()[1].velocity = Point::new(-1, 0).to_fix32();
        let mut met = Vec::new();
        space.step(response, |a, b, contact| met.push((a.data, b.data, contact.push_out().floor())));
        assert_eq!(met, [('a', 'b', Point::new(-2, 0))]);
        let [ball, other] = space.bodies() else { panic!() };
        assert_eq!((ball.pixel().x, other.pixel().x, ball.velocity.floor()), (x, 120 - x, Point::new(dx, 1)));
        assert_eq!(ball.collider().contact(&other.collider()).unwrap().depth().floor(), i32::from(x - 51) * 2);
    }
}

/// A space has a quicker way to the contacts of balls and boxes.
#[test]
fn two_bodies_have_the_contact_of_their_shapes() {
    let (rng, mut total) = (&mut Rng::new(11), 0);
    for _ in 0..20_000 {
        let most = [4, 12, 40, 90][usize::from(rng.below(4))];
        let [a, b] = [(); 2].map(|()| {
            let (corner, size) = (Point::new(rng.between(-4, 4), rng.between(-4, 4)), rng.between(0, most));
            let shape = match rng.below(8) {
                0 => Shape::Point(corner),
                1 => WEDGE,
                2..5 => Shape::Rect(Rect::new(corner.x, corner.y, size, rng.between(0, most))),
                _ => Shape::Circle(Circle::new(corner, size)),
            };
            Body::new(shape, Point::new(rng.between(-most, most), rng.between(-most, most)), ())
        });
        let (expected, mut found, mut space) = (a.collider().contact(&b.collider()), None, Space::<2>::new(None));
        for x in [1000, 2000] {
            space.spawn(Body::new(Point::ZERO, Point::new(x, 0), ())).unwrap();
        }
        space.bodies_mut().clone_from_slice(&[a, b]);
        space.step(Response::Pass, |_, _, contact| found = Some(contact));
        assert_eq!(found, expected, "{:?}", space.bodies());
        let [a, b] = space.bodies() else { panic!() };
        assert_eq!(found.is_some(), a.collider().hits(&b.collider()));
        total += u32::from(found.is_some());
    }
    assert!((5000..15_000).contains(&total), "{total}");
}

/// The sweep breaks off for a body at a wall, and whenever it has a batch of pairs.
#[test]
fn a_step_moves_each_body_once_and_finds_every_hit() {
    let (mut space, rng, mut total) = (Space::<120, usize>::new(Some(ROOM)), &mut Rng::new(12), 0);
    for _ in 0..600 {
        let shape = [BALL, CRATE, WEDGE, Shape::Point(Point::ZERO)][usize::from(rng.below(4))];
        let mut body = Body::new(shape, ROOM.random_place(&shape.bounding_box(), rng).unwrap(), 0);
        body.velocity = Vec2::from_angle(rng.angle(), rng.between(Fix32::ZERO, Fix32::from_int(6)));
        _ = space.spawn(body);
        space.remove(rng.below(1000).into());

        let mut expected = Vec::new();
        for (index, body) in space.bodies_mut().iter_mut().enumerate() {
            let (mut position, mut velocity) = (body.position() + body.velocity, body.velocity);
            let extent = body.bounding_box().translated(-body.pixel().x, -body.pixel().y);
            ROOM.confine(&mut position, &mut velocity, &extent);
            body.data = index;
            expected.push((position, velocity));
        }
        let mut found = Vec::new();
        space.step(Response::Pass, |a, b, _| found.push((a.data, b.data)));
        found.sort_unstable();
        let bodies = space.bodies();
        assert!(bodies.iter().map(|body| (body.position(), body.velocity)).eq(expected));
        let all = (0..bodies.len()).flat_map(|a| (a + 1..bodies.len()).map(move |b| (a, b)));
        assert_eq!(found, all.filter(|&(a, b)| bodies[a].collider().hits(&bodies[b].collider())).collect::<Vec<_>>());
        total += found.len();
    }
    assert!(total > 20_000, "{total}");
}
