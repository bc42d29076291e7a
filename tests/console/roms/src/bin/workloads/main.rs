//! The workloads on which SGDK was measured, through the public, safe API.
#![no_std]
#![no_main]

mod sprites;

use core::hint::black_box;

use assets::{data, maps};
use console_test_roms::timer::{self, timed, timed_commit, untimed_first};
use megadrive::video::{Plane, TextBuffer, Upload, Video};
use megadrive::{Console, log};

megadrive::include_assets!();

#[megadrive::entry]
fn main(mut console: Console) -> ! {
    log!("empty 1");
    timed(|| ());
    idle(&mut console);
    let video = &mut console.video;
    text(video);
    transfers(video);
    sprites::run(video);
    scroll(video, "M1", 256, |frame| (4 * frame, 768));
    scroll(video, "M2", 256, |frame| (8 * frame, 768));
    scroll(video, "M3", 256, |frame| (16 * frame, 768));
    scroll(video, "M4", 256, |frame| (4 * frame, 4 * frame));
    scroll(video, "M5", 64, |frame| (16 * frame, 16 * frame));
    log!("M6 = {}", maps::LEVEL.planes[0].cells.packed_len());
    unpack();
    log!("done");
    loop {
        video.commit();
    }
}

#[inline(never)]
fn idle(Console { video, input, .. }: &mut Console) {
    video.commit();
    log!("I1 4");
    for _ in 0..64 {
        timed_commit(true, video, Video::finish);
        timed(|| input.poll());
        timer::time_vblank_interrupt();
    }
}

#[inline(never)]
fn text(video: &mut Video) {
    let message = black_box("HELLO MEGA DRIVE 123");
    log!("T1 1");
    video.commit();
    timed(|| {
        video.text(Plane::A, 2, 2).print(message);
    });

    let (score, lives, state) = black_box((12345i32, 3i32, "READY"));
    let (mut quick, mut formatted) = (TextBuffer::<32>::new(), TextBuffer::<32>::new());
    log!("T2 1");
    timed(|| {
        black_box(&mut quick).push("SCORE ").number(score, 5).push(" LIVES ").number(lives, 1).push(" ").push(state);
    });
    log!("T2.write 1");
    timed(|| write!(black_box(&mut formatted), "SCORE {score:05} LIVES {lives} {state}"));
    assert!(&*quick == "SCORE 12345 LIVES 3 READY" && *formatted == *quick);
}

#[inline(never)]
fn transfers(video: &mut Video) {
    static WORDS: [u16; 256] = [0x1234; 256];
    let jobs: [(&[u16], u16); 16] = core::array::from_fn(|k| (&WORDS[16 * k..][..16], 0x2000 + 64 * k as u16));
    let jobs = black_box(&jobs);
    log!("D1.all 1");
    timed(|| jobs.iter().for_each(|&(words, address)| video.queue(Upload::words(address, words)).unwrap()));
    log!("D2 1");
    let vblank = video.finish().wait();
    timed(|| vblank.upload());
}

#[inline(never)]
fn scroll(video: &mut Video, name: &str, frames: usize, camera: fn(i16) -> (i16, i16)) {
    let mut level = video.load_map(&maps::LEVEL).unwrap();
    log!("{name} 2");
    for (frame, counts) in untimed_first().take(frames + 1) {
        let (x, y) = black_box(camera(frame as i16));
        timed_commit(counts, video, |video| {
            level.scroll_to(video, x, y);
            video.finish()
        });
        assert!(video.report().uploads_waiting == 0);
    }
}

#[inline(never)]
fn unpack() {
    #[repr(align(2))]
    struct Even([u8; 14_432]);
    let buffer = &mut megadrive::in_place!(Even = Even([0; 14_432])).0;
    for (name, packed) in [("U1", &data::FAST), ("U2", &data::SMALL)] {
        buffer.fill(0);
        log!("{name} 1");
        timed(|| packed.unpack(buffer).len());
        assert!(buffer[..] == data::PLAIN[..]);
        log!("{name}.bytes = {}", packed.packed_len());
    }
}
