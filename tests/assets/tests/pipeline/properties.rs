//! The properties that the engine obeys, and the defaults of classes.

use crate::support::Project;

const MANIFEST: &str = "[maps.cave]\nfile = 'cave.tmx'\nterrain = true";
const SOLID: &str = r#"name="solid" type="bool" value="true""#;

/// The table of costs grows by the tables of a wall.
fn has_wall(project: &Project) -> bool {
    let without = Project::of("cases/class-case");
    without.edit("tiles.tsx", "solid", "other");
    project.pack(MANIFEST).to_string() != without.pack(MANIFEST).to_string()
}

#[test]
fn a_flag_works_however_it_is_plainly_typed() {
    for (property, is_wall) in [
        (SOLID, true),
        (r#"name="solid" value="true""#, true),
        (r#"name="Solid" type="bool" value="true""#, true),
        (r#"name="SOLID " value=" Yes""#, true),
        (r#"name="solid" type="int" value="1""#, true),
        (r#"name="OneWay" type="float" value="1""#, true),
        (r#"name="solid" value="False""#, false),
        (r#"name="solid" type="int" value="0""#, false),
    ] {
        let project = Project::of("cases/class-case");
        project.edit("tiles.tsx", SOLID, property);
        assert_eq!(has_wall(&project), is_wall, "{property}");
    }
}

#[test]
fn a_flag_that_says_neither_is_refused_at_its_place() {
    for (file, from, to, parts) in [
        ("tiles.tsx", SOLID, r#"name="Solid" value="maybe""#, ["tiles.tsx: line 4", "`solid` of this tile is `maybe`"]),
        ("bat.tx", "health", "trigger", ["cave.tmx: line 24", "`trigger` of this object is 3"]),
        ("tiles.tsx", "<property ", r#"<property name="Solid"/><property "#, ["line 4", "`Solid` and `solid`"]),
    ] {
        let project = Project::of("cases/class-case");
        project.edit(file, from, to);
        project.refuses(MANIFEST, &parts);
    }
}

#[test]
fn a_project_gives_the_defaults_of_classes() {
    let project = Project::of("cases/class-case");
    project.edit("tiles.tsx", r#"<tile id="0">"#, r#"<tile id="0" class="Rock">"#);
    project.edit("tiles.tsx", "solid", "other");
    let types = |usage: &str| {
        let member = r#"{"name": "solid", "type": "bool", "value": true}"#;
        format!(
            r#"{{"propertyTypes": [{{"name": "Rock", "type": "class", "useAs": ["{usage}"], "members": [{member}]}}]}}"#
        )
    };
    project.write("game.tiled-project", types("object"));
    assert!(!has_wall(&project));
    project.write("game.tiled-project", types("tile"));
    assert!(has_wall(&project));

    project.write("old.tiled-project", types("layer"));
    project.refuses(MANIFEST, &["`game.tiled-project`, `old.tiled-project`", "the key `project`"]);
    project.pack(format!("{MANIFEST}\nproject = 'game.tiled-project'"));
}
