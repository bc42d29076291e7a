use core::cell::Cell;

use super::look::{self, Lag, Manner};
use super::stream::Storage;
use crate::formats::metasprite::{Metasprite, Shortcut};
use crate::formats::{self, Animation, FrameData, SpriteSheet, Step};
use crate::hw::Command;
use crate::video::error::Error;
use crate::video::handle::Video;
use crate::video::resources::dma::WaitCount;
use crate::video::resources::{TileBlock, vram};

/// How something looks: a frame of a sprite sheet, its flips and colours, and its animation. It has no position, and
/// can be [drawn](super::Frame::draw) any number of times in a frame.
///
/// ```
/// use megadrive::formats::Animation;
/// use megadrive::video::{Error, Video};
///
/// fn walk_across(video: &mut Video, walk: &'static Animation) -> Result<(), Error> {
///     let mut hero = video.sprite(walk.sheet)?;
///     hero.play(walk);
///     for x in -32..320 {
///         hero.animate(1);
///         let mut frame = video.frame();
///         frame.draw(&hero, x, 100);
///         frame.commit();
///     }
///     Ok(())
/// }
/// ```
#[doc(alias("metasprite", "SPR_releaseSprite"))]
#[derive(Debug)]
#[must_use = "its tiles are freed when it is dropped"]
#[repr(C)]
pub struct Sprite {
    /// That of `metasprite`, with the first tile and the style added. Its lines are 0 while it has a `lag`.
    pub(super) shortcut: Cell<Shortcut>,
    pub(super) metasprite: Cell<&'static Metasprite>,
    /// Of the two above.
    pub(super) lag: Cell<Lag>,
    pub(super) manner: Cell<Manner>,
    /// Where its flip lies among a frame's four metasprites, in bytes.
    pub(super) flips: i16,
    /// What to add to a metasprite's cells: its first tile in VRAM, its priority and any change of palette line.
    pub(super) base: Cell<u16>,
    pub(super) has_priority: bool,
    pub(super) storage: Cell<Storage>,
    pub(super) line: Option<u8>,
    /// The frame that the game has asked for. It and the next three lie as in a [`Step`], to be copied as longs.
    pub(super) index: u16,
    /// How long the animation's step has yet to show.
    pub(super) ticks_left: u16,
    pub(super) next_step: Option<&'static Step>,
    pub(super) wanted: &'static FrameData,
    /// Of a streamed sprite: the frame whose tiles are in VRAM, or will be at the next commit.
    pub(super) shown: Cell<Option<&'static FrameData>>,
    /// The frame that is on its way in parts, if any have been sent.
    pub(super) arriving: Cell<u16>,
    /// Where its next part starts, if it is compressed.
    pub(super) position: Cell<u16>,
    pub(super) parts_sent: Cell<u8>,
    pub(super) waits: Cell<WaitCount>,
    sheet: &'static SpriteSheet,
    pub(super) tiles: TileBlock,
    /// Starts a transfer to its block, while it streams quickly.
    pub(super) upload: Cell<Command>,
    /// Of a streamed sprite: its sheet's [`look::alike_words`].
    pub(super) alike_words: u16,
    pub(super) animation: Option<&'static Animation>,
    pub(super) is_playing: bool,
}

/// The step from one flip's metasprite to the next.
const FLIP: i16 = size_of::<Metasprite>() as i16;

/// # Sprites
/// Their tiles are loaded at once. Their colours, and the sprites that a [`Frame`](super::Frame) draws, appear with the
/// next commit.
impl Video {
    /// A sprite that shows frame 0 of a sheet. The sheet's tiles and colours are loaded once and shared by all its
    /// sprites, unless the manifest says `stream = true`; then this is [`streamed_sprite`](Self::streamed_sprite).
    ///
    /// See [`Sprite`] for an example.
    #[doc(alias("SPR_addSprite", "SPR_addSpriteEx", "SPR_addSpriteSafe", "SPR_loadAllFrames"))]
    #[inline(always)]
    pub fn sprite(&mut self, sheet: &'static SpriteSheet) -> Result<Sprite, Error> {
        // Being inlined, this builds the sprite where the game keeps it, which is much quicker than moving it there.
        let (tiles, storage, alike_words) = if sheet.streamed {
            self.load_first_frame(sheet)?
        } else if let Some(tiles) = vram::share_if_at_hand(core::ptr::from_ref(sheet).addr()) {
            (tiles, Storage::Shared, 0)
        } else {
            core::hint::cold_path();
            (self.load_shared(sheet, sheet.tiles, sheet.palettes)?, Storage::Shared, 0)
        };
        Ok(Sprite::new(sheet, tiles, storage, alike_words))
    }

    /// A sprite with VRAM of its own for one frame, which is uploaded whenever it changes. While the vertical
    /// blank has no room for that, it goes on showing the last. The sheet's colours are loaded too.
    ///
    /// A sheet with a frame of over 112 tiles, or of over 95 compressed ones, takes memory for two frames, since such
    /// a frame may need several vblanks. If there is room for only one, the sprite is hidden meanwhile.
    ///
    /// ```
    /// # use megadrive::{formats::SpriteSheet, video::{Error, Sprite, Video}};
    /// fn make_boss(video: &mut Video, sheet: &'static SpriteSheet) -> Result<Sprite, Error> {
    ///     video.streamed_sprite(sheet)
    /// }
    /// ```
    #[doc(alias = "SPR_setAutoTileUpload")]
    pub fn streamed_sprite(&mut self, sheet: &'static SpriteSheet) -> Result<Sprite, Error> {
        let (tiles, storage, alike_words) = self.load_first_frame(sheet)?;
        Ok(Sprite::new(sheet, tiles, storage, alike_words))
    }

    #[inline(never)]
    fn load_first_frame(&mut self, sheet: &'static SpriteSheet) -> Result<(TileBlock, Storage, u16), Error> {
        let is_large = |frame: &formats::Frame| match frame.tiles.uncompressed() {
            Some(_) => frame.tiles.count() > SpriteSheet::MOST_RAW_TILES,
            None => frame.tiles.count() > SpriteSheet::MOST_PACKED_TILES,
        };
        let needs_two = sheet.max_frame_tiles > SpriteSheet::MOST_PACKED_TILES
            && sheet.frames.len() > 1
            && sheet.frames.iter().any(is_large);
        let (tiles, storage) = match needs_two.then(|| self.allocate_tiles(sheet.max_frame_tiles * 2)) {
            Some(Ok(tiles)) => (tiles, Storage::FirstHalf),
            _ => (self.allocate_tiles(sheet.max_frame_tiles)?, Storage::Single),
        };
        self.unpack_to(tiles.first(), &[sheet.frames[0].tiles]);
        self.load_palettes(sheet.palettes);
        Ok((tiles, storage, look::alike_words(sheet)))
    }
}

impl Sprite {
    #[inline(always)]
    fn new(sheet: &'static SpriteSheet, tiles: TileBlock, storage: Storage, alike_words: u16) -> Self {
        let (first, is_shared) = (sheet.frames[0].data, storage == Storage::Shared);
        // Either way, frame 0's tiles start the block.
        let shown = look::flip_of(first, 0);
        Self {
            shortcut: Cell::new(shown.shortcut.with_base(tiles.first())),
            metasprite: Cell::new(shown),
            lag: Cell::new(Lag::NONE),
            manner: Cell::new(if is_shared { Manner::Plain } else { Manner::Slow }),
            flips: 0,
            base: Cell::new(tiles.first()),
            has_priority: false,
            storage: Cell::new(storage),
            line: None,
            index: 0,
            ticks_left: 0,
            next_step: None,
            wanted: first,
            shown: Cell::new((!is_shared).then_some(first)),
            arriving: Cell::new(0),
            position: Cell::new(0),
            parts_sent: Cell::new(0),
            waits: Cell::default(),
            sheet,
            tiles,
            upload: Cell::new(Command::NONE),
            alike_words,
            animation: None,
            is_playing: false,
        }
    }

    /// The sheet that it shows.
    pub fn sheet(&self) -> &'static SpriteSheet {
        self.sheet
    }

    /// The number of its frame in the sheet.
    pub fn frame(&self) -> u16 {
        self.index
    }

    /// Shows a frame of the sheet. An animation that is playing replaces it at its next step.
    ///
    /// ```
    /// # use megadrive::video::Sprite;
    /// fn show_health(heart: &mut Sprite, quarters: u16) {
    ///     heart.set_frame(quarters.min(4));
    /// }
    /// ```
    ///
    /// # Panics
    /// If the sheet has no such frame.
    #[doc(alias = "SPR_setFrame")]
    #[inline(always)]
    #[track_caller]
    pub fn set_frame(&mut self, index: u16) {
        if index != self.index {
            (self.wanted, self.index) = (self.sheet.frames[usize::from(index)].data, index);
            self.refresh();
        }
    }

    /// Whether it is mirrored left to right, and top to bottom.
    #[inline]
    pub fn flip(&self) -> (bool, bool) {
        (self.flips == FLIP || self.flips == 3 * FLIP, self.flips >= 2 * FLIP)
    }

    /// Mirrors it about its pivot, or, if it has none, within its frame.
    ///
    /// ```
    /// # use megadrive::video::Sprite;
    /// fn face(hero: &mut Sprite, speed: i16) {
    ///     hero.set_flip(speed < 0, false);
    /// }
    /// ```
    #[doc(alias("SPR_setHFlip", "SPR_setVFlip"))]
    #[inline(always)]
    pub fn set_flip(&mut self, x: bool, y: bool) {
        let flips = if x { FLIP } else { 0 } + if y { 2 * FLIP } else { 0 };
        if flips != self.flips {
            core::hint::cold_path();
            self.flips = flips;
            self.refresh_look();
        }
    }

    /// Puts it in front of the planes' cells that have priority, or behind them.
    ///
    /// ```
    /// # use megadrive::video::Sprite;
    /// fn go_under_bridge(hero: &mut Sprite) {
    ///     hero.set_priority(false);
    /// }
    /// ```
    #[doc(alias = "SPR_setPriority")]
    #[inline]
    pub fn set_priority(&mut self, high: bool) {
        if high != self.has_priority {
            self.has_priority = high;
            self.follow_style();
        }
    }

    /// Draws it with another palette line, or, given `None`, with the sheet's own.
    ///
    /// ```
    /// # use megadrive::video::Sprite;
    /// fn flash(foe: &mut Sprite, is_hurt: bool) {
    ///     foe.set_palette(is_hurt.then_some(3));
    /// }
    /// ```
    #[doc(alias = "SPR_setPalette")]
    #[inline]
    pub fn set_palette(&mut self, line: Option<u8>) {
        if line != self.line {
            self.line = line;
            self.follow_style();
        }
    }

    #[inline(never)]
    fn follow_style(&mut self) {
        self.restyle();
        self.lag.set(Lag::NONE);
        self.refresh_look();
    }
}
