//! Chooses instructions, with virtual registers.
//!
//! Blocks and instructions are visited last first, so an instruction that has been folded into all of its users is
//! known to be unwanted by the time that it is reached.

mod arithmetic;
mod call;
mod compare;
mod constants;
mod operand;

use std::cell::OnceCell;

use mega_isa::{Opcode, Operand, Reg, Size, Symbols};
use rustc_hash::{FxHashMap, FxHashSet};

pub use self::call::{Summaries, Summary};
use crate::analysis::{Cfg, Frequencies, Loops, Range, Ranges, live_out};
use crate::error::{Error, Result};
use crate::ir::{BlockId, Constant, Edge, ExitKind, Function, Op, Value};
use crate::machine::{Block, Code, Exit, FIRST_VIRTUAL, Inst, Kind, Origin};

struct Selector<'a> {
    function: &'a Function,
    symbols: &'a mut Symbols,
    summaries: &'a Summaries,
    loops: &'a Loops,
    frequencies: Frequencies,
    homes: Vec<BlockId>,
    uses: Vec<u32>,
    /// Whether each value is the base of some access.
    is_base: Vec<bool>,
    is_carried: Vec<bool>,
    /// Whether each loop makes a call.
    has_call: Vec<bool>,
    demanded: OnceCell<Vec<u32>>,
    ranges: OnceCell<Ranges>,
    /// The register of each value that an instruction selected so far wants.
    registers: Vec<Option<Reg>>,
    /// The block in which each value was last seen to be read.
    read_in: Vec<Option<BlockId>>,
    live_out: FxHashSet<(BlockId, Value)>,
    /// The first of the registers that hold an instruction's several results.
    results: FxHashMap<Value, Reg>,
    /// Those of them that something reads.
    wanted_results: FxHashSet<Reg>,
    /// The register and size of each constant, by the block that loads it and whether that is ahead of a loop.
    constants: FxHashMap<(BlockId, bool, Constant), (Reg, Size)>,
    code: Code,
    block: BlockId,
    /// The place in the block of the instruction being selected, and of each of its values.
    position: usize,
    positions: Vec<usize>,
    out: Vec<Inst>,
}

/// Block `n` of the result is block `n` of `function`.
pub fn run(
    function: &Function,
    cfg: &Cfg,
    loops: &Loops,
    symbols: &mut Symbols,
    summaries: &Summaries,
) -> Result<Code> {
    let blocks = vec![Block::default(); function.blocks.len()];
    let count = function.value_count();
    let live_out = live_out(function, cfg);
    let mut selector = Selector {
        function,
        symbols,
        summaries,
        loops,
        frequencies: Frequencies::of(function, cfg, loops),
        homes: function.homes(),
        uses: function.use_counts(),
        is_base: function.bases(),
        is_carried: carried(function, cfg, &live_out),
        demanded: OnceCell::new(),
        ranges: OnceCell::new(),
        has_call: loops.all.iter().map(|each| each.has_call(function)).collect(),
        registers: vec![None; count],
        read_in: vec![None; count],
        live_out,
        results: FxHashMap::default(),
        wanted_results: FxHashSet::default(),
        constants: FxHashMap::default(),
        code: Code {
            blocks,
            register_count: FIRST_VIRTUAL,
            frame: function.frame,
            scratch: function.scratch,
            style: function.style,
            cold_below: function.heat.unwrap_or_default().cold_below,
            rate: function.heat.map(|heat| heat.rate).filter(|&rate| rate > 0.0),
            origin: Origin(function.start),
            ..Code::default()
        },
        block: BlockId::ENTRY,
        position: 0,
        positions: vec![0; count],
        out: Vec::new(),
    };
    cfg.order.iter().rev().try_for_each(|&block| selector.select_block(block))?;
    selector.share_constants(cfg);
    selector.load_constants();
    Ok(selector.code)
}

/// The parameters of blocks, and the values that can each take over the register of one.
fn carried(function: &Function, cfg: &Cfg, live_out: &FxHashSet<(BlockId, Value)>) -> Vec<bool> {
    let (mut is_carried, mut last_users) = (vec![false; function.value_count()], vec![None; function.value_count()]);
    for &id in &cfg.order {
        let block = &function[id];
        block.params.iter().for_each(|param| is_carried[param.index()] = id != BlockId::ENTRY);
        for &value in &block.body {
            function[value].args.iter().for_each(|arg| last_users[arg.index()] = Some(value));
        }
        block.exit.values().for_each(|value| last_users[value.index()] = None);
        for &value in block.body.iter().filter(|&&value| function[value].op.is_pure()) {
            let hands_over = |&arg: &Value| {
                is_carried[arg.index()] && last_users[arg.index()] == Some(value) && !live_out.contains(&(id, arg))
            };
            is_carried[value.index()] = function[value].args.iter().any(hands_over);
        }
    }
    is_carried
}

impl Selector<'_> {
    fn select_block(&mut self, id: BlockId) -> Result<()> {
        let function = self.function;
        let body = &function[id].body;
        body.iter().enumerate().for_each(|(position, value)| self.positions[value.index()] = position);
        (self.block, self.position) = (id, body.len());
        let exit = self.exit()?;
        let origin = Origin(function[id].exit.origin);
        let mut reversed: Vec<Inst> = self.out.drain(..).rev().map(|inst| Inst { origin, ..inst }).collect();
        for (position, &value) in body.iter().enumerate().rev() {
            if function[value].op.has_effect()
                || self.registers[value.index()].is_some()
                || self.results.contains_key(&value)
            {
                self.position = position;
                self.instruction(value)?;
                let origin = Origin(function.origin(value));
                reversed.extend(self.out.drain(..).rev().map(|inst| Inst { origin, ..inst }));
            }
        }
        for (&param, &from) in function[id].params.iter().zip(&function.arguments).filter(|_| id == BlockId::ENTRY) {
            reversed.extend(self.registers[param.index()].map(|to| Inst::copy(function[param].size, from, to)));
        }
        reversed.reverse();
        let frequency = self.frequencies.block(id);
        let bias = if function[id].exit.edges.is_empty() { 0.0 } else { self.frequencies.edge(id, 0) / frequency };
        self.code.blocks[id.index()] = Block { insts: reversed, exit, frequency, bias, origin };
        Ok(())
    }

    fn instruction(&mut self, value: Value) -> Result<()> {
        let inst = &self.function[value];
        match inst.op {
            Op::Store(access) => self.store(value, access),
            Op::Load(access) => {
                let (from, to) = (self.memory(value), self.register(value));
                let kind = if access.volatile { Kind::Volatile } else { Kind::Plain };
                self.out.push(Inst::binary(Opcode::Move, inst.size, from, Operand::Reg(to)).with(kind));
            }
            Op::Result(_) => {}
            Op::Call(call) => self.call(value, &self.function.calls[call as usize]),
            Op::Helper(helper) => self.helper(value, helper),
            Op::AddWide | Op::SubWide => self.carry_chain(value),
            _ => self
                .arithmetic(value)
                .ok_or_else(|| Error::internal(format_args!("{:?} reached selection", inst.op)))?,
        }
        Ok(())
    }

    fn exit(&mut self) -> Result<Exit> {
        let exit = &self.function[self.block].exit;
        let target = |number: usize| exit.edges[number].target.index();
        Ok(match &exit.kind {
            ExitKind::Jump => {
                self.pass_arguments(&exit.edges[0]);
                Exit::Jump(target(0))
            }
            &ExitKind::Branch(cond, size) => {
                Exit::Branch(self.compare(cond, size, exit.args[0], exit.args[1]), [0, 1].map(target))
            }
            ExitKind::Table(entries) => {
                let index = Reg::d(0);
                self.assign(Size::Word, exit.args[0], index);
                self.emit(Opcode::Add, Size::Word, Operand::Reg(index), index);
                Exit::Table(entries.iter().copied().map(target).collect())
            }
            ExitKind::Return => Exit::Return(self.fill_registers(&self.function.results, &exit.args)),
            ExitKind::Unreachable => Exit::Unreachable,
            ExitKind::Switch(..) => return Err(Error::internal("a switch reached selection")),
        })
    }

    /// Copies an edge's arguments to its target's parameters, as if all at once.
    fn pass_arguments(&mut self, edge: &Edge) {
        let function = self.function;
        let pairs = || {
            function[edge.target]
                .params
                .iter()
                .copied()
                .zip(edge.args.iter().copied())
                .filter(|(param, arg)| param != arg)
        };
        // A load reads registers that the copies may overwrite, so none is folded in here.
        let mut pending: Vec<(Size, Reg, Reg)> = (pairs().filter(|&(_, arg)| !function.is_floating(arg)))
            .map(|(param, arg)| {
                (function[param].size.min(function[arg].size), self.register(arg), self.destination(param))
            })
            .collect();
        while let Some(&(size, from, _)) = pending.first() {
            match pending.iter().position(|&(.., to)| pending.iter().all(|&(_, from, _)| from != to)) {
                Some(ready) => {
                    let (size, from, to) = pending.remove(ready);
                    self.out.push(Inst::copy(size, from, to));
                }
                None => {
                    let saved = self.code.new_register();
                    self.out.push(Inst::copy(size, from, saved));
                    pending[0].1 = saved;
                    pending.rotate_left(1);
                }
            }
        }
        for (param, arg) in pairs().filter(|&(_, arg)| function.is_floating(arg)) {
            let to = self.destination(param);
            self.assign(function[param].size, arg, to);
        }
    }

    fn range(&self, value: Value, size: Size, block: BlockId) -> Range {
        self.ranges.get_or_init(|| Ranges::of(self.function)).at(self.function, value, size, block)
    }

    fn emit(&mut self, opcode: Opcode, size: Size, src: Operand, dst: Reg) {
        self.out.push(Inst::binary(opcode, size, src, Operand::Reg(dst)));
    }

    fn emit_unary(&mut self, opcode: Opcode, size: Size, dst: Reg) {
        self.out.push(Inst::unary(opcode, size, Operand::Reg(dst)));
    }

    /// Says more of the instruction just emitted.
    fn mark(&mut self, kind: Kind) {
        self.out.last_mut().into_iter().for_each(|inst| inst.kind = kind);
    }
}
