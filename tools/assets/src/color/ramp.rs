use serde::{Deserialize, Serialize};

use crate::picture::Rgba;

/// One of the console's 512 colours: three bits each of blue, green and red, from high to low.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Color(pub u16);

impl Color {
    fn levels(self) -> [usize; 3] {
        [0, 3, 6].map(|shift| usize::from(self.0 >> shift & 7))
    }

    /// As colour memory holds it: `0x0BGR`.
    pub fn word(self) -> u16 {
        let [red, green, blue] = self.levels();
        (blue << 9 | green << 5 | red << 1) as u16
    }

    pub fn from_word(word: u16) -> Color {
        Color(word >> 1 & 0o7 | word >> 2 & 0o70 | word >> 3 & 0o700)
    }
}

/// How a picture's 256 levels of red, green and blue correspond to the console's eight.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Ramp {
    /// The top three bits. Art drawn in steps of 32, of 36 or on the measured levels all keeps its eight levels.
    #[default]
    Bits,
    /// The nearest of eight even steps from 0 to 255.
    Linear,
    /// The nearest of the levels that a console puts out.
    Measured,
}

impl Ramp {
    fn levels(self) -> [u8; 8] {
        match self {
            Ramp::Bits | Ramp::Linear => [0, 36, 73, 109, 146, 182, 219, 255],
            Ramp::Measured => [0, 52, 87, 116, 144, 172, 206, 255],
        }
    }

    fn level(self, value: u8) -> u16 {
        if self == Ramp::Bits {
            return u16::from(value >> 5);
        }
        self.levels().windows(2).filter(|pair| value > pair[0].midpoint(pair[1])).count() as u16
    }

    pub fn color(self, [red, green, blue, _]: Rgba) -> Color {
        Color(self.level(blue) << 6 | self.level(green) << 3 | self.level(red))
    }

    /// How previews show a colour.
    pub fn rgba(self, color: Color) -> Rgba {
        let [red, green, blue] = color.levels().map(|level| self.levels()[level]);
        [red, green, blue, 255]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn words(ramp: Ramp, greys: [u8; 8]) -> [u16; 8] {
        greys.map(|grey| ramp.color([grey, grey, grey, 255]).word())
    }

    #[test]
    fn the_three_usual_grey_ramps_each_keep_eight_levels() {
        let all = [0x000, 0x222, 0x444, 0x666, 0x888, 0xAAA, 0xCCC, 0xEEE];
        let (by_32, by_36) = ([0, 32, 64, 96, 128, 160, 192, 224], [0, 36, 72, 108, 144, 180, 216, 252]);
        let measured = [0, 52, 87, 116, 144, 172, 206, 255];
        for greys in [by_32, by_36, measured] {
            assert_eq!(words(Ramp::Bits, greys), all);
        }
        assert_eq!(words(Ramp::Linear, by_36), all);
        assert_eq!(words(Ramp::Measured, measured), all);
        assert_eq!(words(Ramp::Linear, by_32)[7], 0xCCC);
    }

    #[test]
    fn a_preview_packs_to_the_same_colours() {
        for ramp in [Ramp::Bits, Ramp::Linear, Ramp::Measured] {
            for color in (0..512).map(Color) {
                assert_eq!(ramp.color(ramp.rgba(color)), color);
                assert_eq!(Color::from_word(color.word()), color);
            }
        }
        assert_eq!(Ramp::Bits.color([255, 128, 32, 255]).word(), 0x028E);
    }
}
