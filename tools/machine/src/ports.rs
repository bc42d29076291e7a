//! The version register and the controller ports, with a six-button pad in each of the first two.

use mega_input_script::Script;

use crate::clock::{Clocks, Region};

const TH: u8 = 0x40;
/// A pad forgets how often TH has fallen after about 1.5 ms.
const PAD_TIME_OUT: Clocks = 80_000;

#[derive(Clone, Copy, Default)]
struct Port {
    data: u8,
    outputs: u8,
    held: u16,
    falls: u8,
    last_fall: Clocks,
    /// How often the pad has been read through, which takes four falls.
    reads: u32,
}

impl Port {
    /// An input pin is pulled high.
    fn th(&self) -> bool {
        (self.data | !self.outputs) & TH != 0
    }

    fn falls_at(&self, now: Clocks) -> u8 {
        if now - self.last_fall > PAD_TIME_OUT { 0 } else { self.falls }
    }

    fn read(&self, now: Clocks) -> u8 {
        let [extra, held] = self.held.to_be_bytes();
        let start_and_a = held >> 2 & 0x30;
        let low_pins = match (self.th(), self.falls_at(now)) {
            (true, 3) => held & 0x30 | extra & 0x0F,
            (true, _) => held & 0x3F,
            (false, 3) => start_and_a | 0x0F,
            (false, 4) => start_and_a,
            (false, _) => start_and_a | 0x0C | held & 3,
        };
        let driven = self.outputs | 0x80;
        self.data & driven | !low_pins & !driven
    }
}

pub struct Ports {
    version: u8,
    ports: [Port; 3],
    recording: Option<Script>,
}

impl Ports {
    pub fn new(region: Region) -> Self {
        const NO_EXPANSION_WITH_TMSS: u8 = 0x21;
        let market = match region {
            Region::Japan => 0,
            Region::Americas => 0x80,
            Region::Europe => 0xC0,
        };
        Self { version: market | NO_EXPANSION_WITH_TMSS, ports: Default::default(), recording: None }
    }

    pub fn hold(&mut self, player: usize, buttons: u16) {
        self.ports[player].held = buttons;
    }

    /// Has each pad follow a script that counts reads.
    pub fn replay(&mut self, recording: Option<Script>) {
        self.recording = recording;
        self.follow_recording();
    }

    fn follow_recording(&mut self) {
        let Some(script) = &self.recording else { return };
        self.ports[..2]
            .iter_mut()
            .enumerate()
            .for_each(|(player, port)| port.held = script.held_at(port.reads)[player]);
    }

    /// `register` counts words from $A10000.
    pub fn read(&self, register: usize, now: Clocks) -> u8 {
        match register {
            0 => self.version,
            1 | 2 => self.ports[register - 1].read(now),
            3 => self.ports[2].data | !self.ports[2].outputs & 0x7F,
            4..=6 => self.ports[register - 4].outputs,
            7 | 10 | 13 => 0xFF,
            _ => 0,
        }
    }

    pub fn write(&mut self, register: usize, value: u8, now: Clocks) {
        if !(1..=6).contains(&register) {
            return;
        }
        let port = &mut self.ports[(register - 1) % 3];
        let was_high = port.th();
        *(if register <= 3 { &mut port.data } else { &mut port.outputs }) = value;
        if was_high && !port.th() {
            (port.falls, port.last_fall) = (port.falls_at(now) % 4 + 1, now);
            port.reads += u32::from(port.falls == 4);
            self.follow_recording();
        }
    }
}
