//! `cargo mega flash`, against simulated devices. No test opens any port but its own pseudo-terminal.

mod desk;
mod everdrives;
mod flashkit;
mod wire;

use std::fs;
use std::path::PathBuf;
use std::process::Command;
use std::thread;

use desk::Desk;
use everdrives::{Pro, Trouble, X7};
use flashkit::{FlashKit, Mode};
use wire::{Fault, Simulated, Wire, plug};

use crate::support::{Outcome, Scratch, assert_mentions, mega};

const KIB: usize = 1 << 10;
const MIB: usize = 1 << 20;
const PRO: Option<[u8; 2]> = Some([5, 0x18]);
const CORE: Option<[u8; 2]> = Some([5, 0x25]);

fn noise(seed: u64, length: usize) -> Vec<u8> {
    let mut bytes = vec![0; length];
    fastrand::Rng::with_seed(seed).fill(&mut bytes);
    bytes
}

/// A ROM that is noise at both ends, and blank between them if it is long.
fn rom(length: usize) -> Vec<u8> {
    let mut rom = vec![0xFF; length];
    for start in [0, length - 40 * KIB] {
        rom[start..][..40 * KIB].copy_from_slice(&noise(start as u64, 40 * KIB));
    }
    rom[..8].copy_from_slice(&[0, 0xFF, 0xFF, 0, 0, 0, 2, 0]);
    rom[0x100..0x200].copy_from_slice(format!("{:32}{:208}{:16}", "SEGA MEGA DRIVE", "TEST", "JUE").as_bytes());
    rom[0x1A4..0x1A8].copy_from_slice(&(length as u32 - 1).to_be_bytes());
    rom
}

/// Runs cases that mostly wait, all at once.
fn together<T: Send>(cases: impl IntoIterator<Item = T>, case: impl Fn(T) + Sync) {
    thread::scope(|scope| cases.into_iter().for_each(|each| drop(scope.spawn(|| case(each)))));
}

#[test]
fn the_flashkit_simulator_satisfies_an_independent_client() {
    let cache =
        std::env::var_os("XDG_CACHE_HOME").map_or_else(|| std::env::home_dir().unwrap().join(".cache"), PathBuf::from);
    let (game, save) = (rom(128 * KIB), noise(1, 8 * KIB));
    let (desk, mut kit) = (Desk::with(&game), FlashKit { save_ram: vec![0; 8 * KIB], ..FlashKit::new(MIB) });
    let client = |kit: &mut FlashKit, args: &str| {
        // Its handshake allows 200 ms, which a busy machine may miss.
        let mut attempts = (0..10).map(|_| {
            plug(kit, Fault::None, |port| {
                let mut command = Command::new("python3");
                command.args(["-c", "from flashkit.flashkit import main; main()", "-p", port]).args(args.split(' '));
                command
                    .env("PYTHONPATH", cache.join("cargo-mega-tests/flashkit"))
                    .current_dir(desk.path(""))
                    .output()
                    .unwrap()
            })
        });
        let output =
            attempts.find(|output| !String::from_utf8_lossy(&output.stderr).contains("FlashKitNotFound")).unwrap();
        assert!(
            output.status.success(),
            "run tests/setup if it is missing: {}",
            String::from_utf8_lossy(&output.stderr)
        );
        String::from_utf8(output.stdout).unwrap()
    };
    assert_mentions(&client(&mut kit, "write-rom -i game.md"), &["Verify complete"]);
    assert!(kit.rom[..game.len()] == game);
    assert_mentions(&client(&mut kit, "check"), &["TEST (JUE)", "chip size: 1 MB", "RAM size: 16 kB"]);
    client(&mut kit, "read-rom -o theirs.md");
    assert!(desk.read("theirs.md") == game);

    // Each program takes the other's save files.
    kit.save_ram = save.clone();
    client(&mut kit, "read-ram -o theirs.srm");
    desk.succeeds(&mut kit, "--device flashkit --backup-save ours.srm", &[]);
    assert!(desk.read("theirs.srm") == desk.read("ours.srm"));
    kit.save_ram.fill(0);
    client(&mut kit, "write-ram -i ours.srm");
    assert!(kit.save_ram == save);
}

#[test]
fn it_builds_a_game_and_flashes_it() {
    let scratch = Scratch::new();
    let (game, mut kit) = (scratch.game("game"), FlashKit::new(MIB));
    let printed = plug(&mut kit, Fault::None, |port| {
        mega(&game, &["flash", "--device", "flashkit", "--timeout", "30", "--out", "game.md"])
            .env("CARGO_MEGA_PORT", port)
            .succeeds()
    });
    assert_mentions(&printed.err, &["Built", "Erasing", "Writing", " 50%", "Verifying", "100%", "verified"]);
    let built = fs::read(game.join("game.md")).unwrap();
    assert!(kit.rom[..built.len()] == built && kit.rom[built.len()..].iter().all(|&byte| byte == 0));
}

#[test]
fn each_device_is_known_by_its_handshake() {
    /// Answers every byte, as an echoing modem or a chattering receiver does.
    struct Stranger(&'static [u8]);
    impl Simulated for Stranger {
        fn serve(&mut self, wire: &mut Wire) -> Option<()> {
            loop {
                let byte = wire.byte()?;
                wire.send(if self.0.is_empty() { std::slice::from_ref(&byte) } else { self.0 })?;
            }
        }
    }
    let pro = |id| Box::new(Pro::new(id, Trouble::None));
    let cases: [(Box<dyn Simulated>, i32, &str); 8] = [
        (Box::new(FlashKit::new(MIB)), 0, "FlashKit Programmer MD on"),
        (Box::new(X7::default()), 0, "Mega EverDrive X7 on"),
        (pro(PRO), 0, "Mega EverDrive PRO on"),
        (pro(CORE), 0, "Mega EverDrive CORE on"),
        (pro(None), 0, "Mega EverDrive PRO or CORE on"),
        (pro(Some([6, 0x17])), 1, "for another console"),
        (Box::new(Stranger(b"")), 1, "no FlashKit or Mega EverDrive answers"),
        (Box::new(Stranger(b"kkk")), 1, "no FlashKit or Mega EverDrive answers"),
    ];
    together(cases, |(mut device, status, words)| {
        Desk::with(&[]).run(&mut *device, Fault::None, "--identify", status, &[words])
    });
    Desk::with(&[]).flash("--identify --port absent").fails_saying(&["cannot open absent", "--list"]);
    Desk::with(&[]).flash("--identify --port game.md").fails_saying(&["cannot open game.md", "a serial port"]);
}

#[test]
fn flashkit_writes_over_an_old_game_with_save_ram_in_the_way() {
    let game = rom(2 * MIB + 70 * KIB + 1);
    let mut kit = FlashKit { save_ram: noise(1, 8 * KIB), is_save_ram_mapped: true, ..FlashKit::new(4 * MIB) };
    Desk::with(&game).succeeds(&mut kit, "--device flashkit game.md", &["verified", "the length is odd"]);
    assert!(kit.rom[..game.len()] == game && kit.save_ram == noise(1, 8 * KIB) && kit.mode == Mode::Reading(0));
}

#[test]
fn flashkit_refuses_before_erasing_and_finds_a_bad_word() {
    for (mut kit, length, words) in [
        (FlashKit::new(128 * KIB), 128 * KIB + 2, &["129 KiB", "holds 128 KiB", "Nothing was changed"][..]),
        (FlashKit::new(8 * MIB), 4 * MIB + 2, &["no mapper", "holds 4096 KiB"]),
        (FlashKit { is_flash: false, ..FlashKit::new(MIB) }, 128 * KIB, &["no flash chip answers", "seated"]),
    ] {
        Desk::with(&rom(length)).fails(&mut kit, "--device flashkit game.md", words);
        assert_eq!((kit.erased_sectors, kit.mode), (0, Mode::Reading(0)));
    }
    let mut kit = FlashKit { stuck: Some(0x103), ..FlashKit::new(MIB) };
    let mut game = rom(64 * KIB);
    game[0x103..0x108].copy_from_slice(b" SEGA");
    Desk::with(&game).fails(
        &mut kit,
        "--device flashkit game.md",
        &["$000102 reads $4721, not $4720", "words: 1", "contacts"],
    );
    assert_eq!(kit.mode, Mode::Reading(0));
}

#[test]
fn a_hung_or_unplugged_device_gives_the_way_to_recover() {
    let faults = [(Fault::HangsAfter(5000), "timed out", 3), (Fault::UnpluggedAfter(5000), "was unplugged", 30)];
    let cases = faults.into_iter().flat_map(|fault| {
        let devices: [(Box<dyn Simulated>, &str, &str); 3] = [
            (Box::new(FlashKit::new(MIB)), "flashkit", "Unplug the programmer"),
            (Box::new(Pro::new(PRO, Trouble::None)), "pro", "Switch the console off"),
            (Box::new(X7::default()), "x7", "wait for the menu"),
        ];
        devices.map(|device| (device, fault))
    });
    together(cases, |((mut device, kind, recovery), (fault, cause, seconds))| {
        let args = format!("--device {kind} game.md --timeout {seconds}");
        Desk::with(&rom(256 * KIB)).run(&mut *device, fault, &args, 1, &[cause, recovery]);
    });
}

#[test]
fn flashkit_dumps_roms_and_notices_a_bad_contact() {
    let (desk, game) = (Desk::with(&[]), rom(192 * KIB));
    let mut kit = FlashKit { rom: game.clone(), is_flash: false, ..FlashKit::new(0) };
    desk.succeeds(&mut kit, "--device flashkit --dump out.md", &["196608 bytes", "checksum"]);
    assert!(desk.read("out.md") == game);

    kit.loose = Some(0x1234);
    desk.fails(&mut kit, "--device flashkit --dump out.md", &["differ at $001234", "contacts"]);
    kit.rom.fill(0xFF);
    desk.fails(&mut kit, "--device flashkit --dump out.md", &["no header", "--size"]);
    desk.run(&mut kit, Fault::UnpluggedAfter(30), "--device flashkit --dump out.md --size 256", 1, &["unplugged"]);
    assert!(desk.read("out.md") == game);

    let mut kit = FlashKit { rom: rom(4 * MIB + 64 * KIB), is_flash: false, last_page: Some(7), ..FlashKit::new(0) };
    desk.succeeds(&mut kit, "--device flashkit --dump out.md", &[]);
    assert!(desk.read("out.md") == kit.rom && kit.last_page == Some(7));
}

#[test]
fn saves_are_backed_up_and_restored_in_either_form() {
    let (desk, backup, restore) =
        (Desk::with(&[]), "--device flashkit --backup-save", "--device flashkit --restore-save");
    for size in [32 * KIB, 8 * KIB] {
        let save = [&b"SAV1"[..], &noise(2, size - 4)].concat();
        let mut kit = FlashKit { save_ram: save.clone(), ..FlashKit::new(MIB) };
        for file in ["save.sram", "save.SRM"] {
            desk.succeeds(&mut kit, &format!("{backup} {file}"), &[&format!("{size} bytes")]);
            assert!(kit.save_ram == save && !kit.is_save_ram_mapped);
            kit.save_ram.fill(0);
            desk.succeeds(&mut kit, &format!("{restore} {file}"), &["verified"]);
        }
        assert!(kit.save_ram == save && desk.read("save.sram") == save && desk.read("save.SRM").len() == 2 * size);
    }

    // BlastEm's file has 32 KiB, which fit a smaller chip only if the rest is blank.
    let (save, mut kit) = (desk.read("save.sram"), FlashKit { save_ram: vec![0; 8 * KIB], ..FlashKit::new(MIB) });
    fs::write(desk.path("long.sram"), [save.clone(), noise(3, 24 * KIB)].concat()).unwrap();
    desk.fails(&mut kit, &format!("{restore} long.sram"), &["only 8192", "Nothing was changed"]);
    assert!(kit.save_ram == [0; 8 * KIB]);
    fs::write(desk.path("long.sram"), [save.clone(), vec![0; 24 * KIB]].concat()).unwrap();
    desk.succeeds(&mut kit, &format!("{restore} long.sram"), &["8192 bytes"]);
    assert!(kit.save_ram == save);

    kit.stuck_in_save_ram = Some(2);
    desk.fails(&mut kit, &format!("{restore} save.sram"), &["byte 2", "contacts"]);
    desk.fails(&mut FlashKit::new(MIB), &format!("{backup} none.sram"), &["no save RAM"]);
    assert!(!desk.path("none.sram").exists());
    fs::rename(desk.path("save.SRM"), desk.path("misnamed.sram")).unwrap();
    desk.flash("--port absent --restore-save misnamed.sram").fails_saying(&["other form", ".srm"]);
    desk.flash("--port absent --backup-save save.bin").fails_saying(&[".sram for BlastEm"]);
}

#[test]
fn a_pro_gets_the_rom_on_its_card_and_starts_it() {
    let game = rom(100 * KIB + 2);
    let desk = Desk::with(&game);
    fs::copy(desk.path("game.md"), desk.path("épée:2.bin")).unwrap();
    for (id, is_in_service_mode) in [(PRO, false), (PRO, true), (None, false)] {
        let mut pro = Pro::new(id, Trouble::None);
        pro.is_in_service_mode = is_in_service_mode;
        for name in ["game.md", "épée:2.bin"] {
            desk.succeeds(&mut pro, &format!("--device pro {name}"), &["Writing", "Verifying", "verified"]);
            assert!(pro.is_playing && pro.rom == game);
        }
        assert_eq!(pro.files.keys().collect::<Vec<_>>(), ["usb-games/_p_e_2.md", "usb-games/game.md"]);
    }
}

#[test]
fn a_pro_and_a_core_give_and_take_the_save_that_their_game_sees() {
    let (game, old, new) = (rom(100 * KIB), noise(4, 32 * KIB), noise(5, 32 * KIB));
    let cases = [PRO, CORE].into_iter().flat_map(|id| [(id, Pro::USUAL_MAPPER), (id, Pro::SSF_MAPPER)]);
    together(cases, |(id, mapper)| {
        let (desk, mut pro) = (Desk::with(&[]), Pro::new(id, Trouble::None));
        (pro.rom, pro.mapper) = (game.clone(), mapper);
        old.iter().enumerate().for_each(|(index, &byte)| *pro.saved(index) = byte);
        fs::write(desk.path("in.sram"), &new).unwrap();
        for args in ["--dump out.md", "--backup-save out.sram", "--restore-save in.sram"] {
            desk.succeeds(&mut pro, &format!("--device core {args}"), &[]);
        }
        assert!(desk.read("out.md") == game && desk.read("out.sram") == old);
        assert!(new.iter().enumerate().all(|(index, byte)| pro.saved(index) == byte));
        assert_eq!(pro.changed_bytes(), new.iter().filter(|&&byte| byte != 0x77).count());
    });
}

#[test]
fn a_pro_in_trouble_says_why_and_starts_nothing() {
    let cases = [
        (Trouble::NoCard, 30, "no SD card"),
        (Trouble::CardFullAt(8 * KIB), 30, "SD card is full"),
        (Trouble::BadByteAt(0x4321), 30, "the word at $004320"),
        (Trouble::ConsoleOff, 30, "stays in service mode"),
        (Trouble::RefusesGame, 30, "cannot load usb-games/game.md (error $44)"),
        (Trouble::NoMenu, 2, "menu did not start"),
    ];
    together(cases, |(trouble, seconds, words)| {
        let mut pro = Pro::new(PRO, trouble);
        pro.is_in_service_mode = trouble == Trouble::ConsoleOff;
        Desk::with(&rom(64 * KIB)).fails(&mut pro, &format!("--device pro game.md --timeout {seconds}"), &[words]);
        assert!(pro.rom.is_empty());
    });
    for (id, kib) in [(PRO, 15_872), (CORE, 8192)] {
        let (desk, mut pro) = (Desk::with(&rom(kib * KIB + 2)), Pro::new(id, Trouble::None));
        desk.fails(&mut pro, "--device pro game.md", &[&format!("holds {kib} KiB")]);
        desk.fails(&mut pro, &format!("--device pro --dump out.md --size {}", kib + 1), &[&format!("only {kib} KiB")]);
        assert!(pro.is_playing && pro.files.is_empty());
    }
}

#[test]
fn an_x7_is_sent_the_rom_which_is_not_called_verified() {
    let mut game = rom(70 * KIB);
    for (system, mapper) in [("SEGA MEGA DRIVE", b'm'), ("SEGA SSF       ", b'S')] {
        game[0x100..0x10F].copy_from_slice(system.as_bytes());
        let mut x7 = X7::default();
        Desk::with(&game).succeeds(&mut x7, "--device x7 game.md", &["Sending", "unverified", "cannot read it back"]);
        assert!(x7.rom == [game.clone(), vec![0xFF; 58 * KIB]].concat() && x7.started == Some(mapper));
    }
    let desk = Desk::with(&game);
    desk.fails(&mut X7 { garbles_its_receipt: true, ..X7::default() }, "--device x7 game.md", &["[3F]", "off and on"]);
    desk.fails(&mut X7::default(), "--device x7 --dump out.md", &["can only be sent a ROM", "SD card"]);
    let mut playing = X7 { started: Some(b'm'), ..X7::default() };
    desk.fails(&mut playing, "--device x7 game.md --timeout 1", &["must show its menu"]);
    Desk::with(&rom(0xF0_0002)).fails(&mut X7::default(), "--device x7 game.md", &["holds 15360 KiB"]);
}

fn swapped(bytes: &[u8]) -> Vec<u8> {
    (0..bytes.len()).map(|at| bytes[at ^ 1]).collect()
}

#[test]
fn a_card_gets_a_plain_image_or_nothing() {
    let game = rom(64 * KIB);
    let desk = Desk::with(&swapped(&game));
    ["card/MEGA/saves", "card/games", "blocked/game.md"]
        .iter()
        .for_each(|folder| fs::create_dir_all(desk.path(folder)).unwrap());
    fs::write(desk.path("card/games/game.md"), "old").unwrap();
    assert_mentions(&desk.flash("game.md --sd card/games").succeeds().err, &["cache", "Eject"]);
    assert!(desk.read("card/games/game.md") == game);

    desk.flash("game.md --sd unmounted").fails_saying(&["mounted"]);
    desk.flash("game.md --sd card/MEGA/saves").fails_saying(&["own system"]);
    desk.flash("game.md --sd blocked").fails_saying(&["cannot write", "folder of that name"]);
    fs::write(desk.path("README.md"), "# Notes\n".repeat(100)).unwrap();
    desk.flash("README.md --sd card/games").fails_saying(&["README.md", "text file"]);
    let count = |folder: &str| fs::read_dir(desk.path(folder)).unwrap().count();
    assert_eq!([count("card/games"), count("card/MEGA/saves"), count("blocked")], [1, 0, 1]);
}

#[test]
fn eprom_images_are_what_objcopy_makes() {
    let desk = Desk::with(&rom(200 * KIB));
    let objcopy = |size: usize, options: &[&str]| {
        let mut padded = desk.read("game.md");
        padded.resize(size, 0xFF);
        fs::write(desk.path("padded"), padded).unwrap();
        let mut command = Command::new("m68k-linux-gnu-objcopy");
        command.args(["-I", "binary", "-O", "binary"]).args(options).args(["padded", "expected"]);
        command.current_dir(desk.0.path()).succeeds();
        desk.read("expected")
    };
    desk.flash("game.md --eprom m27c400-100F1").succeeds();
    assert!(desk.read("game.27C400.swapped.bin") == objcopy(512 * KIB, &["--reverse-bytes=2"]));
    desk.flash("game.md --eprom 27C010").succeeds();
    assert!(desk.read("game.27C010.even.bin") == objcopy(256 * KIB, &["--interleave=2", "--byte=0"]));
    assert!(desk.read("game.27C010.odd.bin") == objcopy(256 * KIB, &["--interleave=2", "--byte=1"]));

    desk.flash("game.md --eprom 27C1024").fails_saying(&["holds 128 KiB", "27C2048 has room"]);
    assert_mentions(&desk.flash("game.md --eprom 27C4001").exits_with(2).err, &["27C040"]);
}
