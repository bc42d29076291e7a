//! The split screen: maps, sprites, and what it refuses.

use examples::assets::maps::{ISLES, LAKES, POND, TALL_POND, WORLD};
use examples::assets::scenes;
use examples::assets::sprites::{RUNNER, TALL_AIRSHIP};
use megadrive::testing::{Machine, console, pal_console};
use megadrive::video::{Error, Plane, Split, SplitMap, TileCell, Upload, Video};

/// `place` gives the layer's cell for a pixel of a player's viewport.
#[track_caller]
fn assert_shows<const N: usize>(
    (video, machine): (&Video, &Machine),
    map: &SplitMap<N>,
    (layer, plane): (u8, Plane),
    place: impl Fn(usize, i32, i32) -> (i32, i32),
) {
    let (width, height) = video.viewport_size();
    let edges = |length: i16| (0..length as u16).step_by(8).chain([length as u16 - 1]);
    for (player, x, y) in
        (0..2).flat_map(|player| edges(height).flat_map(move |y| edges(width).map(move |x| (player, x, y))))
    {
        let (left, top) = place(player, x.into(), y.into());
        let wanted = map.cell(layer, left as u16 / 8, top as u16 / 8);
        assert_eq!(Some(machine.viewport_cell(player, plane, x, y)), wanted, "player {player} at {x}, {y}");
    }
}

#[test]
fn both_halves_follow_any_moves_and_edits_however_full_the_vblank_is() {
    static FILLER: [u16; 1600] = [7; 1600];
    let mut random = fastrand::Rng::with_seed(3);
    for (split, width, height) in [(Split::Halves, 320, 224), (Split::Halves, 256, 240), (Split::Interlaced, 320, 240)]
    {
        let (mut console, machine) = if height == 240 { pal_console() } else { console() };
        let video = &mut console.video;
        video.set_resolution(width, height).unwrap();
        video.set_split_screen(split).unwrap();
        let mut lakes = video.load_map(&LAKES).unwrap().editable::<80>().split(video).unwrap();
        let (size, mut cameras) = (video.viewport_size(), [(400, 400); 2]);
        for tick in 0..40 {
            while tick % 3 == 1 && video.queue(Upload::words(0x6000, &FILLER)).is_ok() {}
            let reach = [9, 110, 900][random.usize(..3)];
            cameras = cameras.map(|(x, y): (i32, i32)| (x + random.i32(-reach..reach), y + random.i32(-reach..reach)));
            // A pair of cells is copied into the lower half's last view.
            let (column, row) = (random.u16(..160), random.u16(..60) * 2);
            let (to_column, to_row) =
                (cameras[1].0.clamp(0, 900) as u16 / 8 + 9, cameras[1].1.clamp(0, 700) as u16 / 16 * 2 + 4);
            for down in 0..2 {
                lakes.set_cell(video, 1, to_column, to_row + down, lakes.cell(1, column, row + down).unwrap()).unwrap();
            }
            lakes.scroll_to(video, cameras);
            video.commit();
            cameras = cameras.map(|(x, y)| (x.clamp(0, 1280 - i32::from(size.0)), y.clamp(0, 960 - i32::from(size.1))));
            for (layer, plane, slowness) in [(0, Plane::B, 2), (1, Plane::A, 1)] {
                let place = |player: usize, x, y| (cameras[player].0 / slowness + x, cameras[player].1 / slowness + y);
                assert_shows((video, &machine), &lakes, (layer, plane), place);
            }
        }
    }
}

#[test]
fn a_map_that_repeats_is_split_and_outlives_a_cleared_plane() {
    let (mut console, machine) = console();
    let video = &mut console.video;
    video.set_split_screen(Split::Halves).unwrap();
    let mut world = video.load_map(&WORLD).unwrap().repeating(true, true).split(video).unwrap();
    for tick in 0..30 {
        if tick == 20 {
            video.clear_plane(Plane::A);
            video.clear_raster();
        }
        let cameras = [(40 - 13 * tick, 30 - 7 * tick), (1500 + 17 * tick, 100_000 + 11 * tick)];
        world.scroll_to(video, cameras);
        video.commit();
        let place = |player: usize, x, y| {
            (i32::rem_euclid(cameras[player].0 + x, 1920), i32::rem_euclid(cameras[player].1 + y, 1280))
        };
        assert_shows((video, &machine), &world, (0, Plane::A), place);
    }
}

#[test]
fn a_map_for_interlacing_looks_the_same_on_a_plain_screen_at_each_step_of_its_animation() {
    let pictures = [&POND, &TALL_POND].map(|map| {
        let (mut console, machine) = console();
        let (video, mut pixels) = (&mut console.video, Vec::new());
        let mut pond = video.load_map(map).unwrap();
        for _ in 0..3 {
            pond.scroll_to(video, 0, 0);
            pond.animate(video, 15).unwrap();
            video.commit();
            for (layer, x, y) in
                (0..2).flat_map(|layer| (0..256).flat_map(move |y| (0..320).map(move |x| (layer, x, y))))
            {
                let cell: TileCell = pond.cell(layer, x / 8, y / 8).unwrap();
                let flip = |at: u16, is_flipped| usize::from(if is_flipped { 7 - at % 8 } else { at % 8 });
                let entry = machine.tile(cell.tile()).pixel(flip(x, cell.flip().0), flip(y, cell.flip().1));
                pixels.push((entry != 0).then(|| machine.color(cell.palette() * 16 + entry)));
            }
        }
        pixels
    });
    let step = pictures[0].len() / 3;
    assert!(pictures[0] == pictures[1] && pictures[1][..step] != pictures[1][step..2 * step]);
}

#[test]
fn each_half_has_its_own_sprites_as_a_whole_screen_would_show_them() {
    let (mut console, machine) = console();
    let video = &mut console.video;
    for split in [Split::Halves, Split::Interlaced] {
        let mut shown = Vec::new();
        for (split, player) in [(Split::Off, 0), (split, 0), (split, 1)] {
            video.set_split_screen(split).unwrap();
            let _scene = video.load_scene(&scenes::LAKES).unwrap();
            let mut airship = video.sprite(&TALL_AIRSHIP).unwrap();
            let mut frame = video.frame();
            frame.viewports(|viewport| {
                if viewport.player() == player && split == Split::Off {
                    airship.set_frame(2);
                    viewport.draw(&airship, 100, 60);
                } else if viewport.player() == player {
                    viewport.draw_frame(&airship, 2, 100, 60);
                    viewport.draw(&airship, 100, viewport.viewport_size().1 + 24);
                }
            });
            frame.commit();
            let sprites = if split == Split::Off { machine.sprites() } else { machine.viewport_sprites(player) };
            assert!(split == Split::Off || machine.viewport_sprites(1 - player).is_empty());
            shown.push(Vec::from_iter(
                sprites.iter().map(|it| (it.x, it.y, it.width, it.height, machine.tile(it.cell.tile()).0)),
            ));
        }
        assert!(!shown[0].is_empty() && shown[1] == shown[0] && shown[2] == shown[0], "{split:?}");
    }
}

#[test]
fn joining_the_screen_gives_back_its_vram_and_its_font() {
    let (mut console, machine) = console();
    let video = &mut console.video;
    let (free, letter) = (video.free_tiles(), machine.tile(33));
    let block = video.allocate_tiles(1).unwrap();
    assert_eq!(video.set_split_screen(Split::Interlaced), Err(Error::TilesInTheWay));
    drop(block);
    video.set_split_screen(Split::Interlaced).unwrap();
    assert!(video.free_tiles() == free - 116 && machine.tile(33) != letter);

    let _filler = video.allocate_tiles(1000).unwrap();
    assert_eq!(video.load_map(&TALL_POND).unwrap().split(video).err(), Some(Error::TilesInTheWay));
    video.set_split_screen(Split::Off).unwrap();
    assert!(video.free_tiles() == free - 1000 && machine.tile(33) == letter);
}

#[test]
#[should_panic(expected = "a map needs `interlace = true`")]
fn an_interlaced_screen_refuses_a_plain_map() {
    let video = &mut console().0.video;
    video.set_split_screen(Split::Interlaced).unwrap();
    let _ = video.load_map(&WORLD).unwrap().split(video);
}

#[test]
#[should_panic(expected = "every sprite sheet needs `interlace = true`")]
fn an_interlaced_screen_refuses_a_plain_sheet() {
    let video = &mut console().0.video;
    video.set_split_screen(Split::Interlaced).unwrap();
    let runner = video.sprite(&RUNNER).unwrap();
    let mut frame = video.frame();
    frame.draw(&runner, 100, 100);
    frame.commit();
}

#[test]
#[should_panic(expected = "a streamed map cannot be split")]
fn a_streamed_map_is_refused() {
    let video = &mut console().0.video;
    video.set_split_screen(Split::Halves).unwrap();
    let _ = video.load_map(&ISLES).unwrap().split(video);
}
