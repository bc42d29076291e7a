//! The cartridge's mapper. In a ROM without banks the linker removes each call made here, which leaves its operand as
//! it is.

use volatile_register::WO;

use super::register_at;
use crate::bank::Windows;
use crate::global::global;

m68k_rt::global_asm!(include_str!("../../../asm/banks.s"), options(raw));

// `mega-formats` declares the next three, and reads banked assets through them.

#[unsafe(no_mangle)]
unsafe fn __mega_rom_copy(from: *const u8, to: *mut u8, mut count: usize) {
    // SAFETY: by the caller's promise. With banks the routine copies all; without, the linker removes the call.
    unsafe {
        m68k_rt::asm!(
            "bsr __mega_bank_copy",
            inout("a0") to => _,
            inout("a1") from => _,
            inout("d0") count,
            out("d1") _,
        );
        core::ptr::copy_nonoverlapping(from, to, count);
    }
}

#[unsafe(no_mangle)]
unsafe fn __mega_rom_map(mut address: *const u8) -> (*const u8, u16) {
    let old_page: u16;
    // SAFETY: no reference leads into the last slot, and the caller puts its page back.
    unsafe { m68k_rt::asm!("bsr __mega_bank_enter", inout("a0") address, out("d0") old_page, out("d1") _) };
    (address, old_page)
}

#[unsafe(no_mangle)]
unsafe fn __mega_rom_unmap(old_page: u16) {
    // SAFETY: the caller has this page from `__mega_rom_map`.
    unsafe { m68k_rt::asm!("bsr __mega_bank_leave", in("d0") old_page) };
}

/// The lines of a vblank that are left for DMA once sources have been checked for banks.
#[inline(always)]
pub fn less_bank_checks(mut lines: u16) -> u16 {
    // SAFETY: it changes only its operand.
    unsafe { m68k_rt::asm!("bsr __mega_bank_less_lines", inout("d0") lines, options(pure, nomem)) };
    lines
}

/// The words' worth of time that a transfer takes if its source may have to be mapped.
#[inline(always)]
pub fn plus_bank_switch(mut words: u16) -> u16 {
    // SAFETY: it changes only its operand.
    unsafe { m68k_rt::asm!("bsr __mega_bank_more_words", inout("d0") words, options(pure, nomem)) };
    words
}

/// What [`Windows::pin`] makes of the bytes, or 0.
#[inline(always)]
pub fn pin(bytes: &'static [u8]) -> u32 {
    let mut pin = bytes.as_ptr().expose_provenance() as u32;
    // SAFETY: it calls `__mega_pin`, and the operands cover what that may change.
    unsafe {
        m68k_rt::asm!("bsr __mega_bank_pin", inout("d0") pin, inout("d1") bytes.len() => _, out("a0") _, out("a1") _);
    }
    pin
}

#[inline(always)]
pub fn unpin(pin: u32) {
    // SAFETY: as in `pin`.
    unsafe { m68k_rt::asm!("bsr __mega_bank_unpin", inout("d0") pin => _, out("d1") _, out("a0") _, out("a1") _) };
}

global! {
    static WINDOWS: Windows = Windows::new();
}

unsafe extern "C" {
    /// From the linker script: the end of the slots that never change.
    static __bank_windows: u8;
    /// What each slot shows.
    static mut __mega_pages: [u8; 8];
}

#[unsafe(no_mangle)]
extern "C" fn __mega_pin(address: u32, length: u32) -> u32 {
    // SAFETY: these are the mapper's registers and their copies. No reference leads into a slot that is handed out.
    let map = |slot: u8, page| unsafe {
        (&raw mut __mega_pages).cast::<u8>().add(slot.into()).write_volatile(page);
        register_at::<WO<u8>>(0xA1_30F1 + 2 * usize::from(slot)).write(page);
    };
    WINDOWS.get().pin((&raw const __bank_windows).addr() as u32, address, length, map).unwrap_or(0)
}

#[unsafe(no_mangle)]
extern "C" fn __mega_unpin(pin: u32) {
    WINDOWS.get().unpin(pin);
}
