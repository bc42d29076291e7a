use std::collections::HashMap;

use mega_formats::Tile;

use crate::color::{Art, BLANK, InkSet, LineUse};

const FLIP_X: u16 = 0x0800;
pub const FLIP_Y: u16 = 0x1000;

/// Turns inks into palette entries.
pub struct Indexer<'a> {
    pub art: &'a Art,
    /// Each line's number, its inks, and the entry for each ink.
    lines: Vec<(u16, InkSet, [u8; 512])>,
}

impl<'a> Indexer<'a> {
    pub fn new(art: &'a Art, lines: &[LineUse]) -> Self {
        let line = |line: &LineUse| {
            let mut entries = [0; 512];
            (0..)
                .zip(line.inks)
                .filter(|&(_, ink)| ink != BLANK)
                .for_each(|(entry, ink)| entries[usize::from(ink)] = entry);
            (line.palette.line.into(), line.inks.into_iter().collect(), entries)
        };
        Indexer { art, lines: lines.iter().map(line).collect() }
    }

    /// A unit's palette bits for a cell word, and its tiles.
    pub fn unit(&self, index: usize) -> (u16, Vec<Tile>) {
        let tiles = self.art.unit(index);
        let inks: InkSet = tiles.as_flattened().as_flattened().iter().copied().collect();
        if inks.is_empty() {
            return (0, vec![Tile::BLANK; tiles.len()]);
        }
        let (line, _, entries) =
            self.lines.iter().find(|(_, line, _)| inks.is_within(line)).expect("each unit was given a line");
        let entry = |ink: u16| entries.get(usize::from(ink)).copied().unwrap_or(0);
        (line << 13, tiles.iter().map(|inks| tile(|x, y| entry(inks[y][x]))).collect())
    }
}

fn tile(entry: impl Fn(usize, usize) -> u8) -> Tile {
    Tile(std::array::from_fn(|byte| entry(byte % 4 * 2, byte / 4) << 4 | entry(byte % 4 * 2 + 1, byte / 4)))
}

/// The entry that a tile shows at a place under a cell word's flips.
pub fn flipped_pixel(tile: &Tile, cell: u16, x: usize, y: usize) -> u8 {
    tile.pixel(if cell & FLIP_X != 0 { 7 - x } else { x }, if cell & FLIP_Y != 0 { 7 - y } else { y })
}

/// Keeps each tile, or each animated tile with all its steps, once, however it is flipped.
#[derive(Clone, Default)]
pub struct Bank {
    pub entries: Vec<Vec<Tile>>,
    numbers: HashMap<Vec<Tile>, usize>,
}

impl Bank {
    /// The number of the entry that shows `steps`, and the flips that it needs.
    pub fn add(&mut self, steps: Vec<Tile>) -> (usize, u16) {
        for flips in [0, FLIP_X, FLIP_Y, FLIP_X | FLIP_Y] {
            let flipped: Vec<_> = steps.iter().map(|step| tile(|x, y| flipped_pixel(step, flips, x, y))).collect();
            if let Some(&number) = self.numbers.get(&flipped) {
                return (number, flips);
            }
        }
        self.numbers.insert(steps.clone(), self.entries.len());
        self.entries.push(steps);
        (self.entries.len() - 1, 0)
    }

    /// [`Self::add`] for a bank of pairs, each an upper and a lower tile for every step. A pair takes two entries, which
    /// change places when it is flipped top to bottom.
    pub fn add_pair(&mut self, steps: Vec<Tile>) -> (usize, u16) {
        for flips in [0, FLIP_X, FLIP_Y, FLIP_X | FLIP_Y] {
            let flip = |at: usize| tile(|x, y| flipped_pixel(&steps[at ^ usize::from(flips >= FLIP_Y)], flips, x, y));
            if let Some(&number) = self.numbers.get(&Vec::from_iter((0..steps.len()).map(flip))) {
                return (number, flips);
            }
        }
        let number = self.entries.len();
        self.entries.extend([0, 1].map(|half| steps.iter().skip(half).step_by(2).copied().collect()));
        self.numbers.insert(steps, number);
        (number, 0)
    }
}
