//! Keeps a future of any type in a fixed amount of RAM, and polls it.

use core::cell::{Cell, UnsafeCell};
use core::fmt;
use core::marker::PhantomPinned;
use core::mem::MaybeUninit;
use core::pin::Pin;
use core::task::{self, Waker};

use super::Context;
use crate::input::Buttons;

/// A byte of the console. The same function needs more room on the host, whose pointers and padding are wider.
type Byte = [u8; if cfg!(target_arch = "m68k") { 1 } else { 4 }];

#[cfg_attr(target_arch = "m68k", repr(C, align(4)))]
#[cfg_attr(not(target_arch = "m68k"), repr(C, align(16)))]
struct Storage<const BYTES: usize>(UnsafeCell<MaybeUninit<[Byte; BYTES]>>);

/// What can be done with the future in the storage, whose type is forgotten.
#[derive(Clone, Copy)]
struct Running {
    /// Says whether it has finished.
    poll: unsafe fn(*mut ()) -> bool,
    drop: unsafe fn(*mut ()),
}

/// Runs one `async` function at a time, on a game's state of the type `S`. See the [module](super) for an example.
///
/// The function and all that it calls keep their variables in `BYTES` bytes. One that needs more fails to build.
///
/// A script must stay where it is, so it is used through [`pin!`](core::pin::pin). To keep one in a struct, pin it in
/// a static:
///
/// ```
/// use core::pin::Pin;
/// use megadrive::script::Script;
///
/// # struct Game;
/// let script: Pin<&'static mut Script<Game, 512>> =
///     Pin::static_mut(megadrive::in_place!(Script<Game, 512> = Script::new()));
/// ```
#[doc(alias("coroutine", "cutscene", "task", "executor", "TSK_userSet"))]
pub struct Script<S, const BYTES: usize = 256> {
    context: Context<S>,
    running: Cell<Option<Running>>,
    storage: Storage<BYTES>,
    _pinned: PhantomPinned,
}

impl<S, const BYTES: usize> Script<S, BYTES> {
    /// One that runs nothing.
    pub const fn new() -> Self {
        let storage = Storage(UnsafeCell::new(MaybeUninit::uninit()));
        Self { context: Context::new(), running: Cell::new(None), storage, _pinned: PhantomPinned }
    }

    /// Has the next step begin a function, in place of any that is running. To pass it values, use a closure:
    ///
    /// ```
    /// # use megadrive::script::{Context, Script};
    /// async fn wave(cx: &Context<u16>, ships: u16) {
    ///     for _ in 0..ships {
    ///         cx.with(|spawned| *spawned += 1);
    ///         cx.wait(20).await;
    ///     }
    /// }
    ///
    /// let (mut script, ships) = (core::pin::pin!(Script::<u16>::new()), 5);
    /// script.start(async move |cx| wave(cx, ships).await);
    /// ```
    pub fn start(self: &mut Pin<&mut Self>, function: impl AsyncFnOnce(&Context<S>) + 'static) {
        self.stop();
        // The future borrows the context, which is pinned beside it and outlives it.
        self.store(function(&self.context));
    }

    #[inline(always)]
    fn store<F: Future<Output = ()>>(&self, future: F) {
        const {
            assert!(
                size_of::<F>() <= size_of::<Storage<BYTES>>(),
                "this script needs more RAM: raise BYTES in Script<S, BYTES>"
            );
            assert!(
                align_of::<F>() <= align_of::<Storage<BYTES>>(),
                "a variable of this script is aligned too strictly"
            );
        }
        // SAFETY: the storage is vacant, and large and aligned enough.
        unsafe { self.storage.0.get().cast::<F>().write(future) };
        self.running.set(Some(Running {
            poll: |future| {
                // SAFETY: the caller passes the storage, which holds an `F` and is pinned.
                let future = unsafe { Pin::new_unchecked(&mut *future.cast::<F>()) };
                future.poll(&mut task::Context::from_waker(Waker::noop())).is_ready()
            },
            // SAFETY: as above.
            drop: |future| unsafe { future.cast::<F>().drop_in_place() },
        }));
    }

    /// Runs the function up to its next wait, as one sixtieth of a second. `buttons` are those that are held.
    #[inline]
    pub fn step(self: &mut Pin<&mut Self>, state: &mut S, buttons: Buttons) {
        self.step_by(1, state, buttons);
    }

    /// [`step`](Self::step) for a step that lasts some sixtieths, as [`Step::ticks`](crate::engine::Step::ticks) gives.
    #[inline]
    pub fn step_by(self: &mut Pin<&mut Self>, ticks: u16, state: &mut S, buttons: Buttons) {
        self.context.advance(ticks, buttons);
        let Some(running) = self.running.get() else { return };
        // SAFETY: `running` was made for what the storage holds, and `&mut self` keeps this call the only one.
        if self.context.lending(state, || unsafe { (running.poll)(self.storage.0.get().cast()) }) {
            self.stop();
        }
    }

    /// Whether a function has been started, and has neither returned nor been stopped.
    pub fn is_running(&self) -> bool {
        self.running.get().is_some()
    }

    /// Ends the function where it waits.
    pub fn stop(self: &mut Pin<&mut Self>) {
        self.vacate();
    }

    fn vacate(&self) {
        if let Some(running) = self.running.take() {
            // SAFETY: `running` was made for what the storage holds, and is now gone.
            unsafe { (running.drop)(self.storage.0.get().cast()) };
        }
    }
}

impl<S, const BYTES: usize> Default for Script<S, BYTES> {
    fn default() -> Self {
        Self::new()
    }
}

impl<S, const BYTES: usize> Drop for Script<S, BYTES> {
    fn drop(&mut self) {
        self.vacate();
    }
}

impl<S, const BYTES: usize> fmt::Debug for Script<S, BYTES> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Script").field("is_running", &self.is_running()).finish_non_exhaustive()
    }
}
