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
#[doc(alias("SPR_setDepth", "SPR_setZ", "z-order"))]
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
        // An insertion sort from the back. It is slower with indices, which LLVM brings back if it can see the ends.
        let Range { start, end } = self.things[..count].as_mut_ptr_range();
        let (start, end, last) = core::hint::black_box((start, end, end.wrapping_sub(1)));
        let (mut next, mut greatest) = (end, i16::MIN);
        let depth = |thing| depth(number(thing));
        // SAFETY: each step takes the next of the `count` things, and the first is given the least of depths.
        unsafe {
            for _ in 0..count % 4 {
                sort_next(&mut next, last, &mut greatest, &depth);
            }
            while next != start {
                sort_next(&mut next, last, &mut greatest, &depth);
                sort_next(&mut next, last, &mut greatest, &depth);
                sort_next(&mut next, last, &mut greatest, &depth);
                sort_next(&mut next, last, &mut greatest, &depth);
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

/// Sorts the thing before `next` into those from there to `last`, whose greatest depth is given.
///
/// # Safety
/// All of them must be writable. If none is sorted yet, `greatest` must be `i16::MIN`.
#[inline(always)]
unsafe fn sort_next(next: &mut *mut u8, last: *mut u8, greatest: &mut i16, depth: &impl Fn(u8) -> i16) {
    // SAFETY: by the caller's promise. A depth below `greatest` means that something lies after the thing.
    unsafe {
        *next = next.sub(1);
        let (moving, mut hole) = (**next, *next);
        let new = depth(moving);
        if new >= *greatest {
            *greatest = new;
            return;
        }
        let mut after = *hole.add(1);
        loop {
            *hole = after;
            hole = hole.add(1);
            if hole == last {
                break;
            }
            after = *hole.add(1);
            if depth(after) <= new {
                break;
            }
        }
        *hole = moving;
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
