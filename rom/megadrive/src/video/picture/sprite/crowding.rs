//! Telling whether some line has too many sprites.
//!
//! The VDP has a flag for that, but BlastEm does not raise it for too many narrow sprites, and once it has, raises it
//! in every later frame. So the flag is believed only for a while, and the table is checked too.
//!
//! Checking every line would cost as much as drawing. Instead one line is watched, the top of some sprite, and a few
//! entries are tallied for it in every other frame. If they come to too much, that line is checked in full in every frame
//! until it clears.

use core::cell::Cell;

use super::SpriteEntry;
use super::table::TABLE;
use crate::global::global;
use crate::video::chip::status;

const ENTRIES_A_CHECK: u8 = 8;
/// The frames for which the flag is believed after it rises, or after the table last bore it out.
const TRUST: u8 = 64;
/// Up to this many of the widest sprites fit the narrowest screen.
const ALWAYS_FIT: u8 = 8;
/// Up to this many can only be too wide for a line, which the flag shows in BlastEm too.
const NEVER_TOO_MANY: u8 = 16;
/// The frames for which so few go unchecked.
const LONG_REST: u8 = 7;
/// From one watched sprite to the next. Being a prime past the table's size, it reaches all, and spreads out well.
const STRIDE: u16 = 101;

struct Watch {
    /// In the VDP's terms, and the entry that it was taken from.
    line: Cell<i16>,
    entry: Cell<u8>,
    /// The entries tallied so far, and what they come to.
    tallied: Cell<u8>,
    load: Cell<Load>,
    /// Whether the line is too full.
    confirmed: Cell<bool>,
    /// The frames of trust that the flag has used up.
    doubt: Cell<u8>,
    /// Whether there is doubt or crowding, which are followed in every frame.
    is_alert: Cell<bool>,
    /// The frames before the next check.
    rest: Cell<u8>,
}

#[derive(Clone, Copy)]
struct Load {
    sprites: u16,
    tiles: u16,
}

impl Load {
    const NONE: Self = Self { sprites: 0, tiles: 0 };

    /// A line takes a quarter as many sprites as the table, and half as many tiles.
    fn is_too_much(self) -> bool {
        let capacity = u16::from(TABLE.get().capacity.get());
        self.sprites > capacity / 4 || self.tiles > capacity / 2
    }
}

global! {
    static WATCH: Watch = Watch {
        line: Cell::new(0),
        entry: Cell::new(0),
        tallied: Cell::new(0),
        load: Cell::new(Load::NONE),
        confirmed: Cell::new(false),
        doubt: Cell::new(0),
        is_alert: Cell::new(false),
        rest: Cell::new(0),
    };
}

/// Brings the table's `crowded` up to date for a frame of `count` entries.
#[inline(always)]
pub fn watch(count: u8) {
    let watch = WATCH.get();
    let (rest, is_due) = watch.rest.get().overflowing_sub(1);
    watch.rest.set(rest);
    if is_due || status::line_overflowed() {
        check(count);
    }
}

#[inline(never)]
fn check(count: u8) {
    let watch = WATCH.get();
    if watch.is_alert.get() || status::line_overflowed() {
        check_closely(count);
    } else if count > NEVER_TOO_MANY {
        watch.rest.set(1);
        go_on(count);
    } else {
        watch.rest.set(LONG_REST);
    }
}

/// Tallies the next few of more than that many entries.
#[inline(never)]
fn go_on(count: u8) {
    let (table, watch) = (TABLE.get(), WATCH.get());
    let first = watch.tallied.get();
    if first < count - ENTRIES_A_CHECK {
        watch.tallied.set(first + ENTRIES_A_CHECK);
        // SAFETY: they end before `count`, which is within the table.
        tally(unsafe { table.entries.get_unchecked(first.into()..).get_unchecked(..ENTRIES_A_CHECK.into()) });
    } else {
        conclude(count);
    }
}

#[cold]
#[inline(never)]
fn check_closely(count: u8) {
    let (table, watch) = (TABLE.get(), WATCH.get());
    watch.rest.set(0);
    if count <= ALWAYS_FIT {
        watch.confirmed.set(false);
        watch.doubt.set(if status::line_overflowed() { TRUST } else { 0 });
        watch.is_alert.set(status::line_overflowed());
        return table.crowded.set(false);
    }
    go_on(count);
    if watch.confirmed.get() || !status::line_overflowed() {
        watch.doubt.set(0);
        watch.is_alert.set(watch.confirmed.get());
        table.crowded.set(watch.confirmed.get());
    } else {
        watch.doubt.set((watch.doubt.get() + 1).min(TRUST));
        watch.is_alert.set(true);
        table.crowded.set(watch.doubt.get() < TRUST);
    }
}

/// Adds those of the entries that are on the watched line to its load.
#[inline(always)]
fn tally(entries: &[SpriteEntry]) {
    let (line, load) = (WATCH.get().line.get(), &WATCH.get().load);
    for entry in entries {
        if let Some(tiles) = entry.tiles_on(line) {
            load.update(|load| Load { sprites: load.sprites + 1, tiles: load.tiles + tiles });
        }
    }
}

/// Whether some line is too full. A raw table is not watched, and has only the flag.
pub(crate) fn is_crowded() -> bool {
    TABLE.get().crowded.get() || status::line_overflowed() && WATCH.get().doubt.get() < TRUST
}

/// Tallies the last few entries, or, in the next check, stays on a crowded line and otherwise moves on to another.
#[inline(never)]
fn conclude(count: u8) {
    let (table, watch) = (TABLE.get(), WATCH.get());
    let entries = &table.entries[..usize::from(count)];
    if let Some(rest @ [_, ..]) = entries.get(watch.tallied.get().into()..) {
        watch.tallied.set(u8::MAX);
        return tally(rest);
    }
    // The sprites have moved since the tally began, so it only gives a suspicion.
    if watch.confirmed.get() || watch.load.get().is_too_much() {
        watch.load.set(Load::NONE);
        tally(entries);
        watch.confirmed.set(watch.load.get().is_too_much());
    }
    if watch.confirmed.get() {
        table.crowded.set(true);
        watch.is_alert.set(true);
        watch.rest.set(0);
        return watch.tallied.set(u8::MAX);
    }
    watch.entry.set(((u16::from(watch.entry.get()) + STRIDE) % u16::from(count)) as u8);
    watch.line.set(entries[usize::from(watch.entry.get())].top());
    watch.tallied.set(0);
    watch.load.set(Load::NONE);
}
