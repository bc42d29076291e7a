use examples::assets::{maps::BANDED_ISLES, maps::POND, maps::WORLD, sprites::AIRSHIP, sprites::COIN};
use megadrive::input::Input;
use megadrive::log;
use megadrive::video::{Band, Color, Plane, Upload, Video};

/// Each word is its own index. Being longer than 128 KiB, it spans a boundary wherever it is linked.
static RAMP: [u16; 0x1_0040] = {
    let (mut words, mut index) = ([0; 0x1_0040], 0);
    while index < words.len() {
        words[index] = index as u16;
        index += 1;
    }
    words
};

/// Sends 64 bytes from 32 before a boundary to $2000 with step 2 and to $4000 with step 128, and none to $6000.
pub fn block_boundary(video: &mut Video) {
    let first = (0x1_FFE0usize.wrapping_sub(RAMP.as_ptr().addr()) & 0x1_FFFF) / 2;
    let words = &RAMP[first..first + 32];
    video.queue(Upload::words(0x2000, words)).unwrap();
    video.queue(Upload::words(0x4000, words).step(128)).unwrap();
    video.queue(Upload::words(0x6000, &words[..0])).unwrap();
    video.commit();
    log!("{}", words[0]);
}

/// Overloads the vblank in every way at once, and logs how many uploads ran past it.
pub fn full_vblank(video: &mut Video) {
    for (width, height) in [(320, 224), (256, 224), (320, 240), (256, 240)] {
        if video.set_resolution(width, height).is_err() {
            continue;
        }
        let mut world = video.load_map(&WORLD).unwrap();
        let mut ships = [(); 4].map(|()| video.streamed_sprite(&AIRSHIP).unwrap());
        let coin = video.sprite(&COIN).unwrap();
        world.scroll_to(video, 0, 0);
        video.fade_out(Color::WHITE, 8);
        video.commit();
        let (mut late, mut most_used) = (0, 0);
        for tick in 0..12 {
            video.set_color(1, Color::from_bits(tick));
            video.set_line_scroll(Plane::B, |line| line as i16);
            let words = [8, 40, 900][usize::from(tick / 4)];
            while video.queue(Upload::words(0x9000, &RAMP[..words])).is_ok() {}
            world.scroll_to(video, tick * 16, tick * 16);
            let mut frame = video.frame();
            for ship in &mut ships {
                ship.set_frame(tick % 4);
                frame.draw(ship, 0, 0);
            }
            (0..70).for_each(|y| frame.draw(&coin, 0, y * 3));
            frame.finish().wait().upload();
            // SAFETY: this is the VDP's status word.
            let status = unsafe { (0xC0_0004 as *const u16).read_volatile() };
            late += u16::from(status & 8 == 0);
            most_used = video.report().dma_used.max(most_used);
        }
        log!("{width}x{height} late {late} full {}", most_used > video.report().dma_budget / 4 * 3);
    }
}

/// Jumps a map of two planes to and fro for ever, with the rest of the vblank taken. It logs the last line on
/// which an upload has ended.
pub fn two_plane_jump(video: &mut Video) {
    let mut pond = video.load_map(&POND).unwrap();
    let mut latest = 0;
    for jump in 0u16.. {
        assert!(pond.scroll_to(video, [7, 317][usize::from(jump % 2)], 0));
        video.queue(Upload::words(0x9000, &RAMP[..1100])).unwrap();
        video.finish().wait().upload();
        assert!(video.report().uploads_waiting == 0 && video.report().dma_used > video.report().dma_budget - 200);
        // SAFETY: this is the VDP's counter.
        latest = latest.max(unsafe { (0xC0_0008 as *const u16).read_volatile() } >> 8);
        if jump == 8 {
            log!("{latest}");
        }
    }
}

/// The pad moves a streamed map by 8 pixels, and its bands of 96 lines by all, a half or a quarter of that.
pub fn streamed_bands(video: &mut Video, input: &Input) {
    let mut isles = video.load_map(&BANDED_ISLES).unwrap();
    let (mut x, mut y) = (800, 300);
    loop {
        (x, y) = (x + i32::from(input.pad(0).x()) * 8, y + i32::from(input.pad(0).y()) * 8);
        let bands: [Band; 11] = core::array::from_fn(|band| Band::new(96, x >> (band % 3)));
        isles.scroll_bands(video, 0, y, &bands);
        video.commit();
    }
}
