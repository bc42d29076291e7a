//! Palettes across scenes, reduction, and the budgets.

use crate::support::{Art, Project, color};

/// A row of tiles, each with the `per_tile` next colours from `first` on.
fn swatches(first: usize, tiles: usize, per_tile: usize) -> Vec<u8> {
    Art::new(tiles * 8, 8, |x, y| color(first + x / 8 * per_tile + (y * 8 + x % 8) % per_tile)).png()
}

#[test]
fn a_crowded_tile_is_named_and_marked() {
    let project = Project::new();
    let art = Art::new(32, 24, |x, y| color(if (x / 8, y / 8) == (2, 1) { (y * 8 + x % 8) % 17 } else { 0 }));
    project.write("a.png", art.png());
    project.refuses("[images.a]\nfile = 'a.png'", &["a.png", "tile at (16, 8)", "it has 17", "a.marked.png", "reduce"]);
    let differences = Art::load(&project.path("a.marked.png")).differences(&art);
    assert_eq!((differences.len(), differences.first(), differences.last()), (36, Some(&(15, 7)), Some(&(24, 16))));
}

#[test]
fn sixty_colours_fit_and_a_fifth_line_does_not() {
    let project = Project::new();
    project.write("full.png", swatches(0, 12, 5));
    project.preview_of("images", "file = 'full.png'").assert_shows(&Art::load(&project.path("full.png")), "60 colours");
    project.write("over.png", swatches(0, 5, 10));
    project.refuses("[images.a]\nfile = 'over.png'", &["too many colours", "tile at", "50 in all", "4 palette lines"]);
}

#[test]
fn scenes_are_checked_one_by_one() {
    let project = Project::new();
    let mut assets = String::new();
    for (name, first, tiles) in [("hud", 0, 1), ("day", 100, 3), ("night", 200, 3), ("dusk", 100, 3)] {
        project.write(&format!("{name}.png"), swatches(first, tiles, 15));
        assets += &format!("[images.{name}]\nfile = '{name}.png'\n");
    }
    let with = |scenes: &str| {
        format!("{assets}[shared]\nimages = ['hud']\n[scenes.b]\nimages = ['night']\n[scenes.a]\n{scenes}")
    };
    project.pack(with("images = ['day', 'dusk']\ntiles = 3"));
    project.refuses(&assets, &["no scene lists", "[scenes.NAME]"]);
    project.refuses(&with("images = ['day', 'night']"), &["too many colours", "scene `a`", "`day` needs 45 colours"]);
    project.refuses(&with("images = ['day', 'dusk']\ntiles = 2"), &["scene `a` needs 3, and has 2", "`hud` needs 1"]);
    project.refuses(&with("images = ['day', 'dusk']\nshadow_highlight = true"), &["too many colours"]);
}

#[test]
fn a_streamed_sprite_counts_one_frame_for_each_time_that_it_is_listed() {
    let project = Project::new();
    project.write("a.png", Art::new(64, 16, |x, _| color(x / 16)).png());
    let manifest = |stream| {
        format!(
            "[sprites.a]\nfile = 'a.png'\nframe = [16, 16]\nstream = {stream}\n[scenes.s]\nsprites = ['a', 'a']\ntiles = 0"
        )
    };
    project.refuses(&manifest(false), &["needs 16,"]);
    project.refuses(&manifest(true), &["needs 8,"]);
}

#[test]
fn a_colourful_sprite_takes_smaller_pieces_and_more_lines() {
    let project = Project::new();
    let art = Art::new(32, 32, |x, y| color(x / 16 * 12 + y % 12));
    project.write("a.png", art.png());
    project.preview_of("sprites", "file = 'a.png'").assert_shows(&art, "24 colours");
}

#[test]
fn reduction_keeps_to_its_count_and_dithering_comes_closer() {
    let project = Project::new();
    let art = Art::new(64, 64, |x, y| [x as u8 * 4, y as u8 * 4, 255 - x as u8 * 2, 255]);
    project.write("a.png", art.png());
    project.refuses("[images.a]\nfile = 'a.png'", &["too many colours", "4096 in all"]);
    // The mean distance of a channel from the original's, over squares of 4x4.
    let error = |keys: &str, most: usize| {
        let preview = project.preview_of("images", &format!("file = 'a.png'\nreduce = {most}\n{keys}"));
        let colors: std::collections::BTreeSet<_> = (0..4096).map(|at| preview.pixel(at % 64, at / 64)).collect();
        assert!(colors.len() <= most && !colors.contains(&None));
        let sum = |art: &Art, square: usize, channel: usize| -> usize {
            (0..16).map(|at| usize::from(art.rgba(square % 16 * 4 + at % 4, square / 16 * 4 + at / 4)[channel])).sum()
        };
        (0..768).map(|at| sum(&art, at / 3, at % 3).abs_diff(sum(&preview, at / 3, at % 3))).sum::<usize>() / (768 * 16)
    };
    let errors = [error("", 4), error("", 15), error("", 60), error("dither = true", 60)];
    assert!(errors.is_sorted_by(|a, b| a > b) && errors[2] <= 12, "{errors:?}");
}

#[test]
fn merged_colours_are_reported_and_the_ramp_can_be_chosen() {
    let project = Project::new();
    project.write("a.png", Art::new(8, 8, |x, _| if x == 0 { [33, 0, 0, 255] } else { [63, 0, 0, 255] }).png());
    let warnings: Vec<_> = project.pack("[images.a]\nfile = 'a.png'").warnings().collect();
    assert!(matches!(&warnings[..], [only] if only.contains("#210000 with #3f0000")), "{warnings:?}");
    let preview = project.preview_of("images", "file = 'a.png'\nramp = 'linear'");
    assert_eq!([preview.rgba(0, 0)[0], preview.rgba(1, 0)[0]], [36, 73]);
    assert_eq!(project.preview_of("images", "file = 'a.png'\nramp = 'measured'").rgba(0, 0)[0], 52);
}

#[test]
fn too_many_tiles_are_counted() {
    let project = Project::new();
    // Each tile has its number in bits, and a corner that tells it from flipped ones.
    let pixel =
        |x: usize, y: usize| color(if (x % 8, y) == (7, 7) { 2 } else { (x / 8) >> (y * 8 + x % 8).min(20) & 1 });
    project.write("a.png", Art::new(2049 * 8, 8, pixel).png());
    project.refuses("[maps.a]\nfile = 'a.png'", &["a.png", "2049 different", "2048"]);
}

#[test]
fn swatches_are_the_palette_and_are_not_drawn() {
    let project = Project::new();
    // The picture's second tile takes its colours from the third row.
    let below = |x: usize, y: usize| color(if x / 8 == 1 { 32 } else { 0 } + 1 + (x + y) % 15);
    let art = |odd: usize| {
        Art::new(128, 44, |x, y| match y {
            _ if (x, y) == (9, odd) => color(63),
            ..32 => color(y / 8 * 16 + x / 8),
            _ => below(x, y - 32),
        })
    };
    project.write("a.png", art(99).png());
    let shown = project.preview_of("images", "file = 'a.png'\nswatches = true\nkeep_order = true");
    shown.crop(0, 0, 128, 12).assert_shows(&Art::new(128, 12, below), "what is below the swatches");

    let manifest = "[images.a]\nfile = 'a.png'\nswatches = true";
    for (odd, parts) in [(3, ["tile at (8, 0)", "not of one colour"]), (33, ["tile at (8, 32)", "no one row"])] {
        project.write("a.png", art(odd).png());
        project.refuses(manifest, &parts);
    }
    project.write("a.png", swatches(0, 16, 1));
    project.refuses(manifest, &["128x8 pixels are too few"]);
}

#[test]
fn alpha_can_be_ignored() {
    let project = Project::new();
    let [red, green, blue, _] = color(5);
    project.write("a.png", crate::support::indexed(8, 8, &[color(1), [red, green, blue, 0]], |_, _| 1));
    let shown = project.preview_of("images", "file = 'a.png'\nignore_alpha = true");
    shown.assert_shows(&Art::new(8, 8, |_, _| color(5)), "entry 1");
}
