//! A controller port's pins, and the two ways in which devices talk over them.

use crate::hw;

/// TH. The console drives it, and it rests high.
pub const SELECT: u8 = 0x40;
/// TR. A pad drives it, so the console may do so only once it knows that something else is there.
const REQUEST: u8 = 0x20;
/// TL.
const ACKNOWLEDGE: u8 = 0x10;

/// How many times in one packet a device may be found not ready: about 2 ms.
const MAX_RETRIES: u8 = 128;

/// Ports may be touched only in here or in [`briefly`]. Keep it short, as it holds up interrupts and sound.
#[inline(always)]
pub fn exclusively<R>(f: impl FnOnce() -> R) -> R {
    hw::masked(|| hw::with_z80_off_bus(f))
}

/// [`exclusively`] for a few accesses, which may come while the picture is drawn. It holds up no H-interrupt.
#[inline(always)]
pub fn briefly<R>(f: impl FnOnce() -> R) -> R {
    hw::between_h_interrupts(|| hw::with_z80_stopped(f))
}

/// Leaves a port as it is between reads.
pub fn rest(port: usize) {
    // In this order, `SELECT` never dips.
    hw::write_port(port, SELECT | REQUEST);
    hw::set_port_outputs(port, SELECT);
}

/// The pins before and after `SELECT` falls, by which every device tells what it is.
#[derive(Clone, Copy)]
pub struct Greeting {
    pub high: u8,
    pub low: u8,
}

impl Greeting {
    /// Leaves `SELECT` low.
    #[inline(always)]
    pub fn exchange(port: usize) -> Self {
        let high = hw::read_port(port);
        hw::write_port(port, 0);
        Self { high, low: hw::read_port(port) }
    }

    pub fn nibbles(self) -> [u8; 2] {
        [self.high & 0xF, self.low & 0xF]
    }
}

/// The rest of what a mouse or Sega's multitap has to say after its greeting: a nibble for each change of `REQUEST`.
pub struct Packet {
    port: usize,
    request: u8,
    retries_left: u8,
}

impl Packet {
    pub fn after_greeting(port: usize) -> Self {
        exclusively(|| {
            hw::write_port(port, REQUEST);
            hw::set_port_outputs(port, SELECT | REQUEST);
        });
        Self { port, request: REQUEST, retries_left: MAX_RETRIES }
    }

    /// `None` if the device has stopped answering. Interrupts are let in meanwhile, since a mouse is slow.
    #[inline(never)]
    pub fn nibble(&mut self) -> Option<u8> {
        self.request ^= REQUEST;
        let (port, request) = (self.port, self.request);
        let mut pins = exclusively(|| {
            hw::write_port(port, request);
            hw::read_port(port)
        });
        while (pins & ACKNOWLEDGE) << 1 != request {
            self.retries_left = self.retries_left.checked_sub(1)?;
            pins = exclusively(|| hw::read_port(port));
        }
        Some(pins & 0xF)
    }

    /// Two nibbles, the high one first.
    pub fn byte(&mut self) -> Option<u8> {
        Some(self.nibble()? << 4 | self.nibble()?)
    }
}

impl Drop for Packet {
    fn drop(&mut self) {
        exclusively(|| rest(self.port));
    }
}
