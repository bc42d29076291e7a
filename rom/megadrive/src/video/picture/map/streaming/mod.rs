//! Maps with more tiles than VRAM. The packer has given each [page](Pages) its slots and listed what each step of the view
//! lacks, so all that is left is to send those in the same vblank as the move.

mod bands;
mod copies;
mod moves;
mod sending;

use core::cell::Cell;

use sending::Tiles;

use super::edit_list::Edit;
use super::layer::Layer;
use super::view::Places;
use crate::formats::{Map, Pages};
use crate::global::global;
use crate::video::error::Error;
use crate::video::handle::{Owned, Video};
use crate::video::picture::scroll::Band;
use crate::video::resources::dma::WaitCount;

pub const TILE_BITS: u16 = 0x7FF;
/// In place of a page, a slot or a column of squares.
const NONE: u16 = u16::MAX;

type Pin = fn(&mut Video, &Layer, (u16, u16), u16, &[Edit]) -> Result<u16, Error>;

/// Only the facts of a streamed map name it, so its code and its RAM are in no other game.
#[derive(Debug)]
pub struct Streamer {
    pub(super) start: fn(&mut Video, &Layer),
    pub(super) step: fn(&mut Layer, &mut Video, u16, u16) -> bool,
    pub(super) jump: fn(&mut [Layer], &mut Video, &Places, u16, &mut WaitCount) -> bool,
    pub(super) scroll_bands: fn(&mut Layer, &mut Video, i32, &[Band], &[Edit]) -> bool,
    pub(super) pin: Pin,
}

#[doc(hidden)]
pub static __STREAMER: Streamer =
    Streamer { start, step: moves::step, jump: moves::jump, scroll_bands: bands::scroll, pin: copies::pin };

/// What VRAM holds for the layer that last used a plane.
struct Loaded {
    /// `None` before there is such a layer.
    tiles: Option<Tiles>,
    /// Where its first slot is in VRAM, which tells it from any other layer.
    first_slot: u16,
    /// The top left square of its view. `left` is [`NONE`] before the first move, and in bands.
    left: u16,
    top: u16,
    /// In bands, the leftmost square of each row of the view, by the low bits of the row's number; otherwise [`NONE`].
    lefts: [u16; Pages::VIEW[1] as usize],
    /// The pages in the spare slots.
    spares: [u16; Pages::SPARE_SLOTS as usize],
}

global! {
    static LOADED: Owned<[Loaded; 2]> = Owned::new([const {
        Loaded { tiles: None, first_slot: 0, left: 0, top: 0, lefts: [0; _], spares: [0; _] }
    }; 2]);
}

global! {
    /// Where a game's maps are known while it is compiled, and none streams, every test of this is compiled away.
    static IS_USED: Cell<bool> = Cell::new(false);
}

#[inline(always)]
pub fn is_used() -> bool {
    IS_USED.get().get()
}

impl Streamer {
    #[inline(always)]
    pub(super) fn of(map: &Map) -> Option<&'static Self> {
        let streamer: &dyn core::any::Any = map.streamer?;
        IS_USED.get().set(true);
        streamer.downcast_ref()
    }
}

impl Layer {
    /// Whether a cell names a tile that the next move may replace.
    pub fn is_in_slot(&self, word: u16) -> bool {
        let tile = (word & TILE_BITS).wrapping_sub(self.first_tile);
        self.stream.is_some_and(|(pages, _)| (pages.slots[0]..pages.slots[1]).contains(&tile))
    }

    /// Those of whichever layer last used its plane.
    #[inline(always)]
    fn planes_pages<'a>(&self, [a, b]: &'a mut [Loaded; 2]) -> &'a mut Loaded {
        // Hiding where they are has the compiler choose once, and not again for every field.
        core::hint::black_box(if self.on_b { b } else { a })
    }

    #[inline(always)]
    fn owns(&self, loaded: &Loaded, pages: &Pages) -> bool {
        loaded.first_slot == self.first_tile + pages.slots[0]
    }

    /// What it has loaded, which is nothing if another layer has had its plane meanwhile.
    #[inline(never)]
    fn own_pages<'a>(&self, pages: &'static Pages, all: &'a mut [Loaded; 2]) -> &'a mut Loaded {
        let loaded = self.planes_pages(all);
        if !self.owns(loaded, pages) {
            *loaded = Loaded {
                tiles: Tiles::new(pages, self.first_tile),
                first_slot: self.first_tile + pages.slots[0],
                left: NONE,
                top: 0,
                lefts: [NONE; _],
                spares: [NONE; _],
            };
        }
        loaded
    }
}

fn start(video: &mut Video, layer: &Layer) {
    layer.planes_pages(video.part(&LOADED)).first_slot = NONE;
}
