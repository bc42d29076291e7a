//! Getting a streamed sprite's next frame into VRAM without its ever showing in part.
//!
//! A frame goes whole in one vblank if it can. One that no vblank holds goes over several, into a second
//! buffer, and the sprite changes buffers with the last part.

use super::Sprite;
use super::room::may_show;
use crate::formats::{self, SpriteSheet, Tiles};
use crate::hw::{self, Source};
use crate::video::handle::Video;
use crate::video::resources::dma::{MOST_STAGED_TILES, STAGING, transfer_cost};

/// Where a sprite's tiles are within its block.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Storage {
    /// The whole sheet is there.
    Shared,
    /// One frame is.
    Single,
    /// Its frame is in one half, and the next goes into the other.
    FirstHalf,
    SecondHalf,
}

/// Parts of raw frames are small, so as to fill each vblank. Those of packed frames are the codecs' blocks.
const RAW_PART: u16 = 16;
const PACKED_PART: u16 = (formats::BLOCK / 32) as u16;

const _: () = assert!(SpriteSheet::MOST_PACKED_TILES <= MOST_STAGED_TILES);

impl Sprite {
    /// The first tile of the frame that a streamed sprite shows.
    #[inline(always)]
    pub(super) fn buffer(&self) -> u16 {
        self.tiles.first() + if self.storage.get() == Storage::SecondHalf { self.tiles.count() / 2 } else { 0 }
    }

    /// Queues what it can of the wanted frame's tiles, if it is in sight. Once all will be there at the next commit, it is
    /// the frame shown.
    #[inline(never)]
    pub(super) fn upload(&self, video: &mut Video, x: i16, y: i16) {
        let state = video.peek();
        if !self.flip_of(self.wanted).entries.is_empty() && !may_show(self.flip_of(self.wanted), x, y) {
            return;
        }
        let (tiles, budget) = (&self.wanted.tiles, &state.queue.budget);
        if state.mode.blanked || tiles.count() == 0 {
            video.unpack_to(self.buffer(), core::slice::from_ref(tiles));
            self.parts_sent.set(0);
            return self.shown.set(Some(self.wanted));
        }
        let cost = transfer_cost(hw::plus_bank_switch(tiles.count() * 16), 1);
        // With one buffer, it is better that the maps wait.
        let fits = if self.storage.get() == Storage::Single {
            budget.can_ever_grant(cost)
        } else {
            cost <= budget.largest_claim()
        };
        let can_be_staged = tiles.uncompressed().is_some() || tiles.count() <= SpriteSheet::MOST_PACKED_TILES;
        if fits && can_be_staged && self.parts_sent.get() == 0 {
            if self.queue_tiles(video, tiles, 0, tiles.count(), self.buffer()) {
                self.shown.set(Some(self.wanted));
            }
        } else {
            self.upload_in_parts(video);
        }
    }

    /// A frame that has been begun is finished, or a quick animation would never show any.
    #[cold]
    fn upload_in_parts(&self, video: &mut Video) {
        if self.parts_sent.get() == 0 {
            self.arriving.set(self.frame());
        }
        let frame = self.sheet().frames[usize::from(self.arriving.get())].data;
        let (count, is_raw) = (frame.tiles.count(), frame.tiles.uncompressed().is_some());
        let part = if is_raw { RAW_PART } else { PACKED_PART };
        // The last packed part takes in as much as it can, which may save a vblank.
        let most_in_last = if is_raw { 0 } else { video.peek().queue.budget.largest_tiles().min(MOST_STAGED_TILES) };
        let (next, offset) = match self.storage.get() {
            Storage::FirstHalf => (Storage::SecondHalf, self.tiles.count() / 2),
            Storage::SecondHalf => (Storage::FirstHalf, 0),
            single => (single, 0),
        };
        let mut sent = u16::from(self.parts_sent.get()) * part;
        while sent < count {
            let tiles = if count - sent <= most_in_last { count - sent } else { part.min(count - sent) };
            if !self.queue_tiles(video, &frame.tiles, sent, tiles, self.tiles.first() + offset) {
                return;
            }
            sent += tiles;
            self.parts_sent.set(self.parts_sent.get() + 1);
            if next == Storage::Single {
                self.shown.set(None);
            }
        }
        self.parts_sent.set(0);
        self.storage.set(next);
        self.shown.set(Some(frame));
    }

    /// Claims and queues `count` of a frame's tiles from `first`, for the buffer that starts at a tile.
    fn queue_tiles(&self, video: &mut Video, tiles: &Tiles, first: u16, count: u16, buffer: u16) -> bool {
        let (state, staging) = video.state_with(&STAGING);
        let ready = Source::uncompressed(tiles);
        let staged_words = if ready.is_some() { 0 } else { count * 16 + 15 };
        let mut waits = self.waits.get();
        let granted = state.queue.claim_for_sprite(hw::plus_bank_switch(count * 16), staged_words, &mut waits);
        self.waits.set(waits);
        if granted {
            let source = if let Some(mut ready) = ready {
                ready.take(usize::from(first * 16));
                ready.take(usize::from(count * 16))
            } else {
                let staged = &mut staging.tiles()[state.queue.stage_tiles(count).into()..][..count.into()];
                let position = if first == 0 { 0 } else { self.position.get() };
                // SAFETY: a frame's parts come here in order, and each is a block or all the rest.
                self.position.set(unsafe { tiles.unpack_part(position, staged) });
                Source::tiles(staged)
            };
            state.queue.push(source, (buffer + first) * 32, 2);
        }
        granted
    }
}
