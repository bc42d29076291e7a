//! Rounding to pixels, and cutting polygons into convex ones.

pub use megadrive_math::{Point, Rect};

use crate::error::{Error, Result};

/// A shape that owns its points.
pub type Shape = megadrive_math::StoredShape<Vec<Point>, Vec<Vec<Point>>>;

/// A point's x and y, in a type to calculate with.
pub fn axes<T: From<i16>>(Point { x, y }: Point) -> [T; 2] {
    [x, y].map(T::from)
}

/// A box's left, top, width and height, in a type to calculate with.
pub fn extents<T: From<i16>>(Rect { x, y, width, height }: Rect) -> [T; 4] {
    [x, y, width, height].map(T::from)
}

/// Rounds to the nearest pixel.
pub fn coordinate(value: f64) -> Result<i16> {
    if (f64::from(i16::MIN)..=f64::from(i16::MAX)).contains(&value.round()) {
        return Ok(value.round() as i16);
    }
    Err(Error::new(format!("the coordinate {value} is out of range"))
        .fix("keep shapes within 32767 pixels of the origin"))
}

/// Positive where the path a, b, c turns clockwise on the screen.
fn turn(a: Point, b: Point, c: Point) -> i64 {
    let [[ax, ay], [bx, by], [cx, cy]] = [a, b, c].map(axes::<i64>);
    (bx - ax) * (cy - ay) - (by - ay) * (cx - ax)
}

/// Each corner with its two neighbours.
fn corners(polygon: &[Point]) -> impl Iterator<Item = [Point; 3]> {
    let len = polygon.len();
    (0..len).map(move |index| [polygon[(index + len - 1) % len], polygon[index], polygon[(index + 1) % len]])
}

fn double_area(polygon: &[Point]) -> i64 {
    corners(polygon).map(|[a, b, _]| turn(Point::ZERO, a, b)).sum()
}

fn without_straight_corners(mut polygon: Vec<Point>) -> Vec<Point> {
    loop {
        let straight = corners(&polygon).position(|[a, b, c]| turn(a, b, c) == 0);
        match straight {
            Some(index) => polygon.remove(index),
            None => return polygon,
        };
    }
}

/// Cuts a polygon into clockwise convex ones, by clipping ears and joining them again. `None` if its edges cross.
pub fn convex_parts(outline: &[Point]) -> Option<Vec<Vec<Point>>> {
    let mut rest = without_straight_corners(outline.to_vec());
    let apart = |a, b, c, d| turn(a, b, c).signum() * turn(a, b, d).signum() < 0;
    if corners(&rest).any(|[a, b, _]| corners(&rest).any(|[c, d, _]| apart(a, b, c, d) && apart(c, d, a, b))) {
        return None;
    }
    if double_area(&rest) < 0 {
        rest.reverse();
    }
    let mut parts: Vec<Vec<Point>> = Vec::new();
    while rest.len() >= 3 {
        let is_ear = |[a, b, c]: [Point; 3]| {
            let is_inside =
                |p: Point| ![a, b, c].contains(&p) && turn(a, b, p).min(turn(b, c, p)).min(turn(c, a, p)) >= 0;
            turn(a, b, c) >= 0 && (turn(a, b, c) == 0 || !rest.iter().copied().any(is_inside))
        };
        let (index, ear) = corners(&rest).enumerate().find(|(_, corner)| is_ear(*corner))?;
        rest.remove(index);
        let mut part = ear.to_vec();
        if double_area(&part) > 0 {
            while let Some((other, both)) =
                (0..parts.len()).find_map(|other| Some((other, join(&part, &parts[other])?)))
            {
                parts.swap_remove(other);
                part = both;
            }
            parts.push(part);
        }
    }
    Some(parts.into_iter().map(without_straight_corners).collect())
}

/// The union of two polygons, if they share an edge and it is convex.
fn join(a: &[Point], b: &[Point]) -> Option<Vec<Point>> {
    let (in_a, in_b) = corners(a).enumerate().find_map(|(in_a, [from, to, _])| {
        corners(b).position(|[back_from, back_to, _]| (back_from, back_to) == (to, from)).map(|in_b| (in_a, in_b))
    })?;
    let around = |polygon: &[Point], start: usize| -> Vec<Point> {
        polygon.iter().cycle().skip(start).take(polygon.len() - 1).copied().collect()
    };
    let both = [around(a, in_a), around(b, in_b)].concat();
    let is_convex = corners(&both).all(|[a, b, c]| turn(a, b, c) >= 0);
    is_convex.then_some(both)
}

/// The smallest clockwise convex polygon around some points.
pub fn hull(points: &[Point]) -> Vec<Point> {
    let mut sorted = points.to_vec();
    sorted.sort_unstable_by_key(|point| (point.x, point.y));
    let half = |points: &mut dyn Iterator<Item = &Point>| {
        let mut chain: Vec<Point> = Vec::new();
        for &point in points {
            while chain.last_chunk().is_some_and(|&[a, b]| turn(a, b, point) <= 0) {
                chain.pop();
            }
            chain.push(point);
        }
        chain.pop();
        chain
    };
    [half(&mut sorted.iter()), half(&mut sorted.iter().rev())].concat()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{Random, points};

    /// By counting the edges that a ray crosses.
    fn contains(polygon: &[Point], x: f64, y: f64) -> bool {
        let crossings = corners(polygon).filter(|[a, b, _]| {
            let ([ax, ay], [bx, by]) = (axes::<f64>(*a), axes::<f64>(*b));
            (ay > y) != (by > y) && x < ax + (y - ay) / (by - ay) * (bx - ax)
        });
        crossings.count() % 2 == 1
    }

    #[test]
    fn parts_are_convex_and_cover_the_polygon_once() {
        let mut random = Random::new(1);
        for _ in 0..200 {
            let count = 4 + random.below(14);
            let mut star: Vec<Point> = (0..count)
                .map(|corner| {
                    let angle = corner as f64 * std::f64::consts::TAU / count as f64;
                    let radius = 10.0 + random.below(40) as f64;
                    Point::new((angle.cos() * radius) as i16, (angle.sin() * radius) as i16)
                })
                .collect();
            if random.below(2) == 0 {
                star.reverse();
            }
            let parts = convex_parts(&star).unwrap();
            assert!(parts.iter().all(|part| corners(part).all(|[a, b, c]| turn(a, b, c) > 0)), "{star:?}");
            for _ in 0..100 {
                let (x, y) = (random.below(100) as f64 - 49.8713, random.below(100) as f64 - 49.5471);
                let covering = parts.iter().filter(|part| contains(part, x, y)).count();
                assert_eq!(covering, usize::from(contains(&star, x, y)), "{star:?}");
            }
        }
    }

    #[test]
    fn convex_stays_whole_and_crossed_is_refused() {
        assert_eq!(convex_parts(&points([[0, 0], [4, 0], [8, 0], [10, 5], [8, 8], [0, 8]])).unwrap().len(), 1);
        assert_eq!(convex_parts(&points([[0, 0], [16, 0], [16, 8], [8, 8], [8, 16], [0, 16]])).unwrap().len(), 2);
        let bow_tie = points([[0, 0], [8, 8], [8, 0], [0, 8]]);
        assert_eq!(convex_parts(&bow_tie), None);
        assert_eq!(hull(&bow_tie), points([[0, 0], [8, 0], [8, 8], [0, 8]]));
    }
}
