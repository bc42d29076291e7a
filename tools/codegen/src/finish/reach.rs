//! Brings the targets of hot branches within a short branch's reach. Not taken, a short branch costs 8 cycles and a
//! long one 12, and most bounds checks are never taken.

use crate::machine::{Block, Code, Exit};

/// A little under the true reach, as sizes are estimates and later moves add to distances.
const REACH: u32 = 108;
/// Only a branch to a panic is sure to be taken this seldom. Any other would become a branch to a branch.
const MOST_TAKEN: f32 = 0.02;
const SAVED_CYCLES: f32 = 4.0;
const JUMP_CYCLES: f32 = 10.0;
/// Only branches that run more often than their function is called.
const LEAST_FREQUENCY: f32 = 1.5;
/// With a profile, only those that run this often in a frame's worth of work.
const LEAST_RATE: f32 = 0.5;

fn bytes(block: &Block) -> u32 {
    let exit = match &block.exit {
        Exit::Table(targets) => 8 + 2 * targets.len() as u32,
        Exit::Return(_) => 10,
        Exit::Count(..) => 4,
        _ => 2,
    };
    exit + block.insts.iter().map(|inst| inst.real.length().unwrap_or(6)).sum::<u32>()
}

/// How often `block` would fall through to `next`.
fn fall_through(block: &Block, next: Option<&usize>) -> f32 {
    match block.exit {
        Exit::Jump(target) if next == Some(&target) => block.frequency,
        Exit::Branch(_, [first, _]) if next == Some(&first) => block.frequency * block.bias.min(0.5),
        Exit::Branch(_, [_, second]) | Exit::Count(_, [_, second]) if next == Some(&second) => {
            block.frequency * (1.0 - block.bias).min(0.5)
        }
        _ => 0.0,
    }
}

/// Leads a rarely taken branch that is out of reach through a jump nearby.
pub fn run(code: &mut Code, order: &mut Vec<usize>) {
    let mut sizes: Vec<u32> = code.blocks.iter().map(bytes).collect();
    let mut position = 0;
    let least = code.rate.map_or(LEAST_FREQUENCY, |rate| LEAST_RATE / rate);
    while position < order.len() {
        let (number, next) = (order[position], order.get(position + 1));
        position += 1;
        let block = &code.blocks[number];
        let Exit::Branch(_, targets) = block.exit else { continue };
        let Some(side) = [0, 1].into_iter().find(|&side| next == Some(&targets[1 - side]) && block.frequency >= least)
        else {
            continue;
        };
        let taken = block.frequency * if side == 0 { block.bias } else { 1.0 - block.bias };
        let within = |places: &mut dyn Iterator<Item = &usize>| {
            places
                .scan(0, |distance, &other| {
                    *distance += sizes[other];
                    Some(*distance)
                })
                .take_while(|&distance| distance <= REACH)
                .count()
        };
        let (first, last) =
            (position - within(&mut order[..position].iter().rev()), position + within(&mut order[position..].iter()));
        let near = &order[first..order.len().min(last + 1)];
        if near.contains(&targets[side]) || taken > MOST_TAKEN * block.frequency {
            continue;
        }
        // A jump put between two blocks makes the first of them jump over it, unless it never fell through.
        let disturbance = |place: usize| JUMP_CYCLES * fall_through(&code.blocks[order[place - 1]], order.get(place));
        let places = (first.max(1)..=last).filter(|&place| place != position);
        let gain = |place| SAVED_CYCLES * (block.frequency - taken) - 1.25 * (disturbance(place) + JUMP_CYCLES * taken);
        let apart = places.min_by(|&a, &b| disturbance(a).total_cmp(&disturbance(b))).map(|place| (gain(place), place));
        // Taken over the jump, it saves half as much, and leaves a gap for the jumps of the branches that follow.
        let behind = (SAVED_CYCLES / 2.0 * (block.frequency - taken) - JUMP_CYCLES * taken, position);
        let choices = apart.into_iter().chain(code.rate.map(|_| behind));
        if let Some((_, place)) = choices.filter(|choice| choice.0 > 0.0).max_by(|a, b| a.0.total_cmp(&b.0)) {
            code.blocks.push(Block { exit: Exit::Jump(targets[side]), frequency: taken, ..Block::default() });
            sizes.push(4);
            code.blocks[number].exit.targets_mut()[side] = sizes.len() - 1;
            order.insert(place, sizes.len() - 1);
            position += usize::from(place < position);
        }
    }
}
