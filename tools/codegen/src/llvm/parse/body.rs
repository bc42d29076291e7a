//! Function bodies: blocks and their terminators.

use smallvec::smallvec;

use super::Parser;
use crate::error::{Error, Result};
use crate::llvm::{Block, BlockId, Body, Instruction, Kind, Operand, Terminator, Type};

impl Parser<'_, '_> {
    /// The lines between a function's braces. Its parameters are among the locals already.
    pub fn body(&mut self) -> Result<Body> {
        let mut blocks: Vec<(BlockId, Block)> = Vec::new();
        loop {
            self.skip_to_content()?;
            if self.eat("}") {
                break;
            }
            let id = match self.label()? {
                Some(name) => self.block_named(name),
                // An unlabelled entry block takes the first number that the parameters leave.
                None if blocks.is_empty() => {
                    let taken = self.locals.keys().filter(|name| name.parse::<u32>().is_ok()).count();
                    self.block_named(taken.to_string())
                }
                None => return Err(self.error("expected a label")),
            };
            blocks.push((id, self.block()?));
        }
        blocks.sort_by_key(|(id, _)| id.0);
        if blocks.is_empty() || !blocks.iter().map(|(id, _)| id.0 as usize).eq(0..self.labels.len()) {
            return Err(self.error("a block is missing or defined twice"));
        }
        Ok(Body {
            is_noinline: false,
            is_cold: false,
            blocks: blocks.into_iter().map(|(_, block)| block).collect(),
            local_count: self.locals.len(),
            addressed: std::mem::take(&mut self.addressed),
            debug: None,
        })
    }

    /// Skips blank lines, comments and debug records.
    fn skip_to_content(&mut self) -> Result<()> {
        loop {
            match self.peek() {
                Some(b'\n' | b';' | b'#') => self.skip_line(),
                Some(_) => return Ok(()),
                None => return Err(self.error("the function does not end")),
            }
        }
    }

    fn label(&mut self) -> Result<Option<String>> {
        let start = self.position;
        let name = if self.peek() == Some(b'"') { self.string()? } else { self.word().to_owned() };
        let found = self.eat(":");
        if !found {
            self.position = start;
        }
        Ok(found.then_some(name))
    }

    fn block_named(&mut self, name: String) -> BlockId {
        let next = self.labels.len() as u32;
        BlockId(*self.labels.entry(name).or_insert(next))
    }

    pub fn block_reference(&mut self) -> Result<BlockId> {
        let name = self.name("%")?;
        Ok(self.block_named(name))
    }

    /// A `label %name`, with any comma before it.
    fn target(&mut self) -> Result<BlockId> {
        self.eat(",");
        self.expect("label")?;
        self.block_reference()
    }

    fn block(&mut self) -> Result<Block> {
        let mut instructions = Vec::new();
        loop {
            self.skip_to_content()?;
            let result = if self.peek() == Some(b'%') { Some((self.local()?, self.expect("=")?).0) } else { None };
            let opcode = self.word();
            // Nothing unwinds, so an `invoke` always goes on to its first label and a landing pad is never reached.
            if opcode == "invoke" {
                instructions.push(Instruction { result, kind: Kind::Call(self.call()?), debug: None });
                self.skip_line();
                self.expect("to")?;
                let terminator = Terminator::Jump(self.target()?);
                let debug = self.attached("!dbg");
                instructions.last_mut().into_iter().for_each(|call| call.debug = debug);
                self.skip_line();
                return Ok(Block { instructions, terminator, debug });
            }
            if matches!(opcode, "cleanup" | "filter" | "catch") {
                self.skip_line();
                continue;
            }
            if let Some(terminator) = self.terminator(opcode)? {
                let debug = self.attached("!dbg");
                self.skip_line();
                return Ok(Block { instructions, terminator, debug });
            }
            let debug = self.attached("!dbg");
            instructions.push(Instruction { result, kind: self.instruction(opcode)?, debug });
            self.skip_line();
        }
    }

    fn terminator(&mut self, opcode: &str) -> Result<Option<Terminator>> {
        Ok(Some(match opcode {
            "br" if self.peek_word() == "label" => Terminator::Jump(self.target()?),
            "br" => Terminator::Branch {
                condition: self.typed_as(&Type::Int(1))?,
                targets: [self.target()?, self.target()?],
                unlikely: self.unlikely_target(),
            },
            "switch" => self.switch()?,
            "ret" if self.eat_word("void") => Terminator::Return(None),
            "ret" => Terminator::Return(Some(self.typed()?)),
            "unreachable" | "resume" => Terminator::Unreachable,
            "callbr" => return Err(Error::unsupported("a `label` operand of `asm!`")),
            _ => return Ok(None),
        }))
    }

    fn unlikely_target(&self) -> Option<usize> {
        const LOPSIDED: u64 = 100;
        let weights = self.attachment("!prof")?;
        // They are unsigned, but printed with a sign.
        let weight = |item: &str| Some(u64::from(item.strip_prefix("i32 ")?.parse::<i32>().ok()?.cast_unsigned()));
        let weights: Vec<u64> = weights.iter().filter_map(|item| weight(item)).collect();
        let [first, second] = weights[..] else { return None };
        [first * LOPSIDED < second, second * LOPSIDED < first].iter().position(|&rare| rare)
    }

    fn switch(&mut self) -> Result<Terminator> {
        let (value, default) = (self.typed()?, self.target()?);
        let Type::Int(width) = value.ty else { return Err(self.error("a switch on something other than an integer")) };
        self.expect("[")?;
        let mut cases = Vec::new();
        loop {
            self.skip_to_content()?;
            if self.eat("]") {
                return Ok(Terminator::Switch { value, default, cases });
            }
            let case = match self.typed_as(&value.ty)? {
                Operand::Bits(bits) => bits,
                Operand::Zero => smallvec![0; width.div_ceil(32) as usize],
                _ => return Err(self.error("a case that is not a number")),
            };
            cases.push((case, self.target()?));
        }
    }
}
