//! The longer way to read the ports, which also finds multitaps, mice and light guns. Each read finds out what is
//! plugged in, so anything may be swapped at any time.

use core::cell::Cell;

use super::multitap::{self, SOCKETS};
use super::port::{Greeting, Packet, exclusively};
use super::{Buttons, Mouse, PADS, PadKind, gun_port, mouse, pad};
use crate::global::global;

global! {
    pub static MICE: [Cell<Option<Mouse>>; 2] = [const { Cell::new(None) }; 2];
}

global! {
    /// How many players the ports counted for in the last frame, and in the one before.
    static PLAYERS_BEFORE: Cell<[u8; 2]> = Cell::new([0; 2]);
}

/// What one socket holds.
#[derive(Clone, Copy)]
pub enum Reading {
    Nothing,
    Pad(PadKind, Buttons),
    Mouse(Mouse),
}

impl From<(Option<PadKind>, Buttons)> for Reading {
    fn from((kind, held): (Option<PadKind>, Buttons)) -> Self {
        kind.map_or(Self::Nothing, |kind| Self::Pad(kind, held))
    }
}

pub fn poll() {
    let [mut first, mut second] = [[Reading::Nothing; SOCKETS]; 2];
    let second_is_tap = !gun_port::is_plugged_in() && read_port(1, &mut second);
    let has_gun = gun_port::is_plugged_in();
    let second_is_free = !second_is_tap && !has_gun && matches!(second[0], Reading::Nothing);
    let first_is_tap = second_is_free && multitap::read_ea(&mut first) || read_port(0, &mut first);
    if has_gun {
        gun_port::poll();
    }

    let mut seats = Seats { players: 0, mice: 0 };
    for (sockets, is_tap) in [(&first, first_is_tap), (&second, second_is_tap)] {
        seats.fill(&sockets[0]);
        if is_tap {
            sockets[1..].iter().for_each(|reading| seats.fill(reading));
        }
    }
    MICE.get().iter().skip(seats.mice.into()).for_each(|place| place.set(None));

    // A player who has gone needs two frames to be at rest: one in which the buttons are released, and one after it.
    let [last, before_last] = PLAYERS_BEFORE.get().get();
    PLAYERS_BEFORE.get().set([seats.players, last]);
    while seats.players < last.max(before_last) {
        seats.fill(&Reading::Nothing);
    }
}

/// How many players and mice have been given their readings.
struct Seats {
    players: u8,
    mice: u8,
}

impl Seats {
    #[inline(never)]
    fn fill(&mut self, reading: &Reading) {
        let (kind, held) = match *reading {
            Reading::Pad(kind, held) => (Some(kind), held),
            Reading::Mouse(mouse) => {
                if let Some(place) = MICE.get().get(usize::from(self.mice)) {
                    place.set(Some(mouse.after(place.get())));
                    self.mice += 1;
                }
                (None, Buttons::NONE)
            }
            Reading::Nothing => (None, Buttons::NONE),
        };
        if let Some(pad) = PADS.get().get(usize::from(self.players)) {
            pad.set(pad.get().followed_by(kind, held));
        }
        self.players += 1;
    }
}

/// Returns whether the port holds Sega's multitap.
#[inline(never)]
fn read_port(port: usize, sockets: &mut [Reading; SOCKETS]) -> bool {
    let greeting = exclusively(|| {
        let greeting = Greeting::exchange(port);
        // A six-button pad would lose count if interrupts came in here.
        if !matches!(greeting.nibbles(), multitap::SEGA_GREETING | mouse::GREETING)
            && !gun_port::answers(port, greeting)
        {
            sockets[0] = pad::read_after(port, greeting).into();
        }
        greeting.nibbles()
    });
    match greeting {
        multitap::SEGA_GREETING => _ = multitap::read_sega(Packet::after_greeting(port), sockets),
        mouse::GREETING => {
            let mut packet = Packet::after_greeting(port);
            // The two nibbles after the greeting differ between makes.
            sockets[0] = packet.byte().and_then(|_| Mouse::read(&mut packet)).map_or(Reading::Nothing, Reading::Mouse);
        }
        _ => {}
    }
    greeting == multitap::SEGA_GREETING
}
