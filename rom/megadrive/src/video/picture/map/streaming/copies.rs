//! Keeping the tiles of copied cells loaded.

use super::{LOADED, TILE_BITS};
use crate::formats::Pages;
use crate::video::error::Error;
use crate::video::handle::Video;
use crate::video::picture::map::edit_list::Edit;
use crate::video::picture::map::layer::Layer;
use crate::video::resources::dma::Draft;

/// Gives the cell `word` of a place a tile that stays, in one of the spare slots.
pub fn pin(
    video: &mut Video,
    layer: &Layer,
    (column, row): (u16, u16),
    word: u16,
    edits: &[Edit],
) -> Result<u16, Error> {
    let Some((of, _)) = layer.stream.filter(|_| layer.is_in_slot(word)) else { return Ok(word) };
    let within = |word: u16, slot: u16| {
        Some((word & TILE_BITS).wrapping_sub(layer.first_tile + slot)).filter(|&at| at < Pages::TILES)
    };
    let list = &of.uses[of.squares.get_anywhere(column / 2, row / 2).unwrap_or(0).into()..];
    let found = list.iter().find_map(|it| Some((it.page, within(word, it.slot & TILE_BITS)?)));
    let (page, offset) = found.expect("a square lists the pages of its cells");

    let (state, all) = video.state_with(&LOADED);
    let (loaded, slot_of) = (layer.own_pages(of, all), |spare: usize| of.slots[1] + spare as u16 * Pages::TILES);
    let spare = match loaded.spares.iter().position(|&held| held == page) {
        Some(spare) => spare,
        None => {
            let is_free = |&spare: &usize| edits.iter().all(|edit| within(edit.word, slot_of(spare)).is_none());
            let spare = (0..loaded.spares.len()).find(is_free).ok_or(Error::TooManyCopiedTiles)?;
            loaded.add_pages(&mut state.queue, Draft::AT_ONCE, page, 1, slot_of(spare));
            loaded.spares[spare] = page;
            spare
        }
    };
    Ok(word & !TILE_BITS | (layer.first_tile + slot_of(spare) + offset))
}
