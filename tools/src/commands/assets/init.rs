//! `cargo mega assets init`. It adds what a new game has from the start.

use std::fs;

use anyhow::{Context, Result};
use mega_build::Project;
use mega_toolchain::status;
use toml::{Table, Value};

use super::MANIFEST;
use crate::files;

const BUILD_SCRIPT: &str = include_str!("../../../template/build.rs");
const EXAMPLES: &str = include_str!("../../../template/examples.toml");

/// Adds what is missing, and leaves alone what is there.
pub fn run(project: &Project) -> Result<()> {
    let path = project.manifest_path();
    let read = |path| fs::read_to_string(path).with_context(|| format!("cannot read {}", files::shown(path)));
    let (old, script) = (read(path)?, path.with_file_name("build.rs"));
    let mut changes = Vec::new();
    if let Some(new) = with_packer(&old).with_context(|| format!("cannot add the packer to {}", files::shown(path)))? {
        changes.push((path.to_owned(), new));
    }
    if !script.exists() {
        changes.push((script, BUILD_SCRIPT.into()));
    } else if !read(&script)?.contains("mega_assets") {
        status::warning("build.rs is already there; add `mega_assets::build();` to its `main`");
    }
    if !path.with_file_name(MANIFEST).exists() {
        changes.push((path.with_file_name(MANIFEST), EXAMPLES.into()));
    }
    if changes.is_empty() {
        status::step("Ready", "this game has its assets.toml already; list your art there");
        return Ok(());
    }
    files::replace_all(&changes)?;
    changes.iter().for_each(|(path, _)| status::step("Wrote", files::shown(path)));
    status::step("Next", "list your art in assets.toml, and put `megadrive::include_assets!();` in src/lib.rs");
    Ok(())
}

/// A Cargo.toml with the packer as a build dependency, or `None` if it is one already.
fn with_packer(text: &str) -> Result<Option<String>> {
    let manifest = Value::Table(text.parse::<Table>()?);
    let get = |keys: &[&str]| keys.iter().try_fold(&manifest, |value, key| value.get(key));
    if get(&["build-dependencies", "mega-assets"]).is_some() {
        return Ok(None);
    }
    let library = get(&["dependencies", "megadrive", "path"]).and_then(Value::as_str);
    let sdk = library.and_then(|path| path.strip_suffix("megadrive")).context(
        "it does not take `megadrive` from a folder; add `mega-assets` from the same source under [build-dependencies]",
    )?;
    let added = format!("\n[build-dependencies.mega-assets]\npath = {:?}\n", format!("{sdk}mega-assets"));
    let new = text.to_owned() + &if text.contains("\r\n") { added.replace('\n', "\r\n") } else { added };
    new.parse::<Table>()?;
    Ok(Some(new))
}
