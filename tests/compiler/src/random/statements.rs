//! Random statements, other than loops.

use super::generate::{Function, Generator, LONGEST};
use super::tree::{Int, Kind, Node};

impl Generator {
    /// A statement with at most `nesting` levels of blocks in it.
    pub fn statement(&mut self, nesting: usize) -> Node {
        self.cost += self.scope.turns;
        let made = match self.random.below(34) {
            0..6 if nesting > 0 => self.repetition(nesting - 1),
            6..8 if nesting > 0 => Some(self.branch(nesting - 1)),
            8 if nesting > 0 => Some(self.switch(nesting - 1)),
            9..12 => self.call(),
            12 => {
                let ty = self.ty();
                Some(Node::other("out(@0);", [self.value(ty, self.depth + 1)]))
            }
            13 => Some(self.exit()),
            14 => Some(self.bulk_memory()),
            15 => self.exchange(),
            16 | 17 => Some(self.hinted()),
            18 if nesting > 0 => Some(self.remembered(nesting - 1)),
            19..22 if self.can_afford(2 * LONGEST) => self.aliasing(),
            22 if self.can_afford(2 * LONGEST) => self.rows(),
            23 | 24 if self.can_afford(2 * LONGEST) => self.fields(),
            25 if self.can_afford(LONGEST) => self.indices(),
            26 if self.can_afford(4 * LONGEST) => self.neighbours(),
            27 if self.can_afford(LONGEST) => self.choices(),
            28 if self.can_afford(4 * LONGEST) => {
                if self.one_in(3) {
                    self.tables()
                } else {
                    self.slices()
                }
            }
            _ => None,
        };
        made.unwrap_or_else(|| self.assignment(Self::value))
    }

    pub fn block(&mut self, nesting: usize) -> Node {
        self.scoped(|this| {
            let mut statements = Vec::new();
            if this.one_in(4) {
                let writable = this.one_in(2);
                statements.push(this.variable(writable));
            }
            statements.extend((0..this.pick(&[1, 1, 1, 2, 2, 3, 4])).map(|_| this.statement(nesting)));
            Node::block(statements)
        })
    }

    fn place(&mut self) -> (Node, Int) {
        let (variables, arrays) = (self.scope.variables.clone(), self.scope.arrays.clone());
        if !arrays.is_empty() && self.one_in(3) {
            let array = self.pick(&arrays);
            return (self.element(&array), array.ty);
        }
        let variable = self.pick_where(&variables, |variable| variable.writable).expect("functions have parameters");
        (Node::other(variable.place, []), variable.ty)
    }

    /// Most assignments keep something of the old value, so that an earlier wrong one still shows.
    fn assignment(&mut self, value: impl FnOnce(&mut Self, Int, usize) -> Node) -> Node {
        let (place, ty) = self.place();
        let text = match self.random.below(12) {
            0..3 => "@0 = @1;".to_owned(),
            3..5 => "@0 ^= @1;".to_owned(),
            5 => format!("@0 {}= @1;", self.pick(&["|", "&"])),
            6 => format!("@0 = {ty}::rotate_left(@0, 1) ^ @1;"),
            // A value that only stays narrow by going round a loop.
            7 => {
                format!("@0 = {ty}::wrapping_add(@0, @1) & {};", ty.literal((1 << self.pick(&[7, 8, 15, 16, 17])) - 1))
            }
            8 => format!("@0 = {ty}::wrapping_sub(@0, @1);"),
            _ => format!("@0 = {ty}::wrapping_add(@0, @1);"),
        };
        let value = value(self, ty, self.depth);
        Node::other(text, [place, value])
    }

    fn branch(&mut self, nesting: usize) -> Node {
        let variables = self.scope.variables.clone();
        // A test of a plain variable tells the optimiser its range on each side.
        let condition = if self.one_in(2) {
            let variable = self.pick(&variables);
            let text =
                format!("({} {} {})", variable.place, self.pick(&["<", "<=", ">", ">="]), self.literal(variable.ty));
            Node::new(Kind::Condition, text, [])
        } else {
            self.condition(self.depth.min(2))
        };
        match self.one_in(2) {
            true => Node::new(Kind::Branch, "if @0 {\n@1}", [condition, self.block(nesting)]),
            false => Node::new(
                Kind::Branch,
                "if @0 {\n@1} else {\n@2}",
                [condition, self.block(nesting), self.block(nesting)],
            ),
        }
    }

    fn switch(&mut self, nesting: usize) -> Node {
        let (ty, arms) = (self.machine_type(), 2 + self.random.below(7));
        let (first, step) =
            (if self.one_in(2) { 0 } else { self.number(ty.bits) % (1 << 40) }, self.pick(&[1, 1, 1, 2, 37]));
        let mut children = vec![self.value(ty, 1)];
        // The mask aims the value at the arms. `opaque` hides that, so that the range check stays.
        let aimed = format!("{ty}::wrapping_add({ty}::wrapping_mul(@0 & 7, {step}), {})", ty.literal(first));
        let mut text = format!("match {}({aimed}) {{\n", self.pick(&["", "opaque"]));
        for arm in 0..arms {
            let pattern = |arm: usize| ty.literal(first + arm as i128 * step);
            let pattern = match self.random.below(6) {
                _ if arm + 1 == arms => "_".to_owned(),
                0 => format!("{} | {}", pattern(arm), pattern(arm + 3)),
                _ => pattern(arm),
            };
            text += &format!("{pattern} => {{\n@{}}}\n", children.len());
            children.push(if self.one_in(5) {
                self.block(nesting.min(1))
            } else {
                Node::block(vec![self.statement(0)])
            });
        }
        Node::new(Kind::Branch, text + "}", children)
    }

    fn exit(&mut self) -> Node {
        let exits = self.scope.exits.clone();
        let exit = if exits.len() > 1 && !self.one_in(8) { self.pick(&exits[1..]) } else { exits[0].clone() };
        // Mostly false, or little after it would run.
        let (condition, other) = (self.condition(1), self.value(Int::U8, 0));
        Node::other("if @0 && @1 & 3 == 1 { @2 }", [condition, other, exit])
    }

    fn call(&mut self) -> Option<Node> {
        let (functions, room) = (self.functions.clone(), self.budget.saturating_sub(self.cost) / self.scope.turns);
        let Function { name, pointer, parameters, slices, result, cost } =
            self.pick_where(&functions, |f| f.cost <= room)?;
        self.cost += cost * self.scope.turns;
        let mut arguments: Vec<Node> = parameters.iter().map(|&ty| self.operand(ty, 1)).collect();
        let mut lendable = self.scope.arrays.clone();
        for ty in slices {
            let text = match self.pick_where(&lendable, |array| array.separate && array.ty == ty) {
                Some(array) => {
                    lendable.retain(|other| other.name != array.name);
                    format!("&mut {}[{}..]", array.name, self.random.below(array.length.unwrap_or(1)))
                }
                None => format!("&mut noise::<{ty}, {}>(7)", 1 + self.random.below(9)),
            };
            arguments.push(Node::other(text, []));
        }
        let holes: String = (0..arguments.len()).map(|argument| format!("@{argument}, ")).collect();
        let callee = if self.one_in(5) { format!("opaque::<{pointer}>({name})") } else { name };
        let call = Node::value(result, format!("{callee}({holes}m)"), arguments);
        let update = self.assignment(|_, ty, _| Node::other(format!("(r as {ty})"), []));
        Some(Node::other("{ let r = @0; @1 }", [call, update]))
    }

    /// A rare call, assembly, or a value whose range is promised.
    fn hinted(&mut self) -> Node {
        let text = self.pick(&[
            "let r = if @2 & 3 == 0 { rarely(@0, @1, &m.bytes) } else { 5 };",
            "let (long, sum) = blend(@0, @1, @2, &m.words[3]); let r = long ^ sum as u32;",
            "let long = @0; let (long, sum) = blend(long, long as u16, 9, &{ @1 }); let r = long.wrapping_sub(sum as u32);",
            "let small = opaque(@1 & 0x7FFF); core::hint::assert_unchecked(small < 0x8000); let r = (small as u32 * 2).wrapping_add(@0);",
            "let r = (@0 as i32).wrapping_div((@1 as i16 | 1) as i32) as u32 ^ (m.long % (@2 as u32 + 300));",
        ]);
        let mut children = [Int::U32, Int::U16, Int::U8].map(|ty| self.operand(ty, 1)).to_vec();
        children.push(self.assignment(|_, ty, _| Node::other(format!("(r as {ty})"), [])));
        Node::other(format!("{{ {text} @3 }}"), children)
    }

    /// A condition that is tested, and used again afterwards.
    fn remembered(&mut self, nesting: usize) -> Node {
        let text = format!("{{ let holds = @0 {} @1; if holds {{\n@2}} @3 }}", self.pick(&["&&", "||"]));
        let update = self.assignment(|_, ty, _| Node::other(format!("(holds as {ty})"), []));
        Node::other(text, [self.condition(0), self.condition(0), self.block(nesting), update])
    }

    /// Values that change places.
    fn exchange(&mut self) -> Option<Node> {
        let variables = self.scope.variables.clone();
        let ty = self.pick(&variables).ty;
        let chosen = variables.iter().filter(|variable| variable.writable && variable.ty == ty && !self.one_in(3));
        let mut places: Vec<&str> = chosen.map(|variable| variable.place.as_str()).collect();
        (places.len() > 1).then(|| {
            let targets = places.join(", ");
            places.rotate_left(1);
            Node::other(format!("({targets}) = ({});", places.join(", ")), [])
        })
    }

    fn bulk_memory(&mut self) -> Node {
        let (length, from, to) = (self.pick(&[1, 2, 3, 4, 6, 8, 13, 16]), self.random.below(16), self.random.below(16));
        let (ty, order) = (Int::unsigned(self.pick(&[16, 32, 64])), self.pick(&["be", "le"]));
        let array = self.pick(&["bytes", "words"]);
        let text = match self.random.below(7) {
            0 => format!("m.{array}.copy_within({from}..{}, {to});", from + length),
            1 => format!("m.{array}.copy_within({from}..{from} + n, {to});"),
            2 => format!("m.{array}[n..][..{length}].fill(x as _);"),
            3 => format!("m.bytes[n..][..{}].copy_from_slice(&x.to_{order}_bytes());", ty.bits / 8),
            4 => format!("m.records[n & 7] = m.records[{}];", from % 9),
            5 => format!("m.odd.swap(n & 3, {});", from % 5),
            _ => format!("out(m.bytes[n..][..{length}].cmp(&m.bytes[{from}..][..{length}]) as i8);"),
        };
        let children = [self.value(Int::U8, 1), self.value(ty, 1)];
        Node::other(format!("{{ let (n, x) = ((@0 & 15) as usize, @1); {text} }}"), children)
    }
}
