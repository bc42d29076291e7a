//! Induction variable elimination: a variable is worked out from another instead of going round the loop itself.

use super::Site;
use crate::Goal;
use crate::analysis::{Induction, Linear};
use crate::ir::{Builder, Function, Op};

/// Working a variable out costs over twice as much as stepping it.
const MOST_SHARE: f32 = 0.45;

/// LLVM often carries a value round a loop that follows from a variable: the address that is made from an offset, or
/// the index of the turn before.
pub fn followers(site: &Site, function: &mut Function) {
    let (variables, (latch, back)) = (Induction::all(function, site.each), site.back_edge);
    for index in (0..function[site.each.header].params.len()).rev() {
        let (param, start) =
            (function[site.each.header].params[index], function[site.preheader].exit.edges[0].args[index]);
        let (size, next) = (function[param].size, function[latch].exit.edges[back].args[index]);
        let is_inside = |value| site.is_inside(value);
        let Some((leader, 1, mut rest)) = Linear::of(function, next, size, &is_inside).about_one(&is_inside) else {
            continue;
        };
        let leads = |it: &&Induction| it.param == leader && leader != param && it.size >= size;
        let Some(leader) = variables.iter().find(leads).filter(|it| function[it.param].op == Op::Param) else {
            continue;
        };
        rest.offset = rest.offset.wrapping_sub(leader.step);
        let mut excess = rest.plus_multiple(function, leader.start, size, 1).plus_multiple(function, start, size, -1);
        excess = excess.opened(function, size);
        if excess.terms.is_empty() && excess.offset as u32 & size.mask() == 0 {
            let fixed = rest.emit(&mut function.append_to(site.preheader), size);
            site.redefine(function, param, Op::Add, [leader.param, fixed]);
        }
    }
}

/// A variable that is rarely read need not be stepped on every turn.
pub fn rarely_read(site: &Site, function: &mut Function) {
    let (variables, header) = (Induction::all(function, site.each), site.each.header);
    let is_rare = |variable: &&Induction| {
        let reads = |&block: &_| {
            let own = function.operands(block).filter(|it| [variable.param, variable.next].contains(it));
            own.count() as f32 * site.runs(block)
        };
        // After the loop, it is read at most once for each time that the loop is entered.
        let inside: f32 = site.each.blocks.iter().map(reads).sum();
        let steps = site.runs(site.all.homes[variable.next.index()]) + site.runs(site.back_edge.0);
        inside - steps + site.runs(site.preheader) < MOST_SHARE * site.runs(header)
    };
    let (rare, busy): (Vec<&Induction>, Vec<&Induction>) = variables.iter().partition(is_rare);
    // A count for `DBRA` ends the loop before it wraps, so it can stand for a long too.
    let test = site.each.last_test.and_then(|(block, stay)| Induction::exit_test(function, &variables, block, stay));
    let counter = test.filter(|test| test.is_dbra(function)).map(|test| test.variable.param);
    for variable in rare.into_iter().filter(|_| site.all.goal == Goal::Speed) {
        let leads = |other: &&&Induction| {
            (other.size >= variable.size || counter == Some(other.param))
                && other.step.unsigned_abs() == variable.step.unsigned_abs()
        };
        let Some(leader) = busy.iter().rfind(leads) else { continue };
        let (size, is_alongside) = (variable.size, leader.step == variable.step);
        let widen = |b: &mut Builder, value| b.extend(false, leader.size, size, value);
        // Either their difference or their sum never changes.
        let mut b = function.append_to(site.preheader);
        let start = widen(&mut b, leader.start);
        let fixed = b.binary(if is_alongside { Op::Sub } else { Op::Add }, size, variable.start, start);
        let range = site.all.ranges.at(function, variable.param, size, header);
        let now = function.create(Op::Zext(leader.size.min(size)), size, &[leader.param]);
        site.redefine(function, variable.param, if is_alongside { Op::Add } else { Op::Sub }, [fixed, now]);
        function[header].body.insert(0, now);
        function.promised.insert(variable.param, range);
    }
}
