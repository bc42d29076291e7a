//! Cuts a frame into few hardware sprites with few tiles.
//!
//! The frame is sliced into strips and each strip into pieces, both at the best places, by dynamic programming.
//! That is done across and down, and the cheaper result is taken.

use crate::picture::{Area, Canvas, is_opaque};

/// One more hardware sprite is worth saving this many tiles.
const PIECE_COST: usize = 8;

/// The pixels that each piece holds. The areas do not overlap; a piece is its area, rounded up to whole tiles.
/// No piece is more than `most_tiles` wide or high.
pub fn cut(frame: &Canvas, most_tiles: usize) -> Vec<Area> {
    let across = Cutter { frame, most_tiles }.strips();
    let down = Cutter { frame: &frame.flipped(false, false, true), most_tiles }.strips();
    let turned = |area: &Area| Area { x: area.y, y: area.x, width: area.height, height: area.width };
    if across.cost <= down.cost { across.areas } else { down.areas.iter().map(turned).collect() }
}

#[derive(Clone, Default)]
struct Cover {
    cost: usize,
    areas: Vec<Area>,
}

struct Cutter<'a> {
    frame: &'a Canvas,
    most_tiles: usize,
}

impl Cutter<'_> {
    fn strips(&self) -> Cover {
        let is_filled = |y: usize| (0..self.frame.width).any(|x| is_opaque(self.frame.get(x, y)));
        self.cover_line(&(0..self.frame.height).map(is_filled).collect::<Vec<_>>(), &|y, height| self.strip(y, height))
    }

    fn strip(&self, top: usize, height: usize) -> Cover {
        let rows_at =
            |x: usize| (0..height).fold(0, |rows, y| rows | u32::from(is_opaque(self.frame.get(x, top + y))) << y);
        let rows: Vec<u32> = (0..self.frame.width).map(rows_at).collect();
        self.cover_line(&rows.iter().map(|&rows| rows != 0).collect::<Vec<_>>(), &|x, width| {
            let used = rows[x..].iter().take(width).fold(0, |all, rows| all | rows);
            let (first, last) = (used.trailing_zeros() as usize, used.ilog2() as usize);
            let area = Area { x, y: top + first, width, height: last + 1 - first };
            Cover { cost: PIECE_COST + width / 8 * area.height.div_ceil(8), areas: vec![area] }
        })
    }

    /// The cheapest way to cover the filled places of a line with spans of whole tiles, each starting on one.
    fn cover_line(&self, filled: &[bool], span: &dyn Fn(usize, usize) -> Cover) -> Cover {
        let next_start = |from: usize| (from..filled.len()).find(|&place| filled[place]).unwrap_or(filled.len());
        // The best cover of everything before each place at which a span can start.
        let mut best: Vec<Option<Cover>> = vec![None; filled.len() + 1];
        best[next_start(0)] = Some(Cover::default());
        for start in 0..filled.len() {
            let Some(before) = best[start].take() else { continue };
            for len in (1..=self.most_tiles).map(|tiles| tiles * 8) {
                let (added, after) = (span(start, len), &mut best[next_start(start + len)]);
                let cost = before.cost + added.cost;
                if after.as_ref().is_none_or(|known| cost < known.cost) {
                    *after = Some(Cover { cost, areas: [&before.areas[..], &added.areas].concat() });
                }
            }
        }
        best.pop().flatten().unwrap_or_default()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::Random;

    fn shape(width: usize, height: usize, is_filled: impl Fn(usize, usize) -> bool) -> Canvas {
        Canvas::from_fn(width, height, |x, y| [255 * u8::from(is_filled(x, y)); 4])
    }

    #[test]
    fn every_pixel_is_in_exactly_one_piece() {
        let mut random = Random::new(7);
        for _ in 0..60 {
            let (width, height, most) = (1 + random.below(90), 1 + random.below(90), 1 + random.below(4));
            let blobs: Vec<_> =
                (0..random.below(5)).map(|_| [width, height, 20].map(|len| random.below(len))).collect();
            let frame = shape(width, height, |x, y| blobs.iter().any(|&[a, b, r]| x.abs_diff(a) + y.abs_diff(b) <= r));
            let areas = cut(&frame, most);
            assert!(areas.iter().all(|area| area.width.max(area.height) <= most * 8));
            for (x, y) in (0..width * height).map(|at| (at % width, at / width)) {
                let holds = |a: &&Area| (a.x..a.x + a.width).contains(&x) && (a.y..a.y + a.height).contains(&y);
                let count = areas.iter().filter(holds).count();
                assert!(count <= 1 && (count == 1 || !is_opaque(frame.get(x, y))));
            }
        }
    }

    #[test]
    fn pieces_hug_the_pixels() {
        assert_eq!(cut(&shape(32, 32, |_, _| true), 4).len(), 1);
        assert_eq!(cut(&shape(64, 48, |_, _| true), 4).len(), 4);
        let off_grid = shape(64, 64, |x, y| (13..29).contains(&x) && (21..45).contains(&y));
        assert_eq!(cut(&off_grid, 4), [Area { x: 13, y: 21, width: 16, height: 24 }]);
        let far_corners = shape(64, 64, |x, y| x.max(y) < 8 || x.min(y) >= 56);
        assert_eq!(cut(&far_corners, 4).iter().map(|area| area.width * area.height).sum::<usize>(), 128);
    }
}
