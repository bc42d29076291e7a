//! The entry of the external interrupt, which a controller port raises.

use crate::hw::light;

const VECTOR: usize = 0x68;

/// Never called. Being a function that only light guns name, it is in no other game, whose vector then leads nowhere.
#[inline(never)]
#[expect(named_asm_labels, reason = "there is one copy of it")]
unsafe extern "C" fn entry() -> ! {
    // The section's name has the code generator save the registers that it uses, and end with RTE.
    #[unsafe(link_section = ".text.interrupt")]
    extern "C" fn on_external_interrupt() {
        light::on_light();
    }
    // SAFETY: it jumps to a function that was compiled for an interrupt.
    unsafe { m68k_rt::asm!("__m68k_level2_default: jmp {0}", sym on_external_interrupt, options(noreturn)) }
}

/// The linker has put the handler into its vector already, unless the game has one of its own.
pub fn connect_external(_handler: fn()) {
    assert!(vector_leads_to!(VECTOR, entry), "light guns need the level 2 interrupt: remove the game's own handler");
}

/// Runs the H-interrupt's handler, from within another interrupt.
#[inline(always)]
pub fn run_h_interrupt() {
    // SAFETY: the handler keeps every register and ends with RTE, so it is given an interrupt's frame.
    unsafe { m68k_rt::asm!("bsr.s 1f", "bra.s 2f", "1: move.w sr,-(sp)", "jmp __m68k_level4", "2:") };
}
