//! The planes, and where each of their cells lies in VRAM.

use super::direct::{self, Pace};
use crate::hw::{self, Command, Memory};

/// A grid of cells. Places count in cells from its top left corner, and wrap around its edges.
///
/// ```
/// use megadrive::video::Plane;
///
/// # let (mut console, _) = megadrive::testing::console();
/// console.video.text(Plane::A, 2, 2).print("IN FRONT");
/// console.video.set_scroll(Plane::B, 16, 0);
/// ```
#[doc(alias("nametable", "VDPPlane", "BG_A", "BG_B", "background"))]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Plane {
    /// The front scrolling plane.
    A,
    /// The back scrolling plane.
    B,
    /// A fixed plane that replaces A in part of the screen: see [`Video::set_window`](crate::video::Video::set_window).
    Window,
}

impl Plane {
    /// 0 for A and 1 for B.
    #[inline(always)]
    pub(crate) const fn scroll_index(self) -> Option<usize> {
        match self {
            Self::A => Some(0),
            Self::B => Some(1),
            Self::Window => None,
        }
    }
}

/// The usual nametable is 64x32 cells in the last 16 KiB of VRAM, and its addresses are worked out with constants.
const USUAL_TABLES: u16 = 0xC000;

#[inline(always)]
fn usual_offset(column: u16, row: u16) -> u16 {
    (((row & 31) << 6) + (column & 63)) * 2
}

/// The most cells to write with interrupts masked. In mid-picture they take less than a frame, so no vblank goes uncounted.
const MOST_MASKED: u16 = 1280;

#[inline(always)]
fn most_at_once() -> u16 {
    if hw::h_interrupt_is_on() { direct::room(Pace::Cpu).max(direct::BETWEEN_LINES) } else { MOST_MASKED }
}

/// A plane's place in VRAM.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Nametable {
    pub address: u16,
    /// Starts writing at the first cell. No nametable crosses a 16 KiB boundary, so offsets can be added to it.
    write: Command,
    /// Both sides are powers of two, so these are masks.
    last_column: u16,
    last_row: u16,
    /// A row is this power of two bytes long.
    row_shift: u16,
    /// The first word of `write` if it is a usual nametable and no interrupt may use the VDP; otherwise 0.
    usual: u16,
}

/// A part of a rectangle that does not wrap around the plane's edges, and can be written at one go.
pub(crate) struct Block {
    /// Its place within the rectangle.
    pub x: u16,
    pub y: u16,
    /// Neither is 0.
    pub columns: u16,
    pub rows: u16,
    command: Command,
    row_bytes: u16,
}

impl Block {
    /// Calls `write_row` for each row, with the data port pointing at the row's cell `x`.
    #[inline(always)]
    pub fn write_rows(&self, x: u16, mut write_row: impl FnMut()) {
        let (mut command, row_bytes, mut rows) = (self.command.plus(x * 2), self.row_bytes, self.rows);
        hw::between_h_interrupts(
            #[inline(always)]
            || loop {
                hw::write_command(command);
                write_row();
                (command, rows) = (command.plus(row_bytes), rows - 1);
                if rows == 0 {
                    break;
                }
            },
        );
    }
}

/// Goes down a column of a plane, and round at its bottom edge.
#[derive(Clone, Copy)]
pub(crate) struct Cursor {
    write: Command,
    offset: u16,
    row_bytes: u16,
    /// Masks an offset.
    last_byte: u16,
}

impl Cursor {
    /// Gives the command that writes at its cell, and moves to the next row.
    #[inline(always)]
    pub fn next_row(&mut self) -> Command {
        let offset = self.offset;
        self.offset = (offset + self.row_bytes) & self.last_byte;
        self.write.plus(offset)
    }
}

impl Nametable {
    pub const ZERO: Self =
        Self { address: 0, write: Command::NONE, last_column: 0, last_row: 0, row_shift: 0, usual: 0 };

    pub const fn new(address: u16, columns: u16, rows: u16) -> Self {
        let (write, row_shift) = (Command::write(Memory::Vram, address), columns.trailing_zeros() as u16 + 1);
        let usual = if columns == 64 && rows == 32 && address >= USUAL_TABLES { write.first_word() } else { 0 };
        Self { usual, address, write, last_column: columns - 1, last_row: rows - 1, row_shift }
    }

    pub fn columns(&self) -> u16 {
        self.last_column + 1
    }

    pub fn rows(&self) -> u16 {
        self.last_row + 1
    }

    /// The cells from `column` to the right edge.
    pub fn columns_from(&self, column: u16) -> u16 {
        (!column & self.last_column) + 1
    }

    /// The cells from `row` to the bottom edge.
    pub fn rows_from(&self, row: u16) -> u16 {
        (!row & self.last_row) + 1
    }

    /// Places wrap around, as the plane does when it scrolls.
    #[inline(always)]
    fn offset(&self, column: u16, row: u16) -> u16 {
        ((row & self.last_row) << self.row_shift) + (column & self.last_column) * 2
    }

    #[inline(always)]
    pub fn cell_address(&self, column: u16, row: u16) -> u16 {
        self.address + self.offset(column, row)
    }

    #[inline(always)]
    pub fn cursor(&self, column: u16, row: u16) -> Cursor {
        let (offset, last_byte) = (self.offset(column, row), (self.rows() << self.row_shift) - 1);
        Cursor { write: self.write, offset, row_bytes: self.columns() * 2, last_byte }
    }

    /// Calls `write` with interrupts masked and the data port pointing at a cell. More than a few words must
    /// [`fit_now`](direct::fit_now).
    #[inline(always)]
    pub fn write_at<R>(&self, column: u16, row: u16, write: impl FnOnce() -> R) -> R {
        let command = self.write.plus(self.offset(column, row));
        hw::between_h_interrupts(|| {
            hw::write_command(command);
            write()
        })
    }

    #[inline(always)]
    pub fn write_cell(&self, column: u16, row: u16, word: u16) {
        if self.usual == 0 {
            return self.write_cell_anywhere(column, row, word);
        }
        self.point_at(usual_offset(column, row));
        hw::write_data(word);
    }

    /// `usual` must be set.
    #[inline(always)]
    fn point_at(&self, offset: u16) {
        // No interrupt can split a long, and none that may come now moves the VDP's address.
        hw::write_whole_command(Command::write(Memory::Vram, USUAL_TABLES).with_first_word(self.usual).plus(offset));
    }

    /// Calls `write_row` for each row of a rectangle, with the data port pointing at its first cell, and says so. It does
    /// nothing if the rectangle is empty across or crosses the right edge, or if single cells take the slow path.
    #[inline(always)]
    pub fn try_write_rows(&self, column: u16, row: u16, columns: u16, rows: u16, mut write_row: impl FnMut()) -> bool {
        if self.usual == 0 || columns.wrapping_sub(1) > !column & 63 {
            return false;
        }
        let mut offset = usual_offset(column, row);
        for _ in 0..rows {
            self.point_at(offset);
            write_row();
            offset = (offset + 128) % 4096;
        }
        true
    }

    /// [`Self::write_cell`] for any nametable, in less code.
    #[cold]
    #[inline(never)]
    pub fn write_cell_anywhere(&self, column: u16, row: u16, word: u16) {
        self.write_at(column, row, || hw::write_data(word));
    }

    pub fn is_usual(&self) -> bool {
        (self.last_column, self.last_row) == (63, 31) && self.address >= USUAL_TABLES
    }

    /// Has single cells take the slow path, which masks interrupts and keeps clear of H-interrupts, or not.
    pub fn mind_interrupts(&mut self, on: bool) {
        self.usual = if on || !self.is_usual() { 0 } else { self.write.first_word() };
    }

    /// Writes a word for each item, going round at the plane's right edge.
    #[inline]
    pub fn write_row<T>(&self, mut column: u16, row: u16, mut items: &[T], word: impl Fn(&T) -> u16) {
        if hw::h_interrupt_is_on() {
            return self.write_row_in_bursts(column, row, items, word);
        }
        while !items.is_empty() {
            let (run, rest) = items.split_at(items.len().min(self.columns_from(column).into()));
            let command = self.write.plus(self.offset(column, row));
            hw::masked(|| {
                hw::write_command(command);
                run.iter().for_each(|item| hw::write_data(word(item)));
            });
            (items, column) = (rest, 0);
        }
    }

    #[cold]
    #[inline(never)]
    fn write_row_in_bursts<T>(&self, mut column: u16, row: u16, mut items: &[T], word: impl Fn(&T) -> u16) {
        while !items.is_empty() {
            let (run, rest) = items.split_at(items.len().min(self.columns_from(column).into()));
            let command = self.write.plus(self.offset(column, row));
            direct::bursts(run.len() as u16, Pace::Cpu, |offset, count| {
                hw::write_command(command.plus(offset * 2));
                run[offset.into()..][..count.into()].iter().for_each(|item| hw::write_data(word(item)));
            });
            (items, column) = (rest, 0);
        }
    }

    /// Cuts a rectangle into blocks, from the top down.
    #[inline(always)]
    pub fn for_each_block(&self, column: u16, row: u16, columns: u16, rows: u16, mut write: impl FnMut(&Block)) {
        let fits = |count: u16, room: u16| count.wrapping_sub(1) < room;
        if fits(columns, self.columns_from(column))
            && fits(rows, self.rows_from(row))
            && columns * rows <= most_at_once()
        {
            write(&self.block(column, row, columns, rows));
        } else {
            self.cut_into_blocks(column, row, columns, rows, &mut write);
        }
    }

    #[inline(always)]
    fn block(&self, column: u16, row: u16, columns: u16, rows: u16) -> Block {
        Block {
            x: 0,
            y: 0,
            columns,
            rows,
            command: self.write.plus(self.offset(column, row)),
            row_bytes: self.columns() * 2,
        }
    }

    #[cold]
    fn cut_into_blocks(&self, column: u16, row: u16, columns: u16, rows: u16, write: &mut dyn FnMut(&Block)) {
        let mut y = 0;
        while y < rows {
            let top = row.wrapping_add(y);
            let most_rows = if hw::h_interrupt_is_on() { 1 } else { (2 * MOST_MASKED) >> self.row_shift };
            let (height, mut x) = ((rows - y).min(self.rows_from(top)).min(most_rows), 0);
            while x < columns {
                let left = column.wrapping_add(x);
                let width = (columns - x).min(self.columns_from(left)).min(most_at_once());
                write(&Block { x, y, ..self.block(left, top, width, height) });
                x += width;
            }
            y += height;
        }
    }
}
