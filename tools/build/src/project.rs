//! Finding the package and the program that the user means.

use std::path::{self, Path, PathBuf};
use std::{env, fs};

use anyhow::{Context, Result, bail, ensure};
use cargo_metadata::{Metadata, Package, TargetKind};

use crate::metadata::{self, targets};
use crate::settings::Settings;

/// One of a package's programs.
#[derive(Clone, Debug, Default)]
pub enum Program {
    /// Its only binary, or the one that `default-run` names.
    #[default]
    Only,
    /// The binary of this name.
    Bin(String),
    /// The example of this name.
    Example(String),
}

/// A cargo package whose programs run on the console.
#[derive(Debug)]
pub struct Project {
    pub(crate) package: Package,
    workspace_root: PathBuf,
    output_dir: PathBuf,
    pub(crate) settings: Settings,
    /// The name and the `assets.toml` of each package in the program that has assets.
    pub(crate) asset_manifests: Vec<(String, PathBuf)>,
}

/// The absolute path of the given manifest, or else of the nearest one at or above the current folder.
pub fn locate_manifest(given: Option<&Path>) -> Result<PathBuf> {
    if let Some(given) = given {
        ensure!(!given.is_dir(), "{} is a folder; name the Cargo.toml in it", given.display());
        ensure!(given.is_file(), "there is no manifest at {}", given.display());
        return Ok(path::absolute(given)?);
    }
    let here = env::current_dir().context("cannot read the current folder")?;
    here.ancestors().map(|folder| folder.join("Cargo.toml")).find(|manifest| manifest.is_file()).with_context(|| {
        format!("there is no Cargo.toml in {} or above it; start a game with `cargo mega new DIR`", here.display())
    })
}

impl Project {
    /// Opens the named package of a manifest's workspace, or else the manifest's own, or else the workspace's only game.
    pub fn open(manifest_path: Option<&Path>, package: Option<&str>) -> Result<Self> {
        let manifest_path = locate_manifest(manifest_path)?;
        let workspace = metadata::read_workspace(&manifest_path)?;
        let package = choose_package(&workspace, &manifest_path, package)?.clone();
        let settings = Settings::read(package.manifest_path.as_ref(), &package.name)?;
        let output_dir = workspace.target_directory.join("mega").into();
        let asset_manifests = metadata::asset_manifests(&workspace, &package);
        Ok(Self { package, workspace_root: workspace.workspace_root.into(), output_dir, settings, asset_manifests })
    }

    /// The package's `Cargo.toml`.
    pub fn manifest_path(&self) -> &Path {
        self.package.manifest_path.as_ref()
    }

    /// The folder from which the paths in panic messages and debug info start.
    pub fn workspace_root(&self) -> &Path {
        &self.workspace_root
    }

    /// The linker script that the manifest names.
    pub fn linker_script(&self) -> Option<&Path> {
        self.settings.linker_script.as_ref().map(|(path, _)| path.as_path())
    }

    /// Where ROMs go unless the user says otherwise.
    pub fn output_dir(&self) -> &Path {
        &self.output_dir
    }

    /// Cargo's target folder for console builds.
    pub fn cargo_dir(&self) -> PathBuf {
        self.output_dir.join("cargo")
    }

    /// Cargo's flag for a program, and the program's name.
    pub(crate) fn select<'a>(&'a self, program: &'a Program) -> Result<(&'static str, &'a str)> {
        let package = &self.package.name;
        let [binaries, examples] = [TargetKind::Bin, TargetKind::Example].map(|kind| targets(&self.package, kind));
        match (program, &self.package.default_run) {
            (Program::Example(name), _) => Ok(("--example", name)),
            (Program::Bin(name), _) | (Program::Only, Some(name)) => Ok(("--bin", name)),
            (Program::Only, None) => match (&binaries[..], &examples[..]) {
                ([name], _) => Ok(("--bin", name)),
                ([], []) => bail!("`{package}` has no program to build; give it a src/main.rs"),
                ([], examples) => bail!("`{package}` has no binary; choose an --example: {}", examples.join(", ")),
                (names, _) => bail!("`{package}` has several binaries; choose one with --bin: {}", names.join(", ")),
            },
        }
    }
}

fn choose_package<'a>(workspace: &'a Metadata, manifest_path: &Path, name: Option<&str>) -> Result<&'a Package> {
    let games: Vec<&Package> = workspace.packages.iter().filter(|package| metadata::is_game(package)).collect();
    let choices = match games.iter().map(|game| game.name.as_str()).collect::<Vec<_>>().join(", ") {
        names if names.is_empty() => "no package there has a binary that uses `megadrive`".to_owned(),
        names => format!("choose a game with --package: {names}"),
    };
    let place = manifest_path.display();
    if let Some(name) = name {
        let named = workspace.packages.iter().find(|package| package.name == name);
        return named.with_context(|| format!("the workspace of {place} has no package `{name}`; {choices}"));
    }
    let real_path = fs::canonicalize(manifest_path).ok();
    let own = workspace.packages.iter().find(|package| fs::canonicalize(&package.manifest_path).ok() == real_path);
    match (own, &games[..]) {
        (Some(package), _) | (None, &[package]) => Ok(package),
        (None, _) => bail!("{place} is a workspace; {choices}"),
    }
}
