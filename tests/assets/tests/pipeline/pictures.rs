//! PNG and BMP files, sprites' options, and manifests as people save them.

use crate::support::{Art, Project, color};

#[test]
fn previews_show_their_sources_under_every_codec() {
    let project = Project::new();
    for compression in ["none", "fast", "small"] {
        for (table, file, keys) in
            [("images", "hills.png", ""), ("maps", "hills.png", ""), ("sprites", "kite.png", "frame = [56, 48]")]
        {
            let preview = project.preview_of(table, &format!("file = '{file}'\ncompression = '{compression}'\n{keys}"));
            preview.assert_shows(&Art::load(&project.path(file)), &format!("{table}, {compression}"));
        }
    }
}

#[test]
fn odd_sizes_are_padded_and_alpha_is_cut_at_half() {
    let project = Project::new();
    project.write("a.png", Art::new(9, 3, |x, _| [255, 0, 0, 124 + x as u8]).png());
    let assets = project.pack("[images.a]\nfile = 'a.png'");
    let expected = Art::new(16, 8, |x, y| if (4..9).contains(&x) && y < 3 { [255, 0, 0, 255] } else { [0; 4] });
    assert!(project.preview(&assets, "images.a") == expected);
    let warnings: Vec<_> = assets.warnings().collect();
    assert!(
        matches!(&warnings[..], [a, b] if a.contains("9x3 pixels were padded") && b.contains("cut at half")),
        "{warnings:?}"
    );
}

#[test]
fn flipped_tiles_are_stored_once() {
    let project = Project::new();
    let mirrored = |at: usize| if at < 8 { at } else { 15 - at };
    let art = Art::new(16, 16, |x, y| color((mirrored(x) * 2 + mirrored(y) / 3) % 15));
    project.write("a.png", art.png());
    let assets = project.pack("[images.a]\nfile = 'a.png'");
    project.preview(&assets, "images.a").assert_shows(&art, "the image");
    let row: Vec<_> = assets.to_string().lines().nth(1).unwrap().split_whitespace().map(String::from).collect();
    assert_eq!(row[..4], ["images.a", "40", "8", "1"]);
}

#[test]
fn transparency_can_be_named() {
    let project = Project::new();
    let is_clear = |table, keys: &str| {
        let preview = project.preview_of(table, &format!("file = 'stripes.png'\n{keys}"));
        [0, 1, 2, 3, 4].map(|x| u8::from(preview.pixel(x, 0).is_none()))
    };
    // The top row has the entries 4 (red), 3, 2, 1 (red) and 0.
    assert_eq!(is_clear("images", ""), [0, 0, 0, 0, 1]);
    assert_eq!(is_clear("images", "transparent = 'none'"), [0, 0, 0, 0, 0]);
    assert_eq!(is_clear("images", "transparent = '#f00'"), [1, 0, 0, 1, 0]);
    assert_eq!(is_clear("images", "transparent = 1"), [0, 0, 0, 1, 0]);
    assert_eq!(is_clear("sprites", ""), [0, 0, 0, 0, 1]);
    assert_eq!(is_clear("sprites", "transparent = 'none'"), [0, 0, 0, 0, 0]);
}

/// A BMP with the given header fields, what follows the header, and pixel data.
pub fn bmp(size: [i32; 2], depth: u16, compression: u32, tables: &[u8], data: &[u8]) -> Vec<u8> {
    let start = 54 + tables.len() as u32;
    let fields = [
        start + data.len() as u32,
        0,
        start,
        40,
        size[0] as u32,
        size[1] as u32,
        1 | u32::from(depth) << 16,
        compression,
    ];
    [b"BM", fields.map(u32::to_le_bytes).as_flattened(), &[0; 20], tables, data].concat()
}

#[test]
fn every_kind_of_bmp_gives_the_same_picture() {
    // Red, red, blue over blue, red, blue.
    let expected = Art::new(3, 2, |x, y| if x == 2 || (x, y) == (0, 1) { [0, 0, 255, 255] } else { [255, 0, 0, 255] });
    let palette = [0, 0, 255, 0, 255, 0, 0, 0];
    let masks = |masks: &[u32]| masks.iter().flat_map(|mask| mask.to_le_bytes()).collect::<Vec<_>>();
    let (red, blue) = ([0, 0, 255, 0], [255, 0, 0, 0]);
    let os2_header =
        [&b"BM\0\0\0\0\0\0\0\0\x20\0\0\0\x0C\0\0\0\x03\0\x02\0\x01\0\x01\0"[..], &[0, 0, 255, 255, 0, 0]].concat();
    let files = [
        bmp([3, 2], 1, 0, &palette, &[0xA0, 0, 0, 0, 0x20, 0, 0, 0]),
        [os2_header, vec![0xA0, 0, 0, 0, 0x20, 0, 0, 0]].concat(),
        bmp([3, 2], 4, 0, &palette, &[0x10, 0x10, 0, 0, 0x00, 0x10, 0, 0]),
        bmp([3, -2], 8, 0, &palette, &[0, 0, 1, 0, 1, 0, 1, 0]),
        bmp([3, 2], 8, 1, &palette, &[0, 3, 1, 0, 1, 0, 0, 0, 0, 2, 2, 0, 1, 1, 0, 1]),
        bmp([3, 2], 4, 2, &palette, &[3, 0x10, 0, 0, 0, 3, 0x00, 0x10, 0, 1]),
        bmp([3, 2], 16, 0, &[], &[0x1F, 0, 0, 0x7C, 0x1F, 0, 0, 0, 0, 0x7C, 0, 0x7C, 0x1F, 0, 0, 0]),
        bmp(
            [3, 2],
            16,
            3,
            &masks(&[0xF800, 0x7E0, 0x1F]),
            &[0x1F, 0, 0, 0xF8, 0x1F, 0, 0, 0, 0, 0xF8, 0, 0xF8, 0x1F, 0],
        ),
        bmp([3, 2], 24, 0, &[], &[255, 0, 0, 0, 0, 255, 255, 0, 0, 0, 0, 0, 0, 0, 255, 0, 0, 255, 255, 0, 0, 0, 0, 0]),
        bmp([3, 2], 32, 0, &[], [blue, red, blue, red, red, blue].as_flattened()),
        bmp([3, 2], 32, 3, &masks(&[0xFF, 0xFF00, 0xFF_0000]), [red, blue, red, blue, blue, red].as_flattened()),
    ];
    let project = Project::new();
    for (number, file) in files.iter().enumerate() {
        project.write("a.bmp", file);
        project
            .preview_of("images", "file = 'a.bmp'\ntransparent = 'none'")
            .assert_shows(&expected, &format!("file {number}"));
    }
    // The first six have a palette, whose entry 0 is the red.
    let blue_only = Art::new(3, 2, |x, y| if expected.rgba(x, y)[0] == 0 { expected.rgba(x, y) } else { [0; 4] });
    let with_alpha =
        bmp([3, 2], 32, 0, &[], [[255, 0, 0, 255], red, [255, 0, 0, 255], red, red, [255, 0, 0, 255]].as_flattened());
    for (number, file) in files[..6].iter().chain([&with_alpha]).enumerate() {
        project.write("a.bmp", file);
        project.preview_of("images", "file = 'a.bmp'").assert_shows(&blue_only, &format!("file {number}"));
    }
}

#[test]
fn a_manifest_reads_the_same_however_it_was_saved() {
    let project = Project::new();
    project.write("My Art/tile é.PNG", std::fs::read(project.path("hills.png")).unwrap());
    let manifest = |path: &str| format!("# Art\n[images.hills]\nfile = {path}\n");
    let clean = project.pack(manifest("'hills.png'")).to_string();
    let windows = format!("\u{FEFF}{}", manifest("'hills.png'").replace('\n', "\r\n"));
    let utf16: Vec<u8> = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let paths = [
        r#""My Art/tile é.PNG""#,
        r#""My Art\tile é.PNG""#,
        r#"".\My Art\\tile \u00e9.PNG""#,
        r"'My Art\tile é.PNG'",
        "'my art/Tile e\u{301}.png'",
    ];
    for text in paths.map(|path| manifest(path).into_bytes()).into_iter().chain([windows.into_bytes(), utf16]) {
        assert_eq!(project.pack(&text).to_string(), clean, "{}", String::from_utf8_lossy(&text));
    }
}

#[test]
fn mistakes_in_a_manifest_are_named_with_their_line() {
    let project = Project::new();
    let kite = |keys: &str| format!("\n[sprites.kite]\nfile = 'kite.png'\nframe = [56, 48]\n{keys}");
    let cases: [(String, &[&str]); 12] = [
        (kite("fram = 2"), &["assets.toml: line 5", "unknown field `fram`", "`frame`"]),
        (kite("scale = 0"), &["line 5", "from 1 to 16"]),
        (kite("compression = 'zip'"), &["line 5", "`fast`"]),
        (kite("animations.a = { frames = [4] }"), &["kite.png", "animation `a`", "frame 4", "0 to 3", "line 2"]),
        (kite("animations.a = { frames = [0, 1], ticks = [1, 2, 3] }"), &["2 frames and 3 `ticks`"]),
        (kite("palette = 'night'"), &["line 2", "`night` is not in `[palettes]`"]),
        (kite("keep_order = true"), &["kite.png", "has none", "indexed"]),
        (kite("dither = true"), &["line 2", "without `reduce`"]),
        (kite("[scenes.a]\nsprites = ['kit']"), &["line 6", "`kit` is not in `[sprites]`", "`kite`"]),
        ("[images.a]\nfile = 'gone.png'".into(), &["gone.png", "cannot be read", "line 1"]),
        ("[sprites.a]\nfile = 'torch.aseprite'\nhide = ['fire']".into(), &["`fire`", "`flame`"]),
        ("[fonts.a]\nfile = 'font.png'\ncharacters = '0123456789'".into(), &["9 glyphs of 8x8", "10 characters"]),
    ];
    for (manifest, parts) in cases {
        project.refuses(&manifest, parts);
    }
}
