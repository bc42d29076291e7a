//! Splitting the screen between two players.

use core::cell::Cell;

use crate::global::global;
use crate::hw::{self, interlace, register};
use crate::video::error::Error;
use crate::video::handle::Video;
use crate::video::picture::raster::seam;
use crate::video::picture::sprite::halves;
use crate::video::picture::text::builtin_font;
use crate::video::resources::{TileBlock, vram};

/// The bits of [`register::MODE_4`] for interlace mode 2.
const INTERLACE: u8 = 0x06;

global! {
    /// The lower half's sprite table.
    static SPRITE_TABLE: Cell<Option<TileBlock>> = Cell::new(None);
}
global! {
    /// The rest of the built-in font, while that is twice as tall.
    static TALL_FONT: Cell<Option<TileBlock>> = Cell::new(None);
}

/// How the screen is shared: see [`Video::set_split_screen`].
///
/// ```
/// use megadrive::video::Split;
///
/// # let (mut console, _) = megadrive::testing::console();
/// console.video.set_split_screen(Split::Interlaced)?;
/// assert_eq!(console.video.viewport_size(), (320, 224));
/// # Ok::<(), megadrive::video::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Split {
    /// One viewport has the whole screen.
    #[default]
    Off,
    /// Two viewports, one above the other, each half as high as the screen.
    Halves,
    /// Two viewports that each show as much as the whole screen does, squeezed to half its height by interlace mode 2.
    /// Maps and sprite sheets need `interlace = true` in `assets.toml`.
    Interlaced,
}

/// At the next commit.
impl Video {
    /// Splits the screen into two viewports, or joins it again. It [blanks](Self::blank) the display, and lasts
    /// through [`load_scene`](Self::load_scene). Draw each viewport's sprites with
    /// [`Frame::viewports`](crate::video::Frame::viewports), and a map with a [`SplitMap`](crate::video::SplitMap).
    ///
    /// ```
    /// use megadrive::video::Split;
    ///
    /// # let (mut console, _) = megadrive::testing::console();
    /// console.video.set_split_screen(Split::Halves)?;
    /// assert_eq!(console.video.viewport_size(), (320, 112));
    /// # Ok::<(), megadrive::video::Error>(())
    /// ```
    ///
    /// A split takes 20 tiles of VRAM, and an interlaced one 96 more and must come before anything else is loaded.
    /// Otherwise it fails with [`Error::TilesInTheWay`], and leaves the screen whole.
    #[doc(alias("VDP_setScanMode", "INTERLACED_MODE2", "interlace", "two players"))]
    #[inline(always)]
    pub fn set_split_screen(&mut self, split: Split) -> Result<(), Error> {
        // Being inlined, this brings interlacing into only those games that ask for it.
        self.join_screen();
        if split == Split::Interlaced {
            self.begin_interlace()?;
        }
        if split != Split::Off {
            self.split_screen()?;
        }
        Ok(())
    }

    /// The width and height of each viewport, in the pixels of maps and sprites.
    #[inline]
    pub fn viewport_size(&self) -> (i16, i16) {
        let mode = &self.peek().mode;
        (mode.width as i16, halves::viewport_height(mode) as i16)
    }

    fn join_screen(&mut self) {
        drop((SPRITE_TABLE.get().take(), TALL_FONT.get().take()));
        self.blank();
        if halves::is_split() {
            halves::join();
            seam::end(self);
        }
        if interlace::is_on() {
            interlace::set(false);
            self.state().mode.set_bits(register::MODE_4, INTERLACE, false);
            hw::masked(builtin_font::load);
        }
        // Their places mean something else now.
        self.raw_sprites(0);
        self.tables_moved();
    }

    fn begin_interlace(&mut self) -> Result<(), Error> {
        if !vram::is_empty() {
            return Err(Error::TilesInTheWay);
        }
        TALL_FONT.get().set(Some(self.allocate_tiles(builtin_font::TILES)?));
        hw::masked(builtin_font::load_tall);
        interlace::set(true);
        self.state().mode.set_bits(register::MODE_4, INTERLACE, true);
        self.tables_moved();
        Ok(())
    }

    fn split_screen(&mut self) -> Result<(), Error> {
        // The table has 640 bytes, at a multiple of 1 KiB.
        let table = vram::allocate_table(20, 32)?;
        halves::split(table.first() * 32);
        SPRITE_TABLE.get().set(Some(table));
        seam::begin(self);
        Ok(())
    }
}
