//! The four fixed-point types. They differ only in their size and their count of fraction bits.

use fixed::types::{I8F8, I10F6, I16F16, I22F10};

/// A 10.6 fixed-point number: from -512 to just under 512, in steps of 1/64. It is SGDK's `fix16`.
///
/// The operators treat overflow as Rust's integers do: they panic where `overflow-checks` is on, as in `cargo test`,
/// and wrap where it is off. Products round down, quotients round toward zero, and dividing by zero panics.
///
/// ```
/// use megadrive_math::Fix16;
///
/// const SPEED: Fix16 = Fix16::lit("1.5");
/// let x = Fix16::from_int(100) + SPEED * SPEED;
/// assert_eq!(x.floor(), 102);
/// assert_eq!(x.to_string(), "102.25");
/// assert_eq!((3 * SPEED).div_int(2).to_string(), "2.25");
/// assert_eq!(SPEED * megadrive_math::fixed::types::I10F6::ONE.into(), SPEED);
/// ```
///
/// A constant that is out of range fails to compile:
///
/// ```compile_fail,E0080
/// const RIGHT_EDGE: megadrive_math::Fix16 = megadrive_math::Fix16::from_int(640);
/// ```
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[doc(alias("fix16", "f16"))]
#[repr(transparent)]
pub struct Fix16(I10F6);

/// A 22.10 fixed-point number: from -2,097,152 to just under 2,097,152, in steps of 1/1024. It is SGDK's `fix32`.
///
/// It overflows and rounds as [`Fix16`] does. Products and quotients are right to the last bit, and are quickest when
/// the operands lie between -32 and 32.
///
/// ```
/// use megadrive_math::Fix32;
///
/// const GRAVITY: Fix32 = Fix32::lit("0.375");
/// let y = Fix32::from_int(9000) + 10 * GRAVITY;
/// assert_eq!(y.pixel(), 9003);
/// assert_eq!((y / Fix32::lit("2.5")).to_string(), "3601.5");
/// ```
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[doc(alias("fix32", "f32"))]
#[repr(transparent)]
pub struct Fix32(I22F10);

/// An 8.8 fixed-point number: from -128 to just under 128, in steps of 1/256. It is SGDK's `fastfix16`.
///
/// Its whole part is its high byte, so [`floor`](Self::floor) needs no shift. It overflows and rounds as [`Fix16`] does.
///
/// ```
/// use megadrive_math::FastFix16;
///
/// let speed = FastFix16::lit("2.5") * FastFix16::lit("0.875");
/// assert_eq!((speed.floor(), speed.to_bits()), (2, 0x0230));
/// ```
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[doc(alias("fastfix16", "ff16", "8.8"))]
#[repr(transparent)]
pub struct FastFix16(I8F8);

/// A 16.16 fixed-point number: from -32,768 to just under 32,768, in steps of 1/65536. It is SGDK's `fastfix32`.
///
/// Its whole part is its high word, so [`pixel`](Self::pixel) needs no shift. That makes it the quickest type for a
/// position that is moved and drawn in every frame. It overflows and rounds as [`Fix16`] does.
///
/// ```
/// use megadrive_math::FastFix32;
///
/// let mut x = FastFix32::from_pixel(300);
/// x += FastFix32::lit("1.75");
/// assert_eq!((x.pixel(), x.to_bits()), (301, 0x012D_C000));
/// ```
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[doc(alias("fastfix32", "ff32", "16.16"))]
#[repr(transparent)]
pub struct FastFix32(I16F16);

fixed_point! {
    Fix16(I10F6, i16) in word, steps = "64ths", min = "-512", max = "511.984375",
    sgdk = ["FIX16", "F16_toInt", "F16_mul", "F16_div", "F16_sin", "F16_cos", "F16_sqrt"]
}
fixed_point! {
    Fix32(I22F10, i32) in long, steps = "1024ths", min = "-2,097,152", max = "2,097,151.999",
    sgdk = ["FIX32", "F32_toInt", "F32_mul", "F32_div", "F32_sin", "F32_cos"]
}
fixed_point! {
    FastFix16(I8F8, i16) in word, steps = "256ths", min = "-128", max = "127.996",
    sgdk = ["FASTFIX16", "FF16_toInt", "FF16_mul", "FF16_div"]
}
fixed_point! {
    FastFix32(I16F16, i32) in long, steps = "65536ths", min = "-32,768", max = "32,767.99998",
    sgdk = ["FASTFIX32", "FF32_toInt", "FF32_mul", "FF32_div"]
}

/// `From`, for numbers and their vectors, where the second type holds every value of the first.
macro_rules! widening {
    ($($From:ident.$convert:ident() -> $To:ident;)*) => {$(
        impl From<$From> for $To {
            #[inline]
            fn from(number: $From) -> Self {
                number.$convert()
            }
        }

        impl From<crate::Vec2<$From>> for crate::Vec2<$To> {
            #[inline]
            fn from(vector: crate::Vec2<$From>) -> Self {
                vector.$convert()
            }
        }
    )*};
}

widening! {
    Fix16.to_fix32() -> Fix32;
    Fix16.to_fast_fix32() -> FastFix32;
    FastFix16.to_fix32() -> Fix32;
    FastFix16.to_fast_fix32() -> FastFix32;
}
