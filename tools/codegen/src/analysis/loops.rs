//! Natural loops and how they nest.

use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use super::Cfg;
use crate::ir::{BlockId, ExitKind, Function, Op, Value};

/// The registers that can hold values throughout a loop, and throughout one that calls.
const REGISTERS: i32 = 11;
const REGISTERS_ACROSS_CALLS: i32 = 6;

#[derive(Clone, Serialize, Deserialize)]
pub struct Loop {
    pub header: BlockId,
    pub parent: Option<usize>,
    /// Its blocks, those of inner loops too, in reverse postorder.
    pub blocks: Vec<BlockId>,
    pub has_inner: bool,
    /// The only block outside that leads to the header, if it leads nowhere else.
    pub preheader: Option<BlockId>,
    /// The only edge back to the header.
    pub back_edge: Option<(BlockId, usize)>,
    /// The edge that stays in the loop, of a two-way exit that is the last choice on the way to `back_edge`.
    pub last_test: Option<(BlockId, usize)>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Loops {
    /// Inner loops come before those that hold them.
    pub all: Vec<Loop>,
    innermost: Vec<Option<usize>>,
}

impl Loop {
    pub fn has_call(&self, function: &Function) -> bool {
        let mut values = self.blocks.iter().flat_map(|&block| &function[block].body);
        values.any(|&value| matches!(function[value].op, Op::Call(_)))
    }
}

impl Loops {
    pub(super) fn compute(function: &Function, cfg: &Cfg) -> Self {
        let mut loops = Self { all: Vec::new(), innermost: vec![None; function.blocks.len()] };
        for &header in cfg.order.iter().rev() {
            let (back, entries): (Vec<_>, Vec<_>) =
                cfg.incoming(header).iter().partition(|edge| cfg.dominates(header, edge.0));
            if back.is_empty() {
                continue;
            }
            let preheader = match entries[..] {
                [(from, _)] if function[from].exit.kind == ExitKind::Jump => Some(from),
                _ => None,
            };
            let back_edge = (back.len() == 1).then(|| back[0]);
            let (parent, blocks, last_test) = (None, Vec::new(), None);
            loops.all.push(Loop { header, parent, blocks, has_inner: false, preheader, back_edge, last_test });
            loops.claim(cfg, back.into_iter().map(|(from, _)| from).collect());
            let id = loops.all.len() - 1;
            loops.all[id].last_test = loops.find_last_test(function, cfg, id);
        }
        for &block in &cfg.order {
            for id in loops.around(block).collect::<Vec<_>>() {
                loops.all[id].blocks.push(block);
            }
        }
        loops
    }

    /// Gives the newest loop every block that reaches one of `pending` without passing its header.
    fn claim(&mut self, cfg: &Cfg, mut pending: Vec<BlockId>) {
        let id = self.all.len() - 1;
        self.innermost[self.all[id].header.index()] = Some(id);
        while let Some(block) = pending.pop() {
            match self.around(block).last() {
                None => {
                    self.innermost[block.index()] = Some(id);
                    pending.extend(cfg.predecessors(block));
                }
                Some(inner) if inner != id => {
                    self.all[inner].parent = Some(id);
                    self.all[id].has_inner = true;
                    pending.extend(cfg.predecessors(self.all[inner].header));
                }
                Some(_) => {}
            }
        }
    }

    fn find_last_test(&self, function: &Function, cfg: &Cfg, id: usize) -> Option<(BlockId, usize)> {
        let (mut block, mut number) = self.all[id].back_edge?;
        while let (ExitKind::Jump, &[only]) = (&function[block].exit.kind, cfg.incoming(block)) {
            (block, number) = only;
        }
        let exit = &function[block].exit;
        let leaves = matches!(exit.kind, ExitKind::Branch(..)) && !self.contains(id, exit.edges[1 - number].target);
        (leaves && self.innermost(block) == Some(id)).then_some((block, number))
    }

    /// How many more values a loop could hold throughout, or how many too many it has.
    pub fn spare_registers(&self, function: &Function, homes: &[BlockId], id: usize) -> i32 {
        let each = &self.all[id];
        let is_fixed = |it: &Value| {
            !function.is_floating(*it) && homes.get(it.index()).is_none_or(|&home| !self.contains(id, home))
        };
        let operands = each.blocks.iter().flat_map(|&block| function.operands(block));
        let fixed: FxHashSet<Value> = operands.map(|value| function.without_offset(value).0).filter(is_fixed).collect();
        let held = fixed.len() + function[each.header].params.len();
        (if each.has_call(function) { REGISTERS_ACROSS_CALLS } else { REGISTERS }) - held as i32
    }

    pub fn innermost(&self, block: BlockId) -> Option<usize> {
        self.innermost[block.index()]
    }

    /// The loops that hold a block, from the inside out.
    pub fn around(&self, block: BlockId) -> impl Iterator<Item = usize> {
        std::iter::successors(self.innermost(block), |&id| self.all[id].parent)
    }

    pub fn contains(&self, id: usize, block: BlockId) -> bool {
        self.around(block).any(|holder| holder == id)
    }

    /// The loop that this block is the header of.
    pub fn headed_by(&self, block: BlockId) -> Option<usize> {
        self.innermost(block).filter(|&id| self.all[id].header == block)
    }
}
