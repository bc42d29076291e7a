//! The rules of the game. They touch no hardware, so `cargo test` runs them on the host.
#![no_std]

use megadrive::math::{Fix16, Rect};

/// Pixels a frame.
const SPEED: Fix16 = Fix16::lit("1.5");

const ROBOT_COLLIDER: Rect = Rect::new(4, 4, 20, 26);
const GHOST_COLLIDER: Rect = Rect::new(7, 6, 18, 21);

/// The top left corner of the ghost's picture.
pub const GHOST: (i16, i16) = (200, 96);

/// The player.
#[derive(Debug)]
pub struct Robot {
    x: Fix16,
    y: Fix16,
}

impl Robot {
    /// A robot with the top left corner of its picture at a pixel.
    pub const fn at(x: i16, y: i16) -> Self {
        Self { x: Fix16::from_int(x), y: Fix16::from_int(y) }
    }

    /// The pixel at which to draw it.
    pub const fn position(&self) -> (i16, i16) {
        (self.x.floor(), self.y.floor())
    }

    /// Moves for one frame in a direction whose parts are -1, 0 or 1, keeping its collider on the screen.
    pub fn fly(&mut self, dx: i16, dy: i16) {
        let step = |place: Fix16, direction: i16, least: i16, most: i16| {
            (place + SPEED * Fix16::from_int(direction)).clamp(Fix16::from_int(least), Fix16::from_int(most))
        };
        self.x = step(self.x, dx, -ROBOT_COLLIDER.left(), 320 - ROBOT_COLLIDER.right());
        self.y = step(self.y, dy, -ROBOT_COLLIDER.top(), 224 - ROBOT_COLLIDER.bottom());
    }

    /// Whether its collider overlaps the ghost's, or just touches it.
    pub fn touches_ghost(&self) -> bool {
        let (x, y) = self.position();
        ROBOT_COLLIDER.translated(x, y).overlaps(&GHOST_COLLIDER.translated(GHOST.0, GHOST.1))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_colliders_meet_edge_to_edge_and_nowhere_else() {
        for (x, y) in (-4..=296).flat_map(|x| (-4..=194).map(move |y| (x, y))) {
            let expected = (183..=221).contains(&x) && (72..=119).contains(&y);
            assert_eq!(Robot::at(x, y).touches_ghost(), expected, "at {x}, {y}");
        }
    }

    #[test]
    fn the_robot_keeps_half_pixels_and_stays_on_screen() {
        let mut robot = Robot::at(126, 10);
        (0..2).for_each(|_| robot.fly(1, -1));
        assert_eq!(robot.position(), (129, 7));
        (0..300).for_each(|_| robot.fly(1, -1));
        assert_eq!(robot.position(), (296, -4));
    }
}
