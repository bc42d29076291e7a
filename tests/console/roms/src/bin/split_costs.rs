//! The rows of the benchmark's topic `split`, in their order, for 100 frames each.
#![no_std]
#![no_main]

use core::hint::black_box;

use console_test_roms::rows::row;
use examples::assets::maps::{LAKES, WORLD};
use examples::assets::sprites::COIN;
use megadrive::formats::Map;
use megadrive::video::{Split, Video};

/// Both cameras move by so many pixels a frame.
#[inline(never)]
fn map_row(video: &mut Video, map: &'static Map, across: i16, down: i16) {
    let mut level = video.load_map(map).unwrap().split(video).unwrap();
    row(video, |video, frame| {
        let (x, y) = (frame * across, frame * down);
        level.scroll_to(video, [(x, y), (803 - x, 605 - y)]);
    });
    drop(level);
    video.blank();
}

/// 40 sprites in each viewport.
#[inline(never)]
fn sprite_row(video: &mut Video) {
    let coin = video.sprite(&COIN).unwrap();
    let places: [_; 40] = black_box(core::array::from_fn(|index| (index as i16 % 8 * 40, index as i16 / 8 * 20)));
    row(video, |video, _| {
        video.frame().viewports(|viewport| places.iter().for_each(|&(x, y)| viewport.draw(&coin, x, y)));
    });
    video.raw_sprites(0);
}

#[megadrive::entry]
fn main(mut console: megadrive::Console) -> ! {
    let video = &mut console.video;
    row(video, |_, _| {});
    video.set_split_screen(Split::Halves).unwrap();
    row(video, |_, _| {});
    sprite_row(video);
    map_row(video, &WORLD, 0, 0);
    map_row(video, &WORLD, 4, 0);
    map_row(video, &WORLD, 4, 4);
    map_row(video, &LAKES, 4, 4);
    let mut world = video.load_map(&WORLD).unwrap().split(video).unwrap();
    row(video, |video, frame| world.scroll_to(video, [(0, 0), (frame % 2 * 700, 500)]));
    drop(world);
    video.set_split_screen(Split::Interlaced).unwrap();
    sprite_row(video);
    map_row(video, &LAKES, 4, 4);
    loop {
        video.commit();
    }
}
