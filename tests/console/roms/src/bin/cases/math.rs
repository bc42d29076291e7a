//! Puts seeded operands of every size through `megadrive::math`, and reports a digest of each part's results. The test
//! compiles this file for the host as well, and compares.

use core::hash::{Hash, Hasher};

use megadrive::math::{
    Angle, Body, Bounds, BroadPhase, Circle, Collide, Coordinate, FastFix16, FastFix32, Fix16, Fix32, Point, Polygon,
    Quadtree, Rect, Response, Rng, Shape, Space, Sweep, Vec2,
};

/// A hasher that depends on neither byte order nor the size of `usize`.
struct Digest(u32);

impl Hasher for Digest {
    fn finish(&self) -> u64 {
        self.0.into()
    }

    fn write(&mut self, bytes: &[u8]) {
        bytes.iter().for_each(|&byte| self.write_u32(byte.into()));
    }

    #[inline(never)]
    fn write_u32(&mut self, value: u32) {
        self.0 = (self.0.rotate_left(5) ^ value).wrapping_add(self.0);
    }

    fn write_u16(&mut self, value: u16) {
        self.write_u32(value.into());
    }

    fn write_u64(&mut self, value: u64) {
        self.write_u32(value as u32);
        self.write_u32((value >> 32) as u32);
    }

    fn write_usize(&mut self, value: usize) {
        self.write_u32(value as u32);
    }
}

impl Digest {
    fn add(&mut self, value: impl Hash) {
        value.hash(self);
    }
}

#[inline(never)]
fn bits(rng: &mut Rng) -> i32 {
    match rng.below(16) {
        0 => i32::MIN >> rng.below(32),
        _ => rng.next_u32() as i32 >> rng.below(32),
    }
}

pub fn run(report: &mut dyn FnMut(&str, u32)) {
    type Part = fn(&mut Rng, &mut Digest);
    let parts: [(&str, u16, Part); 8] = [
        ("fix16", 1000, fix16),
        ("fix32", 1000, fix32),
        ("fastfix16", 300, fast_fix16),
        ("fastfix32", 300, fast_fix32),
        ("fix16 vectors", 200, |rng, digest| vectors(rng, digest, |bits| Fix16::from_bits(bits as i16))),
        ("fix32 vectors", 200, |rng, digest| vectors(rng, digest, Fix32::from_bits)),
        ("shapes", 1500, shapes),
        ("bodies", 1, bodies),
    ];
    for (name, turns, part) in parts {
        let (mut rng, mut digest) = (Rng::new(turns.into()), Digest(1));
        (0..turns).for_each(|_| part(&mut rng, &mut digest));
        report(name, digest.0);
    }
}

macro_rules! numbers {
    ($name:ident, $Fix:ident, $Bits:ident) => {
        fn $name(rng: &mut Rng, digest: &mut Digest) {
            let (a, b) = ($Fix::from_bits(bits(rng) as $Bits), $Fix::from_bits(bits(rng) as $Bits));
            digest.add((a.wrapping_mul(b), a.checked_mul(b), a.saturating_add(b), a.checked_sqrt(), a.round(), a.trunc()));
            if b != $Fix::ZERO {
                digest.add((a.wrapping_div(b), a.saturating_div(b), a.div_int(b.to_bits() & !1 | 2)));
            }
            let angle = rng.angle();
            digest.add(($Fix::sin(angle), $Fix::cos(angle), Angle::atan2(a, b), rng.between(a, b)));
            // On the console a constant and its literal take other code, which the host never runs.
            numbers!(@constants $Fix, a, digest, "0.5" "-0.25" "1.5" "-2.75" "0.9" "3" "-1" "4" "10" "0.015625");
        }
    };
    (@constants $Fix:ident, $a:ident, $digest:ident, $($text:literal)*) => {$(
        $digest.add(($a.wrapping_mul($Fix::lit($text)), $a.wrapping_div($Fix::lit($text))));
    )*};
}

numbers!(fix16, Fix16, i16);
numbers!(fix32, Fix32, i32);
numbers!(fast_fix16, FastFix16, i16);
numbers!(fast_fix32, FastFix32, i32);

fn vectors<T: Coordinate<Product: Hash> + Hash>(rng: &mut Rng, digest: &mut Digest, make: fn(i32) -> T) {
    let [a, b] = [(); 2].map(|()| Vec2::new(make(bits(rng)), make(bits(rng))));
    let angle = rng.angle();
    digest.add((a.dot(b), a.cross(b), a.length(), a.approx_length(), a.is_within(b.x), a.with_length(b.y)));
    digest.add((a.rotated(angle), a.reflected(angle.direction()), a.lerp(b, Fix32::sin(angle))));
}

fn shape<'a>(rng: &mut Rng, reach: i16, corners: &'a mut [Point; 3]) -> Shape<'a> {
    corners.fill_with(|| Point::new(rng.between(-reach, reach), rng.between(-reach, reach)));
    let [a, b, _] = *corners;
    let shape: Shape = match rng.below(4) {
        0 => a.into(),
        1 => a.bounding_box().union(&b.bounding_box()).into(),
        2 => Circle::new(a >> 1, b.x.abs() / 2).into(),
        _ => Polygon::new(corners).into(),
    };
    shape.flipped(rng.chance(1, 2), rng.chance(1, 2))
}

fn shapes(rng: &mut Rng, digest: &mut Digest) {
    let (reach, [first, second]) = (16_383 >> rng.below(13), &mut [[Point::ZERO; 3]; 2]);
    let (a, b) = (shape(rng, reach, first), shape(rng, reach, second));
    digest.add(a.hits(&b));
    if let Some(contact) = a.contact(&b) {
        digest.add((contact.normal(), contact.depth(), contact.push_out(), contact.slide(Point::new(300, -200))));
    }
}

fn bodies(rng: &mut Rng, digest: &mut Digest) {
    const ROOM: Bounds = Bounds::new(Rect::new(16_000, -90, 200, 150));
    let (mut space, mut boxes) = (Space::<30>::new(Some(ROOM)), [Rect::default(); 30]);
    for size in 0..30 {
        let shape = [Circle::new(Point::ZERO, size / 2).into(), Rect::new(0, 0, size + 9, 9).into()][size as usize % 2];
        let mut body = Body::new(shape, space.free_place(&shape, &ROOM, rng).unwrap(), ());
        body.velocity = Vec2::from_angle(rng.angle(), Fix32::from_int(if size == 0 { 900 } else { 2 }));
        space.spawn(body).unwrap();
    }
    let mut broad = (Sweep::<30>::new(), Quadtree::<30>::new());
    for step in 0..40 {
        space.step([Response::Reflect, Response::Regions, Response::Pass][step % 3], |_, _, _| {});
        for (body, rect) in space.bodies().iter().zip(&mut boxes) {
            digest.add((body.position(), body.velocity));
            *rect = body.bounding_box();
        }
        broad.0.pairs(&boxes, |a, b| digest.add((a, b))).unwrap();
        broad.1.pairs(&boxes, |a, b| digest.add((a, b))).unwrap();
    }
}
