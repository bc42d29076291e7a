//! Masking interrupts, and sharing data with their handlers.
//!
//! The `critical-section` crate is implemented here, so crates that use it need no set-up.

pub use critical_section::{CriticalSection, Mutex};

/// Runs `f` with interrupts masked, then puts the mask back as it was. It may be nested.
///
/// ```
/// use core::cell::Cell;
/// use m68k_rt::interrupt::{self, Mutex};
///
/// static SCORE: Mutex<Cell<u32>> = Mutex::new(Cell::new(0));
///
/// interrupt::free(|cs| SCORE.borrow(cs).update(|score| score + 100));
/// assert_eq!(interrupt::free(|cs| SCORE.borrow(cs).get()), 100);
/// ```
#[doc(alias("SYS_disableInts", "SYS_enableInts", "SYS_setInterruptMaskLevel"))]
#[inline(always)]
pub fn free<R>(f: impl FnOnce(CriticalSection<'_>) -> R) -> R {
    critical_section::with(f)
}

/// Enables all interrupts. On the host it does nothing.
///
/// ```
/// // SAFETY: this is the start of `main`, which is in no critical section.
/// unsafe { m68k_rt::interrupt::enable() };
/// ```
///
/// # Safety
/// It must not be called inside a critical section.
#[inline(always)]
pub unsafe fn enable() {
    // SAFETY: the caller is in no critical section.
    #[cfg(target_arch = "m68k")]
    unsafe {
        crate::asm!("move.w #0x2000,sr", options(nostack));
    }
}

/// Masks levels 1 to 6. On the host it does nothing.
#[inline(always)]
pub fn disable() {
    // SAFETY: masking breaks no promise. Without `nomem`, no memory access moves across it.
    #[cfg(target_arch = "m68k")]
    unsafe {
        crate::asm!("move.w #0x2700,sr", options(nostack));
    }
}

/// Enables all interrupts and sleeps until one has been handled. On the host it does nothing.
///
/// The two happen as one step: after [`disable`] and a look at some flag, no interrupt can slip in before the sleep.
///
/// ```no_run
/// # use core::sync::atomic::{AtomicBool, Ordering};
/// use m68k_rt::interrupt;
///
/// static HAS_TICKED: AtomicBool = AtomicBool::new(false);
///
/// interrupt::disable();
/// while !HAS_TICKED.load(Ordering::Relaxed) {
///     // SAFETY: this is in no critical section.
///     unsafe { interrupt::enable_and_wait() };
///     interrupt::disable();
/// }
/// ```
///
/// # Safety
/// It must not be called inside a critical section.
#[inline(always)]
pub unsafe fn enable_and_wait() {
    // SAFETY: the caller is in no critical section.
    #[cfg(target_arch = "m68k")]
    unsafe {
        crate::asm!("stop #0x2000", options(nostack));
    }
}

#[cfg(target_arch = "m68k")]
mod masking {
    struct Masking;
    critical_section::set_impl!(Masking);

    // SAFETY: there is one CPU, and nothing interrupts it while the mask is 7. Handlers of level 7 are `unsafe`.
    unsafe impl critical_section::Impl for Masking {
        #[inline(always)]
        unsafe fn acquire() -> u16 {
            let status: u16;
            // SAFETY: as in `disable`. A handler that runs between the two instructions restores the register.
            unsafe { crate::asm!("move.w sr,{0}", "move.w #0x2700,sr", out(reg_data) status, options(nostack)) };
            status
        }

        #[inline(always)]
        unsafe fn release(status: u16) {
            // SAFETY: the caller passes what the matching `acquire` returned.
            unsafe { crate::asm!("move.w {0},sr", in(reg_data) status, options(nostack)) };
        }
    }
}
