//! Results cached between builds. A cache that cannot be read or written only costs time, so neither is an error.

use std::fs;
use std::hash::Hash;
use std::path::Path;

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::fingerprint;

/// Covers the key too, so that a file for another key is no different from a damaged one.
fn checksum(key: &impl Hash, body: &[u8]) -> [u8; 8] {
    fingerprint(&(key, body)).to_le_bytes()
}

/// The value that was last written, if that was with this key.
pub fn read<T: DeserializeOwned>(path: &Path, key: &impl Hash) -> Option<T> {
    let bytes = fs::read(path).ok()?;
    let (body, found) = bytes.split_last_chunk()?;
    (checksum(key, body) == *found).then(|| postcard::from_bytes(body).ok())?
}

/// Stores a value. The key stands for all that the value was made from.
pub fn write(path: &Path, key: &impl Hash, value: &impl Serialize) {
    if let Ok(mut bytes) = postcard::to_allocvec(value) {
        bytes.extend(checksum(key, &bytes));
        let _ = crate::write(path, bytes);
    }
}
