//! The `fixed` crate.

use fixed::types::{I4F4, I10F6, I16F16, I22F10, I32F32, U8F8};
use mega_probe::{Random, cases, check, opaque};

cases![i4f4, i10f6, u8f8, i22f10, i16f16, i32f32, conversions, bouncing];

macro_rules! formats {
    ($($name:ident: $type:ty,)+) => {$(
        fn $name() {
            let mut random = Random::new(<$type>::FRAC_NBITS);
            let mut any = || <$type>::from_bits((random.wide() as i64 >> random.below(64)) as _);
            let values = opaque([<$type>::ZERO, <$type>::DELTA, <$type>::MIN, <$type>::MAX, any(), any(), any(), any()]);
            let bits = |value: Option<$type>| value.map(<$type>::to_bits);
            for a in values {
                for b in values {
                    check!((a.wrapping_mul(b).to_bits(), a.saturating_mul(b).to_bits(), bits(a.checked_div(b))), a, b);
                    check!((bits(a.checked_add(b)), bits(a.checked_rem(b)), a.mean(b).to_bits(), a < b), a, b);
                }
                check!((bits(a.checked_round()), a.floor().to_bits(), bits(a.checked_sqrt()), a.to_num::<i64>()), a);
            }
        }
    )+};
}

formats! {
    i4f4: I4F4,
    i10f6: I10F6,
    u8f8: U8F8,
    i22f10: I22F10,
    i16f16: I16F16,
    i32f32: I32F32,
}

fn conversions() {
    for text in opaque(["0", "-1.5", "3.14159", "511.99", "-512.01", "1e2", "x"]) {
        let (short, long) = (text.parse::<I10F6>().ok(), text.parse::<I16F16>().ok());
        check!(format_args!("{short:?} {long:8.3?}"));
        check!(long.map(|long| (long.to_num::<f32>(), I10F6::saturating_from_num(long).to_bits())), text);
        check!(text.parse::<f32>().ok().and_then(I22F10::checked_from_num).map(I22F10::to_bits), text);
    }
}

fn bouncing() {
    let (gravity, bounce, floor) = (I10F6::lit("0.25"), I10F6::lit("-0.75"), I10F6::lit("200"));
    let mut balls = opaque([1, 50, 120]).map(|height| (I10F6::from_num(height), I10F6::ZERO));
    for _ in 0..120 {
        for (y, speed) in &mut balls {
            *speed += gravity;
            *y += *speed;
            if *y > floor {
                (*y, *speed) = (floor, *speed * bounce);
            }
        }
        check!(balls.map(|ball| ball.0.to_bits()));
    }
}
