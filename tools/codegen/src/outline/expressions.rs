//! Outlining before registers are chosen: arithmetic that functions for size repeat becomes a function.
//!
//! It finds copies that differ in their registers, as those of a small inlined function do. An expression is a value
//! with some of the values of its block that lead to it. They depend on nothing but their operands and cannot trap, so
//! all can be worked out where the first was, since their inputs come before that.

use std::collections::BinaryHeap;

use mega_isa::{Reg, Size, Symbols};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::Goal;
use crate::convention::Style;
use crate::ir::{Block, BlockId, Call, Constant, Effects, Exit, ExitKind, Function, Heat, Op, Target, Value};
use crate::program::Pending;

const MOST_STEPS: usize = 12;
/// Inputs and results each have the data registers of the private convention.
const REGISTERS: usize = 4;
/// Each use costs some 45 cycles, perhaps in a loop, and must save this much.
const LEAST_BYTES_SAVED: i32 = 6;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Operand {
    Step(usize),
    Input(usize),
    Number(i32),
}

/// An expression without its values. Each step comes after those that it reads.
type Shape = Vec<(Op, Size, Vec<Operand>)>;

/// One copy of a shape.
struct Site {
    function: usize,
    block: BlockId,
    steps: Vec<Value>,
    inputs: Vec<Value>,
    /// The steps that something else reads, a bit each.
    wanted: u32,
}

fn can_move(function: &Function, value: Value) -> bool {
    use Op::*;
    let inst = &function[value];
    matches!(inst.op, Add | Sub | Mul | Mulu | Muls | And | Or | Xor | Shl | Lshr | Ashr | Rotl | Zext(_) | Sext(_))
        && inst.args.iter().all(|&arg| function[arg].op != Undefined)
}

/// Describes `steps`, which are in the order of their block, and gives their inputs.
fn describe(function: &Function, steps: &[Value]) -> (Shape, Vec<Value>) {
    let mut inputs = Vec::new();
    let mut operand = |arg: Value| match (steps.iter().position(|&step| step == arg), function.as_constant(arg)) {
        (Some(step), _) => Operand::Step(step),
        (_, Some(Constant::Number(number))) => Operand::Number(number),
        _ => Operand::Input(inputs.iter().position(|&input| input == arg).unwrap_or_else(|| {
            inputs.push(arg);
            inputs.len() - 1
        })),
    };
    let rank = |operand: &Operand| match *operand {
        Operand::Step(step) => MOST_STEPS - step,
        Operand::Input(input) => MOST_STEPS + 1 + input,
        Operand::Number(_) => usize::MAX,
    };
    let step = |&value: &Value| {
        let inst = &function[value];
        let mut operands: Vec<Operand> = inst.args.iter().map(|&arg| operand(arg)).collect();
        if inst.op.is_commutative() {
            operands.sort_by_key(rank);
        }
        (inst.op, inst.size, operands)
    };
    (steps.iter().map(step).collect(), inputs)
}

/// About the bytes of its instructions.
fn bytes(shape: &Shape) -> i32 {
    let step = |(number, (op, size, operands)): (usize, &(Op, Size, Vec<Operand>))| {
        let immediate = match (op, operands.last()) {
            (Op::Zext(_), _) => 2,
            (Op::Add | Op::Sub | Op::Shl | Op::Lshr | Op::Ashr | Op::Rotl, Some(Operand::Number(-8..=8))) => 0,
            (Op::Rotl, Some(Operand::Number(16))) => 0,
            (_, Some(&Operand::Number(number))) if *size == Size::Long && i8::try_from(number).is_err() => 4,
            (_, Some(Operand::Number(_))) => 2,
            _ => 0,
        };
        let needs_copy = shape[number + 1..].iter().any(|later| later.2.contains(&operands[0]));
        2 + immediate + 2 * i32::from(needs_copy && !matches!(operands[0], Operand::Number(_)))
    };
    shape.iter().enumerate().map(step).sum()
}

/// Offers the expressions that end in each value of a block. Each has one more step, the latest that it reads.
fn find_sites(
    function: &Function,
    block: BlockId,
    uses: &[u32],
    mut offer: impl FnMut(Shape, Vec<Value>, Vec<Value>, u32),
) {
    let body = &function[block].body;
    let positions: FxHashMap<Value, usize> = body.iter().copied().zip(0..).collect();
    for &last in body.iter().filter(|&&value| can_move(function, value)) {
        let mut steps = vec![last];
        while steps.len() < MOST_STEPS {
            let operands = steps.iter().flat_map(|&step| &function[step].args);
            let latest = operands.filter(|arg| !steps.contains(arg)).filter_map(|arg| positions.get(arg)).max();
            // Taking the latest keeps every input ahead of the first step.
            let Some(earlier) = latest.map(|&at| body[at]).filter(|&it| can_move(function, it)) else { break };
            steps.insert(0, earlier);
            let reads = |value: Value| {
                steps.iter().flat_map(|&step| &function[step].args).filter(|&&arg| arg == value).count() as u32
            };
            let wanted = (steps.iter().zip(0..)).filter(|&(&step, _)| uses[step.index()] > reads(step));
            let wanted = wanted.fold(0, |bits, (_, number)| bits | 1 << number);
            let (shape, inputs) = describe(function, &steps);
            if inputs.len() <= REGISTERS && saving(&shape, inputs.len(), wanted) >= LEAST_BYTES_SAVED {
                offer(shape, steps.clone(), inputs, wanted);
            }
        }
    }
}

/// A call takes four bytes, and two to move each value in or out.
fn saving(shape: &Shape, inputs: usize, wanted: u32) -> i32 {
    bytes(shape) - 4 - 2 * (inputs as i32 + wanted.count_ones() as i32)
}

/// Keeps the sites that are still whole, do not overlap and have registers for their results. Gives what they save.
fn gain(shape: &Shape, sites: &mut Vec<Site>, taken: &FxHashSet<(usize, Value)>) -> i32 {
    let (mut own, mut wanted) = (FxHashSet::default(), 0u32);
    sites.retain(|site| {
        let steps = || site.steps.iter().map(|&step| (site.function, step));
        let is_free = steps().all(|step| !taken.contains(&step) && !own.contains(&step))
            && (wanted | site.wanted).count_ones() as usize <= REGISTERS;
        if is_free {
            own.extend(steps());
            wanted |= site.wanted;
        }
        is_free
    });
    let body = bytes(shape) + 2 + 2 * wanted.count_ones() as i32;
    sites.iter().map(|site| saving(shape, site.inputs.len(), site.wanted)).sum::<i32>() - body
}

/// The function that works out a shape, and returns these of its steps. Also gives how to call it.
fn routine(shape: &Shape, results: &[usize]) -> (Function, Vec<(Reg, Size)>) {
    let (mut function, mut sizes) = (Function::default(), Vec::new());
    let entry = function.add_block(Block::default());
    for (op, size, operands) in shape {
        for (index, &operand) in operands.iter().enumerate() {
            if let Operand::Input(input) = operand {
                sizes.resize(sizes.len().max(input + 1), Size::Byte);
                sizes[input] = sizes[input].max(function.operand_size(*op, *size, index));
            }
        }
    }
    let params: Vec<Value> = sizes.iter().map(|&size| function.add_param(entry, size)).collect();
    for (op, size, operands) in shape {
        let value = |&operand: &Operand| match operand {
            Operand::Step(step) => function[entry].body[step],
            Operand::Input(input) => params[input],
            Operand::Number(number) => function.number(number),
        };
        let args: Vec<Value> = operands.iter().map(value).collect();
        function.append_to(entry).push(*op, *size, &args);
    }
    let args = results.iter().map(|&step| function[entry].body[step]).collect();
    function[entry].exit = Exit { kind: ExitKind::Return, args, ..Exit::default() };
    function.arguments = (0..sizes.len() as u32).map(Reg::d).collect();
    function.results = (0..).map(Reg::d).zip(results.iter().map(|&step| shape[step].1)).collect();
    (function.scratch, function.heat) =
        (Style::Private.scratch(), Some(Heat { goal: Some(Goal::Size), ..Heat::default() }));
    (function, (0..).map(Reg::d).zip(sizes).collect())
}

/// Puts a call in the place of the first step. Uses of the steps are left for `replacements` to redirect.
fn replace(
    function: &mut Function,
    site: &Site,
    call: Call,
    results: &[usize],
    replacements: &mut FxHashMap<Value, Value>,
) {
    function.here = function.origin(site.steps[0]);
    function.calls.push(call);
    let mut new = vec![function.create(Op::Call(function.calls.len() as u32 - 1), Size::Long, &site.inputs)];
    for (&step, index) in results.iter().zip(0..).filter(|&(step, _)| site.wanted >> step & 1 == 1) {
        new.push(function.create(Op::Result(index), function[site.steps[step]].size, &new[..1]));
        replacements.insert(site.steps[step], new[new.len() - 1]);
    }
    let body = &mut function[site.block].body;
    let position = body.iter().take_while(|&&value| value != site.steps[0]).count();
    body.splice(position..position, new);
    body.retain(|value| !site.steps.contains(value));
}

/// Takes functions as the optimiser leaves them. Outlines the shape that saves most, until none saves anything.
pub fn run(functions: &mut Vec<Pending>, symbols: &mut Symbols) {
    let (mut numbers, mut shapes) = (FxHashMap::default(), Vec::<(Shape, Vec<Site>)>::new());
    for (number, Pending { function, .. }) in functions.iter().enumerate() {
        if function.heat.is_none_or(|heat| heat.goal != Some(Goal::Size)) {
            continue;
        }
        let uses = function.use_counts();
        for block in function.block_ids() {
            find_sites(function, block, &uses, |shape, steps, inputs, wanted| {
                let place = *numbers.entry(shape).or_insert_with_key(|shape| {
                    shapes.push((shape.clone(), Vec::new()));
                    shapes.len() - 1
                });
                shapes[place].1.push(Site { function: number, block, steps, inputs, wanted });
            });
        }
    }
    let (mut taken, first) = (FxHashSet::default(), functions.len());
    let mut replacements = vec![FxHashMap::default(); first];
    let gains = shapes.iter_mut().map(|(shape, sites)| gain(shape, sites, &taken));
    let mut queue: BinaryHeap<(i32, usize)> = gains.zip(0..).collect();
    while let Some((hoped, number)) = queue.pop().filter(|&(gain, _)| gain > 0) {
        let (shape, sites) = &mut shapes[number];
        let gain = gain(shape, sites, &taken);
        if gain < hoped {
            queue.push((gain, number));
            continue;
        }
        let is_wanted = |step: &usize| sites.iter().any(|site| site.wanted >> step & 1 == 1);
        let results: Vec<usize> = (0..shape.len()).rev().filter(is_wanted).collect();
        let (function, args) = routine(shape, &results);
        let shared = Pending::new(format!("outlined.expression.{}", functions.len() - first), function, symbols);
        let call =
            Call::new(Target::Direct(shared.symbol), args, shared.function.results.clone(), shared.function.scratch);
        for site in sites.iter() {
            taken.extend(site.steps.iter().map(|&step| (site.function, step)));
            let call = Call { effects: Some(Effects::default()), ..call.clone() };
            replace(&mut functions[site.function].function, site, call, &results, &mut replacements[site.function]);
        }
        functions.push(shared);
    }
    functions.iter_mut().zip(&replacements).for_each(|(pending, own)| pending.function.substitute(own));
}
