//! Writing files so that a reader sees the old content or the new, never a part, and so that no input is lost.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::{fmt, process};

/// A file could not be written, and is as it was.
#[derive(Debug)]
pub struct WriteError {
    /// The file.
    pub path: PathBuf,
    /// Why not.
    pub cause: io::Error,
}

impl fmt::Display for WriteError {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "cannot write {}", self.path.display())
    }
}

impl std::error::Error for WriteError {
    fn source(&self) -> Option<&(dyn std::error::Error + 'static)> {
        Some(&self.cause)
    }
}

/// The canonical paths of the files that this process must not replace.
fn inputs() -> MutexGuard<'static, BTreeSet<PathBuf>> {
    static INPUTS: Mutex<BTreeSet<PathBuf>> = Mutex::new(BTreeSet::new());
    INPUTS.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Declares files to be inputs of this command. From then on, a write to one fails, under whatever name or link.
pub fn protect(paths: impl IntoIterator<Item = impl AsRef<Path>>) {
    inputs().extend(paths.into_iter().filter_map(|path| fs::canonicalize(path).ok()));
}

/// Replaces a file in one step, making folders as needed. A file that already holds these bytes keeps its date.
pub fn write(path: &Path, bytes: impl AsRef<[u8]>) -> Result<(), WriteError> {
    write_all(&[(path, bytes)])
}

/// Does [`write()`] on several files. If one cannot be written, none changes.
pub fn write_all(files: &[(impl AsRef<Path>, impl AsRef<[u8]>)]) -> Result<(), WriteError> {
    replace(files, false)
}

/// Does [`write()`], but first waits until the bytes are on the disk and reads them back: for saves and SD cards.
pub fn write_durably(path: &Path, bytes: impl AsRef<[u8]>) -> Result<(), WriteError> {
    replace(&[(path, bytes)], true)?;
    // Only some systems can flush a folder.
    let _ = File::open(Path::new(".").join(path).with_file_name("")).and_then(|folder| folder.sync_all());
    Ok(())
}

fn replace(files: &[(impl AsRef<Path>, impl AsRef<[u8]>)], is_durable: bool) -> Result<(), WriteError> {
    let mut staged = Vec::new();
    for (path, bytes) in files {
        let failure = move |cause| WriteError { path: path.as_ref().to_owned(), cause };
        staged.extend(Staged::write(path.as_ref(), bytes.as_ref(), is_durable).map_err(failure)?.zip(Some(failure)));
    }
    staged.iter().try_for_each(|(file, failure)| fs::rename(&file.temporary, &file.place).map_err(failure))
}

/// New content, in a file beside the one that it is to replace.
struct Staged {
    temporary: PathBuf,
    place: PathBuf,
}

impl Staged {
    /// `None` if there is nothing to change.
    fn write(path: &Path, bytes: &[u8], is_durable: bool) -> io::Result<Option<Self>> {
        static COUNT: AtomicU32 = AtomicU32::new(0);
        // Write through a link, rather than replace it.
        let place = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
        if inputs().contains(&place) {
            let cause = "it is an input, and the output would replace it; choose another name";
            return Err(io::Error::new(ErrorKind::InvalidInput, cause));
        }
        match fs::metadata(&place) {
            Ok(old) if !old.is_file() => {
                let kind = if old.is_dir() { ErrorKind::IsADirectory } else { ErrorKind::Other };
                return Err(io::Error::new(kind, "something other than a file is there"));
            }
            Ok(old) if !is_durable && old.len() == bytes.len() as u64 && fs::read(&place)? == bytes => return Ok(None),
            _ => {}
        }
        let name = place.file_name().ok_or_else(|| io::Error::other("that is not a file's name"))?.display();
        let number = COUNT.fetch_add(1, Ordering::Relaxed);
        let temporary = place.with_file_name(format!(".{name}.{}.{number}.partial", process::id()));
        let folder = place.parent().unwrap_or(Path::new(""));
        if !Path::new(".").join(folder).is_dir() {
            fs::create_dir_all(folder)?;
            // Only now can a path such as `new/../art.png` be seen to name an input.
            if place.exists() {
                return Self::write(path, bytes, is_durable);
            }
        }
        let staged = Self { temporary, place };
        let mut file = File::create(&staged.temporary)?;
        file.write_all(bytes)?;
        if is_durable {
            file.sync_all()?;
            if fs::read(&staged.temporary)? != bytes {
                return Err(io::Error::other("what was written does not read back"));
            }
        }
        Ok(Some(staged))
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
        assert_eq!(write_all(&files).unwrap_err().path, elf);
        assert_eq!(fs::read_to_string(&rom).unwrap(), "old");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 2);

        fs::remove_dir(elf).unwrap();
        write_all(&files).unwrap();
        assert_eq!(fs::read_to_string(&rom).unwrap(), "new");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 2);
    }

    #[test]
    fn an_input_is_not_replaced_under_any_name() {
        let folder = tempfile::tempdir().unwrap();
        let path = |name: &str| folder.path().join(name);
        write(&path("art/hero.png"), "art").unwrap();
        protect([path("art/hero.png")]);
        let mut names = vec!["art/hero.png", "art/../art/./hero.png", "new/../art/hero.png"];
        #[cfg(unix)]
        {
            std::os::unix::fs::symlink(path("art/hero.png"), path("link.png")).unwrap();
            names.push("link.png");
        }
        for name in names {
            assert!(write(&path(name), "preview").unwrap_err().cause.to_string().contains("an input"), "{name}");
        }
        assert_eq!(fs::read_to_string(path("art/hero.png")).unwrap(), "art");
    }
}
