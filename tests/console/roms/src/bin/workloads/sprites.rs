use core::array;
use core::hint::black_box;

use console_test_roms::timer::{timed_commit, untimed_first};
use megadrive::log;
use megadrive::video::{DepthOrder, Sprite, Video};

use crate::assets::sprites::{ANIM, BALL};

pub fn run(video: &mut Video) {
    let balls = array::from_fn(|_| video.sprite(&BALL).unwrap());
    // The engine always culls, so S2 is S1 again.
    plain(video, &balls, "S1", 304, 0);
    plain(video, &balls, "S2", 304, 0);
    plain(video, &balls, "S3", 624, 160);
    sorted(video, &balls);
    raw(video);
    streamed(video);
    video.frame().commit();
}

fn path<const N: usize>(frame: u16, width: u16, height: u16, shift: i16) -> [(i16, i16); N] {
    let triangle = |time: u16, length: u16| (length - (time % (2 * length)).abs_diff(length)) as i16;
    array::from_fn(|index| {
        let i = index as u16;
        (triangle(37 * i + frame * (1 + i % 3), width) - shift, triangle(53 * i + frame * (1 + i % 2), height))
    })
}

#[inline(never)]
fn plain(video: &mut Video, balls: &[Sprite; 80], name: &str, width: u16, shift: i16) {
    log!("{name} 2");
    for (number, counts) in untimed_first() {
        let places = path::<80>(number, width, 208, shift);
        let places = black_box(&places);
        timed_commit(counts, video, |video| {
            let mut frame = video.frame();
            for (ball, &(x, y)) in balls.iter().zip(places) {
                frame.draw(ball, x, y);
            }
            frame.finish()
        });
        let visible = places.iter().filter(|(x, _)| (-15..320).contains(x)).count();
        assert!(usize::from(video.report().sprites) == visible);
    }
}

#[inline(never)]
fn sorted(video: &mut Video, balls: &[Sprite; 80]) {
    let mut order = DepthOrder::<80>::new();
    log!("S4 2");
    for (number, counts) in untimed_first() {
        let places = path::<80>(number, 304, 208, 0);
        let places = black_box(&places);
        timed_commit(counts, video, |video| {
            let mut frame = video.frame();
            for index in order.sort(80, |index| places[index].1) {
                frame.draw(&balls[index], places[index].0, places[index].1);
            }
            frame.finish()
        });
    }
}

#[inline(never)]
fn raw(video: &mut Video) {
    let tiles = video.load_tiles(&BALL.frames[0].tiles).unwrap();
    for entry in video.raw_sprites(80) {
        entry.set_size(2, 2);
        entry.set_cell(tiles.cell(0));
    }
    log!("S5 2");
    for (number, counts) in untimed_first() {
        let places = path::<80>(number, 304, 208, 0);
        let places = black_box(&places);
        timed_commit(counts, video, |video| {
            for (entry, &(x, y)) in video.raw_sprites(80).iter().zip(places) {
                entry.set_position(x, y);
            }
            video.finish()
        });
    }
}

#[inline(never)]
fn streamed(video: &mut Video) {
    assert!(ANIM.frames.iter().all(|frame| frame.pieces.len() == 1 && frame.tiles.count() == 16));
    let mut objects: [Sprite; 40] = array::from_fn(|_| video.sprite(&ANIM).unwrap());
    log!("S6 2");
    for (number, counts) in untimed_first() {
        let places = path::<40>(number, 288, 192, 0);
        let states: [_; 40] = array::from_fn(|i| (places[i], (number + i as u16) / 4 % 8));
        let states = black_box(&states);
        // Frame 0 changes more images than one vblank holds, so it is repeated until all have arrived.
        loop {
            timed_commit(counts, video, |video| {
                let mut frame = video.frame();
                for (object, &((x, y), image)) in objects.iter_mut().zip(states) {
                    object.set_frame(image);
                    frame.draw(object, x, y);
                }
                frame.finish()
            });
            if video.report().uploads_waiting == 0 {
                break;
            }
            assert!(!counts);
        }
    }
}
