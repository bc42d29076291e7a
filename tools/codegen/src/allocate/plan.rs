//! The cheapest way to carry out an instruction, given where its operands are.

use std::cell::RefCell;
use std::mem::{Discriminant, discriminant};

use mega_isa::{Expr, Index, Instruction, Opcode, Operand, Reg, Size};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::ir::Constant;
use crate::machine::{Inst, Kind, Role, Side, Slot, absolute, as_displaced, displaced, immediate, realise};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    Data,
    Address,
}

impl Class {
    pub fn of(reg: Reg) -> Self {
        if reg.is_data() { Self::Data } else { Self::Address }
    }

    pub fn of_slot(slot: &Slot) -> Self {
        Self::of(Reg(slot.stand_in.into()))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Place {
    Register(Class),
    Frame,
    /// Nowhere, as it can be named or made again.
    Constant(Constant),
    /// In whichever class of register suits the instruction.
    Undecided,
}

/// How an instruction gets at its operands.
#[derive(Clone, Copy, Debug)]
pub struct Plan {
    pub cycles: u32,
    /// For each side that is a register, the class of register that it has to go through, if any.
    pub through: [Option<Class>; 2],
}

/// The cycles that move a value between a place and a register of another class.
fn transfer(place: Place, size: Size) -> u32 {
    match place {
        Place::Register(_) | Place::Constant(Constant::Number(-128..=127)) => 4,
        Place::Undecided => 0,
        Place::Frame => {
            if size == Size::Long {
                16
            } else {
                12
            }
        }
        Place::Constant(Constant::Number(_)) if size == Size::Long => 12,
        Place::Constant(_) => 8,
    }
}

/// The cycles spent on getting the operands of inline assembly into and out of their classes.
fn slot_cycles(inst: &Inst, place: &impl Fn(Reg) -> Place) -> u32 {
    let misplaced = inst.slots().filter(|slot| place(slot.reg) != Place::Register(Class::of_slot(slot)));
    let moves = |role: Role| u32::from(role.reads) + u32::from(role.writes);
    misplaced.map(|slot| moves(slot.role) * transfer(place(slot.reg), slot.role.size)).sum()
}

/// A constant as an operand of this size.
pub fn as_immediate(constant: Constant, size: Size) -> Option<Operand> {
    match constant {
        Constant::Number(number) => Some(immediate(size.sign_extend(number as u32))),
        Constant::Address(symbol, offset) if size == Size::Long => {
            Some(Operand::Immediate(Expr::address(symbol, offset)))
        }
        _ => None,
    }
}

/// An operand like the one that would be used, and the cycles spent on getting its base and index into registers.
fn sample_memory(operand: Operand, place: &impl Fn(Reg) -> Place) -> (Operand, u32) {
    let base_cycles = |base| match place(base) {
        Place::Register(Class::Address) => 0,
        other => transfer(other, Size::Long),
    };
    match (operand, as_displaced(operand)) {
        (_, Some((base, offset))) => match place(base) {
            Place::Constant(constant) if let Some(memory) = absolute(constant) => (memory, 0),
            _ => (displaced(i32::from(offset != 0), Reg::a(0)), base_cycles(base)),
        },
        (Operand::Indexed(_, base, index), _) => {
            let index_cycles =
                if let Place::Register(_) = place(index.reg) { 0 } else { transfer(place(index.reg), index.size) };
            (
                Operand::Indexed(Expr::number(0), Reg::a(0), Index { reg: Reg::d(0), ..index }),
                base_cycles(base) + index_cycles,
            )
        }
        _ => (operand, 0),
    }
}

type Choices = SmallVec<[(Option<Operand>, u32, Option<Class>); 3]>;

/// The ways to give an instruction one operand: each a sample operand, its extra cycles and what it goes through.
fn choices(inst: &Inst, side: Side, place: &impl Fn(Reg) -> Place) -> Choices {
    let reg = match inst.operand(side) {
        Some(Operand::Reg(reg)) => reg,
        Some(other) => {
            let (sample, cycles) = sample_memory(other, place);
            return [(Some(sample), cycles, None)].into_iter().collect();
        }
        None => return [(None, 0, None)].into_iter().collect(),
    };
    let (role, place) = (inst.role(side), place(reg));
    let sample = |class| Some(Operand::Reg(if class == Class::Data { Reg::d(0) } else { Reg::a(0) }));
    let direct = match place {
        Place::Register(class) => sample(class),
        Place::Frame => Some(displaced(2, Reg::SP)),
        Place::Constant(constant) => as_immediate(constant, role.size).filter(|_| side == Side::Src),
        Place::Undecided => None,
    };
    let moves = (u32::from(role.reads) + u32::from(role.writes)) * transfer(place, role.size);
    // Only an address register can be given an address by `LEA`.
    let is_address = matches!(place, Place::Constant(Constant::Address(..) | Constant::Frame(..)));
    let moves = |class| moves + if is_address && class == Class::Data { 4 } else { 0 };
    let indirect = [Class::Data, Class::Address].into_iter().filter(|&class| place != Place::Register(class));
    direct
        .map(|operand| (Some(operand), 0, None))
        .into_iter()
        .chain(indirect.map(|class| (sample(class), moves(class), Some(class))))
        .collect()
}

fn search(inst: &Inst, place: impl Fn(Reg) -> Place) -> Option<Plan> {
    let [sources, destinations] = [Side::Src, Side::Dst].map(|side| choices(inst, side, &place));
    let is_one_register = inst.real.src == inst.real.dst && matches!(inst.real.dst, Some(Operand::Reg(_)));
    let mut best: Option<Plan> = None;
    for (i, &(src, src_cycles, src_through)) in sources.iter().enumerate() {
        for (j, &(dst, dst_cycles, dst_through)) in destinations.iter().enumerate() {
            let extra = dst_cycles + if is_one_register { 0 } else { src_cycles };
            // No instruction takes under four cycles, and trying one is the slow part.
            if is_one_register && i != j || best.is_some_and(|best| best.cycles <= extra + 4) {
                continue;
            }
            let mut sample = *inst;
            (sample.real.src, sample.real.dst) = (src, dst);
            let Some(real) = realise(&sample) else { continue };
            let plan = Plan { cycles: cycles(real) + extra, through: [src_through, dst_through] };
            if plan.through == [None; 2] {
                return Some(plan);
            }
            best = best.filter(|best| best.cycles <= plan.cycles).or(Some(plan));
        }
    }
    best
}

/// A multiplication's time depends on its operand wherever that is, so only the cost of fetching it counts.
fn cycles(real: Instruction) -> u32 {
    let is_product = matches!(real.opcode, Opcode::Mulu | Opcode::Muls);
    if is_product { Instruction { opcode: Opcode::Move, ..real } } else { real }.cycles().max
}

/// All that a plan depends on.
type Shape = (Opcode, Size, Discriminant<Kind>, bool, [[u8; 3]; 2]);

/// Remembers plans, as a function has few shapes of instruction and asks about them very often. The first instruction
/// of a shape prices the rest, so one that functions shared would make their code depend on their order.
#[derive(Default)]
pub struct Planner(RefCell<FxHashMap<Shape, Option<Plan>>>);

impl Planner {
    /// The best way to carry out an instruction whose registers are in these places.
    pub fn plan(&self, inst: &Inst, place: impl Fn(Reg) -> Place) -> Option<Plan> {
        if let Kind::Inline { .. } = inst.kind {
            return Some(Plan { cycles: slot_cycles(inst, &place), through: [None; 2] });
        }
        let operands =
            [Side::Src, Side::Dst].map(|side| operand_shape(inst.operand(side), inst.role(side).size, &place));
        let shape =
            (inst.real.opcode, inst.real.size, discriminant(&inst.kind), inst.real.src == inst.real.dst, operands);
        *self.0.borrow_mut().entry(shape).or_insert_with(|| search(inst, place))
    }
}

/// Numbers of one shape have the same encodings open to them.
fn number_shape(number: i32, size: Size) -> u8 {
    match size.sign_extend(number as u32) {
        0 => 0,
        1..=8 => 1,
        -8..=-1 => 2,
        -128..=127 => 3,
        -0x8000..=0x7FFF => 4,
        _ => 5,
    }
}

fn operand_shape(operand: Option<Operand>, size: Size, place: &impl Fn(Reg) -> Place) -> [u8; 3] {
    let of = |reg, size| match place(reg) {
        Place::Constant(Constant::Number(number)) => number_shape(number, size),
        Place::Constant(Constant::Address(..)) => 6,
        Place::Constant(Constant::Frame(..)) => 7,
        Place::Register(Class::Data) => 8,
        Place::Register(Class::Address) => 9,
        Place::Frame => 10,
        Place::Undecided => 11,
    };
    match operand {
        Some(Operand::Reg(reg)) => [1, of(reg, size), 0],
        Some(Operand::Indirect(base)) => [2, of(base, Size::Long), 0],
        Some(Operand::Displaced(_, base)) => [3, of(base, Size::Long), 0],
        Some(Operand::Indexed(_, base, index)) => {
            [4 + index.size as u8, of(base, Size::Long), of(index.reg, index.size)]
        }
        Some(Operand::Immediate(value)) => [7, value.as_number().map_or(6, |number| number_shape(number, size)), 0],
        Some(_) => [8, 0, 0],
        None => [0; 3],
    }
}
