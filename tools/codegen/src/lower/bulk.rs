//! Copying and filling memory: as separate accesses if it is short, as a run of `MOVE (An)+` if it is of middling
//! length, and otherwise in a helper.

use mega_isa::{Instruction, Item, Opcode, Operand, Reg, Size};

use super::Lowering;
use super::memory::Place;
use crate::Goal;
use crate::ir::{Contents, Helper, Op, Value};

/// Up to this many accesses are left to the optimiser, which need not give them registers of their own.
const MOST_SEPARATE: usize = 4;
/// Volatile bytes must not go to a helper, which chooses its own widths.
const MOST_VOLATILE: usize = 64;

const TO: Reg = Reg::a(0);
const FROM: Reg = Reg::a(1);
const PATTERN: Reg = Reg::d(0);

impl Lowering<'_, '_> {
    /// The accesses that cover `length` bytes at all of `places`, unless a helper is the better way.
    fn pieces(&self, length: Value, places: &[Place]) -> Option<Vec<(u32, Size)>> {
        let length = self.b.as_number(length, Size::Long)? as u32;
        let most = match self.goal {
            _ if places.iter().any(|place| place.volatile) => MOST_VOLATILE,
            Goal::Speed => 24,
            Goal::Size => 3,
        };
        let (mut pieces, mut offset) = (Vec::new(), 0);
        while offset < length && pieces.len() < most {
            let words = places.iter().all(|place| place.allows_words_at(offset));
            let size = [Size::Long, Size::Word]
                .into_iter()
                .find(|size| words && size.bytes() <= length - offset)
                .unwrap_or(Size::Byte);
            pieces.push((offset, size));
            offset += size.bytes();
        }
        (offset == length).then_some(pieces)
    }

    /// Moves each piece from `source` to `(a0)+`.
    fn run_of_moves(
        &mut self,
        pieces: &[(u32, Size)],
        source: Operand,
        inputs: &[(Reg, Size, Value)],
        stepped: &[Reg],
        helper: Option<Helper>,
    ) {
        let step = |&(_, size): &(u32, Size)| {
            Item::Instruction(Instruction::binary(Opcode::Move, size, source, Operand::PostIncrement(TO)))
        };
        let overwritten: Vec<(Reg, Size)> = stepped.iter().map(|&reg| (reg, Size::Long)).collect();
        self.inline(pieces.iter().map(step).collect(), inputs, &overwritten);
        let length = pieces.iter().map(|piece| piece.1.bytes()).sum();
        self.b.calls.last_mut().into_iter().for_each(|call| call.helper = helper.map(|helper| (helper, length)));
    }

    /// `Helper::Memcpy` or `Helper::Memmove`.
    pub fn copy(&mut self, helper: Helper, to: Place, from: Place, length: Value) {
        if to.address == from.address && !to.volatile {
            return;
        }
        let may_overlap = helper == Helper::Memmove;
        let pieces = self.pieces(length, &[to, from]);
        if pieces.as_ref().is_none_or(|pieces| pieces.len() > MOST_SEPARATE) {
            let source = self.offset_in_object(from).map(|offset| Contents::CopyOf(from.pointee.object, offset));
            self.note_bulk_write(to, length, source.unwrap_or(Contents::Unknown));
        }
        match pieces {
            Some(pieces) if pieces.len() <= MOST_SEPARATE => {
                // Bytes that may overlap are all read before any is written.
                for group in pieces.chunks(if may_overlap { MOST_SEPARATE } else { 1 }) {
                    let values: Vec<Value> =
                        group.iter().map(|&(offset, size)| self.load_bytes(from, offset, size.bytes()).0).collect();
                    for (&(offset, size), value) in group.iter().zip(values) {
                        self.store_bytes(to, offset, size.bytes(), value);
                    }
                }
            }
            Some(pieces) if !may_overlap => {
                let inputs = [(TO, Size::Long, to.address), (FROM, Size::Long, from.address)];
                let helper = Some(helper).filter(|_| !to.volatile && !from.volatile);
                self.run_of_moves(&pieces, Operand::PostIncrement(FROM), &inputs, &[TO, FROM], helper);
            }
            _ => _ = self.b.emit(Op::Helper(helper), Size::Long, &[to.address, from.address, length]),
        }
    }

    pub fn fill(&mut self, to: Place, byte: Value, length: Value) {
        let number = self.b.as_number(byte, Size::Byte);
        let place = Place { even: to.even.filter(|_| number.is_some()), ..to };
        let (pattern, size) = number
            .map_or((byte, Size::Byte), |number| (self.b.number(i32::from_ne_bytes([number as u8; 4])), Size::Long));
        self.note_bulk_write(to, length, if number == Some(0) { Contents::Zeros } else { Contents::Unknown });
        match self.pieces(length, &[place]) {
            Some(pieces) if pieces.len() <= MOST_SEPARATE => {
                pieces.into_iter().for_each(|(offset, size)| self.store_bytes(place, offset, size.bytes(), pattern));
            }
            Some(pieces) => self.run_of_moves(
                &pieces,
                Operand::Reg(PATTERN),
                &[(TO, Size::Long, to.address), (PATTERN, size, pattern)],
                &[TO],
                Some(Helper::Memset).filter(|_| !to.volatile),
            ),
            None => _ = self.b.emit(Op::Helper(Helper::Memset), Size::Long, &[to.address, byte, length]),
        }
    }
}
