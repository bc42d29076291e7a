//! `cargo mega debug`.

use std::env;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use clap::Args;
use mega_debug::Purpose;
use mega_emulator::{Cartridge, Debugging};
use mega_toolchain::status;

use super::build::Build;
use super::run::{self, ConsoleChoice, Printer};
use crate::files;

const SETTING: &str = "CARGO_MEGA_GDB";
const NAMES: [&str; 4] = ["gdb-multiarch", "m68k-elf-gdb", "m68k-linux-gnu-gdb", "gdb"];

#[derive(Args)]
pub struct Debug {
    #[command(flatten)]
    console: ConsoleChoice,
    /// More for GDB, such as -ex 'break src/main.rs:20'
    #[arg(last = true, value_name = "GDB ARGS")]
    gdb_args: Vec<OsString>,
    #[command(flatten)]
    build: Build,
}

impl Debug {
    pub fn run(&self) -> Result<()> {
        let project = self.build.check_and_open()?;
        let (program, blastem) = (find_gdb()?, self.console.blastem()?);
        let (rom, _) = self.build.build(&project, Purpose::Stepping)?;
        let info = run::debug_info(&rom)?;

        let mut gdb = Command::new(&program);
        let library = mega_build::toolchain()?.rust_src().ok();
        let cargo_home = env::var_os("CARGO_HOME").map(PathBuf::from).or_else(|| Some(env::home_dir()?.join(".cargo")));
        let published = cargo_home.map(|home| home.join("registry").join("src"));
        // GDB looks in the last of these first.
        let folders = [published.as_deref(), library.as_deref().and_then(Path::parent), Some(project.workspace_root())];
        for folder in folders.into_iter().flatten().filter(|folder| folder.is_dir()) {
            gdb.arg("--directory").arg(folder);
        }
        gdb.arg("--quiet").arg("--se").arg(rom.with_extension("elf")).args(["-ex", "set language rust"]);

        let options = Debugging {
            region: self.console.region(),
            headless: self.console.is_headless(),
            crash_end: info.address_of("megadrive::crash::halt"),
            stack_overflow: info.address_of("__m68k_stack_overflow"),
        };
        status::step("Debugging", format_args!("{}; set breakpoints, then `continue`", files::shown(&rom)));
        let cartridge = match options.headless {
            true => Cartridge::without_saves(&rom)?,
            false => run::cartridge(&project, &self.build.program(), &rom)?,
        };
        let mut printer = Printer::new(&info);
        let ending = blastem.debug(
            &cartridge,
            options,
            |line| printer.line(line),
            |address| {
                gdb.arg("-ex").arg(format!("target remote {address}")).args(&self.gdb_args);
                gdb.status().with_context(|| format!("cannot run {}", program.display()))
            },
        )?;
        ensure!(ending.success(), "GDB failed ({ending})");
        Ok(())
    }
}

/// A GDB that knows the 68000.
pub fn find_gdb() -> Result<PathBuf> {
    let knows_68000 = |program: &PathBuf| {
        // An unknown architecture is an error, though not in every version's exit status.
        let args = ["--nx", "--batch", "-ex", "set architecture m68k:68000", "-ex", "show architecture"];
        let output = Command::new(program).args(args).stdin(Stdio::null()).output();
        output.is_ok_and(|output| String::from_utf8_lossy(&output.stdout).contains("m68k"))
    };
    match env::var_os(SETTING).filter(|program| !program.is_empty()).map(PathBuf::from) {
        Some(program) => {
            ensure!(knows_68000(&program), "{SETTING} is {}, which is no GDB for the 68000", program.display());
            Ok(program)
        }
        None => NAMES.into_iter().map(PathBuf::from).find(knows_68000).with_context(|| {
            format!(
                "no GDB for the 68000 is installed; install one (on Debian and Ubuntu, `sudo apt-get install \
                 gdb-multiarch`), or set {SETTING} to its path"
            )
        }),
    }
}
