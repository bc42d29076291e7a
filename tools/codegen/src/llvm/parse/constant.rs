//! Operands: names, literals and constant expressions.

use smallvec::smallvec;

use super::Parser;
use crate::error::{Error, Result};
use crate::llvm::{BinaryOp, Bits, CastOp, Kind, Local, Operand, Type, Typed};

pub fn binary_op(word: &str) -> Option<BinaryOp> {
    use BinaryOp::*;
    Some(match word {
        "add" => Add,
        "sub" => Sub,
        "mul" => Mul,
        "udiv" => UDiv,
        "sdiv" => SDiv,
        "urem" => URem,
        "srem" => SRem,
        "shl" => Shl,
        "lshr" => LShr,
        "ashr" => AShr,
        "and" => And,
        "or" => Or,
        "xor" => Xor,
        "fadd" => FAdd,
        "fsub" => FSub,
        "fmul" => FMul,
        "fdiv" => FDiv,
        "frem" => FRem,
        _ => return None,
    })
}

pub fn cast_op(word: &str) -> Option<CastOp> {
    Some(match word {
        "trunc" | "zext" | "ptrtoint" | "ptrtoaddr" | "inttoptr" => CastOp::Resize,
        "sext" => CastOp::SignExtend,
        "bitcast" => CastOp::Bitcast,
        "fpext" | "fptrunc" => CastOp::FloatToFloat,
        "fptosi" | "fptoui" => CastOp::FloatToInt { signed: word == "fptosi" },
        "sitofp" | "uitofp" => CastOp::IntToFloat { signed: word == "sitofp" },
        _ => return None,
    })
}

/// Whether `word` starts a value, and so ends a list of attributes.
pub fn is_value_word(word: &str) -> bool {
    !word.starts_with(|first: char| first.is_ascii_alphabetic())
        || word.starts_with("f0x")
        || matches!(
            word,
            "true" | "false" | "null" | "undef" | "poison" | "zeroinitializer" | "c" | "splat" | "getelementptr"
        )
        || binary_op(word).is_some()
        || cast_op(word).is_some()
}

/// A decimal literal, wrapped to `width` bits.
pub fn integer(word: &str, width: u32) -> Option<Bits> {
    let digits = word.strip_prefix('-').unwrap_or(word);
    let mut limbs: Bits = smallvec![0; width.div_ceil(32) as usize];
    for digit in digits.chars() {
        let mut carry = u64::from(digit.to_digit(10)?);
        for limb in &mut limbs {
            carry += u64::from(*limb) * 10;
            *limb = carry as u32;
            carry >>= 32;
        }
    }
    if digits.len() < word.len() {
        let mut carry = true;
        for limb in &mut limbs {
            (*limb, carry) = (!*limb).overflowing_add(carry.into());
        }
    }
    *limbs.last_mut()? &= u32::MAX >> (width.wrapping_neg() % 32);
    (!digits.is_empty()).then_some(limbs)
}

impl Parser<'_, '_> {
    pub fn typed(&mut self) -> Result<Typed> {
        let ty = self.value_type()?;
        Ok(Typed { operand: self.operand(&ty)?, ty })
    }

    /// An operand that must have the type `ty`, which is written before it.
    pub fn typed_as(&mut self, ty: &Type) -> Result<Operand> {
        if self.ty()? == *ty { self.operand(ty) } else { Err(self.error("operand of the wrong type")) }
    }

    pub fn local(&mut self) -> Result<Local> {
        let (name, next) = (self.name("%")?, self.locals.len() as u32);
        Ok(Local(*self.locals.entry(name).or_insert(next)))
    }

    pub fn operand(&mut self, ty: &Type) -> Result<Operand> {
        match self.peek() {
            Some(b'%') => return Ok(Operand::Local(self.local()?)),
            Some(b'@') if *ty == Type::Ptr => {
                let name = self.name("@")?;
                self.addressed.push(name.clone());
                return Ok(Operand::Global(name));
            }
            Some(b'<' | b'{' | b'[') => return self.nested(|parser| parser.aggregate(ty)),
            _ => {}
        }
        let start = self.position;
        let literal = match (self.word(), ty) {
            ("zeroinitializer" | "null" | "false", _) => Some(Operand::Zero),
            ("undef" | "poison", _) => Some(Operand::Undef),
            ("true", Type::Int(1)) => Some(Operand::Bits(smallvec![1])),
            ("c", Type::Array(count, byte)) if **byte == Type::Int(8) => {
                Some(self.bytes()?).filter(|bytes| bytes.len() == *count as usize).map(Operand::Bytes)
            }
            (word, _) if word.starts_with(|first: char| first.is_ascii_alphabetic()) && !word.starts_with("f0x") => {
                return self.nested(|parser| parser.expression(word, ty));
            }
            (word, Type::Int(width)) => integer(word, *width).map(Operand::Bits),
            (word, Type::Float(format)) => self.float(word, *format).map(Operand::Bits),
            _ => None,
        };
        literal.ok_or_else(|| Parser::at(self.module, start).error("expected a value of the type before it"))
    }

    fn aggregate(&mut self, ty: &Type) -> Result<Operand> {
        let (open, close) = match ty {
            Type::Struct { packed: true, .. } => ("<{", "}>"),
            Type::Struct { .. } => ("{", "}"),
            Type::Array(..) => ("[", "]"),
            Type::Vector(..) => ("<", ">"),
            _ => return Err(self.error("an aggregate for a scalar")),
        };
        self.expect(open)?;
        let mut members = ty.members();
        let values = self.list(close, |parser| {
            let (_, member) = members.next().ok_or_else(|| parser.error("too many members"))?;
            parser.typed_as(member)
        })?;
        if members.next().is_some() { Err(self.error("too few members")) } else { Ok(Operand::Aggregate(values)) }
    }

    fn expression(&mut self, word: &str, ty: &Type) -> Result<Operand> {
        self.skip_flags()?;
        let unsupported = || Error::unsupported(format_args!("the constant expression `{word}`"));
        if !self.eat("(") {
            return Err(unsupported());
        }
        let value = if let Some(op) = cast_op(word) {
            let from = self.typed()?;
            self.expect("to")?;
            self.ty()?;
            Operand::Cast(op, from.into())
        } else if let Some(op) = binary_op(word) {
            let left = self.typed_as(ty)?;
            self.expect(",")?;
            Operand::Binary(op, Box::new([left, self.typed_as(ty)?]))
        } else if let ("splat", Type::Vector(count, lane)) = (word, ty) {
            Operand::Aggregate(vec![self.typed_as(lane)?; *count as usize])
        } else if let ("getelementptr", Type::Ptr) = (word, ty) {
            let Kind::Address { base, offset, indices } = self.address()? else { return Err(unsupported()) };
            let mut address = Operand::Offset(base.into(), offset);
            for (index, stride) in indices {
                if stride != 1 || index.ty != Type::Int(32) {
                    return Err(unsupported());
                }
                address = Operand::Binary(BinaryOp::Add, Box::new([address, index.operand]));
            }
            address
        } else {
            return Err(unsupported());
        };
        self.expect(")")?;
        Ok(value)
    }
}
