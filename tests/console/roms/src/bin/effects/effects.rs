//! The effects, each in two poses.

use megadrive::video::{Band, Change, Color, Plane, Raster, ScrollX, Video, Window};

pub const COUNT: u8 = 13;

macro_rules! table {
    ($type:ty, $blank:expr, |$index:ident| $value:expr) => {{
        let (mut table, mut $index): ([$type; 232], usize) = ([$blank; 232], 0);
        while $index < table.len() {
            table[$index] = $value;
            $index += 1;
        }
        table
    }};
}

static WAVE: [i16; 232] = table!(i16, 0, |index| (index * 3 % 7) as i16 - 3);
static WAVE_X: [ScrollX; 232] = ScrollX::table(WAVE);
static RAINBOW: [Color; 232] =
    table!(Color, Color::BLACK, |index| Color::new(index as u8 % 8, (index / 8 % 8) as u8, 7 - index as u8 % 3));

/// `pose` is 0 or 1.
pub fn set(video: &mut Video, effect: u8, pose: i16) {
    let from = pose as usize;
    video.set_scroll(Plane::A, pose * 5, 0);
    video.set_window(if matches!(effect, 7 | 11 | 12) { Window::TopAndBottom(2, 3) } else { Window::Hidden });
    match effect {
        0 => video.set_line_scroll_table(Plane::A, 60, &WAVE_X[from..][..100]),
        1 => video.set_scroll_bands(Plane::A, &[Band::new(30, pose), Band::new(101, -9), Band::new(1, 20 + pose)]),
        2 => video.set_line_scroll_y(Plane::A, 0, &WAVE[from..][..224]),
        3 => {
            video.set_line_colors(0, 0, &RAINBOW[from..][..90]);
            video.set_line_colors(3, 120, &RAINBOW[from..][..104]);
        }
        4 => {
            video.set_line_colors(0, 20, &RAINBOW[from..][..150]);
            video.set_line_scroll_y(Plane::A, 100, &WAVE[from..][..110]);
        }
        5 => changes(video, pose),
        6 => video.set_water_line(100 + pose, 0, &RAINBOW[..32]),
        7 => {}
        8 => video.set_raster(1, move |raster| raster.set_scroll_y(Plane::A, WAVE[usize::from(raster.line())] + pose)),
        9 => {
            video.set_line_scroll(Plane::B, |_| 0);
            video.set_raster(56, every_colour);
        }
        10 => {
            video.set_row_scroll(Plane::B, |_| 0);
            changes(video, pose);
        }
        12 => {
            video.set_line_colors(0, 20, &RAINBOW[from..][..60]);
            video.set_line_scroll_y(Plane::A, 130, &WAVE[from..][..60]);
            video.set_water_line(140 + pose, 1, &RAINBOW[..8]);
            video.set_raster(56, move |raster| raster.set_scroll_x(Plane::A, raster.line() as i16 / 8 + pose));
        }
        _ => {
            video.set_line_scroll_table(Plane::A, 60, &WAVE_X[from..][..100]);
            video.set_line_colors(0, 20, &RAINBOW[from..][..60]);
            video.set_line_scroll_y(Plane::A, 130, &WAVE[from..][..60]);
            video.set_water_line(140 + pose, 1, &RAINBOW[..8]);
            video.set_raster_changes(&[Change::color(50, 2, Color::WHITE)]);
        }
    }
}

fn changes(video: &mut Video, pose: i16) {
    video.set_raster_changes(&[
        Change::window(200, Window::Right(4)),
        Change::color(0, 5, RAINBOW[40]),
        Change::scroll_y(1, Plane::A, 2),
        Change::scroll_x(40, Plane::A, 11 + pose),
        Change::scroll_y(41, Plane::A, -3),
        Change::color(80, 0, RAINBOW[1]),
        Change::color(80, 1, RAINBOW[2]),
        Change::color(80, 2, RAINBOW[3]),
        Change::color(80, 3, RAINBOW[4]),
        Change::scroll_x(81, Plane::A, -7),
        Change::register(120 + pose as u16, 7, 6),
        Change::shadow_highlight(150, true),
        Change::shadow_highlight(170, false),
        Change::color(223, 1, Color::WHITE),
    ]);
}

/// Takes many lines of the vblank, and moves a plane while the other scrolls by line.
fn every_colour(raster: &mut Raster) {
    match raster.line() {
        0 => {
            (0..48).for_each(|index| raster.set_color(index, RAINBOW[usize::from(index)]));
            raster.set_scroll_x(Plane::A, 1);
        }
        112 => raster.set_scroll_x(Plane::A, -13),
        _ => {}
    }
}
