//! A generated game of shipping size, and how long it takes to build again.

mod art;
mod code;

use std::fs;

use anyhow::{Result, ensure};
use mega_emulator::{BlastEm, Headless};

use crate::{Game, median, report, timed};

const SCENES: usize = 90;

/// What is edited, its file, and that file after a number of edits.
type Edit = (&'static str, &'static str, fn(usize) -> Vec<u8>);

const ART_EDITS: [Edit; 6] = [
    ("a sprite", "art/s0_0.png", |edit| art::sprite(0, 0, edit)),
    ("the shared sprite", "art/hero.png", art::hero),
    ("an image", "art/i1.png", |edit| art::image(1, edit)),
    ("a tileset", "art/t2.png", |edit| art::tileset(2, edit)),
    ("a map", "art/m3.tmx", |edit| art::map(3, edit)),
    ("a sound", "art/bell.wav", art::bell),
];

/// With a map and an image in each scene, that makes 600 assets. All scenes share two more.
fn sprites_in(scene: usize) -> usize {
    if scene < 60 { 5 } else { 4 }
}

pub fn measure(game: &Game) -> Result<()> {
    let write = |path: &str, bytes: &[u8]| fs::write(game.folder.join(path), bytes);
    for (path, bytes) in art::files() {
        write(&path, &bytes)?;
    }
    write("assets.toml", (String::from_iter((0..SCENES).map(art::manifest)) + art::SHARED).as_bytes())?;
    let sources = code::files();
    for (path, text) in &sources {
        write(path, text.as_bytes())?;
    }
    let lines: usize = sources.iter().map(|(_, text)| text.lines().count()).sum();

    let first = timed(|| game.build())?;
    let path = game.folder.join("target/mega/shipping.md");
    let mut rom = fs::read(&path)?;
    let used = used_bytes(&rom);
    ensure!(lines >= 30_000 && (7 << 19..4 << 20).contains(&used), "the game has {lines} lines and {used} bytes");
    let log = BlastEm::find()?.headless(&path, Headless::frames(SCENES as u32 * 40))?;
    let played: Vec<String> = (0..SCENES).map(|scene| format!("scene {scene}")).chain(["done".into()]).collect();
    ensure!(log.messages() == played, "the game stopped at: {:?}", log.messages().last());
    report(&format!("first build: {lines} lines, {} KiB", used / 1024), first, 45);

    // Also says whether the ROM's length has changed.
    let mut rebuild = |file: &str, bytes: &[u8]| {
        write(file, bytes)?;
        let time = timed(|| game.build())?;
        let old = std::mem::replace(&mut rom, fs::read(&path)?);
        ensure!(old != rom, "an edit to {file} left the ROM as it was");
        Ok((time, used_bytes(&old) != used_bytes(&rom)))
    };
    let time = median(|run| Ok(rebuild("src/scene0.rs", code::scene(0, run + 1).as_bytes())?.0))?;
    report("rebuild after a code edit", time, 30);
    for (what, file, version) in ART_EDITS {
        let time = median(|run| {
            let (time, is_resized) = rebuild(file, &version(run + 1))?;
            ensure!(is_resized, "an edit to {file} left its packed length as it was");
            Ok(time)
        })?;
        report(&format!("rebuild after an edit to {what}"), time, 1);
    }
    // Colliders are Rust, so this one compiles the game.
    let time = median(|run| Ok(rebuild("art/s0_1.png", &art::shrunk_sprite(0, 1, run + 1))?.0))?;
    report("rebuild after an edit to a collider", time, 30);
    let time = median(|_| timed(|| game.build()))?;
    println!("{:44}{:7.2} s", "rebuild after no edit", time.as_secs_f64());

    // All but the build scripts' own code.
    for folder in ["assets", "cache", "cargo/m68k-sega"] {
        fs::remove_dir_all(game.folder.join("target/mega").join(folder))?;
    }
    game.build()?;
    ensure!(fs::read(&path)? == rom, "a clean build gives another ROM");
    Ok(())
}

/// Without the padding.
fn used_bytes(rom: &[u8]) -> usize {
    rom.iter().rposition(|byte| Some(byte) != rom.last()).unwrap_or(0)
}

/// The same numbers for the same place, on every machine.
fn noise(place: [usize; 4]) -> usize {
    let mix = |hash: u64, part: usize| {
        let product = (hash ^ part as u64).wrapping_mul(0x9E37_79B9_7F4A_7C15);
        product ^ product >> 29
    };
    (place.into_iter().fold(1, mix) >> 40) as usize
}
