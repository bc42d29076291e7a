//! A ROM of 8 MiB whose art and sound lie in its last bank. It keeps using other banks and save RAM in between.
#![no_std]
#![no_main]

use cartridge_test_roms::assets::data::FILLER;
use cartridge_test_roms::assets::images::NIGHT;
use cartridge_test_roms::assets::sprites::{AIRSHIP, COIN, ROBOT};
use cartridge_test_roms::{BOOTS, Boots, may_save, start_sound};
use megadrive::video::{Color, Plane, Sprite, Upload, Video};
use megadrive::{Console, log};

const PAGE: usize = 512 << 10;

// It fills the last fixed page, so that no art fits below the banks.
#[cfg(target_arch = "m68k")]
m68k_rt::global_asm!(".section .rodata.filler", ".balign 0x80000", "filler: .space 0x80000");

/// Reads four longs of the filler.
fn check_filler(offset: usize) {
    let mut bytes = [[0; 4]; 4];
    FILLER.read(offset, bytes.as_flattened_mut());
    assert!((offset as u32 / 4..).zip(bytes).all(|(count, long)| count == u32::from_be_bytes(long)));
}

/// Fills vblanks with as many transfers as they take, and counts those whose upload runs late.
fn late_uploads(video: &mut Video, coin: &Sprite) -> usize {
    static WORDS: [u16; 8] = [0; 8];
    let block = video.allocate_tiles(4).unwrap();
    let (mut late, mut most_used) = (0, 0);
    for size in 0..8u8 {
        (0..39).for_each(|_| video.queue(Upload::words(block.first() * 32, &WORDS[..=size.into()])).unwrap());
        while video.queue(Upload::banked(&block, 0, FILLER.part(PAGE..PAGE + 32 * usize::from(1 + size % 2)))).is_ok() {
        }
        video.set_color(63, Color::new(size, 0, 0));
        let mut frame = video.frame();
        (0..80).for_each(|y| frame.draw(coin, 0, y * 2));
        frame.finish().wait().upload();
        // SAFETY: this is the VDP's status word.
        late += usize::from(unsafe { (0xC0_0004 as *const u16).read_volatile() } & 8 == 0);
        most_used = video.report().dma_used.max(most_used);
        while video.report().uploads_waiting > 0 {
            video.commit();
        }
    }
    assert!(most_used > video.report().dma_budget - 100);
    late
}

#[megadrive::entry]
fn main(console: Console) -> ! {
    let Console { mut video, mut saves, mut sound, .. } = console;
    // SAFETY: it only has the linker keep the filler.
    #[cfg(target_arch = "m68k")]
    unsafe {
        m68k_rt::asm!("cmpi.l #filler,d0")
    };
    let boots = may_save().then(|| Boots::next(&saves));
    let mut coin = video.sprite(&COIN).unwrap();
    video.commit();
    let late = late_uploads(&mut video, &coin);
    // This interrupts the unpacking of the image and of the robot.
    video.set_raster(32, |_| check_filler(3 * PAGE));
    video.commit();
    (1..12).for_each(|page| check_filler(page * PAGE - 8));

    let night = video.load_image(&NIGHT).unwrap();
    video.draw_image(Plane::B, 0, 0, &night);
    let [mut airship, mut robot] = [&AIRSHIP, &ROBOT].map(|sheet| video.sprite(sheet).unwrap());
    let block = video.allocate_tiles(4).unwrap();
    let start = boots.as_ref().map_or(0, Boots::count);
    write!(video.text(Plane::A, 1, 1), "start {start}");

    start_sound(&mut sound);
    for count in 0u32.. {
        let step = (count % 4) as u16;
        [&mut airship, &mut coin, &mut robot].into_iter().for_each(|sprite| sprite.set_frame(step));
        video.queue(Upload::banked(&block, 0, FILLER.part(5 * PAGE - 64..5 * PAGE + 64))).unwrap();
        let mut frame = video.frame();
        frame.draw(&airship, 40, 40);
        frame.draw(&coin, 150, 60);
        frame.draw(&robot, 200, 100);
        // The transfers are queued, and their banks go away.
        check_filler(PAGE * usize::from(step));
        // Each store holds up the music a little, and a test compares its loudness over time.
        boots.iter().filter(|_| count % 3 == 0).for_each(|boots| saves.store(BOOTS, boots).unwrap());
        frame.commit();
        if count == 8 {
            let mut tiles = [megadrive::formats::Tile::BLANK; 4];
            let sum =
                megadrive::formats::Tile::words(COIN.frames[3].tiles.unpack(&mut tiles)).fold(0, u16::wrapping_add);
            log!("start {start}, coin {sum}, late {late}");
        }
    }
    unreachable!()
}
