//! Reads an ELF, to name addresses and to unwind stacks.

use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError};
use std::{fmt, fs};

use anyhow::{Context, Result, ensure};
use gimli::{
    BaseAddresses, BigEndian, CfaRule, DebugFrame, EndianReader, FrameDescriptionEntry, RegisterRule, UnwindContext,
    UnwindSection,
};
use mega_link::demangle;
use object::read::elf::{ElfFile32, ProgramHeader};
use object::{Architecture, Endianness, Object, ObjectSection, ObjectSymbol, SectionKind};

type Bytes = EndianReader<BigEndian, Arc<[u8]>>;

/// Far above the ELF of the largest ROM.
const MAX_FILE_BYTES: u64 = 1 << 30;
/// The stack is at most 64 KiB, and each call takes 4 bytes of it.
const MAX_CALLS: usize = 1 << 14;
/// The header is filled in after linking.
const HEADER_END: usize = 0x200;

/// The symbols and DWARF of a program. Addresses are the 24 bits that reach the bus; any more are ignored.
pub struct DebugInfo {
    /// In order of address.
    symbols: Vec<Symbol>,
    /// The indices of the symbols that mark the start of something.
    places: Vec<usize>,
    /// It parses as it is asked.
    lines: Mutex<addr2line::Context<Bytes>>,
    frames: DebugFrame<Bytes>,
}

/// A function, a static or a label.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Symbol {
    /// Its Rust path, or its name in assembly.
    pub name: String,
    /// Where it starts.
    pub address: u32,
    /// A label in code reaches to the next symbol. Any other label has size 0.
    pub size: u32,
}

/// A function that is running at some address, whether it was called or inlined.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Frame {
    /// Its Rust path, or its name in assembly.
    pub function: String,
    /// From the workspace's root for the game's own files. Assembly has none.
    pub file: Option<String>,
    /// From 1; 0 if unknown.
    pub line: u32,
    /// From 1; 0 if unknown.
    pub column: u32,
}

fn on_bus(address: u32) -> u32 {
    address & 0xFF_FFFF
}

impl DebugInfo {
    /// Reads an ELF for the 68000. It need have neither symbols nor DWARF.
    pub fn parse(elf: &[u8]) -> Result<Self> {
        let file = open(elf)?;
        let section = |id: gimli::SectionId| -> Result<Bytes> {
            let bytes = file.section_by_name(id.name()).map(|section| section.data()).transpose()?;
            Ok(Bytes::new(bytes.unwrap_or_default().into(), BigEndian))
        };
        let lines = addr2line::Context::from_dwarf(gimli::Dwarf::load(section)?).context("its DWARF is damaged")?;
        let mut frames = DebugFrame::from(section(gimli::SectionId::DebugFrame)?);
        frames.set_address_size(4);
        let symbols = symbols(&file);
        let places = (0..symbols.len()).filter(|&index| symbols[index].size > 0).collect();
        Ok(Self { symbols, places, lines: Mutex::new(lines), frames })
    }

    /// Reads the ELF that lies beside a ROM, if there is one. One that is of another build is an error.
    pub fn beside(rom_path: &Path, rom: &[u8]) -> Result<Option<Self>> {
        let path = rom_path.with_extension("elf");
        let read = || {
            ensure!(fs::metadata(&path)?.len() <= MAX_FILE_BYTES, "it is over 1 GiB");
            let elf = fs::read(&path)?;
            ensure!(holds(&open(&elf)?, rom), "it is from another build than {}; build both again", rom_path.display());
            Self::parse(&elf)
        };
        path.is_file().then(read).transpose().with_context(|| format!("cannot use {}", path.display()))
    }

    /// The functions at an address: the innermost inlined one first, and each at the line that it has reached.
    pub fn frames(&self, address: u32) -> Vec<Frame> {
        let (mut frames, lines) = (Vec::new(), self.lines.lock().unwrap_or_else(PoisonError::into_inner));
        let symbol = || self.symbol_at(address).map(|symbol| symbol.name.clone());
        for form in forms(address) {
            let Ok(mut found) = lines.find_frames(form).skip_all_loads() else { continue };
            while let Ok(Some(frame)) = found.next() {
                let name = frame.function.as_ref().and_then(|name| name.raw_name().ok());
                let location = frame.location.as_ref();
                frames.push(Frame {
                    function: name.map(|name| demangle(&name)).or_else(symbol).unwrap_or_else(|| "?".into()),
                    file: location.and_then(|location| location.file).map(String::from),
                    line: location.and_then(|location| location.line).unwrap_or(0),
                    column: location.and_then(|location| location.column).unwrap_or(0),
                });
            }
        }
        if frames.is_empty() {
            frames.extend(symbol().map(|function| Frame { function, file: None, line: 0, column: 0 }));
        }
        frames
    }

    /// The function or static that an address lies in.
    pub fn symbol_at(&self, address: u32) -> Option<&Symbol> {
        let after = self.places.partition_point(|&index| self.symbols[index].address <= on_bus(address));
        let symbol = &self.symbols[self.places[after.checked_sub(1)?]];
        (on_bus(address) - symbol.address < symbol.size).then_some(symbol)
    }

    /// The address of the symbol with this Rust path or name.
    pub fn address_of(&self, name: &str) -> Option<u32> {
        self.symbols.iter().find(|symbol| symbol.name == name).map(|symbol| symbol.address)
    }

    /// `pc`, and then an address within each call that led there. It goes on through interrupts, and ends where
    /// `read`, which gives the long at an address on the stack, has no answer.
    pub fn backtrace(&self, pc: u32, mut sp: u32, mut read: impl FnMut(u32) -> Option<u32>) -> Vec<u32> {
        let (mut addresses, mut context) = (vec![on_bus(pc)], UnwindContext::new());
        let bases = BaseAddresses::default();
        let mut caller = |address: u32| {
            let (form, description) = self.description(address)?;
            let row = description.unwind_info_for_address(&self.frames, &bases, &mut context, form).ok()?;
            let &CfaRule::RegisterAndOffset { register: gimli::Register(15), offset } = row.cfa() else { return None };
            let RegisterRule::Offset(place) = row.register(description.cie().return_address_register())? else {
                return None;
            };
            sp = sp.wrapping_add(offset as u32);
            let resumes_at = read(on_bus(sp.wrapping_add(place as u32)))?;
            // A return address may belong to the next line, or even to the next function.
            Some(on_bus(resumes_at.wrapping_sub(if description.is_signal_trampoline() { 0 } else { 2 })))
        };
        while let Some(address) = caller(addresses[addresses.len() - 1]).filter(|_| addresses.len() < MAX_CALLS) {
            addresses.push(address);
        }
        addresses
    }

    /// Whether an address is in the program's code.
    pub fn is_code(&self, address: u32) -> bool {
        address.is_multiple_of(2) && self.description(address).is_some()
    }

    /// How to unwind from an address, with the address as the file has it.
    fn description(&self, address: u32) -> Option<(u64, FrameDescriptionEntry<Bytes>)> {
        let bases = BaseAddresses::default();
        let find = |form| self.frames.fde_for_address(&bases, form, DebugFrame::cie_from_offset).ok();
        forms(address).find_map(|form| Some((form, find(form)?)))
    }
}

/// The numbers that an ELF may have for an address: code in RAM is linked with the top byte set.
fn forms(address: u32) -> impl Iterator<Item = u64> {
    let high = (on_bus(address) >= 0xE0_0000).then_some(address | 0xFF00_0000);
    [on_bus(address)].into_iter().chain(high).map(u64::from)
}

fn open(elf: &[u8]) -> Result<ElfFile32<'_, Endianness>> {
    let file = ElfFile32::parse(elf).ok().context("it is not a whole 32-bit ELF file")?;
    ensure!(file.architecture() == Architecture::M68k, "it is not for the 68000");
    Ok(file)
}

/// Whether all that the file loads is in the ROM.
fn holds(file: &ElfFile32<Endianness>, rom: &[u8]) -> bool {
    file.elf_program_headers().iter().filter(|segment| segment.p_type(file.endian()) == object::elf::PT_LOAD).all(
        |segment| {
            let Ok(bytes) = segment.data(file.endian(), file.data()) else { return false };
            let start = segment.p_paddr(file.endian()) as usize;
            let skipped = HEADER_END.saturating_sub(start);
            let bytes = bytes.get(skipped..).unwrap_or_default();
            bytes.is_empty() || rom.get(start + skipped..).is_some_and(|rest| rest.starts_with(bytes))
        },
    )
}

fn symbols(file: &ElfFile32<Endianness>) -> Vec<Symbol> {
    // Each with the end of its section, if it is a label in code.
    let mut symbols: Vec<(Symbol, Option<u32>)> = Vec::new();
    for symbol in file.symbols() {
        let Some(name) = symbol.name().ok().filter(|name| !name.is_empty()) else { continue };
        let section = symbol.section_index().and_then(|index| file.section_by_index(index).ok());
        let end = section.filter(|section| section.kind() == SectionKind::Text && symbol.size() == 0);
        let (address, size) = (on_bus(symbol.address() as u32), symbol.size() as u32);
        let end = end.map(|section| on_bus((section.address() + section.size()) as u32));
        symbols.push((Symbol { name: demangle(name), address, size }, end));
    }
    symbols.sort_by_key(|(symbol, _)| (symbol.address, std::cmp::Reverse(symbol.size)));
    let mut covered = 0;
    for index in 0..symbols.len() {
        let address = symbols[index].0.address;
        if let Some(end) = symbols[index].1.filter(|_| address >= covered) {
            let mut later = symbols[index..].iter().filter(|(other, end)| end.is_some() || other.size > 0);
            let next = later.find(|(other, _)| other.address > address).map_or(end, |(other, _)| other.address);
            symbols[index].0.size = next.min(end).saturating_sub(address);
        }
        covered = covered.max(address.saturating_add(symbols[index].0.size));
    }
    symbols.into_iter().map(|(symbol, _)| symbol).collect()
}

impl Frame {
    /// Whether it is in `core`, `alloc` or another part of Rust's own library.
    pub fn is_library(&self) -> bool {
        self.file.as_deref().is_some_and(crate::is_library)
    }
}

/// As in `game::jump at src/main.rs:20:13`.
impl fmt::Display for Frame {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&crate::abridge::abridge(&self.function))?;
        let Some(file) = &self.file else { return Ok(()) };
        write!(f, " at {file}")?;
        [self.line, self.column].into_iter().take_while(|&number| number > 0).try_for_each(|n| write!(f, ":{n}"))
    }
}
