//! Turns true-colour tiles into tiles of console colours, and finds what they need of the palette lines.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::fit::{Bin, fit, maximal};
use super::keying::Keying;
use super::{BLANK, Ink, InkSet, LINE_COLORS, LINES, Need, Ramp, reduce};
use crate::error::{Error, Result};
use crate::picture::{Area, Canvas, Rgba, is_opaque};

pub type RgbaTile = [[Rgba; 8]; 8];
pub type InkTile = [[Ink; 8]; 8];

/// A flat picture with more colours than colour memory was not made for the console.
const SOURCE_COLORS: usize = 64;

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
        warnings.extend(keying.warnings.iter().cloned());
        if !options.keep_order {
            warnings.extend(inker.partial_alpha());
            warnings.extend(options.reduce.is_none().then(|| inker.merged_colors()).flatten());
        }
        Ok(Art { tiles, units: self.units.iter().map(|unit| unit.tiles.clone()).collect(), need })
    }
}

pub(super) struct Inker<'a> {
    pub drawing: &'a Drawing,
    original: &'a Original<'a>,
    pub keying: &'a Keying<'a>,
}

impl Inker<'_> {
    pub fn ramp(&self) -> Ramp {
        self.keying.options.ramp
    }

    pub fn map(&self, ink: impl Fn(Rgba) -> Ink) -> Vec<InkTile> {
        let ink = |pixel| if is_opaque(pixel) { ink(pixel) } else { BLANK };
        self.drawing.tiles.iter().map(|tile| tile.map(|row| row.map(ink))).collect()
    }

    pub fn sets(&self, tiles: &[InkTile]) -> Vec<InkSet> {
        let inks = |unit: &Unit| tiles[unit.tiles.clone()].as_flattened().as_flattened().iter().copied().collect();
        self.drawing.units.iter().map(inks).collect()
    }

    /// Each opaque pixel, with the number of its unit.
    pub fn opaque_pixels(&self) -> impl Iterator<Item = (usize, Rgba)> {
        let units = self.drawing.units.iter().enumerate();
        units
            .flat_map(|(index, unit)| self.drawing.pixels(unit).iter().map(move |&p| (index, p)))
            .filter(|(_, p)| is_opaque(*p))
    }

    /// An error about the first of `units`, with a picture that marks them all.
    pub fn fault(&self, units: &[usize], cause: String, fix: &str) -> Error {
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

    /// The error for too many colours, which suggests reducing them.
    fn too_many(&self, units: &[usize], cause: String) -> Error {
        let most = if self.keying.options.line.is_some() || self.drawing.units.len() == 1 { 15 } else { 60 };
        let fix = format!(
            "use fewer colours there, or let the packer choose with `reduce = {most}` (`--reduce` on the command line)"
        );
        self.fault(units, format!("too many colours: {cause}"), &fix).with_likely_background(self.background(units))
    }

    /// The commonest colour of those that all of `units` have, in a drawing that lacks transparency.
    fn background(&self, units: &[usize]) -> Option<Rgba> {
        let pixels = |unit: usize| self.drawing.pixels(&self.drawing.units[unit]);
        let mut shared: BTreeSet<Rgba> = pixels(units[0]).iter().copied().filter(|&pixel| is_opaque(pixel)).collect();
        shared.retain(|color| units.iter().all(|&unit| pixels(unit).contains(color)));
        let all = self.drawing.tiles.as_flattened().as_flattened();
        let corner = (self.original.pixel)(0, 0);
        let rank = |color: &Rgba| (*color == corner, all.iter().filter(|&pixel| pixel == color).count());
        shared.into_iter().take(2 * LINE_COLORS).max_by_key(rank).filter(|_| is_opaque(corner))
    }

    /// The palette lines as the artist laid them out, if they hold every set.
    fn drawn_lines(&self, sets: &[InkSet]) -> Option<Vec<InkSet>> {
        let inks = |line: &Vec<Rgba>| line.iter().filter(|c| is_opaque(**c)).map(|&c| self.ramp().color(c).0).collect();
        let used = InkSet::union_of(sets);
        let lines = self.keying.lines.iter().map(inks).map(|line: InkSet| line.without(&line.without(&used)));
        let lines = maximal(lines.collect());
        let holds = |set: &InkSet| set.is_empty() || lines.iter().any(|line| set.is_within(line));
        (lines.iter().all(|line| line.len() <= LINE_COLORS) && sets.iter().all(holds)).then_some(lines)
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
        let drawn = self.drawn_lines(&sets).filter(|_| groups.len() > 1).unwrap_or_else(|| groups.clone());
        Ok((tiles, Need::Colors { groups, drawn, sets: maximal(sets), line: options.line }))
    }

    fn check_counts(&self, sets: &[InkSet]) -> Result<()> {
        let crowded: Vec<_> = (0..sets.len()).filter(|&unit| sets[unit].len() > LINE_COLORS).collect();
        if let Some(&first) = crowded.first() {
            let cause = format!("it has {}, and a palette line holds {LINE_COLORS}", sets[first].len());
            return Err(self.too_many(&crowded, cause));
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
            let cause = format!("the picture passes {SOURCE_COLORS} here, and has {} in all", seen.len());
            Err(self.too_many(&[unit], cause))
        })
    }

    /// The fewest lines that hold every set.
    fn group(&self, sets: &[InkSet], most_lines: usize) -> Result<Vec<InkSet>> {
        let (largest, total) = (maximal(sets.to_vec()), InkSet::union_of(sets).len());
        let (mut stuck, drawn) = (InkSet::EMPTY, self.drawn_lines(&largest));
        for lines in total.div_ceil(LINE_COLORS).min(most_lines)..=most_lines {
            match fit(&largest, &vec![Bin { colors: InkSet::EMPTY, room: LINE_COLORS }; lines]) {
                Ok(bins) => return Ok(bins.iter().map(|bin| bin.colors).collect()),
                Err(set) => stuck = set,
            }
            if let Some(drawn) = drawn.as_ref().filter(|drawn| drawn.len() <= lines) {
                return Ok(drawn.clone());
            }
        }
        let cause = format!(
            "no place was found for its {} beside the rest; there are {total} in all, for {most_lines} \
             palette line{} of {LINE_COLORS}, and each {} must keep to one line",
            stuck.len(),
            if most_lines == 1 { "" } else { "s" },
            self.drawing.noun
        );
        Err(self.too_many(&[sets.iter().position(|set| *set == stuck).unwrap_or(0)], cause))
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
            // Artists nudge a colour to keep two palette entries apart.
            .filter(|(first, source)| (0..3).any(|channel| first[channel].abs_diff(source[channel]) > 2))
            .collect();
        let examples: Vec<_> = merges.iter().take(3).map(|(a, b)| format!("{} with {}", hex(*a), hex(*b))).collect();
        let (before, after) = (sources.len(), firsts.len());
        (!merges.is_empty())
            .then(|| format!("{before} colours merge into {after} on the console: {}", examples.join(", ")))
    }
}

pub(super) fn hex([red, green, blue, _]: Rgba) -> String {
    format!("#{red:02x}{green:02x}{blue:02x}")
}
