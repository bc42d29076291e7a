//! Random drawing, which the host repeats.

use megadrive::formats::Tile;
use megadrive::math::{Point, Rect, Rng};
use megadrive::video::Canvas;

/// Reports a digest of the pixels after every 25 shapes.
pub fn run(report: &mut dyn FnMut(u32)) {
    let (mut rng, mut canvas) = (Rng::new(1), Canvas::<5, 3>::new());
    for _ in 0..12 {
        for _ in 0..25 {
            let reach = [4, 4, 30, 32_000][usize::from(rng.below(4))];
            let [a, b, c] =
                [(); 3].map(|()| Point::new(rng.between(-reach, 40 + reach), rng.between(-reach, 24 + reach)));
            let (rect, entry) = (Rect::new(a.x, a.y, rng.between(0, 40), rng.between(0, 24)), rng.below(16) as u8);
            match rng.below(12) {
                0 => canvas.set_clip((entry < 5).then_some(rect)),
                1 if entry < 4 => canvas.clear(entry / 2),
                1 | 2 => canvas.set_pixel(a, entry),
                3 => canvas.fill_rect(rect, entry),
                4 | 5 => canvas.blit_tile(&Tile([(); 32].map(|()| (rng.next_u16() & rng.next_u16()) as u8)), a),
                6..9 => canvas.line(a, b, entry),
                _ => canvas.fill_polygon(&[a, b, c], entry),
            }
        }
        let pixels = (0..24).flat_map(|y| (0..40).map(move |x| Point::new(x, y))).filter_map(|at| canvas.pixel(at));
        report(pixels.fold(0, |digest: u32, entry| digest.rotate_left(5).wrapping_add(entry.into())));
    }
}
