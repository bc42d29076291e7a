//! Where cells and unpacked tiles wait for the vertical blank. The queue shares it out.

use crate::formats::Tile;
use crate::global::global;
use crate::video::state::Owned;

/// Enough to redraw one plane while the other scrolls.
pub const STAGING_WORDS: u16 = 1536;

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
