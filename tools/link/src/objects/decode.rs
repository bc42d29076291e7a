//! Turns bytes into an instruction. The encoder has the last word on what is legal.

use mega_isa::Size::{Byte, Long, Word};
use mega_isa::{Cond, Expr, Index, Instruction, Opcode, Operand, Reg, Size, Width};

/// The most bytes that an instruction has.
pub(super) const LONGEST: usize = 10;

/// A mask and a first word of what later processors added. The first row that matches counts.
const NEWER: [(u16, u16, &str); 19] = [
    (0xFFF8, 0x49C0, "`extb.l`"),
    (0xFFC0, 0x4C00, "`muls.l` or `mulu.l`"),
    (0xFFC0, 0x4C40, "`divs.l` or `divu.l`"),
    (0xFFF8, 0x4808, "`link.l`"),
    (0xFFF8, 0x4848, "`bkpt`"),
    (0xFFFF, 0x4E74, "`rtd`"),
    (0xFFFE, 0x4E7A, "`movec`"),
    (0xFFC0, 0x42C0, "`move` from `ccr`"),
    (0xF1C0, 0x4100, "`chk.l`"),
    (0xFF00, 0x4A00, "`tst` of an address register, a constant or a place relative to the PC"),
    (0xF9C0, 0x08C0, "`cas`"),
    (0xF9C0, 0x00C0, "`chk2`, `cmp2` or `callm`"),
    (0xFF00, 0x0E00, "`moves`"),
    (0xFF3E, 0x0C3A, "`cmpi` with a place relative to the PC"),
    (0xF0F8, 0x50F8, "`trapcc`"),
    (0xF0FF, 0x60FF, "a branch with a 32-bit distance"),
    (0xF130, 0x8100, "`pack` or `unpk`"),
    (0xF8C0, 0xE8C0, "a bit-field instruction"),
    (0xF000, 0xF000, "an FPU or MMU instruction"),
];

#[derive(Clone, Copy)]
pub(super) struct Decoded {
    pub instruction: Instruction,
    pub length: u32,
    /// Where the values of the source and the destination lie.
    pub fields: [Option<Field>; 2],
    /// Whether it encodes to the same bytes. A few instructions have two encodings.
    pub is_exact: bool,
}

#[derive(Clone, Copy)]
pub(super) struct Field {
    pub offset: u32,
    pub size: Size,
    /// The offset that it counts from, if it is relative to the PC.
    pub pc: Option<u32>,
}

type Found = (Operand, Option<Field>);

/// The instruction that `bytes` start with, which lie at `offset`. The error says what is there instead.
pub(super) fn instruction(bytes: &[u8], offset: u32) -> Result<Decoded, String> {
    let mut reader = Reader { bytes, offset, length: 0, has_newer_index: false };
    let word = reader.word().unwrap_or_default();
    let what = match reader.checked(word) {
        Some(decoded) if !reader.has_newer_index => return Ok(decoded),
        _ if reader.has_newer_index => Some("a scaled index, a long displacement or memory-indirect addressing"),
        _ => NEWER.iter().find(|(mask, first, _)| word & mask == *first).map(|row| row.2),
    };
    Err(match what {
        Some(what) => format!("{what} (${word:04X}) is newer than the 68000"),
        None => format!("${word:04X} starts no instruction of the 68000"),
    })
}

fn plain(operand: Operand) -> Option<Found> {
    Some((operand, None))
}

fn quick(value: i32) -> Option<Found> {
    plain(Operand::Immediate(Expr::number(value)))
}

fn data(number: u16) -> Option<Found> {
    plain(Operand::Reg(Reg::d(u32::from(number & 7))))
}

fn address(number: u16) -> Option<Found> {
    plain(Operand::Reg(Reg::a(u32::from(number & 7))))
}

/// An operation, its size and its operands.
type Parts = (Opcode, Size, [Option<Found>; 2]);

fn one(opcode: Opcode, size: Size, dst: Option<Found>) -> Option<Parts> {
    Some((opcode, size, [None, Some(dst?)]))
}

fn two(opcode: Opcode, size: Size, src: Option<Found>, dst: Option<Found>) -> Option<Parts> {
    Some((opcode, size, [Some(src?), Some(dst?)]))
}

fn usual_size(word: u16) -> Option<Size> {
    [Byte, Word, Long].get(usize::from(word >> 6 & 3)).copied()
}

fn long_if(bit: u16) -> Size {
    if bit == 0 { Word } else { Long }
}

struct Reader<'a> {
    bytes: &'a [u8],
    offset: u32,
    /// The bytes read so far.
    length: u32,
    has_newer_index: bool,
}

impl Reader<'_> {
    fn checked(&mut self, word: u16) -> Option<Decoded> {
        let (opcode, size, operands) = self.parts(word)?;
        let [src, dst] = operands.map(|found| Some(found?.0));
        let (instruction, mut again) = (Instruction { opcode, size, src, dst }, Vec::new());
        instruction.encode(self.offset, |_| 0, &mut again).ok()?;
        // `ADD #1,D0` and its kin, which the encoder writes as `ADDI`.
        let has_twin = matches!(word >> 12, 8 | 9 | 0xB..=0xD) && word & 0x13F == 0x3C;
        let (length, fields) = (self.length, operands.map(|found| found?.1));
        let is_exact = again == self.bytes[..length as usize];
        (has_twin || again[..2] == self.bytes[..2]).then_some(Decoded { instruction, length, fields, is_exact })
    }

    fn word(&mut self) -> Option<u16> {
        let word = u16::from_be_bytes(*self.bytes.get(self.length as usize..)?.first_chunk()?);
        self.length += 2;
        Some(word)
    }

    /// A signed value in the next word or two. One that is relative to the PC becomes the offset that it leads to.
    fn value(&mut self, size: Size, is_relative: bool) -> Option<(Expr, Option<Field>)> {
        let (here, mut bits) = (self.offset + self.length, u32::from(self.word()?));
        if size == Long {
            bits = bits << 16 | u32::from(self.word()?);
        }
        let pc = is_relative.then_some(here);
        let field = Field { offset: here + u32::from(size == Byte), size, pc };
        Some((Expr::number(size.sign_extend(bits).wrapping_add(pc.unwrap_or(0) as i32)), Some(field)))
    }

    fn operand(&mut self, size: Size, is_relative: bool, make: impl Fn(Expr) -> Operand) -> Option<Found> {
        self.value(size, is_relative).map(|(expr, field)| (make(expr), field))
    }

    fn immediate(&mut self, size: Size) -> Option<Found> {
        // Assemblers differ on the unused half of a byte's word.
        if size == Byte && self.bytes.get(self.length as usize) == Some(&0) {
            return quick(self.word()?.into());
        }
        self.operand(size, false, Operand::Immediate)
    }

    fn index(&mut self) -> Option<Index> {
        let bits = *self.bytes.get(self.length as usize)?;
        self.has_newer_index |= bits & 7 != 0;
        Some(Index { reg: Reg((bits >> 4).into()), size: long_if(u16::from(bits & 8)) })
    }

    /// The effective address in the low six bits.
    fn effective(&mut self, bits: u16, size: Size) -> Option<Found> {
        let base = Reg::a(u32::from(bits & 7));
        match (bits >> 3 & 7, bits & 7) {
            (0, _) => data(bits),
            (1, _) => address(bits),
            (2, _) => plain(Operand::Indirect(base)),
            (3, _) => plain(Operand::PostIncrement(base)),
            (4, _) => plain(Operand::PreDecrement(base)),
            (5, _) => self.operand(Word, false, |by| Operand::Displaced(by, base)),
            (6, _) => self.index().and_then(|index| self.operand(Byte, false, |by| Operand::Indexed(by, base, index))),
            (_, long @ (0 | 1)) => {
                self.operand(long_if(long), false, |at| Operand::Absolute(at, Width::Exact(long_if(long))))
            }
            (_, 2) => self.operand(Word, true, Operand::PcRelative),
            (_, 3) => self.index().and_then(|index| self.operand(Byte, true, |at| Operand::PcIndexed(at, index))),
            (_, 4) => self.immediate(size),
            _ => None,
        }
    }

    fn word_branch(&mut self) -> Option<Found> {
        self.operand(Word, true, |to| Operand::Target(to, Width::Exact(Word)))
    }

    fn parts(&mut self, word: u16) -> Option<Parts> {
        use Opcode::*;
        let (high, cond, upward) = (word >> 9 & 7, Cond::ALL[usize::from(word >> 8 & 15)], word & 0x100 != 0);
        let count = quick(if high == 0 { 8 } else { high.into() });
        let shift =
            |kind: u16| [Asr, Asl, Lsr, Lsl, Roxr, Roxl, Ror, Rol][usize::from(kind & 3) * 2 + usize::from(upward)];
        match (word >> 12, usual_size(word)) {
            (0, _) => self.with_constant(word),
            (line @ 1..=3, _) => {
                let size = [Byte, Long, Word][usize::from(line - 1)];
                two(Move, size, self.effective(word, size), self.effective(word >> 3 & 0o70 | high, size))
            }
            (4, _) => self.miscellaneous(word),
            (5, Some(size)) => two(if upward { Subq } else { Addq }, size, count, self.effective(word, size)),
            (5, None) if word & 0o70 == 0o10 => two(Dbcc(cond), Word, data(word), self.word_branch()),
            (5, None) => one(Scc(cond), Byte, self.effective(word, Byte)),
            (6, _) => {
                let (opcode, pc) = (if cond == Cond::F { Bsr } else { Bcc(cond) }, self.offset + 2);
                let near =
                    Operand::Target(Expr::number((pc as i32).wrapping_add((word as i8).into())), Width::Exact(Byte));
                let short = (near, Some(Field { offset: pc - 1, size: Byte, pc: Some(pc) }));
                one(opcode, Word, if word & 0xFF == 0 { self.word_branch() } else { Some(short) })
            }
            (7, _) => two(Moveq, Long, quick((word as i8).into()), data(high)),
            (8 | 9 | 0xB..=0xD, _) => self.arithmetic(word),
            (0xE, Some(size)) => {
                two(shift(word >> 3), size, if word & 0x20 == 0 { count } else { data(high) }, data(word))
            }
            (0xE, None) if high < 4 => one(shift(high), Word, self.effective(word, Word)),
            _ => None,
        }
    }

    /// Line 0: operations on bits and with constants, and `MOVEP`.
    fn with_constant(&mut self, word: u16) -> Option<Parts> {
        use Opcode::*;
        let (high, on_bit) = (word >> 9 & 7, [Btst, Bchg, Bclr, Bset][usize::from(word >> 6 & 3)]);
        let bit_size = if word & 0o70 == 0 { Long } else { Byte };
        if word & 0x138 == 0x108 {
            let (size, memory) = (long_if(word & 0x40), self.effective(word & 7 | 0o50, Word));
            return if word & 0x80 == 0 {
                two(Movep, size, memory, data(high))
            } else {
                two(Movep, size, data(high), memory)
            };
        }
        let opcode = match high {
            _ if word & 0x100 != 0 => return two(on_bit, bit_size, data(high), self.effective(word, Byte)),
            4 => return two(on_bit, bit_size, self.immediate(Byte), self.effective(word, Byte)),
            0..=3 => [Or, And, Sub, Add][usize::from(high)],
            5 => Eor,
            6 => Cmp,
            _ => return None,
        };
        let size = usual_size(word)?;
        let (src, status) = (self.immediate(size), if size == Byte { Operand::Ccr } else { Operand::Sr });
        two(opcode, size, src, if word & 0o77 == 0o74 { plain(status) } else { self.effective(word, size) })
    }

    /// Line 4.
    fn miscellaneous(&mut self, word: u16) -> Option<Parts> {
        use Opcode::*;
        let bare = |opcode| Some((opcode, Word, [None, None]));
        match word {
            0x4AFC => bare(Illegal),
            0x4E70 => bare(Reset),
            0x4E71 => bare(Nop),
            0x4E72 => one(Stop, Word, self.immediate(Word)),
            0x4E73 => bare(Rte),
            0x4E75 => bare(Rts),
            0x4E76 => bare(Trapv),
            0x4E77 => bare(Rtr),
            0x4E40..=0x4E4F => one(Trap, Word, quick((word & 15).into())),
            0x4E50..=0x4E57 => two(Link, Word, address(word), self.immediate(Word)),
            0x4E58..=0x4E5F => one(Unlk, Long, address(word)),
            0x4E60..=0x4E67 => two(Move, Long, address(word), plain(Operand::Usp)),
            0x4E68..=0x4E6F => two(Move, Long, plain(Operand::Usp), address(word)),
            0x4E80..=0x4EFF => one(if word & 0x40 == 0 { Jsr } else { Jmp }, Long, self.effective(word, Long)),
            0x40C0..=0x40FF => two(Move, Word, plain(Operand::Sr), self.effective(word, Word)),
            0x44C0..=0x44FF => two(Move, Word, self.effective(word, Word), plain(Operand::Ccr)),
            0x46C0..=0x46FF => two(Move, Word, self.effective(word, Word), plain(Operand::Sr)),
            0x4800..=0x483F => one(Nbcd, Byte, self.effective(word, Byte)),
            0x4840..=0x4847 => one(Swap, Long, data(word)),
            0x4848..=0x487F => one(Pea, Long, self.effective(word, Long)),
            0x4880..=0x4887 | 0x48C0..=0x48C7 => one(Ext, long_if(word & 0x40), data(word)),
            0x4888..=0x48FF | 0x4C80..=0x4CFF => {
                let (size, mask) = (long_if(word & 0x40), self.word()?);
                let list = plain(Operand::List(if word & 0o70 == 0o40 { mask.reverse_bits() } else { mask }));
                let memory = self.effective(word, size);
                if word & 0x400 == 0 { two(Movem, size, list, memory) } else { two(Movem, size, memory, list) }
            }
            0x4AC0..=0x4AFF => one(Tas, Byte, self.effective(word, Byte)),
            _ if word & 0x1C0 == 0x1C0 => two(Lea, Long, self.effective(word, Long), address(word >> 9)),
            _ if word & 0x1C0 == 0x180 => two(Chk, Word, self.effective(word, Word), data(word >> 9)),
            _ => {
                let opcodes = [(0x40, Negx), (0x42, Clr), (0x44, Neg), (0x46, Not), (0x4A, Tst)];
                let (size, (_, opcode)) = (usual_size(word)?, opcodes.into_iter().find(|row| row.0 == word >> 8)?);
                one(opcode, size, self.effective(word, size))
            }
        }
    }

    /// Lines 8 to D, apart from A.
    fn arithmetic(&mut self, word: u16) -> Option<Parts> {
        use Opcode::*;
        let (line, high, upward) = (word >> 12, word >> 9 & 7, word & 0x100 != 0);
        let (opcode, extended) = match line {
            8 => (Or, Sbcd),
            9 => (Sub, Subx),
            0xB => (Cmp, Cmp),
            0xC => (And, Abcd),
            _ => (Add, Addx),
        };
        let Some(size) = usual_size(word) else {
            let size = long_if(word & 0x100);
            return match opcode {
                Or => two(if upward { Divs } else { Divu }, Word, self.effective(word, Word), data(high)),
                And => two(if upward { Muls } else { Mulu }, Word, self.effective(word, Word), data(high)),
                _ => two(opcode, size, self.effective(word, size), address(high)),
            };
        };
        let mut pair =
            |opcode, mode| two(opcode, size, self.effective(word & 7 | mode, size), self.effective(high | mode, size));
        match (opcode, word & 0x1F8, word >> 3 & 7) {
            _ if !upward => two(opcode, size, self.effective(word, size), data(high)),
            (And, 0x140, _) => two(Exg, Long, data(high), data(word)),
            (And, 0x148, _) => two(Exg, Long, address(high), address(word)),
            (And, 0x188, _) => two(Exg, Long, data(high), address(word)),
            (Cmp, _, 1) => pair(Cmp, 0o30),
            (Cmp, ..) => two(Eor, size, data(high), self.effective(word, size)),
            (_, _, 0) => pair(extended, 0),
            (_, _, 1) => pair(extended, 0o40),
            _ => two(opcode, size, data(high), self.effective(word, size)),
        }
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;
    use std::process::Command;

    /// Each first word is followed by words that suit any operand, and that are instructions of one word themselves.
    #[test]
    fn every_first_word_is_as_long_and_as_legal_as_objdump_says() {
        let sample = |word: u16| [word, 0x7002, 0x7002, 0x7002, 0x7002, 0x7002].map(u16::to_be_bytes).concat();
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, (0..=u16::MAX).flat_map(sample).collect::<Vec<_>>()).unwrap();
        let mut objdump = Command::new("m68k-linux-gnu-objdump");
        objdump.args(["-D", "-bbinary", "-mm68k:68000", "--insn-width=10"]).arg(file.path());
        let listing = String::from_utf8(objdump.output().expect("binutils-m68k-linux-gnu is needed").stdout).unwrap();
        let lines: BTreeMap<u32, (u32, &str)> = (listing.lines())
            .filter_map(|line| {
                let [at, words, text] = line.splitn(3, '\t').collect::<Vec<_>>()[..] else { return None };
                let at = u32::from_str_radix(at.trim().strip_suffix(':')?, 16).ok()?;
                Some((at, (2 * words.split_whitespace().count() as u32, text)))
            })
            .collect();
        let differing: Vec<_> = (0..=u16::MAX)
            .filter_map(|word| {
                let (length, text) = lines[&(12 * u32::from(word))];
                // objdump also takes a coprocessor's line, odd branches, `subq.b` on an address register, and `.swbeg`.
                let is_lax = word >> 12 == 15 || word & 0xF001 == 0x6001 || word & 0xF1F8 == 0x5108 || word == 0x4AFD;
                let theirs = (!text.starts_with(".short") && !is_lax).then_some(length);
                let ours = super::instruction(&sample(word), 0).ok().map(|decoded| decoded.length);
                (ours != theirs).then(|| format!("{word:04X} {text}: {ours:?}"))
            })
            .collect();
        assert!(differing.is_empty(), "{} differ: {:#?}", differing.len(), &differing[..differing.len().min(40)]);
    }
}
