//! What a script can wait for, and how it reaches the game.

use core::cell::Cell;
use core::future::poll_fn;
use core::ptr::NonNull;
use core::task::Poll;

use crate::input::Buttons;

/// A script's link to the game, whose state has the type `S`. A wait begins when it is awaited.
///
/// ```
/// use megadrive::input::Buttons;
/// use megadrive::script::Context;
///
/// struct Game {
///     foes: u8,
///     gate_is_open: bool,
/// }
///
/// async fn arena(cx: &Context<Game>) {
///     cx.pressed(Buttons::START).await;
///     cx.with(|game| game.foes = 3);
///     cx.until(|game| game.foes == 0).await;
///     cx.wait(60).await;
///     cx.with(|game| game.gate_is_open = true);
/// }
/// ```
#[derive(Debug)]
pub struct Context<S> {
    /// Set only during a step, and not while the state is lent on to a closure.
    state: Cell<Option<NonNull<S>>>,
    /// The length of this step.
    ticks: Cell<u16>,
    held: Cell<Buttons>,
    held_before: Cell<Buttons>,
}

/// Puts a pointer back when it is dropped, so that a panic on the host cannot leave the wrong one.
struct Restore<'a, S>(&'a Cell<Option<NonNull<S>>>, Option<NonNull<S>>);

impl<S> Drop for Restore<'_, S> {
    #[inline(always)]
    fn drop(&mut self) {
        self.0.set(self.1);
    }
}

#[inline(always)]
pub(super) fn ready_if(is_ready: bool) -> Poll<()> {
    if is_ready { Poll::Ready(()) } else { Poll::Pending }
}

impl<S> Context<S> {
    pub(super) const fn new() -> Self {
        let (held, held_before) = (Cell::new(Buttons::NONE), Cell::new(Buttons::NONE));
        Self { state: Cell::new(None), ticks: Cell::new(0), held, held_before }
    }

    #[inline(always)]
    pub(super) fn advance(&self, ticks: u16, buttons: Buttons) {
        self.ticks.set(ticks);
        self.held_before.set(self.held.replace(buttons));
    }

    #[inline(always)]
    pub(super) fn lending<R>(&self, state: &mut S, run: impl FnOnce() -> R) -> R {
        let _restore = Restore(&self.state, None);
        self.state.set(Some(NonNull::from(state)));
        run()
    }

    #[inline(always)]
    pub(super) fn ticks(&self) -> u16 {
        self.ticks.get()
    }

    /// Lends the game's state to a closure, and returns what that returns.
    ///
    /// # Panics
    /// If it is called from a closure that has the state already, or outside a step.
    #[inline(always)]
    #[track_caller]
    pub fn with<R>(&self, act: impl FnOnce(&mut S) -> R) -> R {
        self.try_with(act).expect("a script has the game's state only during a step, and in one closure at a time")
    }

    #[inline(always)]
    pub(super) fn try_with<R>(&self, act: impl FnOnce(&mut S) -> R) -> Option<R> {
        let mut state = self.state.take()?;
        let _restore = Restore(&self.state, Some(state));
        // SAFETY: `lending` holds the only other reference, and the pointer is out of its cell meanwhile.
        Some(act(unsafe { state.as_mut() }))
    }

    /// The buttons that are held in this step.
    pub fn buttons(&self) -> Buttons {
        self.held.get()
    }

    /// Waits for the next step.
    pub fn frame(&self) -> impl Future<Output = ()> + use<S> {
        let mut has_waited = false;
        poll_fn(move |_| ready_if(core::mem::replace(&mut has_waited, true)))
    }

    /// Waits so many sixtieths of a second. For 0 it goes straight on.
    #[doc(alias("sleep", "delay", "waitMs", "waitTick"))]
    pub fn wait(&self, mut ticks: u16) -> impl Future<Output = ()> {
        let mut has_begun = false;
        poll_fn(move |_| {
            if core::mem::replace(&mut has_begun, true) {
                ticks = ticks.saturating_sub(self.ticks());
            }
            ready_if(ticks == 0)
        })
    }

    /// Waits until a condition holds, trying it now and then in each step. The closure may also change the state.
    pub fn until(&self, mut condition: impl FnMut(&mut S) -> bool) -> impl Future<Output = ()> {
        poll_fn(move |_| ready_if(self.with(&mut condition)))
    }

    /// Waits until any of `buttons` goes down in a later step, and gives those that did.
    #[doc(alias = "JOY_waitPress")]
    pub fn pressed(&self, buttons: Buttons) -> impl Future<Output = Buttons> {
        let mut has_begun = false;
        poll_fn(move |_| {
            let pressed = self.held.get().without(self.held_before.get()) & buttons;
            let counts = core::mem::replace(&mut has_begun, true) && pressed != Buttons::NONE;
            ready_if(counts).map(|()| pressed)
        })
    }
}
