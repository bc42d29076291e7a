//! Random expressions. They lean toward values with narrow ranges, which the optimiser treats specially.

use super::generate::{Array, Generator};
use super::tree::{Int, Kind, Node};

impl Generator {
    pub fn value(&mut self, ty: Int, depth: usize) -> Node {
        let Some(depth) = depth.checked_sub(1) else { return self.leaf(ty) };
        match self.random.below(32) {
            0..2 => self.leaf(ty),
            2..9 => {
                let text = self.pick(&[
                    "(@0 ^ @1)",
                    "(@0 ^ @1)",
                    "(@0 & @1)",
                    "(@0 | @1)",
                    "wrapping_add",
                    "wrapping_add",
                    "wrapping_sub",
                ]);
                self.binary(ty, text, depth)
            }
            9..12 => self.binary(ty, "wrapping_mul", depth),
            12..15 => self.division(ty, depth),
            15..19 => self.shift(ty, depth),
            19..22 => self.narrow(ty, depth),
            22..26 => {
                let other = if ty.bits < 64 && self.one_in(2) {
                    Int { bits: ty.bits * 2, signed: self.one_in(2) }
                } else {
                    self.ty()
                };
                self.value(other, depth + usize::from(other != ty)).cast(ty)
            }
            26 | 27 => {
                let children = [self.condition(depth), self.value(ty, depth), self.operand(ty, depth)];
                Node::value(ty, "(if @0 { @1 } else { @2 })", children)
            }
            28 => {
                let text = self.pick(&["(@0 as T)", "T::wrapping_neg(@0 as T)"]).replace('T', &ty.to_string());
                Node::value(ty, text, [self.condition(depth)])
            }
            29 | 30 => {
                let text = self.pick(&[
                    "min",
                    "max",
                    "saturating_add",
                    "saturating_sub",
                    "midpoint",
                    "(T::abs_diff(@0, @1) as T)",
                    "(T::cmp(&{ @0 }, &{ @1 }) as T)",
                    "T::checked_add(@0, @1).unwrap_or(3)",
                    "T::checked_sub(@0, @1).unwrap_or(5)",
                    "T::checked_mul(@0, @1).unwrap_or(7)",
                ]);
                self.binary(ty, text, depth)
            }
            _ => {
                let text = self.pick(&[
                    "(!@0)",
                    "T::wrapping_neg(@0)",
                    "T::swap_bytes(@0)",
                    "(T::abs_diff(@0, 0) as T)",
                    "(T::count_ones(@0) as T)",
                    "(T::leading_zeros(@0) as T)",
                    "(T::trailing_zeros(@0) as T)",
                ]);
                Node::value(ty, text.replace('T', &ty.to_string()), [self.value(ty, depth)])
            }
        }
    }

    /// `text` is a method's name, or source in which `T` is the type.
    fn binary(&mut self, ty: Int, text: &str, depth: usize) -> Node {
        let text =
            if text.contains('@') { text.replace('T', &ty.to_string()) } else { format!("{ty}::{text}(@0, @1)") };
        let mut operands =
            [if self.one_in(3) { self.narrow(ty, depth) } else { self.value(ty, depth) }, self.operand(ty, depth)];
        if self.one_in(4) {
            operands.reverse();
        }
        Node::value(ty, text, operands)
    }

    /// A second operand, which is often a constant.
    pub fn operand(&mut self, ty: Int, depth: usize) -> Node {
        match self.random.below(6) {
            0 | 1 => Node::value(ty, self.literal(ty), []),
            2 | 3 => self.narrow(ty, depth),
            _ => self.value(ty, depth),
        }
    }

    /// A value that is known to have fewer bits than its type.
    pub fn narrow(&mut self, ty: Int, depth: usize) -> Node {
        let bits = self.pick(&[1, 3, 4, 7, 8, 8, 9, 14, 15, 15, 16, 16, 17, 24, 31, 32, 33]).min(ty.bits - 1);
        let (spare, top) = (ty.bits - bits, 1i128 << bits);
        let text = match self.random.below(10) {
            0..4 => {
                let from = Int { bits: (ty.bits / self.pick(&[2, 2, 4])).max(8), signed: self.one_in(2) };
                return self.value(from, depth).cast(ty);
            }
            4 | 5 => format!("(@0 & {})", ty.literal(top - 1)),
            6 => format!("{ty}::wrapping_sub(@0 & {}, {})", ty.literal(top - 1), ty.literal(self.number(8) % 200)),
            7 => format!("(@0 >> {spare})"),
            8 => format!("(@0 << {spare} >> {spare})"),
            _ => {
                let high = top - i128::from(spare == 1 || self.one_in(2));
                let low = if ty.signed && self.one_in(2) { -top } else { 0 };
                format!("{ty}::clamp(@0, {}, {})", ty.literal(low), ty.literal(high))
            }
        };
        Node::value(ty, text, [self.value(ty, depth)])
    }

    fn division(&mut self, ty: Int, depth: usize) -> Node {
        let name = self.pick(&["div", "div", "rem", "rem", "rem_euclid"]);
        let text = match self.random.below(4) {
            0 => format!("T::wrapping_{name}(@0, @1 | 1)"),
            _ => format!("T::checked_{name}(@0, @1).unwrap_or(1)"),
        };
        self.binary(ty, &text, depth)
    }

    fn shift(&mut self, ty: Int, depth: usize) -> Node {
        let name = self.pick(&[
            "wrapping_shl",
            "wrapping_shl",
            "wrapping_shr",
            "wrapping_shr",
            "wrapping_shr",
            "rotate_left",
            "rotate_right",
        ]);
        let count = match self.random.below(4) {
            0 => self.narrow(Int::U32, depth.min(1)),
            _ => Node::value(Int::U32, Int::U32.literal(self.random.below(ty.bits as usize) as i128), []),
        };
        Node::value(ty, format!("{ty}::{name}(@0, @1)"), [self.value(ty, depth), count])
    }

    pub fn condition(&mut self, depth: usize) -> Node {
        let ty = self.ty();
        let text = match self.random.below(12) {
            0 if depth > 0 => {
                let text = self.pick(&["(@0 && @1)", "(@0 || @1)", "(@0 & @1)", "(@0 | @1)", "(@0 != @1)"]);
                return Node::new(Kind::Condition, text, [self.condition(depth - 1), self.condition(depth - 1)]);
            }
            1 | 2 => format!("(@0 & {} != 0)", ty.literal(1 << self.random.below(ty.bits as usize))),
            3 => format!("(@0 {} 0)", self.pick(&["==", "!=", ">", "<=", ">=", "<"])),
            4 => format!("{ty}::overflowing_{}(@0, @1).1", self.pick(&["add", "sub"])),
            5 => "(@0 & @1 == 0)".to_owned(),
            _ => format!("(@0 {} @1)", self.pick(&["==", "!=", "<", "<", "<=", ">", ">", ">="])),
        };
        let mut operands = vec![if self.one_in(2) { self.narrow(ty, depth) } else { self.value(ty, depth) }];
        if text.contains("@1") {
            operands.push(self.operand(ty, depth));
        }
        Node::new(Kind::Condition, text, operands)
    }

    fn leaf(&mut self, ty: Int) -> Node {
        let scope = self.scope.clone();
        match self.random.below(16) {
            0 => return Node::value(ty, self.literal(ty), []),
            1 | 2 if !scope.indices.is_empty() => {
                return Node::value(ty, format!("({} as {ty})", self.pick(&scope.indices).name), []);
            }
            3..6 if !scope.arrays.is_empty() => {
                let array = self.pick(&scope.arrays);
                return Node::value(array.ty, "@0", [self.element(&array)]).cast(ty);
            }
            6 if self.one_in(3) => {
                let (from, order) =
                    (Int { bits: self.pick(&[16, 32, 64]), signed: ty.signed }, self.pick(&["be", "le"]));
                let text = format!("{from}::from_{order}_bytes(*m.bytes[(@0 & 15) as usize..].first_chunk().unwrap())");
                return Node::value(from, text, [self.scalar(Int::U8)]).cast(ty);
            }
            _ => {}
        }
        self.scalar(ty)
    }

    /// A variable, most often a recent one.
    pub fn scalar(&mut self, ty: Int) -> Node {
        let variables = self.scope.variables.clone();
        let recent = if self.one_in(3) { variables.len().saturating_sub(2) } else { 0 };
        let exact =
            if self.one_in(3) { None } else { self.pick_where(&variables[recent..], |variable| variable.ty == ty) };
        let variable = exact.unwrap_or_else(|| self.pick(&variables[recent..]));
        Node::value(variable.ty, variable.place, []).cast(ty)
    }

    /// An element, as a place that can be read or assigned.
    pub fn element(&mut self, array: &Array) -> Node {
        let Array { name, field, length, .. } = array;
        let place = |index: &str| format!("{name}[{index}]{field}");
        let (indices, reckless) = (self.scope.indices.clone(), self.may_panic && self.one_in(6));
        let fitting = self.pick_where(&indices, |index| {
            reckless || index.within.as_ref() == Some(name) || length.is_some_and(|length| index.below <= length)
        });
        let count = length.map_or_else(|| format!("{name}.len()"), |length| length.to_string());
        if let Some(index) = fitting.filter(|_| !self.one_in(5)) {
            let (i, room) = (&index.name, length.unwrap_or(0).saturating_sub(index.below));
            let text = match self.random.below(6) {
                0 if !reckless => format!("{count} - 1 - {i}"),
                1 => format!("{i} + {}", self.random.below(room + 1)),
                2 if room >= index.below => format!("{i} * 2"),
                3 => format!("{i} / 2"),
                _ => i.clone(),
            };
            return Node::other(place(&text), []);
        }
        let ty = self.pick(&[Int::U8, Int::U16, Int::U32]);
        let text = match *length {
            _ if reckless => "(@0 & 31) as usize".to_owned(),
            Some(length) if self.one_in(3) => return Node::other(place(&self.random.below(length).to_string()), []),
            Some(length) if self.one_in(2) => format!("(@0 & {}) as usize", (1 << length.ilog2()) - 1),
            _ if self.one_in(3) => format!("(@0 as usize).min({count} - 1)"),
            _ => format!("@0 as usize % {count}"),
        };
        Node::other(place(&text), [self.scalar(ty)])
    }
}
