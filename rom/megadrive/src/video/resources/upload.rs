//! The game's own uploads, and where they wait when the vblank is full.

use super::TileBlock;
use super::dma::{Backlog, Queue, WaitCount, transfer_cost};
use crate::formats::{Banked, Tile};
use crate::global::global;
use crate::hw::{self, Source};
use crate::video::chip::direct::write_now;
use crate::video::error::Error;
use crate::video::handle::{Owned, Video};

/// Constant data on its way to VRAM: see [`Video::queue`].
///
/// ```
/// use megadrive::formats::Tile;
/// use megadrive::video::Upload;
///
/// static STRIPES: [Tile; 1] = [Tile::from_rows([0x1212_1212; 8])];
///
/// # let (mut console, machine) = megadrive::testing::console();
/// let block = console.video.allocate_tiles(1).unwrap();
/// console.video.queue(Upload::tiles(&block, 0, &STRIPES)).unwrap();
/// console.video.commit();
/// # assert_eq!(machine.tile(block.first()), STRIPES[0]);
/// ```
#[derive(Clone, Copy, Debug)]
#[must_use = "pass it to `Video::queue`"]
pub struct Upload {
    source: Source<'static>,
    address: u16,
    step: u8,
    background: bool,
    /// Such an upload takes longer to start, which only the backlog allows for.
    banked: bool,
}

impl Upload {
    /// Tiles for a block, from `offset`. If the block is freed first, the upload is forgotten.
    ///
    /// # Panics
    /// If they do not fit the block.
    #[inline]
    #[track_caller]
    pub fn tiles(block: &TileBlock, offset: u16, tiles: &'static [Tile]) -> Self {
        Self {
            source: Source::tiles(tiles),
            address: block.bytes(offset, tiles.len()).start,
            step: 2,
            background: false,
            banked: false,
        }
    }

    /// [`Self::tiles`] from bytes that may lie in a bank. The bank is mapped when their turn comes, whatever the game
    /// reads meanwhile.
    ///
    /// ```
    /// # use megadrive::{formats::Banked, video::{Error, TileBlock, Upload, Video}};
    /// fn show_frame(video: &mut Video, screen: &TileBlock, film: Banked, frame: usize) -> Result<(), Error> {
    ///     video.queue(Upload::banked(screen, 0, film.part(frame * 1280..(frame + 1) * 1280)))
    /// }
    /// ```
    ///
    /// # Panics
    /// If the bytes are not whole tiles at an even address, or do not fit the block.
    #[inline]
    #[track_caller]
    pub fn banked(block: &TileBlock, offset: u16, bytes: Banked) -> Self {
        assert!(bytes.len() % 32 + bytes.address().addr() % 2 == 0, "the bytes are not whole tiles at an even address");
        Self {
            // SAFETY: the address was just checked.
            source: unsafe { Source::banked(bytes) },
            address: block.bytes(offset, bytes.len() / 32).start,
            step: 2,
            background: false,
            banked: true,
        }
    }

    /// Words for any even address of VRAM, whatever the library keeps there.
    ///
    /// ```
    /// # use megadrive::video::Upload;
    /// # let (mut console, _) = megadrive::testing::console();
    /// # let video = &mut console.video;
    /// static COLUMN: [u16; 28] = [0; 28];
    /// video.queue(Upload::words(0xE000, &COLUMN).step(128).in_background())?;
    /// # Ok::<(), megadrive::video::Error>(())
    /// ```
    #[inline]
    pub const fn words(address: u16, words: &'static [u16]) -> Self {
        Self { source: Source::words(words), address, step: 2, background: false, banked: false }
    }

    /// Puts the words this many bytes apart instead of 2.
    pub const fn step(self, bytes: u8) -> Self {
        Self { step: bytes, ..self }
    }

    /// Lets everything else in a frame go first, unless this has waited longest.
    pub const fn in_background(self) -> Self {
        Self { background: true, ..self }
    }
}

const CAPACITY: usize = 32;
/// The parts of an upload that no vblank can hold are small, so as to fill each one.
const PART_WORDS: usize = 256;

struct Waiting {
    upload: Upload,
    waits: WaitCount,
}

global! {
    static BACKLOG: Owned<heapless::Vec<Waiting, CAPACITY>> = Owned::new(heapless::Vec::new());
}

static HOOKS: Backlog = Backlog {
    drain,
    cancel: |video, freed| video.state_with(&BACKLOG).1.retain(|waiting| !freed.contains(&waiting.upload.address)),
};

impl Video {
    /// Sends data in the next vblank that has room for it. Uploads of the same priority keep their order.
    /// One too large for a single vblank is spread over several.
    ///
    /// It fails if 32 uploads are already waiting for a later frame.
    #[doc(alias("DMA_queueDma", "DMA"))]
    #[inline(always)]
    pub fn queue(&mut self, upload: Upload) -> Result<(), Error> {
        if !upload.background
            && !upload.banked
            && self.state().queue.try_push(upload.source, upload.address, upload.step)
        {
            return Ok(());
        }
        let Upload { source, address, step, background, .. } = upload;
        if self.defer(source, address, step, background) { Ok(()) } else { Err(Error::QueueFull) }
    }

    /// It takes an upload in parts so that the quick path need not build one in memory.
    #[cold]
    fn defer(&mut self, source: Source<'static>, address: u16, step: u8, background: bool) -> bool {
        if source.len() == 0 {
            return true;
        }
        let (state, backlog) = self.state_with(&BACKLOG);
        let upload = Upload { source, address, step, background, banked: false };
        if backlog.push(Waiting { upload, waits: WaitCount::ZERO }).is_err() {
            return false;
        }
        state.queue.set_backlog(Some(&HOOKS));
        if state.mode.blanked {
            drain(self);
        }
        true
    }
}

/// Queues what it can of the uploads that wait.
pub fn drain_backlog(video: &mut Video) {
    if let Some(backlog) = video.state().queue.backlog() {
        (backlog.drain)(video);
    }
}

fn drain(video: &mut Video) {
    let (state, backlog) = video.state_with(&BACKLOG);
    let queue = &mut state.queue;
    if state.mode.blanked {
        for Waiting { upload, .. } in backlog.iter() {
            write_now(upload.source, upload.address, upload.step);
        }
        backlog.clear();
    }
    queue.budget.release_maps();
    for background in [false, true] {
        let mut blocked = false;
        backlog.retain_mut(|waiting| {
            if waiting.upload.background != background {
                return true;
            }
            if blocked {
                queue.budget.count_waiting();
            } else {
                blocked = !admit(queue, waiting);
            }
            blocked
        });
    }
    if backlog.is_empty() {
        queue.set_backlog(None);
    }
}

/// Queues as much of an upload as it may, and says whether that was all.
#[inline(never)]
fn admit(queue: &mut Queue, Waiting { upload, waits }: &mut Waiting) -> bool {
    let whole = usize::from(queue.budget.largest_claim().saturating_sub(transfer_cost(hw::plus_bank_switch(0), 1)));
    while upload.source.len() != 0 {
        let words = if upload.source.len() <= whole { upload.source.len() } else { PART_WORDS } as u16;
        if !queue.claim(hw::plus_bank_switch(words), 1, 0, waits) {
            return false;
        }
        queue.push(upload.source.take(words.into()), upload.address, upload.step);
        // Most uploads go whole, and need no multiplication, which would also hold up an H-interrupt.
        if upload.source.len() == 0 {
            break;
        }
        upload.address = upload.address.wrapping_add(words.wrapping_mul(upload.step.into()));
    }
    true
}
