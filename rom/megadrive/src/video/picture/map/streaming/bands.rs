//! Loading the pages for a plane in bands. Each row of squares has slots of its own, and so moves by itself.

use super::moves::{self, MOST_STEPS, Queued};
use super::{LOADED, Loaded, NONE};
use crate::formats::Pages;
use crate::video::handle::Video;
use crate::video::picture::map::edit_list::Edit;
use crate::video::picture::map::layer::Layer;
use crate::video::picture::map::reading::{ACROSS, DOWN};
use crate::video::picture::map::view::inside;
use crate::video::picture::scroll::{Band, for_each_run};
use crate::video::resources::dma::{Draft, Queue};

const ROWS: u16 = Pages::VIEW[DOWN];
/// The leftmost square of each row of a view, by the low bits of the row's number.
type Lefts = [u16; ROWS as usize];

pub fn scroll(layer: &mut Layer, video: &mut Video, y: i32, bands: &[Band], edits: &[Edit]) -> bool {
    let Some((pages, _)) = layer.stream else { return false };
    let down = inside(y, layer.size[DOWN], video.peek().mode.height) + layer.margin[DOWN] * 8;
    if !load(layer, video, pages, down, bands) {
        return false;
    }
    // The old tiles are gone, so the cells cannot wait.
    layer.show_bands(video, y, bands, edits) || {
        video.blank();
        layer.show_bands(video, y, bands, edits)
    }
}

/// `y` counts from the top of the layer's margin.
fn load(layer: &mut Layer, video: &mut Video, pages: &'static Pages, y: u16, bands: &[Band]) -> bool {
    let (state, all) = video.state_with(&LOADED);
    let (loaded, heights) = (layer.own_pages(pages, all), (layer.loaded_for.1, y));
    let lefts_at = |top| lefts_at(layer, pages, state.mode.width, top, bands);
    let mut top = loaded.top_for(pages, &state.mode, heights, false);
    let mut lefts = lefts_at(top);
    if lefts == loaded.lefts && top == loaded.top {
        top = loaded.top_for(pages, &state.mode, heights, true);
        if top == loaded.top {
            layer.loaded_for.1 = y;
            return true;
        }
        lefts = lefts_at(top);
    }

    // If a new row and the new columns are too much for one vblank, the row goes first, and the move waits a frame.
    let shown = layer.loaded_for.1 / 16..(layer.loaded_for.1 + state.mode.height).div_ceil(16);
    let may_part = top.abs_diff(loaded.top) == 1 && top <= shown.start && shown.end <= top + ROWS;
    let (may_part, mut only_row) = (may_part && loaded.lefts[0] != NONE && !state.mode.blanked, loaded.lefts);
    let new_row = usize::from(top.min(loaded.top) % ROWS);
    only_row[new_row] = lefts[new_row];

    let mut waits = layer.waits;
    let add = |video: &mut Video, draft, lefts: &Lefts| {
        let (state, all) = video.state_with(&LOADED);
        layer.planes_pages(all).add_bands(&mut state.queue, draft, pages, top, lefts)
    };
    let mut queue =
        |video: &mut Video, lefts| moves::queue(video, 0, &mut waits, &mut |video, draft| add(video, draft, lefts));
    let reached = match queue(video, &lefts) {
        Queued::Yes => Some(lefts),
        Queued::NotYet => None,
        Queued::Never if may_part && only_row != lefts => {
            matches!(queue(video, &only_row), Queued::Yes).then_some(only_row)
        }
        Queued::Never => {
            moves::write_blanked(video, &mut |video, draft| add(video, draft, &lefts));
            Some(lefts)
        }
    };
    layer.waits = waits;
    let Some(reached) = reached else { return false };
    let loaded = layer.planes_pages(video.part(&LOADED));
    (loaded.left, loaded.top, loaded.lefts) = (NONE, top, reached);
    if reached == lefts {
        layer.loaded_for.1 = y;
    }
    reached == lefts
}

#[inline(never)]
fn lefts_at(layer: &Layer, pages: &Pages, width: u16, top: u16, bands: &[Band]) -> Lefts {
    let (mut lefts, margin) = ([0; _], layer.margin[DOWN] / 2);
    // Bands never show the margin, so its rows may be anywhere.
    let first = top.max(margin);
    for_each_run(bands, (first - margin) * 16, (top + ROWS).saturating_sub(first) * 16, |band, line, lines| {
        assert!(lines % 16 == 0, "the heights of a streamed map's bands are multiples of 16");
        let x = inside(band.x, layer.size[ACROSS], width) + layer.margin[ACROSS] * 8;
        let (left, first) = ((x / 16).min(pages.last_corner[ACROSS]), first + line / 16);
        (first..first + lines / 16).for_each(|row| lefts[usize::from(row % ROWS)] = left);
    });
    lefts
}

impl Loaded {
    fn add_bands(&self, queue: &mut Queue, mut draft: Draft, pages: &Pages, top: u16, lefts: &Lefts) -> Draft {
        let moved = |row: u16| {
            let index = usize::from(row % ROWS);
            (if row.wrapping_sub(self.top) < ROWS { self.lefts[index] } else { NONE }, lefts[index])
        };
        let mut row = top;
        while row < top + ROWS {
            let ((from, to), first) = (moved(row), row);
            row += 1;
            if from.abs_diff(to) > MOST_STEPS {
                draft =
                    self.add_line(queue, draft, &pages.arrivals[DOWN], (first, false), to..to + Pages::VIEW[ACROSS]);
            } else if from != to {
                while row < top + ROWS && moved(row) == (from, to) {
                    row += 1;
                }
                draft = self.add_steps(queue, draft, (pages, ACROSS), (from, to), first..row);
            }
        }
        draft
    }
}
