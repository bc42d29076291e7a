//! Entities that keep their place on another, such as the parts of a boss.

use megadrive_math::Point;

use super::sleep::Sleepers;
use super::slots::Entities;
use super::{Slot, Slots, World};
use crate::entity::{Sides, Status, duties};
use crate::event::Events;
use crate::figure::Figure;
use crate::linking::WALLS;
use crate::{Cause, Entity, Error, Handle};

/// Only a step frees a slot, and that step ends the slot's attachments. So these never come to mean other entities.
struct Attachment {
    child: Slot,
    parent: Slot,
    /// From the parent's position to the child's, before the parent's flips.
    offset: Point,
    /// The parent's flips that the child has already taken on.
    flips: u8,
}

type Follow<D, const N: usize> = fn(&mut Children<D, N>, &mut Slots<D, N>, &mut Sleepers, &mut Events);

pub(crate) struct Children<D, const N: usize> {
    /// The first attachment sets this, so a game with no children has no code for them.
    follow: Option<Follow<D, N>>,
    /// Where the search for an attachment starts. Games mostly move the parts of a thing in the order of the list.
    next_to_move: u8,
    /// A parent's own attachment comes before those of its children.
    list: heapless::Vec<Attachment, 32, u8>,
}

impl<D, const N: usize> Children<D, N> {
    pub const fn new() -> Self {
        Self { follow: None, next_to_move: 0, list: heapless::Vec::new() }
    }

    pub fn len(&self) -> usize {
        self.list.len()
    }

    pub fn clear(&mut self) {
        self.list.clear();
    }

    /// Brings each child to its place, or despawns it if its parent is gone.
    #[inline(always)]
    pub fn follow(&mut self, slots: &mut Slots<D, N>, sleepers: &mut Sleepers, events: &mut Events) {
        if let Some(follow) = self.follow {
            follow(self, slots, sleepers, events);
        }
    }

    fn follow_all(&mut self, slots: &mut Slots<D, N>, sleepers: &mut Sleepers, events: &mut Events) {
        let mut index = 0;
        while let Some(skipped) = self.list[index..].iter_mut().position(|it| !it.place_if_awake(&mut slots.entities)) {
            index += skipped;
            if self.list[index].follow_anyhow(slots, sleepers, events) {
                index += 1;
            } else {
                self.list.remove(index);
            }
        }
        slots.is_unsorted |= !self.list.is_empty();
    }

    /// Gives a child a parent that it did not have.
    #[cold]
    #[inline(never)]
    fn add(&mut self, child: Slot, parent: Slot, entities: &Entities<D, N>) -> Result<&mut Attachment, Error> {
        if self.lineage(parent).any(|entity| entity == child) {
            return Err(Error::CannotAttach);
        }
        let flips = self.position(child).map_or(0, |index| self.list.remove(index).flips);
        if self.list.is_full() {
            // The places of children that are gone are taken back here too, since no step may have come between.
            self.list.retain(|old| entities.get(old.child).is_there());
        }
        self.list.push(Attachment { child, parent, offset: Point::ZERO, flips }).map_err(|_| Error::TooManyChildren)?;
        self.put_descendants_last(child);
        self.follow = Some(Self::follow_all);
        self.list.iter_mut().find(|added| added.child == child).ok_or(Error::CannotAttach)
    }

    /// The attachment of a child to that parent.
    #[inline(always)]
    fn find(&mut self, child: Slot, parent: Slot) -> Option<&mut Attachment> {
        let mut index = self.next_to_move;
        for _ in 0..self.list.len() as u8 {
            index = if usize::from(index) < self.list.len() { index + 1 } else { 1 };
            if self.list.get(usize::from(index - 1))?.child == child {
                self.next_to_move = index;
                return self.list.get_mut(usize::from(index - 1)).filter(|known| known.parent == parent);
            }
        }
        None
    }

    fn position(&self, child: Slot) -> Option<usize> {
        self.list.iter().position(|attachment| attachment.child == child)
    }

    /// An entity, its parent, the parent of that, and so on.
    fn lineage(&self, entity: Slot) -> impl Iterator<Item = Slot> {
        core::iter::successors(Some(entity), |&child| Some(self.list[self.position(child)?].parent))
    }

    /// Moves the attachments of an entity's descendants behind its own, which is the last.
    fn put_descendants_last(&mut self, ancestor: Slot) {
        if self.list.iter().all(|attachment| attachment.parent != ancestor) {
            return;
        }
        let mut index = 0;
        for _ in 1..self.list.len() {
            if self.lineage(self.list[index].parent).any(|entity| entity == ancestor) {
                let attachment = self.list.remove(index);
                _ = self.list.push(attachment);
            } else {
                index += 1;
            }
        }
    }
}

impl Attachment {
    #[inline(always)]
    fn place_if_awake<D, const N: usize>(&mut self, entities: &mut Entities<D, N>) -> bool {
        let Some([child, parent]) = entities.pair(self.child, self.parent) else { return false };
        let are_awake = child.is_awake() && parent.is_awake();
        if are_awake {
            self.place(child, parent);
        }
        are_awake
    }

    /// Deals with a child or a parent that is asleep or gone. Returns whether the attachment lasts.
    #[cold]
    fn follow_anyhow<D, const N: usize>(
        &mut self,
        slots: &mut Slots<D, N>,
        sleepers: &mut Sleepers,
        events: &mut Events,
    ) -> bool {
        let (child, parent) = (slots.entities.get(self.child), slots.entities.get(self.parent));
        if !child.is_awake() && !child.is(Status::Asleep) {
            return false;
        }
        if parent.is(Status::Asleep) {
            return true;
        }
        if child.is(Status::Asleep) {
            sleepers.wake(slots, self.child);
        }
        let lasts = self.place_if_awake(&mut slots.entities);
        if !lasts {
            slots.entities.get_mut(self.child).bare_mut().leave(Cause::Parent, events);
        }
        lasts
    }

    /// Gives the child its parent's flips, and returns the offset that goes with them.
    #[cold]
    #[inline(never)]
    fn flip(&mut self, child: &mut Entity, parent: &Entity) -> Point {
        let (flips, offset) = (parent.figure.style() & Figure::FLIPS, self.offset);
        if flips != self.flips {
            child.figure.turn(flips ^ core::mem::replace(&mut self.flips, flips));
        }
        let mirrored = parent.figure.mirror().wrapping_sub(child.figure.mirror()).wrapping_sub(offset);
        let (flip_x, flip_y) = parent.flip();
        Point::new(if flip_x { mirrored.x } else { offset.x }, if flip_y { mirrored.y } else { offset.y })
    }

    #[inline(always)]
    fn place(&mut self, child: &mut Entity, parent: &Entity) {
        let is_flipped = parent.figure.style() & Figure::FLIPS | self.flips != 0;
        let offset = if is_flipped { self.flip(child, parent) } else { self.offset };
        child.figure.x.set_beside(&parent.figure.x, offset.x);
        child.figure.y.set_beside(&parent.figure.y, offset.y);
        // It has come as far as its parent has, so neither a flip nor a jump of the parent sweeps it through anything.
        child.figure.previous = parent.figure.previous.wrapping_add(offset);
        if WALLS.has_arisen() && child.duties & duties::WALLS != 0 {
            child.touching = Sides(0);
            child.doubt_footing();
        }
    }
}

impl<D, const ENTITIES: usize, const PARTICLES: usize, const EDITS: usize> World<D, ENTITIES, PARTICLES, EDITS> {
    /// Keeps `child` at an offset from `parent`'s position, from now on. Call it again to change the parent,
    /// or to have the next step change the offset. A child can have children of its own, and 32 entities in all can
    /// have a parent.
    ///
    /// The child keeps its own animation, z-index and hits. When the parent flips, the child and its offset flip too.
    /// When the parent is gone, the next step despawns the child with [`Cause::Parent`].
    ///
    /// ```
    /// # use megadrive_engine::*; use megadrive_math::*;
    /// # static BOSS: Blueprint = Blueprint::invisible(Kind::new(0));
    /// # static CLAW: Blueprint = Blueprint::invisible(Kind::new(1));
    /// # let mut world: World = World::new();
    /// let boss = world.spawn(&BOSS, Point::new(200, 100).to_fix32(), 0, ())?.handle();
    /// let claw = world.spawn(&CLAW, Vec2::ZERO, 1, ())?.handle();
    /// world.attach(claw, boss, Point::new(-24, 8))?;
    ///
    /// world.get_mut(boss).unwrap().velocity.x = Fix16::ONE;
    /// world.step(Step::ONE)?;
    /// assert_eq!(world.get(claw).unwrap().pixel(), Point::new(177, 108));
    /// # Ok::<(), Error>(())
    /// ```
    #[doc(alias("parent", "child", "set_parent"))]
    pub fn attach(&mut self, child: Handle, parent: Handle, offset: Point) -> Result<(), Error> {
        let child = self.slots.entities.find(child).ok_or(Error::CannotAttach)?;
        let parent = self.slots.entities.find(parent).ok_or(Error::CannotAttach)?;
        match self.children.find(child, parent) {
            Some(known) => known.offset = offset,
            None => return self.attach_afresh(child, parent, offset),
        }
        Ok(())
    }

    #[cold]
    #[inline(never)]
    fn attach_afresh(&mut self, child: Slot, parent: Slot, offset: Point) -> Result<(), Error> {
        let (children, slots) = (&mut self.children, &mut self.slots);
        if slots.entities.get(child).is(Status::Asleep) {
            self.sleepers.wake(slots, child);
        }
        let attachment = children.add(child, parent, &slots.entities)?;
        attachment.offset = offset;
        if let Some([child, parent]) = slots.entities.pair(child, parent) {
            attachment.place(child, parent);
        }
        Ok(())
    }

    /// Lets a child move by itself again, and says whether it had a parent.
    ///
    /// ```
    /// # use megadrive_engine::*; use megadrive_math::*;
    /// fn break_off(world: &mut World, arm: Handle) {
    ///     if world.parent(arm).is_some() {
    ///         world.detach(arm);
    ///     }
    /// }
    /// ```
    pub fn detach(&mut self, child: Handle) -> bool {
        let index = self.slots.entities.find(child).and_then(|child| self.children.position(child));
        index.map(|index| self.children.list.remove(index)).is_some()
    }

    /// The entity to which one is [attached](Self::attach).
    pub fn parent(&self, child: Handle) -> Option<Handle> {
        let entities = &self.slots.entities;
        Some(entities.get(self.children.lineage(entities.find(child)?).nth(1)?).handle)
    }
}
