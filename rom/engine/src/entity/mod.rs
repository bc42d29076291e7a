//! Entities, as a game sees and changes them.

mod blueprint;
mod collider;
mod course;
mod kind;
mod look;
mod sides;

pub(crate) use blueprint::Actions;
pub use blueprint::{Blueprint, OnHit, OnMap};
pub(crate) use collider::{Form, Hitbox, Simple};
use course::Course;
pub(crate) use course::FULL_PACE;
pub use kind::{Kind, Kinds};
use megadrive_math::__private::Edges;
use megadrive_math::{Fix16, Fix32, Point, Rect, Vec2};
pub use sides::Sides;

use crate::Cause;
use crate::figure::{FULL_RATE, Figure};
use crate::linking::OTHER_SHEETS;
use crate::place::Place;
use crate::world::Slot;

/// The name of an entity. Once that is despawned the handle names nothing for good, however often its place is reused.
///
/// ```
/// # use megadrive_engine::*; use megadrive_math::*;
/// # static THING: Blueprint = Blueprint::invisible(Kind::new(0));
/// # let mut world: World = World::new();
/// let boss: Handle = world.spawn(&THING, Vec2::ZERO, 0, ())?.handle();
/// world.despawn(boss);
/// assert!(world.get(boss).is_none());
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Handle(pub(crate) u32);

/// What a step must do for an entity besides moving and animating it. Most have none, and take a short path.
pub(crate) mod duties {
    /// The next step must first see where it is, on which storey, and whether it is still there.
    pub const UNSETTLED: u8 = 0x80;
    /// Its velocity may have changed, so each step reads that. Without this it coasts, by the stride that it keeps.
    /// This is the lowest bit, so that one comparison finds the entities with no others.
    pub const STEERED: u8 = 0x01;
    /// Walls stop it.
    pub const WALLS: u8 = 0x02;
    /// Its animations do not run at their own speed. One that walls stop does without this, and always reads its rate.
    pub const OWN_RATE: u8 = 0x04;
    /// It has a lifetime.
    pub const MORTAL: u8 = 0x08;
    /// It obeys triggers.
    pub const ZONES: u8 = 0x10;
    /// It is new or has slept, and the next step sees whether it can coast.
    pub const MAY_COAST: u8 = 0x20;
    /// It is sure to stand on a track, and its course has its entry there.
    pub const ON_TRACK: u8 = 0x40;
}

pub(crate) mod flags {
    /// Its animation has finished, and the event for that found no room in the list.
    pub const UNTOLD_FINISH: u8 = 0x01;
    /// It touched a trigger when it last looked, at its visit's `place`.
    pub const IN_TRIGGER: u8 = 0x02;
    /// It touches no wall, and its course has a leeway.
    pub const HAS_LEEWAY: u8 = 0x04;
    /// It has a collider, and shows another sheet than its blueprint's, so the boxes there do not hold for it.
    pub const OTHER_SHEET: u8 = 0x08;
    /// Its touching is switched off.
    pub const GHOST: u8 = 0x10;
    pub const FINISHED: u8 = 0x20;
    /// It falls through one-way platforms in this step.
    pub const DROPPING: u8 = 0x40;
    /// It may have been moved, or the floor that it stood on may be gone.
    pub const UNSURE: u8 = 0x80;
}

/// The values leave room for a kind, and let the sign or one comparison answer each common question.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Status {
    Awake = 0x00,
    /// Despawned by the engine, and still there to be read.
    Leaving = 0x80,
    /// Despawned by the game. The next step frees it.
    Gone = 0xC0,
    Asleep = 0xA0,
    Free = 0xE0,
}

/// Something in a [`World`](crate::World): what the engine keeps of it, and the game's own `data`.
///
/// ```
/// # use megadrive_engine::*; use megadrive_math::*;
/// # static THING: Blueprint = Blueprint::invisible(Kind::new(0));
/// // Each entity of this world keeps its health.
/// let mut world: World<u8> = World::new();
/// let bat: &mut Entity<u8> = world.spawn(&THING, Point::new(100, 50).to_fix32(), 0, 3)?;
/// bat.velocity.x = Fix16::lit("-1.5");
/// bat.data -= 1;
/// # Ok::<(), Error>(())
/// ```
#[doc(alias("actor", "GameObject"))]
#[derive(Debug)]
#[repr(C)]
pub struct Entity<D = ()> {
    pub(crate) figure: Figure,
    pub(crate) course: Course,
    /// In pixels a sixtieth of a second.
    pub velocity: Vec2<Fix16>,
    /// What each sixtieth of a second adds to the velocity, which stops at the limits of its type.
    pub acceleration: Vec2<Fix16>,
    pub(crate) blueprint: &'static Blueprint,
    pub(crate) handle: Handle,
    /// The ticks that it has left, or 0 for ever.
    pub(crate) life: u16,
    /// Its neighbours in the list of its kind, while it is awake and has a collider. While it is asleep or free, the
    /// first of these is the next in that list instead.
    pub(crate) next_of_kind: Option<Slot>,
    pub(crate) previous_of_kind: Option<Slot>,
    /// Its kind, plus its [`Status`].
    state: u8,
    pub(crate) duties: u8,
    pub(crate) flags: u8,
    pub(crate) touching: Sides,
    /// Why it was despawned, if the event for that found no room in the list.
    pub(crate) untold_cause: Option<Cause>,
    /// The 16ths of a tick that pass for its animation in each tick.
    pub(crate) rate: u8,
    /// This keeps `data` out of the padding of an `Entity<()>`: see [`Self::bare`].
    _end: [(usize, u32); 0],
    /// Whatever the game wants to know of it.
    pub data: D,
}

#[track_caller]
#[inline]
pub(crate) fn fine(place: Fix32) -> i32 {
    place.to_fast_fix32().to_bits()
}

impl<D> Entity<D> {
    #[inline(always)]
    pub(crate) fn new(
        blueprint: &'static Blueprint,
        handle: Handle,
        at: [i32; 2],
        z: i16,
        storey: u8,
        data: D,
    ) -> Self {
        Self {
            figure: Figure::new(at[0], at[1], z, storey, &blueprint.opening),
            course: Course::START,
            velocity: blueprint.velocity,
            acceleration: blueprint.acceleration,
            blueprint,
            handle,
            life: blueprint.life,
            next_of_kind: None,
            previous_of_kind: None,
            state: blueprint.kind.number(),
            duties: blueprint.duties,
            flags: flags::UNSURE,
            touching: Sides(0),
            untold_cause: None,
            rate: FULL_RATE,
            _end: [],
            data,
        }
    }

    /// All but its data. The engine's own work is done on this, so that a blueprint can point to the code for it.
    #[inline(always)]
    pub(crate) fn bare(&self) -> &Entity {
        const { assert!(core::mem::offset_of!(Self, data) >= size_of::<Entity>()) };
        // SAFETY: the type is `repr(C)`, so every `Entity<D>` starts with a whole `Entity<()>`.
        unsafe { &*core::ptr::from_ref(self).cast() }
    }

    #[inline(always)]
    pub(crate) fn bare_mut(&mut self) -> &mut Entity {
        // SAFETY: as in `bare`.
        unsafe { &mut *core::ptr::from_mut(self).cast() }
    }

    /// Removes it, with no event, as [`World::despawn`](crate::World::despawn) does. This works inside a loop over
    /// [`awake_mut`](crate::World::awake_mut).
    ///
    /// ```
    /// # use megadrive_engine::*; use megadrive_math::*;
    /// # static THING: Blueprint = Blueprint::invisible(Kind::new(0));
    /// # let mut world: World = World::new();
    /// let view = world.camera.view();
    /// for entity in world.awake_mut().filter(|entity| !view.contains(entity.pixel())) {
    ///     entity.despawn();
    /// }
    /// # Ok::<(), Error>(())
    /// ```
    #[inline(always)]
    pub fn despawn(&mut self) {
        // A game's loop lets most entities live. Only if rustc itself inlines this does the hint reach that loop's tests.
        core::hint::cold_path();
        self.end(Status::Gone);
        // It takes no more steps. Unlike adding a duty, this reads nothing in a game's loop.
        self.duties = duties::UNSETTLED;
    }

    #[inline(always)]
    pub(crate) fn end(&mut self, status: Status) {
        self.set_status(status);
        self.figure.vanish();
        self.duties |= duties::UNSETTLED;
    }

    /// Its name.
    #[inline]
    pub fn handle(&self) -> Handle {
        self.handle
    }

    /// Its blueprint's kind.
    #[inline]
    pub fn kind(&self) -> Kind {
        Kind::from_bits(self.state)
    }

    /// Where its sprite's pivot is, or else its top left corner.
    #[inline]
    pub fn position(&self) -> Vec2<Fix32> {
        Vec2::new(Fix32::from_bits(self.figure.x.bits() >> 6), Fix32::from_bits(self.figure.y.bits() >> 6))
    }

    /// Puts it somewhere else, whatever lies between. If walls stop it, the next step first moves it onto the map, and
    /// out of a wall that it is up to 16 pixels in.
    ///
    /// ```
    /// # use megadrive_engine::*; use megadrive_math::*;
    /// # use mega_formats::{Animation, Collider, Terrain};
    /// # fn example(entity: &mut Entity) -> Result<(), Error> {
    /// entity.set_position(Point::new(160, 112).to_fix32());
    /// assert_eq!(entity.pixel(), Point::new(160, 112));
    /// # Ok(()) }
    /// ```
    #[doc(alias("SPR_setPosition"))]
    pub fn set_position(&mut self, position: Vec2<Fix32>) {
        (self.figure.x, self.figure.y) = (Place::new(fine(position.x)), Place::new(fine(position.y)));
        self.figure.previous = self.pixel();
        self.duties |= duties::UNSETTLED;
        self.touching = Sides(0);
        self.doubt_footing();
    }

    /// The pixel that its position is in. This is far cheaper than [`position`](Self::position).
    #[inline(always)]
    pub fn pixel(&self) -> Point {
        self.figure.pixel()
    }

    /// Its z-index. It is drawn in front of what has less, and meets the nearest storey at or below it.
    #[inline]
    pub fn z(&self) -> i16 {
        self.figure.z
    }

    /// Changes its z-index. Its storey and its place in the order of drawing follow in the next step.
    #[doc(alias("SPR_setDepth", "SPR_setZ"))]
    #[inline]
    pub fn set_z(&mut self, z: i16) {
        self.figure.z = z;
        self.duties |= duties::UNSETTLED;
        self.doubt_footing();
    }

    /// Where the map stopped it in the last step.
    #[inline]
    pub fn touching(&self) -> Sides {
        self.touching
    }

    /// Lets it fall through one-way platforms in the next step.
    ///
    /// ```
    /// # use megadrive_engine::*; use megadrive_math::*;
    /// fn steer(hero: &mut Entity<()>, presses_down: bool) {
    ///     if presses_down {
    ///         hero.drop_through();
    ///     }
    /// }
    /// ```
    #[inline]
    pub fn drop_through(&mut self) {
        self.flags |= flags::DROPPING;
        self.doubt_footing();
    }

    /// The box that meets walls and triggers, in the world.
    #[inline]
    pub fn body(&self) -> Rect {
        let body = self.blueprint.body.moved(self.pixel());
        Edges { right: body.right.wrapping_add(1), bottom: body.bottom.wrapping_add(1), ..body }.rect()
    }

    /// The box around its collider, in the world; or `None` if it can touch no other entity at present.
    ///
    /// ```
    /// # use megadrive_engine::*; use megadrive_math::*;
    /// # use mega_formats::{Animation, Collider, Terrain};
    /// # fn example(entity: &mut Entity) -> Result<(), Error> {
    /// let is_on_screen = entity.hit_box().is_some_and(|area| area.overlaps(&Rect::new(0, 0, 320, 224)));
    /// # Ok(()) }
    /// ```
    #[inline]
    pub fn hit_box(&self) -> Option<Rect> {
        self.bare().placed_collider().map(|edges| edges.rect())
    }

    /// Switches its touching of other entities off or on. It still meets walls and triggers.
    #[inline]
    pub fn set_collides(&mut self, collides: bool) {
        self.flags = self.flags & !flags::GHOST | if collides { 0 } else { flags::GHOST };
    }

    /// The sixtieths of a second until it is despawned, if it is to be.
    #[inline]
    pub fn lifetime(&self) -> Option<u16> {
        (self.life != 0).then_some(self.life)
    }

    /// Has it despawned after that many sixtieths of a second, or never. While it has a lifetime it does not sleep.
    ///
    /// ```
    /// # use megadrive_engine::*; use megadrive_math::*;
    /// # use mega_formats::{Animation, Collider, Terrain};
    /// # fn example(entity: &mut Entity) -> Result<(), Error> {
    /// // It is harmless from now on, and gone in half a second.
    /// entity.set_collides(false);
    /// entity.set_lifetime(Some(30));
    /// # Ok(()) }
    /// ```
    #[inline]
    pub fn set_lifetime(&mut self, ticks: Option<u16>) {
        self.life = ticks.map_or(0, |ticks| ticks.max(1));
        self.duties = self.duties & !duties::MORTAL | if ticks.is_some() { duties::MORTAL } else { 0 };
    }

    #[inline(always)]
    pub(crate) fn has(&self, flag: u8) -> bool {
        self.flags & flag != 0
    }

    #[inline(always)]
    pub(crate) fn shows_other_sheet(&self) -> bool {
        self.has(flags::OTHER_SHEET) && OTHER_SHEETS.has_arisen()
    }

    #[inline(always)]
    pub(crate) fn is(&self, status: Status) -> bool {
        self.state & 0xE0 == status as u8
    }

    #[inline(always)]
    pub(crate) fn is_awake(&self) -> bool {
        self.state as i8 >= 0
    }

    /// The same, for an entity that a game is about to get. The optimiser is told that its kind then needs no masking.
    #[inline(always)]
    pub(crate) fn if_awake<E: core::ops::Deref<Target = Self>>(entity: E) -> Option<E> {
        if !entity.is_awake() {
            core::hint::cold_path();
            return None;
        }
        // SAFETY: every other status has the sign.
        unsafe { core::hint::assert_unchecked(entity.state < 32) };
        Some(entity)
    }

    /// Whether it is neither gone nor free.
    #[inline(always)]
    pub(crate) fn is_there(&self) -> bool {
        self.is_awake() || self.state < Status::Gone as u8
    }

    /// Whether it is asleep or free.
    #[inline(always)]
    pub(crate) fn is_shelved(&self) -> bool {
        !self.is_awake() && self.state & 0x20 != 0
    }

    #[inline(always)]
    pub(crate) fn set_status(&mut self, status: Status) {
        self.state = self.kind().number() | status as u8;
    }

    /// Has it look at the walls around it again. It must be awake.
    #[inline(always)]
    pub(crate) fn doubt_footing(&mut self) {
        self.flags = self.flags & !flags::HAS_LEEWAY | flags::UNSURE;
        self.leave_track();
    }

    #[inline(always)]
    pub(crate) fn leave_track(&mut self) {
        self.duties &= !duties::ON_TRACK;
    }
}
