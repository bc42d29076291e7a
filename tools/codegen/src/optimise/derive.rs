//! LLVM often carries both an offset and the address made from it round a loop. The address is worked out from the
//! offset again, so that `strength_reduction` sees how it moves.

use mega_isa::Size;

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
            let next = &function[function[latch].exit.edges[back].args[index]];
            let (Op::Add, Size::Long, &[base, offset]) = (next.op, next.size, &next.args[..]) else { continue };
            let is_offset = |variable: &&Induction| (variable.next, variable.size) == (offset, Size::Long);
            let Some(variable) = variables.iter().find(is_offset).filter(|_| !is_inside(base)) else { continue };
            let sum = |value| Linear::of(function, value, Size::Long, &|_| true);
            let mut first = sum(base);
            first.add(&sum(variable.start), 1);
            if first == sum(start) && function[param].size == Size::Long {
                function[preheader].exit.edges[0].args.remove(index);
                function[latch].exit.edges[back].args.remove(index);
                function[each.header].params.remove(index);
                function[each.header].body.insert(0, param);
                (function[param].op, function[param].args) = (Op::Add, [base, variable.param][..].into());
            }
        }
    }
}
