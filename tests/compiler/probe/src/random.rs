//! Seeded numbers that are cheap on a 68000.

/// A xorshift generator.
#[derive(Clone, Debug)]
pub struct Random(u32);

impl Random {
    /// The optimiser cannot see the seed, so it cannot work out the numbers.
    #[inline]
    pub fn new(seed: u32) -> Self {
        let seed = seed.wrapping_add(1).wrapping_mul(0x9E37_79B1);
        Self(crate::opaque((seed ^ (seed >> 15)).wrapping_mul(0x2C1B_3C6D).max(1)))
    }

    /// Any 32 bits.
    pub fn bits(&mut self) -> u32 {
        self.0 ^= self.0 << 13;
        self.0 ^= self.0 >> 17;
        self.0 ^= self.0 << 5;
        self.0
    }

    /// Any 64 bits.
    pub fn wide(&mut self) -> u64 {
        (u64::from(self.bits()) << 32) | u64::from(self.bits())
    }

    /// A number below `limit`, which is at most 65,536.
    pub fn below(&mut self, limit: usize) -> usize {
        (((self.bits() >> 16) * limit as u32) >> 16) as usize
    }

    /// 32 bits of which a random number at the top are zero, so that every magnitude is as likely.
    pub fn any_size(&mut self) -> u32 {
        self.bits() >> self.below(32)
    }
}
