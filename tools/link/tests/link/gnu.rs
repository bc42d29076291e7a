//! Compares layouts with GNU `ld`'s, and has binutils read our ELF.

use std::collections::BTreeMap;
use std::fs;
use std::process::Command;

use mega_link::SCRIPT;
use tempfile::TempDir;

use crate::{VECTORS, assemble, cartridge};

/// Runs a command of binutils, which must not so much as warn.
fn binutil(folder: &TempDir, command: &str) -> String {
    let mut words = command.split(' ');
    let mut tool = Command::new(format!("m68k-linux-gnu-{}", words.next().unwrap()));
    let output = tool.args(words).env("LC_ALL", "C").current_dir(folder).output();
    let output = output.expect("binutils-m68k-linux-gnu is needed");
    assert!(output.status.success() && output.stderr.is_empty(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

/// An ELF's symbols with their addresses, its entry, and the ROM that it loads.
fn contents(folder: &TempDir, elf: &str) -> (BTreeMap<String, String>, String, Vec<u8>) {
    let symbols = binutil(folder, &format!("nm {elf}"));
    let symbols = symbols.lines().map(|line| (line[11..].to_owned(), line[..8].to_owned())).collect();
    let header = binutil(folder, &format!("readelf -h {elf}"));
    let entry = header.lines().find(|line| line.contains("Entry point")).unwrap().to_owned();
    binutil(folder, &format!("objcopy -O binary {elf} image"));
    (symbols, entry, fs::read(folder.path().join("image")).unwrap())
}

/// Links `ours` with our linker and `theirs` with GNU's.
fn assert_same_layout(script: &str, ours: &str, theirs: &str) {
    let folder = tempfile::tempdir().unwrap();
    let linked = mega_link::link(&assemble(ours), script).unwrap();
    fs::write(folder.path().join("ours.elf"), linked.elf()).unwrap();
    fs::write(folder.path().join("a.s"), theirs).unwrap();
    fs::write(folder.path().join("a.ld"), script).unwrap();
    binutil(&folder, "as -m68000 --register-prefix-optional a.s -o a.o");
    binutil(&folder, "ld --gc-sections --no-warn-rwx-segments -T a.ld a.o -o theirs.elf");

    let (ours, theirs) = (contents(&folder, "ours.elf"), contents(&folder, "theirs.elf"));
    assert_eq!((&ours.0, &ours.1), (&theirs.0, &theirs.1));
    assert!(ours.2 == theirs.2, "the ELF files load different bytes");
    assert!(linked.image() == theirs.2, "the image differs");
}

#[test]
fn random_programs_are_laid_out_as_ld_does() {
    for seed in 0..25 {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut reset = format!("{VECTORS}.balign 2\n.globl Reset\nReset: rts\n");
        let (mut ours, mut theirs) = (String::new(), String::new());
        for kind in ["text", "rodata", "data", "bss", "uninit"] {
            let mut sections = Vec::new();
            for index in 0..random.usize(..8) {
                let (name, align) = (format!("{kind}{index}"), [1, 1, 2, 2, 4, 16, 256][random.usize(..7)]);
                let size = random.usize(1..2000) * 8 + index;
                let size = if kind == "text" { size } else { size % 3000 + 1 };
                let (flags, body) = match kind {
                    "text" => ("\"ax\"", format!(".balign 2\n{name}: jsr (Reset).l\n.space {size}, 0x11")),
                    "rodata" => ("\"a\"", format!("{name}: .long {name}, __stack_limit\n.space {size}, 0x22")),
                    "data" => ("\"aw\"", format!("{name}: .long {name}, __data_load\n.space {size}, 0x33")),
                    _ => ("\"aw\",@nobits", format!("{name}: .space {size}")),
                };
                sections.push((size, format!(".section .{kind}.{name},{flags}\n.balign {align}\n{body}\n")));
                if random.u32(..4) != 0 {
                    reset += &format!(".long {name}\n");
                }
            }
            ours.extend(sections.iter().map(|(_, text)| text.as_str()));
            // `ld` keeps the order that it is given, so it is given the one that we promise.
            match kind {
                "text" => {}
                "rodata" => sections.sort_by_key(|&(size, _)| size),
                _ => sections.sort_by_key(|&(size, _)| std::cmp::Reverse(size)),
            }
            theirs.extend(sections.iter().map(|(_, text)| text.as_str()));
        }
        assert_same_layout(SCRIPT, &(reset.clone() + &ours), &(reset + &theirs));
    }
}

#[test]
fn the_rest_of_the_script_language_means_what_it_does_to_ld() {
    let text = ".section .start,\"a\"\n.globl start, overridden\n\
                start: .long fallback, overridden, moved, late\noverridden: .byte 1\n\
                .section .table.2,\"a\"\nsecond: .byte 2, 2, 2\n\
                .section .table.1,\"a\"\nfirst: .byte 1\n\
                .section .table.10,\"a\"\nunused: .byte 10\n\
                .section .kept,\"aR\"\n.balign 8\nkept: .word 3\n\
                .section .moved,\"aw\"\n.balign 16\nmoved: .long moved\n\
                .section .junk,\"aR\"\n.long nowhere\n";
    assert_same_layout(include_str!("features.ld"), text, &text.replace(".long nowhere", ".long 0"));
}

#[test]
fn the_elf_gives_functions_and_statics_their_kind_and_size() {
    let linked = cartridge(
        ".type Reset,@function\n.type alias,@function\n.type second,@function\n.type counter,@object\n\
         alias: bsr second\ninner: nop\n.Lhidden: rts\nsecond: addq.w #1,counter\nrts\n\
         .bss\n.balign 2\ncounter: .space 6",
    );
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("a.elf"), linked.unwrap().elf()).unwrap();
    let report = binutil(&folder, "readelf --all --wide a.elf");
    let row = |name: &str| {
        let line = report.lines().find(|line| line.ends_with(&format!(" {name}")))?;
        Some(line.split_whitespace().skip(1).take(3).collect::<Vec<_>>().join(" "))
    };
    assert_eq!(row("Reset").unwrap(), "00000200 6 FUNC");
    assert_eq!(row("alias").unwrap(), "00000200 6 FUNC");
    assert_eq!(row("inner").unwrap(), "00000202 0 NOTYPE");
    assert_eq!(row("second").unwrap(), "00000206 6 FUNC");
    assert_eq!(row("counter").unwrap(), "fffffff4 6 OBJECT");
    assert_eq!(row(".Lhidden"), None);
    assert!(binutil(&folder, "objdump -d a.elf").contains("addqw #1,fffffff4 <"));
}
