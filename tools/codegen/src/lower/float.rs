//! Floats, as calls to `compiler_builtins` and work on their bits.

use mega_isa::{Cond, Size};

use super::{Int, Lowering};
use crate::error::{Error, Result};
use crate::ir::{Op, Value};

/// How the names of the routines spell a float of this width.
fn float_mode(bits: u32) -> &'static str {
    match bits {
        16 => "hf",
        32 => "sf",
        64 => "df",
        _ => "tf",
    }
}

/// The narrowest integer that the routines convert and that holds `bits` bits, and how their names spell it.
fn int_mode(bits: u32) -> Result<(u32, &'static str)> {
    let mode = [(32, "si"), (64, "di"), (128, "ti")].into_iter().find(|mode| mode.0 >= bits);
    mode.ok_or_else(|| Error::unsupported(format_args!("conversion between floats and {bits}-bit integers")))
}

fn fraction_bits(bits: u32) -> u32 {
    match bits {
        16 => 10,
        32 => 23,
        64 => 52,
        _ => 112,
    }
}

impl Lowering<'_, '_> {
    /// `stem` is `add`, `sub`, `mul` or `div`.
    pub fn float_arithmetic(&mut self, stem: &str, a: &Int, b: &Int) -> Result<Int> {
        self.library(&format!("__{stem}{}3", float_mode(a.bits)), &[a, b])
    }

    /// Calls the function of C's maths library whose name for doubles is `name`.
    pub fn float_function(&mut self, name: &str, args: &[&Int]) -> Result<Int> {
        match args[0].bits {
            32 => self.library(&format!("{name}f"), args),
            64 => self.library(name, args),
            bits => self.library(&format!("{name}f{bits}"), args),
        }
    }

    pub fn float_power(&mut self, base: &Int, exponent: &Int) -> Result<Int> {
        let exponent = self.extend(true, exponent, 32);
        self.library(&format!("__powi{}2", float_mode(base.bits)), &[base, &exponent])
    }

    /// See [`Predicate::Float`](crate::llvm::Predicate::Float) for `outcomes`.
    pub fn float_compare(&mut self, outcomes: u8, a: &Int, b: &Int) -> Result<Value> {
        // Given a NaN, `le` answers "greater" and `ge` answers "less".
        let (routine, cond) = match outcomes {
            0 => return Ok(self.b.number(0)),
            1 => ("le", Cond::Eq),
            2 => ("ge", Cond::Gt),
            3 => ("ge", Cond::Ge),
            4 => ("le", Cond::Lt),
            5 => ("le", Cond::Le),
            6 => {
                let (greater, less) = (self.float_compare(2, a, b)?, self.float_compare(4, a, b)?);
                return Ok(self.b.binary(Op::Or, Size::Byte, greater, less));
            }
            7 => ("unord", Cond::Eq),
            _ => {
                let opposite = self.float_compare(15 - outcomes, a, b)?;
                return Ok(self.b.immediate(Op::Xor, Size::Byte, opposite, 1));
            }
        };
        let order = self.library(&format!("__{routine}{}2", float_mode(a.bits)), &[a, b])?;
        let zero = self.constant(order.bits, &[]);
        Ok(self.compare(cond, &order, &zero))
    }

    pub fn float_to_float(&mut self, float: &Int, bits: u32) -> Result<Int> {
        let stem = if bits > float.bits { "extend" } else { "trunc" };
        self.library(&format!("__{stem}{}{}2", float_mode(float.bits), float_mode(bits)), &[float])
    }

    pub fn int_to_float(&mut self, signed: bool, int: &Int, bits: u32) -> Result<Int> {
        let (width, mode) = int_mode(int.bits)?;
        let int = self.extend(signed, int, width);
        self.library(&format!("__float{}{mode}{}", if signed { "" } else { "un" }, float_mode(bits)), &[&int])
    }

    /// The routines saturate at their own width, and give 0 for a NaN, as Rust's `as` does.
    pub fn float_to_int(&mut self, signed: bool, saturate: bool, float: &Int, bits: u32) -> Result<Int> {
        let (width, mode) = int_mode(bits)?;
        let mut int = self
            .library(&format!("__fix{}{}{mode}", if signed { "" } else { "uns" }, float_mode(float.bits)), &[float])?;
        if saturate && bits < width {
            let greatest = self.low_mask(width, bits - u32::from(signed));
            int = self.keep_if(if signed { Cond::Lt } else { Cond::Cs }, &int, &greatest);
            if signed {
                let least = self.not(&greatest);
                int = self.keep_if(Cond::Gt, &int, &least);
            }
        }
        Ok(self.resize(&int, bits))
    }

    pub fn float_magnitude(&mut self, float: &Int) -> Int {
        let mask = self.low_mask(float.bits, float.bits - 1);
        self.bitwise(Op::And, float, &mask)
    }

    fn sign_mask(&mut self, bits: u32) -> Int {
        let rest = self.low_mask(bits, bits - 1);
        self.not(&rest)
    }

    pub fn float_negate(&mut self, float: &Int) -> Int {
        let mask = self.sign_mask(float.bits);
        self.bitwise(Op::Xor, float, &mask)
    }

    pub fn copy_sign(&mut self, float: &Int, source: &Int) -> Int {
        let (magnitude, mask) = (self.float_magnitude(float), self.sign_mask(float.bits));
        let sign = self.bitwise(Op::And, source, &mask);
        self.bitwise(Op::Or, &magnitude, &sign)
    }

    /// Whether a float is in one of the classes of `llvm.is.fpclass`.
    pub fn float_is_in(&mut self, float: &Int, classes: u32) -> Value {
        let (bits, fraction) = (float.bits, fraction_bits(float.bits));
        let (magnitude, negative) = (self.float_magnitude(float), self.is_negative(float));
        let [zero, below_quiet, subnormal, all] =
            [0, fraction - 1, fraction, bits - 1].map(|ones| self.low_mask(bits, ones));
        let (infinity, one) = (self.bitwise(Op::Xor, &all, &subnormal), self.constant(bits, &[1]));
        let (finite, signalling) =
            (self.additive(Op::Sub, &infinity, &one), self.bitwise(Op::Or, &infinity, &below_quiet));
        // Each kind's greatest magnitude, with its class bits when negative and when positive.
        let kinds = [(signalling, 0, 0), (infinity, 2, 9), (finite, 3, 8), (subnormal, 4, 7), (zero, 5, 6)];
        let mut wanted = self.b.number((classes >> 1 & 1) as i32);
        for (greatest, if_negative, if_positive) in kinds {
            let [if_negative, if_positive] =
                [if_negative, if_positive].map(|bit: u32| self.b.number((classes >> bit & 1) as i32));
            let (within, kind) = (
                self.compare(Cond::Ls, &magnitude, &greatest),
                self.b.select(Size::Byte, negative, if_negative, if_positive),
            );
            wanted = self.b.select(Size::Byte, within, kind, wanted);
        }
        wanted
    }
}
