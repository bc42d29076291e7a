//! Transfers whose cost is known only once they have all been listed.

use super::Queue;
use super::slots::SLOT;
use crate::hw::{self, Command, Memory, Source};
use crate::video::chip::direct::write_now;

/// Transfers to VRAM that lie past the queue's end, and come to nothing unless they are claimed and
/// [accepted](Queue::accept). Nothing else may be pushed meanwhile. Those that find no slot are only counted.
#[derive(Clone, Copy)]
pub struct Draft {
    end: u16,
    words: u16,
}

impl Draft {
    /// One that writes each transfer at once.
    pub const AT_ONCE: Self = Self { end: 0u16.wrapping_sub(SLOT), words: 0 };

    pub fn is_empty(self) -> bool {
        self.words == 0
    }
}

impl Queue {
    #[inline(always)]
    pub fn draft(&self) -> Draft {
        Draft { end: self.slots.end(), words: 0 }
    }

    /// Adds a transfer of at least one word.
    #[inline(always)]
    pub fn add_to(&mut self, draft: Draft, source: Source<'_>, address: u16) -> Draft {
        let Some(slot) = self.slots.ahead(draft.end).filter(|_| !source.crosses_block()) else {
            return self.add_unusual(draft, source, address);
        };
        slot.set(source, Command::dma(Memory::Vram, address), 2);
        Draft { end: draft.end + SLOT, words: draft.words + source.len() as u16 }
    }

    #[cold]
    #[inline(never)]
    fn add_unusual(&mut self, mut draft: Draft, mut source: Source<'_>, mut address: u16) -> Draft {
        if draft.end == Draft::AT_ONCE.end {
            write_now(source, address, 2);
            return draft;
        }
        while source.len() != 0 {
            let part = source.take(source.left_in_block());
            if let Some(slot) = self.slots.ahead(draft.end) {
                slot.set(part, Command::dma(Memory::Vram, address), 2);
            }
            address = address.wrapping_add(part.len() as u16 * 2);
            draft = Draft { end: draft.end + SLOT, words: draft.words + part.len() as u16 };
        }
        draft
    }

    /// The words and the transfers to claim for a draft whose sources may lie in banks.
    #[inline(always)]
    pub fn needs_of(&self, draft: Draft) -> (u16, u16) {
        let transfers = (draft.end - self.slots.end()) / SLOT;
        (draft.words + transfers * hw::plus_bank_switch(0), transfers)
    }

    #[inline(always)]
    pub fn accept(&mut self, draft: Draft) {
        self.slots.extend_to(draft.end);
    }
}
