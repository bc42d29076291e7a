//! The VDP: its memories and registers here, and its ports, beam and picture in the files beside.

mod beam;
mod ports;
mod raster;
mod render;
mod sprites;

pub use beam::Moment;
pub use ports::{Memory, Request};
pub use raster::CramWrite;
pub use render::Picture;

use crate::clock::{Clocks, Region};
use crate::noise;

const SPRITE_ENTRIES: usize = 80;

pub struct Vdp {
    pub region: Region,
    registers: [u8; 24],
    vram: Vec<u8>,
    cram: [u16; 64],
    vsram: [u16; 40],
    sprites: sprites::Sprites,
    beam: beam::Beam,
    port: ports::Port,
    pub raster: raster::Watch,
    pub screen: render::Screen,
}

impl Vdp {
    pub fn new(region: Region, random: &mut fastrand::Rng) -> Self {
        Self {
            region,
            registers: [0; 24],
            vram: noise(random, 0x1_0000),
            cram: std::array::from_fn(|_| random.u16(..) & 0xEEE),
            vsram: std::array::from_fn(|_| random.u16(..) & 0x7FF),
            sprites: sprites::Sprites::new(random),
            beam: beam::Beam::default(),
            port: ports::Port::default(),
            raster: raster::Watch::default(),
            screen: render::Screen::default(),
        }
    }

    pub fn is_displaying(&self) -> bool {
        self.registers[1] & 0x44 == 0x44
    }

    /// Whether a fill or a copy is under way.
    pub fn is_busy(&self, now: Clocks) -> bool {
        now < self.port.busy_until
    }

    /// The bytes that DMA can bring to VRAM in one vblank.
    pub fn blank_capacity(&self) -> u32 {
        u32::from(self.region.lines() - 1 - self.height()) * self.slots_a_line(true) as u32
    }

    fn is_wide(&self) -> bool {
        self.registers[12] & 1 != 0
    }

    /// 1 in interlace mode 2, where cells are 16 pixels high and each picture has every other line. Otherwise 0.
    fn tallness(&self) -> usize {
        usize::from(self.registers[12] & 6 == 6)
    }

    /// The beam's line, counted in the lines of both pictures if it is interlaced.
    fn tall_line(&self) -> usize {
        usize::from(self.beam.line) << self.tallness() | usize::from(self.beam.is_odd_frame) & self.tallness()
    }

    fn width(&self) -> usize {
        if self.is_wide() { 320 } else { 256 }
    }

    fn height(&self) -> u16 {
        if self.registers[1] & 8 != 0 { 240 } else { 224 }
    }

    /// How many bytes of VRAM the ports may reach in a line.
    fn slots_a_line(&self, is_blank: bool) -> Clocks {
        [[16, 18], [166, 204]][usize::from(is_blank)][usize::from(self.is_wide())]
    }

    fn word(&self, address: usize) -> u16 {
        u16::from_be_bytes([self.vram[address & 0xFFFE], self.vram[address & 0xFFFE | 1]])
    }
}
