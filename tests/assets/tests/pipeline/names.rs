//! Names that would give one constant.

use crate::support::Project;

const TWO_MAPS: &str = "maps.cave.file = 'cave.tmx'\nmaps.a_new_one.file = 'new.tmx'";

#[test]
fn classes_that_differ_in_case_are_one_and_others_that_clash_are_refused() {
    let project = Project::of("cases/class-case");
    project.write("new.tmx", project.text("cave.tmx").replace(r#"type="enemy""#, r#"type="Enemy""#));
    let warnings: Vec<_> = project.pack(TWO_MAPS).warnings().collect();
    assert!(warnings.iter().any(|it| it.contains("`Enemy` of the map `a_new_one` and `enemy` of the map `cave`")));
    project.edit("new.tmx", "Enemy", "enemy!");
    project.refuses(TWO_MAPS, &["the classes `enemy!` of the map `a_new_one` and `enemy`", "`ENEMY`", "rename one"]);
}

#[test]
fn other_names_that_clash_are_refused() {
    let project = Project::of("cases/class-case");
    let sheet = "sprites.hero.file = 'tiles.png'\n";
    project.refuses(&format!("{sheet}sprites.Hero.file = 'tiles.png'"), &["line ", "`Hero` and `hero`", "`HERO`"]);
    let animations = "sprites.hero.animations = { walk_left = { frames = 0 }, 'Walk left' = { frames = 0 } }";
    project.refuses(&format!("{sheet}{animations}"), &["the animations", "`WALK_LEFT`", "`hero`"]);

    let map = project.text("cave.tmx");
    let with_objects = |names: &[&str]| {
        let objects: String = names.iter().map(|name| format!(r#"<object name="{name}"/>"#)).collect();
        project.write("cave.tmx", map.replace("</objectgroup>", &format!("{objects}</objectgroup>")));
        "maps.cave.file = 'cave.tmx'"
    };
    project.pack(with_objects(&["door", "door"]));
    project.refuses(with_objects(&["Door"]), &["the objects `door` and `Door`"]);
    project.refuses(with_objects(&["door", "door 2"]), &["`DOOR_2`"]);
}
