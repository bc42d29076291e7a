//! Scalar promotion: keeps a field or a static in a register through a loop. With no store to it, that is LICM of a load.
//!
//! The place is loaded before the loop, so nothing else in the loop may write it, and the load must be safe even if the
//! loop would not have made it. If nothing else reads it either, its stores move to the loop's exits. An exit must not
//! write what the loop did not, since an interrupt's handler may own it then. So unless the place is ours alone, or has
//! surely been written, the exit stores it only if its value has changed.

use mega_isa::{Cond, Size};
use rustc_hash::FxHashMap;

use crate::analysis::{Aliases, Cfg, Frequencies, Location, Loop, Loops, Root};
use crate::ir::{Access, Block, BlockId, Edge, Exit, ExitKind, Function, Object, Op, Sharing, Target, Value};

/// No read faults here unless it is odd, and memory this close to what has just been read is memory too.
const NEAR: u32 = 32;
/// How many blocks ahead of the loop are searched for such a read.
const MAX_BLOCKS: usize = 4;
/// In accesses that must be saved: what the load costs with its register, and a store with its test.
const LOAD_PRICE: f32 = 1.5;
const TESTED_STORE_PRICE: f32 = 1.5;
/// An inner loop with no more turns than this is not worth a load ahead of it.
const BUSY_TURNS: f32 = 2.0;
/// The most exits that each get a store.
const MAX_EXITS: usize = 4;
/// Each place is checked against the whole loop.
const MAX_PLACES: usize = 16;

/// The accesses of a loop to one place.
struct Place {
    location: Location,
    accesses: Vec<(Value, BlockId)>,
    /// If the stores move: the edges that get one, each with whether it must test for a change.
    exits: Option<Vec<(BlockId, usize, bool)>>,
    /// How many accesses are saved, less those that are added.
    gain: f32,
}

struct Analysis<'f> {
    function: &'f Function,
    cfg: &'f Cfg,
    loops: &'f Loops,
    frequencies: Frequencies,
    homes: Vec<BlockId>,
    aliases: Aliases<'f>,
}

/// Leaves needless parameters and critical edges.
pub fn run(function: &mut Function) {
    let (cfg, loops) = (Cfg::of(function), Loops::of(function));
    let (frequencies, homes) = (Frequencies::of(function, &cfg, &loops), function.homes());
    let analysis = Analysis { function, cfg: &cfg, loops: &loops, frequencies, homes, aliases: Aliases::of(function) };
    // A loop that seldom stays in its inner loops stands for them.
    let is_busy = |each: &Loop| {
        each.preheader
            .is_none_or(|it| analysis.frequencies.block(each.header) > BUSY_TURNS * analysis.frequencies.block(it))
    };
    let mut has_busy = vec![false; loops.all.len()];
    for (id, each) in loops.all.iter().enumerate() {
        each.parent.into_iter().for_each(|parent| has_busy[parent] |= has_busy[id] || is_busy(each));
    }
    let is_chosen = |&(id, each): &(usize, &Loop)| !has_busy[id] && each.parent.is_none_or(|parent| has_busy[parent]);
    let innermost = loops.all.iter().enumerate().filter(is_chosen);
    let chosen: Vec<_> = innermost.filter_map(|(id, each)| Some((each, analysis.choose(id, each)?))).collect();
    let mut replacements = FxHashMap::default();
    for (each, places) in chosen {
        places.iter().for_each(|place| promote(function, &cfg, each, place, &mut replacements));
    }
    function.substitute(&replacements);
}

fn is_store(function: &Function, value: Value) -> bool {
    matches!(function[value].op, Op::Store(_))
}

impl Analysis<'_> {
    fn choose(&self, id: usize, each: &Loop) -> Option<Vec<Place>> {
        let function = self.function;
        // Values are passed on in the order of the blocks, so only a header may be reached from a later one.
        let is_ordered = |&block: &BlockId| {
            self.cfg
                .predecessors(block)
                .all(|from| self.cfg.rank(from) < self.cfg.rank(block) || self.cfg.dominates(block, from))
        };
        each.preheader.filter(|_| each.back_edge.is_some() && each.blocks[1..].iter().all(is_ordered))?;
        let in_blocks =
            each.blocks.iter().flat_map(|&block| function[block].body.iter().map(move |&value| (value, block)));
        let memory: Vec<(Value, BlockId)> = in_blocks.filter(|it| !function[it.0].op.is_pure()).collect();
        let mut places: Vec<Place> = Vec::new();
        for &(value, block) in &memory {
            let Some(location) = Location::of(function, value).filter(|it| self.is_invariant(id, it)) else { continue };
            match places.iter_mut().find(|place| place.location.is_same_as(&location)) {
                Some(place) => place.accesses.push((value, block)),
                None => places.push(Place { location, accesses: vec![(value, block)], exits: None, gain: 0.0 }),
            }
        }
        places.truncate(MAX_PLACES);
        places.retain_mut(|place| self.plan(id, each, &memory, place).is_some());
        places.sort_by(|a, b| b.gain.total_cmp(&a.gain));
        let mut room = self.loops.spare_registers(function, &self.homes, id).max(0) as usize;
        // What is only stored is in a register already.
        places.retain(|place| {
            let needs = usize::from(!place.accesses.iter().all(|it| is_store(function, it.0)));
            room.checked_sub(needs).inspect(|&left| room = left).is_some()
        });
        Some(places)
    }

    fn is_invariant(&self, id: usize, location: &Location) -> bool {
        let varies = matches!(location.root, Root::Value(root) if self.loops.contains(id, self.homes[root.index()]));
        !varies && !location.has_index()
    }

    /// `None` if the place cannot be promoted, or that would not pay.
    fn plan(&self, id: usize, each: &Loop, memory: &[(Value, BlockId)], place: &mut Place) -> Option<()> {
        let (function, entries) = (self.function, self.frequencies.block(each.preheader?));
        let runs = |stores: bool| -> f32 {
            let own = place.accesses.iter().filter(|it| is_store(function, it.0) == stores);
            own.map(|it| self.frequencies.block(it.1)).sum()
        };
        let (loads, stores, price) = (runs(false), runs(true), LOAD_PRICE * entries);
        // Accesses to one address may know different things of it.
        if place
            .accesses
            .iter()
            .any(|it| function[it.0].op.access().is_none_or(|it| it.1.object != place.location.object))
        {
            return None;
        }
        let others = || memory.iter().filter(|it| !place.accesses.contains(it));
        let is_written = || others().any(|&(value, block)| self.aliases.may_write(value, block, &place.location));
        (loads + stores > price && self.can_load_early(each, place) && !is_written()).then_some(())?;
        let is_read = || others().any(|&(value, block)| self.aliases.may_read_or_write(value, block, &place.location));
        let exits = (stores > entries && !is_read()).then(|| self.exits(id, each, place));
        let exits = exits.filter(|exits| (1..=MAX_EXITS).contains(&exits.len()));
        let saved = exits
            .as_ref()
            .map_or(0.0, |exits| stores - entries * if exits.iter().any(|it| it.2) { TESTED_STORE_PRICE } else { 1.0 });
        place.exits = exits.filter(|_| saved > 0.0);
        // While the stores stay, an update in memory is as quick as one that is written through.
        let loads = if place.exits.is_some() { loads } else { loads - stores };
        place.gain = loads + saved.max(0.0) - if loads > 0.0 { price } else { 0.0 };
        (place.gain > 0.0).then_some(())
    }

    fn can_load_early(&self, each: &Loop, place: &Place) -> bool {
        let (function, wanted) = (self.function, &place.location);
        let vouches = |&value: &Value| {
            let Some(known) = Location::of(function, value) else { return false };
            known.distance_to(wanted).map(i32::unsigned_abs).is_some_and(|distance| {
                distance <= NEAR && (wanted.size == Size::Byte || known.size > Size::Byte && distance.is_multiple_of(2))
            })
        };
        // A call at the start of the header may never return.
        let first = function[each.header].body.iter().take_while(|&&value| !matches!(function[value].op, Op::Call(_)));
        let earlier = |block: &BlockId| (*block != BlockId::ENTRY).then(|| self.cfg.parent(*block));
        let before = std::iter::successors(each.preheader, earlier).take(MAX_BLOCKS).flat_map(|it| &function[it].body);
        self.is_safe(place) || first.chain(before).any(vouches)
    }

    fn is_safe(&self, place: &Place) -> bool {
        place.accesses.iter().any(|it| self.function[it.0].op.access().is_some_and(|(_, access)| access.is_safe))
    }

    fn exits(&self, id: usize, each: &Loop, place: &Place) -> Vec<(BlockId, usize, bool)> {
        let (function, object) = (self.function, place.location.object);
        let is_ours = matches!(object, Object::Argument(_, Sharing::Private)) && self.is_safe(place);
        let mut exits = Vec::new();
        for &block in &each.blocks {
            let is_written =
                place.accesses.iter().any(|it| is_store(function, it.0) && self.cfg.dominates(it.1, block));
            for (number, edge) in function[block].exit.edges.iter().enumerate() {
                if !self.loops.contains(id, edge.target) && !self.stops_without(edge.target, object) {
                    exits.push((block, number, !is_ours && !is_written));
                }
            }
        }
        exits
    }

    /// Whether a block ends the program, as a panic does, with no way to see the object.
    fn stops_without(&self, block: BlockId, object: Object) -> bool {
        let function = self.function;
        let is_blind = |&value: &Value| match function[value].op {
            Op::Load(access) | Op::Store(access) => access.object != object,
            Op::Call(call) => {
                let call = &function.calls[call as usize];
                matches!(call.target, Target::Direct(_)) && !call.pointers.contains(&object)
            }
            op => op.is_pure(),
        };
        let block = match &function[block] {
            Block { body, exit: Exit { kind: ExitKind::Jump, edges, .. }, .. } if body.iter().all(is_blind) => {
                &function[edges[0].target]
            }
            block => block,
        };
        object.is_hidden() && block.exit.kind == ExitKind::Unreachable && block.body.iter().all(is_blind)
    }
}

fn promote(function: &mut Function, cfg: &Cfg, each: &Loop, place: &Place, replacements: &mut FxHashMap<Value, Value>) {
    let (Some(preheader), Location { root, offset, size, object, .. }) = (each.preheader, place.location) else {
        return;
    };
    let (model, access) = (place.accesses[0], Access { object, ..Access::default() });
    function.here = function.origin(model.0);
    let mut b = function.append_to(preheader);
    let root = match root {
        Root::Constant(constant) => b.constant(constant),
        Root::Value(value) => value,
    };
    let address = b.immediate(Op::Add, Size::Long, root, offset);
    let first = b.push(Op::Load(access), size, &[address]);
    // What is promised of a load holds only if the program makes it.
    let is_first =
        function[each.header].body.iter().find(|&&value| function[value].op.has_effect() || value == model.0);
    let promised = function.promised.get(&model.0).filter(|_| is_first == Some(&model.0));
    function.promised.extend(promised.map(|&range| (first, range)));
    let mut at_end: FxHashMap<BlockId, Value> = FxHashMap::from_iter([(preheader, first)]);
    let is_constant = !place.accesses.iter().any(|it| is_store(function, it.0));
    let has_param = |block: BlockId| !is_constant && cfg.incoming(block).len() > 1;
    for &block in &each.blocks {
        let mut value = match cfg.incoming(block) {
            _ if has_param(block) => function.add_param(block, size),
            [(from, _)] => at_end[from],
            _ => first,
        };
        for &(access, _) in place.accesses.iter().filter(|it| it.1 == block) {
            match is_store(function, access) {
                true => value = function[access].args[0],
                false => _ = replacements.insert(access, value),
            }
            if place.exits.is_some() || !is_store(function, access) {
                function[block].body.retain(|&other| other != access);
            }
        }
        at_end.insert(block, value);
    }
    for &(from, number) in each.blocks.iter().filter(|&&block| has_param(block)).flat_map(|&block| cfg.incoming(block))
    {
        function[from].exit.edges[number].args.push(at_end[&from]);
    }
    for &(from, number, needs_test) in place.exits.iter().flatten() {
        let (value, onward) = (at_end[&from], function[from].exit.edges[number].clone());
        let store = function.split_edge(from, number);
        function.append_to(store).push(Op::Store(access), size, &[value, address]);
        if needs_test {
            let exit = Exit::branch(Cond::Ne, size, [value, first], [Edge::new(store, Vec::new()), onward]);
            function[from].exit.edges[number].target = function.add_block(Block { exit, ..Block::default() });
        }
    }
}
