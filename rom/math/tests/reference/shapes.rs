//! To `geo`, each of our shapes is a convex hull and a radius around it. Two of them meet where the origin is within
//! both radii of their Minkowski difference, and the distance to that difference's rim gives the depth. This shares
//! nothing with separating axes.

use geo::{ConvexHull, Distance, Euclidean, Geometry, Intersects, Line, MultiPoint};
use megadrive_math::PackedShape;
use megadrive_math::{Circle, Collide, Contact, Direction, Fix32, Point, Polygon, Rect, Shape};

use crate::real;

struct Twin {
    corners: Vec<geo::Point>,
    radius: f64,
}

fn twin(corners: impl IntoIterator<Item = Point>, radius: i16) -> Twin {
    let corners = corners.into_iter().map(|corner| geo::Point::new(corner.x.into(), corner.y.into())).collect();
    Twin { corners, radius: radius.into() }
}

fn hull(points: Vec<geo::Point>) -> Geometry {
    let hull = MultiPoint(points).convex_hull();
    match hull.exterior().0[..] {
        [a, b] | [a, b, _] if a == b => Geometry::Point(a.into()),
        [a, b, _] => Geometry::Line(Line::new(a, b)),
        _ => Geometry::Polygon(hull),
    }
}

/// How deep two shapes lie in each other; negative if they are apart.
fn depth(a: &Twin, b: &Twin) -> f64 {
    let difference = hull(a.corners.iter().flat_map(|&p| b.corners.iter().map(move |&q| p - q)).collect());
    let origin = geo::Point::new(0.0, 0.0);
    let to_rim = |line: Line| Euclidean.distance(&origin, &line);
    let inside = match &difference {
        Geometry::Point(point) => -Euclidean.distance(&origin, point),
        Geometry::Line(line) => -to_rim(*line),
        Geometry::Polygon(polygon) => {
            let distance = polygon.exterior().lines().map(to_rim).fold(f64::INFINITY, f64::min);
            if polygon.intersects(&origin) { distance } else { -distance }
        }
        _ => unreachable!(),
    };
    inside + a.radius + b.radius
}

/// A shape of one of the four kinds, within `reach` of `middle`. It is made elsewhere, then flipped and moved there.
fn any_shape(rng: &mut fastrand::Rng, kind: usize, middle: Point, reach: i16) -> (Shape<'static>, Twin) {
    let mut any_point = || Point::new(rng.i16(-reach..=reach), rng.i16(-reach..=reach));
    let (a, b) = (any_point(), any_point());
    let (shape, corners, radius): (Shape, Vec<Point>, i16) = match kind {
        0 => (a.into(), vec![a], 0),
        1 => {
            let rect = Rect::from_edges(a.x.min(b.x), a.y.min(b.y), a.x.max(b.x), a.y.max(b.y));
            (rect.into(), vec![a, b, Point::new(a.x, b.y), Point::new(b.x, a.y)], 0)
        }
        2 => {
            let radius = rng.i16(0..=reach - a.x.abs().max(a.y.abs()));
            (Circle::new(a, radius).into(), vec![a], radius)
        }
        _ => {
            let cloud = [a, b].into_iter().chain([(); 6].map(|()| any_point())).take(rng.usize(1..=8));
            let ring = MultiPoint(twin(cloud, 0).corners).convex_hull();
            let mut corners: Vec<_> =
                ring.exterior().points().map(|p| Point::new(p.x() as i16, p.y() as i16)).collect();
            // Left in, the closing corner makes a side of no length.
            if corners.len() > 1 && rng.u8(..4) != 0 {
                corners.pop();
            }
            if rng.bool() {
                corners.reverse();
            }
            (Polygon::new(corners.clone().leak()).into(), corners, 0)
        }
    };
    let (x, y) = (rng.bool(), rng.bool());
    let place = |p: Point| Point::new(if x { -p.x } else { p.x }, if y { -p.y } else { p.y }) + middle;
    let shape = shape.translated(1, 2).flipped(x, y).translated(middle.x, middle.y);
    (shape.translated(if x { 1 } else { -1 }, if y { 2 } else { -2 }), twin(corners.into_iter().map(place), radius))
}

#[track_caller]
fn check_contact(contact: Contact, exact: f64, (a, b): (&Twin, &Twin), case: &str) {
    let radii = a.radius + b.radius;
    let slack = 0.002 + (exact + radii) / 5000.0;
    assert!((real(contact.depth()) - exact).abs() <= slack, "{case}: {contact:?}, not {exact}");
    assert!(contact.depth() >= Fix32::ZERO, "{case}: {contact:?}");

    // Several normals can be equally good, so it is judged by how far the shapes overlap along it.
    let normal = contact.normal().scaled(1 << 14);
    let normal = geo::Point::new(f64::from(normal.x) / 16384.0, f64::from(normal.y) / 16384.0);
    assert!((normal.dot(normal).sqrt() - 1.0).abs() < 2e-4, "{case}: {contact:?}");
    let ways = || a.corners.iter().flat_map(|&p| b.corners.iter().map(move |&q| q - p));
    let overlap = ways().map(|way| way.dot(normal)).fold(f64::MIN, f64::max) + radii;
    let longest = ways().map(|way| way.dot(way).sqrt()).fold(0.0, f64::max);
    assert!((overlap - exact).abs() <= slack + longest / 8000.0, "{case}: {contact:?} leaves {overlap}, not {exact}");
}

#[test]
fn every_pair_agrees_with_geo_from_specks_to_the_whole_world() {
    let rng = &mut fastrand::Rng::with_seed(6);
    for (first, second) in (0..4).flat_map(|first| (0..4).map(move |second| (first, second))) {
        // Misses, touches and overlaps.
        let mut seen = [0; 3];
        for reach in [2, 5, 40, 700, 16_383].repeat(300) {
            let room = 16_383 - reach;
            let middle = Point::new(rng.i16(-room..=room), [-room, 0, room + 1][rng.usize(..3)]);
            let ((a, twin_a), (b, twin_b)) =
                (any_shape(rng, first, middle, reach), any_shape(rng, second, middle, reach));
            let (exact, case) = (depth(&twin_a, &twin_b), format!("{a:?} and {b:?}"));
            let hit = match twin_a.radius + twin_b.radius {
                0.0 => hull(twin_a.corners.clone()).intersects(&hull(twin_b.corners.clone())),
                _ => exact > -1e-9,
            };
            assert_eq!((a.hits(&b), a.contact(&b).is_some()), (hit, hit), "{case}");
            if let Some(contact) = a.contact(&b) {
                check_contact(contact, exact, (&twin_a, &twin_b), &case);
            }
            seen[usize::from(hit) + usize::from(exact > 1e-9)] += 1;

            let extreme =
                |part: fn(geo::Point) -> f64| twin_a.corners.iter().map(|&p| part(p)).fold(f64::MIN, f64::max);
            let edges = [extreme(|p| -p.x()), extreme(|p| -p.y()), extreme(|p| p.x()), extreme(|p| p.y())];
            let [left, top, right, bottom] = edges.map(|edge| (edge + twin_a.radius) as i16);
            assert_eq!(a.bounding_box(), Rect::from_edges(-left, -top, right, bottom), "{case}");
        }
        let needed = [5, 5, if first + second == 0 { 0 } else { 5 }];
        assert!(seen.iter().zip(needed).all(|(&seen, needed)| seen >= needed), "kinds {first}, {second}: {seen:?}");
    }
}

#[test]
fn a_touch_across_the_whole_world_is_told_from_a_miss() {
    const SLOPE: Polygon = Polygon::new(&[Point::new(0, 0), Point::new(16_384, 12_288), Point::new(0, 12_288)]);
    let ball = Circle::new(Point::new(8000 + 3000, 6000 - 4000), 5000);
    let contact = ball.contact(&SLOPE).unwrap();
    assert_eq!((contact.depth(), contact.normal().scaled(1000)), (Fix32::ZERO, Point::new(600, -800)));
    assert!(!ball.translated(1, 0).hits(&SLOPE) && !ball.translated(3, 2).hits(&SLOPE));
    let other = Circle::new(Point::new(11_000 - 9000, 2000 + 12_000), 10_000).translated(0, -7616);
    let ball = ball.translated(0, -7616);
    assert_eq!(ball.contact(&other).map(Contact::depth), Some(Fix32::ZERO));
    assert!(!ball.hits(&other.translated(1, 1)));
}

#[test]
fn shapes_with_the_same_middle_still_come_apart() {
    let ball = Circle::new(Point::new(5, 5), 4);
    let contact = ball.contact(&ball).unwrap();
    assert_eq!((contact.normal(), contact.depth()), (Direction::UP, Fix32::from_int(8)));
}

#[test]
fn only_convex_corners_make_a_polygon() {
    let convex = |corners: &[(i16, i16)]| {
        Polygon::try_new(&corners.iter().map(|&(x, y)| Point::new(x, y)).collect::<Vec<_>>()).is_ok()
    };
    assert!(convex(&[(0, 0), (5, 0), (9, 0), (9, 0), (9, 9)]));
    assert!(!convex(&[]));
    assert!(!convex(&[(0, 0), (9, 0), (4, 4), (0, 9)]), "a dent");
    assert!(!convex(&[(0, 0), (9, 9), (9, 0), (0, 9)]), "a bow tie");
    assert!(!convex(&[(0, -10), (6, 8), (-10, -3), (10, -3), (-6, 8)]), "a star, which turns one way throughout");
}

#[test]
fn boxes_intersect_in_the_points_that_they_share() {
    let still = Rect::new(0, 0, 3, 2);
    for (x, y, size) in (-5..5).flat_map(|x| (-5..5).flat_map(move |y| [0, 1, 6].map(|size| (x, y, size)))) {
        let moving = Rect::new(x, y, size, size);
        let (shared, both) = (still.intersection(&moving), still.union(&moving));
        for point in (-6..12).flat_map(|x| (-6..12).map(move |y| Point::new(x, y))) {
            assert_eq!(shared.is_some_and(|it| it.contains(point)), still.contains(point) && moving.contains(point));
        }
        assert_eq!(both, Rect::from_edges(x.min(0), y.min(0), (x + size).max(3), (y + size).max(2)));
    }
}

#[test]
fn packed_shapes_give_their_pieces() {
    const fn at(x: i16, y: i16) -> Point {
        Point { x, y }
    }
    let covers = |shape: PackedShape, points: [(i16, i16); 3]| {
        points.map(|(x, y)| Shape::pieces(&shape).any(|piece| piece.hits(&Point::new(x, y))))
    };
    const ARROW: &[&[Point]] = &[&[at(0, 0), at(20, 10), at(8, 10)], &[at(8, 10), at(20, 10), at(0, 20)]];
    const CHAIN: &[Point] = &[at(0, 0), at(10, 10), at(20, 0)];
    let (wide, tall) = (Rect { x: 10, y: 0, width: 40, height: 20 }, Rect { x: 0, y: 10, width: 20, height: 40 });
    for (shape, points) in [
        (PackedShape::Point(at(3, 4)), [(3, 4), (3, 4), (4, 3)]),
        (PackedShape::Box(wide), [(10, 0), (50, 20), (51, 20)]),
        (PackedShape::Circle { center: at(10, 0), radius: 5 }, [(13, 4), (5, 0), (14, 4)]),
        (PackedShape::Ellipse(wide), [(30, 0), (50, 10), (49, 1)]),
        (PackedShape::Ellipse(tall), [(0, 30), (10, 50), (1, 49)]),
        (PackedShape::Polygon { outline: &[], convex: ARROW }, [(8, 6), (8, 14), (4, 10)]),
        (PackedShape::Polyline(CHAIN), [(5, 5), (15, 5), (10, 5)]),
    ] {
        assert_eq!(covers(shape, points), [true, true, false], "{shape:?}");
    }
}
