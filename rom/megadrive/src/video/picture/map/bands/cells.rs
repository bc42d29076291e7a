//! Bringing in the cells that bands have requested: at once if they are out of sight, or else in the vblank, or else by
//! drawing the plane again.

use core::ops::Range;

use super::held::{Bands, MOST_BANDS, Stretch, View};
use crate::hw::Source;
use crate::video::handle::Video;
use crate::video::picture::map::edit_list::Edit;
use crate::video::picture::map::late;
use crate::video::picture::map::layer::{self, Layer};
use crate::video::picture::map::reading::{ACROSS, DOWN};
use crate::video::picture::map::strips::{self, STAGED_WORDS};
use crate::video::picture::scroll::tables;
use crate::video::resources::dma::{STAGING, transfer_cost};

impl Layer {
    /// Meets the requests without drawing the plane again, if that can be done. If `staggers`, neighbouring blocks of
    /// rows will next need cells at different places, which spreads the work of rows that move together.
    #[inline(never)]
    pub(super) fn extend_bands(&self, video: &mut Video, staggers: bool, edits: &[Edit]) -> bool {
        // After an earlier move in this frame, it is no longer known which cells are on screen.
        if tables::awaits_commit(video, self.on_b.into()) || !self.bands(video).is_valid {
            return false;
        }
        let (bands, mut index, mut has_far) = (self.bands(video), 0, false);
        let (count, is_listed) = (bands.view.count.min(MOST_BANDS as u16), bands.view.across && !staggers);
        while index < count {
            let window = &bands.windows[usize::from(index)];
            if window.is_request() {
                let (end, is_met) = self.extend_group(bands, index, staggers, edits);
                (index, has_far) = (end, has_far | !is_met);
            } else {
                // Only the requests of a list of bands keep the likeness true.
                index += if is_listed { (window.alike / 8).into() } else { 1 };
            }
        }
        !has_far || bands.view.across && self.queue_far_rows(video, edits)
    }

    /// Writes cells for a band and for those after it that can share them. Gives the end of those, and whether it could.
    #[inline(never)]
    fn extend_group(&self, bands: &mut Bands, index: u16, staggers: bool, edits: &[Edit]) -> (u16, bool) {
        let (had, mut end) = (*bands.held(index), index + 1);
        let mut places = bands.windows[usize::from(index)].requested();
        let band = (bands.view.first as u16).wrapping_add(index);
        if bands.view.across && !had.is_empty() {
            let limit = if staggers { index + 4 - (band & 3) } else { u16::MAX };
            end = bands.group(index, limit, &mut places);
        }
        let stagger = staggers.then_some((band & 4) * 8);
        let Some(moved) = bands.view.slide(places, had, stagger) else {
            return (end, self.extend_anyhow(bands, index..end, places, stagger.unwrap_or(0).into(), edits));
        };
        self.slide_bands(bands, index..end, had, moved, edits);
        (end, true)
    }

    /// Moves what some bands hold on by so many cells.
    #[inline(always)]
    pub(super) fn slide_bands(&self, bands: &mut Bands, indices: Range<u16>, had: Stretch, moved: i16, edits: &[Edit]) {
        let (count, moved) = (moved.unsigned_abs(), i32::from(moved));
        bands.hold(indices.clone(), Stretch { start: had.start + moved, end: had.end + moved });
        self.write_bands(&bands.view, indices, if moved < 0 { had.start + moved } else { had.end }, count, edits);
    }

    #[cold]
    fn extend_anyhow(
        &self,
        bands: &mut Bands,
        indices: Range<u16>,
        places: (i32, i32),
        stagger: i32,
        edits: &[Edit],
    ) -> bool {
        let (had, band) = (*bands.held(indices.start), bands.view.first + i32::from(indices.start));
        if had.is_empty() {
            let needed = bands.view.cells_for(places);
            let cells = bands.view.cells_to_hold(places, needed, stagger).unwrap_or(needed);
            self.write_band(bands.view.across, band, cells, edits);
            bands.hold(indices, cells);
            return true;
        }
        let Some(cells) = bands.view.cells_to_hold(places, had, stagger) else { return false };
        bands.hold(indices.clone(), cells);
        let mask = if bands.view.across { 3 } else { 0 };
        if cells.start < had.start {
            let missing = Stretch { end: ((had.start + mask) & !mask).min(cells.end), ..cells };
            self.write_bands(&bands.view, indices.clone(), missing.start, missing.len(), edits);
        }
        if cells.end > had.end {
            let missing = Stretch { start: (had.end & !mask).max(cells.start), ..cells };
            self.write_bands(&bands.view, indices, missing.start, missing.len(), edits);
        }
        true
    }

    /// Queues what rows lack that have moved too far for it to be written at once.
    #[cold]
    fn queue_far_rows(&self, video: &mut Video, edits: &[Edit]) -> bool {
        let lacks = |bands: &mut Bands, index: u16| {
            let window = Some(bands.windows[usize::from(index)]).filter(|window| window.is_request())?;
            let (needed, had) = (bands.view.cells_for(window.requested()), *bands.held(index));
            let missing = match had {
                Stretch { start, end } if (start..end).contains(&needed.start) => Stretch { start: end, ..needed },
                Stretch { start, end } if (start..=end).contains(&needed.end) => Stretch { end: start, ..needed },
                _ => needed,
            };
            Some((needed, Some(missing).filter(|missing| !missing.is_empty())))
        };
        let (View { first, count, .. }, mut words, mut transfers) = (self.bands(video).view, 0, 0);
        for missing in (0..count).filter_map(|index| lacks(self.bands(video), index)?.1) {
            words += missing.len();
            transfers += 1 + u16::from(missing.len() > self.table.columns_from(missing.start as u16));
        }
        if !video.state().queue.claim_open(words, transfers, words) {
            return false;
        }
        for index in 0..count {
            let Some((needed, missing)) = lacks(self.bands(video), index) else { continue };
            self.bands(video).hold(index..index + 1, needed);
            missing.inspect(|&missing| self.queue_band(video, first + i32::from(index), missing, edits));
        }
        true
    }

    /// Queues a stretch of a row, which must have been claimed.
    fn queue_band(&self, video: &mut Video, row: i32, stretch: Stretch, edits: &[Edit]) {
        let (state, staging) = video.state_with(&STAGING);
        let cells = &mut staging.words()[state.queue.stage(stretch.len()).into()..][..stretch.len().into()];
        self.read_band(row, stretch.start, cells, edits);
        strips::send_row(&mut state.queue, &self.table, stretch.start as u16, row as u16, cells);
    }

    /// Every window must be a request. What no vblank could take is drawn with the display blanked.
    #[cold]
    pub(super) fn redraw_bands(&mut self, video: &mut Video, staggers: bool, edits: &[Edit]) -> bool {
        let bands = self.bands(video);
        bands.is_valid = false;
        let (view, windows) = (bands.view, bands.windows);
        let shown = || {
            (view.first..).zip(&windows[..view.count.into()]).map(|(band, it)| (band, view.cells_for(it.requested())))
        };
        let state = video.state();
        let (table, columns) = (state.mode.table(self.plane()), view.count * 2);
        let fits = if view.across {
            shown().all(|(_, cells)| cells.len() <= STAGED_WORDS)
        } else {
            (table.columns(), table.rows()) == (64, 32)
                && state.queue.budget.can_ever_grant(transfer_cost(columns * 32, columns))
        };
        let is_blanked = state.mode.blanked || !fits;
        if is_blanked {
            video.blank();
        } else if view.across && !layer::claim_strips(state, layer::REDRAW, &mut self.waits)
            || !view.across && !state.queue.claim(columns * 32, columns, columns * 32, &mut self.waits)
        {
            return false;
        }

        late::begin(video, self);
        let mut alike = (0, Stretch::NONE);
        for (index, (band, mut cells)) in (0..).zip(shown()) {
            if is_blanked {
                // No picture can be spoilt, so it reads ahead now and not during play.
                let (places, stagger) =
                    (windows[usize::from(index)].requested(), if staggers { (band & 4) * 8 } else { 0 });
                cells = view.cells_to_hold(places, cells, stagger).unwrap_or(cells);
                self.write_band(view.across, band, cells, edits);
            } else if !view.across {
                self.queue_columns(video, band, cells.start, edits);
            } else if index < late::EARLY_ROWS {
                self.queue_band(video, band, cells, edits);
            } else {
                let row = self.late_rows.push(video, cells.start as u16, band as u16, 0, cells.len());
                self.read_band(band, cells.start, &mut row.as_flattened_mut()[..cells.len().into()], edits);
            }
            if cells != alike.1 {
                self.bands(video).hold(alike.0..index, alike.1);
                alike = (index, cells);
            }
        }
        self.bands(video).hold(alike.0..view.count, alike.1);
        self.bands(video).is_valid = true;
        self.set_bands(Some(show));
        layer::send_if_blanked(video);
        true
    }

    /// Each of the band's two is the plane's whole height, which takes one transfer wherever it starts.
    fn queue_columns(&self, video: &mut Video, band: i32, start: i32, edits: &[Edit]) {
        let (state, staging) = video.state_with(&STAGING);
        for column in band * 2..band * 2 + 2 {
            let cells = staging.take::<8>(&mut state.queue).as_flattened_mut();
            let (wrapped, first) = cells.split_at_mut((start & 31) as usize);
            let source = self.with_margin(ACROSS, column);
            self.read_down(source, self.with_margin(DOWN, start), first, edits);
            self.read_down(source, self.with_margin(DOWN, (start | 31) + 1), wrapped, edits);
            state.queue.push_staged(Source::words(cells), self.table.cell_address(column as u16, 0), 128);
        }
    }
}

/// Queues a changed cell wherever a band holds it.
fn show(video: &mut Video, layer: &mut Layer, edit: &Edit) {
    let View { across, first, count, .. } = layer.bands(video).view;
    let (along, aside, thickness) = if across { (ACROSS, DOWN, 1) } else { (DOWN, ACROSS, 2) };
    let (cell, first) = ([edit.column(), edit.row()], first * i32::from(thickness));
    for offset in layer.showings(aside, cell[aside], layer.with_margin(aside, first), count * thickness) {
        let held = *layer.bands(video).held(if across { offset } else { offset / 2 });
        for distance in layer.showings(along, cell[along], layer.with_margin(along, held.start), held.len()) {
            let mut place = [(first as u16).wrapping_add(offset); 2];
            place[along] = (held.start as u16).wrapping_add(distance);
            layer.show_at(video, place[ACROSS], place[DOWN], edit.word);
        }
    }
}
