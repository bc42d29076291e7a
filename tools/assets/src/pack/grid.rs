//! Builds the tables of `mega_formats::Grid`.

use std::collections::HashMap;

use mega_formats::{Grid, Square};
use serde::{Deserialize, Serialize};

use crate::error::{Error, Result};

/// What 16-bit offsets reach when they count in rows of a square.
const MOST_BYTES: usize = 512 << 10;

#[derive(Serialize, Deserialize)]
pub struct PackedGrid {
    pub columns: u16,
    pub rows: u16,
    pub shift: u16,
    pub index: Vec<u16>,
    pub blocks: Vec<[u16; 4]>,
}

impl PackedGrid {
    /// `values` has `columns` to a row.
    pub fn new(values: &[u16], columns: usize) -> Result<PackedGrid> {
        let (blocks, block_rows) = squares(values, columns)?;
        let (chunks, layout) = squares(&block_rows, columns.div_ceil(4))?;
        let rows = values.len() / columns;
        let index_for = |shift| index(&chunks, &layout, [columns, rows], shift);
        let in_bytes = Some(index_for(0)).filter(|index| index.len() * 2 <= 32 << 10 && blocks.len() * 8 <= 64 << 10);
        let (shift, index) = in_bytes.map_or_else(|| (3, index_for(3)), |index| (0, index));
        check_size(index.len() * 2)?;
        Ok(PackedGrid { columns: columns as u16, rows: rows as u16, shift, index, blocks })
    }

    /// As the console reads it. The console trusts the tables, so this checks them.
    pub fn view(&self) -> Grid<'_> {
        let at = |offset: u16, words: usize| &self.index[(usize::from(offset) << self.shift) / 2..][..words];
        let is_block = |&offset: &u16| {
            let start = usize::from(offset ^ Grid::BLOCK_BIAS) << self.shift;
            start.is_multiple_of(8) && start / 8 + 4 <= self.blocks.len()
        };
        let mut lists = self.index[..self.rows.div_ceil(2).into()].to_vec();
        lists.dedup();
        let mut chunks = lists.iter().flat_map(|&list| at(list, self.columns.div_ceil(16).into()));
        assert!(chunks.all(|&chunk| at(chunk, 16).iter().all(is_block)));
        // SAFETY: that is what has just been checked, and `new` chose the shift by the tables' sizes.
        unsafe { Grid::new_unchecked(self.columns, self.rows, self.shift, &self.index, &self.blocks) }
    }
}

/// The grid's index, from tables that count in rows of their pools.
fn index(chunks: &[[u16; 4]], layout: &[u16], [columns, rows]: [usize; 2], shift: u16) -> Vec<u16> {
    let (unit, offset) = ((1usize << shift).div_ceil(2), |words: usize| ((words * 2) >> shift) as u16);
    let first_chunk = rows.div_ceil(2).next_multiple_of(unit);
    let mut index = vec![0; first_chunk];
    index.extend(chunks.as_flattened().iter().map(|&row| offset(usize::from(row) * 4) ^ Grid::BLOCK_BIAS));
    let mut known: HashMap<&[u16], u16> = HashMap::new();
    for (number, list) in layout.chunks(columns.div_ceil(16)).enumerate() {
        let start = *known.entry(list).or_insert_with(|| {
            let list: Vec<_> = list.iter().map(|&row| offset(first_chunk + usize::from(row) * 4)).collect();
            // It may start within the list before it, as where both end in sky.
            let fits = |start: &usize| start.is_multiple_of(unit) && list.starts_with(&index[*start..]);
            let start = (first_chunk.max(index.len().saturating_sub(list.len()))..index.len()).find(fits);
            let start = start.unwrap_or(index.len().next_multiple_of(unit));
            index.resize(start, 0);
            index.extend(list);
            offset(start)
        });
        index[number * 8..(number * 8 + 8).min(rows.div_ceil(2))].fill(start);
    }
    index
}

fn check_size(bytes: usize) -> Result<()> {
    if bytes > MOST_BYTES {
        let cause = format!("its layout repeats too little: it takes {} KiB, and the limit is 512", bytes >> 10);
        return Err(Error::new(cause).fix("split it into smaller maps"));
    }
    Ok(())
}

/// Cuts a table into squares of 4x4. Gives the pool of their rows, and the table of where each starts in it.
fn squares(values: &[u16], columns: usize) -> Result<(Vec<[u16; 4]>, Vec<u16>)> {
    let mut distinct: Vec<Square> = Vec::new();
    let mut numbers: HashMap<Square, usize> = HashMap::new();
    let mut table = Vec::new();
    for band in values.chunks(columns * 4) {
        for left in (0..columns).step_by(4) {
            let mut square = Square::default();
            for (out, row) in square.iter_mut().zip(band.chunks(columns)) {
                out.iter_mut().zip(&row[left..]).for_each(|(out, &value)| *out = value);
            }
            table.push(*numbers.entry(square).or_insert_with(|| {
                distinct.push(square);
                distinct.len() - 1
            }));
        }
    }
    let (pool, starts) = overlap(&distinct);
    check_size(pool.len() * 8)?;
    Ok((pool, table.into_iter().map(|number| starts[number] as u16).collect()))
}

/// Chains squares so that the last rows of one serve as the first of the next, the longest overlaps first.
fn overlap(squares: &[Square]) -> (Vec<[u16; 4]>, Vec<usize>) {
    let mut next: Vec<Option<(usize, usize)>> = vec![None; squares.len()];
    let mut is_head = vec![true; squares.len()];
    // For the square at either end of a chain, the one at the other end.
    let mut other_end: Vec<usize> = (0..squares.len()).collect();
    for shared in (1..4).rev() {
        let mut heads: HashMap<&[[u16; 4]], Vec<usize>> = HashMap::new();
        for head in (0..squares.len()).filter(|&square| is_head[square]) {
            heads.entry(&squares[head][..shared]).or_default().push(head);
        }
        for tail in 0..squares.len() {
            let Some(heads) = heads.get_mut(&squares[tail][4 - shared..]).filter(|_| next[tail].is_none()) else {
                continue;
            };
            let Some(position) = heads.iter().rposition(|&head| head != other_end[tail]) else { continue };
            let head = heads.swap_remove(position);
            let (first, last) = (other_end[tail], other_end[head]);
            (other_end[first], other_end[last]) = (last, first);
            (next[tail], is_head[head]) = (Some((head, shared)), false);
        }
    }

    let (mut pool, mut starts) = (Vec::new(), vec![0; squares.len()]);
    for head in (0..squares.len()).filter(|&square| is_head[square]) {
        for (square, shared) in std::iter::successors(Some((head, 0)), |&(square, _)| next[square]) {
            starts[square] = pool.len() - shared;
            pool.extend(&squares[square][shared..]);
        }
    }
    (pool, starts)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::Random;

    #[test]
    fn any_row_or_column_reads_back() {
        let mut random = Random::new(3);
        for round in 0..62 {
            let (columns, rows, variety) = (1 + random.below(70), 1 + random.below(70), 2 + random.below(40));
            // The last two are noise: one nearly too large for offsets in bytes, and one too large.
            let (columns, rows) = if round < 60 { (columns, rows) } else { (170 + (round - 60) * 30, 180) };
            let mut value = || if round < 60 { random.below(variety) / (variety - 1) } else { random.below(5000) };
            let values: Vec<u16> = (0..columns * rows).map(|_| 1 + value() as u16).collect();
            let packed = PackedGrid::new(&values, columns).unwrap();
            assert_eq!(packed.shift != 0, round == 61);
            let grid = packed.view();
            let value = |x: usize, y: usize| (x < columns && y < rows).then(|| values[y * columns + x]);
            for _ in 0..100 {
                let (x, y, mut out) = (random.below(columns + 10), random.below(rows + 10), vec![7; random.below(70)]);
                assert_eq!(grid.get(x as u16, y as u16), value(x, y));
                grid.read_row(x as u16, y as u16, 100, &mut out);
                assert!(out.iter().zip(x..).all(|(&read, x)| read == value(x, y).map_or(0, |value| value + 100)));
                out.fill(7);
                grid.read_column(x as u16, y as u16, 100, &mut out);
                assert!(out.iter().zip(y..).all(|(&read, y)| read == value(x, y).map_or(0, |value| value + 100)));
                let (mut lanes, mut ring) = (mega_formats::Lanes::NEW, [[7; 4]; 8]);
                lanes.read_ring(&grid, x as u16, y as u16, 0, &mut ring);
                assert!((y & !3..).take(32).all(|y| ring.as_flattened()[y % 32] == value(x, y).unwrap_or(0)));
            }
        }
    }
}
