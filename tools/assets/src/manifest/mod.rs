//! `assets.toml`. Its keys are documented in `docs/reference/assets.md`, and are kept from release to release.

mod values;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::Deserialize;
use toml::Spanned;
pub use values::{
    Bounded, ColliderSpec, Compression, Direction, FrameList, HexColor, Parallax, Rows, Ticks, Transparent,
};

use crate::color::{Color, ColorOptions, Ramp};
use crate::error::{Error, Result};
use crate::{files, limits};

/// Entries by name. A name remembers where it stands in the file.
pub type Table<T> = BTreeMap<Spanned<String>, T>;

pub struct Manifest {
    path: PathBuf,
    text: Option<String>,
    pub contents: Contents,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Contents {
    pub ramp: Ramp,
    pub palettes: Table<PaletteSpec>,
    pub sprites: Table<SpriteSpec>,
    pub images: Table<ImageSpec>,
    pub maps: Table<MapSpec>,
    pub fonts: Table<FontSpec>,
    pub languages: Table<LanguageSpec>,
    pub music: Table<MusicSpec>,
    pub sounds: Table<SoundSpec>,
    pub data: Table<DataSpec>,
    pub shared: SharedSpec,
    pub scenes: Table<SceneSpec>,
}

/// The keys that every drawn asset has.
pub struct Common<'a> {
    pub file: &'a str,
    pub hide: &'a [String],
    pub palette: Option<&'a str>,
    /// Still without the named palette's colours.
    pub colors: ColorOptions,
}

pub trait DrawnSpec: std::fmt::Debug {
    fn common(&self, default_ramp: Ramp) -> Common<'_>;
}

/// Serde cannot both flatten shared keys into a table and refuse unknown ones.
macro_rules! drawn_spec {
    ($name:ident { $($(#[$attribute:meta])* $key:ident: $type:ty),* $(,)? }) => {
        #[derive(Debug, Default, Deserialize)]
        #[serde(deny_unknown_fields, expecting = "a table with a `file` key")]
        pub struct $name {
            pub file: String,
            $($(#[$attribute])* #[serde(default)] pub $key: $type,)*
            #[serde(default)]
            pub hide: Vec<String>,
            pub ramp: Option<Ramp>,
            pub transparent: Option<Transparent>,
            pub palette: Option<String>,
            #[serde(default)]
            pub keep_order: bool,
            #[serde(default)]
            pub indices_only: bool,
            pub line: Option<Bounded<0, 3>>,
            pub reduce: Option<Bounded<1, 60>>,
            #[serde(default)]
            pub dither: bool,
            #[serde(default)]
            pub ignore_alpha: bool,
            #[serde(default)]
            pub swatches: bool,
        }

        impl DrawnSpec for $name {
            fn common(&self, default_ramp: Ramp) -> Common<'_> {
                let colors = ColorOptions {
                    ramp: self.ramp.unwrap_or(default_ramp),
                    transparent: self.transparent,
                    palette: None,
                    keep_order: self.keep_order || self.indices_only,
                    indices_only: self.indices_only,
                    line: self.line.map(|line| line.0 as u8),
                    reduce: self.reduce.map(|colors| colors.0),
                    dither: self.dither,
                    ignore_alpha: self.ignore_alpha,
                    swatches: self.swatches,
                };
                Common { file: &self.file, hide: &self.hide, palette: self.palette.as_deref(), colors }
            }
        }
    };
}

pub type Size = [Bounded<1, { limits::FRAME_SIDE }>; 2];

drawn_spec!(SpriteSpec {
    frame: Option<Size>,
    scale: Option<Bounded<1, 16>>,
    pivot: Option<[i16; 2]>,
    collider: Option<ColliderSpec>,
    colliders: BTreeMap<String, ColliderSpec>,
    animations: BTreeMap<String, AnimationSpec>,
    rows: Rows,
    ticks: Option<Bounded<1, 65_535>>,
    stream: bool,
    interlace: bool,
    banked: Option<bool>,
    compression: Compression,
});

drawn_spec!(ImageSpec { priority: bool, banked: Option<bool>, compression: Compression });

drawn_spec!(MapSpec {
    planes: Option<Bounded<1, 2>>,
    banked: Option<bool>,
    terrain: bool,
    priority: bool,
    compression: Compression,
    back: Option<BackSpec>,
    project: Option<String>,
    share_tiles: Option<bool>,
    stream: bool,
    bands: bool,
    interlace: bool,
    /// The file from which the paths of `back` and `project` count.
    #[serde(skip)]
    manifest: PathBuf,
});

/// The picture on the back plane of a map.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table such as { file = \"sky.png\", parallax = 0.5 }")]
pub struct BackSpec {
    pub file: String,
    #[serde(default)]
    pub parallax: Parallax,
}

drawn_spec!(FontSpec {
    glyph: Option<Size>,
    characters: Option<String>,
    stand_in: Option<char>,
    cache: Option<Bounded<0, 128>>,
    background: Option<HexColor>,
    color: Option<HexColor>,
    proportional: Option<bool>,
    colors: Vec<HexColor>,
    spacing: Option<Bounded<0, 8>>,
    space: Option<Bounded<1, 32>>,
    line_gap: Option<Bounded<0, 4>>,
});

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table with a `file` key")]
pub struct LanguageSpec {
    pub file: String,
    pub fonts: Option<Vec<String>>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table with a `frames` or a `row` key")]
pub struct AnimationSpec {
    pub frames: Option<FrameList>,
    pub row: Option<Bounded<0, { limits::FRAMES }>>,
    pub loop_from: Option<Bounded<0, { limits::ANIMATION_STEPS }>>,
    pub ticks: Option<Ticks>,
    pub direction: Option<Direction>,
    pub repeat: Option<Bounded<1, { limits::ANIMATION_STEPS }>>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table with a `file` or a `colors` key")]
pub struct PaletteSpec {
    pub file: Option<String>,
    pub first: Option<Bounded<0, 255>>,
    pub colors: Option<Vec<HexColor>>,
    pub line: Option<Bounded<0, 3>>,
    pub ramp: Option<Ramp>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table with a `file` key")]
pub struct DataSpec {
    pub file: String,
    pub converter: Option<String>,
    pub align: Option<Bounded<1, 65_536>>,
    pub pad_to: Option<Bounded<1, 65_536>>,
    pub banked: Option<bool>,
    #[serde(default)]
    pub compression: Compression,
}

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table with a `file` key")]
pub struct MusicSpec {
    pub file: String,
    #[serde(rename = "loop")]
    pub loops: Option<bool>,
    pub volume: Option<Bounded<1, 100>>,
    pub half_rate: Option<bool>,
}

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table with a `file` key")]
pub struct SoundSpec {
    pub file: String,
    pub priority: Option<Bounded<0, 255>>,
    #[serde(rename = "loop")]
    pub loops: Option<bool>,
    pub volume: Option<Bounded<1, 100>>,
    pub half_rate: Option<bool>,
}

pub type Names = Vec<Spanned<String>>;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "a table of lists of names")]
pub struct SharedSpec {
    pub palettes: Names,
    pub sprites: Names,
    pub images: Names,
    pub maps: Names,
    pub fonts: Names,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "a table of lists of names")]
pub struct SceneSpec {
    pub palettes: Names,
    pub sprites: Names,
    pub images: Names,
    pub maps: Names,
    pub fonts: Names,
    pub tiles: Option<Bounded<0, 2048>>,
    pub shadow_highlight: bool,
}

impl Manifest {
    pub fn read(path: &Path) -> Result<Manifest> {
        let attempt = || {
            let bytes = files::read(path)?;
            limits::check("bytes", bytes.len(), limits::MANIFEST_BYTES)?;
            let text = straighten_paths(&files::text(&bytes)?);
            let mut contents: Contents = toml::from_str(&text).map_err(|error| syntax_error(&text, &error))?;
            contents.maps.values_mut().for_each(|map| map.manifest = path.to_owned());
            Ok(Manifest { path: path.to_owned(), text: Some(text), contents })
        };
        attempt().map_err(|error: Error| error.in_file(path))
    }

    /// A manifest that is not written down, for the one asset in `file`.
    pub fn implied(file: &Path, contents: Contents) -> Manifest {
        Manifest { path: file.to_owned(), text: None, contents }
    }

    /// Whether it is a file, from which code is generated.
    pub fn is_written(&self) -> bool {
        self.text.is_some()
    }

    /// The file that a `file` key means.
    pub fn resolve(&self, written: &str, sources: &mut files::Sources) -> PathBuf {
        if self.text.is_some() { sources.resolve(&self.path, written) } else { self.path.clone() }
    }

    /// Places an error at a name in the manifest or, if it is about another file, says which entry led there.
    pub fn blame(&self, name: &Spanned<String>, error: Error) -> Error {
        let Some(text) = &self.text else { return error };
        let line = files::line_at(text.as_bytes(), name.span().start);
        if error.has_file() {
            return error.note(format!("while packing `{name}` of {}, line {line}", self.path.display()));
        }
        error.at(format_args!("line {line}")).in_file(&self.path)
    }
}

impl DataSpec {
    /// Refuses keys that contradict each other.
    pub fn check(&self) -> Result<()> {
        let clash = match self.align {
            Some(Bounded(align)) if !align.is_power_of_two() => {
                return Err(Error::new(format!("`align` cannot be {align}")).fix("give a power of two, such as 256"));
            }
            Some(_) if self.compression != Compression::None => "`align` and `compression`",
            Some(_) if self.banked == Some(true) => "`align` and `banked`",
            _ if self.pad_to.is_some() && self.converter.is_some() => "`pad_to` and `converter`",
            _ => return Ok(()),
        };
        Err(clash_of(clash))
    }
}

fn clash_of(keys: &str) -> Error {
    Error::new(format!("{keys} cannot be used together")).fix("remove one of them")
}

impl Common<'_> {
    /// Refuses keys that contradict each other, and fills in the named palette.
    pub fn resolve(&mut self, palette: Option<Vec<Color>>) -> Result<()> {
        let colors = &mut self.colors;
        let clash = match () {
            () if colors.indices_only && colors.reduce.is_some() => "`indices_only` and `reduce`",
            () if colors.indices_only && colors.line.is_none() && palette.is_none() => {
                let fix = "add `line = N` or `palette = \"NAME\"`";
                return Err(Error::new("`indices_only` needs a palette line to take its colours from").fix(fix));
            }
            () if colors.keep_order && !colors.indices_only && palette.is_some() => {
                let fix = "to use the picture's indices with that palette, replace `keep_order` with `indices_only`";
                return Err(Error::new("`keep_order` and `palette` cannot be used together").fix(fix));
            }
            () if colors.keep_order && colors.reduce.is_some() => "`keep_order` and `reduce`",
            () if colors.line.is_some() && palette.is_some() => "`line` and `palette`",
            () if colors.dither && colors.reduce.is_none() => {
                return Err(Error::new("`dither` has no effect without `reduce`").fix("add `reduce = 15`, or up to 60"));
            }
            () => {
                colors.palette = palette;
                return Ok(());
            }
        };
        Err(clash_of(clash))
    }
}

/// TOML reads `"art\title.png"` as holding a tab, and refuses `"art\hero.png"`. No path means either, so the
/// backslashes in the value of a `file` or `project` key become slashes before the text is parsed.
fn straighten_paths(text: &str) -> String {
    let mut parts: Vec<String> = Vec::new();
    for part in text.split('"') {
        let key = parts.last().and_then(|before| before.trim_end_matches([' ', '\t']).strip_suffix('='));
        let before_key =
            key.and_then(|key| ["file", "project"].iter().find_map(|name| key.trim_end().strip_suffix(name)));
        let is_path = before_key.is_some_and(|before| !before.ends_with(char::is_alphanumeric)) && !part.contains('\n');
        parts.push(if is_path { straighten(part) } else { part.to_owned() });
    }
    parts.join("\"")
}

/// Keeps the escapes of accented letters, such as `\u00e9`, which programs that write TOML produce.
fn straighten(path: &str) -> String {
    let is_letter = |rest: &str| {
        rest.starts_with('u') && rest.get(1..5).is_some_and(|code| code.bytes().all(|digit| digit.is_ascii_hexdigit()))
    };
    let path = path.replace("\\\\", "/");
    let characters = path.char_indices();
    characters.map(|(at, c)| if c == '\\' && !is_letter(&path[at + 1..]) { '/' } else { c }).collect()
}

fn syntax_error(text: &str, error: &toml::de::Error) -> Error {
    let line = files::line_at(text.as_bytes(), error.span().map_or(0, |span| span.start));
    Error::new(error.message().trim())
        .at(format_args!("line {line}"))
        .fix("see the keys and examples in docs/reference/assets.md")
}
