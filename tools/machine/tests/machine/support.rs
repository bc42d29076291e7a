//! Makes a ROM of a few lines of assembly.

use mega_emulator::{BlastEm, Headless};
use mega_isa::Program;
use mega_link::{Header, Linked};
use mega_machine::{Event, Machine, PowerOn};

const PRELUDE: &str = include_str!("prelude.s");

pub struct Rom {
    pub bytes: Vec<u8>,
    pub linked: Linked,
}

impl Rom {
    /// `code` runs with the VDP set up and its display off, and then the CPU idles.
    pub fn new(code: &str) -> Self {
        Self::bare(&format!("unlock\nset_up\n{code}"))
    }

    /// `code` runs straight from reset. Semicolons end lines.
    pub fn bare(code: &str) -> Self {
        let mut text = format!("{PRELUDE}\n{}\nidle: bra.s idle\n", code.replace(';', "\n"));
        for handler in ["hblank:", "vblank:"].into_iter().filter(|handler| !code.contains(handler)) {
            text += &format!("{handler} rte\n");
        }
        let mut program = Program::default();
        mega_asm::assemble_module(&text, &mut program).unwrap_or_else(|error| panic!("{error} in\n{code}"));
        let linked = mega_link::link(&program, mega_link::SCRIPT).unwrap();
        Self { bytes: linked.rom(&Header::new("TEST")).unwrap(), linked }
    }

    /// Puts bytes at an offset, making the ROM longer if need be, and keeps the header right.
    pub fn with(mut self, offset: usize, bytes: &[u8]) -> Self {
        let rom = &mut self.bytes;
        rom.resize(rom.len().max((offset + bytes.len()).next_multiple_of(0x2_0000)), 0);
        rom[offset..][..bytes.len()].copy_from_slice(bytes);
        let sum = rom[0x200..].as_chunks().0.iter().fold(0u16, |sum, &word| sum.wrapping_add(u16::from_be_bytes(word)));
        let last = rom.len() as u32 - 1;
        rom[0x18E..0x190].copy_from_slice(&sum.to_be_bytes());
        rom[0x1A4..0x1A8].copy_from_slice(&last.to_be_bytes());
        self
    }

    pub fn with_save_ram(self) -> Self {
        self.with(0x1B0, b"RA\xF8\x20\x00\x20\x00\x01\x00\x20\xFF\xFF")
    }

    pub fn address_of(&self, label: &str) -> u32 {
        self.linked.address_of(label).unwrap_or_else(|| panic!("there is no label `{label}`")) & 0xFF_FFFF
    }

    pub fn machine(&self) -> Machine {
        Machine::new(&self.bytes, PowerOn::default())
    }

    /// The timer's readings in the model.
    pub fn timers(&self, frames: u32) -> Vec<u64> {
        let mut machine = self.machine();
        machine.run(frames);
        let timer = |event| if let Event::Timer(cycles) = event { Some(cycles) } else { None };
        machine.take_events().into_iter().filter_map(timer).collect()
    }

    pub fn blastem_timers(&self, frames: u32) -> Vec<u64> {
        let file = tempfile::Builder::new().suffix(".md").tempfile().unwrap();
        std::fs::write(&file, &self.bytes).unwrap();
        BlastEm::find().unwrap().headless(file.path(), Headless::frames(frames)).unwrap().timers()
    }
}

#[track_caller]
pub fn assert_within_3_percent(ours: u64, theirs: u64, what: &str) {
    assert!(ours.abs_diff(theirs) * 100 <= theirs * 3, "{what}: {ours} cycles here, and {theirs} in BlastEm");
}
