//! The world, and what a game does with it between steps.

mod checksum;
mod children;
mod entities;
mod events;
mod hits;
mod kind_lists;
mod map;
mod moving;
mod order;
mod particles;
mod picture;
mod placing;
mod shooting;
mod sleep;
mod slots;
mod step;
mod stepping;
mod triggers;
mod walking;

use core::cell::Cell;

use children::Children;
pub(crate) use hits::{PieceTest, PushCode};
use mega_formats::{Object, Shape, Terrain};
use megadrive_math::{Point, Rng};
pub(crate) use moving::WallCode;
pub use picture::{Canvas, Figures, Lens, Outline, Picture};
use sleep::Sleepers;
pub(crate) use slots::Slot;
use slots::Slots;
pub(crate) use triggers::TriggerCode;

use crate::entity::flags;
use crate::event::Events;
use crate::particle::Particle;
use crate::terrain::{Map, size_of_map};
use crate::{Blueprint, Camera, Error};

const FIRST_RNG: Rng = Rng::new(1);

/// A level in play: up to `ENTITIES` entities, each with a `D` of the game's own, and up to `PARTICLES` particles, on
/// a map of which up to `EDITS` tiles can be [changed](Self::copy_tile).
///
/// It is large, so keep it in `megadrive::in_place!`. A new one is all zeros, and costs no ROM there.
///
/// ```
/// use megadrive_engine::{Blueprint, Cause, Event, Kind, Step, World};
/// use megadrive_math::{Fix16, Point};
///
/// static ARROW: Blueprint = Blueprint::invisible(Kind::new(0)).lifetime(10);
///
/// let mut world: World = World::new();
/// let arrow = world.spawn(&ARROW, Point::new(100, 50).to_fix32(), 0, ())?;
/// arrow.velocity.x = Fix16::lit("2.5");
/// for _ in 0..10 {
///     world.step(Step::ONE)?;
/// }
/// let Some(Event::Despawned { entity, cause: Cause::Lifetime }) = world.next_event() else { panic!() };
/// assert_eq!(world.get(entity).unwrap().pixel(), Point::new(125, 50));
/// # Ok::<(), megadrive_engine::Error>(())
/// ```
#[repr(C)]
pub struct World<D = (), const ENTITIES: usize = 64, const PARTICLES: usize = 32, const EDITS: usize = 0> {
    /// What is on screen, and so what is awake.
    pub camera: Camera,
    ticks: u32,
    epoch: u16,
    /// Names the sprite cache that its figures' own caches refer to.
    drawn_with: Cell<u32>,
    /// While the list of those awake is walked, and so must keep its order: the first that may be out of place.
    walk: Option<u16>,
    /// It is made when first needed, since it does not start as zeros.
    rng: Option<Rng>,
    map: Map<EDITS>,
    sleepers: Sleepers,
    events: Events,
    children: Children<D, ENTITIES>,
    /// The greatest z-index first.
    particles: heapless::Vec<Particle, PARTICLES, u16>,
    slots: Slots<D, ENTITIES>,
}

impl<D, const ENTITIES: usize, const PARTICLES: usize, const EDITS: usize> World<D, ENTITIES, PARTICLES, EDITS> {
    /// An empty world with no map, and so with no walls and no edges.
    pub const fn new() -> Self {
        Self {
            camera: Camera::new(),
            ticks: 0,
            epoch: 0,
            drawn_with: Cell::new(0),
            walk: None,
            rng: None,
            map: Map::new(),
            sleepers: Sleepers::new(),
            events: Events::new(),
            children: Children::new(),
            particles: heapless::Vec::new(),
            slots: Slots::new(),
        }
    }

    /// Empties it and takes its map away. Every handle goes stale; the camera's settings and the random generator stay.
    pub fn clear(&mut self) {
        self.slots.clear();
        self.particles.clear();
        self.events.clear();
        self.camera.start(None);
        self.map.load(None);
        self.children.clear();
        self.walk = None;
        (self.sleepers, self.ticks, self.epoch) = (Sleepers::new(), 0, self.epoch.wrapping_add(1));
    }

    /// [Clears](Self::clear) it and starts a level. `spawn` is asked what to make of each object that is no wall,
    /// trigger or scenery.
    ///
    /// The entity gets the position of a point. For any other object its first frame gets the object's top left
    /// corner, and a tile's flips. Its z-index is the object's property `z`, or else ten times its storey.
    ///
    /// ```
    /// # use megadrive_engine::*; use megadrive_math::*;
    /// # use mega_formats::{Animation, Collider, Terrain};
    /// # fn example(world: &mut World, terrain: &'static Terrain) -> Result<(), Error> {
    /// # static THING: Blueprint = Blueprint::invisible(Kind::new(0));
    /// world.load(terrain, |object| (object.name == "start").then_some((&THING, ())))?;
    /// # Ok(()) }
    /// ```
    pub fn load(
        &mut self,
        terrain: &'static Terrain,
        mut spawn: impl FnMut(&'static Object) -> Option<(&'static Blueprint, D)>,
    ) -> Result<(), Error> {
        self.clear();
        self.map.load(Some(terrain));
        self.camera.start(Some(size_of_map(terrain)));
        for &(object, z) in terrain.spawns {
            let Some((blueprint, data)) = spawn(object) else { continue };
            let place = object.position;
            let [x, y] = [place.x, place.y].map(|pixel| i32::from(pixel) << 16);
            let slot = self.insert(blueprint, x, y, z, data).ok_or(Error::TooManyEntities)?;
            let entity = self.slots.entities.get_mut(slot);
            entity.set_flip(object.flip_x, object.flip_y);
            if !matches!(object.shape, Shape::Point(_)) {
                entity.set_position((place - entity.figure.corner(Point::ZERO)).to_fix32());
            }
            // Here, so that the first step has less to do.
            entity.bare_mut().find_room(self.map.walls(&mut None));
            entity.flags &= !flags::UNSURE;
        }
        self.slots.sort();
        Ok(())
    }

    /// The generator that particles use. Use it too, or replace it with one of another seed.
    #[inline]
    pub fn rng(&mut self) -> &mut Rng {
        self.rng.get_or_insert(FIRST_RNG)
    }

    /// The sixtieths of a second that it has been stepped through since it was loaded.
    #[inline]
    pub fn ticks(&self) -> u32 {
        self.ticks
    }
}

impl<D, const ENTITIES: usize, const PARTICLES: usize, const EDITS: usize> Default
    for World<D, ENTITIES, PARTICLES, EDITS>
{
    fn default() -> Self {
        Self::new()
    }
}

impl<D, const ENTITIES: usize, const PARTICLES: usize, const EDITS: usize> core::fmt::Debug
    for World<D, ENTITIES, PARTICLES, EDITS>
{
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        f.debug_struct("World").field("ticks", &self.ticks).field("camera", &self.camera).finish_non_exhaustive()
    }
}
