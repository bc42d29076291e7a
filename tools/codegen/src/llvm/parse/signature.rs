//! Parameters, their attributes, and calls.

use super::Parser;
use super::constant::{integer, is_value_word};
use super::types::is_type_word;
use crate::error::{Error, Result};
use crate::llvm::{Call, Callee, Operand, Param, Signature, Type};

/// Reads the bounds of a range of integers up to 32 bits wide.
pub fn range_bounds(ty: &str, low: &str, high: &str) -> Option<(u32, u32)> {
    let width = ty.strip_prefix('i')?.parse().ok().filter(|width| matches!(width, 8 | 16 | 32))?;
    Some((integer(low, width)?[0], integer(high, width)?[0]))
}

impl Parser<'_, '_> {
    /// Reads keywords up to the type or value that they describe.
    fn attributes(&mut self, param: &mut Param) -> Result<()> {
        let (mut align, mut copied, mut defined) = (None, None, false);
        loop {
            let word = self.peek_word();
            if is_type_word(word) || is_value_word(word) {
                break;
            }
            match self.word() {
                "align" => align = Some(self.alignment()?),
                "signext" => param.sign_extended = true,
                "sret" => {
                    param.is_result = true;
                    self.skip_group()?;
                }
                "noalias" => param.is_noalias = true,
                "readonly" => param.is_readonly = true,
                "dereferenceable" => {
                    self.expect("(")?;
                    param.dereferenceable = self.word().parse().unwrap_or(0);
                    self.expect(")")?;
                }
                "captures" => {
                    let start = self.position;
                    self.skip_group()?;
                    let parts = self.module.text[start..self.position].trim();
                    param.may_be_captured = !["(none)", "(address)", "(address_is_null)"].contains(&parts);
                }
                "noundef" => defined = true,
                "byval" => {
                    self.expect("(")?;
                    copied = Some(self.ty()?);
                    self.expect(")")?;
                }
                "range" => {
                    self.expect("(")?;
                    let (ty, low, _, high) = (self.word(), self.word(), self.expect(",")?, self.word());
                    param.range = range_bounds(ty, low, high);
                    self.expect(")")?;
                }
                "m68k_rtdcc" | "cc101" | "inalloca" | "preallocated" => {
                    return Err(Error::unsupported(format_args!("the calling convention `{word}`")));
                }
                _ => self.skip_group()?,
            }
        }
        // Without `noundef`, a value outside its range is merely poison, and may be computed and frozen.
        param.range = param.range.filter(|_| defined);
        param.align = align.unwrap_or(1);
        param.by_value = copied.map(|ty| (ty.size(), align.unwrap_or(ty.align())));
        Ok(())
    }

    /// A result's attributes and then its type.
    pub fn result(&mut self) -> Result<Param> {
        let mut result = Param::plain(Type::Void);
        self.attributes(&mut result)?;
        result.ty = self.value_type()?;
        Ok(result)
    }

    /// A parameter's type and then its attributes. Metadata is a parameter of no size.
    pub fn param(&mut self) -> Result<Param> {
        if self.eat("...") {
            return Err(Error::unsupported("a C-variadic function"));
        }
        let mut param = Param::plain(if self.eat_word("metadata") { Type::Void } else { self.value_type()? });
        self.attributes(&mut param)?;
        Ok(param)
    }

    /// What follows the word `call`.
    pub fn call(&mut self) -> Result<Call> {
        let result = self.result()?;
        if self.eat("(") {
            self.list(")", Self::param)?;
        }
        let callee = self.callee()?;
        self.expect("(")?;
        let (params, args) = self.list(")", Self::argument)?.into_iter().unzip();
        let cold = self.peek() == Some(b'#') && self.attribute_group()?.split(' ').any(|word| word == "cold");
        Ok(Call { callee, signature: Signature { params, result }, args, cold })
    }

    fn callee(&mut self) -> Result<Callee> {
        if self.peek() == Some(b'@') {
            return Ok(Callee::Operand(Operand::Global(self.name("@")?)));
        }
        if !self.eat_word("asm") {
            return Ok(Callee::Operand(self.operand(&Type::Ptr)?));
        }
        while !self.word().is_empty() {}
        let template = self.string()?;
        self.expect(",")?;
        Ok(Callee::Asm { template, constraints: self.string()? })
    }

    fn argument(&mut self) -> Result<(Param, Operand)> {
        // LLVM 23 explains some constants, as in `/* (nan) */ i32 3`.
        if self.eat("/*") {
            self.position += self.rest_of_line().find("*/").ok_or_else(|| self.error("unclosed comment"))? + 2;
        }
        let param = self.param()?;
        if !self.eat("!") {
            return Ok((param.clone(), self.operand(&param.ty)?));
        }
        if self.peek() == Some(b'"') {
            self.bytes()?;
        } else {
            self.word();
            self.skip_group()?;
        }
        Ok((param, Operand::Undef))
    }
}
