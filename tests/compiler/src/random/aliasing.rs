//! Functions whose pointers may or may not meet, and whose callers may or may not keep their arguments small.

use super::generate::{Generator, LONGEST};
use super::tree::{Int, Node};

/// The words of the prelude's `Pool`.
const WORDS: usize = 16;

impl Generator {
    /// A loop over two fields of a pool, among other accesses that just reach those fields or just miss them.
    pub fn aliasing(&mut self) -> Option<Node> {
        let [a, b, other] = [(); 3].map(|()| self.random.below(WORDS));
        // Any access that surely meets a field hides a wrong answer about the others, so half have just one such.
        let is_focused = self.one_in(2);
        let other = if is_focused { a } else { other };
        // Each is the pool's parameter and argument, where `p` points, and where `q` does.
        let inside = self.pick(&[
            format!("opaque(p.add({other}))"),
            format!("if k & 1 == 0 {{ p.add({a}) }} else {{ outside }}"),
            format!("same(p.add({a}))"),
            "outside".to_owned(),
            "outside".to_owned(),
        ]);
        let target = self.pick(&[a, a, other]);
        let (parameter, argument, pool, outside) = self.pick(&[
            ("&mut Pool", "&mut pool", "pool.as_mut_ptr()", "&raw mut spare".to_owned()),
            ("&mut Pool", "&mut pool", "pool.as_mut_ptr()", "&raw mut S[3]".to_owned()),
            ("*mut Pool", "&raw mut pool", "pool.cast::<u16>()", format!("&raw mut pool[{target}]")),
            ("*mut Pool", "opaque(&raw mut S)", "pool.cast::<u16>()", format!("&raw mut S[{target}]")),
            ("()", "()", "(&raw mut S).cast::<u16>()", format!("opaque(&raw mut S[{target}])")),
            ("()", "()", "(&raw mut S).cast::<u16>()", "&raw mut spare".to_owned()),
            ("()", "()", "(&raw mut local).cast::<u16>()", "&raw mut spare".to_owned()),
        ]);
        let [before, steps, after] = [0, 2, 0].map(|least| match is_focused {
            true => Node::block(vec![self.around_one_access(a)]),
            false => Node::block((0..least + self.random.below(4)).map(|_| self.pool_step([a, b])).collect()),
        });
        let first = self.random.below(WORDS - 1);
        let (length, turns) = (1 + self.random.below(WORDS - first), self.pick(&["n", "n", "n & 7", "9"]));
        let repeat = self.pick(&[
            format!("for i in 0..{turns} {{\n@1}}"),
            format!("for i in 0..{turns} {{\n@1}}"),
            format!(
                "let (mut at, end) = (p.add({first}), p.add({first} + n.min({length}))); \
                 while at != end {{ *at ^= k; at = at.add(1);\n@1}}"
            ),
        ]);
        self.cost += self.scope.turns * LONGEST * 2;
        let call = |n: &str| format!("out(walk({argument}, {outside}, &fixed, {n}, seed));");
        let text = format!(
            "{{ static mut S: Pool = [7; {WORDS}]; \
             #[inline(never)] fn raise(by: u16) {{ unsafe {{ S[{a}] = S[{a}].wrapping_add(by) }} }} \
             #[inline(never)] fn look() -> u16 {{ unsafe {{ S[{a}] }} }} \
             #[inline(never)] unsafe fn walk(pool: {parameter}, outside: *mut u16, fixed: &Pool, n: usize, mut k: u16) -> u16 {{ \
             let (mut local, mut spare, i) = (*fixed, [k; 8], 3usize); let p = {pool}; let q = {inside}; \
             'all: {{\n@2{repeat}\n@3}} k ^ local[{a}] ^ local[{b}] ^ spare[k as usize & 7] }} \
             let seed = @0; let (mut pool, fixed, mut spare): (Pool, Pool, u16) = (noise(seed.into()), noise(5), 1); \
             {} {} dump(&pool); dump(&{{ S }}); out(spare); }}",
            call("opaque(11)"),
            call("seed as usize & 15"),
        );
        Some(Node::other(text, [self.scalar(Int::U16), steps, before, after]))
    }

    /// A field is written and read again, with one way of getting at it unseen in between.
    fn around_one_access(&mut self, field: usize) -> Node {
        let access = self.pick(&[
            "*q = k.wrapping_add(9);",
            "*q ^= 0x101;",
            "k ^= *q;",
            "raise(k);",
            "k ^= look();",
            "poke(AT, k);",
            "k ^= peek(AT);",
            "k ^= peek(q);",
            "poke_either(AT, outside, k);",
            "poke_either(outside, AT, k);",
        ]);
        let text = self.pick(&[
            "*AT = (*AT).wrapping_add(k | 1); ACCESS k = k.rotate_left(3) ^ *AT;",
            "*AT = k; if k & 6 != 0 { ACCESS } k = k.rotate_left(3) ^ *AT;",
            "*AT = k; if k & 2 == 0 { spare[i & 7] ^= k; } else { ACCESS } k = k.rotate_left(3) ^ *AT;",
            "if k & 3 != 0 { *AT = (*AT).wrapping_add(k); } ACCESS k = k.wrapping_mul(5).wrapping_add(1);",
        ]);
        Node::other(text.replace("ACCESS", access).replace("AT", &format!("p.add({field})")), [])
    }

    fn pool_step(&mut self, fields: [usize; 2]) -> Node {
        let field = self.pick(&fields);
        let (own, mask) = (format!("*p.add({field})"), self.pick(&[1, 3, 7]));
        // Its last word or its first is the field, or is next to it.
        let start = self.pick(&[field + 1, field, field.saturating_sub(mask), field.saturating_sub(mask + 1)]);
        let start = start.min(WORDS - 1 - mask);
        let element = match self.random.below(3) {
            0 => format!("*p.add({start} + (k as usize & {mask}))"),
            1 => {
                format!("*p.add(if k as usize & 15 <= {mask} {{ {start} + (k as usize & 15) }} else {{ break 'all }})")
            }
            _ => format!(
                "(*p.add({start}).cast::<[u16; {}]>())[i % {}]",
                mask + 1,
                mask + 1 + usize::from(self.may_panic)
            ),
        };
        let text = match self.random.below(24) {
            0..3 => format!("{own} = ({own}).wrapping_add(k | 1);"),
            3..6 => format!("if k & 3 != 0 {{ {own} = ({own}).rotate_left(1) ^ i as u16; }}"),
            6 => format!("if k & 4 == 0 {{ {own} = k; }}"),
            7..10 => format!("k = k.rotate_left(3).wrapping_add({own});"),
            10 => format!("if k & 2 == 0 {{ k ^= {own} ^ fixed[{field}]; }}"),
            11..14 => format!("{{ let at = &raw mut {element}; *at = k ^ 0x55; }}"),
            14 => format!("k = k.wrapping_sub({element});"),
            15 => format!("if {own} & 15 == 3 {{ break 'all; }}"),
            16 => "spare[i & 7] ^= k;".to_owned(),
            17 | 18 => self.pick(&["*q = k.wrapping_add(9);", "k ^= *q;"]).to_owned(),
            19 => format!("{{ let at = p.add({field}).cast::<u8>(); (*at, *at.add(1)) = (k as u8, k as u8); }}"),
            20 => self.pick(&["raise(k);", "k ^= look();"]).to_owned(),
            21 => self.pick(&["q.write_volatile(k);", "k ^= q.read_volatile();", "out(k);"]).to_owned(),
            _ => {
                let pointer = self.pick(&[format!("p.add({field})"), "q".to_owned(), "&raw mut spare[2]".to_owned()]);
                self.pick(&["poke(AT, k);", "k ^= peek(AT);", "poke_either(AT, q, k);"]).replace("AT", &pointer)
            }
        };
        Node::other(text, [])
    }

    /// Rows of a width that is known only at run time, in a function whose arguments and result have narrow ranges.
    pub fn rows(&mut self) -> Option<Node> {
        let ty = self.pick(&[Int::U16, Int::signed(16), Int::U32, Int::signed(32)]);
        let rows = self.pick(&["0..height", "1..height", "(0..height).rev()", "(0..height).step_by(2)"]);
        let factor = self.pick(&["y", "y", "(y + 1)", "(height - y)", "(2 * y)"]);
        let [mask, other_mask, result_mask] = [(); 3].map(|()| self.pick(&[0x7F, 0xFF, 0x7FFF, 0xFFFF, 0x1_FFFF]));
        let work = self.pick(&[
            "k = k.rotate_left(1) ^ cells[at + x] as u32;",
            "cells[at + x] ^= k as u16; k = k.wrapping_add(at as u32);",
            "_ = cells[at + x];",
            "k ^= cells[at + x] as u32 + cells[at + x + 2] as u32;",
            "if x > 0 { cells[at + x - 1] = cells[at + x]; } k ^= x as u32;",
        ]);
        let most = if self.may_panic { 7 } else { 3 };
        self.cost += self.scope.turns * LONGEST * 2;
        let text = format!(
            "{{ #[inline(never)] fn grid(cells: &mut [u16], width: usize, height: usize, mut k: u32, step: {ty}) -> u32 {{ \
             k = k.wrapping_add(k / 3).wrapping_add((k < 0x8000) as u32); \
             for y in {rows} {{ let at = {factor} * width; k ^= ({factor} as {ty}).wrapping_mul(step) as u32; \
             for x in 0..width {{ {work} }} }} k & {result_mask} }} \
             let (bits, step, mut cells) = (@0, @1, noise::<u16, {LONGEST}>(3)); let cells = opaque(&mut cells[..]); \
             let first = grid(cells, 1 + (bits as usize & {most}), 2 + (bits as usize >> 2 & 1), bits & {mask}, step); \
             let second = grid(cells, 2, bits as usize >> 3 & 7, first.wrapping_mul(77) & {other_mask}, step); \
             out(first / 5); out(second.wrapping_mul(first)); out((second < 0x8000) as u8); dump(cells); }}"
        );
        Some(Node::other(text, [self.scalar(Int::U32), self.scalar(ty)]))
    }
}
