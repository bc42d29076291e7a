//! Maps that repeat, and maps that stream their tiles. What the screen shows is compared with their pictures.

use console_tests::Art;
use examples::assets::maps::{BANDED_ISLES, CLOUDS, ISLES, REFLECTION, WORLD};
use megadrive::testing::{Machine, console, pal_console};
use megadrive::video::{Band, Color, Error, Plane, Upload, Video};

/// Compares a pixel of each cell on screen, and those at its far edges, with `expected` of the screen's pixel.
#[track_caller]
fn assert_shows(machine: &Machine, video: &Video, tick: i32, expected: impl Fn(i32, i32) -> Option<[u8; 3]>) {
    let (width, height) = video.resolution();
    let places = |size: i16| (tick % 8..size.into()).step_by(8).chain([0, i32::from(size) - 1]);
    for (x, y) in places(height).flat_map(|y| places(width).map(move |x| (x, y))) {
        let (right, down) = machine.plane_position(Plane::A, x as u16, y as u16);
        let word = machine.cell(Plane::A, right / 8, down / 8).to_bits();
        let within = |place: u16, flip: u16| usize::from(place % 8) ^ if word & flip != 0 { 7 } else { 0 };
        let entry = machine.tile(word & 0x7FF).pixel(within(right, 0x800), within(down, 0x1000));
        let shown = machine.color((word >> 13 & 3) as u8 * 16 + entry);
        expected(x, y).inspect(|&[r, g, b]| assert_eq!(shown, Color::new(r, g, b), "at {x}, {y} in frame {tick}"));
    }
}

#[test]
fn a_streamed_map_is_whole_in_every_picture_however_it_moves_and_however_full_the_vblank() {
    static FILLER: [u16; 250] = [7; 250];
    let isles = Art::load("examples/isles.png");
    for (width, height, is_crowded) in [(320, 224, false), (256, 224, false), (320, 240, false), (320, 224, true)] {
        let (mut console, machine) = if height == 240 { pal_console() } else { console() };
        let (video, mut random) = (&mut console.video, fastrand::Rng::with_seed(6));
        video.set_resolution(width, height).unwrap();
        let mut map = video.load_map(&ISLES).unwrap();
        let (mut target, mut step, mut waits) = ((900, 400), (0, 0), 0);
        let mut shown = target;
        for tick in 0..260 {
            if tick % 20 == 0 {
                step = [(); 2].map(|()| [-8, -8, -3, 0, 5, 8, 8][random.usize(..7)]).into();
            }
            let is_jump = tick % 65 == 0;
            let (right, down) = if is_jump { (random.i32(-400..400), random.i32(-60..60)) } else { step };
            target = ((target.0 + right).clamp(300, 2304 - i32::from(width)), (target.1 + down).clamp(0, 780));
            while is_crowded && tick != 0 && video.queue(Upload::words(0xA000, &FILLER)).is_ok() {}
            if map.scroll_to(video, target.0, target.1) {
                shown = target;
            } else {
                waits += 1;
            }
            let was_blanked = !machine.is_displaying();
            assert!(is_jump || is_crowded || !was_blanked, "frame {tick} is blanked");
            video.commit();
            assert!(was_blanked || machine.dma_bytes() <= usize::from(video.report().dma_budget));
            assert_shows(&machine, video, tick, |x, y| isles.get(shown.0 + x, shown.1 + y));
        }
        assert!(if is_crowded { (1..200).contains(&waits) } else { waits == 0 }, "{waits} waits");
    }
}

#[test]
fn copies_on_a_streamed_map_keep_their_tiles_until_there_are_too_many() {
    let (isles, (mut console, machine)) = (Art::load("examples/isles.png"), console());
    let video = &mut console.video;
    let mut map = video.load_map(&ISLES).unwrap().editable::<20>();
    let source = |copy: u16| (194 + copy % 3 * 2, 78 + copy / 3 * 2);
    assert_eq!(map.set_cell(video, 0, 0, 0, map.cell(0, 196, 80).unwrap()), Err(Error::StreamedCell));
    (0..8).for_each(|copy| map.copy_cell(video, 0, source(copy), (copy, 40)).unwrap());
    assert_eq!(map.copy_cell(video, 0, source(8), (8, 40)), Err(Error::TooManyCopiedTiles));
    // Copying a cell onto itself puts it back, and makes room.
    map.copy_cell(video, 0, (0, 40), (0, 40)).unwrap();
    map.copy_cell(video, 0, source(8), (8, 40)).unwrap();
    for (tick, (x, y)) in (0..).zip([(0, 200), (1400, 500), (700, 100), (0, 200)]) {
        map.scroll_to(video, x, y);
        video.commit();
        assert_shows(&machine, video, tick, |right, down| match (x + right, y + down) {
            (x @ 8..72, y @ 320..328) => {
                let (column, row) = source(x as u16 / 8);
                isles.get(i32::from(column) * 8 + x % 8, i32::from(row) * 8 + y % 8)
            }
            (x, y) => isles.get(x, y),
        });
    }
}

#[test]
fn a_streamed_map_is_whole_in_bands_and_when_it_leaves_them() {
    static FILLER: [u16; 250] = [7; 250];
    let isles = Art::load("examples/isles.png");
    for (height, is_crowded) in [(224, false), (240, false), (224, true)] {
        let (mut console, machine) = if height == 240 { pal_console() } else { console() };
        let (video, mut random) = (&mut console.video, fastrand::Rng::with_seed(8));
        video.set_resolution(320, height).unwrap();
        let mut map = video.load_map(&BANDED_ISLES).unwrap();
        // Bands of 96 pixels, the slowest of which moves an eighth as far as the fastest.
        let band_x = |x: i32, band: i32| x * (1 + band % 4 * 7 / 3) / 8;
        let (mut target, mut step, mut waits) = ((1200, 300, true), (0, 0), 0);
        let mut shown = target;
        for tick in 0..260 {
            if tick % 20 == 0 {
                step = [(); 2].map(|()| [-8, -8, -3, 0, 5, 8, 8][random.usize(..7)]).into();
            }
            let is_jump = tick % 65 == 0;
            let (right, down) = if is_jump { (random.i32(-400..400), random.i32(-60..60)) } else { step };
            target = ((target.0 + right).clamp(0, 1984), (target.1 + down).clamp(0, 780), tick / 65 != 2);
            while is_crowded && tick != 0 && video.queue(Upload::words(0xA000, &FILLER)).is_ok() {}
            let (x, y, is_in_bands) = target;
            let has_moved = if is_in_bands {
                map.scroll_bands(video, 0, y, &Vec::from_iter((0..11).map(|band| Band::new(96, band_x(x, band)))))
            } else {
                map.scroll_as_one(video, 0);
                map.scroll_to(video, x, y)
            };
            (shown, waits) = if has_moved { (target, waits) } else { (shown, waits + 1) };
            assert!(is_jump || is_crowded || machine.is_displaying(), "frame {tick} is blanked");
            video.commit();
            let (x, y, is_in_bands) = shown;
            assert_shows(&machine, video, tick, |right, down| {
                isles.get(right + if is_in_bands { band_x(x, (y + down) / 96) } else { x }, y + down)
            });
        }
        assert!(if is_crowded { (1..200).contains(&waits) } else { waits < 5 }, "{waits} waits");
    }
}

#[test]
fn a_streamed_view_stays_whole_when_another_is_loaded_for_its_plane() {
    let (isles, (mut console, machine)) = (Art::load("examples/isles.png"), console());
    let video = &mut console.video;
    let mut map = video.load_map(&ISLES).unwrap();
    for tick in 0..30 {
        let _next = (tick == 10).then(|| video.load_map(&ISLES).unwrap());
        map.scroll_to(video, 600 + tick * 8, 300);
        video.commit();
        assert_shows(&machine, video, tick, |x, y| isles.get(600 + tick * 8 + x, 300 + y));
    }
}

#[test]
#[should_panic = "with `bands = true`"]
fn a_streamed_plane_refuses_bands_that_it_was_not_packed_for() {
    let (mut console, _) = console();
    console.video.load_map(&ISLES).unwrap().scroll_bands(&mut console.video, 0, 0, &[Band::new(16, 0)]);
}

#[test]
#[should_panic = "multiples of 16"]
fn a_streamed_plane_refuses_a_band_that_cuts_its_squares() {
    let (mut console, _) = console();
    console.video.load_map(&BANDED_ISLES).unwrap().scroll_bands(&mut console.video, 0, 0, &[Band::new(24, 0); 2]);
}

#[test]
#[should_panic = "cannot scroll by line, row or column"]
fn a_streamed_plane_refuses_rows() {
    let (mut console, _) = console();
    console.video.load_map(&BANDED_ISLES).unwrap().scroll_rows(&mut console.video, 0, 0, |_| 0);
}

/// The clouds are 25x15 cells, so their copies fit neither blocks nor planes; the world's fit blocks.
#[test]
fn a_map_repeats_with_its_changes_under_every_kind_of_scrolling() {
    for (source, name, repeats_down) in [(&CLOUDS, "clouds", true), (&WORLD, "world", true), (&WORLD, "world", false)] {
        let (art, (mut console, machine)) = (Art::load(&format!("examples/{name}.png")), console());
        let (video, mut random) = (&mut console.video, fastrand::Rng::with_seed(7));
        let (width, height) = (i32::from(source.width), i32::from(source.height));
        let mut map = video.load_map(source).unwrap().repeating(true, repeats_down).editable::<60>();
        let (mut x, mut y, mut copies) = (0, 0, Vec::new());
        for tick in 0..300 {
            let kind = tick / 20 % 5;
            (x, y) = match tick % 37 {
                36 => ([-70_000, -20, 65_500, 5_000_000][random.usize(..4)], random.i32(-30..30) + height - 100),
                _ => (x + random.i32(-9..=16), y + random.i32(-6..=9)),
            };
            let y = if repeats_down { y } else { y.clamp(0, height - 224) };
            let depth = |row: i32| (row / 5).min(2);
            let place = |right: i32, down: i32| match kind {
                0 => (x + right, y + down),
                1 => (x + down % 7 - 3 + right, y + down),
                2 | 3 => ((x >> depth((y + down).rem_euclid(height) / 8)) + right, y + down),
                _ => ((x & !15) + right, y + down),
            };
            while !match kind {
                0 => {
                    map.scroll_as_one(video, 0);
                    map.scroll_to(video, x, y)
                }
                1 => map.scroll_lines(video, 0, y, |line| place(0, line.into()).0),
                2 => map.scroll_rows(video, 0, y, |row| x >> depth(row.into())),
                3 => map.scroll_bands(video, 0, y, &[0, 1, 2].map(|depth| Band::new(40, x >> depth))),
                _ => map.scroll_columns(video, 0, x & !15, |_| y),
            } {
                video.commit();
            }
            if tick % 6 == 0 {
                let (right, down) = place(random.i32(0..360), random.i32(0..224));
                let to = (right.rem_euclid(width) / 8, down.rem_euclid(height) / 8);
                map.copy_cell(video, 0, (3, 4), (to.0 as u16, to.1 as u16)).unwrap();
                copies.push(to);
            }
            video.commit();
            assert_shows(&machine, video, tick, |right, down| {
                let (x, y) = (place(right, down).0.rem_euclid(width), place(right, down).1.rem_euclid(height));
                if copies.contains(&(x / 8, y / 8)) { art.get(24 + x % 8, 32 + y % 8) } else { art.get(x, y) }
            });
        }
    }
}

/// Each of these is whole blocks of 4x4 cells, and the last is smaller than the screen.
#[test]
fn a_map_of_whole_blocks_repeats_across_its_seams() {
    let kinds = [(true, true), (true, false), (false, true)];
    let maps = kinds.map(|kind| (&WORLD, "world", kind)).into_iter().chain([(&REFLECTION, "reflection", kinds[0])]);
    for (source, name, (across, down)) in maps {
        let (art, (mut console, machine)) = (Art::load(&format!("examples/{name}.png")), console());
        let (video, mut random) = (&mut console.video, fastrand::Rng::with_seed(9));
        let (width, height) = (i32::from(source.width), i32::from(source.height));
        let mut map = video.load_map(source).unwrap().repeating(across, down);
        let (mut x, mut y, mut step) = (-100, -100, (0, 0));
        for tick in 0..1500 {
            if tick % 25 == 0 {
                // The last run is long enough to take the layer's own places back to their middle.
                step = if tick < 400 { (random.i32(-16..=16), random.i32(-16..=16)) } else { (16, -16) };
            }
            (x, y) = match tick {
                ..400 if tick % 50 == 49 => {
                    (width * random.i32(-3..3) - 200, height * random.i32(0..3) - random.i32(0..260))
                }
                _ => (x + step.0, y + step.1),
            };
            x = if across { x } else { x.clamp(0, width - 320) };
            y = if down { y } else { y.clamp(0, height - 224) };
            assert!(map.scroll_to(video, x, y));
            video.commit();
            if tick % (if tick < 400 { 5 } else { 31 }) == 0 {
                let pixel =
                    |right: i32, down: i32| art.get((x + right).rem_euclid(width), (y + down).rem_euclid(height));
                assert_shows(&machine, video, tick, pixel);
            }
        }
    }
}

#[test]
fn a_camera_that_the_game_takes_round_never_has_the_plane_drawn_again() {
    let (art, (mut console, machine)) = (Art::load("examples/clouds.png"), console());
    let video = &mut console.video;
    let mut map = video.load_map(&CLOUDS).unwrap().repeating(true, true);
    for tick in 0..2200 {
        let (x, y) = (tick * 16 % 200, -tick * 3 % 120);
        assert!(map.scroll_to(video, x, y));
        video.commit();
        assert!(tick == 0 || machine.dma_bytes() < 400, "frame {tick} sent {} bytes", machine.dma_bytes());
        if tick % 50 == 0 {
            assert_shows(&machine, video, tick, |right, down| art.get((x + right) % 200, (y + down).rem_euclid(120)));
        }
    }
}
