//! Finds what each function reads and writes, and labels its calls with that.
//!
//! A function has no such summary if it may synchronise with an interrupt or a chip: if it has assembly, a fence, or a
//! volatile or atomic access, or calls anything that has no summary. Nothing moves across a call of it. Paths that
//! never return are another matter. What they write concerns no caller, and they are taken to read everything.

use super::CallGraph;
use crate::analysis::Cfg;
use crate::ir::{Call, Effects, ExitKind, Function, Object, Op};

/// With more objects than this, a list just says `Unknown`.
const MAX_OBJECTS: usize = 16;

pub fn label_calls(functions: &mut [&mut Function], graph: &CallGraph) {
    let mut summaries: Vec<Option<Effects>> = vec![None; functions.len()];
    for &number in &graph.postorder {
        for call in &mut functions[number].calls {
            let summary = graph.callee(call).and_then(|callee| summaries[callee].as_ref());
            call.effects = summary.map(|it| Effects { reads: at(call, &it.reads), writes: at(call, &it.writes) });
        }
        summaries[number] = summarise(functions[number]);
    }
}

/// A callee's objects as its caller knows them.
fn at(call: &Call, objects: &[Object]) -> Vec<Object> {
    let mut own = Vec::new();
    for &object in objects {
        match object {
            Object::Argument(number, _) => {
                own.push(call.pointers.get(usize::from(number)).copied().unwrap_or_default())
            }
            // The callee may have lost sight of any of its arguments.
            Object::Unknown => own.extend(call.pointers.iter().chain([&object])),
            _ => own.push(object),
        }
    }
    own
}

fn add(list: &mut Vec<Object>, object: Object) {
    let object = if list.len() < MAX_OBJECTS { object } else { Object::Unknown };
    if !matches!(object, Object::Local(_) | Object::Constant) && !list.contains(&object) {
        list.push(object);
    }
}

fn summarise(function: &Function) -> Option<Effects> {
    let (cfg, mut effects) = (Cfg::of(function), Effects::default());
    let mut pending: Vec<_> =
        cfg.order.iter().copied().filter(|&it| function[it].exit.kind == ExitKind::Return).collect();
    let mut may_return = vec![false; function.blocks.len()];
    while let Some(block) = pending.pop() {
        if !std::mem::replace(&mut may_return[block.index()], true) {
            pending.extend(cfg.predecessors(block));
        }
    }
    for &block in &cfg.order {
        if !may_return[block.index()] {
            function[block].body.first().into_iter().for_each(|_| add(&mut effects.reads, Object::Unknown));
            continue;
        }
        for &value in &function[block].body {
            match function[value].op {
                Op::Load(access) if !access.volatile => add(&mut effects.reads, access.object),
                Op::Store(access) if !access.volatile => add(&mut effects.writes, access.object),
                Op::Call(call) => {
                    let Effects { reads, writes } = function.calls[call as usize].effects.as_ref()?;
                    reads.iter().for_each(|&object| add(&mut effects.reads, object));
                    writes.iter().for_each(|&object| add(&mut effects.writes, object));
                }
                op => op.is_pure().then_some(())?,
            }
        }
    }
    Some(effects)
}
