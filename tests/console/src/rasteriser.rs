//! Drawing by the definitions, one pixel at a time, to compare the library's canvas with.

use megadrive::math::{Point, Rect};

/// A picture of palette entries.
#[derive(Clone, PartialEq, Eq)]
pub struct Rasteriser {
    /// Row by row.
    pub pixels: Vec<Vec<u8>>,
    /// Drawing stays inside it.
    pub clip: Option<Rect<i16>>,
}

fn wide(point: Point) -> (i64, i64) {
    (point.x.into(), point.y.into())
}

fn holds(rect: Rect<i16>, x: i64, y: i64) -> bool {
    (i64::from(rect.left())..rect.right().into()).contains(&x)
        && (i64::from(rect.top())..rect.bottom().into()).contains(&y)
}

impl Rasteriser {
    /// A picture of entry 0.
    pub fn new(width: usize, height: usize) -> Self {
        Self { pixels: vec![vec![0; width]; height], clip: None }
    }

    /// Sets every pixel.
    pub fn clear(&mut self, entry: u8) {
        self.pixels.iter_mut().for_each(|row| row.fill(entry));
    }

    /// Sets a pixel, unless it is clipped.
    pub fn set(&mut self, x: i64, y: i64, entry: u8) {
        if self.clip.is_none_or(|clip| holds(clip, x, y))
            && let Some(pixel) = self.pixels.get_mut(y as usize).and_then(|row| row.get_mut(x as usize))
        {
            *pixel = entry;
        }
    }

    fn fill(&mut self, entry: u8, is_inside: impl Fn(i64, i64) -> bool) {
        for y in 0..self.pixels.len() as i64 {
            for x in (0..self.pixels[0].len() as i64).filter(|&x| is_inside(x, y)) {
                self.set(x, y, entry);
            }
        }
    }

    /// Fills a box.
    pub fn rect(&mut self, rect: Rect<i16>, entry: u8) {
        self.fill(entry, |x, y| holds(rect, x, y));
    }

    /// For each step along the longer axis, sets the nearest pixel. A tie goes toward the line's right end.
    pub fn line(&mut self, from: Point, to: Point, entry: u8) {
        let ((x, y), (last_x, last_y)) = (wide(from).min(wide(to)), wide(from).max(wide(to)));
        let steps = (last_x - x).max((last_y - y).abs());
        for step in 0..=steps {
            let part = |distance: i64| ((distance * step) as f64 / steps.max(1) as f64).round() as i64;
            self.set(x + part(last_x - x), y + part(last_y - y), entry);
        }
    }

    /// Sets each pixel that has an odd number of edges on it or to its left. An edge's lowest point does not count.
    pub fn polygon(&mut self, corners: &[Point], entry: u8) {
        let ends = corners.iter().zip(corners.iter().cycle().skip(1));
        let edges: Vec<_> =
            ends.map(|(&a, &b)| if a.y < b.y { (wide(a), wide(b)) } else { (wide(b), wide(a)) }).collect();
        self.fill(entry, |x, y| {
            let mut is_inside = false;
            for &((x0, y0), (x1, y1)) in &edges {
                is_inside ^= y0 <= y && y < y1 && (x1 - x0) * (y - y0) <= (x - x0) * (y1 - y0);
            }
            is_inside
        });
    }
}
