//! The `mega-sdk` folder: a game's own copy of the library crates, which the tool carries and keeps up to date.
//!
//! With it a game builds under plain cargo, and the runtime always matches the code generator.

mod stamp;

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use mega_toolchain::status;

use crate::files;
use stamp::Stamp;

/// The folder's name.
pub const FOLDER: &str = "mega-sdk";

const STAMP: &str = "CHECKSUMS";

const CRATES: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/sdk.rs"));

const HOUSEKEEPING: &[(&str, &[u8])] = &[
    (".gitattributes", b"* -text linguist-vendored\n"),
    ("README.md", include_bytes!("../../template/sdk-README.md")),
    ("rustfmt.toml", b"disable_all_formatting = true\n"),
];

/// One version of the folder.
struct Sdk<'a> {
    version: &'a str,
    files: Vec<(&'a str, &'a [u8])>,
}

/// Writes the folder, or brings it up to date.
pub fn install(folder: &Path) -> Result<()> {
    Sdk::ours().install(folder)
}

/// Whether a folder is a copy of the library that another version of the tool wrote.
pub fn is_from_another_tool(folder: &Path) -> bool {
    let (ours, theirs) = (Sdk::ours(), fs::read_to_string(folder.join(STAMP)).ok());
    theirs.and_then(|text| Stamp::parse(&text)).is_some_and(|theirs| theirs != Stamp::of(ours.version, &ours.files))
}

/// One of the files of the folder's packages.
pub fn file(path: &str) -> Option<&'static [u8]> {
    CRATES.iter().find(|(other, _)| *other == path).map(|&(_, bytes)| bytes)
}

/// Whether one of the folder's packages has this name.
pub fn has_crate(name: &str) -> bool {
    CRATES.iter().any(|(path, _)| path.strip_suffix("/Cargo.toml") == Some(name))
}

/// Does [`install`] on the folder that a manifest takes `megadrive` from, if that is one of ours.
pub fn refresh(manifest_path: &Path) -> Result<()> {
    folder_of(manifest_path).map_or(Ok(()), |folder| install(&folder))
}

/// A faulty manifest gives `None`, and is left for cargo to report.
fn folder_of(manifest_path: &Path) -> Option<PathBuf> {
    let manifest: toml::Table = fs::read_to_string(manifest_path).ok()?.parse().ok()?;
    let own = manifest.get("dependencies");
    let shared = manifest.get("workspace").and_then(|workspace| workspace.get("dependencies"));
    let path = [own, shared].into_iter().find_map(|table| table?.get("megadrive")?.get("path")?.as_str())?;
    let folder = Path::new(path).parent().filter(|folder| folder.ends_with(FOLDER))?;
    Some(manifest_path.parent()?.join(folder))
}

impl Sdk<'_> {
    fn ours() -> Self {
        Sdk { version: env!("CARGO_PKG_VERSION"), files: [CRATES, HOUSEKEEPING].concat() }
    }

    fn install(&self, folder: &Path) -> Result<()> {
        let (stamp_path, place) = (folder.join(STAMP), files::shown(folder));
        let ours = Stamp::of(self.version, &self.files);
        let theirs = match fs::read_to_string(&stamp_path) {
            Ok(text) => Stamp::parse(&text)
                .with_context(|| format!("{place}/{STAMP} is damaged; delete {place} to get a fresh copy"))?,
            Err(_) => Stamp::default(),
        };
        if theirs.is_newer_than(&ours) {
            bail!("{place} is from cargo-mega {}, and this is {}; install the newer one", theirs.version, self.version);
        }
        if theirs == ours && self.files.iter().all(|(name, _)| folder.join(name).exists()) {
            return Ok(());
        }

        let on_disk = |name: &str| fs::read(folder.join(name)).ok();
        let is_edited =
            |name: &&str| on_disk(name).is_some_and(|now| !theirs.lists(name, &now) && !ours.lists(name, &now));
        if let Some(name) = theirs.names().chain(ours.names()).find(is_edited) {
            status::warning(format_args!(
                "{place} does not match this cargo-mega, and is kept because {name} in it was edited; \
                 delete the folder to get a fresh copy"
            ));
            return Ok(());
        }

        if stamp_path.exists() {
            status::step("Updating", &place);
        }
        // Unchanged files keep their dates, so that cargo does not rebuild them. The stamp goes last.
        let changed = self.files.iter().filter(|(name, bytes)| on_disk(name).as_deref() != Some(bytes));
        files::replace_all(&changed.map(|(name, bytes)| (folder.join(name), bytes)).collect::<Vec<_>>())?;
        for name in theirs.names().filter(|name| ours.names().all(|kept| kept != *name) && on_disk(name).is_some()) {
            fs::remove_file(folder.join(name)).with_context(|| format!("cannot remove {place}/{name}"))?;
            // Only empty folders go.
            Path::new(name).ancestors().skip(1).for_each(|parent| drop(fs::remove_dir(folder.join(parent))));
        }
        files::replace_all(&[(stamp_path, ours.to_string())])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn old() -> Sdk<'static> {
        Sdk { version: "0.9.0", files: vec![("a/kept.rs", b"one\n"), ("a/changed.rs", b"old\n"), ("gone.rs", b"x")] }
    }

    fn new() -> Sdk<'static> {
        Sdk { version: "0.10.0", files: vec![("a/kept.rs", b"one\n"), ("a/changed.rs", b"new\n"), ("added.rs", b"y")] }
    }

    fn installed(sdk: &Sdk) -> (tempfile::TempDir, impl Fn(&str) -> Option<String> + use<>) {
        let folder = tempfile::tempdir().unwrap();
        sdk.install(folder.path()).unwrap();
        let path = folder.path().to_owned();
        (folder, move |name: &str| fs::read_to_string(path.join(name)).ok())
    }

    #[test]
    fn a_newer_tool_updates_the_folder_whatever_its_line_endings() {
        let (folder, read) = installed(&old());
        fs::write(folder.path().join("a/changed.rs"), "old\r\n").unwrap();
        fs::write(folder.path().join(STAMP), read(STAMP).unwrap().replace('\n', "\r\n")).unwrap();
        fs::write(folder.path().join("mine.txt"), "mine").unwrap();
        new().install(folder.path()).unwrap();
        let contents = ["a/changed.rs", "added.rs", "gone.rs", "mine.txt"].map(read);
        assert_eq!(contents.each_ref().map(Option::as_deref), [Some("new\n"), Some("y"), None, Some("mine")]);
    }

    #[test]
    fn an_edited_folder_is_left_alone() {
        let (folder, read) = installed(&old());
        fs::write(folder.path().join("a/kept.rs"), "edited").unwrap();
        new().install(folder.path()).unwrap();
        assert_eq!(["a/kept.rs", "a/changed.rs"].map(|name| read(name).unwrap()), ["edited", "old\n"]);
    }

    #[test]
    fn a_missing_file_comes_back() {
        let (folder, read) = installed(&new());
        fs::remove_dir_all(folder.path().join("a")).unwrap();
        new().install(folder.path()).unwrap();
        assert_eq!(read("a/kept.rs").unwrap(), "one\n");
    }

    #[test]
    fn an_older_tool_refuses() {
        let (folder, _) = installed(&new());
        let error = old().install(folder.path()).unwrap_err().to_string();
        assert!(error.contains("from cargo-mega 0.10.0, and this is 0.9.0"), "{error}");
    }

    #[test]
    fn a_stamp_cannot_name_files_outside_the_folder() {
        let (folder, read) = installed(&old());
        fs::write(folder.path().join(STAMP), read(STAMP).unwrap().replace("gone.rs", "../src/main.rs")).unwrap();
        assert!(new().install(folder.path()).unwrap_err().to_string().contains("is damaged"));
    }
}
