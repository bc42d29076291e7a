//! What has been changed on a map at run time: tiles, for the picture, and blocks, for the walls.

use mega_formats::Terrain;
use megadrive_math::Point;

use crate::Error;

/// The three entries of a block: see [`Terrain::lanes`].
type Lanes = [[u16; 16]; 3];

/// A tile that stands for another of the map as it was packed. Places are a column and a row of the editor's grid.
#[derive(Clone, Copy, Debug)]
pub struct Edit {
    /// The tile that was changed.
    pub to: (u16, u16),
    /// The tile that it copies.
    pub from: (u16, u16),
    /// The count of changes when it was last changed.
    pub revision: u32,
}

/// Names a block. A storey is known by the address of its rows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Key {
    column: u16,
    row: u16,
    storey: usize,
}

#[derive(Debug)]
struct Block {
    key: Key,
    /// One more than the index of the next block in its chain, or 0.
    next: u16,
    lanes: Lanes,
}

#[derive(Debug)]
pub(crate) struct Edits<const N: usize> {
    pub tiles: heapless::Vec<Edit, N, u16>,
    pub revision: u32,
    blocks: heapless::Vec<Block, N, u16>,
    /// The first of each chain, as `next`. Blocks near each other are in different chains.
    chains: [u16; 64],
    /// A bit for each square of 32 pixels in which a walker's foot may be near one of the blocks. It repeats.
    near: [u16; 128],
}

/// The changed walls of some [`Edits`].
#[derive(Clone, Copy)]
pub(crate) struct Changes<'a> {
    blocks: &'a [Block],
    chains: &'a [u16; 64],
    near: &'a [u16; 128],
}

impl Changes<'_> {
    /// Whether changed walls may be in the way of a body on a track, given the pixel under its left edge.
    #[inline(always)]
    pub fn is_near(&self, foot: Point) -> bool {
        self.near[usize::from(foot.x as u16 >> 5 & 127)] >> (foot.y >> 5 & 15) & 1 != 0
    }

    /// The walls of the block that holds a pixel, if they have been changed.
    #[inline(always)]
    pub(super) fn lanes(&self, x: u16, y: u16, storey: usize) -> Option<&Lanes> {
        let key = Key { column: x >> 4, row: y >> 4, storey };
        if self.chains[key.chain()] == 0 {
            return None;
        }
        core::hint::cold_path();
        Some(&self.blocks.get(self.find(key)?)?.lanes)
    }

    #[inline(never)]
    fn find(&self, key: Key) -> Option<usize> {
        let mut next = self.chains[key.chain()];
        loop {
            let index = usize::from(next.checked_sub(1)?);
            let block = self.blocks.get(index)?;
            if block.key == key {
                return Some(index);
            }
            next = block.next;
        }
    }
}

impl Key {
    #[inline(always)]
    fn chain(self) -> usize {
        usize::from(self.column & 7 | (self.row & 7) << 3)
    }
}

/// The lanes of the packed block that holds a cell of 8x8 pixels, and their number.
fn packed(terrain: &Terrain, rows: &[u32], (column, row): (u16, u16)) -> (u16, &'static Lanes) {
    let number = terrain.blocks[rows[usize::from(row / 2)] as usize / 2 + usize::from(column / 2)];
    (number, terrain.lanes[usize::from(number)..].first_chunk().expect("a block has three entries"))
}

impl<const N: usize> Edits<N> {
    pub const fn new() -> Self {
        Self { tiles: heapless::Vec::new(), revision: 0, blocks: heapless::Vec::new(), chains: [0; 64], near: [0; 128] }
    }

    pub fn clear(&mut self) {
        self.tiles.clear();
        self.blocks.clear();
        (self.revision, self.chains, self.near) = (0, [0; 64], [0; 128]);
    }

    #[inline(always)]
    pub(super) fn changes(&self) -> Option<Changes<'_>> {
        (N != 0 && !self.blocks.is_empty()).then(|| self.all_changes())
    }

    #[inline(always)]
    fn all_changes(&self) -> Changes<'_> {
        Changes { blocks: &self.blocks, chains: &self.chains, near: &self.near }
    }

    /// Copies a tile, on all storeys or on none. Both must be on the map, and be whole cells.
    pub(super) fn copy(&mut self, terrain: &Terrain, from: (u16, u16), to: (u16, u16)) -> Result<(), Error> {
        let known = self.tiles.iter().position(|edit| edit.to == to);
        if known.map_or(to, |index| self.tiles[index].from) == from {
            return Ok(());
        }
        if known.is_none() && self.tiles.is_full() {
            return Err(Error::TooManyEdits);
        }
        // Making a block's own copy changes nothing yet, and so can be undone.
        let before = (self.blocks.len(), self.chains);
        if self.for_each_part(terrain, from, to, Self::own).is_none() {
            self.blocks.truncate(before.0);
            self.chains = before.1;
            return Err(Error::TooManyEdits);
        }
        self.for_each_part(terrain, from, to, Self::overwrite);

        self.revision += 1;
        let edit = Edit { to, from, revision: self.revision };
        match known {
            Some(index) => self.tiles[index] = edit,
            None => _ = self.tiles.push(edit),
        }
        Ok(())
    }

    /// Goes over a tile's whole blocks, or else its cells, on every storey.
    #[inline(never)]
    fn for_each_part(
        &mut self,
        terrain: &Terrain,
        from: (u16, u16),
        to: (u16, u16),
        work: fn(&mut Self, &Part) -> Option<()>,
    ) -> Option<()> {
        let [columns, rows] = terrain.tile_size.map(|len| len / 8);
        let is_whole = (columns | rows) % 2 == 0;
        let step = if is_whole { 2 } else { 1 };
        for storey in terrain.storeys {
            for down in (0..rows).step_by(step) {
                for right in (0..columns).step_by(step) {
                    let [from, to] = [from, to].map(|(column, row)| (column * columns + right, row * rows + down));
                    let key = Key { column: to.0 / 2, row: to.1 / 2, storey: storey.as_ptr().addr() };
                    let (source, target) = (packed(terrain, storey, from), packed(terrain, storey, to));
                    let [from, to] = [from, to].map(|(column, row)| (column % 2 * 8, row % 2 * 8));
                    let is_same = source.0 == target.0 && (from == to || source.0 == 0);
                    work(self, &Part { key, source: source.1, target: target.1, from, to, is_whole, is_same })?;
                }
            }
        }
        Some(())
    }

    fn own(&mut self, part: &Part) -> Option<()> {
        if !part.is_same && self.all_changes().find(part.key).is_none() {
            self.blocks.push(Block { key: part.key, next: self.chains[part.key.chain()], lanes: *part.target }).ok()?;
            self.chains[part.key.chain()] = self.blocks.len() as u16;
            // The largest body on a track, and as far as it goes at once.
            let (x, y) = (part.key.column as i16 * 16, part.key.row as i16 * 16);
            let rows = ((y - 40) >> 5..=(y + 120) >> 5).fold(0, |rows, row| rows | 1 << (row & 15));
            ((x - 48) >> 5..=(x + 32) >> 5).for_each(|column| self.near[column as usize & 127] |= rows);
        }
        Some(())
    }

    fn overwrite(&mut self, part: &Part) -> Option<()> {
        let Some(index) = self.all_changes().find(part.key) else { return Some(()) };
        let lanes = &mut self.blocks[index].lanes;
        if part.is_whole {
            *lanes = *part.source;
            return Some(());
        }
        for (entry, (words, source)) in (0..).zip(lanes.iter_mut().zip(part.source)) {
            // Which lanes, and which bits of them.
            let turned = |(x, y): (u16, u16)| if entry == Terrain::COLUMNS { (x, y) } else { (y, x) };
            let (from, to) = (turned(part.from), turned(part.to));
            for (word, source) in words[to.0.into()..][..8].iter_mut().zip(&source[from.0.into()..]) {
                *word = *word & !(0xFF << to.1) | (source >> from.1 & 0xFF) << to.1;
            }
        }
        Some(())
    }
}

/// A block, or a quarter of one, that is being copied.
struct Part {
    key: Key,
    /// The packed blocks, and the part's first pixel in each.
    source: &'static Lanes,
    target: &'static Lanes,
    from: (u16, u16),
    to: (u16, u16),
    is_whole: bool,
    /// Whether the packed map has the same walls at both.
    is_same: bool,
}
