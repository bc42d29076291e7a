//! Short loops as programs really have them, which is what the loop passes look for.

use super::generate::{Generator, LONGEST};
use super::tree::{Int, Node};

impl Generator {
    /// A tight loop from one array into another. Its bounds checks pass, as a rule, but only at run time.
    pub fn kernel(&mut self) -> Option<Node> {
        let arrays = self.scope.arrays.clone();
        let to = self.pick_where(&arrays, |array| array.field.is_empty())?;
        let from = self.pick_where(&arrays, |array| array.field.is_empty() && array.name != to.name);
        let (from_name, from_type) = match from {
            Some(array) => (array.name, array.ty),
            None => (format!("noise::<{}, {LONGEST}>(5)", to.ty), to.ty),
        };
        // Each is an index, and what the length must be for it to reach `n` turns.
        let shapes = [
            ("i", "L"),
            ("i", "L"),
            ("i + 2", "L.saturating_sub(2)"),
            ("n.wrapping_sub(i + 1)", "L"),
            ("2 * i + 1", "L / 2"),
            ("3 * i", "L / 3"),
        ];
        let ((to_index, to_room), (from_index, from_room)) = (self.pick(&shapes), self.pick(&shapes));
        let excess = if self.may_panic { self.random.below(3) } else { 0 };
        let count = format!(
            "usize::min({}, {}) + {excess}",
            to_room.replace('L', "x.len()"),
            from_room.replace('L', "y.len()")
        );
        let [hide_x, hide_y, hide_n] = [(); 3].map(|()| self.pick(&["", "opaque"]));
        let range = self.pick(&["0..n", "0..n", "1..n", "opaque(2)..n", "(0..n).rev()", "(1..n).rev()"]);
        let (ty, operation) = (to.ty, self.pick(&["wrapping_add", "wrapping_sub", "wrapping_mul", "max"]));
        let (source, target) = (format!("y[{from_index}]"), format!("x[{to_index}]"));
        let steps = [
            format!("{target} = {ty}::{operation}({source} as {ty}, k);"),
            format!("{target} = {ty}::{operation}({target}, {source} as {ty});"),
            format!("{target} = k ^ i as {ty};"),
            format!("k = {ty}::{operation}(k, {target}) ^ {source} as {ty};"),
            format!("if {source} & 4 == 0 {{ {target} ^= k; }}"),
            format!("if {source} as u8 > 240 {{ k ^= i as {ty}; break; }}"),
            format!("({target}, {source}) = ({source} as {ty}, {target} as {from_type});"),
            format!("out({target});"),
        ];
        let body = (0..self.pick(&[1, 1, 2, 3])).map(|_| Node::other(self.pick(&steps), [])).collect();
        self.cost += self.scope.turns * LONGEST;
        let text = format!(
            "{{ let (mut k, x, y) = (@0, &mut {}[..], &mut {from_name}[..]); let (x, y) = ({hide_x}(x), {hide_y}(y)); \
             let n = {hide_n}({count}); for i in {range} {{\n@1}} out(k); }}",
            to.name
        );
        Some(Node::other(text, [self.scalar(ty), Node::block(body)]))
    }

    /// A loop as games write them: one that fills a list, thins one, culls against a camera or looks for neighbours.
    pub fn sweep(&mut self) -> Option<Node> {
        let array = self.pick_where(&self.scope.arrays.clone(), |array| array.field.is_empty())?;
        let (ty, step) = (array.ty, self.pick(&[1, 1, 2, 3]));
        let (margin, width, lift) = (self.literal(ty), self.literal(ty), self.literal(ty));
        let bound = if self.may_panic { "true" } else { "n < to.len()" };
        let moved = self.pick(&["a", "b"]);
        let text = self.pick(&[
            format!("for &v in y {{ if v & 2 == 0 && {bound} {{ to[n].id = v as u32; to[n].x ^= k as i16; n += {step}; }} }}"),
            "for &v in y { if v & 1 == 0 { if n < 8 { n += 1; to[n].id ^= v as u32; } } else if n > 0 { to[n].x = v as i16; n -= 1; } }".to_owned(),
            format!("let mut end = to.len(); while n < end {{ to[n].x ^= k as i16; if to[n].id & 4 == 0 {{ end -= 1; to[n] = to[end]; }} else {{ n += {step}; }} }}"),
            format!("let at = k; for &v in y {{ let d = v.wrapping_sub(at); if d.wrapping_add({margin}) < {width} {{ k ^= d.wrapping_add({lift}); n += 1; }} }}"),
            format!("for w in 0..y.len() & 3 {{ let a: [{ty}; 12] = core::array::from_fn(|i| {{ k = k.rotate_left(3) ^ y[w] ^ i as {ty}; k }}); let mut b = a; opaque(&mut b)[w] ^= {lift}; k ^= b[n] ^ opaque(&{moved})[w]; }}"),
            "for w in 0..y.len() & 7 { let mut p: [(u16, u16); 4] = core::array::from_fn(|i| (y[w] as u16, k as u16 ^ i as u16)); let p = opaque(&mut p); p[w & 3] = p[n]; p[n ^ 1] = (p[w >> 1].1, p[w >> 1].0); p.iter().for_each(|v| { out(v.0); out(v.1) }); }".to_owned(),
            format!("let a = opaque(&to[n]); for &v in y {{ if a.x > v as i16 && a.flags < v as i8 {{ k ^= a.id as {ty}; }} }}"),
        ]);
        self.cost += self.scope.turns * LONGEST;
        let (name, hide) = (array.name, self.pick(&["", "opaque"]));
        let start = format!(
            "let (mut k, mut n) = (@0, (@1 & 3) as usize); let (y, to) = ({hide}(&{name}[..]), &mut m.records);"
        );
        Some(Node::other(
            format!("{{ {start} {text} out(k); out(n as u32); }}"),
            [self.scalar(ty), self.scalar(Int::U8)],
        ))
    }

    /// A loop that skips some elements, or stops at one and tells where.
    pub fn search(&mut self) -> Option<Node> {
        let array = self.pick_where(&self.scope.arrays.clone(), |array| array.field.is_empty())?;
        let (ty, mask, step) = (array.ty, self.pick(&[1, 3, 6, 15]), self.pick(&[1, 1, 2, -1, 4, 3]));
        let elements =
            self.pick(&["y.iter_mut()", "y.iter_mut().rev()", "y.iter_mut().skip(1)", "y.iter_mut().take(9)"]);
        let count = self.pick(&["y.len()", "y.len() & 15", "y.len().min(20)", "y.len() as u8 as usize"]);
        let counter = self.pick(&["u8", "u16", "i16", "u32", "usize"]);
        let part = self.pick(&["", "[1..]", "[..11]"]);
        let work = format!("k = k.rotate_left(1) ^ *v; n = n.wrapping_add({step}); *v = v.wrapping_add(k);");
        let text = self.pick(&[
            format!("for v in {elements} {{ if *v & {mask} != 0 {{ continue; }} {work} }}"),
            format!("for v in {elements} {{ *v = v.wrapping_sub(1); if *v & {mask} == 0 {{ continue; }} if *v < k {{ continue; }} {work} }}"),
            format!("for v in {elements}.filter(|v| **v & {mask} == 0) {{ {work} if k & 31 == 0 {{ break; }} }}"),
            format!("for (i, v) in {elements}.enumerate() {{ if *v & {mask} == 0 {{ n ^= i as i32; continue; }} out(k); {work} }}"),
            format!("for i in 0..({count}) as {counter} {{ if n & {mask} != 0 {{ n -= 1; continue; }} let v = &mut y[i as usize]; {work} }}"),
            format!("for r in &mut m.records {{ if r.id & {mask} == 0 {{ continue; }} k ^= r.x as {ty}; r.x = r.x.wrapping_add(n as i16); n += {step}; }}"),
            format!("if let Some(i) = y[..{count}].iter().position(|&v| v & {mask} == k & {mask}) {{ y[i] ^= k; n = i as i32; }}"),
            format!("if let Some(i) = y[..{count}].iter().rposition(|&v| v & {mask} == 0) {{ n -= i as i32; }}"),
            format!("let mut at = k as {counter}; for v in &y[..{count}] {{ if *v & {mask} == {mask} {{ break; }} at = at.wrapping_add({step}i32 as {counter}); }} n ^= at as i32;"),
            format!("let mut fresh = [k; 12]; for v in &mut fresh{part} {{ {work} }} out(opaque(&fresh)[(n as u32 % 12) as usize]);"),
        ]);
        self.cost += self.scope.turns * LONGEST;
        let (name, hide) = (array.name, self.pick(&["", "", "opaque"]));
        let start = format!("let (mut k, mut n) = (@0, (@1 & 7) as i32); let y = {hide}(&mut {name}[..]);");
        Some(Node::other(format!("{{ {start} {text} out(k); out(n); }}"), [self.scalar(ty), self.scalar(Int::U8)]))
    }

    /// A loop over small arrays and structs, which LLVM packs into integers or builds on the stack from constants.
    pub fn morsels(&mut self) -> Option<Node> {
        let array = self.pick_where(&self.scope.arrays.clone(), |array| array.field.is_empty())?;
        let (ty, part, length) =
            (array.ty, self.pick(&[Int::U8, Int::signed(8), Int::U16, Int::signed(16)]), self.pick(&[2, 3, 4, 8]));
        let fields = [
            format!("v as {part}"),
            format!("k as {part}"),
            format!("(v as u32 >> 8) as {part} & 63"),
            format!("(k as u32).swap_bytes() as {part}"),
            format!("(v > k) as {part}"),
            format!("(v as u8 as {part}).wrapping_add(n as {part})"),
            "0".to_owned(),
            "77".to_owned(),
        ];
        let row = (0..length).map(|_| self.pick(&fields)).collect::<Vec<_>>().join(", ");
        let [table, other] =
            [(); 2].map(|()| (0..length).map(|_| self.literal(part).to_string()).collect::<Vec<_>>().join(", "));
        let (shift, mask) =
            (self.pick(&[4, 8, 16, 24]), self.pick(&[0xFF, 0xFF00, 0xFF_00FF, 0x7F_FF00, 0xFFFF, 0xF0F0]));
        let at = format!("(v as u8 % {length}) as usize");
        let steps = [
            format!("rows[n & 3] = (|| [{row}])();"),
            format!(
                "{{ let mut row = [{row}]; if v & 4 == 0 {{ row[0] = k as {part}; }} else {{ row.swap(0, 1); }} rows[v as usize & 3] = row; }}"
            ),
            format!(
                "{{ let row = rows[k as usize & 3]; rows[n & 3] = row.map(|x| x.wrapping_add(v as {part})); k ^= row[1] as {ty}; }}"
            ),
            format!("k ^= [{table}][{at}] as {ty};"),
            format!("for way in [{table}] {{ k = k.rotate_left(1) ^ way as {ty}; if k & 7 == 0 {{ break; }} }}"),
            format!("{{ let mut row = [{table}]; if v & 2 == 0 {{ row = [{other}]; }} k ^= row[{at}] as {ty}; }}"),
            format!(
                "{{ let mut row = [{table}]; if v & 6 == 0 {{ row[n % {length}] = 5; }} k ^= row[{at}] as {ty}; }}"
            ),
            format!("words[n & 3] = (v as u8 as u32) << {shift} | k as u32 & {mask};"),
            format!(
                "k ^= ((k as u16 as u32) << {shift} | words[v as usize & 3] & {mask}).rotate_right({shift}) as {part} as {ty};"
            ),
            format!(
                "k ^= (words[v as usize & 3] as i32 >> {shift}) as {ty} ^ (rows[n & 3][1] >> ({part}::BITS / 2)) as {ty};"
            ),
        ];
        let body = (0..self.pick(&[1, 2, 3])).map(|_| Node::other(self.pick(&steps), [])).collect();
        self.cost += self.scope.turns * LONGEST * 2;
        let text = format!(
            "{{ let (mut k, mut rows, mut words) = (@0, [[3 as {part}; {length}]; 4], noise::<u32, 4>(9)); \
             for (n, &v) in {}.iter().enumerate() {{\n@1}} out(k); dump(rows.as_flattened()); dump(&words); }}",
            array.name
        );
        Some(Node::other(text, [self.scalar(ty), Node::block(body)]))
    }
}
