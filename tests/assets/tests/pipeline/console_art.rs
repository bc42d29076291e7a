//! Art that was made for the console: palette lines, priority bits, sheets in rows, and palette files.

use mega_packer::Conversion;

use crate::support::{Art, Project, color, costs, indexed};

fn palette(len: usize) -> Vec<[u8; 4]> {
    (0..len).map(|entry| color(if entry % 16 == 0 { 0o707 } else { entry * 2 })).collect()
}

#[test]
fn the_first_entry_of_each_line_is_transparent() {
    let project = Project::new();
    for (table, file) in [("maps", "front.png"), ("images", "full.png")] {
        let preview = project.preview_of(table, &format!("file = '{file}'"));
        preview.assert_shows(&Art::load_keyed(&project.path(file)), file);
    }
    let (sprite, file) = (project.preview_of("sprites", "file = 'spr_line1.png'"), project.path("spr_line1.png"));
    let (drawn, key) = (Art::load(&file), Art::load(&file).rgba(0, 0));
    sprite.assert_shows(&Art::new(16, 16, |x, y| if drawn.rgba(x, y) == key { [0; 4] } else { drawn.rgba(x, y) }), "");
    assert!(sprite.pixel(0, 0).is_none() && sprite.pixel(8, 8).is_some());

    let entry = |x: usize, y: usize| x / 8 * 16 + (x % 8 + y * 8) % 16;
    project.write("lines.png", indexed(32, 8, &palette(64), entry));
    let expected = Art::new(32, 8, |x, y| if entry(x, y) % 16 == 0 { [0; 4] } else { palette(64)[entry(x, y)] });
    for keys in ["", "keep_order = true"] {
        project.preview_of("images", &format!("file = 'lines.png'\n{keys}")).assert_shows(&expected, keys);
    }
}

#[test]
fn entry_16_of_an_ordinary_picture_is_a_colour() {
    let (project, colors) = (Project::new(), Vec::from_iter((0..200).map(color)));
    for entries in [&[1, 2, 16][..], &[3, 16, 17], &[1, 100], &[1, 128], &[1, 130]] {
        project.write("a.png", indexed(8, 8, &colors, |x, _| entries[x % entries.len()]));
        project.preview_of("images", "file = 'a.png'").assert_shows(&Art::load(&project.path("a.png")), "");
    }
}

/// Lines that share colours, in tiles of a few each, are hard to find again by search.
#[test]
fn four_full_lines_fit_beside_sprites_drawn_for_them() {
    let project = Project::new();
    let mut random = fastrand::Rng::with_seed(4);
    let mut colors = Vec::new();
    for _ in 0..4 {
        colors.push(color(0o707));
        colors.extend(random.choose_multiple(0..28, 15).into_iter().map(color));
    }
    let mut manifest = String::new();
    for (table, name, tiles) in [("maps", "front", 120), ("maps", "back", 120), ("sprites", "hero", 1)] {
        let picks: Vec<_> = (0..tiles * 8).map(|_| random.usize(..16)).collect();
        let entry = |x: usize, y: usize| x / 8 % 4 * 16 + picks[x / 8 * 8 + (x + y) % 4];
        project.write(&format!("{name}.png"), indexed(tiles * 8, 8, &colors, entry));
        manifest += &format!("{table}.{name}.file = '{name}.png'\n");
    }
    let (assets, drawn) = (project.pack(manifest), Art::load(&project.path("front.png")));
    let expected = Art::new(960, 8, |x, y| Some(drawn.rgba(x, y)).filter(|&it| it != color(0o707)).unwrap_or([0; 4]));
    project.preview(&assets, "maps.front").assert_shows(&expected, "the front");
}

#[test]
fn an_error_about_colours_names_the_key_that_mends_it() {
    let project = Project::new();
    project.refuses("[images.a]\nfile = 'full.png'\ntransparent = 'none'", &["it has 16", "remove `transparent`"]);
    project.write("rgb.png", Art::load(&project.path("full.png")).png());
    project.refuses("[images.a]\nfile = 'rgb.png'", &["it has 16", r##"add `transparent = "#ff00ff"`"##]);
    project.refuses("[images.a]\nfile = 'hills.png'\nline = 1", &["remove `line`"]);

    project.write("b.png", Art::new(8, 8, |x, y| color(64 + (x + y * 8) % 15)).png());
    let both = "images.a = { file = 'full.png', line = 1 }\nimages.b = { file = 'b.png', line = 1 }";
    project.refuses(&format!("{both}\nscenes.s.images = ['a', 'b']"), &["scene `s`", "remove `line` from `a`"]);
}

#[test]
fn keep_order_drops_no_opaque_pixel() {
    let project = Project::new();
    let keys = "file = 'trns3.png'\nkeep_order = true";
    project.refuses(&format!("[images.a]\n{keys}"), &["trns3.png", "tile at (0, 0)", "entry 0", "`transparent = 0`"]);
    assert!(project.preview_of("images", &format!("{keys}\ntransparent = 0")).pixel(0, 0).is_none());
    project.write("a.png", indexed(8, 8, &palette(32), |x, _| 16 + x));
    let assets = project.pack("[images.a]\nfile = 'a.png'\nkeep_order = true\ntransparent = 0");
    assert!(assets.warnings().any(|warning| warning.contains("entry 16 is opaque")));
}

#[test]
fn a_picture_can_take_its_colours_from_a_line() {
    let project = Project::new();
    project.write("a.png", indexed(8, 8, &palette(32), |x, _| 16 + x % 3));
    let manifest = |keys: &str| {
        let palette = "palettes.p = { colors = ['#000', '#f00', '#00f'], line = 2 }";
        format!("{palette}\nshared.palettes = ['p']\n[sprites.a]\nfile = 'a.png'\nindices_only = true\n{keys}")
    };
    let expected = Art::new(8, 8, |x, _| [[0; 4], [255, 0, 0, 255], [0, 0, 255, 255]][x % 3]);
    for keys in ["line = 2", "palette = 'p'"] {
        let assets = project.pack(manifest(keys));
        project.preview(&assets, "sprites.a").assert_shows(&expected, keys);
        assert_eq!(costs(&assets, "sprites.a")[4], "2");
    }
    project.refuses(&manifest(""), &["`indices_only` needs a palette line"]);
    project.refuses(&manifest("palette = 'p'").replace(", '#00f'", ""), &["uses entry 2", "add colours"]);
}

#[test]
fn jasc_and_gimp_palettes_are_read() {
    let project = Project::new();
    let swatches = |name: &str| {
        let mut conversion = Conversion::default();
        conversion.preview = Some(project.path("swatches.png"));
        conversion.run(project.path(name), project.path("")).map_err(|error| error.to_string())?;
        let art = Art::load(&project.path("swatches.png"));
        Ok::<_, String>((0..art.width / 8).map(|entry| art.pixel(entry * 8, 0).unwrap()).collect::<Vec<_>>())
    };
    let gimp = "GIMP Palette\nName: Nuit d'été\nColumns: 16\n#\n  0   0   0\tUntitled\n 32  64 224\t#2040e0\n";
    project.write("night.gpl", gimp);
    project.write("windows.gpl", format!("\u{FEFF}{}\r\n", gimp.replace('\n', "\r\n")));
    for name in ["night.pal", "night.gpl", "windows.gpl"] {
        assert_eq!(swatches(name), Ok(vec![[0, 0, 0], [1, 2, 7]]), "{name}");
    }
    for (text, cause) in [
        ("JASC-PAL\n0100\n3\n0 0 0\n", "line 3: the file is damaged: it announces 3 colours, and has 1"),
        ("GIMP Palette\n0 0 300\n", "line 2: expected three levels from 0 to 255"),
        ("RIFF", "a JASC `.pal` or a GIMP `.gpl`"),
    ] {
        project.write("bad.pal", text);
        assert!(swatches("bad.pal").is_err_and(|error| error.contains(cause)), "{:?}", swatches("bad.pal"));
    }
}

#[test]
fn mistakes_in_rows_and_loops_are_named() {
    let project = Project::new();
    let sheet = |keys: &str| format!("[sprites.a]\nfile = 'rows.png'\nframe = [8, 8]\n{keys}");
    assert!(project.pack(sheet("rows = true\nanimations.row_two = { row = 1 }")).to_string().contains("3 animations"));
    project.refuses(&sheet("rows = ['a', 'b', 'c']"), &["animation `c`", "rows are 0 to 1"]);
    project.refuses(&sheet("rows = 2"), &["line 4", "names of the rows"]);
    project.refuses(&sheet("animations.a = { row = 1, loop_from = 2 }"), &["`loop_from` is 2, and it has 2 frames"]);
    project.refuses(&sheet("animations.a = { ticks = 1 }"), &["animation `a`", "add `frames` or `row`"]);
}

#[test]
fn a_fault_in_the_back_picture_names_that_picture() {
    let project = Project::new();
    project.write("noisy.png", Art::new(8, 8, |x, y| color(x + y * 8)).png());
    project.refuses("[maps.a]\nfile = 'fence.png'\nback.file = 'noisy.png'", &["noisy.png: the 8x8 tile"]);
    project.refuses("[maps.a]\nfile = 'cave.tmx'\nback.file = 'hills.png'", &["`back`", "image layer"]);
    project.refuses("[maps.a]\nfile = 'fence.png'\nback = { file = 't.png', parallax = 200 }", &["-127 and 127"]);
}
