//! `cargo mega assets`.

mod convert;
mod init;

use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::{Args, Subcommand};
use mega_assets::Packer;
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
    /// Give a game an assets.toml, and the build script that packs it
    Init(PackageChoice),
    /// Import one file and show what it costs
    Convert(convert::Convert),
}

impl Assets {
    pub fn run(&self) -> Result<()> {
        match &self.action {
            Some(Action::Init(package)) => init::run(&package.open()?),
            Some(Action::Convert(command)) => command.run(),
            None => self.survey(),
        }
    }

    fn survey(&self) -> Result<()> {
        let project = self.package.open()?;
        let manifest = files::shown(&project.manifest_path().with_file_name(MANIFEST));
        ensure!(std::fs::exists(&manifest)?, "there is no {manifest}; `cargo mega assets init` adds one");
        let assets = Packer::new().pack(&manifest, project.output_dir())?;
        let sheet = self.contact_sheet.clone().unwrap_or_else(|| project.output_dir().join("assets.png"));
        assets.write_contact_sheet(&sheet)?;
        status::step("Wrote", files::shown(&sheet));
        report(&assets)
    }
}

fn report(assets: &mega_assets::Assets) -> Result<()> {
    assets.warnings().for_each(status::warning);
    Ok(write!(io::stdout(), "{assets}")?)
}
