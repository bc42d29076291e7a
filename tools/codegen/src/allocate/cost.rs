//! What each kind of place costs a virtual register, in cycles.

use mega_isa::{Expr, Index, Operand, Reg, Size};
use smallvec::SmallVec;

use super::{Allocation, Stage};
use crate::ir::Constant;
use crate::machine::{Inst, Side, absolute, as_displaced, displaced, immediate, realise};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    Data,
    Address,
}

impl Class {
    pub fn of(reg: Reg) -> Self {
        if reg.is_data() { Self::Data } else { Self::Address }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Place {
    Register(Class),
    Frame,
    /// Nowhere, as it can be named or made again.
    Constant(Constant),
    /// In whichever class of register suits the instruction.
    Undecided,
}

/// How an instruction gets at its operands.
#[derive(Clone, Copy, Debug)]
pub struct Plan {
    pub cycles: u32,
    /// For each side that is a register, the class of register that it has to go through, if any.
    pub through: [Option<Class>; 2],
}

/// The cycles that move a value between a place and a register of another class.
fn transfer(place: Place, size: Size) -> u32 {
    match place {
        Place::Register(_) | Place::Constant(Constant::Number(-128..=127)) => 4,
        Place::Undecided => 0,
        Place::Frame => {
            if size == Size::Long {
                16
            } else {
                12
            }
        }
        Place::Constant(Constant::Number(_)) if size == Size::Long => 12,
        Place::Constant(_) => 8,
    }
}

/// A constant as an operand of this size.
pub fn as_immediate(constant: Constant, size: Size) -> Option<Operand> {
    match constant {
        Constant::Number(number) => Some(immediate(size.sign_extend(number as u32))),
        Constant::Address(symbol, offset) if size == Size::Long => {
            Some(Operand::Immediate(Expr::address(symbol, offset)))
        }
        _ => None,
    }
}

/// An operand like the one that would be used, and the cycles spent on getting its base and index into registers.
fn sample_memory(operand: Operand, place: &impl Fn(Reg) -> Place) -> (Operand, u32) {
    let base_cycles = |base| match place(base) {
        Place::Register(Class::Address) => 0,
        other => transfer(other, Size::Long),
    };
    match (operand, as_displaced(operand)) {
        (_, Some((base, offset))) => match place(base) {
            Place::Constant(constant) if let Some(memory) = absolute(constant) => (memory, 0),
            _ => (displaced(i32::from(offset != 0), Reg::a(0)), base_cycles(base)),
        },
        (Operand::Indexed(_, base, index), _) => {
            let index_cycles =
                if let Place::Register(_) = place(index.reg) { 0 } else { transfer(place(index.reg), index.size) };
            (
                Operand::Indexed(Expr::number(0), Reg::a(0), Index { reg: Reg::d(0), ..index }),
                base_cycles(base) + index_cycles,
            )
        }
        _ => (operand, 0),
    }
}

type Choices = SmallVec<[(Option<Operand>, u32, Option<Class>); 3]>;

/// The ways to give an instruction one operand: each a sample operand, its extra cycles and what it goes through.
fn choices(inst: &Inst, side: Side, place: &impl Fn(Reg) -> Place) -> Choices {
    let reg = match inst.operand(side) {
        Some(Operand::Reg(reg)) => reg,
        Some(other) => {
            let (sample, cycles) = sample_memory(other, place);
            return [(Some(sample), cycles, None)].into_iter().collect();
        }
        None => return [(None, 0, None)].into_iter().collect(),
    };
    let (role, place) = (inst.role(side), place(reg));
    let sample = |class| Some(Operand::Reg(if class == Class::Data { Reg::d(0) } else { Reg::a(0) }));
    let direct = match place {
        Place::Register(class) => sample(class),
        Place::Frame => Some(displaced(2, Reg::SP)),
        Place::Constant(constant) => as_immediate(constant, role.size).filter(|_| side == Side::Src),
        Place::Undecided => None,
    };
    let moves = (u32::from(role.reads) + u32::from(role.writes)) * transfer(place, role.size);
    let indirect = [Class::Data, Class::Address].into_iter().filter(|&class| place != Place::Register(class));
    direct
        .map(|operand| (Some(operand), 0, None))
        .into_iter()
        .chain(indirect.map(|class| (sample(class), moves, Some(class))))
        .collect()
}

/// The best way to carry out an instruction whose registers are in these places.
pub fn plan(inst: &Inst, place: impl Fn(Reg) -> Place) -> Option<Plan> {
    let [sources, destinations] = [Side::Src, Side::Dst].map(|side| choices(inst, side, &place));
    let is_one_register = inst.real.src == inst.real.dst && matches!(inst.real.dst, Some(Operand::Reg(_)));
    let mut best: Option<Plan> = None;
    for (i, &(src, src_cycles, src_through)) in sources.iter().enumerate() {
        for (j, &(dst, dst_cycles, dst_through)) in destinations.iter().enumerate() {
            let extra = dst_cycles + if is_one_register { 0 } else { src_cycles };
            // No instruction takes under four cycles, and trying one is the slow part.
            if is_one_register && i != j || best.is_some_and(|best| best.cycles <= extra + 4) {
                continue;
            }
            let mut sample = *inst;
            (sample.real.src, sample.real.dst) = (src, dst);
            let Some(real) = realise(&sample) else { continue };
            let plan = Plan { cycles: real.cycles().max + extra, through: [src_through, dst_through] };
            if plan.through == [None; 2] {
                return Some(plan);
            }
            best = best.filter(|best| best.cycles <= plan.cycles).or(Some(plan));
        }
    }
    best
}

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
            for inst in &block.insts {
                let mut regs: SmallVec<[Reg; 4]> = SmallVec::new();
                inst.for_each_register(|reg, _| regs.extend((reg.is_virtual() && !regs.contains(&reg)).then_some(reg)));
                for reg in regs.into_iter().filter(|&reg| allocation.get(reg).stage != Stage::Spilled && is_wanted(reg))
                {
                    allocation.charge(&mut costs[reg.0 as usize], inst, reg, block.frequency);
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
            let plan = plan(inst, |other| if other == reg { own } else { self.known_place(other) });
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
