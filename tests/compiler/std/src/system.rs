//! What an operating system would give, for one thread and no unwinding.

pub mod unwinding {
    use alloc_crate::boxed::Box;
    use core::any::Any;

    /// A word of 1 marks the way in and 0 the way out, so that the host can tell a panic that would have been caught.
    pub fn catch_unwind<R>(f: impl FnOnce() -> R) -> crate::thread::Result<R> {
        mega_probe::emit(1);
        let result = f();
        mega_probe::emit(0);
        Ok(result)
    }

    pub fn resume_unwind(_payload: Box<dyn Any + Send>) -> ! {
        panic!("needs unwinding")
    }

    type Hook = Box<dyn Fn(&core::panic::PanicInfo)>;

    pub fn take_hook() -> Hook {
        Box::new(|_| {})
    }

    pub fn set_hook(_hook: Hook) {}
}

pub mod thread {
    use alloc_crate::boxed::Box;
    use core::any::Any;
    use core::cell::{Cell, LazyCell, RefCell};

    pub type Result<T> = core::result::Result<T, Box<dyn Any + Send>>;

    pub struct JoinHandle<T>(T);

    impl<T> JoinHandle<T> {
        pub fn join(self) -> Result<T> {
            Ok(self.0)
        }
    }

    pub fn spawn<T>(_f: impl FnOnce() -> T) -> JoinHandle<T> {
        panic!("needs threads")
    }

    pub struct Thread;

    impl Thread {
        pub fn unpark(&self) {}
    }

    pub fn current() -> Thread {
        Thread
    }

    /// Parking may always end early.
    pub fn park() {}

    pub fn panicking() -> bool {
        false
    }

    pub struct LocalKey<T>(pub LazyCell<T>);

    // SAFETY: there is one thread.
    unsafe impl<T> Sync for LocalKey<T> {}

    impl<T> LocalKey<T> {
        pub fn with<R>(&self, f: impl FnOnce(&T) -> R) -> R {
            f(&self.0)
        }
    }

    impl<T> LocalKey<Cell<T>> {
        pub fn get(&self) -> T
        where
            T: Copy,
        {
            self.0.get()
        }

        pub fn set(&self, value: T) {
            self.0.set(value);
        }
    }

    impl<T> LocalKey<RefCell<T>> {
        pub fn with_borrow<R>(&self, f: impl FnOnce(&T) -> R) -> R {
            f(&self.0.borrow())
        }

        pub fn with_borrow_mut<R>(&self, f: impl FnOnce(&mut T) -> R) -> R {
            f(&mut self.0.borrow_mut())
        }
    }

    #[macro_export]
    macro_rules! thread_local {
        ($(static $name:ident: $type:ty = $value:expr);+ $(;)?) => {
            $(static $name: $crate::thread::LocalKey<$type> =
                $crate::thread::LocalKey($crate::cell::LazyCell::new(|| $value));)+
        };
    }
}

pub mod locks {
    use core::cell::{OnceCell, RefCell, RefMut};
    use core::ops::{Deref, DerefMut};

    pub struct MutexGuard<'a, T>(RefMut<'a, T>);

    // SAFETY: there is one thread.
    unsafe impl<T> Sync for MutexGuard<'_, T> {}

    impl<T> Deref for MutexGuard<'_, T> {
        type Target = T;

        fn deref(&self) -> &T {
            &self.0
        }
    }

    impl<T> DerefMut for MutexGuard<'_, T> {
        fn deref_mut(&mut self) -> &mut T {
            &mut self.0
        }
    }

    #[derive(Debug, Default)]
    pub struct Mutex<T>(RefCell<T>);

    // SAFETY: there is one thread.
    unsafe impl<T> Sync for Mutex<T> {}

    impl<T> Mutex<T> {
        pub const fn new(value: T) -> Self {
            Self(RefCell::new(value))
        }

        pub fn lock(&self) -> Result<MutexGuard<'_, T>, core::cell::BorrowMutError> {
            self.0.try_borrow_mut().map(MutexGuard)
        }
    }

    #[derive(Default)]
    pub struct OnceLock<T>(OnceCell<T>);

    // SAFETY: there is one thread.
    unsafe impl<T> Sync for OnceLock<T> {}

    impl<T> OnceLock<T> {
        pub const fn new() -> Self {
            Self(OnceCell::new())
        }
    }

    impl<T> Deref for OnceLock<T> {
        type Target = OnceCell<T>;

        fn deref(&self) -> &OnceCell<T> {
            &self.0
        }
    }

    pub mod mpsc {
        pub struct Channel<T>(T);

        impl<T> Channel<T> {
            pub fn send(&self, _value: T) -> Result<(), crate::Failed> {
                Err(crate::Failed)
            }

            pub fn recv(self) -> Result<T, crate::Failed> {
                Ok(self.0)
            }
        }

        pub fn channel<T>() -> (Channel<T>, Channel<T>) {
            panic!("needs threads")
        }
    }
}

pub mod env {
    pub fn var(_name: &str) -> Result<alloc_crate::string::String, crate::Failed> {
        Err(crate::Failed)
    }
}

pub mod fs {
    pub fn write(_path: &str, _text: alloc_crate::string::String) -> Result<(), crate::Failed> {
        Err(crate::Failed)
    }
}
