use std::f64::consts::TAU;

use megadrive_math::{Angle, Coordinate, Direction, FastFix16, FastFix32, Fix16, Fix32, Point, Vec2};

use crate::any_bits;

/// Checks a kind of vector, in the smallest steps of its type, on parts of at most `most` steps.
fn check<T: Coordinate + std::fmt::Debug>(most: i32, make: fn(i32) -> T, steps: fn(T) -> i32) {
    let rng = &mut fastrand::Rng::with_seed(most as u64);
    for _ in 0..30_000 {
        let [x, y, other] = [(); 3].map(|()| any_bits(rng) % most);
        let (vector, length) = (Vec2::new(make(x), make(y)), f64::from(x).hypot(y.into()));
        let root = (i64::from(x).pow(2) + i64::from(y).pow(2)).isqrt() as i32;
        assert_eq!(steps(vector.length()), root, "{vector:?}");
        assert!((f64::from(steps(vector.approx_length())) - length).abs() <= length * 0.03 + 1.0, "{vector:?}");
        for distance in [root - 1, root, root + 1, other] {
            let within = distance >= 0 && i64::from(x).pow(2) + i64::from(y).pow(2) <= i64::from(distance).pow(2);
            assert_eq!(vector.is_within(make(distance)), within, "{vector:?} in {distance}");
        }

        // A direction's 14 bits allow an error of a few parts in 16,384, on top of rounding.
        let near = |what: &str, ours: Vec2<T>, exact: (f64, f64), rounding: f64| {
            let error = (f64::from(steps(ours.x)) - exact.0).abs().max((f64::from(steps(ours.y)) - exact.1).abs());
            assert!(error <= rounding + exact.0.hypot(exact.1) / 4000.0, "{what} {vector:?}: {ours:?}, not {exact:?}");
        };
        let angle = Angle::from_steps(rng.i16(..));
        let (sin, cos) = (f64::from(angle.steps()) / 1024.0 * TAU).sin_cos();
        let (x, y, size) = (f64::from(x), f64::from(y), f64::from(other));
        near("rotated", vector.rotated(angle), (x * cos - y * sin, x * sin + y * cos), 0.5);
        near("from_angle", Vec2::from_angle(angle, make(other)), (size * cos, size * sin), 0.5);
        let along = x * cos + y * sin;
        near("reflected", vector.reflected(angle.direction()), (x - 2.0 * along * cos, y - 2.0 * along * sin), 1.5);
        if length > 0.0 {
            near("with_length", vector.with_length(make(other)), (x / length * size, y / length * size), 0.5);
        }
        let t = rng.i32(0..=1024);
        let part = |from: f64| (from + (size - from) * f64::from(t) / 1024.0).floor();
        let between = vector.lerp(Vec2::new(make(other), make(other)), Fix32::from_bits(t));
        assert_eq!([between.x, between.y].map(|part| f64::from(steps(part))), [part(x), part(y)]);
    }
}

#[test]
fn vectors_of_every_type_agree_with_floats() {
    check(23_000, |steps| steps as i16, i32::from);
    check(23_001, |steps| Fix16::from_bits(steps as i16), |number| number.to_bits().into());
    check(23_002, |steps| FastFix16::from_bits(steps as i16), |number| number.to_bits().into());
    check(1_500_000_000, FastFix32::from_bits, FastFix32::to_bits);
    check(700_000_000, |steps| steps, |number| number);
    check(700_000_001, Fix32::from_bits, Fix32::to_bits);
}

#[test]
fn dot_and_cross_products_are_exact_or_saturate() {
    let rng = &mut fastrand::Rng::with_seed(4);
    for parts in (0..100_000).map(|_| [(); 4].map(|()| any_bits(rng))).chain([[-32_768; 4], [i32::MIN; 4]]) {
        let exact = |[a, b, c, d]: [i128; 4]| [a * c + b * d, a * d - b * c];
        fn ours<T: Coordinate>([a, b, c, d]: [T; 4]) -> [T::Product; 2] {
            [Vec2::new(a, b).dot(Vec2::new(c, d)), Vec2::new(a, b).cross(Vec2::new(c, d))]
        }
        let (long, words) = (exact(parts.map(i128::from)), parts.map(|part| part as i16));
        let fit = |product: i128| product.clamp(i32::MIN.into(), i32::MAX.into()) as i32;
        assert_eq!(ours(parts), long.map(|product| product.min(i64::MAX.into()) as i64));
        assert_eq!(ours(parts.map(FastFix32::from_bits)), long.map(|product| Fix32::from_bits(fit(product >> 22))));
        assert_eq!(ours(parts.map(Fix32::from_bits)), long.map(|product| Fix32::from_bits(fit(product >> 10))));
        let short = exact(words.map(i128::from));
        assert_eq!(ours(words), short.map(fit));
        assert_eq!(ours(words.map(FastFix16::from_bits)), short.map(|product| Fix32::from_bits(fit(product >> 6))));
        assert_eq!(ours(words.map(Fix16::from_bits)), short.map(|product| Fix32::from_bits(fit(product >> 2))));
    }
}

#[test]
fn a_result_that_does_not_fit_saturates() {
    let long = Point::new(400, 400).to_fix16();
    assert_eq!([long.length(), long.approx_length()], [Fix16::MAX; 2]);
    assert_eq!(Point::new(30_000, 20_000).length(), i16::MAX);
    let longest = Vec2::new(i32::MIN, i32::MIN);
    assert_eq!([longest.length(), longest.approx_length()], [i32::MAX; 2]);
    assert_eq!(
        [(i32::MIN, 0), (1, i32::MIN), (i32::MAX, 0)].map(|(x, y)| Vec2::new(x, y).approx_length()),
        [i32::MAX; 3]
    );
    let [near, far] = [100, 1500].map(|x| Point::new(x, 0).to_fix32());
    assert_eq!([far, near].into_iter().min_by_key(|way| way.length_squared()), Some(near));

    let diagonal = Angle::from_degrees(45);
    assert_eq!((long.rotated(diagonal).y, diagonal.direction().along(long)), (Fix16::MAX, Fix16::MAX));
    assert_eq!(longest.rotated(diagonal).y, i32::MIN);
    assert_eq!(long.reflected(Angle::from_degrees(22).direction()).x, Fix16::MIN);
    assert_eq!(Direction::LEFT.scaled(i16::MIN).x, i16::MAX);
    assert_eq!([Direction::UP, Direction::DOWN].map(|way| way.scaled(i16::MIN).y), [i16::MAX, i16::MIN]);
    assert_eq!(Point::ZERO.lerp(Point::new(20_000, -20_000), Fix32::from_int(2)), Point::new(i16::MAX, i16::MIN));
}

#[test]
fn the_extremes_have_directions_and_zero_has_none() {
    for (x, y, degrees) in [(-1, -1, 225), (-1, 0, 180), (1, -1, 315), (0, 1, 90), (1, 1, 45)] {
        let short = Point::new(x, y).direction().unwrap();
        let extreme = |sign: i16| [i32::MIN, 0, i32::MAX][(sign + 1) as usize];
        let words = Point::new((extreme(x) >> 16) as i16, (extreme(y) >> 16) as i16).direction().unwrap();
        let longs = Vec2::new(extreme(x), extreme(y)).direction().unwrap();
        assert_eq!([short, words, longs].map(Direction::angle), [Angle::from_degrees(degrees); 3]);
    }
    assert_eq!(Point::ZERO.direction(), None);
    assert_eq!(Vec2::<Fix32>::ZERO.normalized(), Vec2::ZERO);
    assert_eq!(Point::new(0, -7).to_fix16().normalized(), Point::new(0, -1).to_fix16());
}

#[test]
fn a_speed_survives_a_thousand_bounces() {
    let rng = &mut fastrand::Rng::with_seed(5);
    let mut velocity = Point::new(3, 0).to_fix32();
    for _ in 0..1000 {
        velocity = velocity.reflected(Point::new(rng.i16(-30..30), rng.i16(1..30)).direction().unwrap());
    }
    assert!((crate::real(velocity.length()) - 3.0).abs() < 0.06, "{}", velocity.length());
}
