use megadrive::math::{Angle, Direction, FastFix16, FastFix32, Fix16, Fix32, Point, Rng, Vec2};

use crate::{Draws, time};

fn fix16(most: i32) -> impl Fn(&mut Draws) -> Fix16 + Copy {
    move |draws| Fix16::from_bits(draws.within(most * 64) as i16)
}

/// Between -32 and 32.
fn small(draws: &mut Draws) -> Fix32 {
    Fix32::from_bits(draws.within(32_768))
}

/// Between -16,384 and 16,384.
fn large(draws: &mut Draws) -> Fix32 {
    Fix32::from_bits(draws.within(32_768) * 512 + draws.next() % 512)
}

fn angle(draws: &mut Draws) -> Angle {
    Angle::from_steps((draws.next() % 23_040 * 1024 / 23_040) as i16)
}

/// With parts between -8 and 8.
pub fn velocity(draws: &mut Draws) -> Vec2<Fix32> {
    Vec2::new(small(draws), small(draws)) >> 2
}

fn direction(draws: &mut Draws) -> Direction {
    angle(draws).direction()
}

pub fn run() {
    let ignored = |draws: &mut Draws| draws.next() as i16;
    let whole = |draws: &mut Draws| draws.within(512);
    time("F1", fix16(16), fix16(16), |a, b| a * b);
    time("F2", fix16(64), |draws| Fix16::from_bits(64 + (draws.next() % 960) as i16), |a, b| a / b);
    time("F3", small, small, |a, b| a * b);
    time("F3.large", large, large, |a, b| a * b);
    time("F3.mixed", large, small, |a, b| a * b);
    time("F4", small, |draws| Fix32::from_bits(1024 + draws.next() % 15_360), |a, b| a / b);
    time("F4.large", large, |draws| large(draws).abs().max(Fix32::ONE), |a, b| a / b);
    time("F5", angle, ignored, |a, _| Fix16::sin(a));
    time("F5.fix32", angle, ignored, |a, _| Fix32::sin(a));
    time("F6", |draws| Fix16::from_bits((draws.next() % 32_768) as i16), ignored, |a, _| a.sqrt());
    time("F6.fix32", |draws| large(draws).abs(), ignored, |a, _| a.sqrt());
    time("F7", fix16(128), fix16(128), Angle::atan2);
    time("F8", whole, whole, |x, y| Vec2::new(x, y).approx_length());

    macro_rules! constants {
        ($Fix:ident, $draw:expr, $($id:literal: $operator:tt $constant:literal),*) => {
            $(time($id, $draw, ignored, |a, _| a $operator $Fix::lit($constant));)*
        };
    }
    constants!(Fix16, fix16(16), "16*0.5": * "0.5", "16*1.5": * "1.5", "16*10": * "10", "16*0.9": * "0.9");
    constants!(Fix16, fix16(16), "16/4": / "4", "16/3": / "3", "16/1.5": / "1.5");
    constants!(Fix32, small, "32*0.5": * "0.5", "32*1.5": * "1.5", "32*10": * "10", "32*0.9": * "0.9");
    constants!(Fix32, small, "32/4": / "4", "32/3": / "3", "32/1.5": / "1.5");
    time("16+", fix16(16), fix16(16), |a, b| a + b);
    time("32+", large, large, |a, b| a + b);
    time("16.floor", fix16(16), ignored, |a, _| a.floor());
    time("32.floor", large, ignored, |a, _| a.pixel());

    let fast16 = |draws: &mut Draws| FastFix16::from_bits(draws.within(8 * 256) as i16);
    let fast32 = |draws: &mut Draws| small(draws).to_fast_fix32();
    time("ff16*", fast16, fast16, |a, b| a * b);
    time("ff32*", fast32, fast32, |a, b| a * b);
    time("ff16/", fast16, |draws| fast16(draws).abs() + FastFix16::ONE, |a, b| a / b);
    time("ff32/", fast32, |draws| fast32(draws).abs() + FastFix32::ONE, |a, b| a / b);
    time("ff16.floor", fast16, ignored, |a, _| a.floor());
    time("ff32.floor", fast32, ignored, |a, _| a.pixel());

    let point = |draws: &mut Draws| Point::new(whole(draws) as i16, whole(draws) as i16);
    macro_rules! vectors {
        ($($id:literal, $b:expr, $operate:expr;)*) => {$(
            time(concat!("P.", $id), point, $b.0, $operate);
            time(concat!("V.", $id), velocity, $b.1, $operate);
        )*};
    }
    vectors! {
        "dot", (point, velocity), |a, b| a.dot(b);
        "length", (ignored, ignored), |a, _| a.length();
        "approx", (ignored, ignored), |a, _| a.approx_length();
        "resize", (ignored, small), |a, length| a.with_length(length);
        "rotate", (angle, angle), |a, angle| a.rotated(angle);
        "reflect", (direction, direction), |a, normal| a.reflected(normal);
        "lerp", (point, velocity), |a, b| a.lerp(b, Fix32::lit("0.3"));
    }
    time("R.below", |draws| draws.next() as u16, ignored, {
        let rng = core::cell::RefCell::new(Rng::new(1));
        move |count, _| rng.borrow_mut().below(count)
    });
}
