//! Mega EverDrive PRO and CORE. The ROM goes onto the cartridge's SD card, and its menu is told to start it.

use std::thread;
use std::time::Duration;

use anyhow::{Result, bail, ensure};

use crate::port::Port;
use crate::{Device, Outcome, Progress, SAVE_BYTES, card_name, check_fits, mismatch, padded};

mod code {
    pub const OLD_STATUS: u8 = 0x10;
    pub const MODE: u8 = 0x11;
    pub const READ_MEMORY: u8 = 0x19;
    pub const WRITE_MEMORY: u8 = 0x1A;
    pub const RESET_CONSOLE: u8 = 0x29;
    pub const STATUS: u8 = 0x40;
    pub const OPEN: u8 = 0xC9;
    pub const READ_FILE: u8 = 0xCA;
    pub const WRITE_FILE: u8 = 0xCC;
    pub const CLOSE: u8 = 0xCE;
    pub const MAKE_FOLDER: u8 = 0xD2;
    pub const LEAVE_SERVICE: u8 = 0xF1;
}

// The cartridge's memory as USB sees it, from `pi_map.sv` and `everdrive.h` in krikzz/mega-ed-pub.
const BATTERY_RAM: u32 = 0x108_0000;
const CONFIGURATION: u32 = 0x180_0000;
/// The number of the mapper that the running game has.
const MAPPER: u32 = CONFIGURATION + 0xF8;
const MENU: u32 = 0x181_0000;

const SSF_MAPPER: u8 = 5;

/// The first bytes of the status of present and of old firmware.
const STATUS_KEY: u8 = 0x5A;
const OLD_STATUS_KEY: u8 = 0xA5;
const MEGA_DRIVE: u8 = 5;
const SERVICE_MODE: u8 = 0xA1;
const FOR_READING: u8 = 0x01;
const FOR_WRITING: u8 = 0x0A;
const EXISTS: u8 = 8;
const FOLDER: &str = "usb-games";

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Model {
    Pro,
    Core,
    /// Old firmware does not say.
    Unknown,
}

impl Model {
    fn rom_bytes(self) -> usize {
        // The last 512 KiB of a PRO's 16 MiB hold its menu.
        if self == Self::Core { 8 << 20 } else { 0xF8_0000 }
    }
}

fn command(code: u8) -> [u8; 4] {
    [b'+', !b'+', code, !code]
}

/// Old firmware answers only the second half.
fn status_request() -> Vec<u8> {
    [command(code::STATUS), command(code::OLD_STATUS)].concat()
}

fn status_length(first: u8) -> usize {
    if first == STATUS_KEY { 6 } else { 2 }
}

fn string(text: &str) -> Vec<u8> {
    [&(text.len() as u16).to_be_bytes(), text.as_bytes()].concat()
}

/// The device's model, if it is one of these.
pub fn probe(port: &mut Port, probe_timeout: Duration) -> Result<Option<Model>> {
    Ok(match port.probe(&status_request(), status_length, probe_timeout)?[..] {
        [STATUS_KEY, MEGA_DRIVE, 0x18, _, _, _] => Some(Model::Pro),
        [STATUS_KEY, MEGA_DRIVE, 0x25, _, _, _] => Some(Model::Core),
        [STATUS_KEY, MEGA_DRIVE, _, _, _, _] | [OLD_STATUS_KEY, _] => Some(Model::Unknown),
        [STATUS_KEY, _, _, _] | [STATUS_KEY, _, _, _, _, _] => {
            bail!("that is an EverDrive for another console. Name the Mega Drive's port with `--port`")
        }
        _ => None,
    })
}

/// Fails unless a result of the cartridge's file system is success.
fn check(result: u8, step: &str) -> Result<()> {
    let cause = match result {
        0 => return Ok(()),
        3 | 12 | 13 => "it finds no SD card that it can read. Put one in",
        7 => "its SD card is full, or the file is read-only. Make room",
        10 => "its SD card is write-protected. Unlock it",
        _ => "check that its SD card works and has room",
    };
    bail!("the EverDrive cannot {step} (error ${result:02X}): {cause}, switch the console off and on, and flash again")
}

pub struct Pro {
    port: Port,
    model: Model,
}

impl Pro {
    pub fn new(mut port: Port, model: Model) -> Result<Self> {
        port.recovery = "Switch the console off, plug the cable in again, switch on and repeat the command";
        let mut pro = Self { port, model };
        if pro.is_in_service_mode()? {
            pro.send(code::LEAVE_SERVICE, &[])?;
            let probe_timeout = pro.port.timeout() / 10;
            let is_back =
                (0..10).any(|_| pro.port.reopen() && matches!(probe(&mut pro.port, probe_timeout), Ok(Some(_))));
            ensure!(
                is_back && !pro.is_in_service_mode()?,
                "the EverDrive stays in service mode, as when only USB powers it. Put it in a console and switch that on"
            );
        }
        Ok(pro)
    }

    fn send(&mut self, code: u8, arguments: &[&[u8]]) -> Result<()> {
        self.port.send(&[&command(code)[..], &arguments.concat()].concat())
    }

    fn is_in_service_mode(&mut self) -> Result<bool> {
        self.send(code::MODE, &[])?;
        Ok(self.port.byte()? == SERVICE_MODE)
    }

    /// How the last command ended.
    fn status(&mut self) -> Result<u8> {
        self.port.send(&status_request())?;
        let mut reply = self.port.receive_slowly(1)?;
        if let [first @ (STATUS_KEY | OLD_STATUS_KEY)] = reply[..] {
            reply.extend(self.port.receive(status_length(first) - 1)?);
        }
        match reply[..] {
            [STATUS_KEY, MEGA_DRIVE, _, status, _, _] | [OLD_STATUS_KEY, status] => Ok(status),
            _ => Err(self.port.nonsense(&reply, "a request for its status")),
        }
    }

    fn write_memory(&mut self, address: u32, bytes: &[u8]) -> Result<()> {
        self.send(code::WRITE_MEMORY, &[&address.to_be_bytes(), &(bytes.len() as u32).to_be_bytes(), &[0], bytes])
    }

    fn read_memory(&mut self, address: u32, length: usize) -> Result<Vec<u8>> {
        self.send(code::READ_MEMORY, &[&address.to_be_bytes(), &(length as u32).to_be_bytes(), &[0]])?;
        self.port.receive(length)
    }

    /// Which byte of each word of battery RAM the running game saves in: 0 for the even one, 1 for the odd. A CORE's
    /// chip is 8 bits wide. Its usual mapper sets the chip's lowest address line, and its SSF mapper leaves that clear.
    fn save_lane(&mut self) -> Result<usize> {
        Ok(usize::from(self.model != Model::Core || self.read_memory(MAPPER, 1)? != [SSF_MAPPER]))
    }

    /// Stops any game, and waits for the menu.
    fn show_menu(&mut self) -> Result<()> {
        self.send(code::RESET_CONSOLE, &[&[1]])?;
        thread::sleep(Duration::from_millis(10));
        self.write_memory(CONFIGURATION, &[0; 256])?;
        self.send(code::RESET_CONSOLE, &[&[0]])?;
        let reply = self.port.receive_slowly(1).map_err(|error| error.context("the EverDrive's menu did not start"))?;
        if reply == b"r" { Ok(()) } else { Err(self.port.nonsense(&reply, "a reset")) }
    }

    fn open(&mut self, mode: u8, path: &str) -> Result<()> {
        self.send(code::OPEN, &[&[mode], &string(path)])?;
        check(self.status()?, &format!("open {path}"))
    }

    fn close(&mut self, path: &str) -> Result<()> {
        self.send(code::CLOSE, &[])?;
        check(self.status()?, &format!("close {path}"))
    }

    fn write_file(&mut self, path: &str, bytes: &[u8], progress: Progress) -> Result<()> {
        let step = format!("write {path}");
        self.open(FOR_WRITING, path)?;
        self.send(code::WRITE_FILE, &[&(bytes.len() as u32).to_be_bytes()])?;
        for (offset, block) in (0..).step_by(1024).zip(bytes.chunks(1024)) {
            check(self.port.byte()?, &step)?;
            self.port.send(block)?;
            progress("Writing", offset + block.len(), bytes.len());
        }
        check(self.status()?, &step)?;
        self.close(path)
    }

    fn read_file(&mut self, path: &str, length: usize, progress: Progress) -> Result<Vec<u8>> {
        self.open(FOR_READING, path)?;
        self.send(code::READ_FILE, &[&(length as u32).to_be_bytes()])?;
        let mut bytes = Vec::new();
        while bytes.len() < length {
            check(self.port.byte()?, &format!("read back {path}"))?;
            bytes.extend(self.port.receive(4096.min(length - bytes.len()))?);
            progress("Verifying", bytes.len(), length);
        }
        self.close(path)?;
        Ok(bytes)
    }
}

impl Device for Pro {
    fn name(&self) -> &'static str {
        match self.model {
            Model::Pro => "Mega EverDrive PRO",
            Model::Core => "Mega EverDrive CORE",
            Model::Unknown => "Mega EverDrive PRO or CORE",
        }
    }

    fn write_rom(&mut self, name: &str, rom: &[u8], progress: Progress) -> Result<Outcome> {
        check_fits(rom, self.model.rom_bytes(), "this EverDrive")?;
        let (rom, path) = (padded(rom, 2), format!("{FOLDER}/{}", card_name(name)));
        self.show_menu()?;
        self.send(code::MAKE_FOLDER, &[&string(FOLDER)])?;
        let status = self.status()?;
        check(if status == EXISTS { 0 } else { status }, &format!("make the folder {FOLDER}"))?;
        self.write_file(&path, &rom, progress)?;
        if let Some(problem) = mismatch(&rom, &self.read_file(&path, rom.len(), progress)?) {
            bail!("{problem}. The game was not started. Flash again; if it fails again, try another SD card or cable");
        }

        self.write_memory(MENU, b"*i")?;
        self.write_memory(MENU, &string(&path))?;
        check(self.port.receive_slowly(1)?[0], &format!("load {path}"))?;
        self.write_memory(MENU, b"*s")?;
        check(self.status()?, &format!("start {path}"))?;
        Ok(Outcome::Verified)
    }

    fn read_rom(&mut self, length: usize, progress: Progress) -> Result<Vec<u8>> {
        let room = self.model.rom_bytes();
        ensure!(length <= room, "this EverDrive holds only {} KiB; give a smaller `--size`", room >> 10);
        let mut rom = Vec::new();
        while rom.len() < length {
            rom.extend(self.read_memory(rom.len() as u32, 0x1_0000.min(length - rom.len()))?);
            progress("Reading", rom.len(), length);
        }
        Ok(rom)
    }

    fn read_save(&mut self) -> Result<Vec<u8>> {
        let lane = self.save_lane()?;
        Ok(self.read_memory(BATTERY_RAM, 2 * SAVE_BYTES)?.into_iter().skip(lane).step_by(2).collect())
    }

    fn write_save(&mut self, bytes: &[u8]) -> Result<()> {
        let (lane, mut words) = (self.save_lane()?, self.read_memory(BATTERY_RAM, 2 * bytes.len())?);
        words.iter_mut().skip(lane).step_by(2).zip(bytes).for_each(|(place, &byte)| *place = byte);
        self.write_memory(BATTERY_RAM, &words)
    }
}
