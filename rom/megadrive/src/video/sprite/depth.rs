use core::ops::Range;

/// The order in which to draw up to `N` things, at most 256, so that those of greater depth are in front.
///
/// Keep it from frame to frame: it starts from the last order, so sorting is quick while things move little, and
/// things of equal depth never swap.
///
/// ```
/// use megadrive::video::DepthOrder;
///
/// let y = [50, 120, 80];
/// let mut order = DepthOrder::<16>::new();
/// assert!(order.sort(y.len(), |thing| y[thing]).eq([1, 2, 0]));
/// ```
#[derive(Clone, Debug)]
pub struct DepthOrder<const N: usize> {
    /// The first `count` are always below `count`, and each is there once unless a `depth` has panicked.
    things: [u8; N],
    count: usize,
}

impl<const N: usize> DepthOrder<N> {
    /// With nothing in it.
    pub const fn new() -> Self {
        const { assert!(N <= 256, "a DepthOrder holds at most 256 things") };
        Self { things: [0; N], count: 0 }
    }

    /// Gives the numbers below `count` from the greatest `depth` to the least, which is the order of drawing.
    ///
    /// # Panics
    /// If `count` is over `N`.
    #[inline(always)]
    #[track_caller]
    pub fn sort(&mut self, count: usize, depth: impl Fn(usize) -> i16) -> impl Iterator<Item = usize> {
        assert!(count <= N, "more things than the DepthOrder holds");
        if count != self.count {
            resize(&mut self.things, self.count, count);
            self.count = count;
        }
        let number = move |thing: u8| {
            // SAFETY: see `things`. Saying so spares the caller's arrays their bounds checks.
            unsafe { core::hint::assert_unchecked(usize::from(thing) < count) };
            usize::from(thing)
        };
        let Range { start, end } = self.things[..count].as_mut_ptr_range();
        let (mut next, mut least) = (start, i16::MAX);
        // An insertion sort. Written with indices, it compiles to a slower loop.
        while next != end {
            // SAFETY: `next` is in the range. `hole` steps back only while it is past `start`, which it is at first,
            // since no depth exceeds the first `least`.
            unsafe {
                let (mut hole, moving) = (next, *next);
                next = next.add(1);
                let new = depth(number(moving));
                if new <= least {
                    least = new;
                    continue;
                }
                let mut before = *hole.sub(1);
                loop {
                    *hole = before;
                    hole = hole.sub(1);
                    if hole == start {
                        break;
                    }
                    before = *hole.sub(1);
                    if depth(number(before)) >= new {
                        break;
                    }
                }
                *hole = moving;
            }
        }
        self.things[..count].iter().copied().map(number)
    }
}

impl<const N: usize> Default for DepthOrder<N> {
    fn default() -> Self {
        Self::new()
    }
}

/// Drops the things from `count` up, or adds those that are new at the back.
#[cold]
fn resize(things: &mut [u8], old_count: usize, count: usize) {
    let mut kept = 0;
    for index in 0..old_count {
        if usize::from(things[index]) < count {
            things[kept] = things[index];
            kept += 1;
        }
    }
    for (number, thing) in things[..count].iter_mut().enumerate().skip(kept) {
        *thing = number as u8;
    }
}
