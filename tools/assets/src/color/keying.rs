//! Decides which of a picture's pixels are transparent, and marks the rest with their palette entry if asked.
//!
//! With `keep_order`, a pixel's alpha is 128 plus its entry. Entries thus pass through cropping, flipping and
//! layering like any colour.

use super::ColorOptions;
use crate::error::{Error, Result};
use crate::manifest::Transparent;
use crate::picture::{Picture, Rgba, is_opaque};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    /// Sprites and glyphs, which are of little use without a transparent colour.
    Cutout,
    Scenery,
}

pub struct Keying<'a> {
    pub options: &'a ColorOptions,
    /// With `keep_order`, the palette of the first picture.
    pub palette: Vec<Rgba>,
}

/// The palette entry of a pixel that was marked with one.
pub fn entry(pixel: Rgba) -> u16 {
    u16::from(pixel[3] - 128)
}

impl<'a> Keying<'a> {
    pub fn new(options: &'a ColorOptions) -> Self {
        Keying { options, palette: Vec::new() }
    }

    pub fn apply(&mut self, picture: &mut Picture, purpose: Purpose) -> Result<()> {
        match picture {
            Picture::Indexed { palette, .. } => {
                if purpose == Purpose::Cutout
                    && self.options.transparent.is_none()
                    && palette.iter().all(|c| c[3] == 255)
                {
                    palette[0][3] = 0;
                }
                self.apply_to_palette(palette)
            }
            Picture::Direct(_) => {
                self.allow_direct()?;
                if let Some(Transparent::Color(color)) = self.options.transparent {
                    picture.clear_color(color);
                }
                Ok(())
            }
        }
    }

    /// Refuses the options that make sense only with a palette.
    pub fn allow_direct(&self) -> Result<()> {
        let key = match self.options.transparent {
            _ if self.options.keep_order => "keep_order",
            Some(Transparent::Entry(_)) => "transparent",
            _ => return Ok(()),
        };
        Err(Error::new(format!("`{key}` refers to a palette, and this picture has none"))
            .fix("save it with indexed colour, or remove the key"))
    }

    pub fn apply_to_palette(&mut self, palette: &mut [Rgba]) -> Result<()> {
        match self.options.transparent {
            Some(Transparent::Color(color)) => palette.iter_mut().filter(|c| c[..3] == color).for_each(|c| c[3] = 0),
            Some(Transparent::Entry(entry)) => {
                let cause = format!("`transparent` names entry {entry}, and the palette has {}", palette.len());
                palette.get_mut(usize::from(entry)).ok_or_else(|| Error::new(cause).fix("entries count from 0"))?[3] =
                    0;
            }
            Some(Transparent::Nothing) | None => {}
        }
        if self.options.keep_order {
            if self.palette.is_empty() {
                self.palette = palette.to_vec();
            }
            for (entry, color) in palette.iter_mut().enumerate() {
                color[3] = if entry % 16 != 0 && is_opaque(*color) { 128 + entry.min(127) as u8 } else { 0 };
            }
        }
        Ok(())
    }
}
