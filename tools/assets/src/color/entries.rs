//! Inks a drawing whose palette entries are given, by its own file or by a named palette.

use std::collections::{BTreeMap, BTreeSet};

use super::ink::{Inker, hex};
use super::keying::entry;
use super::{BLANK, Color, FixedLine, Ink, InkSet, InkTile, LINES, Need, reduce};
use crate::error::{Error, Result};

impl Inker<'_> {
    /// The picture's own entries are kept.
    pub fn by_entry(&self) -> Result<(Vec<InkTile>, Need)> {
        let mut colors: Vec<_> = self.keying.palette.iter().map(|&color| self.ramp().color(color)).collect();
        let (mut drawn, options) = (BTreeMap::new(), self.keying.options);
        let key = if options.indices_only { "indices_only" } else { "keep_order" };
        for (unit, pixel) in self.opaque_pixels() {
            let (entry, color) = (usize::from(entry(pixel)), self.ramp().color(pixel));
            if entry >= LINES * 16 {
                let cause = "it uses a palette entry past 63".into();
                return Err(self.fault(&[unit], cause, &format!("use entries 0 to 63, or remove `{key}`")));
            }
            if entry % 16 == 0 {
                let cause = format!(
                    "it has opaque pixels in palette entry {entry}, which `keep_order` keeps and the console always \
                     shows as transparent"
                );
                let fix =
                    format!("draw them with another entry, drop them with `transparent = {entry}`, or remove `{key}`");
                return Err(self.fault(&[unit], cause, &fix));
            }
            if options.palette.as_ref().is_some_and(|palette| entry % 16 >= palette.len()) {
                let cause = format!("it uses entry {}, and its `palette` ends before that", entry % 16);
                return Err(self.fault(&[unit], cause, "add colours to the palette"));
            }
            if *drawn.entry(entry).or_insert(color) != color && !options.indices_only {
                let cause = format!("palette entry {entry} has another colour here than elsewhere");
                return Err(self.fault(&[unit], cause, "give the pictures one palette, or remove `keep_order`"));
            }
            colors.resize(colors.len().max(entry + 1), Color::default());
            colors[entry] = color;
        }
        let tiles = self.map(entry);
        let sets = self.sets(&tiles);
        let lines_of = |set: &InkSet| set.iter().map(|entry| entry / 16).collect::<BTreeSet<_>>();
        let mixed: Vec<_> = (0..sets.len()).filter(|&unit| lines_of(&sets[unit]).len() > 1).collect();
        if !mixed.is_empty() {
            let cause = "it mixes entries from different rows of 16, and can use only one palette line".into();
            return Err(self.fault(&mixed, cause, &format!("redraw it from one row, or remove `{key}`")));
        }

        let rows = lines_of(&InkSet::union_of(&sets));
        let (first, last) = (rows.first().copied().unwrap_or(0), rows.last().copied().unwrap_or(0));
        if let Some(palette) = &options.palette {
            if first != last {
                let cause = format!("it uses {} palette lines, and a named palette is one", rows.len());
                return Err(Error::new(cause).fix("give the first of its lines with `line`, in place of `palette`"));
            }
            return Ok((self.map(|pixel| entry(pixel) % 16), Need::named(palette, None)));
        }
        let first_line = options.line.map(u16::from).or((last > 0).then_some(first));
        if first_line.is_some_and(|line| usize::from(line + last - first) >= LINES) {
            let cause = format!("its palette spans {} lines, which do not fit from that `line` on", last - first + 1);
            return Err(Error::new(cause).fix("lower or remove `line`"));
        }
        let fixed = |row: u16| FixedLine {
            line: first_line.map(|line| (line + row - first) as u8),
            first_ink: row * 16,
            colors: colors.iter().skip(usize::from(row) * 16).take(16).copied().collect(),
            is_borrowed: options.indices_only,
        };
        Ok((tiles, Need::Fixed(rows.into_iter().map(fixed).collect())))
    }

    /// The entries of a named palette are used.
    pub fn by_palette(&self, palette: &[Color]) -> Result<(Vec<InkTile>, Need)> {
        let options = self.keying.options;
        let entry = |color: Color| (1..palette.len()).find(|&entry| palette[entry] == color).map(|entry| entry as Ink);
        let tiles = if options.reduce.is_some() && palette.len() > 1 {
            let colors = palette[1..].iter().map(|color| color.0).collect();
            let tiles = reduce::redraw(self.drawing, &[colors], self.ramp(), options.dither);
            let entry = |ink| if ink == BLANK { BLANK } else { entry(Color(ink)).unwrap_or(BLANK) };
            tiles.iter().map(|tile| tile.map(|row| row.map(entry))).collect()
        } else if let Some((unit, pixel)) = self.opaque_pixels().find(|(_, p)| entry(self.ramp().color(*p)).is_none()) {
            let cause = format!("the colour {} is not among entries 1 to 15 of its `palette`", hex(pixel));
            return Err(self.fault(
                &[unit],
                cause,
                "add the colour to the palette, use the picture's indices with `indices_only = true`, or take the \
                       nearest colours with `reduce = 15`",
            ));
        } else {
            self.map(|pixel| entry(self.ramp().color(pixel)).unwrap_or(BLANK))
        };
        Ok((tiles, Need::named(palette, None)))
    }
}
