//! ROMs over 4 MiB, for the mapper of Super Street Fighter II.
//!
//! A symbol's address is always its offset in the ROM. The library marks what only its own routines read, and calls
//! routines that map a page before reading. A ROM that fits the bus has those calls removed instead.

use std::cmp::Reverse;
use std::fmt::Write;
use std::ops::Range;

use mega_isa::{Expr, Item, Opcode, Program};

use crate::body::{Body, align_up};
use crate::bounds::MAX_LISTED;
use crate::error::{Error, Result};
use crate::layout::Layout;
use crate::script::Script;
use crate::select::Selection;
use crate::size::SizeReport;

pub(crate) const PAGE: i64 = 512 * 1024;
/// A DMA source has 24 bits, and the last page of those holds RAM.
const PAGES: i64 = 31;
/// The mapper's eighth slot is for the library's own reading.
const FREE_SLOTS: i64 = 7;

/// The output section, and the name of its input sections.
const BANKED: &str = ".banked";
/// The Z80 reads these, so all pages of one must be mapped at once.
const SOUND: &str = ".banked.sound";
const ROUTINES: &str = "__mega_bank_";

/// Empties the calls to the mapper's routines, and a `pea` just before one, which passes it a label to return to. Every
/// item keeps its index.
pub(crate) fn remove_calls(Program { symbols, sections, .. }: &mut Program) {
    let is_routine = |symbol| symbols.name(symbol).is_some_and(|name| name.starts_with(ROUTINES));
    let is = |item: &Item, opcode| matches!(item, Item::Instruction(instruction) if instruction.opcode == opcode);
    for section in sections {
        let mut precedes_call = false;
        for item in section.items.iter_mut().rev().filter(|item| !matches!(item, Item::Note(_))) {
            let is_call = is(item, Opcode::Bsr) && item.exprs().flat_map(Expr::symbols).any(is_routine);
            if is_call || precedes_call && is(item, Opcode::Pea) && item.exprs().flat_map(Expr::symbols).count() > 0 {
                *item = Item::Zeros(0);
            }
            precedes_call = is_call;
        }
    }
}

/// Whether the ROM is full before the place that the script has for banks, and holds something that could go there.
pub(crate) fn are_needed(layout: &Layout<'_>) -> bool {
    let Selection { program, script, placed_by, .. } = &layout.selection;
    let can_move = placed_by.iter().flatten().any(|&section| moved(&program.sections[section].name).is_some());
    can_move
        && script.output_named(BANKED).is_some_and(|output| {
            let region = &script.regions[script.outputs[output].region];
            region.length == 8 * PAGE && layout.outputs[output].address > region.origin + region.length
        })
}

/// Lengthens the ROM, and sends to its banks all that may go there.
pub(crate) fn open(program: &mut Program, script: &mut Script) {
    if let Some(output) = script.output_named(BANKED) {
        script.regions[script.outputs[output].region].length = PAGES * PAGE;
    }
    for section in &mut program.sections {
        if let Some(name) = moved(&section.name) {
            section.name = name.into();
        }
    }
}

/// The name that a section gets in a ROM with banks, if it goes into one. Until then it lies within `.rodata`, so that a
/// script which knows nothing of banks takes it too.
fn moved(name: &str) -> Option<&'static str> {
    [BANKED, SOUND].into_iter().find(|&banked| name.strip_prefix(".rodata") == Some(banked))
}

pub(crate) fn is_banked(output_name: &str) -> bool {
    output_name == BANKED
}

/// Gives `sections` addresses from `start` on, and returns their end. Each lies in as few pages as it can.
pub(crate) fn place(program: &Program, sections: &[usize], bodies: &mut [Body], start: i64) -> i64 {
    let (mut sounds, mut others): (Vec<usize>, Vec<usize>) =
        sections.iter().partition(|&&section| program.sections[section].name == SOUND);
    sounds.sort_by_key(|&section| bodies[section].size);
    others.sort_by_key(|&section| Reverse(bodies[section].size));

    // What is left of the last fixed page goes to the shortest sounds, which then need no window.
    let mut gap = start..align_up(start, PAGE);
    sounds.retain(|&section| !put(&mut bodies[section], &mut gap));
    let mut gaps = vec![gap];
    for section in others {
        put_anywhere(&mut bodies[section], &mut gaps);
    }
    // The other sounds stay together, so that they share windows.
    gaps.drain(..gaps.len() - 1);
    for section in sounds {
        put_anywhere(&mut bodies[section], &mut gaps);
    }
    gaps[gaps.len() - 1].start
}

/// Puts `body` at the start of `gap`, if it fits.
fn put(body: &mut Body, gap: &mut Range<i64>) -> bool {
    let address = align_up(gap.start, body.align);
    let fits = address + body.size <= gap.end;
    if fits {
        (body.address, gap.start) = (address, address + body.size);
    }
    fits
}

/// Puts `body` into the first gap that holds it, or else on new pages.
fn put_anywhere(body: &mut Body, gaps: &mut Vec<Range<i64>>) {
    if !gaps.iter_mut().any(|gap| put(body, gap)) {
        body.address = align_up(gaps[gaps.len() - 1].end, body.align);
        let end = body.address + body.size;
        gaps.push(end..align_up(end, PAGE));
    }
}

/// Checks that what cannot move leaves the slots that the rest needs.
pub(crate) fn check(layout: &Layout<'_>, report: &SizeReport) -> Result<()> {
    let Some(output) = layout.selection.script.output_named(BANKED) else { return Ok(()) };
    let sounds = layout.sections_of(output).filter(|&section| layout.selection.program.sections[section].name == SOUND);
    let longest = sounds.max_by_key(|&section| layout.bodies[section].size);
    let windows = longest.map_or(0, |section| align_up(layout.bodies[section].size, PAGE) / PAGE);
    let (fixed, room) = (layout.outputs[output].address, (FREE_SLOTS - windows) * PAGE);
    if fixed <= room {
        return Ok(());
    }
    let sound = longest.map(|section| layout.selection.describe(section));
    if let Some(sound) = sound.as_ref().filter(|_| room <= 0) {
        return Err(Error::new(format!(
            "`{sound}` is too long for a ROM over 4 MiB, where a song or an effect has at most 3 MiB. Shorten it"
        )));
    }
    let beside =
        sound.map_or(String::new(), |sound| format!(" beside the {windows} x 512 KiB that `{sound}` plays from"));
    let mut message = format!(
        "ROM overflows by {} bytes: in a ROM over 4 MiB, what cannot go into banks has {room} bytes{beside}. \
         The biggest items are:\n",
        fixed - room
    );
    let items = &report.regions[layout.selection.script.outputs[output].region].items;
    for item in items.iter().filter(|item| item.section != BANKED).take(MAX_LISTED) {
        let _ = writeln!(message, "{item}");
    }
    Err(Error::new(message + "Make them smaller, or give their entries in assets.toml `banked = true`."))
}
