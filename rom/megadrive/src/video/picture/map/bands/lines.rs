//! Writing down a place for each line. The game's function is inlined into these loops.

use super::held::{Bands, MOST_BANDS, Window};
use crate::video::picture::scroll::ScrollX;

pub type Lines = [[ScrollX; 8]; MOST_BANDS];

/// Fills the whole rows of the screen, of which the first starts on its line `top`. Nothing is tested line by line: the
/// bits of all their distances from the window's end are gathered.
#[inline(always)]
pub fn place_whole_rows<X: Into<i32>>(
    bands: &mut Bands,
    rows: &mut Lines,
    mut top: u16,
    height: u16,
    x: &mut impl FnMut(u16) -> X,
) {
    let (first, end) = (usize::from(top != 0), usize::from(height / 8).clamp(1, MOST_BANDS));
    // Taking places from a hidden 0 lets the compiler negate a camera's position once, and not each line's sum.
    let zero = core::hint::black_box(0u16);
    for (lines, window) in rows[first..end].iter_mut().zip(&mut bands.windows[first..end]) {
        let (place, end) = (x(top).into(), window.minus_high as u16);
        lines[0] = ScrollX::new(place as i16);
        let mut distances = lines[0].0.wrapping_sub(end);
        for offset in 1..8 {
            let line = ScrollX(zero.wrapping_sub(x(top + offset).into() as u16));
            lines[usize::from(offset)] = line;
            distances |= line.0.wrapping_sub(end);
        }
        if window.check_lines::<X>(place, distances) {
            bands.has_requests = true;
        }
        top += 8;
    }
}

/// Fills the lines of a row that the screen's edge cuts short, from its line `top` on.
#[inline(always)]
pub fn place_cut_row<X: Into<i32>>(
    bands: &mut Bands,
    index: usize,
    lines: &mut [ScrollX],
    mut top: u16,
    x: &mut impl FnMut(u16) -> X,
) {
    let (window, [first, rest @ ..]) = (&mut bands.windows[index], lines) else { return };
    let (place, end) = (x(top).into(), window.minus_high as u16);
    *first = ScrollX::new(place as i16);
    let mut distances = first.0.wrapping_sub(end);
    for line in rest {
        top += 1;
        *line = ScrollX::new(x(top).into() as i16);
        distances |= line.0.wrapping_sub(end);
    }
    bands.has_requests |= window.check_lines::<X>(place, distances);
}

/// Fills all lines of the screen, keeping each inside the map. The first row starts `skipped` lines above the screen.
#[inline(never)]
pub fn place_clamped<X: Into<i32>>(
    bands: &mut Bands,
    rows: &mut Lines,
    skipped: u16,
    end: u16,
    mut x: impl FnMut(u16) -> X,
) {
    let mut start = 0;
    while start < end {
        let (index, offset) = (usize::from((start + skipped) / 8), (start + skipped) % 8);
        let (window, lines) = (&mut bands.windows[index], &mut rows[index]);
        let (row_start, row_end) = (start, (start + 8 - offset).min(end));
        let (mut requested, mut at) = (None, offset);
        while start < row_end {
            let mut place = x(start).into();
            if !window.admits::<X>(place) {
                core::hint::cold_path();
                let inside = bands.view.inside(place);
                bands.is_at_edge |= inside != place;
                place = inside;
                if requested.is_none() && !window.admits::<i32>(place) {
                    let first = lines[usize::from(offset)].get() as u16;
                    requested = Some(if start == row_start { place } else { window.widen(first) });
                }
            }
            lines[usize::from(at % 8)] = ScrollX::new(place as i16);
            (start, at) = (start + 1, at + 1);
        }
        if let Some(first) = requested {
            (*window, bands.has_requests) = (Window::request(first, 0), true);
        }
    }
}
