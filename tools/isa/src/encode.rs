//! Turns instructions into bytes.

use crate::form::{Field, Form};
use crate::mode::Mode;
use crate::{EncodeError, Expr, Index, Instruction, Operand, Size, Symbol};

/// Until the linker has chosen, a [`Width::Auto`](crate::Width::Auto) branch counts as a word, and such an address as
/// long unless it is a number that fits a word.
impl Instruction {
    /// Checks the operation, its operands and every value that is known before linking.
    pub fn check(&self) -> Result<(), EncodeError> {
        Encoder::run(&Form::of(self)?, None, Expr::as_number).map(drop)
    }

    /// The length of the encoding in bytes.
    pub fn length(&self) -> Result<u32, EncodeError> {
        Ok(2 * Encoder::run(&Form::of(self)?, None, |_| None)?.count as u32)
    }

    /// Appends the encoding of the instruction, placed at `address`, to `out`.
    pub fn encode(
        &self,
        address: u32,
        address_of: impl Fn(Symbol) -> u32,
        out: &mut Vec<u8>,
    ) -> Result<(), EncodeError> {
        let encoder = Encoder::run(&Form::of(self)?, Some(address), |expr| Some(expr.evaluate(&address_of)))?;
        out.extend(encoder.words[..encoder.count].iter().flat_map(|word| word.to_be_bytes()));
        Ok(())
    }
}

/// Fills in a form. A value that is not known yet counts as zero, and as in range.
struct Encoder<F> {
    words: [u16; 5],
    count: usize,
    address: Option<u32>,
    value_of: F,
}

impl<F: Fn(Expr) -> Option<i32>> Encoder<F> {
    fn run(form: &Form, address: Option<u32>, value_of: F) -> Result<Self, EncodeError> {
        let mut encoder = Self { words: [form.first, 0, 0, 0, 0], count: 1, address, value_of };
        form.fields.into_iter().try_for_each(|field| encoder.field(field))?;
        Ok(encoder)
    }

    fn field(&mut self, field: Field) -> Result<(), EncodeError> {
        match field {
            Field::Empty => {}
            Field::Extension(operand, size) => self.extension(operand, size)?,
            Field::Literal(word) => self.push(word),
            Field::Quick(count) => self.words[0] |= (within("count", (self.value_of)(count), 1, 8)? & 7) << 9,
            Field::SignedByte(value) => self.words[0] |= signed_byte("value", (self.value_of)(value))?,
            Field::Vector(number) => self.words[0] |= within("trap number", (self.value_of)(number), 0, 15)?,
            Field::ShortBranch(target) => match self.branch_distance(target)? {
                Some(0) => return Err(EncodeError::ShortBranchToNext),
                distance => self.words[0] |= signed_byte("distance of the branch", distance)?,
            },
            Field::WordBranch(target) => {
                self.push(signed_word("distance of the branch", self.branch_distance(target)?)?);
            }
        }
        Ok(())
    }

    fn extension(&mut self, operand: Operand, size: Size) -> Result<(), EncodeError> {
        let Some(expr) = operand.expr() else { return Ok(()) };
        let value = (self.value_of)(expr);
        let word = match (operand, size) {
            (Operand::Displaced(..), _) => signed_word("displacement", value)?,
            (Operand::Indexed(_, _, index), _) => index_bits(index) | signed_byte("displacement", value)?,
            (Operand::PcRelative(_), _) => signed_word("distance from the PC", self.distance(expr))?,
            (Operand::PcIndexed(_, index), _) => {
                index_bits(index) | signed_byte("distance from the PC", self.distance(expr))?
            }
            // Down to minus the largest value, so that the complement of a mask fits.
            (Operand::Immediate(_), Size::Byte) => within("value", value, -0xFF, 0xFF)?,
            (Operand::Immediate(_), Size::Word) => within("value", value, -0xFFFF, 0xFFFF)?,
            _ if Mode::of(operand) == Some(Mode::AbsoluteShort) => signed_word("short address", value)?,
            _ => {
                let long = value.unwrap_or(0);
                self.push((long >> 16) as u16);
                long as u16
            }
        };
        self.push(word);
        Ok(())
    }

    /// How far `target` is from the next word to be written, which is where the PC stands when it is read.
    fn distance(&self, target: Expr) -> Option<i32> {
        let here = self.address?.wrapping_add(2 * self.count as u32);
        Some((self.value_of)(target)?.wrapping_sub(here as i32))
    }

    fn branch_distance(&self, target: Expr) -> Result<Option<i32>, EncodeError> {
        match self.distance(target) {
            Some(distance) if distance % 2 != 0 => Err(EncodeError::OddTarget),
            distance => Ok(distance),
        }
    }

    fn push(&mut self, word: u16) {
        self.words[self.count] = word;
        self.count += 1;
    }
}

fn index_bits(index: Index) -> u16 {
    (index.reg.0 as u16) << 12 | u16::from(index.size == Size::Long) << 11
}

fn signed_byte(field: &'static str, value: Option<i32>) -> Result<u16, EncodeError> {
    Ok(within(field, value, -0x80, 0x7F)? & 0xFF)
}

fn signed_word(field: &'static str, value: Option<i32>) -> Result<u16, EncodeError> {
    within(field, value, -0x8000, 0x7FFF)
}

fn within(field: &'static str, value: Option<i32>, min: i32, max: i32) -> Result<u16, EncodeError> {
    match value {
        Some(value) if value < min || value > max => Err(EncodeError::OutOfRange { field, value, min, max }),
        _ => Ok(value.unwrap_or(0) as u16),
    }
}
