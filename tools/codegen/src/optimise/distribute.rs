//! Moves a sum into the ways that choose its second term, where they choose among numbers and truth values. So a count
//! of the elements that pass a test steps only when one does, and `x + d.signum()` is a choice of three sums.

use mega_isa::Size;

use crate::analysis::Cfg;
use crate::ir::{BlockId, Function, Op, Value};

/// Needs the form that `split_edges` gives.
pub fn run(function: &mut Function) {
    let (cfg, uses, homes, is_base) = (Cfg::of(function), function.use_counts(), function.homes(), function.bases());
    let is_only_use = |value: Value| uses.get(value.index()) == Some(&1);
    function.rewrite(|b, value| {
        let (op @ (Op::Add | Op::Sub), size, &[left, right]) = (b[value].op, b[value].size, &b[value].args[..]) else {
            return None;
        };
        // An access adds for nothing.
        is_base.get(value.index()).filter(|&&is_base| !is_base)?;
        let (join, ways) = (b.block, cfg.incoming(b.block));
        let choice = |(base, term): (Value, Value)| {
            let extension =
                Some(b[term].op).filter(|op| matches!(op, Op::Zext(_) | Op::Sext(_)) && b[term].size >= size);
            let param = if extension.is_some() { b[term].args[0] } else { term };
            let place = b[join].params.iter().position(|&it| it == param)?;
            let is_ready = !b.is_floating(base) && homes.get(base.index()).is_some_and(|&home| home != join);
            (is_ready && is_only_use(term) && is_only_use(param)).then_some((base, extension, place))
        };
        let (base, extension, place) =
            choice((left, right)).or_else(|| choice((right, left)).filter(|_| op == Op::Add))?;
        let terms: Vec<Value> = ways.iter().map(|&(from, edge)| b[from].exit.edges[edge].args[place]).collect();
        let is_plain = |&term: &Value| b.as_number(term, Size::Long).is_some() || is_truth(b, term);
        let is_join = join != BlockId::ENTRY && ways.iter().all(|way| cfg.rank(way.0) < cfg.rank(join));
        (is_join && terms.iter().all(is_plain)).then_some(())?;
        for (&(from, edge), term) in ways.iter().zip(terms) {
            let mut way = b.append_to(from);
            let extension = extension
                .map(|op| if op == Op::Sext(Size::Byte) && is_truth(&way, term) { Op::Zext(Size::Byte) } else { op });
            let term = extension.map_or(term, |extension| way.emit(extension, size, &[term]));
            let sum = way.binary(op, size, base, term);
            b[from].exit.edges[edge].args.push(sum);
        }
        Some(b.add_param(join, size))
    });
}

fn is_truth(function: &Function, value: Value) -> bool {
    let source = if function[value].op == Op::Zext(Size::Byte) { function[value].args[0] } else { value };
    matches!(function[source].op, Op::Compare(..))
}
