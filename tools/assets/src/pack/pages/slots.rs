//! Groups a plane's tiles into pages, and gives each use of a page a slot, so that no view has two pages in one slot.
//! A page may take different slots in different parts of the map.

use std::collections::HashMap;

use mega_formats::Pages;

use super::PAGE;

const VIEW: [usize; 2] = [Pages::VIEW[0] as usize, Pages::VIEW[1] as usize];

/// A plane as squares of 2x2 cells.
pub struct Squares {
    pub columns: usize,
    pub rows: usize,
    /// The different tiles of each, in order. The squares go down the columns.
    tiles: Vec<Vec<u16>>,
}

pub struct Placement {
    /// The tiles of each.
    pub pages: Vec<Vec<u16>>,
    /// For each square, its pages and their slots.
    pub uses: Vec<Vec<(usize, usize)>>,
    pub slot_count: usize,
}

/// The pages, and those of each square.
type Grouping = (Vec<Vec<u16>>, Vec<Vec<usize>>);

/// Tries three ways, and takes the one with the fewest slots. The first always works, in as many as a view has squares.
pub fn place(squares: &Squares) -> Placement {
    let (by_square, by_tile) = (squares.page_for_each_square(), squares.page_for_each_tile());
    let mut best = squares.in_rotation(&by_square);
    for grouping in [by_square, by_tile] {
        // Of equals the later wins, since it stores no more tiles.
        best = squares.first_fit(grouping, best.slot_count).filter(|it| squares.loads_little(it)).unwrap_or(best);
    }
    best
}

impl Squares {
    /// `cells` has `columns` to a row.
    pub fn new(cells: &[Option<u16>], columns: usize) -> Self {
        let rows = cells.len() / columns;
        let square = |left: usize, top: usize| {
            let places = (top..rows.min(top + 2)).flat_map(|y| (left..columns.min(left + 2)).map(move |x| (x, y)));
            let mut tiles: Vec<_> = places.filter_map(|(x, y)| cells[y * columns + x]).collect();
            tiles.sort_unstable();
            tiles.dedup();
            tiles
        };
        let tiles = (0..columns).step_by(2).flat_map(|x| (0..rows).step_by(2).map(move |y| square(x, y))).collect();
        Self { columns: columns.div_ceil(2), rows: rows.div_ceil(2), tiles }
    }

    /// The most different tiles that a view has, and that view's top left square.
    pub fn fullest_view(&self) -> (usize, [usize; 2]) {
        let mut fullest = (0, [0; 2]);
        self.sweep(&self.tiles, 0, |corner, count, _| {
            if count > fullest.0 {
                fullest = (count, corner);
            }
        });
        fullest
    }

    /// Whether no move by one square loads more pages than it uncovers squares, which is what a vblank can take.
    fn loads_little(&self, placement: &Placement) -> bool {
        let mut numbers = HashMap::new();
        let mut number = |&it: &(usize, usize)| {
            let next = numbers.len();
            *numbers.entry(it).or_insert(next)
        };
        let uses: Vec<Vec<usize>> = placement.uses.iter().map(|uses| uses.iter().map(&mut number).collect()).collect();
        let mut is_little = true;
        for axis in 0..2 {
            self.sweep(&uses, axis, |_, _, changed| is_little &= changed <= VIEW[1 - axis]);
        }
        is_little
    }

    /// Slides a view along each line of the map on an axis. `visit` is given its top left square, how many different
    /// items it has, and how many the last step gained or lost, whichever is more.
    fn sweep<T: Copy + Into<usize>>(
        &self,
        items: &[Vec<T>],
        axis: usize,
        mut visit: impl FnMut([usize; 2], usize, usize),
    ) {
        let (size, aside) = ([self.columns, self.rows], 1 - axis);
        let kinds = items.iter().flatten().map(|&item| item.into() + 1).max().unwrap_or(0);
        for side in 0..=size[aside].saturating_sub(VIEW[aside]) {
            let square = move |along: usize, across: usize| if axis == 0 { [along, across] } else { [across, along] };
            let strip = |along: usize| {
                let squares = (side..size[aside].min(side + VIEW[aside])).map(move |across| square(along, across));
                squares.flat_map(|[x, y]| &items[x * self.rows + y]).map(|&item| item.into())
            };
            let (mut counts, mut different) = (vec![0u16; kinds], 0);
            for front in 0..size[axis] {
                let (mut gained, mut lost) = (0, 0);
                for item in strip(front) {
                    gained += usize::from(counts[item] == 0);
                    counts[item] += 1;
                }
                for item in front.checked_sub(VIEW[axis]).into_iter().flat_map(strip) {
                    counts[item] -= 1;
                    lost += usize::from(counts[item] == 0);
                }
                different = different + gained - lost;
                let changed = if front < VIEW[axis] { 0 } else { gained.max(lost) };
                visit(square((front + 1).saturating_sub(VIEW[axis]), side), different, changed);
            }
        }
    }

    /// A tile is in as many pages as there are different squares with it.
    fn page_for_each_square(&self) -> Grouping {
        let (mut pages, mut numbers) = (Vec::new(), HashMap::new());
        let lists = self.tiles.iter().map(|tiles| {
            let page = (!tiles.is_empty()).then(|| {
                *numbers.entry(tiles).or_insert_with(|| {
                    pages.push(tiles.clone());
                    pages.len() - 1
                })
            });
            Vec::from_iter(page)
        });
        let lists = lists.collect();
        (pages, lists)
    }

    /// A tile is in one page, with those that first appear beside it.
    fn page_for_each_tile(&self) -> Grouping {
        let (mut pages, mut homes) = (vec![Vec::new()], HashMap::new());
        let lists = self.tiles.iter().map(|tiles| {
            let new: Vec<u16> = tiles.iter().copied().filter(|tile| !homes.contains_key(tile)).collect();
            if pages[pages.len() - 1].len() + new.len() > PAGE {
                pages.push(Vec::new());
            }
            let last = pages.len() - 1;
            homes.extend(new.iter().map(|&tile| (tile, last)));
            pages[last].extend(new);
            let mut list: Vec<usize> = tiles.iter().map(|tile| homes[tile]).collect();
            list.sort_unstable();
            list.dedup();
            list
        });
        let lists = lists.collect();
        (pages, lists)
    }

    /// Gives a square the slot of its place within a view. Each must have one page at most.
    fn in_rotation(&self, (pages, lists): &Grouping) -> Placement {
        let (columns, rows) = (self.columns.min(VIEW[0]), self.rows.min(VIEW[1]));
        let slot = |at: usize| at / self.rows % columns * rows + at % self.rows % rows;
        let uses = lists.iter().enumerate().map(|(at, list)| list.iter().map(|&page| (page, slot(at))).collect());
        Placement { pages: pages.clone(), uses: uses.collect(), slot_count: columns * rows }
    }

    /// Sweeps the map, leaving each page in its last slot if it can, or else giving it the first that is free. It gives
    /// up past `most` slots.
    fn first_fit(&self, (pages, lists): Grouping, most: usize) -> Option<Placement> {
        // For each slot and row: the column from which its last use there is out of view, and that use's page.
        let mut taken: Vec<Vec<(usize, usize)>> = Vec::new();
        let mut homes: Vec<Vec<usize>> = vec![Vec::new(); pages.len()];
        let mut uses = Vec::new();
        for (at, list) in lists.iter().enumerate() {
            let (column, row) = (at / self.rows, at % self.rows);
            let near = row.saturating_sub(VIEW[1] - 1)..self.rows.min(row + VIEW[1]);
            let mut place = |page: usize| {
                let users = |slot: usize| taken[slot][near.clone()].iter().filter(|(end, _)| *end > column);
                let is_free = |slot: &usize| users(*slot).all(|&(_, user)| user == page);
                // Where it is loaded nearby is better than where it once was.
                let home = homes[page].iter().copied().filter(is_free).max_by_key(|&slot| users(slot).next().is_some());
                let slot = home.or_else(|| (0..taken.len()).find(is_free)).unwrap_or(taken.len());
                if slot == taken.len() {
                    taken.push(vec![(0, 0); self.rows]);
                }
                homes[page].extend(home.is_none().then_some(slot));
                taken[slot][row] = (column + VIEW[0], page);
                (page, slot)
            };
            uses.push(list.iter().map(|&page| place(page)).collect());
            if taken.len() > most {
                return None;
            }
        }
        Some(Placement { pages, uses, slot_count: taken.len() })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::Random;

    #[test]
    fn no_view_has_two_pages_in_one_slot_and_sparse_maps_take_few() {
        let (columns, rows, mut random) = (201, 45, Random::new(4));
        // All different; scattered; and zones of 25 squares each, of which a view meets two or three.
        let mut tile = |kind, x: usize, y: usize| match kind {
            0 => y * columns + x,
            1 => random.below(3000),
            _ => x / 40 * 100 + (x / 2 * 7 + y / 2 * 3) % 25 * 4 + x % 2 + y % 2 * 2,
        };
        for (kind, most) in [(0, 336), (1, 336), (2, 75)] {
            let cells: Vec<_> =
                (0..columns * rows).map(|at| Some(tile(kind, at % columns, at / columns) as u16)).collect();
            let squares = Squares::new(&cells, columns);
            let Placement { pages, uses, slot_count } = place(&squares);
            assert!(slot_count <= most && slot_count * PAGE >= squares.fullest_view().0, "{slot_count}");
            for (tiles, uses) in squares.tiles.iter().zip(&uses) {
                assert!(tiles.iter().all(|tile| uses.iter().any(|&(page, _)| pages[page].contains(tile))));
            }
            for (left, top) in (0..=squares.columns - 21).flat_map(|x| (0..=squares.rows - 16).map(move |y| (x, y))) {
                let mut held = vec![None; slot_count];
                for &(page, slot) in
                    (left..left + 21).flat_map(|x| uses[x * squares.rows + top..][..16].iter().flatten())
                {
                    assert_eq!(*held[slot].get_or_insert(page), page, "the view at {left}, {top}");
                }
            }
        }
    }
}
