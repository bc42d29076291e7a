//! A cube that spins on a canvas of 256x160 pixels. Start switches between faces and edges, up and down move it, and A
//! holds it still.
#![no_std]
#![no_main]

use megadrive::input::Buttons;
use megadrive::math::{Angle, Point, Projection, Rotation, Vec3, is_clockwise};
use megadrive::video::{Canvas, Color, Plane};

const HALF: i16 = 1000;
/// Bits 0, 1 and 2 of a corner's number choose its side in x, y and z.
const CORNERS: [Vec3; 8] = {
    const fn side(corner: usize, bit: usize) -> i16 {
        if corner & bit == 0 { -HALF } else { HALF }
    }
    let (mut corners, mut corner) = ([Vec3::new(0, 0, 0); 8], 0);
    while corner < 8 {
        corners[corner] = Vec3::new(side(corner, 1), side(corner, 2), side(corner, 4));
        corner += 1;
    }
    corners
};
/// Clockwise, as seen from outside.
const FACES: [[usize; 4]; 6] = [[0, 1, 3, 2], [5, 4, 6, 7], [4, 0, 2, 6], [1, 5, 7, 3], [4, 5, 1, 0], [2, 3, 7, 6]];
const EDGES: [[usize; 2]; 12] =
    [[0, 1], [2, 3], [4, 5], [6, 7], [0, 2], [1, 3], [4, 6], [5, 7], [0, 4], [1, 5], [2, 6], [3, 7]];

const PROJECTION: Projection = Projection::new(Point::new(128, 80), 240);
/// Entries 1 to 7 of the canvas's palette line.
const SHADES: [Color; 7] = {
    let (mut shades, mut level) = ([Color::BLACK; 7], 1);
    while level <= 7 {
        shades[level as usize - 1] = Color::new(level, level / 2, 1);
        level += 1;
    }
    shades
};

#[megadrive::entry]
fn main(console: megadrive::Console) -> ! {
    let megadrive::Console { mut video, input, .. } = console;
    video.set_resolution(256, 224).unwrap();
    video.set_colors(17, &SHADES);
    let canvas = megadrive::in_place!(Canvas<32, 20> = Canvas::new());
    let mut view = video.show_canvas(canvas, Plane::A, 0, 4, 1).unwrap();

    let (mut pitch, mut yaw) = (Angle::from_degrees(30), Angle::from_degrees(40));
    let (mut distance, mut is_solid) = (7000, true);
    loop {
        let pad = input.pad(0);
        is_solid ^= pad.pressed(Buttons::START);
        distance = (distance - 100 * pad.y()).clamp(2000, 20_000);
        if !pad.held(Buttons::A) {
            pitch += Angle::from_steps(3);
            yaw += Angle::from_steps(5);
        }

        let rotation = Rotation::about_y(yaw).then(&Rotation::about_x(pitch));
        let turned = CORNERS.map(|corner| rotation.apply(corner));
        let pixels = turned.map(|corner| PROJECTION.project(corner + Vec3::new(0, 0, distance)).unwrap());

        canvas.clear(0);
        if is_solid {
            for [a, b, c, d] in FACES {
                if is_clockwise(pixels[a], pixels[b], pixels[c]) {
                    // Opposite corners add up to the face's normal. The light comes from the viewer, above and left.
                    let light = (turned[a] + turned[c]).dot(Vec3::new(-50, -80, -160)) >> 16;
                    canvas.fill_polygon(&[pixels[a], pixels[b], pixels[c], pixels[d]], (2 + light).clamp(1, 7) as u8);
                }
            }
        } else {
            EDGES.iter().for_each(|&[from, to]| canvas.line(pixels[from], pixels[to], 7));
        }
        view.present(&mut video, canvas);
        video.commit();
    }
}
