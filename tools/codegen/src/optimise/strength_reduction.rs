//! Strength reduction: an address or product that moves in equal steps gets a variable of its own.

use mega_isa::Size;

use crate::Goal;
use crate::analysis::{Cfg, Frequencies, Induction, Linear, Loops};
use crate::ir::{BlockId, Function, Inst, Op, Value};

/// More new variables than this would not stay in registers.
const MAX_NEW_VARIABLES: usize = 4;
/// Each of these takes a register for its step too.
const MAX_ROWS: usize = 2;
/// A variable is stepped on every turn, so it must be wanted on a good share of them.
const LEAST_SHARE: f32 = 0.4;

/// Which values to reduce. Products come second, as most of them go with the addresses that they are part of.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Roots {
    Addresses,
    Products,
}

/// Values that differ only by constants, and so can share a variable.
struct Group {
    variable: Induction,
    size: Size,
    scale: i32,
    /// The first member, less its multiple of the variable.
    rest: Linear,
    /// Each with its offset.
    members: Vec<(Value, i32)>,
    frequency: f32,
}

/// A product of a variable and a value that is fixed but not constant, as of a row's number and a width.
struct Row {
    product: Value,
    width: Value,
    /// The other factor on the first turn, and its step.
    first: Linear,
    step: i32,
}

pub fn run(function: &mut Function, roots: Roots, goal: Goal) {
    let cfg = Cfg::of(function);
    let loops = Loops::of(function);
    let (frequencies, mut homes) = (Frequencies::of(function, &cfg, &loops), function.homes());
    for (id, each) in loops.all.iter().enumerate() {
        let (Some(preheader), Some(back_edge)) = (each.preheader, each.back_edge) else { continue };
        let variables = Induction::all(function, each);
        let is_inside = |value: Value| loops.contains(id, homes[value.index()]);
        let mut groups: Vec<Group> = Vec::new();
        for &block in each.blocks.iter().filter(|_| !variables.is_empty()) {
            let enters_inner_loop = function[block]
                .exit
                .edges
                .iter()
                .any(|edge| loops.headed_by(edge.target).is_some_and(|inner| inner < id));
            for root in
                candidates(function, block, roots, enters_inner_loop).into_iter().filter(|&root| is_inside(root))
            {
                let frequency = frequencies.block(homes[root.index()]).min(frequencies.block(block));
                if let Some(found) = Group::of(function, root, &variables, &is_inside, frequency) {
                    found.join(&mut groups);
                }
            }
        }
        groups.retain(|group| group.frequency >= LEAST_SHARE * frequencies.block(each.header));
        groups.sort_by(|a, b| b.frequency.total_cmp(&a.frequency));
        let first_new = function.value_count();
        if roots == Roots::Products {
            let is_busy = |&&block: &&BlockId| frequencies.block(block) >= LEAST_SHARE * frequencies.block(each.header);
            let values = each.blocks.iter().filter(is_busy).flat_map(|&block| &function[block].body);
            let rows: Vec<Row> = values.filter_map(|&value| Row::of(function, value, &variables, &is_inside)).collect();
            rows.iter().take(MAX_ROWS).for_each(|row| row.reduce(function, preheader, each.header, back_edge));
        }
        let most = if goal == Goal::Speed { MAX_NEW_VARIABLES } else { 2 };
        groups.iter().take(most).for_each(|group| group.reduce(function, preheader, each.header, back_edge));
        homes.resize(function.value_count(), BlockId::ENTRY);
        for block in [preheader, each.header] {
            let values = function[block].params.iter().chain(&function[block].body);
            values.filter(|value| value.index() >= first_new).for_each(|value| homes[value.index()] = block);
        }
    }
}

fn candidates(function: &Function, block: BlockId, roots: Roots, enters_inner_loop: bool) -> Vec<Value> {
    let wanted = |&value: &Value| {
        let inst = &function[value];
        match (inst.op, roots) {
            (Op::Load(_), Roots::Addresses) => inst.args[..1].to_vec(),
            (Op::Store(_), Roots::Addresses) => inst.args[1..].to_vec(),
            (Op::Call(_), Roots::Addresses) => inst
                .args
                .iter()
                .copied()
                .filter(|&arg| function[arg].op == Op::Add && function[arg].size == Size::Long)
                .collect(),
            (Op::Mul, Roots::Products) => vec![value],
            _ => Vec::new(),
        }
    };
    let mut found: Vec<Value> = function[block].body.iter().flat_map(wanted).collect();
    if enters_inner_loop && roots == Roots::Addresses {
        found.extend(function[block].exit.values().filter(|&start| function[start].size == Size::Long));
    }
    found
}

impl Group {
    fn of(
        function: &Function,
        root: Value,
        variables: &[Induction],
        is_inside: &dyn Fn(Value) -> bool,
        frequency: f32,
    ) -> Option<Self> {
        let size = function[root].size;
        let (param, scale, rest) = Linear::of(function, root, size, is_inside).about_one(is_inside)?;
        let variable = *variables.iter().find(|variable| variable.param == param && variable.size >= size)?;
        let members = vec![(root, rest.offset)];
        (scale != 1 || !rest.terms.is_empty()).then_some(Self { variable, size, scale, rest, members, frequency })
    }

    fn join(self, groups: &mut Vec<Self>) {
        let is_kin = |other: &&mut Self| {
            (other.variable.param, other.size, other.scale) == (self.variable.param, self.size, self.scale)
                && other.rest.is_near(&self.rest)
        };
        match groups.iter_mut().find(is_kin) {
            Some(kin) => {
                kin.members.extend(self.members);
                kin.frequency += self.frequency;
            }
            None => groups.push(self),
        }
    }

    fn reduce(&self, function: &mut Function, preheader: BlockId, header: BlockId, (latch, edge): (BlockId, usize)) {
        let start = self.rest.plus_multiple(function, self.variable.start, self.size, self.scale);
        let start = start.emit(&mut function.append_to(preheader), self.size);
        let param = function.add_param(header, self.size);
        let next = function.append_to(header).immediate(
            Op::Add,
            self.size,
            param,
            self.scale.wrapping_mul(self.variable.step),
        );
        function[preheader].exit.edges[0].args.push(start);
        function[latch].exit.edges[edge].args.push(next);
        for &(member, offset) in &self.members {
            let difference = function.number(offset.wrapping_sub(self.rest.offset));
            function[member] = Inst { op: Op::Add, size: self.size, args: [param, difference][..].into() };
        }
    }
}

impl Row {
    fn of(
        function: &Function,
        product: Value,
        variables: &[Induction],
        is_inside: &dyn Fn(Value) -> bool,
    ) -> Option<Self> {
        let Inst { op: Op::Mul, size, ref args } = function[product] else { return None };
        let side = args.iter().position(|&arg| !function.is_floating(arg) && !is_inside(arg))?;
        let (param, scale, rest) = Linear::of(function, args[1 - side], size, is_inside).about_one(is_inside)?;
        let variable = variables.iter().find(|variable| variable.param == param && variable.size >= size)?;
        let first = rest.plus_multiple(function, variable.start, size, scale);
        Some(Self { product, width: args[side], first, step: scale.wrapping_mul(variable.step) })
    }

    fn reduce(&self, function: &mut Function, preheader: BlockId, header: BlockId, (latch, edge): (BlockId, usize)) {
        let size = function[self.product].size;
        let mut b = function.append_to(preheader);
        let first = self.first.emit(&mut b, size);
        let (start, step) =
            (b.binary(Op::Mul, size, first, self.width), b.immediate(Op::Mul, size, self.width, self.step));
        let param = function.add_param(header, size);
        let next = function.append_to(header).binary(Op::Add, size, param, step);
        function[preheader].exit.edges[0].args.push(start);
        function[latch].exit.edges[edge].args.push(next);
        function[self.product] = Inst { op: Op::Add, size, args: [param, function.number(0)][..].into() };
    }
}
