//! The Markdown files that are checked. The build script and the tests share this.

use std::fs;
use std::path::{Path, PathBuf};

use pulldown_cmark::{Event, Options, Parser};

pub struct Page {
    /// From the root of the repository, with forward slashes.
    pub path: String,
    pub text: String,
}

impl Page {
    /// What the page is made of, each part with the number of its first line.
    pub fn events(&self) -> impl Iterator<Item = (Event<'_>, usize)> {
        let events = Parser::new_ext(&self.text, Options::ENABLE_TABLES).into_offset_iter();
        events.map(|(event, bytes)| (event, self.text[..bytes.start].matches('\n').count() + 1))
    }
}

pub fn repository() -> PathBuf {
    let package = std::env::var_os("CARGO_MANIFEST_DIR").expect("cargo sets this");
    Path::new(&package).join("../..")
}

/// The README and every page under `docs`.
pub fn all() -> Vec<Page> {
    let mut paths = vec!["README.md".to_owned()];
    let mut folders = vec!["docs".to_owned()];
    while let Some(folder) = folders.pop() {
        for entry in fs::read_dir(repository().join(&folder)).unwrap().map(Result::unwrap) {
            let path = format!("{folder}/{}", entry.file_name().display());
            if entry.path().is_dir() {
                folders.push(path);
            } else if path.ends_with(".md") {
                paths.push(path);
            }
        }
    }
    paths.sort();
    paths.into_iter().map(|path| Page { text: fs::read_to_string(repository().join(&path)).unwrap(), path }).collect()
}
