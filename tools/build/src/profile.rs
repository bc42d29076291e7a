//! The profile that a game commits, and that its builds follow.

use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow};
use mega_codegen::{Counters, Guide, Profile};
use mega_toolchain::status;

use crate::{Built, Compiled, Program, Project};

/// A build warns once this percentage of a profile's branches are gone.
const STALE_PERCENT: u32 = 25;

impl Project {
    /// Where a program's profile is, if it has one: beside the package's manifest.
    pub fn profile_path(&self, program: &Program) -> Result<PathBuf> {
        let (flag, name) = self.select(program)?;
        let kind = if flag == "--example" { "example-" } else { "" };
        Ok(self.manifest_path().with_file_name(format!("{kind}{name}.profile")))
    }
}

/// Reads a profile's file, if there is one.
pub fn read_profile(path: &Path) -> Result<Option<Profile>> {
    let bytes = match fs::read(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
        bytes => bytes.with_context(|| format!("cannot read {}", path.display()))?,
    };
    encoding_rs::UTF_8.decode(&bytes).0.parse().map(Some).map_err(|error| {
        anyhow!(
            "{}:{error}\n  write the profile again with `cargo mega profile --save`, or delete it to build without one",
            path.display()
        )
    })
}

impl Compiled<'_> {
    /// Generates 68000 code, by the program's profile if it has one, and links it.
    pub fn finish(&self) -> Result<Built> {
        let Some(path) = &self.profile_path else { return self.finish_with(None) };
        let profile = read_profile(path)?.inspect(|_| mega_files::protect([path]));
        let (built, guided) = self.finish_guided(profile.as_ref().map_or(Guide::None, Guide::Follow))?;
        if guided.stale_percent < STALE_PERCENT {
            return Ok(built);
        }
        let warning = format!(
            "{}% of the branches in {} are no longer in the code, which is slower for that; \
             write it again with `cargo mega profile --save`",
            guided.stale_percent,
            path.display()
        );
        status::warning(&warning);
        Ok(Built { warnings: [built.warnings, vec![warning]].concat(), ..built })
    }

    /// The same by another profile, or by none.
    pub fn finish_with(&self, profile: Option<&Profile>) -> Result<Built> {
        self.finish_guided(profile.map_or(Guide::None, Guide::Follow)).map(|(built, _)| built)
    }

    /// A ROM with counters, which only the model of the console can run, and what they stand for.
    pub fn finish_with_counters(&self) -> Result<(Built, Counters)> {
        let (built, guided) = self.finish_guided(Guide::Count).context("cannot build the ROM that counts branches")?;
        Ok((built, guided.counters))
    }
}
