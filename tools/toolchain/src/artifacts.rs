//! What cargo says that it has built, or found to be fresh.

use std::collections::BTreeSet;
use std::env::consts::DLL_EXTENSION;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use cargo_metadata::{Artifact, BuildScript, Message, PackageId};

use crate::{OptLevel, TARGET};

/// The messages of one run of cargo.
#[derive(Debug, Default)]
pub struct Artifacts {
    crates: Vec<Artifact>,
    /// Those that ran for the console.
    scripts: Vec<BuildScript>,
}

impl Artifacts {
    /// Reads what cargo prints with `--message-format=json`.
    pub fn parse(messages: &str) -> Self {
        let mut this = Self::default();
        for message in Message::parse_stream(messages.as_bytes()).flatten() {
            match message {
                Message::CompilerArtifact(artifact) => this.crates.push(artifact),
                Message::BuildScriptExecuted(script) if is_for_console(script.out_dir.as_ref()) => {
                    this.scripts.push(script)
                }
                _ => {}
            }
        }
        this
    }

    /// The `OUT_DIR` of each build script that ran for the console.
    pub fn out_dirs(&self) -> Vec<PathBuf> {
        self.scripts.iter().map(|script| script.out_dir.clone().into()).collect()
    }

    pub(crate) fn script_of(&self, package: &PackageId) -> Option<&BuildScript> {
        self.scripts.iter().find(|script| script.package_id == *package)
    }

    /// The console's build of a library crate.
    pub fn library(&self, name: &str) -> Option<&Path> {
        let named = self.crates.iter().filter(|artifact| artifact.target.name == name);
        named.flat_map(files).find(|file| is_for_console(file) && file.extension() == Some("rlib".as_ref()))
    }

    /// The flags with which rustc finds these crates and all that they use. Each crate is given as its name in the
    /// code, and its own name.
    pub fn library_flags<'a>(&self, crates: impl IntoIterator<Item = (&'a str, &'a str)>) -> Vec<String> {
        let mut flags = Vec::new();
        for (alias, name) in crates {
            for artifact in self.crates.iter().filter(|artifact| artifact.target.name == name) {
                // Newer versions of cargo leave a library's metadata out of its `.rlib`, so rustc needs both files.
                let is_needed = |file: &&Path| match file.extension().and_then(|extension| extension.to_str()) {
                    Some("rlib" | "rmeta") => is_for_console(file),
                    extension => artifact.target.is_proc_macro() && extension == Some(DLL_EXTENSION),
                };
                flags.extend(
                    files(artifact).filter(is_needed).map(|file| format!("--extern={alias}={}", file.display())),
                );
            }
        }
        let folders: BTreeSet<&Path> = self.crates.iter().flat_map(files).filter_map(Path::parent).collect();
        flags.extend(folders.iter().map(|folder| format!("-Ldependency={}", folder.display())));
        flags
    }

    /// The IR of the selected target, if that is a program.
    pub fn program(&self) -> Option<&Path> {
        files(self.selected().ok()?).find(|file| file.extension() == Some("ll".as_ref()))
    }

    /// The selected target, which is built after all that it needs.
    pub(crate) fn selected(&self) -> Result<&Artifact> {
        self.crates.last().context("cargo built nothing")
    }

    pub(crate) fn opt_level(&self) -> Result<OptLevel> {
        OptLevel::named(&self.selected()?.profile.opt_level).context("cargo named no opt-level")
    }
}

/// A build script's libraries have the same names, but are for the host.
fn is_for_console(path: &Path) -> bool {
    let parts: Vec<_> = path.iter().collect();
    parts.windows(2).any(|pair| pair == [TARGET, "release"])
}

fn files(artifact: &Artifact) -> impl Iterator<Item = &Path> {
    artifact.filenames.iter().map(AsRef::as_ref)
}
