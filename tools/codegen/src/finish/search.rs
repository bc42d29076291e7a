//! Makes one `DBcc` of a loop's count and a test before it that seldom holds. A turn then takes 8 to 10 cycles less,
//! and one in which the test holds takes 12 more.

use mega_isa::{Cond, Opcode};

use super::increment::{as_increment, increment};
use super::liveness::live_in;
use crate::machine::{Block, Code, Exit, Inst};

/// A test must hold less often than this.
const SELDOM: f32 = 0.3;
/// A test that holds this often is known to, as by `cold_path` on its other way.
const LIKELY: f32 = 0.8;
/// The share of turns in which an event is taken to happen.
const EVENT: f32 = 0.15;
/// How many blocks of an arm are searched for further tests.
const MAX_BLOCKS: usize = 12;

/// A block's condition and ways out, with the way to a loop's count last, and the share of runs that take the first.
fn before_count(code: &Code, number: usize, may_step: bool) -> Option<(Cond, [usize; 2], f32)> {
    let Block { exit: Exit::Branch(cond, [first, second]), bias, .. } = code.blocks[number] else { return None };
    [(cond, [first, second], bias), (cond.negated(), [second, first], 1.0 - bias)].into_iter().find(|(_, ways, _)| {
        let latch = &code.blocks[ways[1]];
        let is_bare = latch.insts.iter().all(|inst| may_step && as_increment(inst).is_some());
        matches!(latch.exit, Exit::Count(..)) && latch.bias > 0.5 && is_bare && first != second
    })
}

/// Whether a test looks like a wait for something rare: a match, a timer's end, or the last comparison of a hit, a
/// limit or a new best. A test against zero may as well skip idle entries, and one for being below may guard a push.
fn is_event(code: &Code, block: &Block, cond: Cond, [arm, latch]: [usize; 2]) -> bool {
    match (block.insts.iter().rfind(|inst| inst.sets_flags()).map(|test| test.real.opcode), cond) {
        (Some(Opcode::Cmp | Opcode::Sub | Opcode::Subq), Cond::Eq) => true,
        (Some(Opcode::Cmp), Cond::Lt | Cond::Le | Cond::Gt | Cond::Ge | Cond::Hi | Cond::Ls | Cond::Cc) => {
            let (mut blocks, mut next) = (vec![arm], 0);
            while let Some(exit) = blocks.get(next).filter(|_| next < MAX_BLOCKS).map(|&it| &code.blocks[it].exit) {
                if matches!(exit, Exit::Branch(_, ways) if ways.contains(&latch)) {
                    return false;
                }
                for &target in exit.targets().iter().filter(|&&target| target != latch) {
                    blocks.extend((!blocks.contains(&target)).then_some(target));
                }
                next += 1;
            }
            true
        }
        _ => false,
    }
}

/// Gives each such test a count of its own, and steps the pointers before its branch, which keeps the flags.
pub fn step_early(code: &mut Code) {
    let (live_in, predecessors) = (live_in(code), code.predecessors());
    for number in 0..code.blocks.len() {
        let Some((cond, ways @ [mut found, latch], share)) = before_count(code, number, true) else { continue };
        let is_guessed = code.rate.is_none() && share < LIKELY && is_event(code, &code.blocks[number], cond, ways);
        let new_share = if is_guessed { share.min(EVENT) } else { share };
        let (steps, frequency) = (code.blocks[latch].insts.clone(), code.blocks[number].frequency);
        let wanted = steps.iter().filter_map(as_increment).filter(|step| live_in[found].contains(step.0));
        let undone: Vec<Inst> = wanted.map(|(reg, by)| increment(reg, -by)).collect();
        if new_share >= SELDOM {
            continue;
        }
        if predecessors[found].len() == 1 {
            code.blocks[found].frequency = frequency * new_share;
        } else if !undone.is_empty() {
            code.blocks.push(Block { exit: Exit::Jump(found), frequency: frequency * new_share, ..Block::default() });
            found = code.blocks.len() - 1;
        }
        code.blocks[found].insts.splice(..0, undone);
        let old = &mut code.blocks[latch];
        let own = Block { insts: Vec::new(), frequency: frequency * (1.0 - new_share), ..old.clone() };
        old.frequency = (old.frequency - own.frequency).max(frequency * new_share);
        code.blocks.push(own);
        let (exit, block) = (Exit::Branch(cond, [found, code.blocks.len() - 1]), &mut code.blocks[number]);
        (block.exit, block.bias) = (exit, new_share);
        block.insts.extend(steps);
    }
}

/// `DBcc` keeps the flags, so a branch after it tells why it ended.
pub fn form_dbcc(code: &mut Code) {
    for number in 0..code.blocks.len() {
        let Some((cond, [found, latch], share)) = before_count(code, number, false).filter(|it| it.2 < SELDOM) else {
            continue;
        };
        let Block { exit: Exit::Count(counter, [again, done]), bias, .. } = code.blocks[latch] else { continue };
        let (after, block) = (code.blocks.len(), &mut code.blocks[number]);
        let ends = share + (1.0 - share) * (1.0 - bias);
        (block.exit, block.bias) = (Exit::Search(cond, counter, [again, after]), 1.0 - ends);
        let (exit, frequency, origin) = (Exit::Branch(cond, [found, done]), block.frequency * ends, block.origin);
        code.blocks.push(Block { insts: Vec::new(), exit, frequency, bias: share / ends, origin });
    }
}
