//! Makes a loop's variables few and plain, so that the other passes see how each value moves.
//!
//! LLVM often carries a value round a loop that follows from an induction variable: the address that is made from an
//! offset, or the index of the turn before. Such a value is worked out from the variable again.

use crate::analysis::{Induction, Linear, Loops};
use crate::ir::{Function, Op, Value};

pub fn run(function: &mut Function) {
    let (loops, homes) = (Loops::of(function), function.homes());
    for (id, each) in loops.all.iter().enumerate() {
        let (Some(preheader), Some((latch, back))) = (each.preheader, each.back_edge) else { continue };
        let is_inside = |value: Value| loops.contains(id, homes[value.index()]);
        let variables = Induction::all(function, each);
        for index in (0..function[each.header].params.len()).rev() {
            let (param, start) = (function[each.header].params[index], function[preheader].exit.edges[0].args[index]);
            let (size, next) = (function[param].size, function[latch].exit.edges[back].args[index]);
            let follows = |variable: &Induction| {
                let addend = match (function[next].op, &function[next].args[..]) {
                    _ if next == variable.param => function.number(variable.step.wrapping_neg()),
                    (Op::Add, &[base, offset]) if offset == variable.next && function[next].size >= size => base,
                    _ => return None,
                };
                let sum = |value| Linear::of(function, value, size, &|_| true);
                let mut first = sum(addend);
                first.add(&sum(variable.start), 1);
                let is_fixed = function.is_floating(addend) || !is_inside(addend);
                (variable.size >= size && is_fixed && first == sum(start)).then_some([addend, variable.param])
            };
            if let Some(operands) = variables.iter().find_map(follows) {
                function[preheader].exit.edges[0].args.remove(index);
                function[latch].exit.edges[back].args.remove(index);
                function[each.header].params.remove(index);
                function[each.header].body.insert(0, param);
                let mut operands = operands[..].into();
                function.tidy_operands(Op::Add, size, &mut operands);
                (function[param].op, function[param].args) = (Op::Add, operands);
            }
        }
    }
}
