//! Fingerprints the packer's source, so that nothing that another version of it has cached is used.

use std::fs;
use std::path::Path;

fn main() {
    println!("cargo::rerun-if-changed=src");
    println!("cargo::rustc-env=PACKER_FINGERPRINT={:016x}", fingerprint(Path::new("src")));
}

fn fingerprint(path: &Path) -> u64 {
    let Ok(entries) = fs::read_dir(path) else { return mega_files::fingerprint(&fs::read(path).ok()) };
    let mut paths = Vec::from_iter(entries.flatten().map(|entry| entry.path()));
    paths.sort();
    mega_files::fingerprint(&Vec::from_iter(paths.iter().map(|path| fingerprint(path))))
}
