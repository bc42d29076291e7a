//! An instruction whose length depends on the layout, and the encodings that it grows through.
//!
//! No encoding here touches the condition codes or a register that the shortest one leaves alone.

use mega_isa::{Cond, EncodeError, Expr, Instruction, Opcode, Operand, Size, Width};

/// How a branch gets to its target, shortest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Reach {
    /// The target is the next instruction, so no branch is needed.
    FallThrough,
    Short,
    Word,
    /// Through a `JMP` or `JSR` with a 16-bit address.
    JumpShort,
    JumpLong,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Choice {
    Branch(Expr, Reach),
    /// For the source and the destination: whether it is an open address that is still taken to need only a word.
    Addresses([bool; 2]),
}

/// What a site needs to know of the layout.
#[derive(Clone, Copy)]
pub(crate) struct Place<'a> {
    pub(crate) address: u32,
    /// Every symbol's value.
    pub(crate) values: &'a [i64],
}

impl Place<'_> {
    pub(crate) fn value(self, expr: Expr) -> i32 {
        expr.evaluate(|symbol| self.values[symbol.index()] as u32)
    }

    /// The distance to `target` from `offset` bytes into the instruction.
    fn distance(self, target: Expr, offset: u32) -> i32 {
        self.value(target).wrapping_sub(self.address.wrapping_add(offset) as i32)
    }
}

/// Whether `value` fits `size` as a signed number, with `slack` to spare either way.
fn fits(value: i32, size: Size, slack: i32) -> bool {
    let limit = (1 << (size.bits() - 1)) - slack;
    (-limit..limit).contains(&value)
}

#[derive(Clone, Copy)]
pub(crate) struct Site {
    instruction: Instruction,
    choice: Choice,
    /// The length with word branches and long addresses.
    plain_length: u32,
}

impl Site {
    /// The site that `instruction` is, in its shortest encoding; nothing if it has only one.
    pub(crate) fn new(instruction: Instruction, plain_length: u32, is_next: impl Fn(Expr) -> bool) -> Option<Self> {
        let is_open = |operand| matches!(operand, Some(Operand::Absolute(at, Width::Auto)) if at.as_number().is_none());
        let choice = match (instruction.opcode, instruction.dst) {
            (Opcode::Dbcc(_), Some(Operand::Target(to, Width::Auto))) => Choice::Branch(to, Reach::Word),
            (Opcode::Bcc(_), Some(Operand::Target(to, Width::Auto))) if is_next(to) => {
                Choice::Branch(to, Reach::FallThrough)
            }
            (_, Some(Operand::Target(to, Width::Auto))) => Choice::Branch(to, Reach::Short),
            _ => Choice::Addresses([instruction.src, instruction.dst].map(is_open)),
        };
        (choice != Choice::Addresses([false; 2])).then_some(Self { instruction, choice, plain_length })
    }

    pub(crate) fn length(&self) -> u32 {
        match self.choice {
            Choice::Branch(_, Reach::FallThrough) => 0,
            Choice::Branch(_, Reach::Short) => 2,
            Choice::Branch(_, Reach::Word) => 4,
            Choice::Branch(_, reach) => {
                let before_jump = match self.instruction.opcode {
                    Opcode::Bsr | Opcode::Bcc(Cond::T) => 0,
                    Opcode::Bcc(_) => 2,
                    _ => 6,
                };
                before_jump + if reach == Reach::JumpShort { 4 } else { 6 }
            }
            Choice::Addresses(near) => self.plain_length - 2 * near.iter().filter(|&&near| near).count() as u32,
        }
    }

    /// Moves on to the first encoding that reaches with `slack` bytes to spare, and says whether that is a new one.
    /// A site never shrinks, so the layout cannot swing back and forth.
    pub(crate) fn grow(&mut self, place: Place<'_>, slack: i32) -> bool {
        let choice = match self.choice {
            Choice::Branch(target, least) => {
                let distance = place.distance(target, 2);
                let reaches = |reach| match reach {
                    Reach::Short => distance != 0 && fits(distance, Size::Byte, slack),
                    Reach::Word => fits(distance, Size::Word, slack),
                    Reach::JumpShort => fits(place.value(target), Size::Word, slack),
                    Reach::FallThrough | Reach::JumpLong => true,
                };
                let ladder = [Reach::FallThrough, Reach::Short, Reach::Word, Reach::JumpShort];
                let reach = ladder.into_iter().find(|&reach| reach >= least && reaches(reach));
                Choice::Branch(target, reach.unwrap_or(Reach::JumpLong))
            }
            Choice::Addresses(near) => {
                Choice::Addresses([0, 1].map(|side| near[side] && self.near_operand(side, place, slack).is_some()))
            }
        };
        std::mem::replace(&mut self.choice, choice) != choice
    }

    /// The one-word form of the open address that is the source (0) or the destination (1), if there is one.
    fn near_operand(&self, side: usize, place: Place<'_>, slack: i32) -> Option<Operand> {
        let address = [self.instruction.src, self.instruction.dst][side]?.expr()?;
        if fits(place.value(address), Size::Word, slack) {
            return Some(Operand::Absolute(address, Width::Exact(Size::Word)));
        }
        // Only a register mask or a bit number ever comes before a PC-relative displacement.
        let follows_word = self.instruction.opcode == Opcode::Movem
            || side == 1 && matches!(self.instruction.src, Some(Operand::Immediate(_)));
        let relative = Operand::PcRelative(address);
        let reaches = fits(place.distance(address, if follows_word { 4 } else { 2 }), Size::Word, slack);
        (reaches && with_operand(self.instruction, side, relative).length().is_ok()).then_some(relative)
    }

    /// Appends the chosen encoding to `out`.
    pub(crate) fn encode(&self, place: Place<'_>, out: &mut Vec<u8>) -> Result<(), EncodeError> {
        let start = out.len();
        let mut put = |instruction: Instruction| {
            let address = place.address.wrapping_add((out.len() - start) as u32);
            instruction.encode(address, |symbol| place.values[symbol.index()] as u32, out)
        };
        let (target, reach) = match self.choice {
            Choice::Branch(target, reach) => (target, reach),
            Choice::Addresses(near) => {
                let mut instruction = self.instruction;
                for side in [0, 1].into_iter().filter(|&side| near[side]) {
                    let operand = self.near_operand(side, place, 0).expect("relaxation ends only when all sites fit");
                    instruction = with_operand(instruction, side, operand);
                }
                return put(instruction);
            }
        };
        let aimed = |to, size| with_operand(self.instruction, 1, Operand::Target(to, Width::Exact(size)));
        let size = match reach {
            Reach::FallThrough => return Ok(()),
            Reach::Short => return put(aimed(target, Size::Byte)),
            Reach::Word => return put(aimed(target, Size::Word)),
            _ if place.value(target) % 2 != 0 => return Err(EncodeError::OddTarget),
            Reach::JumpShort => Size::Word,
            Reach::JumpLong => Size::Long,
        };
        let jump = |opcode| Instruction::unary(opcode, Size::Long, Operand::Absolute(target, Width::Exact(size)));
        let ahead = |bytes| Expr::number(place.address.wrapping_add(bytes) as i32);
        let end = Operand::Target(ahead(self.length()), Width::Exact(Size::Byte));
        let skip_if = |cond| Instruction::unary(Opcode::Bcc(cond), Size::Byte, end);
        match self.instruction.opcode {
            Opcode::Bsr => return put(jump(Opcode::Jsr)),
            Opcode::Bcc(Cond::T) => {}
            Opcode::Bcc(cond) => put(skip_if(cond.negated()))?,
            _ => {
                put(aimed(ahead(6), Size::Word))?;
                put(skip_if(Cond::T))?;
            }
        }
        put(jump(Opcode::Jmp))
    }
}

fn with_operand(mut instruction: Instruction, side: usize, operand: Operand) -> Instruction {
    *[&mut instruction.src, &mut instruction.dst][side] = Some(operand);
    instruction
}
