//! Asking about a world's map, and changing it.

use megadrive_math::__private::Edges;
use megadrive_math::Rect;

use super::World;
use crate::figure::storey_of;
use crate::{Entity, Error};

impl<D, const ENTITIES: usize, const PARTICLES: usize, const EDITS: usize> World<D, ENTITIES, PARTICLES, EDITS> {
    /// Whether a box holds any wall of the storey at a z-index, or reaches off the map. One-way platforms do not count.
    pub fn is_solid(&self, area: Rect, z: i16) -> bool {
        self.holds(false, area, z)
    }

    /// As [`is_solid`](Self::is_solid), but the top edges of one-way platforms count: for finding where a ledge ends.
    ///
    /// ```
    /// # use megadrive_engine::*; use megadrive_math::*;
    /// # use mega_formats::{Animation, Collider, Terrain};
    /// # fn example(world: &World, walker: &Entity) -> Result<(), Error> {
    /// let body = walker.body();
    /// let is_at_a_ledge = !world.has_floor(Rect::new(body.right(), body.bottom(), 1, 8), walker.z());
    /// # Ok(()) }
    /// ```
    pub fn has_floor(&self, area: Rect, z: i16) -> bool {
        self.holds(true, area, z)
    }

    fn holds(&self, lands: bool, area: Rect, z: i16) -> bool {
        let last = |first: i16, len: i16| first.saturating_add(len.max(1) - 1);
        let (left, top) = (area.left(), area.top());
        let pixels = Edges { left, top, right: last(left, area.width()), bottom: last(top, area.height()) };
        self.map
            .walls(&mut None)
            .storey(storey_of(z, self.map.terrain()))
            .is_some_and(|storey| storey.holds(lands, pixels))
    }

    /// Makes the tile at `to` look and collide as the one at `from` did when the map was packed, on every storey and
    /// on the planes that move with the camera. Both are a column and a row of the editor's grid. Copying a tile onto
    /// itself restores it.
    ///
    /// `EDITS` limits the tiles that have ever been changed, and also the squares of 16x16 pixels whose walls have,
    /// counted on each storey. Each takes 118 bytes.
    ///
    /// ```
    /// # use megadrive_engine::*; use megadrive_math::*;
    /// # use mega_formats::{Animation, Collider, Terrain};
    /// # fn example(world: &mut World<(), 64, 32, 8>) -> Result<(), Error> {
    /// const OPEN_DOOR: (u16, u16) = (0, 0);
    /// world.copy_tile(OPEN_DOOR, (41, 17))?;
    /// # Ok(()) }
    /// ```
    pub fn copy_tile(&mut self, from: (u16, u16), to: (u16, u16)) -> Result<(), Error> {
        self.slots.listed_mut().for_each(Entity::doubt_footing);
        self.map.copy_tile(from, to)
    }
}
