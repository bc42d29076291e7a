//! Strength reduction for an index that steps on only some turns, as when a list is filled or thinned: a pointer gets
//! the same steps in the same places.

use std::sync::Arc;

use mega_isa::Size;
use rustc_hash::FxHashMap;

use crate::analysis::{Cfg, Frequencies, Linear, Loops};
use crate::ir::{BlockId, Function, Inst, Op, Value};

const MAX_PARAMS: usize = 12;
/// What stepping a pointer costs, and the least that scaling an index and adding it does.
const STEP_CYCLES: f32 = 8.0;
const SCALE_CYCLES: f32 = 14.0;

/// A parameter of a loop's header, with the others in the loop that carry it round. Each argument for any of them is
/// one of them plus a number, or comes from before the loop.
struct Index {
    params: Vec<Value>,
    /// How often it steps.
    steps: f32,
}

/// Addresses that are the same but for a number and for which of an index's parameters they scale.
struct Addresses {
    scale: i32,
    rest: Linear,
    /// Each with its parameter and its offset.
    members: Vec<(Value, Value, i32)>,
    /// The blocks that compute them.
    blocks: Vec<BlockId>,
}

struct Analysis {
    cfg: Arc<Cfg>,
    loops: Arc<Loops>,
    frequencies: Frequencies,
    homes: Vec<BlockId>,
}

pub fn run(function: &mut Function) {
    let cfg = Cfg::of(function);
    let loops = Loops::of(function);
    let mut analysis =
        Analysis { frequencies: Frequencies::of(function, &cfg, &loops), homes: function.homes(), cfg, loops };
    for id in 0..analysis.loops.all.len() {
        let (header, Some(preheader)) = (analysis.loops.all[id].header, analysis.loops.all[id].preheader) else {
            continue;
        };
        for param in function[header].params.clone() {
            let Some(index) = analysis.index(function, id, param) else { continue };
            if let Some(addresses) = analysis.best_addresses(function, id, &index) {
                analysis.reduce(function, preheader, &index, &addresses);
                analysis.homes = function.homes();
            }
        }
    }
}

impl Analysis {
    /// The edges that lead to a parameter, each with its argument.
    fn inputs(&self, function: &Function, param: Value) -> Vec<(BlockId, usize, Value)> {
        let home = self.homes[param.index()];
        let position = function[home].params.iter().position(|&other| other == param).unwrap_or_default();
        self.cfg
            .incoming(home)
            .iter()
            .map(|&(from, edge)| (from, edge, function[from].exit.edges[edge].args[position]))
            .collect()
    }

    fn index(&self, function: &Function, id: usize, first: Value) -> Option<Index> {
        let (mut index, mut explored, mut steps) = (Index { params: vec![first], steps: 0.0 }, 0, Vec::new());
        while let Some(&param) = index.params.get(explored) {
            explored += 1;
            (function[param].size == Size::Long && explored <= MAX_PARAMS).then_some(())?;
            for (from, _, input) in self.inputs(function, param) {
                (function[input].op != Op::Undefined).then_some(())?;
                let (source, step) = function.without_offset(input);
                if !self.loops.contains(id, from) || index.params.contains(&source) {
                } else if function[source].op == Op::Param && self.loops.contains(id, self.homes[source.index()]) {
                    (self.homes[source.index()] != self.loops.all[id].header).then_some(())?;
                    index.params.push(source);
                } else {
                    return None;
                }
                if step != 0 && self.loops.contains(id, from) && !steps.contains(&input) {
                    steps.push(input);
                    index.steps += self.frequencies.block(from);
                }
            }
        }
        (index.params.len() > 1 && !steps.is_empty()).then_some(index)
    }

    fn best_addresses(&self, function: &Function, id: usize, index: &Index) -> Option<Addresses> {
        let is_inside = |value: Value| self.loops.contains(id, self.homes[value.index()]);
        let mut groups: Vec<Addresses> = Vec::new();
        for &value in self.loops.all[id].blocks.iter().flat_map(|&block| &function[block].body) {
            let Some((position, _)) = function[value].op.access() else { continue };
            let address = function[value].args[position];
            let sum = Linear::of(function, address, Size::Long, &is_inside);
            let Some((param, scale, rest)) = sum.about_one(&is_inside) else { continue };
            if !index.params.contains(&param) || scale.unsigned_abs() < 2 {
                continue;
            }
            let member = (address, param, rest.offset);
            let is_kin = |group: &Addresses| group.scale == scale && group.rest.is_near(&rest);
            let place = groups.iter().position(is_kin).unwrap_or(groups.len());
            groups.extend((place == groups.len()).then_some(Addresses {
                scale,
                rest,
                members: Vec::new(),
                blocks: Vec::new(),
            }));
            let (group, block) = (&mut groups[place], self.homes[function.without_offset(address).0.index()]);
            group.members.push(member);
            group.blocks.extend((!group.blocks.contains(&block)).then_some(block));
        }
        let gain = |group: &Addresses| {
            SCALE_CYCLES * group.blocks.iter().map(|&block| self.frequencies.block(block)).sum::<f32>()
                - STEP_CYCLES * index.steps
        };
        let entries = self.frequencies.block(self.loops.all[id].preheader?);
        groups
            .into_iter()
            .filter(|group| gain(group) > SCALE_CYCLES * entries)
            .max_by(|a, b| gain(a).total_cmp(&gain(b)))
    }

    fn reduce(&self, function: &mut Function, preheader: BlockId, index: &Index, addresses: &Addresses) {
        let Addresses { scale, rest, members, .. } = addresses;
        let inputs: Vec<_> = index.params.iter().map(|&param| self.inputs(function, param)).collect();
        let mut pointers: FxHashMap<Value, Value> = index
            .params
            .iter()
            .map(|&param| (param, function.add_param(self.homes[param.index()], Size::Long)))
            .collect();
        for (from, edge, input) in inputs.into_iter().flatten() {
            let pointer = if from == preheader {
                let start = rest.plus_multiple(function, input, Size::Long, *scale);
                start.emit(&mut function.append_to(preheader), Size::Long)
            } else if let Some(&known) = pointers.get(&input) {
                known
            } else {
                let (source, step) = function.without_offset(input);
                let stepped = function.append_to(self.homes[input.index()]).immediate(
                    Op::Add,
                    Size::Long,
                    pointers[&source],
                    step.wrapping_mul(*scale),
                );
                *pointers.entry(input).or_insert(stepped)
            };
            function[from].exit.edges[edge].args.push(pointer);
        }
        for &(address, param, offset) in members {
            let difference = function.number(offset.wrapping_sub(rest.offset));
            function[address] = Inst { op: Op::Add, size: Size::Long, args: [pointers[&param], difference][..].into() };
        }
    }
}
