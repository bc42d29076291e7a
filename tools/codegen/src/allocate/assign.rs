//! Hands out the real registers.

use std::collections::BTreeMap;

use mega_isa::Reg;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::liveness::Interval;
use super::{Allocation, Class, Costs, Liveness, Stage};
use crate::Goal;
use crate::error::{Error, Result};
use crate::machine::FIRST_VIRTUAL;
use crate::registers::RegSet;

/// Saving and restoring one more register.
const SAVE_CYCLES: f32 = 16.0;
/// The same where size counts: most functions have a `MOVEM` anyway.
const SAVE_BULK: f32 = 1.0;
/// The most that saving by callees counts for. A call in a loop may be far rarer than it seems.
const MOST_CALLEE_CYCLES: f32 = 130.0;
/// Frequencies are guesses, so a variable loses its register only to one that seems to gain this many times as much.
const EVICTION_MARGIN: f32 = 2.0;
/// How many values may be moved to other registers to make room for one.
const MAX_DISPLACED: usize = 4;

/// Values that give up their register, each with the one that it gets instead, if any.
type Moves = SmallVec<[(Reg, Option<Reg>); MAX_DISPLACED]>;

pub struct Assignment {
    /// Indexed by register number.
    pub registers: Vec<Option<Reg>>,
    pub homeless: Vec<Reg>,
}

/// Who holds one real register when: the end and the holder of each span, by its start.
#[derive(Clone, Default)]
struct Timeline(BTreeMap<u32, (u32, Reg)>);

impl Timeline {
    fn holders<'a>(&'a self, interval: &'a Interval) -> impl Iterator<Item = Reg> + 'a {
        let within = |&(start, end): &(u32, u32)| self.0.range(..end).rev().take_while(move |(_, span)| span.0 > start);
        interval.0.iter().flat_map(within).map(|(_, span)| span.1)
    }

    fn is_free(&self, interval: &Interval) -> bool {
        self.holders(interval).next().is_none()
    }

    fn insert(&mut self, interval: &Interval, holder: Reg) {
        self.0.extend(interval.0.iter().map(|&(start, end)| (start, (end, holder))));
    }

    fn remove(&mut self, interval: &Interval) {
        for (start, _) in &interval.0 {
            self.0.remove(start);
        }
    }
}

struct Assigner<'a> {
    allocation: &'a Allocation<'a>,
    liveness: &'a Liveness,
    costs: &'a Costs,
    timelines: Vec<Timeline>,
    /// The values that still have to choose, on the register that each is copied to or from.
    wishes: Vec<Timeline>,
    registers: Vec<Option<Reg>>,
    /// The registers that cost nothing more to use.
    paid_for: RegSet,
    /// What the next spill costs for making a frame, which takes as long as saving a register.
    price_of_frame: f32,
    /// For each value that lives across calls, what callees would spend on saving each register for it.
    saving_by_callees: FxHashMap<Reg, [f32; 15]>,
    homeless: Vec<Reg>,
}

/// A callee may have to save a register for another caller anyway, so each call counts for half.
fn saving_by_callees(allocation: &Allocation, liveness: &Liveness) -> FxHashMap<Reg, [f32; 15]> {
    let mut calls: Vec<(u32, RegSet, f32)> = Vec::new();
    for (block, &start) in allocation.code.blocks.iter().zip(&liveness.starts) {
        for (inst, point) in block.insts.iter().zip((start + 1..).step_by(2)) {
            let summary = inst.callee().and_then(|callee| allocation.summaries.get(&callee));
            calls.extend(summary.map(|summary| (point, summary.borrows, block.frequency * SAVE_CYCLES / 2.0)));
        }
    }
    calls.retain(|call| call.1 != RegSet::EMPTY && allocation.goal == Goal::Speed);
    let mut all: FxHashMap<Reg, [f32; 15]> = FxHashMap::default();
    for reg in (FIRST_VIRTUAL..allocation.code.register_count).map(Reg).filter(|_| !calls.is_empty()) {
        for &(start, end) in &liveness.get(reg).0 {
            let crossed = calls[calls.partition_point(|call| call.0 <= start)..].iter();
            for &(_, borrowed, cycles) in crossed.take_while(|call| call.0 < end) {
                let own = all.entry(reg).or_default();
                borrowed.iter().for_each(|real| own[real.0 as usize] += cycles);
            }
        }
    }
    all
}

pub fn run(allocation: &Allocation, liveness: &Liveness, costs: &Costs) -> Result<Assignment> {
    let code = &*allocation.code;
    let mut assigner = Assigner {
        allocation,
        liveness,
        costs,
        timelines: vec![Timeline::default(); 15],
        wishes: vec![Timeline::default(); 15],
        registers: vec![None; allocation.virtuals.len()],
        paid_for: if code.returns() { code.scratch } else { RegSet::DATA | RegSet::ADDRESS },
        price_of_frame: 0.0,
        saving_by_callees: saving_by_callees(allocation, liveness),
        homeless: Vec::new(),
    };
    let is_spilled = |reg: Reg| allocation.get(reg).stage == Stage::Spilled && allocation.get(reg).family == reg;
    let has_spills =
        (FIRST_VIRTUAL..code.register_count).map(Reg).any(|reg| is_spilled(reg) && !code.constants.contains_key(&reg));
    if !has_spills && code.frame.outgoing + code.frame.locals + code.frame.far == 0 {
        assigner.price_of_frame = assigner.price_of_saving();
    }
    for reg in (0..15).map(Reg).filter(|&reg| !liveness.get(reg).0.is_empty()) {
        assigner.give(reg, reg);
    }
    let is_wanted = |&reg: &Reg| !liveness.get(reg).0.is_empty() && allocation.get(reg).stage != Stage::Spilled;
    let mut queue: Vec<(f32, Reg)> = (FIRST_VIRTUAL..code.register_count)
        .map(Reg)
        .filter(is_wanted)
        .map(|reg| (assigner.priority(reg), reg))
        .collect();
    queue.sort_by(|a, b| b.0.total_cmp(&a.0));
    queue.iter().for_each(|&(_, reg)| assigner.wish(reg));
    for (_, reg) in queue {
        if !assigner.place(reg) {
            if matches!(allocation.get(reg).stage, Stage::Temporary(_)) {
                return Err(Error::new("an `asm!` leaves no register for passing its operands; give it fewer"));
            }
            assigner.leave_homeless(reg);
        }
    }
    Ok(Assignment { registers: assigner.registers, homeless: assigner.homeless })
}

impl Assigner<'_> {
    /// The cycles gained for each point that the register is held.
    fn priority(&self, reg: Reg) -> f32 {
        let cost = self.costs.get(reg);
        match self.allocation.get(reg).stage {
            Stage::Temporary(_) => f32::INFINITY,
            // The constant keeps short lives from outranking everything merely for being short.
            _ => (cost.homeless - cost.in_register()) / (self.liveness.get(reg).length() + 16) as f32,
        }
    }

    fn wish(&mut self, reg: Reg) {
        let real_partners = self.costs.get(reg).partners.iter().filter(|partner| !partner.0.is_virtual());
        let interval = self.liveness.get(reg);
        if let Some(&(Reg(real), _)) = real_partners.max_by(|a, b| a.1.total_cmp(&b.1))
            && self.timelines[real as usize].is_free(interval)
            && self.wishes[real as usize].is_free(interval)
        {
            self.wishes[real as usize].insert(interval, reg);
        }
    }

    fn give(&mut self, reg: Reg, real: Reg) {
        self.timelines[real.0 as usize].insert(self.liveness.get(reg), reg);
        self.registers[reg.0 as usize] = Some(real);
        self.paid_for |= RegSet::of(real);
    }

    fn price(&self, reg: Reg, real: Reg) -> f32 {
        let cost = self.costs.get(reg);
        let shared: f32 = cost
            .partners
            .iter()
            .filter(|partner| self.registers[partner.0.0 as usize] == Some(real))
            .map(|partner| partner.1)
            .sum();
        let by_callees =
            self.saving_by_callees.get(&reg).map_or(0.0, |cycles| cycles[real.0 as usize].min(MOST_CALLEE_CYCLES));
        cost.of(Class::of(real)) - shared
            + by_callees
            + if self.paid_for.contains(real) { 0.0 } else { self.price_of_saving() }
    }

    fn price_of_saving(&self) -> f32 {
        if self.allocation.goal == Goal::Speed { SAVE_CYCLES } else { SAVE_BULK }
    }

    /// The registers that a value may have, cheapest first.
    fn offers(&self, reg: Reg) -> SmallVec<[(f32, Reg); 15]> {
        let stage = self.allocation.get(reg).stage;
        let suits = |&real: &Reg| !matches!(stage, Stage::Temporary(class) if class != Class::of(real));
        let mut offers: SmallVec<[_; 15]> =
            (0..15).map(Reg).filter(suits).map(|real| (self.price(reg, real), real)).collect();
        offers.sort_by(|a, b| a.0.total_cmp(&b.0));
        offers
    }

    /// The cheapest free register; of equals, one that nobody else wishes for.
    fn best_free(&self, reg: Reg, offers: &[(f32, Reg)], except: Option<Reg>) -> Option<(f32, Reg)> {
        let interval = self.liveness.get(reg);
        let mut free = offers
            .iter()
            .copied()
            .filter(|&(_, real)| Some(real) != except && self.timelines[real.0 as usize].is_free(interval));
        let first = free.next()?;
        let is_unwished = |&(_, real): &(f32, Reg)| {
            self.wishes[real.0 as usize]
                .holders(interval)
                .all(|other| other == reg || self.registers[other.0 as usize].is_some())
        };
        Some(first)
            .filter(is_unwished)
            .or_else(|| free.take_while(|offer| offer.0 <= first.0).find(is_unwished))
            .or(Some(first))
    }

    /// What it costs to give a value no register.
    fn limit(&self, reg: Reg) -> f32 {
        match self.allocation.get(reg).stage {
            Stage::Temporary(_) => f32::INFINITY,
            _ if self.allocation.code.constants.contains_key(&reg) => self.costs.get(reg).homeless,
            _ => self.costs.get(reg).homeless + self.price_of_frame,
        }
    }

    fn leave_homeless(&mut self, reg: Reg) {
        self.registers[reg.0 as usize] = None;
        self.homeless.push(reg);
        if !self.allocation.code.constants.contains_key(&reg) {
            self.price_of_frame = 0.0;
        }
    }

    fn place(&mut self, reg: Reg) -> bool {
        let (cost, offers, limit) = (self.costs.get(reg), self.offers(reg), self.limit(reg));
        let free = self.best_free(reg, &offers, None).filter(|offer| offer.0 < limit);
        let fallback = free.map_or(limit, |offer| offer.0);
        let mut best: Option<(f32, Reg, Moves)> = None;
        if fallback > cost.in_register() + self.price_of_saving() || free.is_none() {
            for &(price, real) in &offers {
                let bar = best.as_ref().map_or(fallback, |best| best.0);
                if price >= bar {
                    break;
                }
                if let Some((loss, moves)) = self.make_room(reg, real, bar - price) {
                    best = Some((price + loss, real, moves));
                }
            }
        }
        let Some((_, real, moves)) = best else { return free.inspect(|&(_, real)| self.give(reg, real)).is_some() };
        for (holder, other) in moves {
            self.timelines[real.0 as usize].remove(self.liveness.get(holder));
            match other {
                Some(other) => self.give(holder, other),
                None => self.leave_homeless(holder),
            }
        }
        self.give(reg, real);
        true
    }

    /// Where the values that hold `real` could go instead, and what that costs, if it is less than `gain`.
    fn make_room(&self, reg: Reg, real: Reg, gain: f32) -> Option<(f32, Moves)> {
        let (mut moves, mut loss) = (Moves::new(), 0.0);
        for holder in self.timelines[real.0 as usize].holders(self.liveness.get(reg)) {
            if !moves.iter().any(|known| known.0 == holder) {
                (holder.is_virtual() && moves.len() < MAX_DISPLACED).then_some(())?;
                moves.push((holder, None));
            }
        }
        // Holders of one register do not overlap, so each can look for another on its own.
        for (holder, to) in &mut moves {
            let (limit, price) = (self.limit(*holder), self.price(*holder, real));
            let free = self.best_free(*holder, &self.offers(*holder), Some(real)).filter(|offer| offer.0 < limit);
            let margin = if self.allocation.code.constants.contains_key(holder) { 1.0 } else { EVICTION_MARGIN };
            loss += free.map_or(margin * (limit - price).max(0.0), |offer| offer.0 - price);
            (loss < gain).then_some(())?;
            *to = free.map(|offer| offer.1);
        }
        Some((loss, moves))
    }
}
