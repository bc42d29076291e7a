//! The runtime of a bare 68000: vectors, reset, interrupts, faults, and the routines that compiled code calls.
//!
//! It knows the CPU and nothing of the machine around it. On any other CPU it builds too, so that a program's
//! logic can be tested there: the attributes check their functions, and critical sections are a lock.
//!
//! After reset, with interrupts masked, the [`pre_init`] function runs, the statics get their values, and the
//! [`entry`] function is called.

#![no_std]
#![cfg_attr(target_arch = "m68k", feature(allow_internal_unstable), allow(internal_features))]

mod assembly;
mod fault;
pub mod interrupt;
#[cfg(target_arch = "m68k")]
mod snapshot;
#[doc(hidden)]
pub mod text;

pub use fault::{Cause, Fault};
#[cfg(target_arch = "m68k")]
#[doc(hidden)]
pub use snapshot::Snapshot;

/// Marks where the program starts: `fn() -> !`. Interrupts are still masked.
///
/// ```no_run
/// #![no_main]
///
/// #[m68k_rt::entry]
/// fn main() -> ! {
///     m68k_rt::halt()
/// }
/// ```
pub use mega_macros::entry;

/// Marks the one function that runs straight after reset: `unsafe fn()`.
///
/// It has a stack, but the statics hold whatever was in RAM. So it must not use a static that can change, and must
/// not panic.
///
/// ```
/// #[m68k_rt::pre_init]
/// unsafe fn before_main() {
///     // Set up hardware that must be ready before RAM is used.
/// }
/// ```
pub use mega_macros::pre_init;

/// Marks the handler of an interrupt level from 1 to 7: `fn()`.
///
/// Level 7 cannot be masked, so its handler is an `unsafe fn` that must not rely on critical sections. An interrupt
/// with no handler is a [`Fault`].
///
/// ```
/// use core::sync::atomic::{AtomicU16, Ordering};
///
/// static TICKS: AtomicU16 = AtomicU16::new(0);
///
/// #[m68k_rt::interrupt(level = 6)]
/// fn tick() {
///     TICKS.fetch_add(1, Ordering::Relaxed);
/// }
/// ```
pub use mega_macros::interrupt;

/// Marks the one function that is told of a CPU exception or a stack overflow: `fn(&Fault) -> !`.
///
/// It runs with interrupts masked and the whole stack to itself. Without one, a fault stops the CPU.
///
/// ```
/// #[m68k_rt::fault]
/// fn on_fault(fault: &m68k_rt::Fault) -> ! {
///     panic!("{fault}")
/// }
/// ```
pub use mega_macros::fault;

/// Masks interrupts and stops the CPU until the next reset. On the host it panics.
///
/// ```no_run
/// m68k_rt::halt();
/// ```
#[inline]
pub fn halt() -> ! {
    #[cfg(target_arch = "m68k")]
    loop {
        // SAFETY: nothing runs afterwards.
        unsafe { asm!("stop #0x2700", options(nostack)) }
    }
    #[cfg(not(target_arch = "m68k"))]
    panic!("the CPU was halted")
}
