//! The H-interrupt's entry code. It lies in work RAM and is rewritten as the picture goes by, since a line leaves no
//! time to choose between effects, nor to load pointers.

use core::cell::Cell;

use super::masked;
use crate::global::global;
use crate::hw::beam::NEXT_LINE;
use crate::hw::{Aside, HandlesLines};

m68k_rt::global_asm!(include_str!("../../../asm/raster.s"), options(raw));

const VECTOR: usize = 0x70;

global! {
    static NEXT_STEP: Cell<*const Cell<u16>> = Cell::new(core::ptr::null());
}

/// Never called. Being a function that only effects name, it is in no other game, whose vector then leads nowhere.
#[unsafe(link_section = ".data.h_interrupt")]
#[inline(never)]
#[expect(named_asm_labels, reason = "there is one copy of it")]
unsafe extern "C" fn h_interrupt() -> ! {
    // SAFETY: it keeps every register but the user's stack pointer, which nothing uses. `hw/steps.rs` knows the offset
    // of the step's code.
    unsafe {
        m68k_rt::asm!(
            "__m68k_level4_default:",
            // RTE, JMP, a branch to the step, or MOVE.L #command,0xC00004.
            "1: .word 0x4E73, 0, 0, 0x00C0, 0x0004",
            "2: move.w (0).w,(0xC00000).l",
            "bmi.s __mega_raster_step",
            "addq.w #2,(2b+2).w",
            // RTE, or the same for a second table.
            "3: .word 0x4E73, 0, 0, 0x00C0, 0x0004",
            "4: move.w (0).w,(0xC00000).l",
            "bmi.s __mega_raster_step",
            "addq.w #2,(4b+2).w",
            "rte",
            "__mega_raster_step: move.w #0x2700,sr",
            "move.l a0,usp",
            "movea.l {step},a0",
            "move.w (a0)+,(0xC00004).l",
            "tst.w (a0)+",
            "beq.s 5f",
            "jsr __mega_raster_writes",
            "5: move.w (a0)+,(1b).w",
            "move.l (a0)+,(1b+2).w",
            "move.w (a0)+,(2b+2).w",
            "move.w (a0)+,(3b).w",
            "move.l (a0)+,(3b+2).w",
            "move.w (a0)+,(4b+2).w",
            "move.b (a0)+,{line}",
            "addq.w #1,a0",
            "move.l a0,{step}",
            "move.l usp,a0",
            "rte",
            step = sym NEXT_STEP,
            line = sym NEXT_LINE,
            options(noreturn),
        )
    }
}

/// A handler's own entry code.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Entry(usize);

impl Entry {
    #[inline(always)]
    pub fn of<H: HandlesLines>() -> Self {
        // The section's name has the code generator save the registers that it uses, and end with RTE.
        #[unsafe(link_section = ".text.interrupt.usp")]
        extern "C" fn raster_handler<H: HandlesLines>() {
            H::on_line();
        }
        Self((raster_handler::<H> as *const ()).expose_provenance())
    }
}

/// Whether the vector leads to the library, and not to a handler of the game's.
pub fn owns_h_interrupt() -> bool {
    vector_leads_to!(VECTOR, h_interrupt)
}

/// Has H-interrupts go to a handler. Interrupts must be masked.
#[inline(always)]
pub fn enter_at(entry: Entry) {
    // SAFETY: it makes a JMP to a function that was compiled for an interrupt.
    unsafe {
        m68k_rt::asm!(
            "move.w #0x4EF9,{code}",
            "move.l {entry},{code}+2",
            code = sym h_interrupt,
            entry = in(reg_data) entry.0,
            options(nostack),
        );
    }
}

/// Has H-interrupts do nothing.
#[inline(always)]
pub fn ignore_h_interrupts() {
    // SAFETY: it makes an RTE.
    masked(|| unsafe { m68k_rt::asm!("move.w #0x4E73,{code}", code = sym h_interrupt, options(nostack)) });
}

/// Runs a program's first step, which leaves the rest to the H-interrupts. Interrupts must be masked.
///
/// # Safety
/// [`Steps`](crate::hw::steps::Steps) wrote the program, and it stays as it is until the entry code has other work.
#[inline(always)]
pub unsafe fn play(program: &'static [Cell<u16>]) {
    NEXT_STEP.get().set(program.as_ptr());
    // SAFETY: by the caller's promise. The step ends with RTE, so it is given an interrupt's frame.
    unsafe { m68k_rt::asm!("bsr.s 1f", "bra.s 2f", "1: move.w sr,-(sp)", "jmp __mega_raster_step", "2:") };
}

/// Sets or clears the top bit of words that are given by their [`short_address`]es.
///
/// # Safety
/// They are those of tables.
#[inline(always)]
pub unsafe fn mark(addresses: &[Cell<u16>], on: bool) {
    for address in addresses {
        // SAFETY: by the caller's promise; tables are static cells.
        let high_byte = unsafe { &*core::ptr::with_exposed_provenance::<Cell<u8>>(address.get() as i16 as usize) };
        high_byte.update(|byte| if on { byte | 0x80 } else { byte & 0x7F });
    }
}

extern "C" fn aside<A: Aside>(word: u16) {
    A::run(word);
}

/// A function that a program can call.
#[derive(Clone, Copy)]
pub struct Callee(extern "C" fn(u16));

impl Callee {
    #[inline(always)]
    pub fn of<A: Aside>() -> Self {
        Self(aside::<A>)
    }

    #[inline(always)]
    pub fn address(self) -> u32 {
        (self.0 as *const ()).expose_provenance() as u32
    }
}

/// Calls a function and keeps every register, so that a handler which seldom makes the call need not save more of them.
#[inline(always)]
pub fn call_aside<A: Aside>(word: u16) {
    // SAFETY: it is a call by C's convention, which may change only the registers that are saved here.
    unsafe {
        m68k_rt::asm!(
            "movem.l d0-d1/a0-a1,-(sp)",
            "move.w d0,-(sp)",
            "clr.w -(sp)",
            "jsr {aside}",
            "addq.l #4,sp",
            "movem.l (sp)+,d0-d1/a0-a1",
            in("d0") word,
            aside = sym aside::<A>,
        );
    }
}

/// Masks the vblank's interrupt for the rest of an H-interrupt.
#[inline(always)]
pub fn mask_until_return() {
    m68k_rt::interrupt::disable();
}

/// The address of a word of a table, as the entry code holds it.
#[inline(always)]
pub fn short_address(word: &'static Cell<u16>) -> u16 {
    let address = word.as_ptr().expose_provenance();
    assert!(address >= 0xFFFF_8000, "small statics fill the top half of RAM, where raster tables must lie");
    address as u16
}
