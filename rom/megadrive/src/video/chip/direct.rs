//! Transfers, fills and copies that happen at once. They go in bursts, each with interrupts masked, that end before
//! the next H-interrupt is due.

use super::status;
use crate::hw::{self, Command, Memory, Source, Transfer, beam, register};

/// With no raster effect, only the vblank's interrupt has to wait.
const LONGEST_BURST: u16 = 1024;

/// What fits between the H-interrupts of consecutive lines.
pub const BETWEEN_LINES: u16 = 2;

/// How quickly words are written.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Pace {
    /// By the 68000, at up to 60 cycles a word.
    Cpu,
    /// By a transfer or a fill.
    Dma,
    /// By a copy within VRAM.
    Copy,
}

/// Calls `write(offset, count)` with interrupts masked, for bursts that together make up `words`.
#[inline(always)]
pub fn bursts(words: u16, pace: Pace, mut write: impl FnMut(u16, u16)) {
    let mut offset = 0;
    while offset < words {
        offset += burst(pace, |most| {
            let count = most.min(words - offset);
            write(offset, count);
            count
        });
    }
}

/// Calls `write` once with interrupts masked, and with the most words that it may write.
#[inline(always)]
fn burst<R>(pace: Pace, write: impl FnOnce(u16) -> R) -> R {
    let most = if hw::h_interrupt_is_on() { await_room(pace) } else { LONGEST_BURST };
    hw::masked(|| write(most))
}

/// Whether the 68000 can write so many words at one go, starting soon, without holding up an H-interrupt.
#[inline(always)]
pub fn fit_now(words: u16) -> bool {
    !hw::h_interrupt_is_on() || words <= room(Pace::Cpu)
}

/// Waits until some words can be written before the next H-interrupt, and says how many.
#[inline(never)]
fn await_room(pace: Pace) -> u16 {
    loop {
        match room(pace) {
            0 if pace == Pace::Cpu => {
                hw::await_next_line();
                return BETWEEN_LINES;
            }
            0 => {}
            words => return words,
        }
    }
}

/// The words that can be written before the next H-interrupt, while an effect is on.
#[inline(never)]
pub fn room(pace: Pace) -> u16 {
    let (set_up_lines, in_picture, in_vblank) = match pace {
        Pace::Cpu => (3, 7, 7),
        // A transfer waits up to two lines for the sound driver to leave the bus.
        Pace::Dma => (if hw::driver_runs() { 6 } else { 3 }, 7, 80),
        Pace::Copy => (3, 3, 40),
    };
    let (line, height) = (u16::from(hw::line()), u16::from(beam::height()));
    // The counter repeats some numbers in the vblank, which can only make this an underestimate. On the vblank's first
    // line, its interrupt has yet to start the next picture's effect.
    let (lines, rate) = match line {
        _ if line > height => (0xFF - line, in_vblank),
        _ => (beam::next_line().min(height).saturating_sub(line), in_picture),
    };
    (lines.saturating_sub(set_up_lines) * rate).min(LONGEST_BURST)
}

/// Writes to VRAM.
#[inline(never)]
pub fn write_now(mut source: Source<'_>, mut address: u16, step: u8) {
    let mut transfer = [Transfer::EMPTY];
    transfer[0].prepare();
    while source.len() != 0 {
        burst(Pace::Dma, |most| {
            let part = source.take(source.left_in_block().min(most.into()));
            transfer[0].set(part, Command::dma(Memory::Vram, address), step);
            hw::send(&transfer);
            address = address.wrapping_add((part.len() as u16).wrapping_mul(step.into()));
        });
    }
}

/// Sets an even stretch of VRAM to `byte`.
pub fn fill(address: u16, length: u16, byte: u8) {
    bursts(length / 2, Pace::Dma, |offset, count| fill_burst(address + offset * 2, count * 2 - 1, byte));
}

/// Sets the bytes from the even `address` to `address + last`, which is odd. Interrupts must be masked.
pub fn fill_burst(address: u16, last: u16, byte: u8) {
    // The word that starts the fill is written too, which makes up the missing byte.
    set_up(last, 0, 0x80);
    hw::write_command(Command::dma(Memory::Vram, address));
    hw::write_data(u16::from_be_bytes([byte, byte]));
    await_end();
}

/// Copies an even number of bytes within VRAM.
pub fn copy(source: u16, target: u16, length: u16) {
    bursts(length / 2, Pace::Copy, |offset, count| {
        set_up(count * 2, source + offset * 2, 0xC0);
        hw::write_command(Command::copy_to(target + offset * 2));
        await_end();
    });
}

fn set_up(length: u16, source: u16, mode: u8) {
    hw::set_register(register::STEP, 1);
    for (low_register, value) in [(register::DMA_LENGTH, length), (register::DMA_SOURCE, source)] {
        hw::set_register(low_register, value as u8);
        hw::set_register(low_register + 1, (value >> 8) as u8);
    }
    hw::set_register(register::DMA_MODE, mode);
}

/// The 68000 runs on during a fill or a copy, and must leave the VDP alone.
fn await_end() {
    while status::read() & hw::status::DMA_BUSY != 0 {}
    hw::set_register(register::STEP, 2);
}
