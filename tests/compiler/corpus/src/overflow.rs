//! Plain operators panic exactly when they overflow. This runs only with overflow checks on.

use mega_probe::{cases, check, opaque};

macro_rules! overflows {
    ($($name:ident: $a:ident: $type:ty = $start:expr => $step:expr;)+) => {
        cases![$($name),+];
        $(fn $name() {
            let mut $a: $type = opaque($start);
            for _ in 0..opaque(300) {
                $a = $step;
                check!($a);
            }
        })+
    };
}

overflows! {
    add_u8: a: u8 = 250 => a + 1;
    add_i8: a: i8 = 120 => a + opaque(1);
    add_u16: a: u16 = 65_000 => a + 107;
    add_i16: a: i16 = -32_000 => a + opaque(-128);
    add_u32: a: u32 = 1 => a + a;
    add_i32: a: i32 = i32::MAX - 16 => a + 8;
    add_u64: a: u64 = 3 => a + a;
    add_i64: a: i64 = -1 => a + a;
    add_i128: a: i128 = 1 => a + a;
    subtract_u8: a: u8 = 3 => a - 1;
    subtract_i16: a: i16 = -32_760 => a - 4;
    subtract_u32: a: u32 = 0x2_0000 => a - opaque(0x8000);
    subtract_i32: a: i32 = 1 => a - (0 - a);
    subtract_u64: a: u64 = 1 << 33 => a - (1 << 31);
    subtract_u128: a: u128 = 1 << 97 => a - (1 << 95);
    multiply_u8: a: u8 = 1 => a * 3;
    multiply_i8: a: i8 = 1 => a * -2;
    multiply_u16: a: u16 = 1 => a * opaque(2);
    multiply_i16: a: i16 = 1 => a * opaque(-2);
    multiply_u32: a: u32 = 1 => a * 10;
    multiply_i32: a: i32 = 1 => a * opaque(-2);
    multiply_u64: a: u64 = 1 => a * opaque(7);
    multiply_i64: a: i64 = 1 => a * -2;
    multiply_i128: a: i128 = 1 => a * opaque(-5);
    negate: a: i16 = -32_765 => -(-a) - 1;
    shift_left: a: u32 = 28 => (1u32 << a).ilog2() + 1;
    shift_right: a: u8 = 12 => a + 1 + (0x100u16 >> a) as u8;
}
