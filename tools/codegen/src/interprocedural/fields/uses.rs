//! What one function reads, writes and lends of its own locals and of what its parameters point to.

use mega_isa::Size;
use rustc_hash::FxHashMap;

use crate::analysis::{Aliases, Cfg, Offsets, Range, Root};
use crate::interprocedural::CallGraph;
use crate::ir::{BlockId, Constant, Function, Object, Op, Value};

#[derive(Clone, Copy)]
pub struct Load {
    pub value: Value,
    pub object: Object,
    pub offsets: Offsets,
    pub size: Size,
    /// Whether the source says that its bytes have been written. LLVM forgets that of a load that it hoists.
    pub is_defined: bool,
}

#[derive(Clone, Copy)]
pub struct Store {
    pub object: Object,
    pub offsets: Offsets,
    pub range: Range,
    /// Whether it writes a fixed place in a local, before that is ever lent.
    pub is_initial: bool,
}

type Pointer = (Object, Offsets);

#[derive(Default)]
pub struct Uses {
    pub loads: Vec<Load>,
    pub stores: Vec<Store>,
    /// For each call, the callee if it is ours, and where each of its arguments points.
    pub calls: Vec<(Option<usize>, Vec<Pointer>)>,
}

impl Uses {
    /// Works out offsets and values only for the `wanted` objects.
    pub fn of(function: &Function, graph: &CallGraph, wanted: Option<&Wanted>) -> Self {
        let (aliases, mut uses) = (Aliases::of(function), Self::default());
        let is_wanted = |object| wanted.is_some_and(|wanted| wanted.objects.contains(&object));
        let offsets = |object: Object, address: Option<Value>, block: BlockId| {
            let (root, offsets) = aliases.offsets(address.filter(|_| is_wanted(object))?, block);
            let is_its_start = match (object, root) {
                (Object::Local(_), Root::Constant(Constant::Frame(..))) => true,
                (Object::Argument(number, _), Root::Value(root)) => {
                    let place = (*function.exposure.as_ref()?.places.get(usize::from(number))?)?;
                    function[BlockId::ENTRY].params[place] == root
                }
                _ => false,
            };
            is_its_start.then_some(offsets)
        };
        let (cfg, mut loans) = (Cfg::of(function), FxHashMap::<Object, Vec<BlockId>>::default());
        let mut store_blocks = Vec::new();
        for &block in &cfg.order {
            for &value in &function[block].body {
                let (inst, size) = (&function[value], function[value].size);
                let at = |object, address| offsets(object, address, block).unwrap_or(Offsets::ANY);
                match inst.op {
                    Op::Load(access) if !access.volatile => {
                        let (object, is_defined) = (access.object, function.promised.contains_key(&value));
                        uses.loads.push(Load {
                            value,
                            object,
                            offsets: at(object, Some(inst.args[0])),
                            size,
                            is_defined,
                        });
                    }
                    Op::Store(access) => {
                        let range = match function.as_number(inst.args[0], size) {
                            Some(number) => Range::between(size, number.into(), number.into()),
                            None if is_wanted(access.object) => {
                                match aliases.ranges().if_reached(function, inst.args[0], size, block) {
                                    Some(range) => range,
                                    None => continue,
                                }
                            }
                            None => Range::full(size),
                        };
                        let (object, offsets) = (access.object, at(access.object, Some(inst.args[1])));
                        let is_initial = matches!(object, Object::Local(_))
                            && offsets.low == offsets.high
                            && !loans.contains_key(&object);
                        uses.stores.push(Store { object, offsets, range, is_initial });
                        store_blocks.push(block);
                    }
                    Op::Call(call) => {
                        let call = &function.calls[call as usize];
                        let callee = graph.callee(call);
                        call.pointers.iter().for_each(|&object| loans.entry(object).or_default().push(block));
                        let pointer = |(number, &object): (usize, &Object)| {
                            let place =
                                wanted.zip(callee).and_then(|(wanted, callee)| *wanted.places[callee].get(number)?);
                            (object, at(object, place.map(|place| inst.args[place])))
                        };
                        uses.calls.push((callee, call.pointers.iter().enumerate().map(pointer).collect()));
                    }
                    _ => {}
                }
            }
        }
        for (store, block) in uses.stores.iter_mut().zip(store_blocks).filter(|it| it.0.is_initial) {
            store.is_initial = loans.get(&store.object).into_iter().flatten().all(|&loan| cfg.dominates(block, loan));
        }
        uses
    }
}

pub struct Wanted<'a> {
    pub objects: &'a [Object],
    /// Those of each function's [`Exposure`](crate::ir::Exposure).
    pub places: &'a [Vec<Option<usize>>],
}
