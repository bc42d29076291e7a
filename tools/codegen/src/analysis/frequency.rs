//! How often each block runs for one call of its function: by a profile's counts where it has them, else by a guess.

use mega_isa::Cond;

use super::{Cfg, Induction, Loop, Loops};
use crate::ir::{BlockId, Edge, ExitKind, Function, Op, Value};

/// The turns of a loop whose count is not constant.
const USUAL_TURNS: f32 = 8.0;
/// Those of a loop that is only one arm of the loop around it.
const RESUMED_TURNS: f32 = 1.5;
/// Those of an inner loop that measures a run of equal values.
const RUN_TURNS: f32 = 2.0;
/// Counts are capped so that one long loop does not make everything else look cold.
const MOST_TURNS: f32 = 64.0;
const RARELY: f32 = 1.0 / 1000.0;
/// The least share of an edge that a play has counted.
const UNSEEN: f32 = 1.0 / 200.0;

pub struct Frequencies {
    blocks: Vec<f32>,
    edges: Vec<Vec<f32>>,
    /// The blocks that the program itself shows to be cold.
    doomed: Vec<bool>,
    is_measured: bool,
}

impl Frequencies {
    pub fn of(function: &Function, cfg: &Cfg, loops: &Loops) -> Self {
        let cold = cold_blocks(function, cfg);
        let turns: Vec<f32> = (loops.all.iter())
            .map(|each| {
                Induction::constant_turns(function, each).map_or_else(
                    || {
                        if resumes_outer_loop(function, loops, each) {
                            RESUMED_TURNS
                        } else if goes_on_while_equal(function, loops, each) {
                            RUN_TURNS
                        } else {
                            USUAL_TURNS
                        }
                    },
                    |turns| MOST_TURNS.min(turns as f32),
                )
            })
            .collect();
        let mut this = Self {
            blocks: vec![0.0; cold.len()],
            edges: vec![Vec::new(); cold.len()],
            doomed: Vec::new(),
            is_measured: false,
        };
        this.blocks[0] = 1.0;
        for &block in &cfg.order {
            let inside = loops.innermost(block);
            if let Some(id) = loops.headed_by(block) {
                this.blocks[block.index()] *= turns[id];
            }
            let frequency = this.blocks[block.index()].clamp(1e-9, 1e9);
            this.blocks[block.index()] = frequency;
            let exit = &function[block].exit;
            let weights: Vec<f32> = (exit.edges.iter().enumerate())
                .map(|(number, edge)| match (inside, &exit.kind) {
                    _ if edge.unlikely || cold[edge.target.index()] => RARELY,
                    (Some(id), _) if !loops.contains(id, edge.target) => 1.0 / (turns[id] - 1.0).max(1.0),
                    (_, ExitKind::Table(entries)) => {
                        entries.iter().filter(|&&entry| entry == number).count().min(4) as f32
                    }
                    (_, &ExitKind::Branch(cond, size)) => {
                        let holds = [cond, cond.negated()][number];
                        let is_negative = holds == Cond::Lt && function.as_number(exit.args[1], size) == Some(0);
                        let by_test = if replaces_extreme(function, block, number) {
                            0.3
                        } else if holds == Cond::Vs {
                            0.05
                        } else if is_negative {
                            0.5
                        } else if holds == Cond::Eq {
                            if function.as_number(exit.args[1], size) == Some(0) { 0.7 } else { 0.5 }
                        } else {
                            1.0
                        };
                        by_test / sharers(function, cfg, edge.target).max(2) as f32 * 2.0
                    }
                    _ => 1.0,
                })
                .collect();
            let total: f32 = weights.iter().sum();
            for (edge, weight) in exit.edges.iter().zip(weights) {
                let share = frequency * weight / total;
                this.edges[block.index()].push(share);
                if cfg.rank(edge.target) > cfg.rank(block) {
                    this.blocks[edge.target.index()] += share;
                }
            }
            this.cap_after_loop(cfg, loops, &turns, function, block);
        }
        this.doomed = cold;
        if function.blocks.iter().any(|block| block.exit.runs().is_some()) {
            this.measure(function, cfg, loops);
        }
        this
    }

    /// Puts the counts in place of the guesses, and works out from them how often each loop turns.
    fn measure(&mut self, function: &Function, cfg: &Cfg, loops: &Loops) {
        let mut odds = vec![Vec::new(); self.blocks.len()];
        cfg.order.iter().for_each(|&block| odds[block.index()] = self.odds(function, loops, block));
        let mut turns = vec![1.0; loops.all.len()];
        for (id, each) in loops.all.iter().enumerate() {
            // Unrolling leaves the counts as they were.
            if let Some(((block, stay), most)) = each.last_test.zip(Induction::constant_turns(function, each)) {
                let leave = odds[block.index()][1 - stay].max(1.0 / most as f32);
                (odds[block.index()][stay], odds[block.index()][1 - stay]) = (1.0 - leave, leave);
            }
            self.flow(function, cfg, loops, &each.blocks, &odds, &turns);
            let edges = each.blocks.iter().flat_map(|&it| function[it].exit.edges.iter().zip(&self.edges[it.index()]));
            let left: f32 = edges.filter(|(edge, _)| !loops.contains(id, edge.target)).map(|(_, share)| share).sum();
            // A play may have ended in the loop, which was then never left.
            let most = each.blocks.iter().filter_map(|&block| function[block].exit.runs()).reduce(f32::max);
            turns[id] = (1.0 / left).min(most.unwrap_or(USUAL_TURNS).max(USUAL_TURNS)).max(1.0);
        }
        self.flow(function, cfg, loops, &cfg.order, &odds, &turns);
        self.is_measured = true;
    }

    /// The share of a block's runs that take each edge. Another play may go where this one did not.
    fn odds(&self, function: &Function, loops: &Loops, block: BlockId) -> Vec<f32> {
        let exit = &function[block].exit;
        let weight = |(edge, &guess): (&Edge, &f32)| match exit.runs().zip(edge.count) {
            None => guess,
            Some((runs, 0)) if self.doomed[edge.target.index()] => RARELY * runs.min(1.0),
            Some((runs, count)) if loops.innermost(block).is_some_and(|id| !loops.contains(id, edge.target)) => {
                (count as f32).max(0.5f32.min(UNSEEN * runs))
            }
            Some((runs, count)) => (count as f32).max(UNSEEN * runs),
        };
        let weights: Vec<f32> = exit.edges.iter().zip(&self.edges[block.index()]).map(weight).collect();
        let total: f32 = weights.iter().sum();
        weights.into_iter().map(|weight| weight / total).collect()
    }

    /// Follows one run from the first of these blocks through the others.
    fn flow(
        &mut self,
        function: &Function,
        cfg: &Cfg,
        loops: &Loops,
        blocks: &[BlockId],
        odds: &[Vec<f32>],
        turns: &[f32],
    ) {
        blocks.iter().for_each(|&block| self.blocks[block.index()] = if block == blocks[0] { 1.0 } else { 0.0 });
        for &block in blocks {
            let turns = loops.headed_by(block).map_or(1.0, |id| turns[id]);
            let frequency = (self.block(block) * turns).clamp(1e-9, 1e9);
            self.blocks[block.index()] = frequency;
            for (number, edge) in function[block].exit.edges.iter().enumerate() {
                self.edges[block.index()][number] = frequency * odds[block.index()][number];
                if cfg.rank(edge.target) > cfg.rank(block) {
                    self.blocks[edge.target.index()] += self.edge(block, number);
                }
            }
        }
    }

    /// Several exits together must not leave a loop more often than it is entered.
    fn cap_after_loop(&mut self, cfg: &Cfg, loops: &Loops, turns: &[f32], function: &Function, block: BlockId) {
        for edge in &function[block].exit.edges {
            let left = loops.around(block).take_while(|&id| !loops.contains(id, edge.target)).last();
            if let Some(id) = left.filter(|&id| cfg.dominates(loops.all[id].header, edge.target)) {
                let entries = self.blocks[loops.all[id].header.index()] / turns[id];
                let target = &mut self.blocks[edge.target.index()];
                *target = target.min(entries);
            }
        }
    }

    pub fn block(&self, block: BlockId) -> f32 {
        self.blocks[block.index()]
    }

    pub fn edge(&self, from: BlockId, number: usize) -> f32 {
        self.edges[from.index()][number]
    }

    /// Whether `block` runs so much less often than `other` that its speed does not matter beside it.
    pub fn is_cold_beside(&self, block: BlockId, other: BlockId) -> bool {
        // The way out of a long loop is as rare as a panic, and is not one.
        self.block(block) * 200.0 < self.block(other) && (!self.is_measured || self.is_doomed(block))
    }

    /// How often a play ran the block in a frame's worth of work, if it ran the function at all.
    pub fn rate(&self, function: &Function, block: BlockId) -> Option<f32> {
        function.heat.map(|heat| heat.rate * self.block(block)).filter(|&rate| rate > 0.0)
    }

    /// Whether the block calls something marked cold, or leads only to a panic.
    pub fn is_doomed(&self, block: BlockId) -> bool {
        self.doomed[block.index()]
    }
}

/// Whether a loop starts from a variable of the loop around it and hands it back, as when LLVM splits one loop in two.
fn resumes_outer_loop(function: &Function, loops: &Loops, inner: &Loop) -> bool {
    let Some((outer, (latch, number))) = inner.parent.and_then(|id| Some((&loops.all[id], loops.all[id].back_edge?)))
    else {
        return false;
    };
    let carried = || function[outer.header].params.iter().zip(&function[latch].exit.edges[number].args);
    Induction::all(function, inner)
        .iter()
        .any(|variable| carried().any(|(&param, &back)| param == variable.start && back == variable.param))
}

/// Whether a loop is left at once unless two values are equal, as when it measures a run.
fn goes_on_while_equal(function: &Function, loops: &Loops, each: &Loop) -> bool {
    let exit = &function[each.header].exit;
    let ExitKind::Branch(cond @ (Cond::Eq | Cond::Ne), _) = exit.kind else { return false };
    each.parent.is_some() && loops.innermost(exit.edges[usize::from(cond == Cond::Eq)].target) == each.parent
}

/// Whether an edge of a comparison puts one operand in place of the other, which the second edge keeps. A value is
/// seldom clamped to a constant, and a fresh one seldom beats the best so far.
fn replaces_extreme(function: &Function, block: BlockId, number: usize) -> bool {
    let exit = &function[block].exit;
    let onward = |number: usize| match &function[exit.edges[number].target].exit.edges[..] {
        [only] if function[exit.edges[number].target].body.len() <= 1 => only,
        _ => &exit.edges[number],
    };
    let (own, other) = (onward(number), onward(1 - number));
    let is_replacement = |(&new, &kept): (&Value, &Value)| {
        let is_fresh = !function.is_floating(kept) && function[new].op != Op::Param && function[kept].op == Op::Param;
        let is_clamp = function.is_floating(new) && !function.is_floating(kept);
        new != kept && exit.args.contains(&new) && exit.args.contains(&kept) && (is_fresh || is_clamp)
    };
    own.target == other.target && own.args.iter().zip(&other.args).any(is_replacement)
}

/// How many edges lead where this one does. A place that many tests give up to is taken to be likely only in all.
fn sharers(function: &Function, cfg: &Cfg, target: BlockId) -> usize {
    match (&function[target].body[..], &function[target].exit.edges[..]) {
        ([], [onward]) => cfg.incoming(onward.target).len(),
        _ => cfg.incoming(target).len(),
    }
}

/// The blocks that call something marked cold, or lead only to a panic.
fn cold_blocks(function: &Function, cfg: &Cfg) -> Vec<bool> {
    let mut cold = vec![false; function.blocks.len()];
    for &id in cfg.order.iter().rev() {
        let block = &function[id];
        let is_cold_call =
            |&value: &Value| matches!(function[value].op, Op::Call(call) if function.calls[call as usize].cold);
        cold[id.index()] = block.body.iter().any(is_cold_call)
            || block.exit.kind != ExitKind::Return && block.exit.edges.iter().all(|edge| cold[edge.target.index()]);
    }
    cold
}
