//! Random loops, in the shapes that become `DBRA` and stepped pointers, and in shapes that must not.

use super::generate::{Generator, Index, LONGEST, Variable};
use super::tree::{Int, Node};

impl Generator {
    /// A loop, if the function can afford one.
    pub fn repetition(&mut self, nesting: usize) -> Option<Node> {
        let room = self.budget.saturating_sub(self.cost) / self.scope.turns / 3;
        if room < 3 {
            return None;
        }
        self.scoped(|this| match this.random.below(82) {
            0 if this.scope.turns == 1 && room > 500 => Some(this.long_count()),
            0..9 => Some(this.over_range(room, nesting)),
            9..16 => Some(this.counted_by_hand(room, nesting)),
            16..29 => this.over_indices(room, nesting),
            29..40 => this.over_elements(room, nesting),
            40..48 if room >= LONGEST / 2 => this.sweep(),
            48..56 if room >= LONGEST / 2 => this.search(),
            56..66 if room >= LONGEST => this.morsels(),
            76.. if room >= LONGEST => this.leaf_functions(),
            _ if room >= LONGEST / 2 => this.kernel(),
            _ => None,
        })
    }

    /// The label and the body of a loop of at most `turns` turns. To leave a turn is `break` with the label and a `t`.
    fn body(&mut self, turns: usize, nesting: usize) -> (String, Node) {
        let label = self.name("'l");
        self.scope.turns *= turns.max(1);
        self.scope
            .exits
            .extend([format!("break {label};"), format!("break {label}t;")].map(|text| Node::other(text, [])));
        let body = Node::other(format!("{label}t: {{\n@0}}"), [self.block(nesting)]);
        (label, body)
    }

    fn counter(&mut self, ty: Int) -> String {
        let name = self.name("i");
        self.scope.variables.push(Variable { place: name.clone(), ty, writable: false });
        name
    }

    /// A count from 0 up to the number given with it. It is a constant, or has a known range, or is unknown.
    fn count(&mut self, ty: Int, room: usize) -> (Node, usize) {
        let mask = (1 << room.min(self.pick(&[4, 8, 8, 32, 128])).ilog2()) - 1;
        let count = match self.random.below(4) {
            0 => Node::other(ty.literal(1 + self.random.below(mask) as i128), []),
            1 => Node::other(format!("opaque(@0 & {mask})"), [self.value(ty, 1)]),
            _ => Node::other(format!("(@0 & {mask})"), [self.value(ty, 1)]),
        };
        (count, mask)
    }

    /// Where a counter starts: often just short of a place where its narrow form would wrap.
    fn start(&mut self, ty: Int) -> Node {
        match self.random.below(5) {
            0 | 1 => Node::value(ty, ty.literal(0), []),
            2 => {
                let edge = self.pick(&[0, 1 << 7, 1 << 8, 1 << 15, -(1 << 15), 1 << 16, 1 << 31]);
                Node::value(ty, ty.literal(edge - self.random.below(8) as i128), [])
            }
            _ => self.operand(ty, 1),
        }
    }

    fn over_range(&mut self, room: usize, nesting: usize) -> Node {
        let ty = if self.one_in(8) { self.ty() } else { self.machine_type() };
        let (start, (count, most)) = (self.start(ty), self.count(ty, room));
        let (dots, i) = (self.pick(&["..", "..", "..", "..="]), self.counter(ty));
        let adapter = self.pick(&["", "", "", ".rev()", ".rev()", ".step_by(2)", ".rev().step_by(3)"]);
        let (label, body) = self.body(most + 1, nesting);
        let range = format!("(from{dots}{ty}::saturating_add(from, @1)){adapter}");
        Node::other(format!("{{ let from = @0; {label}: for {i} in {range} {{ @2 }} }}"), [start, count, body])
    }

    fn counted_by_hand(&mut self, room: usize, nesting: usize) -> Node {
        let ty = self.machine_type();
        let (start, (count, most)) = (self.start(ty), self.count(ty, room));
        let step = ty.literal(self.pick(&[1, 1, -1, -1, 2, 3, -7, 20, 1000, 0x2001]));
        let i = self.counter(ty);
        let (label, body) = self.body(most + 1, nesting);
        let advance = format!("{i} = {ty}::wrapping_add({i}, {step});");
        let end = format!("let mut {i} = @0; let end = {ty}::wrapping_add({i}, {ty}::wrapping_mul(@1, {step}));");
        let text = match self.random.below(6) {
            0 => format!("let mut {i} = @1; {label}: while {i} != 0 {{ {i} -= 1; @2 }}"),
            1 => format!("let mut {i} = @1; {label}: while {i} > 0 {{ @2 {i} -= 1; }}"),
            2 => {
                format!("let mut {i} = @1; {label}: loop {{ @2 {i} = {i}.wrapping_sub(1); if {i} == !0 {{ break; }} }}")
            }
            3 => format!("{end} {label}: while {i} != end {{ @2 {advance} }}"),
            4 => format!("{end} {label}: loop {{ @2 if {i} == end {{ break; }} {advance} }}"),
            _ => format!("let mut {i} = @0; {label}: for _ in 0..@1 {{ @2 {advance} }}"),
        };
        Node::other(format!("{{ {text} }}"), [start, count, body])
    }

    /// A count around 2^8, 2^15 or 2^16, with a body that costs little.
    fn long_count(&mut self) -> Node {
        let count = self.pick(&[0x100, 0x8000, 0x1_0000]) + self.random.below(3) - 1;
        let count = match self.random.below(3) {
            0 => format!("{count}u32"),
            1 => format!("opaque({count}u32)"),
            _ => format!("opaque({count}u32).min({count})"),
        };
        let (step, order) = (self.pick(&["i", "i * 3", "i >> 1", "77"]), self.pick(&["", ".rev()"]));
        let text = format!(
            "{{ let mut sum = @0; for i in (0..{count}){order} {{ sum = sum.rotate_left(1) ^ {step}; }} out(sum); }}"
        );
        self.cost += 500;
        Node::other(text, [self.value(Int::U32, 0)])
    }

    fn over_indices(&mut self, room: usize, nesting: usize) -> Option<Node> {
        let array = self.pick_where(&self.scope.arrays.clone(), |_| true)?;
        let below = array.length.unwrap_or(LONGEST).min(room);
        let end = match array.length {
            Some(_) => below.to_string(),
            None if below == LONGEST => format!("{}.len()", array.name),
            None => format!("{}.len().min({below})", array.name),
        };
        let mut children = Vec::new();
        let range = match self.random.below(5) {
            0 | 1 => {
                children.push(self.narrow(Int::U8, 1));
                self.pick(&["0..usize::min(@0 as usize, END)", "(@0 & 3) as usize..END"]).replace("END", &end)
            }
            _ => format!("0..{end}"),
        };
        let (i, adapter) = (self.name("i"), self.pick(&["", "", "", ".rev()", ".step_by(2)"]));
        self.scope.indices.push(Index { name: i.clone(), below, within: Some(array.name) });
        let (label, body) = self.body(below, nesting);
        let text = format!("{label}: for {i} in ({range}){adapter} {{ @{} }}", children.len());
        children.push(body);
        Some(Node::other(text, children))
    }

    fn over_elements(&mut self, room: usize, nesting: usize) -> Option<Node> {
        let (first, name, turns) = self.borrow_elements()?;
        let (mut pattern, mut iterator) =
            (first, format!("{name}.iter_mut(){}", self.pick(&["", "", ".rev()", ".skip(1)"])));
        if self.one_in(3)
            && let Some((second, name, _)) = self.borrow_elements()
        {
            pattern = format!("({pattern}, {second})");
            iterator += &format!(".zip({name}.iter_mut(){})", self.pick(&["", ".rev()"]));
        }
        if turns > room {
            iterator += &format!(".take({room})");
        }
        if self.one_in(3) {
            let i = self.name("i");
            (pattern, iterator) = (format!("({i}, {pattern})"), iterator + ".enumerate()");
            self.scope.indices.push(Index { name: i, below: turns.min(room), within: None });
        }
        let (label, body) = self.body(turns.min(room), nesting);
        Some(Node::other(format!("{label}: for {pattern} in {iterator} {{ @0 }}"), [body]))
    }

    /// Swaps an array in scope for a reference to one element. Gives both names, and the most elements.
    fn borrow_elements(&mut self) -> Option<(String, String, usize)> {
        let array = self.pick_where(&self.scope.arrays.clone(), |array| array.separate)?;
        let element = self.name("e");
        self.scope.arrays.retain(|other| other.name != array.name);
        self.scope.variables.push(Variable { place: format!("(*{element})"), ty: array.ty, writable: true });
        Some((element, array.name, array.length.unwrap_or(LONGEST)))
    }
}
