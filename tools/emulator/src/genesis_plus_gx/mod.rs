//! Genesis Plus GX, stepped frame by frame through libretro.

mod frontend;
mod input;
mod libretro;

use std::ops::Range;

use anyhow::Result;

use crate::{Picture, Region};
pub use input::{Device, button, gun_button, mouse_button};
use libretro::Core;

/// VRAM's place in a saved state: after the version, both RAMs, the Z80's lines, the ports and the sprite cache.
const VRAM: Range<usize> = {
    let start = 16 + 0x1_0000 + 0x2000 + 5 + 16 + 0x400;
    start..start + 0x1_0000
};
const CRAM: Range<usize> = VRAM.end..VRAM.end + 0x80;
const VSRAM: Range<usize> = CRAM.end..CRAM.end + 0x80;

/// The console that a ROM wakes up in. The default is the strictest.
#[derive(Clone, Copy, Debug)]
pub struct PowerOn {
    /// The console's region.
    pub region: Region,
    /// Whether the VDP freezes the console until TMSS is unlocked.
    pub tmss: bool,
    /// The seed of work RAM's random contents; `None` zeroes it.
    pub ram_seed: Option<u64>,
    /// What is in the two controller ports.
    pub ports: [Device; 2],
}

impl Default for PowerOn {
    fn default() -> Self {
        Self { region: Region::default(), tmss: true, ram_seed: Some(1), ports: [Device::Pad6; 2] }
    }
}

/// A console with a ROM in it. Any number may run at once, on any threads.
///
/// Accesses that freeze a real console freeze this one, silently. It ignores the ROM's log, which only BlastEm shows.
#[derive(Debug)]
pub struct GenesisPlusGx {
    core: Core,
    frames: u32,
    ports: [Device; 2],
}

impl GenesisPlusGx {
    /// Switches on, and stops before the first instruction.
    pub fn new(rom: &[u8], power_on: PowerOn) -> Result<Self> {
        let region = match power_on.region {
            Region::Japan => c"ntsc-j",
            Region::Americas => c"ntsc-u",
            Region::Europe => c"pal",
        };
        let options = vec![
            (c"genesis_plus_gx_region_detect", region),
            (c"genesis_plus_gx_bios", if power_on.tmss { c"enabled" } else { c"disabled" }),
            (c"genesis_plus_gx_force_dtack", c"disabled"),
            (c"genesis_plus_gx_addr_error", c"enabled"),
            (c"genesis_plus_gx_gun_input", c"lightgun"),
            // An interlaced picture has the lines of the last two frames.
            (c"genesis_plus_gx_render", c"double field"),
        ];
        let mut console = Self { core: Core::load(rom, options)?, frames: 0, ports: [Device::Nothing; 2] };
        for (port, device) in power_on.ports.into_iter().enumerate() {
            console.plug(port, device);
        }
        if let Some(seed) = power_on.ram_seed {
            let mut random = fastrand::Rng::with_seed(seed);
            console.core.work_ram().fill_with(|| random.u16(..));
        }
        Ok(console)
    }

    /// Runs so many frames. Each starts at vblank and ends with the picture's last line.
    pub fn run(&mut self, frames: u32) {
        for _ in 0..frames {
            self.core.run_frame();
            self.frames += 1;
        }
    }

    /// Presses the reset button, at a point in the frame that depends only on how many frames have run.
    pub fn reset(&mut self) {
        self.core.reset(self.frames);
    }

    /// Changes what is in port 0 or 1, at any time.
    pub fn plug(&mut self, port: usize, device: Device) {
        if device.fills_both_ports() {
            self.ports = [device; 2];
        } else if self.ports[port].fills_both_ports() {
            self.ports = [Device::Nothing; 2];
        }
        self.ports[port] = device;
        // The core stores each pad's kind by port but looks it up by player, so first give every player port 1's kind.
        let primer = if self.ports[1].has_six_buttons() { Device::SegaTap6 } else { Device::SegaTap3 };
        for (port, device) in [(0, primer), (1, primer), (0, self.ports[0]), (1, self.ports[1])] {
            self.core.plug(port, device.libretro_id());
        }
    }

    /// Holds exactly these [`button`]s, [`mouse_button`]s or [`gun_button`]s from now on. Players count the plugged
    /// devices from 0.
    pub fn hold(&mut self, player: usize, buttons: u16) {
        self.core.frontend.buttons[player] = buttons;
    }

    /// Moves the mouse this far in every frame from now on, rightwards and downwards.
    pub fn move_mouse(&mut self, x: i16, y: i16) {
        self.core.frontend.mouse_motion = [x, y];
    }

    /// Points a player's light gun at a pixel of the last frame's picture, or off the screen.
    pub fn aim(&mut self, player: usize, pixel: Option<(i16, i16)>) {
        let frontend = &mut self.core.frontend;
        let (width, height) = (frontend.frame_width, frontend.frame.len() / frontend.frame_width);
        // The picture runs from -0x7FFF to 0x7FFF, and this is the pixel's middle.
        let scale = |at: i16, size: usize| ((2 * i32::from(at) + 1) * 0x7FFF / size as i32 - 0x7FFF) as i16;
        frontend.aims[player] = pixel.map(|(x, y)| [scale(x, width), scale(y, height)]);
    }

    /// The last frame's picture.
    pub fn picture(&self) -> Picture {
        let (frame, width) = (&self.core.frontend.frame, self.core.frontend.frame_width);
        let intensities = frame.iter().map(|pixel| [12, 7, 1].map(|shift| (pixel >> shift & 15) as u8));
        Picture::new(width, frame.len().checked_div(width).unwrap_or(0), intensities.collect())
    }

    /// The last frame's sound at 44.1 kHz, left and right interleaved.
    pub fn audio(&self) -> &[i16] {
        &self.core.frontend.audio
    }

    /// Bytes of work RAM. Only the address's low 16 bits count.
    pub fn read(&mut self, address: u32, length: usize) -> Vec<u8> {
        let (ram, start) = (self.core.work_ram(), usize::from(address as u16));
        (start..start + length).map(|at| ram[at / 2].to_be_bytes()[at % 2]).collect()
    }

    /// A word of work RAM.
    pub fn read_u16(&mut self, address: u32) -> u16 {
        self.read(address, 2).into_iter().fold(0, |word, byte| word << 8 | u16::from(byte))
    }

    /// A long word of work RAM.
    pub fn read_u32(&mut self, address: u32) -> u32 {
        u32::from(self.read_u16(address)) << 16 | u32::from(self.read_u16(address + 2))
    }

    /// Changes bytes of work RAM.
    pub fn write(&mut self, address: u32, bytes: &[u8]) {
        let ram = self.core.work_ram();
        for (at, &byte) in (usize::from(address as u16)..).zip(bytes) {
            let mut word = ram[at / 2].to_be_bytes();
            word[at % 2] = byte;
            ram[at / 2] = u16::from_be_bytes(word);
        }
    }

    /// The 32 KiB of the cartridge's save RAM.
    pub fn save_ram(&mut self) -> Vec<u8> {
        self.core.save_ram().iter().skip(1).step_by(2).copied().collect()
    }

    /// Changes save RAM from its start, as a frontend does when it loads a save file.
    pub fn set_save_ram(&mut self, bytes: &[u8]) {
        self.core.save_ram().iter_mut().skip(1).step_by(2).zip(bytes).for_each(|(place, &byte)| *place = byte);
    }

    /// The 32,768 words of VRAM.
    pub fn vram(&mut self) -> Vec<u16> {
        self.saved_words(VRAM)
    }

    /// The 64 colours, as `0x0BGR`.
    pub fn cram(&mut self) -> Vec<u16> {
        // The core packs a colour into nine bits.
        let unpack = |packed: u16| (packed & 0o700) << 3 | (packed & 0o70) << 2 | (packed & 0o7) << 1;
        self.saved_words(CRAM).into_iter().map(unpack).collect()
    }

    /// Fills VRAM, CRAM and VSRAM at random, as a console's are when it is switched on. This also unlocks TMSS.
    pub fn scramble_video_memory(&mut self, seed: u64) {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut state = self.core.save_state();
        for (memory, mask) in [(VRAM, 0xFFFF), (CRAM, 0x1FF), (VSRAM, 0x7FF)] {
            state[memory].as_chunks_mut().0.fill_with(|| (random.u16(..) & mask).to_ne_bytes());
        }
        self.core.load_state(&state);
    }

    fn saved_words(&mut self, place: Range<usize>) -> Vec<u16> {
        self.core.save_state()[place].as_chunks().0.iter().map(|&word| u16::from_ne_bytes(word)).collect()
    }
}
