//! Turns shapes into pixels. A pixel belongs to a shape if its middle does.

use crate::geometry::{Point, Shape, axes, extents};

/// A row, and the first and one past the last of its pixels.
pub type Span = [i32; 3];

pub fn spans(shape: &Shape) -> Vec<Span> {
    match *shape {
        Shape::Point(_) => Vec::new(),
        // A box with no height is how some draw a ledge.
        Shape::Box(rect) => {
            let [x, y, width, height] = extents::<i32>(rect);
            (y..y + height.max(1)).map(|row| [row, x, x + width.max(1)]).collect()
        }
        Shape::Circle { center, radius } => ellipse(axes(center), [radius.into(); 2]),
        Shape::Ellipse(rect) => {
            let [x, y, width, height] = extents::<f64>(rect);
            ellipse([x + width / 2.0, y + height / 2.0], [width / 2.0, height / 2.0])
        }
        Shape::Polygon { ref convex, .. } => convex.iter().flat_map(|part| convex_polygon(part)).collect(),
        Shape::Polyline(ref points) => points.windows(2).flat_map(|ends| line(ends[0], ends[1])).collect(),
        _ => unreachable!("the packer makes no other shape"),
    }
}

/// The pixels whose middles are from `left` to `right`.
fn between(row: i32, left: f64, right: f64) -> Span {
    [row, (left - 0.5).ceil() as i32, (right - 0.5).floor() as i32 + 1]
}

fn ellipse([x, y]: [f64; 2], [across, down]: [f64; 2]) -> Vec<Span> {
    let span = |row: i32| {
        let half = across * (1.0 - ((f64::from(row) + 0.5 - y) / down).powi(2)).max(0.0).sqrt();
        between(row, x - half, x + half)
    };
    ((y - down) as i32..(y + down) as i32).map(span).collect()
}

fn convex_polygon(corners: &[Point]) -> Vec<Span> {
    let rows = || corners.iter().map(|corner| i32::from(corner.y));
    let (Some(top), Some(bottom)) = (rows().min(), rows().max()) else { return Vec::new() };
    let mut ends = vec![[f64::MAX, f64::MIN]; (bottom - top) as usize];
    for (from, to) in corners.iter().zip(corners.iter().cycle().skip(1)) {
        let ([x0, y0], [x1, y1]) = (axes::<f64>(*from), axes::<f64>(*to));
        for row in i32::from(from.y.min(to.y))..i32::from(from.y.max(to.y)) {
            let x = x0 + (f64::from(row) + 0.5 - y0) * (x1 - x0) / (y1 - y0);
            let [left, right] = &mut ends[(row - top) as usize];
            (*left, *right) = (left.min(x), right.max(x));
        }
    }
    (top..).zip(ends).map(|(row, [left, right])| between(row, left, right)).collect()
}

/// One pixel for each along its longer side.
fn line(from: Point, to: Point) -> Vec<Span> {
    let ([x0, y0], [x1, y1]) = (axes::<f64>(from), axes::<f64>(to));
    let count = (x1 - x0).abs().max((y1 - y0).abs());
    let pixel = |step: i32| {
        let along = |start: f64, end: f64| (start + (end - start) * (f64::from(step) + 0.5) / count).floor() as i32;
        [along(y0, y1), along(x0, x1), along(x0, x1) + 1]
    };
    (0..count as i32).map(pixel).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::geometry::Rect;
    use crate::testing::points;

    fn drawn(shape: Shape) -> String {
        let spans = spans(&shape);
        let is_set = |x, y| spans.iter().any(|&[row, from, to]| row == y && (from..to).contains(&x));
        let row = |y| (0..6).map(|x| if is_set(x, y) { '#' } else { '.' }).collect::<String>();
        (0..4).map(row).collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn shapes_cover_the_pixels_whose_middles_they_hold() {
        let polygon = |outline| Shape::Polygon { outline: points(outline), convex: vec![points(outline)] };
        assert_eq!(drawn(Shape::Box(Rect::new(1, 1, 3, 2))), "...... .###.. .###.. ......");
        assert_eq!(drawn(Shape::Box(Rect::new(1, 1, 3, 0))), "...... .###.. ...... ......");
        assert_eq!(drawn(polygon([[0, 4], [4, 0], [4, 4]])), "...#.. ..##.. .###.. ####..");
        assert_eq!(drawn(polygon([[0, 1], [6, 4], [0, 4]])), "...... #..... ###... #####.");
        assert_eq!(drawn(Shape::Ellipse(Rect::new(0, 0, 6, 4))), ".####. ###### ###### .####.");
        assert_eq!(drawn(Shape::Circle { center: Point::new(2, 2), radius: 2 }), ".##... ####.. ####.. .##...");
        assert_eq!(drawn(Shape::Polyline(points([[0, 3], [3, 3], [6, 0]]))), ".....# ....#. ...#.. ###...");
    }
}
