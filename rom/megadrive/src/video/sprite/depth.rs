/// The order in which to draw up to `N` things so that those of greater depth are in front.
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
    places: [Place; N],
    count: usize,
}

#[derive(Clone, Copy, Debug)]
struct Place {
    thing: u16,
    depth: i16,
}

impl<const N: usize> DepthOrder<N> {
    /// With nothing in it.
    pub const fn new() -> Self {
        const { assert!(N <= 1 << 16, "a DepthOrder holds at most 65,536 things") };
        Self { places: [Place { thing: 0, depth: 0 }; N], count: 0 }
    }

    /// Gives the numbers below `count` from the greatest `depth` to the least, which is the order of drawing.
    ///
    /// # Panics
    /// If `count` is over `N`.
    #[inline(always)]
    #[track_caller]
    pub fn sort(&mut self, count: usize, mut depth: impl FnMut(usize) -> i16) -> impl Iterator<Item = usize> {
        assert!(count <= N, "more things than the DepthOrder holds");
        if count != self.count {
            resize(&mut self.places, self.count, count);
            self.count = count;
        }
        let number = move |place: &Place| {
            let thing = usize::from(place.thing);
            // SAFETY: the first `count` places are a permutation of the numbers below `count`, even if `depth` has
            // panicked. Saying so spares the caller's arrays their bounds checks.
            unsafe { core::hint::assert_unchecked(thing < count) };
            thing
        };
        let places = &mut self.places[..count];
        let mut least = i16::MAX;
        for index in 0..count {
            let new = depth(number(&places[index]));
            places[index].depth = new;
            if new <= least {
                least = new;
            } else {
                move_forward(&mut places[..=index]);
            }
        }
        places.iter().map(number)
    }
}

impl<const N: usize> Default for DepthOrder<N> {
    fn default() -> Self {
        Self::new()
    }
}

/// Moves the last place to where it belongs among the others, which are in order.
#[inline(always)]
fn move_forward(places: &mut [Place]) {
    let Some((mut hole, others)) = places.split_last_mut() else { return };
    let moving = *hole;
    for place in others.iter_mut().rev() {
        if place.depth >= moving.depth {
            break;
        }
        *hole = *place;
        hole = place;
    }
    *hole = moving;
}

/// Drops the things from `count` up, or adds those that are new at the back.
#[cold]
fn resize(places: &mut [Place], old_count: usize, count: usize) {
    let mut kept = 0;
    for index in 0..old_count {
        if usize::from(places[index].thing) < count {
            places[kept] = places[index];
            kept += 1;
        }
    }
    for (thing, place) in places[..count].iter_mut().enumerate().skip(kept) {
        place.thing = thing as u16;
    }
}
