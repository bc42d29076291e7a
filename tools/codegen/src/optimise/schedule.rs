//! Stores each value soon after it is made. LLVM works out all the elements of a small array or struct before it stores
//! any, and there are too few registers to hold them.

use crate::analysis::can_pass;
use crate::ir::{Function, Op, Value};

/// A store is moved only past this many other values or more, since stores in their own order can step a pointer.
const LEAST_PASSED: usize = 10;
/// Bounds the search from one store.
const MOST_PASSED: usize = 400;

pub fn run(function: &mut Function) {
    let uses = function.use_counts();
    for block in function.block_ids() {
        let mut body: Vec<Value> = Vec::new();
        for value in std::mem::take(&mut function[block].body) {
            body.push(value);
            if matches!(function[value].op, Op::Store(access) if !access.volatile)
                && !function.is_floating(function[value].args[0])
            {
                move_last_up(function, &uses, &mut body);
            }
        }
        function[block].body = body;
    }
}

/// Moves a block's last instruction, a store, to just after its value. Work that only feeds it comes along.
fn move_last_up(function: &Function, uses: &[u32], body: &mut Vec<Value>) -> Option<()> {
    let (&store, earlier) = body.split_last()?;
    let variables = |value: Value| function[value].args.iter().copied().filter(|&arg| !function.is_floating(arg));
    let (mut moved, mut wanted) = (vec![store], function[store].args[0]);
    for (position, &value) in earlier.iter().enumerate().rev().take(MOST_PASSED) {
        let op = function[value].op;
        if value != wanted {
            (can_pass(function, store, value) && !function[store].args[1..].contains(&value)).then_some(())?;
        } else if uses[value.index()] == 1
            && op.is_pure()
            && !matches!(op, Op::Result(_))
            && let [source] = variables(value).collect::<Vec<_>>()[..]
            && uses[source.index()] == 1
            && !function[store].args[1..].contains(&value)
        {
            moved.insert(0, value);
            wanted = source;
        } else {
            let is_passed = |other: &&Value| !function[**other].op.has_effect() && !moved.contains(other);
            // The results of one instruction stay together.
            let is_plain = !matches!(op, Op::Result(_));
            (is_plain && earlier[position + 1..].iter().filter(is_passed).count() >= LEAST_PASSED).then_some(())?;
            body.retain(|value| !moved.contains(value));
            body.splice(position + 1..position + 1, moved);
            return Some(());
        }
    }
    None
}
