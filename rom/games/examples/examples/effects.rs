//! Each raster effect that is made from tables, in a function of its own. A moves on to the next.
#![no_std]
#![no_main]

use examples::assets::images::NIGHT;
use megadrive::Console;
use megadrive::input::Buttons;
use megadrive::video::{Band, Change, Color, Plane, ScrollX, Video, Window};

/// Each is called in every frame, with the number of frames since it began.
const EFFECTS: [fn(&mut Video, u16); 7] = [ripple, bands, reflection, sky, split_screen, water, dialogue];

/// The lowest 64 lines sway, from a table in ROM.
fn ripple(video: &mut Video, tick: u16) {
    static WAVE: [ScrollX; 80] = {
        let (mut wave, mut line) = ([0; 80], 0);
        while line < wave.len() {
            wave[line] = (line as i16 % 16 - 8).abs() / 2;
            line += 1;
        }
        ScrollX::table(wave)
    };
    video.set_line_scroll_table(Plane::B, 160, &WAVE[usize::from(tick / 2 % 16)..][..64]);
}

/// Nearer things move faster.
fn bands(video: &mut Video, tick: u16) {
    let x = i32::from(tick);
    video.set_scroll_bands(Plane::B, &[Band::new(96, x), Band::new(64, x * 2), Band::new(64, x * 4)]);
}

/// The lines from 160 on show those above them, upside down.
fn reflection(video: &mut Video, tick: u16) {
    if tick == 0 {
        video.set_line_scroll_y(Plane::B, 160, &core::array::from_fn::<_, 64, _>(|depth| -1 - 2 * depth as i16));
    }
}

/// A gradient in the backdrop, with the picture out of the way.
fn sky(video: &mut Video, tick: u16) {
    if tick == 0 {
        video.clear_plane(Plane::B);
        let colors: [Color; 224] = core::array::from_fn(|line| Color::new(line as u8 / 28, 1, 7 - line as u8 / 32));
        video.set_line_colors(0, 0, &colors);
    }
}

/// The lower half has a view of its own.
fn split_screen(video: &mut Video, _: u16) {
    video.set_raster_changes(&[Change::scroll_x(112, Plane::B, 32), Change::scroll_y(112, Plane::B, -112)]);
}

/// Everything below a rising and falling line is bluer.
fn water(video: &mut Video, tick: u16) {
    let deep: [Color; 64] = core::array::from_fn(|index| {
        let [red, green, _] = video.color(index as u8).levels();
        Color::new(red / 2, green, 6)
    });
    video.set_water_line(132 + (tick / 8 % 16).abs_diff(8) as i16, 0, &deep);
}

/// The window is both a status bar and a box for dialogue.
fn dialogue(video: &mut Video, _: u16) {
    video.set_window(Window::TopAndBottom(3, 5));
}

#[megadrive::entry]
fn main(console: Console) -> ! {
    let Console { mut video, input, .. } = console;
    let night = video.load_image(&NIGHT).unwrap();
    video.text(Plane::Window, 2, 1).print("A: the next effect");
    video.text(Plane::Window, 2, 25).print("Who goes there?");
    for effect in EFFECTS.iter().cycle() {
        video.blank();
        video.clear_raster();
        video.set_scroll(Plane::B, 0, 0);
        video.set_window(Window::Top(3));
        video.draw_image(Plane::B, 0, 0, &night);
        for tick in (0..=u16::MAX).cycle() {
            effect(&mut video, tick);
            video.commit();
            if input.pad(0).pressed(Buttons::A) {
                break;
            }
        }
    }
    unreachable!()
}
