//! Shapes for the rules that work on real registers.

use super::generate::{Generator, LONGEST};
use super::tree::Node;

impl Generator {
    /// Small functions that stay apart, so that their loops are not unrolled and their values stay in registers.
    pub fn leaf_functions(&mut self) -> Option<Node> {
        let array = self.pick_where(&self.scope.arrays.clone(), |array| array.field.is_empty())?;
        let (ty, width, test) = (array.ty, self.pick(&[1, 2, 3, 5]), self.pick(&["<", ">", "<=", ">=", "=="]));
        let [first, second, third] = [(); 3].map(|()| self.random.below(width));
        let (mask, leave) = (self.pick(&[300, 0x1234, 0x7F0F]), self.pick(&["", "", "break;"]));
        let rows = format!("for r in y.as_chunks_mut::<{width}>().0");
        let bodies = [
            format!(
                "{rows} {{ if r[{first}] {test} a {{ a = a.wrapping_add(r[{second}]); r[{third}] ^= b; {leave} }} }}"
            ),
            format!(
                "{rows} {{ if r[{first}] & 3 != 0 {{ r[{second}] ^= a; }} if r[{third}] {test} b {{ r[{first}] = a; {leave} }} }}"
            ),
            "for v in y { if a >= *v { b = a.wrapping_sub(*v); *v = b; } a = a.rotate_left(3) ^ b; }".to_owned(),
            "for v in y { (a, b) = (b, a); if *v & 1 == 0 { *v ^= a; } }".to_owned(),
            format!(
                "if y.len() < 4 {{ return a; }} let (p, q, r) = (y[0] as u16, y[1] as u16, y[2] as u16); \
                 if (p ^ {mask}) > (q & {mask}) || (r | {mask}) < p.wrapping_add({mask}) {{ \
                 a = ((a as u32 ^ {mask}).rotate_left(16) | {mask}).wrapping_add(y[3] as u32 & {mask}).swap_bytes() as {ty}; }}"
            ),
        ];
        self.cost += self.scope.turns * LONGEST * 3;
        let calls = bodies.map(|body| {
            format!(
                "{{ #[inline(never)] fn leaf(y: &mut [{ty}], mut a: {ty}, mut b: {ty}) -> {ty} {{ {body} a ^ b.rotate_left(1) }} \
                 out(leaf(opaque(&mut {}[..]), a, b)); }}\n",
                array.name
            )
        });
        let text = format!("{{ let (a, b) = opaque((@0, @1));\n{}}}", calls.concat());
        Some(Node::other(text, [self.scalar(ty), self.scalar(ty)]))
    }
}
