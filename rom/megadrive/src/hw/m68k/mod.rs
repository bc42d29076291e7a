//! The real machine.

/// Whether the exception vector at an address leads to a function. Only assembly can name one without an adapter.
macro_rules! vector_leads_to {
    ($address:expr, $entry:ident) => {{
        let (vector, ours): (usize, usize);
        // SAFETY: it only reads the vector.
        unsafe {
            m68k_rt::asm!(
                "move.l ({address}),{vector}",
                "move.l #{entry},{ours}",
                address = in(reg_addr) $address,
                entry = sym $entry,
                vector = out(reg_data) vector,
                ours = out(reg_data) ours,
                options(nostack),
            );
        }
        vector == ours
    }};
}

mod external;
mod h_interrupt;
mod io;
mod mapper;
mod save_ram;
mod transfer;
mod vdp;
mod z80;

pub use external::{connect_external, run_h_interrupt};
pub use h_interrupt::{
    Callee, Entry, call_aside, enter_at, ignore_h_interrupts, mark, mask_until_return, owns_h_interrupt, play,
    short_address,
};
pub use io::{is_soft_reset, pause, read_port, set_port_outputs, unlock, version, write_port};
pub use mapper::{less_bank_checks, pin, plus_bank_switch, unpin};
pub use save_ram::{read_save_ram, write_save_ram};
pub use transfer::{Transfer, send};
pub use vdp::{
    await_interrupt, await_next_line, hv_counter, line, read_data, read_status, repeat_data, write_command,
    write_control, write_data, write_data_pair, write_whole_command,
};
pub use z80::{
    await_driver, driver_runs, has_own_driver, queue_for_driver, read_z80, release_to_driver, silence, start_driver,
    start_own_driver, with_gate_shut, with_z80_off_bus, with_z80_stopped, write_z80,
};

/// Whether a transfer from work RAM can cross a 128 KiB boundary.
pub const DMA_SPLITS_RAM: bool = false;

/// The linker has put the handler into its vector already.
#[inline(always)]
pub fn connect_vblank(_handler: fn()) {}

/// Only a host can start a second console.
#[inline(always)]
pub fn set_video_in_use(_in_use: bool) {}

/// Runs `f` with interrupts masked.
#[inline(always)]
pub fn masked<R>(f: impl FnOnce() -> R) -> R {
    m68k_rt::interrupt::free(|_| f())
}

/// Whether the vblank's interrupt is shut out.
#[inline(always)]
pub fn is_masked() -> bool {
    let status: u16;
    // SAFETY: it only reads the status register.
    unsafe { m68k_rt::asm!("move.w sr,{0}", out(reg_data) status, options(nomem, nostack)) };
    status & 0x0700 >= 0x0600
}

/// The hardware register at `address`.
///
/// # Safety
/// There must be one of type `T` there.
#[inline(always)]
unsafe fn register_at<T>(address: usize) -> &'static T {
    // SAFETY: by the caller's promise; registers last for ever.
    unsafe { &*core::ptr::with_exposed_provenance(address) }
}
