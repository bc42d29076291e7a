//! The glyphs of a large font that are in VRAM.
//!
//! Text goes when anything overwrites its cells, which the font is not told of. So a full cache reads back the cells
//! that its text may be in, and frees every glyph that none of them shows.

use crate::formats::Font;
use crate::hw::{self, Command, Memory};
use crate::video::chip::direct::{Pace, bursts};
use crate::video::chip::{Nametable, Plane, TileCell};
use crate::video::handle::Video;
use crate::video::resources::dma::STAGING;
use crate::video::resources::{TileBlock, vram};

const MOST_SLOTS: usize = 128;
/// Slots are found through this many chains, chosen by the low bits of their glyphs.
const CHAINS: usize = 64;
/// It ends a chain. The stand-in has this slot, and is in none.
const END: u8 = 0;
const PLANES: [Plane; 3] = [Plane::A, Plane::B, Plane::Window];

/// A bit for each slot.
#[derive(Clone, Copy, Debug, Default)]
struct Slots([u8; MOST_SLOTS / 8]);

impl Slots {
    fn insert(&mut self, slot: u16) {
        self.0[usize::from(slot) % MOST_SLOTS / 8] |= 1 << (slot % 8);
    }

    fn contains(&self, slot: u16) -> bool {
        self.0[usize::from(slot) % MOST_SLOTS / 8] & 1 << (slot % 8) != 0
    }
}

/// Where in a plane the top left cells of glyphs may be.
#[derive(Clone, Copy, Debug, Default)]
struct Written {
    /// For each row, counted modulo 32, a bit for each eighth of it.
    rows: [u8; 32],
}

#[derive(Debug)]
pub(super) struct Cache {
    /// The glyph in each slot that has been used, starting with the stand-in.
    glyphs: heapless::Vec<u16, MOST_SLOTS, u8>,
    /// The first slot of each chain, and of the chain of free slots; and the one that follows each slot.
    chains: [u8; CHAINS],
    first_free: u8,
    next: [u8; MOST_SLOTS],
    written: [Written; 3],
    /// Those of text that is being queued, and is not in the staging yet.
    held: Slots,
    /// Being reached through a pointer, the staging stays out of games that queue no text.
    staged_words: Option<fn(&mut Video) -> &[u16]>,
}

impl Cache {
    pub fn new(font: &Font) -> Self {
        let glyphs = heapless::Vec::from_array([font.stand_in]);
        Self {
            glyphs,
            chains: [END; CHAINS],
            first_free: END,
            next: [END; MOST_SLOTS],
            written: Default::default(),
            held: Slots::default(),
            staged_words: None,
        }
    }

    pub fn clear(&mut self) {
        self.glyphs.truncate(1);
        (self.chains, self.first_free) = ([END; CHAINS], END);
    }

    /// Follows the queueing of some text.
    pub fn note_queued(&mut self) {
        self.held = Slots::default();
        self.staged_words = Some(|video| {
            let (state, staging) = video.state_with(&STAGING);
            &staging.words()[..state.queue.staged_words().into()]
        });
    }

    /// Keeps a slot until its cells are queued.
    pub fn hold(&mut self, slot: u16) {
        self.held.insert(slot);
    }

    /// The slot of a glyph, which is loaded if need be. With no room for it even after freeing those that have gone,
    /// that is the stand-in's. It is `None` only if there is no room and it may not free any.
    #[inline(always)]
    pub fn slot(
        &mut self,
        video: &mut Video,
        font: &Font,
        tiles: &TileBlock,
        glyph: u16,
        may_free: bool,
    ) -> Option<u16> {
        let mut slot = self.chains[usize::from(glyph) % CHAINS];
        while slot != END {
            if self.glyphs[usize::from(slot)] == glyph {
                return Some(slot.into());
            }
            slot = self.next[usize::from(slot) % MOST_SLOTS];
        }
        if glyph == font.stand_in { Some(0) } else { self.load(video, font, tiles, glyph, may_free) }
    }

    #[inline(never)]
    fn load(&mut self, video: &mut Video, font: &Font, tiles: &TileBlock, glyph: u16, may_free: bool) -> Option<u16> {
        let grows = self.glyphs.len() < usize::from(font.cached_glyphs) && self.glyphs.push(glyph).is_ok();
        let slot = if grows {
            self.glyphs.len() as u8 - 1
        } else {
            if self.first_free == END {
                may_free.then(|| self.free_unseen(video, font, tiles))?;
            }
            let slot = self.first_free;
            if slot == END {
                return Some(0);
            }
            (self.first_free, self.glyphs[usize::from(slot)]) = (self.next[usize::from(slot)], glyph);
            slot
        };
        self.next[usize::from(slot)] = core::mem::replace(&mut self.chains[usize::from(glyph) % CHAINS], slot);
        video.write_tiles(tiles, u16::from(slot) * font.columns * font.rows, font.glyph_tiles(glyph));
        Some(slot.into())
    }

    /// Notes that glyphs start in some of the `columns` from a place, which are at least one.
    pub fn note_place(&mut self, video: &Video, (plane, column, row): (Plane, u16, u16), columns: u16) {
        // An eighth of 32, 64 or 128 columns is this power of two.
        let shift = 2 + video.peek().mode.table(plane).columns() / 64;
        let further = (((column & ((1 << shift) - 1)) + columns - 1) >> shift).min(7);
        let eighths = (u8::MAX >> (7 - further)).rotate_left(u32::from(column >> shift) % 8);
        self.written[plane as usize].rows[usize::from(row % 32)] |= eighths;
    }

    #[cold]
    fn free_unseen(&mut self, video: &mut Video, font: &Font, tiles: &TileBlock) {
        let (mut seen, size) = (self.held, font.columns * font.rows);
        let mut note = |word: u16| {
            let tile = TileCell::from_bits(word).tile().wrapping_sub(tiles.first());
            if tile < tiles.count() {
                seen.insert(tile / size);
            }
            tile < tiles.count()
        };
        // Cells that are queued or under a panel are out of their plane for now, and so their places are kept.
        let mut may_return = false;
        if let Some(staged_words) = self.staged_words {
            staged_words(video).iter().for_each(|&word| may_return |= note(word));
        }
        for bytes in vram::blocks_of_cells() {
            may_return |= read(bytes.start, (bytes.end - bytes.start) / 2, &mut note);
        }
        may_return |= self.held.0 != Slots::default().0;
        for (plane, written) in PLANES.into_iter().zip(&mut self.written) {
            let table = *video.peek().mode.table(plane);
            for (first_row, parts) in (0..).zip(&mut written.rows) {
                if *parts != 0 {
                    let with_text = read_eighths(&table, first_row, *parts, &mut note);
                    *parts = if may_return { *parts } else { with_text };
                }
            }
        }
        self.chains = [END; CHAINS];
        for ((slot, &glyph), next) in (1..).zip(&self.glyphs[1..]).zip(&mut self.next[1..]) {
            let is_seen = seen.contains(slot.into());
            let first = if is_seen { &mut self.chains[usize::from(glyph) % CHAINS] } else { &mut self.first_free };
            *next = core::mem::replace(first, slot);
        }
    }
}

/// [`read`] for some eighths of every 32nd row. It gives those in which `note` accepted any.
#[inline(never)]
fn read_eighths(table: &Nametable, first_row: u16, parts: u8, note: &mut impl FnMut(u16) -> bool) -> u8 {
    let (eighth, mut accepted) = (table.columns() / 8, 0);
    for part in (0..8).filter(|part| parts & 1 << part != 0) {
        for row in (first_row..table.rows()).step_by(32) {
            accepted |= u8::from(read(table.cell_address(part * eighth, row), eighth, note)) << part;
        }
    }
    accepted
}

/// Shows words of VRAM to `note`, and says whether it accepted any.
fn read(address: u16, words: u16, note: &mut impl FnMut(u16) -> bool) -> bool {
    let (mut any, mut part) = (false, [0; 16]);
    for first in (0..words).step_by(part.len()) {
        let part = &mut part[..usize::from(words - first).min(16)];
        bursts(part.len() as u16, Pace::Cpu, |offset, count| {
            hw::write_command(Command::read(Memory::Vram, address + (first + offset) * 2));
            part[offset.into()..][..count.into()].fill_with(hw::read_data);
        });
        part.iter().for_each(|&word| any |= note(word));
    }
    any
}
