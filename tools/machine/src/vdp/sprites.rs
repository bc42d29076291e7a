//! The sprite list, and the sprites of one line. They are worked out even when nobody looks, for their flags.

use super::render::{Dot, Line, is_opaque};
use super::{SPRITE_ENTRIES, Vdp};
use crate::finding::{Alarms, Place, Rule};

const OVERFLOW: u16 = 0x40;
const COLLISION: u16 = 0x20;
const LINK: usize = 3;

pub struct Sprites {
    /// The chip's own copy of each entry's first four bytes: y, size and link.
    cache: [[u8; 4]; SPRITE_ENTRIES],
    /// The instruction that last wrote each link.
    writers: [Option<u32>; SPRITE_ENTRIES],
    /// The instruction under way.
    writer: u32,
    flags: u16,
    /// Whether the line above ran out of pixels.
    was_full: bool,
    /// Whether every line of this frame has been drawn, and for how many such frames the list has been broken.
    whole_frame: bool,
    broken_frames: u32,
}

impl Sprites {
    pub fn new(random: &mut fastrand::Rng) -> Self {
        let cache = std::array::from_fn(|_| random.u32(..).to_be_bytes());
        let writers = [None; SPRITE_ENTRIES];
        Self { cache, writers, writer: 0, flags: 0, was_full: false, whole_frame: false, broken_frames: 0 }
    }

    /// Follows a write at this offset from the table's start.
    #[inline]
    pub fn observe(&mut self, offset: usize, byte: u8) {
        if offset < SPRITE_ENTRIES * 8 && offset & 4 == 0 {
            self.cache[offset / 8][offset & 3] = byte;
            if offset & 3 == LINK {
                self.writers[offset / 8] = Some(self.writer);
            }
        }
    }

    pub fn take_flags(&mut self) -> u16 {
        std::mem::take(&mut self.flags)
    }

    fn link(&self, index: usize) -> usize {
        usize::from(self.cache[index][LINK] & 0x7F)
    }
}

impl Vdp {
    /// Names the instruction that writes to the ports next.
    pub fn set_writer(&mut self, pc: u32) {
        self.sprites.writer = pc;
    }

    pub(super) fn sprite_table(&self) -> usize {
        usize::from(self.registers[5] & if self.is_wide() { 0x7E } else { 0x7F }) << 9
    }

    /// Draws the sprites of the beam's line.
    pub(super) fn draw_sprites(&mut self, line: &mut Line) {
        let width = self.width();
        let (most_in_frame, most_in_line) = (width / 4, width / 16);
        let (mut index, mut count, mut pixels) = (0, 0, 0);
        let (mut may_mask, mut masked) = (self.sprites.was_full, false);
        let tallness = self.tallness();
        let y = self.tall_line() as u16 + (128 << tallness);
        for _ in 0..most_in_frame {
            let [y_high, y_low, size, _] = self.sprites.cache[index];
            let row = y.wrapping_sub(u16::from_be_bytes([y_high, y_low]) & ((512 << tallness) - 1));
            if row < (u16::from(size & 3) * 8 + 8) << tallness {
                if count == most_in_line {
                    self.sprites.flags |= OVERFLOW;
                    break;
                }
                count += 1;
                let entry = self.sprite_table() + index * 8;
                let x = self.word(entry + 6) & 0x1FF;
                (masked, may_mask) = (masked || x == 0 && may_mask, may_mask || x != 0);
                let columns = usize::from(size >> 2 & 3) + 1;
                if !masked {
                    let shown = columns.min(width.saturating_sub(pixels) / 8);
                    self.draw_sprite(line, x, usize::from(row), size, self.word(entry + 4), shown);
                }
                pixels += columns * 8;
            }
            index = self.sprites.link(index);
            if index == 0 || index >= most_in_frame {
                break;
            }
        }
        self.sprites.was_full = pixels >= width;
    }

    fn draw_sprite(&mut self, line: &mut Line, x: u16, row: usize, size: u8, cell: u16, shown_columns: usize) {
        let (columns, rows) = (usize::from(size >> 2 & 3) + 1, usize::from(size & 3) + 1);
        let down = row >> (3 + self.tallness());
        let tile_row = if cell & 0x1000 == 0 { down } else { rows - 1 - down };
        let line = &mut line[..self.width()];
        for column in 0..shown_columns {
            let tile_column = if cell & 0x800 == 0 { column } else { columns - 1 - column };
            let tile = cell.wrapping_add((tile_column * rows + tile_row) as u16) & 0x7FF;
            let dots: [Dot; 8] = self.cell_row(cell & 0xF800 | tile, row);
            let left = (usize::from(x) + column * 8).wrapping_sub(128);
            for (offset, dot) in dots.into_iter().enumerate().filter(|&(_, dot)| is_opaque(dot)) {
                match line.get_mut(left.wrapping_add(offset)) {
                    Some(earlier) if is_opaque(*earlier) => self.sprites.flags |= COLLISION,
                    Some(place) => *place = dot,
                    None => {}
                }
            }
        }
    }

    pub(super) fn note_blank_line(&mut self) {
        self.sprites.whole_frame = false;
    }

    /// At the end of a frame.
    pub(super) fn check_sprite_list(&mut self, alarms: &mut Alarms) {
        /// Start-up code may show a frame or two before it first writes the table.
        const GRACE: u32 = 3;
        let was_shown = std::mem::replace(&mut self.sprites.whole_frame, true);
        let Some((index, problem)) = self.sprite_list_problem().filter(|_| was_shown) else {
            self.sprites.broken_frames = 0;
            return;
        };
        self.sprites.broken_frames += 1;
        match self.sprites.writers[index] {
            Some(pc) => alarms.error(Rule::SpriteList, problem).place = Some(Place::M68k(pc)),
            None if self.sprites.broken_frames == GRACE => {
                let message = format!("the sprite list reaches entry {index}, which was never written");
                alarms.error(Rule::SpriteList, message);
            }
            None => {}
        }
    }

    fn sprite_list_problem(&self) -> Option<(usize, String)> {
        let (entries, mut index, mut seen) = (self.width() / 4, 0, 1u128);
        // After the last entry that the chip has time for, the link does not matter.
        for _ in 1..entries {
            match self.sprites.link(index) {
                _ if self.sprites.writers[index].is_none() => return Some((index, String::new())),
                0 => break,
                link if link >= entries => {
                    return Some((index, format!("sprite {index} links to {link}, in a table of {entries}")));
                }
                link if seen & 1 << link != 0 => {
                    return Some((index, format!("sprite {index} links back to {link}, so the list never ends")));
                }
                link => (index, seen) = (link, seen | 1 << link),
            }
        }
        None
    }
}
