use std::path::{Path, PathBuf};

use mega_files::fingerprint;
use mega_formats::Palette;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use toml::Spanned;

use crate::assets::{Assets, Data, Drawn, Heard};
use crate::cache::Cache;
use crate::color::{Color, ColorOptions, LineUse, Ramp};
use crate::compress::Blob;
use crate::error::{Error, Result, choices, quoted};
use crate::files::Sources;
use crate::import::{self, Imported, Spec};
use crate::manifest::{Compression, Contents, DataSpec, Manifest, MapSpec, Table};
use crate::pack::Body;
use crate::request::converted_name;
use crate::scenes::Cast;
use crate::sound::{self, Keys, PackedSound, Role};
use crate::{languages, limits, tiled};

/// Packs a manifest for inspection. Data that needs one of the game's converters is left out.
/// If an error has a picture that marks its place, that is written into the folder `scratch`.
pub fn pack(manifest: impl AsRef<Path>, scratch: impl AsRef<Path>) -> Result<Assets> {
    let manifest = Manifest::read(manifest.as_ref())?;
    Job::new(&manifest, &Cache::default(), scratch.as_ref()).run()
}

/// The files that packing a manifest reads, as far as can be told if it has errors.
pub fn inputs(path: &Path) -> Vec<PathBuf> {
    let mut sources = Sources::default();
    let mut paths = vec![path.to_owned()];
    let Ok(manifest) = Manifest::read(path) else { return paths };
    let contents = &manifest.contents;
    let files = (contents.palettes.values().flat_map(|spec| &spec.file))
        .chain(contents.music.values().map(|spec| &spec.file))
        .chain(contents.sounds.values().map(|spec| &spec.file))
        .chain(contents.languages.values().map(|spec| &spec.file))
        .chain(contents.data.values().map(|spec| &spec.file));
    paths.extend(files.map(|file| manifest.resolve(file, &mut sources)));
    for (_, spec) in drawn_specs(contents) {
        let common = spec.drawn().common(contents.ramp);
        let path = manifest.resolve(common.file, &mut sources);
        if let Spec::Map(MapSpec { back: Some(back), .. }) = spec {
            paths.push(manifest.resolve(&back.file, &mut sources));
        }
        // Only a Tiled map names other files.
        if let (Spec::Map(spec), Ok(bytes)) = (spec, sources.read(&path))
            && tiled::is_one(&bytes)
        {
            let _ = tiled::Map::read(&path, &bytes, spec, contents.ramp, &mut sources, &mut Vec::new());
        }
        paths.push(path);
    }
    paths.extend(sources.named().chain(sources.paths()).map(Path::to_owned));
    paths
}

/// One run of the packer over a manifest.
pub(crate) struct Job<'a> {
    manifest: &'a Manifest,
    cache: &'a Cache,
    scratch: &'a Path,
    /// The folder with what the game's converters have made.
    pub converted: Option<&'a Path>,
    /// What they have to do.
    pub calls: Vec<ConverterCall>,
    /// Every file that was read or looked for.
    pub sources: Sources,
}

/// An entry of `[data]` that the game's build script converts.
#[derive(Serialize, Deserialize)]
pub(crate) struct ConverterCall {
    pub converter: String,
    pub input: PathBuf,
    /// The input's fingerprint.
    pub contents: u64,
    /// The name of the file to write.
    pub output: String,
    /// For an error: which entry it is.
    pub note: String,
}

/// A drawn asset between the two stages.
pub(crate) struct Entry<'a> {
    pub name: &'a Spanned<String>,
    pub spec: Spec<'a>,
    /// An index into the named palettes.
    pub palette: Option<usize>,
    pub imported: Imported,
    path: PathBuf,
    ramp: Ramp,
}

pub(crate) struct NamedPalette<'a> {
    pub name: &'a Spanned<String>,
    pub colors: Vec<Color>,
    pub line: Option<u8>,
}

fn specs<'a, T>(table: &'a Table<T>, spec: fn(&'a T) -> Spec<'a>) -> Vec<(&'a Spanned<String>, Spec<'a>)> {
    table.iter().map(|(name, keys)| (name, spec(keys))).collect()
}

fn drawn_specs(contents: &Contents) -> Vec<(&Spanned<String>, Spec<'_>)> {
    let tables = [
        specs(&contents.sprites, Spec::Sprite),
        specs(&contents.images, Spec::Image),
        specs(&contents.maps, Spec::Map),
        specs(&contents.fonts, Spec::Font),
    ];
    tables.concat()
}

/// All that an import depends on, but for the contents of its files.
fn cache_key(path: &Path, spec: Spec, colors: &ColorOptions) -> (PathBuf, String) {
    (path.to_owned(), format!("{spec:?} {colors:?}"))
}

impl<'a> Job<'a> {
    pub fn new(manifest: &'a Manifest, cache: &'a Cache, scratch: &'a Path) -> Job<'a> {
        Job { manifest, cache, scratch, converted: None, calls: Vec::new(), sources: Sources::default() }
    }

    pub fn run(&mut self) -> Result<Assets> {
        let (manifest, contents) = (self.manifest, &self.manifest.contents);
        let mut assets = Assets::default();
        let palettes = self.palettes()?;
        let import = |(name, spec)| self.import(name, spec, &palettes).map_err(|error| manifest.blame(name, error));
        let entries = in_parallel(drawn_specs(contents), import)?;
        for Entry { imported, path, .. } in &entries {
            self.sources.add(&imported.sources);
            assets.warnings.extend(imported.warnings.iter().map(|warning| format!("{}: {warning}", path.display())));
        }

        let cast = Cast::new(manifest, &entries, &palettes)?;
        let lines = cast.assign_lines(&entries, &palettes)?;
        assets.drawn =
            in_parallel(entries.into_iter().zip(&lines.entries).collect(), |(it, lines)| self.drawn(it, lines))?;
        cast.share_tiles(&mut assets.drawn, &lines.families, self.cache);
        crate::clashes::settle(manifest, &mut assets)?;
        assets.scenes = cast.scenes(&assets.drawn, lines.scenes)?;
        assets.languages = languages::import(manifest, &assets.drawn, &mut self.sources)?;
        for (palette, line) in palettes.iter().zip(lines.palettes) {
            let colors = std::array::from_fn(|entry| palette.colors.get(entry).map_or(0, |color| color.word()));
            let used = u16::MAX >> (16 - palette.colors.len());
            assets.palettes.push((palette.name.to_string(), Palette { colors, used, line }));
        }
        for (name, spec) in &contents.music {
            let keys = Keys::new(Role::Music, spec.loops, spec.volume, spec.half_rate);
            let packed = self.sound(name, &spec.file, keys, &mut assets.warnings)?;
            assets.heard.push(Heard { table: "music", name: name.to_string(), packed, priority: None });
        }
        for (name, spec) in &contents.sounds {
            let keys = Keys::new(Role::Effect, spec.loops, spec.volume, spec.half_rate);
            let packed = self.sound(name, &spec.file, keys, &mut assets.warnings)?;
            let priority = Some(spec.priority.map_or(0, |priority| priority.0 as u8));
            assets.heard.push(Heard { table: "sounds", name: name.to_string(), packed, priority });
        }
        for (name, spec) in &contents.data {
            assets.data.push(self.data(name, spec).map_err(|error| manifest.blame(name, error))?);
        }
        Ok(assets)
    }

    fn drawn(&self, Entry { name, spec, imported, path, ramp, .. }: Entry, lines: &[LineUse]) -> Result<Drawn> {
        let body = Body::new(spec, imported, lines, self.cache);
        let body = body.map_err(|error| self.manifest.blame(name, error.in_file(&path)))?;
        let palettes = lines.iter().map(|line| line.palette).collect();
        let banked = match spec {
            Spec::Sprite(spec) => spec.banked,
            Spec::Image(spec) => spec.banked,
            Spec::Map(spec) => spec.banked,
            Spec::Font(_) => Some(false),
        };
        Ok(Drawn { table: spec.table(), name: name.to_string(), body, palettes, ramp, banked })
    }

    fn palettes(&mut self) -> Result<Vec<NamedPalette<'a>>> {
        let manifest = self.manifest;
        let palettes = manifest.contents.palettes.iter().map(|(name, spec)| {
            let file = spec.file.as_deref().map(|file| manifest.resolve(file, &mut self.sources));
            let colors =
                import::palette(spec, file.as_deref(), spec.ramp.unwrap_or(manifest.contents.ramp), &mut self.sources);
            let colors = colors.map_err(|error| manifest.blame(name, error))?;
            Ok(NamedPalette { name, colors, line: spec.line.map(|line| line.0 as u8) })
        });
        palettes.collect()
    }

    fn import(&self, name: &'a Spanned<String>, spec: Spec<'a>, palettes: &[NamedPalette]) -> Result<Entry<'a>> {
        let mut common = spec.drawn().common(self.manifest.contents.ramp);
        let find = |wanted: &str| {
            let names = || palettes.iter().map(|palette| palette.name.get_ref().as_str());
            let unknown = || Error::new(format!("{} is not in `[palettes]`", quoted(wanted))).fix(choices(names()));
            names().position(|name| name == wanted).ok_or_else(unknown)
        };
        let palette = common.palette.map(find).transpose()?;
        common.resolve(palette.map(|index| palettes[index].colors.clone()))?;
        let mut sources = Sources::default();
        let path = self.manifest.resolve(common.file, &mut sources);

        let key = cache_key(&path, spec, &common.colors);
        let mut imported = match self.cache.get::<Imported>(&key).filter(|imported| imported.sources.are_unchanged()) {
            Some(imported) => imported,
            None => {
                let marked = self.scratch.join(path.with_extension("marked.png").file_name().unwrap_or_default());
                let imported = import::import(spec, &path, common.hide, &common.colors);
                let imported = imported.map_err(|error| error.save_marked_picture(&marked))?;
                self.cache.put(&key, &imported);
                imported
            }
        };
        imported.sources.add(&sources);
        Ok(Entry { name, spec, palette, imported, path, ramp: common.colors.ramp })
    }

    fn sound(
        &mut self,
        name: &Spanned<String>,
        file: &str,
        keys: Keys,
        warnings: &mut Vec<String>,
    ) -> Result<PackedSound> {
        let path = self.manifest.resolve(file, &mut self.sources);
        let packed = self.sources.read(&path).and_then(|bytes| {
            let key = (keys, &bytes);
            let pack = || sound::pack(&bytes, keys).inspect(|packed| self.cache.put(&key, packed));
            self.cache.get(&key).map_or_else(pack, Ok)
        });
        let packed = packed.map_err(|error| self.manifest.blame(name, error.in_file(&path)))?;
        warnings.extend(packed.warnings.iter().map(|warning| format!("{}: {warning}", path.display())));
        Ok(packed)
    }

    fn data(&mut self, name: &Spanned<String>, spec: &DataSpec) -> Result<Data> {
        spec.check()?;
        let path = self.manifest.resolve(&spec.file, &mut self.sources);
        let (mut bytes, mut converted) = (Some(self.sources.read(&path)?), None);
        if let Some(converter) = spec.converter.clone() {
            let (input, contents, output) = (path.clone(), fingerprint(&bytes), converted_name(name.get_ref()));
            bytes = self.converted.map(|folder| self.sources.read(&folder.join(&output))).transpose()?;
            converted = Some(output.clone());
            let blamed = self.manifest.blame(name, Error::new("").in_file(&path)).to_string();
            let note = blamed.lines().last().unwrap_or_default().to_owned();
            self.calls.push(ConverterCall { converter, input, contents, output, note });
        }
        if let (Some(bytes), Some(multiple)) = (&mut bytes, spec.pad_to) {
            bytes.resize(bytes.len().next_multiple_of(multiple.0), 0);
        }
        let len = bytes.as_ref().map_or(0, Vec::len);
        limits::check("bytes", len, limits::DATA_BYTES).map_err(|error| error.in_file(&path))?;
        let blob = bytes.map(|bytes| Blob::new(&bytes, spec.compression, self.cache));
        let is_compressed = !matches!(spec.compression, Compression::None);
        let align = spec.align.map_or(2, |align| align.0);
        Ok(Data { name: name.to_string(), blob, converted, is_compressed, align, banked: spec.banked })
    }
}

/// Every item is finished before any error is looked at, so that the one reported is the same on every machine.
fn in_parallel<T: Send, R: Send>(items: Vec<T>, work: impl Fn(T) -> Result<R> + Send + Sync) -> Result<Vec<R>> {
    items.into_par_iter().with_max_len(1).map(work).collect::<Vec<_>>().into_iter().collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::picture::Canvas;

    #[test]
    fn only_what_has_changed_is_imported_again() {
        let folder = tempfile::tempdir().unwrap();
        let path = |name: &str| folder.path().join(name);
        let paint = |name: &str, red: u8| Canvas::from_fn(8, 8, |_, _| [red, 0, 0, 255]).save(&path(name)).unwrap();
        // A warning planted in every cached import shows which of them are used again.
        let reused = |keys: &str| {
            std::fs::write(path("assets.toml"), format!("images.a.file = 'a.png'\nimages.b.file = 'b.png'\n{keys}"))
                .unwrap();
            let (manifest, cache) = (Manifest::read(&path("assets.toml")).unwrap(), Cache::open(&path("cache")));
            let assets = Job::new(&manifest, &cache, folder.path()).run().unwrap();
            for (name, spec) in specs(&manifest.contents.images, Spec::Image) {
                let common = spec.drawn().common(Ramp::default());
                let key = cache_key(&path(&format!("{name}.png")), spec, &common.colors);
                cache.put(&key, &Imported { warnings: vec![name.to_string()], ..cache.get(&key).unwrap() });
            }
            assets.warnings().filter_map(|warning| warning.chars().last()).collect::<String>()
        };
        paint("a.png", 255);
        paint("b.png", 128);
        assert_eq!([reused(""), reused("")], ["", "ab"]);
        paint("a.png", 64);
        assert_eq!([reused(""), reused("images.b.priority = true")], ["b", "a"]);
    }
}
