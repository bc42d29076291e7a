//! A ROM that shows the assets, against their previews.

use std::fs;

use mega_build::{Options, Program};
use mega_emulator::{BlastEm, GenesisPlusGx, Headless, PowerOn, button};

use crate::support::{Art, Project, here};

/// Pictures and their places, from front to back.
type Page = Vec<(Art, usize, usize)>;

/// What a screen shows of a picture from a corner on.
fn screen(art: &Art, [left, top]: [isize; 2], repeats: bool) -> Art {
    let place = |at: isize, len: usize| if repeats { at.rem_euclid(len as isize) as usize } else { at as usize };
    Art::new(320, 224, |x, y| art.rgba(place(left + x as isize, art.width), place(top + y as isize, art.height)))
}

#[test]
fn the_console_unpacks_the_data_and_shows_what_the_previews_show() {
    let options = Options { program: Program::Bin("viewer".into()), verify: true, ..Options::default() };
    let rom = mega_build::Project::open(Some(&here("Cargo.toml")), None).unwrap().build(&options).unwrap().rom;
    let scratch = Project::new();
    fs::write(scratch.path("viewer.md"), &rom).unwrap();
    let log = BlastEm::find().unwrap().headless(&scratch.path("viewer.md"), Headless::frames(90)).unwrap();
    assert_eq!(log.messages(), ["fast [true, true, true]", "small [true, true, true]"]);

    let assets = mega_packer::pack(here("assets.toml"), scratch.path("")).unwrap();
    let preview = |asset| scratch.preview(&assets, asset);
    let with_sprite = |behind: &str, sheet, width, height| -> Page {
        let sheet = preview(sheet);
        let flipped = Art::new(width, height, |x, y| sheet.rgba(width - 1 - x, height - 1 - y));
        vec![(sheet.crop(0, 0, width * 3, height), 8, 112), (flipped, 8, 168), (scratch.preview(&assets, behind), 8, 8)]
    };
    let view = |x, y| vec![(preview("maps.cave").crop(x, y, 320, 224), 0, 0)];
    let [t, hills, fence] = ["t.png", "hills.png", "fence.png"].map(|name| Art::load(&scratch.path(name)));
    let near = scratch.preview_of("maps", "file = 'drift.tmx'\nhide = ['far']");
    // Tiled's manual: a layer is moved by one less its factor, times the distance from the origin to the view's centre.
    let drift = |x: f64, y: f64| {
        let corner = |[across, down]: [f64; 2]| {
            [x - (1.0 - across) * (x + 160.0 - 100.0), y - (1.0 - down) * (y + 112.0 - 40.0)].map(|at| at as isize)
        };
        vec![(screen(&near, corner([0.75, 1.5]), false), 0, 0), (screen(&t, corner([-0.5, 0.25]), true), 0, 0)]
    };
    let sky = fence.rgba(50, 50);
    let fence =
        Art::new(fence.width, fence.height, |x, y| Some(fence.rgba(x, y)).filter(|&it| it != sky).unwrap_or([0; 4]));
    let pair = |x, y| vec![(screen(&fence, [x, y], false), 0, 0), (screen(&hills, [x / 2, -y / 4], true), 0, 0)];
    let twin = |name: &str| vec![(scratch.rasterize(&here("cases/shared-bytes").join(name)), 0, 0)];
    let pages = [
        (with_sprite("images.hills", "sprites.kite", 56, 48), [0, 0, 0]),
        (with_sprite("fonts.tall", "sprites.torch", 32, 32), [0, 0, 0]),
        (view(0, 0), [0, 1, 2]),
        (view(381, 93), [0, 1, 2]),
        // Alone on screen, it looks like its file, and its entry 0 is all around it.
        (vec![(Art::load(&scratch.path("front.png")), 8, 8)], [7, 0, 7]),
        (drift(0.0, 0.0), [7, 0, 7]),
        (drift(320.0, 96.0), [7, 0, 7]),
        (drift(132.0, 40.0), [7, 0, 7]),
        (pair(0, 0), [1, 3, 6]),
        (pair(300, 32), [1, 3, 6]),
        (twin("m1.tmx"), [1, 3, 6]),
        (twin("m2.tmx"), [1, 3, 6]),
    ];

    let mut console = GenesisPlusGx::new(&rom, PowerOn::default()).unwrap();
    console.run(60);
    for (number, (page, backdrop)) in pages.iter().enumerate() {
        console.run(45);
        for (x, y, shown) in console.picture().pixels() {
            let expected =
                page.iter().find_map(|(art, left, top)| art.pixel(x.checked_sub(*left)?, y.checked_sub(*top)?));
            assert_eq!(shown, expected.unwrap_or(*backdrop), "page {number}, pixel ({x}, {y})");
        }
        console.hold(0, button::A);
        console.run(2);
        console.hold(0, 0);
    }
}

#[test]
fn the_console_reads_the_same_values_as_the_host() {
    let options = Options { program: Program::Bin("checksums".into()), ..Options::default() };
    let rom = mega_build::Project::open(Some(&here("Cargo.toml")), None).unwrap().build(&options).unwrap().rom;
    let scratch = Project::new();
    fs::write(scratch.path("checksums.md"), &rom).unwrap();
    let log = BlastEm::find().unwrap().headless(&scratch.path("checksums.md"), Headless::frames(600)).unwrap();
    assert_eq!(log.messages(), [format!("{:?}", mega_asset_tests::checksums())]);
}
