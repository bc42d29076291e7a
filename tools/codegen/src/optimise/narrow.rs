//! Makes each use of a long read only a word where its range allows. `demanded_bits` then narrows what computes it.

use mega_isa::{Cond, Size};

use super::address::set_access;
use super::divide;
use crate::Goal;
use crate::analysis::{Cfg, Frequencies, Loops, Range, Ranges};
use crate::ir::{Access, BlockId, Builder, ExitKind, Function, Op, Value, unsigned};

/// A use this many times rarer than the definition can afford to extend the value itself.
const RARER: f32 = 3.0;

struct Narrower {
    ranges: Ranges,
    frequencies: Frequencies,
    homes: Vec<BlockId>,
    is_pointer: Vec<bool>,
    goal: Goal,
}

pub fn run(function: &mut Function, goal: Goal) {
    let ranges = Ranges::of(function);
    let frequencies = Frequencies::of(function, &ranges.cfg, &Loops::of(function));
    let narrower = Narrower { ranges, frequencies, homes: function.homes(), is_pointer: pointers(function), goal };
    function.block_ids().for_each(|block| narrower.exit(&mut function.append_to(block)));
    function.rewrite(|b, value| narrower.instruction(b, value));
}

/// Whether each value is the base of an access, is a number away from one, or is passed for one.
fn pointers(function: &Function) -> Vec<bool> {
    let mut is_pointer = function.bases();
    for &block in Cfg::of(function).order.iter().rev() {
        for edge in &function[block].exit.edges {
            let passed = edge.args.iter().zip(&function[edge.target].params);
            passed.for_each(|(arg, param)| is_pointer[arg.index()] |= is_pointer[param.index()]);
        }
        for &value in function[block].body.iter().rev() {
            is_pointer[function.without_offset(value).0.index()] |= is_pointer[value.index()];
        }
    }
    is_pointer
}

impl Narrower {
    fn range(&self, b: &Builder, value: Value, size: Size) -> Range {
        self.ranges.at(b, value, size, b.block)
    }

    /// Whether the low word gives the long when extended with its sign, or failing that with zeros.
    fn word_signedness(&self, b: &Builder, value: Value) -> Option<bool> {
        let range = self.range(b, value, Size::Long);
        [true, false].into_iter().find(|&signed| range.fits(Size::Word, signed))
    }

    /// The same long, rebuilt from its low word if this block is much rarer than the one that computes it.
    fn for_rare_use(&self, b: &mut Builder, value: Value) -> Value {
        let is_rare = self
            .homes
            .get(value.index())
            .is_some_and(|&home| self.frequencies.block(b.block) * RARER < self.frequencies.block(home));
        match (is_rare && !b.is_floating(value)).then(|| self.word_signedness(b, value)).flatten() {
            Some(signed) => b.extend(signed, Size::Word, Size::Long, value),
            None => value,
        }
    }

    fn exit(&self, b: &mut Builder) {
        let block = b.block;
        let mut exit = b[block].exit.clone();
        if let ExitKind::Branch(cond, size) = exit.kind {
            let (cond, size) = self.comparison(b, cond, size, &exit.args);
            exit.kind = ExitKind::Branch(cond, size);
        }
        for index in 0..exit.args.len() {
            if b.exit_operand_size(&exit, index) == Size::Long {
                exit.args[index] = self.for_rare_use(b, exit.args[index]);
            }
        }
        for edge in &mut exit.edges {
            for (index, arg) in edge.args.iter_mut().enumerate() {
                if b[b[edge.target].params[index]].size == Size::Long {
                    *arg = self.for_rare_use(b, *arg);
                }
            }
        }
        b[block].exit = exit;
    }

    /// The narrowest comparison worth making that has the same outcome.
    fn comparison(&self, b: &Builder, cond: Cond, size: Size, operands: &[Value]) -> (Cond, Size) {
        use Cond::*;
        let ranges = [0, 1].map(|side| self.range(b, operands[side], size));
        let from_byte =
            operands.iter().any(|&value| matches!(b[value].op, Op::Zext(Size::Byte) | Op::Sext(Size::Byte)));
        for narrow in
            [Size::Byte, Size::Word].into_iter().filter(|&narrow| narrow < size && (from_byte || narrow == Size::Word))
        {
            let fit = |signed| ranges.iter().all(|range| range.fits(narrow, signed));
            let cond = match cond {
                Eq | Ne if ranges[0].union(ranges[1]).span <= narrow.mask() => cond,
                Vs | Vc => break,
                _ if fit(true) => cond,
                _ if fit(false) => unsigned(cond),
                _ => continue,
            };
            return (cond, narrow);
        }
        (cond, size)
    }

    fn instruction(&self, b: &mut Builder, value: Value) -> Option<Value> {
        let (op, size, args) = (b[value].op, b[value].size, b[value].args.clone());
        let replacement = match (op, size, &args[..]) {
            (Op::Compare(cond, size), _, &[left, right]) => {
                let (cond, size) = self.comparison(b, cond, size, &args);
                Some(b.compare(cond, size, left, right))
            }
            (Op::UDiv | Op::URem | Op::SDiv | Op::SRem, _, &[dividend, divisor]) => {
                let [dividend, divisor] =
                    [dividend, divisor].map(|value| divide::Operand { value, range: self.range(b, value, size) });
                Some(divide::expand(b, op, dividend, divisor, self.goal))
            }
            (Op::Mul, Size::Long, &[left, right]) => self.product(b, value, left, right),
            (Op::Shl | Op::Lshr | Op::Ashr, Size::Long, &[source, count]) => self.shift(b, op, source, count),
            // Clearing a register and moving a part into it is quicker than a long mask.
            (Op::And, Size::Long, &[source, mask]) if let Some(mask @ 128..=0xFFFF) = b.as_number(mask, size) => {
                let part = if mask <= 0xFF { Size::Byte } else { Size::Word };
                let masked = b.immediate(op, part, source, mask);
                Some(b.extend(false, part, size, masked))
            }
            (Op::Add, Size::Long, &[left, right]) => self.pointer_sum(b, value, left, right),
            _ => None,
        };
        if replacement.is_none() {
            self.operands(b, value);
        }
        replacement
    }

    fn operands(&self, b: &mut Builder, value: Value) {
        if let Some((position, access)) = b[value].op.access()
            && b[value].args.get(position + 1).is_some_and(|&index| self.word_signedness(b, index) == Some(true))
        {
            set_access(b, value, Access { index: Some(Size::Word), ..access });
        }
        for index in 0..b[value].args.len() {
            if b.operand_size(b[value].op, b[value].size, index) == Size::Long && !matches!(b[value].op, Op::Result(_))
            {
                b[value].args[index] = self.for_rare_use(b, b[value].args[index]);
            }
        }
    }

    fn product(&self, b: &mut Builder, value: Value, left: Value, right: Value) -> Option<Value> {
        let ranges = [left, right].map(|factor| self.range(b, factor, Size::Long));
        let of_words =
            [false, true].into_iter().find(|&signed| ranges.iter().all(|range| range.fits(Size::Word, signed)));
        // A product by a constant may become shifts, which are quicker on a word.
        if let Some(signed) = self.word_signedness(b, value).filter(|_| of_words.is_none() || b.is_floating(right)) {
            let low = b.binary(Op::Mul, Size::Word, left, right);
            return Some(b.extend(signed, Size::Word, Size::Long, low));
        }
        if let Some(signed) = of_words {
            return Some(b.binary(if signed { Op::Muls } else { Op::Mulu }, Size::Long, left, right));
        }
        // LLVM moves a shift of a product onto one of its factors.
        for (shifted, other) in [(left, ranges[1]), (right, ranges[0])] {
            let Some((word, places)) = b.with_number(shifted, Op::Shl, Size::Long) else { continue };
            let fit =
                |&signed: &bool| [self.range(b, word, Size::Long), other].iter().all(|it| it.fits(Size::Word, signed));
            let Some(signed) = [false, true].into_iter().find(fit).filter(|_| !b.is_floating(right)) else { continue };
            let other = if shifted == left { right } else { left };
            let product = b.binary(if signed { Op::Muls } else { Op::Mulu }, Size::Long, word, other);
            return Some(b.immediate(Op::Shl, Size::Long, product, places));
        }
        // Saying that a factor is a word saves one of the three multiplications.
        let is_word = |&(side, signed): &(usize, bool)| ranges[side].fits(Size::Word, signed) && !b.is_floating(right);
        let (side, signed) = [(0, false), (1, false), (0, true), (1, true)].into_iter().find(is_word)?;
        let word = b.extend(signed, Size::Word, Size::Long, [left, right][side]);
        Some(b.binary(Op::Mul, Size::Long, [right, left][side], word))
    }

    fn shift(&self, b: &mut Builder, op: Op, source: Value, count: Value) -> Option<Value> {
        let signed = op == Op::Ashr;
        let (word, count) = match b.as_number(count, Size::Byte) {
            Some(count @ 16..32) if op == Op::Shl => {
                let word = b.immediate(op, Size::Word, source, count - 16);
                return Some(b.immediate(op, Size::Long, word, 16));
            }
            _ if op == Op::Shl => return None,
            _ if self.range(b, source, Size::Long).fits(Size::Word, signed) => (source, count),
            Some(31) => return None,
            Some(count @ 16..31) => (b.swap(source), b.number(count - 16)),
            _ => return None,
        };
        let shifted = b.binary(op, Size::Word, word, count);
        Some(b.extend(signed, Size::Word, Size::Long, shifted))
    }

    /// `ADDA.W` extends a word for nothing.
    fn pointer_sum(&self, b: &mut Builder, value: Value, left: Value, right: Value) -> Option<Value> {
        let is_pointer = self.is_pointer.get(value.index()) == Some(&true) || b.is_floating(left);
        let is_word = |b: &Builder, part| !b.is_floating(part) && self.word_signedness(b, part) == Some(true);
        let (pointer, distance) = [(left, right), (right, left)].into_iter().find(|&(pointer, distance)| {
            is_pointer && b.as_number(pointer, Size::Long).is_none() && is_word(b, distance)
        })?;
        let distance = b.push(Op::Sext(Size::Word), Size::Long, &[distance]);
        Some(b.binary(Op::Add, Size::Long, pointer, distance))
    }
}
