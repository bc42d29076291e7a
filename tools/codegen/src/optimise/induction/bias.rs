//! Chooses which field of its element a pointer points to. An access with no offset is four cycles quicker, and a run
//! of them can take the pointer's step for nothing.

use mega_isa::Size;

use super::Site;
use crate::analysis::Induction;
use crate::ir::{Function, Op};

/// An access's offset from the pointer, its length, and how often it is made.
type Access = (i32, i32, f32);

const MAX_ACCESSES: usize = 40;
/// In each turn. Any use but an access has to take the bias off again.
const MOST_OTHER_USES: f32 = 0.4;

pub fn run(site: &Site, function: &mut Function) {
    for Induction { param, size, start, next, step } in Induction::all(function, site.each) {
        let (mut accesses, mut other_uses) = (Vec::new(), 0.0);
        for &block in &site.each.blocks {
            let offset = |value| Some(function.without_offset(value)).filter(|it| it.0 == param).map(|it| it.1);
            let mut count = function[block].exit.values().filter_map(offset).count();
            for &value in function[block].body.iter().filter(|&&value| offset(value).is_none()) {
                let inst = &function[value];
                let own = inst.op.access().and_then(|(position, _)| offset(inst.args[position]));
                accesses.extend(own.map(|offset| (offset, inst.size.bytes() as i32, site.runs(block))));
                count += inst.args.iter().filter_map(|&arg| offset(arg)).count() - usize::from(own.is_some());
            }
            other_uses += (count - usize::from(block == site.back_edge.0).min(count)) as f32 * site.runs(block);
        }
        accesses.retain(|access| i16::try_from(access.0).is_ok());
        accesses.truncate(MAX_ACCESSES);
        let turns = site.runs(site.each.header);
        let price =
            8.0 * (other_uses + if function.is_floating(start) { 0.1 } else { 1.0 } * site.runs(site.preheader));
        let gain = |bias| saving(&accesses, bias, step, turns) - if bias == 0 { 0.0 } else { price };
        let offers = accesses.iter().flat_map(|&(offset, length, _)| [offset, offset + length]).chain([0]);
        let Some(bias) = offers.max_by(|&a, &b| gain(a).total_cmp(&gain(b))).filter(|&bias| bias != 0) else {
            continue;
        };
        if size == Size::Long && other_uses < MOST_OTHER_USES * turns {
            let (start, back) =
                (function.append_to(site.preheader).immediate(Op::Add, size, start, bias), function.number(-bias));
            let [moved, _] = site.add_variable(function, size, start, step, site.all.homes[next.index()]);
            site.redefine(function, param, Op::Add, [moved, back]);
        }
    }
}

/// The cycles that `(An)`, `(An)+` and `-(An)` save, if each turn starts at this offset.
fn saving(accesses: &[Access], bias: i32, step: i32, turns: f32) -> f32 {
    let (mut at, mut saved) = (bias, 0.0);
    for (position, &(offset, length, runs)) in accesses.iter().enumerate() {
        let (later, is_sure) = (&accesses[position + 1..], runs > 0.9 * turns);
        if offset == at {
            let is_wanted = |place| later.iter().any(|access| access.0 == place && access.2 > 0.9 * turns);
            let goes_on = !is_wanted(at) && (is_wanted(at + length) || at + length == bias.wrapping_add(step));
            (at, saved) = (if is_sure && goes_on { at + length } else { at }, saved + 4.0 * runs);
        } else if offset + length == at && is_sure && step < 0 {
            (at, saved) = (offset, saved + 2.0 * runs);
        }
    }
    saved + if at == bias.wrapping_add(step) { 8.0 * turns } else { 0.0 }
}
