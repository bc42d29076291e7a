//! Turns true-colour tiles into tiles of console colours, and finds what they need of the palette lines.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::fit::{Bin, fit, maximal};
use super::keying::{Keying, entry};
use super::{BLANK, Color, FixedLine, Ink, InkSet, LINE_COLORS, LINES, Need, Ramp, reduce};
use crate::error::{Error, Result};
use crate::picture::{Area, Canvas, Rgba, is_opaque};

pub type RgbaTile = [[Rgba; 8]; 8];
pub type InkTile = [[Ink; 8]; 8];

/// A flat picture with more colours than colour memory was not made for the console.
const SOURCE_COLORS: usize = 64;
const REDUCE_FIX: &str = "use fewer colours there, or let the packer choose with `reduce = 15` (up to 60; `--reduce` \
                          on the command line)";

/// Tiles that must share a palette line: a cell with its animation, a hardware sprite, a font.
pub struct Unit {
    pub tiles: Range<usize>,
    /// Where it first appears in the original.
    pub place: Area,
}

pub struct Drawing {
    pub tiles: Vec<RgbaTile>,
    pub units: Vec<Unit>,
    /// What messages call a unit.
    pub noun: &'static str,
}

/// The picture that a drawing was cut from.
pub struct Original<'a> {
    pub width: usize,
    pub height: usize,
    pub pixel: &'a dyn Fn(usize, usize) -> Rgba,
    /// Whether it was read as it is, and not blended from layers.
    pub is_flat: bool,
}

#[derive(Serialize, Deserialize)]
pub struct Art {
    tiles: Vec<InkTile>,
    units: Vec<Range<usize>>,
    pub need: Need,
}

impl Art {
    pub fn unit(&self, index: usize) -> &[InkTile] {
        &self.tiles[self.units[index].clone()]
    }

    pub fn unit_count(&self) -> usize {
        self.units.len()
    }
}

impl Drawing {
    pub fn new(noun: &'static str) -> Drawing {
        Drawing { tiles: Vec::new(), units: Vec::new(), noun }
    }

    /// Adds a unit and returns its number.
    pub fn push(&mut self, tiles: impl IntoIterator<Item = RgbaTile>, place: Area) -> usize {
        let start = self.tiles.len();
        self.tiles.extend(tiles);
        self.units.push(Unit { tiles: start..self.tiles.len(), place });
        self.units.len() - 1
    }

    pub fn pixels(&self, unit: &Unit) -> &[Rgba] {
        self.tiles[unit.tiles.clone()].as_flattened().as_flattened()
    }

    pub fn ink(&self, keying: &Keying, original: &Original, warnings: &mut Vec<String>) -> Result<Art> {
        let inker = Inker { drawing: self, original, keying };
        let options = keying.options;
        let (tiles, need) = if options.keep_order {
            inker.by_entry()?
        } else if let Some(palette) = &options.palette {
            inker.by_palette(palette)?
        } else {
            inker.by_color()?
        };
        if !options.keep_order {
            warnings.extend(inker.partial_alpha());
            warnings.extend(options.reduce.is_none().then(|| inker.merged_colors()).flatten());
        }
        Ok(Art { tiles, units: self.units.iter().map(|unit| unit.tiles.clone()).collect(), need })
    }
}

struct Inker<'a> {
    drawing: &'a Drawing,
    original: &'a Original<'a>,
    keying: &'a Keying<'a>,
}

impl Inker<'_> {
    fn ramp(&self) -> Ramp {
        self.keying.options.ramp
    }

    fn map(&self, ink: impl Fn(Rgba) -> Ink) -> Vec<InkTile> {
        let ink = |pixel| if is_opaque(pixel) { ink(pixel) } else { BLANK };
        self.drawing.tiles.iter().map(|tile| tile.map(|row| row.map(ink))).collect()
    }

    fn sets(&self, tiles: &[InkTile]) -> Vec<InkSet> {
        let inks = |unit: &Unit| tiles[unit.tiles.clone()].as_flattened().as_flattened().iter().copied().collect();
        self.drawing.units.iter().map(inks).collect()
    }

    /// Each opaque pixel, with the number of its unit.
    fn opaque_pixels(&self) -> impl Iterator<Item = (usize, Rgba)> {
        let units = self.drawing.units.iter().enumerate();
        units
            .flat_map(|(index, unit)| self.drawing.pixels(unit).iter().map(move |&p| (index, p)))
            .filter(|(_, p)| is_opaque(*p))
    }

    /// An error about the first of `units`, with a picture that marks them all.
    fn fault(&self, units: &[usize], cause: String, fix: &str) -> Error {
        const WINDOW: usize = 2048;
        let Original { width, height, pixel, .. } = *self.original;
        let first = self.drawing.units[units[0]].place;
        let start = |at: usize, len: usize| at.saturating_sub(WINDOW / 2).min(len.saturating_sub(WINDOW));
        let (left, top) = (start(first.x, width), start(first.y, height));
        let mut picture = Canvas::from_fn(width.min(WINDOW), height.min(WINDOW), |x, y| pixel(left + x, top + y));
        if self.keying.options.keep_order {
            picture.pixels.iter_mut().filter(|pixel| is_opaque(**pixel)).for_each(|pixel| pixel[3] = 255);
        }
        for place in units.iter().map(|&unit| self.drawing.units[unit].place) {
            if (left..left + picture.width).contains(&place.x) && (top..top + picture.height).contains(&place.y) {
                picture.outline(Area { x: place.x - left, y: place.y - top, ..place }, [255, 0, 255, 255]);
            }
        }
        let place = format!("the {}x{} {} at ({}, {})", first.width, first.height, self.drawing.noun, first.x, first.y);
        let error = Error::new(cause).at(place).fix(fix).with_marked_picture(picture);
        if units.len() > 1 { error.note(format!("{} more have the same fault", units.len() - 1)) } else { error }
    }

    /// The packer chooses the entries.
    fn by_color(&self) -> Result<(Vec<InkTile>, Need)> {
        let options = self.keying.options;
        let mut tiles = self.map(|pixel| self.ramp().color(pixel).0);
        let most_lines = if options.line.is_some() { 1 } else { LINES };
        let mut sets = self.sets(&tiles);
        let groups = match options.reduce {
            None => self.check_counts(&sets).and_then(|()| self.group(&sets, most_lines))?,
            Some(colors) => {
                let fits = InkSet::union_of(&sets).len() <= colors && !options.dither;
                let lines = colors.div_ceil(LINE_COLORS).min(most_lines);
                match fits.then(|| self.group(&sets, lines)) {
                    Some(Ok(groups)) => groups,
                    _ => {
                        let groups = reduce::choose_palettes(self.drawing, &sets, self.ramp(), colors, lines);
                        tiles = reduce::redraw(self.drawing, &groups, self.ramp(), options.dither);
                        sets = self.sets(&tiles);
                        groups
                    }
                }
            }
        };
        Ok((tiles, Need::Colors { groups, sets: maximal(sets), line: options.line }))
    }

    fn check_counts(&self, sets: &[InkSet]) -> Result<()> {
        let crowded: Vec<_> = (0..sets.len()).filter(|&unit| sets[unit].len() > LINE_COLORS).collect();
        if let Some(&first) = crowded.first() {
            let cause =
                format!("too many colours: it has {}, and a palette line holds {LINE_COLORS}", sets[first].len());
            let error = self.fault(&crowded, cause, REDUCE_FIX);
            let is_one_over = crowded.iter().all(|&unit| sets[unit].len() == LINE_COLORS + 1);
            let hint = "if one of the colours stands for the background, name it with `transparent`";
            return Err(if is_one_over { error.note(hint) } else { error });
        }
        if !self.original.is_flat {
            return Ok(());
        }
        let (mut seen, mut first_over) = (BTreeSet::new(), None);
        for (unit, [red, green, blue, _]) in self.opaque_pixels() {
            if seen.insert([red, green, blue]) && seen.len() == SOURCE_COLORS + 1 {
                first_over = Some(unit);
            }
        }
        first_over.map_or(Ok(()), |unit| {
            let cause =
                format!("too many colours: the picture passes {SOURCE_COLORS} here, and has {} in all", seen.len());
            Err(self.fault(&[unit], cause, REDUCE_FIX))
        })
    }

    /// The fewest lines that hold every set.
    fn group(&self, sets: &[InkSet], most_lines: usize) -> Result<Vec<InkSet>> {
        let (largest, total) = (maximal(sets.to_vec()), InkSet::union_of(sets).len());
        let mut stuck = InkSet::EMPTY;
        for lines in total.div_ceil(LINE_COLORS).min(most_lines)..=most_lines {
            match fit(&largest, &vec![Bin { colors: InkSet::EMPTY, room: LINE_COLORS }; lines]) {
                Ok(bins) => return Ok(bins.iter().map(|bin| bin.colors).collect()),
                Err(set) => stuck = set,
            }
        }
        let cause = format!(
            "too many colours: no place was found for its {} beside the rest; there are {total} in all, for {most_lines} \
             palette line{} of {LINE_COLORS}, and each {} must keep to one line",
            stuck.len(),
            if most_lines == 1 { "" } else { "s" },
            self.drawing.noun
        );
        Err(self.fault(&[sets.iter().position(|set| *set == stuck).unwrap_or(0)], cause, REDUCE_FIX))
    }

    /// The picture's own entries are kept.
    fn by_entry(&self) -> Result<(Vec<InkTile>, Need)> {
        let mut colors: Vec<_> = self.keying.palette.iter().map(|&color| self.ramp().color(color)).collect();
        let mut drawn = BTreeMap::new();
        for (unit, pixel) in self.opaque_pixels() {
            let (entry, color) = (usize::from(entry(pixel)), self.ramp().color(pixel));
            if entry >= LINES * 16 {
                let cause = "it uses a palette entry past 63".into();
                return Err(self.fault(&[unit], cause, "use entries 0 to 63, or remove `keep_order`"));
            }
            if *drawn.entry(entry).or_insert(color) != color {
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
            return Err(self.fault(&mixed, cause, "redraw it from one row, or remove `keep_order`"));
        }

        let rows = lines_of(&InkSet::union_of(&sets));
        let (first, last) = (rows.first().copied().unwrap_or(0), rows.last().copied().unwrap_or(0));
        let first_line = self.keying.options.line.map(u16::from).or((last > 0).then_some(first));
        if first_line.is_some_and(|line| usize::from(line + last - first) >= LINES) {
            let cause = format!("its palette spans {} lines, which do not fit from that `line` on", last - first + 1);
            return Err(Error::new(cause).fix("lower or remove `line`"));
        }
        let fixed = |row: u16| FixedLine {
            line: first_line.map(|line| (line + row - first) as u8),
            first_ink: row * 16,
            colors: colors.iter().skip(usize::from(row) * 16).take(16).copied().collect(),
        };
        Ok((tiles, Need::Fixed(rows.into_iter().map(fixed).collect())))
    }

    /// The entries of a named palette are used.
    fn by_palette(&self, palette: &[Color]) -> Result<(Vec<InkTile>, Need)> {
        let options = self.keying.options;
        let entry = |color: Color| (1..palette.len()).find(|&entry| palette[entry] == color).map(|entry| entry as Ink);
        let tiles = if options.reduce.is_some() && palette.len() > 1 {
            let colors = palette[1..].iter().map(|color| color.0).collect();
            let tiles = reduce::redraw(self.drawing, &[colors], self.ramp(), options.dither);
            let entry = |ink| if ink == BLANK { BLANK } else { entry(Color(ink)).unwrap_or(BLANK) };
            tiles.iter().map(|tile| tile.map(|row| row.map(entry))).collect()
        } else if let Some((unit, pixel)) = self.opaque_pixels().find(|(_, p)| entry(self.ramp().color(*p)).is_none()) {
            let cause = format!("the colour {} is not among entries 1 to 15 of its `palette`", hex(pixel));
            return Err(self.fault(&[unit], cause, "add it, or take the nearest colours with `reduce = 15`"));
        } else {
            self.map(|pixel| entry(self.ramp().color(pixel)).unwrap_or(BLANK))
        };
        Ok((tiles, Need::Fixed(vec![FixedLine { line: None, first_ink: 0, colors: palette.to_vec() }])))
    }

    fn partial_alpha(&self) -> Option<String> {
        let is_partial = |unit: &&Unit| self.drawing.pixels(unit).iter().any(|pixel| !matches!(pixel[3], 0 | 255));
        let Area { x, y, .. } = self.drawing.units.iter().find(is_partial)?.place;
        let noun = self.drawing.noun;
        Some(format!("partly transparent pixels were cut at half alpha, the first in the {noun} at ({x}, {y})"))
    }

    fn merged_colors(&self) -> Option<String> {
        let sources: BTreeSet<Rgba> = self.opaque_pixels().map(|(_, [r, g, b, _])| [r, g, b, 255]).collect();
        let mut firsts = BTreeMap::new();
        let merges: Vec<_> = (sources.iter())
            .map(|&source| (*firsts.entry(self.ramp().color(source).0).or_insert(source), source))
            .filter(|(first, source)| first != source)
            .collect();
        let examples: Vec<_> = merges.iter().take(3).map(|(a, b)| format!("{} with {}", hex(*a), hex(*b))).collect();
        let (before, after) = (sources.len(), firsts.len());
        (before > after).then(|| format!("{before} colours merge into {after} on the console: {}", examples.join(", ")))
    }
}

fn hex([red, green, blue, _]: Rgba) -> String {
    format!("#{red:02x}{green:02x}{blue:02x}")
}
