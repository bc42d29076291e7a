//! Where the halves of a split screen meet. There the program gives the VDP the lower half's sprite table, and the
//! nametables and scrolling of a split map.

use core::cell::Cell;

use super::changes::{Change, MOST_CHANGES};
use super::program;
use crate::global::global;
use crate::hw::steps::Steps;
use crate::hw::{self, Command, Memory, register};
use crate::video::chip::Mode;
use crate::video::handle::Video;
use crate::video::picture::scroll;
use crate::video::picture::sprite::halves;

/// About what the lower sprite table takes of the vblank, in cycles.
pub(super) const VBLANK_CYCLES: u16 = 4500;

/// What the lower half has for planes A and B.
pub(crate) struct Planes {
    /// The addresses of its nametables, or 0 for a plane that runs on from the upper half.
    pub tables: [Cell<u16>; 2],
    /// Whether they differ from those that the program was compiled for.
    are_new: Cell<bool>,
    /// As the VDP takes them: for the next commit, and as of the last.
    next: [Cell<(u16, u16)>; 2],
    pub x: [Cell<u16>; 2],
    pub y: [Cell<u16>; 2],
}

global! {
    pub(crate) static PLANES: Planes = Planes {
        tables: [const { Cell::new(0) }; 2],
        are_new: Cell::new(false),
        next: [const { Cell::new((0, 0)) }; 2],
        x: [const { Cell::new(0) }; 2],
        y: [const { Cell::new(0) }; 2],
    };
}
global! {
    /// Nothing sets it in a game with no split map, so there every test of it is compiled away.
    static HAS_PLANES: Cell<bool> = Cell::new(false);
}

#[inline(always)]
pub(super) fn is_on() -> bool {
    halves::is_split()
}

/// Whether any plane has a lower half of its own.
#[inline(always)]
pub(crate) fn scrolls() -> bool {
    HAS_PLANES.get().get()
}

/// The lower half's first line.
#[inline(always)]
pub(super) fn line(mode: &Mode) -> u16 {
    mode.height / 2
}

pub(crate) fn begin(video: &mut Video) {
    program::engage(video, program::MEDIUM.get());
}

pub(crate) fn end(video: &mut Video) {
    if scrolls() {
        HAS_PLANES.get().set(false);
        PLANES.get().tables.iter().for_each(|table| table.set(0));
    }
    program::recompile(video);
}

/// Has the lower half of a plane show the nametable at an address, whose pixel (`x`, `y`) would be at the screen's corner.
#[inline(always)]
pub(crate) fn show(plane: usize, table: u16, x: u16, y: u16) {
    let (planes, plane) = (PLANES.get(), plane & 1);
    planes.next[plane].set((x.wrapping_neg(), y));
    if planes.tables[plane].replace(table) != table {
        core::hint::cold_path();
        HAS_PLANES.get().set(true);
        planes.are_new.set(true);
    }
}

/// Stops showing a nametable, if it is shown.
pub(crate) fn withdraw(address: u16) {
    let planes = PLANES.get();
    for table in planes.tables.iter().filter(|table| table.get() == address) {
        table.set(0);
        planes.are_new.set(true);
    }
}

/// Comes before a commit plans its scrolling and its program.
#[inline(always)]
pub(crate) fn prepare(video: &mut Video) {
    if scrolls() && PLANES.get().are_new.take() {
        core::hint::cold_path();
        if own_planes().next().is_none() {
            HAS_PLANES.get().set(false);
        }
        scroll::invalidate(video);
        program::recompile(video);
    }
}

/// Those with a lower half of their own, and the address of that.
fn own_planes() -> impl DoubleEndedIterator<Item = (usize, u16)> {
    PLANES.get().tables.iter().map(Cell::get).enumerate().filter(|&(_, table)| table != 0)
}

/// The game's changes of registers with the seam's among them, in the order of their lines.
pub(super) fn add_registers(mode: &Mode, others: &[Change]) -> heapless::Vec<Change, { MOST_CHANGES + 3 }, u8> {
    let seam = line(mode);
    let (above, below) = others.split_at(others.partition_point(|change| change.line < seam - 1));
    // The VDP reads a line's sprites during the line before.
    let sprites = Change::register(seam - 1, register::SPRITES, (halves::lower_table() >> 9) as u8);
    let (beside, below) = below.split_at(below.partition_point(|change| change.line < seam));
    let planes = own_planes().filter(|_| scrolls()).map(|(plane, table)| match plane {
        0 => Change::register(seam, register::PLANE_A, (table >> 10) as u8),
        _ => Change::register(seam, register::PLANE_B, (table >> 13) as u8),
    });
    let mut all = heapless::Vec::new();
    all.extend(above.iter().chain([&sprites]).chain(beside).copied().chain(planes).chain(below.iter().copied()));
    all
}

/// Adds the writes of the lower half's scroll values. They are read as they are played, so new ones need no compiling.
pub(super) fn write_scrolling(video: &Video, steps: &mut Steps) {
    let (Some((first, _)), Some((last, _))) = (own_planes().next(), own_planes().next_back()) else { return };
    let (planes, offset) = (PLANES.get(), first as u16 * 2);
    steps.copy(Command::write(Memory::Vsram, offset), &planes.y[first..=last]);
    if !scroll::tables::is_by_line(video) {
        steps.copy(video.peek().mode.write_scroll_table.plus(offset), &planes.x[first..=last]);
    }
}

/// Gives the program and the VDP what the commit has changed. Interrupts must be masked.
#[inline(always)]
pub(super) fn install(video: &Video) {
    let (mode, planes) = (&video.peek().mode, PLANES.get());
    halves::upload(mode);
    if !scrolls() {
        return;
    }
    for plane in 0..2 {
        let (x, y) = planes.next[plane].get();
        planes.x[plane].set(x);
        planes.y[plane].set(y);
    }
    if scroll::tables::is_by_line(video) {
        for (plane, _) in own_planes() {
            let address = mode.scroll_table + line(mode) * 4 + plane as u16 * 2;
            scroll::tables::write_run(Memory::Vram, address, planes.x[plane].get(), line(mode));
        }
        hw::set_register(register::STEP, 2);
    }
}
