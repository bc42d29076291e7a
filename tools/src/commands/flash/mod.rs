//! `cargo mega flash`.

mod meter;
mod port;

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use clap::Args;
use mega_flash::eprom::Chip;
use mega_flash::save_file::Form;
use mega_flash::{Outcome, sd_card};
use mega_link::RomInfo;
use mega_toolchain::status;
use meter::Meter;
use port::PortChoice;

use super::build::Build;
use super::session::BUILD_FLAGS;
use crate::files;

/// What the largest mapper reaches.
const LONGEST_ROM_KIB: u32 = 32 << 10;

#[derive(Args)]
pub struct Flash {
    /// Any ROM [default: build the package's]
    #[arg(conflicts_with_all = BUILD_FLAGS)]
    #[arg(conflicts_with_all = ["dump", "backup_save", "restore_save", "identify", "list"])]
    rom: Option<PathBuf>,
    /// Copy the ROM into this folder of a mounted SD card
    #[arg(long, value_name = "FOLDER", group = "job", conflicts_with_all = ["port", "device"])]
    sd: Option<PathBuf>,
    /// Write images for this ROM chip, such as 27C160, beside the ROM
    #[arg(long, value_name = "CHIP", group = "job", conflicts_with_all = ["port", "device"])]
    eprom: Option<Chip>,
    /// Read the cartridge's ROM into this file
    #[arg(long, value_name = "FILE.md", group = "job")]
    dump: Option<PathBuf>,
    /// How much to dump [default: what the cartridge's header says]
    #[arg(long, value_name = "KIB", requires = "dump", value_parser = clap::value_parser!(u32).range(1..=i64::from(LONGEST_ROM_KIB)))]
    #[arg(conflicts_with_all = ["rom", "sd", "eprom", "backup_save", "restore_save", "identify", "list"])]
    size: Option<u32>,
    /// Read the cartridge's save RAM into this .sram or .srm file
    #[arg(long, value_name = "FILE", group = "job")]
    backup_save: Option<PathBuf>,
    /// Overwrite the cartridge's save RAM with this .sram or .srm file
    #[arg(long, value_name = "FILE", group = "job")]
    restore_save: Option<PathBuf>,
    /// Only say which device is on the port
    #[arg(long, group = "job")]
    identify: bool,
    /// Only list the USB serial ports, without opening any
    #[arg(long, group = "job")]
    list: bool,
    #[command(flatten)]
    build: Build,
    #[command(flatten)]
    port: PortChoice,
}

impl Flash {
    pub fn run(&self) -> Result<()> {
        match self {
            Self { list: true, .. } => port::list(),
            Self { identify: true, .. } => self.port.choose()?.connect().map(drop),
            Self { sd: Some(folder), .. } => self.copy_to_card(folder),
            Self { eprom: Some(chip), .. } => self.export(*chip),
            Self { dump: Some(file), .. } => self.dump(file),
            Self { backup_save: Some(file), .. } => self.back_up(file),
            Self { restore_save: Some(file), .. } => self.restore(file),
            _ => self.write(),
        }
    }

    /// The ROM's path and its plain image.
    fn rom(&self) -> Result<(PathBuf, Vec<u8>)> {
        let Some(path) = &self.rom else { return self.build.run().map(|(path, built)| (path, built.rom)) };
        let file = read(path, (LONGEST_ROM_KIB as usize) << 10, "a Mega Drive ROM")?;
        let rom = RomInfo::plain_image(&file).with_context(|| path.display().to_string())?;
        RomInfo::read(&rom)?.problems().into_iter().for_each(status::warning);
        Ok((path.clone(), rom.into_owned()))
    }

    fn write(&self) -> Result<()> {
        let port = self.port.choose()?;
        let (path, rom) = self.rom()?;
        let mut device = port.connect()?;
        let outcome = Meter::show(|progress| device.write_rom(&stem(&path), &rom, progress))?;
        let (shown, name) = (files::shown(&path), device.name());
        match outcome {
            Outcome::Verified => status::step("Flashed", format_args!("{shown}, and verified it by reading it back")),
            Outcome::Sent => status::step("Sent", format_args!("{shown}, unverified: a {name} cannot read it back")),
        }
        Ok(())
    }

    fn copy_to_card(&self, folder: &Path) -> Result<()> {
        sd_card::check_folder(folder)?;
        let (path, rom) = self.rom()?;
        let place = sd_card::copy(folder, &stem(&path), &rom)?;
        let caveat = "and compared it, perhaps only with the system's cache. Eject the card before you pull it out";
        status::step("Copied", format_args!("{}, {caveat}", place.display()));
        Ok(())
    }

    fn export(&self, chip: Chip) -> Result<()> {
        let (path, rom) = self.rom()?;
        let images = chip.images(&rom)?.into_iter().map(|(ending, bytes)| (path.with_extension(ending), bytes));
        let images: Vec<_> = images.collect();
        files::replace_all(&images)?;
        images.iter().for_each(|(path, _)| status::step("Exported", files::shown(path)));
        Ok(())
    }

    fn dump(&self, file: &Path) -> Result<()> {
        let mut device = self.port.choose()?.connect()?;
        let rom = Meter::show(|progress| device.dump(self.size.map(|kib| (kib as usize) << 10), progress))?;
        files::replace_all(&[(file.to_owned(), &rom)])?;
        status::step("Dumped", format_args!("{} ({} bytes)", files::shown(file), rom.len()));
        match RomInfo::read(&rom) {
            Ok(info) => info.problems().into_iter().for_each(status::warning),
            Err(error) => status::warning(error),
        }
        Ok(())
    }

    fn back_up(&self, file: &Path) -> Result<()> {
        let form = Form::of(file)?;
        let bytes = self.port.choose()?.connect()?.back_up()?;
        mega_files::write_durably(file, form.write(&bytes))?;
        status::step("Saved", format_args!("{} ({} bytes of save RAM)", files::shown(file), bytes.len()));
        Ok(())
    }

    fn restore(&self, file: &Path) -> Result<()> {
        let form = Form::of(file)?;
        let bytes = form.read(&read(file, Form::LONGEST, "a cartridge's save")?);
        let bytes = bytes.with_context(|| format!("cannot restore {}", file.display()))?;
        let count = self.port.choose()?.connect()?.restore(&bytes)?;
        status::step("Restored", format_args!("{count} bytes of save RAM, and verified them by reading them back"));
        Ok(())
    }
}

fn read(path: &Path, most: usize, what: &str) -> Result<Vec<u8>> {
    mega_files::protect([path]);
    let mut bytes = Vec::new();
    let result = File::open(path).and_then(|file| file.take(most as u64 + 1).read_to_end(&mut bytes));
    result.with_context(|| format!("cannot read {}", path.display()))?;
    ensure!(bytes.len() <= most, "{} is over {} KiB, so it is not {what}", path.display(), most >> 10);
    Ok(bytes)
}

fn stem(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().into_owned()
}
