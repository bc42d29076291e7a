//! Turns LLVM's instructions into the optimiser's, which know only integers of 8, 16 and 32 bits.
//!
//! A value of any type becomes a list of limbs: those of each scalar in it, lowest first. The bits of a scalar's top
//! limb above its width are kept zero.

mod asm;
mod atomic;
mod bits;
mod bulk;
mod call;
mod float;
mod frame;
mod instruction;
mod integer;
mod intrinsic;
mod lifetimes;
mod memory;
mod objects;
mod shift;
mod tables;
mod vector;

use mega_isa::{Cond, Size};
use rustc_hash::FxHashSet;
use smallvec::SmallVec;

pub use self::bits::SUPPORT_LIBRARY;
use self::integer::Int;
use self::objects::Pointee;
use self::tables::Tables;
use crate::Goal;
use crate::analysis::reverse_postorder;
use crate::convention::{Convention, limb_size};
use crate::error::{Error, Result};
use crate::globals::{GlobalId, Globals};
use crate::ir::{Block, BlockId, Builder, Constant, Edge, Exit, ExitKind, Function, Op, Value};
use crate::llvm::{self, Body, Definition, Kind, Local, Operand, Terminator, Type, Typed};

/// The helpers that only object files call.
pub const GCC_LIBRARY: &str = include_str!("gcc.ll");

type Limbs = SmallVec<[Value; 4]>;

struct Lowering<'f, 'a> {
    b: Builder<'f>,
    globals: &'f mut Globals<'a>,
    module: usize,
    goal: Goal,
    locals: Vec<Option<Limbs>>,
    pointees: Vec<Option<Pointee>>,
    /// Addresses, other than those in the frame, that are known to be even.
    even: FxHashSet<Value>,
    tables: Tables,
}

/// Lowers a function's body.
pub fn function(globals: &mut Globals, id: GlobalId, body: &Body, goal: Goal) -> Result<Function> {
    let mut function = Function::default();
    let mut lowering = Lowering::new(&mut function, globals, id, goal);
    lowering.b.start = lowering.globals.start(lowering.module, body.debug);
    (lowering.b.is_noinline, lowering.b.is_cold) = (body.is_noinline, body.is_cold);
    let (signature, convention) = lowering.signature_of(id)?;
    lowering.locals.resize(body.local_count.max(signature.params.len()), None);
    for (index, limbs) in lowering.receive(&signature, &convention).into_iter().enumerate() {
        lowering.locals[index] = Some(limbs);
    }
    lowering.pointees.resize(lowering.locals.len(), None);
    lowering.find_tables(body);
    lowering.allocate_frame(body)?;
    lowering.find_pointees(body, &signature)?;
    lowering.blocks(body, &convention)?;
    Ok(function)
}

/// Builds a function that is called through a pointer and passes the call on to `id`.
pub fn adapter(globals: &mut Globals, id: GlobalId, goal: Goal) -> Result<Function> {
    let mut function = Function::default();
    let mut lowering = Lowering::new(&mut function, globals, id, goal);
    let (signature, _) = lowering.signature_of(id)?;
    let convention = Convention::new(lowering.globals.pointer_style, &signature);
    let args = lowering.receive(&signature, &convention);
    let results = lowering.call_global(id, &signature, &args, false)?;
    lowering.b[BlockId::ENTRY].exit = lowering.give_back(&results, &convention)?;
    Ok(function)
}

/// The size of each limb of a type.
fn limb_sizes(ty: &Type) -> impl Iterator<Item = Size> {
    let widths = ty.scalars().into_iter().filter_map(|(_, scalar)| scalar.bits());
    widths.flat_map(|bits| std::iter::repeat_n(limb_size(bits), bits.div_ceil(32) as usize))
}

fn malformed(what: &str) -> Error {
    Error::new(format!("the IR is malformed: {what}"))
}

/// Our block for one of LLVM's; the entry is an extra one that comes before them all.
fn block_for(block: llvm::BlockId) -> BlockId {
    BlockId(block.0 + 1)
}

impl<'f, 'a> Lowering<'f, 'a> {
    fn new(function: &'f mut Function, globals: &'f mut Globals<'a>, id: GlobalId, goal: Goal) -> Self {
        let entry = function.add_block(Block::default());
        let module = globals.get(id).module;
        let (locals, pointees, even, tables) = Default::default();
        Self { b: function.append_to(entry), globals, module, goal, locals, pointees, even, tables }
    }

    fn blocks(&mut self, body: &Body, convention: &Convention) -> Result<()> {
        self.b[BlockId::ENTRY].exit = Exit::jump(Edge::new(BlockId(1), Vec::new()));
        for block in &body.blocks {
            let id = self.b.add_block(Block::default());
            for instruction in &block.instructions {
                if let (Kind::Phi(ty, _), Some(Local(local))) = (&instruction.kind, instruction.result) {
                    self.locals[local as usize] = Some(limb_sizes(ty).map(|size| self.b.add_param(id, size)).collect());
                }
            }
        }
        let successors = |block: usize| body.blocks[block].terminator.successors().into_iter().map(|id| id.0 as usize);
        for index in reverse_postorder(body.blocks.len(), successors) {
            let (source, block) = (llvm::BlockId(index as u32), &body.blocks[index]);
            self.b.block = block_for(source);
            for instruction in &block.instructions {
                let kind = &instruction.kind;
                if matches!(kind, Kind::Phi(..) | Kind::Alloca { .. }) || self.tables.is_filled_by(kind) {
                    continue;
                }
                self.b.here = self.globals.location(self.module, instruction.debug);
                let limbs = self.instruction(kind)?;
                if let Some(Local(local)) = instruction.result {
                    self.locals[local as usize] = Some(limbs);
                }
            }
            self.b.here = self.globals.location(self.module, block.debug);
            self.b[block_for(source)].exit = self.exit(body, source, convention)?;
        }
        Ok(())
    }

    fn edge(&mut self, body: &Body, from: llvm::BlockId, to: llvm::BlockId) -> Result<Edge> {
        let mut args = Vec::new();
        for instruction in &body.blocks[to.0 as usize].instructions {
            let (Kind::Phi(ty, inputs), Some(_)) = (&instruction.kind, instruction.result) else { break };
            let (input, _) =
                inputs.iter().find(|input| input.1 == from).ok_or_else(|| malformed("a phi lacks an input"))?;
            args.extend(self.operand(ty, input)?);
        }
        let fits = args.len() == self.b[block_for(to)].params.len();
        fits.then(|| Edge::new(block_for(to), args)).ok_or_else(|| malformed("a phi is not at the start of its block"))
    }

    fn exit(&mut self, body: &Body, from: llvm::BlockId, convention: &Convention) -> Result<Exit> {
        let terminator = &body.blocks[from.0 as usize].terminator;
        let mut edges =
            terminator.successors().into_iter().map(|to| self.edge(body, from, to)).collect::<Result<Vec<_>>>()?;
        let (kind, args) = match terminator {
            Terminator::Jump(_) => (ExitKind::Jump, vec![]),
            Terminator::Branch { condition, unlikely, .. } => {
                unlikely.iter().for_each(|&number| edges[number].unlikely = true);
                (ExitKind::Branch(Cond::Ne, Size::Byte), vec![self.scalar(&Type::Int(1), condition)?, self.b.number(0)])
            }
            Terminator::Switch { value, cases, .. } => match self.int(value)? {
                narrow if narrow.bits <= 32 => {
                    (ExitKind::Switch(narrow.size(), cases.iter().map(|case| case.0[0]).collect()), vec![narrow.top()])
                }
                wide => {
                    let mut position = self.b.number(-1);
                    for (index, (case, _)) in cases.iter().enumerate() {
                        let (case, index) = (self.constant(wide.bits, case), self.b.number(index as i32));
                        let equal = self.compare(Cond::Eq, &wide, &case);
                        position = self.b.select(Size::Long, equal, index, position);
                    }
                    (ExitKind::Switch(Size::Long, (0..cases.len() as u32).collect()), vec![position])
                }
            },
            Terminator::Return(value) => {
                let limbs = value.as_ref().map(|value| self.typed(value)).transpose()?;
                return self.give_back(&limbs.unwrap_or_default(), convention);
            }
            Terminator::Unreachable => (ExitKind::Unreachable, vec![]),
        };
        Ok(Exit { kind, args: args.into(), edges, origin: self.b.here })
    }

    fn operand(&mut self, ty: &Type, operand: &Operand) -> Result<Limbs> {
        let limbs: Limbs = match operand {
            Operand::Local(Local(local)) => {
                self.locals[*local as usize].clone().ok_or_else(|| malformed("a value is used before it is defined"))?
            }
            Operand::Global(name) => [self.global_address(name)?].into_iter().collect(),
            Operand::Bits(bits) => self.constant(ty.bits().unwrap_or(0), bits).limbs,
            Operand::Zero => limb_sizes(ty).map(|_| self.b.number(0)).collect(),
            Operand::Undef => {
                let mut limbs = Limbs::new();
                for bits in ty.scalars().into_iter().filter_map(|(_, scalar)| scalar.bits()) {
                    // Even an undefined value must be zero above an odd width.
                    let is_padded = !bits.is_multiple_of(limb_size(bits).bits());
                    let limb = if is_padded { self.b.number(0) } else { self.b.undefined() };
                    limbs.extend(std::iter::repeat_n(limb, bits.div_ceil(32) as usize));
                }
                limbs
            }
            Operand::Bytes(bytes) => bytes.iter().map(|&byte| self.b.number(byte.into())).collect(),
            Operand::Aggregate(members) => {
                let members = ty.members().zip(members).map(|((_, ty), member)| self.operand(ty, member));
                members.collect::<Result<Vec<_>>>()?.into_iter().flatten().collect()
            }
            Operand::Offset(base, offset) => {
                let base = self.scalar(&Type::Ptr, base)?;
                [self.b.immediate(Op::Add, Size::Long, base, *offset)].into_iter().collect()
            }
            Operand::Cast(op, from) => self.cast(*op, from, ty)?,
            Operand::Binary(op, operands) => self.binary_lanes(*op, ty, operands)?,
        };
        if limbs.len() == ty.limb_count() { Ok(limbs) } else { Err(malformed("a value is used at the wrong type")) }
    }

    fn typed(&mut self, typed: &Typed) -> Result<Limbs> {
        self.operand(&typed.ty, &typed.operand)
    }

    fn int(&mut self, typed: &Typed) -> Result<Int> {
        let bits = typed.ty.bits().ok_or_else(|| malformed("an aggregate stands for a scalar"))?;
        Ok(Int { bits, limbs: self.typed(typed)? })
    }

    /// An operand of a type that has one limb.
    fn scalar(&mut self, ty: &Type, operand: &Operand) -> Result<Value> {
        Ok(self.operand(ty, operand)?[0])
    }

    fn global_address(&mut self, name: &str) -> Result<Value> {
        let id = self.globals.find(self.module, name)?;
        let address = self.globals.pointer_to(id).map_or(Constant::Number(0), |symbol| Constant::Address(symbol, 0));
        let address = self.b.constant(address);
        if matches!(&*self.globals.get(id).definition, Definition::Variable(variable) if crate::data::alignment(variable) > 1)
        {
            self.even.insert(address);
        }
        Ok(address)
    }
}
