//! Vectors, as one scalar for each lane.

use mega_isa::Cond;

use super::{Int, Limbs, Lowering, malformed};
use crate::error::Result;
use crate::ir::Op;
use crate::llvm::{Operand, Type, Typed};

/// The lanes of a vector, or a scalar as one lane.
pub fn lanes_of(ty: &Type, limbs: &[crate::ir::Value]) -> Result<Vec<Int>> {
    let bits = ty.lanes().1.bits().ok_or_else(|| malformed("arithmetic on an aggregate"))?;
    Ok(limbs.chunks(bits.div_ceil(32) as usize).map(|limbs| Int { bits, limbs: Limbs::from_slice(limbs) }).collect())
}

pub fn flatten(lanes: impl IntoIterator<Item = Int>) -> Limbs {
    lanes.into_iter().flat_map(|lane| lane.limbs).collect()
}

impl Lowering<'_, '_> {
    pub fn lanes(&mut self, ty: &Type, operand: &Operand) -> Result<Vec<Int>> {
        lanes_of(ty, &self.operand(ty, operand)?)
    }

    /// Combines the lanes of two operands pair by pair.
    pub fn zip_lanes(
        &mut self,
        ty: &Type,
        [a, b]: &[Operand; 2],
        mut combine: impl FnMut(&mut Self, &Int, &Int) -> Result<Int>,
    ) -> Result<Limbs> {
        let (a, b) = (self.lanes(ty, a)?, self.lanes(ty, b)?);
        Ok(flatten(a.iter().zip(&b).map(|(x, y)| combine(self, x, y)).collect::<Result<Vec<_>>>()?))
    }

    /// All the lanes as one integer. The CPU is big-endian, so the first lane is the highest.
    pub fn pack(&mut self, lanes: &[Int]) -> Int {
        let mut whole = lanes[0].clone();
        for lane in &lanes[1..] {
            let [wider, low] = [&whole, lane].map(|int| self.resize(int, whole.bits + lane.bits));
            let raised = self.shift_by(Op::Shl, &wider, lane.bits);
            whole = self.bitwise(Op::Or, &raised, &low);
        }
        whole
    }

    /// The reverse of [`pack`](Self::pack).
    pub fn unpack(&mut self, whole: &Int, ty: &Type) -> Result<Limbs> {
        let (count, lane) = ty.lanes();
        let bits = lane
            .bits()
            .filter(|bits| bits * count == whole.bits)
            .ok_or_else(|| malformed("a bitcast changes the size"))?;
        Ok(flatten((0..count).rev().map(|position| {
            let lowered = self.shift_by(Op::Lshr, whole, position * bits);
            self.resize(&lowered, bits)
        })))
    }

    fn is_lane(&mut self, index: &Int, position: usize) -> crate::ir::Value {
        let (index, position) = (self.resize(index, 32), self.constant(32, &[position as u32]));
        self.compare(Cond::Eq, &index, &position)
    }

    pub fn extract_lane(&mut self, lanes: &[Int], index: &Int) -> Int {
        lanes.iter().enumerate().skip(1).fold(lanes[0].clone(), |found, (position, lane)| {
            let here = self.is_lane(index, position);
            self.choose(here, lane, &found)
        })
    }

    pub fn insert_lane(&mut self, vector: &Typed, new: &Typed, index: &Typed) -> Result<Limbs> {
        let (lanes, new, index) = (self.lanes(&vector.ty, &vector.operand)?, self.int(new)?, self.int(index)?);
        Ok(flatten(lanes.iter().enumerate().map(|(position, old)| {
            let here = self.is_lane(&index, position);
            self.choose(here, &new, old)
        })))
    }

    pub fn shuffle(&mut self, ty: &Type, [first, second]: &[Operand; 2], mask: &Typed) -> Result<Limbs> {
        let lanes = [self.lanes(ty, first)?, self.lanes(ty, second)?].concat();
        Ok(flatten(self.lanes(&mask.ty, &mask.operand)?.iter().map(|index| self.extract_lane(&lanes, index))))
    }
}
