//! The rows of the benchmark's topic `raster`, in their order, for 100 frames each.
#![no_std]
#![no_main]

use core::hint::black_box;

use console_test_roms::rows;
use examples::assets::maps::{BANDED_ISLES, ISLES, WORLD};
use megadrive::video::{Band, Change, Color, MapView, Plane, ScrollX, TileCell, Video, Window};

static WAVE: [i16; 256] = {
    let (mut wave, mut index) = ([0; 256], 0);
    while index < wave.len() {
        wave[index] = (index as i16 & 31) - 16;
        index += 1;
    }
    wave
};
static WAVE_X: [ScrollX; 256] = ScrollX::table(WAVE);
static SKY: [Color; 256] = [Color::new(1, 2, 7); 256];

/// Does `work` in each frame of the next row, and then puts all back.
fn row(video: &mut Video, work: impl FnMut(&mut Video, i16)) {
    rows::row(video, work);
    tidy(video);
}

#[inline(never)]
fn tidy(video: &mut Video) {
    video.clear_raster();
    video.set_window(Window::Hidden);
    video.set_scroll(Plane::A, 0, 0);
    video.fade_in(0);
}

#[inline(always)]
fn window<T>(table: &'static [T; 256], frame: i16) -> &'static [T; 224] {
    table[frame as usize % 32..].first_chunk().unwrap()
}

#[inline(always)]
fn six_bands(x: i16) -> [Band; 6] {
    [(32, x >> 3), (32, x >> 2), (32, x >> 1), (40, x - (x >> 2)), (40, x - (x >> 3)), (48, x)]
        .map(|(height, x)| Band::new(height, x))
}

fn changes(x: i16) -> [Change; 4] {
    [
        Change::scroll_x(60, Plane::A, x),
        Change::color(112, 0, Color::WHITE),
        Change::scroll_y(150, Plane::A, 3),
        Change::shadow_highlight(180, true),
    ]
}

#[megadrive::entry]
fn main(mut console: megadrive::Console) -> ! {
    let video = &mut console.video;
    row(video, |_, _| {});
    scrolling(video);
    effects(video);
    row(video, |video, _| video.set_color(black_box(5), Color::WHITE));
    row(video, |video, frame| video.set_colors(0, &window(&SKY, frame)[..64]));
    row(video, |video, _| video.cycle_colors(black_box(1..9)));
    for colors in [64, 16] {
        row(video, |video, frame| match frame & 63 {
            0 => video.fade_out_range(0..colors, Color::BLACK, 32),
            32 => video.fade_in_range(0..colors, 32),
            _ => {}
        });
    }
    row(video, |video, frame| video.set_scroll(Plane::A, frame, frame));
    video.set_line_colors(0, 0, &SKY[..100]);
    video.set_raster(150, |raster| raster.set_scroll_y(Plane::B, raster.line() as i16));
    row(video, |_, _| {});
    large_maps(video);
    loop {
        video.commit();
    }
}

fn scrolling(video: &mut Video) {
    row(video, |video, frame| video.set_line_scroll_table(Plane::A, 0, window(&WAVE_X, frame)));
    row(video, |video, frame| video.line_scroll_mut(Plane::A, 0..224)[0] = ScrollX::new(frame));
    row(video, |video, frame| {
        let wave = &WAVE[frame as usize % 16..];
        video.set_line_scroll(Plane::A, |line| wave[usize::from(line)]);
    });
    row(video, |video, frame| video.set_row_scroll(Plane::A, |row| window(&WAVE, frame)[usize::from(row)]));
    row(video, |video, frame| video.set_column_scroll(Plane::A, |column| window(&WAVE, frame)[usize::from(column)]));
    row(video, |video, frame| video.set_scroll_bands(Plane::A, &six_bands(frame * 4)));

    let mut map = video.load_map(&WORLD).unwrap();
    row(video, |video, frame| _ = map.scroll_to(video, 100 + frame * 4, 100));
    // Each starts as a level does, with the display blanked.
    let mut row = |video: &mut Video, work: &mut dyn FnMut(&mut MapView, &mut Video, i16)| {
        video.blank();
        row(video, |video, frame| work(&mut map, video, frame));
        map.scroll_as_one(video, 0);
    };
    row(video, &mut |map, video, frame| {
        const RIPPLE: [i16; 8] = [0, 1, 2, 3, 4, 3, 2, 1];
        let (x, tick) = (100 + frame * 2, frame as u16);
        map.scroll_lines(video, 0, 100, |line| x + RIPPLE[usize::from(line.wrapping_add(tick) / 4 % 8)]);
    });
    row(video, &mut |map, video, frame| {
        let x = 100 + frame as u16 * 4;
        map.scroll_rows(video, 0, 100, |row| if row < 24 { x >> 2 } else { x >> 1 });
    });
    row(video, &mut |map, video, frame| _ = map.scroll_bands(video, 0, 4, &six_bands(100 + frame * 4)));
    row(video, &mut |map, video, frame| _ = map.scroll_columns(video, 0, 160, |column| 100 + frame as u16 + column));
}

fn effects(video: &mut Video) {
    // Whether each table is played, and whether they are new in each frame.
    for (scrolls, colors, are_new) in
        [(true, false, false), (true, false, true), (false, true, false), (true, true, false), (true, true, true)]
    {
        row(video, |video, frame| {
            if scrolls && (are_new || frame == 0) {
                video.set_line_scroll_y(Plane::A, 0, window(&WAVE, frame));
            }
            if colors && (are_new || frame == 0) {
                video.set_line_colors(0, 0, window(&SKY, frame));
            }
        });
    }
    video.set_raster_changes(&changes(0));
    row(video, |_, _| {});
    row(video, |video, frame| video.set_raster_changes(&changes(frame)));
    video.set_water_line(100, 0, &SKY[..48]);
    row(video, |_, _| {});
    row(video, |video, frame| video.set_water_line(100 + frame % 32, 0, &SKY[..48]));
    video.set_window(Window::TopAndBottom(2, 5));
    row(video, |_, _| {});
    video.set_raster(1, |raster| raster.set_scroll_y(Plane::B, WAVE[usize::from(raster.line())]));
    row(video, |_, _| {});
    video.set_raster(150, |raster| raster.set_scroll_y(Plane::B, raster.line() as i16));
    row(video, |_, _| {});
}

fn large_maps(video: &mut Video) {
    for (map, repeats) in [(&WORLD, false), (&ISLES, false), (&WORLD, true)] {
        let mut view = video.load_map(map).unwrap().repeating(repeats, repeats);
        for down in [0, 8] {
            row(video, |video, frame| _ = view.scroll_to(video, frame * 8, 16 + frame * down));
        }
        drop(view);
        video.commit();
    }
    let mut view = video.load_map(&BANDED_ISLES).unwrap();
    row(video, |video, frame| {
        let x = 100 + frame * 4;
        _ = view.scroll_bands(video, 0, 16, &[x >> 2, x >> 1, x].map(|x| Band::new(80, x)));
    });
    drop(view);
    video.commit();
    // Fifty coins of four cells, along the camera's way.
    let mut view = video.load_map(&WORLD).unwrap().editable::<200>();
    for cell in 0..200u16 {
        view.set_cell(video, 0, cell / 4 * 3 + cell % 2, 10 + cell / 4 * 2 + cell / 2 % 2, TileCell::BLANK).unwrap();
    }
    video.commit();
    for down in [0, 8] {
        row(video, |video, frame| _ = view.scroll_to(video, frame * 8, 16 + frame * down));
    }
}
