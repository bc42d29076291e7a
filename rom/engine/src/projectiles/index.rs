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
    /// Each bit's [`zone`].
    zones: [Edges; SLOTS],
    /// The pixels in whose cells each bit is set. The right and the bottom edge are just past them.
    marked: [Edges; SLOTS],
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

/// The zone around all the targets of the last bit.
#[cold]
#[inline(never)]
fn last_zone(targets: &[Rect], margins: &Edges) -> Edges {
    targets.iter().skip(SLOTS - 1).map(|target| zone(target, margins)).reduce(Edges::union).unwrap_or(Edges::ZERO)
}

impl Index {
    pub const EMPTY: Self = Self {
        cells: [[0; 32]; 2],
        band: [0; 2],
        outer: 0,
        count: 0,
        zones: [Edges::ZERO; SLOTS],
        marked: [Edges::ZERO; SLOTS],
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
        let (mut top, mut bottom) = (size.y, -1);
        for (slot, target) in (0..count).zip(targets) {
            let zone = if slot == SLOTS as u16 - 1 { last_zone(targets, margins) } else { zone(target, margins) };
            self.zones[usize::from(slot)] = zone;
            let known = &self.marked[usize::from(slot)];
            (top, bottom) = (top.min(zone.top), bottom.max(zone.bottom));
            if zone.left < known.left
                || zone.top < known.top
                || zone.right >= known.right
                || zone.bottom >= known.bottom
            {
                core::hint::cold_path();
                self.mark(slot, size);
            }
        }
        self.band = [top.max(0), bottom.min(size.y - 1) + 1].map(|row| u32::from((row as u16) << 6) << 16);
    }

    /// Moves a slot's bit to the cells of its zone.
    #[inline(never)]
    fn mark(&mut self, slot: u16, size: &Point) {
        let (bit, zone) = (1 << (slot % SLOTS as u16), self.zones[usize::from(slot) % SLOTS]);
        if zone.left | zone.top < 0 || zone.right >= size.x || zone.bottom >= size.y {
            self.outer |= bit;
        }
        let end = |last: i16, size: i16| (last | 15).min(size - 1) + 1;
        let (left, top) = (zone.left.max(0) & !15, zone.top.max(0) & !15);
        let new = Edges { left, top, right: end(zone.right, size.x), bottom: end(zone.bottom, size.y) };
        let old = core::mem::replace(&mut self.marked[usize::from(slot) % SLOTS], new);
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
            self.zones[usize::from(slot) % SLOTS] = Edges { left: 0, top: 0, right: -1, bottom: -1 };
            self.mark(slot, &size);
        }
    }

    /// Whether a place in the view is in any zone.
    #[inline(always)]
    pub fn may_hit(&self, place: Spot) -> bool {
        let (mut near, mut zone) = (self.near(place), self.zones.as_ptr());
        while near != 0 {
            core::hint::cold_path();
            // SAFETY: each bit has a zone.
            if near & 1 != 0 && unsafe { &*zone }.overlaps(&Edges::at(place.pixel())) {
                return true;
            }
            (near, zone) = (near >> 1, zone.wrapping_add(1));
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

/// Flips a bit in the cells of the pixels from `start` up to `end`. The first must start a cell.
#[inline(always)]
fn flip(cells: &mut [u16; 32], mut start: i16, end: i16, bit: u16) {
    while start < end {
        cells[usize::from(start as u16 >> 4) % 32] ^= bit;
        start += 16;
    }
}
