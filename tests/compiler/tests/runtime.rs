//! The assembly of `m68k-rt`, against the host's arithmetic and slices.

use mega_compiler_tests::helpers::{BUFFER, Helpers, Scratch};
use mega_probe::host::End;
use mega_probe::{Random, bus, port};
use mega_test_machine::Settings;

/// Every pair of numbers near a power of two, then pairs of every size, then near multiples.
fn operand_pairs() -> Vec<(u32, u32)> {
    let near = (0..32).flat_map(|bit| [(1u32 << bit) - 1, 1 << bit, (1 << bit) + 1]);
    let edges: Vec<u32> = near.flat_map(|value| [value, !value]).collect();
    let mut pairs: Vec<(u32, u32)> = edges.iter().flat_map(|&a| edges.iter().map(move |&b| (a, b))).collect();
    let mut random = Random::new(1);
    for _ in 0..20_000 {
        let (a, b) = (random.any_size(), random.any_size().max(1));
        let multiple = random.bits() / b * b;
        pairs.extend([(a, b), (!a, b), (a, !b), (!a, !b), (multiple, b), (multiple.wrapping_sub(1), b)]);
    }
    pairs
}

/// `expected` gives d0 and, if it matters, d1; or nothing where the operation is undefined.
fn check_arithmetic(name: &str, expected: impl Fn(u32, u32) -> Option<(u32, Option<u32>)>) {
    let mut helpers = Helpers::new().unwrap();
    for (a, b) in operand_pairs() {
        let Some((first, second)) = expected(a, b) else { continue };
        let (Scratch { d, .. }, _) = helpers.call(name, Scratch { d: [a, b], a: [!a, !b] }).unwrap();
        assert_eq!(d, [first, second.unwrap_or(d[1])], "{name} of {a:#x} and {b:#x}");
    }
}

#[test]
fn multiply() {
    check_arithmetic("mul32", |a, b| Some((a.wrapping_mul(b), None)));
}

#[test]
fn multiply_to_64_bits() {
    check_arithmetic("umul64", |a, b| Some((a.carrying_mul(b, 0).1, Some(a.wrapping_mul(b)))));
}

#[test]
fn divide_unsigned() {
    check_arithmetic("udivmod32", |a, b| Some((a.checked_div(b)?, Some(a % b))));
}

#[test]
fn divide_signed() {
    check_arithmetic("sdivmod32", |a, b| {
        let (a, b) = (a as i32, b as i32);
        Some((a.checked_div(b)? as u32, Some((a % b) as u32)))
    });
}

/// Every length up to well past the routines' last change of method, and some past 16 bits.
fn lengths() -> impl Iterator<Item = usize> {
    (0..700).chain([4096, 0x7FFF, 0x8000, 0xFFFF, 0x1_0000, 0x1_0003, 0x2_0105])
}

/// Calls a routine on noise, and expects the memory that `model` makes of the same noise.
fn check_memory(helpers: &mut Helpers, name: &str, scratch: Scratch, size: usize, model: impl FnOnce(&mut [u8])) {
    let mut expected: Vec<u8> = (0..size + 8).map(|at| (at + at / 251) as u8).collect();
    helpers.buffer(0..size + 8).copy_from_slice(&expected);
    model(&mut expected);
    helpers.call(name, scratch).unwrap();
    let wrong = helpers.buffer(0..size + 8).iter().zip(&expected).position(|(actual, expected)| actual != expected);
    assert_eq!(wrong, None, "the first wrong byte of {name} with {scratch:x?}");
}

fn check_copy(helpers: &mut Helpers, name: &str, to: usize, from: usize, length: usize) {
    let scratch = Scratch { d: [length as u32, !0], a: [BUFFER + to as u32, BUFFER + from as u32] };
    check_memory(helpers, name, scratch, to.max(from) + length, |bytes| bytes.copy_within(from..from + length, to));
}

#[test]
fn copy() {
    let mut helpers = Helpers::new().unwrap();
    for length in lengths() {
        let far = length.next_multiple_of(2) + 8;
        for (to, from) in [(4, far), (5, far), (4, far + 1), (far + 1, 5), (4, 4), (5, 5)] {
            check_copy(&mut helpers, "memcpy", to, from, length);
        }
    }
}

#[test]
fn copy_with_overlap() {
    let mut helpers = Helpers::new().unwrap();
    for length in lengths() {
        for distance in [0, 1, 2, 46, length.saturating_sub(1), length] {
            for low in [4, 5].into_iter().take(if length < 0x7FFF { 2 } else { 1 }) {
                check_copy(&mut helpers, "memmove", low, low + distance, length);
                check_copy(&mut helpers, "memmove", low + distance, low, length);
            }
        }
    }
}

#[test]
fn fill() {
    let mut helpers = Helpers::new().unwrap();
    for length in lengths() {
        for (to, value) in [(4, 0x1234_56A5), (5, 0xFFFF_FF00), (5, 0x5A)] {
            let scratch = Scratch { d: [value, length as u32], a: [BUFFER + to as u32, !0] };
            check_memory(&mut helpers, "memset", scratch, to + length, |bytes| {
                bytes[to..to + length].fill(value as u8)
            });
        }
    }
}

#[test]
fn compare() {
    let (mut helpers, mut random) = (Helpers::new().unwrap(), Random::new(2));
    for length in (0..40usize).chain([0x1_0000, 0x1_0005, 0x4_0007]) {
        let noise: Vec<u8> = (0..length + 2).map(|_| random.bits() as u8).collect();
        for (left, right) in [(0, 0), (0, 1), (1, 0), (1, 1)] {
            let right = right + length.next_multiple_of(2) + 4;
            // A difference just past the end must not count, and one after the first must not either.
            for at in (0..=length).rev().take(if length < 40 { 40 } else { 2 }) {
                let mut other = noise.clone();
                other[at] ^= 1 << random.below(8);
                other[at + 1] = random.bits() as u8;
                helpers.buffer(left..left + length + 2).copy_from_slice(&noise);
                helpers.buffer(right..right + length + 2).copy_from_slice(&other);
                let scratch = Scratch { d: [length as u32, !0], a: [BUFFER + left as u32, BUFFER + right as u32] };
                let sign = (helpers.call("memcmp", scratch).unwrap().0.d[0] as i32).cmp(&0);
                assert_eq!(sign, noise[..length].cmp(&other[..length]), "{scratch:x?}, differing at {at}");
            }
        }
    }
}

/// Runs a program whose `__m68k_main` is `main`, with `VALUE` and `RETURNED` as names for those ports.
fn run(main: &str, interrupts: bool) -> (Helpers, mega_test_machine::Run) {
    let names = format!(".set VALUE, {}\n.set RETURNED, {}\n", port::VALUE, port::RETURNED);
    let mut helpers = Helpers::with(&format!("{names}.text\n.globl __m68k_main\n__m68k_main:\n{main}\n")).unwrap();
    let run = helpers.machine.run(Settings { interrupts, instruction_limit: 10_000, ..Settings::default() });
    (helpers, run)
}

#[test]
fn reset_calls_the_hook_then_sets_the_statics_then_calls_main() {
    let (_, run) = run(
        "        move.w  sr,d0
                 andi.l  #0xFF00,d0
                 move.l  d0,VALUE
                 move.l  given,VALUE
                 move.l  zeroed,VALUE
                 move.l  kept,VALUE
                 move.l  d0,RETURNED
         .globl  __m68k_pre_init
         __m68k_pre_init:
                 moveq   #7,d0
                 move.l  d0,given
                 move.l  d0,zeroed
                 move.l  d0,kept
                 rts
         .section .data
         given:  .long 0x11223344
         .section .bss
                 .space 1000
         zeroed: .space 4
         .section .uninit
         kept:   .space 4",
        false,
    );
    assert_eq!((run.outcome.words, run.outcome.end), (vec![0x2700, 0x1122_3344, 0, 7], End::Returned));
}

#[test]
fn a_fault_halts_unless_there_is_a_hook() {
    assert_eq!(run("illegal", false).1.outcome.end, End::Stopped("the CPU halted".into()));
}

#[test]
fn the_hook_learns_where_a_fault_was() {
    const HOOK: &str = "
        .globl  __m68k_fault
        __m68k_fault:
                movea.l 4(sp),a0
                move.l  (a0),VALUE
                moveq   #0,d0
                move.w  8(a0),d0
                move.l  d0,VALUE
                move.l  d0,RETURNED";
    use m68k_rt::Cause;
    for (code, cause, offset) in [
        ("nop\nillegal", Cause::IllegalInstruction, 2),
        ("trap #3", Cause::Trap, 2),
        ("movea.w #1,a0\ntst.w (a0)", Cause::AddressError, 4),
        ("move.w #0x2000,sr\n1: bra.s 1b", Cause::UnhandledInterrupt, 4),
        ("move.w #0xA700,sr\n1: bra.s 1b", Cause::Trace, 4),
    ] {
        let (helpers, run) = run(&format!("{code}{HOOK}"), true);
        let main = helpers.image.linked.address_of("__m68k_main").unwrap();
        assert_eq!(run.outcome.words, [main + offset, cause as u32], "{code}");
    }
}

/// The corpus relies on the machine to show each of these.
#[test]
fn the_machine_sees_what_breaks_the_hardware_rules() {
    let trace = |code: &str| {
        let (start, length) = (port::TRACE_START, port::TRACE_LENGTH);
        let set_up = format!("lea {},a0\nclr.l (a0)\nmove.l a0,{start}\nmove.l #4,{length}\nmoveq #0,d0", port::DEVICE);
        run(&format!("{set_up}\n{code}\nmove.l d0,RETURNED"), false).1.outcome
    };
    let (read, write) =
        (|size, offset| bus::cycle(false, size, offset, 0), |size, offset| bus::cycle(true, size, offset, 0));
    assert_eq!(trace("move.l d0,(a0)").words, [write(2, 0), write(2, 2)].concat());
    assert_eq!(trace("clr.w (a0)").words, [read(2, 0), write(2, 0)].concat());
    assert_eq!(trace("sf (a0)").words, [read(1, 0), write(1, 0)].concat());
    assert_eq!(trace("addq.l #4,a0\nmove.l d0,-(a0)").words, [write(2, 2), write(2, 0)].concat());
    assert_eq!(trace("or.l d0,(a0)").words, [read(2, 0), read(2, 2), write(2, 2), write(2, 0)].concat());
    for (code, complaint) in [(".word 0x4AD0", "TAS"), ("move.w d0,0x200", "not RAM"), ("tst.w 0xB00000", "nothing")] {
        assert!(matches!(trace(code).end, End::Stopped(reason) if reason.contains(complaint)), "{code}");
    }
}
