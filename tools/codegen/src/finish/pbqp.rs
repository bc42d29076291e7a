//! Partitioned boolean quadratic programming: each node takes one of its options, and each edge prices the pairs.
//!
//! A node with at most two neighbours is folded into them, which is exact and settles a series-parallel graph. Where
//! there is no such node, the last one takes its first option. So the result is never dearer than all first options.

use std::collections::BTreeMap;

pub struct Problem {
    /// For each node, the price of each option.
    own: Vec<Vec<f64>>,
    /// For each node and neighbour, the prices with a row for each of the node's options.
    edges: Vec<BTreeMap<usize, Vec<f64>>>,
}

/// A node that has been folded away, with its best option for each pair of options of two others.
struct Folded {
    node: usize,
    neighbours: [Option<usize>; 2],
    best: Vec<usize>,
}

impl Problem {
    pub fn new(option_counts: impl Iterator<Item = usize>) -> Self {
        let own: Vec<Vec<f64>> = option_counts.map(|count| vec![0.0; count]).collect();
        Self { edges: vec![BTreeMap::new(); own.len()], own }
    }

    /// Adds prices, which have a row for each option of `a`.
    pub fn add(&mut self, a: usize, b: usize, prices: Vec<f64>) {
        let (rows, columns) = (self.own[a].len(), self.own[b].len());
        if a == b {
            (0..rows).for_each(|option| self.own[a][option] += prices[option * columns + option]);
        } else if rows == 1 || columns == 1 {
            self.own[if rows == 1 { b } else { a }].iter_mut().zip(prices).for_each(|(own, more)| *own += more);
        } else {
            let transposed = (0..rows * columns).map(|at| prices[at % rows * columns + at / rows]).collect();
            for (from, to, prices) in [(b, a, transposed), (a, b, prices)] {
                let sums = self.edges[from].entry(to).or_insert_with(|| vec![0.0; rows * columns]);
                sums.iter_mut().zip::<Vec<f64>>(prices).for_each(|(sum, more)| *sum += more);
            }
        }
    }

    /// Each node's option, and the price of them all.
    pub fn solve(mut self) -> (Vec<usize>, f64) {
        let (count, mut folded, mut total) = (self.own.len(), Vec::new(), 0.0);
        let (mut is_done, mut pending, mut last) = (vec![false; count], Vec::from_iter(0..count), count);
        while last > 0 {
            let node = match pending.pop() {
                Some(node) if self.edges[node].len() > 2 => continue,
                Some(node) => node,
                None => {
                    last -= 1;
                    last
                }
            };
            if std::mem::replace(&mut is_done[node], true) {
                continue;
            }
            let edges: Vec<(usize, Vec<f64>)> = std::mem::take(&mut self.edges[node]).into_iter().collect();
            for (other, _) in &edges {
                self.edges[*other].remove(&node);
                pending.push(*other);
            }
            if edges.len() > 2 {
                total += self.own[node][0];
                for (other, prices) in edges {
                    self.own[other].iter_mut().zip(prices).for_each(|(own, more)| *own += more);
                }
            } else {
                folded.push(self.fold(node, &edges, &mut total));
            }
        }
        let mut options = vec![0; count];
        for Folded { node, neighbours: [a, b], best } in folded.into_iter().rev() {
            let [row, column] = [a, b].map(|other| other.map_or(0, |other| options[other]));
            options[node] = best[row * b.map_or(1, |b| self.own[b].len()) + column];
        }
        (options, total)
    }

    fn fold(&mut self, node: usize, edges: &[(usize, Vec<f64>)], total: &mut f64) -> Folded {
        let neighbours = [0, 1].map(|side| edges.get(side).map(|edge| edge.0));
        let [rows, columns] = neighbours.map(|other| other.map_or(1, |other| self.own[other].len()));
        let (mut best, mut prices) = (vec![0; rows * columns], vec![f64::INFINITY; rows * columns]);
        for (option, own) in self.own[node].iter().enumerate() {
            let [left, right] = [(0, rows), (1, columns)]
                .map(|(side, width)| edges.get(side).map_or(&[0.0][..], |edge| &edge.1[option * width..][..width]));
            for at in 0..rows * columns {
                let price = own + left[at / columns] + right[at % columns];
                if price < prices[at] {
                    (best[at], prices[at]) = (option, price);
                }
            }
        }
        match neighbours {
            [Some(a), Some(b)] => self.add(a, b, prices),
            [Some(a), None] => self.own[a].iter_mut().zip(prices).for_each(|(own, more)| *own += more),
            _ => *total += prices[0],
        }
        Folded { node, neighbours, best }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Every graph on five nodes, each with three options, against a search of all 243 choices.
    #[test]
    fn the_price_is_true_and_is_least_where_nodes_fold() {
        let pairs: Vec<(usize, usize)> = (0..5).flat_map(|a| (0..a).map(move |b| (a, b))).collect();
        for graph in 0..1u32 << pairs.len() {
            let prices = |edge: u32| {
                (0..9).map(move |at| f64::from((graph * 90 + edge * 9 + at).wrapping_mul(0x9E37_79B9) >> 27))
            };
            let edges = || (0..).zip(&pairs).filter(|(edge, _)| graph >> edge & 1 == 1);
            let price = |options: &[usize]| -> f64 {
                edges().flat_map(|(edge, &(a, b))| prices(edge).nth(3 * options[a] + options[b])).sum()
            };
            let mut problem = Problem::new([3; 5].into_iter());
            edges().for_each(|(edge, &(a, b))| problem.add(a, b, prices(edge).collect()));
            let (options, total) = problem.solve();
            assert!(total == price(&options) && total <= price(&[0; 5]), "{graph}");
            // The smallest graph that does not fold has six edges.
            if graph.count_ones() < 6 {
                assert!((0..243).all(|all| total <= price(&[1, 3, 9, 27, 81].map(|unit| all / unit % 3))), "{graph}");
            }
        }
    }
}
