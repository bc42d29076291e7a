//! Folds the steps of pointers into `(An)+` and `-(An)`, and spares accesses their displacements.
//!
//! An address register may hold its value plus a known *skew*, so long as each displacement is adjusted to suit, and the
//! skew is zero wherever the value itself is read. Edges that share an end form a *bundle*, which has one skew. Each
//! block is priced for each pair of skews at its ends, and the cheapest skews for the whole function are chosen.

mod walk;

use mega_isa::{Expr, Opcode, Operand, Reg, Size};
use smallvec::{SmallVec, smallvec};

use self::walk::Walk;
use super::liveness::{live_in, live_out};
use super::pbqp::Problem;
use super::price::Prices;
use crate::machine::{Code, Inst, Partition, as_displaced, as_number, displaced, immediate};
use crate::registers::RegSet;

/// How many skews are tried for one bundle.
const MAX_SKEWS: usize = 8;
/// What a caller may spend on setting an argument's register again, once its callee changes it.
const RELOAD_CYCLES: u32 = 6;

/// Zero comes first.
type Skews = SmallVec<[i32; MAX_SKEWS]>;

/// The address register that an instruction adds a constant to, and the constant.
pub fn as_increment(inst: &Inst) -> Option<(Reg, i32)> {
    let Some(Operand::Reg(reg)) = inst.real.dst.filter(|dst| matches!(dst, Operand::Reg(reg) if reg.is_address()))
    else {
        return None;
    };
    match inst.real.opcode {
        Opcode::Addq => Some((reg, as_number(inst.real.src)?)),
        Opcode::Subq => Some((reg, -as_number(inst.real.src)?)),
        Opcode::Lea => as_displaced(inst.real.src?).filter(|&(base, _)| base == reg),
        _ => None,
    }
}

/// Adds a constant to an address register, leaving the condition codes alone.
pub fn increment(reg: Reg, amount: i32) -> Inst {
    let (opcode, source) = match amount {
        1..=8 => (Opcode::Addq, immediate(amount)),
        -8..=-1 => (Opcode::Subq, immediate(-amount)),
        -0x8000..=0x7FFF => (Opcode::Lea, Operand::Displaced(Expr::number(amount), reg)),
        _ => (Opcode::Add, immediate(amount)),
    };
    Inst::binary(opcode, Size::Long, source, Operand::Reg(reg))
}

/// The address that an instruction loads, if it could as well load a neighbouring one.
pub fn loaded_address(inst: &Inst) -> Option<Operand> {
    match (inst.real.opcode, inst.real.src?) {
        (Opcode::Move, Operand::Reg(from)) if from.is_address() && inst.real.size == Size::Long => {
            Some(Operand::Indirect(from))
        }
        (Opcode::Lea, address @ (Operand::Absolute(..) | Operand::Indexed(..))) => Some(address),
        (Opcode::Lea, address) => as_displaced(address).filter(|(base, _)| base.is_address()).map(|_| address),
        _ => None,
    }
}

/// `None` if the displacement does not fit.
pub fn offset_by(address: Operand, by: i32) -> Option<Operand> {
    match address {
        Operand::Absolute(at, width) => {
            Some(Operand::Absolute(Expr { addend: at.addend.wrapping_add(by), ..at }, width))
        }
        Operand::Indexed(at, base, index) => {
            let offset = i8::try_from(at.as_number()?.checked_add(by)?).ok()?;
            Some(Operand::Indexed(Expr::number(offset.into()), base, index))
        }
        _ => {
            let (base, offset) = as_displaced(address)?;
            Some(displaced(i16::try_from(offset.checked_add(by)?).ok()?.into(), base))
        }
    }
}

pub fn run(code: &mut Code, prices: Prices) {
    let (live_in, written) = (live_in(code), code.written());
    let named = |all, (reads, writes)| all | reads | writes;
    let mentioned: Vec<RegSet> = code
        .blocks
        .iter()
        .map(|block| block.insts.iter().map(Inst::real_registers).fold(RegSet::EMPTY, named))
        .collect();
    for reg in (mentioned.iter().fold(RegSet::EMPTY, |all, &own| all | own) & RegSet::ADDRESS).iter() {
        let is_live = |number: usize| live_in[number].contains(reg);
        let walks: Vec<Walk> = (0..code.blocks.len())
            .filter(|&number| is_live(number) || mentioned[number].contains(reg))
            .map(|number| {
                let block = &code.blocks[number];
                Walk::of(number, block, reg, live_out(block, &live_in).contains(reg), prices)
            })
            .collect();
        let least_gain = if written.contains(reg) { 0.0 } else { prices.of(1.0, RELOAD_CYCLES, 2) };
        if walks.iter().map(|walk| walk.price_now).sum::<f64>() > least_gain {
            improve(code, walks, &is_live, least_gain);
        }
    }
}

fn improve(code: &mut Code, mut walks: Vec<Walk>, is_live: &dyn Fn(usize) -> bool, least_gain: f64) {
    // The start of block `n` is end `2n`, and its finish is `2n + 1`.
    let mut bundles = Partition::new(2 * code.blocks.len());
    for walk in &walks {
        for &target in code.blocks[walk.block].exit.targets().iter().filter(|&&target| is_live(target)) {
            bundles.join(2 * walk.block + 1, 2 * target);
        }
    }
    walks.sort_by(|a, b| code.blocks[b.block].frequency.total_cmp(&code.blocks[a.block].frequency));
    let mut nodes = vec![None; 2 * code.blocks.len()];
    let mut count = 0;
    let mut node = |end| {
        *nodes[bundles.leader(end)].get_or_insert_with(|| {
            count += 1;
            count - 1
        })
    };
    let ends: Vec<[usize; 2]> = walks.iter().map(|walk| [0, 1].map(|end| node(2 * walk.block + end))).collect();
    // Callers pass the true value, and there is nothing to choose where the register is not wanted.
    let mut is_fixed = vec![false; count];
    for (walk, &[start, finish]) in walks.iter().zip(&ends) {
        is_fixed[start] |= walk.block == 0 || !is_live(walk.block);
        is_fixed[finish] |= !walk.is_wanted_after;
    }
    let skews = candidates(&walks, &ends, &is_fixed);
    let mut problem = Problem::new(skews.iter().map(SmallVec::len));
    for (walk, &[start, finish]) in walks.iter().zip(&ends) {
        problem.add(start, finish, walk.prices(&skews[start], &skews[finish]));
    }
    let (choices, price) = problem.solve();
    if price + least_gain < walks.iter().map(|walk| walk.price_now).sum::<f64>() * (1.0 - 1e-12) {
        for (walk, &[start, finish]) in walks.iter().zip(&ends) {
            walk.apply(
                &mut code.blocks[walk.block].insts,
                skews[start][choices[start]],
                &skews[finish],
                choices[finish],
            );
        }
    }
}

/// For each bundle, the skews that suit the nearest accesses, those of the busiest blocks first.
fn candidates(walks: &[Walk], ends: &[[usize; 2]], is_fixed: &[bool]) -> Vec<Skews> {
    let mut skews: Vec<Skews> = vec![smallvec![0]; is_fixed.len()];
    let offer = |skews: &mut [Skews], node: usize, skew: i32| {
        let is_new = !is_fixed[node] && skews[node].len() < MAX_SKEWS && !skews[node].contains(&skew);
        skews[node].extend(is_new.then_some(skew));
        is_new
    };
    for (walk, &[start, finish]) in walks.iter().zip(ends) {
        walk.first_wishes().for_each(|skew| _ = offer(&mut skews, start, skew));
        walk.last_wishes().for_each(|skew| _ = offer(&mut skews, finish, skew));
    }
    let mut has_grown = true;
    while std::mem::take(&mut has_grown) {
        for (walk, &[start, finish]) in walks.iter().zip(ends).filter(|(_, ends)| ends[0] != ends[1]) {
            let Some(moved) = walk.passage() else { continue };
            for (from, to, by) in [(start, finish, moved.wrapping_neg()), (finish, start, moved)] {
                for skew in skews[from].clone() {
                    has_grown |= offer(&mut skews, to, skew.wrapping_add(by));
                }
            }
        }
    }
    skews
}
