//! Where each register holds a value that is still wanted.
//!
//! Instructions are numbered through all the blocks in order, exits too. Instruction `n` reads at point `2n` and writes
//! at point `2n + 1`.

use mega_isa::Reg;
use smallvec::SmallVec;

use crate::machine::Code;

/// Sorted, disjoint, half-open spans of points.
#[derive(Clone, Debug, Default)]
pub struct Interval(pub SmallVec<[(u32, u32); 2]>);

impl Interval {
    pub fn contains(&self, point: u32) -> bool {
        self.touches((point, point + 1))
    }

    fn touches(&self, (start, end): (u32, u32)) -> bool {
        self.0.get(self.0.partition_point(|span| span.1 <= start)).is_some_and(|span| span.0 < end)
    }

    pub fn overlaps(&self, other: &Self) -> bool {
        let (few, many) = if self.0.len() < other.0.len() { (self, other) } else { (other, self) };
        few.0.iter().any(|&span| many.touches(span))
    }

    pub fn length(&self) -> u32 {
        self.0.iter().map(|(start, end)| end - start).sum()
    }

    /// Makes a span that starts at one point start at a later one.
    pub fn postpone(&mut self, from: u32, to: u32) {
        self.0.iter_mut().filter(|span| span.0 == from).for_each(|span| span.0 = to);
    }

    /// Makes a span that ends at one point end at a later one.
    pub fn prolong(&mut self, from: u32, to: u32) {
        self.0.iter_mut().filter(|span| span.1 == from).for_each(|span| span.1 = to);
    }

    pub fn absorb(&mut self, other: &Self) {
        self.0.extend_from_slice(&other.0);
        self.normalise();
    }

    fn normalise(&mut self) {
        self.0.sort();
        self.0.dedup_by(|next, kept| {
            let joins = next.0 <= kept.1;
            kept.1 = if joins { kept.1.max(next.1) } else { kept.1 };
            joins
        });
    }
}

pub struct Liveness {
    /// Indexed by register number, real ones included.
    pub intervals: Vec<Interval>,
    /// The first point of each block, and then the end of the last.
    pub starts: Vec<u32>,
}

impl Liveness {
    pub fn of(code: &Code) -> Self {
        let mut starts = vec![0];
        for block in &code.blocks {
            starts.push(starts[starts.len() - 1] + 2 * (block.insts.len() as u32 + 1));
        }
        let mut this = Self { intervals: vec![Interval::default(); code.register_count as usize], starts };
        let mut mentions = this.scan_blocks(code);
        mentions.sort_unstable_by_key(|mention| mention.reg);
        this.connect_blocks(code, &mentions);
        this.intervals.iter_mut().filter(|interval| interval.0.len() > 1).for_each(Interval::normalise);
        this
    }

    pub fn get(&self, reg: Reg) -> &Interval {
        &self.intervals[reg.0 as usize]
    }

    /// Finds the spans that begin and end within one block, and how each block treats each virtual register.
    fn scan_blocks(&mut self, code: &Code) -> Vec<Mention> {
        let (mut mentions, mut held): (Vec<Mention>, Vec<(Reg, u32)>) = Default::default();
        // The block that last mentioned each register, and the entry in `mentions` for that.
        let mut latest = vec![(usize::MAX, 0); self.intervals.len()];
        for (number, block) in code.blocks.iter().enumerate() {
            let start = self.starts[number];
            let mut touch = |reg: Reg, point: u32| {
                let (is_read, spans, latest) =
                    (point.is_multiple_of(2), &mut self.intervals[reg.0 as usize].0, &mut latest[reg.0 as usize]);
                if latest.0 != number {
                    *latest = (number, mentions.len());
                    mentions.push(Mention { reg, block: number, reads_first: is_read, last_write: None });
                    spans.push((if is_read { start } else { point }, point + 1));
                } else if let Some(span) = spans.last_mut().filter(|span| is_read || span.1 >= point) {
                    span.1 = point + 1;
                } else {
                    spans.push((point, point + 1));
                }
                if !is_read {
                    mentions[latest.1].last_write = Some(point);
                }
            };
            for (inst, point) in block.insts.iter().zip((start..).step_by(2)) {
                let (uses, clobbers) = inst.hidden_effects().unwrap_or_default();
                let mut written: SmallVec<[Reg; 2]> = SmallVec::new();
                inst.for_each_register(|reg, role| {
                    role.reads.then(|| touch(reg, point));
                    written.extend(role.writes.then_some(reg));
                });
                uses.iter().for_each(|reg| touch(reg, point));
                written.into_iter().chain(clobbers.iter()).for_each(|reg| touch(reg, point + 1));
                // Assembly may write its outputs before it has read its inputs.
                held.extend(inst.slots().filter(|slot| !slot.role.writes).map(|slot| (slot.reg, point)));
            }
            block.exit.uses().iter().for_each(|reg| touch(reg, self.starts[number + 1] - 2));
        }
        held.into_iter().for_each(|(reg, point)| self.intervals[reg.0 as usize].0.push((point, point + 2)));
        mentions.retain(|mention| mention.reg.is_virtual());
        mentions
    }

    /// Walks back from each block that reads a register first, as far as the blocks that write it.
    fn connect_blocks(&mut self, code: &Code, mentions: &[Mention]) {
        let predecessors = code.predecessors();
        let mut live_out = vec![Reg(0); code.blocks.len()];
        let mut written = vec![(Reg(0), 0); code.blocks.len()];
        let mut pending = Vec::new();
        for own in mentions.chunk_by(|a, b| a.reg == b.reg) {
            let reg = own[0].reg;
            for mention in own {
                mention.last_write.into_iter().for_each(|point| written[mention.block] = (reg, point));
                pending.extend(mention.reads_first.then_some(mention.block));
            }
            while let Some(block) = pending.pop() {
                for &from in &predecessors[block] {
                    if std::mem::replace(&mut live_out[from], reg) != reg {
                        let write = Some(written[from]).filter(|write| write.0 == reg).map(|write| write.1);
                        self.intervals[reg.0 as usize]
                            .0
                            .push((write.unwrap_or(self.starts[from]), self.starts[from + 1]));
                        pending.extend(write.is_none().then_some(from));
                    }
                }
            }
        }
    }
}

struct Mention {
    reg: Reg,
    block: usize,
    reads_first: bool,
    last_write: Option<u32>,
}
