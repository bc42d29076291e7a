use examples::assets::sprites::COIN;
use megadrive::log;
use megadrive::video::{TileCell, Video};

/// Two sprites collide at the top of the screen; then a fill, which polls the status word, runs to the frame's end.
pub fn latched_flag(video: &mut Video) {
    let (coin, scratch) = (video.sprite(&COIN).unwrap(), video.allocate_tiles(1).unwrap());
    for gap in [0, 40] {
        let mut frame = video.frame();
        frame.draw(&coin, 10, 10);
        frame.draw(&coin, 10 + gap, 10);
        frame.commit();
        let shown = video.frames_shown();
        while video.frames_shown() == shown {
            video.fill_tiles(&scratch, 0..1, 0);
        }
        log!("{}", video.sprite_collision());
    }
}

/// Logs whether each row of so many sprites, so many tiles wide, is found to be too much for a line.
pub fn line_overflow(video: &mut Video) {
    for (count, width) in [(20, 2), (21, 1), (20, 1), (11, 4), (10, 4), (0, 1)] {
        for _ in 0..70 {
            let mut frame = video.frame();
            (0..count).for_each(|x| frame.draw_tiles(TileCell::BLANK, width, 2, x * 10, 50));
            frame.commit();
        }
        log!("{count} {}", video.report().line_overflow);
    }
}

/// Watches the count from one commit to the next vblank. Logs its start, how often it falls by one, and any other change.
pub fn lines_left(video: &mut Video) {
    for height in [224, 240] {
        if video.set_resolution(320, height).is_err() {
            continue;
        }
        (0..3).for_each(|_| video.commit());
        let (shown, first) = (video.frames_shown(), video.lines_left());
        let (mut last, mut falls) = (first, 0);
        while video.frames_shown() == shown {
            match (last, video.lines_left()) {
                (before, now) if now == before => {}
                (before, now) if now + 1 == before => (last, falls) = (now, falls + 1),
                (1, now) if now == first => break,
                (before, now) => log!("from {before} to {now}"),
            }
        }
        log!("{first} {falls}");
    }
}
