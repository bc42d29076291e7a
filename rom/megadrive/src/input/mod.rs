//! Pads, multitaps and mice. They are read once a frame, by every commit, and may be plugged in or pulled out at any time.

mod accessories;
mod buttons;
mod mouse;
mod multitap;
mod pad;
mod port;
#[cfg(test)]
mod tests;

use core::cell::Cell;
use core::marker::PhantomData;

pub use buttons::Buttons;
pub use mouse::{Mouse, MouseButton};
pub use pad::{Pad, PadKind};

use crate::global::global;

/// The most that two multitaps take.
const PLAYERS: usize = 8;

global! {
    static PADS: [Cell<Pad>; PLAYERS] = [const { Cell::new(Pad::ABSENT) }; PLAYERS];
}

global! {
    /// A pointer, so that the linker drops the code from games that do not ask for it.
    static POLL_ACCESSORIES: Cell<Option<fn()>> = Cell::new(None);
}

/// What is plugged into the console.
#[derive(Debug)]
pub struct Input(PhantomData<*mut ()>);

impl Input {
    pub(crate) fn start() -> Self {
        port::exclusively(|| (0..2).for_each(port::rest));
        Self(PhantomData)
    }

    /// A player's pad as of the last commit. Players count from 0; one who has no pad holds nothing.
    #[inline]
    pub fn pad(&self, player: usize) -> Pad {
        PADS.get().get(player).map_or(Pad::ABSENT, Cell::get)
    }

    /// Looks for Sega's and EA's multitaps and for mice from now on, which makes each read longer.
    ///
    /// Players are numbered through port 1 and then port 2. A port counts for one, or for four if it has a multitap.
    pub fn enable_accessories(&mut self) {
        POLL_ACCESSORIES.get().set(Some(accessories::poll));
    }

    /// The first (0) or second (1) mouse as of the last commit, wherever it is plugged in. There is none until
    /// [`Self::enable_accessories`] has been called.
    pub fn mouse(&self, number: usize) -> Option<Mouse> {
        accessories::MICE.get().get(number)?.get()
    }

    /// Reads the pads. Only a game that commits [in steps](crate::video::Queued) calls this, once a frame: a
    /// six-button pad needs 2 ms of rest between reads.
    pub fn poll(&mut self) {
        poll();
    }
}

#[inline(never)]
pub(crate) fn poll() {
    if let Some(poll) = POLL_ACCESSORIES.get().get() {
        return poll();
    }
    let readings = port::exclusively(|| [pad::read(0), pad::read(1)]);
    for (pad, (kind, held)) in PADS.get().iter().zip(readings) {
        pad.set(pad.get().followed_by(kind, held));
    }
}
