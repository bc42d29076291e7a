use mega_formats::Object;

use crate::Handle;

/// Something that happened in a step: see [`World::next_event`](crate::World::next_event).
///
/// ```
/// # use megadrive_engine::*; use megadrive_math::*;
/// # static THING: Blueprint = Blueprint::invisible(Kind::new(0));
/// # let mut world: World = World::new();
/// # let mut lives = 3;
/// while let Some(event) = world.next_event() {
///     if let Event::Hit { other, .. } = event {
///         world.despawn(other);
///         lives -= 1;
///     }
/// }
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Event {
    /// An entity touches one of a kind that it [reports](crate::OnHit::Report). This comes in every step while it does.
    Hit {
        /// The one that reports.
        entity: Handle,
        /// The one that it touches.
        other: Handle,
    },
    /// An animation that does not loop has shown its last step in full.
    Finished {
        /// Whose animation it is.
        entity: Handle,
    },
    /// The engine has despawned an entity. Its handle is good until the next step.
    Despawned {
        /// The entity.
        entity: Handle,
        /// Why.
        cause: Cause,
    },
    /// A body has begun to touch a trigger.
    Enter {
        /// Whose body it is.
        entity: Handle,
        /// The trigger, with its class and properties.
        trigger: &'static Object,
    },
    /// A body touches a trigger, and did in the step before.
    Stay {
        /// Whose body it is.
        entity: Handle,
        /// The trigger, with its class and properties.
        trigger: &'static Object,
    },
    /// A body has left a trigger, fallen asleep in it or been despawned.
    Leave {
        /// Whose body it is. It may be gone.
        entity: Handle,
        /// The trigger, with its class and properties.
        trigger: &'static Object,
    },
}

/// Why the engine despawned an entity.
///
/// ```
/// # use megadrive_engine::*; use megadrive_math::*;
/// fn makes_sparks(event: Event) -> bool {
///     matches!(event, Event::Despawned { cause: Cause::Map | Cause::Hit, .. })
/// }
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Cause {
    /// Its lifetime ran out.
    Lifetime,
    /// Its animation [finished](crate::Blueprint::despawn_when_finished).
    Finished,
    /// It [met a wall](crate::OnMap::Despawn).
    Map,
    /// A [hit action](crate::OnHit), its own or another's.
    Hit,
    /// Its [parent](crate::World::attach) is gone.
    Parent,
}

const CAPACITY: usize = 96;
/// The most events of the sort that comes again in the next step, so that the others always have room.
const REPEATS: usize = 64;
/// The room that is sure to be there for all other events.
pub(crate) const RESERVE: usize = CAPACITY - REPEATS;

/// The events of one step. There are three sorts, and none of them can be starved by a crowd of others.
///
/// - An ending, which is a despawn or a finished animation, always happens. If the list is busy, the entity keeps it.
/// - A lasting touch is reported in every step. If there are too many, they take turns.
/// - Any other event happens only if it finds room, and is tried again in the next step.
#[derive(Debug)]
pub(crate) struct Events {
    read: u8,
    pub overflowed: bool,
    /// The first entity that may still keep an ending, if any may.
    pub next_untold: Option<u16>,
    /// How many repeating events this step has had, and the count at which its turn ends.
    offered: u16,
    turn_end: u16,
    /// Where they are in the list, and which of those places is overwritten next.
    repeats: heapless::Vec<u8, REPEATS, u8>,
    oldest: u8,
    list: heapless::Vec<Event, CAPACITY, u8>,
}

impl Events {
    pub const fn new() -> Self {
        let repeats = heapless::Vec::new();
        let list = heapless::Vec::new();
        Self { read: 0, overflowed: false, next_untold: None, offered: 0, turn_end: 0, repeats, oldest: 0, list }
    }

    /// Starts a step. Its repeating events follow on from the last that the step before had room for.
    #[inline]
    pub fn clear(&mut self) {
        let kept = self.repeats.len() as u16;
        let last = self.turn_end.max(kept);
        self.turn_end = if last < self.offered { last.saturating_add(kept) } else { 0 };
        self.list.clear();
        self.repeats.clear();
        (self.read, self.overflowed, self.next_untold, self.offered, self.oldest) = (0, false, None, 0, 0);
    }

    /// Whether the step had no events. It then has nothing to clear.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.list.is_empty()
    }

    #[inline]
    pub fn has_room(&self, count: usize) -> bool {
        self.list.len() + count <= CAPACITY
    }

    /// As [`Self::has_room`], for events that are put off if it has not.
    #[inline]
    pub fn reserve(&mut self, count: usize) -> bool {
        let fits = self.has_room(count);
        if !fits {
            self.overflowed = true;
        }
        fits
    }

    #[inline(never)]
    pub fn push(&mut self, event: Event) {
        self.overflowed |= self.list.push(event).is_err();
    }

    /// Adds an ending, or returns false if its entity must keep it.
    #[inline]
    pub fn push_ending(&mut self, event: Event) -> bool {
        let fits = self.list.len() - self.repeats.len() < RESERVE;
        if fits {
            self.push(event);
        } else {
            self.next_untold = Some(0);
        }
        fits
    }

    /// Adds an event that will come again in the next step.
    #[inline(always)]
    pub fn push_repeating(&mut self, event: Event) {
        self.offered = self.offered.saturating_add(1);
        if !self.list.is_full() && self.repeats.push(self.list.len() as u8).is_ok() {
            _ = self.list.push(event);
        } else if let Some(place) = self.take_turn() {
            *place = event;
        }
    }

    /// The place of an earlier repeating event, if it is the turn of one that has found no room.
    #[cold]
    fn take_turn(&mut self) -> Option<&mut Event> {
        self.overflowed = true;
        let oldest = *self.repeats.get(usize::from(self.oldest)).filter(|_| self.offered <= self.turn_end)?;
        self.oldest = if usize::from(self.oldest) + 1 < self.repeats.len() { self.oldest + 1 } else { 0 };
        self.list.get_mut(usize::from(oldest))
    }

    #[inline]
    pub fn pop(&mut self) -> Option<Event> {
        let event = *self.list.get(usize::from(self.read))?;
        self.read += 1;
        Some(event)
    }
}
