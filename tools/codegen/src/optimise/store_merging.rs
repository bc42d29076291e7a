//! Store merging: joins neighbouring stores of constants, and neighbouring copies, into wider ones.

use std::cell::OnceCell;

use mega_isa::Size;

use crate::analysis::{Location, Ranges, can_pass};
use crate::ir::{BlockId, Function, Op, Value};

/// How many instructions before a store its neighbour may be.
const REACH: usize = 12;

pub fn run(function: &mut Function) {
    let (uses, homes, ranges) = (function.use_counts(), function.homes(), OnceCell::new());
    for block in function.block_ids() {
        let is_only_stored = |value: Value| uses.get(value.index()) == Some(&1) && homes[value.index()] == block;
        let mut position = 0;
        while position < function[block].body.len() {
            // A merged store is tried again, as two words may make a long.
            let merged = (position.saturating_sub(REACH)..position)
                .rev()
                .find_map(|earlier| merge(function, block, [earlier, position], &is_only_stored, &ranges));
            position = merged.unwrap_or(position + 1);
        }
    }
}

/// The two accesses with the lower address first, if they are of one size and lie side by side.
fn neighbours(function: &Function, [a, b]: [Value; 2]) -> Option<[Value; 2]> {
    let distance = Location::of(function, a)?.distance_to(&Location::of(function, b)?)?;
    let is_alike = function[a].size == function[b].size && function[a].op.has_effect() == function[b].op.has_effect();
    (is_alike && distance.unsigned_abs() == function[a].size.bytes()).then_some(if distance > 0 {
        [a, b]
    } else {
        [b, a]
    })
}

/// Replaces the stores at two places of a block with one, and gives its place.
fn merge(
    function: &mut Function,
    block: BlockId,
    [first, last]: [usize; 2],
    is_only_stored: &dyn Fn(Value) -> bool,
    ranges: &OnceCell<Ranges>,
) -> Option<usize> {
    let body = &function[block].body;
    matches!(function[body[last]].op, Op::Store(_)).then_some(())?;
    let [high, low] = neighbours(function, [body[first], body[last]])?;
    let (half, values) = (function[high].size, [high, low].map(|store| function[store].args[0]));
    let size = match half {
        Size::Byte => Size::Word,
        Size::Word => Size::Long,
        _ => return None,
    };
    body[first + 1..last].iter().all(|&other| can_pass(function, body[first], other)).then_some(())?;
    let is_aligned = |access| half == Size::Word || is_even(function, access, ranges);
    let is_copy = |value: Value| {
        is_only_stored(value) && matches!(function[value].op, Op::Load(_)) && function[value].size == half
    };
    let value = match values.map(|value| function.as_number(value, half)) {
        [Some(above), Some(below)] if is_aligned(high) => {
            function.number(above << half.bits() | below & half.mask() as i32)
        }
        _ if values.into_iter().all(is_copy) && [high, values[0]].into_iter().all(is_aligned) => {
            widen_load(function, block, values, size)?
        }
        _ => return None,
    };
    (function[high].size, function[high].args[0]) = (size, value);
    function[block].body[last] = high;
    function[block].body.remove(first);
    Some(last - 1)
}

fn is_even(function: &Function, value: Value, ranges: &OnceCell<Ranges>) -> bool {
    let Some((position, access)) = function[value].op.access() else { return false };
    let zeros = |&part: &Value| ranges.get_or_init(|| Ranges::of(function)).zeros(function, part);
    access.offset % 2 == 0 && function[value].args[position..].iter().all(|part| zeros(part) > 0)
}

/// Makes the load of the high half load both. That of the low half is left for `dce`.
fn widen_load(function: &mut Function, block: BlockId, [high, low]: [Value; 2], size: Size) -> Option<Value> {
    (neighbours(function, [high, low])? == [high, low]).then_some(())?;
    let body = &function[block].body;
    let [a, b] = [high, low].map(|load| body.iter().position(|&value| value == load));
    let between = &body[a?.min(b?)..a?.max(b?)];
    between.iter().all(|&other| can_pass(function, low, other)).then_some(())?;
    function[high].size = size;
    function.promised.remove(&high);
    Some(high)
}
