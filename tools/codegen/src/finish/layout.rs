//! Orders the blocks so that the most frequent jumps fall through, and rare blocks come last.

use crate::analysis::reverse_postorder;
use crate::machine::{Code, Exit};

/// The reachable blocks in order, the entry first.
pub fn run(code: &Code) -> Vec<usize> {
    let reachable =
        reverse_postorder(code.blocks.len(), |block| code.blocks[block].exit.targets().iter().rev().copied());
    let predecessors = code.predecessors();
    let mut edges: Vec<(f32, usize, usize)> =
        reachable.iter().flat_map(|&from| savings(code, &predecessors, from)).collect();
    edges.sort_by(|a, b| b.0.total_cmp(&a.0));
    let count = code.blocks.len();
    let (mut next, mut has_previous) = (vec![None; count], vec![false; count]);
    // For a block at one end of a chain, the block at the other.
    let mut other_end: Vec<usize> = (0..count).collect();
    for (_, from, to) in edges {
        if next[from].is_none() && !has_previous[to] && other_end[from] != to {
            (next[from], has_previous[to]) = (Some(to), true);
            let (head, tail) = (other_end[from], other_end[to]);
            (other_end[head], other_end[tail]) = (tail, head);
        }
    }
    let chain = |head: usize| std::iter::successors(Some(head), |&block| next[block]);
    let mut ranks = vec![0; count];
    reachable.iter().enumerate().for_each(|(rank, &block)| ranks[block] = rank);
    let mut heads: Vec<usize> = reachable.into_iter().filter(|&block| !has_previous[block]).collect();
    let is_dead_end = |head| chain(head).last().is_some_and(|last| code.blocks[last].exit == Exit::Unreachable);
    heads.sort_by_cached_key(|&head| (head != 0 && is_dead_end(head), chain(head).map(|block| ranks[block]).min()));
    heads.into_iter().flat_map(chain).collect()
}

/// The cycles saved by placing each successor of a block right after it.
fn savings(code: &Code, predecessors: &[Vec<usize>], from: usize) -> Vec<(f32, usize, usize)> {
    let block = &code.blocks[from];
    let shares = [block.bias, 1.0 - block.bias].map(|share| share * block.frequency);
    match block.exit {
        Exit::Jump(to) => vec![(10.0 * block.frequency, from, to)],
        Exit::Count(_, [_, done]) | Exit::Search(.., [_, done]) => vec![(10.0 * shares[1], from, done)],
        // Falling through is two cycles quicker. With neither next, the rarer way would also take a second jump, but
        // that cannot happen if nothing else leads to the other.
        Exit::Branch(_, targets) => {
            let risk =
                |side: usize| if predecessors[targets[1 - side]].len() > 1 { shares[0].min(shares[1]) } else { 0.0 };
            let worthwhile = (0..2).filter(|&side| shares[side] * 100.0 > block.frequency);
            worthwhile.map(|side| (10.0 * risk(side) + 2.0 * shares[side], from, targets[side])).collect()
        }
        _ => Vec::new(),
    }
}
