//! Calls to `llvm.*`.

use mega_isa::{Cond, Instruction, Item, Opcode, Size};
use smallvec::smallvec;

use super::vector::flatten;
use super::{Int, Limbs, Lowering};
use crate::analysis::Range;
use crate::error::{Error, Result};
use crate::ir::{Access, BlockId, Helper, Op, Value};
use crate::llvm::{BinaryOp, Call, Type};

/// Hints, which have no code.
const IGNORED: [&str; 8] = [
    "lifetime.",
    "experimental.noalias.scope.decl",
    "dbg.",
    "sideeffect",
    "donothing",
    "prefetch",
    "fake.use",
    "invariant.end",
];

/// Intrinsics that are a function of C's maths library under the same name.
const MATHS: [&str; 15] = [
    "sqrt", "sin", "cos", "tan", "pow", "exp", "exp2", "log", "log2", "log10", "fma", "floor", "ceil", "trunc", "round",
];

/// The name without the types that an overloaded intrinsic has appended.
fn stem(name: &str) -> &str {
    let is_type =
        |part: &str| part.starts_with(['i', 'b', 'f', 'p', 'v']) && part[1..].starts_with(|c: char| c.is_ascii_digit());
    let mut stem = name;
    while let Some((rest, _)) = stem.rsplit_once('.').filter(|(_, last)| is_type(last)) {
        stem = rest;
    }
    stem
}

impl Lowering<'_, '_> {
    /// Notes a bound on a load or an argument, unless the program could stop between getting it and promising that.
    fn assume(&mut self, condition: Value) -> Option<()> {
        let (Op::Compare(cond, size), &[value, bound]) = (self.b[condition].op, &self.b[condition].args[..]) else {
            return None;
        };
        let (bound, body) = (i64::from(self.b.as_number(bound, size)?), &self.b[self.b.block].body);
        let is_argument = self.b.block == BlockId(1) && self.b[BlockId::ENTRY].params.contains(&value);
        let is_load = |&other: &Value| other == value && matches!(self.b[value].op, Op::Load(_));
        let since = &body[body.iter().rposition(is_load).or(is_argument.then_some(0))?..];
        let is_sure = self.b[value].size == size && !since.iter().any(|&other| matches!(self.b[other].op, Op::Call(_)));
        let known = self.b.promised.get(&value).map_or(Range::full(size), |range| range.resized(size));
        let range = known.satisfying(cond, Range::between(size, bound, bound)).filter(|_| is_sure)?;
        self.b.promised.insert(value, range);
        Some(())
    }

    pub fn intrinsic(&mut self, name: &str, call: &Call) -> Result<Limbs> {
        if IGNORED.iter().any(|prefix| name.starts_with(prefix)) {
            return Ok(Limbs::new());
        }
        if let ("assume", [condition]) = (name, &call.args[..]) {
            let condition = self.scalar(&Type::Int(1), condition)?;
            self.assume(condition);
            return Ok(Limbs::new());
        }
        let params = call.signature.params.iter().zip(&call.args);
        let args = params.map(|(param, arg)| self.lanes(&param.ty, arg)).collect::<Result<Vec<_>>>()?;
        let unsupported = || Error::unsupported(format_args!("the intrinsic `llvm.{name}`"));
        if let Some(limbs) = self.effectful_intrinsic(stem(name), call, &args) {
            return Ok(limbs);
        }
        if let Some(operation) = stem(name).strip_prefix("vector.reduce.") {
            let mut lanes = args.into_iter().flatten();
            let first = lanes.next().ok_or_else(unsupported)?;
            return Ok(lanes
                .try_fold(first, |sum, lane| self.reduce(operation, &sum, &lane)?.ok_or_else(unsupported))?
                .limbs);
        }
        let result = &call.signature.result.ty;
        let bits = result.scalars().first().and_then(|(_, scalar)| scalar.bits()).ok_or_else(unsupported)?;
        let (mut values, mut flags) = (Vec::new(), Limbs::new());
        for lane in 0..args.first().map_or(1, Vec::len) {
            let operands: Vec<&Int> = args.iter().map(|arg| arg.get(lane).unwrap_or(&arg[0])).collect();
            if let (Some((op, signed)), &[a, b]) =
                (stem(name).strip_suffix(".with.overflow").and_then(arithmetic), &operands[..])
            {
                let (value, flag) = self.overflowing(op, signed, a, b);
                values.push(value);
                flags.push(flag);
            } else {
                values.push(self.pure_intrinsic(stem(name), &operands, bits)?.ok_or_else(unsupported)?);
            }
        }
        Ok([flatten(values), flags].concat().into())
    }

    fn effectful_intrinsic(&mut self, name: &str, call: &Call, args: &[Vec<Int>]) -> Option<Limbs> {
        let arg = |index: usize| Some(args.get(index)?[0].limbs[0]);
        let length = |this: &mut Self| Some(this.resize(&args.get(2)?[0], 32).top());
        let volatile = call.args.get(3).is_some_and(|flag| flag.as_u32() == Some(1));
        let place = |this: &mut Self, index: usize| {
            this.place(&call.args[index], call.signature.params[index].align, volatile).ok()
        };
        match name.trim_end_matches(".inline") {
            "memcpy" | "memmove" => {
                let (to, from, length) = (place(self, 0)?, place(self, 1)?, length(self)?);
                self.copy(if name == "memmove" { Helper::Memmove } else { Helper::Memcpy }, to, from, length);
            }
            "memset" => {
                let (to, length) = (place(self, 0)?, length(self)?);
                self.fill(to, arg(1)?, length);
            }
            "trap" | "debugtrap" | "ubsantrap" => {
                self.inline(vec![Item::Instruction(Instruction::nullary(Opcode::Illegal))], &[], &[]);
            }
            "load.relative" => {
                let entry = self.b.binary(Op::Add, Size::Long, arg(0)?, arg(1)?);
                let distance = self.b.load(Size::Long, entry, Access::default());
                return Some(smallvec![self.b.binary(Op::Add, Size::Long, arg(0)?, distance)]);
            }
            _ => return None,
        }
        Some(Limbs::new())
    }

    fn reduce(&mut self, operation: &str, a: &Int, b: &Int) -> Result<Option<Int>> {
        let op = match operation {
            "add" => BinaryOp::Add,
            "mul" => BinaryOp::Mul,
            "and" => BinaryOp::And,
            "or" => BinaryOp::Or,
            "xor" => BinaryOp::Xor,
            "fadd" => BinaryOp::FAdd,
            "fmul" => BinaryOp::FMul,
            "fmin" | "fmax" => return self.float_function(operation, &[a, b]).map(Some),
            _ => return self.pure_intrinsic(operation, &[a, b], a.bits),
        };
        self.binary(op, a, b).map(Some)
    }

    /// One lane of an intrinsic whose result has `bits` bits; `None` if it is unknown.
    fn pure_intrinsic(&mut self, name: &str, args: &[&Int], bits: u32) -> Result<Option<Int>> {
        if let (Some((op, signed)), &[a, b]) = (name.strip_suffix(".sat").and_then(arithmetic), args) {
            return Ok(Some(self.saturating(op, signed, a, b)));
        }
        Ok(Some(match (name, args) {
            ("expect" | "expect.with.probability" | "canonicalize" | "ssa.copy", &[value, ..]) => value.clone(),
            ("launder.invariant.group" | "strip.invariant.group" | "invariant.start", &[.., value]) => value.clone(),
            ("is.constant", _) => self.constant(1, &[0]),
            ("ptrmask", &[pointer, mask]) => self.bitwise(Op::And, pointer, mask),
            ("abs", &[value, _]) => self.magnitude(value),
            ("smin", &[a, b]) => self.keep_if(Cond::Lt, a, b),
            ("smax", &[a, b]) => self.keep_if(Cond::Gt, a, b),
            ("umin", &[a, b]) => self.keep_if(Cond::Cs, a, b),
            ("umax", &[a, b]) => self.keep_if(Cond::Hi, a, b),
            ("scmp", &[a, b]) => self.ordering([Cond::Lt, Cond::Gt], a, b, bits),
            ("ucmp", &[a, b]) => self.ordering([Cond::Cs, Cond::Hi], a, b, bits),
            ("ctpop", &[value]) => self.count_ones(value)?,
            ("ctlz", &[value, _]) => self.leading_zeros(value)?,
            ("cttz", &[value, _]) => self.trailing_zeros(value)?,
            ("bswap", &[value]) => self.swap_bytes(value),
            ("bitreverse", &[value]) => self.reverse_bits(value)?,
            ("smulh" | "umulh", &[a, b]) => {
                let [a, b] = [a, b].map(|factor| self.extend(name == "smulh", factor, 2 * bits));
                let product = self.binary(BinaryOp::Mul, &a, &b)?;
                let upper = self.shift_by(Op::Lshr, &product, bits);
                self.resize(&upper, bits)
            }
            ("clmul", &[a, b]) => self.carryless_product(a, b),
            ("fshl" | "fshr", &[high, low, count]) => self.funnel_shift(name == "fshl", high, low, count)?,
            ("fabs", &[value]) => self.float_magnitude(value),
            ("copysign", &[value, sign]) => self.copy_sign(value, sign),
            ("fptosi.sat" | "fptoui.sat", &[value]) => self.float_to_int(name == "fptosi.sat", true, value, bits)?,
            ("is.fpclass", &[value, classes]) => {
                let Some(classes) = self.b.as_number(classes.top(), Size::Long) else { return Ok(None) };
                Int::single(1, self.float_is_in(value, classes as u32))
            }
            ("powi", &[base, exponent]) => self.float_power(base, exponent)?,
            ("fmuladd", &[a, b, c]) => {
                let product = self.float_arithmetic("mul", a, b)?;
                self.float_arithmetic("add", &product, c)?
            }
            (_, []) => return Ok(None),
            ("minnum" | "minimumnum", _) => self.float_function("fmin", args)?,
            ("maxnum" | "maximumnum", _) => self.float_function("fmax", args)?,
            ("minimum" | "maximum", _) => self.float_function(&format!("f{name}"), args)?,
            ("rint" | "nearbyint" | "roundeven", _) => self.float_function("rint", args)?,
            _ if MATHS.contains(&name) || name == "ldexp" => self.float_function(name, args)?,
            _ => return Ok(None),
        }))
    }

    /// -1, 0 or 1.
    fn ordering(&mut self, [less, greater]: [Cond; 2], a: &Int, b: &Int, bits: u32) -> Int {
        let (is_less, is_greater) = (self.compare(less, a, b), self.compare(greater, a, b));
        let (minus_one, otherwise) = (self.low_mask(bits, bits), self.resize(&Int::single(1, is_greater), bits));
        self.choose(is_less, &minus_one, &otherwise)
    }

    fn saturating(&mut self, op: Op, signed: bool, a: &Int, b: &Int) -> Int {
        let (result, overflows) = if op == Op::Shl {
            let shifted = self.shift(op, a, b);
            let restored = self.shift(if signed { Op::Ashr } else { Op::Lshr }, &shifted, b);
            (shifted, self.compare(Cond::Ne, a, &restored))
        } else {
            self.overflowing(op, signed, a, b)
        };
        let downwards =
            if signed && op == Op::Shl { self.is_negative(a) } else { self.b.number((signed || op == Op::Sub).into()) };
        let mut limit = self.limit(a.bits, signed, downwards);
        if signed && op != Op::Shl {
            // A sum that overflowed has the wrong sign. Unlike a choice, arithmetic on that can wait until it happens.
            let signs = self.shift_by(Op::Ashr, &result, a.bits - 1);
            limit = self.bitwise(Op::Xor, &signs, &limit);
        }
        self.choose(overflows, &limit, &result)
    }
}

/// Reads a name such as `sadd` as its operation and whether it is signed.
fn arithmetic(name: &str) -> Option<(Op, bool)> {
    let (sign, operation) = name.split_at_checked(1)?;
    let op = match operation {
        "add" => Op::Add,
        "sub" => Op::Sub,
        "mul" => Op::Mul,
        "shl" => Op::Shl,
        _ => return None,
    };
    Some((op, sign == "s"))
}
