//! What the self-test computes, on the host and on the 68000. Each check writes one line.

use core::fmt::{Result, Write};
use core::hint::black_box;
use core::sync::atomic::Ordering::SeqCst;
use core::sync::atomic::{AtomicBool, AtomicI16, AtomicU32};

type Check = fn(&mut dyn Write) -> Result;

pub const CHECKS: [(&str, Check); 4] =
    [("formatting", formatting), ("floats", floats), ("wide division", wide_division), ("atomics", atomics)];

fn formatting(out: &mut dyn Write) -> Result {
    let (number, text) = (black_box(-1234i16), black_box("Mega Drive"));
    let mut words = black_box([Some(7u8), None, Some(2)]);
    words.sort_unstable();
    write!(out, "{number:>8} {number:#06x} {text:.4} {text:?} {words:?} {}", black_box(u32::MAX))
}

fn floats(out: &mut dyn Write) -> Result {
    let (single, double) = (black_box(2.7f32), black_box(-1e10f64));
    // Each kind of literal that LLVM writes.
    let literals = [0.1, core::f32::consts::PI, -0.0, f32::INFINITY, f32::from_bits(0x7FC0_0001)].map(black_box);
    let singles = [single + 0.1, single - 9.0, single * single, 1.0 / single, double as f32, single.max(3.0)];
    singles.iter().chain(&literals).try_for_each(|value| write!(out, "{:x} ", value.to_bits()))?;
    let doubles = [double + 0.1, double * double, double / 3.0, single.into(), black_box(u64::MAX) as f64];
    doubles.iter().try_for_each(|value| write!(out, "{:x} ", value.to_bits()))?;
    let classes = literals.map(|value| u8::from(value.is_finite()) + u8::from(value.is_normal()));
    write!(out, "{classes:?} {} {} {} {}", single as i32, double as i64, single < 2.8, black_box(f64::NAN).is_nan())
}

fn wide_division(out: &mut dyn Write) -> Result {
    let (big, small) = (black_box(0xFEDC_BA98_7654_3210u64), black_box(0x1_2345_6789u64));
    let huge = u128::from(big) * u128::from(small);
    write!(out, "{} {} {} {} ", big / small, big % small, big as i64 / small as i64, big as i64 % small as i64)?;
    write!(out, "{:x} {:x} {}", huge / black_box(1_000_003), huge % u128::from(big - 1), big as u32 / black_box(70_001))
}

fn atomics(out: &mut dyn Write) -> Result {
    let values = (AtomicU32::new(0xFFFF), AtomicI16::new(-5), AtomicBool::new(false));
    let (long, word, flag) = black_box(&values);
    let exchanges = [0, 0x1_0000].map(|expected| {
        long.fetch_max(0x1_0000, SeqCst);
        long.compare_exchange(expected, 9, SeqCst, SeqCst)
    });
    write!(
        out,
        "{exchanges:?} {} {} {} ",
        long.fetch_add(1, SeqCst),
        word.fetch_min(-7, SeqCst),
        flag.swap(true, SeqCst)
    )?;
    write!(out, "{} {} {}", long.load(SeqCst), word.load(SeqCst), flag.load(SeqCst))
}
