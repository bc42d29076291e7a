//! Each raster effect beside each other feature. A test picks the two and the screen's width by writing over `CHOICE`
//! in the ROM, and button A moves on to the next effect. `tests/emulated/effects` says what each must look like.
//!
//! Every effect is set anew in each frame, in one of two poses, together with a scroll that tells which.
#![no_std]
#![no_main]

mod cases;
mod effects;

use core::hint::black_box;

use examples::assets::{music, scenes, sounds, sprites};
use megadrive::Console;
use megadrive::formats::Tile;
use megadrive::input::Buttons;
use megadrive::save::{Savable, Save, Slot};
use megadrive::video::{Color, Plane, TileBlock, Upload, Video};

/// The effect, the other feature, and whether the screen is narrow.
#[unsafe(no_mangle)]
static CHOICE: [u8; 4] = [0; 4];

const FADE: u8 = 1 << 0;
const STREAM: u8 = 1 << 1;
const SCENE: u8 = 1 << 2;
const SAVE: u8 = 1 << 3;
const MUSIC: u8 = 1 << 4;
const FULL_BUDGET: u8 = 1 << 5;
const LAG: u8 = 1 << 6;
const DIRECT_WRITES: u8 = 1 << 7;

#[derive(Savable)]
struct Progress {
    frame: u16,
}

impl Save for Progress {
    const NAME: &str = "effects";
    const VERSION: u16 = 1;
}

const FILE: Slot<Progress> = Slot::new(0);

/// The pixel (x, y) has entry `1 + (x + 3y) % 8`; then a solid tile of entry 9.
static TILES: [Tile; 2] = [
    Tile::from_rows([0x12345678, 0x45678123, 0x78123456, 0x23456781, 0x56781234, 0x81234567, 0x34567812, 0x67812345]),
    Tile::from_rows([0x99999999; 8]),
];
static BALLAST: [Tile; 8] = [Tile::BLANK; 8];

#[megadrive::entry]
fn main(mut console: Console) -> ! {
    let [mut effect, features, is_narrow, case] = *black_box(&CHOICE);
    if case != 0 {
        cases::run(&mut console, case);
    }
    let Console { video, input, sound, saves, .. } = &mut console;
    let has = |feature| features & feature != 0;
    video.set_resolution(if is_narrow != 0 { 256 } else { 320 }, 224).unwrap();
    if has(MUSIC) {
        sound.play_music(&music::KING);
    }
    let _scene = has(SCENE).then(|| {
        // The scene must end whatever came before it.
        effects::set(video, (effect + 3) % effects::COUNT, 0);
        video.commit();
        video.commit();
        video.load_scene(&scenes::GIANTS).unwrap()
    });
    let mut robot = has(STREAM).then(|| video.sprite(&sprites::ROBOT).unwrap());
    let (_tiles, spare) = (draw(video), video.allocate_tiles(8).unwrap());
    if has(FADE) {
        // Half way to black, where a very slow fade then stays; and two colours all the way to white.
        video.fade_out(Color::BLACK, 2);
        video.commit();
        video.fade_out(Color::BLACK, u16::MAX);
        video.fade_out_range(3..5, Color::WHITE, 0);
    }

    video.commit();
    for frame in (0..=u16::MAX).cycle() {
        if input.pad(0).pressed(Buttons::A) {
            effect = (effect + 1) % effects::COUNT;
            video.clear_raster();
            video.set_scroll(Plane::B, 0, 0);
        }
        effects::set(video, effect, (frame & 1) as i16);
        if has(FULL_BUDGET) {
            // The backlog takes what this vblank cannot, and fills the next with it.
            while video.queue(Upload::tiles(&spare, 0, &BALLAST)).is_ok() {}
        }
        if has(SAVE) && frame % 2 == 0 {
            saves.store(FILE, &Progress { frame }).unwrap();
        }
        if has(MUSIC) && frame % 4 == 0 {
            sound.play(&sounds::RUMBLE);
        }
        if has(DIRECT_WRITES) {
            video.text(Plane::Window, 0, 30).print("out of sight");
            video.fill_cells(Plane::Window, 0, 31, 30, 1, spare.cell(0));
            video.set_cell(Plane::Window, 31, 31, spare.cell(0));
            video.write_tiles(&spare, 0, &BALLAST[..2]);
        }
        if has(LAG) {
            let start = video.frames_shown();
            while video.frames_shown() == start {}
        }
        let mut picture = video.frame();
        if let Some(robot) = &mut robot {
            robot.set_frame(frame & 1);
            picture.draw(robot, 230, 40);
        }
        picture.commit();
    }
    unreachable!()
}

/// Plane A has the pattern in three columns of cells out of four, and the window is solid.
fn draw(video: &mut Video) -> TileBlock {
    let block = video.allocate_tiles(2).unwrap();
    video.write_tiles(&block, 0, &TILES);
    for column in (0..64).step_by(4) {
        video.fill_cells(Plane::A, column, 0, 3, 32, block.cell(0));
    }
    video.fill_cells(Plane::Window, 0, 0, 40, 28, block.cell(1));
    (0..10).for_each(|index| video.set_color(index, Color::new(index % 8, 7 - index / 2, 2)));
    block
}
