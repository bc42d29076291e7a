//! Loads and stores.

use mega_isa::Size;

use super::objects::Pointee;
use super::vector::lanes_of;
use super::{Int, Limbs, Lowering};
use crate::analysis::Range;
use crate::error::Result;
use crate::ir::{Access, Constant, Op, Value};
use crate::llvm::{Operand, Type};

/// Where an access goes, and how it may be made.
#[derive(Clone, Copy)]
pub struct Place {
    pub address: Value,
    /// Whether the address is even; `None` if that is not known.
    pub even: Option<bool>,
    pub volatile: bool,
    pub pointee: Pointee,
}

impl Place {
    fn access(self, offset: u32, size: Size) -> Access {
        let (object, is_safe) = (self.pointee.object, self.pointee.is_safe(offset, size.bytes()));
        Access { volatile: self.volatile, object, is_safe, ..Access::default() }
    }

    pub fn allows_words_at(self, offset: u32) -> bool {
        self.even == Some(offset.is_multiple_of(2))
    }
}

impl Lowering<'_, '_> {
    pub fn place(&mut self, address: &Operand, align: u32, volatile: bool) -> Result<Place> {
        let (pointee, address) = (self.pointee(address)?, self.scalar(&Type::Ptr, address)?);
        Ok(Place { pointee, ..self.place_at(address, align, volatile) })
    }

    pub fn place_at(&mut self, address: Value, align: u32, volatile: bool) -> Place {
        let even = if align > 1 { Some(true) } else { self.parity(address) };
        Place { address, even, volatile, pointee: Pointee::default() }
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

    pub fn load_scalar(&mut self, place: Place, start: u32, bits: u32) -> Int {
        let mut limbs = Limbs::new();
        for (offset, length) in Self::limb_spans(start, bits) {
            let (limb, size) = self.load_bytes(place, offset, length);
            limbs.insert(0, self.b.extend(false, size, crate::convention::limb_size(bits), limb));
        }
        if bits == 1 || bits.is_multiple_of(8) { Int { bits, limbs } } else { self.wrapped(bits, limbs) }
    }

    /// One to four bytes, as a value of the size that holds them.
    pub fn load_bytes(&mut self, place: Place, offset: u32, length: u32) -> (Value, Size) {
        let size = crate::convention::limb_size(8 * length);
        if length == 1 || length == size.bytes() && place.allows_words_at(offset) {
            let address = self.b.offset(place.address, offset);
            return (self.b.load(size, address, place.access(offset, size)), size);
        }
        let half = if length == 2 { Size::Byte } else { Size::Word };
        let (high, high_size) = self.load_bytes(place, offset, length - half.bytes());
        let (low, _) = self.load_bytes(place, offset + length - half.bytes(), half.bytes());
        let high = self.b.extend(false, high_size, half, high);
        (self.join(half, high, low), size)
    }

    pub fn store_scalar(&mut self, place: Place, start: u32, int: &Int) {
        for ((offset, length), &limb) in Self::limb_spans(start, int.bits).zip(int.limbs.iter().rev()) {
            self.store_bytes(place, offset, length, limb);
        }
    }

    pub fn store_bytes(&mut self, place: Place, offset: u32, length: u32, value: Value) {
        let size = crate::convention::limb_size(8 * length);
        if length == 1 || length == size.bytes() && place.allows_words_at(offset) {
            let address = self.b.offset(place.address, offset);
            return self.b.store(size, value, address, place.access(offset, size));
        }
        let half = if length == 2 { Size::Byte } else { Size::Word };
        let high = self.b.immediate(Op::Rotl, size, value, half.bits() as i32);
        self.store_bytes(place, offset, length - half.bytes(), high);
        self.store_bytes(place, offset + length - half.bytes(), half.bytes(), value);
    }
}
