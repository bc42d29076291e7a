//! Dispatches on the kind of instruction.

use mega_isa::Size;
use smallvec::smallvec;

use super::vector::flatten;
use super::{Int, Limbs, Lowering, limb_sizes, malformed};
use crate::error::Result;
use crate::ir::{Op, Value};
use crate::llvm::{BinaryOp, CastOp, Kind, Operand, Predicate, Type, Typed};

/// Which limbs of an aggregate hold the member that a path of indices leads to.
fn member_limbs(mut ty: &Type, path: &[u32]) -> Result<std::ops::Range<usize>> {
    let mut start = 0;
    for &index in path {
        start += ty.members().take(index as usize).map(|(_, member)| member.limb_count()).sum::<usize>();
        ty = ty.members().nth(index as usize).ok_or_else(|| malformed("no such member"))?.1;
    }
    Ok(start..start + ty.limb_count())
}

impl Lowering<'_, '_> {
    pub fn instruction(&mut self, kind: &Kind) -> Result<Limbs> {
        Ok(match kind {
            Kind::Binary(op, ty, operands) => self.binary_lanes(*op, ty, operands)?,
            Kind::Compare(predicate, ty, operands) => self.zip_lanes(ty, operands, |this, a, b| {
                Ok(Int::single(
                    1,
                    match *predicate {
                        Predicate::Int(cond) => this.compare(cond, a, b),
                        Predicate::Float(outcomes) => this.float_compare(outcomes, a, b)?,
                    },
                ))
            })?,
            Kind::Negate(value) => {
                flatten(self.lanes(&value.ty, &value.operand)?.iter().map(|lane| self.float_negate(lane)))
            }
            Kind::Cast(op, from, to) => self.cast(*op, from, to)?,
            Kind::Select(condition, ty, choices) => self.select(condition, ty, choices)?,
            Kind::Freeze(value) => {
                let zero = self.b.number(0);
                self.typed(value)?
                    .into_iter()
                    .map(|limb| if self.b[limb].op == Op::Undefined { zero } else { limb })
                    .collect()
            }
            Kind::Address { base, offset, indices } => smallvec![self.address(base, *offset, indices)?],
            Kind::Load { ty, address, align, volatile, range } => {
                let place = self.place(address, *align, *volatile)?;
                let limbs = self.load(place, ty)?;
                self.promise(ty, &limbs, *range);
                limbs
            }
            Kind::Store { value, address, align, volatile } => {
                let (limbs, place) = (self.typed(value)?, self.place(address, *align, *volatile)?);
                self.store(place, &value.ty, &limbs)?;
                Limbs::new()
            }
            Kind::AtomicUpdate { op, address, value } => self.atomic_update(*op, address, value)?,
            Kind::CompareExchange { address, ty, expected, new } => {
                self.compare_exchange(address, ty, expected, new)?
            }
            Kind::Fence => self.inline(Vec::new(), &[], &[]),
            Kind::ExtractValue(whole, path) => Limbs::from_slice(&self.typed(whole)?[member_limbs(&whole.ty, path)?]),
            Kind::InsertValue(whole, member, path) => {
                let (limbs, within) = (self.typed(whole)?, member_limbs(&whole.ty, path)?);
                [&limbs[..within.start], &self.typed(member)?, &limbs[within.end..]].concat().into()
            }
            Kind::ExtractLane { vector, index } => {
                let (lanes, index) = (self.lanes(&vector.ty, &vector.operand)?, self.int(index)?);
                self.extract_lane(&lanes, &index).limbs
            }
            Kind::InsertLane { vector, lane, index } => self.insert_lane(vector, lane, index)?,
            Kind::Shuffle { ty, vectors, mask } => self.shuffle(ty, vectors, mask)?,
            Kind::Call(call) => self.call(call)?,
            Kind::Phi(..) | Kind::Alloca { .. } => Limbs::new(),
        })
    }

    pub fn binary_lanes(&mut self, op: BinaryOp, ty: &Type, operands: &[Operand; 2]) -> Result<Limbs> {
        self.zip_lanes(ty, operands, |this, a, b| this.binary(op, a, b))
    }

    pub fn binary(&mut self, op: BinaryOp, a: &Int, b: &Int) -> Result<Int> {
        Ok(match op {
            BinaryOp::Add => self.additive(Op::Add, a, b),
            BinaryOp::Sub => self.additive(Op::Sub, a, b),
            BinaryOp::Mul => self.multiply(a, b),
            BinaryOp::UDiv => self.divide(Op::UDiv, a, b)?,
            BinaryOp::SDiv => self.divide(Op::SDiv, a, b)?,
            BinaryOp::URem => self.divide(Op::URem, a, b)?,
            BinaryOp::SRem => self.divide(Op::SRem, a, b)?,
            BinaryOp::Shl => self.shift(Op::Shl, a, b),
            BinaryOp::LShr => self.shift(Op::Lshr, a, b),
            BinaryOp::AShr => self.shift(Op::Ashr, a, b),
            BinaryOp::And => self.bitwise(Op::And, a, b),
            BinaryOp::Or => self.bitwise(Op::Or, a, b),
            BinaryOp::Xor => self.bitwise(Op::Xor, a, b),
            BinaryOp::FAdd => self.float_arithmetic("add", a, b)?,
            BinaryOp::FSub => self.float_arithmetic("sub", a, b)?,
            BinaryOp::FMul => self.float_arithmetic("mul", a, b)?,
            BinaryOp::FDiv => self.float_arithmetic("div", a, b)?,
            BinaryOp::FRem => self.float_function("fmod", &[a, b])?,
        })
    }

    pub fn cast(&mut self, op: CastOp, from: &Typed, to: &Type) -> Result<Limbs> {
        let lanes = self.lanes(&from.ty, &from.operand)?;
        let bits = to.lanes().1.bits().ok_or_else(|| malformed("a cast to an aggregate"))?;
        if op == CastOp::Bitcast && bits != lanes[0].bits {
            let whole = self.pack(&lanes);
            return self.unpack(&whole, to);
        }
        let convert = |lane: &Int| match op {
            CastOp::Resize | CastOp::Bitcast => Ok(self.resize(lane, bits)),
            CastOp::SignExtend => Ok(self.extend(true, lane, bits)),
            CastOp::FloatToFloat => self.float_to_float(lane, bits),
            CastOp::FloatToInt { signed } => self.float_to_int(signed, false, lane, bits),
            CastOp::IntToFloat { signed } => self.int_to_float(signed, lane, bits),
        };
        Ok(flatten(lanes.iter().map(convert).collect::<Result<Vec<_>>>()?))
    }

    fn select(&mut self, condition: &Typed, ty: &Type, [yes, no]: &[Operand; 2]) -> Result<Limbs> {
        let (conditions, yes, no) = (self.typed(condition)?, self.operand(ty, yes)?, self.operand(ty, no)?);
        if conditions.is_empty() {
            return Err(malformed("a select has no condition"));
        }
        let choose = |(index, size)| {
            self.b.select(size, conditions[index * conditions.len() / yes.len()], yes[index], no[index])
        };
        Ok(limb_sizes(ty).enumerate().map(choose).collect())
    }

    fn address(&mut self, base: &Operand, offset: i32, indices: &[(Typed, u32)]) -> Result<Value> {
        let mut address = self.scalar(&Type::Ptr, base)?;
        for (index, stride) in indices {
            let index = self.int(index)?;
            let index = self.extend(true, &index, 32).top();
            let scaled = self.b.immediate(Op::Mul, Size::Long, index, *stride as i32);
            address = self.b.binary(Op::Add, Size::Long, address, scaled);
        }
        Ok(self.b.immediate(Op::Add, Size::Long, address, offset))
    }
}
