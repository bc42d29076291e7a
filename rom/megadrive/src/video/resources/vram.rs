//! The allocator of tiles: first fit over a list of blocks in address order.
//!
//! A dropped block is retired, not freed, until the next commit, since it may still be on screen.

use core::cell::Cell;
use core::marker::PhantomData;
use core::ops::Range;

use crate::formats::Tiles;
use crate::global::global;
use crate::hw::{Source, interlace};
use crate::video::chip::{TileCell, direct, mode};
use crate::video::error::{Error, MAX_BLOCKS};
use crate::video::handle::Video;

/// The head of the list is the built-in font's block, so 0 can also end the list.
const FONT: u8 = 0;

/// In place of an asset, whose address is never so low: the block holds cells that a panel has covered.
const CELLS: usize = 1;

struct Block {
    /// The address of the asset that it holds, if others may share it; otherwise 0.
    asset: Cell<usize>,
    start: Cell<u16>,
    end: Cell<u16>,
    owners: Cell<u16>,
    next: Cell<u8>,
    listed: Cell<bool>,
}

struct Blocks {
    slots: [Block; MAX_BLOCKS + 1],
    limit: Cell<u16>,
    any_retired: Cell<bool>,
}

global! {
    static BLOCKS: Blocks = Blocks {
        slots: [const {
            Block {
                asset: Cell::new(0),
                start: Cell::new(0),
                end: Cell::new(0),
                owners: Cell::new(0),
                next: Cell::new(FONT),
                listed: Cell::new(false),
            }
        }; MAX_BLOCKS + 1],
        limit: Cell::new(0),
        any_retired: Cell::new(false),
    };
}

#[inline(always)]
fn block(slot: u8) -> &'static Block {
    Offset::of(slot).block()
}

/// A slot as its distance in bytes from the first, which spares the 68000 a multiplication.
#[derive(Clone, Copy, Debug)]
struct Offset(u16);

impl Offset {
    const STEP: u16 = size_of::<Block>() as u16;

    const fn of(slot: u8) -> Self {
        Self(slot as u16 * Self::STEP)
    }

    fn slot(self) -> u8 {
        (self.0 / Self::STEP) as u8
    }

    #[inline(always)]
    fn block(self) -> &'static Block {
        // SAFETY: every slot in this file is `FONT`, or began as a position in `slots`, which take under 32 KiB.
        unsafe { &*BLOCKS.get().slots.as_ptr().byte_offset((self.0 as i16).into()) }
    }
}

/// Every block in address order, with its slot.
fn blocks() -> impl Iterator<Item = (u8, &'static Block)> {
    core::iter::successors(Some((FONT, block(FONT))), |(_, before)| {
        let slot = before.next.get();
        (slot != FONT).then(|| (slot, block(slot)))
    })
}

/// The free tiles after `before`.
fn gap_after(before: &Block) -> u16 {
    let next = before.next.get();
    let end = if next == FONT { BLOCKS.get().limit.get() } else { block(next).start.get() };
    end.saturating_sub(before.end.get())
}

pub(crate) fn start(font_tiles: u16) {
    let font = block(FONT);
    font.end.set(font_tiles);
    font.owners.set(1);
    font.listed.set(true);
    BLOCKS.get().limit.set(mode::DEFAULT_TILE_LIMIT);
}

/// Moves the end of the tiles' memory. The caller then blanks the display, which frees the retired blocks.
pub(crate) fn set_limit(limit: u16) -> Result<(), Error> {
    if blocks().any(|(_, block)| block.owners.get() != 0 && block.end.get() > limit) {
        return Err(Error::TilesInTheWay);
    }
    BLOCKS.get().limit.set(limit);
    Ok(())
}

/// Lists a new block in the gap after `before`.
#[inline(always)]
fn insert(before: &Block, start: u16, count: u16) -> Result<TileBlock, Error> {
    let slot = BLOCKS.get().slots.iter().position(|block| !block.listed.get()).ok_or(Error::TooManyBlocks)? as u8;
    let new = block(slot);
    new.asset.set(0);
    new.start.set(start);
    new.end.set(start + count);
    new.next.set(before.next.replace(slot));
    new.listed.set(true);
    Ok(TileBlock::share(Offset::of(slot)))
}

/// Reserves room for one of the VDP's tables, at the last free multiple of `alignment` tiles.
pub(crate) fn allocate_table(count: u16, alignment: u16) -> Result<TileBlock, Error> {
    let places = blocks().filter_map(|(_, before)| {
        let start = (before.end.get() + gap_after(before)).checked_sub(count)? & !(alignment - 1);
        (start >= before.end.get()).then_some((before, start))
    });
    let (before, start) = places.last().ok_or(Error::TilesInTheWay)?;
    insert(before, start, count)
}

/// Whether the built-in font is all that VRAM holds.
pub(crate) fn is_empty() -> bool {
    block(FONT).next.get() == FONT
}

/// Frees the retired blocks.
#[inline(always)]
pub(crate) fn collect(video: &mut Video) {
    #[cold]
    fn unlink_retired(video: &mut Video) {
        BLOCKS.get().any_retired.set(false);
        let mut before = block(FONT);
        while before.next.get() != FONT {
            let next = block(before.next.get());
            if next.owners.get() == 0 {
                before.next.set(next.next.get());
                next.listed.set(false);
                if let Some(backlog) = video.state().queue.backlog() {
                    (backlog.cancel)(video, next.start.get() * 32..next.end.get() * 32);
                }
            } else {
                before = next;
            }
        }
    }

    if BLOCKS.get().any_retired.get() {
        unlink_retired(video);
    }
}

/// Where the cells lie that panels have covered.
pub(crate) fn blocks_of_cells() -> impl Iterator<Item = Range<u16>> {
    let holding = blocks().filter(|(_, block)| block.asset.get() == CELLS && block.owners.get() != 0);
    holding.map(|(_, block)| block.start.get() * 32..block.end.get() * 32)
}

/// Consecutive tiles of VRAM. Clones share them; the first commit after the last is dropped frees them.
///
/// ```
/// # let (mut console, _) = megadrive::testing::console();
/// # let video = &mut console.video;
/// let free = video.free_tiles();
/// let block = video.allocate_tiles(16)?;
/// video.fill_tiles(&block, 0..16, 1);
/// drop(block);
/// video.commit();
/// assert_eq!(video.free_tiles(), free);
/// # Ok::<(), megadrive::video::Error>(())
/// ```
#[doc(alias("VRAMRegion", "VRAM_free"))]
#[derive(Debug)]
pub struct TileBlock {
    first: u16,
    count: u16,
    offset: Offset,
    _not_send: PhantomData<*mut ()>,
}

impl TileBlock {
    /// Another owner of a block.
    fn share(offset: Offset) -> Self {
        let owners = &offset.block().owners;
        owners.set(owners.get().checked_add(1).expect("a block has too many owners"));
        Self::counted(offset)
    }

    /// An owner that the block has counted already.
    #[inline(always)]
    fn counted(offset: Offset) -> Self {
        let block = offset.block();
        Self { first: block.start.get(), count: block.end.get() - block.start.get(), offset, _not_send: PhantomData }
    }

    /// The first tile's number in VRAM.
    #[inline]
    pub const fn first(&self) -> u16 {
        self.first
    }

    /// How many tiles it has.
    #[inline]
    pub const fn count(&self) -> u16 {
        self.count
    }

    /// A cell that shows one of its tiles, in palette line 0.
    ///
    /// # Panics
    /// If it has no such tile.
    #[inline]
    #[track_caller]
    pub const fn cell(&self, tile: u16) -> TileCell {
        assert!(tile < self.count, "the block has no such tile");
        TileCell::from_bits(self.first + tile)
    }

    pub(crate) fn set_holds_cells(&self, holds_cells: bool) {
        self.offset.block().asset.set(if holds_cells { CELLS } else { 0 });
    }

    /// Where `count` of its tiles, from `offset`, lie in VRAM.
    #[inline]
    #[track_caller]
    pub(crate) fn bytes(&self, offset: u16, count: usize) -> Range<u16> {
        assert!(offset <= self.count && count <= usize::from(self.count - offset), "the tiles do not fit the block");
        let start = (self.first + offset) * 32;
        start..start + count as u16 * 32
    }
}

impl Clone for TileBlock {
    fn clone(&self) -> Self {
        Self::share(self.offset)
    }
}

impl Drop for TileBlock {
    fn drop(&mut self) {
        let owners = &self.offset.block().owners;
        // On the host a block can outlive its console, and then finds no count.
        owners.update(|count| if cfg!(target_arch = "m68k") { count - 1 } else { count.saturating_sub(1) });
        if owners.get() == 0 {
            BLOCKS.get().any_retired.set(true);
        }
    }
}

global! {
    /// The slots in which assets were last found, by their addresses. They spare a search through all the blocks.
    static HINTS: [Cell<Offset>; 64] = [const { Cell::new(Offset::of(FONT)) }; 64];
}

#[inline(always)]
fn hint(asset: usize) -> &'static Cell<Offset> {
    &HINTS.get()[usize::from(asset as u8 / 2 % 64)]
}

/// Another owner of an asset's block, if it has one already and is where it was last found.
#[inline(always)]
pub(crate) fn share_if_at_hand(asset: usize) -> Option<TileBlock> {
    let offset = hint(asset).get();
    let block = offset.block();
    let owners = block.owners.get();
    (block.asset.get() == asset && owners.wrapping_sub(1) < u16::MAX - 1).then(|| {
        block.owners.set(owners + 1);
        TileBlock::counted(offset)
    })
}

/// Any number of blocks, in little space.
#[derive(Debug, Default)]
pub(crate) struct BlockSet([u8; MAX_BLOCKS / 8 + 1], PhantomData<*mut ()>);

impl BlockSet {
    pub fn insert(&mut self, block: TileBlock) {
        let slot = block.offset.slot();
        let (byte, bit) = (&mut self.0[usize::from(slot / 8)], 1 << (slot % 8));
        if *byte & bit == 0 {
            *byte |= bit;
            core::mem::forget(block);
        }
    }
}

impl Drop for BlockSet {
    fn drop(&mut self) {
        for slot in (0..=MAX_BLOCKS as u8).filter(|slot| self.0[usize::from(slot / 8)] & 1 << (slot % 8) != 0) {
            drop(TileBlock::counted(Offset::of(slot)));
        }
    }
}

/// # VRAM, at once
impl Video {
    /// Reserves `count` tiles, which hold whatever was there before. See [`TileBlock`] for an example.
    #[doc(alias("VRAM_alloc", "TILE_USER_INDEX"))]
    pub fn allocate_tiles(&mut self, count: u16) -> Result<TileBlock, Error> {
        if self.peek().mode.blanked {
            collect(self);
        }
        // An interlaced screen takes tiles in pairs, so every block starts at an even one.
        let count = if interlace::is_on() { count.saturating_add(count % 2) } else { count };
        let Some((_, before)) = blocks().find(|(_, block)| gap_after(block) >= count) else {
            let retired = blocks().filter(|(_, block)| block.owners.get() == 0);
            return Err(Error::OutOfTiles {
                wanted: count,
                free: self.free_tiles(),
                largest: self.largest_free_block(),
                retired: retired.map(|(_, block)| block.end.get() - block.start.get()).sum(),
            });
        };
        insert(before, before.end.get(), count)
    }

    /// Reserves a block and writes `tiles` to it at once, unpacking them through at most 2 KiB of stack.
    ///
    /// ```
    /// use megadrive::formats::{Tile, Tiles};
    ///
    /// static STRIPES: [Tile; 1] = [Tile::from_rows([0x1122_1122; 8])];
    /// # let (mut console, _) = megadrive::testing::console();
    /// let stripes = console.video.load_tiles(&Tiles::Raw(&STRIPES))?;
    /// # Ok::<(), megadrive::video::Error>(())
    /// ```
    #[doc(alias = "VDP_loadTileSet")]
    pub fn load_tiles(&mut self, tiles: &Tiles) -> Result<TileBlock, Error> {
        let block = self.allocate_tiles(tiles.count())?;
        self.unpack_to(block.first, core::slice::from_ref(tiles));
        Ok(block)
    }

    /// The free tiles of VRAM.
    #[doc(alias = "VRAM_getFree")]
    pub fn free_tiles(&self) -> u16 {
        blocks().map(|(_, block)| gap_after(block)).sum()
    }

    /// The most tiles that can be reserved as one block.
    ///
    /// ```
    /// # let (mut console, _) = megadrive::testing::console();
    /// let room = console.video.largest_free_block();
    /// assert!(console.video.allocate_tiles(room + 1).is_err());
    /// assert!(console.video.allocate_tiles(room).is_ok());
    /// ```
    #[doc(alias = "VRAM_getLargestFreeBlock")]
    pub fn largest_free_block(&self) -> u16 {
        blocks().map(|(_, block)| gap_after(block)).max().unwrap_or(0)
    }

    /// The block that holds the tiles of the asset at an address, and whether it had no owner until now. Unless the
    /// tiles are there already, they are loaded.
    pub(crate) fn share_tiles(&mut self, asset: usize, runs: &[Tiles]) -> Result<(TileBlock, bool), Error> {
        self.find_or_load(asset, runs).inspect(|(tiles, _)| hint(asset).set(tiles.offset))
    }

    fn find_or_load(&mut self, asset: usize, runs: &[Tiles]) -> Result<(TileBlock, bool), Error> {
        let resident = blocks().find(|(_, block)| block.asset.get() == asset && block.owners.get() != 0);
        if let Some((slot, _)) = resident {
            return Ok((TileBlock::share(Offset::of(slot)), false));
        }
        // A retired copy is still whole, and a bullet that comes and goes should not load it each time.
        let retired = blocks().find(|(_, block)| block.asset.get() == asset).filter(|_| !self.peek().mode.blanked);
        let tiles = if let Some((slot, _)) = retired {
            TileBlock::share(Offset::of(slot))
        } else {
            let tiles = self.allocate_tiles(runs.iter().map(Tiles::count).fold(0, u16::saturating_add))?;
            tiles.offset.block().asset.set(asset);
            self.unpack_to(tiles.first, runs);
            tiles
        };
        Ok((tiles, true))
    }

    pub(crate) fn unpack_to(&mut self, first_tile: u16, runs: &[Tiles]) {
        let mut address = first_tile * 32;
        let mut write = |source: Source<'_>| {
            direct::write_now(source, address, 2);
            address += source.len() as u16 * 2;
        };
        for run in runs {
            match Source::uncompressed(run) {
                Some(source) => write(source),
                None => run.stream(&mut |tiles| write(Source::tiles(tiles))),
            }
        }
    }
}
