//! Builds the tables of `mega_formats::Grid`.

use std::collections::HashMap;

use mega_formats::Grid;
use serde::{Deserialize, Serialize};

use crate::error::{Error, Result};

type Square = [[u16; 4]; 4];

#[derive(Serialize, Deserialize)]
pub struct PackedGrid {
    pub columns: u16,
    pub rows: u16,
    pub layout: Vec<u16>,
    pub chunks: Vec<[u16; 4]>,
    pub blocks: Vec<[u16; 4]>,
}

impl PackedGrid {
    /// `values` has `columns` to a row.
    pub fn new(values: &[u16], columns: usize) -> Result<PackedGrid> {
        let (blocks, block_rows) = squares(values, columns)?;
        let (chunks, layout) = squares(&block_rows, columns.div_ceil(4))?;
        Ok(PackedGrid { columns: columns as u16, rows: (values.len() / columns) as u16, layout, chunks, blocks })
    }

    /// As the console reads it. The console trusts the tables, so this checks them.
    pub fn view(&self) -> Grid<'_> {
        let starts_squares =
            |words: &[u16], pool: &[[u16; 4]]| words.iter().all(|&row| usize::from(row) + 4 <= pool.len());
        assert_eq!(self.layout.len(), usize::from(self.columns.div_ceil(16)) * usize::from(self.rows.div_ceil(16)));
        assert!(starts_squares(&self.layout, &self.chunks) && starts_squares(self.chunks.as_flattened(), &self.blocks));
        // SAFETY: that is what has just been checked.
        unsafe { Grid::new_unchecked(self.columns, self.rows, &self.layout, &self.chunks, &self.blocks) }
    }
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
    if pool.len() > 1 << 16 {
        let cause = format!("its layout repeats too little: it takes {} KiB, and the limit is 512", pool.len() / 128);
        return Err(Error::new(cause).fix("split it into smaller maps"));
    }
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
        for _ in 0..60 {
            let (columns, rows, variety) = (1 + random.below(70), 1 + random.below(70), 2 + random.below(40));
            let values: Vec<u16> =
                (0..columns * rows).map(|_| 1 + (random.below(variety) / (variety - 1)) as u16).collect();
            let packed = PackedGrid::new(&values, columns).unwrap();
            let grid = packed.view();
            let value = |x: usize, y: usize| (x < columns && y < rows).then(|| values[y * columns + x]);
            for _ in 0..100 {
                let (x, y, mut out) = (random.below(80), random.below(80), vec![7; random.below(70)]);
                assert_eq!(grid.get(x as u16, y as u16), value(x, y));
                grid.read_row(x as u16, y as u16, 100, &mut out);
                assert!(out.iter().zip(x..).all(|(&read, x)| read == value(x, y).map_or(0, |value| value + 100)));
                out.fill(7);
                grid.read_column(x as u16, y as u16, 100, &mut out);
                assert!(out.iter().zip(y..).all(|(&read, y)| read == value(x, y).map_or(0, |value| value + 100)));
            }
        }
    }
}
