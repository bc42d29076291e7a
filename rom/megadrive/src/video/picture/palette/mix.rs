//! Mixing colours in eighths. A channel has eight levels, so finer stages would show nothing more.

/// The stage at which a mix is wholly its second colour.
pub const STAGES: u8 = 8;

const LEVELS: u32 = 0x0EEE_0EEE;
/// One level of each channel.
const ROUNDING: u32 = 0x0222_0222;

/// Two colours at a time. Halving three times, towards one end or the other by the stage's bits, gives exactly
/// `(from * (8 - stage) + to * stage + 4) / 8` in each channel. The spare bit above a channel holds its carry.
#[inline(always)]
fn halve_thrice(from: u32, [first, second, third]: [u32; 3]) -> u32 {
    let halve = |sum: u32| sum >> 1 & LEVELS;
    halve(halve(halve(from + first) + second) + third + ROUNDING)
}

#[inline(always)]
fn ends<T: Copy>(from: T, to: T, stage: u8) -> [T; 3] {
    [1, 2, 4].map(|bit| if stage & bit == 0 { from } else { to })
}

/// One colour, `stage` eighths of the way.
pub fn mix(from: u16, to: u16, stage: u8) -> u16 {
    if stage == STAGES { to } else { halve_thrice(from.into(), ends(from.into(), to.into(), stage)) as u16 }
}

/// Fills `out` with colours that are `stage` eighths of the way. The others are at least as long.
#[inline(never)]
pub fn mix_all(out: &mut [u16], from: &[u16], to: &[u16], stage: u8) {
    let (from, to) = (&from[..out.len()], &to[..out.len()]);
    if stage.is_multiple_of(STAGES) {
        return out.copy_from_slice(if stage == 0 { from } else { to });
    }
    let (pairs, rest) = out.as_chunks_mut::<2>();
    if let [last] = rest {
        *last = mix(from[from.len() - 1], to[to.len() - 1], stage);
    }
    let [first, second, third] = ends(from, to, stage).map(|colors| &colors.as_chunks::<2>().0[..pairs.len()]);
    let from = &from.as_chunks::<2>().0[..pairs.len()];
    for index in 0..pairs.len() {
        let ends = [joined(first[index]), joined(second[index]), joined(third[index])];
        pairs[index] = parted(halve_thrice(joined(from[index]), ends));
    }
}

/// [`mix_all`] towards one colour.
pub fn mix_towards(out: &mut [u16], from: &[u16], to: u16, stage: u8) {
    let flat = [to; 32];
    for (out, from) in out.chunks_mut(flat.len()).zip(from.chunks(flat.len())) {
        mix_all(out, from, &flat, stage);
    }
}

/// Two words as the long that they are in memory.
#[inline(always)]
pub fn joined(pair: [u16; 2]) -> u32 {
    // SAFETY: both have four bytes, and accept every bit pattern.
    unsafe { core::mem::transmute(pair) }
}

/// Undoes [`joined`].
#[inline(always)]
pub fn parted(long: u32) -> [u16; 2] {
    // SAFETY: as in `joined`.
    unsafe { core::mem::transmute(long) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_pair_of_colours_mixes_to_the_nearest_level() {
        let all: std::vec::Vec<u16> = (0..0x1000).filter(|color| color & 0x111 == 0).collect();
        for stage in 0..=STAGES {
            for &to in &all {
                let mut out = [0; 511];
                mix_towards(&mut out, &all[1..], to, stage);
                for (&from, shown) in all[1..].iter().zip(out) {
                    let level = |shift: u16| {
                        let (from, to, stage) = (from >> shift & 7, to >> shift & 7, u16::from(stage));
                        ((from * (8 - stage) + to * stage + 4) / 8) << shift
                    };
                    assert_eq!(shown, level(1) | level(5) | level(9), "{from:03X} to {to:03X} at {stage}");
                }
            }
        }
    }
}
