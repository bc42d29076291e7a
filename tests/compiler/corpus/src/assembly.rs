//! `asm!` and `global_asm!`. The host runs the Rust beside each piece of assembly.

#![expect(clippy::needless_late_init, reason = "the assembly writes these variables too")]

use mega_probe::{Random, cases, check, opaque};

cases![operands, named_registers, labels, memory, clobbers, flags, c_functions, c_structs];

/// Runs the assembly on the 68000, and the statement on the host.
macro_rules! asm_or {
    ($host:expr; $($assembly:tt)+) => {
        #[cfg(not(target_arch = "m68k"))]
        $host;
        #[cfg(target_arch = "m68k")]
        // SAFETY: each piece declares all that it changes.
        unsafe {
            m68k_rt::asm!($($assembly)+)
        };
    };
}

fn operands() {
    let (mut long, mut word, mut byte) = opaque((0x1234_5678u32, 0x8001u16, 0x7Fu8));
    asm_or!(long = long.rotate_left(16); "swap {0}", inout(reg_data) long, options(pure, nomem, nostack));
    asm_or!(word = word.rotate_left(3); "rol.w #{n},{0}", inout(reg_data) word, n = const 3);
    asm_or!(byte = byte.wrapping_add(byte); "add.b {0},{0}", inout(reg_data) byte);
    asm_or!(long += 300; "lea $12C({0}),{0}", inout(reg_addr) long);
    let (sum, difference): (u32, u32);
    let other = opaque(77u32);
    // The outputs are written before the inputs' last use, so they cannot share registers.
    asm_or!((sum, difference) = (long + other, long - other);
        "move.l {a},{sum}", "move.l {a},{difference}", "add.l {b},{sum}", "sub.l {b},{difference}",
        a = in(reg) long, b = in(reg) other, sum = out(reg_data) sum, difference = out(reg_data) difference);
    let product: u32;
    asm_or!(product = u32::from(word) * 1000;
        "mulu.w {1},{0}", inlateout(reg_data) u32::from(word) => product, in(reg_data) 1000u16);
    check!((long, word, byte, sum, difference, product));
}

fn named_registers() {
    let (mut a, mut b, mut c) = opaque((1u32, 2u32, 3u32));
    for _ in 0..opaque(4) {
        asm_or!((a, b, c) = (b + 1, c, a);
            "exg d0,d7", "exg d7,a2", "addq.l #1,%d0", inout("d0") a, inout("d7") b, inout("a2") c);
        asm_or!(b += c; "add.l d0,d1", in("d0") c, inout("d1") b);
        check!((a, b, c));
    }
}

fn labels() {
    #[inline(always)]
    fn triangle(n: u16) -> u32 {
        let sum: u32;
        asm_or!(sum = (0..=u32::from(n)).sum();
            "moveq #0,{sum}", "bra.s 3f", "2: add.l {n},{sum}", "3: dbra {n},2b",
            sum = out(reg_data) sum, n = inout(reg_data) u32::from(n) + 1 => _);
        sum
    }
    check!((triangle(opaque(0)), triangle(opaque(10)), triangle(opaque(1000))));
}

fn memory() {
    static TABLE: [u16; 3] = [10, 20, 30];
    let mut words = [1u16, 2, 3];
    words[1] = opaque(5);
    asm_or!(words[2] = words[1] + TABLE[2];
        "move.w 2({p}),{t}", "add.w {table}+4,{t}", "move.w {t},4({p})",
        p = in(reg_addr) words.as_mut_ptr(), t = out(reg_data) _, table = sym TABLE);
    check!(words);
    let mut value = opaque(0x1122_3344u32);
    asm_or!(value = value.rotate_left(16);
        "move.l {0},-(sp)", "move.w (sp),-(sp)", "move.w 4(sp),-(sp)", "move.l (sp),{0}", "addq.l #8,sp",
        inout(reg_data) value);
    check!(value);
}

fn clobbers() {
    #[inline(never)]
    fn clobber_all() {
        asm_or!(opaque(());
            "moveq #-1,d0", ".irp r,d1,d2,d3,d4,d5,d6,d7,a0,a1,a2,a3", "move.l d0,\\r", ".endr",
            out("d0") _, out("d1") _, out("d2") _, out("d3") _, out("d4") _, out("d5") _, out("d6") _, out("d7") _,
            out("a0") _, out("a1") _, out("a2") _, out("a3") _);
    }
    let mut random = Random::new(11);
    let [a, b, c, d, e, f, g, h, i, j] = core::array::from_fn(|_| random.bits());
    clobber_all();
    let (a, b, c) = (a ^ j, b ^ i, c ^ h);
    asm_or!(opaque(()); "moveq #0,d2", "moveq #0,d5", "suba.l a1,a1", out("d2") _, out("d5") _, out("a1") _);
    check!((a, b, c, d, e));
    check!((f, g, h, i, j));
}

/// A comparison made before the assembly is used after it.
fn flags() {
    for (a, b) in opaque([(1u16, 2u16), (2, 1), (3, 3)]) {
        let (less, (sum, carry)) = (a < b, a.overflowing_add(0xFFFE));
        asm_or!(opaque(()); "move.w #0x1F,ccr", options(nomem, nostack));
        if less {
            check!(sum);
        }
        check!(carry, a, b);
    }
}

#[cfg(target_arch = "m68k")]
m68k_rt::global_asm!(
    ".section .text.weigh",
    ".globl weigh",
    "weigh:  move.l  d2,-(sp)",
    "        move.l  8(sp),d2",
    "        moveq   #0,d0",
    "        movea.l 16(sp),a0",
    "        move.w  14(sp),d1",
    "        bra.s   2f",
    "1:      add.w   (a0)+,d0",
    "2:      dbra    d1,1b",
    "        add.w   weights+2,d0",
    "        move.l  #{bias},-(sp)",
    "        move.l  d0,-(sp)",
    "        jsr     {subtract}",
    "        addq.l  #8,sp",
    "        add.l   d2,d0",
    "        move.l  (sp)+,d2",
    "        suba.l  a1,a1",
    "        rts",
    ".section .rodata.weights",
    ".balign 2",
    ".globl weights",
    "weights: .word 100, 200",
    bias = const -7,
    subtract = sym subtract,
);

// It names no section, so it must not land in the one that another block ended in.
#[cfg(target_arch = "m68k")]
m68k_rt::global_asm!(".section .bss.byte", ".space 1");
#[cfg(target_arch = "m68k")]
m68k_rt::global_asm!(concat!("seven: moveq #", 7, ",d0\n", "rts | the callers'"));

extern "C" fn subtract(a: i32, b: i8) -> i32 {
    a - i32::from(b)
}

#[cfg(target_arch = "m68k")]
unsafe extern "C" {
    safe fn weigh(base: i32, count: u16, words: &[u16; 4]) -> i32;
    safe fn seven() -> u32;
    #[link_name = "weights"]
    safe static WEIGHTS: [u16; 2];
}

#[cfg(not(target_arch = "m68k"))]
fn seven() -> u32 {
    7
}

#[cfg(not(target_arch = "m68k"))]
static WEIGHTS: [u16; 2] = [100, 200];

#[cfg(not(target_arch = "m68k"))]
extern "C" fn weigh(base: i32, count: u16, words: &[u16; 4]) -> i32 {
    base + subtract((words[..count.into()].iter().sum::<u16>() + WEIGHTS[1]).into(), -7)
}

/// Rust calls assembly, which calls Rust, by the C convention.
fn c_functions() {
    let words = opaque([1, 20, 300, 4000]);
    for count in 0..opaque(5) {
        check!((weigh(-100_000, count, &words), opaque(weigh as extern "C" fn(_, _, &_) -> _)(5, count, &words)));
    }
    check!((WEIGHTS, seven()));
    let result: i32;
    asm_or!(result = subtract(50, 8);
        "pea 8", "pea 50", "jsr {0}", "addq.l #8,sp",
        sym subtract, out("d0") result, out("d1") _, out("a0") _, out("a1") _);
    check!(result);
}

#[derive(Clone, Copy)]
#[repr(C)]
struct Sprite {
    x: i16,
    tile: u32,
    flags: [u8; 5],
}

// It passes its own parameters on with one changed, so it must find them where GCC puts them.
#[cfg(target_arch = "m68k")]
m68k_rt::global_asm!(
    "relay:  addq.w  #5,8(sp)",
    "        .rept 6",
    "        move.l  24(sp),-(sp)",
    "        .endr",
    "        jsr     {0}",
    "        lea     24(sp),sp",
    "        rts",
    sym summarise,
);

extern "C" fn summarise(before: u8, sprite: Sprite, wide: u64) -> u64 {
    check!((before, sprite.x, sprite.tile, sprite.flags));
    wide + u64::from(sprite.tile)
}

#[cfg(target_arch = "m68k")]
unsafe extern "C" {
    safe fn relay(before: u8, sprite: Sprite, wide: u64) -> u64;
}

#[cfg(not(target_arch = "m68k"))]
extern "C" fn relay(before: u8, sprite: Sprite, wide: u64) -> u64 {
    summarise(before, Sprite { x: sprite.x + 5, ..sprite }, wide)
}

fn c_structs() {
    let sprite = opaque(Sprite { x: -300, tile: 0xF000_0001, flags: [1, 2, 3, 4, 5] });
    check!((relay(200, sprite, 0x5_8000_0000), sprite.x));
    check!(opaque::<extern "C" fn(u8, Sprite, u64) -> u64>(relay)(7, sprite, 1));
    check!(summarise(1, sprite, opaque(2)));
}
