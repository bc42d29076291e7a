//! The two adaptors for four players.

use super::accessories::Reading;
use super::port::{self, Packet, SELECT, exclusively};
use super::{Buttons, Mouse, PadKind, pad};
use crate::hw;

pub const SOCKETS: usize = 4;

pub const SEGA_GREETING: [u8; 2] = [0x3, 0xF];

/// Reads Sega's adaptor, which lists what is in its sockets and then sends the state of each. If it breaks off, the
/// remaining sockets are left as they are.
pub fn read_sega(mut packet: Packet, sockets: &mut [Reading; SOCKETS]) -> Option<()> {
    if packet.byte()? != 0 {
        return None;
    }
    let kinds = [packet.nibble()?, packet.nibble()?, packet.nibble()?, packet.nibble()?];
    for (socket, kind) in sockets.iter_mut().zip(kinds) {
        *socket = match kind {
            0 | 1 => {
                let low = packet.nibble()? | packet.nibble()? << 4;
                let (kind, high) =
                    if kind == 0 { (PadKind::ThreeButton, 0xF) } else { (PadKind::SixButton, packet.nibble()?) };
                Reading::Pad(kind, Buttons::from_bits(!u16::from_be_bytes([high, low])))
            }
            2 => Reading::Mouse(Mouse::read(&mut packet)?),
            0xF => Reading::Nothing,
            // There is no telling how much an unknown device sends.
            _ => return None,
        };
    }
    Some(())
}

/// Reads EA's adaptor if it is there. It fills both ports: the second chooses the pad that the first shows.
///
/// This drives every pin of the second port, so that must have nothing else in it.
pub fn read_ea(sockets: &mut [Reading; SOCKETS]) -> bool {
    const IDENTIFY: u8 = 7;
    let choose = |socket: u8| hw::write_port(1, socket << 4 | 0x0C);
    let shows_up_and_down = |socket| {
        choose(socket);
        hw::read_port(0) & 0x03 == 0
    };
    let present = exclusively(|| {
        choose(IDENTIFY);
        hw::set_port_outputs(1, 0x7F);
        // A mouse, or a worn pad, shows the same whatever is chosen.
        shows_up_and_down(IDENTIFY) & !shows_up_and_down(0)
    });
    if present {
        for (number, socket) in (0..).zip(sockets) {
            *socket = exclusively(|| {
                choose(number);
                pad::read(0).into()
            });
        }
    }
    exclusively(|| {
        choose(0);
        hw::set_port_outputs(1, SELECT);
        port::rest(1);
    });
    present
}
