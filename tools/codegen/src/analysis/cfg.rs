//! The order of blocks, their predecessors and their dominators.

use crate::ir::{BlockId, Function};

/// The nodes that node 0 reaches, each before its successors unless a loop leads back to it.
pub fn reverse_postorder<I: Iterator<Item = usize>>(count: usize, successors: impl Fn(usize) -> I) -> Vec<usize> {
    let mut seen = vec![false; count];
    seen[0] = true;
    let (mut order, mut path) = (Vec::with_capacity(count), vec![(0, successors(0))]);
    while let Some((node, rest)) = path.last_mut() {
        match rest.find(|&next| !seen[next]) {
            Some(next) => {
                seen[next] = true;
                path.push((next, successors(next)));
            }
            None => {
                order.push(*node);
                path.pop();
            }
        }
    }
    order.reverse();
    order
}

pub struct Cfg {
    /// The reachable blocks in reverse postorder.
    pub order: Vec<BlockId>,
    /// Each block's place in `order`.
    rank: Vec<usize>,
    incoming: Vec<Vec<(BlockId, usize)>>,
    parents: Vec<BlockId>,
    /// A block dominates those whose span lies within its own.
    spans: Vec<(u32, u32)>,
}

impl Cfg {
    pub(super) fn compute(function: &Function) -> Self {
        let count = function.blocks.len();
        let successors = |block: usize| function.blocks[block].exit.edges.iter().rev().map(|edge| edge.target.index());
        let order: Vec<_> =
            reverse_postorder(count, successors).into_iter().map(|block| BlockId(block as u32)).collect();
        let (mut rank, mut incoming) = (vec![usize::MAX; count], vec![Vec::new(); count]);
        for (position, &block) in order.iter().enumerate() {
            rank[block.index()] = position;
            for (number, edge) in function[block].exit.edges.iter().enumerate() {
                incoming[edge.target.index()].push((block, number));
            }
        }
        let mut cfg = Self { order, rank, incoming, parents: vec![BlockId::ENTRY; count], spans: vec![(0, 1); count] };
        cfg.find_dominators();
        cfg.number_tree();
        cfg
    }

    /// Cooper, Harvey and Kennedy's iteration.
    fn find_dominators(&mut self) {
        for pass in 0.. {
            let mut changed = false;
            for position in 1..self.order.len() {
                let block = self.order[position];
                let visited = self.predecessors(block).filter(|&from| pass > 0 || self.rank(from) < position);
                let parent = visited.reduce(|a, b| self.common_dominator(a, b)).unwrap_or(BlockId::ENTRY);
                changed |= std::mem::replace(&mut self.parents[block.index()], parent) != parent;
            }
            if pass > 0 && !changed {
                break;
            }
        }
    }

    fn number_tree(&mut self) {
        let mut sizes = vec![1; self.parents.len()];
        for &block in self.order[1..].iter().rev() {
            sizes[self.parent(block).index()] += sizes[block.index()];
        }
        for &block in &self.order[1..] {
            let parent = &mut self.spans[self.parents[block.index()].index()];
            let start = parent.1;
            parent.1 += sizes[block.index()];
            self.spans[block.index()] = (start, start + 1);
        }
    }

    pub fn reaches(&self, block: BlockId) -> bool {
        self.rank(block) != usize::MAX
    }

    pub fn rank(&self, block: BlockId) -> usize {
        self.rank[block.index()]
    }

    /// The edges into a block, each as its source and its number there.
    pub fn incoming(&self, block: BlockId) -> &[(BlockId, usize)] {
        &self.incoming[block.index()]
    }

    pub fn predecessors(&self, block: BlockId) -> impl Iterator<Item = BlockId> {
        self.incoming(block).iter().map(|&(from, _)| from)
    }

    /// The immediate dominator.
    pub fn parent(&self, block: BlockId) -> BlockId {
        self.parents[block.index()]
    }

    pub fn dominates(&self, above: BlockId, below: BlockId) -> bool {
        let (start, end) = self.spans[above.index()];
        (start..end).contains(&self.spans[below.index()].0)
    }

    pub fn common_dominator(&self, mut a: BlockId, mut b: BlockId) -> BlockId {
        while a != b {
            if self.rank(a) > self.rank(b) {
                a = self.parent(a);
            } else {
                b = self.parent(b);
            }
        }
        a
    }
}
