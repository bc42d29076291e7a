//! A walker's short cut: along a [`Track`], two bytes say all that the walls would.

use mega_formats::Track;
use megadrive_math::__private::Edges;
use megadrive_math::Point;

use super::Walls;

const WIDEST: u16 = 32;
const ENTRY: i16 = size_of::<Track>() as i16;

/// What tracks need to know of a body.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub(crate) struct Stance {
    /// The bit of the smallest of [`Track::SIZES`] that holds it, or 0.
    size: u8,
    /// The low byte of the row under it, from the position.
    feet: u8,
    /// The bytes from the entry of its left edge to that of its right, which are fewer than [`WIDEST`] entries.
    span: i16,
}

impl Stance {
    pub const fn of(body: Edges) -> Self {
        let (width, height, mut bit) = (body.right - body.left + 1, body.bottom - body.top + 1, 0);
        while bit < Track::SIZES.len() && height > 4 {
            if width <= Track::SIZES[bit][0] as i16 && height <= Track::SIZES[bit][1] as i16 {
                let span = ((width - 1) as u16 % WIDEST) as i16 * ENTRY;
                return Self { size: 1 << bit, feet: (body.bottom + 1) as u8, span };
            }
            bit += 1;
        }
        Self { size: 0, feet: 0, span: 0 }
    }

    /// The low byte of the row under a body whose position is in row `y`.
    #[inline(always)]
    pub fn feet_at(&self, y: i16) -> u8 {
        (y as u8).wrapping_add(self.feet)
    }
}

/// An entry of a track.
#[derive(Clone, Copy)]
pub(crate) struct Footing(*const Track);

impl Walls<'_> {
    /// The entry of a body that stands with its left edge over a pixel, if it stands on a track.
    #[inline(always)]
    pub fn find_track(&self, storey: u8, foot: Point, stance: &Stance) -> Option<u16> {
        if u16::from(storey) >= self.storey_count || foot.y as u16 >= self.size.y as u16 {
            return None;
        }
        // SAFETY: a terrain vouches that each storey has a start for every row of blocks.
        let row =
            unsafe { *self.track_starts.add(storey.into()).read().get_unchecked(usize::from(foot.y as u16 >> 4)) };
        let under = |from_left: i16| {
            let x = foot.x.wrapping_add(from_left) as u16;
            // SAFETY: and that each start has a whole row after it.
            let start = if x < self.size.x as u16 { unsafe { *self.column(x).byte_add(row as usize) } } else { 0 };
            let index = (start != 0).then(|| start.wrapping_add(x & 15).wrapping_sub(from_left as u16))?;
            // The index may be that of a column which the track does not reach.
            // SAFETY: there are so many entries.
            let footing = (index < self.track_count).then(|| Footing(unsafe { self.tracks.add(index.into()) }))?;
            (footing.drop_from(foot.y as u8, stance)? == 0).then_some(index)
        };
        under(0).or_else(|| under(stance.span >> 1))
    }

    #[inline(always)]
    pub fn tracks(&self) -> Tracks {
        Tracks(self.tracks)
    }
}

/// A terrain's tracks, for a body that is known to be on one.
#[derive(Clone, Copy)]
pub(crate) struct Tracks(*const Track);

impl Tracks {
    /// The entry at which a move across has ended, if the track goes on up to there from so many columns `back`.
    ///
    /// # Safety
    /// The entry at which the move began must take some size.
    #[inline(always)]
    pub unsafe fn arrival(self, index: u16, back: i16, stance: &Stance) -> Option<Footing> {
        let reached = Footing(self.0.wrapping_add(index.into()));
        if back.wrapping_add(1) as u16 > 2 {
            core::hint::cold_path();
            if !reached.is_reached_from(back, stance) {
                return None;
            }
        }
        Some(reached)
    }
}

impl Footing {
    /// Whether a move of 2 or more that ends here is within reach, and all entries on the way take the body.
    #[inline(never)]
    fn is_reached_from(self, back: i16, stance: &Stance) -> bool {
        let mut entry = self.0.wrapping_byte_offset(back.min(0).wrapping_mul(ENTRY).into());
        back.unsigned_abs() <= Track::REACH as u16
            && (1..back.unsigned_abs()).all(|_| {
                entry = entry.wrapping_add(1);
                // SAFETY: it is within reach of where the move began.
                unsafe { *entry }.sizes & stance.size != 0
            })
    }

    /// How far the floor is below the row `feet`, if the entry takes the body.
    #[inline(always)]
    pub fn drop_from(self, feet: u8, stance: &Stance) -> Option<i8> {
        // SAFETY: it is an entry, and the terrain vouches that one which takes a size has the width of that after it.
        unsafe {
            ((*self.0).sizes & stance.size != 0).then(|| {
                // The two are near enough to the feet to be compared as signed bytes.
                let drop = |entry: *const Track| (*entry).y.wrapping_sub(feet) as i8;
                drop(self.0).min(drop(self.0.byte_offset(stance.span.into())))
            })
        }
    }
}
