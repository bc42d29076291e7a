//! Folds every instruction and branch again, and computes each expression only once.

use mega_isa::Size;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::analysis::Cfg;
use crate::ir::{BlockId, Exit, ExitKind, Function, Inst, Op, Value, holds};

#[derive(Default)]
struct Simplifier {
    replacements: FxHashMap<Value, Value>,
    computed: FxHashMap<Inst, SmallVec<[(BlockId, Value); 1]>>,
}

pub fn run(function: &mut Function) {
    simplify(function, true);
}

/// The same, but every edge stays.
pub fn instructions(function: &mut Function) {
    simplify(function, false);
}

fn simplify(function: &mut Function, folds_exits: bool) {
    let cfg = Cfg::of(function);
    let mut simplifier = Simplifier::default();
    for &block in &cfg.order {
        for value in std::mem::take(&mut function[block].body) {
            simplifier.visit(function, &cfg, block, value);
        }
        function[block].exit.values_mut().for_each(|value| simplifier.resolve(value));
        if folds_exits {
            fold_exit(function, block);
        }
    }
}

impl Simplifier {
    fn resolve(&self, value: &mut Value) {
        while let Some(&next) = self.replacements.get(value) {
            *value = next;
        }
    }

    fn visit(&mut self, function: &mut Function, cfg: &Cfg, block: BlockId, value: Value) {
        let Inst { op, size, mut args } = function[value].clone();
        function.here = function.origin(value);
        args.iter_mut().for_each(|arg| self.resolve(arg));
        function.tidy_operands(op, size, &mut args);
        let first_new = function[block].body.len();
        let folded = function.append_to(block).fold(op, size, &args);
        for new in function[block].body.split_off(first_new) {
            function[new].args.iter_mut().for_each(|arg| self.resolve(arg));
            self.place(function, cfg, block, new);
        }
        match folded {
            Some(plainer) => drop(self.replacements.insert(value, plainer)),
            None => {
                function[value].args = args;
                self.place(function, cfg, block, value);
            }
        }
    }

    /// Appends an instruction to its block, unless its result is at hand already.
    fn place(&mut self, function: &mut Function, cfg: &Cfg, block: BlockId, value: Value) {
        let inst = &function[value];
        if inst.op.is_pure() && !function.promised.contains_key(&value) {
            // These cost less to compute again than to keep in a register.
            let is_cheap = matches!(inst.op, Op::Compare(..) | Op::Zext(_) | Op::Sext(_));
            let earlier = self.computed.entry(inst.clone()).or_default();
            let at_hand = |home| home == block || !is_cheap && cfg.dominates(home, block);
            if let Some(&(_, same)) = earlier.iter().rev().take(8).find(|&&(home, _)| at_hand(home)) {
                self.replacements.insert(value, same);
                return;
            }
            earlier.push((block, value));
        }
        function[block].body.push(value);
    }
}

fn fold_exit(function: &mut Function, block: BlockId) {
    let mut exit = std::mem::take(&mut function[block].exit);
    for edge in &mut exit.edges {
        for (index, arg) in edge.args.iter_mut().enumerate() {
            *arg = function.low_part(*arg, function[function[edge.target].params[index]].size);
        }
    }
    loop {
        for index in 0..exit.args.len() {
            exit.args[index] = function.low_part(exit.args[index], function.exit_operand_size(&exit, index));
        }
        let ExitKind::Branch(cond, size) = exit.kind else { break };
        let Some((cond, size, args)) = function.plainer_comparison(cond, size, [exit.args[0], exit.args[1]]) else {
            break;
        };
        (exit.kind, exit.args) = (ExitKind::Branch(cond, size), args[..].into());
    }
    function[block].exit = match certain_edge(function, &exit) {
        Some(number) => Exit::jump(exit.edges.swap_remove(number)),
        None => exit,
    };
}

/// The edge that an exit takes, if its operands leave no choice.
pub fn certain_edge(function: &Function, exit: &Exit) -> Option<usize> {
    let number = |index: usize| match function[exit.args[index]].op {
        Op::Undefined => Some(0),
        _ => function.as_number(exit.args[index], Size::Long).map(|number| number as u32),
    };
    match &exit.kind {
        &ExitKind::Branch(cond, size) if exit.args[0] == exit.args[1] => Some(usize::from(!holds(cond, size, 0, 0))),
        &ExitKind::Branch(cond, size) => Some(usize::from(!holds(cond, size, number(0)?, number(1)?))),
        ExitKind::Table(entries) => entries.get(number(0)? as usize & 0xFFFF).copied(),
        _ => None,
    }
}
