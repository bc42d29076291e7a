//! Cells that are set aside in VRAM while something covers them.

use crate::hw::{self, Command, Memory};
use crate::video::chip::Plane;
use crate::video::chip::direct::{Pace, bursts};
use crate::video::handle::Video;
use crate::video::resources::TileBlock;

/// The most cells that are moved at one go.
const RUN: u16 = 40;

/// A rectangle of a plane, no larger than it.
#[derive(Clone, Copy)]
pub(crate) struct Rectangle {
    pub plane: Plane,
    pub column: u16,
    pub row: u16,
    pub columns: u16,
    pub rows: u16,
}

impl Video {
    /// Copies cells to a block that has room for them.
    pub(crate) fn save_cells(&mut self, cells: Rectangle, block: &TileBlock) {
        self.for_each_run(cells, block, move_words);
        block.set_holds_cells(true);
    }

    /// The reverse of [`Self::save_cells`].
    pub(crate) fn restore_cells(&mut self, cells: Rectangle, block: &TileBlock) {
        self.for_each_run(cells, block, |in_plane, in_block, count| move_words(in_block, in_plane, count));
        block.set_holds_cells(false);
    }

    /// Gives `visit` the address of each run in the plane and in the block, and its length.
    #[inline(always)]
    fn for_each_run(&mut self, cells: Rectangle, block: &TileBlock, visit: impl Fn(u16, u16, u16)) {
        let table = *self.peek().mode.table(cells.plane);
        // Cells that are queued would miss the copy, and then land on top of what covers them.
        if self.peek().queue.writes_to(table.address..=table.cell_address(u16::MAX, u16::MAX)) {
            self.send_in_next_vblank();
        }
        let mut in_block = block.first() * 32;
        for y in 0..cells.rows {
            let (mut column, mut left) = (cells.column, cells.columns);
            while left != 0 {
                let count = left.min(table.columns_from(column)).min(RUN);
                visit(table.cell_address(column, cells.row.wrapping_add(y)), in_block, count);
                (column, left, in_block) = (column.wrapping_add(count), left - count, in_block + count * 2);
            }
        }
    }
}

/// The VDP's own copy moves bytes, and so takes longer during the picture.
#[inline(never)]
fn move_words(from: u16, to: u16, count: u16) {
    let mut words = heapless::Vec::<u16, { RUN as usize }>::new();
    let words = &mut words.spare_capacity_mut()[..count.into()];
    bursts(count, Pace::Cpu, |offset, count| {
        hw::write_command(Command::read(Memory::Vram, from + offset * 2));
        words[offset.into()..][..count.into()].iter_mut().for_each(|word| _ = word.write(hw::read_data()));
    });
    bursts(count, Pace::Cpu, |offset, count| {
        hw::start_writing(Memory::Vram, to + offset * 2);
        // SAFETY: the first bursts have filled all of `words`.
        words[offset.into()..][..count.into()].iter().for_each(|word| hw::write_data(unsafe { word.assume_init() }));
    });
}
