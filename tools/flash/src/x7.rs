//! Mega EverDrive X7. Its menu takes a ROM into memory and starts it, and gives nothing back.

use std::time::Duration;

use anyhow::{Error, Result, anyhow};

use crate::port::Port;
use crate::{Device, Outcome, Progress, check_fits, padded};

pub const NAME: &str = "Mega EverDrive X7";

const ROM_BYTES: usize = 0xF0_0000;
const BLOCK: usize = 64 << 10;

pub fn probe(port: &mut Port, probe_timeout: Duration) -> Result<bool> {
    Ok(port.probe(b"    *T", |_| 1, probe_timeout)? == b"k")
}

pub struct X7 {
    port: Port,
}

impl X7 {
    pub fn new(mut port: Port) -> Self {
        port.recovery = "Check the cable, switch the console off and on, wait for the menu and flash again";
        Self { port }
    }

    fn expect(&mut self, wanted: u8, step: &str) -> Result<()> {
        let reply = self.port.byte()?;
        if reply == wanted { Ok(()) } else { Err(self.port.nonsense(&[reply], step)) }
    }
}

fn one_way() -> Error {
    anyhow!("over USB, a {NAME} can only be sent a ROM. Its games and saves are files on its SD card: copy them there")
}

impl Device for X7 {
    fn name(&self) -> &'static str {
        NAME
    }

    fn write_rom(&mut self, _name: &str, rom: &[u8], progress: Progress) -> Result<Outcome> {
        check_fits(rom, ROM_BYTES, "this EverDrive")?;
        let rom = padded(rom, BLOCK);
        self.port.send(&[b'*', b'g', (rom.len() / BLOCK) as u8])?;
        self.expect(b'k', "the offer of a ROM")?;
        for (offset, block) in (0..).step_by(BLOCK).zip(rom.chunks(BLOCK)) {
            self.port.send(block)?;
            progress("Sending", offset + BLOCK, rom.len());
        }
        self.expect(b'd', "the ROM")?;
        let has_banks = rom.len() > 4 << 20 || rom[0x105..0x109] == *b"SSF ";
        self.port.send(if has_banks { b"*rS" } else { b"*rm" })?;
        self.expect(b'k', "the order to start")?;
        Ok(Outcome::Sent)
    }

    fn read_rom(&mut self, _length: usize, _progress: Progress) -> Result<Vec<u8>> {
        Err(one_way())
    }

    fn read_save(&mut self) -> Result<Vec<u8>> {
        Err(one_way())
    }

    fn write_save(&mut self, _bytes: &[u8]) -> Result<()> {
        Err(one_way())
    }
}
