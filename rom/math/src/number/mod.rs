//! The fixed-point types, and the integer arithmetic under them.

#[macro_use]
mod fixed_point;

mod coordinate;
mod literal;
pub(crate) mod long;
pub(crate) mod root;
mod types;
mod word;

pub use coordinate::Coordinate;
pub use types::{FastFix16, FastFix32, Fix16, Fix32};

/// Whether the compiler knows the value. It only ever chooses between ways of getting the same result.
#[inline(always)]
const fn is_constant<T: Copy>(_value: T) -> bool {
    #[cfg(target_arch = "m68k")]
    return core::intrinsics::is_val_statically_known(_value);
    #[cfg(not(target_arch = "m68k"))]
    false
}

/// Treats an overflow as Rust's integers do: it fails to compile in a constant, and panics where `overflow-checks` is
/// on. Elsewhere this function is empty, and the optimiser drops the test that made its argument.
#[inline(always)]
#[track_caller]
pub(crate) const fn check_overflow(has_overflowed: bool) {
    // Stable Rust cannot ask whether the checks are on, so an integer is made to overflow along with the number.
    let _ = 128 * (1 + has_overflowed as u8);
    if has_overflowed {
        // Unlike our own, the arithmetic in `core` is checked in a constant under every profile.
        let _ = 16u8.pow(2);
    }
}
