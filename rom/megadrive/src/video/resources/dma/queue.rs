//! The transfers of the next vblank.

use core::ops::Range;

use super::budget::KEPT_OPEN;
use super::slots::{self, SLOT, Slots};
use super::{Budget, KEPT_FOR_CELLS, STAGING_WORDS, WaitCount, transfer_cost};
use crate::hw::{self, Command, Memory, Source, Transfer};
use crate::video::chip::Mode;
use crate::video::handle::Video;

/// How far the slots and the staging may be filled, short of one slot for a transfer that has to be split.
#[derive(Clone, Copy)]
struct Room {
    slots: u16,
    staging: u16,
}

const ALL_ROOM: Room = Room { slots: slots::END - SLOT, staging: STAGING_WORDS };
/// What others may use while room for a redraw is held for those who have waited longest.
const SPARE_ROOM: Room = Room { slots: ALL_ROOM.slots - 44 * SLOT, staging: STAGING_WORDS - 22 * 44 };

/// What to call while the game's own uploads wait for a later frame. Being reached through a pointer, their code stays
/// out of games that queue none.
pub struct Backlog {
    /// Queues what it can of them.
    pub drain: fn(&mut Video),
    /// Forgets those to a stretch of VRAM that is being freed.
    pub cancel: fn(&mut Video, Range<u16>),
}

pub struct Queue {
    pub budget: Budget,
    /// Set when this frame needs more than the quickest ending: see `commit`.
    pub eventful: bool,
    /// What anyone may use in this frame and in the next. Whichever runs out is held back for a frame.
    room: Room,
    next_room: Room,
    /// `room.slots`, or 0 while there is a backlog.
    open_slots: u16,
    /// Words of the staging in use.
    staged: u16,
    /// Set while any of the game's uploads waits for a later frame.
    backlog: Option<&'static Backlog>,
    pub(super) slots: Slots,
}

impl Queue {
    pub const ZERO: Self = Self {
        budget: Budget::ZERO,
        eventful: false,
        room: Room { slots: 0, staging: 0 },
        next_room: Room { slots: 0, staging: 0 },
        open_slots: 0,
        staged: 0,
        backlog: None,
        slots: Slots::ZERO,
    };

    pub fn start(&mut self, mode: &Mode) {
        self.slots.start();
        self.budget.set_total(mode);
        self.budget.renew();
        (self.room, self.next_room, self.open_slots) = (ALL_ROOM, ALL_ROOM, ALL_ROOM.slots);
    }

    pub fn backlog(&self) -> Option<&'static Backlog> {
        self.backlog
    }

    pub fn set_backlog(&mut self, backlog: Option<&'static Backlog>) {
        self.backlog = backlog;
        self.open_slots = if backlog.is_some() { 0 } else { self.room.slots };
        self.eventful |= backlog.is_some();
    }

    #[inline(always)]
    fn fits(&self, room: Room, transfers: u16, staged_words: u16) -> bool {
        self.slots.end() + transfers * SLOT <= room.slots
            && (staged_words == 0 || self.staged + staged_words <= room.staging)
    }

    #[inline(always)]
    fn spend(&mut self, cost: u16) -> bool {
        self.budget.open.checked_sub(cost).map(|open| self.budget.open = open).is_some()
    }

    /// Asks to [`push`](Self::push) `transfers` of `words` in all, of which `staged_words` are to be staged.
    #[inline(always)]
    pub fn claim(&mut self, words: u16, transfers: u16, staged_words: u16, waits: &mut WaitCount) -> bool {
        waits.is_zero() && self.claim_open(words, transfers, staged_words)
            || self.claim_contested(transfer_cost(words, transfers), transfers, staged_words, 0, waits)
    }

    /// [`Self::claim`] for one transfer of a sprite's tiles. That can wait, and so leaves some time and staging to cells.
    #[inline(always)]
    pub fn claim_for_sprite(&mut self, words: u16, staged_words: u16, waits: &mut WaitCount) -> bool {
        let (kept_words, kept_time) =
            (if staged_words == 0 { 0 } else { KEPT_FOR_CELLS }, self.budget.open.min(KEPT_OPEN));
        self.budget.open -= kept_time;
        let is_granted = waits.is_zero() && self.claim_open(words, 1, staged_words + kept_words)
            || self.claim_contested(transfer_cost(words, 1), 1, staged_words, kept_words, waits);
        self.budget.open += kept_time;
        is_granted
    }

    /// Whether a claim would be granted in its turn.
    pub fn can_ever_grant(&self, words: u16, transfers: u16) -> bool {
        slots::FRONT + transfers * SLOT <= ALL_ROOM.slots && self.budget.can_ever_grant(transfer_cost(words, transfers))
    }

    /// The quick half of [`Self::claim`], which takes only from what is held for nobody. A refusal is not noted.
    #[inline(always)]
    pub fn claim_open(&mut self, words: u16, transfers: u16, staged_words: u16) -> bool {
        self.fits(self.room, transfers, staged_words) && self.spend(transfer_cost(words, transfers))
    }

    /// Whether [`Self::claim_open`] would grant claims of this cost in all.
    #[inline(always)]
    pub fn has_open(&self, cost: u16, transfers: u16, staged_words: u16) -> bool {
        self.fits(self.room, transfers, staged_words) && cost <= self.budget.open
    }

    /// Claims and pushes one transfer if nothing stands in its way, not even the backlog. A refusal is not noted.
    #[inline(always)]
    pub fn try_push(&mut self, source: Source<'_>, address: u16, step: u8) -> bool {
        self.try_push_with(source, || Command::dma(Memory::Vram, address), step)
    }

    /// [`Self::try_push`] for a caller that keeps its command ready.
    #[inline(always)]
    pub fn try_push_with(&mut self, source: Source<'_>, command: impl FnOnce() -> Command, step: u8) -> bool {
        let start = source.word_address() as u16;
        // Neither an empty source nor one that reaches the end of its 128 KiB block passes this.
        start.wrapping_add(source.len() as u16) > start
            && self.try_claim_slot(source.len()).map(|slot| slot.set(source, command(), step)).is_some()
    }

    /// The claim of [`Self::try_push`]. The caller must set the transfer.
    #[inline(always)]
    pub fn try_claim_slot(&mut self, words: usize) -> Option<&mut Transfer> {
        // SAFETY: it is only ever set to 0 or from the two constants. Saying so spares the push its own check.
        unsafe { core::hint::assert_unchecked(self.open_slots < slots::END) };
        if self.slots.end() >= self.open_slots {
            return None;
        }
        let left = isize::from(self.budget.open.wrapping_sub(transfer_cost(0, 1)) as i16) - words as isize;
        if left < 0 {
            core::hint::cold_path();
            return None;
        }
        self.budget.open = left as u16;
        Some(self.slots.push_back())
    }

    /// It is refused unless `kept` words of the staging stay free, or room was held back for it.
    #[cold]
    fn claim_contested(
        &mut self,
        cost: u16,
        transfers: u16,
        staged_words: u16,
        kept: u16,
        waits: &mut WaitCount,
    ) -> bool {
        self.eventful = true;
        let is_senior = self.budget.is_senior(*waits);
        let kept = if is_senior && self.room.staging + staged_words <= ALL_ROOM.staging { 0 } else { kept };
        if !self.fits(ALL_ROOM, transfers, 0) {
            self.next_room.slots = SPARE_ROOM.slots;
        }
        if self.staged + staged_words + kept > ALL_ROOM.staging {
            self.next_room.staging =
                self.next_room.staging.min(SPARE_ROOM.staging).min(ALL_ROOM.staging - staged_words);
        }
        let room = if is_senior { ALL_ROOM } else { self.room };
        let is_granted = self.budget.claim(cost, self.fits(room, transfers, staged_words + kept), waits);
        if is_granted && is_senior {
            // It takes from what was held back, and not from the others' room.
            self.room.staging = (self.room.staging + staged_words).min(ALL_ROOM.staging);
            self.room.slots = (self.room.slots + transfers * SLOT).min(ALL_ROOM.slots);
            self.set_backlog(self.backlog);
        }
        is_granted
    }

    /// Takes claimed words of the staging, and returns the first one's place.
    #[inline(always)]
    pub fn stage(&mut self, words: u16) -> u16 {
        self.staged += words;
        self.staged - words
    }

    pub fn staged_words(&self) -> u16 {
        self.staged
    }

    /// The addresses of the first and the last word of each transfer that waits for the vblank.
    pub fn targets(&self) -> impl Iterator<Item = (u16, u16)> {
        self.slots.waiting().iter().map(|transfer| (transfer.address(), transfer.last_address()))
    }

    /// [`Self::stage`] for whole tiles; it needs up to 15 words more than they hold.
    pub fn stage_tiles(&mut self, tiles: u16) -> u16 {
        self.staged = self.staged.next_multiple_of(16);
        self.stage(tiles * 16) / 16
    }

    /// Adds a transfer of at least one word to VRAM, which must have been claimed.
    #[inline(always)]
    pub fn push(&mut self, source: Source<'_>, address: u16, step: u8) {
        if source.crosses_block() {
            self.push_split(source, address, step);
        } else {
            self.slots.push_back().set(source, Command::dma(Memory::Vram, address), step);
        }
    }

    /// [`Self::push`] for a source in work RAM, which on the console no 128 KiB boundary crosses.
    #[inline(always)]
    pub fn push_staged(&mut self, source: Source<'_>, address: u16, step: u8) {
        if !hw::DMA_SPLITS_RAM {
            self.slots.push_back().set(source, Command::dma(Memory::Vram, address), step);
        } else {
            self.push(source, address, step);
        }
    }

    /// [`Self::push_staged`] with a step of 2, for a caller that has its command.
    #[inline(always)]
    pub fn push_staged_with(&mut self, source: Source<'_>, command: Command) {
        if !hw::DMA_SPLITS_RAM {
            self.slots.push_back().set(source, command, 2);
        } else {
            self.push(source, command.address(), 2);
        }
    }

    #[cold]
    fn push_split(&mut self, mut source: Source<'_>, address: u16, step: u8) {
        let front = source.take(source.left_in_block());
        self.slots.push_back().set(front, Command::dma(Memory::Vram, address), step);
        let address = address.wrapping_add((front.len() as u16).wrapping_mul(step.into()));
        self.slots.push_back().set(source, Command::dma(Memory::Vram, address), step);
    }

    /// Puts one of the tables in work RAM that need no claim ahead of all else.
    #[inline(always)]
    pub fn push_essential(&mut self, source: Source<'_>, memory: Memory, address: u16, step: u8) {
        self.push_essential_with(source, &Command::dma(memory, address), step);
    }

    /// [`Self::push_essential`] for a caller that keeps its command ready. No table crosses a 16 KiB boundary.
    #[inline(always)]
    pub fn push_essential_with(&mut self, mut source: Source<'_>, command: &Command, step: u8) {
        if hw::DMA_SPLITS_RAM && source.crosses_block() {
            let front = source.take(source.left_in_block());
            self.slots.push_front().set(source, command.plus(front.len() as u16 * u16::from(step)), step);
            source = front;
        }
        self.slots.push_front().set(source, *command, step);
    }

    /// [`Self::push_essential`] for a scroll table, which may be in ROM.
    #[inline(always)]
    pub fn push_table(&mut self, source: Source<'_>, address: u16, step: u8) {
        if source.crosses_block() {
            self.push_split_table(source, address, step);
        } else {
            self.slots.push_front().set(source, Command::dma(Memory::Vram, address), step);
        }
    }

    #[cold]
    #[inline(never)]
    fn push_split_table(&mut self, mut source: Source<'_>, address: u16, step: u8) {
        let front = source.take(source.left_in_block());
        self.slots.push_front().set(
            source,
            Command::dma(Memory::Vram, address + front.len() as u16 * u16::from(step)),
            step,
        );
        self.slots.push_front().set(front, Command::dma(Memory::Vram, address), step);
    }

    /// Sets the transfers aside for [`Self::send`], which must come before the next claim, and starts the next frame.
    #[inline(always)]
    pub fn close(&mut self) {
        self.slots.close();
        self.staged = 0;
        self.budget.renew();
    }

    /// Follows [`Self::close`] in an eventful frame.
    pub fn settle(&mut self) {
        self.eventful = self.budget.settle();
        self.room = core::mem::replace(&mut self.next_room, ALL_ROOM);
        self.set_backlog(self.backlog);
    }

    /// Interrupts must be masked.
    #[inline(always)]
    pub fn send(&self) {
        self.slots.send();
    }

    /// Sends what is queued, since the display is blanked. With no budget left, later uploads take their slow paths,
    /// which notice the blanking.
    #[cold]
    pub fn send_early(&mut self) {
        self.slots.close();
        hw::masked(|| self.send());
        self.budget.exhaust();
        (self.staged, self.eventful) = (0, true);
    }
}
