//! Decides which of a picture's pixels are transparent, and marks the rest with their palette entry if asked.
//!
//! With `keep_order`, a pixel's alpha is 128 plus its entry. Entries thus pass through cropping, flipping and
//! layering like any colour.

use super::ColorOptions;
use super::layout::{ENTRY_BITS, Usage};
use crate::error::{Error, Result};
use crate::manifest::Transparent;
use crate::picture::{Picture, Rgba, is_opaque};

pub struct Keying<'a> {
    pub options: &'a ColorOptions,
    /// With `keep_order`, the palette of the first picture.
    pub palette: Vec<Rgba>,
    /// The colours of each palette line of the pictures that were laid out in lines.
    pub lines: Vec<Vec<Rgba>>,
    /// The entries that the first picture with no alpha had to lose, and the colour that its file shows for each.
    pub keys: Vec<(usize, Rgba)>,
    pub warnings: Vec<String>,
}

/// The palette entry of a pixel that was marked with one.
pub fn entry(pixel: Rgba) -> u16 {
    u16::from(pixel[3] - 128)
}

impl<'a> Keying<'a> {
    pub fn new(options: &'a ColorOptions) -> Self {
        Keying { options, palette: Vec::new(), lines: Vec::new(), keys: Vec::new(), warnings: Vec::new() }
    }

    pub fn apply(&mut self, picture: &mut Picture) -> Result<()> {
        let Picture::Indexed { width, indices, palette, has_priority_bits } = picture else {
            self.allow_direct()?;
            if let Some(Transparent::Color(color)) = self.options.transparent {
                picture.clear_color(color);
            }
            return Ok(());
        };
        let usage = Usage::new(*width, indices, palette);
        let is_opted_out = matches!(self.options.transparent, Some(Transparent::Nothing));
        let is_in_lines = usage.is_in_lines && (usage.is_mirrored || !is_opted_out);
        self.clear_named(palette)?;
        if self.options.transparent.is_none() {
            self.clear_keys(palette, &usage, is_in_lines);
        }
        if is_in_lines {
            *has_priority_bits = usage.entries().any(|index| index >= 0x80);
            self.fold_high_entries(palette, &usage);
            self.lines.extend(usage.lines(palette));
        }
        if self.options.keep_order && !is_opted_out && !self.options.indices_only {
            for key in usage.keys().filter(|&key| key != 0 && is_opaque(palette[key])) {
                self.warnings.push(format!(
                    "entry {key} is opaque in the file, but with `keep_order` it starts a palette line and is transparent"
                ));
            }
        }
        self.mark_entries(palette, if is_in_lines { ENTRY_BITS } else { 0xFF });
        Ok(())
    }

    /// Refuses the options that make sense only with a palette.
    pub fn allow_direct(&self) -> Result<()> {
        let key = match self.options.transparent {
            _ if self.options.indices_only => "indices_only",
            _ if self.options.keep_order => "keep_order",
            Some(Transparent::Entry(_)) => "transparent",
            _ => return Ok(()),
        };
        Err(Error::new(format!("`{key}` refers to a palette, and this picture has none"))
            .fix("save it with indexed colour, or remove the key"))
    }

    /// For an Aseprite file, which names its own transparent entry.
    pub fn apply_to_palette(&mut self, palette: &mut [Rgba]) -> Result<()> {
        self.clear_named(palette)?;
        self.mark_entries(palette, 0xFF);
        Ok(())
    }

    fn clear_named(&self, palette: &mut [Rgba]) -> Result<()> {
        match self.options.transparent {
            Some(Transparent::Color(color)) => palette.iter_mut().filter(|c| c[..3] == color).for_each(|c| c[3] = 0),
            Some(Transparent::Entry(entry)) => {
                let cause = format!("`transparent` names entry {entry}, and the palette has {}", palette.len());
                palette.get_mut(usize::from(entry)).ok_or_else(|| Error::new(cause).fix("entries count from 0"))?[3] =
                    0;
            }
            Some(Transparent::Nothing) | None => {}
        }
        Ok(())
    }

    /// Makes entry 0 transparent, and in art laid out in lines the first entry of each, unless alpha says otherwise.
    fn clear_keys(&mut self, palette: &mut [Rgba], usage: &Usage, is_in_lines: bool) {
        let (first, has_alpha) = (palette[0], palette.iter().any(|color| color[3] != 255));
        let keys: Vec<_> = usage.keys().filter(|&key| key == 0 || is_in_lines).map(|key| (key, palette[key])).collect();
        if has_alpha {
            // Editors give alpha to entry 0 alone, even where the artist has repeated its colour for each line.
            let repeats = keys.iter().filter(|(_, color)| !is_opaque(first) && color[..3] == first[..3]);
            repeats.filter(|_| usage.colors().any(|index| index > 16)).for_each(|&(key, _)| palette[key][3] = 0);
            return;
        }
        keys.iter().for_each(|&(key, _)| palette[key][3] = 0);
        if self.keys.is_empty() {
            self.keys = keys;
        }
    }

    /// Gives each entry past 63 the colour that the console shows for it.
    fn fold_high_entries(&mut self, palette: &mut [Rgba], usage: &Usage) {
        if !usage.is_mirrored && !self.options.indices_only {
            self.warnings.push(
                "entries from 128 up give priority, and show the colours of the entries 128 lower, which differ from \
                 theirs; `transparent = \"none\"` reads it as an ordinary picture"
                    .into(),
            );
        }
        for index in usage.entries().filter(|&index| index > ENTRY_BITS) {
            if is_opaque(palette[index]) {
                palette[index] = palette[index & ENTRY_BITS];
            }
        }
    }

    /// An opaque entry 0 stays opaque here, so that inking can refuse it at its place.
    fn mark_entries(&mut self, palette: &mut [Rgba], entry_bits: usize) {
        let ColorOptions { keep_order, indices_only, transparent, .. } = *self.options;
        if !keep_order {
            return;
        }
        if self.palette.is_empty() {
            self.palette = palette.iter().copied().take(ENTRY_BITS + 1).collect();
        }
        let is_opted_out = matches!(transparent, Some(Transparent::Nothing));
        for (index, color) in palette.iter_mut().enumerate() {
            let is_key = index % 16 == 0 && (indices_only || index != 0 && !is_opted_out);
            color[3] = if is_opaque(*color) && !is_key { 128 + (index & entry_bits).min(127) as u8 } else { 0 };
        }
    }
}
