//! What `terrain = true` paints, warns of and refuses. `tests/engine` checks the walls themselves.

use crate::support::{Art, Project, color, succeed};

const MANIFEST: &str = "[maps.it]\nfile = 'it.tmx'\nterrain = true";

/// With a map of 6x4 tiles of 16 pixels, whose tileset has three.
fn project(layers: &str) -> Project {
    let project = Project::new();
    project.write("tiles.png", Art::new(48, 16, |x, y| color(1 + x / 16 * 4 + x % 16 / 12 + y / 12 * 2)).png());
    let tileset =
        r#"<tileset firstgid="1" name="t" tilewidth="16" tileheight="16"><image source="tiles.png"/></tileset>"#;
    let size = r#"width="6" height="4" tilewidth="16" tileheight="16""#;
    project.write("it.tmx", format!(r#"<map orientation="orthogonal" {size}>{tileset}{layers}</map>"#));
    project
}

/// A group with one tile, in the second row.
fn storey(column: usize) -> String {
    let cells: Vec<_> = (0..24).map(|at| if at == 6 + column { "1" } else { "0" }).collect();
    format!(
        r#"<group><layer name="l" width="6" height="4"><data encoding="csv">{}</data></layer></group>"#,
        cells.join(",")
    )
}

fn trigger(properties: &[(&str, &str, &str)]) -> String {
    let property = |(name, kind, value): &(&str, &str, &str)| {
        format!(r#"<property name="{name}" type="{kind}" value="{value}"/>"#)
    };
    let properties: String = properties.iter().map(property).collect();
    format!(
        r#"<objectgroup name="Triggers"><object id="7" width="8" height="8"><properties>{properties}</properties></object></objectgroup>"#
    )
}

#[test]
fn scenery_objects_are_painted_as_tiled_draws_them() {
    for order in ["topdown", "index"] {
        let objects = [(2, 20, 40), (0x8000_0003u32, 13, 33), (0x4000_0001, 60, 21), (3, -5, 70)]
            .map(|(gid, x, y)| format!(r#"<object gid="{gid}" x="{x}" y="{y}" width="16" height="16"/>"#));
        let project =
            project(&format!(r#"<objectgroup name="o" draworder="{order}">{}</objectgroup>"#, objects.concat()));
        succeed(project.tiled("tmxrasterizer").arg(project.path("it.tmx")).arg(project.path("tiled.png")));
        let preview = project.preview(&project.pack(MANIFEST), "maps.it");
        preview.assert_shows(&Art::load(&project.path("tiled.png")), order);
    }
}

/// Debian's Tiled is older than the opacity of objects, so a layer's opacity stands in for it there.
#[test]
fn a_scenery_object_has_its_own_opacity() {
    let objects = |layer: &str, object: &str| {
        let under = r#"<objectgroup><object gid="1" x="8" y="24" width="16" height="16"/></objectgroup>"#;
        format!(
            r#"{under}<objectgroup {layer}><object gid="3" x="12" y="28" width="16" height="16" {object}/></objectgroup>"#
        )
    };
    for opacity in [r#"opacity="0.6""#, r#"opacity="0""#] {
        let reference = project(&objects(opacity, ""));
        succeed(reference.tiled("tmxrasterizer").arg(reference.path("it.tmx")).arg(reference.path("tiled.png")));
        let project = project(&objects("", opacity));
        let preview = project.preview(&project.pack(MANIFEST), "maps.it");
        preview.assert_shows(&Art::load(&reference.path("tiled.png")), opacity);
    }
}

#[test]
fn cells_that_need_two_boundaries_are_named() {
    let warnings = |columns: [usize; 3], manifest: &str| -> Vec<String> {
        project(&columns.map(storey).concat()).pack(manifest).warnings().collect()
    };
    let [warning] = &warnings([0, 2, 3], MANIFEST)[..] else { panic!("one warning was expected") };
    assert!(
        warning.contains("2 cells need more than one over/under boundary") && warning.ends_with("(40, 16), (40, 24)")
    );
    assert_eq!(warnings([0, 2, 4], MANIFEST), [""; 0]);
    assert_eq!(warnings([0, 2, 3], &MANIFEST.replace("true", "false")), [""; 0]);
}

#[test]
fn what_the_engine_cannot_obey_is_refused() {
    let place = "object 7 of the layer";
    for (properties, cause) in [
        (&[("speed", "string", "slow")][..], "`speed` is no factor"),
        (&[("speed", "float", "4.5")], "`speed` is no factor"),
        (&[("z", "float", "1.5")], "`z` is no z-index"),
        (&[("z", "int", "40000")], "`z` is no z-index"),
        (&[("z_top", "int", "10")], "only one of `z_top` and `z_bottom`"),
        (&[("z", "int", "0"), ("z_left", "int", "0"), ("z_right", "int", "10")], "more than one way"),
    ] {
        project(&trigger(properties)).refuses(MANIFEST, &["it.tmx", place, cause]);
    }
    let stretched = r#"<objectgroup><object gid="1" y="16" width="32" height="16"/></objectgroup>"#;
    project(stretched).refuses(MANIFEST, &["it.tmx", "cannot be scaled or turned"]);
    let project = project("");
    project.refuses(&MANIFEST.replace("it.tmx", "tiles.png"), &["tiles.png", "`terrain` needs a Tiled map"]);
    project.edit("it.tmx", r#"width="6""#, r#"width="1025""#);
    project.refuses(MANIFEST, &["it.tmx", "16400x64", "16384 a side"]);
}

#[test]
fn shapes_of_any_size_anywhere_are_packed_or_refused() {
    let shapes = ["", "<ellipse/>", "<point/>", r#"<polygon points=""/>"#, r#"<polyline points="0,0"/>"#]
        .into_iter()
        .chain([r#"<polygon points="0,0 30000,1 -30000,9"/>"#, r#"<polyline points="0,0 0,0 9,-32000"/>"#]);
    for shape in shapes {
        for (x, size) in [(0, 0), (-32_000, 32_000), (32_000, 32_000), (90, 17)] {
            for layer in ["collision", "trigger"] {
                let object = format!(r#"<object x="{x}" y="{x}" width="{size}" height="{size}">{shape}</object>"#);
                let packed =
                    project(&format!(r#"<objectgroup name="{layer}">{object}</objectgroup>"#)).try_pack(MANIFEST);
                assert!(packed.err().is_none_or(|error| error.to_string().contains("reaches too far")), "{object}");
            }
        }
    }
}
