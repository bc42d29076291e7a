//! Turns switches into jump tables and trees of comparisons.

use mega_isa::{Cond, Size};

use crate::Goal;
use crate::ir::{Block, BlockId, Edge, Exit, ExitKind, Function, Op, Value};

/// A table's doubled index must be a positive word.
const MAX_TABLE: i64 = 4096;

/// Neighbouring cases that go the same way.
#[derive(Clone)]
struct Cluster {
    low: i64,
    high: i64,
    edge: Edge,
}

struct Switch {
    value: Value,
    size: Size,
    signed: bool,
    default: Option<Edge>,
    goal: Goal,
}

pub fn run(function: &mut Function, goal: Goal) {
    for block in function.block_ids() {
        let ExitKind::Switch(size, cases) = function[block].exit.kind.clone() else { continue };
        let Exit { args, mut edges, origin, .. } = std::mem::take(&mut function[block].exit);
        function.here = origin;
        let default = edges.split_off(cases.len()).pop();
        let read = |signed: bool, case: u32| {
            if signed { size.sign_extend(case).into() } else { i64::from(case & size.mask()) }
        };
        let spread = |signed| {
            Some(
                cases.iter().map(|&case| read(signed, case)).max()?
                    - cases.iter().map(|&case| read(signed, case)).min()?,
            )
        };
        let signed = spread(true) < spread(false);
        let mut cases: Vec<(i64, Edge)> = cases.iter().map(|&case| read(signed, case)).zip(edges).collect();
        cases.sort_by_key(|case| case.0);
        let mut clusters: Vec<Cluster> = Vec::new();
        for (case, edge) in cases.into_iter().filter(|case| Some(&case.1) != default.as_ref()) {
            match clusters.last_mut() {
                Some(last) if last.edge == edge && (last.high + 1 == case || default.is_none()) => last.high = case,
                _ => clusters.push(Cluster { low: case, high: case, edge }),
            }
        }
        let least = if signed { -(1 << (size.bits() - 1)) } else { 0 };
        let switch = Switch { value: args[0], size, signed, default, goal };
        switch.decide(function, block, &clusters, (least, least + i64::from(size.mask())));
    }
}

impl Switch {
    /// Ends `block` with the choice among `clusters`, for a value known to lie within `versioning`.
    fn decide(&self, function: &mut Function, block: BlockId, clusters: &[Cluster], bounds: (i64, i64)) {
        let onward = |function: &mut Function, clusters: &[Cluster], bounds| {
            let next = function.add_block(Block::default());
            self.decide(function, next, clusters, bounds);
            Edge::new(next, Vec::new())
        };
        function[block].exit = match (clusters, &self.default) {
            ([], None) => Exit::default(),
            ([], Some(default)) => Exit::jump(default.clone()),
            ([only], default) if default.is_none() || (only.low, only.high) == bounds => Exit::jump(only.edge.clone()),
            _ if self.suits_table(clusters) => self.table(function, block, clusters, bounds),
            ([first, rest @ ..], _) if rest.is_empty() || rest.len() < 3 && first.low == first.high => {
                let otherwise = onward(function, rest, bounds);
                self.range_test(function, block, first.low, first.high, [first.edge.clone(), otherwise])
            }
            _ => {
                let (below, above) = clusters.split_at(clusters.len() / 2);
                let pivot = above[0].low;
                let edges =
                    [onward(function, below, (bounds.0, pivot - 1)), onward(function, above, (pivot, bounds.1))];
                Exit::branch(
                    if self.signed { Cond::Lt } else { Cond::Cs },
                    self.size,
                    [self.value, function.number(pivot as i32)],
                    edges,
                )
            }
        };
        function[block].exit.origin = function.here;
    }

    fn suits_table(&self, clusters: &[Cluster]) -> bool {
        let (count, length) = (clusters.len() as i64, clusters[clusters.len() - 1].high - clusters[0].low + 1);
        let entries_each = if self.goal == Goal::Speed { 8 } else { 3 };
        count >= 5 && length <= MAX_TABLE.min(entries_each * count)
    }

    fn rebased(&self, function: &mut Function, block: BlockId, low: i64) -> Value {
        function.append_to(block).immediate(Op::Sub, self.size, self.value, low as i32)
    }

    fn range_test(&self, function: &mut Function, block: BlockId, low: i64, high: i64, edges: [Edge; 2]) -> Exit {
        if low == high {
            return Exit::branch(Cond::Eq, self.size, [self.value, function.number(low as i32)], edges);
        }
        Exit::branch(
            Cond::Ls,
            self.size,
            [self.rebased(function, block, low), function.number((high - low) as i32)],
            edges,
        )
    }

    fn table(&self, function: &mut Function, block: BlockId, clusters: &[Cluster], bounds: (i64, i64)) -> Exit {
        let (first, high) = (clusters[0].low, clusters[clusters.len() - 1].high);
        // A few more entries cost less than a subtraction.
        let low = if (0..4).contains(&first) { 0 } else { first };
        let (mut edges, mut entries, mut rest) = (Vec::<Edge>::new(), Vec::new(), clusters);
        for case in low..=high {
            rest = &rest[usize::from(case > rest[0].high)..];
            let edge = self.default.as_ref().filter(|_| case < rest[0].low).unwrap_or(&rest[0].edge);
            entries.push(edges.iter().position(|known| known == edge).unwrap_or_else(|| {
                edges.push(edge.clone());
                edges.len() - 1
            }));
        }
        let (rebased, dispatch) = (self.rebased(function, block, low), function.add_block(Block::default()));
        let index = function.append_to(dispatch).extend(false, self.size, Size::Word, rebased);
        function[dispatch].exit =
            Exit { kind: ExitKind::Table(entries), args: [index][..].into(), edges, origin: function.here };
        let within = Edge::new(dispatch, Vec::new());
        match &self.default {
            Some(default) if bounds.0 < low || high < bounds.1 => {
                self.range_test(function, block, low, high, [within, default.clone()])
            }
            _ => Exit::jump(within),
        }
    }
}
