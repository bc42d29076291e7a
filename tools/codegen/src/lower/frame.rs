//! Gives each `alloca` its place in the frame. Those whose lifetimes never overlap share bytes.

use std::collections::BTreeSet;

use mega_isa::Size;
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::smallvec;

use super::Lowering;
use super::lifetimes::{Lifetimes, Slot};
use super::objects::Pointee;
use crate::error::{Error, Result};
use crate::ir::{Area, Constant, Object, Op, Value};
use crate::llvm::{Body, Kind, Local, Operand};

/// Locals end here, which leaves the rest of a 16-bit displacement for arguments and spills.
const NEAR_LIMIT: u32 = 20 * 1024;
/// The 68000 addresses 16 MiB.
const MAX_FRAME: u32 = 1 << 24;

/// The pointers whose value the program may look at, rather than only read and write through.
fn observed_pointers(body: &Body) -> FxHashSet<Local> {
    let local = |operand: &Operand| if let Operand::Local(local) = *operand { Some(local) } else { None };
    let (mut bases, mut pending) = (FxHashMap::default(), Vec::new());
    for block in &body.blocks {
        for instruction in &block.instructions {
            match &instruction.kind {
                Kind::Address { base, .. } => bases.extend(instruction.result.zip(local(base))),
                Kind::Load { .. } => {}
                Kind::Store { value, .. } => pending.extend(local(&value.operand)),
                Kind::Call(call)
                    if call
                        .name()
                        .is_some_and(|name| name.starts_with("llvm.lifetime.") || name.starts_with("llvm.mem")) => {}
                other => pending.extend(other.operands().into_iter().filter_map(local)),
            }
        }
        if let crate::llvm::Terminator::Return(Some(value)) = &block.terminator {
            pending.extend(local(&value.operand));
        }
    }
    let mut observed = FxHashSet::default();
    while let Some(pointer) = pending.pop() {
        if observed.insert(pointer) {
            pending.extend(bases.get(&pointer));
        }
    }
    observed
}

impl Lowering<'_, '_> {
    pub fn allocate_frame(&mut self, body: &Body) -> Result<()> {
        let mut slots = Vec::new();
        for instruction in body.blocks.iter().flat_map(|block| &block.instructions) {
            if let (Kind::Alloca { size, align }, Some(local)) = (&instruction.kind, instruction.result)
                && !self.tables.contains(local)
            {
                let (length, size) = (*size, (*size).clamp(1, MAX_FRAME).next_multiple_of(2));
                slots.push(Slot { local, length, size, align: *align });
            }
        }
        if slots.iter().any(|slot| slot.align > 2) {
            let observed = observed_pointers(body);
            for slot in &mut slots {
                slot.align = if observed.contains(&slot.local) { slot.align.max(2) } else { 2 };
                slot.size += slot.align - 2;
            }
        }
        slots.sort_by_key(|slot| slot.size);
        let Lifetimes { overlaps, leaders } = Lifetimes::of(body, &slots, &self.tables);
        let mut places: Vec<(Area, u32)> = vec![(Area::Locals, 0); slots.len()];
        // Slots that are always alive come first, so that the others need only keep clear of each other.
        for (number, slot) in slots.iter().enumerate().filter(|(number, _)| !overlaps.contains_key(number)) {
            places[number] = self.reserve(slot.size);
        }
        let floor = self.b.frame;
        for (number, slot) in slots.iter().enumerate() {
            if leaders[number] != number {
                places[number] = places[leaders[number]];
            } else if let Some(others) = overlaps.get(&number) {
                let gap = |area: Area, floor: u32| {
                    let placed = others.iter().filter(|&&other| other < number && places[other].0 == area);
                    let taken: BTreeSet<(u32, u32)> =
                        placed.map(|&other| (places[other].1, slots[other].size)).collect();
                    taken.into_iter().fold(
                        floor,
                        |start, (from, size)| if from < start + slot.size { start.max(from + size) } else { start },
                    )
                };
                let (near, far) = (gap(Area::Locals, floor.locals), gap(Area::Far, floor.far));
                places[number] = self.occupy(near, far, slot.size);
            }
            if self.b.frame.far >= MAX_FRAME {
                return Err(Error::new("its local variables take 16 MiB or more; keep large data in statics"));
            }
            self.locals[slot.local.0 as usize] = Some(smallvec![self.aligned_address(places[number], slot.align)]);
        }
        self.number_objects(&slots, &places);
        Ok(())
    }

    /// Slots that share any bytes count as one object.
    fn number_objects(&mut self, slots: &[Slot], places: &[(Area, u32)]) {
        let mut by_place: Vec<_> = places.iter().zip(slots).collect();
        by_place.sort_by_key(|(place, _)| **place);
        let (mut number, mut end) = (0u16, (Area::Locals, 0));
        for (&(area, start), slot) in by_place {
            number = number.saturating_add(u16::from((area, start) >= end));
            end = end.max((area, start + slot.size));
            self.pointees[slot.local.0 as usize] = Some(Pointee::start_of(Object::Local(number), slot.length, true));
        }
    }

    fn reserve(&mut self, size: u32) -> (Area, u32) {
        self.occupy(self.b.frame.locals, self.b.frame.far, size)
    }

    /// Takes `size` bytes at `near` among the locals if they fit there, else at `far`.
    fn occupy(&mut self, near: u32, far: u32, size: u32) -> (Area, u32) {
        let frame = &mut self.b.frame;
        if near + size <= NEAR_LIMIT {
            frame.locals = frame.locals.max(near + size);
            (Area::Locals, near)
        } else {
            frame.far = frame.far.max(far + size).min(MAX_FRAME);
            (Area::Far, far)
        }
    }

    fn aligned_address(&mut self, (area, offset): (Area, u32), align: u32) -> Value {
        let highest = self.b.constant(Constant::Frame(area, (offset + align.max(2) - 2) as i32));
        if align <= 2 {
            return highest;
        }
        let address = self.b.immediate(Op::And, Size::Long, highest, align.wrapping_neg() as i32);
        self.even.insert(address);
        address
    }

    /// Bytes of the frame that nothing else uses.
    pub fn temporary(&mut self, size: u32, align: u32) -> Value {
        let place = self.reserve(size.min(MAX_FRAME).next_multiple_of(2) + align.max(2) - 2);
        self.aligned_address(place, align)
    }
}
