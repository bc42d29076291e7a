//! `Video` has no size. It is the key to the statics of each layer, which the 68000 reaches faster than it would
//! through a pointer.

use core::cell::UnsafeCell;
use core::marker::PhantomData;

use crate::global::Global;
use crate::hw;

/// The VDP, which draws the picture. See the [module](super) for when changes reach the screen.
///
/// It starts at 320x224 with planes of 64x32 cells, a black screen, and the built-in font in white.
///
/// ```
/// use megadrive::video::{Color, Plane};
///
/// # let (mut console, machine) = megadrive::testing::console();
/// console.video.set_backdrop(Color::new(0, 1, 3));
/// console.video.text(Plane::A, 2, 1).print("READY");
/// console.video.commit();
/// # assert_eq!(machine.text(Plane::A, 1).trim(), "READY");
/// ```
#[doc(alias = "VDP")]
#[derive(Debug)]
pub struct Video(PhantomData<*mut ()>);

/// Work that an optional feature does at each commit. Being reached through a pointer, the feature's code and statics
/// stay out of games that do not use it.
pub(crate) type Hook = Option<fn(&mut Video)>;

/// State that only the holder of the [`Video`] can reach.
pub(crate) struct Owned<T>(UnsafeCell<T>);

pub(crate) type Static<T> = &'static Global<Owned<T>>;

impl<T> Owned<T> {
    pub const fn new(value: T) -> Self {
        Self(UnsafeCell::new(value))
    }
}

impl Video {
    /// # Safety
    /// No other `Video` may exist.
    pub(super) unsafe fn new() -> Self {
        hw::set_video_in_use(true);
        Self(PhantomData)
    }

    #[inline(always)]
    pub(super) fn peek_at<T>(&self, part: Static<T>) -> &T {
        // SAFETY: there is one `Video`, and every reference to an `Owned` value borrows it.
        unsafe { &*part.get().0.get() }
    }

    #[inline(always)]
    pub(super) fn part<T>(&mut self, part: Static<T>) -> &mut T {
        // SAFETY: as in `peek_at`.
        unsafe { &mut *part.get().0.get() }
    }

    #[inline(always)]
    pub(super) fn two_parts<A, B>(&mut self, a: Static<A>, b: Static<B>) -> (&mut A, &mut B) {
        const { assert!(size_of::<A>() != size_of::<B>(), "sizes must differ, which proves that the statics do") };
        // SAFETY: as in `peek_at`; and values of different sizes are different statics.
        unsafe { (&mut *a.get().0.get(), &mut *b.get().0.get()) }
    }

    #[inline(always)]
    pub(super) fn three_parts<A, B, C>(
        &mut self,
        a: Static<A>,
        b: Static<B>,
        c: Static<C>,
    ) -> (&mut A, &mut B, &mut C) {
        const {
            let (a, b, c) = (size_of::<A>(), size_of::<B>(), size_of::<C>());
            assert!(a != b && b != c && a != c, "sizes must differ, which proves that the statics do");
        }
        // SAFETY: as in `two_parts`.
        unsafe { (&mut *a.get().0.get(), &mut *b.get().0.get(), &mut *c.get().0.get()) }
    }
}

impl Drop for Video {
    fn drop(&mut self) {
        hw::set_video_in_use(false);
    }
}
