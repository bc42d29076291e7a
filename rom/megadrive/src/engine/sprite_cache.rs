//! The sprite sheets that a stage has in VRAM.

use core::cell::Cell;

use megadrive_engine::__private::{Figure, STREAMED_SHEETS};

use crate::formats::SpriteSheet;
use crate::global::global;
use crate::video::{Error, Sprite, Video};

const ENTRIES: usize = 32;
/// The frames that it can take for a dropped entry's VRAM to be free.
const WAIT_FRAMES: u16 = 3;

global! {
    static LAST_NAME: Cell<u32> = Cell::new(0);
}

/// An entry is a shared sheet, for any number of figures; or a streamed one, for one figure in each frame.
#[derive(Debug, Default)]
#[repr(C)]
pub struct SpriteCache {
    /// The sheet of each entry, and its first tile if it is shared.
    sheets: [Option<&'static SpriteSheet>; ENTRIES],
    first_tiles: [u16; ENTRIES],
    /// The frame in which each entry was last looked up. Most figures are drawn without that.
    last_used: [u16; ENTRIES],
    frame: u16,
    /// No later entry has ever held a sheet.
    used: u8,
    /// A world's figures remember what they have looked up under this name, which changes when that goes out of date.
    name: u32,
    has_window: bool,
    /// The first and the last frame of the latest run in which an entry found no room.
    shortage: Option<(u16, u16)>,
    sprites: [Option<Sprite>; ENTRIES],
}

/// Calls its argument with the sheet of every figure that is in view.
pub type SheetsInView<'a> = &'a dyn Fn(&mut dyn FnMut(&'static SpriteSheet));

impl SpriteCache {
    pub fn new() -> Self {
        let mut cache = Self::default();
        cache.rename();
        cache
    }

    #[inline(always)]
    pub fn name(&self) -> u32 {
        self.name
    }

    fn rename(&mut self) {
        self.name = LAST_NAME.get().get().wrapping_add(1);
        LAST_NAME.get().set(self.name);
    }

    /// A window changes which figures can be drawn without looking at their place.
    #[inline(always)]
    pub fn start_frame(&mut self, has_window: bool) {
        self.frame = self.frame.wrapping_add(1);
        if core::mem::replace(&mut self.has_window, has_window) != has_window {
            self.rename();
        }
    }

    /// The first tile of a shared sheet, if that is loaded.
    #[inline(always)]
    pub fn first_tile(&self, sheet: &SpriteSheet) -> Option<u16> {
        self.shared_entry(sheet).map(|index| self.first_tiles[index])
    }

    #[inline(always)]
    fn shared_entry(&self, sheet: &SpriteSheet) -> Option<usize> {
        let is_it = |held: &Option<&SpriteSheet>| held.map_or(core::ptr::null(), core::ptr::from_ref) == sheet;
        if sheet.streamed { None } else { self.sheets[..usize::from(self.used).min(ENTRIES)].iter().position(is_it) }
    }

    /// Finds or loads an entry. It gives none while room may yet come free. The figure's cache must be stale, and
    /// keeps the entry's number as a hint for the next frame.
    #[inline(always)]
    pub fn find(
        &mut self,
        video: &mut Video,
        figure: &Figure,
        sheet: &'static SpriteSheet,
        in_view: SheetsInView<'_>,
    ) -> Result<Option<&mut Sprite>, Error> {
        let mut index = usize::from(figure.cache.base.get()) % ENTRIES;
        if !self.holds(index, sheet) || sheet.streamed && self.last_used[index] == self.frame {
            let Some(found) = self.search(video, sheet, in_view)? else { return Ok(None) };
            index = found % ENTRIES;
        }
        figure.cache.base.set(index as u16);
        self.last_used[index] = self.frame;
        Ok(self.sprites[index].as_mut())
    }

    /// Keeps a shared sheet from being dropped in this frame or the next.
    #[inline(never)]
    pub fn keep(&mut self, sheet: &SpriteSheet) {
        if let Some(index) = self.shared_entry(sheet) {
            self.last_used[index] = self.frame;
        }
    }

    #[inline(always)]
    fn holds(&self, index: usize, sheet: &SpriteSheet) -> bool {
        self.sheets[index].map_or(core::ptr::null(), core::ptr::from_ref) == sheet
    }

    /// An entry that was used in the last frame may yet be wanted in this one.
    fn is_spare(&self, index: usize) -> bool {
        self.frame.wrapping_sub(self.last_used[index]) > 1
    }

    #[cold]
    fn search(
        &mut self,
        video: &mut Video,
        sheet: &'static SpriteSheet,
        in_view: SheetsInView<'_>,
    ) -> Result<Option<usize>, Error> {
        let is_streamed = sheet.streamed && STREAMED_SHEETS.has_arisen();
        let suits = |&index: &usize| self.holds(index, sheet) && (!is_streamed || self.is_spare(index));
        if let Some(index) = (0..ENTRIES).find(suits) {
            return Ok(Some(index));
        }
        if self.free_entry().is_none() {
            self.drop_spares(in_view);
        }
        let room = self.free_entry().ok_or(Error::TooManySheets);
        // Saying that a game has no streamed sheets keeps the code that loads them out of its ROM.
        let mut load = || {
            assert!(sheet.streamed == is_streamed, "a streamed sheet was not noted");
            video.sprite(sheet)
        };
        match room.and_then(|index| Ok((index, load()?))) {
            Ok((index, sprite)) => {
                let index = index % ENTRIES;
                (self.sheets[index], self.first_tiles[index]) = (Some(sheet), sprite.first_shared_tile());
                (self.sprites[index], self.used) = (Some(sprite), self.used.max(index as u8 + 1));
                Ok(Some(index))
            }
            Err(error) => {
                self.drop_spares(in_view);
                let goes_on = |&(_, last): &(u16, u16)| self.frame.wrapping_sub(last) <= 1;
                let first = self.shortage.filter(goes_on).map_or(self.frame, |(first, _)| first);
                self.shortage = Some((first, self.frame));
                if self.frame.wrapping_sub(first) < WAIT_FRAMES { Ok(None) } else { Err(error) }
            }
        }
    }

    #[inline(never)]
    fn free_entry(&self) -> Option<usize> {
        self.sheets.iter().position(Option::is_none)
    }

    #[inline(never)]
    fn drop_spares(&mut self, in_view: SheetsInView<'_>) {
        in_view(&mut |sheet| self.keep(sheet));
        for index in 0..ENTRIES {
            if self.is_spare(index) && self.sheets[index].take().is_some() {
                self.sprites[index] = None;
                self.rename();
            }
        }
    }
}
