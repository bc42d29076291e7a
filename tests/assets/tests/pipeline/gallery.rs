//! One ROM of all the files in `../shared/formats` that import, against their previews.

use std::fmt::Write;
use std::fs;

use mega_build::{Options, Program};
use mega_emulator::{GenesisPlusGx, PowerOn, button};
use mega_packer::Kind;

use crate::corpus::{convert, files};
use crate::support::{Art, Project, here};

const BACKDROP: [u8; 3] = [7, 1, 5];
const WINDOW: usize = 0xD000;

/// The parts of a preview that the ROM shows, in its order.
fn pages(preview: &Art, frame: Option<(usize, usize)>) -> Vec<(usize, usize, usize, usize)> {
    let (width, height) = frame.unwrap_or((320, 224));
    let along = |size: usize, step: usize| (0..size).step_by(step).map(move |at| at.min(size.saturating_sub(step)));
    along(preview.height, height)
        .flat_map(|y| along(preview.width, width).map(move |x| (x, y, width, height)))
        .collect()
}

#[test]
#[ignore = "it needs `../shared/formats`, and takes a minute: `just test-gallery`"]
fn every_file_shows_on_the_console_as_in_its_preview() {
    let (formats, scratch) = (here("../../../shared/formats"), Project::new());
    let sources = [
        (files(&formats.join("png"), &[".png"]), Kind::Image, "images"),
        (files(&formats.join("png"), &[".png"]), Kind::Map, "maps"),
        (files(&formats, &[".aseprite"]), Kind::Sprite, "sprites"),
        (files(&formats.join("tiled"), &[".tmx", ".tmj", "map.json"]), Kind::Map, "maps"),
    ];
    let (mut manifest, mut scenes, mut shown) = (String::new(), String::new(), Vec::new());
    for (paths, kind, table) in sources {
        assert!(!paths.is_empty(), "{} has no {table}", formats.display());
        for file in paths {
            let Some((preview, is_exact)) = convert(&scratch, &file, kind) else { continue };
            let (name, codec) = (format!("a{}", shown.len()), ["none", "fast", "small"][shown.len() % 3]);
            writeln!(manifest, "[scenes.{name}]\n{table} = ['{name}']").unwrap();
            writeln!(manifest, "[{table}.{name}]\nfile = {file:?}\ncompression = '{codec}'").unwrap();
            manifest += if is_exact { "" } else { "reduce = 60\n" };
            manifest += if kind == Kind::Sprite && shown.len() % 2 == 0 { "stream = true\n" } else { "" };
            write!(scenes, "&scenes::{},", name.to_uppercase()).unwrap();
            // An Aseprite file's header gives the size of its frames.
            let side =
                |at: usize| usize::from(u16::from_le_bytes(*fs::read(&file).unwrap()[at..].first_chunk().unwrap()));
            let frame = (kind == Kind::Sprite).then(|| (side(8), side(10)));
            let count = if kind == Kind::Sprite { side(6) } else { usize::MAX };
            shown.push((Vec::from_iter(pages(&preview, frame).into_iter().take(count)), preview, file));
        }
    }
    let folder = here("../../target/gallery");
    fs::create_dir_all(&folder).unwrap();
    fs::write(folder.join("assets.toml"), manifest).unwrap();
    fs::write(folder.join("scenes.rs"), format!("[{scenes}]")).unwrap();

    let cargo_args = vec!["--features".into(), "gallery".into()];
    let options = Options { program: Program::Bin("gallery".into()), cargo_args, ..Options::default() };
    let rom = mega_build::Project::open(Some(&here("Cargo.toml")), None).unwrap().build(&options).unwrap().rom;
    let (mut console, mut number) = (GenesisPlusGx::new(&rom, PowerOn::default()).unwrap(), 0);
    for (pages, preview, file) in &shown {
        // A layer with parallax may reach past the map's edge, where the preview ends.
        let may_overhang = fs::read_to_string(file).is_ok_and(|text| text.contains("parallaxx"));
        for &(left, top, width, height) in pages {
            number += 1;
            let is_up = (0..300).any(|_| {
                console.run(1);
                console.vram()[WINDOW / 2] == number
            });
            let picture = console.picture();
            let expected = |x, y| preview.pixel(left + x, top + y).filter(|_| x < width && y < height);
            let is_known = |x, y| !may_overhang || left + x < preview.width && top + y < preview.height;
            let wrong =
                picture.pixels().find(|&(x, y, shown)| is_known(x, y) && shown != expected(x, y).unwrap_or(BACKDROP));
            if !is_up || wrong.is_some() {
                picture.save(&folder.join("failed.png")).unwrap();
                panic!("{file:?} from ({left}, {top}) differs at {wrong:?}; see failed.png in {}", folder.display());
            }
            console.hold(0, if number % 2 == 0 { button::A } else { button::B });
        }
    }
    println!("{} assets, {number} pictures", shown.len());
}
