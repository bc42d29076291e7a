//! Working out which lines need an H-interrupt, and what each writes.
//!
//! The interrupt with V counter `v` comes as line `v` begins. By then the VDP has read that line's scroll values, but
//! there is just time for one colour. So it copies a table's colour for line `v` and a table's scroll value for line
//! `v + 1`. A change for line `v + 1` is made by a step in that interrupt: scroll values at once, and colours and
//! registers after a wait for the hblank. The step is then in line `v + 1`, and does that line's work as well.

use core::cell::Cell;

use super::changes::{self, Change, Kind};
use super::program::COMMITTED;
use super::tables::{MOST_FEEDS, Table};
use super::{handler, seam};
use crate::hw::steps::{COLORS_PER_HBLANK, Feed, NO_REGISTER, REGISTERS_PER_HBLANK, Steps, Write};
use crate::hw::{Callee, Command, Memory, interlace, register, register_word, short_address};
use crate::video::chip::Mode;
use crate::video::chip::mode::{LINE_INTERRUPT, SHADOW_HIGHLIGHT};
use crate::video::chip::window::FAR_SIDE;
use crate::video::handle::Video;
use crate::video::picture::palette::fade;
use crate::video::picture::scroll::tables as scroll;

/// A line past any screen.
const NEVER: u16 = 0x1000;
/// A step in the interrupt of line 0 cannot wait for line 1, whose own interrupt cannot be left out.
const FIRST_HBLANK: u16 = 2;
/// The lines that a handler's call may take. The step does their work itself, so that no interrupt is lost.
const CALL_LINES: u16 = 4;

/// What a program changes, and so what has to be put back.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Touched {
    /// A range of their numbers.
    pub colors: (u8, u8),
    /// A bit for each.
    registers: u32,
    scroll_x: bool,
    scroll_y: bool,
}

impl Touched {
    pub const NOTHING: Self = Self { colors: (64, 0), registers: 0, scroll_x: false, scroll_y: false };

    fn add_colors(&mut self, first: u8, end: u8) {
        self.colors = (self.colors.0.min(first), self.colors.1.max(end));
    }
}

#[derive(Clone, Copy)]
pub struct Compiled {
    pub words: &'static [Cell<u16>],
    pub touched: Touched,
    /// That, and what the program before it changed.
    pub restored: Touched,
    pub vblank_lines: u16,
    /// The addresses of the tables' words at which a step is due.
    pub marks: &'static [Cell<u16>],
    /// The tables' buffers that it reads, unless it has copies of some of their values or tidies up.
    pub serves_again_for: Option<u8>,
}

/// A table in terms of the V counter.
#[derive(Clone, Copy)]
struct Source<'a> {
    table: &'a Table,
    from: u16,
    to: u16,
    /// The line that interrupt `v` writes for is `v + lead`.
    lead: u16,
}

impl Source<'_> {
    fn covers(&self, v: u16) -> bool {
        self.from <= v && v < self.to
    }

    fn feed(&self, v: u16) -> Feed {
        Feed(self.table.command, &self.table.buffer[usize::from(v + self.lead)])
    }

    fn write(&self, v: u16) -> Write {
        let Feed(command, word) = self.feed(v);
        Write(command, word.get())
    }
}

struct Compiler<'a> {
    video: &'a Video,
    mode: &'a Mode,
    steps: Steps,
    sources: &'a [Source<'a>],
    // The changes that are still to be made.
    scrolling: &'a [Change],
    colors: &'a [Change],
    registers: &'a [Change],
    /// The line and the register's word, or [`NEVER`].
    window: (u16, u16),
    /// The line at which a split map's lower half scrolls, or [`NEVER`].
    seam: u16,
    water_line: u16,
    water_index: u16,
    water: &'a [u16],
    /// The lines between the calls of the handler, and the line of the next or [`NEVER`].
    calls: Option<(u16, Callee)>,
    next_call: u16,
    /// The earliest line with any of them.
    next_change: u16,
    /// One for each of `scrolling`, to note where its value goes.
    value_cells: core::slice::Iter<'static, Cell<Option<&'static Cell<u16>>>>,
    marks: usize,
    has_copies: bool,
}

/// Gives `None` if there is nothing to play, nor to put back after the program `before`.
pub fn compile(
    video: &Video,
    words: &'static [Cell<u16>],
    value_cells: &'static [Cell<Option<&'static Cell<u16>>>],
    tables: &[Table],
    buffers: u8,
    before: Option<Touched>,
) -> Option<Compiled> {
    let (mode, [scrolling, colors, registers]) = (&video.peek().mode, changes::queues(video));
    let (mut sources, mut touched) = (heapless::Vec::<Source, MOST_FEEDS, u8>::new(), Touched::NOTHING);
    let with_seam = seam::is_on().then(|| seam::add_registers(mode, registers));
    let registers = with_seam.as_deref().unwrap_or(registers);
    (touched.scroll_x, touched.scroll_y) = (seam::scrolls(), seam::scrolls());
    for table in tables {
        match table.color {
            Some(index) => touched.add_colors(index, index + 1),
            None => touched.scroll_y = true,
        }
        let lead = u16::from(table.color.is_none());
        sources
            .push(Source { table, from: table.first.max(1) - lead, to: table.end.min(mode.height) - lead, lead })
            .ok();
    }
    for change in scrolling {
        *if let Kind::ScrollX(..) = change.kind { &mut touched.scroll_x } else { &mut touched.scroll_y } = true;
    }
    assert!(
        !(touched.scroll_y && scroll::is_by_column(video)),
        "vertical scroll cannot change by line while a plane scrolls by column"
    );
    for change in colors {
        if let Kind::Color(index, _) = change.kind {
            touched.add_colors(index, index + 1);
        }
    }
    for word in registers.iter().flat_map(|change| register_words(change, mode)).filter(|&word| word != NO_REGISTER) {
        touched.registers |= 1 << (word >> 8 & 31);
    }
    // Any line between the two parts will do, so the move cannot be early or late.
    let window = changes::window_gap(video).map_or((NEVER, 0), |(top, bottom)| {
        touched.registers |= 1 << register::WINDOW_Y;
        (u16::from(top + bottom) * 4, register_word(register::WINDOW_Y, FAR_SIDE | bottom))
    });
    let mut tinted;
    let (water_line, water_index, water) = match changes::water(video) {
        Some(water) => {
            let (range, mut colors) = (usize::from(water.first)..usize::from(water.first + water.count), &water.colors);
            touched.add_colors(water.first, water.first + water.count);
            if fade::is_active() {
                tinted = [0; 64];
                fade::for_each_tint(video, |indices, tint| {
                    let indices = indices.start.max(range.start)..indices.end.min(range.end);
                    if !indices.is_empty() {
                        tint.apply_all(&mut tinted[indices.clone()], &water.colors[indices]);
                    }
                });
                colors = &tinted;
            }
            (water.line, water.first.into(), &colors[range])
        }
        None => (NEVER, 0, &[][..]),
    };

    let mut restored = before.unwrap_or(Touched::NOTHING);
    restored.add_colors(touched.colors.0, touched.colors.1);
    restored.registers |= touched.registers;
    restored.scroll_x |= touched.scroll_x;
    restored.scroll_y |= touched.scroll_y;
    // Whatever leaves a handler alone has had the commit put everything back.
    if restored == Touched::NOTHING || touched == Touched::NOTHING && handler::lines_needed(video) != 0 {
        return None;
    }
    let calls = handler::calls(video);
    value_cells.iter().take(scrolling.len()).for_each(|cell| cell.set(None));
    let mut compiler = Compiler {
        video,
        mode,
        steps: Steps::new(words),
        sources: &sources,
        scrolling,
        colors,
        registers,
        window,
        seam: seam::line(mode),
        water_line,
        water_index,
        water,
        calls,
        next_call: calls.map_or(NEVER, |(interval, _)| interval),
        next_change: 0,
        value_cells: value_cells.iter(),
        marks: 0,
        has_copies: false,
    };
    let mut vblank_cycles = compiler.top(restored);
    let room = compiler.steps.room();
    compiler.picture();
    let Compiler { steps, marks, has_copies, .. } = compiler;
    steps.finish();
    vblank_cycles += 1500 + marks as u16 * 120 + if seam::is_on() { seam::VBLANK_CYCLES } else { 0 };
    if touched.scroll_x && scroll::is_by_line(video) {
        vblank_cycles += cycles_to_scroll_by_line(scrolling);
    }
    let (marks, serves_again_for) =
        (&room[room.len() - marks..], (!has_copies && restored == touched).then_some(buffers));
    Some(Compiled { words, touched, restored, vblank_lines: vblank_cycles / 512 + 1, marks, serves_again_for })
}

/// What changes across add to the vblank while the H-scroll table is by line.
#[inline(always)]
pub fn cycles_to_scroll_by_line(scrolling: &[Change]) -> u16 {
    3000 + scrolling.len() as u16 * 300
}

fn register_words(change: &Change, mode: &Mode) -> [u16; 2] {
    match change.kind {
        Kind::Window(window) => {
            let (x, y) = window.registers(mode);
            [register_word(register::WINDOW_X, x), register_word(register::WINDOW_Y, y)]
        }
        Kind::ShadowHighlight(on) => {
            let others = mode.get(register::MODE_4) & !SHADOW_HIGHLIGHT;
            [register_word(register::MODE_4, if on { others | SHADOW_HIGHLIGHT } else { others }), NO_REGISTER]
        }
        Kind::Register(number, value) => [playing_register(number, value), NO_REGISTER],
        _ => [NO_REGISTER; 2],
    }
}

fn playing_register(number: u8, value: u8) -> u16 {
    register_word(number, if number == register::MODE_1 { value | LINE_INTERRUPT } else { value })
}

/// Takes the first change off a queue if it is due by `line`.
#[inline(always)]
fn due<'a>(queue: &mut &'a [Change], line: u16) -> Option<&'a Change> {
    queue.first().filter(|change| change.line <= line).inspect(|_| *queue = &queue[1..])
}

#[inline(always)]
fn first_line(queue: &[Change]) -> u16 {
    queue.first().map_or(NEVER, |change| change.line)
}

fn cram(index: u16) -> Command {
    Command::write(Memory::Cram, index * 2)
}

impl Compiler<'_> {
    /// The vblank's step, which puts back the game's values and makes the changes for line 0. Returns about how many
    /// cycles that takes.
    fn top(&mut self, restored: Touched) -> u16 {
        let (committed, (first, end), room) = (COMMITTED.get(), restored.colors, self.steps.room().len());
        if first < end {
            self.steps.copy(cram(first.into()), &committed.colors[first.into()..end.into()]);
        }
        if restored.scroll_y && !scroll::is_by_column(self.video) {
            self.steps.copy(Command::write(Memory::Vsram, 0), &committed.y);
        }
        if restored.scroll_x && !scroll::is_across_in_parts(self.video) {
            self.steps.copy(self.mode.write_scroll_table, &committed.x);
        }
        let (mut left, mut number) = (restored.registers, 0);
        while left != 0 {
            if left & 1 != 0 {
                let word = playing_register(number, self.mode.get(number));
                self.steps.registers(0, Write::NOTHING, [word, NO_REGISTER, NO_REGISTER, NO_REGISTER]);
            }
            (left, number) = (left >> 1, number + 1);
        }
        for source in self.sources.iter().filter(|source| source.table.first == 0) {
            self.steps.copy(source.table.command, &source.table.buffer[..1]);
        }
        self.write_scrolling(0);
        if self.water_line == 0 {
            self.steps.copy_now(cram(self.water_index), self.water);
            self.take_water(self.water.len());
        }
        while self.next_hblank() == 0 {
            self.write_hblank(0, None);
        }
        self.find_next_change();
        (room - self.steps.room().len()) as u16 * 20 + u16::from(end.saturating_sub(first)) * 50
    }

    fn picture(&mut self) {
        let mut v = 0;
        while v < self.mode.height {
            let mut end = v + 1;
            if self.next_change <= end {
                self.interrupts(v, 1);
                end = self.make_changes(end);
            } else {
                if self.sources.iter().any(|source| source.covers(v)) {
                    let boundary = |source: &Source| if v < source.from { source.from } else { source.to };
                    end = self.sources.iter().map(boundary).filter(|&at| at > v).fold(self.next_change - 1, u16::min);
                    // The last but one has to set the counter for the gap that follows.
                    if end - v > 1 && self.next_interrupt(end) != end {
                        end -= 1;
                    }
                }
                self.interrupts(v, end - v);
            }
            v = if end == 1 { 1 } else { self.next_interrupt(end) };
        }
    }

    /// The first V counter from `v` on that has work.
    fn next_interrupt(&self, v: u16) -> u16 {
        let starts = self.sources.iter().filter(|source| v.max(source.from) < source.to).map(|source| source.from);
        starts.fold(self.next_change - 1, u16::min).max(v)
    }

    /// The earliest line that needs a colour or a register.
    #[inline(always)]
    fn next_hblank(&self) -> u16 {
        first_line(self.colors).min(first_line(self.registers)).min(self.window.0).min(self.water_line)
    }

    fn find_next_change(&mut self) {
        let line = first_line(self.scrolling).min(self.next_hblank().max(FIRST_HBLANK));
        let line = if handler::is_used() { line.min(self.next_call) } else { line };
        let line = if seam::scrolls() { line.min(self.seam) } else { line };
        self.next_change = if line < self.mode.height { line } else { NEVER };
    }

    #[inline(never)]
    fn interrupts(&mut self, v: u16, count: u16) {
        if !self.sources.iter().any(|source| source.covers(v)) {
            return self.steps.interrupts(v, count, [None; 2]);
        }
        let (mut feeds, mut mark) = ([None; 2], None);
        for source in self.sources.iter().filter(|source| source.covers(v)) {
            assert!(feeds[1].is_none(), "a line can be in at most two tables of colours and vertical scroll");
            feeds[usize::from(feeds[0].is_some())] = Some(source.feed(v));
            mark = Some(source.feed(v + count - 1).1);
        }
        self.steps.interrupts(v, count, feeds);
        if let Some(mark) = mark {
            self.marks += 1;
            self.steps.give_up_last_word().set(short_address(mark));
        }
    }

    /// Makes the changes for `line` from the line before it, and those of any lines that follow without a break.
    /// Returns the first V counter whose interrupt can be taken afterwards.
    fn make_changes(&mut self, mut line: u16) -> u16 {
        let mut free_line = 0;
        loop {
            self.write_scrolling(line);
            if line >= self.mode.height || self.next_hblank().max(FIRST_HBLANK) > line {
                if self.call_handler(line) {
                    free_line = (line + CALL_LINES).min(self.mode.height);
                }
                self.find_next_change();
                if line >= free_line || self.next_interrupt(line) >= free_line {
                    return line;
                }
            }
            if self.water_line <= line && !interlace::is_on() {
                // Lines on which the water has the hblank to itself are quicker to compile together.
                let water_line = core::mem::replace(&mut self.water_line, NEVER);
                let next_call = core::mem::replace(&mut self.next_call, NEVER);
                self.find_next_change();
                (self.water_line, self.next_call) = (water_line, next_call);
                let written = self.write_water(line, self.next_interrupt(line).min(self.mode.height) - line);
                if written != 0 {
                    line += written;
                    continue;
                }
            }
            let covering = self.sources.iter().filter(|source| source.covers(line));
            self.has_copies |= covering.clone().next().is_some();
            self.write_hblank(line, covering.clone().find(|source| source.lead == 0).map(|source| source.write(line)));
            covering.filter(|source| source.lead == 1).for_each(|source| _ = self.steps.write(source.write(line)));
            line += 1;
        }
    }

    /// Returns whether a call was due.
    #[inline(always)]
    fn call_handler(&mut self, line: u16) -> bool {
        let Some((interval, callee)) = self.calls.filter(|_| handler::is_used()) else { return false };
        let first = self.next_call;
        while self.next_call <= line.min(self.mode.height - 1) {
            self.steps.call(callee, self.next_call);
            self.next_call += interval;
        }
        self.next_call != first
    }

    fn write_scrolling(&mut self, line: u16) {
        if seam::scrolls() && self.seam <= line {
            self.seam = NEVER;
            seam::write_scrolling(self.video, &mut self.steps);
        }
        while let Some(change) = due(&mut self.scrolling, line) {
            let note = self.value_cells.next();
            let (memory, address, word) = match change.kind {
                Kind::ScrollY(plane, y) => (Memory::Vsram, u16::from(plane) * 2, y),
                Kind::ScrollX(plane, x) if !scroll::is_by_line(self.video) => {
                    (Memory::Vram, self.mode.scroll_table + u16::from(plane) * 2, x)
                }
                _ => continue,
            };
            let cell = self.steps.write(Write(Command::write(memory, address), word));
            note.inspect(|note| note.set(Some(cell)));
        }
    }

    /// Fills up to `most` hblanks with the water's colours alone, and returns how many it did.
    fn write_water(&mut self, line: u16, most: u16) -> u16 {
        let lines = self.water.as_chunks::<COLORS_PER_HBLANK>().0;
        let lines = &lines[..lines.len().min(most.into())];
        if !lines.is_empty() {
            self.steps.palette(line, cram(self.water_index), lines);
            self.take_water(lines.as_flattened().len());
        }
        lines.len() as u16
    }

    fn take_water(&mut self, count: usize) {
        (self.water, self.water_index) = (&self.water[count..], self.water_index + count as u16);
        if self.water.is_empty() {
            self.water_line = NEVER;
        }
    }

    /// Writes what one hblank can hold. `from_table` is the colour that the line's own interrupt would have copied.
    fn write_hblank(&mut self, line: u16, from_table: Option<Write>) {
        let (mut words, mut count) = ([NO_REGISTER; REGISTERS_PER_HBLANK], 0);
        while let Some(change) = self.registers.first().filter(|change| change.line <= line) {
            let wanted = register_words(change, self.mode);
            let wanted = &wanted[..if wanted[1] == NO_REGISTER { 1 } else { 2 }];
            let Some(places) = words.get_mut(count..count + wanted.len()) else { break };
            places.copy_from_slice(wanted);
            (self.registers, count) = (&self.registers[1..], count + wanted.len());
        }
        if self.window.0 <= line && count < words.len() {
            (words[count], self.window.0, count) = (self.window.1, NEVER, count + 1);
        }
        let first = from_table.unwrap_or_else(|| self.next_color(line));
        if count == 0 {
            let colors = [first, self.next_color(line), self.next_color(line)];
            self.steps.colors(line, colors);
        } else {
            self.steps.registers(line, first, words);
        }
    }

    fn next_color(&mut self, line: u16) -> Write {
        if let Some(&Change { kind: Kind::Color(index, color), .. }) = due(&mut self.colors, line) {
            Write(cram(index.into()), fade::tint(self.video, index).apply(color.to_bits()))
        } else if self.water_line <= line {
            let write = Write(cram(self.water_index), self.water[0]);
            self.take_water(1);
            write
        } else {
            Write::NOTHING
        }
    }
}
