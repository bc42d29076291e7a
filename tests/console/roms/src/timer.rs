//! The emulator's cycle timer.
//!
//! A workload logs a line of its id and how many timed regions make one sample, and then runs the timer. Its figure is
//! the mean of the samples, and that of `ID.worst` the largest. The first workload is `empty 1`, whose reading is taken
//! from every later one. A figure that needs no timer is logged as `ID = value`. The last line is `done`.

use core::sync::atomic::{Ordering, compiler_fence};

use megadrive::video::{Queued, Video};

const CONTROL: *mut u16 = 0xC0_0004 as *mut u16;
const START: u16 = 0x9F80;
const PRINT: u16 = 0x9F00;

#[inline(always)]
fn command(word: u16) {
    compiler_fence(Ordering::SeqCst);
    // SAFETY: this is the VDP's control port; only emulators have register 31.
    unsafe { CONTROL.write_volatile(word) };
    compiler_fence(Ordering::SeqCst);
}

/// Has the emulator print the cycles that `work` takes with interrupts masked.
#[inline(always)]
pub fn timed<R>(work: impl FnOnce() -> R) -> R {
    timed_if(true, work)
}

#[inline(always)]
fn timed_if<R>(counts: bool, work: impl FnOnce() -> R) -> R {
    let end = core::hint::black_box(if counts { PRINT } else { START });
    megadrive::interrupt::free(|_| {
        command(START);
        let result = work();
        command(end);
        result
    })
}

/// Two regions: `update` until all is queued, and the upload at the start of the vblank.
#[inline(always)]
pub fn timed_commit(counts: bool, video: &mut Video, update: impl for<'a> FnOnce(&'a mut Video) -> Queued<'a>) {
    let vblank = timed_if(counts, || update(video)).wait();
    timed_if(counts, || vblank.upload());
}

/// Frames 0 to 256, and whether each counts.
pub fn untimed_first() -> impl Iterator<Item = (u16, bool)> {
    (0..257).map(|frame| (frame, frame != 0))
}

/// Holds the next vblank's interrupt back, and times it from entry to return.
pub fn time_vblank_interrupt() {
    const PENDING: u16 = 0x80;
    m68k_rt::interrupt::disable();
    // SAFETY: this is the VDP's status word, and the caller is in no critical section.
    unsafe {
        while CONTROL.read_volatile() & PENDING == 0 {}
        command(START);
        m68k_rt::interrupt::enable();
        // The interrupt may be taken one instruction late.
        core::hint::black_box(PENDING);
        command(PRINT);
    }
}

/// Times a loop of 11,000 turns in each of some frames. Whatever else uses the bus makes it slower.
#[cfg(target_arch = "m68k")]
#[inline(never)]
pub fn busy_loop(console: &mut megadrive::Console, id: &str, frames: u16) {
    megadrive::log!("{id} 1");
    for _ in 0..frames {
        console.video.commit();
        // SAFETY: it only counts a register down.
        timed(|| unsafe { m68k_rt::asm!("1: dbra {0},1b", inout(reg_data) 10_999u16 => _, options(nomem, nostack)) });
    }
}

/// Times one call, just after a commit.
#[macro_export]
macro_rules! time {
    ($id:literal, $video:ident, $call:expr) => {{
        ::megadrive::log!(concat!($id, " 1"));
        $video.commit();
        $crate::timer::timed(|| ::core::hint::black_box($call))
    }};
}
