//! Puts real registers and places in the frame where the virtual registers were.

use std::collections::BTreeMap;

use mega_isa::{Opcode, Operand, Reg, Size};

use super::check::{self, Holder};
use super::liveness::Interval;
use super::{Allocation, Liveness, Stage, Virtual};
use crate::error::{Error, Result};
use crate::machine::{Code, FAR, FIRST_VIRTUAL, INCOMING, Inst, Kind, Side, displaced, realise};

/// What a 16-bit displacement reaches, less the saved registers and the arguments that are read in place.
const NEAR_BYTES: u32 = 0x8000 - 1100;

impl Allocation<'_> {
    /// First checks the allocation against the `selected` code, if that is given.
    pub(super) fn rewrite(&mut self, registers: &[Option<Reg>], selected: Option<&Code>) -> Result<()> {
        let slots = self.choose_slots()?;
        if let Some(selected) = selected {
            let home = |reg: Reg| match self.get(reg) {
                Virtual { stage: Stage::Spilled, family } => {
                    slots.get(&family).map_or(Holder::Lost, |&end| Holder::Slot(end))
                }
                _ => Holder::Register(registers[reg.0 as usize].unwrap_or(reg)),
            };
            check::run(selected, self.code, &home)
                .map_err(|fault| Error::internal(format_args!("after register allocation, {fault}")))?;
        }
        for block in 0..self.code.blocks.len() {
            let mut insts = std::mem::take(&mut self.code.blocks[block].insts);
            insts.retain(|inst| inst.kind != Kind::Undefined);
            for inst in &mut insts {
                for side in [Side::Src, Side::Dst] {
                    if let Some(Operand::Reg(reg)) = inst.operand(side).filter(|_| !slots.is_empty())
                        && self.get(reg).stage == Stage::Spilled
                    {
                        // Values sit at the end of their slots, so that a narrower access finds the low part.
                        let size = if side == Side::Src { inst.role(side).size } else { inst.real.size };
                        *inst.operand_mut(side) =
                            Some(displaced((slots[&self.get(reg).family] - size.bytes()) as i32, Reg::SP));
                    }
                }
                inst.visit_registers(|reg, _| *reg = registers[reg.0 as usize].unwrap_or(*reg));
                *inst = with_real_form(*inst)
                    .ok_or_else(|| Error::internal(format_args!("no instruction does {inst:?}")))?;
            }
            insts.retain(|inst| inst.as_copy().is_none_or(|(from, to)| from != to));
            self.code.blocks[block].insts = insts;
        }
        Ok(())
    }

    /// For each spilled family, where its slot ends. Families that are never alive together share one.
    fn choose_slots(&mut self) -> Result<BTreeMap<Reg, u32>> {
        let is_in_frame = |&reg: &Reg| self.get(reg).stage == Stage::Spilled && !self.code.constants.contains_key(&reg);
        let spilled: Vec<Reg> = (FIRST_VIRTUAL..self.code.register_count).map(Reg).filter(is_in_frame).collect();
        let mut families: BTreeMap<Reg, Interval> = BTreeMap::new();
        if !spilled.is_empty() {
            let liveness = Liveness::of(self.code);
            spilled
                .into_iter()
                .filter(|&reg| !liveness.get(reg).0.is_empty())
                .for_each(|reg| families.entry(self.get(reg).family).or_default().absorb(liveness.get(reg)));
        }
        let (start, mut slots) =
            (self.code.frame.outgoing.saturating_add(self.code.frame.locals), Vec::<Interval>::new());
        let mut ends = BTreeMap::new();
        for (family, interval) in families {
            let slot = slots.iter().position(|taken| !taken.overlaps(&interval)).unwrap_or(slots.len());
            slots.resize_with(slots.len().max(slot + 1), Interval::default);
            slots[slot].absorb(&interval);
            ends.insert(family, start + Size::Long.bytes() * (slot as u32 + 1));
        }
        self.code.spill_bytes = Size::Long.bytes() * slots.len() as u32;
        if start.saturating_add(self.code.spill_bytes) > NEAR_BYTES {
            return Err(Error::new(
                "its arguments and temporary values take over 10 KiB; pass large values by reference",
            ));
        }
        Ok(ends)
    }
}

/// [`realise`], for an instruction that may point into a part of the frame whose distance is not known yet.
fn with_real_form(inst: Inst) -> Option<Inst> {
    let mut sample = inst;
    let is_pending = |side| matches!(inst.operand(side), Some(Operand::Displaced(_, FAR | INCOMING)));
    let is_lea = |side| side == Side::Src && inst.real.opcode == Opcode::Lea;
    let pending = [Side::Src, Side::Dst].into_iter().filter(|&side| is_pending(side) || is_lea(side));
    pending.clone().for_each(|side| *sample.operand_mut(side) = Some(displaced(2, Reg::SP)));
    sample.real = realise(&sample)?;
    if (inst.real.opcode, sample.real.opcode) == (Opcode::Ext, Opcode::Move) {
        sample.kind = Kind::Address;
    }
    if inst.kind == Kind::Update {
        sample.kind = Kind::Plain;
    }
    pending.for_each(|side| *sample.operand_mut(side) = inst.operand(side));
    Some(sample)
}
