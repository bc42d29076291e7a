//! `cargo mega build`, `size` and `info`.

use std::fs;
use std::process::Command;

use crate::support::{Outcome, SUM, Scratch, assert_mentions, edit, mega, rom_of};

#[test]
fn the_outputs_agree_with_the_manifest_and_with_binutils() {
    let scratch = Scratch::new();
    let game = scratch.game("game");
    // As an editor on Windows saves it, in a checkout that left the library out.
    edit(&game.join("Cargo.toml"), "title = \"GAME\"", "title = 'A Title'\nserial = 'GM 12345678-09'");
    edit(&game.join("Cargo.toml"), "\"japan\", \"americas\", ", "");
    let manifest = fs::read_to_string(game.join("Cargo.toml")).unwrap();
    fs::write(game.join("Cargo.toml"), format!("\u{feff}{}", manifest.replace('\n', "\r\n"))).unwrap();
    fs::remove_dir_all(game.join("mega-sdk")).unwrap();

    mega(&game.join("src"), &["build", "--out", "../out/x.md", "--emit", "asm,llvm-ir"]).succeeds();
    let out = game.join("out");
    let rom = fs::read(out.join("x.md")).unwrap();
    assert_eq!(&rom[0x150..0x158], b"A Title ");
    assert_eq!((&rom[0x180..0x18E], &rom[0x1F0..0x1F3]), (&b"GM 12345678-09"[..], &b"E  "[..]));
    let sum = rom[0x200..].as_chunks().0.iter().fold(0u16, |sum, &word| sum.wrapping_add(u16::from_be_bytes(word)));
    assert_eq!(rom[0x18E..0x190], sum.to_be_bytes());

    let symbols = Command::new("m68k-linux-gnu-nm").arg(out.join("x.elf")).succeeds().out;
    let reset = u32::from_be_bytes(rom[4..8].try_into().unwrap());
    assert!(symbols.lines().any(|line| line.starts_with(&format!("{reset:08x}")) && line.ends_with(" Reset")));
    assert_mentions(&fs::read_to_string(out.join("x.s")).unwrap(), &["Reset:", "move.w"]);
    assert_mentions(&fs::read_to_string(out.join("x.ll")).unwrap(), &["target triple = \"m68k\""]);
    assert_eq!(fs::read_dir(&out).unwrap().count(), 4);

    let info = mega(&out, &["info", "x.md"]).succeeds();
    assert_mentions(&info.out, &["A Title", "GM 12345678-09", "europe"]);
    assert_eq!(info.err, "");
    let mut damaged = rom;
    damaged[0x300] ^= 1;
    fs::write(out.join("damaged.md"), damaged).unwrap();
    assert_mentions(&mega(&out, &["info", "damaged.md"]).succeeds().err, &["warning", "checksum"]);
}

#[test]
fn a_failed_build_says_why_and_keeps_the_last_rom() {
    let scratch = Scratch::new();
    let game = scratch.game("game");
    let main = game.join("src/main.rs");
    let with_statement = |statement: &str| fs::write(&main, SUM.replace("loop {}", &format!("{statement} loop {{}}")));
    let with_ram = |bytes: u32| {
        with_statement(&format!(
            "static mut HOARD: [u8; {bytes}] = [0; {bytes}]; core::hint::black_box(&raw mut HOARD);"
        ))
    };
    with_ram(30_000).unwrap();
    let rom = rom_of(&game);
    let sizes = mega(&game, &["size"]).succeeds().out;
    assert!(sizes.lines().any(|line| line.contains("HOARD") && line.replace(',', "").contains("30000")), "{sizes}");

    let build = || mega(&game, &["build", "--out", "out/game.md"]);
    with_statement("let _: u8 = \"text\";").unwrap();
    build().fails_saying(&["error[E0308]: mismatched types", " --> src/main.rs:7:17"]);
    with_ram(70_000).unwrap();
    build().fails_saying(&["RAM", "HOARD"]);
    with_statement("unsafe extern \"C\" { safe fn not_anywhere(); } not_anywhere();").unwrap();
    build().fails_saying(&["not_anywhere"]);

    fs::write(&main, SUM).unwrap();
    edit(&game.join("Cargo.toml"), "title =", "tilte =");
    build().fails_saying(&["Cargo.toml:9:1", "unknown field `tilte`", "`title`"]);
    edit(&game.join("Cargo.toml"), "tilte = \"GAME\"", "linker-script = 'own.ld'");
    fs::write(game.join("own.ld"), mega_link::SCRIPT.replace("LENGTH = 4M", "LENGTH = 1K")).unwrap();
    build().fails_saying(&["own.ld", "ROM"]);
    edit(&game.join("Cargo.toml"), "[dependencies]", "[dependencies");
    build().fails_saying(&["Cargo.toml", "[dependencies"]);

    assert!(rom == fs::read(game.join("out/game.md")).unwrap());
    assert_eq!(fs::read_dir(game.join("out")).unwrap().count(), 2);
}

#[test]
fn bad_arguments_are_refused() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    fs::write(folder.join("notes.md"), "# Not a ROM\n".repeat(100)).unwrap();
    fs::write(folder.join("empty.md"), "").unwrap();
    fs::File::create(folder.join("huge.md")).unwrap().set_len(65 << 20).unwrap();
    for (args, words) in [
        (&["build"][..], &["no Cargo.toml", "cargo mega new"][..]),
        (&["run", "--manifest-path", "absent/Cargo.toml"], &["no manifest at absent/Cargo.toml"]),
        (&["size", "--manifest-path", "."], &["is a folder"]),
        (&["build", "--out", "roms/"], &["roms/ is a folder"]),
        (&["build", "--out", "game.ELF"], &["end the name in .md"]),
        (&["info", "absent.md"], &["cannot read absent.md"]),
        (&["info", "notes.md"], &["notes.md", "no Mega Drive ROM"]),
        (&["info", "empty.md"], &["empty.md"]),
        (&["info", "huge.md"], &["over 64 MiB"]),
    ] {
        mega(folder, args).fails_saying(words);
    }
    for args in [&[][..], &["mega"], &["biuld"], &["run", "--seconds", "0"], &["build", "--emit", "obj"]] {
        assert_mentions(&mega(folder, args).exits_with(2).err, &["help"]);
    }
}
