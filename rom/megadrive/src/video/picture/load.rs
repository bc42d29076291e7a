//! Loading an asset's tiles together with its colours.

use crate::formats::{Font, Image, Map, Palette, SpriteSheet, Tiles};
use crate::video::error::Error;
use crate::video::handle::Video;
use crate::video::resources::TileBlock;

/// An asset with tiles.
pub(crate) trait Asset: Sized {
    /// An address that stands for its tiles in VRAM.
    #[inline(always)]
    fn key(&'static self) -> usize {
        core::ptr::from_ref(self).addr()
    }
}

impl Asset for Font {}
impl Asset for Image {}
impl Asset for SpriteSheet {}

impl Asset for Map {
    /// Maps on one tileset have one key.
    #[inline(always)]
    fn key(&'static self) -> usize {
        self.tile_pool.map_or(core::ptr::from_ref(self).addr(), |pool| core::ptr::from_ref(pool).addr())
    }
}

impl Video {
    /// The block that holds an asset's tiles. Unless it is there already, it is loaded, and so are its colours.
    pub(crate) fn load_shared<T: Asset>(
        &mut self,
        asset: &'static T,
        runs: &[Tiles],
        palettes: &[Palette],
    ) -> Result<TileBlock, Error> {
        self.load_keyed(asset.key(), runs, palettes)
    }

    fn load_keyed(&mut self, asset: usize, runs: &[Tiles], palettes: &[Palette]) -> Result<TileBlock, Error> {
        let (tiles, is_new) = self.share_tiles(asset, runs)?;
        if is_new {
            self.load_palettes(palettes);
        }
        Ok(tiles)
    }
}
