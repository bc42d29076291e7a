//! The cartridge image, and reading one back.

use mega_link::{Device, Header, Region, RomInfo};

use crate::cartridge;

/// A ROM that ends in an asset of odd length.
fn rom(header: &Header) -> Result<Vec<u8>, mega_link::Error> {
    cartridge("lea asset,a0\n.section .rodata\nasset: .space 140001, 0xA7").unwrap().rom(header)
}

fn header() -> Header {
    let mut header = Header::new("Big Game");
    header.domestic_title = Some("OOKII GEEMU".into());
    header.copyright = "(C)TEST 2030.JAN".into();
    header.serial = "GM 12345678-01".into();
    header.notes = "a note".into();
    header.regions = vec![Region::Europe, Region::Japan, Region::Europe];
    header.devices = vec![Device::Mouse, Device::Pad3];
    header
}

#[test]
fn the_header_has_every_field_in_its_place() {
    let rom = rom(&header()).unwrap();
    assert_eq!(rom.len(), 256 * 1024);
    let sum: u64 = (0x200..rom.len()).map(|at| u64::from(rom[at]) << (8 * (1 - at % 2))).sum();
    let expected = [
        format!("SEGA MEGA DRIVE (C)TEST 2030.JAN{:48}{:48}GM 12345678-01", "OOKII GEEMU", "Big Game").as_bytes(),
        &(sum as u16).to_be_bytes(),
        b"JM              ",
        &[0, 0, 0, 0, 0, 0x03, 0xFF, 0xFF, 0, 0xFF, 0, 0, 0, 0xFF, 0xFF, 0xFF],
        format!("{:24}{:40}{:16}", "", "a note", "JE").as_bytes(),
    ]
    .concat();
    assert_eq!(rom[0x100..0x200], expected);
    assert_eq!(rom[..8], [0xFF, 0xFF, 0xFF, 0xFC, 0, 0, 2, 0]);
}

#[test]
fn text_that_does_not_fit_a_header_is_refused() {
    let cases =
        [("Pokémon Ñ", "'é'"), ("ソニック", "'ソ'"), ("two\nlines", "'\\n'"), (&"A".repeat(49), "49 characters")];
    for (title, cause) in cases {
        let mut header = header();
        header.title = title.into();
        let message = rom(&header).unwrap_err().to_string();
        assert!(message.starts_with("the title") && message.contains(cause), "{message}");
        // As a package's name it only gives the default, which is always valid.
        Header::new(title).validate().unwrap();
    }
    assert_eq!(Header::new("pokémon").title, "pok?mon");
    let mut nowhere = header();
    nowhere.regions.clear();
    assert!(nowhere.validate().unwrap_err().to_string().contains("at least one region"));
    assert_eq!("Europe".parse(), Ok(Region::Europe));
    assert!("pad".parse::<Device>().unwrap_err().to_string().contains("`pad3`, `pad6`"));
}

#[test]
fn a_rom_reads_back_in_any_copier_format() {
    let rom = rom(&header()).unwrap();
    let swapped: Vec<u8> = (0..rom.len()).map(|at| rom[at ^ 1]).collect();
    let mut interleaved = vec![0; 512 + rom.len()];
    for (at, &byte) in rom.iter().enumerate() {
        interleaved[512 + (at & !0x3FFF) + (at & 0x3FFF) / 2 + if at % 2 == 0 { 0x2000 } else { 0 }] = byte;
    }
    let mut expected = header();
    (expected.regions, expected.devices) = (vec![Region::Japan, Region::Europe], vec![Device::Pad3, Device::Mouse]);
    for (file, problems) in [(&rom, 0), (&swapped, 1), (&interleaved, 1)] {
        let info = RomInfo::read(file).unwrap();
        assert_eq!((&info.header, info.problems().len(), info.entry), (&expected, problems, 0x200));
        assert!(info.to_string().contains("regions         japan, europe (JE)\n"), "{info}");
    }
}

#[test]
fn other_peoples_headers_are_read_as_they_are() {
    let mut rom = rom(&header()).unwrap();
    rom[0x100..0x104].copy_from_slice(b"ACME");
    rom[0x150..0x154].copy_from_slice(b"\x1b[\x83\x5c");
    rom[0x1B0..0x1BC].copy_from_slice(b"RA\xF8\x20\0\x20\0\x01\0\x20\xFF\xFF");
    rom[0x1F0..0x1F2].copy_from_slice(b"C ");
    rom.truncate(0x301);
    let info = RomInfo::read(&rom).unwrap();
    assert_eq!(info.header.title, "\\x1b[\\x83\\Game");
    assert_eq!(info.header.regions, [Region::Americas, Region::Europe]);
    assert_eq!(info.save_ram, Some(0x20_0001..=0x20_FFFF));
    let problems = info.problems();
    assert_eq!(problems.len(), 4);
    for (problem, cause) in problems.iter().zip(["TMSS", "checksum", "last byte", "odd"]) {
        assert!(problem.contains(cause), "{problem}");
    }
}

#[test]
fn what_is_no_rom_is_named() {
    let elf = cartridge("rts").unwrap().elf();
    let readme = "# SEGA games\n".repeat(100);
    let files = [(&elf[..], "ELF"), (readme.as_bytes(), "text file"), (b"", "0 bytes"), (&[0; 600], "reset vector")];
    for (file, cause) in files {
        assert!(RomInfo::read(file).unwrap_err().to_string().contains(cause), "{cause}");
    }
}
