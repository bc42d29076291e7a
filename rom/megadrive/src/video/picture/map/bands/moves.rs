//! The start and the end of a move of bands. In between, the caller shows each band's place to its window.

use core::hint::black_box;

use super::held::{BANDS, Bands, GROUP_SPREAD, View, Window};
use crate::video::handle::Video;
use crate::video::picture::map::edit_list::Edit;
use crate::video::picture::map::layer::Layer;
use crate::video::picture::map::reading::{ACROSS, DOWN};
use crate::video::picture::scroll::tables::{self, Lines, TABLES, Table};
use crate::video::picture::scroll::{Grain, ScrollX};

/// How far a line may be from the first of its row of cells. It leaves a row of 64 some hidden cells.
const LINE_REACH: i16 = 64;
/// How far from 0 a place may be in a map that repeats. It leaves room for sums.
const FURTHEST: i32 = 1 << 30;

/// How the rows' places have been written down.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Rows {
    /// In the plane's table of lines, eight for each row. A request has only the place of its row's first line.
    ByLine,
    /// In that table, with all the lines of a row alike.
    Level,
    /// As runs.
    InRuns,
}

impl Layer {
    /// Hiding where they are has the compiler choose once, and not again for every field.
    #[inline(always)]
    pub(super) fn bands_and_table<'a>(&self, video: &'a mut Video) -> (&'a mut Bands, &'a mut Table) {
        let ([a, b], [table_a, table_b]) = video.two_parts(&BANDS, &TABLES);
        let (bands, table) = if self.on_b { (b, table_b) } else { (a, table_a) };
        (black_box(bands), black_box(table))
    }

    #[inline(always)]
    pub(super) fn bands<'a>(&self, video: &'a mut Video) -> &'a mut Bands {
        let [a, b] = video.part(&BANDS);
        black_box(if self.on_b { b } else { a })
    }

    /// The places at which a screen of so many pixels is inside the map.
    #[inline(always)]
    pub(super) fn bounds(&self, axis: usize, screen: u16) -> (i32, i32) {
        if self.period(axis) == 0 { (0, self.size[axis].saturating_sub(screen).into()) } else { (-FURTHEST, FURTHEST) }
    }

    /// Starts a move of rows. Gives `y` kept inside the map.
    #[inline(always)]
    pub(super) fn begin_rows(&self, video: &mut Video, y: i32) -> i32 {
        let is_drawn = self.has_bands() && self.is_drawn(video.peek());
        self.bands(video).resume(y, is_drawn).unwrap_or_else(|| self.move_rows(video, y))
    }

    #[inline(never)]
    pub(super) fn move_rows(&self, video: &mut Video, asked: i32) -> i32 {
        let height = video.peek().mode.height;
        let (least, most) = self.bounds(DOWN, height);
        let y = asked.max(least).min(most);
        tables::reserve_ahead(video, (Grain::Lines, Grain::Whole));
        self.begin_bands(video, true, y >> 3, (height + (y as u16 & 7) + 7) >> 3);
        let bands = self.bands(video);
        (bands.asked, bands.kept) = (asked, y);
        y
    }

    #[inline(always)]
    pub(super) fn begin_bands(&self, video: &mut Video, across: bool, first: i32, count: u16) {
        let is_drawn = self.has_bands() && self.is_drawn(video.peek());
        let bands = self.bands(video);
        bands.has_requests = false;
        let view = &bands.view;
        if !(is_drawn && bands.is_valid && view.across == across && view.first == first && view.count == count) {
            self.change_view(video, across, first, count);
        }
    }

    #[cold]
    fn change_view(&self, video: &mut Video, across: bool, first: i32, count: u16) {
        let (state, is_drawn) = (video.peek(), self.has_bands() && self.is_drawn(video.peek()));
        let (mode, table) = (&state.mode, state.mode.table(self.plane()));
        let (size, ring, room, (least, most)) = if across {
            (mode.width, table.columns(), table.rows(), self.bounds(ACROSS, mode.width))
        } else {
            (mode.height, table.rows(), table.columns() / 2, self.bounds(DOWN, mode.height))
        };
        // What is left of the plane's side, less two cells for sudden moves, but at least one step.
        let width = if across { 128 } else { ((ring - 2) * 8 - size).clamp(8, 32) };
        let bands = self.bands(video);
        let old = bands.view;
        // A new band must not take the place of one that is on screen.
        let (start, end) = (first.min(old.first), (first + i32::from(count)).max(old.first + i32::from(old.count)));
        bands.is_valid &= is_drawn && old.across == across && end.abs_diff(start) <= u32::from(room);
        bands.view = View { across, size, ring, width, least, most, ..old };
        bands.shift_to(first, count);
    }

    /// Ends a move of rows, and returns whether it will show at the next commit.
    #[inline(never)]
    pub(super) fn end_rows(&mut self, video: &mut Video, y: u16, rows: Rows, edits: &[Edit]) -> bool {
        let skipped = y % 8;
        if self.bands(video).has_requests && !self.meet_requests(video, skipped, rows, edits) {
            return false;
        }
        // With the plane known, each field has an address of its own.
        if self.on_b {
            show::<1>(video, y, rows == Rows::InRuns)
        } else {
            show::<0>(video, y, rows == Rows::InRuns)
        }
        true
    }

    #[inline(never)]
    pub(super) fn meet_requests(&mut self, video: &mut Video, skipped: u16, rows: Rows, edits: &[Edit]) -> bool {
        if rows == Rows::ByLine {
            self.complete_requests(video, skipped);
        }
        self.extend_bands(video, rows != Rows::InRuns, edits) || {
            self.request_all_rows(video, skipped, rows);
            self.redraw_bands(video, rows != Rows::InRuns, edits)
        }
    }

    /// Has the request of each row cover all its lines. Where all the lines of a block of rows are close together,
    /// those rows make one request, since the others soon would, and rows are quicker to write together.
    #[inline(always)]
    fn complete_requests(&self, video: &mut Video, skipped: u16) {
        let (height, (bands, table)) = (video.peek().mode.height, self.bands_and_table(video));
        let (count, mut end) = (bands.view.count, 0);
        while let Some(found) = bands.windows[end.into()..count.into()].iter().position(Window::is_request) {
            let found = end + found as u16;
            let within = (bands.view.first as u16).wrapping_add(found) & 3;
            let start = found.saturating_sub(within);
            end = (found + 4 - within).min(count);
            let place = bands.windows[usize::from(found)].high();
            let lines = &table.lines[(start * 8).max(skipped).into()..(end * 8).min(skipped + height).into()];
            let windows = &mut bands.windows[start.into()..end.into()];
            if !request_together(windows, lines, place, &bands.view) {
                for (row, window) in (start..).zip(windows).filter(|(_, window)| window.is_request()) {
                    let lines = shown(&mut table.lines.as_chunks_mut().0[usize::from(row)], row, skipped, height);
                    bands.is_at_edge |= gather(lines, window, &bands.view);
                }
            }
        }
    }

    /// Turns every window into a request for the places that its row has.
    #[cold]
    fn request_all_rows(&self, video: &mut Video, skipped: u16, rows: Rows) {
        let (height, (bands, table)) = (video.peek().mode.height, self.bands_and_table(video));
        let (mut runs, mut end, mut run_x) = (table.runs.iter(), skipped, ScrollX::new(0));
        let all = bands.windows[..bands.view.count.into()].iter_mut().zip(table.lines.as_chunks_mut().0);
        for (index, (window, lines)) in (0..).zip(all) {
            while end <= (index * 8).max(skipped)
                && let Some(run) = runs.next()
            {
                (end, run_x) = (end + run.lines, run.x);
            }
            if !window.is_request() {
                let lines = shown(lines, index, skipped, height);
                let first = if rows == Rows::InRuns { run_x } else { lines[0] };
                *window = Window::request(window.widen(first.get() as u16), 0);
                if rows == Rows::ByLine {
                    gather(lines, window, &bands.view);
                }
            }
        }
    }
}

#[inline(always)]
pub fn show<const PLANE: usize>(video: &mut Video, y: u16, is_in_runs: bool) {
    let lines = 0..video.peek().mode.height;
    tables::set_y(video, PLANE, y);
    tables::show_lines(video, PLANE, lines, if is_in_runs { Lines::Runs } else { Lines::Own { skipped: y % 8 } });
}

/// Those of a row's lines that are on screen.
#[inline(always)]
fn shown(lines: &mut [ScrollX; 8], index: u16, skipped: u16, height: u16) -> &mut [ScrollX] {
    let end = (height + skipped - index * 8).min(8);
    &mut lines[if index == 0 { skipped.into() } else { 0 }..end.into()]
}

/// How far the least and the greatest of some lines are from a place.
#[inline(never)]
fn extent(lines: &[ScrollX], place: i32) -> (i16, i16) {
    let (written, mut least, mut most) = (ScrollX::new(place as i16).0, 0, 0);
    for line in lines {
        let distance = line.0.wrapping_sub(written) as i16;
        if distance < least {
            core::hint::cold_path();
            least = distance;
        } else if distance > most {
            core::hint::cold_path();
            most = distance;
        }
    }
    // Scroll values are the negatives of places.
    (most.saturating_neg(), least.saturating_neg())
}

/// Has some rows make one request, if their lines are inside the map and close to a place of one of them.
#[inline(never)]
fn request_together(windows: &mut [Window], lines: &[ScrollX], place: i32, view: &View) -> bool {
    // The lines have only the low bits of their places.
    let is_near = |window: &Window| (window.high().wrapping_sub(place).wrapping_add(512) as u32) < 1024;
    if view.inside(place) != place || !windows.iter().all(is_near) {
        return false;
    }
    let (least, most) = extent(lines, place);
    let (low, high) = (place + i32::from(least), place + i32::from(most));
    let is_close = high - low <= GROUP_SPREAD && low >= view.least && high <= view.most;
    if is_close {
        windows.fill(Window::request(high, (high - low) as u8));
    }
    is_close
}

/// Brings a row's lines inside the map and within reach of its first, which is what `request` has, and widens that to
/// all of them. Returns whether any was outside.
#[inline(never)]
fn gather(lines: &mut [ScrollX], request: &mut Window, view: &View) -> bool {
    let (first, written) = (request.high(), lines[0].0);
    let (least, most) = extent(lines, first);
    let (low, high) = (first.wrapping_add(least.into()), first.wrapping_add(most.into()));
    let is_outside = low < view.least || high > view.most || high < low;
    if !is_outside && least >= -LINE_REACH && most <= LINE_REACH {
        *request = Window::request(high, (most - least) as u8);
        return false;
    }
    core::hint::cold_path();
    let (middle, reach) = (view.inside(first), i32::from(LINE_REACH));
    let keep = |place: i32| view.inside(place).max(middle - reach).min(middle + reach);
    for line in lines {
        *line = ScrollX::new(keep(first.saturating_add((written.wrapping_sub(line.0) as i16).into())) as i16);
    }
    let [low, high] = [least, most].map(|distance| keep(first.saturating_add(distance.into())));
    *request = Window::request(high, (high - low) as u8);
    is_outside
}
