//! The library's statics. On the console they are plain statics, which the linker drops with the features that use
//! them; they start as zeros where they can, which costs no ROM. On the host each test thread has its own set.

/// Declares a [`Global`].
macro_rules! global {
    ($(#[$attribute:meta])* $visibility:vis static $name:ident: $type:ty = $value:expr;) => {
        $(#[$attribute])*
        #[cfg(target_arch = "m68k")]
        $visibility static $name: $crate::global::Global<$type> = $crate::global::Global::new($value);
        $(#[$attribute])*
        #[cfg(not(target_arch = "m68k"))]
        $visibility static $name: $crate::global::Global<$type> = $crate::global::Global::new(|| $value);
    };
}
pub(crate) use global;

pub(crate) use platform::*;

#[cfg(target_arch = "m68k")]
mod platform {
    /// A static that need not be `Sync`. One that an interrupt handler uses holds atomics, or is used only while
    /// interrupts are masked.
    pub struct Global<T>(T);

    // SAFETY: there is one CPU. Only `!Send` values and the library's own handlers lead to a `Global`, and those
    // handlers keep the rule above.
    unsafe impl<T> Sync for Global<T> {}

    impl<T> Global<T> {
        pub const fn new(value: T) -> Self {
            Self(value)
        }

        pub fn get(&'static self) -> &'static T {
            &self.0
        }
    }
}

#[cfg(not(target_arch = "m68k"))]
mod platform {
    use core::any::Any;
    use core::cell::RefCell;
    use std::boxed::Box;
    use std::collections::BTreeMap;

    std::thread_local! {
        static VALUES: RefCell<BTreeMap<usize, &'static dyn Any>> = const { RefCell::new(BTreeMap::new()) };
    }

    /// A value for each thread, made on first use.
    pub struct Global<T>(fn() -> T);

    impl<T> Global<T> {
        pub const fn new(make: fn() -> T) -> Self {
            Self(make)
        }

        pub fn get(&'static self) -> &'static T {
            let key = core::ptr::from_ref(self).addr();
            let value =
                VALUES.with_borrow_mut(|values| *values.entry(key).or_insert_with(|| Box::leak(Box::new((self.0)()))));
            value.downcast_ref().expect("a static has one type")
        }
    }

    /// Gives this thread fresh values. The old ones are leaked, so references to them stay good.
    pub fn reset() {
        VALUES.take();
    }
}
