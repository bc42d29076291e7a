//! A model of the machine at the level of its ports. It draws nothing and keeps no time.

mod gun;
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

pub use gun::{GunModel, Hand};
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
    start_own_driver, with_gate_shut, with_z80_off_bus, with_z80_off_bus as with_z80_stopped, write_z80,
};

use super::{Command, Source, VERSION_OVERSEAS, VERSION_PAL, interlace, light, register, set_register};
use crate::global::global;

#[derive(Default)]
pub struct Machine {
    pub pal: bool,
    pub vdp: VdpModel,
    pub ports: Ports,
    line: u8,
    /// The H counter.
    column: u8,
    /// The pixels by which a light gun reports the beam late.
    pub gun_delay: i16,
    on_external: Option<fn()>,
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

pub fn connect_external(handler: fn()) {
    machine().on_external = Some(handler);
}

pub fn run_h_interrupt() {
    unreachable!("the model raises one interrupt at a time");
}

pub fn pause(_cycles: u16) {}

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
    let machine = machine();
    u16::from_be_bytes([machine.line, machine.column])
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
    show_beam_to_gun();
    machine().line = 0xF0;
    machine().column = 0;
    machine().vdp.status |= if light::is_on() { super::status::VBLANK } else { 0 };
    machine().ports.rest();
    machine().vdp.transferred = 0;
    on_vblank();
}

fn show_beam_to_gun() {
    let mut machine = machine();
    let is_wide = machine.vdp.register(register::MODE_4) & 1 != 0;
    let is_tall = machine.vdp.register(register::MODE_2) & 8 != 0;
    // The H counter's last value before its jump, and its first after.
    let (width, last, resumes) = if is_wide { (320, 0xB6, 0xE5) } else { (256, 0x93, 0xE9) };
    if machine.vdp.register(register::SCROLL_MODE) & light::EXTERNAL_INTERRUPT != 0
        && let Some((pairs, line)) = machine.ports.light(width, if is_tall { 240 } else { 224 })
        && let Some(handler) = machine.on_external
    {
        let mut counts = (0..=last).chain(resumes..=0xFF).cycle();
        machine.column = counts.nth((pairs + machine.gun_delay / 2) as usize).expect("it cycles");
        machine.line = interlace::counter_of(line as u16) as u8;
        drop(machine);
        handler();
    }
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

    pub fn last_address(&self) -> u16 {
        self.address().wrapping_add((self.words.len() as u16).wrapping_sub(1).wrapping_mul(self.step.into()))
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
