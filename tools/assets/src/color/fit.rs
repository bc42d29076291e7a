//! Shares sets of colours out among palette lines, so that each set lies wholly within one line.
//!
//! The problem is NP-hard. This is a depth-first search that places the most constrained set first, restarted with
//! shuffled choices and bounded in work, so the same input always gives the same answer.

use std::cmp::Reverse;

use super::InkSet;

/// A line being filled.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Bin {
    pub colors: InkSet,
    /// How many more it takes.
    pub room: usize,
}

impl Bin {
    /// How many colours taking `set` would add, if they fit.
    pub fn cost(&self, set: &InkSet) -> Option<usize> {
        Some(set.without(&self.colors).len()).filter(|&added| added <= self.room)
    }
}

/// How many times a set may be tried against the lines, over all restarts.
const WORK: usize = 400_000;

/// Drops the sets that lie within another, and puts the largest first.
pub fn maximal(mut sets: Vec<InkSet>) -> Vec<InkSet> {
    sets.sort_by_key(|set| (Reverse(set.len()), *set));
    sets.dedup();
    let mut kept: Vec<InkSet> = Vec::new();
    for set in sets {
        if !set.is_empty() && !kept.iter().any(|larger| set.is_within(larger)) {
            kept.push(set);
        }
    }
    kept
}

/// The bins with every set placed, or else the set that the best attempt had no place for.
pub fn fit(sets: &[InkSet], bins: &[Bin]) -> Result<Vec<Bin>, InkSet> {
    let mut search = Search { work: 0, noise: 0, stuck: (usize::MAX, InkSet::EMPTY) };
    let new_colors = InkSet::union_of(sets).without(&InkSet::union_of(bins.iter().map(|bin| &bin.colors)));
    let hopeless = new_colors.len() > bins.iter().map(|bin| bin.room).sum::<usize>();
    let slice = (sets.len() * 100).max(1000);
    for attempt in 0..if hopeless { 1 } else { WORK.div_ceil(slice) } {
        (search.work, search.noise) = (slice, attempt as u64);
        let mut bins = bins.to_vec();
        if search.place(sets, &mut bins) {
            return Ok(bins);
        }
        if search.work > 0 {
            break; // Every choice has been tried.
        }
    }
    Err(search.stuck.1)
}

struct Search {
    work: usize,
    /// The state of a random generator; it stays 0 in the first attempt.
    noise: u64,
    /// The fewest sets that were ever left, and the one among them that fitted nowhere.
    stuck: (usize, InkSet),
}

impl Search {
    fn jitter(&mut self) -> usize {
        self.noise = self.noise.wrapping_mul(0x5851_F42D_4C95_7F2D);
        (self.noise >> 61) as usize
    }

    fn place(&mut self, sets: &[InkSet], bins: &mut [Bin]) -> bool {
        self.work = self.work.saturating_sub(sets.len());
        let left: Vec<_> =
            sets.iter().filter(|set| !bins.iter().any(|bin| set.is_within(&bin.colors))).copied().collect();
        let Some(&set) = left.iter().min_by_key(|set| {
            (bins.iter().filter(|bin| bin.cost(set).is_some()).count(), Reverse(set.len() * 2 + self.jitter()))
        }) else {
            return true;
        };

        let mut options: Vec<_> = (0..bins.len())
            .filter(|&index| !bins[..index].contains(&bins[index]))
            .filter_map(|index| {
                bins[index].cost(&set).map(|cost| (cost * 2 + self.jitter(), bins[index].room, index, cost))
            })
            .collect();
        options.sort_unstable();
        if options.is_empty() && left.len() < self.stuck.0 {
            self.stuck = (left.len(), set);
        }
        for (_, _, index, cost) in options {
            let before = bins[index];
            bins[index] = Bin { colors: before.colors.union(&set), room: before.room - cost };
            if self.place(&left, bins) {
                return true;
            }
            bins[index] = before;
            if self.work == 0 {
                break;
            }
        }
        false
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::Random;

    const EMPTY: Bin = Bin { colors: InkSet::EMPTY, room: 15 };

    /// Tiles drawn from four full lines that share colours, as an artist's are.
    #[test]
    fn finds_four_full_lines_again() {
        for seed in 0..40 {
            let mut random = Random::new(seed);
            let lines: Vec<Vec<u16>> = (0..4)
                .map(|line| (0..15).map(|entry| if entry < 3 { entry } else { line * 16 + entry }).collect())
                .collect();
            let sets: Vec<InkSet> = (0..300)
                .map(|tile| (0..2 + random.below(7)).map(|_| lines[tile % 4][random.below(15)]).collect())
                .collect();
            let bins = fit(&maximal(sets.clone()), &[EMPTY; 4]).unwrap_or_else(|_| panic!("seed {seed}"));
            assert!(bins.iter().all(|bin| bin.colors.len() <= 15));
            assert!(sets.iter().all(|set| bins.iter().any(|bin| set.is_within(&bin.colors))));
        }
    }

    #[test]
    fn names_a_set_that_has_no_place() {
        let sets: Vec<InkSet> = (0..5).map(|line| (line * 10..line * 10 + 10).collect()).collect();
        let stuck = fit(&sets, &[EMPTY; 4]).err().unwrap();
        assert!(sets.contains(&stuck));
    }
}
