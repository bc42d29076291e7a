//! What a song costs the 68000.
#![no_std]
#![no_main]

use console_test_roms::timer::{busy_loop, time_vblank_interrupt, timed, timed_commit};
use megadrive::formats::{Music, Tile};
use megadrive::video::{Upload, Video};
use megadrive::{Console, log};

megadrive::include_assets!();

const SONG_FRAMES: u16 = 1200;

#[megadrive::entry]
fn main(mut console: Console) -> ! {
    log!("empty 1");
    timed(|| ());
    let (score, _) = assets::music::SONIC.__parts();
    log!("X4 = {}", size_of::<Music>() + size_of_val(score.tracks) + score.bytes.len());

    // Until the driver is loaded, these cost a test of a flag more than in a game without sound.
    frames(&mut console, "silent", 64, false);
    frames(&mut console, "silent.dma", 64, true);
    busy_loop(&mut console, "silent.loop", 32);
    console.sound.play_music(&assets::music::SONIC);
    frames(&mut console, "playing", SONG_FRAMES, false);
    frames(&mut console, "playing.dma", 300, true);
    for (id, song) in [("sonic.loop", &assets::music::SONIC), ("rage.loop", &assets::music::RAGE)] {
        console.sound.play_music(song);
        busy_loop(&mut console, id, SONG_FRAMES);
    }
    log!("done");
    loop {
        console.video.commit();
    }
}

/// Each sample takes two frames, since the interrupt is timed in a frame of its own.
#[inline(never)]
fn frames(Console { video, input, .. }: &mut Console, id: &str, count: u16, transfers: bool) {
    static TILE: [Tile; 1] = [Tile([0; 32])];
    let block = video.allocate_tiles(1).unwrap();
    video.commit();
    log!("{id} 4");
    for _ in 0..count / 2 {
        if transfers {
            video.queue(Upload::tiles(&block, 0, &TILE)).unwrap();
        }
        timed_commit(true, video, Video::finish);
        timed(|| input.poll());
        time_vblank_interrupt();
    }
}
