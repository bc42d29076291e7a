//! The canvas: the example `cube` against a plain rasteriser, and random shapes against the host.

#[path = "../../roms/src/bin/cases/canvas.rs"]
mod program;

use console_tests::{Art, Canvas, Rasteriser, case, example};
use mega_emulator::{GenesisPlusGx, PowerOn, button};
use megadrive::math::{Angle, Point, Projection, Rotation, Vec3};

use crate::BLACK;

/// The screen after so many steps of the spin.
fn cube(steps: i16, distance: i16, is_solid: bool) -> Canvas {
    let turn = |degrees, speed: i16| Angle::from_degrees(degrees) + Angle::from_steps(speed * steps);
    let rotation = Rotation::about_y(turn(40, 5)).then(&Rotation::about_x(turn(30, 3)));
    let place = |[x, y, z]: [i16; 3]| rotation.apply(Vec3::new(x * 1000, y * 1000, z * 1000));
    let projection = Projection::new(Point::new(128, 80), 240);
    let pixel = |corner| projection.project(place(corner) + Vec3::new(0, 0, distance)).unwrap();

    let mut plain = Rasteriser::new(256, 160);
    for (axis, side) in (0..3).flat_map(|axis| [(axis, -1), (axis, 1)]) {
        let corners = [[-1, -side], [1, -side], [1, side], [-1, side]].map(|[u, v]| {
            let mut corner = [side, u, v];
            corner.rotate_right(axis);
            corner
        });
        let outline = corners.map(pixel);
        let edges = (0..4).map(|index| (outline[index], outline[(index + 1) % 4]));
        if !is_solid {
            edges.for_each(|(from, to)| plain.line(from, to, 7));
        } else if (outline[1] - outline[0]).cross(outline[2] - outline[0]) < 0 {
            let light = (place(corners[0]) + place(corners[2])).dot(Vec3::new(-50, -80, -160)) >> 16;
            plain.polygon(&outline, (2 + light).clamp(1, 7) as u8);
        }
    }
    let shade = |x: i32, y: i32| Some(plain.pixels[y as usize][x as usize]).filter(|&entry| entry != 0);
    let art = Art::from_fn(256, 160, |x, y| shade(x, y).map(|level| [level, level / 2, 1]));
    Canvas::sized(256, 224, BLACK).draw(&art, 0, 32)
}

#[test]
fn every_frame_shows_one_whole_cube_in_turn() {
    let rom = example("cube");
    // The near cube is clipped on all sides, and takes several vblanks to send.
    for (distance, is_solid) in [(7000, true), (7000, false), (2000, true), (2000, false)] {
        let mut console = GenesisPlusGx::new(&rom.0, PowerOn::default()).unwrap();
        let nearer = if distance == 2000 { button::DOWN } else { 0 };
        console.hold(0, button::A | nearer | if is_solid { 0 } else { button::START });
        console.run(if distance == 2000 { 400 } else { 60 });
        console.hold(0, 0);

        // The first picture is drawn before the pad has been read.
        let mut steps = 1;
        let mut choices = [cube(1, distance, is_solid), cube(2, distance, is_solid)];
        for _ in 0..30 {
            console.run(1);
            if !choices[0].matches(&console.picture()) {
                choices[1].check(&console.picture());
                steps += 1;
                choices.swap(0, 1);
                choices[1] = cube(steps + 1, distance, is_solid);
            }
        }
        assert!(steps > 2, "the cube stands still");
    }
}

#[test]
fn the_console_draws_the_hosts_pixels() {
    let mut expected = Vec::new();
    program::run(&mut |digest| expected.push(digest.to_string()));
    expected.push("done".into());
    assert_eq!(case("canvas").log(300), expected);
}
