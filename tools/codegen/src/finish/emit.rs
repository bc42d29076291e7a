//! Writes the blocks out in order, with the branches that the order needs.

use mega_isa::sources::LocationId;
use mega_isa::{Cond, Expr, Index, Instruction, Item, Note, Opcode, Operand, Reg, Size, Symbol, Symbols, Width};

use super::byte_shift::{POP, PUSH};
use super::frame::Layout;
use super::jumps::branching_side;
use super::movem;
use crate::Goal;
use crate::machine::{Block, Code, Exit, Inst, Kind, Origin};

/// More than any one instruction or exit takes.
const MOST_BYTES: usize = 16;

struct Emitter<'a> {
    code: &'a Code,
    frame: &'a Layout,
    symbols: &'a mut Symbols,
    labels: Vec<Symbol>,
    items: Vec<Item>,
    /// The one epilogue that every return shares, where size matters.
    shared_return: Option<Symbol>,
    goal: Goal,
    /// What the last source note said.
    source: Option<LocationId>,
    /// What the last such note said.
    is_cold: bool,
}

pub fn run(code: &Code, order: &[usize], frame: &Layout, goal: Goal, symbols: &mut Symbols) -> Vec<Item> {
    let labels = code.blocks.iter().map(|_| symbols.anonymous()).collect();
    let prologue = frame.prologue(symbols);
    let mut emitter = Emitter {
        code,
        frame,
        symbols,
        labels,
        items: Vec::new(),
        shared_return: None,
        goal,
        source: None,
        is_cold: false,
    };
    emitter.note(code.origin);
    emitter.items.extend(prologue);
    for (position, &number) in order.iter().enumerate() {
        emitter.items.push(Item::Label(emitter.labels[number]));
        emitter.block(&code.blocks[number], order.get(position + 1).copied());
    }
    emitter.items
}

/// An item of inline assembly, with the chosen registers in place of the stand-ins.
fn with_slots(item: &Item, inst: &Inst) -> Item {
    let Item::Instruction(mut real) = *item else { return item.clone() };
    let rename = |reg: &mut Reg| {
        *reg = inst.slots().find(|slot| u32::from(slot.stand_in) == reg.0).map_or(*reg, |slot| slot.reg);
    };
    [&mut real.src, &mut real.dst].into_iter().flatten().flat_map(Operand::registers_mut).for_each(rename);
    Item::Instruction(real)
}

/// Whether all that a block does is to call a function that never returns.
fn only_stops(block: &Block) -> bool {
    let is_quiet = |inst: &Inst| inst.hidden_effects().is_none() && inst.kind != Kind::Volatile;
    let (Exit::Unreachable, [rest @ .., last]) = (&block.exit, &block.insts[..]) else { return false };
    last.callee().is_some() && rest.iter().all(is_quiet)
}

impl Emitter<'_> {
    fn push(&mut self, real: Instruction) {
        self.items.push(Item::Instruction(real));
    }

    fn note(&mut self, Origin(origin): Origin) {
        if let Some(id) = origin.filter(|_| origin != self.source) {
            self.items.push(Item::Note(Note::Source(id)));
            self.source = origin;
        }
    }

    fn note_cold(&mut self, is_cold: bool) {
        if std::mem::replace(&mut self.is_cold, is_cold) != is_cold {
            self.items.push(Item::Note(Note::Cold(is_cold)));
        }
    }

    fn target(&self, block: usize) -> Operand {
        Operand::Target(Expr::address(self.labels[block], 0), Width::Auto)
    }

    fn branch(&mut self, cond: Cond, target: Operand) {
        self.push(Instruction::unary(Opcode::Bcc(cond), Size::Word, target));
    }

    /// Gives the block that it goes on to.
    fn count(&mut self, cond: Cond, counter: Reg, [again, done]: [usize; 2]) -> usize {
        self.push(Instruction::binary(Opcode::Dbcc(cond), Size::Word, Operand::Reg(counter), self.target(again)));
        done
    }

    /// Whether the frame can be given up before this last call, so that the callee returns for both.
    fn is_tail_call(&self, inst: &Inst) -> bool {
        let Kind::Call { uses, clobbers } = inst.kind else { return false };
        let frame = self.code.frame;
        frame.outgoing + frame.locals + frame.far == 0
            && !self.code.style.is_interrupt()
            && ((uses | clobbers | inst.real_registers().0) - self.code.scratch).count() == 0
    }

    fn block(&mut self, block: &Block, next: Option<usize>) {
        let tail_call =
            block.insts.last().filter(|inst| matches!(block.exit, Exit::Return(_)) && self.is_tail_call(inst));
        // What has no origin of its own must not seem to belong to the block that happens to lie before.
        let mut origins = block.insts.iter().map(|inst| inst.origin).chain([block.origin]);
        origins.find(|origin| origin.0.is_some()).into_iter().for_each(|first| self.note(first));
        let is_cold = block.frequency < self.code.cold_below || only_stops(block);
        self.note_cold(is_cold);
        let mut rest = &block.insts[..block.insts.len() - usize::from(tail_call.is_some())];
        while let Some(inst) = rest.first() {
            let merged = movem::run(rest, self.frame, self.goal);
            rest = &rest[merged.map_or(1, |(_, count)| count)..];
            self.note(inst.origin);
            // Assembly may count its cycles.
            self.note_cold(is_cold && !matches!(inst.kind, Kind::Inline { .. }));
            match inst.kind {
                _ if let Some((movem, _)) = merged => self.push(movem),
                Kind::Inline { text, .. } => {
                    self.items.extend(self.code.inline[text as usize].iter().map(|item| with_slots(item, inst)))
                }
                _ => self.items.extend(self.frame.resolve(inst.real).map(Item::Instruction)),
            }
            if inst.real.dst == Some(PUSH) || inst.real.src == Some(POP) {
                self.items.push(self.frame.note(if inst.real.dst == Some(PUSH) { 2 } else { 0 }));
            }
        }
        if !matches!(block.exit, Exit::Jump(_) | Exit::Unreachable) {
            self.note(tail_call.map_or(block.origin, |call| call.origin));
        }
        let onward = match block.exit {
            Exit::Jump(target) => target,
            Exit::Branch(cond, targets) => {
                let side = branching_side(block, targets, next);
                self.branch([cond, cond.negated()][side], self.target(targets[side]));
                targets[1 - side]
            }
            Exit::Count(counter, targets) => self.count(Cond::F, counter, targets),
            Exit::Search(cond, counter, targets) => self.count(cond, counter, targets),
            Exit::Table(ref targets) => return self.table(targets),
            Exit::Return(_) => return self.leave(tail_call),
            Exit::Unreachable if block.insts.last().is_some_and(|inst| inst.hidden_effects().is_some()) => return,
            Exit::Unreachable => return self.push(Instruction::nullary(Opcode::Illegal)),
        };
        self.go_to(onward, block, next);
    }

    fn go_to(&mut self, onward: usize, block: &Block, next: Option<usize>) {
        if next == Some(onward) {
            return;
        }
        // A short way out is hardly longer than a jump to it.
        let (way_out, most_bytes) =
            (&self.code.blocks[onward], if self.goal == Goal::Speed && block.frequency > 0.1 { 4 } else { 0 });
        let steps = way_out.insts.iter().map(|inst| inst.real).chain(self.frame.epilogue().into_iter().filter_map(
            |item| {
                if let Item::Instruction(real) = item { Some(real) } else { None }
            },
        ));
        let is_short = || steps.map(|real| real.length().unwrap_or(MOST_BYTES as u32)).sum::<u32>() <= most_bytes;
        if matches!(way_out.exit, Exit::Return(_))
            && way_out.insts.iter().all(|inst| inst.hidden_effects().is_none())
            && is_short()
        {
            return self.block(way_out, None);
        }
        self.branch(Cond::T, self.target(onward));
    }

    fn leave(&mut self, tail_call: Option<&Inst>) {
        let epilogue = self.frame.epilogue();
        if tail_call.is_none() && self.goal == Goal::Size && !epilogue.is_empty() {
            if let Some(shared) = self.shared_return {
                return self.branch(Cond::T, Operand::Target(Expr::address(shared, 0), Width::Auto));
            }
            self.items.push(Item::Label(*self.shared_return.insert(self.symbols.anonymous())));
        }
        self.items.extend(epilogue);
        self.push(match tail_call.map(|call| call.real) {
            Some(call) => Instruction {
                opcode: if call.opcode == Opcode::Bsr { Opcode::Bcc(Cond::T) } else { Opcode::Jmp },
                ..call
            },
            None if self.code.style.is_interrupt() => Instruction::nullary(Opcode::Rte),
            None => Instruction::nullary(Opcode::Rts),
        });
        self.items.push(self.frame.note(0));
    }

    /// Whether a word is sure to span the distance between any two places in the function.
    fn is_compact(&self) -> bool {
        let item_bytes = |item: &Item| match item {
            Item::Bytes(bytes) => bytes.len(),
            Item::Zeros(count) | Item::Align(count) => *count as usize,
            _ => MOST_BYTES,
        };
        let block_bytes = |block: &Block| {
            let insts: usize = block
                .insts
                .iter()
                .map(|inst| inst.real.length().map_or(MOST_BYTES, |length| length as usize + 2))
                .sum();
            insts + 3 * MOST_BYTES + 4 * block.exit.targets().len()
        };
        let inline: usize = self.code.inline.iter().flat_map(|items| items.iter()).map(item_bytes).sum();
        inline + self.code.blocks.iter().map(block_bytes).sum::<usize>() < 0x7F00
    }

    fn table(&mut self, targets: &[usize]) {
        let (start, d0, is_compact) = (self.symbols.anonymous(), Reg::d(0), self.is_compact());
        let entry = Operand::PcIndexed(Expr::address(start, 0), Index { reg: d0, size: Size::Word });
        if is_compact {
            self.push(Instruction::binary(Opcode::Move, Size::Word, entry, Operand::Reg(d0)));
            self.push(Instruction::unary(Opcode::Jmp, Size::Long, entry));
        } else {
            self.push(Instruction::binary(Opcode::Add, Size::Word, Operand::Reg(d0), Operand::Reg(d0)));
            self.push(Instruction::binary(Opcode::Move, Size::Long, entry, Operand::PreDecrement(Reg::SP)));
            self.items.push(self.frame.note(4));
            self.push(Instruction::nullary(Opcode::Rts));
            self.items.push(self.frame.note(0));
        }
        self.items.push(Item::Label(start));
        for &target in targets {
            let address = Expr::address(self.labels[target], 0);
            self.items.push(if is_compact {
                Item::Value(Size::Word, Expr { minus: Some(start), ..address })
            } else {
                Item::Value(Size::Long, address)
            });
        }
    }
}
