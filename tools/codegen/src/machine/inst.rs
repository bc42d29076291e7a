//! An instruction, and what it reads and writes.

use std::hash::{Hash, Hasher};

use mega_isa::sources::LocationId;
use mega_isa::{Flags, Instruction, Opcode, Operand, Reg, Size, Symbol};
use serde::{Deserialize, Serialize};

use super::{FAR, INCOMING};
use crate::registers::RegSet;

/// What an instruction promises beyond the low bits of its result.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Kind {
    /// Nothing: a register's bits above the size are of no interest afterwards.
    Plain,
    /// The destination's bits above the size are kept.
    Merge,
    /// The X flag that it sets is wanted.
    Carry,
    /// The destination is an address register, which takes a word with its sign.
    Address,
    /// It may become an update in memory, for which its source must not be an address register. Allocation ends this.
    Update,
    /// Only the low byte of its result is wanted.
    LowByte,
    /// It tests a sum or a difference that cannot have overflowed.
    ExactSum,
    /// Its access to memory stays exactly as it is.
    Volatile,
    /// Only says that its register holds nothing yet.
    Undefined,
    Call {
        uses: RegSet,
        clobbers: RegSet,
    },
    /// Stands for an entry of [`Code::inline`](super::Code::inline).
    Inline {
        uses: RegSet,
        clobbers: RegSet,
        text: u32,
        slots: [Option<Slot>; MAX_SLOTS],
    },
}

/// How many operands of one piece of inline assembly the allocator can choose registers for.
pub const MAX_SLOTS: usize = 6;

/// An operand of inline assembly. It shares its register with no other that the assembly writes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Slot {
    pub reg: Reg,
    /// The number of the register that the text has in its place, whose class it needs.
    pub stand_in: u8,
    pub role: Role,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    Src,
    Dst,
}

/// How an instruction treats a register.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Role {
    pub reads: bool,
    pub writes: bool,
    pub size: Size,
}

/// Where an instruction comes from in the source. All origins are equal, so that debug info changes no code.
#[derive(Clone, Copy, Debug, Default, Eq, Serialize, Deserialize)]
pub struct Origin(pub Option<LocationId>);

impl PartialEq for Origin {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl Hash for Origin {
    fn hash<H: Hasher>(&self, _: &mut H) {}
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Inst {
    pub real: Instruction,
    pub kind: Kind,
    pub origin: Origin,
    /// Whether a branch or `Scc` is meant to test the condition codes that it sets.
    pub is_tested: bool,
}

impl Inst {
    pub fn plain(real: Instruction) -> Self {
        Self { real, kind: Kind::Plain, origin: Origin(None), is_tested: false }
    }

    pub fn unary(opcode: Opcode, size: Size, dst: Operand) -> Self {
        Self::plain(Instruction::unary(opcode, size, dst))
    }

    pub fn binary(opcode: Opcode, size: Size, src: Operand, dst: Operand) -> Self {
        Self::plain(Instruction::binary(opcode, size, src, dst))
    }

    pub fn copy(size: Size, from: Reg, to: Reg) -> Self {
        Self::binary(Opcode::Move, size, Operand::Reg(from), Operand::Reg(to))
    }

    pub fn with(self, kind: Kind) -> Self {
        Self { kind, ..self }
    }

    /// From and to, if it only copies a register.
    pub fn as_copy(&self) -> Option<(Reg, Reg)> {
        match (self.real.opcode, self.kind, self.real.src, self.real.dst) {
            (Opcode::Move, Kind::Plain, Some(Operand::Reg(from)), Some(Operand::Reg(to))) => Some((from, to)),
            _ => None,
        }
    }

    pub fn operand(&self, side: Side) -> Option<Operand> {
        if side == Side::Src { self.real.src } else { self.real.dst }
    }

    pub fn operand_mut(&mut self, side: Side) -> &mut Option<Operand> {
        if side == Side::Src { &mut self.real.src } else { &mut self.real.dst }
    }

    pub fn slots(&self) -> impl Iterator<Item = &Slot> {
        if let Kind::Inline { slots, .. } = &self.kind { &slots[..] } else { &[] }.iter().flatten()
    }

    /// What a call or inline assembly reads and overwrites.
    pub fn hidden_effects(&self) -> Option<(RegSet, RegSet)> {
        match self.kind {
            Kind::Call { uses, clobbers } | Kind::Inline { uses, clobbers, .. } => Some((uses, clobbers)),
            _ => None,
        }
    }

    /// The function that it calls by name.
    pub fn callee(&self) -> Option<Symbol> {
        match (self.kind, self.real.dst) {
            (Kind::Call { .. }, Some(Operand::Target(target, _))) => target.plus,
            _ => None,
        }
    }

    /// How it treats the operand on one side, as a whole.
    pub fn role(&self, side: Side) -> Role {
        use Opcode::*;
        let (opcode, size) = (self.real.opcode, self.real.size);
        if side == Side::Src {
            let is_count = matches!(opcode, Lsl | Lsr | Asr | Rol | Ror);
            return Role { reads: true, writes: opcode == Exg, size: if is_count { Size::Byte } else { size } };
        }
        let is_whole = matches!(self.kind, Kind::Merge | Kind::Address)
            || matches!(opcode, Mulu | Muls | Divu | Divs | Swap | Lea);
        Role {
            reads: self.kind == Kind::Merge || !matches!(opcode, Move | Moveq | Lea | Clr | Scc(_)),
            writes: !matches!(opcode, Cmp | Tst | Btst | Jsr | Bsr),
            size: if is_whole { Size::Long } else { size },
        }
    }

    /// Visits each register that its operands name, apart from those that point into the frame.
    pub fn visit_registers(&mut self, mut visit: impl FnMut(&mut Reg, Role)) {
        let address = Role { reads: true, writes: false, size: Size::Long };
        let mut visit = |reg: &mut Reg, role| {
            if !matches!(*reg, Reg::SP | FAR | INCOMING) {
                visit(reg, role);
            }
        };
        if let Kind::Inline { slots, .. } = &mut self.kind {
            slots.iter_mut().flatten().for_each(|slot| visit(&mut slot.reg, slot.role));
        }
        for side in [Side::Src, Side::Dst] {
            let role = self.role(side);
            match self.operand_mut(side) {
                Some(Operand::Reg(reg)) => visit(reg, role),
                Some(Operand::Indirect(base) | Operand::Displaced(_, base)) => visit(base, address),
                Some(Operand::PostIncrement(base) | Operand::PreDecrement(base)) => {
                    visit(base, Role { writes: true, ..address })
                }
                Some(Operand::Indexed(_, base, index)) => {
                    visit(base, address);
                    visit(&mut index.reg, Role { size: index.size, ..address });
                }
                _ => {}
            }
        }
    }

    pub fn for_each_register(mut self, mut visit: impl FnMut(Reg, Role)) {
        self.visit_registers(|reg, role| visit(*reg, role));
    }

    /// The real registers that it reads, and those that it writes.
    pub fn real_registers(&self) -> (RegSet, RegSet) {
        let (mut reads, mut writes) = self.hidden_effects().unwrap_or_default();
        self.for_each_register(|reg, role| {
            let set = if reg.is_virtual() { RegSet::EMPTY } else { RegSet::of(reg) };
            reads |= if role.reads { set } else { RegSet::EMPTY };
            writes |= if role.writes { set } else { RegSet::EMPTY };
        });
        (reads, writes)
    }

    pub fn touches_memory(&self) -> bool {
        let is_memory = |operand| !matches!(operand, None | Some(Operand::Reg(_) | Operand::Immediate(_)));
        self.hidden_effects().is_some()
            || self.real.opcode != Opcode::Lea && (is_memory(self.real.src) || is_memory(self.real.dst))
    }

    /// Whether neither writes a real register that the other names.
    pub fn commutes_with(&self, other: &Self) -> bool {
        let ((reads, writes), (other_reads, other_writes)) = (self.real_registers(), other.real_registers());
        (writes & (other_reads | other_writes) | other_writes & reads) == RegSet::EMPTY
    }

    /// Whether, with real registers, it changes the condition codes other than X.
    pub fn sets_flags(&self) -> bool {
        self.hidden_effects().is_some() || self.real.changed_flags().meets(Flags::NZVC)
    }
}
