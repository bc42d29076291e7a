//! Moving a value smoothly.

use core::future::poll_fn;

use super::Context;
use super::context::ready_if;
use crate::math::{Coordinate, FastFix16, FastFix32, Fix16, Fix32, Vec2};

/// How a movement's speed changes.
///
/// ```
/// use megadrive::math::Fix32;
/// use megadrive::script::Easing;
///
/// assert_eq!(Easing::In.at(30, 60), Fix32::lit("0.25"));
/// ```
#[doc(alias = "tween")]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Easing {
    /// It stays the same.
    Linear,
    /// It rises evenly from rest.
    In,
    /// It falls evenly to rest.
    Out,
    /// It rises for half of the time, and then falls.
    InOut,
}

impl Easing {
    /// How far a movement has come, from 0 to 1, when `elapsed` of its `ticks` have passed.
    #[inline]
    pub fn at(self, elapsed: u16, ticks: u16) -> Fix32 {
        if elapsed >= ticks {
            return Fix32::ONE;
        }
        // Both are in 65536ths, so that each product is one multiplication and a swap.
        let time = ((u32::from(elapsed) << 16) / u32::from(ticks)) as u16;
        let square = |part: u16| ((u32::from(part) * u32::from(part)) >> 16) as u16;
        let way = match self {
            Easing::Linear => time,
            Easing::In => square(time),
            Easing::Out => !square(!time),
            Easing::InOut if time < 0x8000 => 2 * square(time),
            Easing::InOut => !(2 * square(!time)),
        };
        Fix32::from_bits((way >> 6).into())
    }
}

/// A value that [`Context::ease`] can move: an `i16`, an `i32`, a fixed-point number, or a vector of those.
///
/// ```
/// use megadrive::math::Fix32;
/// use megadrive::script::Lerp;
///
/// assert_eq!(Lerp::lerp(10i16, 20, Fix32::lit("0.5")), 15);
/// ```
pub trait Lerp: Copy {
    /// The value that is `t` of the way to another: `self` at 0, and `to` at 1.
    fn lerp(self, to: Self, t: Fix32) -> Self;
}

impl<T: Coordinate> Lerp for Vec2<T> {
    #[inline]
    fn lerp(self, to: Self, t: Fix32) -> Self {
        Vec2::lerp(self, to, t)
    }
}

macro_rules! numbers {
    ($($Number:ty),*) => {$(
        impl Lerp for $Number {
            #[inline]
            fn lerp(self, to: Self, t: Fix32) -> Self {
                Vec2::new(self, self).lerp(Vec2::new(to, to), t).x
            }
        }
    )*};
}

numbers!(i16, i32, Fix16, Fix32, FastFix16, FastFix32);

impl<S> Context<S> {
    /// Moves a value over so many sixtieths of a second. `set` is given `from` now, a value in each step, and `to` last.
    ///
    /// ```
    /// # use megadrive::math::Point;
    /// # use megadrive::script::{Context, Easing};
    /// # struct Game { ship: Point }
    /// async fn land(cx: &Context<Game>) {
    ///     let start = cx.with(|game| game.ship);
    ///     cx.ease(start, Point::new(160, 180), 90, Easing::Out, |game, place| game.ship = place).await;
    /// }
    /// ```
    #[doc(alias = "tween")]
    pub fn ease<T: Lerp>(
        &self,
        from: T,
        to: T,
        ticks: u16,
        easing: Easing,
        mut set: impl FnMut(&mut S, T),
    ) -> impl Future<Output = ()> {
        let mut before = None;
        poll_fn(move |_| {
            let elapsed = *before.insert(before.map_or(0, |before: u16| before.saturating_add(self.ticks())));
            self.with(|state| set(state, from.lerp(to, easing.at(elapsed, ticks))));
            ready_if(elapsed >= ticks)
        })
    }
}
