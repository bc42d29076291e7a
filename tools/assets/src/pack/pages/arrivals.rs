//! Works out which pages a view lacks after each step, so that the console need not know what it has loaded.

use std::collections::{BTreeMap, HashMap};

use mega_formats::{Arrivals, PageRun};

use super::VIEW;
use crate::error::{Error, Result};

/// Setting up a transfer takes the console about as long as sending a page.
const PAGES_A_TRANSFER: usize = 1;

/// Neighbouring squares of a line, whose pages and whose slots follow each other.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Run {
    first: usize,
    count: usize,
    page: usize,
    slot: usize,
}

/// The runs of each column of squares or of each row, for a view that moves forwards and for one that moves backwards.
pub struct Steps {
    lines: [Vec<Vec<Run>>; 2],
    /// The squares of a line, and how many of them a view has.
    len: usize,
    shown: usize,
}

pub struct PackedArrivals {
    pub starts: Vec<[u16; 2]>,
    pub runs: Vec<PageRun>,
    pub chunks: u16,
}

impl PackedArrivals {
    pub fn view(&self) -> Arrivals<'_> {
        Arrivals { starts: &self.starts, runs: &self.runs, chunks: self.chunks }
    }

    pub fn packed_len(&self) -> usize {
        size_of_val(self.view().starts) + size_of_val(self.view().runs)
    }
}

impl Steps {
    /// `uses` has the pages and slots of each square, down the columns. The view moves along `axis`.
    pub fn new(uses: &[Vec<(usize, usize)>], size: [usize; 2], axis: usize) -> Self {
        let (len, shown) = (size[1 - axis], VIEW[1 - axis]);
        let lines = [false, true].map(|is_backwards| {
            // For each page in a slot, and each place along the lines: the last step that had it there.
            let mut seen: HashMap<(usize, usize), BTreeMap<usize, usize>> = HashMap::new();
            let mut lines = vec![Vec::<Run>::new(); size[axis]];
            for step in 0..size[axis] {
                let line = if is_backwards { size[axis] - 1 - step } else { step };
                for along in 0..len {
                    let at = if axis == 0 { line * size[1] + along } else { along * size[1] + line };
                    for &(page, slot) in &uses[at] {
                        let seen = seen.entry((page, slot)).or_default();
                        let in_view = |(&place, &last): (&usize, &usize)| (step - last < VIEW[axis]).then_some(place);
                        let lowest = along.saturating_sub(shown - 1);
                        let before = seen.range(lowest..=along).rev().find_map(in_view);
                        let after = seen.range(along..along + shown).find_map(in_view);
                        // Some view must have this square and neither of those.
                        let earliest = before.map_or(lowest, |before| before + 1);
                        let latest = along.min(len.saturating_sub(shown));
                        if earliest <= latest && after.is_none_or(|after| earliest + shown <= after) {
                            add(&mut lines[line], Run { first: along, count: 1, page, slot });
                        }
                        seen.insert(along, step);
                    }
                }
            }
            lines
        });
        Self { lines, len, shown }
    }

    /// Whether no step loads more pages than it uncovers squares, which is what a vblank can take.
    pub fn load_little(&self) -> bool {
        self.lines.iter().flatten().all(|runs| {
            let mut places = Vec::from_iter(runs.iter().flat_map(|run| run.first..run.first + run.count));
            places.sort_unstable();
            places.windows(self.shown + 1).all(|places| places[self.shown] - places[0] >= self.shown)
        })
    }

    /// The time that all steps take together, in pages.
    pub fn cost(&self) -> usize {
        self.lines.iter().flatten().flatten().map(|run| PAGES_A_TRANSFER + run.count).sum()
    }

    /// Slot 0 is at the map's tile `first_tile`.
    pub fn pack(&self, first_tile: usize) -> Result<PackedArrivals> {
        let chunk_len = usize::from(Arrivals::CHUNK);
        let (mut starts, mut runs, mut known) = (Vec::new(), Vec::new(), HashMap::new());
        for lists in self.lines[0].iter().zip(&self.lines[1]) {
            let lists = <[_; 2]>::from(lists).map(|list| {
                let start = *known.entry(list).or_insert_with(|| {
                    runs.extend(list.iter().map(|run| PageRun {
                        first: run.first as u16,
                        count: run.count as u16,
                        page: run.page as u16,
                        address: (first_tile * 32 + run.slot * usize::from(PageRun::PAGE_BYTES)) as u16,
                    }));
                    runs.push(PageRun { first: u16::MAX, count: 0, page: 0, address: 0 });
                    runs.len() - 1 - list.len()
                });
                (start, list)
            });
            starts.extend((0..self.len).step_by(chunk_len).map(|first| {
                let is_before = |run: &&Run| run.first + run.count <= first;
                lists.map(|(start, list)| (start + list.iter().take_while(is_before).count()) as u16)
            }));
        }
        check_ways(runs.len())?;
        Ok(PackedArrivals { starts, runs, chunks: self.len.div_ceil(chunk_len) as u16 })
    }
}

fn add(runs: &mut Vec<Run>, new: Run) {
    let leads_on =
        |run: &&mut Run| [run.first, run.page, run.slot].map(|it| it + run.count) == [new.first, new.page, new.slot];
    match runs.last_mut().filter(leads_on) {
        Some(run) => run.count += 1,
        None => runs.push(new),
    }
}

/// Words lead into the lists.
pub fn check_ways(count: usize) -> Result<()> {
    if count > usize::from(u16::MAX) {
        let cause = format!("it is too varied to stream: it loads tiles in {count} ways, and the limit is 65,535");
        return Err(Error::new(cause).fix("split it into smaller maps, or repeat more of the art on a 16x16 grid"));
    }
    Ok(())
}
