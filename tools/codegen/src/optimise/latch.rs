//! Where every way back to a loop's header makes the same test, they share one, so that the loop has a count.

use mega_isa::Size;
use rustc_hash::FxHashMap;

use crate::analysis::Cfg;
use crate::ir::{Block, BlockId, Edge, Exit, ExitKind, Function, Op, Value};

/// Runs before `split_edges`, while branches lead straight to their headers.
pub fn run(function: &mut Function) {
    let cfg = Cfg::of(function);
    for &header in &cfg.order {
        let back: Vec<_> = cfg.incoming(header).iter().filter(|edge| cfg.dominates(header, edge.0)).collect();
        let staying_first = |&&(from, number): &&(BlockId, usize)| {
            let mut exit = function[from].exit.clone();
            let ExitKind::Branch(cond, size) = exit.kind else { return None };
            exit.kind = ExitKind::Branch([cond, cond.negated()][number], size);
            exit.edges.swap(0, number);
            Some((from, exit))
        };
        let Some(tests) = back.iter().map(staying_first).collect::<Option<Vec<_>>>() else { continue };
        let is_alike = |pair: &[(BlockId, Exit)]| {
            let [one, other] = [&pair[0].1, &pair[1].1];
            let is_same =
                |(&a, &b): (&Value, &Value)| a == b || function[a].op == Op::Add && function[a] == function[b];
            (&one.kind, one.edges[1].target) == (&other.kind, other.edges[1].target)
                && one.edges[1].target != header
                && one.args.iter().zip(&other.args).all(is_same)
        };
        if tests.len() > 1 && tests.windows(2).all(is_alike) {
            share(function, &tests);
        }
    }
}

fn share(function: &mut Function, tests: &[(BlockId, Exit)]) {
    let (latch, mut exit) = (function.add_block(Block::default()), tests[0].1.clone());
    // What each test passes for one parameter, and the latch's value for that.
    let mut merged: FxHashMap<(Vec<Value>, Size), Value> = FxHashMap::default();
    let mut edges = vec![Edge::new(latch, Vec::new()); tests.len()];
    for (side, edge) in exit.edges.iter_mut().enumerate() {
        for (index, arg) in edge.args.iter_mut().enumerate() {
            let size = function[function[edge.target].params[index]].size;
            let inputs = tests.iter().map(|test| test.1.edges[side].args[index]).collect();
            *arg = *merged.entry((inputs, size)).or_insert_with_key(|(inputs, _)| {
                let first = function[*arg].clone();
                if inputs.iter().all(|input| input == arg) {
                    *arg
                } else if first.op == Op::Add && inputs.iter().all(|&input| function[input] == first) {
                    function.append_to(latch).push(first.op, first.size, &first.args)
                } else {
                    edges.iter_mut().zip(inputs).for_each(|(edge, &input)| edge.args.push(input));
                    function.add_param(latch, size)
                }
            });
        }
    }
    for (index, arg) in exit.args.iter_mut().enumerate() {
        if tests.iter().any(|test| test.1.args[index] != *arg) {
            let step = function[*arg].clone();
            *arg = function.append_to(latch).push(step.op, step.size, &step.args);
        }
    }
    function[latch].exit = exit;
    tests.iter().zip(edges).for_each(|(test, edge)| function[test.0].exit = Exit::jump(edge));
}
