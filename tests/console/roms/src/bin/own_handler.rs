//! An H-interrupt handler in assembly, which counts its calls, and a vblank handler.
#![no_std]
#![no_main]

use core::sync::atomic::AtomicU16;
use core::sync::atomic::Ordering::Relaxed;

static CALLS: AtomicU16 = AtomicU16::new(0);
static LAST_FRAME: AtomicU16 = AtomicU16::new(0);

m68k_rt::global_asm!(".pushsection .text.hint", "__m68k_level4: addq.w #1,{calls}", "rte", ".popsection", calls = sym CALLS);

#[megadrive::entry]
fn main(mut console: megadrive::Console) -> ! {
    let mut vdp = console.video.vdp();
    vdp.set_h_interrupt(50);
    vdp.set_vblank_handler(Some(|| LAST_FRAME.store(CALLS.swap(0, Relaxed), Relaxed)));
    (0..4).for_each(|_| console.video.commit());
    megadrive::log!("calls {}", LAST_FRAME.load(Relaxed));
    loop {
        console.video.commit();
    }
}
