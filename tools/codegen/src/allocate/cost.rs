//! What each kind of place costs a virtual register, in cycles.

use mega_isa::{Operand, Reg};
use smallvec::SmallVec;

use super::plan::Place;
use super::{Allocation, Class, Stage};
use crate::Goal;
use crate::ir::BlockId;
use crate::machine::{Block, Inst, Side};

#[derive(Clone, Debug, Default)]
pub struct Cost {
    pub data: f32,
    pub address: f32,
    /// In the frame, or for a constant nowhere.
    pub homeless: f32,
    /// The registers that it is copied to or from, each with the cycles that sharing would save.
    pub partners: SmallVec<[(Reg, f32); 2]>,
}

impl Cost {
    pub fn of(&self, class: Class) -> f32 {
        if class == Class::Data { self.data } else { self.address }
    }

    pub fn in_register(&self) -> f32 {
        self.data.min(self.address)
    }
}

/// Indexed by register number.
pub struct Costs(pub Vec<Cost>);

impl Costs {
    pub(super) fn of(allocation: &Allocation, is_wanted: impl Fn(Reg) -> bool) -> Self {
        let mut costs = vec![Cost::default(); allocation.virtuals.len()];
        for block in &allocation.code.blocks {
            let weight = allocation.weight(block);
            if let Some(Operand::Reg(counter)) = block.countdown() {
                // `DBRA` takes the place of the step and the comparison, and a step in memory that of the comparison.
                costs[counter.0 as usize].data -= 12.0 * weight;
                costs[counter.0 as usize].homeless -= 16.0 * weight;
            }
            for inst in &block.insts {
                let mut regs: SmallVec<[Reg; 4]> = SmallVec::new();
                inst.for_each_register(|reg, _| regs.extend((reg.is_virtual() && !regs.contains(&reg)).then_some(reg)));
                for reg in regs.into_iter().filter(|&reg| allocation.get(reg).stage != Stage::Spilled && is_wanted(reg))
                {
                    allocation.charge(&mut costs[reg.0 as usize], inst, reg, weight);
                }
            }
        }
        Self(costs)
    }

    pub fn get(&self, reg: Reg) -> &Cost {
        &self.0[reg.0 as usize]
    }
}

impl Allocation<'_> {
    /// How much a block's cycles count. Each word of an instruction takes four, so they stand for bytes as well.
    pub(super) fn weight(&self, block: &Block) -> f32 {
        if self.goal == Goal::Speed { block.frequency } else { block.frequency.max(1.0).powf(0.05) }
    }

    /// How often the header of a block's loop runs, or else the entry.
    pub(super) fn turns_around(&self, block: usize) -> f32 {
        let header = self.loops.innermost(BlockId(block as u32)).map_or(0, |id| self.loops.all[id].header.index());
        self.code.blocks[header].frequency
    }

    /// Where a register is, as far as that is settled.
    pub(super) fn known_place(&self, reg: Reg) -> Place {
        match self.get(reg).stage {
            _ if reg.0 < crate::machine::FIRST_VIRTUAL => Place::Register(Class::of(reg)),
            Stage::Spilled => self.code.constants.get(&reg).map_or(Place::Frame, |&constant| Place::Constant(constant)),
            Stage::Temporary(class) => Place::Register(class),
            _ => Place::Undecided,
        }
    }

    fn charge(&self, cost: &mut Cost, inst: &Inst, reg: Reg, frequency: f32) {
        const IMPOSSIBLE: u32 = 1000;
        let partner = inst.as_copy().map(|(from, to)| if from == reg { to } else { from });
        cost.partners.extend(partner.map(|partner| (partner, 4.0 * frequency)));
        if matches!(self.get(reg).stage, Stage::Temporary(_)) {
            return;
        }
        let cycles = |own| {
            let plan = self.planner.plan(inst, |other| if other == reg { own } else { self.known_place(other) });
            frequency * plan.map_or(IMPOSSIBLE, |plan| plan.cycles) as f32
        };
        cost.data += cycles(Place::Register(Class::Data));
        cost.address += cycles(Place::Register(Class::Address));
        let shares_slot =
            |other: Reg| self.get(other).family == self.get(reg).family && self.get(other).stage == Stage::Spilled;
        cost.homeless += match self.code.constants.get(&reg) {
            Some(_) if inst.real.dst == Some(Operand::Reg(reg)) && inst.role(Side::Dst).writes => 0.0,
            Some(&constant) => cycles(Place::Constant(constant)),
            None if partner.is_some_and(shares_slot) => 0.0,
            None => cycles(Place::Frame),
        };
    }
}
