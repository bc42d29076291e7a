//! Programs that once went wrong.

use core::sync::atomic::AtomicU16;
use core::sync::atomic::Ordering::Relaxed;

use console_test_roms::timer::timed;
use megadrive::video::{Color, Memory, Plane, Raster, Video};
use megadrive::{Console, log};

static CALLS: AtomicU16 = AtomicU16::new(0);

pub fn run(console: &mut Console, case: u8) -> ! {
    if case == 7 {
        log!("soft reset {} {}", console.is_soft_reset(), console.is_soft_reset());
        console.video.set_backdrop(if console.is_soft_reset() { Color::WHITE } else { Color::new(7, 0, 0) });
    }
    let video = &mut console.video;
    match case {
        1 => count_calls(video, busy_line),
        2 => count_calls(video, |raster| (0..4).for_each(|_| busy_line(raster))),
        3 => {
            video.set_raster(32, |raster| raster.set_color(0, Color::new(4, 6, (raster.line() / 32) as u8)));
            video.fade_out(Color::BLACK, 10);
        }
        4 => fill(video),
        5 => fade_in_mid_picture(video),
        6 => {
            video.commit();
            await_line(video, 100);
            video.vdp().write(Memory::Cram, 0, &[0xEEE; 8]);
        }
        _ => {}
    }
    loop {
        video.commit();
    }
}

#[inline(always)]
fn busy_line(raster: &mut Raster) {
    let line = raster.line();
    raster.set_scroll_y(Plane::A, -(line as i16));
    raster.set_color(0, Color::from_bits((line & 7) << 9));
    CALLS.store(CALLS.load(Relaxed) + 1, Relaxed);
}

fn count_calls(video: &mut Video, handler: impl Fn(&mut Raster) + Copy + Send + 'static) {
    video.set_raster(1, handler);
    (0..3).for_each(|_| video.commit());
    CALLS.store(0, Relaxed);
    video.commit();
    log!("calls {}", CALLS.load(Relaxed));
}

fn fill(video: &mut Video) {
    let block = video.allocate_tiles(153).unwrap();
    for has_handler in [false, true] {
        if has_handler {
            video.set_raster(120, |_| {});
        }
        video.commit();
        video.commit();
        timed(|| video.fill_tiles(&block, 0..153, 1));
    }
}

fn fade_in_mid_picture(video: &mut Video) {
    (0..64).for_each(|index| video.set_color(index, Color::new(index % 8, index / 8, 7)));
    video.commit();
    await_line(video, 100);
    log!("fading");
    video.fade_out(Color::new(1, 2, 3), 8);
}

fn await_line(video: &mut Video, line: u16) {
    while video.vdp().hv_counter() >> 8 != line {}
}
