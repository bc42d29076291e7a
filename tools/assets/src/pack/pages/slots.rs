//! Groups a plane's tiles into pages, and gives each use of a page a slot, so that no view has two pages in one slot.
//! A page may take different slots in different parts of the map.

use std::collections::{HashMap, HashSet};

use super::arrivals::Steps;
use super::{PAGE, VIEW};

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

/// How [`Squares::fit`] may use slots.
#[derive(Clone, Copy)]
struct Rules {
    most_slots: usize,
    /// Whether the rows of a view may be at any places across.
    has_bands: bool,
    /// Whether new pages that lie one below the other should get neighbouring slots, and so go in one transfer.
    joins: bool,
}

/// Tries four ways. Of those within an eighth of the fewest slots, it takes the quickest to load. The first always works,
/// in as many slots as a view has squares.
pub fn place(squares: &Squares, has_bands: bool) -> Placement {
    let (by_square, by_tile) = (squares.page_for_each_square(), squares.page_for_each_tile());
    let rotation = squares.in_rotation(&by_square);
    let rules = Rules { most_slots: rotation.slot_count, has_bands, joins: false };
    let with_cost = |placement: Placement| Some((squares.loading_cost(&placement)?, placement));
    // Of equals the earlier wins, since it stores no more tiles.
    let tight = [squares.fit(&by_tile, rules), squares.fit(&by_square, rules), Some(rotation)];
    let mut ways = Vec::from_iter(tight.into_iter().flatten().filter_map(with_cost));
    let fewest = ways.iter().map(|(_, it)| it.slot_count).fold(rules.most_slots, usize::min);
    let most_slots = (fewest + fewest / 8).min(rules.most_slots);
    ways.extend(squares.fit(&by_square, Rules { most_slots, joins: true, ..rules }).and_then(with_cost));
    ways.retain(|(_, it)| it.slot_count <= most_slots);
    ways.into_iter().min_by_key(|&(cost, _)| cost).expect("one of them has the fewest").1
}

impl Placement {
    /// For each slot, the pages that ever take it.
    pub fn tenants(&self) -> Vec<HashSet<usize>> {
        let mut tenants = vec![HashSet::new(); self.slot_count];
        self.uses.iter().flatten().for_each(|&(page, slot)| _ = tenants[slot].insert(page));
        tenants
    }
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

    pub fn size(&self) -> [usize; 2] {
        [self.columns, self.rows]
    }

    /// The most different tiles that a view has, and that view's top left square.
    pub fn fullest_view(&self) -> (usize, [usize; 2]) {
        let kinds = self.tiles.iter().flatten().map(|&tile| usize::from(tile) + 1).max().unwrap_or(0);
        let mut fullest = (0, [0; 2]);
        for top in 0..=self.rows.saturating_sub(VIEW[1]) {
            let strip = |column: usize| {
                let squares = &self.tiles[column * self.rows..][top..self.rows.min(top + VIEW[1])];
                squares.iter().flatten().map(|&tile| usize::from(tile))
            };
            let (mut counts, mut different) = (vec![0u16; kinds], 0);
            for front in 0..self.columns {
                for tile in strip(front) {
                    different += usize::from(counts[tile] == 0);
                    counts[tile] += 1;
                }
                for tile in front.checked_sub(VIEW[0]).into_iter().flat_map(strip) {
                    counts[tile] -= 1;
                    different -= usize::from(counts[tile] == 0);
                }
                if different > fullest.0 {
                    fullest = (different, [(front + 1).saturating_sub(VIEW[0]), top]);
                }
            }
        }
        fullest
    }

    /// The time that scrolling over all of it takes, or `None` if some step would not fit a vblank.
    fn loading_cost(&self, placement: &Placement) -> Option<usize> {
        let tenants = placement.tenants();
        let shared = |uses: &Vec<(usize, usize)>| uses.iter().copied().filter(|it| tenants[it.1].len() > 1).collect();
        let uses = Vec::from_iter(placement.uses.iter().map(shared));
        // A view takes no steps along a side that it covers.
        let axes = (0..2).filter(|&axis| self.size()[axis] > VIEW[axis]);
        axes.map(|axis| Some(Steps::new(&uses, self.size(), axis)).filter(Steps::load_little).map(|it| it.cost())).sum()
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

    /// Sweeps the map, leaving each page in its last slot if it can, or else giving it a free one.
    fn fit(&self, (pages, lists): &Grouping, rules: Rules) -> Option<Placement> {
        // For each slot and row: the column from which its last use there is out of view, and that use's page.
        let mut taken = vec![vec![(0, 0); self.rows]; rules.most_slots];
        let mut homes: Vec<Vec<usize>> = vec![Vec::new(); pages.len()];
        let mut uses: Vec<Vec<(usize, usize)>> = Vec::new();
        for (at, list) in lists.iter().enumerate() {
            let (column, row) = (at / self.rows, at % self.rows);
            let near = |row: usize| row.saturating_sub(VIEW[1] - 1)..self.rows.min(row + VIEW[1]);
            let above = uses.last().and_then(|uses| uses.last().copied()).filter(|_| row != 0);
            let place = |&page: &usize| {
                let is_free = |slot: usize, row: usize, page: usize| {
                    near(row).all(|other| match taken[slot][other] {
                        (end, _) if rules.has_bands && other != row => end == 0,
                        (end, user) => end <= column || user == page,
                    })
                };
                let is_open = |slot: &usize| *slot < rules.most_slots && is_free(*slot, row, page);
                let is_nearby = |slot: &usize| taken[*slot][near(row)].iter().any(|&(end, _)| end > column);
                // Where it is loaded nearby is better than where it once was.
                let home = homes[page].iter().copied().filter(is_open).max_by_key(is_nearby);
                let after_above = above.filter(|it| rules.joins && it.0 + 1 == page).map(|it| it.1 + 1).filter(is_open);
                let with_longest_run = || {
                    let follows = |down: &usize| rules.joins && lists[at + down] == [page + down];
                    let wanted = 1 + (1..VIEW[1].min(self.rows - row)).take_while(follows).count();
                    let mut best = (0, None);
                    for slot in 0..rules.most_slots {
                        let downs = 0..wanted.min(rules.most_slots - slot);
                        let run = downs.take_while(|down| is_free(slot + down, row + down, page + down)).count();
                        best = if run > best.0 { (run, Some(slot)) } else { best };
                        if run == wanted {
                            break;
                        }
                    }
                    best.1
                };
                let slot = home.or(after_above).or_else(with_longest_run)?;
                homes[page].extend(home.is_none().then_some(slot));
                taken[slot][row] = (column + VIEW[0], page);
                Some((page, slot))
            };
            uses.push(list.iter().map(place).collect::<Option<_>>()?);
        }
        let slot_count = uses.iter().flatten().map(|&(_, slot)| slot + 1).max().unwrap_or(0);
        Some(Placement { pages: pages.clone(), uses, slot_count })
    }
}

#[cfg(test)]
mod tests {
    use mega_formats::PageRun;

    use super::*;
    use crate::testing::Random;

    /// All different; scattered; zones of 25 squares each, of which a view meets two or three; and shuffled zones
    /// of 40, of which it meets up to three.
    fn maps() -> [Squares; 4] {
        let (columns, rows, mut random) = (201, 45, Random::new(4));
        let shuffled = Vec::from_iter((0..columns * rows).map(|_| random.below(40)));
        let mut tile = |kind, x: usize, y: usize| match kind {
            0 => y * columns + x,
            1 => random.below(3000),
            2 => x / 40 * 100 + (x / 2 * 7 + y / 2 * 3) % 25 * 4 + x % 2 + y % 2 * 2,
            _ => x / 30 * 160 + shuffled[y / 2 * columns + x / 2] * 4 + x % 2 + y % 2 * 2,
        };
        [0, 1, 2, 3].map(|kind| {
            let cells = (0..columns * rows).map(|at| Some(tile(kind, at % columns, at / columns) as u16));
            Squares::new(&Vec::from_iter(cells), columns)
        })
    }

    #[test]
    fn no_view_has_two_pages_in_one_slot_and_sparse_maps_take_few() {
        for (squares, most) in maps().iter().zip([336, 336, 75, 160]) {
            let Placement { pages, uses, slot_count } = place(squares, false);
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

    #[test]
    fn the_arrivals_alone_keep_a_wandering_view_whole() {
        let mut random = Random::new(5);
        for squares in maps() {
            let (Placement { uses, slot_count, .. }, size) = (place(&squares, false), squares.size());
            let arrivals = [0, 1].map(|axis| Steps::new(&uses, size, axis).pack(0).unwrap());
            let needs = |[left, top]: [usize; 2]| {
                Vec::from_iter((left..left + 21).flat_map(|x| &uses[x * size[1] + top..][..16]).flatten())
            };
            let (mut corner, mut held, mut is_backwards) = ([0; 2], vec![None; slot_count], [false; 2]);
            needs(corner).into_iter().for_each(|&(page, slot)| held[slot] = Some(page));
            for _ in 0..1500 {
                let axis = random.below(2);
                is_backwards[axis] ^= random.below(50) == 0;
                is_backwards[axis] = corner[axis] + VIEW[axis] == size[axis] || is_backwards[axis] && corner[axis] != 0;
                corner[axis] = if is_backwards[axis] { corner[axis] - 1 } else { corner[axis] + 1 };
                let line = corner[axis] + if is_backwards[axis] { 0 } else { VIEW[axis] - 1 };
                let along = corner[1 - axis] as u16..(corner[1 - axis] + VIEW[1 - axis]) as u16;
                arrivals[axis].view().for_each(line as u16, is_backwards[axis], along, |run| {
                    let slots = &mut held[(run.address / PageRun::PAGE_BYTES).into()..][..run.count.into()];
                    slots.iter_mut().zip(usize::from(run.page)..).for_each(|(slot, page)| *slot = Some(page));
                });
                assert!(needs(corner).into_iter().all(|&(page, slot)| held[slot] == Some(page)), "at {corner:?}");
            }
        }
    }
}
