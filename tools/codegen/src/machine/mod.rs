//! A function as 68000 instructions, first with virtual registers and then with real ones.

mod form;
mod inst;
mod partition;

pub use form::realise;
pub use inst::{Inst, Kind, MAX_SLOTS, Origin, Role, Side, Slot};
use mega_isa::{Cond, Expr, Item, Opcode, Operand, Reg, Size, Symbols, Width};
pub use partition::Partition;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use crate::convention::Style;
use crate::ir::{Area, Constant, Frame};
use crate::registers::RegSet;

/// Stand for the starts of two areas of the frame until its size is known.
pub const FAR: Reg = Reg(16);
pub const INCOMING: Reg = Reg(17);
pub const FIRST_VIRTUAL: u32 = 18;

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Exit {
    Jump(usize),
    /// To the first block if the condition codes say so, else to the second.
    Branch(Cond, [usize; 2]),
    /// `DBRA`: to the first block unless the register has just reached -1.
    Count(Reg, [usize; 2]),
    /// `DBcc`: the same, but straight to the second block, without counting, if the condition codes say so.
    Search(Cond, Reg, [usize; 2]),
    /// `d0` holds twice the index, and is overwritten.
    Table(Vec<usize>),
    /// With the registers that hold the results.
    Return(RegSet),
    #[default]
    Unreachable,
}

impl Exit {
    pub fn targets(&self) -> &[usize] {
        match self {
            Self::Jump(target) => std::slice::from_ref(target),
            Self::Branch(_, targets) | Self::Count(_, targets) | Self::Search(.., targets) => targets,
            Self::Table(targets) => targets,
            Self::Return(_) | Self::Unreachable => &[],
        }
    }

    pub fn targets_mut(&mut self) -> &mut [usize] {
        match self {
            Self::Jump(target) => std::slice::from_mut(target),
            Self::Branch(_, targets) | Self::Count(_, targets) | Self::Search(.., targets) => targets,
            Self::Table(targets) => targets,
            Self::Return(_) | Self::Unreachable => &mut [],
        }
    }

    /// The registers that it overwrites.
    pub fn writes(&self) -> RegSet {
        if let Self::Return(_) = self { RegSet::EMPTY } else { self.uses() }
    }

    pub fn uses(&self) -> RegSet {
        match *self {
            Self::Count(reg, _) | Self::Search(_, reg, _) => RegSet::of(reg),
            Self::Table(_) => RegSet::of(Reg::d(0)),
            Self::Return(results) => results,
            _ => RegSet::EMPTY,
        }
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Block {
    pub insts: Vec<Inst>,
    pub exit: Exit,
    pub frequency: f32,
    /// For a two-way exit, the share of runs that go to the first block.
    pub bias: f32,
    /// That of the exit.
    pub origin: Origin,
}

impl Block {
    /// The operand of the last two instructions, if they take one from a word or a long and branch on its reaching -1.
    pub fn countdown(&self) -> Option<Operand> {
        let (Exit::Branch(Cond::Ne | Cond::Eq, _), [.., step, test]) = (&self.exit, &self.insts[..]) else {
            return None;
        };
        let form = |inst: &Inst| (inst.real.opcode, inst.real.size, as_number(inst.real.src));
        let size = Some(test.real.size).filter(|&size| size > Size::Byte)?;
        let steps = [(Opcode::Subq, size, Some(1)), (Opcode::Add, size, Some(-1))].contains(&form(step));
        step.real.dst.filter(|_| steps && form(test) == (Opcode::Cmp, size, Some(-1)) && step.real.dst == test.real.dst)
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Code {
    /// The entry comes first.
    pub blocks: Vec<Block>,
    /// One more than the number of the last virtual register.
    pub register_count: u32,
    /// The virtual registers that hold one constant throughout, and so need never be spilled.
    pub constants: FxHashMap<Reg, Constant>,
    /// The text of each [`Kind::Inline`].
    pub inline: Vec<Box<[Item]>>,
    pub frame: Frame,
    pub spill_bytes: u32,
    pub scratch: RegSet,
    /// What the prologue saves, and the registers outside `scratch` that no caller wants kept.
    pub saved: RegSet,
    pub unwanted: RegSet,
    pub style: Style,
    /// The blocks are cold whose frequency is less than this.
    pub cold_below: f32,
    /// Whether each call that never returns stays apart, so that a backtrace has its line.
    pub keeps_panics_apart: bool,
    /// How often a profile found the function to be called in a frame's worth of work.
    pub rate: Option<f32>,
    /// That of the prologue.
    pub origin: Origin,
}

impl Code {
    pub fn new_register(&mut self) -> Reg {
        self.register_count += 1;
        Reg(self.register_count - 1)
    }

    pub fn insts(&self) -> impl Iterator<Item = &Inst> {
        self.blocks.iter().flat_map(|block| &block.insts)
    }

    /// The real registers that it overwrites, itself or through the scratch registers of its callees.
    pub fn written(&self) -> RegSet {
        let by_exits = self.blocks.iter().fold(RegSet::EMPTY, |written, block| written | block.exit.writes());
        self.insts().fold(by_exits, |written, inst| written | inst.real_registers().1)
    }

    pub fn returns(&self) -> bool {
        self.blocks.iter().any(|block| matches!(block.exit, Exit::Return(_)))
    }

    /// For each block, the blocks that lead to it, once for each edge.
    pub fn predecessors(&self) -> Vec<Vec<usize>> {
        let mut predecessors = vec![Vec::new(); self.blocks.len()];
        for (from, block) in self.blocks.iter().enumerate() {
            block.exit.targets().iter().for_each(|&to| predecessors[to].push(from));
        }
        predecessors
    }

    /// The register and displacement of a place in the frame.
    pub fn frame_address(&self, area: Area, offset: i32) -> (Reg, i32) {
        match area {
            Area::Outgoing => (Reg::SP, offset),
            Area::Locals => (Reg::SP, offset.wrapping_add(self.frame.outgoing as i32)),
            Area::Far => (FAR, offset),
            Area::Incoming => (INCOMING, offset),
        }
    }

    pub fn load_constant(&self, constant: Constant, size: Size, to: Reg) -> Inst {
        match constant {
            Constant::Number(number) => {
                Inst::binary(Opcode::Move, size, immediate(size.sign_extend(number as u32)), Operand::Reg(to))
            }
            Constant::Address(symbol, offset) => Inst::binary(
                Opcode::Move,
                Size::Long,
                Operand::Immediate(Expr::address(symbol, offset)),
                Operand::Reg(to),
            ),
            Constant::Frame(area, offset) => {
                let (base, offset) = self.frame_address(area, offset);
                Inst::binary(Opcode::Lea, Size::Long, Operand::Displaced(Expr::number(offset), base), Operand::Reg(to))
            }
        }
    }

    /// The code as text, for people reading a pass's result.
    pub fn listing(&self, symbols: &Symbols) -> String {
        let block = |(number, block): (usize, &Block)| {
            let insts: String = block
                .insts
                .iter()
                .map(|inst| format!("    {} | {:?}\n", inst.real.display(symbols), inst.kind))
                .collect();
            format!("b{number}: | {:.2}\n{insts}    {:?}\n", block.frequency, block.exit)
        };
        self.blocks.iter().enumerate().map(block).collect()
    }
}

pub fn immediate(number: i32) -> Operand {
    Operand::Immediate(Expr::number(number))
}

pub fn displaced(offset: i32, base: Reg) -> Operand {
    if offset == 0 && !matches!(base, FAR | INCOMING) {
        Operand::Indirect(base)
    } else {
        Operand::Displaced(Expr::number(offset), base)
    }
}

/// The memory at a constant address outside the frame.
pub fn absolute(constant: Constant) -> Option<Operand> {
    match constant {
        Constant::Number(number) => Some(Operand::Absolute(Expr::number(number), Width::Auto)),
        Constant::Address(symbol, offset) => Some(Operand::Absolute(Expr::address(symbol, offset), Width::Auto)),
        Constant::Frame(..) => None,
    }
}

/// The base and displacement of `(An)` or `d16(An)`.
pub fn as_displaced(operand: Operand) -> Option<(Reg, i32)> {
    match operand {
        Operand::Indirect(base) => Some((base, 0)),
        Operand::Displaced(offset, base) => Some((base, offset.as_number()?)),
        _ => None,
    }
}

pub fn as_number(operand: Option<Operand>) -> Option<i32> {
    if let Some(Operand::Immediate(value)) = operand { value.as_number() } else { None }
}
