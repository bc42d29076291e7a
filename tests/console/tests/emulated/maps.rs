use console_tests::{Art, Canvas, case, example, repository};
use mega_emulator::button::{A, B, C, DOWN, LEFT, RIGHT, START, UP};
use mega_emulator::{PowerOn, Region};

use crate::{BLACK, steer};

fn view(world: &Art, (x, y): (i32, i32)) -> Canvas {
    Canvas::new(BLACK).draw(world, -x, -y)
}

#[test]
fn every_frame_of_a_scroll_is_a_crop_of_the_picture() {
    let (world, mut console) = (Art::load("examples/world.png"), example("map").boot());
    let mut camera = (1000, 600);
    let legs = [
        (LEFT | UP, 1, 20),
        (RIGHT | UP, 1, 11),
        (LEFT | DOWN, 1, 11),
        (LEFT | UP | A, 8, 30),
        (RIGHT | DOWN | A, 8, 5),
        (RIGHT | UP | B, 16, 6),
        (LEFT | DOWN | C, 17, 9),
        (LEFT | UP | A, 8, 95),
    ];
    for (buttons, speed, frames) in legs {
        console.hold(0, buttons);
        let step = |less, more| (i32::from(buttons & more != 0) - i32::from(buttons & less != 0)) * speed;
        for _ in 0..frames {
            // What the game makes of this frame's pad shows in the next.
            console.run(1);
            view(&world, camera).check(&console.picture());
            camera = ((camera.0 + step(LEFT, RIGHT)).max(0), (camera.1 + step(UP, DOWN)).max(0));
        }
    }
    assert_eq!(camera, (0, 0));

    for (buttons, target) in [(RIGHT | DOWN, (700, 700)), (RIGHT | DOWN, (1400, 1056)), (LEFT, (700, 1056))] {
        console.hold(0, buttons | START);
        let shown = [(); 8].map(|()| {
            console.run(1);
            console.hold(0, 0);
            Canvas::check_any([view(&world, camera), view(&world, target)], &console.picture())
        });
        assert!(shown.is_sorted() && shown[7] == 1, "{shown:?}");
        camera = target;
    }
}

#[test]
fn maps_and_sprites_work_at_every_resolution_and_plane_size() {
    let (world, coin) = (Art::load("examples/world.png"), Art::load("examples/coin.png").frame(16, 16, 0));
    let rom = example("screens");
    for (region, tall) in [(Region::Americas, 224), (Region::Europe, 240)] {
        let console = &mut rom.boot_with(PowerOn { region, ..PowerOn::default() });
        let mut camera = (500, 300);
        for (width, height) in [(320, 224), (256, 224), (320, tall), (256, tall)] {
            steer(console, A, 1);
            console.run(4);
            for (buttons, frames, step) in [(0, 1, 0), (RIGHT | DOWN, 70, 5), (LEFT | UP, 63, -5)] {
                camera = (camera.0 + step * frames, camera.1 + step * frames);
                Canvas::sized(width, height, BLACK)
                    .draw(&world, -camera.0, -camera.1)
                    .draw(&coin, width - 12, height - 12)
                    .check(&steer(console, buttons, frames as u32));
            }
        }
    }
}

/// The pond at each step of its water, from the map's own text.
fn pond(camera: i32, puddle: bool) -> [Canvas; 3] {
    const WATER: i32 = 7;
    let (text, terrain) =
        (std::fs::read_to_string(repository("assets/examples/pond.tmx")), Art::load("examples/terrain.png"));
    let text = text.unwrap();
    let rows = text.lines().filter(|line| line.starts_with(char::is_numeric));
    let mut tiles: Vec<i32> =
        rows.flat_map(|row| row.split_terminator(',')).map(|tile| tile.parse().unwrap()).collect();
    if puddle {
        tiles[3 * 40 + 1] = WATER;
    }
    [0, 1, 2].map(|step| {
        let layer = |first: i32| {
            Art::from_fn(640, 256, |x, y| {
                let tile = tiles[(first + y / 16 * 40 + x / 16) as usize];
                terrain.get((tile - 1 + if tile == WATER { step } else { 0 }) * 16 + x % 16, y % 16)
            })
        };
        Canvas::new(BLACK).draw(&layer(0), -camera, 0).draw(&layer(640), -camera / 2, 0)
    })
}

#[test]
fn a_tiled_map_animates_has_parallax_and_keeps_changes() {
    let console = &mut example("pond").boot();
    let steps = [(); 4].map(|()| Canvas::check_any(pond(0, false), &steer(console, 0, 11)));
    assert!(steps.windows(2).all(|pair| pair[1] == (pair[0] + 1) % 3), "{steps:?}");
    Canvas::check_any(pond(0, true), &steer(console, A, 1));
    Canvas::check_any(pond(320, true), &steer(console, RIGHT, 80));
    Canvas::check_any(pond(4, true), &steer(console, LEFT, 79));
}

#[test]
fn both_planes_jump_in_one_frame_and_ahead_of_the_beam() {
    let rom = case("two_plane_jump");
    let line: u16 = rom.log(90)[0].parse().unwrap();
    assert!((100..200).contains(&line), "the last row, which can show from line 217, was done on line {line}");

    let (mut console, places) = (rom.boot(), [7, 317].map(|camera| pond(camera, false)[0].clone()));
    let shown = [(); 12].map(|()| {
        console.run(1);
        Canvas::check_any(places.clone(), &console.picture())
    });
    assert!(shown.contains(&0) && shown.contains(&1));
}

#[test]
fn a_large_map_scrolls_by_line_row_and_column() {
    let (world, mut console) = (Art::load("examples/world.png"), example("bands").boot());
    let wave = |step: i32| (step % 16 - 8).abs();
    let shown = |kind: usize, (x, y): (i32, i32)| {
        let pixel = |right: i32, down: i32| match kind {
            0 => world.get(x + wave(down / 2) + right, y + down),
            1 => world.get(x / (1 + (y + down) / 32 % 3) + right, y + down),
            _ => world.get(x + right, y + wave((x + right) / 16) * 3 + down),
        };
        Canvas::new(BLACK).draw(&Art::from_fn(320, 224, pixel), 0, 0)
    };
    let mut camera = (800, 400);
    for kind in 0..3 {
        for (buttons, step) in [(RIGHT | DOWN, (16, 4)), (LEFT, (-16, 0))] {
            // The game may fall behind, but every picture is one of the places on its way.
            console.hold(0, buttons);
            let start = camera;
            for frame in 0..30 {
                console.hold(0, if frame < 24 { buttons } else { 0 });
                console.run(1);
                let next = (camera.0 + step.0, camera.1 + step.1);
                if Canvas::check_any([shown(kind, camera), shown(kind, next)], &console.picture()) == 1 {
                    camera = next;
                }
            }
            assert!((camera.0 - start.0).abs() >= 16 * 12, "it moved from {start:?} to {camera:?}");
        }
        steer(&mut console, A, 1);
        console.run(4);
    }
}

#[test]
fn scenes_replace_each_other_with_nothing_half_loaded_on_screen() {
    let ship = Art::load("examples/airship.png").frame(64, 48, 0);
    let night = Canvas::new(BLACK).draw(&Art::load("collision/night.png"), 0, 0).draw(&ship, 100, 60);
    let day = view(&Art::load("examples/world.png"), (333, 77)).draw(&ship, 100, 60);
    let mut console = example("scenes").boot();
    for (from, to) in [(&night, &day), (&day, &night), (&night, &day)] {
        from.check(&console.picture());
        console.hold(0, A);
        for _ in 0..20 {
            console.run(1);
            Canvas::check_any([Canvas::new(BLACK), to.clone()], &console.picture());
        }
        to.check(&steer(&mut console, 0, 1));
    }
}

#[test]
fn a_streamed_map_scrolls_animates_jumps_and_keeps_a_copy() {
    let (isles, terrain) = (Art::load("examples/isles.png"), Art::load("examples/terrain.png"));
    let mut console = example("isles").boot();
    let views = |(x, y): (i32, i32)| {
        let copy = Art::from_fn(16, 16, |right, down| isles.get(1568 + right, 640 + down));
        [6, 7, 8].map(|wave| {
            view(&isles, (x, y)).draw(&terrain.frame(16, 16, wave), 272 - x, 16 - y).draw(&copy, 16 - x, 16 - y)
        })
    };
    steer(&mut console, A, 1);
    let steps = [(); 2].map(|()| Canvas::check_any(views((0, 0)), &steer(&mut console, 0, 11)));
    assert_eq!(steps[1], (steps[0] + 1) % 3);

    let mut camera = (0, 0);
    for (buttons, frames) in [(RIGHT | DOWN, 40), (RIGHT, 9), (RIGHT | UP, 20), (LEFT | DOWN, 15), (LEFT | UP, 20)] {
        console.hold(0, buttons);
        let step = |less, more| (i32::from(buttons & more != 0) - i32::from(buttons & less != 0)) * 8;
        for _ in 0..frames {
            console.run(1);
            Canvas::check_any(views(camera), &console.picture());
            camera = (camera.0 + step(LEFT, RIGHT), camera.1 + step(UP, DOWN));
        }
    }
    for (buttons, target) in [(RIGHT | DOWN, (camera.0 + 700, 800)), (LEFT | UP, (camera.0, 100)), (LEFT | UP, (0, 0))]
    {
        steer(&mut console, buttons | START, 1);
        console.run(4);
        Canvas::check_any(views(target), &console.picture());
    }
}

#[test]
fn a_streamed_map_scrolls_in_bands_with_no_wrong_cell() {
    let (isles, mut console) = (Art::load("examples/isles.png"), case("streamed_bands").boot());
    let shown = |(x, y): (i32, i32)| {
        let pixel = |right: i32, down: i32| isles.get((x >> ((y + down) / 96 % 3)) + right, y + down);
        Canvas::new(BLACK).draw(&Art::from_fn(320, 224, pixel), 0, 0)
    };
    let mut camera = (800, 300);
    for (buttons, frames) in [(RIGHT, 20), (RIGHT | DOWN, 20), (LEFT | UP, 30), (LEFT | DOWN, 10)] {
        console.hold(0, buttons);
        let step = |less, more| (i32::from(buttons & more != 0) - i32::from(buttons & less != 0)) * 8;
        for _ in 0..frames {
            console.run(1);
            shown(camera).check(&console.picture());
            camera = (camera.0 + step(LEFT, RIGHT), camera.1 + step(UP, DOWN));
        }
    }
}

#[test]
fn a_map_repeats_whole_and_in_bands() {
    let (clouds, mut console) = (Art::load("examples/clouds.png"), example("endless").boot());
    let sky = |(x, y): (i32, i32), shift: fn(i32) -> i32| {
        let pixel = |right: i32, down: i32| {
            let y = (y + down).rem_euclid(120);
            clouds.get(((x >> shift(y)) + right).rem_euclid(200), y)
        };
        Canvas::new(BLACK).draw(&Art::from_fn(320, 224, pixel), 0, 0)
    };
    sky((-700, -700), |_| 0).check(&steer(&mut console, LEFT | UP, 100));
    sky((350, -700), |_| 0).check(&steer(&mut console, RIGHT, 150));
    for (buttons, frames) in [(A, 6), (A | RIGHT, 60), (A, 3)] {
        console.hold(0, buttons);
        console.run(frames);
    }
    sky((770, -700), |y| if y < 80 { 2 } else { 0 }).check(&console.picture());
}
