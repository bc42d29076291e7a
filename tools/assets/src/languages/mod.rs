//! The game's text, from a file for each language. Every language must have every line, and its fonts every glyph.

mod check;
mod file;

use std::collections::BTreeMap;
use std::path::PathBuf;

use crate::assets::Drawn;
use crate::error::Result;
use crate::files::Sources;
use crate::manifest::Manifest;

pub struct Language {
    pub name: String,
    path: PathBuf,
    /// By key. The keys of a table start with its name and a dot.
    pub lines: BTreeMap<String, Line>,
}

pub struct Line {
    /// Where it is in the file.
    number: usize,
    /// One, unless it is a list.
    pub texts: Vec<String>,
    pub is_list: bool,
}

impl Language {
    /// What its text and the references to that take of ROM.
    pub fn rom_bytes(&self) -> usize {
        let bytes =
            |line: &Line| line.texts.iter().map(|text| text.len() + 8).sum::<usize>() + 8 * usize::from(line.is_list);
        self.lines.values().map(bytes).sum()
    }
}

/// In the order of the manifest, so that a language's number outlasts the addition of another.
pub fn import(manifest: &Manifest, drawn: &[Drawn], sources: &mut Sources) -> Result<Vec<Language>> {
    let mut specs = Vec::from_iter(&manifest.contents.languages);
    specs.sort_by_key(|(name, _)| name.span().start);
    let mut languages = Vec::new();
    for &(name, spec) in &specs {
        let path = manifest.resolve(&spec.file, sources);
        let lines = sources.read(&path).and_then(|bytes| file::read(&bytes));
        let lines = lines.map_err(|error| manifest.blame(name, error.in_file(&path)))?;
        let language = Language { name: name.to_string(), path, lines };
        check::glyphs(&language, spec.fonts.as_deref(), drawn).map_err(|error| manifest.blame(name, error))?;
        languages.push(language);
    }
    for (language, (name, _)) in languages.iter().zip(specs) {
        languages
            .iter()
            .try_for_each(|other| check::matches(language, other))
            .map_err(|error| manifest.blame(name, error))?;
    }
    Ok(languages)
}
