//! The 64 colours. They are kept in work RAM and reach CRAM only in the vblank, since a write at any
//! other time paints a stray dot.

pub(crate) mod fade;
pub(crate) mod mix;

use core::ops::Range;

use crate::formats::Palette;
use crate::global::global;
use crate::hw::{Memory, Source};
use crate::video::chip::Color;
use crate::video::handle::{Owned, Video};

/// The built-in font's entry. The packer hands it out last.
pub(crate) const FONT_COLOR: u8 = 15;

pub(crate) struct Palettes {
    colors: [u16; 64],
    pub changed: bool,
}

global! {
    pub(crate) static PALETTES: Owned<Palettes> = Owned::new(Palettes { colors: [0; 64], changed: false });
}

impl Palettes {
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
pub(crate) fn queue_colors(video: &mut Video) -> bool {
    let (state, palettes) = video.state_with(&PALETTES);
    if fade::is_active() {
        fade::advance(video);
    } else if palettes.changed {
        palettes.changed = false;
        state.queue.push_essential(Source::words(&palettes.colors), Memory::Cram, 0, 2);
    }
    fade::is_active()
}

/// At the next commit.
///
/// Colours are numbered from 0 to 63: 16 times the palette line, plus the entry. Entry 0 of each line is transparent.
/// These methods panic on a number past 63.
impl Video {
    /// A colour as the game set it, whatever a fade shows.
    #[doc(alias("PAL_getColor"))]
    #[track_caller]
    pub fn color(&self, index: u8) -> Color {
        Color::from_bits(self.peek_at(&PALETTES).colors[usize::from(index)])
    }

    /// Sets one colour.
    ///
    /// ```
    /// use megadrive::video::Color;
    ///
    /// # let (mut console, machine) = megadrive::testing::console();
    /// console.video.set_color(17, Color::new(7, 5, 0)); // Entry 1 of palette line 1.
    /// console.video.commit();
    /// # assert_eq!(machine.color(17), Color::new(7, 5, 0));
    /// ```
    #[doc(alias("PAL_setColor", "CRAM"))]
    #[track_caller]
    pub fn set_color(&mut self, index: u8, color: Color) {
        self.set_colors(index, &[color]);
    }

    /// Sets consecutive colours.
    ///
    /// ```
    /// # use megadrive::video::Color;
    /// # let (mut console, _) = megadrive::testing::console();
    /// # let video = &mut console.video;
    /// video.set_colors(17, &[Color::new(7, 5, 0), Color::WHITE]);
    /// assert_eq!(video.color(18), Color::WHITE);
    /// ```
    #[doc(alias("PAL_setColors", "PAL_setPalette"))]
    #[track_caller]
    pub fn set_colors(&mut self, first: u8, colors: &[Color]) {
        let palettes = self.part(&PALETTES);
        for (slot, color) in palettes.colors[usize::from(first)..][..colors.len()].iter_mut().zip(colors) {
            *slot = color.to_bits();
        }
        palettes.changed = true;
    }

    /// Sets the colour behind everything, which is colour 0.
    #[doc(alias("VDP_setBackgroundColor"))]
    pub fn set_backdrop(&mut self, color: Color) {
        self.set_color(0, color);
    }

    /// Moves each of these colours up one place, and the last to the front.
    ///
    /// ```
    /// # let (mut console, _) = megadrive::testing::console();
    /// # let video = &mut console.video;
    /// if video.frames_shown() % 8 == 0 {
    ///     video.cycle_colors(17..21);
    /// }
    /// ```
    #[track_caller]
    pub fn cycle_colors(&mut self, indices: Range<u8>) {
        let palettes = self.part(&PALETTES);
        let colors = &mut palettes.colors[usize::from(indices.start)..usize::from(indices.end)];
        if let Some(mut carried) = colors.last().copied() {
            colors.iter_mut().for_each(|color| core::mem::swap(color, &mut carried));
        }
        palettes.changed = true;
    }

    /// Sets the colours that an asset uses, and no others. Loading an asset does this already.
    ///
    /// ```
    /// # use megadrive::{formats::SpriteSheet, video::Video};
    /// fn end_flash(video: &mut Video, hero: &SpriteSheet) {
    ///     video.load_palettes(hero.palettes);
    /// }
    /// ```
    pub fn load_palettes(&mut self, palettes: &[Palette]) {
        for palette in palettes {
            self.load_palette_into(palette, palette.line);
        }
    }

    /// Sets a palette's colours in another line than its own, for [`Sprite::set_palette`](crate::video::Sprite::set_palette)
    /// and the like. Only the low two bits of `line` count.
    ///
    /// ```
    /// # use megadrive::{formats::Palette, video::{Sprite, Video}};
    /// fn dress_second_player(video: &mut Video, sprite: &mut Sprite, red: &Palette) {
    ///     video.load_palette_into(red, 3);
    ///     sprite.set_palette(Some(3));
    /// }
    /// ```
    pub fn load_palette_into(&mut self, palette: &Palette, line: u8) {
        let palettes = self.part(&PALETTES);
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
