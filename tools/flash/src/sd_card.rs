//! Copying a ROM to a mounted card.

use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, ensure};
use mega_files::WriteError;

use crate::card_name;

/// Refuses a folder that is not there, or that belongs to an EverDrive's own system.
pub fn check_folder(folder: &Path) -> Result<()> {
    let shown = folder.display();
    ensure!(folder.is_dir(), "{shown} is not a folder. Check that the card is mounted, and name a folder on it");
    let is_system = |place: &Path| place.file_name().is_some_and(|name| name == "MEGA") && !is_mount_point(place);
    ensure!(
        !fs::canonicalize(folder).is_ok_and(|folder| folder.ancestors().any(is_system)),
        "{shown} is in MEGA, which holds the EverDrive's own system. Name another folder"
    );
    Ok(())
}

/// A card may be labelled MEGA.
#[cfg(unix)]
fn is_mount_point(folder: &Path) -> bool {
    use std::os::unix::fs::MetadataExt;
    let device = |path: &Path| fs::metadata(path).map(|metadata| metadata.dev()).ok();
    device(folder) != device(&folder.join(".."))
}

#[cfg(not(unix))]
fn is_mount_point(_folder: &Path) -> bool {
    false
}

/// Puts a ROM into `folder` and returns its path. Any file of that name stays until the new one has been compared.
pub fn copy(folder: &Path, name: &str, rom: &[u8]) -> Result<PathBuf> {
    check_folder(folder)?;
    let place = folder.join(card_name(name));
    mega_files::write_durably(&place, rom).map_err(|WriteError { cause: error, .. }| {
        let fix = match error.kind() {
            ErrorKind::StorageFull | ErrorKind::QuotaExceeded => {
                format!("Free {} KiB on the card", rom.len().div_ceil(1024))
            }
            ErrorKind::ReadOnlyFilesystem => "Unlock the card with the switch on its side, and mount it again".into(),
            ErrorKind::PermissionDenied => "Mount the card so that you may write to it".into(),
            ErrorKind::IsADirectory => "Move the folder of that name away".into(),
            ErrorKind::InvalidInput => "The ROM is on the card already".into(),
            _ => "Check the card and its reader".into(),
        };
        anyhow!("cannot write {}: {error}. {fix}", place.display())
    })?;
    Ok(place)
}
