//! Strength reduction: a value that moves in step with a variable gets a variable of its own, where that is cheaper.

use mega_isa::Size;
use rustc_hash::FxHashMap;

use super::Site;
use crate::Goal;
use crate::analysis::Linear;
use crate::ir::{BlockId, Function, Inst, Op, Value};

const MAX_PARAMS: usize = 24;
/// What a variable costs in each turn once the loop has no register left for it.
const SPILL_CYCLES: f32 = 16.0;

/// A parameter of the header, with the others in the loop that carry it round. It may step on only some turns, as
/// when a list is filled.
struct Variable {
    params: Vec<Value>,
    /// Each edge to those parameters, in their order, with its argument.
    inputs: Vec<(BlockId, usize, Value)>,
    /// Each argument that is one of the parameters plus something fixed.
    steps: Vec<(Value, Value, Linear)>,
}

/// `rest + scale * width * param`, where all but the parameter are the same on every turn.
#[derive(Clone)]
struct Formula {
    param: Value,
    scale: i32,
    /// The factor that is not a number, and the part of the rest that it multiplies too.
    width: Option<(Value, Linear)>,
    rest: Linear,
}

/// Values that differ only by constants, and so can share a variable.
struct Group {
    variable: usize,
    size: Size,
    members: Vec<(Value, Formula)>,
    /// The cycles that go into working them out.
    cycles: f32,
}

pub fn run(site: &Site, function: &mut Function) {
    let header = site.each.header;
    let variables: Vec<Variable> =
        function[header].params.iter().filter_map(|&it| variable(site, function, it)).collect();
    let mut groups = groups(site, function, &variables);
    groups.iter_mut().for_each(|group| group.cycles -= group.price(site, function, &variables[group.variable]));
    groups.sort_by(|a, b| b.cycles.total_cmp(&a.cycles));
    let mut room = site.all.loops.spare_registers(function, &site.all.homes, site.id) + 2;
    for (count, group) in groups.iter().enumerate() {
        // A pointer takes the place of its base, and a step that is not a number needs a register too.
        let formula = &group.members[0].1;
        let needs = i32::from(formula.rest.terms.is_empty()) + i32::from(formula.width.is_some());
        let is_crowded = needs > room.max(0) || count >= if site.all.goal == Goal::Speed { 5 } else { 2 };
        if group.cycles > if is_crowded { SPILL_CYCLES * site.runs(header) } else { 0.0 } {
            group.reduce(site, function, &variables[group.variable]);
            room -= needs;
        }
    }
}

fn variable(site: &Site, function: &Function, first: Value) -> Option<Variable> {
    let (size, is_inside) = (function[first].size, |value| site.is_inside(value));
    let (mut it, mut explored) = (Variable { params: vec![first], inputs: Vec::new(), steps: Vec::new() }, 0);
    while let Some(&param) = it.params.get(explored) {
        let home = site.all.homes[param.index()];
        (function[param].size == size && explored < MAX_PARAMS && (explored == 0 || home != site.each.header))
            .then_some(())?;
        explored += 1;
        let position = function[home].params.iter().position(|&other| other == param)?;
        for &(from, edge) in site.all.ranges.cfg.incoming(home) {
            let input = function[from].exit.edges[edge].args[position];
            // An undefined start would be one thing in the variable and another in what is derived from it.
            (function[input].op != Op::Undefined).then_some(())?;
            it.inputs.push((from, edge, input));
            if from != site.preheader {
                let (source, 1, step) = Linear::of(function, input, size, &is_inside).about_one(&is_inside)? else {
                    return None;
                };
                (function[source].op == Op::Param).then_some(())?;
                it.params.extend((!it.params.contains(&source)).then_some(source));
                if input != source && it.steps.iter().all(|known| known.0 != input) {
                    it.steps.push((input, source, step));
                }
            }
        }
    }
    (!it.steps.is_empty()).then_some(it)
}

fn formula(site: &Site, function: &Function, value: Value) -> Option<Formula> {
    let (size, is_inside) = (function[value].size, |value| site.is_inside(value));
    let about = |value| Linear::of(function, value, size, &is_inside).about_one(&is_inside);
    let (part, scale, rest) = about(value)?;
    let (Op::Mul, true, &[a, b]) = (function[part].op, function[part].size >= size, &function[part].args[..]) else {
        return Some(Formula { param: part, scale, width: None, rest });
    };
    let (width, other) = [(a, b), (b, a)].into_iter().find(|pair| !is_inside(pair.0))?;
    let ((param, inner_scale, inner), mut rows) = (about(other)?, Linear::default());
    rows.add(&inner, scale);
    Some(Formula { param, scale: scale.wrapping_mul(inner_scale), width: Some((width, rows)), rest })
}

/// About what an instruction of a formula takes, with the copy that it works on.
fn cycles(function: &Function, value: Value) -> f32 {
    let inst = &function[value];
    match (inst.op, function.as_number(inst.args[1], inst.size)) {
        (Op::Add | Op::Or, Some(_)) => 0.0,
        (Op::Shl, Some(count)) => (4 + 4 * count).min(10 + 2 * count) as f32,
        (Op::Mul, Some(_)) => 24.0,
        (Op::Mul, None) => 60.0,
        _ => 8.0,
    }
}

/// The values of formulas that something other than a larger formula reads.
fn groups(site: &Site, function: &Function, variables: &[Variable]) -> Vec<Group> {
    let (mut known, mut groups) = (FxHashMap::<Value, (usize, Formula, f32)>::default(), Vec::<Group>::new());
    let mut roots: Vec<Value> = Vec::new();
    for &block in site.each.blocks.iter().filter(|_| !variables.is_empty()) {
        for &value in &function[block].body {
            let Inst { op, size, ref args } = function[value];
            let found = formula(site, function, value).filter(|it| op.is_pure() && function[it.param].size >= size);
            let variable = |it: &Formula| variables.iter().position(|variable| variable.params.contains(&it.param));
            let Some((variable, found)) = found.and_then(|it| Some((variable(&it)?, it))) else {
                roots.extend(args);
                continue;
            };
            let shared = args.iter().filter_map(|arg| Some(known.get(arg)?.2 / site.all.uses[arg.index()] as f32));
            // What only a rare path wants is moved there later.
            known.insert(value, (variable, found, shared.sum::<f32>() + cycles(function, value) * site.runs(block)));
        }
        roots.extend(function[block].exit.values());
    }
    for (root, (variable, found, cycles)) in roots.into_iter().filter_map(|root| known.remove_entry(&root)) {
        let size = function[root].size;
        let is_kin = |group: &Group| {
            let other = &group.members[0].1;
            (group.variable, group.size, other.scale, &other.width) == (variable, size, found.scale, &found.width)
                && other.rest.is_near(&found.rest)
        };
        // A step of the variable itself is nothing new.
        if variables[variable].steps.iter().all(|step| step.0 != root) {
            let place = groups.iter().position(is_kin).unwrap_or(groups.len());
            groups.extend((place == groups.len()).then_some(Group {
                variable,
                size,
                members: Vec::new(),
                cycles: 0.0,
            }));
            groups[place].members.push((root, found));
            groups[place].cycles += cycles;
        }
    }
    groups
}

impl Group {
    /// The cycles that a variable of its own would take, in its steps and its start.
    fn price(&self, site: &Site, function: &Function, variable: &Variable) -> f32 {
        let (formula, runs) = (&self.members[0].1, |value: Value| site.runs(site.all.homes[value.index()]));
        let steps: f32 = variable.steps.iter().map(|step| runs(step.0)).sum();
        let is_address = self.members.iter().any(|member| site.all.is_base[member.0.index()]);
        // An access can often take its pointer's step for nothing, and an index that all pointers leave needs none.
        let is_steady = variable.params.len() == 1;
        let step = if is_address && is_steady {
            6.0
        } else if is_address {
            8.0
        } else {
            10.0
        };
        let start = variable.inputs.iter().find(|input| input.0 == site.preheader).map(|input| input.2);
        let busiest = self.members.iter().map(|member| runs(member.0)).fold(0.0, f32::max);
        let once = match start.is_some_and(|start| function.is_floating(start)) {
            true => 4.0 * formula.rest.terms.len() as f32,
            false => (self.cycles / busiest).min(if formula.width.is_some() { 60.0 } else { 24.0 }) + 4.0,
        };
        step * steps + once * site.runs(site.preheader)
    }

    fn reduce(&self, site: &Site, function: &mut Function, variable: &Variable) {
        let (size, Formula { scale, width, rest, .. }) = (self.size, &self.members[0].1);
        // `rest + scale * sum`, with `rows` added to that and the whole times the width, if there is one.
        let emit = |function: &mut Function, sum: &Linear, rows: Option<&Linear>, mut rest: Linear| {
            let (mut b, mut part) = (function.append_to(site.preheader), rows.cloned().unwrap_or_default());
            part.add(sum, *scale);
            if let Some((width, _)) = *width {
                let factor = part.emit(&mut b, size);
                let product = b.binary(Op::Mul, size, factor, width);
                part = Linear::default().plus_multiple(&b, product, size, 1);
            }
            rest.add(&part, 1);
            rest.emit(&mut b, size)
        };
        let mut twins: FxHashMap<Value, Value> = FxHashMap::default();
        twins.extend(variable.params.iter().map(|&it| (it, function.add_param(site.all.homes[it.index()], size))));
        for (input, source, step) in &variable.steps {
            let step = emit(function, step, None, Linear::default());
            let next = function.append_to(site.all.homes[input.index()]).binary(Op::Add, size, twins[source], step);
            twins.insert(*input, next);
        }
        for &(from, edge, input) in &variable.inputs {
            let start = (from == site.preheader).then(|| Linear::default().plus_multiple(function, input, size, 1));
            let rows = width.as_ref().map(|width| &width.1);
            let arg = start.map_or_else(|| twins[&input], |start| emit(function, &start, rows, rest.clone()));
            function[from].exit.edges[edge].args.push(arg);
        }
        for &param in variable.params.iter().filter(|_| width.is_none()) {
            let (sum, home) = (rest.plus_multiple(function, param, size, *scale), site.all.homes[param.index()]);
            let range = site.all.ranges.of_sum(function, &sum, size, home).filter(|it| it.span < size.mask());
            function.promised.extend(range.map(|range| (twins[&param], range)));
        }
        for (member, own) in &self.members {
            let difference = function.number(own.rest.offset.wrapping_sub(rest.offset));
            function[*member] = Inst { op: Op::Add, size, args: [twins[&own.param], difference][..].into() };
        }
    }
}
