//! For benchmarks that count whole frames. Each of their rows has 100.

use megadrive::video::Video;

/// Does `work` in each frame of the next row.
#[inline(never)]
pub fn row(video: &mut Video, mut work: impl FnMut(&mut Video, i16)) {
    let (end, mut frame) = ((video.frames_shown() / 100 + 1) * 100, 0);
    while video.frames_shown() < end {
        work(video, frame);
        video.commit();
        frame += 1;
    }
}
