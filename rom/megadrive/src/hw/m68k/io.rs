//! The version register, the lock-out and the controller ports.

use volatile_register::{RO, RW, WO};

use super::register_at;

#[inline(always)]
pub fn version() -> u8 {
    // SAFETY: this is the console's memory map.
    unsafe { register_at::<RO<u8>>(0xA1_0001) }.read()
}

/// Satisfies TMSS, without which later consoles hang at the first use of the VDP, and undoes what a game may
/// have left in the cartridge and the ports before a reset.
pub fn unlock() {
    // SAFETY: this is the console's memory map. Only consoles with a version number have the TMSS register.
    unsafe {
        if version() & 0x0F != 0 {
            register_at::<WO<u32>>(0xA1_4000).write(u32::from_be_bytes(*b"SEGA"));
        }
        // Save RAM, if mapped, hides part of the ROM.
        register_at::<WO<u8>>(0xA1_30F1).write(0);
    }
}

/// Chooses the pins of controller port 0 or 1 that the console drives.
#[inline(always)]
pub fn set_port_outputs(port: usize, pins: u8) {
    // SAFETY: this is the console's memory map.
    unsafe { register_at::<WO<u8>>(0xA1_0009 + 2 * (port & 1)).write(pins) }
}

#[inline(always)]
fn data(port: usize) -> &'static RW<u8> {
    // SAFETY: this is the console's memory map.
    unsafe { register_at(0xA1_0003 + 2 * (port & 1)) }
}

/// Sets the output pins, and gives the device time to answer.
#[inline(always)]
pub fn write_port(port: usize, pins: u8) {
    // SAFETY: the port reaches no memory.
    unsafe {
        data(port).write(pins);
        m68k_rt::asm!("nop", "nop", options(nostack, preserves_flags));
    }
}

#[inline(always)]
pub fn read_port(port: usize) -> u8 {
    data(port).read()
}

/// Gives a device at least this many cycles.
#[inline(always)]
pub fn pause(cycles: u16) {
    // SAFETY: it only counts, at 10 cycles a turn.
    unsafe { m68k_rt::asm!("1: dbra {0},1b", inout(reg_data) cycles / 10 => _, options(nomem, nostack)) };
}

/// Whether the last call was before a press of the reset button, and no loss of power came between. Interrupts must be
/// masked, and the Z80 off the bus.
pub fn is_soft_reset() -> bool {
    const EXPANSION_OUTPUTS: usize = 0xA1_000D;
    const MARK: u32 = u32::from_be_bytes(*b"WARM");
    #[unsafe(link_section = ".uninit.soft_reset")]
    static mut LAST_RUN: core::mem::MaybeUninit<u32> = core::mem::MaybeUninit::uninit();

    // The port alone would be fooled by a flash cartridge's menu, and RAM alone by a short loss of power.
    // SAFETY: this is the console's memory map, and only this function uses the static. Assembly reads it, since
    // it may never have been written.
    unsafe {
        let outputs = register_at::<volatile_register::RW<u8>>(EXPANSION_OUTPUTS);
        let mut mark = 0;
        if outputs.read() != 0 {
            m68k_rt::asm!("move.l ({0}),{1}", in(reg_addr) &raw const LAST_RUN, out(reg_data) mark, options(nostack));
        }
        outputs.write(0x40);
        (&raw mut LAST_RUN).cast::<u32>().write_volatile(MARK);
        mark == MARK
    }
}
