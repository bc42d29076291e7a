//! After any edit, a build gives the ROM that a clean one gives. After one to pixels or sound, it compiles no code.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::time::{Duration, SystemTime};
use std::{env, thread};

use crate::support::{Outcome, Scratch, assert_mentions, edit, mega, shared_target};

const MANIFEST: &str = "
sprites.hero = { file = 'art/hero.png', frame = [32, 32], collider = 'fit_box' }
sprites.foe = { file = 'art/foe.png', compression = 'fast' }
images.sky = { file = 'art/Sky.png', compression = 'small' }
maps.cave = { file = 'art/cave.tmx', compression = 'fast', terrain = true }
palettes.dusk.file = 'art/dusk.png'
sounds.hit.file = 'art/hit.wav'
music.song.file = 'art/song.vgm'
data.motto = { file = 'art/motto.txt', converter = 'loud' }
data.saying = { file = 'art/motto.txt', converter = 'loud', compression = 'small' }
data.plain.file = 'art/plain.txt'
scenes.one = { sprites = ['hero', 'foe'], images = ['sky'] }
";

const BUILD_SCRIPT: &str = r#"fn main() {
    mega_assets::Packer::new().converter("loud", |bytes| Ok(bytes.to_ascii_uppercase())).build();
}
"#;

const LIBRARY: &str = "#![no_std]\n#![forbid(unsafe_code)]\nmegadrive::include_assets!();\n";

const MAIN: &str = r#"#![no_std]
#![no_main]

use edited::assets::*;
use megadrive::engine::{Blueprint, Kind};
use megadrive::formats::{Point, Shape};

const WIDTH: u16 = scenes::ONE.sprites[0].width + images::SKY.columns + maps::CAVE.width;
const BODY: Option<Shape> = sprites::HERO.frames[0].collider(sprites::hero::colliders::BODY);
const PLACE: Point = maps::cave::LEVEL.object_layers[0].objects[0].position;
const FIRST: u8 = data::PLAIN[0];
static HERO: Blueprint = Blueprint::new(Kind::new(0), &sprites::hero::ALL).collider(sprites::hero::colliders::BODY);

#[megadrive::entry]
fn main(_console: megadrive::Console) -> ! {
    core::hint::black_box((&maps::cave::TERRAIN, &palettes::DUSK, &sounds::HIT, &music::SONG, &scenes::ONE));
    core::hint::black_box((&HERO, WIDTH, PLACE));
    let mut saying = [0; 16];
    let [motto, saying] = [data::MOTTO, data::SAYING.unpack(&mut saying)].map(|it| core::str::from_utf8(it).unwrap());
    megadrive::log!("motto {motto} {saying} {}", FIRST as char);
    megadrive::log!("same {}", scenes::ONE.sprites.iter().any(|&sheet| core::ptr::eq(sheet, &sprites::HERO)));
    let Some(Shape::Box(body)) = BODY else { panic!() };
    megadrive::log!("tiles {} body {}", sprites::HERO.tile_count, body.width);
    loop {}
}
"#;

/// The art and its manifest.
type Files = BTreeMap<PathBuf, Vec<u8>>;

struct Game {
    folder: PathBuf,
    rom: Vec<u8>,
}

#[derive(Debug, PartialEq)]
enum Code {
    Cached,
    Compiled,
}

impl Game {
    /// Writes the first version of every file.
    fn start(folder: &Path) -> Self {
        let game = Self { folder: folder.to_owned(), rom: Vec::new() };
        for name in ["cave.tmx", "coin.tx", "tiles.tsx", "tiles.png"] {
            game.copy(&format!("tests/assets/art/{name}"), name);
        }
        game.copy("assets/sound/hit.wav", "hit.wav");
        game.copy("assets/sound/balls.vgm", "song.vgm");
        ["hero", "foe", "sky", "dusk"].iter().for_each(|name| game.paint(name, [32, 32], 32, 0));
        let texts = [("assets.toml", MANIFEST), ("build.rs", BUILD_SCRIPT), ("src/lib.rs", LIBRARY)];
        let more = [("src/main.rs", MAIN), ("art/motto.txt", "onward"), ("art/plain.txt", "p")];
        texts.iter().chain(&more).for_each(|(path, text)| game.write(path, text));
        game
    }

    fn write(&self, path: &str, text: &str) {
        fs::write(self.folder.join(path), text).unwrap();
    }

    fn copy(&self, from: &str, name: &str) {
        let bytes = fs::read(Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(from)).unwrap();
        fs::write(self.folder.join("art").join(name), bytes).unwrap();
    }

    /// A picture that is clear but for a speckled square.
    fn paint(&self, name: &str, [width, height]: [u32; 2], side: u32, blue: u8) {
        let pixel =
            |x, y| [((x * x + y * y * y) % 7 % 3 * 109) as u8, 0, blue, if x < side && y < side { 255 } else { 0 }];
        let pixels = Vec::from_iter((0..width * height).flat_map(|at| pixel(at % width, at / width)));
        let file = File::create(self.folder.join(format!("art/{name}.png"))).unwrap();
        let mut encoder = png::Encoder::new(file, width, height);
        encoder.set_color(png::ColorType::Rgba);
        encoder.write_header().unwrap().write_image_data(&pixels).unwrap();
    }

    fn age(&self, path: &str) {
        let file = File::options().write(true).open(self.folder.join(path)).unwrap();
        file.set_modified(SystemTime::now() - Duration::from_secs(86_400)).unwrap();
    }

    /// As `mv` would, which keeps their dates.
    fn swap(&self, one: &str, other: &str) {
        for (from, to) in [(one, "spare"), (other, one), ("spare", other)] {
            fs::rename(self.folder.join(from), self.folder.join(to)).unwrap();
        }
    }

    fn files(&self) -> Files {
        let art = fs::read_dir(self.folder.join("art")).unwrap().map(|entry| entry.unwrap().path());
        art.chain([self.folder.join("assets.toml")]).map(|path| (path.clone(), fs::read(path).unwrap())).collect()
    }

    fn build(&self) -> (Vec<u8>, Code) {
        let files = ["cargo/m68k-sega/release/edited.ll", "cache/edited--bin-edited.code"];
        let dates = || files.map(|file| fs::metadata(output_dir().join(file)).and_then(|it| it.modified()).ok());
        let before = dates();
        let printed = mega(&self.folder, &["build", "--out", "game.md"]).succeeds().err;
        assert!(!printed.contains("mega-packer") && !dates().contains(&None), "{printed}");
        (fs::read(self.folder.join("game.md")).unwrap(), if dates() == before { Code::Cached } else { Code::Compiled })
    }

    /// Builds these files with nothing left of the game in the target folder.
    fn build_clean(&self, files: &Files) -> Vec<u8> {
        self.files().keys().for_each(|path| fs::remove_file(path).unwrap());
        files.iter().for_each(|(path, bytes)| fs::write(path, bytes).unwrap());
        for folder in ["assets", "cache", "cargo/m68k-sega/release/build", "cargo/m68k-sega/release/.fingerprint"] {
            let entries = fs::read_dir(output_dir().join(folder)).unwrap().map(Result::unwrap);
            for entry in entries.filter(|entry| entry.file_name().to_string_lossy().starts_with("edited")) {
                fs::remove_dir_all(entry.path()).or_else(|_| fs::remove_file(entry.path())).unwrap();
            }
        }
        let (rom, code) = self.build();
        assert_eq!(code, Code::Compiled);
        rom
    }

    #[track_caller]
    fn changes(&mut self, expected: Code) {
        let (rom, code) = self.build();
        assert_eq!(code, expected);
        assert!(rom != self.rom, "the ROM is as it was");
        self.rom = rom;
    }

    #[track_caller]
    fn logs(&self, lines: &[&str]) {
        assert_mentions(&mega(&self.folder, &["run", "--seconds", "1"]).succeeds().out, lines);
    }
}

fn output_dir() -> PathBuf {
    shared_target().join("mega")
}

/// One game serves all the parts, since each new one compiles the library.
#[test]
fn every_rebuild_gives_the_rom_of_a_clean_build() {
    let scratch = Scratch::new();
    let folder = scratch.game("edited");
    only_an_edit_to_the_facts_compiles_the_game(Game::start(&folder));
    let seed = env::var("REBUILD_SEED").map_or(1, |seed| seed.parse().unwrap());
    let builds = env::var("REBUILD_BUILDS").map_or(6, |builds| builds.parse().unwrap());
    random_histories_leave_nothing_stale(Game::start(&folder), seed, builds);
    edited_code_and_damaged_caches_leave_nothing_stale(Game::start(&folder));
    a_build_script_may_write_the_art(Game::start(&folder));
}

fn only_an_edit_to_the_facts_compiles_the_game(mut game: Game) {
    game.rom = game.build().0;
    game.logs(&["motto ONWARD ONWARD p", "same true", "tiles 16 body 32"]);
    assert!(game.build() == (game.rom.clone(), Code::Cached));

    for (name, side) in [("hero", 32), ("foe", 12), ("sky", 8)] {
        game.paint(name, [32, 32], side, 255);
        game.changes(Code::Cached);
    }
    let tiles = png::Decoder::new(std::io::Cursor::new(fs::read(game.folder.join("art/tiles.png")).unwrap()));
    game.paint("tiles", tiles.read_info().unwrap().info().size().into(), 40, 109);
    game.changes(Code::Cached);
    edit(&game.folder.join("art/cave.tmx"), "1,1,1,1,1,1,1,1", "5,0,5,1,5,0,0,1");
    game.changes(Code::Cached);
    game.copy("assets/sound/pop.wav", "hit.wav");
    game.copy("assets/sound/collision.vgm", "song.vgm");
    game.changes(Code::Cached);
    // The manifest's own spelling now names a file.
    game.paint("Sky", [32, 32], 24, 109);
    game.changes(Code::Cached);
    fs::remove_file(game.folder.join("art/Sky.png")).unwrap();

    game.write("art/hero.png", "not a picture");
    mega(&game.folder, &["build"]).fails_saying(&["hero.png", "assets.toml, line 2"]);
    game.paint("hero", [32, 32], 24, 0);
    game.write("art/motto.txt", "orbits");
    game.write("art/plain.txt", "q");
    ["art/hero.png", "art/motto.txt", "art/plain.txt"].iter().for_each(|path| game.age(path));
    game.logs(&["motto ORBITS ORBITS q", "tiles 9 body 24"]);

    for input in ["art/tiles.png", "src/main.rs", "assets.toml", "Cargo.toml"] {
        let before = fs::read(game.folder.join(input)).unwrap();
        mega(&game.folder, &["build", "--out", input]).fails_saying(&[input, "it is an input"]);
        assert!(fs::read(game.folder.join(input)).unwrap() == before);
    }
    edit(&game.folder.join("assets.toml"), "converter = 'loud' }", "converter = 'soft' }");
    mega(&game.folder, &["build"]).fails_saying(&["no converter called `soft`", "assets.toml, line 9"]);
}

/// The clean builds come last, so that each of the others starts from all that the earlier ones have left.
fn random_histories_leave_nothing_stale(game: Game, seed: u64, builds: usize) {
    const PICTURES: [&str; 4] = ["hero", "foe", "sky", "dusk"];
    let (mut random, mut history) = (fastrand::Rng::with_seed(seed), Vec::new());
    game.write("old.toml", &MANIFEST.replace("'fit_box'", "'fit_box', stream = true, pivot = [3, 4]"));
    game.copy("assets/sound/pop.wav", "pop.wav");
    game.build();
    for _ in 0..builds {
        for _ in 0..4 {
            let names = [(); 2].map(|()| random.choice(PICTURES).unwrap());
            let paths = names.map(|name| format!("art/{name}.png"));
            match random.usize(..7) {
                0 => game.paint(names[0], [32, 32], random.u32(8..=32), random.u8(..)),
                1 if names[0] != names[1] => game.swap(&paths[0], &paths[1]),
                1 => game.swap("art/hit.wav", "art/pop.wav"),
                2 => game.swap("assets.toml", "old.toml"),
                3 => game.write("art/motto.txt", &String::from_iter((0..random.u8(1..9)).map(|_| random.lowercase()))),
                4 if fs::remove_file(game.folder.join("art/Sky.png")).is_ok() => {}
                4 => game.paint("Sky", [32, 32], random.u32(8..=32), random.u8(..)),
                _ => interrupt(&game, Duration::from_millis(random.u64(..1 << random.clone().u32(5..12)))),
            }
            if random.bool() {
                paths.iter().map(String::as_str).chain(["assets.toml", "art/motto.txt"]).for_each(|it| game.age(it));
            }
        }
        history.push((game.files(), game.build().0));
    }
    for (number, (files, rom)) in history.iter().enumerate() {
        assert!(game.build_clean(files) == *rom, "build {number} of seed {seed} differs from a clean one");
    }
    let _ = fs::remove_file(game.folder.join("art/Sky.png"));
}

fn edited_code_and_damaged_caches_leave_nothing_stale(mut game: Game) {
    let elf = |game: &Game| fs::read(game.folder.join("game.elf")).unwrap();
    let cache = |extension: &str| output_dir().join("cache/edited--bin-edited").with_extension(extension);
    game.rom = game.build().0;
    edit(
        &game.folder.join("src/main.rs"),
        "    loop {}",
        "    megadrive::log!(\"{:?}\", body.width < 9);\n    loop {}",
    );
    game.changes(Code::Compiled);
    let (cached_elf, functions) = (elf(&game), fs::read(cache("functions")).unwrap());
    assert!(game.build_clean(&game.files()) == game.rom && elf(&game) == cached_elf);
    assert!(fs::read(cache("functions")).unwrap() == functions, "the cache has kept functions that are gone");

    let flipped = functions.iter().enumerate().map(|(at, byte)| byte ^ u8::from(at % 1000 == 999)).collect();
    for damaged in [flipped, functions[..functions.len() / 2].to_vec()] {
        fs::write(cache("functions"), damaged).unwrap();
        fs::write(cache("code"), "").unwrap();
        assert!(game.build().0 == game.rom && fs::read(cache("functions")).unwrap() == functions);
    }
}

/// Starts a build, and kills it with all that it has started.
fn interrupt(game: &Game, after: Duration) {
    let mut command = mega(&game.folder, &["build", "--out", "game.md"]);
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(&mut command, 0);
    let mut build = command.stderr(Stdio::null()).spawn().unwrap();
    thread::sleep(after);
    // SAFETY: it takes no pointers. The child has not been waited for, so the number is still that of its group.
    #[cfg(unix)]
    let _ = unsafe { libc::killpg(build.id() as i32, libc::SIGKILL) };
    let _ = build.kill();
    build.wait().unwrap();
}

fn a_build_script_may_write_the_art(game: Game) {
    fs::remove_file(game.folder.join("art/plain.txt")).unwrap();
    for letter in ["x", "y"] {
        let write = format!("fn main() {{ std::fs::write(\"art/plain.txt\", {letter:?}).unwrap();");
        game.write("build.rs", &BUILD_SCRIPT.replace("fn main() {", &write));
        game.logs(&[&format!("motto ONWARD ONWARD {letter}")]);
    }
}
