use crate::number::long::mulu;
use crate::{Angle, Coordinate};

/// Random numbers from a seed: the same on the host and the console, and in every release.
///
/// This is the xoroshiro32++ generator, which needs only 16-bit shifts and adds, and repeats after 2³² - 1 draws.
///
/// ```
/// use megadrive_math::{Fix32, Rng};
///
/// let mut rng = Rng::new(1988);
/// let die = rng.between(1, 6);
/// let speed = rng.between(Fix32::ONE, Fix32::lit("2.5"));
/// assert!((1..=6).contains(&die) && speed >= Fix32::ONE);
/// ```
#[doc(alias("random"))]
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Rng(u16, u16);

impl Rng {
    /// Any seed will do, and seeds that are close give unrelated numbers.
    #[doc(alias("setRandomSeed"))]
    pub const fn new(seed: u32) -> Self {
        let mut state = seed.wrapping_add(0x9E37_79B9);
        state = (state ^ state >> 16).wrapping_mul(0x85EB_CA6B);
        state = (state ^ state >> 13).wrapping_mul(0xC2B2_AE35);
        state ^= state >> 16;
        // A state of 0 would never change.
        if state == 0 { Self(1, 0) } else { Self((state >> 16) as u16, state as u16) }
    }

    /// 16 random bits.
    ///
    /// ```
    /// # use megadrive_math::*;
    /// let mut rng = Rng::new(7);
    /// let is_heads = rng.next_u16() & 1 == 0;
    /// ```
    #[inline]
    pub const fn next_u16(&mut self) -> u16 {
        let Self(a, b) = *self;
        let mixed = a ^ b;
        *self = Self(a.rotate_left(13) ^ mixed ^ (mixed << 5), mixed.rotate_left(10));
        a.wrapping_add(b).rotate_left(9).wrapping_add(a)
    }

    /// 32 random bits.
    #[inline]
    pub const fn next_u32(&mut self) -> u32 {
        (self.next_u16() as u32) << 16 | self.next_u16() as u32
    }

    /// A number from 0 to `count - 1`, or 0 if `count` is. Their chances differ by at most one in 65,536.
    ///
    /// ```
    /// # use megadrive_math::*;
    /// let prizes = [10, 50, 100];
    /// let prize = prizes[usize::from(Rng::new(7).below(3))];
    /// ```
    #[inline]
    pub const fn below(&mut self, count: u16) -> u16 {
        (mulu(self.next_u16(), count) >> 16) as u16
    }

    /// A number from one to the other, both included, in either order.
    #[inline]
    pub fn between<T: Coordinate>(&mut self, a: T, b: T) -> T {
        let (least, span) = (a.min(b).to_steps(), a.to_steps().abs_diff(b.to_steps()));
        // Over more steps than this, 16 bits would favour some of them noticeably.
        let step = if span < 4096 { self.below(span as u16 + 1).into() } else { self.up_to(span) };
        T::from_steps(least.wrapping_add_unsigned(step))
    }

    #[inline(never)]
    fn up_to(&mut self, most: u32) -> u32 {
        let draw = u64::from(self.next_u32());
        ((draw * u64::from(most) + draw) >> 32) as u32
    }

    /// True, on average, `times` in every `out_of` calls.
    ///
    /// ```
    /// # use megadrive_math::*;
    /// let drops_a_heart = Rng::new(7).chance(1, 6);
    /// ```
    #[inline]
    pub const fn chance(&mut self, times: u16, out_of: u16) -> bool {
        self.below(out_of) < times
    }

    /// Any angle.
    #[inline]
    pub const fn angle(&mut self) -> Angle {
        Angle::from_steps(self.next_u16() as i16)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A step is linear over GF(2), so many steps are a power of its matrix, held as the image of each bit.
    #[test]
    fn the_period_is_full() {
        let apply =
            |matrix: &[u32; 32], state: u32| (0..32).fold(0, |sum, bit| sum ^ (matrix[bit] * (state >> bit & 1)));
        let step: [u32; 32] = core::array::from_fn(|bit| {
            let mut rng = Rng((1u32 << bit >> 16) as u16, (1u32 << bit) as u16);
            rng.next_u16();
            u32::from(rng.0) << 16 | u32::from(rng.1)
        });
        let after = |steps: u32| {
            let (mut state, mut power) = (1, step);
            for bit in 0..32 {
                state = if steps >> bit & 1 == 1 { apply(&power, state) } else { state };
                power = power.map(|column| apply(&power, column));
            }
            state
        };
        assert_eq!(after(u32::MAX), 1);
        for prime in [3, 5, 17, 257, 65_537] {
            assert_ne!(after(u32::MAX / prime), 1);
        }
    }
}
