//! The program that the H-interrupt plays, as the words that `asm/raster.s` reads.
//!
//! It is a list of steps. The first runs in the vblank, and each later one in an H-interrupt. A step sets the VDP's
//! H-interrupt counter, makes its writes, and says what the interrupts up to the next step do: copy a word from each of
//! up to two tables. A table's word with [`LAST`] set leads on to the next step.

use core::cell::Cell;

use super::interlace::counter_of;
use super::{Callee, Command, Memory, register, register_word};

/// Marks the word of a table at which the next step is due. The VDP ignores the bit.
pub const LAST: u16 = 0x8000;
/// The CRAM writes that fit one hblank. Any more would paint dots in the picture.
pub const COLORS_PER_HBLANK: usize = 3;
/// The register writes that fit before the VDP begins to fetch a line.
pub const REGISTERS_PER_HBLANK: usize = 4;

// The operations, as offsets in the player's jump table.
const END: u16 = 0;
const WRITE: u16 = 4;
const COPY: u16 = 8;
const COLORS: u16 = 12;
const REGISTERS: u16 = 16;
const CALL: u16 = 20;
const PALETTE: u16 = 24;

// The instructions that a step puts into the entry code.
const MOVE_LONG: u16 = 0x23FC;
const RTE: u16 = 0x4E73;
const BRANCH_TO_STEP: u16 = 0x6030;

/// A word for one of the VDP's memories.
#[derive(Clone, Copy)]
pub struct Write(pub Command, pub u16);

impl Write {
    /// Fills an unused place. It goes past the end of VSRAM.
    pub const NOTHING: Self = Self(Command::write(Memory::Vsram, 0x7E), 0);
}

/// Fills an unused place among register writes.
pub const NO_REGISTER: u16 = register_word(register::STEP, 2);

/// Where the next interrupt finds a word, and where it sends it.
#[derive(Clone, Copy)]
pub struct Feed(pub Command, pub &'static Cell<u16>);

/// Writes a program.
pub struct Steps {
    free: &'static [Cell<u16>],
    /// The counter writes of the last two steps, the newer first.
    counters: [&'static Cell<u16>; 2],
    /// The line of the interrupt that runs the newest step.
    line: Option<u16>,
}

impl Steps {
    /// Begins the vblank's step. The next two interrupts are those of lines 0 and 1, as the counter cannot give others
    /// without fixing the distance between them.
    pub fn new(words: &'static [Cell<u16>]) -> Self {
        words[0].set(register_word(register::LINE_INTERVAL, 0));
        Self { free: &words[1..], counters: [&words[0]; 2], line: None }
    }

    /// The words that are still free.
    pub fn room(&self) -> &'static [Cell<u16>] {
        self.free
    }

    #[inline(always)]
    fn take(&mut self, count: usize) -> &'static [Cell<u16>] {
        let Some((taken, free)) = self.free.split_at_checked(count) else { too_long() };
        self.free = free;
        taken
    }

    #[inline(always)]
    fn push<const N: usize>(&mut self, words: [u16; N]) -> &'static [Cell<u16>] {
        let taken = self.take(N);
        taken.iter().zip(words).for_each(|(cell, word)| cell.set(word));
        taken
    }

    /// Writes a word as soon as the step gets to it. Returns where the program has that word.
    pub fn write(&mut self, Write(Command(first, second), word): Write) -> &'static Cell<u16> {
        &self.push([WRITE, first, second, word])[3]
    }

    /// Writes what `source` then holds, which is at least one word.
    pub fn copy(&mut self, Command(first, second): Command, source: &'static [Cell<u16>]) {
        let address = source.as_ptr().expose_provenance() as u32;
        self.push([COPY, first, second, (address >> 16) as u16, address as u16, source.len() as u16 - 1]);
    }

    /// [`Self::copy`] of words that the program itself keeps.
    pub fn copy_now(&mut self, command: Command, words: &[u16]) {
        let Some((free, kept)) = self.free.len().checked_sub(words.len()).map(|at| self.free.split_at(at)) else {
            too_long()
        };
        self.free = free;
        kept.iter().zip(words).for_each(|(cell, &word)| cell.set(word));
        self.copy(command, kept);
    }

    /// Writes in the hblank before `line`.
    pub fn colors(&mut self, line: u16, [Write(a, x), Write(b, y), Write(c, z)]: [Write; COLORS_PER_HBLANK]) {
        self.push([COLORS, counter_of(line), a.0, a.1, x, b.0, b.1, y, c.0, c.1, z]);
    }

    /// Writes in the hblank before `line`.
    pub fn registers(&mut self, line: u16, Write(to, color): Write, [a, b, c, d]: [u16; REGISTERS_PER_HBLANK]) {
        self.push([REGISTERS, counter_of(line), to.0, to.1, color, a, b, c, d]);
    }

    /// Writes consecutive colours in the hblanks before `line` and those that follow it. The screen is not interlaced.
    pub fn palette(&mut self, line: u16, Command(first, second): Command, lines: &[[u16; COLORS_PER_HBLANK]]) {
        self.push([PALETTE, line, first, second, lines.len() as u16 - 1]);
        let colors = lines.as_flattened();
        self.take(colors.len()).iter().zip(colors).for_each(|(cell, &color)| cell.set(color));
    }

    /// Calls a function with a word.
    pub fn call(&mut self, callee: Callee, word: u16) {
        let address = callee.address();
        self.push([CALL, word, (address >> 16) as u16, address as u16]);
    }

    /// Ends a step, and begins the one that the last of `count` interrupts from `line` on runs. All of them copy from
    /// the `feeds`, of which the caller marks the last one's last word. If `count` is over 1, there must be feeds, and
    /// the next interrupt must be that of the very next line.
    #[inline(always)]
    pub fn interrupts(&mut self, line: u16, count: u16, feeds: [Option<Feed>; 2]) {
        // The VDP reloads its counter as it raises an interrupt, so a distance is set one interrupt ahead.
        if let Some(last) = self.line.replace(line + count - 1) {
            self.counters[1].set(register_word(register::LINE_INTERVAL, (line - last - 1) as u8));
        }
        let words = |feed: Option<Feed>, otherwise: u16| match feed {
            Some(Feed(Command(first, second), word)) => [MOVE_LONG, first, second, super::short_address(word)],
            None => [otherwise, 0, 0, 0],
        };
        let ([a, b, c, d], [e, f, g, h]) = (words(feeds[0], BRANCH_TO_STEP), words(feeds[1], RTE));
        let step = self.push([END, a, b, c, d, e, f, g, h, line << 8, register_word(register::LINE_INTERVAL, 0xFF)]);
        self.counters = [&step[10], self.counters[0]];
    }

    /// Leaves the last free word to the caller.
    pub fn give_up_last_word(&mut self) -> &'static Cell<u16> {
        let Some((last, free)) = self.free.split_last() else { too_long() };
        self.free = free;
        last
    }

    /// Ends the last step.
    pub fn finish(mut self) {
        self.push([END, RTE, 0, 0, 0, RTE, 0, 0, 0, super::beam::NO_MORE << 8]);
    }
}

#[cold]
fn too_long() -> ! {
    panic!("the raster changes are on too many lines: use fewer, or set_line_colors for a gradient")
}
