//! Scrolling in parts, and what raster effects take from the budget.

use examples::assets::maps::WORLD;
use megadrive::testing::{console, pal_console};
use megadrive::video::{Band, Change, Color, Plane, ScrollX, Video};

static RAMP: [ScrollX; 300] = {
    let (mut ramp, mut index) = ([0; 300], 0);
    while index < ramp.len() {
        ramp[index] = index as i16;
        index += 1;
    }
    ScrollX::table(ramp)
};

/// Where a plane must be: its `set_scroll` position, then each line across and each column down.
struct Expected {
    position: (i16, i16),
    across: Vec<i16>,
    down: Vec<i16>,
}

fn scroll_at_random(video: &mut Video, plane: Plane, expected: &mut Expected, random: &mut fastrand::Rng) {
    let (shift, first) = (random.i16(0..40), random.u16(..3) * 70);
    let lines = usize::from(first)..usize::from(first) + random.usize(..2) * 60 + 30;
    let Expected { position: (x, y), across, down } = expected;
    let mut fill = |value: &dyn Fn(usize) -> i16| *across = (0..240).map(value).collect();
    match random.u8(..9) {
        0 | 1 => {
            (*x, *y) = (random.i16(-2..2) * 16, random.i16(-2..4) * random.i16(8..10));
            video.set_scroll(plane, *x, *y);
            fill(&|_| *x);
            down.fill(*y);
        }
        2 => {
            video.set_line_scroll(plane, |line| line as i16 - shift);
            fill(&|line| line as i16 - shift);
        }
        3 => {
            video.set_line_scroll_table(plane, first, &RAMP[shift as usize..][..lines.len()]);
            fill(&|line| if lines.contains(&line) { (line - lines.start) as i16 + shift } else { *x });
        }
        4 => {
            video.line_scroll_mut(plane, first..lines.end as u16).fill(ScrollX::new(shift));
            fill(&|line| if lines.contains(&line) { shift } else { *x });
        }
        5 => {
            video.set_row_scroll(plane, |row| row as i16 * 3 + shift);
            fill(&|line| line as i16 / 8 * 3 + shift);
        }
        6 => {
            video.row_scroll_mut(plane, 4..9).fill(ScrollX::new(shift));
            fill(&|line| if (32..72).contains(&line) { shift } else { *x });
        }
        7 => {
            // Bands of whole rows go by row, once the plane has stayed at one height.
            let (count, height) = ([3, 12, 20][random.usize(..3)], random.i16(16..18));
            let bands = Vec::from_iter((0..count).map(|band| Band::new(height as u16, band + shift)));
            (0..random.u8(1..3)).for_each(|_| video.set_scroll_bands(plane, &bands));
            fill(&|line| ((line as i16 + *y).max(0) / height).min(count - 1) + shift);
        }
        _ => {
            video.set_column_scroll(plane, |column| column as i16 + shift);
            *down = (0..20).map(|column| column + shift).collect();
        }
    }
}

#[test]
fn any_sequence_of_scroll_calls_leaves_both_planes_where_they_were_put() {
    for height in [224, 240] {
        let (mut console, machine) = pal_console();
        let (video, mut random) = (&mut console.video, fastrand::Rng::with_seed(5));
        video.set_resolution(320, height).unwrap();
        let mut planes = [Plane::A, Plane::B]
            .map(|plane| (plane, Expected { position: (0, 0), across: vec![0; 240], down: vec![0; 20] }));
        for frame in 0..400 {
            for _ in 0..random.u8(..4) {
                let (plane, expected) = &mut planes[random.usize(..2)];
                scroll_at_random(video, *plane, expected, &mut random);
            }
            video.commit();
            for (plane, Expected { across, down, .. }) in &planes {
                for line in 0..height {
                    let x = line % 20 * 16;
                    let wanted = (x as i16 + across[usize::from(line)], line as i16 + down[usize::from(line % 20)]);
                    let wanted = (wanted.0 as u16 % 512, wanted.1 as u16 % 256);
                    assert_eq!(
                        machine.plane_position(*plane, x, line),
                        wanted,
                        "{plane:?}, line {line}, frame {frame}"
                    );
                }
            }
        }
    }
}

#[test]
fn a_maps_bands_and_lines_show_its_cells_and_stay_inside_it() {
    let (mut console, machine) = console();
    let (video, mut random) = (&mut console.video, fastrand::Rng::with_seed(2));
    let mut map = video.load_map(&WORLD).unwrap();
    let (last_x, mut x, mut y) = (WORLD.width as i16 - 320, 0i16, 0);
    for tick in 0..300 {
        x = if tick % 100 == 50 {
            last_x - 30
        } else if tick % 100 == 0 {
            20
        } else {
            x + random.i16(-12..=12)
        };
        y = (y + random.i16(-5..=6)).max(0);
        let is_by_line = tick >= 150;
        let place = |line: i16| if is_by_line { x + line % 9 - 4 } else { x / (1 + ((y + line) / 48).min(3)) };
        assert!(if is_by_line {
            map.scroll_lines(video, 0, y, |line| place(line as i16))
        } else {
            map.scroll_bands(video, 0, y, &[1, 2, 3, 4].map(|depth| Band::new(48, x / depth)))
        });
        video.commit();
        for line in 0..224 {
            for right in [0, 160, 319] {
                let (column, row) = machine.plane_position(Plane::A, right, line);
                let wanted = (place(line as i16).clamp(0, last_x) as u16 + right, y as u16 + line);
                assert_eq!((column, row), (wanted.0 % 512, wanted.1 % 256), "line {line} at {tick}");
                let cell = machine.cell(Plane::A, column / 8, row / 8);
                assert_eq!(Some(cell), map.cell(0, wanted.0 / 8, wanted.1 / 8), "line {line} at {tick}");
            }
        }
    }
}

#[test]
fn an_effect_holds_time_in_the_vblank_until_it_ends() {
    let (mut console, _) = console();
    let video = &mut console.video;
    let used = |video: &mut Video| {
        (0..3).for_each(|_| video.commit());
        video.report().dma_used
    };
    let idle = used(video);
    video.set_raster_changes(&[Change::color(10, 1, Color::WHITE)]);
    assert!(used(video) > idle);
    video.clear_raster();
    video.set_raster(8, |_| {});
    assert!(used(video) > idle);
    video.clear_raster();
    assert_eq!(used(video), idle);
}

#[test]
#[should_panic = "every 16 or more lines"]
fn a_frequent_handler_beside_a_table_is_refused() {
    let (mut console, _) = console();
    console.video.set_line_colors(0, 0, &[Color::WHITE; 9]);
    console.video.set_raster(15, |_| {});
    console.video.commit();
}

#[test]
fn ranges_of_colours_fade_by_their_own_clocks() {
    let (mut console, machine) = console();
    let video = &mut console.video;
    video.set_colors(0, &[Color::WHITE; 64]);
    video.fade_out(Color::BLACK, 8);
    video.fade_in_range(48..64, 0);
    video.fade_out_range(5..8, Color::new(7, 0, 0), 4);
    (0..4).for_each(|_| video.commit());
    let grey = Color::new(4, 4, 4);
    assert_eq!(
        [4, 5, 7, 8, 47, 48].map(|index| machine.color(index)),
        [grey, Color::new(7, 0, 0), Color::new(7, 0, 0), grey, grey, Color::WHITE]
    );
    video.fade_in(2);
    (0..2).for_each(|_| video.commit());
    assert!(!video.is_fading() && (0..64).all(|index| machine.color(index) == Color::WHITE));
}
