//! Moves whole chains of blocks so that more branches are short. A long one takes 2 bytes more, and 4 cycles more when
//! it is not taken.

use std::ops::Range;

use super::jumps::{Addresses, bytes, jumps};
use super::price::Prices;
use crate::machine::Code;

/// Each trial looks at every block, and one function's trials may look at this many in all.
const BUDGET: usize = 40_000;
/// How many of the chains that a long branch passes over are tried at the end instead.
const MAX_OBSTACLES: usize = 2;

struct Search<'a> {
    code: &'a Code,
    prices: Prices,
    sizes: Vec<u32>,
    addresses: Addresses,
}

pub fn run(code: &Code, order: &mut Vec<usize>, prices: Prices) {
    let sizes = code.blocks.iter().map(bytes).collect();
    let (mut search, mut long) = (Search { code, prices, sizes, addresses: Addresses::default() }, Vec::new());
    let mut price = search.price(order, |from, to, excess| long.push((excess, from, to)));
    long.sort_by(|a, b| b.0.total_cmp(&a.0));
    let mut trials = BUDGET / order.len();
    for (_, from, to) in long {
        for (chain, place) in search.moves(order, from, to) {
            let Some(left) = trials.checked_sub(1) else { return };
            let mut trial = order.clone();
            match place <= chain.start {
                true => trial[place..chain.end].rotate_right(chain.len()),
                false => trial[chain.start..place].rotate_left(chain.len()),
            }
            let offer = search.price(&trial, |_, _, _| {});
            trials = left;
            if offer < price {
                (price, *order) = (offer, trial);
                break;
            }
        }
    }
}

impl Search<'_> {
    /// That of all the branches. It also visits the long ones, with what their length costs.
    fn price(&mut self, order: &[usize], mut visit: impl FnMut(usize, usize, f64)) -> f64 {
        self.addresses.set(self.code, &self.sizes, order);
        let mut total = 0.0;
        for (position, &number) in order.iter().enumerate() {
            for jump in jumps(&self.code.blocks[number], order.get(position + 1).copied()) {
                total += self.prices.of(jump.taken, 10, 2) + self.prices.of(jump.passed, 8, 0);
                if !self.addresses.reaches(number, self.addresses.start(jump.target)) {
                    let excess = self.prices.of(jump.passed, 4, 2);
                    visit(number, jump.target, excess);
                    total += excess;
                }
            }
        }
        total
    }

    /// What might shorten a branch: each the positions of a chain, and the position that it would go before.
    fn moves(&mut self, order: &[usize], from: usize, to: usize) -> Vec<(Range<usize>, usize)> {
        self.addresses.set(self.code, &self.sizes, order);
        if self.addresses.reaches(from, self.addresses.start(to)) {
            return Vec::new();
        }
        let mut chains: Vec<Range<usize>> = Vec::new();
        for chain in order.chunk_by(|&a, b| self.code.blocks[a].exit.targets().contains(b)) {
            let start = chains.last().map_or(0, |last| last.end);
            chains.push(start..start + chain.len());
        }
        let [a, b] = [from, to].map(|block| chains.iter().position(|chain| order[chain.clone()].contains(&block)));
        let Some((a, b)) = a.zip(b).filter(|(a, b)| a != b) else { return Vec::new() };
        let heat =
            |chain: &Range<usize>| order[chain.clone()].iter().map(|&it| self.code.blocks[it].frequency).sum::<f32>();
        let mut obstacles = chains[a.min(b) + 1..a.max(b)].to_vec();
        obstacles.sort_by(|a, b| heat(a).total_cmp(&heat(b)));
        let beside = [(b, a), (a, b)]
            .map(|(moved, other)| [chains[other].end, chains[other].start].map(|place| (chains[moved].clone(), place)));
        let all = beside
            .into_iter()
            .flatten()
            .chain(obstacles.into_iter().take(MAX_OBSTACLES).map(|chain| (chain, order.len())));
        // The entry stays first.
        all.filter(|(chain, place)| chain.start > 0 && *place > 0 && !(chain.start..=chain.end).contains(place))
            .collect()
    }
}
