//! Places the step of each loop variable, and makes what follows use the stepped value, so that the variable needs only
//! one register and a pointer can step as it is used.

use std::sync::Arc;

use mega_isa::Size;
use rustc_hash::FxHashMap;

use super::address::{reaches, set_access};
use crate::analysis::{Cfg, Frequencies, Induction, Loops};
use crate::ir::{Access, BlockId, Function, Op, Value};

struct Steps {
    cfg: Arc<Cfg>,
    loops: Arc<Loops>,
    frequencies: Frequencies,
    /// The blocks that read each parameter.
    users: FxHashMap<Value, Vec<BlockId>>,
}

pub fn run(function: &mut Function) {
    let cfg = Cfg::of(function);
    let loops = Loops::of(function);
    let mut users: FxHashMap<Value, Vec<BlockId>> = FxHashMap::default();
    for &block in cfg.order.iter().filter(|_| !loops.all.is_empty()) {
        for param in function.operands(block).filter(|&value| function[value].op == Op::Param) {
            let blocks = users.entry(param).or_default();
            blocks.extend((blocks.last() != Some(&block)).then_some(block));
        }
    }
    let (steps, homes) =
        (Steps { frequencies: Frequencies::of(function, &cfg, &loops), cfg, loops, users }, function.homes());
    for (id, each) in steps.loops.all.iter().enumerate() {
        for variable in Induction::all(function, each) {
            let mut home = homes[variable.next.index()];
            if let Some((block, position)) = steps.natural_place(function, id, &variable, home) {
                function[home].body.retain(|&value| value != variable.next);
                function[block].body.insert(position, variable.next);
                home = block;
            }
            steps.use_stepped_value(function, &variable, home);
        }
    }
}

/// The load's or store's access, if `pointer` is its base and nothing else to it.
fn access_through(function: &Function, value: Value, pointer: Value) -> Option<(usize, Access)> {
    let inst = &function[value];
    inst.op.access().filter(|&(position, _)| {
        inst.args[position] == pointer && inst.args.iter().filter(|&&arg| arg == pointer).count() == 1
    })
}

impl Steps {
    /// Just after the accesses that walk a pointer up to its next value, if they come before its step on every turn.
    fn natural_place(
        &self,
        function: &Function,
        id: usize,
        variable: &Induction,
        home: BlockId,
    ) -> Option<(BlockId, usize)> {
        let (each, pointer) = (&self.loops.all[id], variable.param);
        let completes = |&value: &Value| {
            let end = |access: Access| access.offset + function[value].size.bytes() as i32;
            access_through(function, value, pointer)
                .is_some_and(|(_, access)| access.index.is_none() && end(access) == variable.step)
        };
        let comes_before = |&&block: &&BlockId| {
            block != home && self.loops.innermost(block) == Some(id) && self.cfg.dominates(block, home)
        };
        let block =
            *each.blocks.iter().filter(comes_before).find(|&&block| function[block].body.iter().any(completes))?;
        let cost = |&later: &BlockId| {
            let operands = |&value: &Value| match access_through(function, value, pointer) {
                _ if value == variable.next || !function[value].args.contains(&pointer) => 0.0,
                Some((_, access)) => f32::from(u8::from(access.offset == 0)),
                None => 3.0,
            };
            let tests = function[later].exit.values().filter(|&value| value == pointer).count() as f32 * 3.0;
            self.frequencies.block(later)
                * (tests + if later == block { 0.0 } else { function[later].body.iter().map(operands).sum() })
        };
        // In units of four cycles: the step that is saved is worth two.
        let cost: f32 = each.blocks.iter().filter(|&&later| self.cfg.dominates(block, later)).map(cost).sum();
        (variable.size == Size::Long && cost < 1.5 * self.frequencies.block(block))
            .then_some((block, function[block].body.len()))
    }

    fn use_stepped_value(&self, function: &mut Function, variable: &Induction, home: BlockId) {
        let Induction { param, next, step, size, .. } = *variable;
        let mut blocks = self.users.get(&param).cloned().unwrap_or_default();
        blocks.retain(|&block| self.cfg.dominates(home, block));
        for block in blocks {
            let after = function[block].body.iter().position(|&value| value == next).map_or(0, |position| position + 1);
            for index in after..function[block].body.len() {
                let value = function[block].body[index];
                let Some((position, access)) = access_through(function, value, param) else { continue };
                let offset = access.offset.wrapping_sub(step);
                if size == Size::Long && reaches(access, offset) {
                    function[value].args[position] = next;
                    set_access(function, value, Access { offset, ..access });
                }
            }
            // Undoing the step costs more than a copy, so it is only for blocks that most turns do not run.
            let is_rare = self.frequencies.block(block) < 0.4 * self.frequencies.block(home);
            if is_rare && function.operands(block).any(|value| value == param) {
                let back = function.number(step.wrapping_neg());
                let restored = function.create(Op::Add, size, &[next, back]);
                function[block].body.insert(0, restored);
                function.substitute_in(block, &FxHashMap::from_iter([(param, restored)]));
            }
        }
    }
}
