//! ROMs over 4 MiB, and what the header says of the cartridge.

use mega_link::{Header, Linked, RomInfo};

use crate::cartridge;

const PAGE: u32 = 512 << 10;

/// A program that uses sections of these kinds and sizes, named `item0` and so on, each filled with its number.
fn program(items: &[(&str, u32)], more: &str) -> Result<Linked, mega_link::Error> {
    let uses: String = (0..items.len()).map(|index| format!(".long item{index}\n")).collect();
    let sections = items
        .iter()
        .enumerate()
        .map(|(index, (_, size))| format!(".section .item{index}\n.balign 64\nitem{index}: .space {size}, {index}\n"));
    let text = format!("{}Reset: {uses}{more}\n{}", crate::VECTORS, sections.collect::<String>());
    // The assembler would join sections that share a name.
    let mut program = crate::assemble(&text);
    for section in &mut program.sections {
        if let Some(index) = section.name.strip_prefix(".item") {
            section.name = format!(".rodata.{}", items[index.parse::<usize>().unwrap()].0);
        }
    }
    mega_link::link(&program, mega_link::SCRIPT)
}

#[test]
fn the_mappers_routines_are_called_only_in_a_rom_with_banks() {
    let text = |size: u32| {
        format!(
            "bsr __mega_bank_test\nrts\n.long bulk\n.section .text.test\n__mega_bank_test: rts\n\
             .section .rodata.banked\nbulk: .space {size}"
        )
    };
    let (small, big) = (cartridge(&text(7 * PAGE)).unwrap(), cartridge(&text(8 * PAGE)).unwrap());
    assert_eq!((small.address_of("__mega_bank_test"), &small.image()[0x200..0x202]), (None, &[0x4E, 0x75][..]));
    assert_eq!((big.address_of("__mega_bank_test"), &big.image()[0x200..0x202]), (Some(0x208), &[0x61, 6][..]));
    assert_eq!((small.address_of("bulk"), big.address_of("bulk")), (Some(0x208), Some(PAGE)));
}

#[test]
fn the_label_that_a_routine_returns_to_goes_with_its_call() {
    let text = "pea 1f(pc)\npea 1f(pc)\nbsr __mega_bank_test\n1: rts\n.section .text.test\n__mega_bank_test: rts";
    assert_eq!(cartridge(text).unwrap().image()[0x200..0x206], [0x48, 0x7A, 0, 2, 0x4E, 0x75]);
}

#[test]
fn each_item_lies_whole_in_as_few_pages_as_it_can() {
    let mut random = fastrand::Rng::with_seed(1);
    let items: Vec<_> = (0..60)
        .map(|index| (["banked", "banked.sound"][index % 2], random.u32(1..[2000, PAGE / 2, 2 * PAGE][index % 20 / 9])))
        .collect();
    let linked = program(&items, "").unwrap();
    assert!(linked.image().len() > 4 << 20);
    for (index, (_, size)) in items.into_iter().enumerate() {
        let address = linked.address_of(&format!("item{index}")).unwrap();
        assert_eq!((address % 64, (address % PAGE + size).div_ceil(PAGE)), (0, size.div_ceil(PAGE)));
        assert!(linked.image()[address as usize..][..size as usize] == vec![index as u8; size as usize]);
    }
}

#[test]
fn what_does_not_fit_is_refused_with_its_cause() {
    for (items, parts) in [
        (&[("fixed", 7 * PAGE), ("banked", PAGE)][..], &["overflows by 576", "item0", "banked = true"][..]),
        (&[("fixed", 5 * PAGE), ("banked.sound", PAGE + 1), ("banked", 2 * PAGE)], &["2 x 512 KiB that `item1`"]),
        (&[("banked.sound", 6 * PAGE + 1), ("banked", 2 * PAGE)], &["`item0` is too long", "3 MiB"]),
        (&[("banked", 31 * PAGE)], &["overflows by", "holds 16252928"]),
    ] {
        let message = program(items, "").unwrap_err().to_string();
        assert!(parts.iter().all(|part| message.contains(part)), "{message}");
    }
    assert_eq!(program(&[("banked", 30 * PAGE)], "").unwrap().image().len(), 31 * PAGE as usize);
}

#[test]
fn the_header_asks_for_the_cartridge_that_the_program_needs() {
    let save_ram = Some(0x20_0001..=0x20_FFFF);
    for (size, more, system, serial, declared) in [
        (2, "", "SEGA MEGA DRIVE", "GM 00000000-00", None),
        (2, "__mega_save_ram_read: rts", "SEGA MEGA DRIVE", "GM 00000000-00", save_ram.clone()),
        (8 * PAGE + 2, "", "SEGA SSF", "GM 00000000-00", None),
        (8 * PAGE + 2, "__mega_save_ram_read: rts", "SEGA MEGA DRIVE", "GM T-12056 -00", save_ram),
    ] {
        let (linked, mut header) = (program(&[("banked", size)], more).unwrap(), Header::new("game"));
        let info = RomInfo::read(&linked.rom(&header).unwrap()).unwrap();
        assert_eq!((&*info.system, &*info.header.serial, &info.save_ram), (system, serial, &declared));
        assert_eq!((info.problems(), linked.warning(&header)), (vec![], None));
        assert_eq!(info.size, if size == 2 { 128 << 10 } else { 5 << 20 });

        header.serial = "GM MINE".into();
        assert_eq!(RomInfo::read(&linked.rom(&header).unwrap()).unwrap().header.serial, "GM MINE");
        assert_eq!(linked.warning(&header).is_some(), serial.contains("12056"));
    }
}
