//! FlashKit Programmer MD, and the flash chip of the cartridge in it.

mod bus;

use std::time::Duration;

use anyhow::{Result, bail, ensure};
use bus::{BLOCK, Commands};

use crate::port::Port;
use crate::{Device, Outcome, Progress, SAVE_BYTES, check_fits, mismatch, odd_bytes, padded};

pub const NAME: &str = "FlashKit Programmer MD";

/// What the bus reaches of a cartridge.
const BUS_BYTES: usize = 4 << 20;
const SAVE_SWITCH: usize = 0xA1_30F0;
const SAVE_RAM: usize = 0x20_0000;
/// The mapper's last slot, and its register.
const WINDOW: usize = 0x38_0000;
const WINDOW_PAGE: usize = 0xA1_30FE;
const PAGE: usize = 512 << 10;

/// Where a flash chip takes its commands.
const FIRST_KEY: usize = 0x555 * 2;
const SECOND_KEY: usize = 0x2AA * 2;
/// The smallest sector of any chip.
const BOOT_SECTOR: usize = 8 << 10;
const BATCH: usize = 4 << 10;

pub fn probe(port: &mut Port, probe_timeout: Duration) -> Result<bool> {
    Ok(matches!(port.probe(&[bus::PROBE], |_| 2, probe_timeout)?[..], [one, other] if one == other && one != 0))
}

fn start() -> Commands {
    Commands::default()
}

/// Returns the chip to reading from any mode.
fn reset_chip(commands: Commands) -> Commands {
    commands.put(0, 0xF0).byte(0x90).byte(0)
}

fn unlock(commands: Commands) -> Commands {
    commands.put(FIRST_KEY, 0xAA).put(SECOND_KEY, 0x55)
}

pub struct FlashKit {
    port: Port,
}

impl FlashKit {
    pub fn new(mut port: Port) -> Self {
        port.recovery = "Unplug the programmer, plug it in again and repeat the command: until one succeeds, what was \
                         being written is incomplete";
        Self { port }
    }

    fn read(&mut self, address: usize, length: usize) -> Result<Vec<u8>> {
        start().at(address).get_block(length).send(&mut self.port)?;
        self.port.receive(length)
    }

    /// The flash chip's size, by the Common Flash Interface.
    fn chip_size(&mut self) -> Result<usize> {
        reset_chip(start().slow(false).put(SAVE_SWITCH, 0)).put(0x55 * 2, 0x98).send(&mut self.port)?;
        let table = self.read(0, 0x50)?;
        start().put(0, 0xF0).send(&mut self.port)?;
        let size = table[0x27 * 2 + 1];
        // A mask ROM could hold these very bytes, but would go on showing them.
        ensure!(
            table[0x20..0x26] == *b"\0Q\0R\0Y" && (16..32).contains(&size) && self.read(0, 0x50)? != table,
            "no flash chip answers. Check that the cartridge is a flash cartridge, seated and clean. Nothing was changed"
        );
        Ok(1 << size)
    }

    fn erase(&mut self, length: usize, progress: Progress) -> Result<()> {
        for block in (0..length).step_by(BLOCK) {
            progress("Erasing", block, length);
            // The chip takes further sectors only for a moment, so all go in one write.
            let sectors = (block..block + BLOCK).step_by(BOOT_SECTOR);
            let commands = sectors.fold(unlock(unlock(start()).put(FIRST_KEY, 0x80)), |all, at| all.at(at).byte(0x30));
            commands.await_chip().get().send(&mut self.port)?;
            self.port.receive_slowly(2)?;
        }
        progress("Erasing", length, length);
        Ok(())
    }

    fn program(&mut self, rom: &[u8], progress: Progress) -> Result<()> {
        unlock(start()).put(FIRST_KEY, 0x20).send(&mut self.port)?;
        for (address, batch) in (0..).step_by(BATCH).zip(rom.chunks(BATCH)) {
            if batch.iter().any(|&byte| byte != 0xFF) {
                let words = batch.as_chunks().0.iter();
                words
                    .fold(start().at(address), |all, &word| all.byte(0xA0).word(word).await_chip())
                    .send(&mut self.port)?;
            }
            progress("Writing", address + batch.len(), rom.len());
        }
        reset_chip(start()).send(&mut self.port)
    }

    /// Maps save RAM in for `work`.
    fn with_save_ram<T>(&mut self, work: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        start().slow(true).put(SAVE_SWITCH, 0).send(&mut self.port)?;
        if let [b'R', b'A', kind, _] = self.read(0x1B0, 4)?[..] {
            ensure!(
                kind & 0x18 == 0x18,
                "the cartridge's save RAM is not on odd bytes alone, which is the only kind supported"
            );
        }
        start().put(SAVE_SWITCH, 1).send(&mut self.port)?;
        let result = work(self);
        let unmapped = start().put(SAVE_SWITCH, 0).send(&mut self.port);
        result.and_then(|value| unmapped.map(|()| value))
    }

    /// Finds the chip's size by inverting its first byte and seeing where else that shows.
    fn save_size(&mut self, bytes: &[u8]) -> Result<usize> {
        let places = [0, 2 << 10, 8 << 10, 16 << 10];
        // All of it fits one USB packet, so an unplugged cable cannot leave the byte inverted.
        let inverted = start().put(SAVE_RAM, (!bytes[0]).into());
        let commands = places.iter().fold(inverted, |all, place| all.at(SAVE_RAM + 2 * place).get());
        commands.put(SAVE_RAM, bytes[0].into()).send(&mut self.port)?;
        let seen = odd_bytes(&self.port.receive(2 * places.len())?);
        ensure!(seen[0] == !bytes[0], "the cartridge has no save RAM. If it should, reseat it and clean its contacts");
        let mirror = places.into_iter().zip(seen).skip(1).find(|&(place, byte)| byte != bytes[place]);
        Ok(mirror.map_or(SAVE_BYTES, |(place, _)| place))
    }
}

impl Device for FlashKit {
    fn name(&self) -> &'static str {
        NAME
    }

    fn write_rom(&mut self, _name: &str, rom: &[u8], progress: Progress) -> Result<Outcome> {
        check_fits(rom, BUS_BYTES, "a FlashKit cartridge, which has no mapper,")?;
        check_fits(rom, self.chip_size()?, "the cartridge's flash chip")?;
        let rom = padded(rom, BLOCK);
        self.erase(rom.len(), progress)?;
        self.program(&rom, progress)?;
        let found = self.read_rom(rom.len(), &mut |_, done, total| progress("Verifying", done, total))?;
        if let Some(problem) = mismatch(&rom, &found) {
            bail!(
                "{problem}. Clean the cartridge's contacts, reseat it and flash again; if the same word fails, the chip \
                 is worn out"
            );
        }
        Ok(Outcome::Verified)
    }

    fn read_rom(&mut self, length: usize, progress: Progress) -> Result<Vec<u8>> {
        start().slow(true).put(SAVE_SWITCH, 0).send(&mut self.port)?;
        let (mut rom, has_banks) = (Vec::new(), length > BUS_BYTES);
        for offset in (0..length).step_by(BLOCK) {
            let is_in_bank = has_banks && offset >= WINDOW;
            if is_in_bank && offset.is_multiple_of(PAGE) {
                start().put(WINDOW_PAGE, (offset / PAGE) as u16).send(&mut self.port)?;
            }
            rom.extend(
                self.read(if is_in_bank { WINDOW + offset % PAGE } else { offset }, BLOCK.min(length - offset))?,
            );
            progress("Reading", rom.len(), length);
        }
        if has_banks {
            start().put(WINDOW_PAGE, (WINDOW / PAGE) as u16).send(&mut self.port)?;
            ensure!(
                rom[BUS_BYTES..length.min(BUS_BYTES + PAGE)] != rom[WINDOW..length.min(BUS_BYTES + PAGE) - PAGE]
                    || rom[BUS_BYTES..].iter().all(|&byte| byte == rom[BUS_BYTES]),
                "the cartridge does not switch banks, so it has at most 4 MiB. Give `--size 4096`"
            );
        }
        Ok(rom)
    }

    fn read_save(&mut self) -> Result<Vec<u8>> {
        self.with_save_ram(|kit| {
            let mut bytes = odd_bytes(&kit.read(SAVE_RAM, 2 * SAVE_BYTES)?);
            // The first byte is about to be rewritten, so it must have been read aright.
            ensure!(
                kit.read(SAVE_RAM, 2)?[1] == bytes[0],
                "two readings of the save RAM differ. Clean the cartridge's contacts, reseat it and try again"
            );
            bytes.truncate(kit.save_size(&bytes)?);
            Ok(bytes)
        })
    }

    fn write_save(&mut self, bytes: &[u8]) -> Result<()> {
        let words: Vec<u8> = bytes.iter().flat_map(|&byte| [0xFF, byte]).collect();
        self.with_save_ram(|kit| start().at(SAVE_RAM).write_block(&words).send(&mut kit.port))
    }
}
