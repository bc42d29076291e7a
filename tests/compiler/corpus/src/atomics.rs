//! Atomics and critical sections. The runs under interrupts show that they are indivisible.

use alloc::sync::Arc;
use core::sync::atomic::Ordering::{AcqRel, Acquire, Relaxed, Release, SeqCst};
use core::sync::atomic::{
    AtomicBool, AtomicI8, AtomicI16, AtomicI32, AtomicPtr, AtomicU8, AtomicU16, AtomicU32, fence,
};

use m68k_rt::interrupt;
use mega_probe::{CONTENDED, INTERRUPTS, cases, check, opaque};

cases![integers, flags_and_pointers, shared_ownership, no_update_is_lost, sections_nest];

fn integers() {
    macro_rules! widths {
        ($($atomic:ty, $type:ty;)+) => {$(
            for (a, b) in opaque([(0, 1), (5, 5), (<$type>::MAX, 1), (<$type>::MIN, !0), (!0, 0x55)]) {
                let atomic = <$atomic>::new(a);
                let atomic = opaque(&atomic);
                check!((atomic.fetch_add(b, Relaxed), atomic.fetch_max(b, SeqCst), atomic.swap(a, AcqRel)), a, b);
                check!((atomic.fetch_sub(b, Release), atomic.fetch_min(b, Acquire), atomic.fetch_nand(a, SeqCst)), a, b);
                check!((atomic.fetch_and(a, SeqCst), atomic.fetch_or(b, SeqCst), atomic.fetch_xor(a, SeqCst)), a, b);
                atomic.fetch_add(3, Relaxed);
                check!(atomic.load(SeqCst), a, b);
                atomic.store(a, SeqCst);
                fence(SeqCst);
                check!((atomic.compare_exchange(b, 9, SeqCst, Relaxed), atomic.load(Acquire)), a, b);
                check!((atomic.try_update(SeqCst, SeqCst, |old| old.checked_add(b)), atomic.load(Relaxed)), a, b);
            }
        )+};
    }
    widths!(AtomicU8, u8; AtomicI8, i8; AtomicU16, u16; AtomicI16, i16; AtomicU32, u32; AtomicI32, i32;);
}

fn flags_and_pointers() {
    let flag = AtomicBool::new(false);
    let flag = opaque(&flag);
    check!((flag.swap(true, Acquire), flag.swap(true, Acquire), flag.fetch_not(SeqCst), flag.fetch_or(true, SeqCst)));
    check!((flag.fetch_nand(true, SeqCst), flag.compare_exchange(false, true, SeqCst, SeqCst), flag.load(SeqCst)));
    let mut values = [1u8, 2];
    let [first, second] = values.each_mut().map(core::ptr::from_mut);
    let pointer = AtomicPtr::new(first);
    let pointer = opaque(&pointer);
    check!((pointer.swap(second, SeqCst) == first, pointer.compare_exchange(first, first, SeqCst, SeqCst).is_ok()));
    check!(pointer.load(SeqCst) == second);
}

fn shared_ownership() {
    let mut first = Arc::new([1u16, 2, 3]);
    let (second, weak) = (opaque(first.clone()), Arc::downgrade(&first));
    check!((Arc::strong_count(&first), Arc::weak_count(&first)));
    Arc::make_mut(&mut first)[0] = 9;
    check!((*first, weak.upgrade().map(|shared| *shared)));
    drop(second);
    check!(weak.upgrade().is_none());
}

/// The handler adds to the same counter.
fn no_update_is_lost() {
    let ours = || interrupt::free(|_| CONTENDED.load(Relaxed).wrapping_sub(INTERRUPTS.load(Relaxed)));
    let updates: [fn(); 4] = [
        || _ = opaque(CONTENDED.fetch_add(1, Relaxed)),
        || _ = CONTENDED.fetch_sub(3, Relaxed),
        || _ = CONTENDED.try_update(Relaxed, Relaxed, |old| Some(old.wrapping_add(7))),
        || interrupt::free(|_| CONTENDED.store(opaque(CONTENDED.load(Relaxed)).wrapping_add(11), Relaxed)),
    ];
    // On the host, another thread may be running this case too.
    #[cfg(not(target_arch = "m68k"))]
    let _alone = {
        static ALONE: std::sync::Mutex<()> = std::sync::Mutex::new(());
        ALONE.lock()
    };
    for update in opaque(updates) {
        let before = ours();
        (0..200).for_each(|_| update());
        check!(ours().wrapping_sub(before));
    }
}

/// Neither an inner section nor an atomic lets interrupts back in.
fn sections_nest() {
    let counter = AtomicU16::new(0);
    interrupt::free(|_| {
        let before = INTERRUPTS.load(SeqCst);
        for _ in 0..opaque(20) {
            interrupt::free(|_| opaque(&counter).fetch_add(1, SeqCst));
            opaque(&counter).fetch_add(1, SeqCst);
        }
        check!((INTERRUPTS.load(SeqCst) - before, counter.load(SeqCst)));
    });
}
