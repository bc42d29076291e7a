//! Lossy colour reduction: chooses a few palettes for a drawing, and redraws each unit with the one that suits it.

use super::{BLANK, Color, Drawing, Ink, InkSet, InkTile, LINE_COLORS, Ramp, Unit};
use crate::picture::{Rgba, is_opaque};

/// How often each console colour occurs.
type Histogram = Vec<(Ink, u64)>;

/// The eye is keenest on green.
const WEIGHTS: [i64; 3] = [3, 4, 2];
const ROUNDS: usize = 6;

/// The weighted dot product of `a - origin` and `b - origin`.
fn dot(origin: Rgba, a: Rgba, b: Rgba) -> i64 {
    let from_origin = |point: Rgba, channel: usize| i64::from(point[channel]) - i64::from(origin[channel]);
    (0..3).map(|channel| WEIGHTS[channel] * from_origin(a, channel) * from_origin(b, channel)).sum()
}

fn distance(a: Rgba, b: Rgba) -> u64 {
    dot(a, b, b) as u64
}

fn histogram(drawing: &Drawing, unit: &Unit, ramp: Ramp) -> Histogram {
    let opaque = drawing.pixels(unit).iter().filter(|pixel| is_opaque(**pixel));
    let mut inks: Vec<_> = opaque.map(|&pixel| ramp.color(pixel).0).collect();
    inks.sort_unstable();
    inks.chunk_by(Ink::eq).map(|run| (run[0], run.len() as u64)).collect()
}

/// How far each console colour is from a palette.
struct Errors(Vec<u64>);

impl Errors {
    fn new(palette: &InkSet, ramp: Ramp) -> Errors {
        let palette: Vec<_> = palette.iter().map(|ink| ramp.rgba(Color(ink))).collect();
        let nearest = |color| palette.iter().map(|&entry| distance(color, entry)).min().unwrap_or(1 << 24);
        Errors((0..512).map(|ink| nearest(ramp.rgba(Color(ink)))).collect())
    }

    fn total(&self, histogram: &Histogram) -> u64 {
        histogram.iter().map(|&(ink, count)| self.0[usize::from(ink)] * count).sum()
    }
}

fn best_palette(errors: &[Errors], histogram: &Histogram) -> usize {
    (0..errors.len()).min_by_key(|&palette| errors[palette].total(histogram)).unwrap_or(0)
}

/// At most `lines` palettes with at most `colors` entries between them.
pub fn choose_palettes(drawing: &Drawing, sets: &[InkSet], ramp: Ramp, colors: usize, lines: usize) -> Vec<InkSet> {
    let all = InkSet::union_of(sets);
    if all.len() <= colors.min(LINE_COLORS) {
        return vec![all];
    }
    let histograms: Vec<_> = drawing.units.iter().map(|unit| histogram(drawing, unit, ramp)).collect();
    let size = |line: usize| ((colors + line) / lines).min(LINE_COLORS);
    let palette_for = |line: usize, owners: &[usize]| {
        let own = histograms.iter().zip(owners).filter(|(_, owner)| **owner == line);
        representatives(own.map(|(histogram, _)| histogram), size(line), ramp)
    };

    // Each further line starts from the units that the earlier lines serve worst; then units and lines settle.
    let mut owners = vec![0; histograms.len()];
    let mut palettes = vec![palette_for(0, &owners)];
    for round in 1..lines + if lines > 1 { ROUNDS } else { 0 } {
        let errors: Vec<_> = palettes.iter().map(|palette| Errors::new(palette, ramp)).collect();
        owners = histograms.iter().map(|histogram| best_palette(&errors, histogram)).collect();
        if round < lines {
            let mut worst: Vec<_> = (0..owners.len()).collect();
            worst.sort_by_cached_key(|&unit| errors[owners[unit]].total(&histograms[unit]));
            worst.iter().rev().take(owners.len().div_ceil(lines * 2)).for_each(|&unit| owners[unit] = round);
        }
        palettes = (0..lines.min(round + 1)).map(|line| palette_for(line, &owners)).collect();
    }
    palettes.retain(|palette| !palette.is_empty());
    palettes
}

/// The `size` colours that stand best for the histograms: chosen greedily, then each chosen once more.
fn representatives<'a>(histograms: impl Iterator<Item = &'a Histogram>, size: usize, ramp: Ramp) -> InkSet {
    let mut counts = [0; 512];
    histograms.flatten().for_each(|&(ink, count)| counts[usize::from(ink)] += count);
    let present: Vec<(Ink, Rgba, u64)> = (0..)
        .zip(counts)
        .filter(|(_, count)| *count > 0)
        .map(|(ink, count)| (ink, ramp.rgba(Color(ink)), count))
        .collect();
    if present.len() <= size {
        return present.iter().map(|(ink, ..)| *ink).collect();
    }
    let mut chosen = std::collections::VecDeque::new();
    for _ in 0..size * 2 {
        if chosen.len() == size {
            chosen.pop_front();
        }
        let errors = Errors::new(&chosen.iter().copied().collect(), ramp);
        let error_with = |candidate: Rgba| -> u64 {
            let error = |ink: Ink, color| errors.0[usize::from(ink)].min(distance(color, candidate));
            present.iter().map(|&(ink, color, count)| count * error(ink, color)).sum()
        };
        chosen.extend(present.iter().min_by_key(|(_, color, _)| error_with(*color)).map(|(ink, ..)| *ink));
    }
    chosen.into_iter().collect()
}

/// Dithering is ordered, with a pattern that repeats within a tile, so equal tiles stay equal.
pub fn redraw(drawing: &Drawing, palettes: &[InkSet], ramp: Ramp, dither: bool) -> Vec<InkTile> {
    const THRESHOLDS: [[i64; 4]; 4] = [[0, 8, 2, 10], [12, 4, 14, 6], [3, 11, 1, 9], [15, 7, 13, 5]];
    let errors: Vec<_> = palettes.iter().map(|palette| Errors::new(palette, ramp)).collect();
    let mut tiles = Vec::with_capacity(drawing.tiles.len());
    for unit in &drawing.units {
        let palette = &palettes[best_palette(&errors, &histogram(drawing, unit, ramp))];
        let entries: Vec<_> = palette.iter().map(|ink| (ink, ramp.rgba(Color(ink)))).collect();
        let ink = |pixel: Rgba, threshold: i64| {
            let own = ramp.color(pixel).0;
            let nearest = entries.iter().min_by_key(|(_, entry)| distance(pixel, *entry)).filter(|_| is_opaque(pixel));
            match nearest {
                None => BLANK,
                Some(&nearest) if dither => mix(pixel, nearest, &entries, threshold),
                Some(_) if palette.contains(own) => own,
                Some(&(ink, _)) => ink,
            }
        };
        tiles.extend(drawing.tiles[unit.tiles.clone()].iter().map(|tile| -> InkTile {
            std::array::from_fn(|y| std::array::from_fn(|x| ink(tile[y][x], THRESHOLDS[y % 4][x % 4])))
        }));
    }
    tiles
}

/// The nearest entry or, for its share of the 16 thresholds, the entry that best makes up the difference.
fn mix(pixel: Rgba, (near_ink, near): (Ink, Rgba), entries: &[(Ink, Rgba)], threshold: i64) -> Ink {
    let partners = entries.iter().filter(|(_, far)| dot(near, pixel, *far) > 0).map(|&(ink, far)| {
        let (along, span) = (dot(near, pixel, far), dot(near, far, far));
        // The error that the mixture removes, less a charge for speckle between unlike colours.
        (along * along / span - span / 64, ink, (along * 16 + span / 2) / span)
    });
    partners.max().filter(|&(_, _, share)| share > threshold).map_or(near_ink, |(_, ink, _)| ink)
}
