//! Functions, blocks and the edges between them.

use std::ops::{Index, IndexMut};

use mega_isa::sources::LocationId;
use mega_isa::{Cond, Item, Reg, Size, Symbol};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize, Serializer};

use super::{Args, Constant, Effects, Heat, Helper, Inst, Object, Op, Value};
use crate::analysis::{Cache, Range};
use crate::convention::Style;
use crate::registers::RegSet;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct BlockId(pub u32);

impl BlockId {
    /// No edge leads here; its parameters are the function's.
    pub const ENTRY: Self = Self(0);

    pub fn index(self) -> usize {
        self.0 as usize
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Edge {
    pub target: BlockId,
    /// The values of the target's parameters.
    pub args: Vec<Value>,
    /// Whether the program says that this edge is rarely taken.
    pub unlikely: bool,
    /// How often a play took it. Only its ratio to the counts of the other edges of its exit still holds.
    pub count: Option<u64>,
}

impl Edge {
    pub fn new(target: BlockId, args: Vec<Value>) -> Self {
        Self { target, args, unlikely: false, count: None }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum ExitKind {
    Jump,
    /// Takes the first edge if the comparison of the two operands holds, else the second.
    Branch(Cond, Size),
    /// Takes the edge of the case that equals the operand; an edge beyond the cases is the default.
    Switch(Size, Vec<u32>),
    /// The operand, a word, indexes this list of edge numbers.
    Table(Vec<usize>),
    Return,
    #[default]
    Unreachable,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Exit {
    pub kind: ExitKind,
    pub args: Args,
    pub edges: Vec<Edge>,
    pub origin: Option<LocationId>,
}

impl Exit {
    pub fn jump(edge: Edge) -> Self {
        Self { kind: ExitKind::Jump, args: Args::new(), edges: vec![edge], origin: None }
    }

    pub fn branch(cond: Cond, size: Size, args: [Value; 2], edges: [Edge; 2]) -> Self {
        Self { kind: ExitKind::Branch(cond, size), args: Args::from_slice(&args), edges: edges.into(), origin: None }
    }

    /// Always takes this edge from now on.
    pub fn settle(&mut self, edge: usize) {
        *self = Self::jump(self.edges.swap_remove(edge));
    }

    /// How often a play made this choice.
    pub fn runs(&self) -> Option<f32> {
        let counts = self.edges.iter().map(|edge| edge.count.map(|count| count as f32));
        counts.sum::<Option<f32>>().filter(|&runs| runs > 0.0 && self.edges.len() > 1)
    }

    /// Its operands and those of its edges.
    pub fn values(&self) -> impl Iterator<Item = Value> {
        self.args.iter().chain(self.edges.iter().flat_map(|edge| &edge.args)).copied()
    }

    pub fn values_mut(&mut self) -> impl Iterator<Item = &mut Value> {
        self.args.iter_mut().chain(self.edges.iter_mut().flat_map(|edge| &mut edge.args))
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Block {
    pub params: Vec<Value>,
    pub body: Vec<Value>,
    pub exit: Exit,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Target {
    Direct(Symbol),
    Indirect,
    /// Inline assembly, which is a call without the jump. The registers in the set only stand for others of their
    /// class, which the allocator chooses.
    Inline(Box<[Item]>, RegSet),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Call {
    pub target: Target,
    pub args: Vec<(Reg, Size)>,
    pub results: Vec<(Reg, Size)>,
    /// What the callee is allowed to overwrite.
    pub clobbers: RegSet,
    pub cold: bool,
    /// What each argument of the source's signature points to, as far as that is known.
    pub pointers: Vec<Object>,
    /// `None` if no access may move across it.
    pub effects: Option<Effects>,
    /// For a run of moves: the helper that does the same with its two operands and this length.
    pub helper: Option<(Helper, u32)>,
}

impl Call {
    /// One of which nothing more is known.
    pub fn new(target: Target, args: Vec<(Reg, Size)>, results: Vec<(Reg, Size)>, clobbers: RegSet) -> Self {
        Self { target, args, results, clobbers, cold: false, pointers: Vec::new(), effects: None, helper: None }
    }
}

/// The sizes of the [`Area`](super::Area)s that lowering fills.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Frame {
    pub outgoing: u32,
    pub locals: u32,
    pub far: u32,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Function {
    insts: Vec<Inst>,
    /// Where each value comes from in the source.
    origins: Vec<Option<LocationId>>,
    /// The origin of the values that are created from now on.
    pub here: Option<LocationId>,
    /// The function's first line.
    pub start: Option<LocationId>,
    #[serde(serialize_with = "oldest_first")]
    constants: FxHashMap<Op, Value>,
    pub blocks: Vec<Block>,
    pub calls: Vec<Call>,
    /// `None` if anything may happen to any object.
    pub exposure: Option<super::Exposure>,
    /// What the front end guarantees of parameters, loads and results.
    pub promised: FxHashMap<Value, Range>,
    /// Where the entry block's parameters arrive.
    pub arguments: Vec<Reg>,
    /// Where the operands of a return go.
    pub results: Vec<(Reg, Size)>,
    /// What the function may overwrite without saving it.
    pub scratch: RegSet,
    pub style: Style,
    pub frame: Frame,
    /// Whether the source asks that it not be inlined, or that it lie in a place of its own, as a handler does.
    pub is_noinline: bool,
    pub is_pinned: bool,
    /// Whether it is `#[cold]`, or always calls a function that is.
    pub is_cold: bool,
    pub heat: Option<Heat>,
    #[serde(skip)]
    pub analyses: Cache,
}

/// The map's own order depends on the numbers of symbols, which change with edits to other functions.
fn oldest_first<S: Serializer>(constants: &FxHashMap<Op, Value>, serializer: S) -> Result<S::Ok, S::Error> {
    let mut entries: Vec<_> = constants.iter().collect();
    entries.sort_unstable_by_key(|&(_, value)| value);
    serializer.collect_map(entries)
}

impl Function {
    pub fn value_count(&self) -> usize {
        self.insts.len()
    }

    pub fn block_ids(&self) -> impl DoubleEndedIterator<Item = BlockId> + use<> {
        (0..self.blocks.len() as u32).map(BlockId)
    }

    pub fn returns(&self) -> bool {
        self.blocks.iter().any(|block| block.exit.kind == ExitKind::Return)
    }

    pub fn add_block(&mut self, block: Block) -> BlockId {
        self.blocks.push(block);
        BlockId(self.blocks.len() as u32 - 1)
    }

    /// Creates an instruction that is in no block yet.
    pub fn create(&mut self, op: Op, size: Size, args: &[Value]) -> Value {
        self.insts.push(Inst { op, size, args: Args::from_slice(args) });
        self.origins.push(self.here);
        Value(self.insts.len() as u32 - 1)
    }

    pub fn origin(&self, value: Value) -> Option<LocationId> {
        self.origins[value.index()]
    }

    pub fn add_param(&mut self, block: BlockId, size: Size) -> Value {
        let param = self.create(Op::Param, size, &[]);
        self[block].params.push(param);
        param
    }

    /// Puts an empty block on an edge, and gives it.
    pub fn split_edge(&mut self, from: BlockId, number: usize) -> BlockId {
        let edge = self[from].exit.edges[number].clone();
        let (unlikely, count) = (edge.unlikely, edge.count);
        let middle = self.add_block(Block { exit: Exit::jump(edge), ..Block::default() });
        self[from].exit.edges[number] = Edge { target: middle, args: Vec::new(), unlikely, count };
        middle
    }

    fn floating(&mut self, op: Op) -> Value {
        if let Some(&known) = self.constants.get(&op) {
            return known;
        }
        let value = self.create(op, Size::Long, &[]);
        self.constants.insert(op, value);
        value
    }

    pub fn constant(&mut self, constant: Constant) -> Value {
        self.floating(Op::Constant(constant))
    }

    pub fn number(&mut self, number: i32) -> Value {
        self.constant(Constant::Number(number))
    }

    pub fn undefined(&mut self) -> Value {
        self.floating(Op::Undefined)
    }

    /// Whether the value belongs to no block.
    pub fn is_floating(&self, value: Value) -> bool {
        matches!(self[value].op, Op::Constant(_) | Op::Undefined)
    }

    pub fn as_constant(&self, value: Value) -> Option<Constant> {
        if let Op::Constant(constant) = self[value].op { Some(constant) } else { None }
    }

    /// The low bits of a number, sign-extended.
    pub fn as_number(&self, value: Value, size: Size) -> Option<i32> {
        match self[value].op {
            Op::Constant(Constant::Number(number)) => Some(size.sign_extend(number as u32)),
            _ => None,
        }
    }

    /// If the value is `x op number`, computed at `size` or wider, gives both.
    pub fn with_number(&self, value: Value, op: Op, size: Size) -> Option<(Value, i32)> {
        let inst = &self[value];
        if inst.op != op || inst.size < size {
            return None;
        }
        Some((inst.args[0], self.as_number(inst.args[1], size)?))
    }

    /// A long as another value plus a number, which may be zero.
    pub fn without_offset(&self, value: Value) -> (Value, i32) {
        self.with_number(value, Op::Add, Size::Long).unwrap_or((value, 0))
    }

    /// How much of its operand number `index` an instruction reads.
    pub fn operand_size(&self, op: Op, size: Size, index: usize) -> Size {
        match (op, index) {
            (Op::Zext(from) | Op::Sext(from) | Op::Compare(_, from), _) => from,
            (Op::Shl | Op::Lshr | Op::Ashr | Op::Rotl | Op::Helper(Helper::Memset), 1) | (Op::Select, 0) => Size::Byte,
            (Op::Mulu | Op::Muls, _) | (Op::Divu | Op::Divs | Op::Helper(Helper::DivideByWord { .. }), 1) => Size::Word,
            (Op::Load(access), 1) | (Op::Store(access), 2) => access.index.unwrap_or(Size::Long),
            (Op::Load(_) | Op::Helper(_) | Op::Result(_), _) | (Op::Store(_), 1) => Size::Long,
            (Op::Call(call), _) => self.calls[call as usize].args.get(index).map_or(Size::Long, |arg| arg.1),
            _ => size,
        }
    }

    /// How much of its operand number `index` an exit reads.
    pub fn exit_operand_size(&self, exit: &Exit, index: usize) -> Size {
        match exit.kind {
            ExitKind::Branch(_, size) | ExitKind::Switch(size, _) => size,
            ExitKind::Return => self.results[index].1,
            _ => Size::Word,
        }
    }

    /// Every operand of a block's instructions, its exit and its edges.
    pub fn operands(&self, block: BlockId) -> impl Iterator<Item = Value> {
        self[block].body.iter().flat_map(|&value| self[value].args.iter().copied()).chain(self[block].exit.values())
    }

    /// How many operands each value is.
    pub fn use_counts(&self) -> Vec<u32> {
        let mut counts = vec![0; self.insts.len()];
        self.block_ids().flat_map(|block| self.operands(block)).for_each(|operand| counts[operand.index()] += 1);
        counts
    }

    /// Whether each value is the base of some load or store.
    pub fn bases(&self) -> Vec<bool> {
        let mut is_base = vec![false; self.insts.len()];
        for inst in self.blocks.iter().flat_map(|block| &block.body).map(|&value| &self[value]) {
            inst.op.access().into_iter().for_each(|(position, _)| is_base[inst.args[position].index()] = true);
        }
        is_base
    }

    /// The block of each value; the entry for floating ones.
    pub fn homes(&self) -> Vec<BlockId> {
        let mut homes = vec![BlockId::ENTRY; self.insts.len()];
        for id in self.block_ids() {
            self[id].params.iter().chain(&self[id].body).for_each(|value| homes[value.index()] = id);
        }
        homes
    }

    /// Makes every use of a key a use of its replacement, following chains.
    pub fn substitute(&mut self, replacements: &FxHashMap<Value, Value>) {
        if !replacements.is_empty() {
            self.block_ids().for_each(|block| self.substitute_in(block, replacements));
        }
    }

    pub fn substitute_in(&mut self, block: BlockId, replacements: &FxHashMap<Value, Value>) {
        let replace = |value: &mut Value| {
            while let Some(&next) = replacements.get(value) {
                *value = next;
            }
        };
        let block = &mut self.blocks[block.index()];
        for value in &block.body {
            self.insts[value.index()].args.iter_mut().for_each(replace);
        }
        block.exit.values_mut().for_each(replace);
    }
}

impl Index<Value> for Function {
    type Output = Inst;

    fn index(&self, value: Value) -> &Inst {
        &self.insts[value.index()]
    }
}

impl IndexMut<Value> for Function {
    fn index_mut(&mut self, value: Value) -> &mut Inst {
        &mut self.insts[value.index()]
    }
}

impl Index<BlockId> for Function {
    type Output = Block;

    fn index(&self, block: BlockId) -> &Block {
        &self.blocks[block.index()]
    }
}

impl IndexMut<BlockId> for Function {
    fn index_mut(&mut self, block: BlockId) -> &mut Block {
        &mut self.blocks[block.index()]
    }
}
