//! Tiles that are drawn straight into the staging, as the strips of `formats::glyphs`.

use crate::hw::Source;
use crate::video::handle::Video;
use crate::video::resources::dma::STAGING;

/// A line of 16 pixels across the whole screen.
pub(crate) const MOST_STRIP_WORDS: u16 = 40 * 32;

impl Video {
    /// Has `draw` fill `words` of even strips and then odd ones, and queues them as the tiles from `first_tile` on. If
    /// the next vblank is full, it waits for that one to pass.
    #[inline(always)]
    pub(crate) fn queue_strips(&mut self, first_tile: u16, words: u16, draw: impl FnOnce(&mut [u16])) {
        let is_claimed = self.claim_strips(words) || self.claim_strips_later(words);
        let (state, staging) = self.state_with(&STAGING);
        let strips = &mut staging.words()[state.queue.stage(words).into()..][..words.into()];
        draw(strips);
        let (even, odd) = strips.split_at(strips.len() / 2);
        state.queue.push_staged(Source::words(even), first_tile * 32, 4);
        state.queue.push_staged(Source::words(odd), first_tile * 32 + 2, 4);
        if !is_claimed {
            self.send_early();
        }
    }

    #[inline(always)]
    fn claim_strips(&mut self, words: u16) -> bool {
        self.state().queue.claim_open(words, 2, words)
    }

    /// It leaves the queue empty, so that strips that no vblank has time for can be sent at once.
    #[cold]
    fn claim_strips_later(&mut self, words: u16) -> bool {
        self.send_in_next_vblank();
        self.claim_strips(words)
    }
}
