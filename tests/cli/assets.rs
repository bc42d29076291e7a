//! `cargo mega assets`. The pipeline behind it is tested in `tests/assets`.

use std::fs;
use std::path::{Path, PathBuf};

use crate::support::{Outcome, Scratch, assert_mentions, cargo, edit, mega};

fn art(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../tests/assets/art").join(name)
}

#[test]
fn convert_reports_a_cost_and_writes_a_preview_only_on_success() {
    let folder = tempfile::tempdir().unwrap();
    let convert = |file: &str, flags: &[&str]| {
        let mut command = mega(folder.path(), &["assets", "convert"]);
        command.arg(art(file)).args(flags);
        command
    };
    assert_mentions(&convert("cave.tmx", &["--preview", "cave.png"]).succeeds().out, &["maps.cave", "704x320"]);
    assert_mentions(&convert("torch.aseprite", &[]).succeeds().out, &["sprites.torch", "3 frames"]);
    assert_mentions(&convert("kite.png", &["--as", "sprite", "--frame", "56x48"]).succeeds().out, &["4 frames"]);
    convert("tiles.tsx", &["--preview", "no.png"]).fails_saying(&["tiles.tsx", "a Tiled tileset, not a map"]);
    convert("hills.png", &["--reduce", "61"]).fails_saying(&["`reduce` cannot be 61", "1 to 60"]);
    let written: Vec<_> = fs::read_dir(folder.path()).unwrap().map(|entry| entry.unwrap().file_name()).collect();
    assert_eq!(written, ["cave.png"]);
    let own_preview = ["assets", "convert", "cave.png", "--preview", "./cave.png"];
    mega(folder.path(), &own_preview).fails_saying(&["would replace it"]);
}

#[test]
fn a_new_game_takes_assets_and_packs_them_only_when_they_change() {
    let scratch = Scratch::new();
    let game = scratch.game("my game");
    // As a game was made before it came with assets.
    ["assets.toml", "build.rs"].iter().for_each(|name| fs::remove_file(game.join(name)).unwrap());
    edit(&game.join("Cargo.toml"), "[build-dependencies]\nmega-assets = { path = \"mega-sdk/mega-assets\" }", "");
    mega(&game, &["assets"]).fails_saying(&["cargo mega assets init"]);
    mega(&game, &["assets", "init"]).succeeds();
    fs::copy(art("torch.aseprite"), game.join("torch.aseprite")).unwrap();
    fs::write(game.join("assets.toml"), "[sprites.torch]\nfile = 'torch.aseprite'\n").unwrap();
    mega(&game, &["assets", "init"]).succeeds();
    assert_mentions(&mega(&game, &["assets", "--contact-sheet", "all.png"]).succeeds().out, &["sprites.torch"]);
    assert!(fs::read(game.join("all.png")).unwrap().starts_with(b"\x89PNG"));

    let check = || cargo(&game, &["check", "--lib", "--verbose"]);
    let packs =
        || check().succeeds().err.lines().any(|line| line.ends_with("build-script-build`") && line.contains("my-game"));
    let library = game.join("src/lib.rs");
    let code = "pub static SHOWN: &megadrive::formats::Animation = &assets::sprites::torch::FLICKER;\n";
    fs::write(&library, fs::read_to_string(&library).unwrap() + code).unwrap();
    let printed = check().env("CARGO_MEGA", "absent-tool").exits_with(101).err;
    assert_mentions(&printed, &["`absent-tool` cannot be run", "cargo install --locked cargo-mega@"]);
    edit(&game.join("mega-sdk/CHECKSUMS"), "cargo-mega 0.", "cargo-mega 0.0.");
    assert_mentions(&check().exits_with(101).err, &["is not the one", "`cargo mega check` to update"]);
    mega(&game, &["assets", "init"]).succeeds();
    assert!(packs());
    edit(&library, "FLICKER", "FLIKER");
    assert_mentions(&check().exits_with(101).err, &["cannot find value `FLIKER`"]);
    edit(&library, "FLIKER", "LIGHT_UP");
    assert!(!packs());
    fs::write(game.join("torch.aseprite"), &fs::read(art("torch.aseprite")).unwrap()[..200]).unwrap();
    let printed = check().exits_with(101).err;
    assert_mentions(&printed, &["torch.aseprite: frame 1", "ends too early", "assets.toml, line 1"]);
    assert!(!printed.contains("panicked"), "{printed}");
}

#[test]
fn no_preview_or_contact_sheet_replaces_a_file_that_the_game_reads() {
    let folder = tempfile::tempdir().unwrap();
    mega(folder.path(), &["new", "game"]).succeeds();
    let game = folder.path().join("game");
    for name in ["cave.tmx", "coin.tx", "tiles.tsx", "tiles.png"] {
        fs::copy(art(name), game.join("art").join(name)).unwrap();
    }
    edit(&game.join("assets.toml"), "[sprites.ball]", "[maps.cave]\nfile = 'art/cave.tmx'\n[sprites.ball]");
    for input in ["art/ball.png", "art/tiles.png", "art/tiles.tsx", "assets.toml"] {
        let before = fs::read(game.join(input)).unwrap();
        mega(&game, &["assets", "--contact-sheet", input]).fails_saying(&[input, "it is an input"]);
        let mut from_outside = mega(folder.path(), &["assets", "convert", "--preview", &format!("game/{input}")]);
        from_outside.arg(art("kite.png")).fails_saying(&[input, "it is an input"]);
        assert!(fs::read(game.join(input)).unwrap() == before);
    }
    for file in ["art/ball.png", "art/cave.tmx"] {
        mega(&game, &["assets", "convert", file, "--preview", "art/preview.png"]).succeeds();
    }
}
