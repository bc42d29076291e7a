//! The game's `assets.toml`: what it has already, and how to add to it without changing a byte of that.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::{env, fs};

use anyhow::{Context, Result, ensure};
use encoding_rs::{UTF_8, UTF_16BE, UTF_16LE};
use toml::{Table, Value};

use super::entry::{DRAWN, identity};
use super::paths;
use crate::files;

pub struct Manifest {
    path: PathBuf,
    bytes: Vec<u8>,
    pub text: String,
    contents: Table,
}

impl Manifest {
    pub fn read(path: PathBuf) -> Result<Manifest> {
        let unreadable = || format!("cannot read {}", files::shown(&path));
        let bytes = fs::read(&path).with_context(unreadable)?;
        let text = UTF_8.decode(&bytes).0.replace("\r\n", "\n").replace('\r', "\n");
        // The packer takes backslashes in paths, which TOML does not.
        let strict = text.replace("\\\\", "/").replace("\\\"", "'").replace('\\', "/");
        let contents = match strict.parse::<Table>() {
            Ok(contents) => contents,
            Err(error) => {
                mega_packer::pack(files::shown(&path), env::temp_dir())?;
                text.parse().map_err(|_| error).with_context(unreadable)?
            }
        };
        let path = path.with_file_name("").canonicalize()?.join(super::super::MANIFEST);
        Ok(Manifest { path, bytes, text, contents })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn folder(&self) -> &Path {
        self.path.parent().unwrap_or(&self.path)
    }

    fn entries(&self, table: &str) -> impl Iterator<Item = (&String, &Value)> {
        self.contents.get(table).and_then(Value::as_table).into_iter().flatten()
    }

    /// The file of each entry and scene, by its [`identity`].
    pub fn files(&self) -> HashMap<String, Option<PathBuf>> {
        let file = |keys: &Value| paths::find(&self.path, keys.get("file")?.as_str()?).ok();
        let of_table = |table| self.entries(table).map(move |(name, keys)| (identity(table, name), file(keys)));
        self.contents.keys().map(String::as_str).flat_map(of_table).collect()
    }

    pub fn has_shared_assets(&self) -> bool {
        self.entries("shared").next().is_some()
    }

    /// The table and name of each drawn asset that neither a scene nor `[shared]` lists.
    pub fn unlisted(&self) -> Vec<(&'static str, &str)> {
        let is_listed = |table: &str, name: &str| {
            let scenes = self.entries("scenes").map(|(_, scene)| scene).chain(self.contents.get("shared"));
            scenes.filter_map(|scene| scene.get(table)?.as_array()).flatten().any(|it| it.as_str() == Some(name))
        };
        let all = DRAWN.into_iter().flat_map(|table| self.entries(table).map(move |(name, _)| (table, name.as_str())));
        all.filter(|(table, name)| !is_listed(table, name)).collect()
    }

    /// Adds lines at the end, in the file's own encoding and with its line endings.
    pub fn append(&self, lines: &str) -> Result<()> {
        let (old, encoding, _) = UTF_8.decode(&self.bytes);
        let ending = ["\r\n", "\r"].into_iter().find(|ending| old.contains(ending)).unwrap_or("\n");
        let gap = if old.is_empty() || old.ends_with(['\n', '\r']) { "" } else { "\n" };
        let lines = format!("{gap}{lines}").replace('\n', ending);
        let mut bytes = self.bytes.clone();
        match encoding {
            _ if encoding == UTF_16LE => bytes.extend(lines.encode_utf16().flat_map(u16::to_le_bytes)),
            _ if encoding == UTF_16BE => bytes.extend(lines.encode_utf16().flat_map(u16::to_be_bytes)),
            _ => bytes.extend(lines.bytes()),
        }
        let shown = files::shown(&self.path);
        ensure!(fs::read(&self.path)? == self.bytes, "{shown} was edited meanwhile; run the command again");
        files::replace_all(&[(self.path.clone(), bytes)])
    }
}
