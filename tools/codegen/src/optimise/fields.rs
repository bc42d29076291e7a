//! Takes apart the integers into which LLVM packs small arrays and structs. A field is used or stored from where it
//! came, rather than shifted in and out again.

use std::cell::OnceCell;

use mega_isa::Size;
use rustc_hash::FxHashMap;

use crate::analysis::Ranges;
use crate::ir::{BlockId, Builder, Function, Op, Value};

/// Enough for a long that is made of four masked bytes.
const MAX_DEPTH: u32 = 8;
const STORE_CYCLES: u32 = 12;

/// `value >> shift & mask`.
#[derive(Clone, Copy, PartialEq)]
struct Field {
    value: Value,
    shift: u32,
    mask: u32,
    size: Size,
}

impl Field {
    fn whole(value: Value, size: Size) -> Self {
        Self { value, shift: 0, mask: size.mask(), size }
    }

    fn emit(self, b: &mut Builder) -> Value {
        let size = b[self.value].size.max(self.size);
        let shifted = b.immediate(Op::Lshr, size, self.value, self.shift as i32);
        b.immediate(Op::And, self.size, shifted, self.mask as i32)
    }
}

/// A field, and how far into a wider store it goes.
type Piece = (Field, u32);

struct Finder<'f> {
    function: &'f Function,
    uses: Vec<u32>,
    ranges: OnceCell<Ranges>,
    block: BlockId,
}

fn shift_cycles(count: u32) -> u32 {
    match count {
        0 => 0,
        1..16 => 6 + 2 * count,
        _ => 8 + shift_cycles(count % 16),
    }
}

impl Finder<'_> {
    /// The count of a shift or rotation by a constant.
    fn count(&self, value: Value) -> Option<u32> {
        let inst = &self.function[value];
        let is_shift = matches!(inst.op, Op::Shl | Op::Lshr | Op::Rotl);
        let count = self.function.as_number(*inst.args.get(1).filter(|_| is_shift)?, Size::Byte)? as u32;
        (count < inst.size.bits()).then_some(count)
    }

    /// A mask of the bits that can be set.
    fn possible(&self, value: Value, depth: u32) -> u32 {
        let inst = &self.function[value];
        let operand = |index: usize| self.possible(inst.args[index], depth - 1);
        let bits = match (inst.op, self.count(value)) {
            (Op::Or, _) if depth > 0 => operand(0) | operand(1),
            (Op::Shl, Some(count)) if depth > 0 => operand(0) << count,
            (Op::Param, _) => {
                let ranges = self.ranges.get_or_init(|| Ranges::of(self.function));
                ranges.at(self.function, value, inst.size, self.block).possible_bits()
            }
            _ => self.function.possible_bits(value),
        };
        bits | !inst.size.mask()
    }

    /// The same bits, in an operand of the field's value.
    fn earlier(&self, field: Field) -> Option<Field> {
        let inst = &self.function[field.value];
        let within = |value: Value, shift: u32, bits: u32| {
            let fits = shift + field.size.bits() <= bits.min(self.function[value].size.bits());
            fits.then_some(Field { value, shift, ..field })
        };
        let (&first, bits) = (inst.args.first()?, inst.size.bits());
        within(field.value, field.shift, bits)?;
        match (inst.op, self.count(field.value)) {
            (Op::Zext(from) | Op::Sext(from), _) => within(first, field.shift, from.bits()),
            (Op::Shl, Some(count)) => within(first, field.shift.checked_sub(count)?, bits),
            (Op::Lshr, Some(count)) => within(first, field.shift + count, bits),
            (Op::Rotl, Some(count)) => within(first, (field.shift + bits - count) % bits, bits),
            (Op::And, _) => {
                let mask = field.mask & (self.function.as_number(inst.args[1], inst.size)? as u32 >> field.shift);
                Some(Field { mask, ..within(first, field.shift, bits)? })
            }
            (Op::Or, _) => {
                let is_clear =
                    |&side: &usize| self.possible(inst.args[side], MAX_DEPTH) >> field.shift & field.mask == 0;
                within(inst.args[1 - (0..2).find(is_clear)?], field.shift, bits)
            }
            _ => None,
        }
    }

    /// The field and those that it comes from.
    fn history(&self, field: Field) -> impl Iterator<Item = Field> {
        std::iter::successors(Some(field), |&field| self.earlier(field)).take(2 * MAX_DEPTH as usize)
    }

    /// The cycles of packing that would be saved if `value` lost its one use.
    fn packing_cycles(&self, value: Value, depth: u32) -> u32 {
        let inst = &self.function[value];
        if depth == 0 || self.uses[value.index()] > 1 {
            return 0;
        }
        let operand = |index: usize| self.packing_cycles(inst.args[index], depth - 1);
        let simple = 2 * inst.size.bytes().max(2);
        match (inst.op, self.count(value)) {
            (Op::Or, _) => simple + operand(0) + operand(1),
            (Op::And, _) if self.function.is_floating(inst.args[1]) => 2 * simple + operand(0),
            (Op::Zext(_), _) => 4 + operand(0),
            (_, Some(count)) => shift_cycles(count) + operand(0),
            _ => 0,
        }
    }

    fn cycles(&self, field: Field) -> u32 {
        if self.function.is_floating(field.value) {
            return 4;
        }
        let masking = if field.mask == field.size.mask() { 0 } else { 8 };
        shift_cycles(field.shift) + masking + self.packing_cycles(field.value, MAX_DEPTH)
    }

    fn cheapest(&self, field: Field) -> Field {
        self.history(field).min_by_key(|&field| self.cycles(field)).unwrap_or(field)
    }

    /// The cheapest stores for a field at an even address, and their cycles.
    fn pieces(&self, field: Field, offset: u32, zero: Value) -> (u32, Vec<Piece>) {
        let is_clear = self.possible(field.value, MAX_DEPTH) >> field.shift & field.mask == 0;
        let best = if is_clear { Field::whole(zero, field.size) } else { self.cheapest(field) };
        let whole = (STORE_CYCLES + 4 * u32::from(field.size == Size::Long) + self.cycles(best), vec![(best, offset)]);
        let size = match field.size {
            Size::Byte => return whole,
            Size::Word => Size::Byte,
            Size::Long => Size::Word,
        };
        let half =
            |shift: u32, offset: u32| self.pieces(Field { shift, mask: size.mask(), size, ..field }, offset, zero);
        let (high, low) = (half(field.shift + size.bits(), offset), half(field.shift, offset + size.bytes()));
        if high.0 + low.0 < whole.0 { (high.0 + low.0, [high.1, low.1].concat()) } else { whole }
    }

    /// Where a narrow operand was before it was packed.
    fn unpacked(&self, operand: Value, size: Size) -> Option<Field> {
        let is_packed = |field: &Field| self.function[field.value].op == Op::Or;
        let before = self.history(Field::whole(operand, size)).skip_while(|field| !is_packed(field)).skip(1);
        before.filter(|field| field.shift == 0).last()
    }
}

pub fn run(function: &mut Function) {
    let zero = function.number(0);
    let mut finder = Finder { function, uses: function.use_counts(), ranges: OnceCell::new(), block: BlockId::ENTRY };
    let mut stores: FxHashMap<Value, Vec<Piece>> = FxHashMap::default();
    let mut operands: FxHashMap<Value, Vec<(usize, Field)>> = FxHashMap::default();
    for block in function.block_ids() {
        finder.block = block;
        for &value in &function[block].body {
            let inst = &function[value];
            if matches!(inst.op, Op::Store(access) if access.is_plain())
                && finder.packing_cycles(inst.args[0], MAX_DEPTH) > STORE_CYCLES
            {
                let (_, pieces) = finder.pieces(Field::whole(inst.args[0], inst.size), 0, zero);
                if pieces.len() > 1 {
                    stores.insert(value, pieces);
                    continue;
                }
            }
            for (index, &operand) in inst.args.iter().enumerate() {
                let size = function.operand_size(inst.op, inst.size, index);
                if let Some(field) = (size < Size::Long).then(|| finder.unpacked(operand, size)).flatten() {
                    operands.entry(value).or_default().push((index, field));
                }
            }
        }
    }
    function.rewrite(|b, value| {
        for &(index, field) in operands.get(&value).into_iter().flatten() {
            b[value].args[index] = field.emit(b);
        }
        let (pieces, address) = (stores.get(&value)?, b[value].args[1]);
        let store = |&(field, offset): &Piece| {
            let (part, place) = (field.emit(b), b.offset(address, offset));
            let op = b[value].op;
            b.emit(op, field.size, &[part, place])
        };
        pieces.iter().map(store).last()
    });
}
