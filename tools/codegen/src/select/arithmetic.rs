//! Arithmetic, logic, shifts and extensions. Each copies an operand to the result's register and works on it there.

use mega_isa::{Opcode, Operand, Reg, Size};

use super::Selector;
use crate::analysis::{Cfg, Location};
use crate::ir::{Constant, Op, Value};
use crate::machine::{Inst, Kind, immediate};
use crate::optimise::demanded_bits;

/// The opcode of an operation that can also work on memory.
pub fn opcode(op: Op) -> Option<Opcode> {
    Some(match op {
        Op::Add => Opcode::Add,
        Op::Sub => Opcode::Sub,
        Op::And => Opcode::And,
        Op::Or => Opcode::Or,
        Op::Xor => Opcode::Eor,
        _ => return None,
    })
}

impl Selector<'_> {
    /// `None` for an operation that earlier passes should have replaced.
    pub fn arithmetic(&mut self, value: Value) -> Option<()> {
        let (inst, to) = (&self.function[value], self.register(value));
        let size = inst.size;
        match (inst.op, &inst.args[..]) {
            (Op::Zext(from), &[source]) => self.zero_extend(from, size, source, to),
            (Op::Sext(from), &[source]) => {
                self.assign(from, source, to);
                [Size::Word, Size::Long]
                    .into_iter()
                    .filter(|&step| from < step && step <= size)
                    .for_each(|step| self.emit_unary(Opcode::Ext, step, to));
            }
            (Op::Compare(..), _) => {
                self.set_if(value, to);
                self.emit_unary(Opcode::Neg, Size::Byte, to);
            }
            (Op::Mul, &[left, right]) if size != Size::Long => self.low_product(left, right, to),
            (Op::Mulu, &[left, right]) => self.two_address(Opcode::Mulu, Size::Word, true, left, right, to),
            (Op::Muls, &[left, right]) => self.two_address(Opcode::Muls, Size::Word, true, left, right, to),
            (Op::Divu | Op::Divs, &[dividend, divisor]) => {
                self.assign(Size::Long, dividend, to);
                let divisor = self.source(divisor, Size::Word);
                self.emit(if inst.op == Op::Divu { Opcode::Divu } else { Opcode::Divs }, Size::Word, divisor, to);
            }
            (Op::Shl | Op::Lshr | Op::Ashr | Op::Rotl, &[source, count]) => {
                self.shift(inst.op, size, source, count, to);
                let demanded = || self.demanded.get_or_init(|| demanded_bits(self.function, &Cfg::of(self.function)));
                let is_by_byte = size == Size::Word && self.function.as_number(count, Size::Byte) == Some(8);
                if is_by_byte && inst.op != Op::Shl && demanded()[value.index()] <= 0xFF {
                    self.mark(Kind::LowByte);
                }
            }
            (op, &[left, right]) => {
                let opcode = opcode(op)?;
                if self.special_form(value, left, right, to).is_none() {
                    self.two_address(opcode, size, op.is_commutative(), left, right, to);
                    if self.is_tested_update(value) {
                        self.mark(Kind::Update);
                    }
                }
            }
            _ => return None,
        }
        Some(())
    }

    /// Either multiplication gives the low word. `MULU` takes two cycles for each one in its source, and `MULS` for each
    /// change of bit, so that is the one for a factor that may be negative.
    fn low_product(&mut self, left: Value, right: Value, to: Reg) {
        let is_negative = match self.function.as_number(right, Size::Word) {
            Some(factor) => factor < 0,
            None => [left, right].iter().any(|&factor| self.range(factor, Size::Word, self.block).bounds(true).0 < 0),
        };
        self.two_address(if is_negative { Opcode::Muls } else { Opcode::Mulu }, Size::Word, true, left, right, to);
    }

    /// Whether a sum is stored where its first operand came from, and then tested against zero.
    fn is_tested_update(&self, sum: Value) -> bool {
        let (function, block) = (self.function, &self.function[self.block]);
        let (Op::Add | Op::Sub, size, Some(from)) =
            (function[sum].op, function[sum].size, Location::of(function, function[sum].args[0]))
        else {
            return false;
        };
        let stores_it = |&store: &Value| {
            function[store].args.first() == Some(&sum)
                && Location::of(function, store).is_some_and(|to| to.is_same_as(&from))
        };
        matches!(block.exit.args[..], [tested, zero] if tested == sum && function.as_number(zero, size) == Some(0))
            && block.body[self.position..].iter().any(stores_it)
    }

    fn two_address(&mut self, opcode: Opcode, size: Size, commutes: bool, left: Value, right: Value, to: Reg) {
        // The better operand to overwrite: one that dies, above all a loop's variable; else one that is loaded anyway.
        let merit = |value: Value| match self.function[value].op {
            _ if self.can_fold_load(value, size) => 2,
            Op::Constant(Constant::Number(_)) => -1,
            Op::Constant(_) => 1,
            op if self.dies_here(value) => 3 + i32::from(op == Op::Param) + i32::from(self.is_carried[value.index()]),
            _ => 0,
        };
        let (first, second) = if commutes && merit(right) > merit(left) { (right, left) } else { (left, right) };
        self.assign(size, first, to);
        let source = match opcode {
            _ if first == second => Operand::Reg(to),
            _ if opcode == Opcode::Eor || self.function.is_floating(second) => {
                self.quick_or_register(opcode, second, size)
            }
            _ => self.source(second, size),
        };
        self.emit(opcode, size, source, to);
    }

    fn special_form(&mut self, value: Value, left: Value, right: Value, to: Reg) -> Option<()> {
        let function = self.function;
        let (op, size) = (function[value].op, function[value].size);
        match (op, function.as_number(right, size)) {
            (Op::Sub, _) if function.as_number(left, size) == Some(0) => {
                if size == Size::Byte && matches!(function[right].op, Op::Compare(..)) && self.is_only_for_here(right) {
                    self.set_if(right, to);
                } else {
                    self.assign(size, right, to);
                    self.emit_unary(Opcode::Neg, size, to);
                }
            }
            (Op::Sub, _)
                if function.as_number(left, size).is_some()
                    && self.dies_here(right)
                    && !self.can_fold_load(right, size) =>
            {
                self.assign(size, right, to);
                self.emit_unary(Opcode::Neg, size, to);
                let addend = self.quick_or_register(Opcode::Add, left, size);
                self.emit(Opcode::Add, size, addend, to);
            }
            (Op::Xor, Some(-1)) => {
                self.assign(size, left, to);
                self.emit_unary(Opcode::Not, size, to);
            }
            (Op::And, Some(0..=127)) if size == Size::Long => {
                self.assign(size, right, to);
                self.merge(Opcode::And, Size::Word, left, to);
            }
            (Op::And, Some(-0x1_0000)) if size == Size::Long => {
                self.assign(size, left, to);
                self.clear_low_word(to);
            }
            (Op::And, Some(-0x1_0000..=-1)) | (Op::Or | Op::Xor, Some(0..=0xFFFF)) if size == Size::Long => {
                self.assign(size, left, to);
                self.merge(opcode(op)?, Size::Word, right, to);
            }
            (Op::Or, None) => {
                [(left, right), (right, left)].into_iter().find_map(|(high, low)| self.join(size, high, low, to))?
            }
            (Op::Add, None)
                if self.is_base[value.index()]
                    && function.is_floating(left)
                    && !matches!(function[right].op, Op::Sext(_)) =>
            {
                self.two_address(Opcode::Add, size, false, left, right, to);
            }
            (Op::Add, None) if size == Size::Long => {
                let is_word = |part: Value| function[part].op == Op::Sext(Size::Word) && function[part].size == size;
                let (pointer, distance) =
                    [(left, right), (right, left)].into_iter().find(|&(_, part)| is_word(part))?;
                (self.is_base[value.index()] || function.is_floating(pointer)).then_some(())?;
                self.assign(size, pointer, to);
                let word = function[distance].args[0];
                let word = if self.is_only_for_here(distance) {
                    self.source(word, Size::Word)
                } else {
                    Operand::Reg(self.in_register(word, Size::Word))
                };
                self.emit(Opcode::Add, Size::Word, word, to);
                self.mark(Kind::Address);
            }
            _ => return None,
        }
        Some(())
    }

    /// Works on the low part of `to` and keeps the rest.
    fn merge(&mut self, opcode: Opcode, size: Size, value: Value, to: Reg) {
        let source = self.source(value, size);
        self.emit(opcode, size, source, to);
        self.mark(Kind::Merge);
    }

    /// `high | low`, where `low` is a zero-extended part that `high` leaves clear.
    fn join(&mut self, size: Size, high: Value, low: Value, to: Reg) -> Option<()> {
        let function = self.function;
        let (Op::Zext(part) | Op::Sext(part)) = function[low].op else { return None };
        (function.possible_bits(low) & size.mask() <= part.mask()).then_some(())?;
        (function[low].size >= size
            && part < size
            && function.possible_bits(high) & part.mask() == 0
            && self.is_only_for_here(low))
        .then_some(())?;
        match function.with_number(high, Op::Shl, Size::Long) {
            Some((word, 16)) if part == Size::Word && self.is_only_for_here(high) => {
                self.assign(Size::Word, word, to);
                self.emit_unary(Opcode::Swap, Size::Long, to);
            }
            _ => self.assign(size, high, to),
        }
        self.merge(Opcode::Move, part, function[low].args[0], to);
        Some(())
    }

    fn clear_low_word(&mut self, reg: Reg) {
        self.emit_unary(Opcode::Clr, Size::Word, reg);
        self.mark(Kind::Merge);
    }

    fn zero_extend(&mut self, from: Size, size: Size, source: Value, to: Reg) {
        match self.function.with_number(source, Op::Rotl, Size::Long) {
            Some((long, 16)) if from == Size::Word && self.is_only_for_here(source) => {
                self.assign(Size::Long, long, to);
                self.clear_low_word(to);
                self.emit_unary(Opcode::Swap, Size::Long, to);
            }
            _ if size == Size::Word && self.dies_here(source) && !self.can_fold_load(source, from) => {
                self.assign(from, source, to);
                let mask = self.constant_register(Constant::Number(0xFF), size);
                self.emit(Opcode::And, size, Operand::Reg(mask), to);
            }
            _ => {
                // Only a data register can merge, and the result may be better off in an address register.
                let extended = self.code.new_register();
                self.emit(Opcode::Move, Size::Long, immediate(0), extended);
                self.merge(Opcode::Move, from, source, extended);
                self.out.push(Inst::copy(size, extended, to));
            }
        }
    }

    fn shift(&mut self, op: Op, size: Size, source: Value, count: Value, to: Reg) {
        let opcode = match op {
            Op::Shl => Opcode::Lsl,
            Op::Lshr => Opcode::Lsr,
            Op::Ashr => Opcode::Asr,
            _ => Opcode::Rol,
        };
        let (bits, places, itself) = (size.bits() as i32, self.function.as_number(count, Size::Byte), Operand::Reg(to));
        let inner = &self.function[source];
        if let (Op::Shl, Size::Long, Some(places @ 9..16), Op::Sext(Size::Word) | Op::Zext(Size::Word)) =
            (op, size.min(inner.size), places, inner.op)
            && self.is_only_for_here(source)
        {
            self.assign(Size::Word, inner.args[0], to);
            self.emit_unary(Opcode::Swap, size, to);
            self.clear_low_word(to);
            let back = if inner.op == Op::Sext(Size::Word) { Opcode::Asr } else { Opcode::Lsr };
            return self.emit(back, size, immediate(16 - places), to);
        }
        self.assign(if (op, size, places) == (Op::Shl, Size::Long, Some(16)) { Size::Word } else { size }, source, to);
        match (op, size, places) {
            (Op::Shl, _, Some(1)) => self.emit(Opcode::Add, size, itself, to),
            (Op::Shl, Size::Byte | Size::Word, Some(2)) => {
                (0..2).for_each(|_| self.emit(Opcode::Add, size, itself, to))
            }
            (Op::Shl, Size::Long, Some(16)) => {
                self.emit_unary(Opcode::Swap, size, to);
                self.clear_low_word(to);
            }
            (Op::Ashr, _, Some(places)) if places == bits - 1 => {
                self.emit(Opcode::Add, size, itself, to);
                self.mark(Kind::Carry);
                self.emit(Opcode::Subx, size, itself, to);
            }
            (Op::Rotl, _, Some(places)) => self.rotate(size, places.rem_euclid(bits), to),
            (_, _, Some(places @ 1..=8)) => self.emit(opcode, size, immediate(places), to),
            _ => {
                let count = self.in_register(count, Size::Byte);
                self.emit(opcode, size, Operand::Reg(count), to);
            }
        }
    }

    fn rotate(&mut self, size: Size, mut left: i32, reg: Reg) {
        let bits = size.bits() as i32;
        if size == Size::Long && (9..24).contains(&left) {
            self.emit_unary(Opcode::Swap, size, reg);
            left = (left + 16) % bits;
        }
        match left {
            0 => {}
            _ if left <= bits / 2 => self.emit(Opcode::Rol, size, immediate(left), reg),
            _ => self.emit(Opcode::Ror, size, immediate(bits - left), reg),
        }
    }

    /// Moves leave the X flag alone, so whatever the allocator puts between the steps is harmless.
    pub fn carry_chain(&mut self, value: Value) {
        let (inst, first) = (&self.function[value], self.first_result(value));
        let opcodes = if inst.op == Op::AddWide { [Opcode::Add, Opcode::Addx] } else { [Opcode::Sub, Opcode::Subx] };
        let (left, right) = inst.args.split_at(inst.args.len() / 2);
        for (index, (&left, &right)) in left.iter().zip(right).enumerate() {
            let to = Reg(first.0 + index as u32);
            self.assign(Size::Long, left, to);
            let source = if index == 0 {
                self.source(right, Size::Long)
            } else {
                Operand::Reg(self.in_register(right, Size::Long))
            };
            self.emit(opcodes[index.min(1)], Size::Long, source, to);
            self.mark(Kind::Carry);
        }
    }
}
