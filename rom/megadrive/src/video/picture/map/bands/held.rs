//! Which of the map's cells each band holds, and how far it can move before it needs others.

use core::ops::Range;

use crate::global::global;
use crate::video::handle::Owned;

pub const MOST_BANDS: usize = 31;
/// The most cells that a band holds.
pub const LONGEST: u16 = 64;
/// Rows whose requests are this close together get the same cells.
pub const GROUP_SPREAD: i32 = 32;

/// Cells along a band.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Stretch {
    pub start: i32,
    pub end: i32,
}

impl Stretch {
    pub const NONE: Self = Self { start: 0, end: 0 };

    pub fn len(self) -> u16 {
        (self.end - self.start) as u16
    }

    pub fn is_empty(self) -> bool {
        self.end <= self.start
    }
}

/// The places at which a band's cells fill the screen: `width` of them up to `high`, all inside the map.
///
/// With a `width` of 0 it is a request instead, for the places from `high - spread` to `high`.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Window {
    /// Negated, as scroll values are, so that a line's distance from it takes one instruction.
    pub minus_high: i32,
    pub width: u16,
    /// How many bands from this one on are known to have the same window, times the 8 lines of a row.
    pub alike: u8,
    pub spread: u8,
}

impl Window {
    #[inline(always)]
    pub const fn request(high: i32, spread: u8) -> Self {
        Self { minus_high: high.wrapping_neg(), width: 0, alike: 8, spread }
    }

    #[inline(always)]
    pub fn high(&self) -> i32 {
        self.minus_high.wrapping_neg()
    }

    pub fn is_request(&self) -> bool {
        self.width == 0
    }

    /// The least and the greatest place of a request.
    #[inline(always)]
    pub fn requested(&self) -> (i32, i32) {
        (self.high() - i32::from(self.spread), self.high())
    }

    /// Whether a place that the game gave as an `X` needs no other cells and no clamping.
    #[inline(always)]
    pub fn admits<X>(&self, place: i32) -> bool {
        // A negative `i16` passes for a place that no `i16` can have led to.
        if size_of::<X>() <= 2 {
            (place as u16).wrapping_neg().wrapping_sub(self.minus_high as u16) < self.width
        } else {
            (place.wrapping_neg().wrapping_sub(self.minus_high) as u32) < u32::from(self.width)
        }
    }

    /// A place, kept inside the map. If the band needs other cells for it, this becomes a request.
    #[inline(always)]
    pub fn place<X: Into<i32>>(&mut self, place: X, view: &View, has_requests: &mut bool) -> u16 {
        let mut place = place.into();
        if !self.admits::<X>(place) {
            // It makes no call, which would take registers from the loop around it.
            core::hint::cold_path();
            place = view.inside(place);
            if !self.admits::<i32>(place) {
                (*self, *has_requests) = (Self::request(place, 0), true);
            }
        }
        place as u16
    }

    /// Becomes a request for a row's `first` place, and returns true, unless all its lines are surely admitted.
    /// `distances` has the bits of all their distances from `high`.
    #[inline(always)]
    pub fn check_lines<X>(&mut self, first: i32, distances: u16) -> bool {
        let is_doubtful = distances >= self.width || size_of::<X>() > 2 && !self.admits::<X>(first);
        if is_doubtful {
            core::hint::cold_path();
            *self = Self::request(first, 0);
        }
        is_doubtful
    }

    /// All of a place that it admits, from the low 16 bits.
    #[inline(always)]
    pub fn widen(&self, place: u16) -> i32 {
        self.high() - i32::from((self.high() as u16).wrapping_sub(place))
    }
}

/// The bands on screen.
#[derive(Clone, Copy)]
pub struct View {
    /// Whether they are rows.
    pub across: bool,
    pub first: i32,
    pub count: u16,
    /// The screen's size along them.
    pub size: u16,
    /// The plane's cells along them.
    pub ring: u16,
    /// The places of a window, for a band that has read ahead: see [`Self::cells_to_hold`].
    pub width: u16,
    /// The places that are inside the map.
    pub least: i32,
    pub most: i32,
}

impl View {
    #[inline(always)]
    pub fn inside(&self, place: i32) -> i32 {
        place.max(self.least).min(self.most)
    }

    /// What the screen touches from any place between two.
    #[inline(always)]
    pub fn cells_for(&self, (least, most): (i32, i32)) -> Stretch {
        Stretch { start: least >> 3, end: (most + i32::from(self.size + 7)) >> 3 }
    }

    #[inline(always)]
    pub fn window_of(&self, cells: Stretch) -> Window {
        let high = (cells.end * 8 - i32::from(self.size)).min(self.most);
        Window { minus_high: -high, width: (high - cells.start * 8) as u16 + 1, alike: 8, spread: 0 }
    }

    /// The usual outcome of [`Self::cells_to_hold`], for a band that has read ahead and has just left its window: the
    /// cells by which its stretch moves on.
    #[inline(always)]
    pub fn slide(&self, (least, most): (i32, i32), had: Stretch, stagger: Option<u16>) -> Option<i16> {
        // The map's edge lines all rows up. Half a step staggers them again.
        let is_out_of_step = stagger.is_some_and(|stagger| ((had.start as u16).wrapping_mul(8) ^ stagger) & 32 != 0);
        let (low, step) = (had.start * 8, if is_out_of_step { 32 } else { (self.width / 2).max(8) as i16 });
        if had.len() * 8 != self.size + self.width || self.across && had.start & 3 != 0 {
            return None;
        }
        let (first, width) = (i16::try_from(least - low).ok()?, self.width as i16);
        let last = first.saturating_add((most - least) as i16);
        if last > width && last <= width + step && first >= step {
            (low + i32::from(width + step) <= self.most).then_some(step >> 3)
        } else if first < 0 && first >= -step && last <= width - step {
            (low - i32::from(step) >= self.least).then_some(-step >> 3)
        } else {
            None
        }
    }

    /// What a band that has `had` should hold for a request, or `None` if a new cell would replace one that may be on
    /// screen. `stagger` shifts the places at which it will next need cells.
    ///
    /// It reads ahead on both sides, so that a band that only wavers needs no more. Rows go by whole blocks, and get
    /// a window of 128 places: a power of two, so that the distances of all a row's lines can be tested at once.
    #[inline(never)]
    pub fn cells_to_hold(&self, (least, most): (i32, i32), had: Stretch, stagger: i32) -> Option<Stretch> {
        let (width, mask) = (i32::from(self.width), if self.across { 3 } else { 0 });
        let (step, ring) = ((width / 2).max(8), i32::from(self.ring));
        let middle = least + ((most - least) >> 1);
        let low = (((middle - (width - step) / 2 - stagger) & -step) + stagger).max(self.least);
        let high = (low + width - 1).min(self.most);
        let low = (high - (width - 1)).max(self.least);

        let needed = self.cells_for((least, most));
        let (earliest, latest) = ((had.end - ring + mask) & !mask, (had.start + ring) & !mask);
        if needed.start < earliest || needed.end > latest {
            return None;
        }
        let whole = |Stretch { start, end }| Stretch { start: start & !mask, end: (end + mask) & !mask };
        // After a redraw no row has read ahead. They get there a block at a time, or one frame would do it for them all.
        let full = i32::from((self.size + self.width) / 8);
        if self.across && i32::from(had.len()) < full && i32::from(whole(needed).len()) <= full {
            let Stretch { start, end } = whole(needed);
            match (needed.start < had.start, needed.end > had.end) {
                (false, true) if needed.start < had.end => {
                    return Some(Stretch { start: had.start.max(end - full), end });
                }
                (true, false) if needed.end > had.start => {
                    return Some(Stretch { start, end: had.end.min(start + full) });
                }
                _ => {}
            }
        }
        let wanted = whole(self.cells_for((low.min(least), high.max(most))));
        let wanted = Stretch { start: wanted.start.max(earliest), end: wanted.end.min(latest) };
        Some(if wanted.len() <= self.ring.min(LONGEST) { wanted } else { whole(needed) })
    }
}

/// The bands of one plane.
pub struct Bands {
    /// By their places on screen.
    pub windows: [Window; MOST_BANDS],
    pub view: View,
    /// The screen's place across the bands, as the game last gave it and as it was kept inside the map.
    pub asked: i32,
    pub kept: i32,
    /// Whether any window is a request.
    pub has_requests: bool,
    /// Whether the plane still holds what `held` says.
    pub is_valid: bool,
    /// Whether any line had to be kept inside the map in the last move.
    pub is_at_edge: bool,
    /// By the low bits of their numbers.
    held: [Stretch; 32],
}

global! {
    pub static BANDS: Owned<[Bands; 2]> = Owned::new([const { Bands {
        windows: [Window { minus_high: 0, width: 0, alike: 0, spread: 0 }; MOST_BANDS],
        view: View { across: false, first: 0, count: 0, size: 0, ring: 0, width: 0, least: 0, most: 0 },
        asked: 0,
        kept: 0,
        has_requests: false,
        is_valid: false,
        is_at_edge: false,
        held: [Stretch::NONE; 32],
    } }; 2]);
}

impl Bands {
    /// Starts a move of the rows that the last move had, if `y` is the same. Gives that, kept inside the map.
    #[inline(always)]
    pub fn resume(&mut self, y: i32, is_drawn: bool) -> Option<i32> {
        self.has_requests = false;
        (is_drawn && self.is_valid && self.view.across && self.asked == y).then_some(self.kept)
    }

    /// The cells of a band, by its place on screen.
    #[inline(always)]
    pub fn held(&mut self, index: u16) -> &mut Stretch {
        &mut self.held[usize::from((self.view.first as u16).wrapping_add(index) % 32)]
    }

    /// Finds the rows after one, up to `limit`, that hold the same and request about the same `places`. Widens those to
    /// all of theirs, and gives their end.
    #[inline(never)]
    pub fn group(&self, index: u16, limit: u16, places: &mut (i32, i32)) -> u16 {
        let (mut band, mut end) = ((self.view.first as u16).wrapping_add(index), index + 1);
        let (had, (mut least, mut most)) = (self.held[usize::from(band % 32)], *places);
        for window in &self.windows[end.into()..limit.min(self.view.count).into()] {
            band = band.wrapping_add(1);
            if !window.is_request() || self.held[usize::from(band % 32)] != had {
                break;
            }
            let (low, high) = window.requested();
            if low < least || high > most {
                if high.max(most) - low.min(least) > GROUP_SPREAD {
                    break;
                }
                (least, most) = (low.min(least), high.max(most));
            }
            end += 1;
        }
        *places = (least, most);
        end
    }

    /// Notes that some bands hold these cells.
    #[inline(never)]
    pub fn hold(&mut self, indices: Range<u16>, cells: Stretch) {
        self.end_likeness(indices.start);
        let mut new = Window { alike: (indices.end - indices.start) as u8 * 8, ..self.view.window_of(cells) };
        let mut band = (self.view.first as u16).wrapping_add(indices.start);
        for window in &mut self.windows[indices.start.into()..indices.end.into()] {
            (*window, self.held[usize::from(band % 32)]) = (new, cells);
            (new.alike, band) = (new.alike - 8, band.wrapping_add(1));
        }
    }

    /// Has no band before `end` count on being like those from there on.
    #[inline(always)]
    fn end_likeness(&mut self, end: u16) {
        let mut most = 0;
        for window in self.windows[..end.into()].iter_mut().rev() {
            most += 8;
            if window.alike <= most {
                break;
            }
            window.alike = most;
        }
    }

    /// Keeps a place inside the map, and requests it for the rows of some lines unless they all hold it.
    #[cold]
    pub fn request(&mut self, line: u16, lines: u16, place: i32) -> i32 {
        let (place, first) = (self.view.inside(place), line / 8);
        let windows = &mut self.windows[first.into()..((line + lines + 7) >> 3).into()];
        let mut index = 0;
        while let Some(window) = windows.get(index) {
            if !window.admits::<i32>(place) {
                windows.fill(Window::request(place, 0));
                self.has_requests = true;
                self.end_likeness(first);
                break;
            }
            index += usize::from(window.alike / 8);
        }
        place
    }

    /// Takes a view that has other bands. Those that were on screen keep their cells, if the plane is still valid.
    pub fn shift_to(&mut self, first: i32, count: u16) {
        let moved = first - self.view.first;
        let (start, end) = ((-moved).max(0), (i32::from(self.view.count) - moved).min(count.into()));
        let kept = if self.is_valid && start < end { start as u16..end as u16 } else { 0..0 };
        if !kept.is_empty() && moved != 0 {
            self.windows.copy_within((start + moved) as usize..(end + moved) as usize, start as usize);
        }
        (self.view.first, self.view.count) = (first, count);
        self.end_likeness(kept.end);
        for index in (0..kept.start).chain(kept.end..count) {
            self.windows[usize::from(index)] = Window::request(0, 0);
            *self.held(index) = Stretch::NONE;
        }
    }
}
