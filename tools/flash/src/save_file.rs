//! The two forms in which emulators and cartridges keep save RAM in a file.

use std::path::Path;

use anyhow::{Result, bail, ensure};

use crate::{SAVE_BYTES, odd_bytes};

/// How a file holds save RAM.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    /// `.sram`: the chip's bytes, as BlastEm keeps them.
    Packed,
    /// `.srm`: as the bus shows them, on the odd bytes, as Genesis Plus GX and FlashKit's own program keep them.
    Spread,
}

impl Form {
    /// The most bytes in a file of either form.
    pub const LONGEST: usize = 2 * SAVE_BYTES;

    /// The form that a file's name stands for. Its contents could be read either way.
    pub fn of(path: &Path) -> Result<Self> {
        match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
            Some("sram") => Ok(Self::Packed),
            Some("srm") => Ok(Self::Spread),
            _ => bail!(
                "the name {} does not show the save's form. End it in .sram for BlastEm's, or in .srm for that of \
                 Genesis Plus GX and FlashKit",
                path.display()
            ),
        }
    }

    /// The file for a chip's bytes.
    pub fn write(self, bytes: &[u8]) -> Vec<u8> {
        match self {
            Self::Packed => bytes.into(),
            Self::Spread => bytes.iter().flat_map(|&byte| [0xFF, byte]).collect(),
        }
    }

    /// The chip's bytes in a file.
    pub fn read(self, file: &[u8]) -> Result<Vec<u8>> {
        let bytes = if self == Self::Packed { file.into() } else { odd_bytes(file) };
        ensure!(!bytes.is_empty(), "it is empty");
        ensure!(bytes.len() <= SAVE_BYTES, "it has over 32 KiB. If its data is on odd bytes, end its name in .srm");
        let (other, extension) = if self == Self::Packed { (odd_bytes(file), "srm") } else { (file.into(), "sram") };
        ensure!(has_mark(&bytes) || !has_mark(&other), "it is in the other form: end its name in .{extension}");
        Ok(bytes)
    }
}

/// Whether the bytes hold a save of ours, by the marks that `docs/internals/save-format.md` gives.
fn has_mark(bytes: &[u8]) -> bool {
    // The mark of `SAV2` is short, so it counts only on both copies of a slot.
    let is_sav2 = |block: usize, place: u8| match bytes.get(block * 1024..) {
        Some(&[mark, own_place, ..]) => mark >> 4 == 0xB && own_place == place,
        _ => false,
    };
    let has_both = |place: u8| {
        let (first, count) = (usize::from(place >> 4), usize::from(place & 15) + 1);
        is_sav2(2 * first, place) && is_sav2(2 * first + count, place)
    };
    bytes.chunks(1024).any(|copy| copy.starts_with(b"SAV1")) || (0..=u8::MAX).any(has_both)
}
