//! `cargo mega assets import`. The expected keys follow from how SGDK's `rescomp` reads the same lines.

use std::fs;
use std::path::{Path, PathBuf};

use toml::{Table, Value};

use crate::support::{Outcome, Scratch, assert_mentions, mega, rom_of};

/// A new game, beside an SGDK project whose art is in `old/res`.
struct Port {
    scratch: Scratch,
    game: PathBuf,
}

impl Port {
    fn new(resources: &str) -> Port {
        let scratch = Scratch::new();
        let port = Port { game: scratch.game("game"), scratch };
        port.write("game.res", resources);
        port
    }

    fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        let path = self.scratch.path().join("old/res").join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
    }

    fn copy(&self, name: &str, from_checkout: &str) {
        self.write(name, fs::read(Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(from_checkout)).unwrap());
    }

    /// An indexed picture of plain squares: a hexadecimal digit for each. Each `shade` has other colours.
    fn paint(&self, name: &str, side: usize, rows: &[&str], shade: u8) {
        let (width, height, mut bytes) = (rows[0].len() * side, rows.len() * side, Vec::new());
        let mut encoder = png::Encoder::new(&mut bytes, width as u32, height as u32);
        encoder.set_color(png::ColorType::Indexed);
        encoder.set_palette(Vec::from_iter((0..32).flat_map(|entry| [entry % 8 * 32, entry / 8 * 32, shade * 32])));
        let entry = |at: usize| u8::from_str_radix(&rows[at / width / side][at % width / side..][..1], 16).unwrap();
        encoder.write_header().unwrap().write_image_data(&Vec::from_iter((0..width * height).map(entry))).unwrap();
        self.write(name, bytes);
    }

    fn import(&self) -> std::process::Command {
        mega(&self.game, &["assets", "import", "../old"])
    }

    fn manifest(&self) -> Vec<u8> {
        fs::read(self.game.join("assets.toml")).unwrap()
    }

    fn entries(&self) -> Table {
        String::from_utf8(self.manifest()).unwrap().parse().unwrap()
    }
}

#[test]
fn every_type_comes_across_as_projects_write_it_and_builds() {
    let port = Port::new(concat!(
        "\u{feff}// Art\r\n# More\r\n; And more\r\n/* SPRITE gone \"gone.png\" 1 1\r\n*/\r\n",
        "sprite\thero  GFX\\Hero.PNG 2 16p fast [[3, 4][][5,0]] box // The player\r\n",
        "SPRITE orb \"gfx/hero.png\" 3f 2 BEST 7 CIRCLE\r\n",
        "IMAGE title \"gfx/my title.png\" -1 ALL 49152\r\n",
        "TILESET tiles \"gfx/my title.png\" FAST ALL\r\nMAP level \"gfx/my title.png\" tiles\r\n",
        "PALETTE colors \"gfx/hero.png\"#Two lines\r\n",
        "MAP front \"level.tmx\" front\r\nOBJECTS things \"level.tmx\" things \"x:s16;y:s16\"\r\n",
        "XGM theme \"one.vgm\" AUTO\r\nXGM2 album *.vgm -dr\r\nWAV jump \"jump.wav\" XGM2 6650\r\n",
        "BIN table \"table.bin\" 256 2 0 APLIB\r\nBITMAP logo \"gfx/hero.png\" FAST\r\nXGM old \"old.xgc\"\r\nNEAR\r\n",
        "BIN drums drums.bin 32768 16",
    ));
    port.paint("gfx/hero.png", 16, &["123", "000", "450"], 0);
    port.paint("gfx/my title.png", 8, &["12", "34"], 0);
    let layer = |name| format!("<layer name='{name}' width='2' height='1'><data encoding='csv'>1,2</data></layer>");
    let layers = ["back", "front", "front priority"].map(layer).concat();
    let map = format!(
        "<map orientation='orthogonal' width='2' height='1' tilewidth='8' tileheight='8'>\
         <tileset firstgid='1' name='t' tilewidth='8' tileheight='8' tilecount='4' columns='2'>\
         <image source='gfx/my title.png' width='16' height='16'/></tileset>{layers}\
         <objectgroup name='things'><object id='1' name='start' x='4' y='4'/></objectgroup></map>"
    );
    port.write("level.tmx", map);
    ["one.vgm", "two.vgm"].iter().for_each(|name| port.copy(name, "assets/sound/blip.vgm"));
    port.copy("jump.wav", "assets/sound/bounce.wav");
    ["table.bin", "old.xgc"].iter().for_each(|name| port.write(name, [1, 2, 3, 4]));
    port.write("drums.bin", "drums");
    port.write("windows.res", [0, 0, 0, 0, 32]);

    let report = port.import().succeeds().out;
    let expected = r#"
        [sprites]
        ball.file = "art/ball.png"
        [sprites.hero]
        file = "../old/res/gfx/hero.png"
        keep_order = true
        frame = [16, 16]
        rows = ["anim_0", "", "anim_1"]
        animations.anim_0.ticks = [3, 4, 4]
        animations.anim_1 = { frames = [6, 7], ticks = [5, 1], repeat = 1 }
        collider.box = [4, 4, 12, 12]
        compression = "fast"
        [sprites.orb]
        file = "../old/res/gfx/hero.png"
        keep_order = true
        frame = [16, 16]
        rows = ["anim_0", "", "anim_1"]
        ticks = 7
        collider.circle = [8, 8, 6]
        compression = "small"
        [images]
        title = { file = "../old/res/gfx/my title.png", keep_order = true, compression = "small", priority = true, line = 2 }
        logo = { file = "../old/res/gfx/hero.png", keep_order = true }
        [maps]
        level = { file = "../old/res/gfx/my title.png", keep_order = true, compression = "fast" }
        front = { file = "../old/res/level.tmx", keep_order = true, hide = ["back"] }
        [palettes]
        colors = { file = "../old/res/gfx/hero.png" }
        colors_line_1 = { file = "../old/res/gfx/hero.png", first = 16, line = 1 }
        [music]
        theme.file = "../old/res/one.vgm"
        album_0.file = "../old/res/one.vgm"
        album_1.file = "../old/res/two.vgm"
        [sounds]
        jump = { file = "../old/res/jump.wav", half_rate = true }
        [data]
        table = { file = "../old/res/table.bin", compression = "small" }
        drums = { file = "../old/res/drums.bin", align = 32768, pad_to = 16 }
    "#;
    assert_eq!(port.entries(), expected.parse::<Table>().unwrap());
    assert_mentions(&report, &["TILESET tiles: it comes with maps.level", "OBJECTS things: it comes with maps.front"]);
    assert_mentions(&report, &["Left out (3)", "name the VGM or XGM file"]);
    assert_mentions(&report, &["line 18: BITMAP logo: it is not compressed"]);

    let library = port.game.join("src/lib.rs");
    let code = "const _: &megadrive::formats::Animation = &assets::sprites::hero::ANIM_1;\n\
        pub fn start() -> impl Sized { assets::maps::front::objects::START }\n";
    fs::write(&library, fs::read_to_string(&library).unwrap() + code).unwrap();
    let main = port.game.join("src/main.rs");
    let kept = "#[used]\n#[unsafe(no_mangle)]\nstatic DRUMS: &[u8] = game::assets::data::DRUMS;\n";
    fs::write(
        &main,
        fs::read_to_string(&main).unwrap() + kept + "const _: [u8; 16] = [0; game::assets::data::DRUMS.len()];",
    )
    .unwrap();
    let rom = rom_of(&port.game);
    let drums = rom.windows(16).position(|bytes| bytes == b"drums\0\0\0\0\0\0\0\0\0\0\0");
    assert_eq!(drums.map(|address| address % 32768), Some(0));
}

#[test]
fn a_palette_of_swatches_and_stray_alpha_are_read_as_rescomp_reads_them() {
    let port = Port::new("SPRITE hero true.png 2 1f\nIMAGE title alpha.png\n");
    let swatch = |at: usize| [(at % 128 / 8 * 16) as u8, (at / 1024 % 4 * 64) as u8, 0];
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, 128, 40);
    encoder.set_color(png::ColorType::Rgb);
    encoder.write_header().unwrap().write_image_data(&Vec::from_iter((0..128 * 40).flat_map(swatch))).unwrap();
    port.write("true.png", bytes);
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, 8, 8);
    encoder.set_color(png::ColorType::Indexed);
    encoder.set_palette(&[0, 0, 0, 0xE0, 0, 0][..]);
    encoder.set_trns(vec![255, 0]);
    encoder.write_header().unwrap().write_image_data(&[1; 64]).unwrap();
    port.write("alpha.png", bytes);

    port.import().succeeds();
    let entries = port.entries();
    let hero = "file = '../old/res/true.png'\nswatches = true\nkeep_order = true\nframe = [16, 8]\nrows = ['anim_0']";
    assert_eq!(entries["sprites"]["hero"], Value::Table(hero.parse().unwrap()));
    assert_eq!(entries["images"]["title"]["ignore_alpha"], Value::Boolean(true));
}

#[test]
fn a_backdrop_that_alpha_hides_is_named() {
    let port = Port::new("IMAGE opaque opaque.png\nIMAGE sky alpha.png\nSPRITE cloud alpha.png 4 1\n");
    for (name, alpha) in [("opaque.png", 255), ("alpha.png", 0)] {
        let mut bytes = Vec::new();
        let mut encoder = png::Encoder::new(&mut bytes, 256, 8);
        encoder.set_color(png::ColorType::Indexed);
        encoder.set_palette(&[0x40, 0x60, 0xE0, 0xE0, 0xE0, 0xE0][..]);
        encoder.set_trns(vec![alpha]);
        encoder.write_header().unwrap().write_image_data(&[0, 1].repeat(128 * 8)).unwrap();
        port.write(name, bytes);
    }
    let report = port.import().succeeds().out;
    assert_mentions(&report, &["Not quite as in SGDK (1)", "IMAGE sky: the file has alpha", "Color::new(2, 3, 7)"]);
}

#[test]
fn the_manifest_is_only_added_to_and_only_once() {
    let port = Port::new("SPRITE ball a.png 1 1\nIMAGE bigSky a.png\nIMAGE big_sky b.png\n");
    ["a.png", "b.png"].iter().for_each(|name| port.paint(name, 8, &["12"], 0));
    let own = "# Mine\r\n[sprites.ball]   # round\r\nfile   = \"art\\ball.png\"";
    let utf16 = |text: &str| Vec::from_iter(format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes));
    let added = "\r\n\r\n# Imported from \"../old/res/game.res\".\r\n\
        [images.bigSky]\r\nfile = \"../old/res/a.png\"\r\nkeep_order = true\r\n";
    for encode in [|text: &str| text.as_bytes().to_vec(), utf16] {
        fs::write(port.game.join("assets.toml"), encode(own)).unwrap();
        assert_mentions(
            &port.import().succeeds().out,
            &["Added (1)", "SPRITE ball: another", "IMAGE big_sky: another"],
        );
        assert_eq!(port.manifest(), encode(&format!("{own}{added}")));
        assert_mentions(&port.import().succeeds().out, &["left as they are (1)"]);
        assert_eq!(port.manifest(), encode(&format!("{own}{added}")));
    }
}

#[test]
fn pictures_that_cannot_all_show_at_once_get_scenes() {
    let port = Port::new(&String::from_iter((0..6).map(|number| format!("IMAGE p{number} {number}.png\n"))));
    (0..6).for_each(|number| port.paint(&format!("{number}.png"), 8, &["123456789abcdef"], number));
    assert_mentions(&port.import().succeeds().err, &["are a guess", "`own_1`"]);
    let expected = "imported_1.images = ['p0', 'p1', 'p2', 'p3']\nimported_2.images = ['p4', 'p5']\n\
        own_1 = { sprites = ['ball'], tiles = 2048 }";
    assert_eq!(port.entries()["scenes"], Value::Table(expected.parse().unwrap()));
    let once = port.manifest();
    port.import().succeeds();
    assert_eq!(port.manifest(), once);

    let palettes =
        (0..4).map(|line| format!("palettes.l{line} = {{ colors = ['#fff', '#{line}0f'], line = {line} }}\n"));
    let shared = "shared.palettes = ['l0', 'l1', 'l2', 'l3']\n";
    fs::write(port.game.join("assets.toml"), String::from_iter(palettes) + shared).unwrap();
    assert_mentions(&port.import().succeeds().out, &["Left out (6)", "do not fit beside the assets of `[shared]`"]);
}

#[test]
fn every_bad_line_is_named_and_nothing_is_written() {
    let lines = [
        ("IMAGE good a.png", ""),
        ("IMAGE a \"a.png", "a quote is not closed"),
        ("IMAGE b gone.png", "IMAGE b: there is no file"),
        ("IMAGE c a.png ZIP", "IMAGE c: `ZIP` is not a compression"),
        ("IMAGE d game.res", "IMAGE d: "),
        ("SPRITE e a.png 1", "SPRITE e: its height is missing"),
        ("SPRITE f a.png 16 8", "SPRITE f: `16` is not the width"),
        ("SPRITE g a.png 0f 1", "SPRITE g: `0f` is not the width"),
        ("SPRITE h a.png 1 1 NONE soon", "SPRITE h: `soon` is not a frame time"),
        ("SPRITE i a.png 1 1 NONE 1 BLOB", "SPRITE i: `BLOB` is not a collision type"),
        ("SPRIT j a.png", "SPRIT j: rescomp has no such type"),
        ("WAV", "WAV: its name is missing"),
        ("/* IMAGE k a.png", "the comment never ends"),
    ];
    let port = Port::new(&lines.map(|line| line.0).join("\n"));
    port.paint("a.png", 8, &["12"], 0);
    let before = port.manifest();
    let errors = port.import().exits_with(1).err;
    for (number, (_, message)) in (1..).zip(lines).skip(1) {
        assert_mentions(&errors, &[&format!("game.res: line {number}: {message}")]);
    }
    assert_eq!(errors.matches("help: ").count(), lines.len() - 1);
    assert_eq!(port.manifest(), before);

    mega(&port.game, &["assets", "import", "src"]).fails_saying(&["there is no .res file at or under src"]);
    port.write("game.res", lines[0].0);
    fs::write(port.game.join("assets.toml"), "[sprites.lost]\nfile = 'lost.png'\n").unwrap();
    port.import().fails_saying(&["the game's own assets do not build", "lost.png"]);
}
