//! Turns a cargo package into a Mega Drive ROM: the asset packer, rustc, the code generator, then the linker.

mod assets;
mod code_cache;
mod inputs;
mod metadata;
mod objects;
mod profile;
mod project;
mod settings;
mod sound_windows;
mod suite;

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use anyhow::{Context, Result};
pub use mega_codegen::{COUNTER_OPCODE, Counters, Profile};
use mega_codegen::{Goal, Guide, Guided, Input, Memo, ObjectNames};
use mega_link::{Linked, Objects};
use mega_toolchain::{Build, Toolchain};
pub use mega_toolchain::{DebugInfo, Diagnostics, Ir, OptLevel, Overrides};

use assets::Assets;
use code_cache::CodeCache;
pub use profile::read_profile;
pub use project::{Program, Project, locate_manifest};
pub use suite::{Suite, SuiteKind};

/// What to build, and how.
#[derive(Clone, Debug, Default)]
pub struct Options {
    /// Which of the package's programs.
    pub program: Program,
    /// More for cargo, such as `--features LIST` or `--locked`.
    pub cargo_args: Vec<String>,
    /// Changes to the release profile.
    pub overrides: Overrides,
    /// Where the compiler's messages go.
    pub diagnostics: Diagnostics,
    /// Whether the code generator checks its own work after every pass.
    pub verify: bool,
    /// Whether to cache the generated code, and generate again only the functions that have changed.
    pub cache_code: bool,
}

/// A program that rustc has finished with.
pub struct Compiled<'a> {
    /// The name of the binary or example.
    pub name: String,
    /// The whole program but its linked assets.
    pub ir: Ir,
    assets: Vec<Assets>,
    builtins: String,
    project: &'a Project,
    verify: bool,
    code_cache: Option<CodeCache>,
    profile_path: Option<PathBuf>,
}

/// A finished program.
pub struct Built {
    /// The `.md` image.
    pub rom: Vec<u8>,
    /// Its symbols and sizes.
    pub linked: Linked,
    /// Its code and data before layout.
    pub program: mega_isa::Program,
    /// What may go wrong when it runs, a sentence each. They have been shown already.
    pub warnings: Vec<String>,
}

impl Built {
    /// Its ELF, with DWARF.
    pub fn elf(&self) -> Vec<u8> {
        mega_debug::elf(&self.program, &self.linked, mega_debug::Purpose::Lookup)
    }
}

/// The machine's rustc, tuned for the code generator.
pub fn toolchain() -> Result<Toolchain> {
    Toolchain::prepare(mega_codegen::LLVM_ARGS)
}

impl Project {
    /// Builds a ROM, in memory.
    pub fn build(&self, options: &Options) -> Result<Built> {
        self.compile(options)?.finish()
    }

    /// The first half of [`Self::build`], which is rustc's.
    pub fn compile(&self, options: &Options) -> Result<Compiled<'_>> {
        let (flag, name) = self.select(&options.program)?;
        let build = self.cargo_build(&[flag, name], options);
        let toolchain = toolchain()?;
        let (ir, assets) =
            self.compile_with(build, |build| toolchain.ir(build)).with_context(|| format!("cannot build `{name}`"))?;
        let code_cache = self.output_dir().join("cache").join(format!("{}{flag}-{name}.code", self.package.name));
        let (builtins, code_cache) = (toolchain.builtins()?, CodeCache::at(code_cache).filter(|_| options.cache_code));
        let (name, verify, profile_path) = (name.to_owned(), options.verify, self.profile_path(&options.program).ok());
        let compiled = Compiled { name, ir, assets, builtins, project: self, verify, code_cache, profile_path };
        compiled.protect_inputs(&options.program);
        Ok(compiled)
    }

    /// Packs the assets, and then has cargo `compile` the code.
    fn compile_with(&self, mut build: Build, compile: impl FnOnce(&Build) -> Result<Ir>) -> Result<(Ir, Vec<Assets>)> {
        let _lock = self.lock()?;
        let packing = self.pack_assets();
        build.environment.push(packing.environment());
        let ir = compile(&build)?;
        let assets = packing.finish(&ir.artifacts)?;
        if build.diagnostics == Diagnostics::Shown {
            assets.iter().flat_map(|assets| assets.packed.warnings()).for_each(mega_toolchain::status::warning);
        }
        Ok((ir, assets))
    }

    /// Packs the assets, and returns a cargo command for the console that makes no ROM, such as `check`.
    pub fn cargo(&self, subcommand: &str) -> Result<Command> {
        let mut cargo =
            toolchain()?.cargo(subcommand, Overrides { debug_info: DebugInfo::Off, ..Overrides::default() });
        let packing = self.lock().map(|_lock| self.pack_assets())?;
        packing.show_warnings();
        cargo.envs([packing.environment()]);
        cargo.arg("--manifest-path").arg(self.manifest_path()).arg("--target-dir").arg(self.cargo_dir());
        Ok(cargo)
    }

    /// Waits for the sole use of the target folder. Cargo's own lock would not cover the packer's files.
    fn lock(&self) -> Result<fs::File> {
        mega_toolchain::lock(self.output_dir(), "build", "finish")
            .with_context(|| format!("cannot write to {}", self.output_dir().display()))
    }

    /// `selection` is the flags that choose a target.
    fn cargo_build(&self, selection: &[&str], options: &Options) -> Build {
        Build {
            manifest_path: self.manifest_path().to_owned(),
            target_dir: self.cargo_dir(),
            cargo_args: selection.iter().copied().map(String::from).chain(options.cargo_args.iter().cloned()).collect(),
            overrides: options.overrides,
            diagnostics: options.diagnostics,
            environment: Vec::new(),
        }
    }
}

impl Compiled<'_> {
    fn finish_guided(&self, guide: Guide) -> Result<(Built, Guided)> {
        let (name, settings) = (&self.name, &self.project.settings);
        let objects = self.project.objects().with_context(|| format!("cannot link `{name}`"))?;
        let names = objects.as_ref().map(Objects::names).map(|(defined, undefined)| ObjectNames { defined, undefined });
        let (mut program, guided) =
            self.code(names.as_ref(), guide).with_context(|| format!("cannot generate 68000 code for `{name}`"))?;
        self.assets.iter().for_each(|assets| assets.link(&mut program));
        let (script, failure) = match &settings.linker_script {
            Some((path, text)) => (text.as_str(), format!("cannot link `{name}` with {}", path.display())),
            None => (mega_link::SCRIPT, format!("cannot link `{name}`")),
        };
        if let Some(objects) = objects {
            objects.add_to(&mut program, script).with_context(|| failure.clone())?;
        }
        let linked = mega_link::link(&program, script).context(failure)?;
        linked.amend(&mut program);
        let mut warnings = Vec::from_iter(linked.warning(&settings.header));
        warnings.extend(sound_windows::warnings(&linked));
        warnings.iter().for_each(mega_toolchain::status::warning);
        let rom = linked.rom(&settings.header).with_context(|| format!("cannot make a ROM of `{name}`"))?;
        Ok((Built { rom, linked, program, warnings }, guided))
    }

    fn code(&self, objects: Option<&ObjectNames>, guide: Guide) -> Result<(mega_isa::Program, Guided)> {
        let input = Input { program: &self.ir.text, libraries: &[&self.builtins] };
        let goal = if self.ir.opt_level.favours_size() { Goal::Size } else { Goal::Speed };
        let options = mega_codegen::Options { goal, verify: self.verify };
        let generate = |memo: &Memo| Ok(mega_codegen::compile_guided(&input, objects, guide, &options, memo)?);
        // A program with counters is built only once, and would push the game's own out of the cache.
        let Some(cache) = self.code_cache.as_ref().filter(|_| !matches!(guide, Guide::Count)) else {
            return generate(&Memo::default());
        };
        let inputs = (input.program, input.libraries, objects, guide, self.ir.opt_level, self.verify);
        let (program, stale_percent) =
            cache.program(&inputs, |memo| generate(memo).map(|(program, guided)| (program, guided.stale_percent)))?;
        Ok((program, Guided { stale_percent, ..Guided::default() }))
    }
}
