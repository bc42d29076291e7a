//! Layer blend modes, after the formulas of the W3C's Compositing and Blending.

use crate::picture::{Rgba, over, scale};

type Rgb = [f64; 3];

/// Each function takes the backdrop and then the source, from 0 to 1.
#[derive(Clone, Copy)]
pub enum Mode {
    Normal,
    EachChannel(fn(f64, f64) -> f64),
    WholeColor(fn(Rgb, Rgb) -> Rgb),
}

impl Mode {
    pub fn from_number(number: u16) -> Option<Mode> {
        use Mode::{EachChannel, WholeColor};
        Some(match number {
            0 => Mode::Normal,
            1 => EachChannel(|b, s| b * s),
            2 => EachChannel(screen),
            3 => EachChannel(|b, s| hard_light(s, b)),
            4 => EachChannel(f64::min),
            5 => EachChannel(f64::max),
            6 => EachChannel(|b, s| divide(b, 1.0 - s)),
            7 => EachChannel(|b, s| 1.0 - divide(1.0 - b, s)),
            8 => EachChannel(hard_light),
            9 => EachChannel(soft_light),
            10 => EachChannel(|b, s| (b - s).abs()),
            11 => EachChannel(|b, s| b + s - 2.0 * b * s),
            12 => WholeColor(|b, s| with_luminosity(with_saturation(s, saturation(b)), luminosity(b))),
            13 => WholeColor(|b, s| with_luminosity(with_saturation(b, saturation(s)), luminosity(b))),
            14 => WholeColor(|b, s| with_luminosity(s, luminosity(b))),
            15 => WholeColor(|b, s| with_luminosity(b, luminosity(s))),
            16 => EachChannel(|b, s| (b + s).min(1.0)),
            17 => EachChannel(|b, s| (b - s).max(0.0)),
            18 => EachChannel(divide),
            _ => return None,
        })
    }

    pub fn apply(self, backdrop: Rgba, source: Rgba, opacity: u8) -> Rgba {
        let alpha = scale(source[3], opacity);
        let normal = over(backdrop, [source[0], source[1], source[2], alpha]);
        let unit = |pixel: Rgba| -> Rgb { std::array::from_fn(|channel| f64::from(pixel[channel]) / 255.0) };
        let mixed: Rgb = match self {
            Mode::Normal => return normal,
            Mode::EachChannel(mix) => std::array::from_fn(|c| mix(unit(backdrop)[c], unit(source)[c])),
            Mode::WholeColor(mix) => mix(unit(backdrop), unit(source)),
        };
        let [red, green, blue] = mixed.map(|level| (level * 255.0).round() as u8);
        let blended = over(backdrop, [red, green, blue, alpha]);
        // Where the backdrop is partly transparent, Aseprite falls back towards the normal mode in two steps.
        let step = |from: Rgba, amount: u8| -> Rgba {
            std::array::from_fn(|c| scale(from[c], 255 - amount).saturating_add(scale(blended[c], amount)))
        };
        step(step(normal, backdrop[3]), scale(backdrop[3], alpha))
    }
}

fn screen(b: f64, s: f64) -> f64 {
    b + s - b * s
}

fn divide(b: f64, s: f64) -> f64 {
    if b == 0.0 { 0.0 } else { (b / s).min(1.0) }
}

fn hard_light(b: f64, s: f64) -> f64 {
    if s <= 0.5 { 2.0 * b * s } else { screen(b, 2.0 * s - 1.0) }
}

fn soft_light(b: f64, s: f64) -> f64 {
    let lifted = if b <= 0.25 { ((16.0 * b - 12.0) * b + 4.0) * b } else { b.sqrt() };
    b + (2.0 * s - 1.0) * if s <= 0.5 { b * (1.0 - b) } else { lifted - b }
}

fn range([red, green, blue]: Rgb) -> (f64, f64) {
    (red.min(green).min(blue), red.max(green).max(blue))
}

fn luminosity([red, green, blue]: Rgb) -> f64 {
    0.3 * red + 0.59 * green + 0.11 * blue
}

fn saturation(color: Rgb) -> f64 {
    range(color).1 - range(color).0
}

fn with_saturation(color: Rgb, wanted: f64) -> Rgb {
    let (low, high) = range(color);
    color.map(|level| if high > low { (level - low) * wanted / (high - low) } else { 0.0 })
}

fn with_luminosity(color: Rgb, wanted: f64) -> Rgb {
    let shifted = color.map(|level| level + wanted - luminosity(color));
    let squeeze = match range(shifted) {
        (low, _) if low < 0.0 => wanted / (wanted - low),
        (_, high) if high > 1.0 => (1.0 - wanted) / (high - wanted),
        _ => 1.0,
    };
    shifted.map(|level| wanted + (level - wanted) * squeeze)
}
