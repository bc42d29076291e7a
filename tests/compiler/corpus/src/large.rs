//! Frames, offsets and branches that do not fit in 16 bits.

use mega_probe::{cases, check, emit, opaque};

cases![frame, structure, branches, table];

fn frame() {
    #[inline(never)]
    fn with_parameters(a: u128, b: u128, c: u128, d: u128, e: u16) -> u128 {
        let (mut low, mut middle, mut high) = ([1u8; 40_000], [e; 3], [0u32; 10_000]);
        low[opaque(39_999)] = a as u8;
        high[9_999] = (b >> 64) as u32;
        high[opaque(8_192)] = 77;
        middle[1] += 1;
        let (low, middle, high) = opaque((&low, &middle, &high));
        check!((low[0], low[39_999], middle, high[0], high[8_192], high[9_999]));
        (a ^ c).wrapping_mul(d) / (b | 1)
    }
    check!(opaque(with_parameters as fn(u128, u128, u128, u128, u16) -> u128)(5 << 80 | 9, 6 << 64, 7, 8 << 10, 300));
    check!(with_parameters(opaque(1), opaque(2), opaque(3), opaque(4), opaque(5)));
}

fn structure() {
    #[derive(Clone)]
    #[repr(C)]
    struct World {
        first: u16,
        near: [u8; 32_762],
        straddling: u64,
        cells: [u16; 17_000],
        last: u32,
    }
    #[inline(never)]
    fn update(world: &mut World, index: u16) {
        world.last += u32::from(world.first);
        world.straddling += 0xFFFF_FFFF;
        world.cells[usize::from(index)] |= 0x101;
        world.near[usize::from(index)] ^= 3;
    }
    let mut world = World { first: 5, near: [0; 32_762], straddling: 9, cells: [0; 17_000], last: 1 };
    update(opaque(&mut world), opaque(16_999));
    let mut copy = opaque(&world).clone();
    update(opaque(&mut copy), opaque(0));
    for world in opaque([&world, &copy]) {
        check!((world.last, world.straddling, world.cells[16_999], world.cells[0], world.near[16_999]));
    }
}

macro_rules! repeat {
    ([] $body:block) => { $body };
    ([$factor:tt $($rest:tt)*] $body:block) => { repeat!([$($rest)*] { $body $body $body $body }) };
}

/// Over 32 KiB of code that changes `$value`.
macro_rules! long_stretch {
    ($value:ident) => {
        #[cfg(target_arch = "m68k")]
        // SAFETY: it changes only its operand.
        unsafe {
            m68k_rt::asm!(".rept 17000", "addq.l #1,{0}", ".endr", inout(reg_data) $value, options(nomem, nostack));
        }
        #[cfg(not(target_arch = "m68k"))]
        {
            $value += 17_000;
        }
    };
}

fn branches() {
    let mut value = opaque(0u32);
    for turn in 0..opaque(6u16) {
        match turn {
            0 => emit(10),
            1 => {
                long_stretch!(value);
            }
            2 => continue,
            3 => {
                emit(13);
                long_stretch!(value);
            }
            4 => value ^= 0x55,
            _ => break,
        }
        check!(value, turn);
    }
    for _ in 0..opaque(3u8) {
        long_stretch!(value);
    }
    // Ordinary code too, past the reach of a short branch.
    if opaque(true) {
        repeat!([4 4 4] {
            emit(value);
            value = (value << 1) ^ (value >> 3);
        });
    }
    check!(value);
}

fn table() {
    static TABLE: [u32; 20_000] = {
        let mut table = [0; 20_000];
        (table[0], table[8_191], table[8_192], table[19_999]) = (1, 2, 3, 4);
        table
    };
    check!(opaque([0u16, 8_191, 8_192, 19_999]).map(|index| TABLE[usize::from(index)]));
}
