//! Writing down the places of a list of bands.

use super::held::Bands;
use super::moves::Rows;
use crate::video::handle::Video;
use crate::video::picture::map::layer::Layer;
use crate::video::picture::map::reading::DOWN;
use crate::video::picture::scroll::tables::{MOST_RUNS, Run, Table};
use crate::video::picture::scroll::{Band, ScrollX, for_each_run};

const WHOLE_ROWS: &str = "the heights of a map's bands are multiples of 8";

impl Layer {
    #[inline(always)]
    #[track_caller]
    pub(super) fn place_bands(&self, video: &mut Video, y: i32, list: &[Band]) -> Rows {
        let (height, (bands, table)) = (video.peek().mode.height, self.bands_and_table(video));
        // Lines count from the top of the first row, which may be above the screen.
        let (top, skipped, period) = (self.first_band(DOWN, y >> 3) * 8, y as u16 % 8, self.period(DOWN) * 8);
        let end = height + skipped;
        // In a map that repeats, the list starts again with the map.
        let parts = if period == 0 { 1 } else { (top + end).div_ceil(period) };
        if list.len() > MOST_RUNS || list.len() as u16 * parts > MOST_RUNS as u16 {
            fill_rows(bands, table, list, top, end, period);
            return Rows::Level;
        }
        let (mut runs, mut line, mut top) = (&mut table.runs[..], 0, top);
        for _ in 0..parts {
            let part = if period == 0 { end } else { (period - top).min(end - line) };
            let (shown, heights) = cut_into_runs(runs, list, top, part);
            assert!(heights % 8 == 0, "{}", WHOLE_ROWS);
            place_runs(bands, runs, shown, line);
            (runs, line, top) = (&mut runs[shown.len()..], line + part, 0);
        }
        table.runs[0].lines -= skipped;
        Rows::InRuns
    }
}

/// Gives the runs their lines. Returns the bands that are on screen, and the bits of the lines of all but the last.
#[inline(always)]
fn cut_into_runs<'a>(runs: &mut [Run], mut list: &'a [Band], mut above: u16, mut left: u16) -> (&'a [Band], u16) {
    while let [first, _, ..] = list
        && above >= first.height
    {
        (above, list) = (above - first.height, &list[1..]);
    }
    let (mut count, mut heights) = (0, 0);
    for (band, run) in list.split_last().map_or(list, |(_, rest)| rest).iter().zip(&mut *runs) {
        let lines = band.height - core::mem::take(&mut above);
        if lines >= left {
            break;
        }
        (run.lines, left, heights, count) = (lines, left - lines, heights | lines, count + 1);
    }
    runs[count].lines = left;
    (&list[..=count], heights)
}

#[inline(never)]
fn place_runs(bands: &mut Bands, runs: &mut [Run], list: &[Band], mut line: u16) {
    for (band, run) in list.iter().zip(runs) {
        let (window, mut x) = (&bands.windows[usize::from(line / 8)], band.x);
        if !window.admits::<i32>(x) || run.lines > u16::from(window.alike) * 8 {
            x = bands.request(line, run.lines, x);
        }
        (run.x, line) = (ScrollX::new(x as i16), line + run.lines);
    }
}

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
    assert!(starts % 8 == 0, "{}", WHOLE_ROWS);
}
