//! The rules of the game. They touch no hardware, so `cargo test` runs them on the host.
#![no_std]

use assets::maps::night::{layers, objects};
use assets::sprites;
use megadrive::formats::{Collider, Object, SpriteSheet};
use megadrive::math::{Collide, Contact, Fix32, Point, Rect, Shape, Vec2};

megadrive::include_assets!();

/// The four kinds of shape, in the order of the chart on screen.
pub const KINDS: usize = 4;

fn kind(shape: &Shape) -> usize {
    match shape {
        Shape::Rect(_) => 0,
        Shape::Circle(_) => 1,
        Shape::Polygon(_) => 2,
        Shape::Point(_) => 3,
    }
}

/// A collider from `assets.toml`, measured from the top left corner of the sprite.
fn from_sheet(sheet: &SpriteSheet, collider: Collider) -> Shape<'static> {
    sheet.frames[0].collider(collider).and_then(|shape| Shape::piece(&shape, 0)).unwrap()
}

/// An object that was drawn in Tiled, where it lies on the map. A concave one comes in several convex pieces.
fn from_map(object: &'static Object) -> impl Iterator<Item = Shape<'static>> {
    Shape::pieces(&object.shape).map(|piece| piece.translated(object.position.x, object.position.y))
}

/// The top left corner of the ghost's picture.
pub fn ghost() -> Point {
    objects::GHOST.position
}

/// All that the robot can hit: the ghost's box, the round moon, the castle's polygons and the point of a star.
fn obstacles() -> impl Iterator<Item = Shape<'static>> {
    let ghost_box = from_sheet(&sprites::GHOST, sprites::ghost::colliders::BODY).translated(ghost().x, ghost().y);
    layers::SCENERY.objects.iter().flat_map(from_map).chain([ghost_box])
}

/// How the robot meets an obstacle.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Touch {
    /// The way out, and how far that is.
    pub contact: Contact,
    /// What their bounding boxes have in common.
    pub overlap: Rect,
}

/// The player.
#[derive(Debug)]
pub struct Robot {
    /// The top left corner of its picture.
    pub position: Vec2<Fix32>,
    /// Which kind of collider it uses.
    pub form: usize,
    /// Whether obstacles push it out.
    pub solid: bool,
    /// Its deepest touch in the last move.
    pub touch: Option<Touch>,
    /// For each of its forms, the kinds of shape that it has hit.
    pub chart: [[bool; KINDS]; KINDS],
    colliders: [Shape<'static>; KINDS],
}

impl Default for Robot {
    fn default() -> Self {
        let start = objects::ROBOT.position;
        // These two were drawn over the robot's starting place.
        let part = |object| from_map(object).next().unwrap().translated(-start.x, -start.y);
        let colliders = [
            from_sheet(&sprites::ROBOT, sprites::robot::colliders::BOX),
            from_sheet(&sprites::ROBOT, sprites::robot::colliders::CIRCLE),
            part(objects::HULL),
            part(objects::ANTENNA),
        ];
        Self { position: start.to_fix32(), form: 0, solid: false, touch: None, chart: Default::default(), colliders }
    }
}

impl Robot {
    /// Moves for one frame, and finds what it then touches.
    pub fn fly(&mut self, velocity: Vec2<Fix32>) {
        self.position += velocity;
        self.touch = None;
        for obstacle in obstacles() {
            let (pixel, own) = (self.position.floor(), &self.colliders[self.form]);
            let collider = own.translated(pixel.x, pixel.y);
            // For a plain yes or no, `collider.hits(&obstacle)` is quicker.
            let Some(contact) = collider.contact(&obstacle) else { continue };
            let overlap = collider.bounding_box().intersection(&obstacle.bounding_box()).unwrap();

            self.chart[self.form][kind(&obstacle)] = true;
            if self.touch.is_none_or(|deepest| contact.depth() > deepest.contact.depth()) {
                self.touch = Some(Touch { contact, overlap });
            }
            if self.solid {
                // This undoes only the part of the move that led inwards, so the robot slides along.
                self.position += contact.push_out();
            }
        }
        self.stay_on_screen();
    }

    fn stay_on_screen(&mut self) {
        let body = self.colliders[0].bounding_box();
        let keep = |place: Fix32, least, most| place.clamp(Fix32::from_pixel(least), Fix32::from_pixel(most));
        self.position.x = keep(self.position.x, -body.left(), 320 - body.right());
        self.position.y = keep(self.position.y, -body.top(), 224 - body.bottom());
    }

    /// Whether it has tried every pair of shapes.
    pub fn has_won(&self) -> bool {
        self.chart == [[true; KINDS]; KINDS]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn fly_to(robot: &mut Robot, x: i16, y: i16) {
        robot.fly(Point::new(x, y).to_fix32() - robot.position);
    }

    #[test]
    fn the_boxes_meet_edge_to_edge_and_nowhere_else() {
        let mut robot = Robot::default();
        for (x, y) in (170..=226).flat_map(|x| (65..=130).map(move |y| (x, y))) {
            fly_to(&mut robot, x, y);
            assert_eq!(robot.touch.is_some(), (183..=221).contains(&x) && (72..=119).contains(&y), "at {x}, {y}");
        }
    }

    #[test]
    fn the_gap_between_the_towers_is_free() {
        let mut robot = Robot::default();
        fly_to(&mut robot, 48, 131);
        assert_eq!(robot.touch, None);
        fly_to(&mut robot, 48, 134);
        assert_eq!(robot.touch.unwrap().contact.push_out().floor(), Point::new(0, -2));
    }

    #[test]
    fn a_solid_robot_slides_around_the_moon() {
        let mut robot = Robot { solid: true, form: 1, ..Robot::default() };
        fly_to(&mut robot, 200, 36);
        for _ in 0..120 {
            robot.fly(Point::new(1, 0).to_fix32());
            assert!(!(robot.position.floor() + Point::new(14, 16) - Point::new(272, 58)).is_within(31));
        }
        assert!(robot.position.floor().x > 260 && robot.position.floor().y < 12, "{robot:?}");
    }

    #[test]
    fn it_wins_with_the_sixteenth_pair() {
        let mut robot = Robot::default();
        for (form, (x, y)) in
            (0..KINDS).flat_map(|form| [(200, 105), (258, 50), (50, 170), (146, 59)].map(|at| (form, at)))
        {
            assert!(!robot.has_won());
            robot.form = form;
            fly_to(&mut robot, x, y);
        }
        assert!(robot.has_won());
    }
}
