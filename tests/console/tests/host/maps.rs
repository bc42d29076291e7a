//! Maps on two planes, and maps that scroll in bands.

use std::collections::HashMap;

use examples::assets::maps::{POND, WORLD};
use megadrive::testing::{Machine, console, pal_console};
use megadrive::video::{Band, MapView, Plane, TileCell, Upload};

/// Where each pixel of the screen should be in the map.
type Places = Box<dyn Fn(u16, u16) -> (u16, u16)>;

#[track_caller]
fn assert_shows<const N: usize>(
    machine: &Machine,
    plane: Plane,
    map: &MapView<N>,
    layer: u8,
    size: (i16, i16),
    places: &Places,
) {
    let (width, height) = (size.0 as u16, size.1 as u16);
    for (x, y) in (0..height)
        .step_by(13)
        .chain([height - 1])
        .flat_map(|y| (0..width).step_by(8).chain([width - 1]).map(move |x| (x, y)))
    {
        let (shown, wanted) = (machine.plane_position(plane, x, y), places(x, y));
        assert_eq!((shown.0 % 256, shown.1 % 256), (wanted.0 % 256, wanted.1 % 256), "at {x}, {y}");
        assert_eq!(
            Some(machine.cell(plane, shown.0 / 8, shown.1 / 8)),
            map.cell(layer, wanted.0 / 8, wanted.1 / 8),
            "at {x}, {y}"
        );
    }
}

#[test]
fn two_planes_move_together_or_wait_together() {
    static FILLER: [u16; 1600] = [7; 1600];
    for (width, crowded) in [(320, false), (256, false), (320, true), (256, true)] {
        let (mut console, machine) = console();
        let (video, mut random) = (&mut console.video, fastrand::Rng::with_seed(8));
        video.set_resolution(width, 224).unwrap();
        let mut pond = video.load_map(&POND).unwrap().editable::<40>();
        pond.scroll_to(video, 0, 0);
        video.commit();
        let (mut camera, mut waits) = ((0, 0), 0);
        for tick in 0..40 {
            while crowded && video.queue(Upload::words(0x9000, &FILLER)).is_ok() {}
            let target = (random.u16(..=320), random.u16(..=32));
            if pond.scroll_to(video, target.0, target.1) {
                camera = target;
            } else {
                waits += 1;
            }
            if !crowded {
                let marker = TileCell::from_bits(0x8000 | tick);
                pond.set_cell(video, 0, camera.0 / 8 + 5, random.u16(..32), marker).unwrap();
            }
            video.commit();
            assert!(machine.dma_bytes() <= usize::from(video.report().dma_budget));
            for (layer, plane) in [(0, Plane::B), (1, Plane::A)] {
                let source = &POND.planes[usize::from(layer)];
                // Tiled measures parallax from the middle of the screen to the map's origin, which is at (160, 112).
                let scaled = |place: u16, past_middle: u16, factor: i16| {
                    ((u32::from(place) * factor as u32 + u32::from(past_middle) * (256 - factor as u32)) / 256) as u16
                };
                let left = scaled(camera.0, 160 - width / 2, source.parallax_x);
                let top = scaled(camera.1, 0, source.parallax_y);
                let places: Places = Box::new(move |x, y| (left + x, top + y));
                assert_shows(&machine, plane, &pond, layer, video.resolution(), &places);
            }
        }
        assert!(if crowded { (1..35).contains(&waits) } else { waits == 0 }, "{waits} waits");
    }
}

#[test]
fn a_new_scene_is_not_drawn_over_by_a_jump_made_before_it() {
    let (mut console, machine) = console();
    let video = &mut console.video;
    let mut world = video.load_map(&WORLD).unwrap();
    world.scroll_to(video, 0, 0);
    video.blank();
    video.clear_plane(Plane::A);
    video.commit();
    assert!((0..32).all(|row| machine.cell(Plane::A, 3, row) == TileCell::BLANK));
}

#[test]
fn bands_show_the_map_at_any_speed_and_leave_the_screen_alone_until_the_commit() {
    for (width, height, columns, rows) in
        [(320, 224, 64, 32), (256, 240, 64, 32), (320, 224, 128, 32), (320, 240, 64, 64)]
    {
        let (mut console, machine) = if height == 240 { pal_console() } else { console() };
        let (video, mut random) = (&mut console.video, fastrand::Rng::with_seed(9));
        video.set_resolution(width, height).unwrap();
        video.set_plane_size(columns, rows).unwrap();
        let mut map = video.load_map(&WORLD).unwrap().editable::<200>();
        let (mut x, mut y, mut shown) = (600u16, 500u16, None::<Places>);
        for tick in 0..160u16 {
            let (kind, reach) = (tick / 20 % 4, if tick % 13 == 12 { 300 } else { 14 });
            let mut wander = |place: u16, most: u16| place.saturating_add_signed(random.i16(-reach..=reach)).min(most);
            (x, y) = (wander(x, 1500), wander(y, 980));
            let spread = if tick < 80 { 17 } else { 50 };
            let places: Places = match kind {
                0 => Box::new(move |right, down| (x + (down * 5 + tick) % spread + right, y + down)),
                1 => Box::new(move |right, down| (x / (1 + (y + down) / 16 % 4) + right, y + down)),
                2 => Box::new(move |right, down| (x / 16 * 16 + right, y + (x / 16 + right / 16) * 7 % spread + down)),
                _ => Box::new(move |right, down| (x + right, y + down)),
            };
            while !match kind {
                0 => map.scroll_lines(video, 0, y, |line| places(0, line).0),
                1 => map.scroll_rows(video, 0, y, |row| x / (1 + row / 2 % 4)),
                2 => map.scroll_columns(video, 0, x / 16 * 16, |column| y + column * 7 % spread),
                _ => {
                    map.scroll_as_one(video, 0);
                    true
                }
            } {
                assert!(kind == 2, "only a redraw by columns is too large to come at once");
                video.commit();
            }
            // It is no matter to a plane in bands.
            assert!(map.scroll_to(video, x, y));
            match &shown {
                Some(shown) if machine.is_displaying() => {
                    assert_shows(&machine, Plane::A, &map, 0, video.resolution(), shown)
                }
                _ => assert!(tick == 0 || tick % 20 == 0 || reach > 14, "the display is blanked at {tick}"),
            }
            assert!(machine.is_displaying() || tick == 0 || tick >= 80 || kind == 2, "blanked at {tick}");
            let (column, row) = (x / 8 + random.u16(..55), y / 8 + random.u16(..36));
            map.set_cell(video, 0, column, row, TileCell::from_bits(0x8000 | tick)).unwrap();
            video.commit();
            assert_shows(&machine, Plane::A, &map, 0, video.resolution(), &places);
            shown = Some(places);
        }
    }
}

#[test]
fn bands_that_move_far_send_only_what_they_lack() {
    let (mut console, machine) = console();
    let video = &mut console.video;
    let mut map = video.load_map(&WORLD).unwrap();
    for tick in 0..12 {
        // One band runs at 100 pixels a frame, one jumps to and fro, and one stands still.
        let xs = [tick * 100, tick % 2 * 1500, 40];
        assert!(map.scroll_bands(video, 0, 0, &[Band::new(160, xs[0]), Band::new(16, xs[1]), Band::new(48, xs[2])]));
        let marker = TileCell::from_bits(0x8000 | tick);
        video.set_cell(Plane::A, 10, 27, marker);
        video.commit();
        assert_eq!(machine.cell(Plane::A, 10, 27) == marker, tick != 0, "only the first call draws the still band");
        let band = |down: u16| xs[usize::from(down >= 160) + usize::from(down >= 176)];
        let places: Vec<_> = (0..216).map(band).collect();
        let places: Places = Box::new(move |right, down| (places[usize::from(down)] + right, down));
        assert_shows(&machine, Plane::A, &map, 0, (320, 216), &places);
    }
}

#[test]
fn hundreds_of_changes_are_kept_found_and_shown() {
    // A raster effect has columns queued, and not written at once.
    for (has_effect, is_in_bands) in [(false, false), (true, false), (false, true)] {
        let (mut console, machine) = console();
        let (video, mut random) = (&mut console.video, fastrand::Rng::with_seed(10));
        let plain = video.load_map_on(&WORLD, &[Plane::B]).unwrap();
        let mut map = video.load_map(&WORLD).unwrap().editable::<600>();
        if has_effect {
            video.set_raster(64, |_| {});
        }
        let (mut changes, mut camera, mut step) = (HashMap::new(), (200i32, 200i32), (0, 0));
        for tick in 0..150 {
            for _ in 0..4 {
                let (column, row) = (random.u16(..90), random.u16(..70));
                let cell = TileCell::from_bits(0x8000 | tick);
                map.set_cell(video, 0, column, row, cell).unwrap();
                changes.insert((column, row), cell);
            }
            let (column, row) =
                *changes.keys().min_by_key(|&&(column, row)| ((column * 7 + row + tick) % 61, column, row)).unwrap();
            map.set_cell(video, 0, column, row, plain.cell(0, column, row).unwrap()).unwrap();
            changes.remove(&(column, row));

            if tick % 10 == 0 {
                step = (random.i32(-16..=16), random.i32(-16..=16));
            }
            camera = ((camera.0 + step.0).clamp(0, 400), (camera.1 + step.1).clamp(0, 330));
            let (x, y) = camera;
            while !if is_in_bands {
                map.scroll_bands(video, 0, y, &[Band::new(1280, x)])
            } else {
                map.scroll_to(video, x, y)
            } {
                video.commit();
            }
            video.commit();
            let [columns, rows] = [(x, 319), (y, 223)].map(|(at, last)| at as u16 / 8..=(at as u16 + last) / 8);
            for (column, row) in rows.flat_map(|row| columns.clone().map(move |column| (column, row))) {
                let wanted = changes.get(&(column, row)).copied().or(plain.cell(0, column, row));
                assert_eq!(map.cell(0, column, row), wanted);
                assert_eq!(Some(machine.cell(Plane::A, column, row)), wanted, "at {column}, {row} in frame {tick}");
            }
        }
    }
}
