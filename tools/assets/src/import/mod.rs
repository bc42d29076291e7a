//! The first stage: from one asset's files to its tiles and layout, with no thought yet for other assets.

mod advice;
mod animation;
mod collider;
mod flat;
mod font;
mod level;
mod map;
mod mosaic;
mod pairs;
mod palette;
mod palette_file;
mod pieces;
mod plane;
mod sprite;

use std::path::Path;

pub use animation::{Animation, ticks};
pub use font::{FontForm, is_bdf};
pub use level::{Kind, LayerContent, Level, LevelLayer, LevelObject};
pub use mosaic::{PRIORITY, Scenery};
pub use palette::palette;
pub use palette_file::is_one as is_palette_file;
pub use plane::{Plane, Scroll};
use serde::{Deserialize, Serialize};
pub use sprite::SpriteForm;

use crate::aseprite::Document;
use crate::color::{Art, ColorOptions, Keying};
use crate::error::{Error, Result};
use crate::files::Sources;
use crate::manifest::{DrawnSpec, FontSpec, ImageSpec, MapSpec, SpriteSpec};
use crate::picture::{Picture, swatches};
use crate::tiled;

#[derive(Clone, Copy, Debug)]
pub enum Spec<'a> {
    Sprite(&'a SpriteSpec),
    Image(&'a ImageSpec),
    Map(&'a MapSpec),
    Font(&'a FontSpec),
}

impl<'a> Spec<'a> {
    pub fn drawn(self) -> &'a dyn DrawnSpec {
        match self {
            Spec::Sprite(spec) => spec,
            Spec::Image(spec) => spec,
            Spec::Map(spec) => spec,
            Spec::Font(spec) => spec,
        }
    }

    /// Its table in the manifest, and its module in the generated code.
    pub fn table(self) -> &'static str {
        match self {
            Spec::Sprite(_) => "sprites",
            Spec::Image(_) => "images",
            Spec::Map(_) => "maps",
            Spec::Font(_) => "fonts",
        }
    }
}

#[derive(Serialize, Deserialize)]
pub struct Imported {
    pub art: Art,
    pub form: Form,
    pub warnings: Vec<String>,
    pub sources: Sources,
}

/// How an asset's units are laid out.
#[derive(Serialize, Deserialize)]
pub enum Form {
    Sprite(SpriteForm),
    Scenery(Scenery),
    Font(FontForm),
}

/// The import of one asset in progress.
struct Importer<'a> {
    path: &'a Path,
    bytes: &'a [u8],
    hide: &'a [String],
    is_interlaced: bool,
    keying: Keying<'a>,
    warnings: Vec<String>,
    sources: Sources,
}

pub fn import(spec: Spec, path: &Path, hide: &[String], colors: &ColorOptions) -> Result<Imported> {
    import_with(spec, path, hide, colors).map_err(|error| match error.is_too_many_colors() {
        true => advice::advise(error, colors, |changed| import_with(spec, path, hide, changed).is_ok()),
        false => error,
    })
}

fn import_with(spec: Spec, path: &Path, hide: &[String], colors: &ColorOptions) -> Result<Imported> {
    let mut sources = Sources::default();
    let bytes = &sources.read(path)?;
    let is_interlaced =
        matches!(spec, Spec::Sprite(SpriteSpec { interlace: true, .. }) | Spec::Map(MapSpec { interlace: true, .. }));
    let mut importer =
        Importer { path, bytes, hide, is_interlaced, keying: Keying::new(colors), warnings: Vec::new(), sources };
    let imported = match spec {
        _ if (colors.swatches || colors.ignore_alpha) && (!importer.is_flat() || is_bdf(bytes)) => {
            let key = if colors.swatches { "swatches" } else { "ignore_alpha" };
            Err(Error::new(format!("`{key}` is for a PNG or BMP picture, and this is neither")).fix("remove the key"))
        }
        Spec::Sprite(spec) => importer.sprite(spec),
        Spec::Image(spec) => importer.flat_scenery(spec.priority),
        Spec::Map(spec) if spec.back.is_some() && (tiled::is_one(bytes) || spec.planes.is_some_and(|n| n.0 == 1)) => {
            let fix = "in a Tiled map, make the picture an image layer; otherwise remove `planes`";
            Err(Error::new("`back` adds a second plane behind a map that is one picture").fix(fix))
        }
        Spec::Map(spec) if spec.interlace && spec.stream => {
            Err(Error::new("`interlace` and `stream` cannot be used together on a map").fix("remove one of them"))
        }
        Spec::Map(spec) if spec.bands && !spec.stream => {
            Err(Error::new("`bands` is for a map with `stream = true`; any other can scroll in bands as it is")
                .fix("remove the key"))
        }
        Spec::Map(spec) if tiled::is_one(bytes) => importer.tiled_map(spec),
        Spec::Map(spec) if spec.terrain => {
            Err(Error::new("`terrain` needs a Tiled map, and this is a picture").fix("remove the key"))
        }
        Spec::Map(spec) if spec.project.is_some() => {
            Err(Error::new("`project` needs a Tiled map, and this is a picture").fix("remove the key"))
        }
        Spec::Map(spec @ MapSpec { back: Some(back), .. }) => importer.two_pictures(spec, back),
        Spec::Map(spec) => importer.flat_scenery(spec.priority),
        Spec::Font(spec) => importer.font(spec),
    };
    let (art, form) = imported.map_err(|error| error.in_file(path))?;
    importer.warnings.dedup();
    Ok(Imported { art, form, warnings: importer.warnings, sources: importer.sources })
}

impl Importer<'_> {
    fn picture(&mut self) -> Result<Picture> {
        read_picture(self.bytes, self.hide, &mut self.keying, None)
    }

    fn is_flat(&self) -> bool {
        !Document::is_one(self.bytes) && !tiled::is_one(self.bytes)
    }
}

/// A PNG, a BMP, or the first frame of an Aseprite file. `clear` is a colour that a Tiled file calls transparent.
pub fn read_picture(bytes: &[u8], hide: &[String], keying: &mut Keying, clear: Option<[u8; 3]>) -> Result<Picture> {
    if Document::is_one(bytes) {
        let mut document = Document::read(bytes)?;
        document.hide(hide)?;
        let mut picture = document.render(0, keying)?;
        clear.into_iter().for_each(|color| picture.clear_color(color));
        return Ok(picture);
    }
    if tiled::is_one(bytes) {
        return Err(Error::new("it is XML or JSON, not a picture").fix("if it is a Tiled map, import it as a map"));
    }
    if is_bdf(bytes) {
        return Err(Error::new("it is a BDF file, not a picture").fix("import it as a font"));
    }
    let mut picture = Picture::decode(bytes)?;
    if !hide.is_empty() {
        return Err(Error::new("`hide` names layers, and this picture has none").fix("remove the key"));
    }
    if keying.options.swatches {
        picture = swatches::apply(&picture)?;
    }
    if keying.options.ignore_alpha {
        picture.remove_alpha();
    }
    clear.into_iter().for_each(|color| picture.clear_color(color));
    keying.apply(&mut picture)?;
    Ok(picture)
}
