//! What the library remembers about the picture. `Video` has no size: it is the key to these statics, which the
//! 68000 reaches faster than it would through a pointer.

use core::cell::UnsafeCell;

use super::Video;
use super::dma::Queue;
use super::mode::Mode;
use super::palette::Palettes;
use super::plane::Scroll;
use crate::global::{Global, global};

/// Work that an optional feature does at each commit. Being reached through a pointer, the feature's code and statics
/// stay out of games that do not use it.
pub(super) type Hook = Option<fn(&mut Video)>;

pub(super) struct State {
    pub queue: Queue,
    pub mode: Mode,
    pub palettes: Palettes,
    pub scroll: Scroll,
}

impl State {
    pub fn start(&mut self) {
        self.mode.start();
        self.palettes.start();
        self.queue.start(&self.mode);
    }
}

global! {
    static STATE: UnsafeCell<State> =
        UnsafeCell::new(State { queue: Queue::ZERO, mode: Mode::ZERO, palettes: Palettes::ZERO, scroll: Scroll::ZERO });
}

/// The state of an optional feature, which only the holder of the `Video` can reach.
pub(super) struct Owned<T>(UnsafeCell<T>);

impl<T> Owned<T> {
    pub const fn new(value: T) -> Self {
        Self(UnsafeCell::new(value))
    }
}

impl Video {
    #[inline(always)]
    pub(super) fn state(&mut self) -> &mut State {
        // SAFETY: there is one `Video`, and every reference to the state borrows it.
        unsafe { &mut *STATE.get().get() }
    }

    #[inline(always)]
    pub(super) fn peek(&self) -> &State {
        // SAFETY: as in `state`.
        unsafe { &*STATE.get().get() }
    }

    #[inline(always)]
    pub(super) fn state_with<T>(&mut self, feature: &'static Global<Owned<T>>) -> (&mut State, &mut T) {
        // SAFETY: as in `state`; and the two are different statics, since `STATE` is no `Owned`.
        (self.state(), unsafe { &mut *feature.get().0.get() })
    }

    #[inline(always)]
    pub(super) fn peek_at<T>(&self, feature: &'static Global<Owned<T>>) -> &T {
        // SAFETY: as in `state`.
        unsafe { &*feature.get().0.get() }
    }
}
