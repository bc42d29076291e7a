//! BlastEm, the emulator that users play in.

mod gdb;
mod headless;
mod log;
mod play;
mod process;
mod saves;
#[cfg(feature = "testing")]
mod window;

use std::path::{self, Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use anyhow::{Context, Result, ensure};

use crate::Region;
pub use gdb::Debugging;
pub use headless::Headless;
pub use log::{Event, Log};
use process::Running;
pub use saves::Cartridge;
#[cfg(feature = "testing")]
pub use window::{Display, Window};

/// An installed BlastEm.
#[derive(Clone, Debug)]
pub struct BlastEm {
    program: PathBuf,
}

impl BlastEm {
    /// The environment variable that names the program.
    pub const SETTING: &str = "CARGO_MEGA_BLASTEM";

    /// BlastEm, or an error that says how to get it.
    pub fn find() -> Result<Self> {
        Self::search()?.with_context(|| {
            format!(
                "BlastEm is not installed; install it (on Debian and Ubuntu, `sudo apt-get install blastem`), \
                 or set {} to its path",
                Self::SETTING
            )
        })
    }

    /// Looks at the setting, then the path, then where packages put games. Only a wrong setting is an error.
    pub fn search() -> Result<Option<Self>> {
        if let Some(program) = env::var_os(Self::SETTING).filter(|program| !program.is_empty()) {
            let program = path::absolute(program)?;
            ensure!(program.is_file(), "{} is {}, which is not a file", Self::SETTING, program.display());
            return Ok(Some(Self { program }));
        }
        let path = env::var_os("PATH").unwrap_or_default();
        let folders = env::split_paths(&path).chain(["/usr/games", "/usr/local/games"].map(PathBuf::from));
        let mut programs = folders.map(|folder| folder.join("blastem").with_extension(env::consts::EXE_EXTENSION));
        Ok(programs.find(|program| program.is_file()).map(|program| Self { program }))
    }

    /// Where the program is.
    pub fn path(&self) -> &Path {
        &self.program
    }

    fn command(&self, region: Option<Region>) -> Command {
        let mut command = Command::new(&self.program);
        // Without this, a BlastEm whose output is redirected waits for a terminal window of its own.
        command.arg("-t");
        if let Some(region) = region {
            let letter = match region {
                Region::Japan => "J",
                Region::Americas => "U",
                Region::Europe => "E",
            };
            command.args(["-r", letter]);
        }
        command
    }

    /// A command whose settings and saves are those in `home`, so that no run depends on the user's or on another's.
    fn isolated_command(&self, region: Option<Region>, home: &Path, settings: Option<&str>) -> Result<Command> {
        if let Some(settings) = settings {
            let folder = home.join(".config/blastem");
            fs::create_dir_all(&folder)?;
            fs::write(folder.join("blastem.cfg"), settings)?;
        }
        let mut command = self.command(region);
        command.env("HOME", home).env_remove("XDG_CONFIG_HOME").env_remove("XDG_DATA_HOME");
        command.env("SDL_AUDIODRIVER", "dummy");
        Ok(command)
    }

    fn spawn(&self, command: &mut Command) -> Result<Running> {
        command.spawn().map(Running).with_context(|| format!("cannot run {}", self.program.display()))
    }
}
