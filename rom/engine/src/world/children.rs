//! Entities that keep their place on another, such as the parts of a boss.

use core::ops::Range;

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
    /// How many bytes into the list a search starts. Games mostly move the parts of a thing in the order of the list.
    next_to_move: u16,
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

    /// Brings each child to its place, or despawns it if its parent is gone. Its place among those of its z-index is left
    /// for the next step, which sorts them all anyway.
    #[inline(always)]
    pub fn follow(&mut self, slots: &mut Slots<D, N>, sleepers: &mut Sleepers, events: &mut Events) {
        if let Some(follow) = self.follow.filter(|_| slots.may_have_children_awake) {
            follow(self, slots, sleepers, events);
        }
    }

    fn follow_all(&mut self, slots: &mut Slots<D, N>, sleepers: &mut Sleepers, events: &mut Events) {
        let mut index = 0;
        slots.may_have_children_awake = false;
        while let Some(odd) = self.follow_plainly(index, slots) {
            (index, slots.may_have_children_awake) = (odd, true);
            if self.list[usize::from(odd)].follow_anyhow(slots, sleepers, events) {
                index += 1;
            } else {
                self.list.remove(odd.into());
            }
        }
    }

    /// Goes on from an index for as long as child and parent are both awake and unflipped, or both asleep. It returns
    /// where they are not. It calls nothing, so its loop keeps to registers.
    #[inline(never)]
    fn follow_plainly(&self, first: u8, slots: &mut Slots<D, N>) -> Option<u8> {
        let (base, count) = (slots.entities.base_mut(), self.list.len() as u8);
        let mut next = self.list.as_ptr().wrapping_add(first.into());
        let mut is_any_awake = false;
        let odd = (0..u16::from(count - first)).any(|_| {
            // SAFETY: it is in the list, its slots are good, and no entity is its own parent.
            let (it, child, parent) = unsafe {
                let [child, parent] = [(*next).child, (*next).parent].map(|slot| Entities::<D, N>::locate(base, slot));
                (&*next, (*child).bare_mut(), (*parent).bare())
            };
            next = next.wrapping_add(1);
            if !child.is_awake() {
                return !(child.is(Status::Asleep) && parent.is(Status::Asleep));
            } else if !parent.is_awake() || it.is_flipped(parent) {
                core::hint::cold_path();
                return true;
            }
            child.go_beside(parent, it.offset);
            is_any_awake = true;
            false
        });
        slots.may_have_children_awake |= is_any_awake;
        // SAFETY: both are in the list, or at its end.
        odd.then(|| unsafe { next.offset_from_unsigned(self.list.as_ptr()) } as u8 - 1)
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

    /// Changes the offset of a child that has that parent already, and says whether it has.
    #[inline(always)]
    fn move_child(&mut self, entities: &Entities<D, N>, child: Handle, parent: Handle, offset: Point) -> bool {
        let Range { start, end } = self.list.as_mut_ptr_range();
        let mut next = start.wrapping_byte_add(self.next_to_move.into());
        for _ in 0..self.list.len() as u16 {
            if next >= end {
                core::hint::cold_path();
                next = start;
            }
            // SAFETY: it is a whole number of attachments into the list, and before its end.
            let known = unsafe { &mut *next };
            next = next.wrapping_add(1);
            let (own, parents) = (entities.get(known.child), entities.get(known.parent));
            if own.handle == child {
                if parents.handle != parent || !own.is_there() || !parents.is_there() {
                    break;
                }
                (known.offset, self.next_to_move) = (offset, (next.addr() - start.addr()) as u16);
                return true;
            }
        }
        false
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
    /// Deals with a child or a parent that is flipped, asleep or gone. Returns whether the attachment lasts.
    #[inline(always)]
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
        let Some([child, parent]) = slots.entities.pair(self.child, self.parent) else { return false };
        if parent.is_awake() {
            self.place(child, parent);
        } else {
            child.leave(Cause::Parent, events);
        }
        parent.is_awake()
    }

    /// Gives the child its parent's flips, and returns the offset that goes with them.
    #[inline(always)]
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
    fn is_flipped(&self, parent: &Entity) -> bool {
        parent.figure.style() & Figure::FLIPS | self.flips != 0
    }

    #[inline(never)]
    fn place(&mut self, child: &mut Entity, parent: &Entity) {
        let offset = if self.is_flipped(parent) { self.flip(child, parent) } else { self.offset };
        child.go_beside(parent, offset);
    }
}

impl Entity {
    #[inline(always)]
    fn go_beside(&mut self, parent: &Self, offset: Point) {
        self.figure.x.set_beside(&parent.figure.x, offset.x);
        self.figure.y.set_beside(&parent.figure.y, offset.y);
        // It has come as far as its parent has, so neither a flip nor a jump of the parent sweeps it through anything.
        self.figure.previous = parent.figure.previous.wrapping_add(offset);
        if WALLS.has_arisen() && self.duties & duties::WALLS != 0 {
            self.touching = Sides(0);
            self.doubt_footing();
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
    #[inline]
    pub fn attach(&mut self, child: Handle, parent: Handle, offset: Point) -> Result<(), Error> {
        if self.children.move_child(&self.slots.entities, child, parent, offset) {
            return Ok(());
        }
        self.attach_afresh(child, parent, offset)
    }

    #[cold]
    #[inline(never)]
    fn attach_afresh(&mut self, child: Handle, parent: Handle, offset: Point) -> Result<(), Error> {
        let (children, slots) = (&mut self.children, &mut self.slots);
        let child = slots.entities.find(child).ok_or(Error::CannotAttach)?;
        let parent = slots.entities.find(parent).ok_or(Error::CannotAttach)?;
        if slots.entities.get(child).is(Status::Asleep) {
            self.sleepers.wake(slots, child);
        }
        let attachment = children.add(child, parent, &slots.entities)?;
        (attachment.offset, slots.may_have_children_awake) = (offset, true);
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
