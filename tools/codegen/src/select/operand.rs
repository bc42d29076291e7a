//! Values as operands: registers, constants and folded loads.

use mega_isa::{Expr, Index, Opcode, Operand, Reg, Size};

use super::Selector;
use crate::analysis::can_pass;
use crate::ir::{Access, Area, BlockId, Constant, Op, Value};
use crate::machine::{Inst, Kind, absolute, displaced, immediate};

/// How far a load may be from the instruction that it is folded into; it bounds the search for effects between them.
const FOLDING_DISTANCE: usize = 48;

impl Selector<'_> {
    /// The register of a value that is computed, which makes its instruction wanted.
    pub fn register(&mut self, value: Value) -> Reg {
        self.read_in[value.index()] = Some(self.block);
        self.destination(value)
    }

    pub fn destination(&mut self, value: Value) -> Reg {
        if let Some(reg) = self.registers[value.index()] {
            return reg;
        }
        let inst = &self.function[value];
        let reg = match inst.op {
            Op::Result(index) => {
                let reg = Reg(self.first_result(inst.args[0]).0 + index);
                self.wanted_results.insert(reg);
                reg
            }
            _ => self.code.new_register(),
        };
        self.registers[value.index()] = Some(reg);
        reg
    }

    pub fn first_result(&mut self, source: Value) -> Reg {
        let inst = &self.function[source];
        let count = match inst.op {
            Op::Call(call) => self.function.calls[call as usize].results.len(),
            _ => inst.args.len(),
        };
        *self.results.entry(source).or_insert_with(|| {
            self.code.register_count += count as u32;
            Reg(self.code.register_count - count as u32)
        })
    }

    /// The block before the outermost loop that makes no call, or else before this one, if that runs less often.
    fn hoisting_place(&self) -> Option<BlockId> {
        // Loading it there is no shorter, and takes a register from others.
        self.function.heat.is_none_or(|heat| heat.goal != Some(crate::Goal::Size)).then_some(())?;
        let mut around = self.loops.around(self.block);
        let innermost = around.next()?;
        let id = around.take_while(|&id| !self.has_call[id]).last().unwrap_or(innermost);
        let preheaders = [id, innermost].into_iter().filter_map(|id| self.loops.all[id].preheader);
        preheaders.into_iter().find(|&preheader| self.frequencies.block(preheader) < self.frequencies.block(self.block))
    }

    /// A register for a constant. The allocator puts the constant back in its place unless the register pays.
    pub fn constant_register(&mut self, constant: Constant, size: Size) -> Reg {
        let key = match self.hoisting_place() {
            Some(preheader) => (preheader, true, constant),
            None => (self.block, false, constant),
        };
        let (reg, widest) = self.constants.entry(key).or_insert_with(|| (self.code.new_register(), size));
        *widest = size.max(*widest);
        *reg
    }

    /// Any value, in a register.
    pub fn in_register(&mut self, value: Value, size: Size) -> Reg {
        match self.function[value].op {
            Op::Constant(Constant::Number(number)) => {
                self.constant_register(Constant::Number(size.sign_extend(number as u32)), size)
            }
            Op::Constant(constant) => self.constant_register(constant, Size::Long),
            Op::Undefined => self.constant_register(Constant::Number(0), size),
            _ => self.register(value),
        }
    }

    /// A value as the source of an instruction of this size.
    pub fn source(&mut self, value: Value, size: Size) -> Operand {
        if self.can_fold_load(value, size) { self.memory(value) } else { Operand::Reg(self.in_register(value, size)) }
    }

    /// Puts a value in a register.
    pub fn assign(&mut self, size: Size, value: Value, to: Reg) {
        let inst = match self.function[value].op {
            Op::Constant(constant @ Constant::Frame(..)) if !to.is_address() => {
                Inst::copy(Size::Long, self.constant_register(constant, Size::Long), to)
            }
            // In a loop, a copy from a register that holds it may be quicker.
            Op::Constant(constant @ Constant::Address(..)) if to.is_virtual() && self.hoisting_place().is_some() => {
                Inst::copy(Size::Long, self.constant_register(constant, Size::Long), to)
            }
            Op::Constant(constant) => self.code.load_constant(constant, size, to),
            Op::Undefined => Inst::unary(Opcode::Clr, size, Operand::Reg(to)).with(Kind::Undefined),
            _ => {
                let size = size.min(self.function[value].size);
                Inst::binary(Opcode::Move, size, self.source(value, size), Operand::Reg(to))
            }
        };
        self.out.push(inst);
    }

    /// Whether this instruction is the value's only user, and in its block.
    pub fn is_only_for_here(&self, value: Value) -> bool {
        self.uses[value.index()] == 1 && self.homes[value.index()] == self.block && !self.function.is_floating(value)
    }

    /// Whether this is the last use of a value, so that its register may be overwritten.
    pub fn dies_here(&self, value: Value) -> bool {
        let is_read_later =
            self.read_in[value.index()] == Some(self.block) || self.live_out.contains(&(self.block, value));
        !is_read_later && !self.function.is_floating(value)
    }

    /// Whether the value is a load that can be made here instead.
    pub fn can_fold_load(&self, value: Value, size: Size) -> bool {
        self.is_only_for_here(value) && self.can_load_again(value, size)
    }

    /// Whether the value is a load of this block that would give the same here.
    fn can_load_again(&self, value: Value, size: Size) -> bool {
        let (function, start) = (self.function, self.positions[value.index()]);
        let load = &function[value];
        // Past the step of its pointer, the load would need the old pointer kept in a second register.
        let is_barrier = |&other: &Value| {
            let steps_pointer =
                |(pointer, _): (Value, i32)| function[pointer].op == Op::Param && load.args.contains(&pointer);
            !can_pass(function, value, other)
                || function.with_number(other, Op::Add, Size::Word).is_some_and(steps_pointer)
        };
        matches!(load.op, Op::Load(Access { volatile: false, .. }))
            && load.size == size
            && self.homes[value.index()] == self.block
            && self.position - start <= FOLDING_DISTANCE
            && !function[self.block].body[start..self.position].iter().any(is_barrier)
    }

    /// The memory that a load or store accesses.
    pub fn memory(&mut self, value: Value) -> Operand {
        let inst = &self.function[value];
        let (position, access) = inst.op.access().unwrap_or_default();
        let (base, offset) = (inst.args[position], access.offset);
        let index = access.index.map(|size| Index { reg: self.in_register(inst.args[position + 1], size), size });
        let mode = |offset, base| {
            index.map_or(displaced(offset, base), |index| Operand::Indexed(Expr::number(offset), base, index))
        };
        match self.function.as_constant(base).map(|constant| constant.plus(offset)) {
            Some(address @ Constant::Address(..)) if index.is_none() => absolute(address).unwrap_or(mode(0, Reg::SP)),
            Some(Constant::Frame(area, offset)) if self.is_in_reach(area, offset, index.is_some()) => {
                let (base, offset) = self.code.frame_address(area, offset);
                mode(offset, base)
            }
            _ => mode(offset, self.in_register(base, Size::Long)),
        }
    }

    fn is_in_reach(&self, area: Area, offset: i32, indexed: bool) -> bool {
        let (_, distance) = self.code.frame_address(area, offset);
        match area {
            Area::Outgoing | Area::Locals if indexed => i8::try_from(distance).is_ok(),
            Area::Outgoing | Area::Locals => i16::try_from(distance).is_ok(),
            Area::Incoming => !indexed && self.code.frame.far == 0 && (0..1024).contains(&offset),
            Area::Far => false,
        }
    }

    pub fn store(&mut self, store: Value, access: Access) {
        let (size, value) = (self.function[store].size, self.function[store].args[0]);
        if access.volatile || self.update_in_place(store, access).is_none() {
            let (from, to) = (self.source(value, size), self.memory(store));
            self.out.push(Inst::binary(Opcode::Move, size, from, to).with(if access.volatile {
                Kind::Volatile
            } else {
                Kind::Plain
            }));
        }
    }

    /// Stores `load op x` back where it came from with one instruction.
    fn update_in_place(&mut self, store: Value, access: Access) -> Option<()> {
        let function = self.function;
        let (size, value) = (function[store].size, function[store].args[0]);
        let opcode = super::arithmetic::opcode(function[value].op)
            .filter(|_| self.is_only_for_here(value) && function[value].size >= size)?;
        // An old value that is wanted afterwards would otherwise have to be copied.
        let is_old = |old: Value| {
            matches!(function[old].op, Op::Load(from) if (from.offset, from.index) == (access.offset, access.index))
                && function[old].args[..] == function[store].args[1..]
                && (self.is_only_for_here(old) || !self.dies_here(old))
                && self.can_load_again(old, size)
        };
        let (left, right) = (function[value].args[0], function[value].args[1]);
        let inst = match (is_old(left), is_old(right), opcode) {
            (true, _, Opcode::Eor) if function.as_number(right, size) == Some(-1) => {
                Inst::unary(Opcode::Not, size, self.memory(store))
            }
            (_, true, Opcode::Sub) if function.as_number(left, size) == Some(0) => {
                Inst::unary(Opcode::Neg, size, self.memory(store))
            }
            (true, ..) => Inst::binary(opcode, size, self.quick_or_register(opcode, right, size), self.memory(store)),
            (_, true, _) if opcode != Opcode::Sub => {
                Inst::binary(opcode, size, self.quick_or_register(opcode, left, size), self.memory(store))
            }
            _ => return None,
        };
        self.out.push(inst);
        Some(())
    }

    /// A source that is not in memory.
    pub fn quick_or_register(&mut self, opcode: Opcode, value: Value, size: Size) -> Operand {
        match self.function.as_number(value, size) {
            Some(number @ -8..=8) if opcode == Opcode::Add => immediate(number),
            _ => Operand::Reg(self.in_register(value, size)),
        }
    }
}
