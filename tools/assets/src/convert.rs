use std::path::{Path, PathBuf};

use mega_formats::Palette;
use toml::Spanned;

use crate::aseprite::Document;
use crate::assets::Assets;
use crate::cache::Cache;
use crate::color::{Color, Ramp};
use crate::error::{Error, Result};
use crate::manifest::{
    Bounded, Contents, FontSpec, ImageSpec, Manifest, MapSpec, MusicSpec, PaletteSpec, Rows, SoundSpec, SpriteSpec,
    Transparent,
};
use crate::packer::Job;
use crate::picture::Canvas;
use crate::{files, import, sound, tiled};

/// What a file is imported as.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Kind {
    /// A sprite sheet.
    Sprite,
    /// A picture for a plane.
    Image,
    /// Scenery that scrolls.
    Map,
    /// A sheet of glyphs.
    Font,
    /// The first 16 colours of a palette file or of a picture.
    Palette,
    /// A song.
    Music,
    /// A sound effect.
    Sound,
}

/// The import of one file with no manifest. The fields stand for the manifest's keys.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Conversion {
    /// By default a Tiled file is a map, an Aseprite file a sprite, any other picture an image, a JASC or GIMP file a
    /// palette, a VGM file music, and a WAV file a sound.
    pub kind: Option<Kind>,
    /// The size of a sprite's frame or a font's glyph.
    pub frame: Option<[u16; 2]>,
    /// Makes an animation of each row of a sprite sheet.
    pub rows: bool,
    /// A colour such as `#ff00ff`, a palette entry or `none`.
    pub transparent: Option<String>,
    /// Reduces it to at most this many colours, from 1 to 60.
    pub reduce: Option<u8>,
    /// Dithers when reducing.
    pub dither: bool,
    /// Keeps the order of an indexed picture's palette.
    pub keep_order: bool,
    /// Where to write a PNG or a WAV file of it, decoded from the packed bytes.
    pub preview: Option<PathBuf>,
}

impl Conversion {
    /// Imports `file`. If an error has a picture that marks its place, that is written into the folder `scratch`.
    pub fn run(&self, file: impl AsRef<Path>, scratch: impl AsRef<Path>) -> Result<Assets> {
        let path = file.as_ref();
        let manifest = Manifest::implied(path, self.contents(path).map_err(|error| error.in_file(path))?);
        let cache = Cache::default();
        let mut job = Job::new(&manifest, &cache, scratch.as_ref());
        let assets = job.run().map_err(|error| error.in_file(path))?;
        if let Some(preview) = &self.preview {
            mega_files::protect(job.sources.paths());
            match assets.palettes.first() {
                Some((_, palette)) => swatches(palette).save(preview)?,
                None => assets.write_preview_at(0, preview)?,
            }
        }
        Ok(assets)
    }

    fn contents(&self, path: &Path) -> Result<Contents> {
        // A damaged sound, or one in another format, is then refused as a sound.
        let has_extension = |known: &[&str]| {
            path.extension().is_some_and(|its| known.iter().any(|known| its.eq_ignore_ascii_case(known)))
        };
        let kind = match (self.kind, files::read(path)?) {
            (Some(kind), _) => kind,
            (None, bytes) if sound::is_vgm(&bytes) || has_extension(&["vgm", "vgz", "xgm", "fur", "dmf", "mid"]) => {
                Kind::Music
            }
            (None, bytes) if sound::is_wav(&bytes) || has_extension(&["wav", "ogg", "mp3", "flac"]) => Kind::Sound,
            (None, bytes) if import::is_palette_file(&bytes) || has_extension(&["pal", "gpl"]) => Kind::Palette,
            (None, bytes) if import::is_bdf(&bytes) => Kind::Font,
            (None, bytes) if tiled::is_one(&bytes) => Kind::Map,
            (None, bytes) if Document::is_one(&bytes) || self.frame.is_some() || self.rows => Kind::Sprite,
            (None, _) => Kind::Image,
        };
        if matches!(kind, Kind::Music | Kind::Sound | Kind::Palette)
            && (self.reduce.is_some() || self.dither || self.keep_order || self.transparent.is_some())
        {
            let cause = "only pictures have colours to reduce, keep in order or make transparent";
            return Err(Error::new(cause).fix("leave that out"));
        }
        if self.rows && kind != Kind::Sprite {
            return Err(Error::new("only sprites have `rows`").fix("leave it out"));
        }
        let transparent = self.transparent.as_deref().map(Transparent::parse).transpose()?;
        let name = Spanned::new(0..0, path.file_stem().unwrap_or_default().to_string_lossy().into_owned());
        let reduce = self.reduce.map(|colors| Bounded::checked("reduce", colors.into())).transpose()?;
        let size = match self.frame {
            Some(_) if !matches!(kind, Kind::Sprite | Kind::Font) => {
                return Err(Error::new("only sprites and fonts have a `frame`").fix("leave it out"));
            }
            Some([width, height]) => {
                Some([Bounded::checked("frame", width.into())?, Bounded::checked("frame", height.into())?])
            }
            None => None,
        };
        macro_rules! table {
            ($spec:ident { $($key:ident: $value:expr),* }) => {{
                let (dither, keep_order) = (self.dither, self.keep_order);
                [(name, $spec { $($key: $value,)* transparent, reduce, dither, keep_order, ..$spec::default() })].into()
            }};
        }
        let mut contents = Contents::default();
        match kind {
            Kind::Sprite => contents.sprites = table!(SpriteSpec { frame: size, rows: Rows::Numbered(self.rows) }),
            Kind::Image => contents.images = table!(ImageSpec {}),
            Kind::Map => contents.maps = table!(MapSpec {}),
            Kind::Font => contents.fonts = table!(FontSpec { glyph: size }),
            Kind::Palette => {
                contents.palettes =
                    [(name, PaletteSpec { file: Some(String::new()), ..PaletteSpec::default() })].into();
            }
            Kind::Music => contents.music = [(name, MusicSpec::default())].into(),
            Kind::Sound => contents.sounds = [(name, SoundSpec::default())].into(),
        }
        Ok(contents)
    }
}

/// A tile for each entry.
fn swatches(palette: &Palette) -> Canvas {
    let entries = palette.used.count_ones() as usize;
    Canvas::from_fn(entries * 8, 8, |x, _| Ramp::default().rgba(Color::from_word(palette.colors[x / 8])))
}
