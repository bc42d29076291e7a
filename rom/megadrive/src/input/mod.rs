//! The pads. They are read once a frame, by every commit, and may be plugged in or pulled out at any time.

mod buttons;
mod pad;

use core::cell::Cell;
use core::marker::PhantomData;

pub use buttons::Buttons;
pub use pad::{Pad, PadKind};

use crate::global::global;
use crate::hw;

const PORTS: usize = 2;

global! {
    static PADS: [Cell<Pad>; PORTS] = [const { Cell::new(Pad::ABSENT) }; PORTS];
}

/// What is plugged into the console.
#[derive(Debug)]
pub struct Input(PhantomData<*mut ()>);

impl Input {
    pub(crate) fn start() -> Self {
        (0..PORTS).for_each(pad::connect);
        Self(PhantomData)
    }

    /// A player's pad as of the last commit. Players count from 0; one who has no pad holds nothing.
    #[inline]
    pub fn pad(&self, player: usize) -> Pad {
        PADS.get().get(player).map_or(Pad::ABSENT, Cell::get)
    }

    /// Reads the pads. Only a game that commits [in steps](crate::video::Queued) calls this, once a frame: a
    /// six-button pad needs 2 ms of rest between reads.
    pub fn poll(&mut self) {
        poll();
    }
}

#[inline(never)]
pub(crate) fn poll() {
    let readings = hw::masked(|| hw::with_z80_stopped(|| [pad::read(0), pad::read(1)]));
    for (pad, (kind, held)) in PADS.get().iter().zip(readings) {
        pad.set(pad.get().followed_by(kind, held));
    }
}
