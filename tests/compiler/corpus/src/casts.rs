//! Every cast between numbers.

use mega_probe::{cases, check, opaque};

cases![from_small, from_wide, from_floats, others];

macro_rules! cast_all {
    ($values:expr, $($from:ty)+) => {$({
        fn to_integers(a: $from) {
            check!((a as u8, a as u16, a as u32, a as u64, a as u128), a);
            check!((a as i8, a as i16, a as i32, a as i64, a as i128), a);
        }
        fn to_floats(a: $from) {
            check!((a as f32, a as f64), a);
        }
        for value in $values {
            opaque::<[fn($from); 2]>([to_integers, to_floats]).iter().for_each(|cast| cast(value as $from));
        }
    })+};
}

/// Each side of the powers of two where a type or a float's precision ends, and halfway cases for rounding.
fn integers(bits: &'static [u8]) -> impl Iterator<Item = i128> + Clone {
    bits.iter().flat_map(|&bit| {
        let power = 1i128 << opaque(bit);
        [power - 1, power, power + 1, power + 3, -power, -power - 1, power + (power >> 24), power + (power >> 53) + 1]
    })
}

fn from_small() {
    cast_all!(integers(&[0, 7, 8, 15, 16, 24, 25, 31]), u8 i8 u16 i16 u32 i32);
}

fn from_wide() {
    cast_all!(integers(&[0, 15, 24, 31, 32, 53, 54, 63, 64, 96, 126]).chain([i128::MIN, i128::MAX]), u64 i64 u128 i128);
}

fn from_floats() {
    let special = [0.0, 0.49, 0.99, 1.5, 127.9, 128.5, 255.5, 1e-40, 1e-310, 3.5e38, 1e300, f64::INFINITY, f64::NAN];
    let powers = integers(&[7, 8, 15, 16, 31, 32, 63, 64, 126]).step_by(3).map(|value| value as f64);
    let values = special.into_iter().chain(powers).flat_map(|value| [value, -value, value * 2.0]);
    cast_all!(values.clone(), f32 f64);
}

fn others() {
    for a in integers(&[0, 7, 8, 15, 16, 20, 31, 32, 63]) {
        let (long, signed) = (opaque(a as u32), opaque(a as i64));
        check!((u8::try_from(long).ok(), i16::try_from(long).ok(), i32::try_from(long).ok()), long);
        check!((i8::try_from(signed).ok(), u16::try_from(signed).ok(), i32::try_from(signed).ok()), signed);
        check!((char::from_u32(long), char::from(long as u8), char::from_digit(long, 36)), long);
        let flag = opaque(long & 1 == 1);
        check!((u8::from(flag), -i16::from(flag), -i32::from(flag), -i64::from(flag), f32::from(flag)), flag);
        check!((f32::from_bits(long), f64::from_bits(signed as u64), (signed as f32).to_bits()), signed);
    }
}
