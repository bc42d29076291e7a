//! The host has no Z80. `Sound` keeps all that a game can ask about on the 68000's side.

use core::cell::{Cell, RefCell};
use std::vec::Vec;

use crate::global::global;
use crate::hw::Z80_RAM_BYTES;

global! {
    static DRIVER_RUNS: Cell<bool> = Cell::new(false);
}

global! {
    /// The Z80's memory, once a game has put its own driver there. That does not run.
    static MEMORY: RefCell<Vec<u8>> = RefCell::default();
}

pub fn silence() {}

pub fn with_z80_off_bus<R>(f: impl FnOnce() -> R) -> R {
    f()
}

pub fn with_gate_shut(f: impl FnOnce()) {
    f()
}

pub fn driver_runs() -> bool {
    DRIVER_RUNS.get().get()
}

pub fn start_driver(_effects_period: u32, _lone_level: u8) {
    DRIVER_RUNS.get().set(true);
}

pub fn queue_for_driver(_routine: u16, _first: u16, _rest: u32) {}

pub fn release_to_driver() {}

pub fn await_driver() {}

pub fn has_own_driver() -> bool {
    !MEMORY.get().borrow().is_empty()
}

/// # Safety
/// None here; it is as on the console.
pub unsafe fn start_own_driver(program: &[u8]) {
    DRIVER_RUNS.get().set(false);
    MEMORY.get().replace(std::vec![0; Z80_RAM_BYTES]);
    write_z80(0, program);
}

pub fn write_z80(address: u16, bytes: &[u8]) {
    MEMORY.get().borrow_mut()[address.into()..][..bytes.len()].copy_from_slice(bytes);
}

pub fn read_z80(address: u16, bytes: &mut [u8]) {
    bytes.copy_from_slice(&MEMORY.get().borrow()[address.into()..][..bytes.len()]);
}
