//! Statics: their first values, and the addresses inside them.

use core::cell::UnsafeCell;
use core::mem::MaybeUninit;

use mega_probe::{cases, check, opaque};

cases![constants, relocations, cycles, variables, sections];

type Function = fn(u16) -> u16;

/// A variable. Each case that changes one puts it back, since the host may run the case again.
struct Variable<T>(UnsafeCell<T>);

// SAFETY: `with` lets in one thread at a time.
unsafe impl<T> Sync for Variable<T> {}

impl<T: Copy> Variable<T> {
    const fn new(value: T) -> Self {
        Self(UnsafeCell::new(value))
    }

    #[inline(always)]
    fn with(&self, f: impl FnOnce(&mut T)) {
        m68k_rt::interrupt::free(|_| {
            // SAFETY: this is in a critical section, and no case nests two uses of one variable.
            let value = unsafe { &mut *self.0.get() };
            let first = *value;
            f(value);
            *opaque(value) = first;
        });
    }
}

fn constants() {
    static ODD: [u8; 3] = [1, 2, 3];
    static MIXED: (u8, u64, i16, f32, bool, f64, i128, char) = (1, 2 << 40, -3, 0.1, true, -1e-310, -7 << 90, '♥');
    static PADDED: [(u8, u32); 3] = [(1, 2), (0, 0), (5, 6)];
    static ESCAPES: &[u8] = b"\0\"\\\n\xFF\\00;%@";
    static ZEROS: [u16; 70] = [0; 70];
    static EMPTY: [u32; 0] = [];
    let mixed = opaque(&MIXED);
    check!((opaque(&ODD), opaque(&PADDED), opaque(ESCAPES), opaque(&ZEROS), opaque(&EMPTY)));
    check!(((mixed.0, mixed.1, mixed.2, mixed.3), (mixed.4, mixed.5, mixed.6, mixed.7)));
}

fn relocations() {
    static TABLE: [u16; 6] = [10, 20, 30, 40, 50, 60];
    static INSIDE: [&u16; 3] = [&TABLE[5], &TABLE[0], &TABLE[3]];
    static SLICES: [&[u16]; 3] = [TABLE.split_at(2).1, &[], TABLE.split_at(6).1];
    static NAMES: &[&[&str]] = &[&["a", "bc"], &[], &["déf"]];
    static FUNCTIONS: [(u8, Function); 3] = [(1, u16::swap_bytes), (2, |a| a + TABLE[1]), (3, u16::isqrt)];
    static OBJECTS: [&(dyn core::fmt::Display + Sync); 3] = [&1u8, &"two", &TABLE[2]];
    check!((opaque(&INSIDE), opaque(&SLICES), opaque(NAMES)));
    check!(opaque(&FUNCTIONS).map(|(tag, function)| (tag, function(opaque(0x1234)))));
    opaque(&OBJECTS).iter().for_each(|object| check!(format_args!("{object}")));
    check!((core::ptr::eq(opaque(INSIDE[2]), &TABLE[3]), core::ptr::eq(opaque(INSIDE[2]), &TABLE[4])));
    check!(core::ptr::from_ref(opaque(INSIDE[0])).addr() - TABLE.as_ptr().addr());
    check!((&raw const TABLE[4]).addr().wrapping_sub(opaque(TABLE.as_ptr()).addr()) as u8);
}

fn cycles() {
    struct Node(u8, &'static Node);
    static FIRST: Node = Node(1, &SECOND);
    static SECOND: Node = Node(2, &Node(3, &FIRST));
    let mut node = opaque(&FIRST);
    for _ in 0..7 {
        check!(node.0);
        node = node.1;
    }
}

fn variables() {
    static BYTE: Variable<u8> = Variable::new(0x81);
    static ZEROED: Variable<[u32; 33]> = Variable::new([0; 33]);
    static ODD: Variable<[u8; 5]> = Variable::new([1, 2, 3, 4, 5]);
    static WIDE: Variable<(u64, &str, Option<Function>)> = Variable::new((!0 >> 4, "ram", Some(u16::reverse_bits)));
    static PARTLY: Variable<(u16, MaybeUninit<[u8; 9]>)> = Variable::new((7, MaybeUninit::uninit()));
    BYTE.with(|byte| {
        *byte = byte.wrapping_add(opaque(0x90));
        *byte |= 4;
        check!(*opaque(byte));
    });
    ZEROED.with(|longs| {
        longs[opaque(32)] += 0x1_0001;
        longs[3] ^= opaque(5);
        check!(*opaque(longs));
    });
    ODD.with(|bytes| {
        bytes.rotate_left(opaque(2));
        check!(*opaque(bytes));
    });
    WIDE.with(|wide| {
        wide.0 += 1;
        let wide = opaque(wide);
        check!((wide.0, wide.1, wide.2.map(|function| function(3))));
    });
    PARTLY.with(|partly| check!(opaque(partly).0));
}

fn sections() {
    #[cfg_attr(target_arch = "m68k", unsafe(link_section = ".rodata.named"))]
    static NAMED: [u8; 3] = [7, 8, 9];
    #[cfg_attr(target_arch = "m68k", unsafe(link_section = ".uninit.kept"))]
    static KEPT: Variable<MaybeUninit<u32>> = Variable::new(MaybeUninit::uninit());
    /// It is copied to RAM with the statics, and calls back into ROM.
    #[cfg_attr(target_arch = "m68k", unsafe(link_section = ".data.code"))]
    #[inline(never)]
    fn in_ram(count: u32) -> u32 {
        (1..count).fold(1u32, |product, n| product.wrapping_mul(n) / 3 + u32::from(NAMED[n as usize % 3]))
    }
    KEPT.with(|kept| check!(*opaque(kept.write(5))));
    check!((opaque(&NAMED), in_ram(opaque(20))));
}
