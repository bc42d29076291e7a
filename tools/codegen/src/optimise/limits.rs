//! A variable that steps from one constant until it passes another is tested for the exact value at which it does,
//! so that later passes see how many turns the loop has. With any other start, the test is at least made strict.

use mega_isa::Cond;

use crate::analysis::{Cfg, ExitTest, Induction, Loops, Range, exits};
use crate::ir::{ExitKind, Function, holds};

pub fn run(function: &mut Function) {
    let cfg = Cfg::of(function);
    let loops = Loops::of(function);
    for (id, each) in loops.all.iter().enumerate() {
        let variables = Induction::all(function, each);
        for (block, stay) in exits(function, &cfg, &loops, id, each) {
            let Some(test) = Induction::exit_test(function, &variables, block, stay) else { continue };
            let exact = last_value(function, &test).map(|last| (Cond::Ne, last as i32));
            let Some((cond, last)) = exact.or_else(|| strictly(function, &test)) else { continue };
            let last = function.number(test.variable.size.sign_extend(last as u32));
            let exit = &mut function[block].exit;
            exit.kind = ExitKind::Branch([cond, cond.negated()][stay], test.variable.size);
            exit.args = [exit.args[usize::from(exit.args[0] == test.limit)], last][..].into();
        }
    }
}

/// The same test, where its limit is a number that passes, with the next one that does not.
fn strictly(function: &Function, test: &ExitTest) -> Option<(Cond, i32)> {
    use Cond::*;
    let (size, limit) = (test.variable.size, function.as_number(test.limit, test.variable.size)?);
    let (cond, beyond) = match (test.stay, test.variable.step) {
        (Ls, 1) => (Cs, limit.wrapping_add(1)),
        (Le, 1) => (Lt, limit.wrapping_add(1)),
        (Cc, -1) => (Hi, limit.wrapping_sub(1)),
        (Ge, -1) => (Gt, limit.wrapping_sub(1)),
        _ => return None,
    };
    holds(cond, size, limit as u32, beyond as u32).then_some((cond, beyond))
}

/// The first value that fails the test, unless the variable wraps on its way there.
fn last_value(function: &Function, test: &ExitTest) -> Option<i64> {
    use Cond::*;
    let (size, step, signed) =
        (test.variable.size, i64::from(test.variable.step), matches!(test.stay, Lt | Le | Gt | Ge));
    let read = |number: i32| {
        if signed { size.sign_extend(number as u32).into() } else { i64::from(number as u32 & size.mask()) }
    };
    let first = read(function.as_number(test.variable.start, size)?.wrapping_add(test.offset));
    let limit = read(function.as_number(test.limit, size)?);
    let distance = match (test.stay, step > 0) {
        (Cs | Lt, true) => limit - first,
        (Ls | Le, true) => limit - first + 1,
        (Hi | Gt, false) => first - limit,
        (Cc | Ge, false) => first - limit + 1,
        _ => return None,
    };
    let last = first + step * u64::try_from(distance).ok()?.div_ceil(step.unsigned_abs()) as i64;
    let (least, greatest) = Range::full(size).bounds(signed);
    (least..=greatest).contains(&last).then_some(last)
}
