//! Copies a callee into its caller, or builds constants into a copy of it.

use mega_isa::sources::{Location, LocationId, Sources};
use mega_isa::{Item, Size};
use rustc_hash::FxHashMap;

use super::cost::Known;
use crate::ir::{
    Area, Block, BlockId, Call, Constant, Edge, Exit, ExitKind, Function, Inst, Object, Op, Sharing, Target, Value,
};

/// An inlined callee's locals stay on the stack during all of its caller's other calls.
const MOST_LOCALS: u32 = 32;

/// Where a caller keeps the locals of its inlined callees. No two of those run at once, so they share it.
#[derive(Clone, Copy)]
pub struct Home {
    offset: u32,
    object: Object,
}

impl Home {
    pub fn of(function: &Function) -> Self {
        let number = |object| if let Object::Local(number) = object { number } else { 0 };
        let last = objects(function).map(number).max().unwrap_or(0);
        Self { offset: function.frame.locals, object: Object::Local(last.saturating_add(1)) }
    }
}

fn insts(function: &Function) -> impl Iterator<Item = &Inst> {
    function.blocks.iter().flat_map(|block| &block.body).map(|&value| &function[value])
}

fn objects(function: &Function) -> impl Iterator<Item = Object> {
    let accessed = insts(function).filter_map(|inst| Some(inst.op.access()?.1.object));
    accessed.chain(function.calls.iter().flat_map(|call| &call.pointers).copied())
}

/// Assembly that has a label or data of its own must stay the only copy.
pub fn can_copy(callee: &Function) -> bool {
    let is_plain = |call: &Call| match &call.target {
        Target::Inline(items, _) => items.iter().all(|item| matches!(item, Item::Instruction(_))),
        _ => true,
    };
    !callee.is_pinned && callee.calls.iter().all(is_plain)
}

/// Whether its frame can be part of another. Arguments on the stack stay where they are, so it must pass none itself.
pub fn fits(callee: &Function) -> bool {
    let is_incoming = |value| matches!(callee.as_constant(value), Some(Constant::Frame(Area::Incoming, _)));
    let has_incoming = || callee.block_ids().flat_map(|block| callee.operands(block)).any(is_incoming);
    callee.frame.far == 0 && callee.frame.locals <= MOST_LOCALS && (callee.frame.outgoing == 0 || !has_incoming())
}

fn number_of(function: &Function, call: Value) -> usize {
    let Op::Call(number) = function[call].op else { unreachable!("a site is a call") };
    number as usize
}

/// Leaves critical edges and needless parameters.
pub fn inline(function: &mut Function, call: Value, callee: &Function, home: Home, sources: &mut Sources) {
    let number = number_of(function, call);
    // The entry stays in the table, where it must no longer count as a call of the callee.
    function.calls[number].target = Target::Indirect;
    lose_sight(function, &function.calls[number].pointers.clone(), callee);
    let Call { pointers, results, .. } = function.calls[number].clone();
    let (before, after) = split_at(function, call, results.iter().map(|result| result.1));
    function.frame.locals = function.frame.locals.max(home.offset + callee.frame.locals);
    function.frame.outgoing = function.frame.outgoing.max(callee.frame.outgoing);

    let (site, first) = (function.origin(call).or(function.start), function.blocks.len() as u32);
    let mut copier =
        Copier { callee, home, pointers, site, sources, values: FxHashMap::default(), places: FxHashMap::default() };
    for block in &callee.blocks {
        let [params, body] =
            [&block.params, &block.body].map(|it| it.iter().map(|&it| copier.value(function, it)).collect());
        let mut exit = Exit { origin: copier.place(block.exit.origin), ..block.exit.clone() };
        exit.values_mut().for_each(|value| *value = copier.value(function, *value));
        exit.edges.iter_mut().for_each(|edge| edge.target.0 += first);
        if exit.kind == ExitKind::Return {
            exit = Exit::jump(Edge::new(after, exit.args[..results.len()].to_vec()));
        }
        function.add_block(Block { params, body, exit });
        for &value in &block.body {
            let args = callee[value].args.iter().map(|&arg| copier.value(function, arg)).collect();
            function[copier.values[&value]].args = args;
            function.promised.extend(callee.promised.get(&value).map(|&range| (copier.values[&value], range)));
        }
    }
    // A callee sees one value in a parameter, even if that is undefined.
    let zero = function.number(0);
    let args = function[call].args.iter().map(|&arg| if function[arg].op == Op::Undefined { zero } else { arg });
    function[before].exit = Exit::jump(Edge::new(BlockId(first), args.collect()));
}

/// Takes a call out of its block. Gives that, and a new block with what followed, whose parameters are the results.
fn split_at(function: &mut Function, call: Value, results: impl Iterator<Item = Size>) -> (BlockId, BlockId) {
    let before = function.homes()[call.index()];
    let position = function[before].body.iter().take_while(|&&value| value != call).count();
    let body = function[before].body.drain(position..).skip(1).collect();
    let exit = std::mem::take(&mut function[before].exit);
    let after = function.add_block(Block { params: Vec::new(), body, exit });
    let params: Vec<Value> = results.map(|size| function.add_param(after, size)).collect();
    function.rewrite(|b, value| match b[value].op {
        Op::Result(index) if b[value].args[0] == call => Some(params[index as usize]),
        _ => None,
    });
    (before, after)
}

/// A callee may reach a private argument of its caller's through a pointer that has no label, unless it is private there too.
/// So may whatever it calls, by a copy of the pointer that it has stored.
fn lose_sight(function: &mut Function, pointers: &[Object], callee: &Function) {
    let seen: Vec<Object> = objects(callee).collect();
    let makes_calls = insts(callee).any(|inst| matches!(inst.op, Op::Call(_)));
    let is_lost = |&(object, number): &(&Object, u16)| {
        matches!(object, Object::Argument(_, Sharing::Private))
            && (makes_calls || seen.contains(&Object::Unknown))
            && !seen.contains(&Object::Argument(number, Sharing::Private))
    };
    let lost: Vec<Object> = pointers.iter().zip(0..).filter(is_lost).map(|(&object, _)| object).collect();
    let relabel = |object: &mut Object| match *object {
        Object::Argument(number, _) if lost.contains(object) => *object = Object::Argument(number, Sharing::Escaped),
        _ => {}
    };
    function.calls.iter_mut().flat_map(|call| &mut call.pointers).for_each(relabel);
    for value in (0..function.value_count() as u32).map(Value) {
        if let Op::Load(access) | Op::Store(access) = &mut function[value].op {
            relabel(&mut access.object);
        }
    }
}

struct Copier<'a> {
    callee: &'a Function,
    home: Home,
    /// What the call's arguments point to.
    pointers: Vec<Object>,
    /// Where the call is in the source.
    site: Option<LocationId>,
    sources: &'a mut Sources,
    values: FxHashMap<Value, Value>,
    places: FxHashMap<LocationId, LocationId>,
}

impl Copier<'_> {
    /// The caller's value for one of the callee's. It has no operands at first.
    fn value(&mut self, function: &mut Function, value: Value) -> Value {
        if let Some(&known) = self.values.get(&value) {
            return known;
        }
        let Inst { mut op, size, .. } = self.callee[value];
        match &mut op {
            Op::Undefined => return function.undefined(),
            &mut Op::Constant(constant) => {
                return function.constant(match constant {
                    Constant::Frame(Area::Locals, _) => constant.plus(self.home.offset as i32),
                    Constant::Frame(Area::Incoming, offset) => Constant::Frame(Area::Outgoing, offset),
                    _ => constant,
                });
            }
            Op::Load(access) | Op::Store(access) => {
                // A parameter is sure to point somewhere only while the callee runs.
                access.is_safe &= !matches!(access.object, Object::Argument(..));
                access.object = self.object(access.object);
            }
            Op::Call(number) => {
                let mut call = self.callee.calls[*number as usize].clone();
                call.pointers.iter_mut().for_each(|object| *object = self.object(*object));
                function.calls.push(call);
                *number = function.calls.len() as u32 - 1;
            }
            _ => {}
        }
        function.here = self.place(self.callee.origin(value));
        *self.values.entry(value).or_insert(function.create(op, size, &[]))
    }

    fn object(&self, object: Object) -> Object {
        match object {
            Object::Argument(number, _) => self.pointers.get(usize::from(number)).copied().unwrap_or_default(),
            Object::Local(_) => self.home.object,
            _ => object,
        }
    }

    /// The same place, as reached through the call. A callee with no debug info counts for the line that calls it.
    fn place(&mut self, origin: Option<LocationId>) -> Option<LocationId> {
        let (site, Some(origin)) = (self.site?, origin.or(self.callee.start)) else { return self.site };
        if !self.places.contains_key(&origin) {
            let location = self.sources.locations[origin.0 as usize];
            let inlined_at = location.inlined_at.map_or(Some(site), |outer| self.place(Some(outer)));
            self.places.insert(origin, LocationId(self.sources.locations.len() as u32));
            self.sources.locations.push(Location { inlined_at, ..location });
        }
        Some(self.places[&origin])
    }
}

fn drop_known<T>(items: impl IntoIterator<Item = T>, known: &Known) -> impl Iterator<Item = T> {
    items.into_iter().zip(known).filter(|(_, number)| number.is_none()).map(|(item, _)| item)
}

/// Replaces some of a function's parameters with numbers.
pub fn bind(function: &mut Function, known: &Known) {
    let params = std::mem::take(&mut function[BlockId::ENTRY].params);
    let numbers =
        params.iter().zip(known).filter_map(|(&param, &number)| Some((param, function.number(number?)))).collect();
    function.substitute(&numbers);
    function[BlockId::ENTRY].params = drop_known(params, known).collect();
    function.arguments = drop_known(function.arguments.clone(), known).collect();
}

/// Makes a call go to a function that [`bind`] has given these numbers.
pub fn redirect(function: &mut Function, call: Value, known: &Known, target: Target) {
    function[call].args = drop_known(function[call].args.clone(), known).collect();
    let number = number_of(function, call);
    let call = &mut function.calls[number];
    (call.args, call.target) = (drop_known(call.args.clone(), known).collect(), target);
}
