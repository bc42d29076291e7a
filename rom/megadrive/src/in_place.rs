//! Large values that never touch the stack.

use core::cell::UnsafeCell;
use core::sync::atomic::{AtomicBool, Ordering};

/// Builds a value in a static, with no copy on the stack, and gives the only reference to it: `&'static mut T`.
///
/// The value must be a constant expression; finish it through the reference. One that is all zeros costs no ROM.
///
/// ```
/// struct World {
///     cells: [u8; 40_000],
/// }
///
/// let world = megadrive::in_place!(World = World { cells: [0; 40_000] });
/// world.cells[39_999] = 7;
/// ```
///
/// # Panics
/// On the console, if the same call is reached twice. On the host every call gives a fresh value, so that each test
/// can have its own.
#[macro_export]
macro_rules! in_place {
    ($type:ty = $value:expr) => {{
        #[cfg(target_arch = "m68k")]
        let value: &'static mut $type = {
            static PLACE: $crate::__private::InPlace<$type> = $crate::__private::InPlace::new($value);
            PLACE.take()
        };
        #[cfg(not(target_arch = "m68k"))]
        let value: &'static mut $type = $crate::__private::Box::leak($crate::__private::Box::new(const { $value }));
        value
    }};
}

/// The static behind [`in_place!`].
pub struct InPlace<T> {
    value: UnsafeCell<T>,
    taken: AtomicBool,
}

// SAFETY: only the first caller of `take` ever reaches the value. Until then it is as the compiler made it, tied to
// no thread or handler, so `T` need not be `Send`.
unsafe impl<T> Sync for InPlace<T> {}

impl<T> InPlace<T> {
    /// Holds `value` until it is taken.
    pub const fn new(value: T) -> Self {
        Self { value: UnsafeCell::new(value), taken: AtomicBool::new(false) }
    }

    /// The only reference to the value.
    #[track_caller]
    #[expect(clippy::mut_from_ref, reason = "the flag makes the reference unique")]
    pub fn take(&'static self) -> &'static mut T {
        assert!(!self.taken.swap(true, Ordering::Relaxed), "this in_place! was reached twice");
        // SAFETY: the flag lets only one call get here.
        unsafe { &mut *self.value.get() }
    }
}
