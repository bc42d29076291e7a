//! BDF files, proportional fonts, and the checks of languages.

use crate::support::{Art, Project, costs};

/// An `i` that sits on the baseline, a `j` that hangs below it and to the left, and a glyph with no character.
const BDF: &str = "STARTFONT 2.1\nFONTBOUNDINGBOX 4 8 -1 -2\nCHARSET_REGISTRY \"ISO10646\"\nCHARSET_ENCODING \"1\"\nCHARS 3\n\
    STARTCHAR i\nENCODING 105\nDWIDTH 3 0\nBBX 1 3 1 0\nBITMAP\n80\n00\n80\nENDCHAR\n\
    STARTCHAR j\nENCODING 106\nDWIDTH 3 0\nBBX 3 2 -1 -2\nBITMAP\n20\nc0\nENDCHAR\n\
    STARTCHAR none\nENCODING -1\nDWIDTH 1 0\nBBX 0 0 0 0\nBITMAP\nENDCHAR\nENDFONT\n";
const FONT: &str = "fonts.it.file = 'it.bdf'\n";

fn with_font(bdf: impl AsRef<[u8]>) -> Project {
    let project = Project::new();
    project.write("it.bdf", bdf);
    project
}

/// Where the pixels of one colour are, in the cell of a preview that has a glyph.
fn ink(preview: &Art, glyph: usize, color: [u8; 3]) -> Vec<(usize, usize)> {
    (0..64).map(|at| (at % 8, at / 8)).filter(|&(x, y)| preview.pixel(glyph * 8 + x, y) == Some(color)).collect()
}

#[test]
fn a_bdf_file_gives_its_glyphs_however_it_was_saved() {
    let utf16 = Vec::from_iter(format!("\u{FEFF}{BDF}").encode_utf16().flat_map(u16::to_le_bytes));
    let commented =
        [b"COMMENT \xA9 1987\n\n", BDF.replace("80\n", " 8000 \n").replace("BBX ", "BBX\t").as_bytes()].concat();
    for file in [BDF.into(), BDF.replace('\n', "\r\n").into(), BDF.replace('\n', "\r").into(), utf16, commented] {
        let project = with_font(file);
        // A proportional font's preview starts with the space that it is given.
        for (keys, i) in [("", 1), ("proportional = false", 0)] {
            let preview =
                project.preview_of("fonts", &format!("file = 'it.bdf'\ncolor = '#f00'\nbackground = '#00f'\n{keys}"));
            assert_eq!(ink(&preview, i, [7, 0, 0]), [(1, 3), (1, 5)]);
            assert_eq!(ink(&preview, i + 1, [7, 0, 0]), [(2, 6), (0, 7), (1, 7)]);
            assert_eq!(ink(&preview, i, [0, 0, 7]).len(), 62);
        }
    }
}

#[test]
fn other_character_sets_become_unicode() {
    for (registry, encoding, code, character) in
        [("KOI8", "R", 0xF6, 'Ж'), ("ISO8859", "2", 0xB3, 'ł'), ("JISX0208.1983", "0", 0x2422, 'あ')]
    {
        let bdf = BDF
            .replace("ISO10646", registry)
            .replace("\"1\"", &format!("\"{encoding}\""))
            .replace("105", &code.to_string());
        let assets = with_font(bdf).pack(format!("{FONT}fonts.it.characters = '{character}'"));
        assert!(costs(&assets, "fonts.it").join(" ").ends_with("6 glyphs"), "{assets}");
    }
}

#[test]
fn a_damaged_bdf_file_is_refused_at_its_line() {
    for (from, to, parts) in [
        ("c0\n", "", &["it.bdf: line 21", "3x2 pixels, and has 1 rows"][..]),
        ("c0\n", "cg\n", &["line 21", "`cg` is not a row"]),
        ("BBX 1 3 1 0", "BBX 1 3 1", &["line 9", "`BBX` needs 4 whole numbers"]),
        ("BBX 1 3 1 0", "BBX 9 3 1 0", &["line 11", "9 pixels"]),
        ("DWIDTH 3 0", "DWIDTH 99999999 0", &["line 8", "up to 512"]),
        ("DWIDTH 3 0\n", "", &["no `DWIDTH`"]),
        ("DWIDTH 3 0", "DWIDTH 40 0", &["40x8 pixels", "proportional = false"]),
        ("ENDCHAR\n", "", &["line 14", "no `ENDCHAR`"]),
        ("STARTCHAR j\n", "", &["`BITMAP` follows no `STARTCHAR`"]),
        ("ENDFONT\n", "", &["ends before `ENDFONT`"]),
        ("CHARS 3", "SIZE 8 75 75 2", &["grey levels"]),
    ] {
        with_font(BDF.replacen(from, to, 1)).refuses(FONT, parts);
    }
    with_font(BDF.replace("ISO10646", "Acme").replace("105", "200")).refuses(FONT, &["`Acme-1` is not known"]);
    let cut = with_font(BDF.replace("BBX 1 3 1 0", "BBX 1 3 1 5")).pack(FONT);
    assert!(cut.warnings().any(|warning| warning.contains("`i` are cut")));
}

#[test]
fn keys_that_cannot_apply_are_refused() {
    let project = with_font(BDF);
    project.write("solid.png", Art::new(8, 8, |x, _| [x as u8 / 4 * 255, 0, 0, 255]).png());
    for (keys, part) in [
        ("file = 'it.bdf'\nglyph = [8, 8]", "`glyph` is for pictures"),
        ("file = 'it.bdf'\ncache = 8", "no `cache`"),
        ("file = 'it.bdf'\ncharacters = 'ik'", "no glyph for 'k'"),
        ("file = 'solid.png'\ncolors = ['#fff']", "`colors` is for proportional fonts"),
        ("file = 'solid.png'\nproportional = true", "no transparent pixels"),
        ("file = 'solid.png'\nproportional = true\ncolor = '#123'", "no glyph has its `color`"),
        ("file = 'solid.png'\nkeep_order = true\nbackground = '#123'", "`background` adds a colour"),
    ] {
        project.refuses(&format!("[fonts.it]\n{keys}"), &[part]);
    }
    project.refuses("images.it.file = 'it.bdf'", &["import it as a font"]);
}

#[test]
fn a_language_must_have_every_line_and_its_fonts_every_glyph() {
    let project = with_font(BDF);
    let languages = "languages.one.file = 'one.toml'\nlanguages.two.file = 'two.toml'\n";
    let manifest = format!("{FONT}fonts.it.colors = ['#f00']\n{languages}");
    let good = "a = '^1i^0 {0}^pj'\n[menu]\nitems = ['i', 'j']\n";
    project.write("one.toml", good);
    project.write("two.toml", good.replace('\n', "\r\n"));
    assert_eq!(costs(&project.pack(&manifest), "languages.two").last().unwrap(), "lines");
    for (from, to, parts) in [
        ("items", "others", &["one.toml", "lacks 1 of the lines of `two`", "`menu.others` is on line 3"][..]),
        ("items = ['i', 'j']", "", &["two.toml", "`menu.items` is on line 3 of"]),
        ("'i', 'j'", "'i'", &["line 3", "a list of 2 here, and a list of 1 in `two`"]),
        ("{0}", "{1}", &["line 1", "text with {0} here, and text with {1}"]),
        ("'j']", "'je\u{301}k']", &["two.toml: line 3", "'é', U+00E9, which the font `it` lacks", "2 in all: `ké`"]),
        ("^1", "^2", &["two.toml: line 1", "colour 2"]),
        ("'j']", "7]", &["line 3", "`menu.items` is not text"]),
        ("'j']", "j]", &["two.toml: line 3", "key = \"text\""]),
        ("[menu]", "Menu-Items = 'i'\n[menu]", &["both be the field `menu_items`"]),
    ] {
        project.write("two.toml", good.replace(from, to));
        project.refuses(&manifest, parts);
    }
    project.refuses(&format!("{manifest}languages.one.fonts = ['its']"), &["`its` is not in `[fonts]`"]);
    project.refuses(languages, &["one.toml: line 1", "needs a proportional font"]);
    project.write("one.toml", "a = 'é'");
    project.refuses(languages, &["which the built-in font lacks"]);
}
