//! Values as words.

use alloc::string::String;
use alloc::vec::Vec;
use core::cmp::Ordering;
use core::fmt::{self, Write};

use crate::emit;

/// Follows the bytes of a text, which take a word each.
pub const END_OF_TEXT: u32 = 0xE0F0_E0F0;

/// A value that gives the same words on every machine.
pub trait Observe {
    /// Emits the value's words.
    fn observe(&self);
}

macro_rules! observe_as {
    ($($type:ty),+ => |$value:ident| $body:expr) => {$(
        impl Observe for $type {
            #[inline]
            fn observe(&self) {
                let $value = *self;
                $body
            }
        }
    )+};
}

observe_as!(u32 => |value| emit(value));
observe_as!(bool, char, u8, i8, u16, i16, i32, usize, isize, Ordering => |value| emit(value as u32));
observe_as!(u64, i64 => |value| ((value >> 32) as u32, value as u32).observe());
observe_as!(u128, i128 => |value| ((value >> 64) as u64, value as u64).observe());
// Rust leaves the sign and payload of a NaN open.
observe_as!(f32, f64 => |value| if value.is_nan() { !0 } else { value.to_bits() }.observe());

macro_rules! observe_tuples {
    ($(($($name:ident $index:tt),*))+) => {$(
        impl<$($name: Observe),*> Observe for ($($name,)*) {
            #[inline]
            fn observe(&self) {
                $(self.$index.observe();)*
            }
        }
    )+};
}

observe_tuples! {
    ()
    (A 0, B 1)
    (A 0, B 1, C 2)
    (A 0, B 1, C 2, D 3)
    (A 0, B 1, C 2, D 3, E 4)
    (A 0, B 1, C 2, D 3, E 4, F 5)
}

impl<T: Observe + ?Sized> Observe for &T {
    #[inline]
    fn observe(&self) {
        T::observe(self);
    }
}

impl<T: Observe> Observe for Option<T> {
    #[inline]
    fn observe(&self) {
        match self {
            None => emit(0),
            Some(value) => (1u32, value).observe(),
        }
    }
}

impl<T: Observe, E: Observe> Observe for Result<T, E> {
    #[inline]
    fn observe(&self) {
        match self {
            Ok(value) => (0u32, value).observe(),
            Err(error) => (1u32, error).observe(),
        }
    }
}

impl<T: Observe> Observe for [T] {
    fn observe(&self) {
        self.len().observe();
        for element in self {
            element.observe();
        }
    }
}

impl<T: Observe, const N: usize> Observe for [T; N] {
    fn observe(&self) {
        self.as_slice().observe();
    }
}

impl<T: Observe> Observe for Vec<T> {
    fn observe(&self) {
        self.as_slice().observe();
    }
}

impl Observe for str {
    fn observe(&self) {
        format_args!("{self}").observe();
    }
}

impl Observe for String {
    fn observe(&self) {
        self.as_str().observe();
    }
}

impl Observe for fmt::Arguments<'_> {
    fn observe(&self) {
        let result = Bytes(emit).write_fmt(*self);
        emit(END_OF_TEXT ^ u32::from(result.is_err()));
    }
}

/// Passes each byte of a text to a function.
pub(crate) struct Bytes<F>(pub F);

impl<F: Fn(u32)> Write for Bytes<F> {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        text.bytes().for_each(|byte| self.0(byte.into()));
        Ok(())
    }
}
