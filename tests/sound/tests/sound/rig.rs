//! The `player` program in an emulator.

use std::path::Path;
use std::sync::LazyLock;

use mega_build::{Built, Options, Program, Project};
use mega_emulator::GenesisPlusGx;
use mega_machine::{Machine, Region, SoundWrite};
use mega_sound_tests::{MUSIC, SOUNDS, request};
use megadrive::formats::{Effect, Music};

use crate::chips::Chips;

pub type Request = [u16; 3];

pub const FILL_BLANKS: Request = [request::FILL_BLANKS, 0, 0];
const BOOT_FRAMES: u32 = 20;

struct Player {
    rom: Vec<u8>,
    requests: u32,
    load: u32,
    position: u32,
}

pub fn build(name: &str) -> Built {
    let project = Project::open(Some(&Path::new(env!("CARGO_MANIFEST_DIR")).join("Cargo.toml")), None).unwrap();
    project.build(&Options { program: Program::Bin(name.into()), ..Options::default() }).unwrap()
}

static PLAYER: LazyLock<Player> = LazyLock::new(|| {
    let built = build("player");
    assert_eq!(built.warnings, [""; 0]);
    let [requests, load, position] =
        ["REQUESTS", "LOAD", "POSITION"].map(|name| built.linked.address_of(name).unwrap());
    Player { rom: built.rom, requests, load, position }
});

pub fn play_music(music: &Music) -> Request {
    [request::PLAY_MUSIC, MUSIC.iter().position(|entry| entry.asset == music).unwrap() as u16, 0]
}

pub fn play(effect: &Effect) -> Request {
    [request::PLAY, SOUNDS.iter().position(|entry| entry.asset == effect).unwrap() as u16, 0]
}

pub fn play_jingle(music: &Music) -> Request {
    [request::PLAY_JINGLE, play_music(music)[1], 0]
}

/// A request about an effect.
pub fn set(kind: u16, effect: &Effect, value: i16) -> Request {
    [kind, play(effect)[1], value as u16]
}

pub fn file_of(music: &Music) -> &'static str {
    MUSIC[usize::from(play_music(music)[1])].file
}

fn bytes(requests: &[Request]) -> Vec<u8> {
    requests.as_flattened().iter().flat_map(|word| word.to_be_bytes()).collect()
}

/// The strict machine, whose FM chip has junk in its status.
pub struct Probe {
    machine: Machine,
    clock: f64,
    /// Each write but the DAC's, and its time in seconds.
    pub writes: Vec<(f64, SoundWrite)>,
    /// What the DAC was sent, as signed values, and when.
    pub dac: Vec<(f64, i8)>,
}

impl Probe {
    /// With the driver loaded and idle.
    pub fn new(is_pal: bool) -> Probe {
        let (region, clock) = if is_pal { (Region::Europe, 53_203_424.0) } else { (Region::Americas, 53_693_175.0) };
        let mut machine = Machine::new(&PLAYER.rom, mega_machine::PowerOn { region, ..Default::default() });
        machine.scramble_fm_status();
        machine.run(BOOT_FRAMES);
        machine.take_sound_writes();
        let mut probe = Probe { machine, clock, writes: Vec::new(), dac: Vec::new() };
        probe.ask(&[[request::STOP_MUSIC, 0, 0]]).run(0.1);
        probe
    }

    pub fn ask(&mut self, requests: &[Request]) -> &mut Self {
        self.machine.write(PLAYER.requests, &bytes(requests));
        self
    }

    pub fn now(&self) -> f64 {
        self.machine.cycles() as f64 * 7.0 / self.clock
    }

    /// The DAC's period.
    pub fn slot(&self) -> f64 {
        4032.0 / self.clock
    }

    /// Fails if a rule of the hardware is broken.
    pub fn run(&mut self, seconds: f64) -> &mut Self {
        let end = self.now() + seconds;
        let mut timer = None;
        while self.now() < end {
            self.machine.run(1);
            for (time, write) in self.machine.take_sound_writes() {
                match write {
                    SoundWrite::Fm(0x2A, value) => self.dac.push((time as f64 / self.clock, (value ^ 0x80) as i8)),
                    SoundWrite::Fm(0x27, value) if timer.replace(value) == Some(value) => {}
                    _ => self.writes.push((time as f64 / self.clock, write)),
                }
            }
        }
        assert!(self.machine.findings().is_empty(), "{:#?}", self.machine.findings());
        self
    }

    pub fn dma_load(&self) -> u8 {
        self.machine.read(PLAYER.load, 2).unwrap()[1]
    }

    /// The song's ticks and loops, as the game is told them.
    pub fn position(&self) -> [u16; 2] {
        let bytes = self.machine.read(PLAYER.position, 4).unwrap();
        [0, 2].map(|at| u16::from_be_bytes([bytes[at], bytes[at + 1]]))
    }

    pub fn chips(&self) -> Chips {
        Chips::after(&self.writes, f64::INFINITY)
    }

    /// What the DAC has played, less its silences.
    pub fn heard(&self) -> Vec<i8> {
        self.dac.iter().map(|value| value.1).filter(|&value| value != 0).collect()
    }

    /// The samples that the DAC has missed, and the longest time between two, in samples.
    pub fn stalls(&self) -> (i64, f64) {
        let slots = (self.dac[self.dac.len() - 1].0 - self.dac[0].0) / self.slot();
        let longest = self.dac.windows(2).map(|pair| pair[1].0 - pair[0].0).fold(0.0, f64::max);
        (slots.round() as i64 + 1 - self.dac.len() as i64, longest / self.slot())
    }
}

pub struct Listener(GenesisPlusGx);

impl Listener {
    pub fn new(is_pal: bool) -> Listener {
        let region = if is_pal { Region::Europe } else { Region::Americas };
        let mut console =
            GenesisPlusGx::new(&PLAYER.rom, mega_emulator::PowerOn { region, ..Default::default() }).unwrap();
        console.run(BOOT_FRAMES);
        Listener(console)
    }

    pub fn ask(&mut self, requests: &[Request]) -> &mut Self {
        self.0.write(PLAYER.requests, &bytes(requests));
        self
    }

    pub fn reset(&mut self) {
        self.0.reset();
    }

    /// In mono at 44.1 kHz.
    pub fn record(&mut self, seconds: f64) -> Vec<f64> {
        let [left, right] = self.record_sides(seconds);
        left.iter().zip(right).map(|(left, right)| (left + right) / 2.0).collect()
    }

    pub fn record_sides(&mut self, seconds: f64) -> [Vec<f64>; 2] {
        let mut sound = Vec::new();
        while sound.len() < 2 * (seconds * 44_100.0) as usize {
            self.0.run(1);
            sound.extend(self.0.audio().iter().copied().map(f64::from));
        }
        [0, 1].map(|side| sound.iter().copied().skip(side).step_by(2).collect())
    }
}
