//! `cargo mega assets pack`, which only the crate `mega-assets` calls, from a game's build script.

use std::env;
use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::Args;
use mega_packer::{Form, Request};

use crate::sdk;

/// Every release must read the first two arguments, so that it can say that it does not match.
#[derive(Args)]
pub struct Pack {
    /// The version of the caller
    caller_version: String,
    /// Its folder
    caller: PathBuf,
    form: Form,
    manifest: PathBuf,
    folder: PathBuf,
    converted: Option<PathBuf>,
}

impl Pack {
    pub fn run(&self) -> Result<()> {
        let (theirs, ours) = (&self.caller_version, env!("CARGO_PKG_VERSION"));
        // A linked build was started by this tool, which has already seen to the game's library.
        if self.form != Form::Linked {
            ensure!(
                theirs == ours && !self.caller.parent().is_some_and(sdk::is_from_another_tool),
                "the installed cargo-mega ({ours}) is not the one that this game's library came from ({theirs})\n  \
                 help: run `cargo mega check` to update the game's {} folder, or install the other with \
                 `cargo install --locked cargo-mega@{theirs}`",
                sdk::FOLDER
            );
            println!("cargo::rerun-if-changed={}", env::current_exe()?.display());
        }
        let (manifest, folder, converted) = (self.manifest.clone(), self.folder.clone(), self.converted.clone());
        Ok(Request { manifest, folder, form: self.form, converted }.answer()?)
    }
}
