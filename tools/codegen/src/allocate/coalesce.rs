//! Gives both sides of a copy one virtual register, where they are never alive together and want the same class.
//!
//! A commutative operation can be made in either operand's register, so its copy is taken after the others, and from
//! whichever operand still fits.

use mega_isa::{Opcode, Operand, Reg};
use rustc_hash::FxHashSet;

use super::{Allocation, Costs, Liveness};
use crate::machine::{Code, Inst, Kind, Partition};

/// Such a copy waits for those that run a little less often too, like those on a loop's back edge.
const COMMUTATIVE_RANK: f32 = 0.4;

/// The result's register and the two operands, if these instructions make a commutative operation on variables.
fn commutative(code: &Code, copy: &Inst, operation: &Inst) -> Option<(Reg, [Reg; 2])> {
    let ((first, to), Operand::Reg(second)) = (copy.as_copy()?, operation.real.src?) else { return None };
    let commutes = matches!(operation.real.opcode, Opcode::Add | Opcode::And | Opcode::Or | Opcode::Eor)
        && (operation.kind, operation.real.dst) == (Kind::Plain, copy.real.dst);
    let are_apart = first != second && second != to && to != first;
    (commutes && are_apart && [first, second, to].iter().all(|&reg| is_variable(code, reg)))
        .then_some((to, [first, second]))
}

fn is_variable(code: &Code, reg: Reg) -> bool {
    reg.is_virtual() && !code.constants.contains_key(&reg)
}

/// Exchanges the operands of the commutative operations that make these registers.
pub fn commute(code: &mut Code, results: &FxHashSet<Reg>) {
    for number in 0..code.blocks.len() {
        for at in 1..code.blocks[number].insts.len() {
            let insts = &code.blocks[number].insts;
            if let Some((to, [first, second])) = commutative(code, &insts[at - 1], &insts[at])
                && results.contains(&to)
            {
                let insts = &mut code.blocks[number].insts;
                (insts[at - 1].real.src, insts[at - 1].real.size) = (Some(Operand::Reg(second)), insts[at].real.size);
                insts[at].real.src = Some(Operand::Reg(first));
            }
        }
    }
}

impl Allocation<'_> {
    /// Gives the results for which it has called [`commute`].
    pub(super) fn coalesce(&mut self) -> FxHashSet<Reg> {
        let (Liveness { mut intervals, starts }, Costs(mut costs)) =
            (Liveness::of(self.code), Costs::of(self, |_| true));
        let (mut copies, mut operations) = (Vec::new(), Vec::new());
        for (block, start) in self.code.blocks.iter().zip(starts) {
            for ((at, inst), point) in block.insts.iter().enumerate().zip((start..).step_by(2)) {
                let operation = block.insts.get(at + 1).and_then(|next| commutative(self.code, inst, next));
                if let Some((to, operands)) = operation {
                    // As if one instruction read both operands and wrote the result.
                    intervals[to.0 as usize].postpone(point + 1, point + 3);
                    intervals[operands[0].0 as usize].prolong(point + 1, point + 3);
                    copies.extend(operands.map(|from| (from, to, self.weight(block), true)));
                    operations.push((to, operands[1]));
                } else if let Some((from, to)) = inst.as_copy()
                    && is_variable(self.code, from)
                    && is_variable(self.code, to)
                {
                    copies.push((from, to, self.weight(block), false));
                }
            }
        }
        let rank = |copy: &(Reg, Reg, f32, bool)| if copy.3 { COMMUTATIVE_RANK * copy.2 } else { copy.2 };
        copies.sort_by(|a, b| rank(b).total_cmp(&rank(a)));
        let mut sets = Partition::new(intervals.len());
        for (from, to, frequency, _) in copies {
            let [a, b] = [from, to].map(|reg| sets.leader(reg.0 as usize));
            let (data, address) = (costs[a].data + costs[b].data, costs[a].address + costs[b].address);
            let apart = costs[a].in_register() + costs[b].in_register() + 4.0 * frequency;
            if a != b && data.min(address) <= apart + apart.abs() * 0.0001 && !intervals[a].overlaps(&intervals[b]) {
                let absorbed = std::mem::take(&mut intervals[b]);
                intervals[a].absorb(&absorbed);
                (costs[a].data, costs[a].address) = (data, address);
                sets.join(a, b);
            }
        }
        let mut leader = |reg: Reg| Reg(sets.leader(reg.0 as usize) as u32);
        let commuted =
            operations.into_iter().filter(|&(to, second)| leader(to) == leader(second)).map(|it| it.0).collect();
        commute(self.code, &commuted);
        for block in &mut self.code.blocks {
            block.insts.retain_mut(|inst| {
                inst.visit_registers(|reg, _| *reg = leader(*reg));
                inst.as_copy().is_none_or(|(from, to)| from != to)
            });
        }
        commuted
    }
}
