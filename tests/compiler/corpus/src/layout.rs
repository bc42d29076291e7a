//! Packed and over-aligned values.

use alloc::boxed::Box;
use core::sync::atomic::AtomicU32;

use mega_probe::{cases, check, opaque};

cases![packed, packed_statics, aligned_locals, natural_alignments, aligned_elsewhere, unions, niches];

#[derive(Clone, Copy)]
#[repr(C, packed)]
struct Packed {
    tag: u8,
    long: u32,
    word: i16,
    wide: u64,
    text: &'static str,
    float: f32,
}

const PACKED: Packed = Packed { tag: 1, long: 0x1234_5678, word: -2, wide: 1 << 40, text: "odd", float: 1.5 };

#[inline(never)]
fn update(packed: &mut Packed) {
    packed.long = packed.long.rotate_left(4) + u32::from(packed.tag);
    packed.word -= 300;
    packed.wide |= u64::from(packed.long);
    packed.text = &packed.text[1..];
    packed.float *= 2.0;
}

fn show(Packed { tag, long, word, wide, text, float }: Packed) {
    check!((tag, long, word, wide, text, float));
}

fn packed() {
    let mut several = opaque([PACKED; 3]);
    several[1].long = 7;
    several[2].word = opaque(9);
    several.iter_mut().for_each(update);
    several.swap(0, opaque(1));
    several.into_iter().for_each(show);
}

fn packed_statics() {
    static SEVERAL: [Packed; 2] = [PACKED, Packed { tag: 9, text: "even", ..PACKED }];
    opaque(&SEVERAL).iter().copied().for_each(show);
    check!({ SEVERAL[opaque(1)].long });
}

#[derive(Clone, Copy)]
#[repr(align(256))]
struct Page([u8; 5]);

fn misalignment<T>(value: &T) -> usize {
    opaque(core::ptr::from_ref(value)).addr() % align_of::<T>()
}

/// Calls `f` with the stack pointer at many different remainders.
fn at_many_depths(f: fn()) {
    #[inline(never)]
    fn descend(depth: u32, f: fn()) {
        f();
        if depth > 0 {
            descend(depth - 1, f);
        }
        opaque(depth as u16);
    }
    #[inline(never)]
    fn shifted<const N: usize>(f: fn()) {
        let padding = [0u16; N];
        descend(opaque(4), f);
        opaque(&padding);
    }
    [shifted::<1>, shifted::<2>, shifted::<3>, shifted::<4>].iter().for_each(|shifted| shifted(opaque(f)));
}

fn aligned_locals() {
    /// Its parameters on the stack must still be found after the frame is aligned.
    #[inline(never)]
    fn with_parameters(values: (u64, u64), a: u128, b: u128, c: u128, page: Page) -> u128 {
        let local = Page([a as u8; 5]);
        check!((misalignment(&local), misalignment(&page), opaque(&local).0, page.0));
        a ^ b ^ c ^ u128::from(values.0 + values.1)
    }
    at_many_depths(|| {
        let (before, mut page, after) = (opaque(1u8), Page([1, 2, 3, 4, 5]), opaque([2u16; 3]));
        page.0[opaque(3)] = 9;
        // LLVM may turn this addition into an `or`.
        let third = (&raw const page).addr() + 3;
        check!((misalignment(&page), opaque(third) & 255, before, after));
        check!(opaque(with_parameters as fn((u64, u64), u128, u128, u128, Page) -> u128)(
            (1, 2),
            3 << 100,
            4 << 50,
            5,
            page
        ));
    });
}

fn natural_alignments() {
    at_many_depths(|| {
        let (byte, wide, single, double, atomic) = (1u8, 2u64, 3f32, 4f64, AtomicU32::new(5));
        opaque(&byte);
        check!((misalignment(&wide), misalignment(&single), misalignment(&double), misalignment(&atomic)));
    });
}

fn aligned_elsewhere() {
    static IN_ROM: Page = Page([1; 5]);
    #[repr(align(64))]
    struct Line(AtomicU32);
    static IN_DATA: Line = Line(AtomicU32::new(7));
    static IN_BSS: Line = Line(AtomicU32::new(0));
    check!((misalignment(&IN_ROM), misalignment(&IN_DATA), misalignment(&IN_BSS), misalignment(&*Box::new(IN_ROM))));
    check!(format_args!("{:?} {:?}", IN_DATA.0, IN_BSS.0));
}

/// A value stored at one width and loaded at another is big-endian.
fn unions() {
    #[repr(C)]
    union Bits {
        wide: u64,
        longs: [u32; 2],
        words: [u16; 4],
        bytes: [u8; 8],
    }
    let mut bits = Bits { wide: opaque(0x0102_0304_8586_8788u64).to_be() };
    // SAFETY: every pattern of bits is valid in every field.
    unsafe {
        check!((bits.bytes[7], u16::from_be(bits.words[1]), u32::from_be(bits.longs[1])));
        bits.bytes[opaque(2)] = 0xAA;
        bits.words[2] = opaque(0xBBCCu16).to_be();
        check!((u64::from_be(bits.wide), u32::from_be(bits.longs[opaque(0)])));
    }
}

fn niches() {
    type Nested = Option<Result<Option<bool>, Option<core::cmp::Ordering>>>;
    let nested: [Nested; 5] =
        [None, Some(Ok(None)), Some(Ok(Some(true))), Some(Err(None)), Some(Err(Some(core::cmp::Ordering::Less)))];
    check!(opaque(nested));
    check!(opaque([Some('\u{10FFFF}'), None]));
    check!(opaque([None, Some(&5u8)]));
    check!(opaque([core::num::NonZero::new(1u64 << 32), None]).map(|value| value.map(u64::from)));
    check!(opaque([Ok::<u8, (u16, u64)>(1), Err((2, 3))]));
}
