//! Gives every edge a block that code can be put in, and every loop one way in and one way back.

use crate::analysis::Cfg;
use crate::ir::{Block, BlockId, Edge, Exit, Function};

pub fn run(function: &mut Function) {
    let cfg = Cfg::of(function);
    for &header in &cfg.order {
        let (back, entries): (Vec<_>, Vec<_>) =
            cfg.incoming(header).iter().partition(|edge| cfg.dominates(header, edge.0));
        if !back.is_empty() {
            [back, entries].iter().filter(|edges| edges.len() > 1).for_each(|edges| gather(function, header, edges));
        }
    }
    let cfg = Cfg::of(function);
    for &block in &cfg.order {
        for number in 0..function[block].exit.edges.len() {
            let edges = &function[block].exit.edges;
            if edges.len() > 1 && (cfg.incoming(edges[number].target).len() > 1 || !edges[number].args.is_empty()) {
                function.split_edge(block, number);
            }
        }
    }
}

/// Leads several edges to `target` through one new block.
fn gather(function: &mut Function, target: BlockId, edges: &[(BlockId, usize)]) {
    let junction = function.add_block(Block::default());
    let args = function[target].params.clone().into_iter().enumerate().map(|(index, param)| {
        let input = |&(from, number): &(BlockId, usize)| function[from].exit.edges[number].args[index];
        let first = input(&edges[0]);
        if edges.iter().all(|edge| input(edge) == first) {
            (first, false)
        } else {
            (function.add_param(junction, function[param].size), true)
        }
    });
    let (args, differ): (Vec<_>, Vec<_>) = args.unzip();
    function[junction].exit = Exit::jump(Edge::new(target, args));
    for &(from, number) in edges {
        let edge = &mut function[from].exit.edges[number];
        let mut differ = differ.iter();
        edge.args.retain(|_| differ.next() == Some(&true));
        edge.target = junction;
    }
}
