//! The part of the sprite table that a frame has yet to fill, and the ways in which a metasprite goes into it.

use core::cell::Cell;

use super::table::{ENTRIES, TABLE};
use super::{ORIGIN, SpriteEntry};
use crate::formats::metasprite::{Entry, Metasprite, Shortcut};

/// The entries that can be filled before anything needs deciding. It is passed by value, to stay in two registers.
#[derive(Clone, Debug)]
pub struct Room {
    /// The start and length of a run of the table.
    next: *const SpriteEntry,
    left: u16,
}

impl Room {
    /// The entries from `first` up to `end`, or to the table's end if that comes sooner. Only the room that was opened
    /// last may be filled.
    #[inline(always)]
    pub fn open(first: u8, end: u8) -> Self {
        let (table, end) = (TABLE.get(), end.min(ENTRIES as u8));
        table.room_end.set(end.into());
        Self { next: table.entries.as_ptr().wrapping_add(first.into()), left: end.saturating_sub(first).into() }
    }

    /// A room with no entries, at the same place.
    pub fn emptied(self) -> Self {
        Self { left: 0, ..self }
    }

    #[inline(always)]
    pub fn address(&self) -> usize {
        self.next.addr()
    }

    pub fn is_empty(&self) -> bool {
        self.left == 0
    }

    pub fn entries_left(&self) -> u16 {
        self.left
    }

    pub fn as_ptr(&self) -> *const SpriteEntry {
        self.next
    }

    /// # Safety
    /// `next` must be one of its entries, or its end.
    #[inline(always)]
    pub unsafe fn skip_to(&mut self, next: *const SpriteEntry) {
        self.left -= (next.addr() as u16).wrapping_sub(self.next.addr() as u16) / size_of::<SpriteEntry>() as u16;
        self.next = next;
    }

    /// Whether it has so many entries, of at most 65,535.
    pub fn holds(&self, count: usize) -> bool {
        count as u16 <= self.left
    }

    /// What the first of a metasprite's entries is added to. Its link is then that of the next entry here.
    #[inline(always)]
    fn y_and_link(&self, y: i16) -> u32 {
        (y as u32) << 16 | u32::from(TABLE.get().room_end.get().wrapping_sub(self.left))
    }

    /// # Safety
    /// There must be an entry, and the caller must count it as taken.
    #[inline(always)]
    unsafe fn step(&mut self) -> &'static SpriteEntry {
        // SAFETY: by the caller's promise.
        unsafe {
            let entry = &*self.next;
            self.next = self.next.add(1);
            entry
        }
    }

    /// Adds every entry of a metasprite if that needs no culling and they fit, or else offers them to `leave_out` if
    /// the room is empty. It says whether either was done.
    #[inline(always)]
    pub fn add_whole(
        &mut self,
        shortcut: &Cell<Shortcut>,
        shown: impl FnOnce() -> &'static Metasprite,
        width: u16,
        x: i16,
        y: i16,
        leave_out: impl FnOnce(u16) -> bool,
    ) -> bool {
        let y = y.wrapping_add(shortcut.get().y);
        if y as u16 >= shortcut.get().whole_lines {
            return false;
        }
        let mut cell_and_x = shortcut.get().cell_and_x.wrapping_add_signed(x.into());
        if cell_and_x as u16 >= width.wrapping_sub(u16::from_be_bytes(shortcut.get().detail)) {
            return false;
        }
        let entries = shown().entries;
        if !self.holds(entries.len()) {
            core::hint::cold_path();
            return self.is_empty() && leave_out(entries.len() as u16);
        }
        // SAFETY: a metasprite with no entries has no shortcut. Saying so spares the loop a test.
        unsafe { core::hint::assert_unchecked(entries.len() as u16 != 0) };
        let (mut entry, mut y_and_size) = (entries.as_ptr(), self.y_and_link(y));
        self.left -= entries.len() as u16;
        for _ in 0..entries.len() as u16 {
            // SAFETY: there are so many entries, and the room held them.
            unsafe {
                y_and_size = y_and_size.wrapping_add((*entry).y_and_size);
                cell_and_x = cell_and_x.wrapping_add((*entry).cell_and_x);
                self.step().set_longs(y_and_size, cell_and_x);
                entry = entry.add(1);
            }
        }
        true
    }

    /// Adds those of `entries` that are on screen. `y` and `cell_and_x` are a shortcut's sums.
    ///
    /// # Safety
    /// It must hold as many as [`for_each_visible`] visits.
    #[inline(always)]
    pub unsafe fn add_visible<const TESTS_Y: bool>(&mut self, entries: &[Entry], y: i16, cell_and_x: u32) {
        for_each_visible::<TESTS_Y>(entries, self.y_and_link(y), cell_and_x, |y_and_size, cell_and_x| {
            self.left -= 1;
            // SAFETY: by the caller's promise.
            unsafe { self.step() }.set_longs(y_and_size, cell_and_x);
        });
    }
}

impl Iterator for Room {
    type Item = &'static SpriteEntry;

    #[inline(always)]
    fn next(&mut self) -> Option<&'static SpriteEntry> {
        self.left = self.left.checked_sub(1)?;
        // SAFETY: it was just counted.
        Some(unsafe { self.step() })
    }
}

/// Whether any of the box around a metasprite is on screen.
#[inline(always)]
pub fn may_show(shown: &Metasprite, x: i16, y: i16) -> bool {
    is_between_sides(shown, x) && is_between_top_and_bottom(shown, y)
}

#[inline(always)]
pub fn is_between_sides(shown: &Metasprite, x: i16) -> bool {
    (x.wrapping_add(shown.right) as u16) < TABLE.get().screen.get().0 + shown.extent_x
}

#[inline(always)]
pub fn is_between_top_and_bottom(shown: &Metasprite, y: i16) -> bool {
    (y.wrapping_add(shown.bottom) as u16) < TABLE.get().screen.get().1 + shown.extent_y
}

/// Visits the entries that are on screen, as their two longs. None of those is at the VDP's x of 0, which masks.
/// Unless it `TESTS_Y`, it takes all to be on the screen's lines.
#[inline(always)]
pub fn for_each_visible<const TESTS_Y: bool>(
    entries: &[Entry],
    mut y_and_size: u32,
    mut cell_and_x: u32,
    mut visit: impl FnMut(u32, u32),
) {
    let (width, height) = TABLE.get().screen.get();
    let (right, bottom) = (width as i16 + ORIGIN, height as i16 + ORIGIN);
    let mut next = entries.as_ptr();
    for _ in 0..entries.len() as u16 {
        // SAFETY: it is one of the entries. A count of words makes a quicker loop than a slice's.
        let entry = unsafe { &*next };
        y_and_size = y_and_size.wrapping_add(entry.y_and_size);
        cell_and_x = cell_and_x.wrapping_add(entry.cell_and_x);
        let (x, y) = (cell_and_x as i16, y_and_size as i32);
        // The size has the width in bits 11 and 10, and the height in bits 9 and 8, in tiles less one.
        let is_past_left = || x >= ORIGIN || x + (y_and_size as i16 >> 7 & 0x18) > ORIGIN - 8;
        let is_past_top = || y >= i32::from(ORIGIN) << 16 || (y >> 16) as i16 + (y as i16 >> 5 & 0x18) > ORIGIN - 8;
        if x < right && is_past_left() && (!TESTS_Y || y < i32::from(bottom) << 16 && is_past_top()) {
            visit(y_and_size, cell_and_x);
        } else {
            // It takes no entry, so the next keeps its link.
            y_and_size = y_and_size.wrapping_sub(1);
        }
        next = next.wrapping_add(1);
    }
}
