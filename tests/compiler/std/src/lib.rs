//! Just enough of `std` and `test` to build the tests of Rust's library for the 68000. It is given to them under both
//! names. What needs an operating system panics with a message that starts with `needs`.

#![no_std]
#![cfg(target_arch = "m68k")]
#![feature(allocator_api, core_float_math, lang_items, rustc_attrs)]
#![allow(internal_features, missing_docs, reason = "it mirrors the library's unstable insides")]

extern crate alloc as alloc_crate;

mod floats;
mod runner;
mod system;

pub use alloc_crate::{borrow, boxed, fmt, format, rc, slice, str, string, vec};
pub use core::*;

pub use runner::*;
pub use system::{env, fs, thread};

/// Every error.
#[derive(Debug)]
pub struct Failed;

pub mod prelude {
    pub mod rust_2024 {
        pub use alloc_crate::borrow::ToOwned;
        pub use alloc_crate::boxed::Box;
        pub use alloc_crate::format;
        pub use alloc_crate::string::{String, ToString};
        pub use alloc_crate::vec::Vec;
        pub use core::prelude::rust_2024::*;

        pub use crate::{dbg, eprintln, print, println, thread_local, vector as vec};
    }
}

/// `alloc`'s macro, without the module of the same name.
#[macro_export]
macro_rules! vector {
    ($($elements:tt)*) => { $crate::vec![$($elements)*] };
}

#[macro_export]
macro_rules! println {
    () => {};
    ($($arguments:tt)+) => { _ = $crate::format!($($arguments)+) };
}

#[macro_export]
macro_rules! dbg {
    ($value:expr) => {
        $value
    };
}

pub use {println as eprintln, println as print};

pub mod alloc {
    pub use alloc_crate::alloc::{Global as System, *};
}

pub mod collections {
    pub use alloc_crate::collections::{BTreeMap as HashMap, BTreeSet as HashSet, *};
}

pub mod ffi {
    pub use alloc_crate::ffi::*;
    pub use core::ffi::{c_str, *};

    pub enum OsStr {}
}

pub mod hash {
    pub use core::hash::*;

    #[expect(deprecated, reason = "it is the only hasher in `core`")]
    pub type DefaultHasher = SipHasher;
    pub type RandomState = BuildHasherDefault<DefaultHasher>;
}

pub mod os {
    pub use core::ffi as raw;
}

pub mod path {
    pub enum Path {}
}

pub mod panic {
    pub use core::panic::*;

    pub use crate::system::unwinding::*;
}

pub mod sync {
    pub use alloc_crate::sync::*;
    pub use core::sync::*;

    pub use crate::system::locks::*;
}

pub mod task {
    pub use alloc_crate::task::*;
    pub use core::task::*;
}
