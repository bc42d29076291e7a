//! Algebra that needs to see only an instruction and how its operands are made.

use mega_isa::{Cond, Size};

use super::{Args, Builder, Constant, Function, Helper, Op, Value};

/// Whether `cond` holds after subtracting `right` from `left`.
pub fn holds(cond: Cond, size: Size, left: u32, right: u32) -> bool {
    let (a, b) = (left & size.mask(), right & size.mask());
    let (signed_a, signed_b) = (size.sign_extend(a), size.sign_extend(b));
    let difference = size.sign_extend(a.wrapping_sub(b));
    match cond {
        Cond::T => true,
        Cond::Hi => a > b,
        Cond::Cs => a < b,
        Cond::Eq => a == b,
        Cond::Vs => i64::from(signed_a) - i64::from(signed_b) != i64::from(difference),
        Cond::Mi => difference < 0,
        Cond::Lt => signed_a < signed_b,
        Cond::Gt => signed_a > signed_b,
        _ => !holds(cond.negated(), size, a, b),
    }
}

/// The condition that says the same of exchanged operands.
pub fn mirrored(cond: Cond) -> Option<Cond> {
    use Cond::*;
    [(Eq, Eq), (Ne, Ne), (Hi, Cs), (Cc, Ls), (Gt, Lt), (Ge, Le)]
        .into_iter()
        .find_map(|(a, b)| (cond == a).then_some(b).or((cond == b).then_some(a)))
}

/// The condition that orders unsigned numbers as this one orders signed ones; any other is unchanged.
pub fn unsigned(cond: Cond) -> Cond {
    match cond {
        Cond::Lt => Cond::Cs,
        Cond::Le => Cond::Ls,
        Cond::Gt => Cond::Hi,
        Cond::Ge => Cond::Cc,
        other => other,
    }
}

/// The result of an operation on numbers, unless it traps or takes other than one or two.
pub fn evaluate(op: Op, size: Size, left: u32, right: u32) -> Option<u32> {
    let (a, b) = (left & size.mask(), right & size.mask());
    let (signed_a, signed_b) = (size.sign_extend(a), size.sign_extend(b));
    let count = right & 63;
    Some(match op {
        Op::Add => a.wrapping_add(b),
        Op::Sub => a.wrapping_sub(b),
        Op::Mul => a.wrapping_mul(b),
        Op::And => a & b,
        Op::Or => a | b,
        Op::Xor => a ^ b,
        Op::Shl => a.unbounded_shl(count),
        Op::Lshr => a.unbounded_shr(count),
        Op::Ashr => signed_a.unbounded_shr(count) as u32,
        Op::Rotl => a << (count % size.bits()) | a.unbounded_shr(size.bits() - count % size.bits()),
        Op::UDiv => a.checked_div(b)?,
        Op::URem => a.checked_rem(b)?,
        Op::SDiv => signed_a.checked_div(signed_b)? as u32,
        Op::SRem => signed_a.checked_rem(signed_b)? as u32,
        Op::Zext(from) => a & from.mask(),
        Op::Sext(from) => from.sign_extend(a) as u32,
        Op::Mulu => (a & 0xFFFF) * (b & 0xFFFF),
        Op::Muls => (i32::from(a as i16) * i32::from(b as i16)) as u32,
        Op::Compare(cond, size) => holds(cond, size, left, right).into(),
        _ => return None,
    })
}

impl Function {
    /// A mask of the bits of `value` that can be set.
    pub fn possible_bits(&self, value: Value) -> u32 {
        self.possible_bits_within(value, 4)
    }

    fn possible_bits_within(&self, value: Value, depth: u32) -> u32 {
        let inst = &self[value];
        let bits =
            |index: usize| if depth == 0 { u32::MAX } else { self.possible_bits_within(inst.args[index], depth - 1) };
        let low_zeros = |count: u32| u32::MAX.unbounded_shl(count);
        let possible = match inst.op {
            Op::Constant(Constant::Number(number)) => number as u32,
            Op::And => bits(0) & bits(1),
            Op::Or | Op::Xor => bits(0) | bits(1),
            Op::Select => bits(1) | bits(2),
            Op::Add | Op::Sub => low_zeros((bits(0) | bits(1)).trailing_zeros()),
            Op::Mul => low_zeros(bits(0).trailing_zeros() + bits(1).trailing_zeros()),
            Op::Zext(_) | Op::Sext(_) => evaluate(inst.op, inst.size, bits(0), 0).unwrap_or(u32::MAX),
            Op::Shl | Op::Lshr | Op::Ashr | Op::Rotl => (self.as_number(inst.args[1], Size::Byte))
                .and_then(|count| evaluate(inst.op, inst.size, bits(0), count as u32))
                .unwrap_or(u32::MAX),
            Op::Compare(..) => 1,
            _ => self.promised.get(&value).map_or(u32::MAX, |range| range.resized(inst.size).possible_bits()),
        };
        possible | !inst.size.mask()
    }

    /// Whether the value, read at `size`, is 0 or 1.
    pub fn is_boolean(&self, value: Value, size: Size) -> bool {
        self.possible_bits(value) & size.mask() <= 1
    }

    /// The plainest value that has the same low `size` bits.
    pub fn low_part(&mut self, mut value: Value, size: Size) -> Value {
        loop {
            match self[value].op {
                Op::Zext(from) | Op::Sext(from) if from >= size => value = self[value].args[0],
                Op::Constant(Constant::Number(number)) => return self.number(size.sign_extend(number as u32)),
                _ => return value,
            }
        }
    }

    /// Puts operands in their canonical form and order.
    pub fn tidy_operands(&mut self, op: Op, size: Size, args: &mut Args) {
        for (index, arg) in args.iter_mut().enumerate() {
            let passed_on = matches!(op, Op::Select | Op::Call(_)) && (op != Op::Select || index > 0);
            if self[*arg].op == Op::Undefined && !passed_on {
                *arg = self.number(0);
            }
            *arg = self.low_part(*arg, self.operand_size(op, size, index));
        }
        if op.is_commutative() && self.as_number(args[0], size).is_some() {
            args.swap(0, 1);
        }
    }

    /// A plainer comparison with the same outcome, if there is one.
    pub fn plainer_comparison(
        &mut self,
        cond: Cond,
        size: Size,
        [left, right]: [Value; 2],
    ) -> Option<(Cond, Size, [Value; 2])> {
        if self.is_floating(left) && !self.is_floating(right) {
            return Some((mirrored(cond)?, size, [right, left]));
        }
        let number = self.as_number(right, size)?;
        let (zero, Inner { op, args, size: inner_size }) = (self.number(0), self.inner(left));
        let equality = matches!(cond, Cond::Eq | Cond::Ne);
        let with_zero = |cond| Some((cond, size, [left, zero]));
        match (cond, number, op) {
            (Cond::Gt, -1, _) => with_zero(Cond::Ge),
            (Cond::Le, -1, _) => with_zero(Cond::Lt),
            (Cond::Lt, 1, _) => with_zero(Cond::Le),
            (Cond::Ge, 1, _) => with_zero(Cond::Gt),
            (Cond::Cs, 1, _) | (Cond::Ls, 0, _) => with_zero(Cond::Eq),
            (Cond::Cc, 1, _) | (Cond::Hi, 0, _) => with_zero(Cond::Ne),
            _ if !equality || inner_size < size => None,
            (_, 1, _) if self.is_boolean(left, size) => with_zero(cond.negated()),
            (_, 0, Op::Zext(from) | Op::Sext(from)) if from < size => Some((cond, from, [args[0], zero])),
            (_, 0, Op::Xor) => Some((cond, size, args)),
            _ => None,
        }
    }

    fn inner(&self, value: Value) -> Inner {
        let inst = &self[value];
        let arg = |index| inst.args.get(index).copied().unwrap_or(value);
        Inner { op: inst.op, size: inst.size, args: [arg(0), arg(1)] }
    }
}

/// How an operand is made.
struct Inner {
    op: Op,
    size: Size,
    args: [Value; 2],
}

impl Builder<'_> {
    /// A plainer way to compute an instruction whose operands are tidy.
    pub fn fold(&mut self, op: Op, size: Size, args: &[Value]) -> Option<Value> {
        let number = |index: usize| self.as_number(*args.get(index).or(args.first())?, Size::Long);
        let (first, second) = (number(0), number(1));
        if let Some(result) = first.zip(second).and_then(|(a, b)| evaluate(op, size, a as u32, b as u32)) {
            return Some(self.number(size.sign_extend(result)));
        }
        match (op, args) {
            (Op::Zext(from) | Op::Sext(from), &[value]) => self.fold_extension(op, from, size, value),
            (Op::Compare(cond, size), &[left, right]) => self.fold_comparison(cond, size, left, right),
            (Op::Select, &[condition, yes, no]) => self.fold_select(size, condition, yes, no),
            (Op::Result(index), &[source]) => self.fold_result(source, index),
            (_, &[left, right]) => match second {
                Some(number) => self.fold_with_number(op, size, left, number),
                None => self.fold_binary(op, size, left, right),
            },
            _ => None,
        }
    }

    fn fold_extension(&mut self, op: Op, from: Size, size: Size, value: Value) -> Option<Value> {
        if from >= size {
            return Some(value);
        }
        let inner = self.inner(value);
        match (op, inner.op) {
            _ if inner.size < from => None,
            (_, Op::Zext(_)) | (Op::Sext(_), Op::Sext(_)) => Some(self.emit(inner.op, size, &inner.args[..1])),
            _ => None,
        }
    }

    fn fold_comparison(&mut self, cond: Cond, size: Size, left: Value, right: Value) -> Option<Value> {
        if left == right {
            return Some(self.number(holds(cond, size, 0, 0).into()));
        }
        if let Some((cond, size, [left, right])) = self.plainer_comparison(cond, size, [left, right]) {
            return Some(self.compare(cond, size, left, right));
        }
        match (cond, self.as_number(right, size)?) {
            (Cond::Ne, 0) if self.is_boolean(left, size) => Some(left),
            (Cond::Eq, 0) if self.is_boolean(left, size) => Some(self.immediate(Op::Xor, Size::Byte, left, 1)),
            (Cond::Cs, 0) | (Cond::Hi, -1) => Some(self.number(0)),
            (Cond::Cc, 0) | (Cond::Ls, -1) => Some(self.number(1)),
            _ => None,
        }
    }

    fn fold_select(&mut self, size: Size, condition: Value, yes: Value, no: Value) -> Option<Value> {
        if let Some(number) = self.as_number(condition, Size::Byte) {
            return Some(if number != 0 { yes } else { no });
        }
        if yes == no || self[no].op == Op::Undefined {
            return Some(yes);
        }
        if self[yes].op == Op::Undefined {
            return Some(no);
        }
        // At zero both arms are the same, and the sign of a sum needs no test of its own.
        if let Inner { op: Op::Compare(cond @ (Cond::Gt | Cond::Le), whole), args, .. } = self.inner(condition)
            && (args == [yes, no] || args == [no, yes])
            && size <= whole
            && self.as_number(args[1], whole) == Some(0)
        {
            let sign = self.compare(if cond == Cond::Gt { Cond::Ge } else { Cond::Lt }, whole, args[0], args[1]);
            return Some(self.select(size, sign, yes, no));
        }
        let is_flag = (self.as_number(yes, size)?, self.as_number(no, size)?) == (1, 0);
        (is_flag && self.is_boolean(condition, Size::Byte)).then(|| self.extend(false, Size::Byte, size, condition))
    }

    fn fold_result(&mut self, source: Value, index: u32) -> Option<Value> {
        let Inner { op: Op::Helper(Helper::UMul64), args: [a, b], .. } = self.inner(source) else { return None };
        let (value, factor) =
            [(a, b), (b, a)].into_iter().find_map(|(x, y)| Some((x, self.as_number(y, Size::Long)?)))?;
        match (factor as u32, index) {
            (0, _) => Some(self.number(0)),
            (factor, 0) if factor.is_power_of_two() => {
                Some(self.immediate(Op::Lshr, Size::Long, value, 32 - factor.ilog2() as i32))
            }
            (power, _) if power.is_power_of_two() => Some(self.immediate(Op::Mul, Size::Long, value, factor)),
            _ => None,
        }
    }

    fn fold_binary(&mut self, op: Op, size: Size, left: Value, right: Value) -> Option<Value> {
        let (a, b) = (self.inner(left), self.inner(right));
        let is_zero = |function: &Function, value| function.as_number(value, size) == Some(0);
        match op {
            Op::Sub | Op::Xor if left == right => Some(self.number(0)),
            Op::And | Op::Or if left == right => Some(left),
            Op::Shl | Op::Lshr | Op::Ashr if is_zero(self, left) => Some(left),
            Op::Sub if a.op == Op::Add && a.size >= size && a.args.contains(&right) => {
                Some(a.args[usize::from(a.args[0] == right)])
            }
            Op::Add | Op::Sub if b.op == Op::Sub && b.size >= size && is_zero(self, b.args[0]) => {
                Some(self.binary(if op == Op::Add { Op::Sub } else { Op::Add }, size, left, b.args[1]))
            }
            Op::Sub if size == Size::Long => match (self.as_constant(left)?, self.as_constant(right)?) {
                (Constant::Address(x, i), Constant::Address(y, j)) if x == y => Some(self.number(i.wrapping_sub(j))),
                (Constant::Frame(x, i), Constant::Frame(y, j)) if x == y => Some(self.number(i.wrapping_sub(j))),
                _ => None,
            },
            // Multiplying by a sign, as every widened signed product does, needs no multiplier.
            Op::Mul if size == Size::Long => {
                let is_sign = |value| self.with_number(value, Op::Ashr, size).is_some_and(|(_, count)| count == 31);
                (is_sign(left) || is_sign(right)).then(|| {
                    let masked = self.binary(Op::And, size, left, right);
                    self.negate(size, masked)
                })
            }
            _ => None,
        }
    }

    fn fold_with_number(&mut self, op: Op, size: Size, value: Value, number: i32) -> Option<Value> {
        let unsigned = number as u32 & size.mask();
        let inner = self.with_number(value, op, size);
        match (op, number) {
            (Op::Shl | Op::Lshr | Op::Ashr | Op::Rotl, _) => self.fold_shift(op, size, value, number & 63),
            (Op::Add | Op::Or | Op::Xor, 0) | (Op::Mul | Op::UDiv | Op::SDiv, 1) => Some(value),
            (Op::Mul | Op::Mulu | Op::Muls, 0) | (Op::URem | Op::SRem, 1) | (Op::SRem, -1) => Some(self.number(0)),
            (Op::Or, -1) => Some(self.number(-1)),
            (Op::Sub, _) => Some(self.immediate(Op::Add, size, value, number.wrapping_neg())),
            (Op::Mul | Op::SDiv, -1) => Some(self.negate(size, value)),
            (Op::Mul, _) if unsigned.is_power_of_two() => {
                Some(self.immediate(Op::Shl, size, value, unsigned.ilog2() as i32))
            }
            (Op::UDiv, _) if unsigned.is_power_of_two() => {
                Some(self.immediate(Op::Lshr, size, value, unsigned.ilog2() as i32))
            }
            (Op::URem, _) if unsigned.is_power_of_two() => {
                Some(self.immediate(Op::And, size, value, number.wrapping_sub(1)))
            }
            (Op::And, _) if self.possible_bits(value) & unsigned == 0 => Some(self.number(0)),
            (Op::And, _) if self.possible_bits(value) & size.mask() & !unsigned == 0 => Some(value),
            (Op::Add | Op::Mul | Op::And | Op::Or | Op::Xor, _) if inner.is_some() => {
                let (source, earlier) = inner?;
                Some(self.immediate(op, size, source, evaluate(op, size, earlier as u32, unsigned)? as i32))
            }
            (Op::Add, _) => self.as_constant(value).map(|constant| self.constant(constant.plus(number))),
            (Op::Xor, 1) if size == Size::Byte => match self.inner(value) {
                Inner { op: Op::Compare(cond, size), args: [a, b], .. } => {
                    Some(self.compare(cond.negated(), size, a, b))
                }
                _ => None,
            },
            _ => None,
        }
    }

    fn fold_shift(&mut self, op: Op, size: Size, value: Value, count: i32) -> Option<Value> {
        let bits = size.bits() as i32;
        if count == 0 {
            return Some(value);
        }
        if count >= bits {
            return Some(match op {
                Op::Ashr => self.immediate(op, size, value, bits - 1),
                Op::Rotl => self.immediate(op, size, value, count % bits),
                _ => self.number(0),
            });
        }
        if evaluate(op, size, self.possible_bits(value), count as u32)? & size.mask() == 0 {
            return Some(self.number(0));
        }
        // A shift up and then down with the sign is how LLVM extends part of a value.
        if let (Op::Ashr, Some((source, up))) = (op, self.with_number(value, Op::Shl, size))
            && let Some(part) =
                [Size::Byte, Size::Word].into_iter().find(|part| up > 0 && up == bits - part.bits() as i32)
        {
            let extended = self.extend(true, part, size, source);
            return Some(self.immediate(if count > up { op } else { Op::Shl }, size, extended, (count - up).abs()));
        }
        let (source, earlier) = self.with_number(value, op, Size::Byte)?;
        let same_bits = self[value].size == size || op == Op::Shl && self[value].size > size;
        // Both counts are below 32 if the earlier shift has been folded, so their sum does not wrap at 64.
        (same_bits && (0..32).contains(&earlier)).then(|| self.immediate(op, size, source, count + earlier))
    }
}
