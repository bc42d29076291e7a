//! Cells that are set aside in VRAM while something covers them.

use core::cell::Cell;

use crate::global::global;
use crate::hw::{self, Command, Memory};
use crate::video::chip::direct::{Pace, bursts};
use crate::video::chip::{Nametable, Plane};
use crate::video::error::Error;
use crate::video::handle::Video;
use crate::video::resources::{State, TileBlock};

/// The most cells that are moved at one go.
const RUN: u16 = 40;
/// Maps know of so many covers. Later ones mostly lie on those.
const MOST_COVERS: usize = 8;

/// A rectangle of a plane, no larger than it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Rectangle {
    pub plane: Plane,
    pub column: u16,
    pub row: u16,
    pub columns: u16,
    pub rows: u16,
}

/// Cells that are set aside.
#[derive(Clone, Copy, Debug)]
struct Cover {
    cells: Rectangle,
    /// Where they are kept, row by row.
    address: u16,
    /// The plane's, when they were taken. If that has changed, so have all its cells, and the cover is gone.
    generation: u16,
}

struct Covers {
    count: Cell<u16>,
    /// From the lowest up.
    list: [Cell<Cover>; MOST_COVERS],
}

const NO_COVER: Cover =
    Cover { cells: Rectangle { plane: Plane::A, column: 0, row: 0, columns: 0, rows: 0 }, address: 0, generation: 0 };

global! {
    static COVERS: Covers = Covers { count: Cell::new(0), list: [const { Cell::new(NO_COVER) }; MOST_COVERS] };
}

global! {
    /// Nothing sets it in a game with no panels, so there every test of it is compiled away.
    static IS_USED: Cell<bool> = Cell::new(false);
}

fn covers() -> &'static [Cell<Cover>] {
    &COVERS.get().list[..COVERS.get().count.get().into()]
}

fn generation(state: &State, plane: Plane) -> u16 {
    plane.scroll_index().map_or(0, |index| state.generations[index])
}

/// Room in VRAM for the cells under something.
#[derive(Debug)]
pub(crate) struct SavedCells {
    block: TileBlock,
    cover: Cover,
}

impl SavedCells {
    pub fn new(video: &mut Video, count: u16) -> Result<Self, Error> {
        Ok(Self { block: video.allocate_tiles(count.div_ceil(16))?, cover: NO_COVER })
    }

    /// Copies cells for which it has room, while it holds none.
    pub fn save(&mut self, video: &mut Video, cells: Rectangle) {
        let address = self.block.first() * 32;
        video.for_each_run(cells, address, move_words);
        self.cover = Cover { cells, address, generation: generation(video.peek(), cells.plane) };
        self.block.set_holds_cells(true);
        IS_USED.get().set(true);
        let Covers { count, list } = COVERS.get();
        if let Some(place) = list.get(usize::from(count.get())) {
            place.set(self.cover);
            count.set(count.get() + 1);
        }
    }

    /// The reverse of [`Self::save`].
    pub fn restore(&self, video: &mut Video) {
        let Cover { cells, address, .. } = self.cover;
        video.for_each_run(cells, address, |in_plane, in_block, count| move_words(in_block, in_plane, count));
        self.block.set_holds_cells(false);
        self.withdraw();
        if self.cover.generation != generation(video.peek(), cells.plane) {
            // A map has been drawn anew meanwhile, and these cells were not its own.
            video.state().forget_cells(cells.plane);
        }
    }

    fn withdraw(&self) {
        let covers = covers();
        if let Some(index) = covers.iter().position(|cover| cover.get().address == self.block.first() * 32) {
            covers[index..].windows(2).for_each(|pair| pair[0].set(pair[1].get()));
            COVERS.get().count.update(|count| count - 1);
        }
    }
}

impl Drop for SavedCells {
    fn drop(&mut self) {
        self.withdraw();
    }
}

impl Video {
    /// Whether any cells may be set aside.
    #[inline(always)]
    pub(in crate::video) fn has_covers(&self) -> bool {
        IS_USED.get().get() && COVERS.get().count.get() != 0
    }

    /// Changes a cell that is set aside, and says whether it was.
    #[inline(never)]
    pub(in crate::video) fn set_covered_cell(&mut self, plane: Plane, column: u16, row: u16, word: u16) -> bool {
        let (table, current) = (self.peek().mode.table(plane), generation(self.peek(), plane));
        for cover in covers() {
            let Cover { cells, address, generation } = cover.get();
            let x = column.wrapping_sub(cells.column) & (table.columns() - 1);
            let y = row.wrapping_sub(cells.row) & (table.rows() - 1);
            if x < cells.columns && y < cells.rows && cells.plane == plane && generation == current {
                write_words(address + (y * cells.columns + x) * 2, &[word]);
                return true;
            }
        }
        false
    }

    /// Gives `visit` the address of each run in the plane and in the block, and its length.
    #[inline(always)]
    fn for_each_run(&mut self, cells: Rectangle, mut in_block: u16, visit: impl Fn(u16, u16, u16)) {
        let table = *self.peek().mode.table(cells.plane);
        // Cells that are queued would miss the copy, and then land on top of what covers them.
        if self.has_queued_cells(&table, cells.row, cells.rows) {
            self.send_in_next_vblank();
        }
        for y in 0..cells.rows {
            let (mut column, mut left) = (cells.column, cells.columns);
            while left != 0 {
                let count = left.min(table.columns_from(column)).min(RUN);
                visit(table.cell_address(column, cells.row.wrapping_add(y)), in_block, count);
                (column, left, in_block) = (column.wrapping_add(count), left - count, in_block + count * 2);
            }
        }
    }

    /// Whether any that wait for the vblank are in some rows of a plane.
    #[inline(never)]
    fn has_queued_cells(&self, table: &Nametable, row: u16, rows: u16) -> bool {
        self.peek().queue.targets().any(|(first, last)| {
            let (top, ring) = (table.cell_address(0, row), table.columns() * table.rows() * 2);
            let is_in_plane = first.wrapping_sub(table.address) < ring;
            let starts_within = first.wrapping_sub(top) & (ring - 1) < rows * table.columns() * 2;
            is_in_plane && (starts_within || top.wrapping_sub(first) & (ring - 1) <= last.wrapping_sub(first))
        })
    }
}

/// The VDP's own copy moves bytes, and so takes longer during the picture.
#[inline(never)]
fn move_words(from: u16, to: u16, count: u16) {
    let mut words = [0; RUN as usize];
    let words = &mut words[..count.into()];
    bursts(count, Pace::Cpu, |offset, count| {
        hw::write_command(Command::read(Memory::Vram, from + offset * 2));
        let (fours, rest) = words[offset.into()..][..count.into()].as_chunks_mut::<4>();
        fours.iter_mut().for_each(|four| *four = [hw::read_data(), hw::read_data(), hw::read_data(), hw::read_data()]);
        rest.iter_mut().for_each(|word| *word = hw::read_data());
    });
    write_words(to, words);
}

#[inline(always)]
fn write_words(address: u16, words: &[u16]) {
    bursts(words.len() as u16, Pace::Cpu, |offset, count| {
        hw::start_writing(Memory::Vram, address + offset * 2);
        let (fours, rest) = words[offset.into()..][..count.into()].as_chunks::<4>();
        fours.iter().for_each(|four| four.iter().copied().for_each(hw::write_data));
        rest.iter().copied().for_each(hw::write_data);
    });
}
