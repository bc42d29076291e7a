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

/// The numbers of the bits that are set, lowest first.
#[inline(always)]
pub fn ones(mut bits: u32) -> impl Iterator<Item = usize> {
    let mut skipped = 0u8;
    core::iter::from_fn(move || {
        if bits == 0 {
            return None;
        }
        while bits as u8 == 0 {
            (bits, skipped) = (bits >> 8, skipped + 8);
        }
        let number = (LOWEST[usize::from(bits as u8)] + skipped) % 32;
        bits &= bits - 1;
        Some(number.into())
    })
}
