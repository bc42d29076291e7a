//! The branches that an order of the blocks needs, and how far they go.

use mega_isa::Cond;
use smallvec::{SmallVec, smallvec};

use crate::machine::{Block, Code, Exit};

/// A little under a short branch's reach, as sizes are estimates.
const REACH: u32 = 120;

/// A `Bcc`, or with [`Cond::T`] a `BRA`.
#[derive(Clone, Copy)]
pub struct Jump {
    pub cond: Cond,
    /// Which of the exit's targets it goes to.
    pub side: usize,
    pub target: usize,
    /// How often it is taken, and how often it is passed.
    pub taken: f32,
    pub passed: f32,
}

/// Which way of a two-way exit takes the conditional branch, if `next` follows it.
pub fn branching_side(block: &Block, targets: [usize; 2], next: Option<usize>) -> usize {
    usize::from(next == Some(targets[0]) || next != Some(targets[1]) && block.bias < 0.5)
}

/// The branches that end a block, if `next` follows it.
pub fn jumps(block: &Block, next: Option<usize>) -> SmallVec<[Jump; 2]> {
    let runs = [block.bias, 1.0 - block.bias].map(|share| share * block.frequency);
    let (mut all, side, taken) = match block.exit {
        Exit::Jump(_) => (smallvec![], 0, block.frequency),
        Exit::Count(..) | Exit::Search(..) => (smallvec![], 1, runs[1]),
        Exit::Branch(cond, targets) => {
            let side = branching_side(block, targets, next);
            let (cond, taken, passed) = ([cond, cond.negated()][side], runs[side], runs[1 - side]);
            (smallvec![Jump { cond, side, target: targets[side], taken, passed }], 1 - side, passed)
        }
        _ => return smallvec![],
    };
    let target = block.exit.targets()[side];
    SmallVec::extend(
        &mut all,
        (next != Some(target)).then_some(Jump { cond: Cond::T, side, target, taken, passed: 0.0 }),
    );
    all
}

/// Those of a block's instructions and exit, without its [`jumps`].
pub fn bytes(block: &Block) -> u32 {
    let exit = match &block.exit {
        Exit::Table(targets) => 8 + 2 * targets.len() as u32,
        Exit::Return(_) => 8,
        Exit::Count(..) | Exit::Search(..) => 4,
        _ => 0,
    };
    exit + block.insts.iter().map(|inst| inst.real.length().unwrap_or(4)).sum::<u32>()
}

/// About where each block starts and ends.
#[derive(Default)]
pub struct Addresses(Vec<[u32; 2]>);

impl Addresses {
    /// `sizes` has the [`bytes`] of each block.
    pub fn set(&mut self, code: &Code, sizes: &[u32], order: &[usize]) {
        self.0.resize(sizes.len(), [0; 2]);
        let mut address = 0;
        for (position, &number) in order.iter().enumerate() {
            let (exit, start) = (&code.blocks[number].exit, address);
            let falls = order.get(position + 1).is_some_and(|next| exit.targets().contains(next));
            let ways = match exit {
                Exit::Branch(..) => 2,
                Exit::Jump(_) | Exit::Count(..) | Exit::Search(..) => 1,
                _ => 0,
            };
            address += sizes[number] + 3 * u32::saturating_sub(ways, falls.into());
            self.0[number] = [start, address];
        }
    }

    pub fn start(&self, block: usize) -> u32 {
        self.0[block][0]
    }

    pub fn end(&self, block: usize) -> u32 {
        self.0[block][1]
    }

    /// Whether a short branch at the end of a block reaches an address.
    pub fn reaches(&self, from: usize, address: u32) -> bool {
        self.end(from).abs_diff(address) <= REACH
    }
}
