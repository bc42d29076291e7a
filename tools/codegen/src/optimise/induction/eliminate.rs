//! Induction variable elimination: a variable is worked out from another instead of going round the loop itself.

use super::Site;
use crate::Goal;
use crate::analysis::{Induction, Linear};
use crate::ir::{Builder, Function, Op};

/// Working a variable out costs over twice as much as stepping it.
const MOST_SHARE: f32 = 0.45;

/// LLVM often carries a value round a loop that follows from another: the address that is made from an offset, or
/// the index of the turn before.
pub fn followers(site: &Site, function: &mut Function) {
    let (header, (latch, back), is_inside) = (site.each.header, site.back_edge, |value| site.is_inside(value));
    let variables = Induction::all(function, site.each);
    for index in (0..function[header].params.len()).rev() {
        let (param, params) = (function[header].params[index], &function[header].params);
        let (size, edges) =
            (function[param].size, [&function[site.preheader].exit.edges[0], &function[latch].exit.edges[back]]);
        let next = |index: usize| Linear::of(function, edges[1].args[index], size, &is_inside);
        let own = next(index);
        // The two differ by as much at the start as after every turn.
        let follows = |other: usize| {
            (other != index && function[params[other]].size >= size).then_some(())?;
            let mut rest = own.clone();
            rest.add(&next(other), -1);
            rest.values().all(|term| !is_inside(term.0)).then_some(())?;
            let excess = rest.plus_multiple(function, edges[0].args[other], size, 1);
            let excess = excess.plus_multiple(function, edges[0].args[index], size, -1).opened(function, size);
            (excess.terms.is_empty() && excess.offset as u32 & size.mask() == 0).then_some((params[other], rest))
        };
        if let Some((leader, rest)) =
            (0..params.len()).filter(|_| variables.iter().all(|it| it.param != param)).find_map(follows)
        {
            let fixed = rest.emit(&mut function.append_to(site.preheader), size);
            site.redefine(function, param, Op::Add, [leader, fixed]);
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
