use std::f64::consts::TAU;
use std::panic::catch_unwind;

use megadrive_math::fixed::types::{I16F16, I22F10};
use megadrive_math::{Angle, FastFix16, FastFix32, Fix16, Fix32, Rng};

use crate::{any_bits, real};

#[test]
fn every_fix16_has_the_right_root_sign_and_text() {
    for bits in i16::MIN..=i16::MAX {
        let number = Fix16::from_bits(bits);
        assert_eq!(number.checked_sqrt().map(|root| root.to_bits().into()), (i32::from(bits) * 64).checked_isqrt());
        if number != Fix16::MIN {
            assert_eq!((number.abs().to_bits(), (-number).to_bits()), (bits.abs(), -bits));
        }
        let fast = FastFix16::from_bits(bits);
        assert_eq!(fast.checked_sqrt().map(|root| root.to_bits().into()), (i32::from(bits) * 256).checked_isqrt());
        assert_eq!((FastFix32::from(fast).to_fast_fix16(), FastFix32::from(number).to_fix16()), (fast, number));
        let exact = f64::from(bits) / 64.0;
        let whole = [number.floor(), number.trunc(), number.round()].map(f64::from);
        assert_eq!(whole, [exact.floor(), exact.trunc(), exact.round()], "{exact}");
        assert_eq!(real(number.into()), f64::from(bits) / 64.0);
        assert_eq!(Fix32::from(number).to_fix16(), number);
        assert_eq!((number.to_string().parse::<f64>().unwrap() * 64.0).round(), f64::from(bits));
    }
}

/// Checks the four operators in all their forms against `i128`.
macro_rules! check_arithmetic {
    ($Fix:ident, $Bits:ident, $one:literal, $a:expr, $b:expr) => {{
        let (x, y) = ($Fix::from_bits($a), $Fix::from_bits($b));
        let (a, b) = (i128::from($a), i128::from($b));
        let check = |exact: i128, wrapped: $Fix, checked: Option<$Fix>, saturated: $Fix| {
            assert_eq!(wrapped.to_bits(), exact as $Bits, "{a} and {b}");
            assert_eq!(checked.map($Fix::to_bits), $Bits::try_from(exact).ok(), "{a} and {b}");
            assert_eq!(saturated.to_bits(), exact.clamp($Bits::MIN.into(), $Bits::MAX.into()) as $Bits, "{a} and {b}");
        };
        check(a + b, x.wrapping_add(y), x.checked_add(y), x.saturating_add(y));
        check(a - b, x.wrapping_sub(y), x.checked_sub(y), x.saturating_sub(y));
        check((a * b).div_euclid($one), x.wrapping_mul(y), x.checked_mul(y), x.saturating_mul(y));
        // Wherever there is a result, the operators give it and do not panic.
        assert!(x.checked_add(y).is_none_or(|sum| sum == x + y) && x.checked_sub(y).is_none_or(|rest| rest == x - y));
        assert!(x.checked_mul(y).is_none_or(|it| it == x * y) && x.checked_div(y).is_none_or(|it| it == x / y));
        assert!($Bits::try_from(a * b).ok().is_none_or(|bits| bits == ($b * x).to_bits()));
        if b == 0 {
            assert_eq!(x.checked_div(y), None);
        } else {
            check(a * $one / b, x.wrapping_div(y), x.checked_div(y), x.saturating_div(y));
            assert!($Bits::try_from(a / b).ok().is_none_or(|bits| bits == x.div_int($b).to_bits()));
        }
    }};
}

#[test]
fn arithmetic_is_right_to_the_last_bit_or_follows_the_overflow_rule() {
    // 1,482,910 is the largest whose square fits.
    let edges = [i32::MIN, -1536, -1024, -1, 0, 1, 1024, 2048, 0x8000, 1_482_910, 1_482_911, 0x7FFF_8000, i32::MAX];
    for (a, b) in edges.into_iter().flat_map(|a| edges.map(|b| (a, b))) {
        check_arithmetic!(Fix32, i32, 1024, a, b);
        check_arithmetic!(FastFix32, i32, 65_536, a, b);
    }
    let rng = &mut fastrand::Rng::with_seed(1);
    for _ in 0..100_000 {
        let (a, b) = (any_bits(rng), any_bits(rng));
        check_arithmetic!(Fix32, i32, 1024, a, b);
        check_arithmetic!(FastFix32, i32, 65_536, a, b);
        check_arithmetic!(Fix16, i16, 64, a as i16, b as i16);
        check_arithmetic!(FastFix16, i16, 256, a as i16, b as i16);
        // A quotient that is only just reached, or only just missed, is where a guess goes wrong.
        let multiple = ((i64::from(b) * rng.i64(0..20_000)) >> 10) as i32;
        check_arithmetic!(Fix32, i32, 1024, multiple, b);
        check_arithmetic!(Fix32, i32, 1024, multiple.wrapping_add(1), b);
        let multiple = ((i64::from(b) * rng.i64(0..200_000)) >> 16) as i32 ^ rng.i32(0..2);
        check_arithmetic!(FastFix32, i32, 65_536, multiple, b);
    }
}

#[test]
fn fix32_converts_and_takes_roots_exactly() {
    let rng = &mut fastrand::Rng::with_seed(2);
    for bits in (-5000..5000).chain([i32::MIN, i32::MAX]).chain((0..100_000).map(|_| any_bits(rng))) {
        let number = Fix32::from_bits(bits);
        let exact = real(number);
        let whole = [number.floor(), number.trunc(), number.round()].map(f64::from);
        assert_eq!(whole, [exact.floor(), exact.trunc(), exact.round()], "{exact}");
        assert_eq!(number.checked_sqrt().map(|root| root.to_bits().into()), (i64::from(bits) * 1024).checked_isqrt());
        let root = FastFix32::from_bits(bits).checked_sqrt();
        assert_eq!(root.map(|root| root.to_bits().into()), (i64::from(bits) << 16).checked_isqrt());
        assert_eq!([(number << 3).to_bits(), (number >> 3).to_bits()], [bits << 3, bits >> 3]);
    }
    assert_eq!(format!("{:8.2}|{}", Fix32::lit("-16384.126"), Fix32::lit("0.5")), "-16384.13|0.5");
    assert_eq!(Fix32::from(I22F10::from_num(I16F16::lit("2.25"))), Fix32::lit("2.25"));
}

#[test]
fn lerp_reaches_both_ends_of_the_whole_range() {
    let lerp = |t| Fix16::MIN.lerp(Fix16::MAX, Fix16::lit(t));
    assert_eq!([lerp("0"), lerp("0.5"), lerp("1")], [Fix16::MIN, Fix16::from_bits(-1), Fix16::MAX]);
    assert_eq!(Fix32::from_int(16_000).lerp(Fix32::from_int(-4000), Fix32::lit("0.25")), Fix32::from_int(11_000));
    assert_eq!(FastFix32::MIN.lerp(FastFix32::MAX, FastFix32::lit("0.5")).to_bits(), -1);
    assert_eq!(Fix16::ZERO.lerp(Fix16::from_int(300), Fix16::from_int(2)), Fix16::MAX);
}

#[test]
#[cfg_attr(not(debug_assertions), ignore = "needs overflow checks")]
fn an_overflow_panics_where_integers_would() {
    use megadrive_math::{Point, Vec2};
    let overflows: [fn(); 15] = [
        || _ = Fix16::from_int(300) * Fix16::from_int(224),
        || _ = Fix32::from_int(2000) * Fix32::from_int(2000),
        || _ = Fix16::from_int(300) / Fix16::lit("0.5"),
        || _ = FastFix32::MIN / -FastFix32::ONE,
        || _ = Fix16::MAX + Fix16::ONE,
        || _ = FastFix16::MIN - FastFix16::ONE,
        || _ = -Fix32::MIN,
        || _ = Fix16::MIN.abs(),
        || _ = Fix16::MIN.div_int(-1),
        || _ = 600 * Fix16::ONE,
        || _ = Fix16::from_int(640),
        || _ = Fix32::from_int(640).to_fix16(),
        || _ = Fix32::from_int(40_000).pixel(),
        || _ = Point::new(30_000, 0) + Point::new(30_000, 0),
        || _ = Vec2::new(Fix16::ONE, Fix16::MAX) * Fix16::from_int(2),
    ];
    for (index, overflow) in overflows.into_iter().enumerate() {
        assert!(catch_unwind(overflow).is_err(), "case {index}");
    }
}

#[test]
fn what_has_no_answer_panics() {
    assert!(catch_unwind(|| Fix16::ONE / Fix16::ZERO).is_err());
    assert!(catch_unwind(|| Fix32::ONE / Fix32::ZERO).is_err());
    assert!(catch_unwind(|| (-Fix16::ONE).sqrt()).is_err());
    assert!(catch_unwind(|| (-Fix32::ONE).sqrt()).is_err());
}

#[test]
fn every_sine_and_cosine_is_the_nearest() {
    for steps in -1024..2048 {
        let (angle, (sin, cos)) = (Angle::from_steps(steps), (f64::from(steps) / 1024.0 * TAU).sin_cos());
        let coarse = [Fix16::sin(angle), Fix16::cos(angle)].map(|number| f64::from(number.to_bits()));
        let fine = [Fix32::sin(angle), Fix32::cos(angle)].map(|number| f64::from(number.to_bits()));
        assert_eq!(coarse, [(sin * 64.0).round(), (cos * 64.0).round()], "{steps}");
        assert_eq!(fine, [(sin * 1024.0).round(), (cos * 1024.0).round()], "{steps}");
        assert_eq!(f64::from(FastFix16::sin(angle).to_bits()), (sin * 256.0).round(), "{steps}");
        assert_eq!(f64::from(FastFix32::cos(angle).to_bits()), (cos * 65_536.0).round(), "{steps}");
        assert_eq!(angle.direction().angle(), angle);
    }
}

#[test]
fn angles_go_round() {
    for degrees in i16::MIN..=i16::MAX {
        let exact = (f64::from(degrees) / 360.0 * 1024.0).round().rem_euclid(1024.0);
        assert_eq!(f64::from(Angle::from_degrees(degrees).steps()), exact, "{degrees}");
    }
    for (from, turn) in (0..1024).step_by(31).flat_map(|from| (-512..512).map(move |turn| (from, turn))) {
        let (from, by) = (Angle::from_steps(from), Angle::from_steps(turn));
        assert_eq!((from.turn_to(from + by), from + by - by, from + -by), (turn, from, from - by));
    }
}

#[test]
fn atan2_is_within_three_tenths_of_a_degree() {
    let rng = &mut fastrand::Rng::with_seed(3);
    let near = (-130..=130).flat_map(|y| (-130..=130).map(move |x| (y * 3, x)));
    for (y, x) in near.chain((0..200_000).map(|_| (any_bits(rng), any_bits(rng)))) {
        let ours = Angle::atan2(y, x);
        let error = f64::from(ours.steps()) * 360.0 / 1024.0 - f64::from(y).atan2(x.into()).to_degrees();
        assert!(((error + 180.0).rem_euclid(360.0) - 180.0).abs() <= 0.3, "{y}, {x}: {ours:?}");
        assert_eq!(Angle::atan2(Fix32::from_bits(y), Fix32::from_bits(x)), ours);
        if let (Ok(y), Ok(x)) = (i16::try_from(y), i16::try_from(x)) {
            assert_eq!([Angle::atan2(y, x), Angle::atan2(Fix16::from_bits(y), Fix16::from_bits(x))], [ours; 2]);
        }
    }
    let compass = [(0, 9), (9, 9), (9, 0), (9, -9), (0, -9), (-9, -9), (-9, 0), (-9, 9)];
    assert_eq!(compass.map(|(y, x)| Angle::atan2(y, x).steps()), [0, 128, 256, 384, 512, 640, 768, 896]);
}

/// Pearson's test, with a limit of five standard deviations.
#[track_caller]
fn check_even(bins: usize, mut draw: impl FnMut() -> usize) {
    let mut counts = vec![0.0; bins];
    (0..bins * 200).for_each(|_| counts[draw()] += 1.0);
    let chi_squared: f64 = counts.iter().map(|count: &f64| (count - 200.0).powi(2) / 200.0).sum();
    assert!(chi_squared < bins as f64 + 5.0 * (2.0 * bins as f64).sqrt(), "{chi_squared} over {bins} bins");
}

#[test]
fn random_numbers_are_even_and_stay_in_range() {
    let rng = &mut Rng::new(0);
    check_even(256, || usize::from(rng.next_u16() & 255));
    check_even(100, || usize::from(rng.below(10) * 10 + rng.below(10)));
    check_even(7, || (rng.between(3i16, -3) + 3) as usize);
    check_even(64, || (rng.between(i32::MIN, i32::MAX) as u32 >> 26) as usize);
    check_even(40, || rng.between(Fix32::ZERO, Fix32::from_bits(40 * 1024 - 1)).floor() as usize);
    check_even(64, || usize::from(rng.angle().steps() / 16));
    check_even(2, || usize::from(rng.chance(3, 6)));
    let mut seed = 0;
    check_even(64, || {
        seed += 1;
        Rng::new(seed).below(64).into()
    });
    assert_eq!((rng.below(0), rng.between(5, 5), rng.chance(0, 9), rng.chance(9, 9)), (0, 5, false, true));
    // The one seed that would give the state that never changes.
    let rng = &mut Rng::new(0x9E37_79B9u32.wrapping_neg());
    check_even(16, || rng.below(16).into());
}

/// Replays and seeded levels depend on these. They were worked out separately, in Python.
#[test]
fn a_seed_gives_the_same_numbers_in_every_release() {
    let rng = &mut Rng::new(1988);
    assert_eq!([(); 4].map(|()| rng.next_u16()), [52096, 57580, 45271, 51105]);
}
