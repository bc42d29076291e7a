//! Taking turns when a frame has more hardware sprites than the table.
//!
//! A frame that overflowed predicts that the next will by as much. That one leaves out a run of sprites from the
//! order of drawing, and the run moves on from frame to frame. No sprite is stored twice, so any number can compete.

use core::cell::Cell;
use core::slice::Iter;

use super::SpriteEntry;
use super::table::TABLE;
use crate::global::global;

/// The entries that can be filled before anything needs deciding.
pub type Room = Iter<'static, SpriteEntry>;

struct Turns {
    /// Where, among all the hardware sprites drawn, those that are shown begin. They go round from the last to the
    /// first.
    first_shown: Cell<u16>,
    /// The hardware sprites still to be left out when the room runs out.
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
    table.entries[..usize::from(room)].iter()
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
    let bytes = room.as_slice().as_ptr().addr().wrapping_sub(TABLE.get().entries.as_ptr().addr());
    (bytes as u16 / size_of::<SpriteEntry>() as u16) as u8
}

/// Decides about a sprite of `pieces` hardware sprites that does not fit `room`. It is drawn if the room that this
/// returns is large enough.
#[cold]
pub fn make_room(room: Room, pieces: u16) -> Room {
    let (table, to_skip) = (TABLE.get(), &TURNS.get().to_skip);
    let rest = table.entries.get(usize::from(filled(&room))..usize::from(table.capacity.get())).unwrap_or(&[]);
    if to_skip.get() == 0 && rest.len() >= usize::from(pieces) {
        return rest.iter();
    }
    to_skip.set(to_skip.get().saturating_sub(pieces));
    table.dropped.set(table.dropped.get().saturating_add(pieces));
    rest[..0].iter()
}

/// Ends a frame.
#[inline(always)]
pub fn end(room: &Room) {
    let table = TABLE.get();
    table.count.set(filled(room));
    super::crowding::watch(filled(room));
    table.changed.set(true);
    TURNS.get().to_skip.set(0);
}
