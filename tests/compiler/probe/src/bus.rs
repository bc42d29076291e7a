//! Volatile accesses whose bus cycles become values.
//!
//! On the 68000 the machine reports every cycle that touches the traced bytes. On the host, [`read`] and [`write()`]
//! report the cycles that the hardware rules allow: one of the access's width, or two words with the high one first.

use crate::Observe;
#[cfg(target_arch = "m68k")]
use crate::{port, target};

/// The two words that stand for one bus cycle: `0xDS00_0000` plus the offset, where D is A for a read and B for a
/// write and S is the size; then the data.
pub const fn cycle(write: bool, size: u32, offset: u32, data: u16) -> [u32; 2] {
    [((0xA + write as u32) << 28) | (size << 24) | offset, data as u32]
}

/// An integer that one instruction can move.
pub trait Width: Copy + Observe {
    /// Its bits, extended to 32.
    fn bits(self) -> u32;
}

macro_rules! widths {
    ($($type:ty)+) => {$(
        impl Width for $type {
            fn bits(self) -> u32 {
                self as u32
            }
        }
    )+};
}

widths!(bool u8 i8 u16 i16 i32);

impl Width for u32 {
    fn bits(self) -> u32 {
        self
    }
}

/// Room for a `T` of up to 256 bytes, at an address that is a constant on the 68000.
#[inline(always)]
pub fn device<T>() -> *mut T {
    #[cfg(target_arch = "m68k")]
    return port::DEVICE as *mut T;
    #[cfg(not(target_arch = "m68k"))]
    return Box::leak(Box::<T>::new_uninit()).as_mut_ptr();
}

/// Runs `f` while the bytes of `*place` are traced.
#[inline(always)]
pub fn trace<T>(place: *mut T, f: impl FnOnce()) {
    set_window(crate::opaque(place).cast(), size_of::<T>());
    f();
    set_window(place.cast(), 0);
}

#[cfg(target_arch = "m68k")]
#[inline(always)]
fn set_window(start: *mut u8, length: usize) {
    target::write_port(port::TRACE_START, start as u32);
    target::write_port(port::TRACE_LENGTH, length as u32);
}

#[cfg(not(target_arch = "m68k"))]
fn set_window(start: *mut u8, _length: usize) {
    model::START.set(start.addr());
}

/// A volatile read of traced memory.
///
/// # Safety
/// As for [`core::ptr::read_volatile`].
#[inline(always)]
#[cfg_attr(not(target_arch = "m68k"), track_caller)]
pub unsafe fn read<T: Width>(place: *const T) -> T {
    // SAFETY: the caller's promise.
    let value = unsafe { place.read_volatile() };
    #[cfg(not(target_arch = "m68k"))]
    model::access(false, place.addr(), value);
    value
}

/// A volatile write of traced memory.
///
/// # Safety
/// As for [`core::ptr::write_volatile`].
#[inline(always)]
#[cfg_attr(not(target_arch = "m68k"), track_caller)]
pub unsafe fn write<T: Width>(place: *mut T, value: T) {
    #[cfg(not(target_arch = "m68k"))]
    model::access(true, place.addr(), value);
    // SAFETY: the caller's promise.
    unsafe { place.write_volatile(value) }
}

#[cfg(not(target_arch = "m68k"))]
mod model {
    use std::cell::Cell;

    use super::{Width, cycle};
    use crate::{emit, host};

    thread_local!(pub static START: Cell<usize> = const { Cell::new(0) });

    #[track_caller]
    pub fn access<T: Width>(write: bool, address: usize, value: T) {
        let (offset, bits, size) = ((address - START.get()) as u32, value.bits(), size_of::<T>());
        let cycles = match size {
            1 => vec![cycle(write, 1, offset, bits as u16 & 0xFF)],
            2 => vec![cycle(write, 2, offset, bits as u16)],
            _ => vec![cycle(write, 2, offset, (bits >> 16) as u16), cycle(write, 2, offset + 2, bits as u16)],
        };
        host::report(&|| cycles.iter().flatten().for_each(|&word| emit(word)), &|| {
            let kind = if write { "write" } else { "read" };
            format!("the bus cycles of a {size}-byte volatile {kind} (A = read or B = write, size, offset; data)")
        });
    }
}
