//! Instructions other than terminators.

use mega_isa::Cond;

use super::Parser;
use super::constant::{binary_op, cast_op};
use super::signature::range_bounds;
use crate::error::{Error, Result};
use crate::llvm::{AtomicOp, Kind, NodeId, Operand, Predicate, Type, Typed};

/// In the order of [`Predicate::Float`]'s values.
const FLOAT_PREDICATES: [&str; 16] =
    ["false", "oeq", "ogt", "oge", "olt", "ole", "one", "ord", "uno", "ueq", "ugt", "uge", "ult", "ule", "une", "true"];

fn int_predicate(word: &str) -> Option<Cond> {
    Some(match word {
        "eq" => Cond::Eq,
        "ne" => Cond::Ne,
        "ugt" | "umax" => Cond::Hi,
        "uge" => Cond::Cc,
        "ult" | "umin" => Cond::Cs,
        "ule" => Cond::Ls,
        "sgt" | "max" => Cond::Gt,
        "sge" => Cond::Ge,
        "slt" | "min" => Cond::Lt,
        "sle" => Cond::Le,
        _ => return None,
    })
}

impl<'a> Parser<'_, 'a> {
    /// Skips an instruction's flags, and gives them as text.
    pub fn skip_flags(&mut self) -> Result<&'a str> {
        const FLAGS: [&str; 21] = [
            "nuw",
            "nsw",
            "inbounds",
            "volatile",
            "disjoint",
            "exact",
            "nneg",
            "samesign",
            "nusw",
            "atomic",
            "weak",
            "inrange",
            "fast",
            "nnan",
            "ninf",
            "nsz",
            "arcp",
            "contract",
            "afn",
            "reassoc",
            "elementwise",
        ];
        let start = self.position;
        while FLAGS.contains(&self.peek_word()) {
            self.word();
            self.skip_group()?;
        }
        Ok(&self.module.text[start..self.position])
    }

    /// The members of the node attached to this instruction as `key`, such as `!range`.
    pub fn attachment(&self, key: &str) -> Option<Vec<&'a str>> {
        Some(self.module.node(self.attached(key)?)?.items().collect())
    }

    /// The node that is attached to the rest of the line under `key`.
    pub fn attached(&self, key: &str) -> Option<NodeId> {
        let line = self.rest_of_line();
        let after = line.rmatch_indices('!').find_map(|(start, _)| line[start..].strip_prefix(key))?;
        NodeId::parse(after.strip_prefix(' ')?.split([' ', ',']).next()?)
    }

    pub fn instruction(&mut self, opcode: &str) -> Result<Kind> {
        if matches!(opcode, "tail" | "notail") && self.eat_word("call") || opcode == "call" {
            return Ok(Kind::Call(self.call()?));
        }
        let flags = self.skip_flags()?;
        if let Some(op) = binary_op(opcode) {
            let (ty, operands) = self.pair()?;
            return Ok(Kind::Binary(op, ty, operands));
        }
        if let Some(op) = cast_op(opcode) {
            let from = self.typed()?;
            self.expect("to")?;
            return Ok(Kind::Cast(op, from, self.value_type()?));
        }
        Ok(match opcode {
            "icmp" | "fcmp" => self.compare(opcode == "icmp")?,
            "fneg" => Kind::Negate(self.typed()?),
            "freeze" => Kind::Freeze(self.typed()?),
            "landingpad" => Kind::Freeze(Typed { ty: self.value_type()?, operand: Operand::Undef }),
            "select" => {
                let (condition, first) = (self.typed()?, self.next_typed()?);
                let second = self.next_as(&first.ty)?;
                Kind::Select(condition, first.ty, [first.operand, second])
            }
            "phi" => self.phi()?,
            "alloca" => self.alloca()?,
            "getelementptr" => self.address()?,
            // An atomic access must stay whole and keep its order, which a plain one need not.
            "load" => self.load(flags.contains("volatile") || flags.contains("atomic"))?,
            "store" => {
                let (value, address) = (self.typed()?, self.next_as(&Type::Ptr)?);
                let volatile = flags.contains("volatile") || flags.contains("atomic");
                Kind::Store { value, address, align: self.access_alignment()?, volatile }
            }
            "atomicrmw" => self.atomic_update()?,
            "cmpxchg" => {
                let (address, Typed { ty, operand: expected }) = (self.typed_as(&Type::Ptr)?, self.next_typed()?);
                Kind::CompareExchange { address, expected, new: self.next_as(&ty)?, ty }
            }
            "fence" => Kind::Fence,
            "extractvalue" => Kind::ExtractValue(self.typed()?, self.member_path()?),
            "insertvalue" => Kind::InsertValue(self.typed()?, self.next_typed()?, self.member_path()?),
            "extractelement" => Kind::ExtractLane { vector: self.typed()?, index: self.next_typed()? },
            "insertelement" => {
                Kind::InsertLane { vector: self.typed()?, lane: self.next_typed()?, index: self.next_typed()? }
            }
            "shufflevector" => {
                let Typed { ty, operand } = self.typed()?;
                Kind::Shuffle { vectors: [operand, self.next_as(&ty)?], mask: self.next_typed()?, ty }
            }
            "" => return Err(self.error("expected an instruction")),
            _ => return Err(Error::unsupported(format_args!("the instruction `{opcode}`"))),
        })
    }

    fn next_typed(&mut self) -> Result<Typed> {
        self.expect(",")?;
        self.typed()
    }

    fn next_as(&mut self, ty: &Type) -> Result<Operand> {
        self.expect(",")?;
        self.typed_as(ty)
    }

    /// Takes a comma, unless it only leads to the attachments at the end of the line.
    fn more_operands(&mut self) -> bool {
        !self.rest_of_line().trim_start().starts_with(", !") && self.eat(",")
    }

    fn pair(&mut self) -> Result<(Type, [Operand; 2])> {
        let Typed { ty, operand } = self.typed()?;
        self.expect(",")?;
        let second = self.operand(&ty)?;
        Ok((ty, [operand, second]))
    }

    fn compare(&mut self, integers: bool) -> Result<Kind> {
        let word = self.word();
        let predicate = if integers {
            int_predicate(word).map(Predicate::Int)
        } else {
            FLOAT_PREDICATES.iter().position(|&name| name == word).map(|index| Predicate::Float(index as u8))
        };
        let predicate = predicate.ok_or_else(|| self.error(format_args!("unknown comparison `{word}`")))?;
        let (ty, operands) = self.pair()?;
        Ok(Kind::Compare(predicate, ty, operands))
    }

    fn phi(&mut self) -> Result<Kind> {
        let ty = self.value_type()?;
        let mut inputs = Vec::new();
        while inputs.is_empty() || self.more_operands() {
            self.expect("[")?;
            let value = self.operand(&ty)?;
            self.expect(",")?;
            inputs.push((value, self.block_reference()?));
            self.expect("]")?;
        }
        Ok(Kind::Phi(ty, inputs))
    }

    fn alloca(&mut self) -> Result<Kind> {
        let mut size = Some(self.ty()?.size());
        self.expect(",")?;
        if self.peek_word() != "align" {
            size = size.zip(self.typed()?.operand.as_u32()).and_then(|(size, count)| size.checked_mul(count));
        }
        let size = size.ok_or_else(|| Error::unsupported("an `alloca` whose size is known only at run time"))?;
        Ok(Kind::Alloca { size, align: self.access_alignment()? })
    }

    /// Skips any atomic ordering, which means nothing to a single CPU, and reads `, align n`.
    fn access_alignment(&mut self) -> Result<u32> {
        loop {
            self.eat(",");
            match self.word() {
                "align" => return self.alignment(),
                "" => return Err(self.error("expected an alignment")),
                _ => self.skip_group()?,
            }
        }
    }

    fn load(&mut self, volatile: bool) -> Result<Kind> {
        let (ty, address, align) = (self.value_type()?, self.next_as(&Type::Ptr)?, self.access_alignment()?);
        // Without `!noundef`, a value outside its range is merely poison, and may be loaded and frozen.
        let range = match (self.attachment("!range").as_deref(), self.rest_of_line().contains("!noundef")) {
            (Some([low, high]), true) => low
                .split_once(' ')
                .zip(high.split_once(' '))
                .and_then(|((ty, low), (_, high))| range_bounds(ty, low, high)),
            // The range of all values still says that the bytes have been written.
            (None, true) if matches!(ty, Type::Int(8 | 16 | 32)) => Some((0, 0)),
            _ => None,
        };
        Ok(Kind::Load { ty, address, align, volatile, range })
    }

    fn atomic_update(&mut self) -> Result<Kind> {
        let op = match self.word() {
            "xchg" => AtomicOp::Exchange,
            "nand" => AtomicOp::Nand,
            word => (binary_op(word).map(AtomicOp::Binary).or(int_predicate(word).map(AtomicOp::KeepIf)))
                .ok_or_else(|| Error::unsupported(format_args!("`atomicrmw {word}`")))?,
        };
        Ok(Kind::AtomicUpdate { op, address: self.typed_as(&Type::Ptr)?, value: self.next_typed()? })
    }

    fn member_path(&mut self) -> Result<Vec<u32>> {
        let mut path = Vec::new();
        while self.more_operands() {
            path.push(self.number()?);
        }
        Ok(path)
    }

    /// The operands of a `getelementptr`, with its constant indices added up.
    pub fn address(&mut self) -> Result<Kind> {
        let mut within = Type::Array(0, self.ty()?.into());
        let base = self.next_typed()?;
        let (mut offset, mut indices) = (0u32, Vec::new());
        while self.more_operands() {
            let index = self.typed()?;
            let (Type::Ptr, Type::Int(width)) = (&base.ty, &index.ty) else {
                return Err(Error::unsupported("`getelementptr` on vectors"));
            };
            within = if let Type::Array(_, element) | Type::Vector(_, element) = &within {
                if let Operand::Bits(bits) = &index.operand {
                    let unused = 32u32.saturating_sub(*width);
                    let count = (bits[0] << unused) as i32 >> unused;
                    offset = offset.wrapping_add(element.size().wrapping_mul(count as u32));
                } else {
                    indices.push((index, element.size()));
                }
                Type::clone(element)
            } else {
                let member = index.operand.as_u32().and_then(|field| within.members().nth(field as usize));
                let (start, field) = member.ok_or_else(|| self.error("no such field"))?;
                offset = offset.wrapping_add(start);
                field.clone()
            };
        }
        Ok(Kind::Address { base: base.operand, offset: offset as i32, indices })
    }
}
