//! The canvas against a plain rasteriser, and its way to the screen.

use console_tests::Rasteriser;
use examples::assets::images::{FRAME, NIGHT};
use fastrand::Rng;
use megadrive::formats::Tile;
use megadrive::math::{Point, Rect};
use megadrive::testing::{Machine, console};
use megadrive::video::{Canvas, Color, Error, Plane};

/// Mostly on or near a canvas of this size, and sometimes anywhere at all.
fn any_point(random: &mut Rng, width: i16, height: i16) -> Point {
    match random.u8(..12) {
        0 => Point::new(random.i16(..), random.i16(..)),
        1 => Point::new([i16::MIN, i16::MAX, 0, width][random.usize(..4)], [i16::MIN, i16::MAX, 0][random.usize(..3)]),
        2..5 => Point::new(random.i16(-width..2 * width), random.i16(-height..2 * height)),
        _ => Point::new(random.i16(0..width), random.i16(0..height)),
    }
}

/// Does one random thing to both.
fn draw_any<const C: usize, const R: usize>(random: &mut Rng, canvas: &mut Canvas<C, R>, plain: &mut Rasteriser) {
    let (width, height) = (Canvas::<C, R>::WIDTH, Canvas::<C, R>::HEIGHT);
    let ([a, b, c], entry) = ([(); 3].map(|()| any_point(random, width, height)), random.u8(..16));
    let rect = Rect::new(a.x, a.y, random.i16(0..=width), random.i16(0..=height));
    match random.u8(..16) {
        0 => {
            let entry = entry % 2 * 5;
            canvas.clear(entry);
            plain.clear(entry);
        }
        1 | 2 => {
            plain.clip = (entry < 5).then_some(rect);
            canvas.set_clip(plain.clip);
        }
        3 => {
            canvas.set_pixel(a, entry);
            plain.set(a.x.into(), a.y.into(), entry);
        }
        4 => {
            canvas.fill_rect(rect, entry);
            plain.rect(rect, entry);
        }
        5 | 6 => {
            let tile = Tile(std::array::from_fn(|_| random.u8(..) & random.u8(..)));
            canvas.blit_tile(&tile, a);
            for (x, y) in (0..64).map(|index| (index % 8, index / 8)).filter(|&(x, y)| tile.pixel(x, y) != 0) {
                plain.set(i64::from(a.x) + x as i64, i64::from(a.y) + y as i64, tile.pixel(x, y));
            }
        }
        7..11 => {
            canvas.line(a, b, entry);
            plain.line(b, a, entry);
        }
        _ => {
            // Going down one side and up the other, it crosses each row once.
            let mut corners: Vec<_> = [a, b, c].into_iter().take(random.usize(..8)).collect();
            corners.extend((0..random.usize(..4)).map(|_| any_point(random, width, height)));
            corners.sort_by_key(|corner| corner.y);
            let (mut outline, up): (Vec<_>, Vec<_>) = corners.iter().partition(|_| random.bool());
            outline.extend(up.iter().rev());
            canvas.fill_polygon(&outline, entry);
            plain.polygon(&outline, entry);
        }
    }
}

fn pixels_of<const C: usize, const R: usize>(canvas: &Canvas<C, R>) -> Vec<Vec<u8>> {
    let row = |y| (0..Canvas::<C, R>::WIDTH).map(|x| canvas.pixel(Point::new(x, y)).unwrap()).collect();
    (0..Canvas::<C, R>::HEIGHT).map(row).collect()
}

/// What plane B shows in so many cells from (0, 2).
fn shown(machine: &Machine, columns: u16, rows: u16) -> Vec<Vec<u8>> {
    let mut pixels = vec![Vec::new(); usize::from(rows) * 8];
    for (row, column) in (0..rows).flat_map(|row| (0..columns).map(move |column| (row, column))) {
        let cell = machine.cell(Plane::B, column, row + 2);
        let (tile, (flip_x, flip_y)) = (machine.tile(cell.tile()), cell.flip());
        for y in 0..8 {
            let pixel = |x: usize| tile.pixel(if flip_x { 7 - x } else { x }, if flip_y { 7 - y } else { y });
            pixels[usize::from(row) * 8 + y].extend((0..8).map(pixel));
        }
    }
    pixels
}

#[test]
fn every_shape_has_the_pixels_of_its_definition_however_it_is_clipped() {
    let (mut random, mut canvas, mut plain) = (Rng::with_seed(1), Canvas::<5, 3>::new(), Rasteriser::new(40, 24));
    for step in 0..4000 {
        draw_any(&mut random, &mut canvas, &mut plain);
        assert_eq!(pixels_of(&canvas), plain.pixels, "after step {step}");
    }
    assert_eq!([(-1, 0), (0, -1), (40, 0), (0, 24)].map(|(x, y)| canvas.pixel(Point::new(x, y))), [None; 4]);
}

#[test]
fn a_blit_has_the_pixels_that_the_image_has_on_a_plane() {
    let (mut console, machine) = console();
    let image = console.video.load_image(&FRAME).unwrap();
    console.video.draw_image(Plane::B, 0, 2, &image);
    let art = shown(&machine, FRAME.columns, FRAME.rows);
    assert!((0..FRAME.columns).any(|column| machine.cell(Plane::B, column, 2).flip().0), "no tile is flipped");

    for at in [(0, 0), (3, 5), (-13, -9), (30, 17), (i16::MAX, i16::MIN)].map(|(x, y)| Point::new(x, y)) {
        let (mut canvas, mut plain) = (Canvas::<5, 3>::new(), Rasteriser::new(40, 24));
        canvas.clear(9);
        plain.clear(9);
        canvas.blit(&FRAME, at);
        for (y, row) in (i64::from(at.y)..).zip(&art) {
            (i64::from(at.x)..)
                .zip(row)
                .filter(|&(_, &entry)| entry != 0)
                .for_each(|(x, &entry)| plain.set(x, y, entry));
        }
        assert_eq!(pixels_of(&canvas), plain.pixels, "at {at:?}");
    }
}

#[test]
#[should_panic = "remove its `compression`"]
fn a_compressed_image_is_refused() {
    Canvas::<1, 1>::new().blit(&NIGHT, Point::ZERO);
}

#[test]
fn a_picture_appears_whole_at_the_commit_and_not_before() {
    let (mut console, machine) = console();
    let video = &mut console.video;
    let (mut random, mut canvas, mut plain) = (Rng::with_seed(2), Canvas::<32, 20>::new(), Rasteriser::new(256, 160));
    let mut view = video.show_canvas(&canvas, Plane::B, 0, 2, 3).unwrap();
    let mut vblanks = [0; 8];
    for round in 0..60 {
        let before = plain.pixels.clone();
        (0..random.u8(..4)).for_each(|_| draw_any(&mut random, &mut canvas, &mut plain));
        let start = video.frames_shown();
        if round % 20 == 19 {
            video.blank();
        }
        view.present(video, &mut canvas);
        assert!(round % 20 == 19 || shown(&machine, 32, 20) == before, "part of picture {round} shows early");
        video.commit();
        assert!(shown(&machine, 32, 20) == plain.pixels, "picture {round} is wrong");
        assert!(machine.dma_bytes() <= usize::from(video.report().dma_budget));
        assert_eq!(machine.cell(Plane::B, 31, 21).palette(), 3);
        vblanks[(video.frames_shown() - start) as usize] += 1;
    }
    assert!(vblanks[1..=4].iter().all(|&count| count > 0), "not every path was taken: {vblanks:?}");
}

#[test]
fn a_picture_arrives_even_if_other_work_leaves_no_room_for_its_cells() {
    let (mut console, machine) = console();
    let video = &mut console.video;
    video.set_resolution(256, 224).unwrap();
    let mut canvas = Canvas::<32, 22>::new();
    let mut view = video.show_canvas(&canvas, Plane::B, 0, 2, 0).unwrap();
    video.set_line_scroll(Plane::A, |line| line as i16);
    video.set_line_scroll(Plane::B, |line| line as i16);
    video.set_water_line(100, 0, &[Color::WHITE; 64]);
    video.commit();
    canvas.clear(7);
    view.present(video, &mut canvas);
    video.commit();
    assert!(shown(&machine, 32, 22) == pixels_of(&canvas));
}

#[test]
fn a_canvas_that_does_not_fit_is_refused() {
    let (mut console, _) = console();
    let (video, small) = (&mut console.video, Canvas::<4, 4>::new());
    assert!(matches!(video.show_canvas(&Canvas::<40, 28>::new(), Plane::A, 0, 0, 0), Err(Error::OutOfTiles { .. })));
    assert!(matches!(video.show_canvas(&small, Plane::A, 61, 0, 0), Err(Error::CanvasPlace)));
    assert!(matches!(video.show_canvas(&small, Plane::A, 0, u16::MAX, 0), Err(Error::CanvasPlace)));
    video.set_plane_size(128, 32).unwrap();
    assert!(matches!(video.show_canvas(&small, Plane::A, 0, 0, 0), Err(Error::CanvasPlace)));
}
