//! A model of the machine at the level of its ports. It draws nothing and keeps no time.

mod h_interrupt;
mod mapper;
mod mouse;
mod pad;
mod ports;
mod save_ram;
mod vdp;
mod z80;

use core::cell::{RefCell, RefMut};
use std::vec::Vec;

pub use h_interrupt::{
    Callee, Entry, call_aside, enter_at, ignore_h_interrupts, mark, mask_until_return, owns_h_interrupt, play,
    short_address,
};
pub use mapper::{less_bank_checks, pin, plus_bank_switch, unpin};
pub use ports::{Multitap, Ports};
pub use save_ram::{read_save_ram, save_ram, write_save_ram};
pub use vdp::VdpModel;
pub use z80::{
    await_driver, driver_runs, has_own_driver, queue_for_driver, read_z80, release_to_driver, silence, start_driver,
    start_own_driver, with_z80_off_bus, write_z80,
};

use super::{Command, Source, VERSION_OVERSEAS, VERSION_PAL, register, set_register};
use crate::global::global;

#[derive(Default)]
pub struct Machine {
    pub pal: bool,
    pub vdp: VdpModel,
    pub ports: Ports,
    line: u8,
    on_vblank: Option<fn()>,
    on_line: Option<Entry>,
    pub video_in_use: bool,
}

/// Whether a transfer from work RAM can cross a 128 KiB boundary.
pub const DMA_SPLITS_RAM: bool = true;

global! {
    static MACHINE: RefCell<Machine> = RefCell::default();
}

pub fn machine() -> RefMut<'static, Machine> {
    MACHINE.get().borrow_mut()
}

pub fn connect_vblank(handler: fn()) {
    machine().on_vblank = Some(handler);
}

pub fn set_video_in_use(in_use: bool) {
    machine().video_in_use = in_use;
}

pub fn masked<R>(f: impl FnOnce() -> R) -> R {
    f()
}

pub fn is_masked() -> bool {
    false
}

pub fn version() -> u8 {
    VERSION_OVERSEAS | if machine().pal { VERSION_PAL } else { 0 }
}

pub fn unlock() {}

pub fn set_port_outputs(port: usize, pins: u8) {
    machine().ports.set_outputs(port, pins);
}

pub fn write_port(port: usize, pins: u8) {
    machine().ports.write(port, pins);
}

pub fn read_port(port: usize) -> u8 {
    machine().ports.read(port)
}

pub fn write_control(word: u16) {
    machine().vdp.write_register(word);
}

pub fn write_command(command: Command) {
    machine().vdp.write_command(command);
}

pub fn write_whole_command(command: Command) {
    write_command(command);
}

pub fn repeat_data(word: u16, count: u16) {
    assert!(count <= 240);
    (0..count).for_each(|_| write_data(word));
}

pub fn read_data() -> u16 {
    machine().vdp.read_data()
}

pub fn hv_counter() -> u16 {
    u16::from(line()) << 8
}

pub fn await_next_line() {}

pub fn is_soft_reset() -> bool {
    false
}

pub fn write_data(word: u16) {
    machine().vdp.write_data(word);
}

pub fn write_data_pair(words: u32) {
    let [a, b, c, d] = words.to_ne_bytes();
    write_data(u16::from_ne_bytes([a, b]));
    write_data(u16::from_ne_bytes([c, d]));
}

pub fn read_status() -> u16 {
    core::mem::take(&mut machine().vdp.status)
}

pub fn line() -> u8 {
    machine().line
}

/// Lets one frame pass, with its interrupts.
pub fn await_interrupt() {
    let on_vblank = machine().on_vblank.expect("the console has started");
    let interrupted_lines = machine().vdp.interrupted_lines();
    for line in interrupted_lines {
        machine().line = line - 1;
        let entry = machine().on_line;
        entry.inspect(|Entry(on_line)| on_line());
    }
    machine().line = 0xF0;
    machine().ports.rest();
    machine().vdp.transferred = 0;
    on_vblank();
}

/// Unlike the real one it copies its source at once, so that it needs no pointer.
pub struct Transfer {
    words: Vec<u16>,
    command: Command,
    step: u8,
}

impl Transfer {
    pub const EMPTY: Self = Self { words: Vec::new(), command: Command::NONE, step: 0 };

    pub fn prepare(&mut self) {}

    pub fn address(&self) -> u16 {
        self.command.address()
    }

    pub fn set(&mut self, source: Source<'_>, Command(first, second): Command, step: u8) {
        assert!((1..=source.left_in_block()).contains(&source.len()), "a console would botch this transfer");
        assert!(second & Command::DMA != 0, "the command starts no transfer");
        *self = Self { words: source.values().collect(), command: Command(first, second & !Command::DMA), step };
    }
}

pub fn send(transfers: &[Transfer]) {
    for transfer in transfers {
        set_register(register::STEP, transfer.step);
        write_command(transfer.command);
        transfer.words.iter().copied().for_each(write_data);
        machine().vdp.transferred += transfer.words.len() * 2;
    }
    set_register(register::STEP, 2);
}
