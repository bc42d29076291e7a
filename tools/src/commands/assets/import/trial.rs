//! Has the packer try a manifest's text, so that only what builds is written.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow};
use mega_packer::Assets;
use tempfile::TempDir;

use super::entry::{DRAWN, Entry};
use super::picture::Picture;
use crate::files;

/// The tiles of VRAM that a scene has by default.
pub const SCENE_TILES: usize = 1440;

pub struct Trial {
    manifest: PathBuf,
    scratch: TempDir,
}

impl Trial {
    pub fn new(manifest: &Path) -> Result<Trial> {
        Ok(Trial { manifest: manifest.to_owned(), scratch: tempfile::tempdir()? })
    }

    pub fn pack(&self, text: &str) -> Result<Assets> {
        // Paths count from the manifest, so the copy lies beside it.
        let folder = self.manifest.with_file_name("");
        let copy = tempfile::Builder::new().prefix(".import").tempfile_in(&folder);
        let copy = copy.with_context(|| format!("cannot write in {}", files::shown(&folder)))?.into_temp_path();
        fs::write(&copy, text)?;
        let name = files::shown(&copy);
        mega_packer::pack(&name, self.scratch.path()).map_err(|error| {
            let (message, scratch) = (error.to_string(), self.scratch.path().to_string_lossy());
            // Notes on files that are about to vanish would not help.
            let is_lasting =
                |line: &&str| !line.starts_with("  note:") || !line.contains(&name) && !line.contains(&*scratch);
            let lines = Vec::from_iter(message.lines().filter(is_lasting));
            anyhow!(lines.join("\n").replace(&name, &files::shown(&self.manifest)))
        })
    }

    /// Compression cannot make an entry fail, and takes most of the time.
    fn pack_alone(&self, entry: &Entry) -> Result<Assets> {
        self.pack(&entry.without(&["compression"]).to_string())
    }

    /// The entry, or else the nearest to it that the packer accepts.
    pub fn settle(&self, entry: Entry) -> Result<Entry> {
        let attempt = |entry: Entry| {
            let tiles = self.pack_alone(&entry)?.video_tiles().map(|(_, tiles)| tiles).sum();
            Ok(Entry { tiles, ..entry })
        };
        let streamed_if_need_be = |entry: Entry| -> Result<Entry> {
            let plain = attempt(entry.clone());
            if entry.table != "maps" || plain.as_ref().is_ok_and(|entry| entry.tiles <= SCENE_TILES) {
                return plain;
            }
            let mut entry = entry.without(&["compression"]);
            entry.set("stream", true);
            attempt(entry).or(plain)
        };
        let mut loose = entry.without(&["keep_order", "line"]);
        let can_loosen = DRAWN.contains(&entry.table) && loose.keys.len() < entry.keys.len();
        streamed_if_need_be(entry).or_else(|error| {
            let cause = error.to_string();
            let cause = cause.lines().next().unwrap_or_default();
            loose.notes.push(format!("the packer chooses its palette entries, as it cannot keep the file's: {cause}"));
            can_loosen.then(|| streamed_if_need_be(loose).ok()).flatten().ok_or(error)
        })
    }

    /// An entry's picture as the packer sees it.
    pub fn preview(&self, entry: &Entry) -> Result<Picture> {
        let file = self.scratch.path().join("preview.png");
        let assets = self.pack_alone(entry).or_else(|_| self.pack_alone(&entry.without(&["keep_order"])))?;
        assets.write_preview(&entry.title(), &file)?;
        Picture::read(&file)
    }
}
