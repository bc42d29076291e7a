use core::ffi::{CStr, c_char};
use core::fmt::Arguments;
use core::hint::black_box;

#[repr(C)]
struct One(u8);
#[repr(C)]
struct Two(i16);
#[repr(C)]
struct Three(u8, u8, u8);
#[repr(C)]
struct Six(i16, i32);

type Step = extern "C" fn(i32, i16) -> i32;

unsafe extern "C" {
    static mut counter: i32;
    static mut shared: [i32; 6];
    static names: [*const c_char; 3];
    safe fn symbols() -> i32;
    safe fn choose(which: i32, x: i32) -> i32;
    safe fn mix(a: i8, b: u16, c: i64, d: i32) -> i64;
    safe fn narrow(a: i8, b: u8) -> i8;
    safe fn structs(a: One, b: Two, c: Three, d: Six) -> i32;
    safe fn own_step() -> Step;
    safe fn own_fmodf(a: i32) -> i32;
    safe fn is_choose(function: extern "C" fn(i32, i32) -> i32) -> i32;
    pub safe fn arithmetic(a: i64, b: i64, out: &mut [i64; 35]);
    pub safe fn maybe_crash(x: i32) -> i32;
    fn after_middle(row: *mut i16) -> *mut i16;
    fn fold(step: Step, pick: extern "C" fn(*mut i16) -> *mut i16, row: *mut i16) -> i32;
    fn memory(text: *mut u8, length: usize) -> i32;
    fn sum_words(row: *const i16, count: i32) -> i32;
}

#[unsafe(no_mangle)]
static mut RUST_TABLE: [i32; 3] = [1, 2, 500_000];

#[unsafe(no_mangle)]
extern "C" fn rust_mix(a: i8, b: u16, c: i64, d: i32) -> i32 {
    (i64::from(a) * 7 + i64::from(b) * 5 + (c >> 20) + c % 1000 - i64::from(d)) as i32
}

#[unsafe(no_mangle)]
extern "C" fn rust_middle(row: *mut i16) -> *mut i16 {
    row.wrapping_add(2)
}

#[unsafe(no_mangle)]
extern "C" fn rust_structs(a: One, b: Two, c: Six) -> i32 {
    let all = [a.0.into(), b.0.into(), c.0.into(), c.1];
    all.into_iter().fold(0, |sum: i32, part: i32| sum.wrapping_mul(31).wrapping_add(part))
}

#[unsafe(no_mangle)]
extern "C" fn yields_to_rust() -> i32 {
    10
}

extern "C" fn scale(a: i32, b: i16) -> i32 {
    a / 3 + i32::from(b)
}

extern "C" fn second(row: *mut i16) -> *mut i16 {
    row.wrapping_add(1)
}

fn spread(a: u8, b: i64, text: &str) -> (i64, &str, bool) {
    (b - i64::from(a), &text[1..], a > 3)
}

pub fn run(print: &mut dyn FnMut(Arguments)) {
    let (mut row, mut text) = ([-5i16, 600, -7000, 8, 90], *b"the quick brown fox jumps over it\0");
    print(format_args!("{:?}", [symbols(), symbols(), own_fmodf(7), is_choose(choose)]));
    print(format_args!("{:?}", [0, 1, 2, 3, 4, 5, 6, 7].map(|which| choose(which, -12345))));
    print(format_args!("{} {}", mix(-100, 60000, -0x12_3456_789A, 77), narrow(-100, 200)));
    print(format_args!("{}", structs(One(200), Two(-300), Three(1, 2, 3), Six(-4, 500_000))));
    print(format_args!("{} {}", own_step()(5, -70), black_box(mix as extern "C" fn(i8, u16, i64, i32) -> i64)(-1, 2, 3, 4)));
    print(format_args!("{:?}", black_box(spread as fn(u8, i64, &str) -> (i64, &str, bool))(9, 1 << 40, "abc")));
    // SAFETY: the arrays are as long as the C expects, and nothing else uses its statics.
    unsafe {
        let row = row.as_mut_ptr();
        print(format_args!("{} {:?} {:?}", { counter }, { shared }, CStr::from_ptr(names[2])));
        print(format_args!("{} {}", *after_middle(row), sum_words(row, 5)));
        print(format_args!("{} {}", fold(scale, second, row), fold(own_step(), rust_middle, row)));
        print(format_args!("{} {:?}", memory(text.as_mut_ptr(), 7), CStr::from_bytes_until_nul(&text)));
    }
    for (a, b) in [(1234, -56), (-0x1234_5678_9ABC, 890), (0x7654_3210, 0x3_0012_3440), (0, 1), (-1, -1)] {
        let mut out = [0; 35];
        arithmetic(a, b, &mut out);
        out.chunks(5).for_each(|part| print(format_args!("{part:?}")));
    }
}
