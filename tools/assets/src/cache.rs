//! Results cached between builds, so that only what has changed is packed again.

use std::collections::HashSet;
use std::hash::Hash;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use mega_files::fingerprint;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::files;

/// Tells this version of the packer from others, whose results may differ.
pub const PACKER: &str = env!("PACKER_FINGERPRINT");

/// A folder with a file for each result. The default caches nothing.
#[derive(Default)]
pub struct Cache {
    folder: Option<PathBuf>,
    used: Mutex<HashSet<PathBuf>>,
}

impl Cache {
    pub fn open(folder: &Path) -> Cache {
        Cache { folder: Some(folder.to_owned()), used: Mutex::default() }
    }

    fn path(&self, key: &impl Hash) -> Option<PathBuf> {
        let path = self.folder.as_ref()?.join(format!("{:016x}", fingerprint(&(PACKER, key))));
        self.used.lock().ok()?.insert(path.clone());
        Some(path)
    }

    pub fn get<T: DeserializeOwned>(&self, key: &impl Hash) -> Option<T> {
        mega_files::cache::read(&self.path(key)?, &PACKER)
    }

    pub fn put(&self, key: &impl Hash, value: &impl Serialize) {
        self.path(key).into_iter().for_each(|path| mega_files::cache::write(&path, &PACKER, value));
    }

    /// Deletes what this build did not ask for.
    pub fn sweep(self) {
        if let (Some(folder), Ok(used)) = (self.folder, self.used.into_inner()) {
            files::remove_others(&folder, &used);
        }
    }
}
