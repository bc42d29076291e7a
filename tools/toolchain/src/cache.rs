//! The per-user cache, whose entries are folders that appear whole or not at all.

use std::fs::{self, File, TryLockError};
use std::path::{self, Path, PathBuf};
use std::{env, io};

use anyhow::{Context, Result};

use crate::status;

const SETTING: &str = "CARGO_MEGA_CACHE";

/// The folder of the per-user cache. Deleting it is safe.
pub(crate) fn cache_dir() -> Result<PathBuf> {
    match env::var_os(SETTING).filter(|folder| !folder.is_empty()) {
        Some(folder) => Ok(path::absolute(folder)?),
        None => dirs::cache_dir()
            .map(|folder| folder.join("cargo-mega"))
            .with_context(|| format!("this user has no cache folder; set {SETTING} to one")),
    }
}

/// The entry called `name`. If it is missing, one caller runs `fill` on an empty folder while the others wait.
pub(crate) fn entry(cache: &Path, name: &str, fill: impl FnOnce(&Path) -> Result<()>) -> Result<PathBuf> {
    let entry = cache.join(name);
    if entry.is_dir() {
        return Ok(entry);
    }
    let unwritable = || format!("cannot write to {}; set {SETTING} to another folder", cache.display());
    let _lock = lock(cache, name, &format!("prepare {name}")).with_context(unwritable)?;
    if !entry.is_dir() {
        let partial = cache.join(format!("{name}.partial"));
        if partial.exists() {
            fs::remove_dir_all(&partial).with_context(unwritable)?;
        }
        fs::create_dir(&partial).with_context(unwritable)?;
        fill(&partial)?;
        fs::rename(&partial, &entry).with_context(unwritable)?;
    }
    Ok(entry)
}

/// Runs `work` unless it has already succeeded on this machine under this `name`.
pub fn once_per_machine(name: &str, work: impl FnOnce() -> Result<()>) -> Result<()> {
    entry(&cache_dir()?, name, |_| work()).map(drop)
}

/// Waits for the sole use of something in a folder, which another build may be using to do `work`. The system
/// releases the lock when its holder ends, however it ends.
pub fn lock(folder: &Path, name: &str, work: &str) -> io::Result<File> {
    fs::create_dir_all(folder)?;
    let file = File::create(folder.join(format!("{name}.lock")))?;
    match file.try_lock() {
        Ok(()) => {}
        Err(TryLockError::WouldBlock) => {
            status::step("Waiting", format_args!("for another build to {work}"));
            file.lock()?;
        }
        Err(TryLockError::Error(error)) => return Err(error),
    }
    Ok(file)
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::{AtomicU32, Ordering};
    use std::thread;
    use std::time::Duration;

    use super::*;

    #[test]
    fn one_of_many_callers_fills_an_entry_and_all_see_it_whole() {
        let cache = tempfile::tempdir().unwrap();
        let fills = AtomicU32::new(0);
        let fill = |folder: &Path| {
            fills.fetch_add(1, Ordering::Relaxed);
            thread::sleep(Duration::from_millis(50));
            Ok(fs::write(folder.join("file"), "whole")?)
        };
        thread::scope(|scope| {
            for _ in 0..8 {
                scope.spawn(|| {
                    let folder = entry(cache.path(), "item", fill).unwrap();
                    assert_eq!(fs::read_to_string(folder.join("file")).unwrap(), "whole");
                });
            }
        });
        assert_eq!(fills.into_inner(), 1);
    }

    #[test]
    fn a_failed_fill_leaves_nothing_for_the_next_caller() {
        let cache = tempfile::tempdir().unwrap();
        let failed = entry(cache.path(), "item", |folder| {
            fs::write(folder.join("half"), "")?;
            anyhow::bail!("interrupted")
        });
        assert_eq!(failed.unwrap_err().to_string(), "interrupted");
        let folder = entry(cache.path(), "item", |folder| Ok(fs::write(folder.join("whole"), "")?)).unwrap();
        assert!(folder.join("whole").exists() && !folder.join("half").exists());
    }
}
