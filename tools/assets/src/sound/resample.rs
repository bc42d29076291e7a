//! Band-limited resampling with a windowed sinc.

use std::f64::consts::PI;

/// Zero crossings on each side.
const REACH: usize = 24;
/// Points of the kernel from one crossing to the next.
const STEPS: usize = 512;
/// Where the filter is at half strength, as a share of the lower rate's limit. It has shut by that limit.
const CUTOFF: f64 = 0.92;

pub fn resample(input: &[f32], from: f64, to: f64) -> Vec<f32> {
    // Filtering would only dull a sample that was made for the driver.
    if (from / to - 1.0).abs() < 1e-4 { input.to_vec() } else { filter(input, from / to) }
}

/// Fits one turn of a loop into `length` values, whose last leads smoothly to the first.
pub fn resample_loop(input: &[f32], length: usize) -> Vec<f32> {
    if input.len() == length {
        return input.to_vec();
    }
    let ratio = input.len() as f64 / length as f64;
    let turns_aside = edge_values(ratio, 1.0).div_ceil(length);
    filter(&input.repeat(2 * turns_aside + 1), ratio)[turns_aside * length..][..length].to_vec()
}

/// `ratio` values of the input make one of the output.
fn filter(input: &[f32], ratio: f64) -> Vec<f32> {
    let length = (input.len() as f64 / ratio).ceil() as usize;
    let kernel = kernel();
    let scale = CUTOFF / ratio.max(1.0);
    let (reach, stride) = (REACH as f64 / scale, scale * STEPS as f64);
    let point = |index: usize| {
        let middle = index as f64 * ratio;
        let (first, end) = ((middle - reach).ceil().max(0.0) as usize, input.len().min((middle + reach) as usize + 1));
        let (mut sum, mut offset, mut at) = (0.0, (first as f64 - middle) * stride, first);
        // Build scripts are often unoptimised, where iterators would make this several times slower.
        while at < end {
            sum += input[at] * kernel[(offset.abs() + 0.5) as usize];
            (offset, at) = (offset + stride, at + 1);
        }
        sum * scale as f32
    };
    (0..length).map(point).collect()
}

/// How many of the last values of the output depend on what would come after the input.
pub fn edge_values(from: f64, to: f64) -> usize {
    (REACH as f64 / CUTOFF * (to / from).max(1.0)).ceil() as usize + 1
}

/// One side of a sinc under a Blackman window.
fn kernel() -> Vec<f32> {
    let point = |step: usize| {
        let x = PI * step as f64 / STEPS as f64;
        let window = 0.42 + 0.5 * (x / REACH as f64).cos() + 0.08 * (2.0 * x / REACH as f64).cos();
        if step == 0 { 1.0 } else { (x.sin() / x * window) as f32 }
    };
    (0..=REACH * STEPS + 1).map(point).collect()
}
