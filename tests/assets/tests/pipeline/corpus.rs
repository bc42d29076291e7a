//! Other people's files, in `../shared/formats` beside the checkout. They may not be copied into it, so
//! these tests are ignored unless they are asked for: `just test-gallery`.

use std::fs;
use std::path::{Path, PathBuf};

use mega_packer::{Conversion, Kind};

use crate::support::{Art, Project, here};

const COLOURS: &str = "too many colours";

/// The end of each refused file's path, and its cause. Every other file must import.
const REFUSED: [(&str, &str); 19] = [
    ("basn0g16.png", COLOURS),
    ("basn2c08.png", COLOURS),
    ("basn2c16.png", COLOURS),
    ("basn3p08.png", COLOURS),
    ("basn6a16.png", COLOURS),
    ("basi2c08.png", COLOURS),
    ("tbbn3p08.png", COLOURS),
    ("tbrn2c08.png", COLOURS),
    ("oi4n2c16.png", COLOURS),
    ("tilemap.aseprite", COLOURS),
    ("desert.tmx", COLOURS),
    ("all_layer_types/map.json", COLOURS),
    ("b64_gzip/map.json", COLOURS),
    ("infinite_map_b64/map.json", COLOURS),
    ("external_tileset_dif_dir/map.json", COLOURS),
    ("hexagonal-mini.tmx", "`hexagonal`"),
    ("isometric_grass_and_water.tmx", "`isometric`"),
    ("external.tsj", "a Tiled tileset, not a map"),
    ("desert.tsx", "a Tiled tileset, not a map"),
];

pub fn files(folder: &Path, endings: &[&str]) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).unwrap_or_else(|error| panic!("{}: {error}", folder.display()));
    let paths = paths.map(|entry| entry.unwrap().path());
    let is_wanted = |path: &PathBuf| endings.iter().any(|ending| path.to_str().unwrap().ends_with(ending));
    paths
        .flat_map(
            |path| if path.is_dir() { files(&path, endings) } else { Vec::from_iter(Some(path).filter(is_wanted)) },
        )
        .collect()
}

/// The preview and whether it is exact. A file with too many colours is reduced.
pub fn convert(scratch: &Project, file: &Path, kind: Kind) -> Option<(Art, bool)> {
    let mut conversion = Conversion::default();
    (conversion.kind, conversion.preview) = (Some(kind), Some(scratch.path("preview.png")));
    let cause = REFUSED.iter().find(|(ending, _)| file.ends_with(ending)).map(|(_, cause)| *cause);
    if let Some(cause) = cause {
        let error = conversion.run(file, scratch.path("")).err().unwrap_or_else(|| panic!("{file:?} was imported"));
        assert!(error.to_string().contains(cause), "{error}");
        conversion.reduce = Some((cause == COLOURS).then_some(60)?);
    }
    conversion.run(file, scratch.path("")).unwrap();
    Some((Art::load(&scratch.path("preview.png")), cause.is_none()))
}

fn compare(preview: &Art, is_exact: bool, expected: &Art, file: &Path) {
    if is_exact {
        return preview.assert_shows(expected, file.to_str().unwrap());
    }
    let is_far = |&(x, y): &(usize, usize)| match (preview.pixel(x, y), expected.pixel(x, y)) {
        (Some(a), Some(b)) => (0..3).any(|channel| a[channel].abs_diff(b[channel]) > 2),
        _ => true,
    };
    let far = preview.differences(expected).into_iter().filter(is_far).count();
    assert!(far * 100 <= expected.width * expected.height, "{file:?}: {far} pixels are far off after reduction");
}

#[test]
#[ignore = "it needs `../shared/formats`: `just test-gallery`"]
fn pngs_show_as_they_are() {
    let scratch = Project::new();
    for file in
        files(&here("../../../shared/formats"), &[".png"]).iter().filter(|file| file.iter().any(|part| part == "png"))
    {
        let (preview, is_exact) = convert(&scratch, file, Kind::Image).unwrap();
        compare(&preview, is_exact, &Art::load_keyed(file), file);
    }
}

#[test]
#[ignore = "it needs `../shared/formats`: `just test-gallery`"]
fn aseprite_files_show_as_aseprite_renders_them() {
    let scratch = Project::new();
    for file in files(&here("../../../shared/formats/aseprite"), &[".aseprite"]) {
        let (preview, is_exact) = convert(&scratch, &file, Kind::Sprite).unwrap();
        let stem = file.with_extension("").display().to_string();
        let numbered = (0..9).map(|frame| (frame, format!("{stem}_0{}.png", frame + 1)));
        for (frame, rendering) in
            numbered.chain([(0, format!("{stem}.png"))]).filter(|(_, path)| Path::new(path).exists())
        {
            let expected = Art::load(rendering.as_ref());
            let shown = preview.crop(frame * expected.width, 0, expected.width, expected.height);
            compare(&shown, is_exact, &expected, rendering.as_ref());
        }
    }
}

#[test]
#[ignore = "it needs `../shared/formats`: `just test-gallery`"]
fn aseprite_files_read_as_asefile_reads_them() {
    let scratch = Project::new();
    for file in files(&here("../../../shared/formats/aseprite"), &[".aseprite"]) {
        let (preview, is_exact) = convert(&scratch, &file, Kind::Sprite).unwrap();
        agrees_with_asefile(&preview, is_exact, &file);
    }
}

#[test]
#[ignore = "it needs `../shared/formats`: `just test-gallery`"]
fn maps_show_as_tiled_renders_them() {
    let scratch = Project::new();
    for file in files(&here("../../../shared/formats/tiled"), &[".tmx", ".tmj", "map.json", ".tsj", "desert.tsx"]) {
        let Some((preview, is_exact)) = convert(&scratch, &file, Kind::Map) else { continue };
        // Debian's Tiled knows neither repeating image layers in JSON nor tiles that are a part of their image.
        // `maps.rs` tries both in other ways.
        let text = fs::read_to_string(&file).unwrap().replace(' ', "");
        if text.contains(r#""repeatx":true"#) || text.contains(r#""repeaty":true"#) || file.ends_with("forest.tmx") {
            continue;
        }
        // Tiled's picture grows to take in layers that are offset; ours keeps the map's size.
        let margin = |key: &str| {
            let offset =
                |rest: &str| rest.split(['"', ':', '=', ',']).find(|part| !part.is_empty())?.parse::<f64>().ok();
            text.split(key).skip(1).filter_map(offset).fold(0.0, |margin, offset| f64::max(margin, -offset)).ceil()
                as usize
        };
        let drawn = scratch.rasterize(&file);
        assert!(text.contains("offset") || (drawn.width, drawn.height) == (preview.width, preview.height), "{file:?}");
        compare(
            &preview,
            is_exact,
            &drawn.crop(margin("offsetx"), margin("offsety"), preview.width, preview.height),
            &file,
        );
    }
}

fn agrees_with_asefile(preview: &Art, is_exact: bool, file: &Path) {
    let theirs = asefile::AsepriteFile::read_file(file).unwrap_or_else(|error| panic!("{file:?}: {error}"));
    let (width, height) = theirs.size();
    for frame in 0..theirs.num_frames() {
        let image = theirs.frame(frame).image();
        let expected = Art::new(width, height, |x, y| image.get_pixel(x as u32, y as u32).0);
        compare(&preview.crop(frame as usize * width, 0, width, height), is_exact, &expected, file);
    }
}

#[test]
fn the_games_own_aseprite_files_read_as_asefile_reads_them() {
    let (scratch, own) = (Project::new(), files(&here("../../assets"), &[".aseprite"]));
    assert!(own.len() > 10);
    for file in own {
        agrees_with_asefile(&convert(&scratch, &file, Kind::Sprite).unwrap().0, true, &file);
    }
}
