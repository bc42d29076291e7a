use std::fmt;
use std::path::Path;

use mega_formats::Palette;

use crate::color::Ramp;
use crate::compress::Blob;
use crate::error::{Error, Result, one_line};
use crate::languages::Language;
use crate::pack::Body;
use crate::sound::{self, PackedSound};
use crate::{files, output};

/// Everything that a manifest or a [`Conversion`](crate::Conversion) packs to. It displays as a table of costs.
#[derive(Default)]
pub struct Assets {
    pub(crate) drawn: Vec<Drawn>,
    pub(crate) heard: Vec<Heard>,
    pub(crate) palettes: Vec<(String, Palette)>,
    pub(crate) data: Vec<Data>,
    pub(crate) languages: Vec<Language>,
    pub(crate) scenes: Vec<Scene>,
    pub(crate) warnings: Vec<String>,
}

/// A sprite sheet, an image, a map or a font.
pub(crate) struct Drawn {
    pub table: &'static str,
    pub name: String,
    pub body: Body,
    pub palettes: Vec<Palette>,
    pub ramp: Ramp,
    /// The manifest's word on whether its tiles may go into a bank.
    pub banked: Option<bool>,
}

/// An entry of `[data]`.
pub(crate) struct Data {
    pub name: String,
    /// `None` until the game's build script has run the entry's converter.
    pub blob: Option<Blob>,
    /// The name of the file that its converter writes, if it has one.
    pub converted: Option<String>,
    pub is_compressed: bool,
    /// Its address is a multiple of this.
    pub align: usize,
    /// As [`Drawn::banked`].
    pub banked: Option<bool>,
}

/// A song or an effect.
pub(crate) struct Heard {
    pub table: &'static str,
    pub name: String,
    pub packed: PackedSound,
    /// Only an effect has one.
    pub priority: Option<u8>,
}

impl Heard {
    pub fn write_preview(&self, wav: &Path) -> Result<()> {
        files::write(wav, &sound::preview::wav(&self.packed))
    }
}

pub(crate) struct Scene {
    pub name: String,
    /// Indices into the drawn assets.
    pub members: Vec<usize>,
    pub palettes: Vec<Palette>,
    pub tiles: usize,
    pub tile_budget: usize,
}

impl Assets {
    /// The bytes of `heard`, in which equal samples are shared.
    pub(crate) fn sound_bundles(&self) -> sound::share::Bundles {
        sound::share::bundle(&Vec::from_iter(self.heard.iter().map(|heard| &heard.packed)))
    }

    /// What was changed to suit the console, a line each.
    pub fn warnings(&self) -> impl Iterator<Item = String> {
        self.warnings.iter().map(|warning| one_line(warning))
    }

    /// The tiles of VRAM that each asset and each scene takes, by names such as `sprites.hero`.
    #[doc(hidden)]
    pub fn video_tiles(&self) -> impl Iterator<Item = (String, usize)> {
        let drawn = self.drawn.iter().map(|drawn| (drawn.table, &drawn.name, drawn.body.video_tiles()));
        let scenes = self.scenes.iter().map(|scene| ("scenes", &scene.name, scene.tiles));
        drawn.chain(scenes).map(|(table, name, tiles)| (one_line(&format!("{table}.{name}")), tiles))
    }

    /// Writes a PNG of one asset, such as `sprites.hero`, decoded from its packed bytes, or a WAV file of a song or an
    /// effect.
    pub fn write_preview(&self, asset: &str, png: impl AsRef<Path>) -> Result<()> {
        let drawn = self.drawn.iter().map(|drawn| format!("{}.{}", drawn.table, drawn.name));
        let names: Vec<_> =
            drawn.chain(self.heard.iter().map(|heard| format!("{}.{}", heard.table, heard.name))).collect();
        let index = names.iter().position(|name| name == asset).ok_or_else(|| {
            Error::new(format!("no asset is called `{asset}`"))
                .fix(crate::error::choices(names.iter().map(String::as_str)))
        })?;
        self.write_preview_at(index, png.as_ref())
    }

    /// The index runs over the drawn assets, and then those that are heard.
    pub(crate) fn write_preview_at(&self, index: usize, file: &Path) -> Result<()> {
        match self.drawn.get(index) {
            Some(drawn) => output::Preview::new(drawn).whole().save(file),
            None => self.heard[index - self.drawn.len()].write_preview(file),
        }
    }

    /// Writes a PNG of all the assets side by side, with their names and colours.
    pub fn write_contact_sheet(&self, png: impl AsRef<Path>) -> Result<()> {
        output::contact_sheet(&self.drawn).save(png.as_ref())
    }
}

impl fmt::Display for Assets {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        output::report(self, f)
    }
}
