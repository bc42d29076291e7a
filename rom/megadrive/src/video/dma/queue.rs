//! The transfers of the next vertical blank.

use super::backlog::Hooks;
use super::{Budget, Patience, transfer_cost, write_now};
use crate::formats::Tile;
use crate::global::global;
use crate::hw::{self, Memory, Source, Transfer};
use crate::video::mode::Mode;
use crate::video::state::Owned;

/// Slots ahead of the rest: colours, sprites, and two scroll tables for each plane. All are in work RAM, which no
/// 128 KiB boundary crosses.
const ESSENTIAL_SLOTS: usize = if cfg!(target_arch = "m68k") { 6 } else { 12 };
/// The rest are enough to redraw one plane while the other scrolls.
const SLOTS: usize = ESSENTIAL_SLOTS + 72;

/// Enough for the same.
pub const STAGING_WORDS: u16 = 1536;

/// Where cells and unpacked tiles wait for the vertical blank.
pub struct Staging([Tile; STAGING_WORDS as usize / 16]);

global! {
    pub static STAGING: Owned<Staging> = Owned::new(Staging([Tile::BLANK; STAGING_WORDS as usize / 16]));
}

impl Staging {
    #[inline(always)]
    pub fn words(&mut self) -> &mut [u16; STAGING_WORDS as usize] {
        // SAFETY: both arrays have the same size and alignment, and accept every bit pattern.
        unsafe { &mut *(&raw mut self.0).cast() }
    }

    pub fn tiles(&mut self) -> &mut [Tile] {
        &mut self.0
    }
}

/// How far the slots and the staging may be filled.
#[derive(Clone, Copy)]
struct Room {
    slots: u16,
    staging: u16,
}

const ALL_ROOM: Room = Room { slots: SLOTS as u16, staging: STAGING_WORDS };
/// What others may use while room for a redraw is held for those who have waited longest.
const SPARE_ROOM: Room = Room { slots: SLOTS as u16 - 62, staging: STAGING_WORDS - 41 * 31 };

pub struct Queue {
    pub budget: Budget,
    /// What anyone may use in this frame and in the next. Whichever runs out is held back for a frame.
    room: Room,
    next_room: Room,
    /// The slots in use are `first..end`.
    first: u16,
    end: u16,
    /// The same of the closed queue, until it is sent.
    closed_first: u16,
    closed_count: u16,
    /// Words of [`STAGING`] in use.
    staged: u16,
    /// Set while any upload waits for a later frame.
    pub(super) backlog: Option<&'static Hooks>,
    slots: [Transfer; SLOTS],
}

impl Queue {
    pub const ZERO: Self = Self {
        budget: Budget::ZERO,
        room: Room { slots: 0, staging: 0 },
        next_room: Room { slots: 0, staging: 0 },
        first: 0,
        end: 0,
        closed_first: 0,
        closed_count: 0,
        staged: 0,
        backlog: None,
        slots: [Transfer::EMPTY; SLOTS],
    };

    pub fn start(&mut self, mode: &Mode) {
        self.slots.iter_mut().for_each(Transfer::prepare);
        self.budget.set_total(mode);
        (self.room, self.next_room) = (ALL_ROOM, ALL_ROOM);
        self.close();
    }

    /// Whether `room` has slots for `transfers`, and for one to be split, and staging for `staged_words`.
    #[inline(always)]
    fn fits(&self, room: Room, transfers: u16, staged_words: u16) -> bool {
        self.end + transfers < room.slots && (staged_words == 0 || self.staged + staged_words <= room.staging)
    }

    /// Asks to [`push`](Self::push) `transfers` of `words` in all, of which `staged_words` are to be staged.
    #[inline(always)]
    pub fn claim(&mut self, words: u16, transfers: u16, staged_words: u16, patience: &mut Patience) -> bool {
        let cost = transfer_cost(words, transfers);
        patience.is_fresh() && self.claim_open(cost, transfers, staged_words)
            || self.claim_contested(cost, transfers, staged_words, patience)
    }

    /// Takes from what is held for nobody, if that is enough.
    #[inline(always)]
    pub fn claim_open(&mut self, cost: u16, transfers: u16, staged_words: u16) -> bool {
        let granted = cost <= self.budget.open && self.fits(self.room, transfers, staged_words);
        if granted {
            self.budget.spend(cost);
        }
        granted
    }

    #[cold]
    fn claim_contested(&mut self, cost: u16, transfers: u16, staged_words: u16, patience: &mut Patience) -> bool {
        if !self.fits(ALL_ROOM, transfers, 0) {
            self.next_room.slots = SPARE_ROOM.slots;
        }
        if self.staged + staged_words > ALL_ROOM.staging {
            self.next_room.staging = SPARE_ROOM.staging;
        }
        let room = if self.budget.is_senior(*patience) { ALL_ROOM } else { self.room };
        self.budget.claim(cost, self.fits(room, transfers, staged_words), patience)
    }

    /// Takes claimed words of [`STAGING`], and returns the first one's place.
    #[inline(always)]
    pub fn stage(&mut self, words: u16, mode: &Mode) -> u16 {
        let start = self.staged;
        // While the display is blanked, what is staged goes out at once.
        if !mode.blanked {
            self.staged += words;
        }
        start
    }

    /// [`Self::stage`] for whole tiles; it needs up to 15 words more than they hold.
    pub fn stage_tiles(&mut self, tiles: u16, mode: &Mode) -> u16 {
        self.staged = self.staged.next_multiple_of(16);
        self.stage(tiles * 16, mode) / 16
    }

    /// Adds a transfer of at least one word to video memory, which must have been claimed.
    #[inline(always)]
    pub fn push(&mut self, source: Source<'_>, address: u16, step: u8) {
        if source.crosses_block() {
            self.push_split(source, address, step);
        } else {
            self.push_whole(source, address, step);
        }
    }

    /// [`Self::push`] for a source in work RAM; or, while the display is blanked, writes it at once.
    #[inline(always)]
    pub fn push_staged(&mut self, source: Source<'_>, address: u16, step: u8, mode: &Mode) {
        if mode.blanked {
            write_now(source, address, step, mode.burst());
        } else if cfg!(target_arch = "m68k") {
            self.push_whole(source, address, step);
        } else {
            self.push(source, address, step);
        }
    }

    #[inline(always)]
    fn push_whole(&mut self, source: Source<'_>, address: u16, step: u8) {
        let slot = self.end;
        self.end += 1;
        self.slots[usize::from(slot)].set(source, Memory::Video, address, step);
    }

    #[cold]
    fn push_split(&mut self, mut source: Source<'_>, address: u16, step: u8) {
        let front = source.take(source.left_in_block());
        self.push_whole(front, address, step);
        self.push_whole(source, address.wrapping_add((front.len() as u16).wrapping_mul(step.into())), step);
    }

    /// Puts one of the tables that need no claim ahead of all else.
    #[inline(always)]
    pub fn push_essential(&mut self, source: Source<'_>, memory: Memory, address: u16, step: u8) {
        // Only the host's memory has boundaries within a static.
        #[cfg(not(target_arch = "m68k"))]
        if source.crosses_block() {
            let mut rest = source;
            let front = rest.take(source.left_in_block());
            self.push_essential(rest, memory, address + front.len() as u16 * u16::from(step), step);
            return self.push_essential(front, memory, address, step);
        }
        self.first -= 1;
        self.budget.used += transfer_cost(source.len() as u16, 1);
        self.slots[usize::from(self.first)].set(source, memory, address, step);
    }

    /// Sets the transfers aside for [`Self::send`], which must come before the next claim.
    #[inline(always)]
    pub fn close(&mut self) {
        self.set_aside();
        if self.budget.renew() {
            self.room = core::mem::replace(&mut self.next_room, ALL_ROOM);
        }
    }

    #[inline(always)]
    fn set_aside(&mut self) {
        (self.closed_first, self.closed_count) = (self.first, self.end - self.first);
        (self.first, self.end, self.staged) = (ESSENTIAL_SLOTS as u16, ESSENTIAL_SLOTS as u16, 0);
    }

    /// Interrupts must be masked.
    #[inline(always)]
    pub fn send(&self) {
        let first = usize::from(self.closed_first);
        // SAFETY: `first` and `end` only ever step over a slot by indexing it, so both are within the slots.
        hw::send(unsafe { self.slots.get_unchecked(first..first + usize::from(self.closed_count)) });
    }

    /// Sends what is queued now that the display is blanked. With no budget left, later uploads take their slow
    /// paths, which notice the blanking.
    pub fn send_early(&mut self) {
        self.set_aside();
        hw::masked(|| self.send());
        self.budget.exhaust();
    }
}
