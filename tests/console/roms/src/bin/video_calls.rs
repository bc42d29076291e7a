//! What each call for sprites, cells, maps, text and VRAM costs, made at the start of a vblank.
#![no_std]
#![no_main]

use core::hint::black_box;

use console_test_roms::time;
use console_test_roms::timer::timed;
use examples::assets::sprites::{AIRSHIP, COIN, airship};
use examples::assets::{fonts, images, maps};
use megadrive::formats::Tile;
use megadrive::video::{Plane, Sprite, TileCell, Video};
use megadrive::{Console, log};

#[megadrive::entry]
fn main(mut console: Console) -> ! {
    log!("empty 1");
    timed(|| ());
    let video = &mut console.video;
    sprites(video);
    cells(video);
    map(video);
    text(video);
    log!("done");
    loop {
        video.commit();
    }
}

/// Times drawing a sprite ten times, in a frame that has drawn it `before` times already.
#[inline(never)]
fn draw(video: &mut Video, id: &str, sprite: &Sprite, before: u16, (x, y): (i16, i16)) {
    log!("{id} 1");
    let mut frame = video.frame();
    (0..before).for_each(|index| frame.draw(sprite, 8, index as i16));
    let (x, y) = black_box((x, y));
    timed(|| (0..black_box(10u16)).for_each(|_| frame.draw(black_box(sprite), x, y)));
    frame.commit();
    video.frame().commit();
}

#[inline(never)]
fn sprites(video: &mut Video) {
    let (coin, mut airship) = (video.sprite(&COIN).unwrap(), video.sprite(&AIRSHIP).unwrap());
    drop(time!("C.sprite", video, video.sprite(black_box(&COIN))));
    time!("C.play", video, black_box(&mut airship).play(&airship::FLY));
    time!("C.animate", video, black_box(&mut airship).animate(1));
    time!("C.set_frame", video, black_box(&mut airship).set_frame(1));
    time!("C.set_flip", video, black_box(&mut airship).set_flip(true, false));
    time!("C.set_palette", video, black_box(&mut airship).set_palette(Some(3)));
    airship.set_palette(None);
    log!("C.pieces = {}", AIRSHIP.frames[1].pieces.len());
    draw(video, "C.draw.one", &coin, 1, (100, 100));
    draw(video, "C.draw.many", &airship, 1, (100, 100));
    draw(video, "C.draw.edge", &airship, 1, (-40, 100));
    draw(video, "C.draw.off", &airship, 1, (-400, 100));
    draw(video, "C.draw.full", &coin, 81, (100, 100));
}

#[inline(never)]
fn cells(video: &mut Video) {
    static TILES: [Tile; 16] = [Tile::from_rows([0x1234_5678; 8]); 16];
    let block = time!("C.allocate_tiles", video, video.allocate_tiles(16)).unwrap();
    time!("C.write_tiles", video, video.write_tiles(&block, 0, black_box(&TILES)));
    time!("C.queue_tiles", video, video.queue_tiles(&block, 0, black_box(&TILES))).unwrap();
    let (cell, row) = black_box((TileCell::from_bits(33), [TileCell::from_bits(34); 20]));
    time!("C.set_cell", video, video.set_cell(Plane::A, 3, 3, cell));
    time!("C.set_cells", video, video.set_cells(Plane::A, 3, 3, black_box(&row)));
    time!("C.queue_cells", video, video.queue_cells(Plane::A, 3, 3, black_box(&row))).unwrap();
    time!("C.fill_cells", video, video.fill_cells(Plane::A, 3, 3, black_box(10), black_box(10), cell));
    time!("C.queue_fill", video, video.queue_fill(Plane::A, 3, 3, black_box(10), black_box(10), cell)).unwrap();
    time!("C.clear_plane", video, video.clear_plane(Plane::A));
    let image = video.load_image(&images::NIGHT).unwrap().part(2, 2, 10, 10);
    let flipped = image.flipped(true, false);
    time!("C.draw_image", video, video.draw_image(Plane::B, 3, 3, black_box(&image)));
    time!("C.draw_image.flipped", video, video.draw_image(Plane::B, 3, 3, black_box(&flipped)));
    time!("C.queue_image", video, video.queue_image(Plane::B, 3, 3, black_box(&image))).unwrap();
}

#[inline(never)]
fn map(video: &mut Video) {
    let mut world = video.load_map(&maps::WORLD).unwrap().editable::<201>();
    time!("C.scroll_to.jump", video, world.scroll_to(video, black_box(64), black_box(16)));
    time!("C.scroll_to.still", video, world.scroll_to(video, black_box(65), black_box(16)));
    let cell = time!("C.map_cell", video, world.cell(0, black_box(20), black_box(10))).unwrap();
    time!("C.redraw", video, world.redraw(video, 0, black_box(12), black_box(4), black_box(10), black_box(10)));
    time!("C.map_set_cell", video, world.set_cell(video, 0, black_box(21), 10, cell.with_priority(true))).unwrap();
    (0..200).for_each(|number| world.set_cell(video, 0, number, 60 + number % 7, cell.with_priority(true)).unwrap());
    video.commit();
    time!("C.map_cell.edited", video, world.cell(0, black_box(120), black_box(10)));
}

#[inline(never)]
fn text(video: &mut Video) {
    let (mut font, line) = (video.load_font(&fonts::TALL).unwrap(), black_box("TWENTY LETTERS HERE."));
    time!("C.print", video, video.text(Plane::A, 2, 2).print(line).position());
    time!("C.print.font", video, video.text(Plane::A, 2, 2).font(&mut font).print(line).position());
    time!("C.print.queued", video, video.text(Plane::A, 2, 2).queued().print(line).result()).unwrap();
    time!("C.number", video, video.text(Plane::A, 2, 2).number(black_box(54_321u16), 6).position());
    time!("C.number.long", video, video.text(Plane::A, 2, 2).number(black_box(87_654_321u32), 8).position());
    time!("C.paragraph", video, video.text(Plane::A, 2, 2).paragraph(line, 16).position());
}
