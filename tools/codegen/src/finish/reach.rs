//! Shortens a long branch that is seldom taken, by leading it to another branch nearby. Not taken, a short branch costs
//! 8 cycles and a long one 12, and most bounds checks are never taken.

use mega_isa::Cond;

use super::jumps::{Addresses, Jump, bytes, jumps};
use super::price::Prices;
use crate::Goal;
use crate::machine::{Block, Code, Exit};

/// Only a branch to a panic is sure to be taken this seldom. Any other would become a branch to a branch.
const MOST_TAKEN: f32 = 0.02;
const SAVED_CYCLES: f32 = 4.0;
const JUMP_CYCLES: f32 = 10.0;
/// A jump is added only for branches that run more often than their function is called.
const LEAST_FREQUENCY: f32 = 1.5;
/// With a profile, only for those that run this often in a frame's worth of work.
const LEAST_RATE: f32 = 0.5;

struct Reach<'a> {
    code: &'a mut Code,
    order: &'a mut Vec<usize>,
    sizes: Vec<u32>,
    addresses: Addresses,
}

pub fn run(code: &mut Code, order: &mut Vec<usize>, goal: Goal, prices: Prices) {
    let least = code.rate.map_or(LEAST_FREQUENCY, |rate| LEAST_RATE / rate);
    let mut reach =
        Reach { sizes: code.blocks.iter().map(bytes).collect(), addresses: Addresses::default(), code, order };
    reach.addresses.set(reach.code, &reach.sizes, reach.order);
    let mut position = 0;
    while let Some(&number) = reach.order.get(position) {
        for jump in reach.jumps(position) {
            if reach.addresses.reaches(number, reach.addresses.start(jump.target)) {
                continue;
            }
            let frequency = reach.code.blocks[number].frequency;
            let is_seldom = jump.taken <= MOST_TAKEN * frequency;
            let pays = prices.of(jump.passed, SAVED_CYCLES as u32, 2) > prices.of(jump.taken, JUMP_CYCLES as u32, 0);
            let may_share = pays && (is_seldom || prices.is_for_size(frequency));
            let may_add = goal == Goal::Speed && is_seldom && frequency >= least && jump.cond != Cond::T;
            let shared = may_share.then(|| reach.share(position, jump)).flatten();
            if let Some(stop) = shared.or_else(|| may_add.then(|| reach.add(position, jump)).flatten()) {
                reach.code.blocks[number].exit.targets_mut()[jump.side] = stop;
                reach.addresses.set(reach.code, &reach.sizes, reach.order);
                position += usize::from(reach.order[position] != number);
            }
        }
        position += 1;
    }
}

impl Reach<'_> {
    fn jumps(&self, position: usize) -> impl Iterator<Item = Jump> + use<> {
        jumps(&self.code.blocks[self.order[position]], self.order.get(position + 1).copied()).into_iter()
    }

    /// The other positions whose blocks end within reach of this one's end.
    fn near(&self, position: usize) -> impl Iterator<Item = usize> {
        let is_near =
            move |&other: &usize| self.addresses.reaches(self.order[position], self.addresses.end(self.order[other]));
        (0..position).rev().take_while(is_near).chain((position + 1..self.order.len()).take_while(is_near))
    }

    /// Puts an empty block before a position.
    fn insert(&mut self, place: usize, block: Block) -> usize {
        self.sizes.push(bytes(&block));
        self.code.blocks.push(block);
        self.order.insert(place, self.sizes.len() - 1);
        self.sizes.len() - 1
    }

    /// Finds a branch that goes to the same place, always or on the same condition, and gives it a block of its own.
    fn share(&mut self, position: usize, jump: Jump) -> Option<usize> {
        let offers = |other: usize| {
            let serves = |own: &Jump| own.target == jump.target && [Cond::T, jump.cond].contains(&own.cond);
            // Next in line, it would be taken for the way on.
            let is_next = other == position + 1 && self.code.blocks[self.order[other]].insts.is_empty();
            self.jumps(other).find(serves).filter(|_| !is_next).map(|own| (other, own))
        };
        // One that comes later may yet be shortened in its turn, so the furthest serves the most.
        let (other, own) =
            self.near(position).filter_map(offers).min_by_key(|&(other, _)| (other > position, usize::MAX - other))?;
        let (number, block) = (self.order[other], &self.code.blocks[self.order[other]]);
        let is_second = own.cond == Cond::T && !matches!(block.exit, Exit::Jump(_));
        if block.insts.is_empty() && !is_second {
            return Some(number);
        }
        let exit = if is_second { Exit::Jump(own.target) } else { block.exit.clone() };
        let frequency = own.taken + own.passed;
        let stop = self
            .insert(other + 1, Block { insts: Vec::new(), exit, frequency, bias: block.bias, origin: block.origin });
        match &mut self.code.blocks[number].exit {
            exit if is_second => exit.targets_mut()[own.side] = stop,
            exit => *exit = Exit::Jump(stop),
        }
        Some(stop)
    }

    /// Adds a jump nearby, if there is a place where it disturbs less than it saves.
    fn add(&mut self, position: usize, jump: Jump) -> Option<usize> {
        // A jump put between two blocks makes the first of them jump over it, unless it never fell through.
        let disturbance =
            |place: usize| JUMP_CYCLES * fall_through(&self.code.blocks[self.order[place - 1]], self.order.get(place));
        let falls = self.jumps(position).count() == 1;
        let places = self.near(position).map(|other| other + 1).filter(|_| falls);
        let gain = |place| SAVED_CYCLES * jump.passed - 1.25 * (disturbance(place) + JUMP_CYCLES * jump.taken);
        let apart = places.min_by(|&a, &b| disturbance(a).total_cmp(&disturbance(b))).map(|place| (gain(place), place));
        // Taken over the jump, it saves half as much, and leaves a gap for the jumps of the branches that follow.
        let behind = (SAVED_CYCLES / 2.0 * jump.passed - JUMP_CYCLES * jump.taken, position + 1);
        let choices = apart.into_iter().chain(self.code.rate.filter(|_| falls).map(|_| behind));
        let (_, place) = choices.filter(|choice| choice.0 > 0.0).max_by(|a, b| a.0.total_cmp(&b.0))?;
        Some(self.insert(place, Block { exit: Exit::Jump(jump.target), frequency: jump.taken, ..Block::default() }))
    }
}

/// How often `block` would fall through to `next`.
fn fall_through(block: &Block, next: Option<&usize>) -> f32 {
    match block.exit {
        Exit::Jump(target) if next == Some(&target) => block.frequency,
        Exit::Branch(_, [first, _]) if next == Some(&first) => block.frequency * block.bias.min(0.5),
        Exit::Branch(_, [_, second]) | Exit::Count(_, [_, second]) | Exit::Search(.., [_, second])
            if next == Some(&second) =>
        {
            block.frequency * (1.0 - block.bias).min(0.5)
        }
        _ => 0.0,
    }
}
