//! Loads, stores, copies and atomics.

use mega_isa::{Cond, Expr, Instruction, Item, Opcode, Operand as Ea, Reg, Size};
use smallvec::smallvec;

use super::vector::lanes_of;
use super::{Int, Limbs, Lowering};
use crate::Goal;
use crate::analysis::Range;
use crate::error::Result;
use crate::ir::{Constant, Helper, Op, Value};
use crate::llvm::{AtomicOp, Operand, Type, Typed};

/// Where an access goes, and how it may be made.
#[derive(Clone, Copy)]
pub struct Place {
    address: Value,
    /// Whether the address is even; `None` if that is not known.
    even: Option<bool>,
    volatile: bool,
}

impl Place {
    fn allows_words_at(self, offset: u32) -> bool {
        self.even == Some(offset.is_multiple_of(2))
    }
}

impl Lowering<'_, '_> {
    pub fn place(&mut self, address: &Operand, align: u32, volatile: bool) -> Result<Place> {
        let address = self.scalar(&Type::Ptr, address)?;
        Ok(self.place_at(address, align, volatile))
    }

    pub fn place_at(&mut self, address: Value, align: u32, volatile: bool) -> Place {
        Place { address, even: if align > 1 { Some(true) } else { self.parity(address) }, volatile }
    }

    fn parity(&mut self, address: Value) -> Option<bool> {
        if let Some((base, offset)) = self.b.with_number(address, Op::Add, Size::Long) {
            return self.parity(base).map(|even| even == (offset % 2 == 0));
        }
        let (base, offset) = match self.b.as_constant(address) {
            Some(Constant::Number(offset) | Constant::Frame(_, offset)) => return Some(offset % 2 == 0),
            Some(Constant::Address(symbol, offset)) => (self.b.constant(Constant::Address(symbol, 0)), offset),
            None => (address, 0),
        };
        self.even.contains(&base).then_some(offset % 2 == 0)
    }

    /// Records the range that the front end guarantees of a value.
    pub fn promise(&mut self, ty: &Type, limbs: &[Value], range: Option<(u32, u32)>) {
        let (&[value], Some(range)) = (limbs, if *ty == Type::Int(1) { Some((0, 2)) } else { range }) else { return };
        // Anything else may be shared with places where the promise was not made.
        if matches!(self.b[value].op, Op::Load(_) | Op::Param | Op::Result(_)) {
            let range = Range::half_open(self.b[value].size, range);
            self.b.promised.insert(value, range);
        }
    }

    pub fn load(&mut self, place: Place, ty: &Type) -> Result<Limbs> {
        match ty {
            Type::Vector(count, lane) if lane.bits().is_some_and(|bits| bits % 8 != 0) => {
                let whole = self.load_scalar(place, 0, count * lane.bits().unwrap_or(0));
                self.unpack(&whole, ty)
            }
            _ => Ok(ty
                .scalars()
                .into_iter()
                .flat_map(|(offset, scalar)| self.load_scalar(place, offset, scalar.bits().unwrap_or(0)).limbs)
                .collect()),
        }
    }

    pub fn store(&mut self, place: Place, ty: &Type, mut limbs: &[Value]) -> Result<()> {
        if matches!(ty, Type::Vector(_, lane) if lane.bits().is_some_and(|bits| bits % 8 != 0)) {
            let whole = self.pack(&lanes_of(ty, limbs)?);
            self.store_scalar(place, 0, &whole);
            return Ok(());
        }
        for (offset, scalar) in ty.scalars() {
            let own;
            (own, limbs) = limbs.split_at(scalar.limb_count());
            self.store_scalar(place, offset, &Int { bits: scalar.bits().unwrap_or(0), limbs: Limbs::from_slice(own) });
        }
        Ok(())
    }

    /// The offset and length in bytes of each limb of a scalar, highest limb first.
    fn limb_spans(start: u32, bits: u32) -> impl Iterator<Item = (u32, u32)> {
        let bytes = bits.div_ceil(8);
        (0..bytes.div_ceil(4))
            .rev()
            .map(move |limb| (start + bytes.saturating_sub(4 * limb + 4), (bytes - 4 * limb).min(4)))
    }

    fn load_scalar(&mut self, place: Place, start: u32, bits: u32) -> Int {
        let mut limbs = Limbs::new();
        for (offset, length) in Self::limb_spans(start, bits) {
            let (limb, size) = self.load_bytes(place, offset, length);
            limbs.insert(0, self.b.extend(false, size, crate::convention::limb_size(bits), limb));
        }
        if bits == 1 || bits.is_multiple_of(8) { Int { bits, limbs } } else { self.wrapped(bits, limbs) }
    }

    /// One to four bytes, as a value of the size that holds them.
    fn load_bytes(&mut self, place: Place, offset: u32, length: u32) -> (Value, Size) {
        let size = crate::convention::limb_size(8 * length);
        if length == 1 || length == size.bytes() && place.allows_words_at(offset) {
            let address = self.b.offset(place.address, offset);
            return (self.b.load(size, address, place.volatile), size);
        }
        let half = if length == 2 { Size::Byte } else { Size::Word };
        let (high, high_size) = self.load_bytes(place, offset, length - half.bytes());
        let (low, _) = self.load_bytes(place, offset + length - half.bytes(), half.bytes());
        let high = self.b.extend(false, high_size, half, high);
        (self.join(half, high, low), size)
    }

    fn store_scalar(&mut self, place: Place, start: u32, int: &Int) {
        for ((offset, length), &limb) in Self::limb_spans(start, int.bits).zip(int.limbs.iter().rev()) {
            self.store_bytes(place, offset, length, limb);
        }
    }

    fn store_bytes(&mut self, place: Place, offset: u32, length: u32, value: Value) {
        let size = crate::convention::limb_size(8 * length);
        if length == 1 || length == size.bytes() && place.allows_words_at(offset) {
            let address = self.b.offset(place.address, offset);
            return self.b.store(size, value, address, place.volatile);
        }
        let half = if length == 2 { Size::Byte } else { Size::Word };
        let high = self.b.immediate(Op::Rotl, size, value, half.bits() as i32);
        self.store_bytes(place, offset, length - half.bytes(), high);
        self.store_bytes(place, offset + length - half.bytes(), half.bytes(), value);
    }

    /// The accesses that cover `length` bytes at all of `places`, unless a helper is the better way.
    fn inline_pieces(&self, length: Value, places: &[Place], most: usize) -> Option<Vec<(u32, Size)>> {
        let length = self.b.as_number(length, Size::Long)? as u32;
        let most = if places.iter().any(|place| place.volatile) { most.max(64) } else { most };
        let (mut pieces, mut offset) = (Vec::new(), 0);
        while offset < length && pieces.len() < most {
            let words = places.iter().all(|place| place.allows_words_at(offset));
            let size = [Size::Long, Size::Word]
                .into_iter()
                .find(|size| words && size.bytes() <= length - offset)
                .unwrap_or(Size::Byte);
            pieces.push((offset, size));
            offset += size.bytes();
        }
        (offset == length).then_some(pieces)
    }

    /// `Helper::Memcpy` or `Helper::Memmove`.
    pub fn copy(&mut self, helper: Helper, to: Place, from: Place, length: Value) {
        let most = if self.goal == Goal::Speed && helper == Helper::Memcpy { 8 } else { 3 };
        let Some(pieces) = self.inline_pieces(length, &[to, from], most) else {
            self.b.emit(Op::Helper(helper), Size::Long, &[to.address, from.address, length]);
            return;
        };
        // Bytes that may overlap are all read before any is written.
        for group in pieces.chunks(if helper == Helper::Memcpy { 1 } else { pieces.len().max(1) }) {
            let values: Vec<Value> =
                group.iter().map(|&(offset, size)| self.load_bytes(from, offset, size.bytes()).0).collect();
            for (&(offset, size), value) in group.iter().zip(values) {
                self.store_bytes(to, offset, size.bytes(), value);
            }
        }
    }

    pub fn fill(&mut self, to: Place, byte: Value, length: Value) {
        let number = self.b.as_number(byte, Size::Byte);
        let place = Place { even: to.even.filter(|_| number.is_some()), ..to };
        let Some(pieces) = self.inline_pieces(length, &[place], if self.goal == Goal::Speed { 10 } else { 3 }) else {
            self.b.emit(Op::Helper(Helper::Memset), Size::Long, &[to.address, byte, length]);
            return;
        };
        let pattern = number.map_or(byte, |number| self.b.number(i32::from_ne_bytes([number as u8; 4])));
        for (offset, size) in pieces {
            self.store_bytes(place, offset, size.bytes(), pattern);
        }
    }

    /// Replaces a scalar in memory with interrupts masked, and gives what was there.
    fn atomically(
        &mut self,
        address: &Operand,
        bits: u32,
        update: impl FnOnce(&mut Self, &Int) -> Result<Int>,
    ) -> Result<Int> {
        let (place, d0) = (self.place(address, 2, false)?, Reg::d(0));
        let step = |opcode, src, dst| Item::Instruction(Instruction::binary(opcode, Size::Word, src, dst));
        let mask = vec![
            step(Opcode::Move, Ea::Sr, Ea::Reg(d0)),
            step(Opcode::Or, Ea::Immediate(Expr::number(0x0700)), Ea::Sr),
        ];
        let status = self.inline(mask, &[], &[(d0, Size::Word)])[0];
        let old = self.load_scalar(place, 0, bits);
        let new = update(self, &old)?;
        self.store_scalar(place, 0, &new);
        self.inline(vec![step(Opcode::Move, Ea::Reg(d0), Ea::Sr)], &[(d0, Size::Word, status)], &[]);
        Ok(old)
    }

    pub fn atomic_update(&mut self, op: AtomicOp, address: &Operand, value: &Typed) -> Result<Limbs> {
        let value = self.int(value)?;
        let old = self.atomically(address, value.bits, |this, old| match op {
            AtomicOp::Exchange => Ok(value.clone()),
            AtomicOp::Binary(op) => this.binary(op, old, &value),
            AtomicOp::Nand => {
                let both = this.bitwise(Op::And, old, &value);
                Ok(this.not(&both))
            }
            AtomicOp::KeepIf(cond) => Ok(this.keep_if(cond, old, &value)),
        })?;
        Ok(old.limbs)
    }

    pub fn compare_exchange(
        &mut self,
        address: &Operand,
        ty: &Type,
        expected: &Operand,
        new: &Operand,
    ) -> Result<Limbs> {
        let (expected, new) = (self.lanes(ty, expected)?.remove(0), self.lanes(ty, new)?.remove(0));
        let old = self.atomically(address, new.bits, |this, old| {
            let matches = this.compare(Cond::Eq, old, &expected);
            Ok(this.choose(matches, &new, old))
        })?;
        let matched: Limbs = smallvec![self.compare(Cond::Eq, &old, &expected)];
        Ok([old.limbs, matched].concat().into())
    }
}
