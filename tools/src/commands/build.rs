//! `cargo mega build`.

use std::fs;
use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::{Args, ValueEnum};
use mega_build::{Built, Compiled, DebugInfo, Diagnostics, Options, Overrides, Program, Project};
use mega_debug::{Purpose, Stack};
use mega_toolchain::status;

use super::package::PackageChoice;
use crate::files;

#[derive(Args)]
pub struct Build {
    /// Where to write the ROM; the other outputs go beside it [default: target/mega/NAME.md]
    #[arg(long, value_name = "FILE.md")]
    out: Option<PathBuf>,
    /// More to write beside the ROM
    #[arg(long, value_name = "KINDS", value_delimiter = ',')]
    emit: Vec<Emit>,
    #[command(flatten)]
    package: PackageChoice,
    /// The binary to build, if the package has several
    #[arg(long, value_name = "NAME")]
    bin: Option<String>,
    /// An example to build instead
    #[arg(long, value_name = "NAME", conflicts_with = "bin")]
    example: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Emit {
    /// The 68000 code, as NAME.s
    Asm,
    /// The code generator's input, as NAME.ll
    LlvmIr,
}

impl Build {
    /// Returns the ROM's path too.
    pub fn run(&self) -> Result<(PathBuf, Built)> {
        self.build(&self.check_and_open()?, Purpose::Lookup)
    }

    pub fn check_and_open(&self) -> Result<Project> {
        self.check_out()?;
        self.package.open()
    }

    /// The second half of [`Self::run`].
    pub fn build(&self, project: &Project, purpose: Purpose) -> Result<(PathBuf, Built)> {
        self.make(project, &self.options(purpose), purpose, "")
    }

    /// Builds with one more feature. That is not the ROM to ship, so it is named `NAME.label.md`.
    pub fn build_with_feature(&self, project: &Project, feature: &str, label: &str) -> Result<(PathBuf, Built)> {
        let mut options: Options = self.options(Purpose::Lookup);
        options.cargo_args.push(format!("--features={feature}"));
        self.make(project, &options, Purpose::Lookup, &format!(".{label}"))
    }

    /// Only rustc's half of a build.
    pub fn compile<'a>(&self, project: &'a Project) -> Result<Compiled<'a>> {
        crate::self_test::ensure_passed()?;
        project.compile(&self.options(Purpose::Lookup))
    }

    fn make(&self, project: &Project, options: &Options, purpose: Purpose, suffix: &str) -> Result<(PathBuf, Built)> {
        crate::self_test::ensure_passed()?;
        let compiled = project.compile(options)?;
        let folder = project.output_dir().join(if self.example.is_some() { "examples" } else { "" });
        let rom = self.out.clone().unwrap_or_else(|| folder.join(format!("{}{suffix}.md", compiled.name)));
        // This is most wanted when the next step fails.
        if self.emit.contains(&Emit::LlvmIr) {
            files::replace_all(&[(rom.with_extension("ll"), &compiled.ir.text)])?;
        }

        let profile = project.profile_path(&options.program).ok().filter(|path| path.exists());
        let guided = profile.map_or(String::new(), |path| format!(", guided by {}", files::shown(&path)));
        status::step("Generating", format_args!("68000 code for {}{guided}", compiled.name));
        let built = compiled.finish()?;
        let mut outputs = vec![(rom.with_extension("elf"), mega_debug::elf(&built.program, &built.linked, purpose))];
        if self.emit.contains(&Emit::Asm) {
            let read = |path: &str| fs::read_to_string(project.workspace_root().join(path)).ok();
            outputs.push((rom.with_extension("s"), built.program.listing_with_source(read).into_bytes()));
        }
        outputs.push((rom.clone(), built.rom.clone()));
        files::replace_all(&outputs)?;

        Stack::of(&built.program, &built.linked).warning().into_iter().for_each(status::warning);
        let report = built.linked.size_report();
        let sizes: Vec<_> =
            report.regions.iter().map(|region| format!("{} {} bytes", region.name, region.used)).collect();
        status::step("Built", format_args!("{} ({})", files::shown(&rom), sizes.join(", ")));
        Ok((rom, built))
    }

    fn check_out(&self) -> Result<()> {
        let Some(out) = &self.out else { return Ok(()) };
        let names_folder = out.is_dir() || out.to_string_lossy().ends_with(std::path::is_separator);
        ensure!(!names_folder, "--out {} is a folder; name the ROM's file, such as game.md", out.display());
        let extension = out.extension().unwrap_or_default();
        ensure!(
            !["elf", "ll", "s"].iter().any(|other| extension.eq_ignore_ascii_case(other)),
            "--out {} would clash with a file that goes beside the ROM; end the name in .md",
            out.display()
        );
        Ok(())
    }

    pub fn program(&self) -> Program {
        match (self.bin.clone(), self.example.clone()) {
            (Some(name), _) => Program::Bin(name),
            (_, Some(name)) => Program::Example(name),
            _ => Program::Only,
        }
    }

    fn options(&self, purpose: Purpose) -> Options {
        let debug_info = if purpose == Purpose::Stepping { DebugInfo::Full } else { DebugInfo::Lines };
        let (cargo_args, overrides) = (self.package.cargo_args(), Overrides { debug_info, ..Overrides::default() });
        Options {
            program: self.program(),
            cargo_args,
            overrides,
            diagnostics: Diagnostics::Shown,
            cache_code: true,
            ..Options::default()
        }
    }
}
