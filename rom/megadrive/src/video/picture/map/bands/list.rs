//! Writing down the places of a list of bands.

use core::ops::Range;

use super::held::{Bands, MOST_BANDS, Window};
use super::moves::Rows;
use crate::video::picture::map::edit_list::Edit;
use crate::video::picture::map::layer::Layer;
use crate::video::picture::map::reading::DOWN;
use crate::video::picture::scroll::tables::{MOST_RUNS, Run, Table};
use crate::video::picture::scroll::{Band, ScrollX, for_each_run};

#[cold]
#[track_caller]
fn refuse_heights() -> ! {
    panic!("the heights of a map's bands are multiples of 8")
}

impl Layer {
    #[inline(always)]
    #[track_caller]
    pub(super) fn place_bands(
        &self,
        bands: &mut Bands,
        table: &mut Table,
        height: u16,
        y: i32,
        list: &[Band],
        edits: &[Edit],
    ) -> Rows {
        // Lines count from the top of the first row, which may be above the screen.
        let skipped = y as u16 % 8;
        let end = height + skipped;
        if self.period(DOWN) == 0 && list.len() <= MOST_RUNS {
            self.place_runs(bands, (table, 0), list, y as u16 - skipped, 0..end, edits);
        } else if !self.place_in_parts(bands, table, y, end, list, edits) {
            return Rows::Level;
        }
        table.runs[0].lines -= skipped;
        Rows::InRuns
    }

    /// In a map that repeats, the list starts again with the map. Says whether the runs were enough.
    #[inline(never)]
    #[track_caller]
    fn place_in_parts(
        &self,
        bands: &mut Bands,
        table: &mut Table,
        y: i32,
        end: u16,
        list: &[Band],
        edits: &[Edit],
    ) -> bool {
        let (mut top, period) = (self.first_band(DOWN, y >> 3) * 8, self.period(DOWN) * 8);
        let parts = if period == 0 { 1 } else { (top + end).div_ceil(period) };
        if list.len() > MOST_RUNS || list.len() as u16 * parts > MOST_RUNS as u16 {
            fill_rows(bands, table, list, top, end, period);
            return false;
        }
        let (mut used, mut line) = (0, 0);
        while line < end {
            let part = (period - top).min(end - line);
            used += self.place_runs(bands, (table, used), list, top, line..line + part, edits);
            (line, top) = (line + part, 0);
        }
        true
    }

    /// Gives a run, after those that are `used`, to each band that is on some lines. The first of those starts a row, and
    /// is `above` lines below the list's top. Returns how many bands there were.
    #[inline(always)]
    #[track_caller]
    fn place_runs(
        &self,
        bands: &mut Bands,
        (table, used): (&mut Table, usize),
        list: &[Band],
        mut above: u16,
        lines: Range<u16>,
        edits: &[Edit],
    ) -> usize {
        assert!(list.len().wrapping_sub(1) < MOST_RUNS - used);
        assert!(lines.start.is_multiple_of(8) && lines.start < lines.end && lines.end <= MOST_BANDS as u16 * 8);
        let (mut band, mut others) = (list.as_ptr(), list.len() as u16 - 1);
        let (mut run, mut left, may_write) =
            (table.runs[used..].as_mut_ptr(), lines.end - lines.start, !table.has_moved);
        // SAFETY: `band` stops at the last, and `run` takes one step more, for which there is room. A window has as many bytes as its row
        // has lines, and the heights that are added to `window` are whole rows that start before `lines.end`.
        unsafe {
            while others != 0 && above >= (*band).height {
                (above, band, others) = (above - (*band).height, band.add(1), others - 1);
            }
            let bands = &raw mut *bands;
            let mut window = (&raw const (*bands).windows).cast::<Window>().byte_add(lines.start.into());
            let mut place = |window: *const Window, mut x: i32, height: u16, left: u16| {
                if !(*window).admits::<i32>(x) || height as u8 > (*window).alike {
                    x = self.move_band(&mut *bands, lines.end - left..lines.end - left + height, x, may_write, edits);
                }
                *run = Run { lines: height, x: ScrollX::new(x as i16) };
                run = run.add(1);
            };
            let mut height = (*band).height.wrapping_sub(above);
            for _ in 0..others {
                if height >= left {
                    break;
                }
                if !height.is_multiple_of(8) {
                    refuse_heights();
                }
                place(window, (*band).x, height, left);
                (window, band, left) = (window.byte_offset((height as i16).into()), band.add(1), left - height);
                height = (*band).height;
            }
            place(window, (*band).x, left, left);
            (*run).lines = Run::END;
            run.offset_from_unsigned(table.runs.as_ptr()) - used
        }
    }

    /// Keeps a band's place inside the map. If its rows lack cells for that, it requests them, or, in the usual case,
    /// writes them if it `may_write`.
    #[cold]
    #[inline(never)]
    fn move_band(&self, bands: &mut Bands, lines: Range<u16>, x: i32, may_write: bool, edits: &[Edit]) -> i32 {
        let (x, rows) = (bands.view.inside(x), lines.start / 8..(lines.end + 7) >> 3);
        let window = &bands.windows[usize::from(rows.start)];
        if (1..=u16::from(window.alike)).contains(&(lines.end - lines.start)) && !window.is_request() {
            if window.admits::<i32>(x) {
                return x;
            }
            let had = *bands.held(rows.start);
            if let Some(moved) = bands.view.slide((x, x), had, None).filter(|_| may_write && bands.is_valid) {
                self.slide_bands(bands, rows, had, moved, edits);
                return x;
            }
        }
        bands.request(lines.start, lines.end - lines.start, x)
    }
}

const _: () = assert!(size_of::<Window>() == 8);

/// For more bands than there are runs.
#[inline(never)]
#[track_caller]
fn fill_rows(bands: &mut Bands, table: &mut Table, list: &[Band], mut top: u16, end: u16, period: u16) {
    let (mut done, mut starts) = (0, 0);
    while done < end {
        let part = if period == 0 { end } else { (period - top).min(end - done) };
        for_each_run(list, top, part, |band, line, lines| {
            let x = ScrollX::new(bands.request(done + line, lines, band.x) as i16);
            let rows = usize::from((done + line) / 8)..usize::from((done + line + lines).div_ceil(8));
            table.lines.as_chunks_mut().0[rows].iter_mut().for_each(|lines| x.fill_row(lines));
            starts |= line;
        });
        (done, top) = (done + part, 0);
    }
    if starts % 8 != 0 {
        refuse_heights();
    }
}
