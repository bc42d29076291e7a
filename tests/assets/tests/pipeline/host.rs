//! What the library does with the packed assets, on the host's model of the VDP.

use mega_asset_tests::assets::sprites::rows;
use mega_asset_tests::assets::{images, maps, scenes, sprites};
use megadrive::formats::Map;
use megadrive::testing::console;
use megadrive::video::{Color, Plane, TileCell};

const MAGENTA: Color = Color::new(7, 0, 7);

#[test]
fn bit_7_and_sgdks_layers_give_priority() {
    let (mut console, _machine) = console();
    let video = &mut console.video;
    for image in [&images::PRIO, &images::PRIO_IN_ORDER] {
        let image = video.load_image(image).unwrap();
        let [low, high] = [0, 1].map(|column| image.cell(column, 0).unwrap().to_bits());
        assert_eq!((low & 0x8000, high), (0, low | 0x8000));
    }
    let mut priorities = |map: &'static Map| {
        let view = video.load_map(map).unwrap();
        assert!(view.cell(1, 0, 0).is_none(), "it has two planes");
        Vec::from_iter((0..map.width / 8).map(|column| view.cell(0, column, 0).unwrap().to_bits() >> 15))
    };
    assert_eq!([&maps::PRIO_LAYER, &maps::LOW_HIGH].map(&mut priorities), [[0, 1]; 2]);
    assert_eq!(priorities(&maps::PRIO_TILES), [0, 1, 1, 0]);
}

#[test]
fn rows_are_animations_and_one_loops_back_to_a_later_frame() {
    let blink: Vec<_> = rows::BLINK.steps.iter().map(|step| (step.frame, step.ticks)).collect();
    assert_eq!(blink, [(4, 3), (5, 3)]);
    let (mut console, _machine) = console();
    let mut sprite = console.video.sprite(&sprites::ROWS).unwrap();
    sprite.play(&rows::WIND_UP);
    let shown = [(); 8].map(|()| {
        let frame = sprite.frame();
        sprite.animate(1);
        frame
    });
    assert_eq!(shown, [0, 1, 2, 3, 2, 3, 2, 3]);
}

#[test]
fn maps_on_one_tileset_hold_it_once_in_vram() {
    let (mut console, _machine) = console();
    let video = &mut console.video;
    let free = video.free_tiles();
    let (first, second) = (video.load_map(&maps::M1).unwrap(), video.load_map(&maps::M2).unwrap());
    assert_eq!((free - video.free_tiles(), first.tiles().first()), (256, second.tiles().first()));
    drop((first, second));
    let _scene = video.load_scene(&scenes::TWINS).unwrap();
    assert_eq!(free - video.free_tiles(), scenes::TWINS.tile_count);
}

#[test]
fn the_largest_picture_on_screen_gives_the_backdrop() {
    let (mut console, _machine) = console();
    let video = &mut console.video;
    let icon = video.load_image(&images::FRONT).unwrap();
    video.draw_image(Plane::A, 0, 0, &icon);
    assert_eq!(video.color(0), MAGENTA);
    video.set_backdrop(Color::WHITE);
    video.draw_image(Plane::A, 4, 0, &icon);
    assert_eq!(video.color(0), Color::WHITE);

    let _level = video.load_map(&maps::PAIR).unwrap();
    video.draw_image(Plane::A, 0, 0, &icon);
    video.draw_image(Plane::B, 0, 0, &icon);
    assert_eq!(video.color(0), Color::new(1, 3, 6));
    [Plane::A, Plane::B].into_iter().for_each(|plane| video.clear_plane(plane));
    video.draw_image(Plane::B, 0, 0, &icon);
    assert_eq!(video.color(0), MAGENTA);
}

/// The packer adds a margin to a plane that parallax moves past the map's corner.
#[test]
fn cells_and_bands_count_from_the_maps_corner_whatever_the_parallax() {
    let (mut console, machine) = console();
    let video = &mut console.video;
    let mut view = video.load_map(&maps::DRIFT).unwrap().editable::<1>();
    let (empty, marker) = (view.cell(1, 2, 0).unwrap(), TileCell::from_bits(0x8001));
    assert_ne!(view.cell(1, 0, 0).unwrap(), empty);
    view.set_cell(video, 1, 5, 9, marker).unwrap();
    assert_eq!(view.cell(1, 5, 9), Some(marker));
    let markers = || (0..64 * 32).filter(|at| machine.cell(Plane::A, at % 64, at / 64) == marker).count();
    assert!(view.scroll_to(video, 0, 0));
    video.commit();
    assert_eq!(markers(), 1);

    assert!(view.scroll_rows(video, 1, 0, |_| 0));
    video.commit();
    assert!((0..40 * 28).all(|at| view.cell(1, at % 40, at / 40) == Some(machine.cell(Plane::A, at % 40, at / 40))));
}
