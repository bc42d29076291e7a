//! Reads instructions.

use mega_isa::Operand::{Absolute, Ccr, Displaced, Immediate, List, PcIndexed, PcRelative, PostIncrement, Reg, Target};
use mega_isa::{EncodeError, Expr, Instruction, Opcode, Operand, Size, Width};

use crate::assembler::Assembler;
use crate::error::Outcome;
use crate::mnemonic::{Mnemonic, Variant};
use crate::token::{split_commas, tokenize};

impl Assembler<'_> {
    pub(crate) fn instruction(&mut self, word: &str, operands: &str) -> Outcome<Instruction> {
        let Mnemonic { opcode, variant, size } = Mnemonic::read(word)?;
        let (src, dst) = match split_commas(&tokenize(operands)?)[..] {
            [] => (None, None),
            [dst] => (None, Some(self.operand(dst)?)),
            [src, dst] => (Some(self.operand(src)?), Some(self.operand(dst)?)),
            _ => return Err("no 68000 instruction has more than two operands".into()),
        };
        let mut instruction = Instruction { opcode, size: size.unwrap_or(Size::Word), src, dst };
        read_special_operands(&mut instruction, size)?;
        check_size(&instruction, size)?;
        check_variant(&instruction, variant)?;
        instruction.size = instruction.fixed_size().unwrap_or(instruction.size);
        shorten(&mut instruction, variant);
        self.anchor_distances(&mut instruction)?;
        match instruction.check() {
            Err(EncodeError::IllegalOperands) => Err(why_illegal(&instruction)),
            _ => Ok(instruction),
        }
    }

    /// In `4(pc)` the number is the distance from the word that holds it, but an operand stores its target.
    fn anchor_distances(&mut self, instruction: &mut Instruction) -> Outcome {
        let is_movem = instruction.opcode == Opcode::Movem;
        let after_immediate = matches!(instruction.src, Some(Immediate(_)));
        for (operand, follows_word) in [(&mut instruction.src, is_movem), (&mut instruction.dst, after_immediate)] {
            if let Some(PcRelative(target) | PcIndexed(target, _)) = operand
                && let Some(distance) = target.as_number()
            {
                let addend = distance.wrapping_add(if follows_word { 4 } else { 2 });
                *target = Expr { addend, ..self.here().to_expr()? };
            }
        }
        Ok(())
    }
}

/// Branch targets and register lists look like other operands until the instruction is known.
fn read_special_operands(instruction: &mut Instruction, size: Option<Size>) -> Outcome {
    match (instruction.opcode, instruction.dst) {
        (Opcode::Bcc(_) | Opcode::Bsr | Opcode::Dbcc(_), Some(Absolute(target, Width::Auto))) => {
            instruction.dst = Some(Target(target, size.map_or(Width::Auto, Width::Exact)));
        }
        (Opcode::Movem, dst) => {
            let is_reversed = matches!(dst, Some(Operand::PreDecrement(_)));
            for operand in [&mut instruction.src, &mut instruction.dst].into_iter().flatten() {
                match *operand {
                    Reg(reg) => *operand = List(1 << reg.0),
                    // The mask is written as it is encoded.
                    Immediate(mask) => {
                        let mask = mask.as_number().filter(|mask| mask.unsigned_abs() <= 0xFFFF);
                        let mask = mask.ok_or("a register mask is a 16-bit number, defined above")? as u16;
                        *operand = List(if is_reversed { mask.reverse_bits() } else { mask });
                    }
                    _ => {}
                }
            }
        }
        (Opcode::Movep, _) => {
            for operand in [&mut instruction.src, &mut instruction.dst].into_iter().flatten() {
                if let Operand::Indirect(base) = *operand {
                    *operand = Displaced(Expr::number(0), base);
                }
            }
        }
        _ => {}
    }
    Ok(())
}

fn check_size(instruction: &Instruction, size: Option<Size>) -> Outcome {
    use Opcode::{Bcc, Bchg, Bclr, Bset, Bsr, Btst, Jmp, Jsr};
    let (Some(size), opcode) = (size, instruction.opcode) else { return Ok(()) };
    match instruction.fixed_size() {
        _ if matches!(opcode, Bcc(_) | Bsr) => Ok(()),
        // The operand decides between these two, so the size is only a remark.
        _ if matches!(opcode, Bchg | Bclr | Bset | Btst) && size != Size::Word => Ok(()),
        _ if matches!(opcode, Jmp | Jsr) => Err(format!("`{opcode}` takes no size, but its address can: `(label).l`")),
        Some(fixed) if fixed != size => Err(format!("here `{opcode}` only has the size `.{fixed}`")),
        _ if instruction.is_unsized() => Err(format!("`{opcode}` takes no size")),
        _ => Ok(()),
    }
}

fn check_variant(instruction: &Instruction, variant: Variant) -> Outcome {
    let to_address = matches!(instruction.dst, Some(Reg(reg)) if reg.is_address());
    let (holds, needs) = match variant {
        Variant::Any => return Ok(()),
        Variant::ToAddress => {
            (to_address && instruction.src != Some(Operand::Usp), "an address register as its destination")
        }
        Variant::Immediate => {
            (matches!(instruction.src, Some(Immediate(_))) && !to_address, "`#value`, and no address register")
        }
        Variant::Memory => (
            matches!((instruction.src, instruction.dst), (Some(PostIncrement(_)), Some(PostIncrement(_)))),
            "`(an)+` twice",
        ),
    };
    if holds { Ok(()) } else { Err(format!("this form of `{}` needs {needs}", instruction.opcode)) }
}

/// Makes the substitutions that GNU `as` makes, so that code has the same length with both.
fn shorten(instruction: &mut Instruction, variant: Variant) {
    if instruction.opcode != Opcode::Movep {
        for operand in [&mut instruction.src, &mut instruction.dst].into_iter().flatten() {
            if let Displaced(by, base) = *operand
                && by.as_number() == Some(0)
            {
                *operand = Operand::Indirect(base);
            }
        }
    }
    let (Some(Immediate(value)), Variant::Any) = (instruction.src, variant) else { return };
    instruction.opcode = match (instruction.opcode, value.as_number(), instruction.dst) {
        (Opcode::Add, Some(1..=8), _) => Opcode::Addq,
        (Opcode::Sub, Some(1..=8), _) => Opcode::Subq,
        (Opcode::Move, Some(-128..=127), Some(Reg(reg))) if reg.is_data() && instruction.size == Size::Long => {
            Opcode::Moveq
        }
        (opcode, ..) => opcode,
    };
}

fn why_illegal(instruction: &Instruction) -> String {
    let Instruction { opcode, size, src, dst } = *instruction;
    let is_address = |operand| matches!(operand, Some(Reg(reg)) if reg.is_address());
    let is_relative = matches!(dst, Some(PcRelative(_) | PcIndexed(..)));
    let as_word = Instruction { size: Size::Word, ..*instruction };
    match (opcode, src, dst) {
        (Opcode::Move, Some(Ccr), _) => "moving from `ccr` needs a 68010; move from `sr`".into(),
        (Opcode::Tst, None, _) if is_address(dst) && size != Size::Byte => {
            "`tst` of an address register needs a 68020; write `cmp.w #0,an`".into()
        }
        (Opcode::Tst, None, _) | (Opcode::Cmp, Some(Immediate(_)), _) if is_relative => {
            format!("`{opcode}` of a PC-relative operand needs a 68020")
        }
        _ if as_word.length().is_ok() && (is_address(src) || is_address(dst)) => {
            "an address register cannot be used as a byte".into()
        }
        _ if as_word.length().is_ok() => format!("with these operands `{opcode}` cannot have the size `.{size}`"),
        _ => format!("the 68000 has no form of `{opcode}` with these operands"),
    }
}
