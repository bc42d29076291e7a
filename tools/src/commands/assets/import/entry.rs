//! An entry of `assets.toml`, and its text.

use std::fmt::{self, Display};
use std::path::PathBuf;

/// The tables whose entries take colours and tiles, and so belong in scenes.
pub const DRAWN: [&str; 4] = ["sprites", "images", "maps", "fonts"];

#[derive(Clone, Default)]
pub struct Entry {
    pub table: &'static str,
    pub name: String,
    /// The `.res` file, as the manifest would name it.
    pub origin: String,
    /// What its `file` key names, if it has one.
    pub file: Option<PathBuf>,
    /// The values are TOML.
    pub keys: Vec<(String, String)>,
    /// How it differs from SGDK's resource.
    pub notes: Vec<String>,
    /// The tiles of VRAM that it takes, once the packer has tried it.
    pub tiles: usize,
}

impl Entry {
    pub fn title(&self) -> String {
        format!("{}.{}", self.table, self.name)
    }

    pub fn set(&mut self, key: &str, value: impl Display) {
        self.keys.push((key.into(), value.to_string()));
    }

    pub fn set_compression(&mut self, compression: Option<&str>) {
        compression.into_iter().for_each(|compression| self.set("compression", string(compression)));
    }

    pub fn without(&self, keys: &[&str]) -> Entry {
        let mut entry = self.clone();
        entry.keys.retain(|(key, _)| !keys.contains(&key.as_str()));
        entry
    }
}

impl Display for Entry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let is_bare = self.name.chars().all(|character| character.is_ascii_alphanumeric() || character == '_');
        writeln!(f, "[{}.{}]", self.table, if is_bare { self.name.clone() } else { string(&self.name) })?;
        self.keys.iter().try_for_each(|(key, value)| writeln!(f, "{key} = {value}"))
    }
}

/// A TOML string.
pub fn string(text: &str) -> String {
    let escape = |character: char| match character {
        _ if character.is_control() || matches!(character, '"' | '\\') => format!("\\u{:04x}", u32::from(character)),
        _ => character.to_string(),
    };
    format!("\"{}\"", String::from_iter(text.chars().map(escape)))
}

/// A TOML array of strings.
pub fn strings(texts: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    format!("[{}]", Vec::from_iter(texts.into_iter().map(|text| string(text.as_ref()))).join(", "))
}

/// Equal for entries that would give one constant, as `heroWalk` and `hero_walk` do.
pub fn identity(table: &str, name: &str) -> String {
    let (mut spaced, mut follows_small) = (format!("{table} "), false);
    for character in deunicode::deunicode(name).chars() {
        spaced.extend((follows_small && character.is_ascii_uppercase()).then_some(' '));
        spaced.push(if character.is_ascii_alphanumeric() { character.to_ascii_lowercase() } else { ' ' });
        follows_small = character.is_ascii_lowercase();
    }
    Vec::from_iter(spaced.split_whitespace()).join(" ")
}
