//! Runs a function on seeded inputs, to show that passes keep what it does.

use std::collections::BTreeMap;

use mega_isa::Size;

use crate::ir::{Access, BlockId, Constant, Effects, ExitKind, Function, Object, Op, Value, evaluate, holds};

pub const MAX_BLOCKS: usize = 5_000;
/// Pointers that are passed in are multiples of this.
const ARGUMENTS: u32 = 0x40_0000;
const NUMBERS: [u32; 16] = [0, 1, 2, 3, 4, 5, 7, 8, 20, 100, 255, 0x7FFF, 0x8000, 0x1_0000, !0, !6];

/// All that can be seen of a run.
#[derive(Debug, Default, PartialEq)]
pub struct Outcome {
    /// Volatile accesses, calls with what memory they could see, and the results.
    events: Vec<u32>,
    /// The bytes that differ from what they were at the start, or after the last call.
    memory: BTreeMap<u32, u8>,
}

struct Run<'a> {
    function: &'a Function,
    values: Vec<u32>,
    outcome: Outcome,
    /// Gives what memory holds. A call changes it.
    seed: u32,
}

pub fn noise(seed: u32, input: u32) -> u32 {
    let mixed = (seed.wrapping_mul(0x85EB_CA6B) ^ input).wrapping_add(1).wrapping_mul(0x9E37_79B9);
    (mixed ^ mixed >> 15).wrapping_mul(0xC2B2_AE35).rotate_left(13)
}

/// Whether an access says that nothing else leads where a parameter does.
fn is_hidden(function: &Function, number: usize) -> bool {
    let mut accesses = function.blocks.iter().flat_map(|block| &block.body).filter_map(|&it| function[it].op.access());
    accesses.any(
        |(_, it)| matches!(it.object, Object::Argument(own, _) if usize::from(own) == number && it.object.is_hidden()),
    )
}

/// `None` if the function runs for too long, traps, or gets a value that breaks a promise.
pub fn interpret(function: &Function, seed: u32) -> Option<Outcome> {
    interpret_up_to(function, seed, MAX_BLOCKS)
}

pub fn interpret_up_to(function: &Function, seed: u32, blocks: usize) -> Option<Outcome> {
    let mut run = Run { function, values: vec![0; function.value_count()], outcome: Outcome::default(), seed };
    let argument = |number: usize| {
        let (param, bits) = (function[BlockId::ENTRY].params[number], noise(seed, number as u32));
        match function.promised.get(&param) {
            Some(range) => range.low.wrapping_add(bits % range.span.saturating_add(1)),
            // In every other trial, the pointers that may be the same are.
            None if function.arguments[number].is_address() => {
                if seed & 1 == 0 && !is_hidden(function, number) {
                    ARGUMENTS
                } else {
                    ARGUMENTS * (2 + number as u32)
                }
            }
            None => *NUMBERS.get(bits as usize % 20).unwrap_or(&bits),
        }
    };
    let (mut block, mut args): (_, Vec<u32>) = (BlockId::ENTRY, (0..function.arguments.len()).map(argument).collect());
    for _ in 0..blocks {
        function[block].params.iter().zip(args).try_for_each(|(&param, arg)| run.set(param, arg))?;
        for &value in &function[block].body {
            let result = run.execute(value)?;
            run.set(value, result)?;
        }
        let exit = &function[block].exit;
        let operand = |index: usize| run.get(exit.args[index]) & function.exit_operand_size(exit, index).mask();
        let edge = &exit.edges.get(match &exit.kind {
            ExitKind::Jump => 0,
            &ExitKind::Branch(cond, size) => usize::from(!holds(cond, size, operand(0), operand(1))),
            ExitKind::Switch(_, cases) => cases.iter().position(|&case| case == operand(0)).unwrap_or(cases.len()),
            ExitKind::Table(entries) => *entries.get(operand(0) as usize)?,
            ExitKind::Return | ExitKind::Unreachable => {
                let results: Vec<u32> = (0..exit.args.len()).map(operand).collect();
                run.outcome.events.extend(results);
                return Some(run.outcome);
            }
        })?;
        (block, args) = (edge.target, edge.args.iter().map(|&arg| run.get(arg)).collect());
    }
    None
}

impl Run<'_> {
    fn get(&self, value: Value) -> u32 {
        match self.function.as_constant(value) {
            Some(Constant::Number(number)) => number as u32,
            Some(Constant::Address(symbol, offset)) => (0x1_0000 * (1 + symbol.index() as i32) + offset) as u32,
            Some(Constant::Frame(area, offset)) => (0x20_0000 + 0x1_0000 * area as i32 + offset) as u32,
            None => self.values[value.index()],
        }
    }

    /// The bits above a value's size are unspecified, so they get noise.
    fn set(&mut self, value: Value, bits: u32) -> Option<()> {
        let mask = self.function[value].size.mask();
        self.values[value.index()] = bits & mask | noise(self.seed, value.0) & !mask;
        let promise = self.function.promised.get(&value).map(|range| range.resized(self.function[value].size));
        promise.is_none_or(|range| range.position(bits) <= range.span.into()).then_some(())
    }

    /// Small numbers are common, so that loops end and indices are in bounds.
    fn first_byte(&self, address: u32) -> u8 {
        let bits = noise(self.seed, address);
        if self.seed.is_multiple_of(3) { bits as u8 } else { bits as u8 % 8 * (address as u8 & 1) }
    }

    fn bytes(&self, access: Access, operands: &[u32], size: Size) -> impl Iterator<Item = u32> + use<> {
        let index = access.index.map_or(0, |size| size.sign_extend(operands[1]));
        let start = operands[0].wrapping_add_signed(index).wrapping_add_signed(access.offset);
        (0..size.bytes()).map(move |byte| start.wrapping_add(byte))
    }

    fn execute(&mut self, value: Value) -> Option<u32> {
        let (function, inst) = (self.function, &self.function[value]);
        let operand = |(index, &arg)| self.get(arg) & function.operand_size(inst.op, inst.size, index).mask();
        let args: Vec<u32> = inst.args.iter().enumerate().map(operand).collect();
        if let Some((position, access)) = inst.op.access().filter(|(_, access)| access.volatile) {
            let event = self.bytes(access, &args[position..], inst.size).chain(args[..position].iter().copied());
            self.outcome.events.extend(event);
        }
        Some(match inst.op {
            Op::Select => args[if args[0] != 0 { 1 } else { 2 }],
            Op::Divu => args[0].checked_rem(args[1])? << 16 | (args[0] / args[1]) & 0xFFFF,
            Op::Divs => {
                let (dividend, divisor) = (args[0] as i32, i32::from(args[1] as i16));
                (dividend.checked_rem(divisor)? << 16 | (dividend / divisor) & 0xFFFF) as u32
            }
            Op::Load(access) => self.bytes(access, &args, inst.size).fold(0, |bits, address| {
                bits << 8 | u32::from(*self.outcome.memory.get(&address).unwrap_or(&self.first_byte(address)))
            }),
            Op::Store(access) => {
                let bytes = &args[0].to_be_bytes()[4 - inst.size.bytes() as usize..];
                for (address, &byte) in self.bytes(access, &args[1..], inst.size).zip(bytes) {
                    match byte == self.first_byte(address) {
                        true => self.outcome.memory.remove(&address),
                        false => self.outcome.memory.insert(address, byte),
                    };
                }
                0
            }
            Op::Call(call) if function.calls[call as usize].effects == Some(Effects::default()) => noise(args[0], 0),
            Op::Call(_) => {
                let seen = std::mem::take(&mut self.outcome.memory).into_iter();
                self.outcome.events.extend(seen.flat_map(|(address, byte)| [address, byte.into()]).chain(args));
                self.seed = noise(self.seed, 0);
                self.seed
            }
            Op::Result(index) => noise(args[0], index),
            Op::Helper(_) | Op::AddWide | Op::SubWide => panic!("file tests cannot run {:?}", inst.op),
            op => evaluate(op, inst.size, args[0], args[args.len() - 1])?,
        })
    }
}
