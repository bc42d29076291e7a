//! Loading the pages for a plane that moves as a whole.

use super::{LOADED, Loaded, NONE};
use crate::formats::Pages;
use crate::video::chip::Mode;
use crate::video::handle::Video;
use crate::video::picture::map::layer::Layer;
use crate::video::picture::map::reading::{ACROSS, DOWN};
use crate::video::picture::map::strips::STAGED_WORDS;
use crate::video::picture::map::view::Places;
use crate::video::resources::dma::{Draft, MAP_STEP, WaitCount, transfer_cost};

/// A longer move, in squares, loads the whole view.
pub const MOST_STEPS: u16 = 12;

impl Loaded {
    /// The top row of squares for a screen that moves from one pixel down to another.
    ///
    /// A screen of 224 lines leaves a row over. That is loaded ahead, in a frame that `is_calm` and loads no column,
    /// since one vblank may be too short for both.
    #[inline(always)]
    pub(super) fn top_for(&self, pages: &Pages, mode: &Mode, (from, y): (u16, u16), is_calm: bool) -> u16 {
        let lowest = y / 16;
        let highest = if mode.height == 240 { lowest } else { lowest.saturating_sub(1) };
        let top = match y.wrapping_sub(from) as i16 {
            4.. if is_calm => lowest,
            ..=-4 if is_calm => highest,
            _ => self.top.min(lowest).max(highest),
        };
        top.min(pages.last_corner[DOWN])
    }

    #[inline(always)]
    fn corner_for(&self, pages: &Pages, mode: &Mode, layer: &Layer, (x, y): (u16, u16)) -> (u16, u16) {
        let left = (x / 16).min(pages.last_corner[ACROSS]);
        (left, self.top_for(pages, mode, (layer.loaded_for.1, y), left == self.left))
    }
}

/// Queues the pages for a short move of a layer that is drawn, but only if its cells are then sure to follow.
pub fn step(layer: &mut Layer, video: &mut Video, x: u16, y: u16) -> bool {
    let (Some((pages, _)), (state, all)) = (layer.stream, video.state_with(&LOADED)) else { return true };
    let loaded = layer.planes_pages(all);
    let corner = loaded.corner_for(pages, &state.mode, layer, (x, y));
    if corner != (loaded.left, loaded.top) {
        if !layer.is_near(x / 8, y / 8) || !layer.owns(loaded, pages) || loaded.left == NONE {
            return false;
        }
        let queue = &mut state.queue;
        let draft = loaded.add_move(queue, queue.draft(), pages, corner);
        if !draft.is_empty() {
            let (words, transfers) = queue.needs_of(draft);
            let cost = transfer_cost(words, transfers);
            if !queue.has_open(cost + MAP_STEP, transfers + 8, 4 * STAGED_WORDS) {
                return false;
            }
            queue.budget.open -= cost;
            queue.accept(draft);
        }
        (loaded.left, loaded.top) = corner;
    }
    layer.loaded_for = (x / 16, y);
    true
}

/// Queues the pages for any move and claims so many rows and columns of cells, or does neither.
pub fn jump(layers: &mut [Layer], video: &mut Video, places: &Places, strips: u16, waits: &mut WaitCount) -> bool {
    let mut corners = [(NONE, 0); 2];
    let mut add = |video: &mut Video, mut draft: Draft| {
        for ((layer, place), corner) in layers.iter().zip(places).zip(&mut corners) {
            let (Some((pages, _)), &Some(place)) = (layer.stream, place) else { continue };
            let (state, all) = video.state_with(&LOADED);
            let loaded = layer.own_pages(pages, all);
            *corner = loaded.corner_for(pages, &state.mode, layer, place);
            draft = if loaded.left.abs_diff(corner.0).saturating_add(loaded.top.abs_diff(corner.1)) <= MOST_STEPS {
                loaded.add_move(&mut state.queue, draft, pages, *corner)
            } else {
                loaded.add_view(&mut state.queue, draft, pages, *corner)
            };
        }
        draft
    };
    match queue(video, strips, waits, &mut add) {
        Queued::Yes => {}
        Queued::NotYet => return false,
        Queued::Never => write_blanked(video, &mut add),
    }
    for ((layer, place), corner) in layers.iter_mut().zip(places).zip(corners) {
        let Some((x, y)) = place.filter(|_| corner.0 != NONE) else { continue };
        let loaded = layer.planes_pages(video.part(&LOADED));
        ((loaded.left, loaded.top), loaded.lefts, layer.loaded_for) = (corner, [NONE; _], (x / 16, y));
    }
    true
}

pub enum Queued {
    Yes,
    NotYet,
    /// No vblank could take them, or the display is blanked.
    Never,
}

/// Claims the pages that `add` lists, with so many rows and columns of cells, and queues the pages.
#[inline(never)]
pub fn queue(
    video: &mut Video,
    strips: u16,
    waits: &mut WaitCount,
    add: &mut dyn FnMut(&mut Video, Draft) -> Draft,
) -> Queued {
    if video.peek().mode.blanked {
        return Queued::Never;
    }
    let draft = video.peek().queue.draft();
    let (draft, state) = (add(video, draft), video.state());
    let (words, transfers) = state.queue.needs_of(draft);
    let (words, transfers) = (words + strips * state.mode.span.0, transfers + strips * 2);
    if !state.queue.can_ever_grant(words, transfers) {
        Queued::Never
    } else if state.queue.claim(words, transfers, strips * STAGED_WORDS, waits) {
        state.queue.accept(draft);
        Queued::Yes
    } else {
        Queued::NotYet
    }
}

#[cold]
pub fn write_blanked(video: &mut Video, add: &mut dyn FnMut(&mut Video, Draft) -> Draft) {
    video.blank();
    add(video, Draft::AT_ONCE);
}
