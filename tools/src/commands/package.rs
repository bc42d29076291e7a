//! The flags that choose a package and its features, which every command that works on a game shares.

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use mega_build::Project;

use crate::sdk;

#[derive(Args)]
#[command(next_help_heading = "Package")]
pub struct PackageChoice {
    /// The game's Cargo.toml [default: the nearest one]
    #[arg(long, value_name = "PATH")]
    manifest_path: Option<PathBuf>,
    /// The package of the workspace
    #[arg(short, long, value_name = "NAME")]
    package: Option<String>,
    /// Features to switch on, separated by commas
    #[arg(short = 'F', long, value_name = "LIST")]
    features: Vec<String>,
    /// Leave the `default` feature off
    #[arg(long)]
    no_default_features: bool,
    /// Fail rather than change Cargo.lock
    #[arg(long)]
    locked: bool,
    /// Keep cargo off the network
    #[arg(long)]
    offline: bool,
    /// Accepted for habit's sake: every build uses the release profile
    #[arg(long, hide = true)]
    release: bool,
}

impl PackageChoice {
    /// The flags that cargo takes as they are.
    pub fn cargo_args(&self) -> Vec<String> {
        let switches = [
            (self.no_default_features, "--no-default-features"),
            (self.locked, "--locked"),
            (self.offline, "--offline"),
        ];
        let switches = switches.into_iter().filter(|&(on, _)| on).map(|(_, flag)| flag.to_owned());
        self.features.iter().map(|list| format!("--features={list}")).chain(switches).collect()
    }

    pub fn open(&self) -> Result<Project> {
        let manifest_path = mega_build::locate_manifest(self.manifest_path.as_deref())?;
        // Cargo cannot read a manifest whose path dependencies are missing.
        sdk::refresh(&manifest_path)?;
        let project = Project::open(Some(&manifest_path), self.package.as_deref())?;
        if project.manifest_path() != manifest_path {
            sdk::refresh(project.manifest_path())?;
        }
        Ok(project)
    }
}
