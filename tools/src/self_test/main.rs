//! The self-test's program for the 68000. It is no module of the tool, which carries it as text.
#![no_std]
#![no_main]
#![feature(asm_experimental_arch)]

mod checks;

// LLVM skips the block, as it does those of `m68k_rt::global_asm!`.
core::arch::global_asm!(".ifdef __mega_asm", include_str!("runtime.s"), ".endif", options(raw));

struct Log;

impl Log {
    /// A zero ends the line.
    fn put(byte: u8) {
        // SAFETY: this is the VDP's control port, and the word sets the register that emulators log.
        unsafe { core::arch::asm!("move.w {},0xC00004", in(reg_data) 0x9E00 | u16::from(byte)) }
    }
}

impl core::fmt::Write for Log {
    fn write_str(&mut self, text: &str) -> core::fmt::Result {
        text.bytes().for_each(Self::put);
        Ok(())
    }
}

#[unsafe(no_mangle)]
extern "C" fn run_checks() {
    for (_, check) in checks::CHECKS {
        let _ = check(&mut Log);
        Log::put(0);
    }
}

#[panic_handler]
fn panic(_: &core::panic::PanicInfo) -> ! {
    loop {}
}
