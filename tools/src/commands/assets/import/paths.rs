//! Finds `.res` files and the files that they name, most of which were written on Windows.

use std::fs;
use std::path::{Component, Path, PathBuf};

use anyhow::{Context, Result};

use super::res::fault;
use crate::files;

/// The `.res` files at or under a path, in order of name.
pub fn res_files(path: &Path) -> Result<Vec<PathBuf>> {
    let mut found = Vec::new();
    if path.is_dir() {
        search(path, &mut found)?;
    } else if path.is_file() {
        found.push(path.to_owned());
    }
    if found.is_empty() {
        let cause = format!("there is no .res file at or under {}", files::shown(path));
        return Err(fault(cause, "name an SGDK project's folder, or one of its .res files"));
    }
    found.sort();
    Ok(found)
}

fn search(folder: &Path, found: &mut Vec<PathBuf>) -> Result<()> {
    for item in fs::read_dir(folder).with_context(|| format!("cannot read {}", files::shown(folder)))? {
        let item = item?;
        let (path, name) = (item.path(), item.file_name());
        if name.as_encoded_bytes().starts_with(b".") || name == "target" {
            continue;
        }
        // Links to folders are not followed, since they may form a loop.
        if item.file_type()?.is_dir() {
            search(&path, found)?;
        } else if has_extension(&path, "res") && path.is_file() {
            found.push(path);
        }
    }
    Ok(())
}

pub fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|its| its.eq_ignore_ascii_case(extension))
}

/// The files and folders in a folder, in order of name.
pub fn list(folder: &Path) -> Vec<PathBuf> {
    let items = fs::read_dir(Path::new(".").join(folder)).into_iter().flatten().flatten();
    let mut paths = Vec::from_iter(items.map(|item| folder.join(item.file_name())));
    paths.sort();
    paths
}

/// What `written` means inside the file `from`, with either slash and in any case.
pub fn resolve(from: &Path, written: &str) -> PathBuf {
    let step = |path: PathBuf, part: Component| {
        let (exact, wanted) = (path.join(part), part.as_os_str().to_string_lossy().to_lowercase());
        if exact.exists() {
            return exact;
        }
        let is_twin =
            |other: &PathBuf| other.file_name().is_some_and(|it| it.to_string_lossy().to_lowercase() == wanted);
        let twins = Vec::from_iter(list(&path).into_iter().filter(is_twin));
        <[PathBuf; 1]>::try_from(twins).map_or(exact, |[twin]| twin)
    };
    Path::new(&written.replace('\\', "/")).components().fold(from.with_file_name(""), step)
}

/// As [`resolve`], for a file that must exist. Equal files get equal paths.
pub fn find(from: &Path, written: &str) -> Result<PathBuf> {
    let path = resolve(from, written);
    let fix = "check the path: it counts from the file that names it, and needs quotes if it has spaces";
    let found = path.canonicalize().ok().filter(|path| path.is_file());
    found.ok_or_else(|| fault(format_args!("there is no file {}", files::shown(&path)), fix))
}

/// The way from a folder to a file, both canonical, with forward slashes.
pub fn relative(folder: &Path, file: &Path) -> String {
    let common = folder.components().zip(file.components()).take_while(|(a, b)| a == b).count();
    if common == 0 {
        // It is on another drive.
        return file.to_string_lossy().trim_start_matches(r"\\?\").replace('\\', "/");
    }
    let ups = folder.components().skip(common).map(|_| "..".into());
    Vec::from_iter(ups.chain(file.components().skip(common).map(|part| part.as_os_str().to_string_lossy()))).join("/")
}
