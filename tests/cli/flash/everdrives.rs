//! The EverDrives. Neither takes a command that we have no reason to send, such as those that replace its firmware.

use std::collections::BTreeMap;

use super::wire::{Simulated, Wire};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Trouble {
    #[default]
    None,
    NoCard,
    CardFullAt(usize),
    BadByteAt(usize),
    /// With no power from the console, it cannot leave service mode.
    ConsoleOff,
    NoMenu,
    RefusesGame,
}

/// A Mega EverDrive PRO or CORE.
#[derive(Default)]
pub struct Pro {
    /// Its protocol and its model; old firmware has neither.
    pub id: Option<[u8; 2]>,
    pub is_in_service_mode: bool,
    pub trouble: Trouble,
    pub has_folder: bool,
    pub files: BTreeMap<String, Vec<u8>>,
    pub rom: Vec<u8>,
    /// The number of the running game's mapper.
    pub mapper: u8,
    battery_ram: Vec<u8>,
    /// Memory with no battery, which a CORE lacks.
    fast_ram: Vec<u8>,
    pub is_playing: bool,
    status: u8,
    open: Option<(String, u8)>,
    /// While the console is held in reset, whether the configuration has been cleared.
    reset: Option<bool>,
    to_menu: Vec<u8>,
}

// Its memory follows the maker's FPGA source, krikzz/mega-ed-pub at 23dbd5e, and none of our client's constants.
impl Pro {
    pub const USUAL_MAPPER: u8 = 1;
    pub const SSF_MAPPER: u8 = 5;

    /// It is playing some game.
    pub fn new(id: Option<[u8; 2]>, trouble: Trouble) -> Self {
        let mut pro = Self { id, trouble, is_playing: true, mapper: Self::USUAL_MAPPER, ..Self::default() };
        // The address lines in each board's `top.sv`.
        let (battery_kib, fast_kib) = if pro.is_core() { (128, 0) } else { (512, 512) };
        (pro.battery_ram, pro.fast_ram) = (vec![0x77; battery_kib << 10], vec![0x66; fast_kib << 10]);
        pro
    }

    fn is_core(&self) -> bool {
        self.id == Some([5, 0x25])
    }

    /// The byte at an address of the USB side, as `pi_map.sv` decodes it.
    fn cell(&mut self, address: usize) -> Option<&mut u8> {
        let (rom_bytes, battery_bytes) = (if self.is_core() { 8 << 20 } else { 16 << 20 }, self.battery_ram.len());
        match (address >> 23 & 3, address >> 19 & 15) {
            (0 | 1, _) => self.rom.get_mut(address % rom_bytes),
            (2, 0) => self.fast_ram.get_mut(address & 0x7_FFFF),
            (2, 1) => self.battery_ram.get_mut(address % battery_bytes),
            (3, _) if address & 0x7F_FFFF == 0xF8 => Some(&mut self.mapper),
            _ => None,
        }
    }

    /// The byte that the running game reaches as number `index` of its save RAM, at $200001 + 2 x `index`.
    pub fn saved(&mut self, index: usize) -> &mut u8 {
        // The 68000 has no A0. On a CORE's 8-bit chip `srm_smd.sv` puts a 1 in its place, and `map_ssf.sv` nothing.
        let a0 = !self.is_core() || self.mapper != Self::SSF_MAPPER;
        &mut self.battery_ram[2 * index + usize::from(a0)]
    }

    /// How many bytes of its two RAM chips have changed.
    pub fn changed_bytes(&self) -> usize {
        let count = |chip: &[u8], blank: u8| chip.iter().filter(|&&byte| byte != blank).count();
        count(&self.battery_ram, 0x77) + count(&self.fast_ram, 0x66)
    }

    fn run_menu(&mut self, wire: &mut Wire) -> Option<()> {
        assert!(!self.is_playing && self.reset.is_none() && self.open.is_none(), "the menu is not ready");
        match self.to_menu[..] {
            [b'*', b'i', 0, length, ref path @ ..] if path.len() == usize::from(length) => {
                let refuses = self.trouble == Trouble::RefusesGame;
                self.rom = if refuses { Vec::new() } else { self.files[str::from_utf8(path).unwrap()].clone() };
                wire.send(&[if refuses { 0x44 } else { 0 }])?;
            }
            [b'*', b's'] if !self.rom.is_empty() => self.is_playing = true,
            [b'*', b'i', ..] => return Some(()),
            _ => panic!("the menu got {:02X?}", self.to_menu),
        }
        self.to_menu.clear();
        Some(())
    }

    fn memory(&mut self, wire: &mut Wire, is_write: bool) -> Option<()> {
        let (address, length) = (wire.number(4)?, wire.number(4)?);
        assert!(wire.byte()? == 0 && length > 0);
        match (is_write, address) {
            (false, _) => {
                let read = |address| *self.cell(address).unwrap_or_else(|| panic!("a read of {address:#x}"));
                wire.send(&(address..address + length).map(read).collect::<Vec<_>>())?;
            }
            (true, 0x100_0000..0x180_0000) => {
                for address in address..address + length {
                    *self.cell(address).unwrap_or_else(|| panic!("a write to {address:#x}")) = wire.byte()?;
                }
            }
            (true, 0x180_0000) if self.reset.is_some() => self.reset = Some(wire.bytes(length)? == [0; 256]),
            (true, 0x181_0000) => {
                self.to_menu.extend(wire.bytes(length)?);
                self.run_menu(wire)?;
            }
            _ => panic!("an access to memory at {address:#x}"),
        }
        Some(())
    }

    fn file(&mut self, wire: &mut Wire, code: u8) -> Option<()> {
        let string = |wire: &mut Wire| wire.number(2).and_then(|length| String::from_utf8(wire.bytes(length)?).ok());
        assert!(!self.is_playing, "a game is using the cartridge");
        self.status = 0;
        match (code, self.open.clone()) {
            (0xD2, None) => {
                assert_eq!(string(wire)?, "usb-games");
                let existed = std::mem::replace(&mut self.has_folder, true);
                self.status = if self.trouble == Trouble::NoCard { 3 } else { 8 * u8::from(existed) };
            }
            (0xC9, None) => {
                let (mode, path) = (wire.byte()?, string(wire)?);
                assert!(
                    self.has_folder && path.starts_with("usb-games/") && path.is_ascii() && [1, 0x0A].contains(&mode)
                );
                if mode == 0x0A {
                    self.files.insert(path.clone(), Vec::new());
                }
                self.open = Some((path, mode));
            }
            (0xCC, Some((path, 0x0A))) => {
                let (length, file) = (wire.number(4)?, self.files.get_mut(&path).unwrap());
                while file.len() < length {
                    assert!(!wire.is_ahead(), "a block came before it was asked for");
                    if self.trouble == Trouble::CardFullAt(file.len()) {
                        return wire.send(&[7]);
                    }
                    wire.send(&[0])?;
                    file.extend(wire.bytes(1024.min(length - file.len()))?);
                }
                if let Trouble::BadByteAt(at) = self.trouble {
                    file[at] ^= 0x10;
                }
            }
            (0xCA, Some((path, 1))) => {
                let length = wire.number(4)?;
                self.files[&path][..length].chunks(4096).try_for_each(|block| wire.send(&[&[0], block].concat()))?;
            }
            (0xCE, Some(_)) => self.open = None,
            (_, open) => panic!("the command {code:02X} with {open:?} open"),
        }
        Some(())
    }
}

impl Simulated for Pro {
    fn serve(&mut self, wire: &mut Wire) -> Option<()> {
        loop {
            let [0x2B, 0xD4, code, check] = wire.bytes(4)?[..] else { panic!("that is no command") };
            assert_eq!(code, !check);
            match (code, self.id) {
                (0x40, Some([protocol, model])) => wire.send(&[0x5A, protocol, model, self.status])?,
                (0x40, None) => {}
                (0x10, _) => wire.send(&[0xA5, self.status])?,
                (0x11, _) => wire.send(&[if self.is_in_service_mode { 0xA1 } else { 0xA2 }])?,
                (0xF1, _) if self.is_in_service_mode => self.is_in_service_mode = self.trouble == Trouble::ConsoleOff,
                _ if self.is_in_service_mode => panic!("the command {code:02X} in service mode"),
                (0x29, _) => match (wire.byte()?, self.reset.take()) {
                    (1, None) => (self.reset, self.is_playing) = (Some(false), false),
                    (0, Some(true)) if self.trouble == Trouble::NoMenu => {}
                    (0, Some(true)) => wire.send(b"r")?,
                    other => panic!("a reset of {other:?}"),
                },
                (0x19 | 0x1A, _) => self.memory(wire, code == 0x1A)?,
                _ => self.file(wire, code)?,
            }
        }
    }
}

/// A Mega EverDrive X7 that shows its menu.
#[derive(Default)]
pub struct X7 {
    pub rom: Vec<u8>,
    /// The letter of the mapper that the game was started with.
    pub started: Option<u8>,
    pub garbles_its_receipt: bool,
}

impl Simulated for X7 {
    fn serve(&mut self, wire: &mut Wire) -> Option<()> {
        while self.started.is_none() {
            while wire.byte()? != b'*' {}
            match wire.byte()? {
                b'T' => wire.send(b"k")?,
                b'g' => {
                    let blocks = wire.number(1)?;
                    assert!((1..=0xF0).contains(&blocks) && !wire.is_ahead());
                    wire.send(b"k")?;
                    self.rom = wire.bytes(blocks << 16)?;
                    wire.send(if self.garbles_its_receipt { b"?" } else { b"d" })?;
                }
                b'r' if !self.rom.is_empty() && !self.garbles_its_receipt => {
                    self.started = Some(wire.byte()?);
                    wire.send(b"k")?;
                }
                other => panic!("the command {:?}", char::from(other)),
            }
        }
        // A game answers nothing.
        loop {
            wire.byte()?;
        }
    }
}
