//! The 68000's side: start-up, handlers and ports.

use core::fmt::{Arguments, Write};
use core::panic::PanicInfo;
use core::sync::atomic::Ordering::Relaxed;

pub use m68k_rt::entry;
use m68k_rt::{Cause, Fault};

use crate::observe::Bytes;
use crate::{CONTENDED, INTERRUPTS, port};

/// Defines the program's entry, from a function that runs a case given its number.
#[macro_export]
macro_rules! main {
    ($run:expr) => {
        #[$crate::target::entry]
        fn __main() -> ! {
            $crate::target::start($run)
        }
    };
}

/// Runs the case that the machine asks for.
#[inline(always)]
pub fn start(run: impl FnOnce(usize)) -> ! {
    // SAFETY: this is in no critical section, and the port exists.
    let case = unsafe {
        m68k_rt::interrupt::enable();
        (port::CASE as *const u32).read_volatile()
    };
    run(case as usize);
    end(port::RETURNED, 0)
}

/// Reports one word.
#[inline]
pub fn emit(word: u32) {
    write_port(port::VALUE, word);
}

/// Runs `cause_it`, which must end the case with this fault.
#[inline]
pub fn faults(_cause: Cause, _address: Option<u32>, cause_it: impl FnOnce()) {
    cause_it();
}

#[inline(always)]
pub(crate) fn write_port(port: u32, value: u32) {
    // SAFETY: it is one of the machine's ports.
    unsafe { (port as *mut u32).write_volatile(value) }
}

fn end(port: u32, value: u32) -> ! {
    write_port(port, value);
    m68k_rt::halt()
}

fn say(message: Arguments) {
    // A message that is cut short differs from the host's, so the error needs no other report.
    let _ = Bytes(|byte| write_port(port::MESSAGE, byte)).write_fmt(message);
}

#[panic_handler]
fn panicked(panic: &PanicInfo) -> ! {
    say(format_args!("{}", panic.message()));
    end(port::PANICKED, panic.location().map_or(0, |location| location.line()))
}

#[m68k_rt::fault]
fn faulted(fault: &Fault) -> ! {
    say(format_args!("{}", fault.cause().name()));
    if let Some(address) = fault.address() {
        say(format_args!(" on {:06x}", address & 0xFF_FFFF));
    }
    end(port::FAULTED, fault.pc().unwrap_or(0))
}

#[m68k_rt::interrupt(level = 6)]
fn interrupted() {
    INTERRUPTS.store(INTERRUPTS.load(Relaxed).wrapping_add(1), Relaxed);
    CONTENDED.store(CONTENDED.load(Relaxed).wrapping_add(1), Relaxed);
}
