//! Rotations and perspective against `f64`.

use std::f64::consts::TAU;

use megadrive_math::{Angle, Point, Projection, Rotation, Vec3, is_clockwise};

fn parts(vector: Vec3) -> [f64; 3] {
    [vector.x, vector.y, vector.z].map(f64::from)
}

#[test]
fn three_turns_are_within_a_unit_and_a_part_in_4000() {
    let mut rng = fastrand::Rng::with_seed(1);
    for _ in 0..20_000 {
        let reach = 18_000 >> rng.u32(..10);
        let [x, y, z] = [(); 3].map(|()| rng.i16(-reach..=reach));
        let (vector, mut rotation) = (Vec3::new(x, y, z), Rotation::NONE);
        let mut expected = parts(vector);
        for _ in 0..3 {
            let (axis, steps) = (rng.usize(..3), rng.i16(0..1024));
            let about = [Rotation::about_x, Rotation::about_y, Rotation::about_z][axis];
            rotation = rotation.then(&about(Angle::from_steps(steps)));
            let (sin, cos) = (f64::from(steps) * TAU / 1024.0).sin_cos();
            let (from, to) = ((axis + 1) % 3, (axis + 2) % 3);
            (expected[from], expected[to]) =
                (expected[from] * cos - expected[to] * sin, expected[from] * sin + expected[to] * cos);
        }
        let margin = 1.0 + f64::from(vector.dot(vector)).sqrt() / 4000.0;
        let is_near = |a: [f64; 3], b: [f64; 3], margin| a.iter().zip(b).all(|(a, b)| (a - b).abs() <= margin);
        let turned = rotation.apply(vector);
        assert!(is_near(parts(turned), expected, margin), "{vector:?} became {turned:?}, not {expected:?}");
        assert!(is_near(parts(rotation.inverse().apply(turned)), parts(vector), 2.0 * margin));
    }
}

#[test]
fn a_projection_is_exact_or_none() {
    let mut rng = fastrand::Rng::with_seed(2);
    for _ in 0..50_000 {
        let [x, y, z, focal_length, center_x, center_y] = [(); 6].map(|()| rng.i16(..) >> rng.u32(..16));
        let axis = |part: i16, center: i16| {
            let pixel = (f64::from(part) * f64::from(focal_length) / f64::from(z)).trunc() + f64::from(center);
            i16::try_from(pixel as i64).ok().filter(|_| z > 0)
        };
        let expected = axis(x, center_x).zip(axis(y, center_y)).map(|(x, y)| Point::new(x, y));
        let projection = Projection::new(Point::new(center_x, center_y), focal_length);
        assert_eq!(projection.project(Vec3::new(x, y, z)), expected);
    }
}

#[test]
fn a_face_is_clockwise_from_one_side_only_and_never_edge_on() {
    let [top, right, bottom] = [Point::new(50, 0), Point::new(100, 50), Point::new(50, 100)];
    assert!(is_clockwise(top, right, bottom) && !is_clockwise(bottom, right, top));
    assert!(!is_clockwise(top, Point::new(50, 20), bottom));
}
