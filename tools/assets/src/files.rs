//! Reading and writing files, whichever system and editor they come from.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Component, Path, PathBuf};

use mega_files::fingerprint;
use serde::{Deserialize, Serialize};
use unicode_normalization::UnicodeNormalization;

use crate::error::{Error, Result};
use crate::limits;

/// Reads and looks for files, and remembers each answer so that a later build can tell whether any has changed.
#[derive(Default, Serialize, Deserialize)]
pub struct Sources(BTreeSet<Source>);

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
enum Source {
    File { path: PathBuf, contents: u64 },
    Name { from: PathBuf, written: String, found: PathBuf },
    Listing { folder: PathBuf, extension: String, found: Vec<PathBuf> },
}

impl Sources {
    pub fn read(&mut self, path: &Path) -> Result<Vec<u8>> {
        let bytes = read(path)?;
        self.0.insert(Source::File { path: path.to_owned(), contents: fingerprint(&bytes) });
        Ok(bytes)
    }

    /// The file that `written` means inside the file `from`. As on Windows and macOS, either slash separates folders,
    /// and a name that differs only in case or in how its accents are encoded matches if no other does.
    pub fn resolve(&mut self, from: &Path, written: &str) -> PathBuf {
        let found = resolve(from, written);
        self.0.insert(Source::Name { from: from.to_owned(), written: written.to_owned(), found: found.clone() });
        found
    }

    /// The files in a folder that have this extension, in order of name. A missing folder has none.
    pub fn files_in(&mut self, folder: &Path, extension: &str) -> Vec<PathBuf> {
        let found = files_in(folder, extension);
        self.0.insert(Source::Listing { folder: folder.to_owned(), extension: extension.into(), found: found.clone() });
        found
    }

    pub fn add(&mut self, other: &Sources) {
        self.0.extend(other.0.iter().cloned());
    }

    pub fn are_unchanged(&self) -> bool {
        self.0.iter().all(|source| match source {
            Source::File { path, contents } => read(path).is_ok_and(|bytes| fingerprint(&bytes) == *contents),
            Source::Name { from, written, found } => resolve(from, written) == *found,
            Source::Listing { folder, extension, found } => files_in(folder, extension) == *found,
        })
    }

    /// The files that were read.
    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        self.0.iter().filter_map(|source| if let Source::File { path, .. } = source { Some(&**path) } else { None })
    }

    /// The files that other files name, whether or not they were read.
    pub fn named(&self) -> impl Iterator<Item = &Path> {
        self.0.iter().filter_map(|source| if let Source::Name { found, .. } = source { Some(&**found) } else { None })
    }
}

fn files_in(folder: &Path, extension: &str) -> Vec<PathBuf> {
    let names = fs::read_dir(Path::new(".").join(folder)).into_iter().flatten().flatten().map(|it| it.file_name());
    let is_wanted = |path: &PathBuf| path.extension().is_some_and(|its| its.eq_ignore_ascii_case(extension));
    let mut found = Vec::from_iter(names.map(|name| folder.join(name)).filter(|it| is_wanted(it) && it.is_file()));
    found.sort();
    found
}

pub fn read(path: &Path) -> Result<Vec<u8>> {
    let unreadable = |error: std::io::Error| {
        Error::new(format!("it cannot be read: {error}")).fix("check the path; it counts from the file that names it")
    };
    let attempt = || {
        let metadata = fs::metadata(path).map_err(unreadable)?;
        if !metadata.is_file() {
            return Err(Error::new("it is not a file").fix("name one file, not a folder"));
        }
        limits::check("bytes", metadata.len().try_into().unwrap_or(usize::MAX), limits::FILE_BYTES)?;
        fs::read(path).map_err(unreadable)
    };
    attempt().map_err(|error| error.in_file(path))
}

fn resolve(from: &Path, written: &str) -> PathBuf {
    let mut path = from.parent().unwrap_or(Path::new("")).to_owned();
    for component in Path::new(&written.replace('\\', "/")).components() {
        let name = component.as_os_str();
        let twin = match component {
            Component::CurDir => continue,
            Component::Normal(_) if !path.join(name).exists() => only_twin(&path, &name.to_string_lossy()),
            _ => None,
        };
        path.push(twin.as_deref().unwrap_or(name));
    }
    path
}

fn only_twin(folder: &Path, name: &str) -> Option<std::ffi::OsString> {
    let folded = |name: &str| name.nfc().collect::<String>().to_lowercase();
    let wanted = folded(name);
    let entries = fs::read_dir(Path::new(".").join(folder)).ok()?.flatten();
    let mut twins = entries.map(|entry| entry.file_name()).filter(|other| folded(&other.to_string_lossy()) == wanted);
    twins.next().filter(|_| twins.next().is_none())
}

/// Decodes UTF-8, or UTF-16 with a byte order mark, and makes every line end in `\n`.
pub fn text(bytes: &[u8]) -> Result<String> {
    let (text, encoding, is_damaged) = encoding_rs::UTF_8.decode(bytes);
    if is_damaged {
        let line = line_at(text.as_bytes(), text.find(char::REPLACEMENT_CHARACTER).unwrap_or(0));
        let cause = format!("the text is not valid {}", encoding.name());
        return Err(Error::new(cause).fix("save it as UTF-8").at(format_args!("line {line}")));
    }
    Ok(text.replace("\r\n", "\n").replace('\r', "\n"))
}

/// The line, from 1, on which a byte lies.
pub fn line_at(text: &[u8], offset: usize) -> usize {
    1 + text.iter().take(offset).filter(|&&byte| byte == b'\n').count()
}

/// As [`mega_files::write`], but a device or a pipe, such as standard output, is written to.
pub fn write(path: &Path, bytes: &[u8]) -> Result<()> {
    let written = match fs::metadata(path) {
        Ok(old) if !old.is_file() => fs::write(path, bytes),
        _ => mega_files::write(path, bytes).map_err(|error| error.cause),
    };
    written.map_err(|error| Error::new(format!("it cannot be written: {error}")).in_file(path))
}

/// Unpacks a stream that must hold exactly `len` bytes, without ever making more.
pub fn inflate(stream: impl std::io::Read, len: usize) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    std::io::Read::read_to_end(&mut stream.take(len as u64 + 1), &mut bytes)
        .map_err(|error| Error::damaged(format_args!("its compressed data cannot be unpacked ({error})")))?;
    if bytes.len() != len {
        return Err(Error::damaged(format_args!("its compressed data does not hold the {len} bytes that it should")));
    }
    Ok(bytes)
}

/// Deletes the files of one of the packer's own folders that are not in `keep`. One that stays does no harm.
pub fn remove_others(folder: &Path, keep: &std::collections::HashSet<PathBuf>) {
    let paths = fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
    paths.filter(|path| !keep.contains(path)).for_each(|path| drop(fs::remove_file(path)));
}
