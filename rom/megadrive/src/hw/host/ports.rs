//! The two controller ports, and the multitaps that may be in them.

use std::vec::Vec;

use super::gun::GunModel;
use super::mouse::MouseModel;
use super::pad::PadModel;
use crate::input::PadKind;

const SELECT: u8 = 0x40;
const REQUEST: u8 = 0x20;

/// The multitaps of a [`testing`](crate::testing) console.
///
/// ```
/// use megadrive::input::{Buttons, PadKind};
/// use megadrive::testing::Multitap;
///
/// let (mut console, machine) = megadrive::testing::console();
/// console.input.enable_accessories();
/// machine.plug_multitap(Multitap::SegaInFirst);
/// machine.plug(3, Some(PadKind::ThreeButton));
/// machine.hold(3, Buttons::A);
/// console.video.commit();
/// assert!(console.input.pad(3).held(Buttons::A));
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Multitap {
    /// None: a player in each port.
    #[default]
    None,
    /// Sega's, in port 1.
    SegaInFirst,
    /// Sega's, in port 2.
    SegaInSecond,
    /// Sega's, one in each port.
    SegaInBoth,
    /// EA's, which fills both ports.
    Ea,
}

/// What one player has. A mouse takes the pad's place.
#[derive(Default)]
pub struct Socket {
    pub pad: PadModel,
    pub mouse: Option<MouseModel>,
}

#[derive(Default)]
pub struct Ports {
    pub multitap: Multitap,
    /// By player.
    pub sockets: [Socket; 8],
    /// It takes the place of whatever else port 2 has.
    pub gun: Option<GunModel>,
    /// How many reads a mouse or Sega's multitap takes to answer each request.
    pub delay: u32,
    /// The nibble of a packet from which on they stop answering.
    pub stall_at: Option<usize>,
    ports: [Port; 2],
    ea_choice: usize,
}

#[derive(Default)]
struct Port {
    outputs: u8,
    data: u8,
    /// Nibbles, from the one shown when the select pin falls.
    packet: Vec<u8>,
    position: usize,
    reads_since_request: u32,
}

enum Wiring {
    Direct { player: usize },
    Sega { first_player: usize },
    Ea,
}

impl Port {
    /// Pins that nothing drives are pulled high.
    fn pins(&self) -> u8 {
        (self.data | !self.outputs) & 0x7F
    }
}

impl Ports {
    pub fn set_outputs(&mut self, port: usize, outputs: u8) {
        self.drive(port, outputs, self.ports[port].data);
    }

    pub fn write(&mut self, port: usize, data: u8) {
        self.drive(port, self.ports[port].outputs, data);
    }

    pub fn read(&mut self, port: usize) -> u8 {
        if let (1, Some(gun)) = (port, &self.gun) {
            return gun.read(self.ports[1].data & self.ports[1].outputs);
        }
        match self.wiring(port) {
            Wiring::Direct { player } if self.sockets[player].mouse.is_none() => self.sockets[player].pad.read(),
            Wiring::Direct { .. } => self.answer(port, 0x0),
            Wiring::Sega { .. } => self.answer(port, 0x3),
            Wiring::Ea if port == 1 => 0x7F,
            Wiring::Ea if self.ea_choice >= 4 => 0x7C,
            Wiring::Ea => self.sockets[self.ea_choice].pad.read(),
        }
    }

    /// Where a light gun raises the external interrupt, on a screen of this size.
    pub fn light(&self, width: i16, height: i16) -> Option<(i16, i16)> {
        const INTERRUPT: u8 = 0x80;
        let port = &self.ports[1];
        self.gun.as_ref().filter(|_| port.outputs & (INTERRUPT | SELECT) == INTERRUPT)?.sees(port.pins(), width, height)
    }

    /// Lets a frame's time pass.
    pub fn rest(&mut self) {
        self.sockets.iter_mut().for_each(|socket| socket.pad.rest());
    }

    fn wiring(&self, port: usize) -> Wiring {
        match (self.multitap, port) {
            (Multitap::Ea, _) => Wiring::Ea,
            (Multitap::SegaInFirst | Multitap::SegaInBoth, 0) => Wiring::Sega { first_player: 0 },
            (Multitap::SegaInFirst, _) => Wiring::Direct { player: 4 },
            (Multitap::SegaInBoth, _) => Wiring::Sega { first_player: 4 },
            (Multitap::SegaInSecond, 1) => Wiring::Sega { first_player: 1 },
            (Multitap::SegaInSecond | Multitap::None, _) => Wiring::Direct { player: port },
        }
    }

    fn drive(&mut self, port: usize, outputs: u8, data: u8) {
        let before = self.ports[port].pins();
        (self.ports[port].outputs, self.ports[port].data) = (outputs, data);
        let pins = self.ports[port].pins();
        match self.wiring(port) {
            _ if port == 1 && self.gun.is_some() => {}
            Wiring::Direct { player } if self.sockets[player].mouse.is_none() => {
                let pad = &mut self.sockets[player].pad;
                assert!(pad.kind.is_none() || outputs & !SELECT == 0, "the console drives a pin that a pad drives too");
                pad.write(pins);
            }
            Wiring::Ea if port == 0 => self.sockets[self.ea_choice % 4].pad.write(pins),
            Wiring::Ea if pins & 0x03 == 0 => self.ea_choice = usize::from(pins >> 4),
            Wiring::Ea => {}
            wiring if before & !pins & SELECT != 0 => {
                let packet = self.packet(&wiring);
                self.ports[port] = Port { outputs, data, packet, position: 0, reads_since_request: u32::MAX };
            }
            _ if (before ^ pins) & REQUEST != 0 => {
                self.ports[port].position += 1;
                self.ports[port].reads_since_request = 0;
            }
            _ => {}
        }
    }

    fn packet(&mut self, wiring: &Wiring) -> Vec<u8> {
        let (mut packet, sockets) = match *wiring {
            Wiring::Sega { first_player } => {
                let sockets = &mut self.sockets[first_player..][..4];
                ([0xF, 0x0, 0x0].into_iter().chain(sockets.iter().map(Socket::kind)).collect(), sockets)
            }
            Wiring::Direct { player } => (Vec::from([0xB, 0xF, 0xF]), &mut self.sockets[player..][..1]),
            Wiring::Ea => unreachable!("it sends no packets"),
        };
        packet.extend(sockets.iter_mut().flat_map(Socket::nibbles));
        packet
    }

    /// Until a device acknowledges a request, its last answer stays on the pins.
    fn answer(&mut self, port: usize, at_rest: u8) -> u8 {
        let port = &mut self.ports[port];
        if port.pins() & SELECT != 0 {
            return port.pins() & 0x70 | at_rest;
        }
        let is_late = port.reads_since_request < self.delay;
        port.reads_since_request = port.reads_since_request.saturating_add(1);
        let shown = (port.position - usize::from(is_late)).min(self.stall_at.map_or(usize::MAX, |at| at - 1));
        let acknowledge = if shown.is_multiple_of(2) { 0x10 } else { 0 };
        port.pins() & REQUEST | acknowledge | port.packet.get(shown).copied().unwrap_or(0xF)
    }
}

impl Socket {
    fn kind(&self) -> u8 {
        match (&self.mouse, self.pad.kind) {
            (Some(_), _) => 0x2,
            (None, Some(PadKind::ThreeButton)) => 0x0,
            (None, Some(PadKind::SixButton)) => 0x1,
            (None, None) => 0xF,
        }
    }

    fn nibbles(&mut self) -> Vec<u8> {
        if let Some(mouse) = &mut self.mouse {
            return mouse.report().into();
        }
        let count = self.pad.kind.map_or(0, |kind| if kind == PadKind::SixButton { 3 } else { 2 });
        (0..count).map(|nibble| (!self.pad.held.to_bits() >> (4 * nibble)) as u8 & 0xF).collect()
    }
}
