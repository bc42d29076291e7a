//! Reads ELF objects and archives.

use std::collections::BTreeMap;

use mega_isa::{Size, SymbolKind};
use object::read::archive::ArchiveFile;
use object::read::elf::{ElfFile32, ElfSection32, ElfSymbol32, SectionHeader};
use object::{Architecture, BigEndian, Object as _, ObjectKind, ObjectSection, ObjectSymbol, SymbolSection, elf};

use crate::error::{Error, Result};

const FIRST_TLS_RELOCATION: u32 = 25;
/// Their names after `R_68K_`, by number.
const RELOCATIONS: &str = "NONE 32 16 8 PC32 PC16 PC8 GOT32 GOT16 GOT8 GOT32O GOT16O GOT8O PLT32 PLT16 PLT8 PLT32O \
    PLT16O PLT8O COPY GLOB_DAT JMP_SLOT RELATIVE GNU_VTINHERIT GNU_VTENTRY TLS_GD32 TLS_GD16 TLS_GD8 TLS_LDM32 \
    TLS_LDM16 TLS_LDM8 TLS_LDO32 TLS_LDO16 TLS_LDO8 TLS_IE32 TLS_IE16 TLS_IE8 TLS_LE32 TLS_LE16 TLS_LE8";
const CONSTRUCTORS: [&str; 3] = [".ctors", ".init_array", ".preinit_array"];
const ONLY_BITCODE: &str = "it holds only LTO bitcode; compile it without `-flto`, or with `-ffat-lto-objects`";

/// Sections and symbols are keyed by their indices in the file.
pub(super) struct Object {
    /// As in `driver.o` or `libgame.a(enemy.o)`.
    pub name: String,
    pub is_member: bool,
    pub sections: BTreeMap<usize, InputSection>,
    pub symbols: BTreeMap<usize, InputSymbol>,
}

pub(super) struct InputSection {
    pub name: String,
    /// `.text`, `.rodata`, `.data` or `.bss`, by its flags.
    pub kind: &'static str,
    pub align: u32,
    pub keep: bool,
    pub size: u32,
    /// Empty if it is all zeros.
    pub bytes: Vec<u8>,
    pub relocations: Vec<Relocation>,
}

pub(super) struct Relocation {
    pub offset: u32,
    pub kind: u32,
    pub symbol: usize,
    pub addend: i32,
}

pub(super) struct InputSymbol {
    /// Empty for a section's own symbol.
    pub name: String,
    pub home: Home,
    pub kind: SymbolKind,
    pub is_global: bool,
    pub is_weak: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Home {
    Undefined,
    Absolute(i32),
    Common { size: u32, align: u32 },
    Section { index: usize, offset: u32 },
}

impl Object {
    pub fn globals(&self) -> impl Iterator<Item = &InputSymbol> {
        self.symbols.values().filter(|symbol| symbol.is_global)
    }
}

impl InputSection {
    pub fn holds_constructors(&self) -> bool {
        self.size > 0 && CONSTRUCTORS.iter().any(|name| self.name.starts_with(name))
    }
}

impl Relocation {
    /// The size of its field, and whether that holds a distance from itself. With one image, a PLT is not needed.
    pub fn field(&self) -> std::result::Result<(Size, bool), String> {
        if let 1..=6 | 13..=15 = self.kind {
            return Ok(([Size::Byte, Size::Long, Size::Word][self.kind as usize % 3], self.kind > 3));
        }
        let name = RELOCATIONS.split(' ').nth(self.kind as usize);
        let name = name.map_or_else(|| format!("of type {}", self.kind), |name| format!("R_68K_{name}"));
        let fix = if self.kind < FIRST_TLS_RELOCATION { "compile with `-fno-pic`" } else { "use no thread-locals" };
        Err(format!("the relocation {name} is not supported; {fix}"))
    }
}

/// Why a file cannot be used.
struct Refusal(String);

impl From<object::Error> for Refusal {
    fn from(error: object::Error) -> Self {
        Self(format!("it is damaged ({error}); build it again"))
    }
}

type Read<T> = std::result::Result<T, Refusal>;

fn refuse<T>(cause: &str) -> Read<T> {
    Err(Refusal(cause.to_owned()))
}

/// The one object that a file is, or all those in an archive.
pub(super) fn file(name: &str, contents: &[u8]) -> Result<Vec<Object>> {
    let blame = |name: &str, Refusal(cause)| Error::new(format!("{name}: {cause}"));
    let is_archive = contents.starts_with(b"!<");
    let parts = if is_archive { members(name, contents) } else { Ok(vec![(name.to_owned(), contents)]) };
    let parts = parts.map_err(|refusal| blame(name, refusal))?;
    parts.iter().map(|(name, bytes)| object(name, bytes, is_archive).map_err(|refusal| blame(name, refusal))).collect()
}

fn members<'a>(name: &str, contents: &'a [u8]) -> Read<Vec<(String, &'a [u8])>> {
    let archive = ArchiveFile::parse(contents)?;
    if archive.is_thin() {
        return refuse("it is a thin archive, which holds only paths; make it without `ar`'s `T`");
    }
    let mut members = Vec::new();
    for member in archive.members() {
        let member = member?;
        members.push((format!("{name}({})", String::from_utf8_lossy(member.name())), member.data(contents)?));
    }
    Ok(members)
}

fn object(name: &str, bytes: &[u8], is_member: bool) -> Read<Object> {
    const FOR_OTHER_CPU: &str = "it is not for the 68000; build it with a compiler for m68k, such as `m68k-elf-gcc`";
    let file = match bytes {
        [b'B', b'C', 0xC0, 0xDE, ..] => return refuse(ONLY_BITCODE),
        [0x7F, b'E', b'L', b'F', 1, 2, ..] => ElfFile32::<BigEndian>::parse(bytes)?,
        [0x7F, b'E', b'L', b'F', ..] => return refuse(FOR_OTHER_CPU),
        _ => return refuse("it is neither an ELF object nor an archive; compile or assemble it to ELF first"),
    };
    if file.architecture() != Architecture::M68k {
        return refuse(FOR_OTHER_CPU);
    }
    if file.kind() != ObjectKind::Relocatable {
        return refuse("it has been linked already; compile it with `-c`");
    }
    let mut object = Object { name: name.to_owned(), is_member, sections: BTreeMap::new(), symbols: BTreeMap::new() };
    for input in file.sections() {
        object.sections.extend(section(&input)?.map(|section| (input.index().0, section)));
    }
    for input in file.symbols() {
        object.symbols.extend(symbol(&input)?.map(|symbol| (input.index().0, symbol)));
    }
    if object.symbols.values().any(|symbol| symbol.name == "__gnu_lto_slim") {
        return refuse(ONLY_BITCODE);
    }
    Ok(object)
}

/// Nothing, for a section that has no place in a ROM, such as debug info.
fn section(input: &ElfSection32<BigEndian>) -> Read<Option<InputSection>> {
    let (header, name) = (input.elf_section_header(), input.name()?);
    let has = |flag: elf::SectionFlags| header.sh_flags(BigEndian).0 & flag.0 != 0;
    if name == ".eh_frame" || !has(elf::SHF_ALLOC) || header.sh_type(BigEndian) == elf::SHT_NOTE {
        return Ok(None);
    }
    let kind = match header.sh_type(BigEndian) {
        elf::SHT_NOBITS => ".bss",
        _ if has(elf::SHF_EXECINSTR) => ".text",
        _ if has(elf::SHF_WRITE) => ".data",
        _ => ".rodata",
    };
    let mut relocations = Vec::new();
    if input.elf_relocation_section()?.is_some_and(|table| table.sh_type(BigEndian) != elf::SHT_RELA) {
        return refuse("its relocations have no addends, as those for m68k must; assemble it with GNU `as`");
    }
    for entry in input.elf_linked_rela()? {
        let (offset, addend) = (entry.r_offset.get(BigEndian), entry.r_addend.get(BigEndian));
        let (kind, symbol) = (entry.r_type(BigEndian).0, entry.r_sym(BigEndian) as usize);
        relocations.extend((kind != elf::R_68K_NONE.0).then_some(Relocation { offset, kind, symbol, addend }));
    }
    Ok(Some(InputSection {
        name: name.to_owned(),
        kind,
        // Assembly often has words in a section that asks for no alignment.
        align: (input.align() as u32).max(2),
        keep: has(elf::SHF_GNU_RETAIN),
        size: input.size() as u32,
        bytes: input.data()?.to_vec(),
        relocations,
    }))
}

fn symbol(input: &ElfSymbol32<BigEndian>) -> Read<Option<InputSymbol>> {
    let value = input.elf_symbol().st_value.get(BigEndian);
    let home = match input.section() {
        SymbolSection::Undefined => Home::Undefined,
        SymbolSection::Absolute => Home::Absolute(value as i32),
        SymbolSection::Common => Home::Common { size: input.size() as u32, align: value.max(2) },
        SymbolSection::Section(index) => Home::Section { index: index.0, offset: value },
        _ => return Ok(None),
    };
    let (name, kind) = match input.kind() {
        object::SymbolKind::Section => ("", SymbolKind::Label),
        object::SymbolKind::Text => (input.name()?, SymbolKind::Function),
        object::SymbolKind::Data => (input.name()?, SymbolKind::Object),
        _ => (input.name()?, SymbolKind::Label),
    };
    let is_weak = input.is_weak() || input.elf_symbol().st_bind() == elf::STB_GNU_UNIQUE;
    Ok(Some(InputSymbol { name: name.to_owned(), home, kind, is_global: input.is_global(), is_weak }))
}
