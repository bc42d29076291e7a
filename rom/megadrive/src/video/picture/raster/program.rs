//! The program of writes that tables and changes are compiled to. One is played while the next is written.

use core::cell::Cell;

use super::changes::{self, Kind};
use super::compile::{self, Compiled, Touched};
use super::{seam, tables};
use crate::global::global;
use crate::hw::{self, Memory, register};
use crate::video::handle::{Owned, Video};
use crate::video::picture::palette::fade;
use crate::video::picture::scroll::{self, SCROLL};

/// What the budget holds until a program has been compiled.
pub(super) const GUESSED_LINES: u16 = 8;

/// Room for two programs. A game has only the sizes that its effects ask for.
type Words<const WORDS: usize> = [Cell<u16>; WORDS];

global! {
    /// For tables and the window.
    pub static SMALL: Words<{ 2 * 320 }> = [const { Cell::new(0) }; 2 * 320];
}
global! {
    /// For a water line too.
    pub static MEDIUM: Words<{ 2 * 800 }> = [const { Cell::new(0) }; 2 * 800];
}
global! {
    /// For a list or the calls of a handler too.
    pub static LARGE: Words<{ 2 * 1600 }> = [const { Cell::new(0) }; 2 * 1600];
}

global! { static IS_USED: Cell<bool> = Cell::new(false); }
global! {
    /// What interrupts play. It changes only while they are masked.
    static PLAYING: Cell<Option<&'static [Cell<u16>]>> = Cell::new(None);
}
global! { static MARKS: Cell<Option<&'static [Cell<u16>]>> = Cell::new(None); }

/// The committed values, which a program puts back at the top of each picture.
pub struct Committed {
    pub colors: [Cell<u16>; 64],
    pub x: [Cell<u16>; 2],
    pub y: [Cell<u16>; 2],
}

global! {
    pub static COMMITTED: Committed = Committed {
        colors: [const { Cell::new(0) }; 64],
        x: [const { Cell::new(0) }; 2],
        y: [const { Cell::new(0) }; 2],
    };
}

struct Programs {
    memory: Option<&'static [Cell<u16>]>,
    /// One for each half of `memory`.
    compiled: [Option<Compiled>; 2],
    /// Which is that of the last commit.
    is_second: bool,
    /// Whether it has yet to be given to interrupts.
    is_new: bool,
    /// Whether a table has new values.
    is_stale: bool,
    /// For how many more compilations the older program is out of date in other ways too.
    outdated: u8,
    tints_generation: u16,
}

global! {
    static PROGRAMS: Owned<Programs> = Owned::new(Programs {
        memory: None,
        compiled: [None; 2],
        is_second: false,
        is_new: false,
        is_stale: false,
        outdated: 0,
        tints_generation: 0,
    });
}

impl Programs {
    #[inline(always)]
    fn newest(&self) -> Option<&Compiled> {
        if self.is_second { self.compiled[1].as_ref() } else { self.compiled[0].as_ref() }
    }
}

#[inline(always)]
pub(super) fn is_used() -> bool {
    IS_USED.get().get()
}

/// Has the next commit compile a program, in `memory` unless there is a larger one already.
#[track_caller]
pub(super) fn engage(video: &mut Video, memory: &'static [Cell<u16>]) {
    let memory = if super::handler::is_used() { LARGE.get() } else { memory };
    let programs = video.part(&PROGRAMS);
    if programs.memory.is_none_or(|old| old.len() < memory.len()) {
        super::assert_vector_is_ours();
        programs.memory = Some(memory);
        IS_USED.get().set(true);
    }
    if programs.newest().is_none() {
        super::engage(video, GUESSED_LINES);
    }
    recompile(video);
}

/// Follows the start of a handler. It must not set `IS_USED`, or every game with a handler would link programs.
#[inline(always)]
pub(super) fn make_room_for_calls(video: &mut Video) {
    if is_used() {
        video.part(&PROGRAMS).memory = Some(LARGE.get());
        recompile(video);
    }
}

#[inline(always)]
pub(super) fn recompile(video: &mut Video) {
    let programs = video.part(&PROGRAMS);
    (programs.is_stale, programs.outdated) = (true, 2);
    // If this ends the program, the handler takes over at once, and no program is left to tidy up.
    if super::handler::lines_needed(video) != 0 {
        super::undo(video);
    }
}

/// Notes that a table has new values for the same lines. The program before the last may then serve again.
#[inline(always)]
pub(super) fn refresh(video: &mut Video) {
    video.part(&PROGRAMS).is_stale = true;
}

/// Compiles the next picture's program if need be. Returns the lines of a vblank that it takes, or 0 if there is none.
#[inline(always)]
pub(super) fn prepare(video: &mut Video) -> u16 {
    if !is_used() {
        return 0;
    }
    let (generation, has_colors) = (fade::generation(video), changes::has_colors(video));
    let (state, programs) = video.state_with(&PROGRAMS);
    let tints_changed = core::mem::replace(&mut programs.tints_generation, generation) != generation;
    // The registers tell of any change to the screen's size or to the kind of scrolling.
    if tints_changed && has_colors || state.mode.registers_changed {
        (programs.is_stale, programs.outdated) = (true, 2);
    }
    if core::mem::take(&mut programs.is_stale) | tints_changed {
        compile_next(video, tints_changed);
    }
    video.peek_at(&PROGRAMS).newest().map_or(0, |program| program.vblank_lines)
}

#[inline(never)]
fn compile_next(video: &mut Video, tints_changed: bool) {
    let buffers = tables::hand_over(video, tints_changed);
    let programs = video.part(&PROGRAMS);
    let before = programs.newest().map(|program| program.touched);
    (programs.is_second, programs.is_new) = (!programs.is_second, true);
    if programs.outdated == 0 && programs.newest().is_some_and(|older| older.serves_again_for == Some(buffers)) {
        let is_second = programs.is_second;
        return changes::update_values(video, is_second);
    }
    programs.outdated = programs.outdated.saturating_sub(1);
    let memory = programs.memory.unwrap_or(&[]);
    let (first, second) = memory.split_at(memory.len() / 2);
    let words = if programs.is_second { second } else { first };
    let value_cells = changes::value_cells(programs.is_second).map_or(&[][..], |cells| cells);
    let compiled = compile::compile(video, words, value_cells, &tables::all(video), buffers, before);
    let programs = video.part(&PROGRAMS);
    programs.compiled[usize::from(programs.is_second)] = compiled;
    // One that only tidies up after the last is needed only once.
    if compiled.is_some_and(|program| program.touched == Touched::NOTHING) {
        recompile(video);
    }
}

/// Gives interrupts what the commit has changed, and returns whether there is a program.
#[inline(always)]
pub(super) fn install(video: &mut Video) -> bool {
    if !is_used() {
        return false;
    }
    let is_new = core::mem::take(&mut video.part(&PROGRAMS).is_new);
    let newest = video.peek_at(&PROGRAMS).newest();
    if is_new {
        // SAFETY: the compiler listed words of tables. The old list is in the half that it did not write.
        unsafe {
            MARKS.get().replace(newest.map(|new| new.marks)).inspect(|old| hw::mark(old, false));
            newest.inspect(|new| hw::mark(new.marks, true));
        }
        PLAYING.get().set(newest.map(|new| new.words));
    }
    let Some(program) = newest else { return false };
    let (Touched { colors: (first, end), .. }, committed) = (program.restored, COMMITTED.get());
    if first < end {
        let range = usize::from(first)..usize::from(end);
        committed.colors[range.clone()]
            .iter()
            .zip(&fade::shown(video)[range])
            .for_each(|(cell, &color)| cell.set(color));
    }
    for (plane, position) in video.peek_at(&SCROLL).planes.iter().enumerate() {
        committed.x[plane].set(position.x);
        committed.y[plane].set(position.y);
    }
    if seam::is_on() {
        seam::install(video);
    }
    if changes::has_scroll_x() && scroll::tables::is_by_line(video) {
        write_scroll_x(video);
    }
    true
}

/// While the H-scroll table is by line, the list's changes across go there and need no interrupt.
fn write_scroll_x(video: &Video) {
    let (mode, mut ends) = (&video.peek().mode, [video.peek().mode.height; 2]);
    for change in changes::queues(video)[0].iter().rev() {
        if let Kind::ScrollX(plane, x) = change.kind
            && let end = &mut ends[usize::from(plane & 1)]
            && change.line < *end
        {
            let address = mode.scroll_table + change.line * 4 + u16::from(plane) * 2;
            scroll::tables::write_run(Memory::Vram, address, x, *end - change.line);
            *end = change.line;
        }
    }
    hw::set_register(register::STEP, 2);
}

/// Interrupts must be masked.
#[inline(always)]
pub(super) fn restart() {
    if is_used()
        && let Some(program) = PLAYING.get().get()
    {
        // SAFETY: the next program is written to the other half of the memory, or to a larger one.
        unsafe { hw::play(program) };
    }
}
