//! Maps that share tiles, and assets that no scene lists.

use crate::support::{Art, Project, color, costs};

const TWINS: &str = "maps.m1.file = 'm1.tmx'\nmaps.m2.file = 'm2.tmx'\n";

/// A map of one row, with these tiles of `set.png`.
fn strip(project: &Project, name: &str, tiles: std::ops::Range<usize>) {
    let (width, cells) = (tiles.len(), Vec::from_iter(tiles.map(|tile| (tile + 1).to_string())).join(","));
    let size = format!(r#"width="{width}" height="1""#);
    project.write(
        name,
        format!(
            r#"<map orientation="orthogonal" {size} tilewidth="8" tileheight="8">
        <tileset firstgid="1" tilewidth="8" tileheight="8"><image source="set.png"/></tileset>
        <layer name="l" {size}><data encoding="csv">{cells}</data></layer></map>"#
        ),
    );
}

#[test]
fn maps_on_one_tileset_count_its_tiles_once() {
    let project = Project::of("cases/shared-bytes");
    let assets = project.pack(format!("{TWINS}scenes.s.maps = ['m1', 'm2']"));
    assert_eq!(costs(&assets, "scenes.s")[0], "256");
    assert!(costs(&assets, "total")[0].parse::<usize>().unwrap() < 256 * 32 + 2000, "{assets}");
    let apart = project.pack(format!("{TWINS}maps.m2.share_tiles = false\nscenes.s.maps = ['m1', 'm2']"));
    assert_eq!(costs(&apart, "scenes.s")[0], "512");
}

#[test]
fn tiles_are_shared_across_scenes_only_while_each_scene_fits() {
    let project = Project::of("cases/shared-bytes");
    strip(&project, "m1.tmx", 0..100);
    strip(&project, "m2.tmx", 90..200);
    for (budget, tiles) in [(200, ["200", "200"]), (199, ["100", "110"])] {
        let assets =
            project.pack(format!("{TWINS}scenes.a = {{ maps = ['m1'], tiles = {budget} }}\nscenes.b.maps = ['m2']"));
        assert_eq!(["scenes.a", "scenes.b"].map(|scene| costs(&assets, scene).remove(0)), tiles);
        for name in ["m1", "m2"] {
            let drawn = project.rasterize(&project.path(&format!("{name}.tmx")));
            project.preview(&assets, &format!("maps.{name}")).assert_shows(&drawn, name);
        }
    }
}

#[test]
fn flipped_and_animated_tiles_survive_sharing() {
    let project = Project::new();
    project.write("other.tmx", project.text("cave.tmx").replace(",2,", ",2147483650,").replace(",4,", ",1073741828,"));
    let assets = project.pack("maps.a.file = 'drift.tmx'\nmaps.b.file = 'other.tmx'\nmaps.c.file = 'cave.tmx'");
    assert!(assets.to_string().matches("with the tiles of maps.a").count() == 2, "{assets}");
    for (name, file) in [("maps.a", "drift.tmx"), ("maps.b", "other.tmx"), ("maps.c", "cave.tmx")] {
        let alone = project.preview_of("maps", &format!("file = '{file}'"));
        project.preview(&assets, name).assert_shows(&alone, name);
    }
}

#[test]
fn an_asset_that_no_scene_lists_keeps_clear_of_them_all_or_is_refused() {
    let project = Project::of("cases/scene-colours");
    let manifest = "maps.cave.file = 'cave.tmx'\nsprites.shot.file = 'shot.png'\nscenes.cave.maps = ['cave']\n";
    project.write("shot.png", Art::new(8, 8, |x, y| color(300 + (x + y * 8) % 15)).png());
    let assets = project.pack(manifest);
    assert_eq!(["maps.cave", "sprites.shot"].map(|name| costs(&assets, name).remove(4)), ["1", "2"]);
    assert_eq!(costs(&assets, "scenes.cave")[2], "1");

    project.write("full.png", Art::new(32, 8, |x, y| color(64 + x / 8 * 15 + (x % 8 + y * 8) % 15)).png());
    project.refuses(
        &format!("{manifest}images.full.file = 'full.png'\nscenes.title.images = ['full']"),
        &["line 2", "no scene lists `shot`", r#"add `sprites = ["shot"]`"#, "it fits `[scenes.cave]`"],
    );
}
