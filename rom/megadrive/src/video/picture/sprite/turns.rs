//! Taking turns when a frame has more hardware sprites than the table.
//!
//! A frame that overflowed predicts that the next will by as much. That one leaves out a run of sprites from the
//! order of drawing, and the run moves on from frame to frame. No sprite is stored twice, so any number can compete.

use core::cell::Cell;

use super::SpriteEntry;
use super::room::Room;
use super::table::TABLE;
use crate::global::global;

struct Turns {
    /// Where, among all the hardware sprites drawn, those that are shown begin. They go round from the last to the
    /// first.
    first_shown: Cell<u16>,
    /// Once the room has run out, sprites are left out until this many hardware sprites have been.
    to_skip: Cell<u16>,
}

global! {
    static TURNS: Turns = Turns { first_shown: Cell::new(0), to_skip: Cell::new(0) };
}

pub fn forget() {
    TABLE.get().dropped.set(0);
}

/// Starts a frame.
#[inline(always)]
pub fn begin() -> Room {
    let table = TABLE.get();
    let room = if table.dropped.get() == 0 { table.capacity.get() } else { plan() };
    // SAFETY: both are at most the capacity. Saying so spares `open` its test.
    unsafe { core::hint::assert_unchecked(usize::from(room) <= table.entries.len()) };
    Room::open(0, room)
}

/// Chooses the run to leave out, and returns how many entries come before it.
#[cold]
fn plan() -> u8 {
    let (table, turns) = (TABLE.get(), TURNS.get());
    let capacity = u16::from(table.capacity.get());
    let wanted = table.dropped.take().saturating_add(table.count.get().into());
    let excess = wanted.saturating_sub(capacity);
    // Moving by at most half a table, the runs overlap, so no large sprite always falls between two.
    let mut first = turns.first_shown.get().saturating_add(excess.min(capacity / 2));
    if first >= wanted {
        first = 0;
    }
    turns.first_shown.set(first);
    turns.to_skip.set(first.min(excess));
    first.saturating_sub(excess).min(capacity) as u8
}

/// The entries filled before `room`.
#[inline(always)]
pub fn filled(room: &Room) -> u8 {
    let bytes = room.address().wrapping_sub(TABLE.get().entries.as_ptr().addr());
    (bytes as u16 / size_of::<SpriteEntry>() as u16) as u8
}

/// Decides about a sprite of `pieces` hardware sprites that does not fit `room`. It is drawn if the room that this
/// returns is large enough.
#[cold]
pub fn make_room(room: Room, pieces: u16) -> Room {
    let (table, to_skip) = (TABLE.get(), &TURNS.get().to_skip);
    let (first, end) = (filled(&room), table.capacity.get());
    if first >= end {
        to_skip.set(u16::MAX);
    } else if table.dropped.get() >= to_skip.get() && u16::from(end - first) >= pieces {
        return Room::open(first, end);
    }
    table.dropped.set(table.dropped.get().saturating_add(pieces));
    room.emptied()
}

/// Leaves out hardware sprites that have found the room empty, if [`make_room`] would, and says whether it did.
#[inline(always)]
pub fn leave_out(pieces: u16) -> bool {
    let dropped = &TABLE.get().dropped;
    let is_left_out = dropped.get() < TURNS.get().to_skip.get();
    if is_left_out {
        dropped.set(dropped.get().saturating_add(pieces));
    }
    is_left_out
}

/// Ends a frame.
#[inline(always)]
pub fn end(room: &Room) {
    let (table, count) = (TABLE.get(), filled(room));
    table.count.set(count);
    table.changed.set(true);
    TURNS.get().to_skip.set(0);
    super::crowding::watch(count);
}
