//! The rules for the file itself.

use mega_link::RomInfo;

use crate::finding::{Finding, Place, Rule, Severity};

pub fn check(rom: &[u8], info: &RomInfo) -> Vec<Finding> {
    let (stored, sum, last, size) = (info.stored_checksum, info.checksum, *info.rom.end() as usize, info.size);
    let words = || rom.chunks(2).map(|word| u16::from_be_bytes([word[0], *word.get(1).unwrap_or(&0)]));
    // A ROM that was padded afterwards is summed to where its header says it ends, and SGDK stores an XOR instead.
    let declared_sum = words().take(last / 2 + 1).skip(0x100).fold(0, u16::wrapping_add);
    let is_summed = stored == sum || stored == declared_sum || words().fold(0, |all, word| all ^ word) == 0;
    // SGDK's header claims 1 MiB whatever the size.
    let is_sgdk_default = last == 0xF_FFFF;
    let is_signed = rom[0x100..].starts_with(b"SEGA") || rom[0x100..].starts_with(b" SEGA");
    let (error, warning) = ((Rule::Header, Severity::Error), (Rule::Header, Severity::Warning));
    let checks = [
        (!is_signed, error, "there is no `SEGA` at $100, so consoles with TMSS refuse to start it".into()),
        (
            !is_summed,
            // No console reads the checksum. Zero means that nobody made one; another wrong one, that the file has changed.
            (Rule::Checksum, if stored == 0 { Severity::Warning } else { Severity::Error }),
            format!("the header's checksum is ${stored:04X}, but the contents sum to ${sum:04X}"),
        ),
        (
            !info.entry.is_multiple_of(2) || (info.entry & 0xFF_FFFF) as usize >= size,
            error,
            format!("the reset vector ${:06X} is odd or outside the ROM", info.entry),
        ),
        (!info.stack.is_multiple_of(2), error, format!("the first stack pointer ${:08X} is odd", info.stack)),
        (!size.is_multiple_of(2), warning, "the length is odd".into()),
        (
            last != size - 1 && !is_sgdk_default,
            warning,
            format!("the header puts the last byte at ${last:06X}, but it is at ${:06X}", size - 1),
        ),
        (info.header.regions.is_empty(), warning, "the header names no region".into()),
    ];
    let finding = |(is_wrong, (rule, severity), message): (bool, _, String)| {
        is_wrong.then_some(Finding { rule, severity, message, frame: 0, place: Place::File, callers: vec![], count: 1 })
    };
    checks.into_iter().filter_map(finding).collect()
}
