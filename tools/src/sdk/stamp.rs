//! The record of which tool wrote a `mega-sdk` folder and what it wrote. Every later release must read this format.

use std::collections::BTreeMap;
use std::fmt;
use std::path::{Component, Path};

#[derive(Debug, Default, PartialEq, Eq)]
pub struct Stamp {
    pub version: String,
    checksums: BTreeMap<String, u64>,
}

impl Stamp {
    pub fn of(version: &str, files: &[(&str, &[u8])]) -> Self {
        let checksums = files.iter().map(|&(name, bytes)| (name.to_owned(), checksum(bytes))).collect();
        Self { version: version.to_owned(), checksums }
    }

    pub fn parse(text: &str) -> Option<Self> {
        let mut lines = text.trim_start_matches('\u{feff}').trim_end().lines();
        let version = lines.next()?.strip_prefix("cargo-mega ")?.to_owned();
        let entry = |line: &str| {
            let (checksum, name) = line.split_once(' ')?;
            let is_inside = Path::new(name).components().all(|part| matches!(part, Component::Normal(_)));
            is_inside.then_some((name.to_owned(), u64::from_str_radix(checksum, 16).ok()?))
        };
        Some(Self { version, checksums: lines.map(entry).collect::<Option<_>>()? })
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.checksums.keys().map(String::as_str)
    }

    /// Whether this is the content that was recorded under this name.
    pub fn lists(&self, name: &str, bytes: &[u8]) -> bool {
        self.checksums.get(name) == Some(&checksum(bytes))
    }

    pub fn is_newer_than(&self, other: &Self) -> bool {
        let numbers = |stamp: &Self| -> Vec<u64> {
            stamp.version.split(['.', '-']).map_while(|part| part.parse().ok()).collect()
        };
        numbers(self) > numbers(other)
    }
}

impl fmt::Display for Stamp {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        writeln!(formatter, "cargo-mega {}", self.version)?;
        self.checksums.iter().try_for_each(|(name, checksum)| writeln!(formatter, "{checksum:016x} {name}"))
    }
}

/// FNV-1a, without the carriage returns that version control may add.
fn checksum(bytes: &[u8]) -> u64 {
    let bytes = bytes.iter().filter(|&&byte| byte != b'\r');
    bytes.fold(0xCBF2_9CE4_8422_2325, |hash, &byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01B3))
}
