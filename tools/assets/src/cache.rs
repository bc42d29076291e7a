//! Results kept between builds, so that only what has changed is packed again.

use std::cell::RefCell;
use std::collections::HashSet;
use std::fs;
use std::hash::Hash;
use std::path::{Path, PathBuf};

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::files;

/// A cache that cannot be read or written only costs time, so its failures are not errors.
#[derive(Default)]
pub struct Cache {
    folder: Option<PathBuf>,
    /// Tells this build of the packer from others, whose results may differ.
    packer: u64,
    used: RefCell<HashSet<PathBuf>>,
}

impl Cache {
    pub fn open(folder: &Path) -> Cache {
        let program = std::env::current_exe().and_then(fs::metadata).map(|file| (file.len(), file.modified().ok()));
        Cache { folder: Some(folder.to_owned()), packer: files::fingerprint(&program.ok()), used: RefCell::default() }
    }

    fn path(&self, key: &impl Hash) -> Option<PathBuf> {
        let path = self.folder.as_ref()?.join(format!("{:016x}", files::fingerprint(&(self.packer, key))));
        self.used.borrow_mut().insert(path.clone());
        Some(path)
    }

    pub fn get<T: DeserializeOwned>(&self, key: &impl Hash) -> Option<T> {
        let bytes = fs::read(self.path(key)?).ok()?;
        let (body, checksum) = bytes.split_last_chunk()?;
        (files::fingerprint(&body).to_le_bytes() == *checksum).then(|| postcard::from_bytes(body).ok())?
    }

    pub fn put(&self, key: &impl Hash, value: &impl Serialize) {
        if let Some(path) = self.path(key)
            && let Ok(mut bytes) = postcard::to_allocvec(value)
        {
            bytes.extend(files::fingerprint(&bytes.as_slice()).to_le_bytes());
            let _ = files::write(&path, &bytes);
        }
    }

    /// Deletes what this build did not ask for.
    pub fn sweep(&self) {
        self.folder.iter().for_each(|folder| files::remove_others(folder, &self.used.borrow()));
    }
}
