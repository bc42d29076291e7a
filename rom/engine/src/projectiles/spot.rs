//! Places and velocities as a pool keeps them. Each is a long with y in its high word and x in its low word, in 64ths of
//! a pixel.

use core::marker::PhantomData;
use core::ops::Range;

use megadrive_math::Point;

/// A negative x borrows from y, so that adding the long to a place changes each word by its own part.
#[inline(always)]
pub(super) const fn pack(x: i16, y: i16) -> u32 {
    ((y as i32) << 16).wrapping_add(x as i32) as u32
}

#[inline(always)]
pub(super) fn unpack(both: u32) -> Point {
    Point::new(both as i16, (both.wrapping_add(0x8000) >> 16) as i16)
}

/// A place, which wraps around after 1,024 pixels.
#[derive(Clone, Copy, Debug)]
#[repr(transparent)]
pub struct Spot(pub(super) u32);

impl Spot {
    /// The corner of a pixel.
    #[inline(always)]
    pub const fn at(pixel: Point) -> Self {
        Self(pack(pixel.x, pixel.y) << 6)
    }

    /// Both added up.
    #[inline(always)]
    pub fn plus(self, other: Self) -> Self {
        Self(self.0.wrapping_add(other.0))
    }

    /// Whether it is from 0 up to another, both across and down. The other must be the corner of a pixel.
    #[inline(always)]
    pub fn is_before(self, end: Self) -> bool {
        (self.0 as u16) < end.0 as u16 && self.0 < end.0 & !0xFFFF
    }

    /// From 0 to 1,023 each way.
    #[inline(always)]
    pub fn pixel(self) -> Point {
        self.pixel_plus(0)
    }

    /// Its pixel, plus one that has y in its high word. Across, the sum must be from 0 to 1,023.
    #[inline(always)]
    pub fn pixel_plus(self, offset: u32) -> Point {
        let both = (self.0 >> 6).wrapping_add(offset);
        Point::new(both as i16 & 0x3FF, (both >> 16) as i16)
    }
}

/// Some of a pool's projectiles, to be drawn one after another.
#[derive(Clone, Copy, Debug)]
pub struct Volley<'a> {
    place: *const Spot,
    velocity: *const u32,
    count: u16,
    pool: PhantomData<&'a ()>,
}

impl<'a> Volley<'a> {
    /// # Safety
    /// The range must be within both.
    #[inline(always)]
    pub(super) unsafe fn new(places: &'a [Spot], velocities: &'a [u32], Range { start, end }: Range<u16>) -> Self {
        let mut all = Self { place: places.as_ptr(), velocity: velocities.as_ptr(), count: end, pool: PhantomData };
        if start != 0 {
            all.take(start);
        }
        all
    }

    /// How many are left.
    #[inline(always)]
    pub fn count(&self) -> u16 {
        self.count
    }

    /// Splits off the first so many, or all if there are fewer.
    #[inline(always)]
    pub fn take(&mut self, most: u16) -> Self {
        let first = Self { count: self.count.min(most), ..*self };
        self.place = self.place.wrapping_add(first.count.into());
        self.velocity = self.velocity.wrapping_add(first.count.into());
        self.count -= first.count;
        first
    }

    /// Hands over where each is, from its pool's corner.
    #[inline(always)]
    pub fn for_each_place(mut self, mut visit: impl FnMut(Spot)) {
        // A count of words makes a quicker loop than a slice's.
        for _ in 0..self.count {
            // SAFETY: there are so many.
            visit(unsafe { *self.place });
            self.place = self.place.wrapping_add(1);
        }
    }

    /// Hands over where each will be in `lead` 256ths of a tick.
    #[inline(always)]
    pub fn for_each_ahead(mut self, lead: u8, mut visit: impl FnMut(Spot)) {
        // With the lead in 32768ths and twice the speed, the distance is the high word of a product.
        let lead = i16::from(lead) << 7;
        for _ in 0..self.count {
            // SAFETY: there are so many.
            let (place, twice) = unsafe { (*self.place, *self.velocity << 1) };
            (self.place, self.velocity) = (self.place.wrapping_add(1), self.velocity.wrapping_add(1));
            let [across, down] = [twice as i16, (twice >> 16) as i16].map(|speed| i32::from(speed) * i32::from(lead));
            visit(Spot(place.0.wrapping_add((across >> 16) as u32).wrapping_add(down as u32 & !0xFFFF)));
        }
    }
}
