//! What all the tools do with files: write them atomically, fingerprint their contents and cache results.

pub mod cache;
mod write;

use std::hash::{DefaultHasher, Hash, Hasher};

pub use write::{WriteError, protect, write, write_all, write_durably};

/// A hash that tells whether a value has changed. It may differ between builds of the tool, so only caches store it.
pub fn fingerprint(value: &(impl Hash + ?Sized)) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}
