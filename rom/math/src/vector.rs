use core::ops::{Add, AddAssign, Div, DivAssign, Mul, MulAssign, Neg, Shl, Shr, Sub, SubAssign};

use crate::measured::Measured;
use crate::number::long::{self, fits_word, mulu};
use crate::number::root;
use crate::{Angle, Coordinate, Direction, FastFix16, FastFix32, Fix16, Fix32};

/// A position, speed or size.
///
/// The operators treat overflow as Rust's integers do: they panic where `overflow-checks` is on, and wrap where it is
/// off. A length, a product or a turned vector that does not fit its type saturates.
///
/// ```
/// use megadrive_math::{Fix32, Point, Vec2};
///
/// let (hunter, prey) = (Point::new(100, 100).to_fix32(), Point::new(130, 60).to_fix32());
/// assert_eq!((prey - hunter).length(), Fix32::from_int(50));
/// let step = (prey - hunter).with_length(Fix32::lit("2.5"));
/// assert_eq!(step, Vec2::new(Fix32::lit("1.5"), Fix32::lit("-2")));
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[doc(alias("Vect2D_s16", "Vect2D_s32", "Vect2D_f16", "Vect2D_f32", "vector"))]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[repr(C)]
pub struct Vec2<T = i16> {
    /// Rightwards.
    pub x: T,
    /// Downwards.
    pub y: T,
}

/// A place in whole pixels, and the smallest of the shapes.
///
/// ```
/// # use megadrive_math::Point;
/// assert_eq!(Point::new(100, 50) + Point::new(8, -8), Point { x: 108, y: 42 });
/// ```
pub type Point = Vec2<i16>;

impl<T: Coordinate> Vec2<T> {
    /// (0, 0).
    pub const ZERO: Self = Self::new(T::NOUGHT, T::NOUGHT);

    /// The vector with these parts.
    #[inline]
    pub const fn new(x: T, y: T) -> Self {
        Self { x, y }
    }

    /// The vector of that length which points at an angle.
    ///
    /// ```
    /// # use megadrive_math::*;
    /// assert_eq!(Vec2::from_angle(Angle::UP, Fix16::ONE), Vec2::new(Fix16::ZERO, -Fix16::ONE));
    /// ```
    #[inline]
    pub fn from_angle(angle: Angle, length: T) -> Self {
        angle.direction().scaled(length)
    }

    /// The dot product: positive if the two point the same way, and 0 if they are at right angles.
    ///
    /// ```
    /// # use megadrive_math::*;
    /// assert_eq!(Point::new(3, 4).dot(Point::new(2, -1)), 2);
    /// ```
    #[inline]
    pub fn dot(self, other: Self) -> T::Product {
        T::sum_of_products(self.x, other.x, false, self.y, other.y)
    }

    /// The cross product: positive if `other` lies clockwise of this on the screen.
    ///
    /// ```
    /// # use megadrive_math::*;
    /// assert_eq!(Point::new(2, 0).cross(Point::new(0, 3)), 6);
    /// ```
    #[inline]
    pub fn cross(self, other: Self) -> T::Product {
        T::sum_of_products(self.x, other.y, true, self.y, other.x)
    }

    /// The dot product with itself. For fixed-point vectors it saturates from a length of 1,448 on, so longer ones
    /// compare as equal. [`Self::length`] and [`Self::is_within`] tell those apart.
    ///
    /// ```
    /// # use megadrive_math::*;
    /// assert_eq!(Point::new(3, 4).length_squared(), 25);
    /// ```
    #[inline]
    pub fn length_squared(self) -> T::Product {
        self.dot(self)
    }

    /// Whether it is no longer than `distance`. This is exact at any size, and takes no square root.
    ///
    /// ```
    /// # use megadrive_math::*;
    /// let (guard, hero) = (Point::new(100, 100), Point::new(130, 140));
    /// assert!((hero - guard).is_within(50) && !(hero - guard).is_within(49));
    /// ```
    #[inline]
    pub fn is_within(self, distance: T) -> bool {
        let ((x, y), distance) = (self.sizes(), distance.to_steps());
        if distance < 0 || x > distance as u32 || y > distance as u32 {
            false
        } else if x + y <= distance as u32 {
            true
        } else if distance <= 0x7FFF {
            small_square(x, y) <= mulu(distance as u16, distance as u16)
        } else {
            large_square(x, y) <= large_square(distance as u32, 0)
        }
    }

    /// The exact length, rounded down, or the type's largest value if that is less.
    ///
    /// ```
    /// # use megadrive_math::*;
    /// assert_eq!(Point::new(30, -40).length(), 50);
    /// assert_eq!(Point::new(400, 400).to_fix16().length(), Fix16::MAX);
    /// ```
    #[doc(alias("magnitude", "distance"))]
    #[inline]
    pub fn length(self) -> T {
        let (x, y) = self.sizes();
        T::saturated_size(match x <= 0x8000 && y <= 0x8000 {
            true => root::of_u32(small_square(x, y)).into(),
            false => root::of_u64(large_square(x, y)),
        })
    }

    /// The length within 3% and one step, from shifts and adds alone. It is exact along the axes.
    ///
    /// ```
    /// # use megadrive_math::*;
    /// assert_eq!(Point::new(30, -40).approx_length(), 50);
    /// ```
    #[doc(alias = "getApproximatedDistance")]
    #[inline]
    pub fn approx_length(self) -> T {
        let (x, y) = self.sizes();
        let (long, short) = if x < y { (y, x) } else { (x, y) };
        if size_of::<T>() == size_of::<i16>() {
            return T::saturated_size(long + (short >> 1).saturating_sub(long >> 3));
        }
        // With a signed shift, the one size that does not fit has something added too. So only a sum can be too large,
        // and the flags of the addition tell.
        let (more, less) = ((short >> 1) as i32, long as i32 >> 3);
        if more <= less {
            return T::from_steps(long as i32);
        }
        match (long as i32).wrapping_add(more.wrapping_sub(less)) {
            sum @ 0.. => T::from_steps(sum),
            _ => {
                core::hint::cold_path();
                // The optimiser would otherwise compare the sum with this.
                T::from_steps(core::hint::black_box(i32::MAX))
            }
        }
    }

    /// The way it points, unless it is (0, 0).
    #[inline]
    pub fn direction(self) -> Option<Direction> {
        #[inline(never)]
        fn of(mut x: i32, mut y: i32) -> Direction {
            while !(fits_word(x) && fits_word(y)) {
                (x, y) = if fits_word(x >> 4) && fits_word(y >> 4) { (x / 2, y / 2) } else { (x / 16, y / 16) };
            }
            Measured::of(Point::new(x as i16, y as i16)).direction
        }
        (self != Self::ZERO).then(|| of(self.x.to_steps(), self.y.to_steps()))
    }

    /// The vector that points the same way and has that length. (0, 0) stays as it is.
    ///
    /// ```
    /// # use megadrive_math::*;
    /// assert_eq!(Point::new(30, -40).with_length(5), Point::new(3, -4));
    /// ```
    #[inline]
    #[must_use]
    pub fn with_length(self, length: T) -> Self {
        self.direction().map_or(self, |direction| direction.scaled(length))
    }

    /// [`Self::with_length`] of 1. [`Self::direction`] keeps more bits.
    ///
    /// ```
    /// # use megadrive_math::*;
    /// assert_eq!(Point::new(0, -9).to_fix32().normalized(), Point::new(0, -1).to_fix32());
    /// ```
    #[inline]
    #[must_use]
    pub fn normalized(self) -> Self {
        self.with_length(T::UNIT)
    }

    /// The angle at which it points; 0 for (0, 0).
    ///
    /// ```
    /// # use megadrive_math::*;
    /// assert_eq!(Point::new(-5, 0).angle(), Angle::LEFT);
    /// ```
    #[inline]
    pub fn angle(self) -> Angle {
        Angle::atan2(self.y, self.x)
    }

    /// Turned about the origin, clockwise on the screen.
    ///
    /// ```
    /// # use megadrive_math::*;
    /// assert_eq!(Point::new(10, 0).rotated(Angle::DOWN), Point::new(0, 10));
    /// ```
    #[inline]
    #[must_use]
    pub fn rotated(self, angle: Angle) -> Self {
        angle.direction().rotate(self)
    }

    /// Mirrored by a surface that has this normal.
    ///
    /// ```
    /// # use megadrive_math::*;
    /// let floor = Point::new(0, -1).direction().unwrap();
    /// assert_eq!(Point::new(2, 3).reflected(floor), Point::new(2, -3));
    /// ```
    #[inline]
    #[must_use]
    pub fn reflected(self, normal: Direction) -> Self {
        normal.reflect(self, false)
    }

    /// The vector that is `t` of the way to another, rounded down: `self` at 0, and `to` at 1.
    #[inline]
    #[must_use]
    pub fn lerp(self, to: Self, t: Fix32) -> Self {
        let part = |from: T, to: T| {
            T::saturated(long::lerp::<{ Fix32::FRACTION_BITS }>(from.to_steps(), to.to_steps(), t.to_bits()))
        };
        Self::new(part(self.x, to.x), part(self.y, to.y))
    }

    /// `self + other`, wrapping on overflow in every profile.
    #[inline(always)]
    #[must_use]
    pub fn wrapping_add(self, other: Self) -> Self {
        Self::new(self.x.wrapping_plus(other.x), self.y.wrapping_plus(other.y))
    }

    /// `self - other`, wrapping on overflow in every profile.
    #[inline(always)]
    #[must_use]
    pub fn wrapping_sub(self, other: Self) -> Self {
        Self::new(self.x.wrapping_minus(other.x), self.y.wrapping_minus(other.y))
    }

    /// `self + other`, with each part stopping at its type's limits.
    ///
    /// ```
    /// # use megadrive_math::*;
    /// assert_eq!(Point::new(32_000, 1).saturating_add(Point::new(1_000, 1)), Point::new(i16::MAX, 2));
    /// ```
    #[inline(always)]
    #[must_use]
    pub fn saturating_add(self, other: Self) -> Self {
        Self::new(self.x.offset(other.x), self.y.offset(other.y))
    }

    #[inline(always)]
    fn sizes(self) -> (u32, u32) {
        (self.x.to_steps().unsigned_abs(), self.y.to_steps().unsigned_abs())
    }
}

#[inline(always)]
fn small_square(x: u32, y: u32) -> u32 {
    mulu(x as u16, x as u16) + mulu(y as u16, y as u16)
}

#[inline(never)]
fn large_square(x: u32, y: u32) -> u64 {
    u64::from(x) * u64::from(x) + u64::from(y) * u64::from(y)
}

macro_rules! from_pixels {
    ($($convert:ident -> $Fix:ident),*) => {
        impl Point {$(
            #[doc = concat!("The same place in [`", stringify!($Fix), "`]. Out of range it overflows as the operators do.")]
            #[inline]
            #[track_caller]
            pub const fn $convert(self) -> Vec2<$Fix> {
                Vec2::new($Fix::from_pixel(self.x), $Fix::from_pixel(self.y))
            }
        )*}
    };
}

from_pixels!(to_fix16 -> Fix16, to_fix32 -> Fix32, to_fast_fix16 -> FastFix16, to_fast_fix32 -> FastFix32);

macro_rules! operator {
    ($Op:ident::$op:ident $(, $Assign:ident::$assign:ident)?; |$a:ident, $b:ident: $Other:ty| $x:expr, $y:expr) => {
        impl<T: Coordinate> $Op<$Other> for Vec2<T> {
            type Output = Self;

            #[inline(always)]
            #[track_caller]
            fn $op(self, $b: $Other) -> Self {
                let $a = self;
                Self::new($x, $y)
            }
        }

        $(impl<T: Coordinate> $Assign<$Other> for Vec2<T> {
            #[inline(always)]
            #[track_caller]
            fn $assign(&mut self, other: $Other) {
                *self = $Op::$op(*self, other);
            }
        })?
    };
}

operator!(Add::add, AddAssign::add_assign; |a, b: Vec2<T>| a.x.plus(b.x), a.y.plus(b.y));
operator!(Sub::sub, SubAssign::sub_assign; |a, b: Vec2<T>| a.x.minus(b.x), a.y.minus(b.y));
operator!(Mul::mul, MulAssign::mul_assign; |a, b: T| a.x.times(b), a.y.times(b));
operator!(Div::div, DivAssign::div_assign; |a, b: T| a.x.over(b), a.y.over(b));
operator!(Shl::shl; |a, b: u32| T::from_steps(a.x.to_steps() << b), T::from_steps(a.y.to_steps() << b));
operator!(Shr::shr; |a, b: u32| T::from_steps(a.x.to_steps() >> b), T::from_steps(a.y.to_steps() >> b));

impl<T: Coordinate> Neg for Vec2<T> {
    type Output = Self;

    #[inline]
    #[track_caller]
    fn neg(self) -> Self {
        Self::ZERO - self
    }
}
