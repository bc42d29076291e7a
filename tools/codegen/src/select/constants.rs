//! Chooses where the register of each constant is loaded.

use rustc_hash::FxHashMap;

use super::Selector;
use crate::analysis::Cfg;

/// How many dominators back a constant's register is looked for.
const SHARING_DISTANCE: usize = 6;
/// A block must run this often beside the dominator, to be worth holding the register for.
const LEAST_SHARE: f32 = 0.2;

impl Selector<'_> {
    /// Away from loops, a block takes a constant from a dominator that has it in a register too.
    pub fn share_constants(&mut self, cfg: &Cfg) {
        let mut keys: Vec<_> = self.constants.keys().copied().filter(|key| !key.1).collect();
        keys.sort_by_key(|key| (cfg.rank(key.0), self.constants[key].0));
        let (mut homes, mut renamed) = (FxHashMap::default(), FxHashMap::default());
        for key @ (block, _, constant) in keys {
            let dominators = std::iter::successors(Some(cfg.parent(block)), |&it| Some(cfg.parent(it)));
            let mut near = dominators
                .take(SHARING_DISTANCE)
                .take_while(|&it| self.loops.innermost(it) == self.loops.innermost(block));
            let home = near.find_map(|it| homes.get(&(it, constant)).copied());
            let home = home.filter(|&home| self.frequencies.block(block) >= LEAST_SHARE * self.frequencies.block(home));
            homes.insert((block, constant), home.unwrap_or(block));
            if let Some(home) = home
                && let Some((own, size)) = self.constants.remove(&key)
                && let Some((shared, widest)) = self.constants.get_mut(&(home, false, constant))
            {
                *widest = size.max(*widest);
                renamed.insert(own, *shared);
            }
        }
        for inst in self.code.blocks.iter_mut().filter(|_| !renamed.is_empty()).flat_map(|block| &mut block.insts) {
            inst.visit_registers(|reg, _| *reg = renamed.get(reg).copied().unwrap_or(*reg));
        }
    }

    /// Loads each constant at the end of its loop's preheader, or else just before its first use.
    pub fn load_constants(&mut self) {
        let mut constants: Vec<_> = self.constants.drain().collect();
        constants.sort_by_key(|(_, (reg, _))| *reg);
        let mut unloaded = FxHashMap::default();
        for ((block, ahead_of_loop, constant), (reg, size)) in constants {
            let load = self.code.load_constant(constant, size, reg);
            self.code.constants.insert(reg, constant);
            if ahead_of_loop {
                self.code.blocks[block.index()].insts.push(load);
            } else {
                unloaded.insert((block.index(), reg), load);
            }
        }
        for (number, block) in self.code.blocks.iter_mut().enumerate() {
            for inst in std::mem::take(&mut block.insts) {
                inst.for_each_register(|reg, _| block.insts.extend(unloaded.remove(&(number, reg))));
                block.insts.push(inst);
            }
        }
    }
}
