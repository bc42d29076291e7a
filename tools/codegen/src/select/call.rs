//! Calls to functions and helpers, and inline assembly.

use mega_isa::{Cond, Expr, Instruction, Item, Opcode, Operand, Reg, Size, Symbol, Width};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::Selector;
use crate::convention::Style;
use crate::ir::{Call, Helper, Target, Value};
use crate::machine::{Code, Inst, Kind, MAX_SLOTS, Role, Slot};
use crate::registers::RegSet;

/// What a call of a function does to the registers.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Summary {
    /// The scratch registers that it really overwrites.
    pub clobbers: RegSet,
    /// Those that it or its callees use, and have to save if a caller wants them kept.
    pub borrows: RegSet,
}

impl Summary {
    pub fn of(code: &Code, summaries: &Summaries) -> Self {
        let written = code.written();
        let busy = code.blocks.iter().filter(|block| block.frequency > 0.05).flat_map(|block| &block.insts);
        let callees = busy.filter_map(|inst| summaries.get(&inst.callee()?));
        let used = callees.fold(written, |used, callee| used | callee.borrows);
        let is_private = code.returns() && code.style == Style::Private;
        Self { clobbers: written & code.scratch, borrows: if is_private { used - code.scratch } else { RegSet::EMPTY } }
    }
}

/// What is known of the functions that have been compiled.
pub type Summaries = FxHashMap<Symbol, Summary>;

type Places = &'static [(Reg, Size)];

/// A helper's name, arguments and results, as `m68k-rt` defines them.
fn describe(helper: Helper) -> (&'static str, Places, Places) {
    const D0: (Reg, Size) = (Reg::d(0), Size::Long);
    const D1: (Reg, Size) = (Reg::d(1), Size::Long);
    const A0: (Reg, Size) = (Reg::a(0), Size::Long);
    const A1: (Reg, Size) = (Reg::a(1), Size::Long);
    const BYTE: (Reg, Size) = (Reg::d(0), Size::Byte);
    const WORD: (Reg, Size) = (Reg::d(1), Size::Word);
    match helper {
        Helper::Mul32 => ("__m68k_mul32", &[D0, D1], &[D0]),
        Helper::UMul64 => ("__m68k_umul64", &[D0, D1], &[D0, D1]),
        Helper::UDivMod32 => ("__m68k_udivmod32", &[D0, D1], &[D0, D1]),
        Helper::SDivMod32 => ("__m68k_sdivmod32", &[D0, D1], &[D0, D1]),
        Helper::DivideByWord { signed: false } => ("__m68k_udivmod32", &[D0, WORD], &[D0, D1]),
        Helper::DivideByWord { signed: true } => ("__m68k_sdivmod32", &[D0, WORD], &[D0, D1]),
        Helper::Memcpy => ("__m68k_memcpy", &[A0, A1, D0], &[]),
        Helper::Memmove => ("__m68k_memmove", &[A0, A1, D0], &[]),
        Helper::Memset => ("__m68k_memset", &[A0, BYTE, D1], &[]),
        Helper::Memcmp => ("__m68k_memcmp", &[A0, A1, D0], &[D0]),
    }
}

impl Selector<'_> {
    pub fn helper(&mut self, value: Value, helper: Helper) {
        let (name, args, results) = describe(helper);
        let target = match (helper, self.symbols.named(name)) {
            (Helper::DivideByWord { signed }, routine) => {
                Target::Inline(self.word_division(value, signed, routine).into(), RegSet::EMPTY)
            }
            (_, routine) => Target::Direct(routine),
        };
        self.call(value, &Call::new(target, args.into(), results.into(), RegSet::SCRATCH));
    }

    /// Divides `d0` by `d1` with one instruction. If that overflows it leaves `d0` alone, and `routine` takes over.
    fn word_division(&mut self, value: Value, signed: bool, routine: Symbol) -> Vec<Item> {
        let (first, [d0, d1]) = (self.first_result(value), [0, 1].map(|number| Operand::Reg(Reg::d(number))));
        let [fits, done] = [(); 2].map(|()| self.symbols.anonymous());
        let go =
            |opcode, to| Instruction::unary(opcode, Size::Word, Operand::Target(Expr::address(to, 0), Width::Auto));
        let [swap, clear, extend] = [(Opcode::Swap, Size::Long), (Opcode::Clr, Size::Word), (Opcode::Ext, Size::Long)]
            .map(|(opcode, size)| move |reg| Instruction::unary(opcode, size, reg));
        let low_word = |reg| if signed { vec![extend(reg)] } else { vec![swap(reg), clear(reg), swap(reg)] };
        let high_word = |reg| if signed { [swap(reg), extend(reg)] } else { [clear(reg), swap(reg)] };
        let divide = Instruction::binary(if signed { Opcode::Divs } else { Opcode::Divu }, Size::Word, d1, d0);
        let slow = [
            vec![divide, go(Opcode::Bcc(Cond::Vc), fits)],
            low_word(d1),
            vec![go(Opcode::Bsr, routine), go(Opcode::Bcc(Cond::T), done)],
        ];
        let mut quick = Vec::new();
        if self.wanted_results.contains(&Reg(first.0 + 1)) {
            quick.extend([Instruction::binary(Opcode::Move, Size::Long, d0, d1)].into_iter().chain(high_word(d1)));
        }
        if self.wanted_results.contains(&first) {
            quick.extend(low_word(d0));
        }
        let labelled =
            |steps: Vec<Instruction>, end| steps.into_iter().map(Item::Instruction).chain([Item::Label(end)]);
        labelled(slow.concat(), fits).chain(labelled(quick, done)).collect()
    }

    /// Puts values in real registers, and gives the set of those.
    pub fn fill_registers(&mut self, places: &[(Reg, Size)], values: &[Value]) -> RegSet {
        // Constants come last, when the other values no longer need their registers.
        for constants in [false, true] {
            for (&(reg, size), &value) in places.iter().zip(values) {
                if self.function.is_floating(value) == constants {
                    self.assign(size, value, reg);
                }
            }
        }
        places.iter().map(|&(reg, _)| reg).collect()
    }

    pub fn call(&mut self, value: Value, call: &Call) {
        let operands = &self.function[value].args;
        let movable = if let Target::Inline(_, movable) = call.target { movable } else { RegSet::EMPTY };
        let uses = if movable == RegSet::EMPTY { self.fill_registers(&call.args, operands) } else { RegSet::EMPTY };
        let results: RegSet = call.results.iter().map(|&(reg, _)| reg).collect();
        let inst = match &call.target {
            Target::Direct(symbol) => {
                let clobbers = results | self.summaries.get(symbol).map_or(call.clobbers, |summary| summary.clobbers);
                Inst::unary(Opcode::Bsr, Size::Word, Operand::Target(Expr::address(*symbol, 0), Width::Auto))
                    .with(Kind::Call { uses, clobbers })
            }
            Target::Indirect => {
                let pointer = self.in_register(operands[call.args.len()], Size::Long);
                Inst::unary(Opcode::Jsr, Size::Long, Operand::Indirect(pointer))
                    .with(Kind::Call { uses, clobbers: call.clobbers })
            }
            Target::Inline(items, _) => {
                let mut slots = [None; MAX_SLOTS];
                slots.iter_mut().zip(movable.iter()).for_each(|(slot, reg)| *slot = self.slot(value, call, reg));
                self.code.inline.push(items.clone());
                let (text, clobbers) = (self.code.inline.len() as u32 - 1, call.clobbers - movable);
                Inst::plain(Instruction::nullary(Opcode::Nop)).with(Kind::Inline { uses, clobbers, text, slots })
            }
        };
        self.out.push(inst);
        if let Some(&Reg(first)) = self.results.get(&value) {
            let fixed = call.results.iter().zip(first..).filter(|(result, _)| !movable.contains(result.0));
            self.out.extend(fixed.map(|(&(from, size), to)| Inst::copy(size, from, Reg(to))));
        }
    }

    /// Gives an operand of inline assembly a virtual register, and fills that if it is an input.
    fn slot(&mut self, value: Value, call: &Call, stand_in: Reg) -> Option<Slot> {
        let find = |places: &[(Reg, Size)]| places.iter().position(|place| place.0 == stand_in);
        let input = find(&call.args).map(|index| (self.function[value].args[index], call.args[index].1));
        let output =
            find(&call.results).map(|index| (Reg(self.first_result(value).0 + index as u32), call.results[index].1));
        let (reg, size) = match (input, output) {
            (Some((input, size)), Some((reg, output_size))) => {
                self.assign(size, input, reg);
                (reg, size.max(output_size))
            }
            (Some((input, size)), None) => (self.in_register(input, size), size),
            (None, output) => output?,
        };
        let role = Role { reads: input.is_some(), writes: output.is_some(), size };
        Some(Slot { reg, stand_in: stand_in.0 as u8, role })
    }
}
