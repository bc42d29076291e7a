//! Types.

use std::rc::Rc;

use super::Parser;
use crate::error::{Error, Result};
use crate::llvm::{Float, Type};

const MAX_INT_BITS: u32 = 4096;
/// Past this many registers' worth, a value belongs in memory, where rustc keeps it.
const MAX_VALUE_LIMBS: usize = 4096;

fn float_format(word: &str) -> Option<Float> {
    match word {
        "half" => Some(Float::Half),
        "float" => Some(Float::Single),
        "double" => Some(Float::Double),
        "fp128" => Some(Float::Quad),
        _ => None,
    }
}

/// The byte types of LLVM 23, such as `b32`, hold integers or pointers, and are the same as integers to the 68000.
fn int_width(word: &str) -> Option<u32> {
    word.strip_prefix(['i', 'b'])?.parse().ok()
}

fn is_foreign_type(word: &str) -> bool {
    matches!(word, "bfloat" | "x86_fp80" | "ppc_fp128" | "x86_amx" | "token" | "target" | "label")
}

pub fn is_type_word(word: &str) -> bool {
    matches!(word, "void" | "ptr" | "metadata")
        || int_width(word).is_some()
        || float_format(word).is_some()
        || is_foreign_type(word)
}

impl Parser<'_, '_> {
    /// The type of something in memory.
    pub fn ty(&mut self) -> Result<Type> {
        let ty = self.nested(Self::unchecked_type)?;
        if ty.size() > i32::MAX as u32 { Err(self.error("a type of 2 GiB or more")) } else { Ok(ty) }
    }

    /// The type of something in registers.
    pub fn value_type(&mut self) -> Result<Type> {
        let ty = self.ty()?;
        if ty.limb_count() > MAX_VALUE_LIMBS {
            return Err(Error::unsupported(format_args!("a value of over {MAX_VALUE_LIMBS} words outside memory")));
        }
        Ok(ty)
    }

    fn unchecked_type(&mut self) -> Result<Type> {
        if self.peek() == Some(b'%') {
            return self.named_type();
        }
        for (open, close, packed) in [("<{", "}>", true), ("{", "}", false)] {
            if self.eat(open) {
                return Ok(Type::Struct { fields: self.list(close, Self::ty)?.into(), packed });
            }
        }
        if self.eat("[") {
            let (count, element) = self.repetition("]")?;
            return Ok(Type::Array(count, element));
        }
        if self.eat("<") {
            let (count, lane) = self.repetition(">")?;
            let valid = lane.bits().is_some() && (1..=MAX_VALUE_LIMBS as u32).contains(&count);
            return if valid { Ok(Type::Vector(count, lane)) } else { Err(self.error("impossible vector type")) };
        }
        let word = self.peek_word();
        let ty = match (word, int_width(word), float_format(word)) {
            ("void", ..) => Type::Void,
            ("ptr", ..) => Type::Ptr,
            (_, Some(bits @ 1..=MAX_INT_BITS), _) => Type::Int(bits),
            (.., Some(format)) => Type::Float(format),
            _ if is_type_word(word) => return Err(Error::unsupported(format_args!("the type `{word}`"))),
            _ => return Err(self.error("expected a type")),
        };
        self.word();
        Ok(ty)
    }

    fn repetition(&mut self, close: &str) -> Result<(u32, Rc<Type>)> {
        let count = self.number()?;
        self.expect("x")?;
        let member = self.ty()?;
        self.expect(close)?;
        Ok((count, member.into()))
    }

    fn named_type(&mut self) -> Result<Type> {
        let name = self.name("%")?;
        if let Some(known) = self.module.types.borrow().get(&name) {
            return Ok(known.clone());
        }
        let start = *self.module.type_starts.get(&name).ok_or_else(|| self.error(format_args!("no type `{name}`")))?;
        let resume = std::mem::replace(&mut self.position, start);
        let ty = if self.eat_word("opaque") { Type::Void } else { self.ty()? };
        self.position = resume;
        self.module.types.borrow_mut().insert(name, ty.clone());
        Ok(ty)
    }
}
