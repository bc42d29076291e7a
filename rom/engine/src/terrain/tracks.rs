//! A walker's short cut: along a [`Track`], two bytes say all that the walls would.

use mega_formats::Track;
use megadrive_math::__private::Edges;

use super::Walls;

const WIDEST: u16 = 32;
const ENTRY: i16 = size_of::<Track>() as i16;

/// What tracks need to know of a body.
#[derive(Clone, Copy, Debug)]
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
    /// The entry of a body that stands with its left edge over a pixel, or 0 if it stands on no track.
    #[inline(never)]
    pub fn find_track(&self, storey: u8, left: i16, feet: i16, stance: &Stance) -> u16 {
        let Some(terrain) = self.terrain.filter(|_| stance.size != 0) else { return 0 };
        let row =
            terrain.track_starts.get(usize::from(storey)).and_then(|rows| rows.get(usize::from(feet as u16 >> 4)));
        let Some(row) = row.map(|&start| start as usize / 2) else { return 0 };
        let under = |from_left: i16| {
            let x = left.wrapping_add(from_left) as u16;
            let start = *terrain.blocks.get(row + usize::from(x >> 4)).filter(|&&start| start != 0)?;
            let index = (start + (x & 15)).wrapping_sub(from_left as u16);
            (self.footing(index)?.drop_from(feet as u8, stance)? == 0).then_some(index)
        };
        under(0).or_else(|| under(stance.span >> 1)).unwrap_or(0)
    }

    /// An entry with room on both sides of it for a reach. Those that have none are dead, or on the very last track.
    #[inline(always)]
    pub fn footing(&self, index: u16) -> Option<Footing> {
        // SAFETY: there are inner tracks only while there is a terrain, and they are among its tracks.
        (index.wrapping_sub(Track::REACH as u16) < self.inner_tracks)
            .then(|| Footing(unsafe { self.tracks.add(index.into()) }))
    }

    #[inline(always)]
    pub fn tracks(&self) -> Tracks {
        Tracks(self.tracks)
    }
}

/// A terrain's tracks, for a body that is known to be on one. Its entry must take its size.
#[derive(Clone, Copy)]
pub(crate) struct Tracks(*const Track);

impl Tracks {
    /// [`Walls::footing`] with no check.
    ///
    /// # Safety
    /// The entry must be within reach of one that takes some size, and must not be moved [along](Footing::along).
    #[inline(always)]
    pub unsafe fn live_footing(self, index: u16) -> Footing {
        // SAFETY: by the caller's promise.
        Footing(unsafe { self.0.add(index.into()) })
    }

    /// Whether the track goes on from an entry for a move across. If so, the entry reached is within reach.
    ///
    /// # Safety
    /// The entry must take some size.
    #[inline(always)]
    pub unsafe fn leads(self, index: u16, dx: i16, stance: &Stance) -> bool {
        dx.wrapping_add(1) as u16 <= 2 || {
            core::hint::cold_path();
            // SAFETY: by the caller's promise.
            unsafe { self.live_footing(index) }.leads_to(dx, stance.size)
        }
    }
}

impl Footing {
    /// The entry that a body comes to as it moves across, if its track goes on up to there.
    #[inline(always)]
    pub fn along(self, dx: i16, stance: &Stance) -> Option<Self> {
        // SAFETY: it is within reach.
        (dx.wrapping_add(1) as u16 <= 2 || self.leads_to(dx, stance.size))
            .then(|| Self(unsafe { self.0.byte_offset(dx.wrapping_mul(ENTRY).into()) }))
    }

    /// Whether `dx` is within reach, and all entries on the way take that size.
    #[inline(never)]
    fn leads_to(self, dx: i16, size: u8) -> bool {
        let (mut entry, way) = (self.0, if dx < 0 { -ENTRY } else { ENTRY });
        dx.unsigned_abs() <= Track::REACH as u16
            && (1..dx.unsigned_abs()).all(|_| {
                entry = entry.wrapping_byte_offset(way.into());
                // SAFETY: it is within reach.
                unsafe { *entry }.sizes & size != 0
            })
    }

    /// How far the floor is below the row `feet`, if the entry takes the body.
    #[inline(always)]
    pub fn drop_from(self, feet: u8, stance: &Stance) -> Option<i8> {
        // SAFETY: it is an entry, and the terrain vouches that one which takes a size has the width of that after it.
        unsafe {
            ((*self.0).sizes & stance.size != 0).then(|| {
                let (left, right) = ((*self.0).y, (*self.0.byte_offset(stance.span.into())).y);
                let higher = if (right.wrapping_sub(left) as i8) < 0 { right } else { left };
                higher.wrapping_sub(feet) as i8
            })
        }
    }
}

/// How many entries from [`Track::REACH`] on have room after them for a reach and the widest body.
pub(super) fn inner(tracks: &[Track]) -> u16 {
    (tracks.len().min(Track::MOST) as u16).saturating_sub(2 * Track::REACH as u16 + WIDEST)
}
