//! Calls that are worth inlining or specialising, with all that a copy of a callee has to get right.

use super::generate::Generator;
use super::tree::Node;

impl Generator {
    /// Both sides have locals, some arguments are constants or go on the stack, and a pointer is valid only when used.
    pub fn inlinable_calls(&mut self, seed: u32) -> Node {
        let mut inline = || self.pick(&["#[inline(never)]", "#[inline(never)]", ""]);
        let [leaf, wide, middle] = [inline(), inline(), inline()];
        // The largest is too large to inline, and is specialised instead.
        let (inner, outer) = (self.pick(&[2, 8, 32]), self.pick(&[2, 4, 8]));
        let mut mode = || match self.random.below(8) {
            0 | 1 => "k as u8".to_owned(),
            number => (number * 51 - 102).to_string(),
        };
        let modes = [mode(), mode(), mode()];
        let [first, second] = [(); 2].map(|()| self.pick(&["3", "-2", "300", "-1000", "k as i16 | 1"]));
        let [onward, deeper] =
            ["let a = spread(a, g, b, e, c, !b).0;", "let k = spread(k, !k, k >> 1, k ^ 9, k << 2, k | 3).1;"]
                .map(|call| self.pick(&["", call]));
        // LLVM would merge the helpers of all the programs in a crate, and one lie would decide for them all.
        let salt = seed as u16;
        let text = format!(
            "{{ #[inline(never)] fn spread(a: u16, b: u16, c: u16, d: u16, e: u16, f: u16) -> (u16, u16) {{ \
             (opaque(a ^ b ^ {salt}).wrapping_sub(e), (c ^ d).wrapping_add(f).rotate_left(e as u32 & 7)) }} \
             {leaf} fn leaf(mode: u8, k: u16, by: i16) -> (u16, i16) {{ {deeper} \
             let mut own = [k; {inner}]; own[k as usize % {inner}] = by as u16; let k = own[(k as usize >> 3) % {inner}]; \
             match mode {{ 0 => (k, by), 1..=60 => (k >> (mode & 7), (k as i16).wrapping_div(by)), \
             200.. => (k.wrapping_mul(by as u16), mode as i16), _ => (!k, (k as i16).wrapping_rem(by)) }} }} \
             {wide} fn wide(a: u16, b: u16, c: u16, d: u8, e: u16, f: i8, g: u16) -> u16 {{ {onward} \
             if a & 1 == 0 {{ (b ^ e).wrapping_add(f as u16) }} else {{ (c ^ g).wrapping_sub(d as u16) }} }} \
             #[inline(never)] fn bump(cell: &mut u16, k: u16) -> u16 {{ *cell = cell.wrapping_add(k ^ {salt}); *cell }} \
             #[inline(never)] unsafe fn either(a: *mut u16, b: *mut u16, k: u16) {{ \
             unsafe {{ *(if k & 8 == 0 {{ a }} else {{ b }}) ^= k ^ {salt} }} }} \
             #[inline(never)] fn lend(k: u16, own: &mut [u16; 2], other: *mut u16) -> u16 {{ \
             own[0] = k; unsafe {{ either(own.as_mut_ptr(), other, k) }}; own[1] = own[0] ^ 3; \
             bump(&mut own[k as usize & 1], k); own[0] ^ own[1].rotate_left(1) }} \
             #[inline(never)] unsafe fn maybe(mut k: u16, (at, mask, turns): (*mut u16, u16, u16)) -> u16 {{ \
             for turn in 0..turns {{ if turn & mask != 0 {{ k ^= bump(unsafe {{ &mut *at }}, turn); }} }} k }} \
             {middle} fn middle(mut k: u16) -> u16 {{ let mut own = [!k; {outer}]; own[k as usize % {outer}] = 5; \
             let (low, high) = leaf({}, k, {first}); k = low ^ (high as u16).rotate_left(5); \
             k ^ own[(k as usize >> 2) % {outer}] }} \
             let (mut k, mut cells) = (opaque({salt}u16), noise::<u16, 4>({seed})); \
             for turn in 0..opaque(9u16) {{ k = middle(k ^ turn).wrapping_add(cells[k as usize & 3]); \
             let (low, high) = leaf({}, k, {second}); cells[low as usize & 3] ^= high as u16; \
             k = wide(k, low, turn, 9, high as u16, k as i8, !low) ^ leaf({}, turn, {first}).0; out(k); \
             out(lend(k, opaque(&mut [0; 2]), opaque(&raw mut cells[3]))); }} \
             k = wide(middle(k), 1, k, k as u8, 77, -3, opaque(k)); \
             for odd in opaque([0usize, 1]) {{ \
             k = unsafe {{ maybe(k, opaque((cells.as_mut_ptr().byte_add(odd), if odd == 0 {{ 7 }} else {{ 0 }}, 12))) }}; }} \
             out(k); dump(&cells); }}",
            modes[0], modes[1], modes[2],
        );
        Node::other(text, [])
    }
}
