use core::f64::consts::PI;
use core::ops::{Add, AddAssign, Neg, Sub, SubAssign};

use crate::{Coordinate, Direction};

const TURN: u16 = 1024;
const HALF: u16 = TURN / 2;
const QUARTER: u16 = TURN / 4;

/// An angle, in 1,024 steps to a turn. 0 points right, and angles grow clockwise on the screen, where y runs down.
/// Adding and subtracting go round.
///
/// ```
/// use megadrive_math::{Angle, Fix16};
///
/// let aim = Angle::atan2(30, 30);
/// assert_eq!(aim, Angle::from_degrees(45));
/// assert_eq!(Fix16::sin(aim + aim), Fix16::ONE);
/// assert_eq!(aim.turn_to(Angle::UP), -384);
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Angle(u16);

impl Angle {
    /// 0 steps.
    pub const RIGHT: Self = Self(0);
    /// 256 steps.
    pub const DOWN: Self = Self(QUARTER);
    /// 512 steps.
    pub const LEFT: Self = Self(HALF);
    /// 768 steps.
    pub const UP: Self = Self(HALF + QUARTER);

    /// That many 1024ths of a turn.
    #[inline]
    pub const fn from_steps(steps: i16) -> Self {
        Self(steps as u16 % TURN)
    }

    /// The nearest step to that many degrees.
    ///
    /// ```
    /// # use megadrive_math::Angle;
    /// assert_eq!(Angle::from_degrees(-90), Angle::UP);
    /// ```
    #[inline]
    pub const fn from_degrees(degrees: i16) -> Self {
        Self((degrees.rem_euclid(360) as u16 * 128 + 22) / 45)
    }

    /// From 0 to 1,023.
    #[inline]
    pub const fn steps(self) -> u16 {
        self.0 % TURN
    }

    /// The steps of the shorter turn to another angle, from -512 to 511; clockwise if positive.
    ///
    /// ```
    /// # use megadrive_math::Angle;
    /// // A missile turns toward its target by at most 8 steps a frame.
    /// let (mut heading, aim) = (Angle::RIGHT, Angle::UP);
    /// heading += Angle::from_steps(heading.turn_to(aim).clamp(-8, 8));
    /// assert_eq!(heading.steps(), 1016);
    /// ```
    #[inline]
    pub const fn turn_to(self, other: Self) -> i16 {
        (other.0.wrapping_sub(self.0).wrapping_add(HALF) % TURN) as i16 - HALF as i16
    }

    /// The angle at which (`x`, `y`) lies from the origin, within 0.3 degrees. That of the origin is 0.
    #[doc(alias = "F16_atan2")]
    #[inline]
    pub fn atan2<T: Coordinate>(y: T, x: T) -> Self {
        let (x, y) = (x.to_steps(), y.to_steps());
        let (across, down) = shrink_to_words(x.unsigned_abs(), y.unsigned_abs());
        let mut steps = if down <= across { arctangent(down, across) } else { QUARTER - arctangent(across, down) };
        if x < 0 {
            steps = HALF - steps;
        }
        Self(if y < 0 { steps.wrapping_neg() % TURN } else { steps })
    }

    /// The unit vector that points this way.
    #[inline]
    pub const fn direction(self) -> Direction {
        let within = (self.0 % QUARTER) as usize;
        let (cosine, sine) = (DIRECTION_SINES[QUARTER as usize - within], DIRECTION_SINES[within]);
        let (x, y) = if self.0 & QUARTER == 0 { (cosine, sine) } else { (sine.wrapping_neg(), cosine) };
        if self.0 & HALF == 0 {
            Direction::from_bits(x, y)
        } else {
            Direction::from_bits(x.wrapping_neg(), y.wrapping_neg())
        }
    }

    #[inline]
    pub(crate) const fn quarter_on(self) -> Self {
        Self((self.0 + QUARTER) % TURN)
    }

    /// The nearest number with `F` fraction bits to the sine.
    #[inline]
    pub(crate) const fn sine<const F: u32>(self) -> i32 {
        if F == 6 {
            return COARSE_SINES[self.steps() as usize] as i32;
        }
        let (steps, is_positive) = (self.0 % HALF, self.0 & HALF == 0);
        let index = (if steps > QUARTER { HALF - steps } else { steps }) as usize;
        if F == 16 {
            return if is_positive { LONG_SINES[index] } else { LONG_SINES[index].wrapping_neg() };
        }
        let dropped = 15u32.saturating_sub(F);
        let size = ((FINE_SINES[index] + (1 << dropped >> 1)) >> dropped) as i16;
        (if is_positive { size } else { size.wrapping_neg() }) as i32
    }
}

/// Halves both until they fit a word, which keeps their ratio.
#[inline(always)]
const fn shrink_to_words(mut a: u32, mut b: u32) -> (u16, u16) {
    while a | b > 0xF_FFFF {
        (a, b) = (a >> 4, b >> 4);
    }
    while a | b > 0xFFFF {
        (a, b) = (a >> 1, b >> 1);
    }
    (a as u16, b as u16)
}

/// The steps of the angle whose tangent is `less / more`.
#[inline(always)]
fn arctangent(less: u16, more: u16) -> u16 {
    // Either way the compiler can see that the quotient fits a word, so it is a bare `DIVU`.
    let ratio = match more {
        256.. => (u32::from(less) << 8) / u32::from(more),
        1.. => ((less << 8) / more).into(),
        0 => 0,
    };
    ARCTANGENTS[usize::from((ratio as u16).min(256))].into()
}

impl Add for Angle {
    type Output = Self;

    #[inline]
    fn add(self, other: Self) -> Self {
        Self((self.0 + other.0) % TURN)
    }
}

impl Sub for Angle {
    type Output = Self;

    #[inline]
    fn sub(self, other: Self) -> Self {
        Self::from_steps(self.0.wrapping_sub(other.0) as i16)
    }
}

impl Neg for Angle {
    type Output = Self;

    #[inline]
    fn neg(self) -> Self {
        Self::RIGHT - self
    }
}

impl AddAssign for Angle {
    #[inline]
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl SubAssign for Angle {
    #[inline]
    fn sub_assign(&mut self, other: Self) {
        *self = *self - other;
    }
}

/// The sine of that many steps, by its Taylor series. It runs only in the compiler, to fill the tables.
const fn sine(steps: f64) -> f64 {
    let x = steps * PI / HALF as f64;
    let (mut sum, mut term, mut power) = (0.0, x, 1.0);
    while power < 50.0 {
        sum += term;
        term *= -x * x / ((power + 1.0) * (power + 2.0));
        power += 2.0;
    }
    sum
}

macro_rules! table {
    ($length:expr, |$index:ident| $entry:expr) => {{
        let (mut table, mut $index) = ([0; $length], 0);
        while $index < $length {
            table[$index] = $entry;
            $index += 1;
        }
        table
    }};
}

/// A whole turn in 64ths, so that a `Fix16` sine is one look-up.
static COARSE_SINES: [i8; 1024] = table!(1024, |steps| ((sine(steps as f64) * 64.0 + 64.5) as i16 - 64) as i8);

/// A quarter turn in 32768ths, rounded down so that it can be rounded again to any fewer bits.
static FINE_SINES: [u16; 257] = table!(257, |steps| (sine(steps as f64) * 32768.0 + 1e-6) as u16);

/// A quarter turn in 16384ths, as a [`Direction`] has them.
static DIRECTION_SINES: [i16; 257] = table!(257, |steps| (sine(steps as f64) * 16384.0 + 0.5) as i16);

/// A quarter turn in 65536ths.
static LONG_SINES: [i32; 257] = table!(257, |steps| (sine(steps as f64) * 65536.0 + 0.5) as i32);

/// For each tangent in 256ths, the nearest step to the middle of the tangents that round down to it.
static ARCTANGENTS: [u8; 257] = table!(257, |ratio| {
    let (mut least, mut most) = (0, 128);
    while least < most {
        let middle = (least + most) / 2;
        let border = middle as f64 + 0.5;
        match sine(border) * 256.0 < (ratio as f64 + 0.5) * sine(border + QUARTER as f64) {
            true => least = middle + 1,
            false => most = middle,
        }
    }
    least
});
