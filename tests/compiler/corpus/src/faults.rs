//! CPU exceptions and stack overflows reach the fault hook with their cause.
//!
//! The stack ends where RAM does, and the machine stops any access below it. So an overflow must be caught in time.

use m68k_rt::Cause;
use mega_probe::{cases, check, faults, opaque};

cases![
    odd_read,
    odd_write,
    illegal,
    line_a,
    line_f,
    divide_by_zero,
    bounds,
    overflow_flag,
    privilege,
    trap,
    small_frames,
    large_frames,
    one_huge_frame,
    through_pointers,
    leaf_below_recursion,
];

/// Leaves the stack about 256 KiB, which fills sooner.
#[cfg(target_arch = "m68k")]
#[used]
#[unsafe(link_section = ".uninit.padding")]
static mut PADDING: core::mem::MaybeUninit<[u8; 15 << 18]> = core::mem::MaybeUninit::uninit();

macro_rules! exceptions {
    ($($name:ident: $cause:ident, $address:expr, $($line:literal),+;)+) => {$(
        fn $name() {
            check!(1u8);
            faults(Cause::$cause, $address, || {
                #[cfg(target_arch = "m68k")]
                // SAFETY: it does not come back.
                unsafe {
                    m68k_rt::asm!($($line),+, options(noreturn))
                }
            });
        }
    )+};
}

exceptions! {
    odd_read: AddressError, Some(0xFF_0101), "move.w 0xFF0101,d0";
    odd_write: AddressError, Some(0xFF_8003), "lea 0xFF8003,a0", "move.l d0,(a0)";
    illegal: IllegalInstruction, None, "illegal";
    line_a: IllegalInstruction, None, ".word 0xA000";
    line_f: IllegalInstruction, None, ".word 0xF000";
    divide_by_zero: DivideByZero, None, "moveq #0,d1", "divu.w d1,d0";
    bounds: Check, None, "moveq #9,d0", "chk.w #5,d0";
    overflow_flag: Overflow, None, "move.w #2,ccr", "trapv";
    privilege: PrivilegeViolation, None, "move.w #0x0700,sr", "move.w #0x2700,sr";
    trap: Trap, None, "trap #15";
}

#[inline(never)]
fn descend<const N: usize>(depth: u32) -> u32 {
    let mut frame = core::mem::MaybeUninit::<[u8; N]>::uninit();
    let ends = opaque(frame.as_mut_ptr().cast::<u8>());
    // SAFETY: these are the frame's first and last bytes.
    unsafe {
        ends.write_volatile(1);
        ends.add(N - 1).write_volatile(2);
    }
    if depth == 0 { 0 } else { opaque(descend::<N>(depth - 1)) ^ depth }
}

fn overflows(f: fn(u32) -> u32) {
    faults(Cause::StackOverflow, None, || check!(f(opaque(u32::MAX))));
}

fn small_frames() {
    check!(descend::<2>(opaque(100)));
    overflows(descend::<2>);
}

fn large_frames() {
    check!(descend::<40_000>(opaque(3)));
    overflows(descend::<40_000>);
}

fn one_huge_frame() {
    overflows(|_| descend::<5_000_000>(opaque(0)));
}

fn through_pointers() {
    fn again(depth: u32) -> u32 {
        if depth == 0 { 0 } else { opaque(again as fn(u32) -> u32)(depth - 1) ^ depth }
    }
    overflows(again);
}

/// A chain of functions that do not recurse, called when the stack is nearly full.
fn leaf_below_recursion() {
    #[inline(never)]
    fn link<const N: usize>(next: impl Fn()) {
        let mut frame = core::mem::MaybeUninit::<[u8; N]>::uninit();
        // SAFETY: this is the frame's first byte.
        unsafe { opaque(frame.as_mut_ptr().cast::<u8>()).write_volatile(1) };
        next();
        opaque(&frame);
    }
    fn again(depth: u32) -> u32 {
        link::<200>(|| link::<202>(|| link::<204>(|| link::<206>(|| ()))));
        let padding = opaque([0u32; 16]);
        if depth == 0 { 0 } else { opaque(again(depth - 1)) ^ opaque(&padding)[1] }
    }
    overflows(again);
}
