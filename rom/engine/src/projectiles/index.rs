//! Which targets each part of the view is near. Targets move little, so a pool keeps this from step to step.

use megadrive_math::__private::Edges;
use megadrive_math::{Point, Rect};

use super::Spot;

/// How many targets have a bit of their own. The last bit also stands for all that follow.
const SLOTS: usize = 16;

/// With the tables first, the loop over all projectiles reaches both from one register.
#[derive(Debug)]
#[repr(C)]
pub(super) struct Index {
    /// For each of 32 columns and then 32 rows of 16 pixels, a bit for each target that is near.
    cells: [[u16; 32]; 2],
    /// The places in whose rows some target is near: from the first, and up to the second. Both are in the view.
    pub band: [u32; 2],
    /// The bits of those that a projectile may have touched on its way out of the view.
    pub outer: u16,
    /// How many bits are in use.
    count: u16,
    slots: [Slot; SLOTS],
}

/// What one bit stands for.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
struct Slot {
    zone: Edges,
    /// The pixels in whose cells the bit is set. The right and the bottom edge are just past them.
    marked: Edges,
}

/// The pixels, from the pool's corner, at which a projectile may have touched a target in this tick.
#[inline(always)]
fn zone(target: &Rect, margins: &Edges) -> Edges {
    let target = Edges::of(target);
    Edges {
        left: target.left.wrapping_add(margins.left),
        top: target.top.wrapping_add(margins.top),
        right: target.right.wrapping_add(margins.right),
        bottom: target.bottom.wrapping_add(margins.bottom),
    }
}

impl Index {
    pub const EMPTY: Self = Self {
        cells: [[0; 32]; 2],
        band: [0; 2],
        outer: 0,
        count: 0,
        slots: [Slot { zone: Edges::ZERO, marked: Edges::ZERO }; SLOTS],
    };

    /// Takes in the [`zone`]s of some targets, in a view of at most 512 pixels a side. Before another size of view,
    /// all must be [forgotten](Self::forget_from).
    #[inline(always)]
    pub fn update(&mut self, targets: &[Rect], margins: &Edges, size: &Point) {
        let count = targets.len().min(SLOTS) as u16;
        if count < self.count {
            self.forget_from(count, *size);
        }
        (self.count, self.outer) = (count, 0);
        let mut stale = self.find_zones(targets, margins, size.y);
        if targets.len() > SLOTS {
            stale |= self.take_in_rest(&targets[SLOTS..], margins, size.y);
        }
        let mut number = 0;
        while stale != 0 {
            core::hint::cold_path();
            if stale & 1 != 0 {
                self.mark(number, size);
            }
            (stale, number) = (stale >> 1, number + 1);
        }
    }

    /// Sets each slot's zone and the band, and returns the bits whose zones have left their cells. It calls nothing,
    /// so its loop keeps to registers.
    #[inline(never)]
    fn find_zones(&mut self, targets: &[Rect], margins: &Edges, height: i16) -> u16 {
        let (margins, mut top, mut bottom, mut stale) = (*margins, height, -1, 0);
        let (mut target, mut slot) = (targets.as_ptr(), self.slots.as_mut_ptr());
        // A count of words makes a quicker loop than a slice's.
        for number in 0..targets.len().min(SLOTS) as u16 {
            // SAFETY: there are so many of both.
            let (zone, Slot { zone: kept, marked }) = unsafe { (zone(&*target, &margins), &mut *slot) };
            (*kept, target, slot) = (zone, target.wrapping_add(1), slot.wrapping_add(1));
            (top, bottom) = (top.min(zone.top), bottom.max(zone.bottom));
            if zone.left < marked.left
                || zone.top < marked.top
                || zone.right >= marked.right
                || zone.bottom >= marked.bottom
            {
                core::hint::cold_path();
                stale |= 1 << number;
            }
        }
        self.band = [top.max(0), bottom.min(height - 1) + 1].map(start_of_row);
        stale
    }

    /// Has the last zone take in those of more targets, and returns its bit.
    #[cold]
    #[inline(never)]
    fn take_in_rest(&mut self, targets: &[Rect], margins: &Edges, height: i16) -> u16 {
        targets.iter().for_each(|target| self.slots[SLOTS - 1].zone.include(&zone(target, margins)));
        self.band = [0, start_of_row(height)];
        1 << (SLOTS - 1)
    }

    /// Moves a slot's bit to the cells of its zone.
    #[inline(never)]
    fn mark(&mut self, number: u16, size: &Point) {
        let (bit, Slot { zone, marked }) = (1 << (number % SLOTS as u16), &mut self.slots[usize::from(number) % SLOTS]);
        if zone.left | zone.top < 0 || zone.right >= size.x || zone.bottom >= size.y {
            self.outer |= bit;
        }
        let end = |last: i16, size: i16| (last | 15).min(size - 1) + 1;
        let (left, top) = (zone.left.max(0) & !15, zone.top.max(0) & !15);
        let new = Edges { left, top, right: end(zone.right, size.x), bottom: end(zone.bottom, size.y) };
        let old = core::mem::replace(marked, new);
        if (old.left, old.right) != (new.left, new.right) {
            flip(&mut self.cells[0], old.left, old.right, bit);
            flip(&mut self.cells[0], new.left, new.right, bit);
        }
        if (old.top, old.bottom) != (new.top, new.bottom) {
            flip(&mut self.cells[1], old.top, old.bottom, bit);
            flip(&mut self.cells[1], new.top, new.bottom, bit);
        }
    }

    /// Clears the bits from a slot's on.
    #[cold]
    pub fn forget_from(&mut self, first: u16, size: Point) {
        for slot in first..self.count {
            self.slots[usize::from(slot) % SLOTS].zone = Edges { left: 0, top: 0, right: -1, bottom: -1 };
            self.mark(slot, &size);
        }
    }

    /// Whether a place in the view is in any zone.
    #[inline(always)]
    pub fn may_hit(&self, place: Spot) -> bool {
        let (mut near, mut slot) = (self.near(place), self.slots.as_ptr());
        while near != 0 {
            core::hint::cold_path();
            while near & 1 == 0 {
                (near, slot) = (near >> 1, slot.wrapping_add(1));
            }
            // SAFETY: each bit has a slot.
            if unsafe { &*slot }.zone.overlaps(&Edges::at(place.pixel())) {
                return true;
            }
            near -= 1;
        }
        false
    }

    /// The bits of the targets that are near a place in the view.
    #[inline(always)]
    pub fn near(&self, place: Spot) -> u16 {
        match self.cells[0][usize::from(place.0 as u16 >> 10) % 32] {
            0 => 0,
            column => column & self.cells[1][usize::from((place.0 >> 16) as u16 >> 10) % 32],
        }
    }
}

#[inline(always)]
fn start_of_row(row: i16) -> u32 {
    u32::from((row as u16) << 6) << 16
}

/// Flips a bit in the cells of the pixels from `start` up to `end`. The first must start a cell.
#[inline(always)]
fn flip(cells: &mut [u16; 32], mut start: i16, end: i16, bit: u16) {
    while start < end {
        cells[usize::from(start as u16 >> 4) % 32] ^= bit;
        start += 16;
    }
}
