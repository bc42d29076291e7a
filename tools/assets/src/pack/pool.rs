//! One block of tiles for several maps, so that it lies once in ROM and once in VRAM.

use mega_formats::Tile;

use super::PackedMap;
use super::scenery::{TileAnimation, VIDEO_TILES, animations};
use super::tiles::Bank;
use crate::cache::Cache;
use crate::compress::Blob;
use crate::manifest::Compression;

/// The bits of a cell word that number its tile.
const TILE_BITS: u16 = 0x07FF;

#[derive(Clone)]
pub struct Pool {
    /// The still tiles, and then a run for each clock.
    banks: Vec<Bank>,
    clocks: Vec<Vec<u16>>,
}

/// A pool that takes no more tiles.
pub struct PackedPool {
    pool: Pool,
    number: usize,
    tiles: Blob,
    /// By clock.
    animations: Vec<TileAnimation>,
}

/// A tile's bank, its number there, and the flips that it needs.
type Place = (usize, usize, u16);

impl Default for Pool {
    fn default() -> Pool {
        Pool { banks: vec![Bank::default()], clocks: Vec::new() }
    }
}

impl Pool {
    pub const MOST_TILES: usize = VIDEO_TILES;

    pub fn tile_count(&self) -> usize {
        self.banks.iter().map(|bank| bank.entries.len()).sum()
    }

    /// Takes in the tiles of a map that it lacks, and gives the place of each.
    pub fn add(&mut self, map: &PackedMap) -> Vec<Place> {
        let still = map.animations.first().map_or(map.tiles.tile_count(), |animation| animation.first_tile);
        let mut tiles: Vec<(usize, Vec<Tile>)> = map.tiles.tiles()[..still].iter().map(|&it| (0, vec![it])).collect();
        for animation in &map.animations {
            let (steps, clock): (Vec<_>, Vec<_>) =
                animation.steps.iter().map(|(it, ticks)| (it.tiles(), *ticks)).unzip();
            let known = self.clocks.iter().position(|known| *known == clock).unwrap_or(self.clocks.len());
            if known == self.clocks.len() {
                self.clocks.push(clock);
                self.banks.push(Bank::default());
            }
            tiles.extend((0..steps[0].len()).map(|tile| (known + 1, steps.iter().map(|step| step[tile]).collect())));
        }
        let place = |(bank, steps): (usize, Vec<Tile>)| {
            let (number, flips) = self.banks[bank].add(steps);
            (bank, number, flips)
        };
        tiles.into_iter().map(place).collect()
    }

    /// `number` tells it from other pools.
    pub fn pack(self, number: usize, compression: Compression, cache: &Cache) -> PackedPool {
        let tiles: Vec<_> = self.banks.iter().flat_map(|bank| &bank.entries).map(|steps| steps[0]).collect();
        let animations = animations(&self.banks, &self.clocks, cache);
        PackedPool { number, tiles: Blob::of_tiles(&tiles, compression, cache), animations, pool: self }
    }
}

impl PackedPool {
    /// Gives the pool's tiles to a map that was added to it, and renumbers the map's cells.
    pub fn adopt(&self, map: &mut PackedMap) {
        let places = self.pool.clone().add(map);
        let first_tile = |bank: usize| if bank == 0 { 0 } else { self.animations[bank - 1].first_tile };
        for cell in map.planes.iter_mut().flat_map(|plane| plane.cells.blocks.as_flattened_mut()) {
            let (bank, number, flips) = places[usize::from(*cell & TILE_BITS)];
            *cell = (*cell & !TILE_BITS ^ flips) | (first_tile(bank) + number) as u16;
        }
        let is_used = |&(bank, _): &(usize, &TileAnimation)| places.iter().any(|place| place.0 == bank);
        map.animations = (1..).zip(&self.animations).filter(is_used).map(|(_, it)| it.clone()).collect();
        (map.tiles, map.pool) = (self.tiles.clone(), Some(self.number));
    }
}
