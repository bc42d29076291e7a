//! Gives each of rescomp's resource types its counterpart in the manifest.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::entry::{Entry, string, strings};
use super::paths::{self, has_extension};
use super::picture::{Picture, Rgba};
use super::res::{Resource, fault};
use super::sprite;
use super::tiled::Outline;
use super::trial::Trial;
use crate::files;

/// SGDK's fonts have a tile for each character from the space up.
const FONT_TILES: usize = 96;

pub enum Outcome {
    Entries(Vec<Entry>),
    /// The entry of the resource with this name holds it.
    PartOf(String),
    NoCounterpart(String),
}

pub struct Translator<'a> {
    resources: &'a [Resource],
    /// The manifest's folder.
    folder: &'a Path,
    trial: &'a Trial,
    /// For each Tiled map and each picture of its tilesets, the resource that brings it into the manifest.
    tiled_owners: HashMap<PathBuf, &'a Resource>,
}

fn is_map(resource: &Resource) -> bool {
    matches!(&*resource.kind, "MAP" | "TILEMAP")
}

fn no_counterpart(why: &str) -> Result<Outcome> {
    Ok(Outcome::NoCounterpart(why.into()))
}

impl<'a> Translator<'a> {
    pub fn new(resources: &'a [Resource], folder: &'a Path, trial: &'a Trial) -> Self {
        let mut tiled_owners = HashMap::new();
        let objects = resources.iter().filter(|resource| resource.kind == "OBJECTS");
        for resource in resources.iter().filter(|resource| is_map(resource)).chain(objects) {
            let Some(file) = resource.file().ok().filter(|file| has_extension(file, "tmx")) else { continue };
            let outline = Outline::read(&file).ok().filter(|_| is_map(resource)).unwrap_or_default();
            for path in outline.pictures.into_iter().chain([file]) {
                tiled_owners.entry(path).or_insert(resource);
            }
        }
        Translator { resources, folder, trial, tiled_owners }
    }

    /// An error is a fault of the line.
    pub fn translate(&self, resource: &Resource) -> Result<Outcome> {
        match &*resource.kind {
            "SPRITE" => self.drawn("sprites", resource, &resource.file()?, |entry, picture| {
                sprite::add_keys(entry, resource, picture, self.trial)
            }),
            "IMAGE" => self.drawn("images", resource, &resource.file()?, |entry, picture| {
                entry.set_compression(resource.compression(2)?);
                add_base(entry, resource, 4, picture.first_line());
                Ok(())
            }),
            "MAP" | "TILEMAP" if has_extension(&resource.file()?, "tmx") => self.tiled_map(resource),
            "MAP" => self.picture_map("maps", resource, 4),
            "TILEMAP" => self.picture_map("images", resource, 5),
            "TILESET" => self.tileset(resource),
            "OBJECTS" => self.objects(resource),
            "PALETTE" => self.palette(resource),
            "XGM" | "VGM" => Ok(self.songs(resource, &[resource.file()?])),
            "XGM2" => Ok(self.songs(resource, &tracks(resource)?)),
            "WAV" => self.sample(resource),
            "BIN" => self.binary(resource),
            "BITMAP" => self.drawn("images", resource, &resource.file()?, |entry, _| {
                if resource.compression(2)?.is_some() {
                    entry.notes.push("it is not compressed, so that a canvas can `blit` it".into());
                }
                Ok(())
            }),
            "ALIGN" | "NEAR" | "UNGROUP" => no_counterpart("the linker places data, and switches banks, by itself"),
            "PCM" => no_counterpart("raw samples do not say their rate; save them as a WAV file"),
            "TFM" => no_counterpart("there is no TFM driver; export the song as a VGM file"),
            _ if has_extensions(resource) => {
                no_counterpart("its type comes from an extension of rescomp; a [data] entry can have a `converter`")
            }
            _ => Err(fault(
                "rescomp has no such type of resource",
                "start the line with SPRITE, IMAGE, BITMAP, TILESET, TILEMAP, MAP, OBJECTS, PALETTE, XGM, XGM2, WAV \
                 or BIN",
            )),
        }
    }

    fn entry(&self, table: &'static str, resource: &Resource, file: Option<&Path>) -> Entry {
        let res_file = resource.res_file.canonicalize().unwrap_or_else(|_| resource.res_file.clone());
        let (name, origin) = (resource.name().into(), paths::relative(self.folder, &res_file));
        let mut entry = Entry { table, name, origin, file: file.map(Path::to_owned), ..Entry::default() };
        file.into_iter().for_each(|file| entry.set("file", string(&paths::relative(self.folder, file))));
        entry
    }

    /// The entry of a picture, whose colours stay in the palette entries that rescomp gives them.
    fn drawn(
        &self,
        table: &'static str,
        resource: &Resource,
        file: &Path,
        add_keys: impl FnOnce(&mut Entry, &Picture) -> Result<()>,
    ) -> Result<Outcome> {
        let (mut entry, mut picture) = (self.entry(table, resource, Some(file)), Picture::read(file)?);
        if picture.swatches().is_some() {
            entry.set("swatches", true);
            entry.set("keep_order", true);
            picture.height -= mega_packer::swatches::ROWS;
        } else if picture.palette.is_empty() {
            entry
                .notes
                .push("it has no palette, so the packer chooses its entries, and only alpha is transparent".into());
        } else {
            entry.set("keep_order", true);
        }
        // rescomp always does, but an alpha that only marks entry 0 keeps that colour out of the backdrop.
        if picture.has_alpha_past_entry_0() {
            entry.set("ignore_alpha", true);
        }
        if let Some([red, green, blue]) = picture.hidden_backdrop().filter(|_| matches!(table, "images" | "maps")) {
            entry.notes.push(format!(
                "the file has alpha, so its entry 0 does not become the backdrop\n  help: if SGDK draws it with PAL0, \
                 call `video.set_backdrop(Color::new({red}, {green}, {blue}))`"
            ));
        }
        add_keys(&mut entry, &picture)?;
        Ok(Outcome::Entries(vec![entry]))
    }

    fn picture_map(&self, table: &'static str, resource: &Resource, base: usize) -> Result<Outcome> {
        let is_its_tileset = |other: &&Resource| other.kind == "TILESET" && Some(other.name()) == resource.get(2);
        self.drawn(table, resource, &resource.file()?, |entry, picture| {
            // Here only tiles are compressed. A fault in the tileset's line is reported there.
            let tileset = self.resources.iter().find(is_its_tileset);
            entry.set_compression(tileset.and_then(|tileset| tileset.compression(2).ok()?));
            add_base(entry, resource, base, picture.first_line());
            Ok(())
        })
    }

    fn tileset(&self, resource: &Resource) -> Result<Outcome> {
        let (file, compression) = (picture_file(resource)?, resource.compression(2)?);
        let user = self.resources.iter().find(|other| is_map(other) && other.get(2) == Some(resource.name()));
        if let Some(owner) = user.or(self.tiled_owners.get(&file).copied()) {
            return Ok(Outcome::PartOf(owner.name().into()));
        }
        let keeps_all = resource.get(3).is_some_and(|word| word == "0" || word.eq_ignore_ascii_case("NONE"));
        let picture = Picture::read(&file)?;
        let is_called_font = resource.arguments[..2].iter().any(|word| word.to_lowercase().contains("font"));
        if is_called_font && picture.width * picture.height == FONT_TILES * 64 {
            return self.drawn("fonts", resource, &file, |_, _| Ok(()));
        }
        self.drawn("images", resource, &file, |entry, _| {
            entry.set_compression(compression);
            if keeps_all {
                entry.notes.push("equal tiles are stored once, so find a tile through the image's cells".into());
            }
            Ok(())
        })
    }

    /// SGDK takes one layer of a Tiled map, so the others are hidden.
    fn tiled_map(&self, resource: &Resource) -> Result<Outcome> {
        let (file, wanted) = (resource.file()?, resource.require(2, "layer", "layer")?);
        let outline = Outline::read(&file)?;
        let (own, others): (Vec<_>, Vec<_>) = outline.layers.iter().partition(|layer| layer.belongs_to(wanted));
        if own.is_empty() {
            return Err(no_layer(&file, wanted, others.iter().map(|layer| &layer.name)));
        }
        let mut entry = self.entry("maps", resource, Some(&file));
        entry.set("keep_order", true);
        if !others.is_empty() {
            entry.set("hide", strings(others.iter().map(|layer| &layer.name)));
        }
        if own.iter().any(|layer| !layer.is_visible && !layer.name.to_lowercase().contains(" prio")) {
            entry.notes.push(format!("the layer `{wanted}` is hidden in Tiled, so it is not drawn"));
        }
        entry.set_compression(resource.compression(3)?);
        add_base(&mut entry, resource, 5, 0);
        Ok(Outcome::Entries(vec![entry]))
    }

    /// Objects come with any entry of their map. If there is no other, they get one that draws nothing.
    fn objects(&self, resource: &Resource) -> Result<Outcome> {
        let (file, wanted) = (resource.file()?, resource.require(2, "layer", "layer fields")?);
        let outline = Outline::read(&file)?;
        if !outline.object_layers.iter().any(|name| name.eq_ignore_ascii_case(wanted)) {
            return Err(no_layer(&file, wanted, outline.object_layers.iter()));
        }
        if let Some(owner) = self.tiled_owners.get(&file).filter(|owner| !std::ptr::eq(**owner, resource)) {
            return Ok(Outcome::PartOf(owner.name().into()));
        }
        let mut entry = self.entry("maps", resource, Some(&file));
        entry.set("hide", strings(outline.layers.iter().map(|layer| &layer.name)));
        Ok(Outcome::Entries(vec![entry]))
    }

    /// SGDK's palette has up to four lines, and ours one. Further lines that are all one colour are only padding.
    fn palette(&self, resource: &Resource) -> Result<Outcome> {
        let file = picture_file(resource)?;
        let (colors, swatches) = if has_extension(&file, "pal") {
            (jasc_colors(&file)?, None)
        } else {
            let picture = Picture::read(&file)?;
            let swatches = picture.swatches();
            (swatches.clone().unwrap_or(picture.palette), swatches)
        };
        let lines = Vec::from_iter(colors.chunks(16).take(4));
        let is_padding = |line: usize| line > 0 && lines[line].iter().all(|color| color[..3] == lines[line][0][..3]);
        let entry = |line: usize| {
            let mut entry = self.entry("palettes", resource, swatches.is_none().then_some(&file));
            if swatches.is_some() {
                entry.set("colors", strings(lines[line].iter().map(|[r, g, b, _]| format!("#{r:02x}{g:02x}{b:02x}"))));
            } else if line > 0 {
                entry.set("first", line * 16);
            }
            if line > 0 {
                entry.name += &format!("_line_{line}");
                entry.set("line", line);
            }
            entry
        };
        Ok(Outcome::Entries((0..lines.len().clamp(1, 4)).filter(|&line| !is_padding(line)).map(entry).collect()))
    }

    /// Several tracks are numbered as `XGM2_playTrack` numbers them.
    fn songs(&self, resource: &Resource, files: &[PathBuf]) -> Outcome {
        if files.iter().any(|file| has_extension(file, "xgc")) {
            return Outcome::NoCounterpart(
                "it is compiled for SGDK's driver; name the VGM or XGM file that it was made from".into(),
            );
        }
        let entry = |(number, file): (usize, &PathBuf)| {
            let mut entry = self.entry("music", resource, Some(file));
            if files.len() > 1 {
                entry.name += &format!("_{number}");
            }
            entry
        };
        Outcome::Entries(files.iter().enumerate().map(entry).collect())
    }

    fn sample(&self, resource: &Resource) -> Result<Outcome> {
        let mut entry = self.entry("sounds", resource, Some(&resource.file()?));
        if resource.get(3) == Some("6650") {
            entry.set("half_rate", true);
        }
        Ok(Outcome::Entries(vec![entry]))
    }

    fn binary(&self, resource: &Resource) -> Result<Outcome> {
        let mut entry = self.entry("data", resource, Some(&resource.file()?));
        let [align, pad_to, fill] =
            [(2, 2), (3, 2), (4, 0)].map(|(at, usual)| resource.number(at, usual, &mut entry.notes));
        let compression = resource.compression(5)?;
        // Data is unpacked before it is used, so then its own address does not matter.
        if align > 2 && compression.is_none() {
            entry.set("align", align);
        }
        if pad_to > 2 {
            entry.set("pad_to", pad_to);
            if fill != 0 {
                entry.notes.push(format!("it is padded with zeros, not with {fill}"));
            }
        }
        entry.set_compression(compression);
        Ok(Outcome::Entries(vec![entry]))
    }
}

/// `map_base` is a cell's word. Its tile index has no use here, since the library allocates VRAM.
fn add_base(entry: &mut Entry, resource: &Resource, index: usize, first_line: u8) {
    let base = resource.number(index, 0, &mut entry.notes);
    if base & 0x8000 != 0 {
        entry.set("priority", true);
    }
    if let line @ 1.. = base >> 13 & 3 {
        entry.set("line", (line + i32::from(first_line)) % 4);
    }
}

/// The resource's file or, if that is a Tiled tileset, its picture.
fn picture_file(resource: &Resource) -> Result<PathBuf> {
    let file = resource.file()?;
    if !has_extension(&file, "tsx") {
        return Ok(file);
    }
    let missing = || fault(format_args!("the picture of {} is missing", files::shown(&file)), "locate it in Tiled");
    Outline::read(&file)?.pictures.into_iter().next().ok_or_else(missing)
}

/// Only to tell how many lines there are. The packer reads the file itself, and refuses a damaged one.
fn jasc_colors(file: &Path) -> Result<Vec<Rgba>> {
    let color = |line: &str| {
        let mut levels = line.split_whitespace().map(|word| word.parse().ok());
        Some([levels.next()??, levels.next()??, levels.next()??, 255])
    };
    Ok(encoding_rs::UTF_8.decode(&fs::read(file)?).0.lines().filter_map(color).collect())
}

/// The files of `XGM2 name file... [options]`, where a file's name may have a `*`.
fn tracks(resource: &Resource) -> Result<Vec<PathBuf>> {
    resource.require(1, "file", "")?;
    let mut files = Vec::new();
    let is_track = |&(index, word): &(usize, &String)| index == 0 || !word.starts_with('-') && word.contains('.');
    for (_, word) in resource.arguments[1..].iter().enumerate().take_while(is_track) {
        let path = paths::resolve(&resource.res_file, word);
        let pattern = path.file_name().and_then(|name| glob::Pattern::new(&name.to_str()?.to_lowercase()).ok());
        let matches = |other: &PathBuf| {
            let name = other.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
            word.contains('*') && pattern.as_ref().is_some_and(|pattern| pattern.matches(&name))
        };
        let found = Vec::from_iter(paths::list(&path.with_file_name("")).into_iter().filter(matches));
        if found.is_empty() {
            files.push(paths::find(&resource.res_file, word)?);
        }
        files.extend(found.iter().flat_map(|file| file.canonicalize()));
    }
    Ok(files)
}

/// rescomp loads the extensions that lie beside a `.res` file.
fn has_extensions(resource: &Resource) -> bool {
    paths::list(&resource.res_file.with_file_name("")).iter().any(|path| path.to_string_lossy().ends_with("_ext.jar"))
}

fn no_layer<'a>(file: &Path, wanted: &str, names: impl Iterator<Item = &'a String>) -> anyhow::Error {
    let cause = format!("{} has no such layer as `{wanted}`", files::shown(file));
    fault(cause, format_args!("name one of {}", strings(names)))
}
