//! Finding the bits that are set, for which the 68000 has no instruction.

/// The lowest bit that is set in each byte.
pub static LOWEST: [u8; 256] = {
    let (mut table, mut byte) = ([0; 256], 0);
    while byte < 256 {
        table[byte] = (byte as u8).trailing_zeros() as u8;
        byte += 1;
    }
    table
};

/// The numbers of the bits that are set, lowest first. Games number their kinds from 0, so shifting beats the table.
#[inline(always)]
pub fn ones(mut bits: u32) -> impl Iterator<Item = usize> {
    let mut next = 0u8;
    core::iter::from_fn(move || {
        while bits != 0 {
            let (is_set, number) = (bits & 1 != 0, next);
            (bits, next) = (bits >> 1, next + 1);
            if is_set {
                return Some(usize::from(number % 32));
            }
        }
        None
    })
}
