//! Values that stay within bounds or just break them: fields of a struct that is lent out, indices that follow from a
//! length, and addresses and variables that move together.

use super::generate::{Generator, LONGEST};
use super::tree::{Int, Node};

impl Generator {
    /// A struct whose stores keep its fields small, but for perhaps one that is hard to see.
    pub fn fields(&mut self) -> Option<Node> {
        let (count, item) = (self.pick(&["u32", "u32", "u16", "u8"]), self.pick(&["u8", "u16", "u32"]));
        let (limit, mask) = (self.pick(&[5, 6]), self.pick(&[3, 7, 127]));
        let stray = self.pick(&[
            "",
            "bag.level = k;",
            "bag.count = k as C;",
            "bag.count = bag.count.wrapping_sub(1);",
            "bag.level = bag.level.wrapping_mul(3).wrapping_add(1);",
            "bag.level = (bag.items[k as usize % 6].0 as u16).wrapping_add(1);",
            "bag.items[5].1 = k;",
            "bag.items[k as usize % 6].0 = k as T;",
            "for item in &mut bag.items[k as usize & 3..] { item.1 = !0; }",
            "*opaque(&mut bag.level) = k;",
            "*level(bag) = k;",
            "*(if k & 1 == 0 { &mut bag.level } else { &mut *spare }) = k;",
            "poke(&mut bag.level, k);",
            "poke(&mut bag.items[k as usize % 6].1, k);",
            "opaque(poke as unsafe fn(*mut u16, u16))(&mut bag.level, k);",
            "again(bag, k, 2);",
            "(&raw mut bag.level).write_volatile(k);",
            "(&raw mut bag.level).cast::<[u8; 2]>().write([k as u8; 2]);",
            "(&raw mut *bag).cast::<u16>().add(k as usize & 1).write(k);",
        ]);
        let bulk = self.pick(&[
            "bag.items = *opaque(&[Item(k as T, k); 6]);",
            "bag.items = other.items;",
            "*bag = *other;",
            "(&raw mut bag.items).write_bytes(k as u8, 1);",
            "(&raw mut *bag).write_bytes(0, 1);",
        ]);
        let (stray, called) = (self.pick(&[stray, stray, bulk]), self.pick(&["never", "never", "always"]));
        let second = self.pick(&[
            "",
            "",
            "",
            "k ^= look(&other, k);",
            "k ^= look(opaque(&{ other }), k);",
            "push(&mut other, k);",
        ]);
        self.cost += self.scope.turns * LONGEST * 2;
        let text = format!(
            "{{ type C = {count}; type T = {item}; #[derive(Clone, Copy)] #[repr(C)] struct Item(T, u16); \
             #[derive(Clone, Copy)] #[repr(C)] struct Bag {{ tag: u16, level: u16, items: [Item; 6], count: C, width: u32 }} \
             #[inline(never)] fn level(bag: &mut Bag) -> &mut u16 {{ bag.tag ^= 1; &mut bag.level }} \
             #[inline(never)] fn again(bag: &mut Bag, k: u16, n: u8) {{ \
             if n > 0 {{ again(bag, k.rotate_left(5), opaque(n - 1)); bag.tag ^= 1; }} else {{ bag.level = k; }} }} \
             #[inline({called})] fn push(bag: &mut Bag, k: u16) {{ if bag.count < {limit} {{ \
             bag.items[bag.count as usize] = Item(k as T & {mask}, k >> 13); bag.count += 1; }} \
             else if k & 8 == 0 {{ bag.count -= 3; bag.level = 1 + (k & {mask}); }} }} \
             #[inline({called})] unsafe fn stray(bag: &mut Bag, other: &Bag, spare: &mut u16, k: u16) {{ {stray} }} \
             #[inline(always)] fn see(v: u32) {{ if v > {mask} {{ out(v); }} else if v == 0 {{ out(7u8); }} }} \
             #[inline(never)] fn look(bag: &Bag, mut k: u16) -> u16 {{ let item = &bag.items[k as usize % 6]; \
             see(bag.level as u32); see(bag.count as u32); see(item.0 as u32); see(item.1 as u32); \
             see(bag.items[5].1 as u32); k = k.rotate_left(3) ^ bag.level; \
             for i in 0..k & 3 {{ if k & 4 == 0 {{ k = k.wrapping_add((bag.width / 3) as u16 ^ i); }} }} k }} \
             let (mut k, mut spare) = (@0, 0); \
             let mut bag = Bag {{ tag: 1, level: 2, items: [Item(1, 2); 6], count: 0, width: 9 + (k as u32 & 7) }}; \
             let mut other = Bag {{ tag: 0, level: 900, items: [Item(k as T, 300); 6], count: 2, width: 70000 }}; \
             for turn in 0..opaque(10) {{ push(&mut bag, k); k = look(&bag, k).wrapping_mul(77).wrapping_add(turn); \
             if turn % 4 == 3 {{ stray(&mut bag, &other, &mut spare, k); }} k ^= look(&bag, k); {second} out(k); }} out(spare); }}"
        );
        Some(Node::other(text, [self.scalar(Int::U16)]))
    }

    /// An index that its tests keep below a length, or that they let reach it.
    pub fn indices(&mut self) -> Option<Node> {
        let ty = self.pick(&["u8", "i8", "u16", "i16", "u32", "i32"]);
        let [first, second] = [(); 2].map(|()| self.pick(&["<", "<", "<="]));
        let (step, start) = (self.pick(&[1, 1, 2]), self.pick(&["0", "0", "1", "n", "m"]));
        let next = self.pick(&[
            "i = if i.wrapping_add(STEP) == n { 0 } else { i.wrapping_add(STEP) };",
            "let j = i.wrapping_add(STEP); if j FIRST n { i = j; } else if k & 4 == 0 { break; }",
            "let mut j = i.wrapping_mul(2).wrapping_add(1); if !(j FIRST n) { break; } \
             if j.wrapping_add(STEP) SECOND n && k & 2 == 0 { j = j.wrapping_add(STEP); } i = j;",
            "if k & 2 == 0 { i = i.wrapping_sub(STEP); } else { i >>= 1; }",
            "if i FIRST m && m SECOND n { out((i.wrapping_add(STEP) < n) as u8); i = i.wrapping_add(1); }",
            "i = i.wrapping_add(STEP); n = n.wrapping_add(k as T & 3); if !(i FIRST n) { break; }",
            "let part = m.min(n).wrapping_add(STEP - 1); n = n.wrapping_sub(part); out((n > 40) as u8); if n == 0 { break; }",
        ]);
        let next = next.replace("STEP", &step.to_string()).replace("FIRST", first).replace("SECOND", second);
        let length = self.pick(&["1 + (k as T & 7)", "1 + (k as T & 31)", "T::MAX - (k as T & 1)", "k as T"]);
        let other = self.pick(&["(k >> 8) as T & 7", "n.wrapping_sub(k as T >> 5 & 1)"]);
        self.cost += self.scope.turns * LONGEST;
        let text = format!(
            "{{ type T = {ty}; let mut k = @0; let mut n = {length}; let m = {other}; let mut i: T = {start}; \
             for _ in 0..opaque(12) {{ if i < n {{ out(i); }} else if i == n {{ out(k); }} k = k.rotate_left(3).wrapping_add(9); \
             let rest = (k as i16).wrapping_sub(m as i16 ^ 0x5000); if rest > 0 {{ out(rest); }} out((k as i16 >> 8 & 0x3FF) ^ rest); {next} }} }}"
        );
        Some(Node::other(text, [self.scalar(Int::U16)]))
    }

    /// Neighbouring elements, by indices that may wrap; and a loop whose variables follow from one another.
    pub fn neighbours(&mut self) -> Option<Node> {
        let (turns, step) = (self.pick(&["7", "13", "19", "n", "n"]), self.pick(&["1", "2", "w"]));
        let (ty, gap) = (self.pick(&["u8", "i8"]), self.pick(&[1, 2, 5]));
        let index = |sum: &str| format!("cells[({sum} as isize + if T::MIN == 0 {{ 0 }} else {{ 128 }}) as usize]");
        let around =
            ["c".to_owned(), format!("c.wrapping_add({gap})"), format!("c.wrapping_sub({gap})")].map(|it| index(&it));
        let steps = [
            format!(
                "let c = k as T | opaque(0x7C); k = k.rotate_left(1) ^ {}; {} ^= k; k ^= {};",
                around[0], around[1], around[2]
            ),
            format!("let c = k as T & opaque(0x83u8 as T); k = k.wrapping_add({}) ^ {};", around[0], around[2]),
            "k = k.rotate_left(1) ^ cells[at + 3]; cells[at] = k;".to_owned(),
            "cells[before * 3] ^= k; k = k.wrapping_add(cells[i * 3 + 2]);".to_owned(),
            "k = k.rotate_left(5) ^ cells[(i + 1) * w + 2] ^ (i * w) as u16;".to_owned(),
            "k = k.wrapping_mul(5) ^ cells[60 - i]; if k & 31 == 0 { out(i as u32); out(at as u32); break; }"
                .to_owned(),
            "if k & 2 == 0 { at += w; } k = k.rotate_left(3) ^ *cells.get_unchecked(at);".to_owned(),
        ];
        let body = (0..self.pick(&[1, 1, 2])).map(|_| Node::other(self.pick(&steps), [])).collect();
        let lag = self.pick(&[0, 0, 1]);
        self.cost += self.scope.turns * LONGEST * 4;
        let text = format!(
            "{{ type T = {ty}; let mut k = @0; let mut cells: [u16; 256] = core::array::from_fn(|i| (i as u16).wrapping_mul(0x9E37)); \
             let (n, w) = (opaque(k as usize & 15), opaque(1 + (k as usize >> 4 & 3))); let (mut at, mut before) = (0, {lag}); \
             for i in 1..1 + {turns} {{\n@1 at += {step}; before = i; }} \
             out(cells.iter().fold(k, |sum, &cell| sum.rotate_left(1) ^ cell)); }}"
        );
        Some(Node::other(text, [self.scalar(Int::U16), Node::block(body)]))
    }
}
