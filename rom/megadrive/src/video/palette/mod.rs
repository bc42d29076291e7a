//! The 64 colours. They are kept in work RAM and reach the chip only in the vertical blank, since a write at any
//! other time paints a stray dot.

mod color;
mod fade;

use core::ops::Range;

pub use color::Color;

use super::Video;
use super::state::Hook;
use crate::formats::Palette;
use crate::hw::{Memory, Source};

/// The built-in font's entry. The packer hands it out last.
pub(super) const FONT_COLOR: u8 = 15;

pub(super) struct Palettes {
    colors: [u16; 64],
    pub changed: bool,
    /// Set while the screen shows other colours than `colors`; it then does the uploading.
    fade: Hook,
}

impl Palettes {
    pub const ZERO: Self = Self { colors: [0; 64], changed: false, fade: None };

    pub fn start(&mut self) {
        self.colors[usize::from(FONT_COLOR)] = Color::WHITE.to_bits();
    }

    /// Has the colours sent again at the next commit.
    pub fn invalidate(&mut self) {
        self.changed = true;
    }
}

/// Returns whether a fade needs this in the next frame too.
#[inline(always)]
pub(super) fn queue_colors(video: &mut Video) -> bool {
    let state = video.state();
    if let Some(fade) = state.palettes.fade {
        fade(video);
    } else if state.palettes.changed {
        state.palettes.changed = false;
        state.queue.push_essential(Source::words(&state.palettes.colors), Memory::Color, 0, 2);
    }
    video.state().palettes.fade.is_some()
}

/// Colours are numbered from 0 to 63: 16 times the palette line, plus the entry. Entry 0 of each line is transparent.
/// These methods panic on a number past 63.
impl Video {
    /// A colour as the game set it, whatever a fade shows.
    #[track_caller]
    pub fn color(&self, index: u8) -> Color {
        Color::from_bits(self.peek().palettes.colors[usize::from(index)])
    }

    /// Sets one colour.
    #[track_caller]
    pub fn set_color(&mut self, index: u8, color: Color) {
        self.set_colors(index, &[color]);
    }

    /// Sets consecutive colours.
    #[track_caller]
    pub fn set_colors(&mut self, first: u8, colors: &[Color]) {
        let palettes = &mut self.state().palettes;
        for (slot, color) in palettes.colors[usize::from(first)..][..colors.len()].iter_mut().zip(colors) {
            *slot = color.to_bits();
        }
        palettes.changed = true;
    }

    /// Sets the colour behind everything, which is colour 0.
    pub fn set_backdrop(&mut self, color: Color) {
        self.set_color(0, color);
    }

    /// Moves each of these colours up one place, and the last to the front.
    #[track_caller]
    pub fn cycle_colors(&mut self, indices: Range<u8>) {
        let palettes = &mut self.state().palettes;
        let colors = &mut palettes.colors[usize::from(indices.start)..usize::from(indices.end)];
        if let Some(mut carried) = colors.last().copied() {
            colors.iter_mut().for_each(|color| core::mem::swap(color, &mut carried));
        }
        palettes.changed = true;
    }

    /// Sets the colours that an asset uses, and no others. Loading an asset does this already.
    pub fn load_palettes(&mut self, palettes: &[Palette]) {
        for palette in palettes {
            self.load_palette_into(palette, palette.line);
        }
    }

    /// Sets a palette's colours in another line than its own, for [`Sprite::set_palette`](super::Sprite::set_palette)
    /// and the like. Only the low two bits of `line` count.
    pub fn load_palette_into(&mut self, palette: &Palette, line: u8) {
        let palettes = &mut self.state().palettes;
        let mut used = palette.used;
        for (slot, &color) in palettes.colors[usize::from(line & 3) * 16..].iter_mut().zip(&palette.colors) {
            if used & 1 != 0 {
                *slot = Color::from_bits(color).to_bits();
            }
            used >>= 1;
        }
        palettes.changed = true;
    }
}
