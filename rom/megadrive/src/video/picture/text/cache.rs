//! The glyphs of a large font that are in VRAM.
//!
//! Text goes when anything overwrites its cells, which the font is not told of. So a full cache reads back the cells
//! that its text may be in, and frees every glyph that none of them shows.

use crate::formats::Font;
use crate::hw::{self, Command, Memory};
use crate::video::chip::direct::{Pace, bursts};
use crate::video::chip::{Plane, TileCell};
use crate::video::handle::Video;
use crate::video::resources::dma::STAGING;
use crate::video::resources::{TileBlock, vram};

const MOST_SLOTS: usize = 128;
const FREE: u16 = u16::MAX;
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
    /// The glyph in each slot, starting with the stand-in.
    glyphs: heapless::Vec<u16, MOST_SLOTS, u8>,
    written: [Written; 3],
    /// Those of text that is being queued, and is not in the staging yet.
    held: Slots,
    /// Being reached through a pointer, the staging stays out of games that queue no text.
    staged_words: Option<fn(&mut Video) -> &[u16]>,
}

impl Cache {
    pub fn new(font: &Font) -> Self {
        let glyphs = heapless::Vec::from_array([font.stand_in]);
        Self { glyphs, written: Default::default(), held: Slots::default(), staged_words: None }
    }

    pub fn clear(&mut self) {
        self.glyphs.truncate(1);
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

    /// The slot of a glyph that is about to be drawn at a place. With no room for it, that is the stand-in's.
    pub fn slot(
        &mut self,
        video: &mut Video,
        font: &Font,
        tiles: &TileBlock,
        glyph: u16,
        place: (Plane, u16, u16),
    ) -> u16 {
        let slot = self.position(glyph).or_else(|| {
            let slot = self.vacancy(font).or_else(|| {
                self.free_unseen(video, font, tiles);
                self.position(FREE)
            })?;
            self.glyphs[usize::from(slot)] = glyph;
            video.write_tiles(tiles, slot * font.columns * font.rows, font.glyph_tiles(glyph));
            Some(slot)
        });
        let (plane, column, row) = place;
        let eighth = video.peek().mode.table(plane).columns() / 8;
        self.written[plane as usize].rows[usize::from(row % 32)] |= 1 << ((column >> eighth.trailing_zeros()) % 8);
        slot.unwrap_or(0)
    }

    fn position(&self, glyph: u16) -> Option<u16> {
        self.glyphs.iter().position(|&cached| cached == glyph).map(|slot| slot as u16)
    }

    fn vacancy(&mut self, font: &Font) -> Option<u16> {
        let grows = self.glyphs.len() < usize::from(font.cached_glyphs) && self.glyphs.push(FREE).is_ok();
        if grows { Some(self.glyphs.len() as u16 - 1) } else { self.position(FREE) }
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
            let eighth = table.columns() / 8;
            for (first_row, parts) in (0..).zip(&mut written.rows).filter(|(_, parts)| **parts != 0) {
                for part in 0..8 {
                    if *parts & 1 << part == 0 {
                        continue;
                    }
                    let read_row = |row| read(table.cell_address(part * eighth, row), eighth, &mut note);
                    if (first_row..table.rows()).step_by(32).map(read_row).filter(|&has_text| has_text).count() == 0
                        && !may_return
                    {
                        *parts &= !(1 << part);
                    }
                }
            }
        }
        (0..)
            .zip(&mut self.glyphs)
            .skip(1)
            .filter(|(slot, _)| !seen.contains(*slot))
            .for_each(|(_, glyph)| *glyph = FREE);
    }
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
