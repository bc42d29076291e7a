//! Reading a step's events, among them the endings that entities keep when the list is busy.

use super::World;
use crate::entity::{Status, flags};
use crate::event::Events;
use crate::{Cause, Entity, Event};

impl<D, const ENTITIES: usize, const PARTICLES: usize, const EDITS: usize> World<D, ENTITIES, PARTICLES, EDITS> {
    /// The next event of the last step. They come in the order in which they happened, unless there are over 32.
    ///
    /// ```
    /// # use megadrive_engine::*; use megadrive_math::*;
    /// # static THING: Blueprint = Blueprint::invisible(Kind::new(0));
    /// # let mut world: World = World::new();
    /// world.step(Step::ONE)?;
    /// while let Some(event) = world.next_event() {
    ///     println!("{event:?}");
    /// }
    /// # Ok::<(), Error>(())
    /// ```
    #[inline]
    pub fn next_event(&mut self) -> Option<Event> {
        self.events.pop().or_else(|| self.events.next_untold.and_then(|first| self.next_untold_event(first)))
    }

    #[cold]
    fn next_untold_event(&mut self, first: u16) -> Option<Event> {
        let mut rest = (first..).zip(self.slots.entities.all_mut().iter_mut().skip(first.into()));
        let found = rest.find_map(|(index, entity)| Some((index, entity.bare_mut().take_untold_event()?)));
        self.events.next_untold = found.map(|(index, _)| index);
        found.map(|(_, event)| event)
    }

    /// Drops the events that were not read.
    #[inline(always)]
    pub(super) fn drop_events(&mut self) {
        if self.events.is_empty() {
            return;
        }
        while let Some(first) = self.events.next_untold {
            self.next_untold_event(first);
        }
        self.events.clear();
    }
}

impl Entity {
    /// Despawns it, and tells the game.
    #[cold]
    pub(super) fn leave(&mut self, cause: Cause, events: &mut Events) {
        if self.is_awake() {
            self.end(Status::Leaving);
            if !events.push_ending(Event::Despawned { entity: self.handle, cause }) {
                self.untold_cause = Some(cause);
            }
        }
    }

    /// Tells the game that its animation has finished.
    #[cold]
    pub(super) fn finish(&mut self, events: &mut Events) {
        self.flags |= flags::FINISHED;
        if !events.push_ending(Event::Finished { entity: self.handle }) {
            self.flags |= flags::UNTOLD_FINISH;
        }
        if self.blueprint.despawns_when_finished {
            self.leave(Cause::Finished, events);
        }
    }

    fn take_untold_event(&mut self) -> Option<Event> {
        if self.has(flags::UNTOLD_FINISH) {
            self.flags &= !flags::UNTOLD_FINISH;
            return Some(Event::Finished { entity: self.handle });
        }
        self.untold_cause.take().map(|cause| Event::Despawned { entity: self.handle, cause })
    }
}
