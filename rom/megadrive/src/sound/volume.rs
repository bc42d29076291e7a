//! Percentages as attenuations, in the FM chip's steps of 0.75 dB.

use crate::hw::driver;

/// Where a fade ends.
pub const SILENT: u8 = driver::SILENT as u8;
/// Enough to silence any channel.
const OFF: u8 = 0x7F;

static ATTENUATIONS: [u8; 101] = {
    let (mut table, mut percent) = ([SILENT; 101], 100);
    // The amplitude that lies half a step below `attenuation`.
    let (mut attenuation, mut threshold) = (0, 95.775);
    while percent > 0 {
        while (percent as f64) < threshold {
            (attenuation, threshold) = (attenuation + 1, threshold * 0.917_276);
        }
        table[percent] = attenuation;
        percent -= 1;
    }
    table
};

#[inline(always)]
pub fn attenuation(percent: u8) -> u8 {
    ATTENUATIONS[usize::from(percent.min(100))]
}

/// For where the driver only adds it to levels, and does not itself turn [`SILENT`] into silence.
#[inline(always)]
pub fn attenuation_or_off(percent: u8) -> u8 {
    if percent == 0 { OFF } else { attenuation(percent) }
}
