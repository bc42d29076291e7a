//! A loop variable that is rarely read is worked out from another when it is, instead of being stepped on every turn.

use rustc_hash::FxHashMap;

use crate::analysis::{Cfg, Frequencies, Induction, Loops};
use crate::ir::{Builder, Function, Op};

/// Working a variable out costs about three times as much as stepping it.
const MOST_SHARE: f32 = 0.3;

pub fn run(function: &mut Function) {
    let cfg = Cfg::of(function);
    let loops = Loops::of(function);
    if loops.all.is_empty() {
        return;
    }
    let frequencies = Frequencies::of(function, &cfg, &loops);
    let variables: Vec<Vec<Induction>> = loops.all.iter().map(|each| Induction::all(function, each)).collect();
    let mut reads = vec![0.0; function.value_count()];
    for &block in &cfg.order {
        function.operands(block).for_each(|value| reads[value.index()] += frequencies.block(block));
    }
    let (homes, mut replacements) = (function.homes(), FxHashMap::default());
    for (each, variables) in loops.all.iter().zip(variables) {
        let (Some(preheader), Some((latch, _))) = (each.preheader, each.back_edge) else { continue };
        let is_rare = |variable: &&Induction| {
            let own = frequencies.block(homes[variable.next.index()]) + frequencies.block(latch);
            reads[variable.param.index()] + reads[variable.next.index()] - own
                < MOST_SHARE * frequencies.block(each.header)
        };
        let (rare, busy): (Vec<&Induction>, Vec<&Induction>) = variables.iter().partition(is_rare);
        // A count for `DBRA` ends the loop before it wraps, so it can stand for a long too.
        let test = each.last_test.and_then(|(block, stay)| Induction::exit_test(function, &variables, block, stay));
        let counter = test.filter(|test| test.is_dbra(function)).map(|test| test.variable.param);
        for variable in rare {
            let leads = |other: &&&Induction| {
                (other.size >= variable.size || counter == Some(other.param))
                    && other.step.unsigned_abs() == variable.step.unsigned_abs()
            };
            let Some(leader) = busy.iter().find(leads) else { continue };
            let (size, is_alongside) = (variable.size, leader.step == variable.step);
            let widen = |b: &mut Builder, value| b.extend(false, leader.size, size, value);
            // Either their difference or their sum never changes.
            let mut b = function.append_to(preheader);
            let start = widen(&mut b, leader.start);
            let fixed = b.binary(if is_alongside { Op::Sub } else { Op::Add }, size, variable.start, start);
            let rest = std::mem::take(&mut function[each.header].body);
            let mut b = function.append_to(each.header);
            let now = widen(&mut b, leader.param);
            let derived = b.push(if is_alongside { Op::Add } else { Op::Sub }, size, &[fixed, now]);
            function[each.header].body.extend(rest);
            replacements.insert(variable.param, derived);
        }
    }
    function.substitute(&replacements);
}
