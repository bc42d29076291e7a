//! `cargo mega assets convert`.

use std::collections::BTreeSet;
use std::env;
use std::path::{Path, PathBuf};

use anyhow::Result;
use clap::{Args, ValueEnum};
use mega_packer::{Conversion, Kind};
use mega_toolchain::status;

#[derive(Args)]
pub struct Convert {
    /// A PNG, a BMP, an Aseprite file, a Tiled map, a palette, a VGM, VGZ or XGM file or a WAV file
    file: PathBuf,
    /// What to import it as [default: a Tiled file as a map, an Aseprite file as a sprite, VGM as music, WAV as a
    /// sound, others as an image]
    #[arg(long = "as", value_name = "KIND")]
    kind: Option<As>,
    /// Write a PNG or a WAV file of it, decoded from the packed bytes
    #[arg(long, value_name = "OUT")]
    preview: Option<PathBuf>,
    /// The size of a sprite's frame or a font's glyph
    #[arg(long, value_name = "WIDTHxHEIGHT", value_parser = size)]
    frame: Option<[u16; 2]>,
    /// Make an animation of each row of a sprite sheet
    #[arg(long)]
    rows: bool,
    /// The colour or palette entry that is transparent, or `none` [default: the file's alpha, or else entry 0]
    #[arg(long, value_name = "#RRGGBB|ENTRY|none")]
    transparent: Option<String>,
    /// Reduce it to at most this many colours, 15 to a palette line
    #[arg(long, value_name = "COLOURS", num_args = 0..=1, default_missing_value = "60")]
    reduce: Option<u8>,
    /// Dither when reducing
    #[arg(long, requires = "reduce")]
    dither: bool,
    /// Keep the order of an indexed picture's palette
    #[arg(long, conflicts_with = "reduce")]
    keep_order: bool,
}

#[derive(Clone, Copy, ValueEnum)]
enum As {
    Sprite,
    Image,
    Map,
    Font,
    Palette,
    Music,
    Sound,
}

fn size(text: &str) -> Result<[u16; 2], &'static str> {
    let size =
        text.split_once(['x', 'X']).and_then(|(width, height)| Some([width.parse().ok()?, height.parse().ok()?]));
    size.ok_or("expected a size such as 32x24")
}

impl Convert {
    pub fn run(&self) -> Result<()> {
        let mut conversion = Conversion::default();
        conversion.kind = self.kind.map(|kind| match kind {
            As::Sprite => Kind::Sprite,
            As::Image => Kind::Image,
            As::Map => Kind::Map,
            As::Font => Kind::Font,
            As::Palette => Kind::Palette,
            As::Music => Kind::Music,
            As::Sound => Kind::Sound,
        });
        conversion.frame = self.frame;
        conversion.rows = self.rows;
        conversion.transparent = self.transparent.clone();
        conversion.reduce = self.reduce;
        conversion.dither = self.dither;
        conversion.keep_order = self.keep_order;
        conversion.preview = self.preview.clone();
        let scratch = self.preview.as_deref().and_then(Path::parent).map_or_else(env::temp_dir, Path::to_owned);
        if let Some(preview) = self.preview.as_deref().filter(|preview| preview.exists()) {
            protect_art_near([preview, &self.file, Path::new(".")]);
        }
        let assets = conversion.run(&self.file, scratch)?;
        self.preview.iter().for_each(|preview| status::step("Wrote", preview.display()));
        super::report(&assets)
    }
}

/// The command needs no game, so it looks for games in the folders above these places.
fn protect_art_near(places: [&Path; 3]) {
    let places = Vec::from_iter(places.iter().filter_map(|place| place.canonicalize().ok()));
    let folders = BTreeSet::from_iter(places.iter().flat_map(|place| place.ancestors()));
    folders.iter().for_each(|folder| mega_files::protect(mega_packer::inputs(&folder.join(super::MANIFEST))));
}
