//! Giving each game its own saves.
//!
//! BlastEm keeps saves in a folder named after the ROM, so games with one ROM name would share them. The first such
//! game to run takes that folder. Each later one runs from a copy of its ROM that has another name.

use std::fs::{self, File};
use std::path::{self, Path, PathBuf};
use std::time::Duration;
use std::{env, io, thread};

use anyhow::{Context, Result};

const SAVE: &str = "save.sram";
/// What a folder held before any game took it. Nobody knows whose that is, so every game of its name starts from it.
const SHARED_SAVE: &str = "shared.sram";
/// Names the game whose folder it is: its manifest on one line, and its program on the next.
const OWNER: &str = "game.txt";
const LOCK: &str = "running.lock";
/// Where a ROM's header declares save RAM.
const DECLARATION: std::ops::Range<usize> = 0x1B0..0x1B2;

/// A ROM, and the saves that it runs with in a window.
#[derive(Debug)]
pub struct Cartridge {
    pub(super) rom: PathBuf,
    /// BlastEm holds this until it has written the saves.
    pub(super) lock: Option<File>,
    is_in_use: bool,
}

impl Cartridge {
    /// The cartridge of a game, which its package's `manifest` and the name of its `program` tell from all others.
    pub fn new(rom: &Path, manifest: &Path, program: &str) -> Result<Self> {
        let Some(folder) = blastem_folder() else { return Ok(Self::without_saves(rom)?) };
        Self::in_folder(&folder, rom, manifest, program)
            .with_context(|| format!("cannot keep the game's saves in {}", folder.display()))
    }

    /// For a run that keeps no saves.
    pub fn without_saves(rom: &Path) -> io::Result<Self> {
        Ok(Self { rom: path::absolute(rom)?, lock: None, is_in_use: false })
    }

    /// For a run that starts with no saves. It erases those of any ROM with the same name.
    pub fn erased(rom: &Path) -> io::Result<Self> {
        let save = blastem_folder().map(|folder| folder.join(rom.file_stem().unwrap_or_default()).join(SAVE));
        save.filter(|save| save.exists()).map_or(Ok(()), fs::remove_file)?;
        Self::without_saves(rom)
    }

    fn in_folder(root: &Path, rom: &Path, manifest: &Path, program: &str) -> io::Result<Self> {
        let (mut rom, image) = (path::absolute(rom)?, fs::read(rom)?);
        if image.get(DECLARATION) != Some(b"RA") {
            return Self::without_saves(&rom);
        }
        let stem = rom.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        let name = find_or_take(root, &stem, &format!("{}\n{program}\n", fs::canonicalize(manifest)?.display()))?;
        if name != stem {
            rom = root.join(&name).join(name + ".md");
            fs::write(&rom, image)?;
        }
        let lock = File::create(root.join(rom.file_stem().unwrap_or_default()).join(LOCK))?;
        // The last run's BlastEm may still be closing.
        let is_held = || matches!(lock.try_lock(), Err(fs::TryLockError::WouldBlock));
        let is_in_use = (0..30).all(|_| is_held().then(|| thread::sleep(Duration::from_millis(100))).is_some());
        Ok(Self { rom, lock: Some(lock), is_in_use })
    }

    /// Whether another window is running the same game. The one that closes last then decides what is saved.
    pub fn is_in_use(&self) -> bool {
        self.is_in_use
    }
}

/// Where BlastEm keeps saves, unless its settings say otherwise. Games then still get a ROM name each.
fn blastem_folder() -> Option<PathBuf> {
    let data = match cfg!(windows) {
        true => PathBuf::from(env::var_os("LOCALAPPDATA")?),
        false => env::home_dir()?.join(".local/share"),
    };
    Some(data.join("blastem"))
}

/// The name of the folder that belongs to `owner`: `stem`, `stem (2)`, or a later one.
fn find_or_take(root: &Path, stem: &str, owner: &str) -> io::Result<String> {
    fs::create_dir_all(root)?;
    let turn = File::create(root.join("cargo-mega.lock"))?;
    turn.lock()?;

    let mut owners = Vec::new();
    for entry in fs::read_dir(root)? {
        let name = entry?.file_name().to_string_lossy().into_owned();
        let number = name.strip_prefix(stem).and_then(|rest| rest.strip_prefix(" (")?.strip_suffix(')'));
        if name == stem || number.is_some_and(|digits| digits.parse::<u32>().is_ok()) {
            owners.extend(fs::read_to_string(root.join(&name).join(OWNER)).map(|owner| (name, owner)));
        }
    }
    if let Some((name, _)) = owners.iter().find(|(_, known)| known == owner) {
        return Ok(name.clone());
    }
    let (mut name, mut number) = (stem.to_owned(), 1);
    while owners.iter().any(|(taken, _)| *taken == name) || number > 1 && root.join(&name).exists() {
        number += 1;
        name = format!("{stem} ({number})");
    }

    let (folder, shared) = (root.join(&name), root.join(stem).join(SHARED_SAVE));
    fs::create_dir_all(&folder)?;
    // A game whose manifest has gone may be this one, moved. Its saves are copied, in case it is not.
    let has_gone = |(_, known): &&(String, String)| {
        let (manifest, program) = known.split_once('\n').unwrap_or_default();
        !Path::new(manifest).exists() && owner.ends_with(&format!("\n{program}"))
    };
    let left = owners.iter().filter(has_gone).map(|(name, _)| root.join(name).join(SAVE));
    let latest = left.filter_map(|save| Some((save.metadata().ok()?.modified().ok()?, save))).max();
    let (from, to) = match number {
        1 => (folder.join(SAVE), shared),
        _ => (latest.map_or(shared, |(_, save)| save), folder.join(SAVE)),
    };
    if from.exists() {
        fs::copy(from, to)?;
    }
    fs::write(folder.join(OWNER), owner)?;
    Ok(name)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn games_of_one_name_each_start_from_what_was_there_and_then_keep_their_own() {
        let home = tempfile::tempdir().unwrap();
        let (root, rom) = (home.path().join("blastem"), home.path().join("game.md"));
        fs::write(&rom, [&[0; 0x1B0][..], b"RA"].concat()).unwrap();
        fs::create_dir_all(root.join("game")).unwrap();
        fs::write(root.join("game/save.sram"), "old").unwrap();
        // Stands for BlastEm: it adds the game's letter to the save that the ROM's name leads to.
        let play = |letter: &str| {
            let manifest = home.path().join(letter);
            fs::write(&manifest, "").unwrap();
            let cartridge = Cartridge::in_folder(&root, &rom, &manifest, "").unwrap();
            assert_eq!(fs::read(&cartridge.rom).unwrap(), fs::read(&rom).unwrap());
            let save = root.join(cartridge.rom.file_stem().unwrap()).join(SAVE);
            fs::write(&save, fs::read_to_string(&save).unwrap() + letter).unwrap();
            fs::read_to_string(save).unwrap()
        };
        assert_eq!(["A", "B", "A", "C", "B"].map(play), ["oldA", "oldB", "oldAA", "oldC", "oldBB"]);
        fs::remove_file(home.path().join("B")).unwrap();
        assert_eq!(["M", "B", "A"].map(play), ["oldBBM", "oldBBB", "oldAAA"]);
    }
}
