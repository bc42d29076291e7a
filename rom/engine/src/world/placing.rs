//! Finding room for a body that a game has put somewhere.

use megadrive_math::Point;

use crate::Entity;
use crate::entity::flags;
use crate::terrain::Walls;

/// How far a body is moved to get it out of a wall, and which ways: the first that frees it wins.
const DISTANCES: [i16; 5] = [1, 2, 4, 8, 16];
const WAYS: [(i16, i16); 8] = [(0, -1), (-1, 0), (1, 0), (0, 1), (-1, -1), (1, -1), (-1, 1), (1, 1)];

impl Entity {
    /// If walls stop it and it may have been moved, brings it onto the map and out of any wall that it is a little in.
    #[inline(always)]
    pub(super) fn find_room(&mut self, walls: &Walls<'_>) {
        if let Some(code) = self.blueprint.wall_code.filter(|_| self.has(flags::UNSURE)) {
            (code.find_room)(self, walls);
        }
    }

    #[inline(never)]
    pub(super) fn leave_walls(&mut self, walls: &Walls<'_>) {
        let Some(storey) = walls.storey(self.figure.storey()) else { return };
        let (body, at, size) = (self.blueprint.body, self.pixel(), walls.size());
        self.figure.x.set_pixel(at.x.min(size.x - 1 - body.right).max(-body.left));
        self.figure.y.set_pixel(at.y.min(size.y - 1 - body.bottom).max(-body.top));
        let body = body.moved(self.pixel());
        if !storey.holds(false, body) {
            return;
        }
        for distance in DISTANCES {
            for &(x, y) in &WAYS {
                let by = Point::new(x * distance, y * distance);
                if !storey.holds(false, body.moved(by)) {
                    self.figure.move_by(by);
                    return self.shove(walls, Point::ZERO - by);
                }
            }
        }
    }
}
