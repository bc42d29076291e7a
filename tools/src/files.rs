//! Writing files, and showing their paths.

use std::env;
use std::path::{Path, PathBuf};

use anyhow::Result;

/// As [`mega_files::write_all`]: atomic, and never over an input.
pub fn replace_all(files: &[(PathBuf, impl AsRef<[u8]>)]) -> Result<()> {
    Ok(mega_files::write_all(files)?)
}

/// A path as short as it can be shown: relative, if it is below the current folder.
pub fn shown(path: &Path) -> String {
    let here = env::current_dir().unwrap_or_default();
    let relative = path.strip_prefix(here).ok().filter(|relative| !relative.as_os_str().is_empty());
    relative.unwrap_or(path).display().to_string()
}
