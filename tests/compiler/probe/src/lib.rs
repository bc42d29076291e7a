//! How a test program reports its values.
//!
//! A program is a list of [`Case`]s, and a case is a function that calls [`check!`]. Each value becomes a run of 32-bit
//! words: on the 68000 they go to a port, on the host into a list. The two lists, and the way that the case ended,
//! must be equal. So a case must not depend on the width of `usize`, on byte order or on addresses.

#![cfg_attr(target_arch = "m68k", no_std)]

extern crate alloc;

pub mod bus;
#[cfg(target_arch = "m68k")]
mod heap;
#[cfg(not(target_arch = "m68k"))]
pub mod host;
mod observe;
pub mod port;
mod random;
#[cfg(target_arch = "m68k")]
pub mod target;

pub use core::hint::black_box as opaque;
use core::sync::atomic::AtomicU32;

#[cfg(not(target_arch = "m68k"))]
pub use host::{emit, faults};
pub use observe::{END_OF_TEXT, Observe};
pub use random::Random;
#[cfg(target_arch = "m68k")]
pub use target::{emit, faults};

/// One test. On the 68000 each starts from a reset.
#[derive(Debug)]
pub struct Case {
    /// Its function's name.
    pub name: &'static str,
    /// Its function.
    pub run: fn(),
}

/// How many interrupts have been handled. The host has none.
pub static INTERRUPTS: AtomicU32 = AtomicU32::new(0);

/// Each interrupt adds 1 to this. A case that adds to it too sees whether an update was lost.
pub static CONTENDED: AtomicU32 = AtomicU32::new(0);

/// Declares a program's cases.
#[macro_export]
macro_rules! cases {
    ($($case:path),+ $(,)?) => {
        pub static CASES: &[$crate::Case] = &[$($crate::Case { name: stringify!($case), run: $case }),+];
    };
}

/// Reports a value. Further arguments are only shown when it differs.
#[cfg(target_arch = "m68k")]
#[macro_export]
macro_rules! check {
    ($value:expr $(, $context:expr)*) => {
        $crate::Observe::observe(&$value)
    };
}

/// Reports a value. Further arguments are only shown when it differs.
#[cfg(not(target_arch = "m68k"))]
#[macro_export]
macro_rules! check {
    ($value:expr $(, $context:expr)*) => {
        match &$value {
            value => $crate::host::report(&|| $crate::Observe::observe(value), &|| {
                let context: &[::std::string::String] = &[$(format!(", {} = {:?}", stringify!($context), $context)),*];
                format!("`{}` = {value:?}{}", stringify!($value), context.concat())
            }),
        }
    };
}
