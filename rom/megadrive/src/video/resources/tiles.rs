//! Changing the tiles of a block, with data from anywhere.

use core::ops::Range;

use super::TileBlock;
use super::dma::{MOST_STAGED_TILES, STAGING};
use crate::formats::Tile;
use crate::hw::Source;
use crate::video::chip::direct::{copy, fill, write_now};
use crate::video::error::Error;
use crate::video::handle::Video;

/// # Tiles, at the next commit
impl Video {
    /// Copies up to 95 tiles, and sends them to a block, from `offset`, in the next vblank. It suits tiles that the
    /// game has made in RAM; tiles in ROM need no copy with [`Upload::tiles`](crate::video::Upload::tiles).
    ///
    /// If the vblank has no room left, it fails with [`Error::VblankFull`] and changes nothing. The tiles go ahead of
    /// any uploads that are waiting for a later frame.
    ///
    /// ```
    /// # use megadrive::formats::Tile;
    /// # let (mut console, _) = megadrive::testing::console();
    /// # let (video, level) = (&mut console.video, 3);
    /// let gauge = video.allocate_tiles(1)?;
    /// video.queue_tiles(&gauge, 0, &[Tile::from_rows([0xFFFF_FFFF << (4 * level); 8])])?;
    /// # Ok::<(), megadrive::video::Error>(())
    /// ```
    ///
    /// # Panics
    /// If they do not fit the block.
    #[track_caller]
    pub fn queue_tiles(&mut self, block: &TileBlock, offset: u16, tiles: &[Tile]) -> Result<(), Error> {
        let (address, count) = (block.bytes(offset, tiles.len()).start, tiles.len() as u16);
        let (state, staging) = self.state_with(&STAGING);
        if state.mode.blanked || count == 0 {
            self.write_tiles(block, offset, tiles);
        } else if count <= MOST_STAGED_TILES && state.queue.claim_open(count * 16, 1, count * 16 + 15) {
            let staged = &mut staging.tiles()[state.queue.stage_tiles(count).into()..][..tiles.len()];
            staged.copy_from_slice(tiles);
            state.queue.push_staged(Source::tiles(staged), address, 2);
        } else {
            return Err(Error::VblankFull);
        }
        Ok(())
    }
}

/// # Tiles, at once
impl Video {
    /// Overwrites tiles of a block, from `offset`, at once. For tiles that are on screen, [`queue`](Self::queue) an
    /// upload instead.
    ///
    /// ```
    /// # use megadrive::formats::Tile;
    /// # let (mut console, _) = megadrive::testing::console();
    /// # let video = &mut console.video;
    /// let block = video.allocate_tiles(1)?;
    /// video.write_tiles(&block, 0, &[Tile::from_rows([0x1212_1212; 8])]);
    /// # Ok::<(), megadrive::video::Error>(())
    /// ```
    ///
    /// # Panics
    /// If they do not fit the block.
    #[track_caller]
    #[doc(alias = "VDP_loadTileData")]
    pub fn write_tiles(&mut self, block: &TileBlock, offset: u16, tiles: &[Tile]) {
        write_now(Source::tiles(tiles), block.bytes(offset, tiles.len()).start, 2);
    }

    /// Sets every pixel of some of a block's tiles to one entry of the palette line, at once.
    ///
    /// ```
    /// # use megadrive::formats::Tile;
    /// # let (mut console, _) = megadrive::testing::console();
    /// # let video = &mut console.video;
    /// let block = video.allocate_tiles(8)?;
    /// video.fill_tiles(&block, 4..8, 0);
    /// # Ok::<(), megadrive::video::Error>(())
    /// ```
    ///
    /// # Panics
    /// If the block has no such tiles.
    #[track_caller]
    #[doc(alias("VDP_fillTileData", "DMA_doVRamFill"))]
    pub fn fill_tiles(&mut self, block: &TileBlock, tiles: Range<u16>, entry: u8) {
        let bytes = block.bytes(tiles.start, tiles.len());
        fill(bytes.start, bytes.end - bytes.start, (entry & 15) * 0x11);
    }

    /// Copies some tiles of `from` to `offset` in `to`, at once and within VRAM. The two may be one block.
    ///
    /// ```
    /// # use megadrive::formats::Tile;
    /// # let (mut console, _) = megadrive::testing::console();
    /// # let video = &mut console.video;
    /// let block = video.allocate_tiles(8)?;
    /// video.copy_tiles(&block, 0..4, &block, 4);
    /// # Ok::<(), megadrive::video::Error>(())
    /// ```
    ///
    /// # Panics
    /// If either block is too short, or the copy starts inside its own source.
    #[track_caller]
    #[doc(alias = "DMA_doVRamCopy")]
    pub fn copy_tiles(&mut self, from: &TileBlock, tiles: Range<u16>, to: &TileBlock, offset: u16) {
        let (source, target) = (from.bytes(tiles.start, tiles.len()), to.bytes(offset, tiles.len()).start);
        assert!(target <= source.start || target >= source.end, "the copy would overwrite its own source");
        copy(source.start, target, source.end - source.start);
    }
}
