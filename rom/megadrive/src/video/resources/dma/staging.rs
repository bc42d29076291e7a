//! Where cells and unpacked tiles wait for the vblank. The queue shares it out.

use super::{Queue, STAGING_WORDS};
use crate::formats::Tile;
use crate::global::global;
use crate::video::handle::Owned;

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

    /// Takes `N` blocks of four words, which must have been claimed.
    #[inline(always)]
    pub fn take<const N: usize>(&mut self, queue: &mut Queue) -> &mut [[u16; 4]; N] {
        let first = queue.stage(N as u16 * 4);
        assert!(first <= STAGING_WORDS - N as u16 * 4, "a transfer was not claimed");
        // SAFETY: those words were just checked to be within the staging.
        unsafe { &mut *self.words().as_mut_ptr().add(first.into()).cast() }
    }

    pub fn tiles(&mut self) -> &mut [Tile] {
        &mut self.0
    }
}
