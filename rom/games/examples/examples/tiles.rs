//! Tiles made in code: uploaded, filled and copied, then shown as cells and through the raw sprite table.
#![no_std]
#![no_main]

use megadrive::formats::Tile;
use megadrive::video::{Color, Plane, Upload};

#[rustfmt::skip]
static WEDGE: [Tile; 1] = [Tile::from_rows([
    0x1000_0000, 0x1100_0000, 0x1110_0000, 0x1111_0000,
    0x1111_1000, 0x1111_1100, 0x1111_1110, 0x1111_1111,
])];

#[megadrive::entry]
fn main(mut console: megadrive::Console) -> ! {
    let video = &mut console.video;
    video.set_colors(1, &[Color::new(7, 5, 0), Color::new(0, 3, 7)]);
    let tiles = video.allocate_tiles(4).unwrap();
    video.queue(Upload::tiles(&tiles, 0, &WEDGE)).unwrap();
    video.commit();
    video.fill_tiles(&tiles, 1..2, 2);
    video.copy_tiles(&tiles, 0..2, &tiles, 2);

    video.fill_cells(Plane::B, 2, 2, 10, 4, tiles.cell(1));
    video.set_cells(Plane::A, 2, 8, &[tiles.cell(0), tiles.cell(2).with_flip(true, false)]);

    let sprite = &video.raw_sprites(1)[0];
    sprite.set_size(2, 2);
    sprite.set_cell(tiles.cell(0));
    sprite.set_position(201, 101);
    loop {
        video.commit();
    }
}
