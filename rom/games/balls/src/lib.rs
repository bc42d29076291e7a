//! The rules of the game. They touch no hardware, so `cargo test` runs them on the host.
#![no_std]

use assets::sprites::{self, BALL_8, BALL_12, BALL_16, BALL_24, BALL_32, BOX_8, BOX_16, BOX_24};
use megadrive::formats::SpriteSheet;
use megadrive::math::{Body, Bounds, Fix32, Point, Rect, Response, Rng, Shape, Space, Vec2};

megadrive::include_assets!();

/// The console has time for this many in every frame.
pub const MOST_BODIES: usize = 80;

/// The kinds of body.
pub static SHEETS: [&SpriteSheet; 8] = [&BALL_8, &BALL_12, &BALL_16, &BALL_24, &BALL_32, &BOX_8, &BOX_16, &BOX_24];

/// The kinds in the order in which they are added. Small ones come most often, so that all fit on the table.
const ORDER: [u8; 24] = [1, 6, 0, 3, 2, 5, 1, 0, 4, 1, 5, 0, 7, 1, 0, 2, 5, 1, 0, 5, 1, 0, 0, 0];

/// With this many on the table, only the smallest ball and box are added.
const CROWDED: usize = 64;
const SMALLEST: [u8; 2] = [0, 5];

/// The walls of the world.
pub const TABLE: Bounds = Bounds::new(Rect::new(8, 24, 304, 176));

/// The walls that bodies can own instead: a quarter of the table for each colour.
pub const PENS: [Bounds; 4] = [
    Bounds::new(Rect::new(8, 24, 150, 86)),
    Bounds::new(Rect::new(162, 24, 150, 86)),
    Bounds::new(Rect::new(8, 114, 150, 86)),
    Bounds::new(Rect::new(162, 114, 150, 86)),
];

/// Each sheet has a frame for each of the four colours, and then a red one.
pub const FRAMES: u8 = 5;
const RED: u8 = 4;

/// What the game keeps with each body.
#[derive(Clone, Copy, Debug)]
pub struct Look {
    /// The picture to show, counting through all the frames of [`SHEETS`].
    pub picture: u8,
    /// Its picture while it overlaps no other body.
    usual: u8,
    red: u8,
    /// Its place among the bodies.
    index: u8,
}

impl Look {
    fn new(index: u8, kind: u8, color: u8) -> Self {
        let usual = kind * FRAMES + color;
        Self { picture: usual, usual, red: kind * FRAMES + RED, index }
    }

    /// Whether it overlaps another body.
    pub fn is_red(&self) -> bool {
        self.picture == self.red
    }
}

/// The whole game.
#[derive(Debug)]
pub struct Table {
    space: Space<MOST_BODIES, Look>,
    rng: Rng,
    /// Pixels a frame, for the slowest body. The fastest goes three times as far.
    speed: Fix32,
    bounce: Response,
    penned: bool,
    /// The next body whose walls may have to change.
    turn: usize,
    /// How many bodies there should be. A new one may have to wait for a free place.
    wanted: usize,
    /// The indices of the bodies that the last step turned red, and how many there are.
    reds: ([u8; MOST_BODIES], usize),
}

impl Table {
    /// An empty table. It is `const`, so that `in_place!` can keep it off the stack.
    pub const fn new(seed: u32) -> Self {
        let space = Space::new(Some(TABLE));
        Self {
            space,
            rng: Rng::new(seed),
            speed: Fix32::ZERO,
            bounce: Response::Reflect,
            penned: false,
            turn: 0,
            wanted: 0,
            reds: ([0; MOST_BODIES], 0),
        }
    }

    /// Puts the first bodies on the table. At 50 frames a second, each must go further in a frame.
    pub fn start(&mut self, count: usize, is_pal: bool) {
        self.speed = if is_pal { const { Fix32::lit("0.48") } } else { const { Fix32::lit("0.4") } };
        while self.bodies().len() < count {
            // This searches until it finds a place, which is fine while the screen is still dark.
            let place = self.space.free_place(&self.next_shape(), &TABLE, &mut self.rng).expect("there is room");
            self.spawn(place);
        }
        self.wanted = count;
    }

    /// Asks for one more body, unless the table is full.
    pub fn add(&mut self) -> bool {
        let has_room = self.wanted < MOST_BODIES;
        self.wanted += usize::from(has_room);
        has_room
    }

    /// Takes the newest body away, if there is one.
    pub fn remove(&mut self) -> bool {
        self.wanted = self.bodies().len().saturating_sub(1);
        self.space.remove(self.wanted).is_some()
    }

    /// Switches between reflecting off the other body's surface, and the simple bounce by the regions of a box.
    pub fn switch_bounce(&mut self) {
        self.bounce = if self.reflects() { Response::Regions } else { Response::Reflect };
    }

    /// Has each body take the walls of the quarter that it is in, or give them up again.
    pub fn switch_bounds(&mut self) {
        (self.penned, self.turn) = (!self.penned, 0);
    }

    /// Plays one frame, and says whether any bodies met.
    pub fn step(&mut self) -> bool {
        // Walls change for one body a frame. Changing all at once would be too much work for one.
        if let Some(body) = self.space.bodies_mut().get_mut(self.turn) {
            if self.penned {
                pen(body)
            } else {
                body.set_bounds(None)
            }
            self.turn += 1;
        }

        let (reds, count) = &mut self.reds;
        for &index in &reds[..core::mem::take(count)] {
            if let Some(body) = self.space.bodies_mut().get_mut(usize::from(index)) {
                body.data.picture = body.data.usual;
            }
        }
        self.space.step(self.bounce, |a, b, _contact| {
            for look in [&mut a.data, &mut b.data] {
                if !look.is_red() {
                    (look.picture, reds[*count]) = (look.red, look.index);
                    *count += 1;
                }
            }
        });
        let met = *count > 0;

        // A search could outlast the frame, so try just one place in each.
        if self.bodies().len() < self.wanted
            && let Some(place) = TABLE.random_place(&self.next_shape().bounding_box(), &mut self.rng)
        {
            self.spawn(place);
        }
        met
    }

    /// The bodies, oldest first.
    pub fn bodies(&self) -> &[Body<Look>] {
        self.space.bodies()
    }

    /// Whether bodies bounce by reflection, and not by regions.
    pub fn reflects(&self) -> bool {
        self.bounce == Response::Reflect
    }

    /// Whether each body has its own walls.
    pub fn is_penned(&self) -> bool {
        self.penned
    }

    fn next_kind(&self) -> u8 {
        match self.bodies().len() {
            count @ ..CROWDED => ORDER[count % ORDER.len()],
            count => SMALLEST[count % SMALLEST.len()],
        }
    }

    /// The packer has fitted a collider to each picture. It is each sheet's only one, so one name does for all.
    fn next_shape(&self) -> Shape<'static> {
        let collider = SHEETS[usize::from(self.next_kind())].frames[0].collider(sprites::ball_8::colliders::BODY);
        collider.and_then(|shape| Shape::piece(&shape, 0)).unwrap()
    }

    fn spawn(&mut self, place: Point) {
        let look = Look::new(self.bodies().len() as u8, self.next_kind(), self.rng.below(4) as u8);
        let mut body = Body::new(self.next_shape(), place, look);
        body.velocity = Vec2::from_angle(self.rng.angle(), self.rng.between(self.speed, 3 * self.speed));
        if self.penned {
            pen(&mut body);
        }
        // This is refused on top of another body, or across the fence. The next frame then tries elsewhere.
        _ = self.space.spawn(body);
    }
}

/// Gives a body the walls and the colour of the quarter that its middle is in.
fn pen(body: &mut Body<Look>) {
    let (place, middle) = (body.bounding_box().center(), TABLE.area().center());
    let color = u8::from(place.x >= middle.x) + 2 * u8::from(place.y >= middle.y);
    body.data = Look::new(body.data.index, body.data.usual / FRAMES, color);
    body.set_bounds(Some(PENS[usize::from(color)]));
}

#[cfg(test)]
mod tests {
    use megadrive::math::Collide;

    use super::*;

    #[test]
    fn bodies_appear_only_in_free_places_until_the_table_is_full() {
        let mut table = Table::new(1);
        table.start(1, false);
        for _ in 0..600 {
            let before = table.bodies().len();
            table.add();
            table.step();
            let (old, new) = table.bodies().split_at(before);
            assert!(new.iter().all(|new| old.iter().all(|old| !old.collider().hits(&new.collider()))));
        }
        assert_eq!(table.bodies().len(), MOST_BODIES);
        assert_eq!((0..100).filter(|_| table.remove()).count(), MOST_BODIES);
        assert!(table.bodies().is_empty());
    }

    #[test]
    fn no_body_is_ever_seen_outside_its_bounds() {
        let mut table = Table::new(2);
        table.start(60, false);
        for frame in 1..1000 {
            match frame % 200 {
                0 => table.switch_bounds(),
                70 | 140 => table.switch_bounce(),
                _ => {}
            }
            table.step();
            for body in table.bodies() {
                assert!(body.bounds().unwrap_or(TABLE).holds(&body.bounding_box()), "{body:?}");
                if frame % 200 > 60 {
                    assert_eq!(body.bounds(), table.is_penned().then(|| PENS[usize::from(body.data.usual % FRAMES)]));
                }
            }
        }
    }

    #[test]
    fn a_body_is_red_only_beside_another() {
        let (mut table, mut reds) = (Table::new(3), 0);
        table.start(12, false);
        for _ in 0..1000 {
            table.step();
            let red = || table.bodies().iter().filter(|body| body.data.is_red());
            for body in red() {
                // They have been pushed apart by now.
                let near = |other: &&Body<Look>| (other.pixel() - body.pixel()).is_within(48);
                assert!(red().filter(near).count() >= 2);
                reds += 1;
            }
        }
        assert!((50..2000).contains(&reds), "{reds}");
    }
}
