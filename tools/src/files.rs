//! Writing files so that a reader sees the old content or the new, never a part.

use std::path::{Path, PathBuf};
use std::{env, fs, process};

use anyhow::{Context, Result, ensure};

/// Writes all the files beside their places, making folders as needed, and only then moves them in.
pub fn replace_all(files: &[(PathBuf, impl AsRef<[u8]>)]) -> Result<()> {
    let failure = |path: &Path| format!("cannot write {}", path.display());
    let staged = files.iter().map(|(path, bytes)| Staged::write(path, bytes.as_ref()).with_context(|| failure(path)));
    for file in staged.collect::<Result<Vec<_>>>()? {
        fs::rename(&file.temporary, &file.place).with_context(|| failure(&file.place))?;
    }
    Ok(())
}

/// A path as short as it can be shown: relative, if it is below the current folder.
pub fn shown(path: &Path) -> String {
    let here = env::current_dir().unwrap_or_default();
    let relative = path.strip_prefix(here).ok().filter(|relative| !relative.as_os_str().is_empty());
    relative.unwrap_or(path).display().to_string()
}

struct Staged {
    temporary: PathBuf,
    place: PathBuf,
}

impl Staged {
    fn write(path: &Path, bytes: &[u8]) -> Result<Self> {
        ensure!(path.is_file() || !path.exists(), "something other than a file is there");
        // Write through a link, rather than replace it.
        let place = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
        let name = place.file_name().context("that is not a file's name")?;
        let temporary = place.with_file_name(format!(".{}.{}.partial", name.display(), process::id()));
        fs::create_dir_all(place.parent().unwrap_or(Path::new("")))?;
        let staged = Self { temporary, place };
        fs::write(&staged.temporary, bytes)?;
        Ok(staged)
    }
}

impl Drop for Staged {
    fn drop(&mut self) {
        let _ = fs::remove_file(&self.temporary);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn if_one_file_cannot_be_written_none_changes() {
        let folder = tempfile::tempdir().unwrap();
        let (rom, elf) = (folder.path().join("game.md"), folder.path().join("game.elf"));
        fs::write(&rom, "old").unwrap();
        fs::create_dir(&elf).unwrap();
        let files = [(rom.clone(), "new"), (elf.clone(), "new")];
        assert!(replace_all(&files).unwrap_err().to_string().ends_with("game.elf"));
        assert_eq!(fs::read_to_string(&rom).unwrap(), "old");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 2);

        fs::remove_dir(elf).unwrap();
        replace_all(&files).unwrap();
        assert_eq!(fs::read_to_string(&rom).unwrap(), "new");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 2);
    }
}
