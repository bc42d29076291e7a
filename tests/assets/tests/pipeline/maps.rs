//! Tiled maps, against Tiled's own renderer and exporter.

use crate::support::{Art, Project, succeed};

const CAVE: &str = "file = 'cave.tmx'";

fn agrees_with_tiled(project: &Project, what: &str) {
    let drawn = project.rasterize(&project.path("cave.tmx"));
    for planes in [1, 2] {
        let preview = project.preview_of("maps", &format!("{CAVE}\nplanes = {planes}"));
        // Tiled's picture grows by the offsets of layers.
        preview.assert_shows(&drawn.crop(0, 0, preview.width, preview.height), what);
    }
}

#[test]
fn the_map_and_its_variations_agree_with_tiled() {
    let image = |attributes| {
        format!(r#"<imagelayer name="i" {attributes}><image source="kite.png" trans="ffffff"/></imagelayer></map>"#)
    };
    let edits = [
        ("as it is", "</map>", "</map>".into()),
        ("hidden group", r#"name="Roof""#, r#"name="Roof" visible="0""#.into()),
        ("opacity", r#"name="Vines""#, r#"name="Vines" opacity="0.75""#.into()),
        ("tint", r#"name="Floor""#, r##"name="Floor" tintcolor="#ffc080""##.into()),
        ("repeated image", "</map>", image(r#"offsetx="21" offsety="19" repeatx="1" repeaty="1""#)),
        ("image layer", "</map>", image(r#"offsetx="21" offsety="190""#)),
    ];
    for (what, from, to) in edits {
        let project = Project::new();
        project.edit("cave.tmx", from, &to);
        agrees_with_tiled(&project, what);
    }
}

/// Each pair of greys mixes to within a level of the edge between two of the console's.
#[test]
fn a_see_through_layer_is_rounded_as_in_tiled() {
    let project = Project::new();
    let grey = |level: usize| [level as u8, level as u8, level as u8, 255];
    project.write("under.png", Art::new(8, 8, |x, _| grey(40 + x)).png());
    project.write("over.png", Art::new(8, 8, |_, y| grey(216 + y)).png());
    project.write(
        "cave.tmx",
        r#"<map orientation="orthogonal" width="1" height="1" tilewidth="8" tileheight="8">
        <imagelayer name="a"><image source="under.png"/></imagelayer>
        <imagelayer name="b" opacity="0.49"><image source="over.png"/></imagelayer></map>"#,
    );
    agrees_with_tiled(&project, "opacity");
}

#[test]
fn tiles_larger_than_the_grid_overlap_as_in_tiled() {
    for order in ["right-down", "left-up"] {
        let project = Project::new();
        let tileset = r#"<tileset firstgid="1" name="t" tilewidth="24" tileheight="40"><tileoffset x="-3" y="5"/>
            <image source="kite.png"/></tileset>"#;
        let cells = "0,0,0,0,0,0, 0,0,0,0,0,0, 0,1,536870913,0,0,0, 0,2147483649,4,1610612740,0,0, 0,0,0,0,0,0";
        project.write("cave.tmx", format!(
            r#"<map orientation="orthogonal" renderorder="{order}" width="6" height="5" tilewidth="16" tileheight="16">
            {tileset}<layer name="l" width="6" height="5"><data encoding="csv">{cells}</data></layer></map>"#
        ));
        agrees_with_tiled(&project, order);
    }
}

#[test]
fn a_collection_has_whole_images_and_parts_of_them() {
    let project = Project::new();
    let map = r#"<map width="3" height="1" tilewidth="8" tileheight="8"><tileset firstgid="1" tilewidth="16" tileheight="8">
        <tile id="2"><image source="stripes.png"/></tile>
        <tile id="7" x="17" y="15" width="8" height="8"><image source="kite.png"/></tile></tileset>
        <layer width="3" height="1"><data><tile gid="3"/><tile/><tile gid="8"/></data></layer></map>"#;
    project.write("cave.tmx", map);
    let [stripes, kite] = ["stripes.png", "kite.png"].map(|name| Art::load_keyed(&project.path(name)));
    let expected = Art::new(24, 8, |x, y| if x < 16 { stripes.rgba(x, y) } else { kite.rgba(x + 1, y + 15) });
    project.preview_of("maps", CAVE).assert_shows(&expected, "the map");
}

#[test]
fn an_infinite_map_covers_its_chunks() {
    let project = Project::new();
    let chunk = |x, y| format!(r#"<chunk x="{x}" y="{y}" width="2" height="1">2,4</chunk>"#);
    project.write(
        "cave.tmx",
        format!(
            r#"<map orientation="orthogonal" width="4" height="4" tilewidth="16" tileheight="16" infinite="1">
        <tileset firstgid="1" source="tiles.tsx"/>
        <layer name="l" width="4" height="4"><data encoding="csv">{}{}</data></layer></map>"#,
            chunk(-20, -3),
            chunk(5, 2)
        ),
    );
    agrees_with_tiled(&project, "the map");
    assert_eq!(project.preview_of("maps", CAVE).width, 48 * 16);
}

#[test]
fn json_and_windows_files_pack_as_the_xml_does() {
    let project = Project::new();
    let packed = |file: &str| {
        let assets = project.pack(format!("[maps.it]\nfile = '{file}'"));
        (assets.to_string(), project.preview(&assets, "maps.it"))
    };
    let xml = packed("cave.tmx");
    let [from, to] = ["cave.tmx", "cave.tmj"].map(|name| project.path(name));
    succeed(project.tiled("tiled").args(["--embed-tilesets", "--export-map", "json"]).args([from, to]));
    assert!(packed("cave.tmj") == xml);
    project.write("reals.json", project.text("cave.tmj").replace("1, ", "1.0, ").replace(":16,", ":16.0,"));
    assert!(packed("reals.json") == xml);

    project.write("Sub Földer/SET.TSX", project.text("tiles.tsx").replace("tiles.png", r"..\TILES.PNG"));
    let text = project.text("cave.tmx").replace("tiles.tsx", r"Sub Földer\SET.TSX").replace('\n', "\r\n");
    project.write("Cave 1.TMX", format!("\u{FEFF}{text}"));
    assert!(packed("Cave 1.TMX") == xml);
}

#[test]
fn layers_are_split_by_parallax_and_can_be_hidden() {
    let project = Project::new();
    project.edit("cave.tmx", r#"name="plane""#, r#"name="other""#);
    project.edit("cave.tmx", r#"name="Rock""#, r#"name="Rock" parallaxx="0.5""#);
    assert_eq!(project.pack(format!("[maps.it]\n{CAVE}")).warnings().count(), 0);
    let warnings: Vec<_> = project.pack(format!("[maps.it]\n{CAVE}\nplanes = 1")).warnings().collect();
    assert!(warnings[0].contains("`Ground` shares a plane with `Rock`"), "{warnings:?}");
    assert!(warnings[2].contains("with and without priority") && warnings[2].contains("(112, 112)"), "{warnings:?}");
    project
        .preview_of("maps", &format!("{CAVE}\nhide = ['Floor', 'Vines']"))
        .assert_shows(&Art::new(1, 1, |_, _| [0; 4]), "nothing");
}

#[test]
fn faults_are_named_with_their_file_and_place() {
    let cases: [(&str, &str, &str, &[&str]); 8] = [
        ("cave.tmx", "orthogonal", "staggered", &["cave.tmx: line 2", "`staggered`"]),
        ("cave.tmx", "0,0,0,", "0,0,", &["cave.tmx: line 9", "879 cells", "880"]),
        ("cave.tmx", "0,0,0,", "0,9,0,", &["`Rock`, column 1, row 0", "tile 8 of the tileset `tiles`"]),
        ("cave.tmx", "csv", "yaml", &["line 9", "`yaml`"]),
        ("cave.tmx", r#"x="300""#, r#"x="40000""#, &["object 3", "out of range"]),
        ("tiles.tsx", r#"margin="1""#, r#"margin="one""#, &["tiles.tsx: line 2", "`margin`", "`one`"]),
        ("tiles.tsx", "tiles.png", "gone.png", &["gone.png", "cannot be read"]),
        ("coin.tx", "</template>", "", &["coin.tx", "ends too early"]),
    ];
    for (file, from, to, parts) in cases {
        let project = Project::new();
        project.edit(file, from, to);
        project.refuses(&format!("[maps.it]\n{CAVE}"), parts);
    }
}
