//! `cargo mega assets`.

mod convert;
mod import;
mod init;
mod pack;

use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::{Args, Subcommand};
use mega_build::Project;
use mega_toolchain::status;

use super::package::PackageChoice;
use crate::files;

const MANIFEST: &str = "assets.toml";

#[derive(Args)]
#[command(args_conflicts_with_subcommands = true)]
pub struct Assets {
    #[command(subcommand)]
    action: Option<Action>,
    /// Where to write the picture of all assets [default: assets.png beside the ROM]
    #[arg(long, value_name = "FILE.png")]
    contact_sheet: Option<PathBuf>,
    #[command(flatten)]
    package: PackageChoice,
}

#[derive(Subcommand)]
enum Action {
    /// Give a game that has none an assets.toml, and the build script that packs it
    Init(PackageChoice),
    /// Import one file and show what it costs
    Convert(convert::Convert),
    /// Add the resources of an SGDK project's .res files to assets.toml
    Import(import::Import),
    /// Pack for a game's build script
    #[command(hide = true)]
    Pack(pack::Pack),
}

impl Assets {
    pub fn run(&self) -> Result<()> {
        match &self.action {
            Some(Action::Init(package)) => init::run(&package.open()?),
            Some(Action::Convert(command)) => command.run(),
            Some(Action::Import(command)) => command.run(),
            Some(Action::Pack(command)) => command.run(),
            None => self.survey(),
        }
    }

    fn survey(&self) -> Result<()> {
        let project = self.package.open()?;
        let manifest = files::shown(&manifest_of(&project)?);
        mega_files::protect(project.asset_inputs().into_iter().chain(mega_packer::inputs(manifest.as_ref())));
        let assets = mega_packer::pack(&manifest, project.output_dir())?;
        let sheet = self.contact_sheet.clone().unwrap_or_else(|| project.output_dir().join("assets.png"));
        assets.write_contact_sheet(&sheet)?;
        status::step("Wrote", files::shown(&sheet));
        report(&assets)
    }
}

fn manifest_of(project: &Project) -> Result<PathBuf> {
    let path = project.manifest_path().with_file_name(MANIFEST);
    ensure!(std::fs::exists(&path)?, "there is no {}; `cargo mega assets init` adds one", files::shown(&path));
    Ok(path)
}

fn report(assets: &mega_packer::Assets) -> Result<()> {
    assets.warnings().for_each(status::warning);
    Ok(write!(io::stdout(), "{assets}")?)
}
