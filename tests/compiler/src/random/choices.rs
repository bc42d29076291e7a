//! Values that are chosen and then tested, added or stored; constant tables; and slices whose length is unknown.

use super::generate::{Generator, LONGEST};
use super::tree::{Int, Node};

impl Generator {
    /// A choice whose way settles what comes next, or nearly does.
    pub fn choices(&mut self) -> Option<Node> {
        let ty = self.pick(&["u8", "i8", "u16", "i16", "u32", "i32"]);
        let [first, second] = [(); 2].map(|()| self.pick(&["<", "<=", ">", ">=", "==", "!="]));
        let (low, gap, sum) = (self.random.below(9), self.pick(&[0, 1, 5]), self.pick(&["add", "sub"]));
        let high = low + gap;
        let steps = [
            format!("let c = if v {first} {low} {{ out(k); {low} }} else {{ v }}; if c {second} {high} {{ out(c); }}"),
            format!(
                "let c = if v {first} w {{ n ^= 1; out(n); v }} else {{ w }}; *p = c; if v {second} w {{ out(c); }}"
            ),
            format!("if v {first} w {{ out(v); }} else {{ out(k); }} out((v {second} w) as u8);"),
            format!("n = n.wrapping_{sum}((v > 2 && opaque(w) {first} v) as i32);"),
            format!("n = n.wrapping_{sum}(v.cmp(&w) as i32);"),
            format!("k = k.wrapping_{sum}(if v {first} w {{ out(v); 3 }} else if v == 1 {{ 0 }} else {{ 0xFFF0 }});"),
            format!("*p = v.{}(w);", self.pick(&["min", "max"])),
            format!("let c = if v {first} w {{ *opaque(q) = 9; v }} else {{ w }}; *p = c;"),
            format!("let c = if v {first} w {{ *q = 9; v }} else {{ out(k); w }}; *p = c;"),
            format!(
                "n = (n ^ v as i32).wrapping_mul(k as i16 as i32) ^ (k as i16 as i32 * (v as i16 as i32)) << {gap};"
            ),
            format!("out((k as u8).wrapping_sub(((k / 10) as u8).wrapping_mul({})));", 3 + 40 * low / 2),
        ];
        let body = (0..self.pick(&[1, 2, 3])).map(|_| Node::other(self.pick(&steps), [])).collect();
        self.cost += self.scope.turns * LONGEST;
        let text = format!(
            "{{ type T = {ty}; let (mut k, mut n) = (@0, 0i32); let mut cells = noise::<T, 4>(k as u32).map(|v| v % 12); \
             let cells = opaque(cells.as_mut_ptr()); for _ in 0..opaque(12) {{ k = k.wrapping_mul(77).wrapping_add(9); \
             let (p, q) = (cells.add(k as usize >> 4 & 3), cells.add(k as usize >> 6 & 3)); let (v, w) = (*p, k as T % 12); \
             \n@1 out(*opaque(p)); }} out(k); out(n); }}"
        );
        Some(Node::other(text, [self.scalar(Int::U16), Node::block(body)]))
    }

    /// Entries of a constant table that are small, but for perhaps one; and pairs of bytes, which may be at odd addresses.
    pub fn tables(&mut self) -> Option<Node> {
        let (ty, mask, stray) = (self.pick(&["u8", "i8", "u16", "i32"]), self.pick(&[1, 3, 7]), self.random.below(12));
        let large = self.pick(&["8", "100", "!0"]);
        let row = |at: usize| format!("({}, {}, &[5; {}])", if at == stray { large } else { "3" }, 7 - at, 1 + at * 2);
        let rows = (0..8).map(row).collect::<Vec<_>>().join(", ");
        let (field, start, stride) = (self.random.below(2), self.random.below(3), self.pick(&[2, 2, 3]));
        self.cost += self.scope.turns * LONGEST * 2;
        let text = format!(
            "{{ static ROWS: [({ty}, {ty}, &[u8]); 8] = [{rows}]; let mut k = @0; \
             let mut bytes: [u8; 28] = core::array::from_fn(|i| k as u8 ^ i as u8); \
             for turn in 0..opaque(10) {{ k = k.wrapping_mul(77).wrapping_add(9); let row = &ROWS[(k as usize >> 5 & {mask}) + 7 - {mask}]; \
             if (row.{field} as u32) < 8 {{ out(k); }} if row.2.len() < 15 {{ out(row.0); }} \
             let [from, to] = [k >> 8, k >> 11].map(|at| {start} + {stride} * (at as usize & 7)); \
             let pair = (bytes[from], bytes[from + 1]); bytes[from] = turn; (bytes[to], bytes[to + 1]) = pair; \
             if k & 4 == 0 {{ (bytes[from], bytes[from + 1]) = (1, 2); }} }} dump(&bytes); }}"
        );
        Some(Node::other(text, [self.scalar(Int::U16)]))
    }

    /// Short loops within a loop, with counts that are known only at run time, and a list that they fill to its brim.
    pub fn slices(&mut self) -> Option<Node> {
        let (hide, item) = (self.pick(&["", "opaque"]), self.pick(&["u8", "u16", "[u16; 3]", "u32"]));
        let (room, step, last) = (self.pick(&[14, 15, 16, 29]), self.pick(&[1, 1, 2]), self.pick(&["15", "n"]));
        let text = self.pick(&[
            "for v in y { k = k.rotate_left(1) ^ first(v); }".to_owned(),
            "for v in y { *v = core::mem::zeroed(); } all[n] = start[turn];".to_owned(),
            // The count's low word runs out at once.
            "let mut left = 20u8; for _ in 0..opaque(0x1_0000 + n as u32) { out(k); left = opaque(left) - 1; if left == 0 { break; } }".to_owned(),
            "for i in (1..y.len()).rev() { y[i] = y[i - 1]; }".to_owned(),
            "out(y.iter().any(|v| first(v) & 7 == k & 7) as u8);".to_owned(),
            "out(y.iter().enumerate().min_by_key(|v| first(v.1) ^ k).map_or(99, |v| v.0 as u8));".to_owned(),
            "let mut i = k as u8 & 7; loop { k = k.rotate_left(1) ^ i as u16; i += 1; if i >= n as u8 { break; } }"
                .to_owned(),
            format!(
                "let mut kept = 0u32; for i in 0..{last} {{ if first(&all[i]) | k & 1 << (i & 1) != 0 {{ \
                 if kept >= {room} {{ out(k); }} kept += {step}; }} }} out(kept.min({room}));"
            ),
        ]);
        self.cost += self.scope.turns * LONGEST * 4;
        let text = format!(
            "{{ type T = {item}; let mut k = @0; let first = |v: &T| *(v as *const T as *const u8) as u16; \
             let start: [T; 16] = core::array::from_fn(|i| core::mem::transmute([(k as u8).wrapping_mul(i as u8 | 1) ^ i as u8; size_of::<T>()])); \
             let mut all = start; for turn in 0..opaque(10) {{ k = k.wrapping_mul(77).wrapping_add(9); let n = k as usize >> 9 & 15; \
             let y = {hide}(&mut all[..n]); {text} out(k); }} all.iter().for_each(|v| out(first(v))); }}"
        );
        Some(Node::other(text, [self.scalar(Int::U16)]))
    }
}
