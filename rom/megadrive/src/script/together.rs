//! Two things at once. These are written by hand, since an `async fn` would keep each future twice.

use core::pin::Pin;
use core::task::{Context, Poll};

/// Runs two futures at once, until both have finished, and gives what each gave. In each step `first` runs first.
///
/// ```
/// # use megadrive::script::{Context, Easing, join};
/// # struct Game { x: i16, y: i16 }
/// async fn drop_in(cx: &Context<Game>) {
///     join(
///         cx.ease(0, 160, 60, Easing::Linear, |game, x| game.x = x),
///         cx.ease(0, 100, 60, Easing::In, |game, y| game.y = y),
///     )
///     .await;
/// }
/// ```
#[doc(alias("both", "parallel"))]
pub fn join<A: Future, B: Future>(first: A, second: B) -> impl Future<Output = (A::Output, B::Output)> {
    Join { futures: Pair(first, second), outputs: (None, None) }
}

/// Runs two futures at once, until one has finished, and drops the other. If both would finish in one step, `first` wins.
///
/// ```
/// # use megadrive::input::Buttons;
/// # use megadrive::script::{Context, Winner, race};
/// /// Says whether the player skipped it.
/// async fn logo(cx: &Context<()>) -> bool {
///     matches!(race(cx.wait(180), cx.pressed(Buttons::START)).await, Winner::Second(_))
/// }
/// ```
#[doc(alias("select", "timeout"))]
pub fn race<A: Future, B: Future>(first: A, second: B) -> impl Future<Output = Winner<A::Output, B::Output>> {
    Race(Pair(first, second))
}

/// Which future finished a [`race`], and what it gave.
///
/// ```
/// # use megadrive::input::Buttons;
/// # use megadrive::script::{Context, Winner, race};
/// async fn parries_in_time(cx: &Context<()>) -> bool {
///     match race(cx.pressed(Buttons::B), cx.wait(20)).await {
///         Winner::First(_) => true,
///         Winner::Second(_) => false,
///     }
/// }
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Winner<A, B> {
    /// The first.
    First(A),
    /// The second.
    Second(B),
}

struct Pair<A, B>(A, B);

impl<A, B> Pair<A, B> {
    /// # Safety
    /// The pair is pinned.
    #[inline(always)]
    unsafe fn pinned(&mut self) -> (Pin<&mut A>, Pin<&mut B>) {
        // SAFETY: nothing in this file moves a future out of its pair.
        unsafe { (Pin::new_unchecked(&mut self.0), Pin::new_unchecked(&mut self.1)) }
    }
}

struct Join<A: Future, B: Future> {
    futures: Pair<A, B>,
    outputs: (Option<A::Output>, Option<B::Output>),
}

#[inline(always)]
fn poll_into<F: Future>(future: Pin<&mut F>, output: &mut Option<F::Output>, context: &mut Context<'_>) {
    if output.is_none()
        && let Poll::Ready(value) = future.poll(context)
    {
        *output = Some(value);
    }
}

impl<A: Future, B: Future> Future for Join<A, B> {
    type Output = (A::Output, B::Output);

    #[inline]
    fn poll(self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<Self::Output> {
        // SAFETY: only the outputs are moved.
        let Join { futures, outputs } = unsafe { self.get_unchecked_mut() };
        // SAFETY: `self` is pinned.
        let (first, second) = unsafe { futures.pinned() };
        poll_into(first, &mut outputs.0, context);
        poll_into(second, &mut outputs.1, context);
        if outputs.0.is_none() || outputs.1.is_none() {
            return Poll::Pending;
        }
        outputs.0.take().zip(outputs.1.take()).map_or(Poll::Pending, Poll::Ready)
    }
}

struct Race<A, B>(Pair<A, B>);

impl<A: Future, B: Future> Future for Race<A, B> {
    type Output = Winner<A::Output, B::Output>;

    #[inline]
    fn poll(self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<Self::Output> {
        // SAFETY: `self` is pinned, and nothing is moved.
        let (first, second) = unsafe { self.get_unchecked_mut().0.pinned() };
        match first.poll(context) {
            Poll::Ready(value) => Poll::Ready(Winner::First(value)),
            Poll::Pending => second.poll(context).map(Winner::Second),
        }
    }
}
