//! Packing a game's assets into a folder, from which its build script and the linker take them.

use std::collections::{BTreeSet, HashSet};
use std::fs::File;
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};

use mega_files::fingerprint;
use serde::{Deserialize, Serialize};

use crate::cache::{Cache, PACKER};
use crate::error::{Error, Result, one_line};
use crate::files::{self, Sources};
use crate::manifest::Manifest;
use crate::output::{self, Form, Module, Section};
use crate::packer::{ConverterCall, Job};

/// What to pack, and for which kind of build.
#[derive(Clone, Debug, Hash)]
pub struct Request {
    /// The game's `assets.toml`.
    pub manifest: PathBuf,
    /// Gets the module, the instructions for the build script, and the cache. Symbols are named for it.
    pub folder: PathBuf,
    /// Whether the module holds all the data, or leaves the bulk to the linker.
    pub form: Form,
    /// Where the build script has put what the game's converters made, if it has run them yet.
    pub converted: Option<PathBuf>,
}

/// The result of a [`Request`].
#[derive(Serialize, Deserialize)]
pub struct Packed {
    module: Module,
    sources: Sources,
    calls: Vec<ConverterCall>,
    warnings: Vec<String>,
}

impl Request {
    /// Packs what has changed, and brings the folder up to date. A file in it that is still right keeps its date.
    ///
    /// The instructions have any error too, so that cargo runs the build script again and the script can report it.
    pub fn run(&self) -> Result<Packed> {
        self.run_and_instruct()?
    }

    /// The same for a build script, which learns of errors in the assets from the instructions.
    pub fn answer(&self) -> Result<()> {
        self.run_and_instruct().map(drop)
    }

    /// The outer error is a failure to write the instructions.
    fn run_and_instruct(&self) -> Result<Result<Packed>> {
        let packed = self.pack().and_then(|packed| self.write_module(&packed.module).map(|()| packed));
        let mut lines = vec![format!("manifest {}", self.manifest.display())];
        match &packed {
            Ok(packed) => lines.extend(self.instructions(packed)),
            Err(error) => lines.extend(error.to_string().lines().map(|line| format!("cargo::error={line}"))),
        }
        let text = String::from_iter(lines.iter().map(|line| one_line(line) + "\n"));
        files::write(&self.folder.join("instructions"), text.as_bytes())?;
        Ok(packed)
    }

    fn pack(&self) -> Result<Packed> {
        let path = self.folder.join(if self.converted.is_some() { "packed-with-converted" } else { "packed" });
        if let Some(packed) = mega_files::cache::read(&path, &(PACKER, self)).filter(Packed::is_current) {
            return Ok(packed);
        }
        let mut sources = Sources::default();
        sources.read(&self.manifest)?;
        let (manifest, cache) = (Manifest::read(&self.manifest)?, Cache::open(&self.folder.join("cache")));
        let mut job = Job::new(&manifest, &cache, &self.folder);
        (job.sources, job.converted) = (sources, self.converted.as_deref());
        let assets = job.run()?;
        let name = self.folder.file_name().unwrap_or_default().to_string_lossy();
        let (module, warnings) = (output::module(&assets, self.form, &name)?, assets.warnings().collect());
        let packed = Packed { module, sources: job.sources, calls: job.calls, warnings };
        // Until the converters have run, it is not known what the cache holds for their output.
        if self.converted.is_some() || !packed.has_converters() {
            cache.sweep();
        }
        mega_files::cache::write(&path, &(PACKER, self), &packed);
        Ok(packed)
    }

    fn write_module(&self, module: &Module) -> Result<()> {
        let (folder, mut written) = (self.folder.join(output::DATA_FOLDER), HashSet::new());
        for (name, bytes) in &module.files {
            files::write(&folder.join(name), bytes)?;
            written.insert(folder.join(name));
        }
        // The first line identifies all that the game's code can depend on.
        let path = self.folder.join("assets.rs");
        let first_line = File::open(&path).ok().and_then(|file| BufReader::new(file).lines().next()?.ok());
        if first_line.as_deref() != module.code.lines().next() {
            files::write(&path, module.code.as_bytes())?;
        }
        files::remove_others(&folder, &written);
        Ok(())
    }

    /// The lines that `mega_assets` reads.
    fn instructions(&self, packed: &Packed) -> Vec<String> {
        let mut lines = Vec::new();
        for ConverterCall { converter, input, contents, output, note } in &packed.calls {
            // Other contents make these lines differ, and so have the converter run again.
            lines.push(format!("convert {output} {contents:016x}"));
            lines.extend([converter.clone(), input.display().to_string(), note.clone()]);
        }
        if self.form != Form::Linked {
            lines.extend(packed.warnings.iter().map(|warning| format!("cargo::warning={warning}")));
            lines.extend(self.watched(packed).iter().map(|path| format!("cargo::rerun-if-changed={}", path.display())));
        }
        lines
    }

    /// Cargo goes by dates, so it notices a file that was moved into place only by the date of its folder. A folder that
    /// holds the whole game, or that builds write to, would always seem changed.
    fn watched<'a>(&self, packed: &'a Packed) -> BTreeSet<&'a Path> {
        let own = [&self.manifest, &self.folder].map(|path| path.canonicalize().unwrap_or_default());
        let is_quiet =
            |folder: &&Path| folder.canonicalize().is_ok_and(|it| !own.iter().any(|own| own.starts_with(&it)));
        let is_converted = |path: &Path| self.converted.as_ref().is_some_and(|folder| path.starts_with(folder));
        let files = packed.inputs().filter(|path| !is_converted(path));
        files.flat_map(|file| [Some(file), file.parent().filter(is_quiet)]).flatten().collect()
    }
}

impl Packed {
    /// What the linker must add to a program that includes the module.
    pub fn sections(&self) -> &[Section] {
        &self.module.sections
    }

    /// Every file that was read.
    pub fn inputs(&self) -> impl Iterator<Item = &Path> {
        self.sources.paths()
    }

    /// Whether packing again would give the same.
    pub fn is_current(&self) -> bool {
        self.sources.are_unchanged()
    }

    /// Whether the manifest names any of the game's own converters.
    pub fn has_converters(&self) -> bool {
        !self.calls.is_empty()
    }

    /// What was changed to suit the console, a line each.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }
}

impl std::str::FromStr for Form {
    type Err = Error;

    /// Reads the word that `mega_assets` passes: `linked`, or else the target's byte order.
    fn from_str(word: &str) -> Result<Form> {
        match word {
            "linked" => Ok(Form::Linked),
            "big" | "little" => Ok(Form::Whole { is_big_endian: word == "big" }),
            _ => Err(Error::new("expected `linked`, `big` or `little`")),
        }
    }
}

/// The name under which the build script stores what a converter makes of an entry of `[data]`.
pub(crate) fn converted_name(entry: &str) -> String {
    format!("{:016x}", fingerprint(entry))
}
