//! The cheapest way for one address register through one block.
//!
//! A *position* is what the register really holds, less the value that it stood for at the start of the block. So the
//! steps of the original code change no position, and each access has a fixed one at which it needs no displacement.

use mega_isa::{Opcode, Operand, Reg};
use smallvec::SmallVec;

use super::{as_increment, increment, loaded_address, offset_by};
use crate::finish::price::Prices;
use crate::machine::{Block, Exit, Inst, Kind, Side, as_displaced, displaced};

/// How many positions are followed at once.
const MAX_STATES: usize = 6;
/// How many later accesses an address is offered to suit, where it is loaded.
const LOOKAHEAD: usize = 3;
/// Frequencies are guesses, so a block that gets a step or an `LEA` that it did not have pays this many cycles more.
const MARGIN: u32 = 2;

/// What an instruction does with the register.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Use {
    /// `d(An)`. It may step by `length`, unless that is zero, and `decrement` is what `-(An)` adds in cycles.
    Memory { side: Side, length: i32, decrement: Option<u32> },
    /// `d(An,Xn)`.
    Indexed(Side),
    /// A copy to another address register, or `LEA d(An)` into one.
    Address { is_copy: bool },
    /// It reads the value itself.
    Value,
    /// It loads the register with an address to which a constant can be added.
    Adjustable(Operand),
    /// It overwrites the register in any other way.
    Overwritten,
}

#[derive(Clone, Copy)]
struct Event {
    index: usize,
    kind: Use,
    /// The position at which the displacement is zero, or the value is true.
    position: i32,
    /// No step can go between two operands of one instruction.
    starts_inst: bool,
}

/// The way to a position.
#[derive(Clone, Copy)]
struct State {
    /// The positions before and after the last event.
    before: i32,
    after: i32,
    price: f64,
    /// Its place among the states of the event before.
    previous: usize,
}

type States = SmallVec<[State; 2 * MAX_STATES]>;

pub struct Walk {
    pub block: usize,
    pub is_wanted_after: bool,
    /// What the block's steps and displacements cost as they are.
    pub price_now: f64,
    reg: Reg,
    events: Vec<Event>,
    /// The original steps, and their sum.
    steps: Vec<usize>,
    moved: i32,
    /// Those of a cycle and a byte.
    prices: [f64; 2],
    /// What a step costs beyond its time, in a block that has none yet.
    step_penalty: f64,
}

/// Each use that an instruction makes of the register, in the order that they happen, with its displacement.
fn uses(inst: &Inst, reg: Reg) -> SmallVec<[(Use, i32); 3]> {
    let ((reads, writes), real) = (inst.real_registers(), inst.real);
    let (mut all, mut mentions) = (SmallVec::new(), 0);
    inst.for_each_register(|other, _| mentions += usize::from(other == reg));
    let is_result = real.dst == Some(Operand::Reg(reg)) && inst.role(Side::Dst).writes;
    // A sum keeps the skew of the register that it is made in.
    let is_sum = is_result && matches!(real.opcode, Opcode::Add | Opcode::Sub);
    let is_loaded = is_result && !inst.role(Side::Dst).reads;
    let to_address = matches!(real.dst, Some(Operand::Reg(to)) if to.is_address());
    for side in [Side::Src, Side::Dst] {
        let Some(operand) = inst.operand(side) else { continue };
        let own = |operand| as_displaced(operand).filter(|place| place.0 == reg).map(|place| place.1);
        all.extend(match (operand, loaded_address(inst).filter(|_| side == Side::Src && to_address).and_then(own)) {
            (_, Some(offset)) => Some((Use::Address { is_copy: offset == 0 }, offset)),
            (Operand::Indexed(offset, base, _), _) if base == reg => {
                offset.as_number().map(|at| (Use::Indexed(side), at))
            }
            _ => own(operand).map(|offset| {
                let length = if is_result { 0 } else { real.size.bytes() as i32 };
                // A long goes through `-(An)` low word first, which a device would notice.
                let cycles = if (real.opcode, side) == (Opcode::Move, Side::Dst) { 0 } else { 2 };
                (Use::Memory { side, length, decrement: (inst.kind != Kind::Volatile).then_some(cycles) }, offset)
            }),
        });
    }
    let is_understood = inst.hidden_effects().is_none() && mentions == all.len() + usize::from(is_sum || is_loaded);
    if !is_understood {
        all.clear();
        all.extend(reads.contains(reg).then_some((Use::Value, 0)));
    }
    match loaded_address(inst) {
        Some(address) if is_loaded && mentions == 1 => all.push((Use::Adjustable(address), 0)),
        _ if writes.contains(reg) && !(is_sum && is_understood) => all.push((Use::Overwritten, 0)),
        _ => {}
    }
    all
}

impl Event {
    fn defines(&self) -> bool {
        matches!(self.kind, Use::Adjustable(_) | Use::Overwritten)
    }

    /// The positions before it from which it needs no displacement.
    fn wishes(self) -> impl Iterator<Item = i32> {
        let above = match self.kind {
            Use::Memory { length: length @ 1.., decrement: Some(_), .. } => Some(self.position.wrapping_add(length)),
            _ => None,
        };
        [self.position]
            .into_iter()
            .chain(above)
            .filter(move |_| !self.defines() && !matches!(self.kind, Use::Indexed(_)))
    }
}

impl Walk {
    pub fn of(number: usize, block: &Block, reg: Reg, is_live_out: bool, prices: Prices) -> Self {
        // An empty block's `DBRA` may become part of the branch before it.
        let penalty = match block.exit {
            Exit::Count(..) if block.insts.is_empty() => 8,
            _ if block.insts.iter().filter_map(as_increment).any(|step| step.0 == reg) => 0,
            _ => MARGIN,
        };
        let mut walk = Self {
            block: number,
            is_wanted_after: is_live_out && !block.exit.uses().contains(reg),
            price_now: 0.0,
            reg,
            events: Vec::new(),
            steps: Vec::new(),
            moved: 0,
            prices: [prices.of(block.frequency, 1, 0), prices.of(block.frequency, 0, 1)],
            step_penalty: prices.of(block.frequency, penalty, 0),
        };
        for (index, inst) in block.insts.iter().enumerate() {
            if let Some((_, amount)) = as_increment(inst).filter(|step| step.0 == reg) {
                walk.steps.push(index);
                walk.moved = walk.moved.wrapping_add(amount);
                walk.price_now += walk.step_price(amount);
                continue;
            }
            let (reads, writes) = inst.real_registers();
            let all = if (reads | writes).contains(reg) { uses(inst, reg) } else { continue };
            for (number, (kind, offset)) in all.into_iter().enumerate() {
                let position = walk.moved.wrapping_add(offset);
                walk.events.push(Event { index, kind, position, starts_inst: number == 0 });
                walk.price_now += match kind {
                    Use::Memory { .. } | Use::Address { .. } => walk.displacement_price(offset != 0),
                    Use::Adjustable(address) => walk.displacement_price(matches!(address, Operand::Displaced(..))),
                    _ => 0.0,
                };
            }
        }
        if block.exit.uses().contains(reg) {
            walk.events.push(Event {
                index: block.insts.len(),
                kind: Use::Value,
                position: walk.moved,
                starts_inst: true,
            });
        }
        walk
    }

    fn displacement_price(&self, has_one: bool) -> f64 {
        if has_one { 4.0 * self.prices[0] + 2.0 * self.prices[1] } else { 0.0 }
    }

    /// For a copy, which may have to become an `LEA`.
    fn new_lea_price(&self, becomes_one: bool) -> f64 {
        if becomes_one { self.displacement_price(true) + f64::from(MARGIN) * self.prices[0] } else { 0.0 }
    }

    fn step_price(&self, amount: i32) -> f64 {
        let (cycles, bytes) = match amount {
            0 => return 0.0,
            -8..=8 => (8.0, 2.0),
            -0x8000..=0x7FFF => (8.0, 4.0),
            _ => (16.0, 6.0),
        };
        cycles * self.prices[0] + bytes * self.prices[1] + self.step_penalty
    }

    /// The skews at the start that suit the first accesses.
    pub fn first_wishes(&self) -> impl Iterator<Item = i32> {
        self.events.iter().take_while(|event| !event.defines()).flat_map(|event| event.wishes()).take(3)
    }

    /// The skews at the finish that the last accesses leave.
    pub fn last_wishes(&self) -> impl Iterator<Item = i32> {
        let left = |event: &Event| match event.kind {
            Use::Memory { length, .. } => [event.position.wrapping_add(length), event.position],
            _ => [event.position; 2],
        };
        let last = self.events.iter().rev().filter(|event| !matches!(event.kind, Use::Indexed(_))).take(1);
        last.flat_map(left).map(|position| position.wrapping_sub(self.moved))
    }

    /// How much less the skew is at the finish, if the register can be left alone throughout.
    pub fn passage(&self) -> Option<i32> {
        self.events.iter().all(|event| event.kind != Use::Value && !event.defines()).then_some(self.moved)
    }

    /// The positions after an event that starts at `before`, with their prices.
    fn outcomes(&self, event: Event, before: i32, mut offer: impl FnMut(i32, f64)) {
        let distance = event.position.wrapping_sub(before);
        match event.kind {
            Use::Address { is_copy: true } if i16::try_from(distance).is_ok() => {
                offer(before, self.new_lea_price(distance != 0))
            }
            Use::Memory { .. } | Use::Address { .. } if i16::try_from(distance).is_ok() => {
                offer(before, self.displacement_price(distance != 0));
            }
            Use::Indexed(_) if i8::try_from(distance).is_ok() => offer(before, 0.0),
            Use::Value if distance == 0 => offer(before, 0.0),
            Use::Overwritten => offer(event.position, 0.0),
            _ => {}
        }
        match event.kind {
            Use::Memory { length: length @ 1.., .. } if distance == 0 => offer(before.wrapping_add(length), 0.0),
            Use::Memory { length: length @ 1.., decrement: Some(cycles), .. } if distance == -length => {
                offer(event.position, f64::from(cycles) * self.prices[0]);
            }
            _ => {}
        }
    }

    /// The ways past event `number`, given those that lead to it.
    fn advance(&self, number: usize, states: &States, finishes: &[i32]) -> States {
        let (event, mut next) = (self.events[number], States::new());
        let mut keep = |state: State| match next.iter_mut().find(|known| known.after == state.after) {
            Some(known) if state.price < known.price => *known = state,
            Some(_) => {}
            None => next.push(state),
        };
        if let Use::Adjustable(address) = event.kind {
            let later = self.events[number + 1..].iter().take_while(|later| !later.defines()).take(LOOKAHEAD);
            let at_finish = finishes.iter().map(|skew| skew.wrapping_add(self.moved));
            for after in [event.position].into_iter().chain(later.flat_map(|later| later.wishes())).chain(at_finish) {
                let Some(loaded) = offset_by(address, after.wrapping_sub(event.position)) else { continue };
                let price_of =
                    if let Operand::Indirect(_) = address { Self::new_lea_price } else { Self::displacement_price };
                let price = states[0].price + price_of(self, matches!(loaded, Operand::Displaced(..)));
                keep(State { before: states[0].after, after, price, previous: 0 });
            }
        }
        for (previous, state) in states.iter().enumerate() {
            let stepped = Some(event.position).filter(|&to| event.starts_inst && !event.defines() && to != state.after);
            for before in [state.after].into_iter().chain(stepped) {
                let price = state.price + self.step_price(before.wrapping_sub(state.after));
                self.outcomes(event, before, |after, more| {
                    keep(State { before, after, price: price + more, previous })
                });
            }
        }
        next.sort_by(|a, b| a.price.total_cmp(&b.price));
        next.truncate(if event.defines() { usize::MAX } else { MAX_STATES });
        next
    }

    /// The cheapest of the last states from which to leave with this skew, and the price with the step to it.
    fn finish(&self, states: &States, skew: i32) -> (usize, f64) {
        let step = |state: &State| self.step_price(self.last_step(state.after, skew));
        let prices = states.iter().map(|state| state.price + step(state)).enumerate();
        prices.min_by(|a, b| a.1.total_cmp(&b.1)).unwrap_or((0, f64::INFINITY))
    }

    fn last_step(&self, position: i32, skew: i32) -> i32 {
        if self.is_wanted_after { skew.wrapping_add(self.moved).wrapping_sub(position) } else { 0 }
    }

    /// Visits the states after each event, and gives the last. There are none if two operands are out of each other's reach.
    fn search(&self, skew: i32, finishes: &[i32], mut visit: impl FnMut(&States)) -> States {
        let mut states = States::from_iter([State { before: skew, after: skew, price: 0.0, previous: 0 }]);
        for number in 0..self.events.len() {
            if !states.is_empty() {
                states = self.advance(number, &states, finishes);
                visit(&states);
            }
        }
        states
    }

    /// For each skew at the start, the price of each at the finish.
    pub fn prices(&self, starts: &[i32], finishes: &[i32]) -> Vec<f64> {
        let row = |&start: &i32| {
            let states = self.search(start, finishes, |_| {});
            finishes.iter().map(move |&skew| self.finish(&states, skew).1)
        };
        starts.iter().flat_map(row).collect()
    }

    /// Rewrites the block, for skews whose price is finite.
    pub fn apply(&self, insts: &mut Vec<Inst>, start: i32, finishes: &[i32], chosen: usize) {
        let mut history = Vec::new();
        let last = self.search(start, finishes, |states| history.push(states.clone()));
        let mut place = self.finish(&last, finishes[chosen]).0;
        // The step before each instruction, and after the last.
        let mut steps = vec![0; insts.len() + 1];
        steps[insts.len()] = self.last_step(last[place].after, finishes[chosen]);
        for (number, event) in self.events.iter().enumerate().rev() {
            let state = history[number][place];
            place = state.previous;
            let arrival = number.checked_sub(1).map_or(start, |earlier| history[earlier][place].after);
            steps[event.index] = steps[event.index].wrapping_add(state.before.wrapping_sub(arrival));
            insts.get_mut(event.index).into_iter().for_each(|inst| self.rewrite(inst, *event, state));
        }
        let old = std::mem::take(insts).into_iter().map(Some).chain([None]);
        for (index, (inst, step)) in old.zip(steps).enumerate() {
            insts.extend((step != 0).then(|| increment(self.reg, step)));
            insts.extend(inst.filter(|_| self.steps.binary_search(&index).is_err()));
        }
    }

    fn rewrite(&self, inst: &mut Inst, event: Event, State { before, after, .. }: State) {
        let distance = event.position.wrapping_sub(before);
        let address = match event.kind {
            Use::Memory { side, .. } => {
                *inst.operand_mut(side) = Some(match after.wrapping_sub(before) {
                    0 => displaced(distance, self.reg),
                    1.. => Operand::PostIncrement(self.reg),
                    _ => Operand::PreDecrement(self.reg),
                });
                None
            }
            Use::Indexed(side) => {
                inst.operand_mut(side).iter_mut().flat_map(Operand::expr_mut).for_each(|at| at.addend = distance);
                None
            }
            Use::Address { .. } => Some(displaced(distance, self.reg)),
            Use::Adjustable(address) => offset_by(address, after.wrapping_sub(event.position)),
            Use::Value | Use::Overwritten => None,
        };
        match address {
            Some(Operand::Indirect(from)) if from != Reg::SP => {
                (inst.real.opcode, inst.real.src) = (Opcode::Move, Some(Operand::Reg(from)));
            }
            Some(address) => (inst.real.opcode, inst.real.src) = (Opcode::Lea, Some(address)),
            None => {}
        }
    }
}
