//! Makes a program from a seed: its functions, and what is in scope in them.

use mega_probe::Random;

use super::tree::{Int, Kind, Node};

/// About how many statements a program may execute.
const BUDGET: usize = 4000;

/// A scalar that can be read: a variable, a field or a loop's element.
#[derive(Clone)]
pub struct Variable {
    pub place: String,
    pub ty: Int,
    pub writable: bool,
}

/// Something that can be indexed.
#[derive(Clone)]
pub struct Array {
    /// The array or slice.
    pub name: String,
    /// What follows the index to reach an integer.
    pub field: &'static str,
    pub ty: Int,
    /// `None` for a slice, which has from 1 to [`LONGEST`] elements.
    pub length: Option<usize>,
    /// Whether it can be lent out while all else stays usable.
    pub separate: bool,
}

pub const LONGEST: usize = 40;

/// A `usize` loop variable.
#[derive(Clone)]
pub struct Index {
    pub name: String,
    pub below: usize,
    /// It is also below this slice's length.
    pub within: Option<String>,
}

#[derive(Clone, Default)]
pub struct Scope {
    pub variables: Vec<Variable>,
    pub arrays: Vec<Array>,
    pub indices: Vec<Index>,
    /// Statements that leave an enclosing loop, turn or function.
    pub exits: Vec<Node>,
    /// How often this code may run in one call of its function.
    pub turns: usize,
}

#[derive(Clone)]
pub struct Function {
    pub name: String,
    /// The type of a pointer to it.
    pub pointer: String,
    pub parameters: Vec<Int>,
    pub slices: Vec<Int>,
    pub result: Int,
    pub cost: usize,
}

pub struct Generator {
    pub random: Random,
    /// The types that this program favours. Programs that each lean one way reach further than an even mix.
    types: Vec<Int>,
    pub depth: usize,
    /// Long programs crowd the registers. Short ones, which are most, leave the optimisers free to reshape them whole.
    is_long: bool,
    /// Whether an index may be out of bounds.
    pub may_panic: bool,
    names: usize,
    pub scope: Scope,
    pub functions: Vec<Function>,
    /// How many statements the current function may execute, and how many it is allowed.
    pub cost: usize,
    pub budget: usize,
}

/// The items of a module with a `pub fn run()`, which reports values through the prelude.
pub fn program(seed: u32) -> Node {
    let mut generator = Generator::new(seed);
    let mut items = vec![Node::new(Kind::Definition("G".into()), "static mut G: State = State::FIRST;", [])];
    for _ in 0..generator.pick(if generator.is_long { &[0, 1, 2, 3] } else { &[0, 0, 0, 1] }) {
        let budget = generator.pick(&[10, 60, 400][..if generator.is_long { 3 } else { 2 }]);
        items.push(generator.function(budget));
    }
    items.push(generator.function(BUDGET));
    generator.scope = Scope::default();
    let main = generator.functions.last().expect("one was just made").clone();
    let mut calls = Vec::new();
    for _ in 0..2 {
        let scalars =
            main.parameters.iter().map(|&ty| format!("opaque({}), ", generator.literal(ty))).collect::<String>();
        let slice = |ty: &Int| format!("&mut noise::<{ty}, {}>({seed}), ", 1 + generator.random.below(LONGEST));
        let slices: String = main.slices.iter().map(slice).collect();
        calls.push(Node::other(format!("out({}({scalars}{slices}m));", main.name), []));
    }
    calls.extend(["m.dump();", "unsafe { G }.dump();"].map(|text| Node::other(text, [])));
    if generator.one_in(4) {
        calls.push(generator.inlinable_calls(seed));
    }
    let text = format!("@0pub fn run() {{\nlet m = &mut State::new({seed});\n@1}}");
    Node::other(text, [Node::block(items), Node::block(calls)])
}

impl Generator {
    fn new(seed: u32) -> Self {
        let mut random = Random::new(seed);
        let widths = [[8; 5].as_slice(), &[16; 10], &[32; 13], &[64; 3], &[128]].concat();
        let count = 2 + random.below(6);
        let types = (0..count).map(|_| Int { bits: widths[random.below(widths.len())], signed: random.below(2) == 0 });
        let (types, is_long) = (types.collect(), random.below(6) == 0);
        Self {
            types,
            depth: 1 + random.below(if is_long { 3 } else { 2 }),
            is_long,
            may_panic: random.below(10) == 0,
            random,
            names: 0,
            scope: Scope::default(),
            functions: Vec::new(),
            cost: 0,
            budget: 0,
        }
    }

    pub fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.random.below(choices.len())].clone()
    }

    pub fn pick_where<T: Clone>(&mut self, choices: &[T], wanted: impl Fn(&T) -> bool) -> Option<T> {
        let choices: Vec<&T> = choices.iter().filter(|choice| wanted(choice)).collect();
        (!choices.is_empty()).then(|| self.pick(&choices).clone())
    }

    pub fn one_in(&mut self, n: usize) -> bool {
        self.random.below(n) == 0
    }

    pub fn can_afford(&self, statements: usize) -> bool {
        self.cost + statements * self.scope.turns <= self.budget
    }

    pub fn name(&mut self, prefix: &str) -> String {
        self.names += 1;
        format!("{prefix}{}", self.names)
    }

    pub fn ty(&mut self) -> Int {
        if self.one_in(6) { self.machine_type() } else { self.pick(&self.types.clone()) }
    }

    /// A type that fits a register.
    pub fn machine_type(&mut self) -> Int {
        Int { bits: self.pick(&[8, 16, 16, 32, 32]), signed: self.one_in(2) }
    }

    /// A number near one of the places where instructions and ranges change.
    pub fn number(&mut self, bits: u32) -> i128 {
        let magnitude = match self.random.below(8) {
            0 | 1 => self.random.below(10) as i128,
            2 => self.random.below(400) as i128,
            3 => 1 << self.random.below(bits as usize - 1),
            4 => (1 << self.pick(&[7, 8, 15, 16, 31, 32, 63]).min(bits - 1)) + self.random.below(3) as i128 - 1,
            5 => (1 << self.random.below(bits as usize - 1)) - 1,
            6 => self.random.any_size().into(),
            _ => (i128::from(self.random.wide()) << 64) | i128::from(self.random.wide()),
        };
        if self.one_in(5) { magnitude.wrapping_neg() } else { magnitude }
    }

    pub fn literal(&mut self, ty: Int) -> String {
        ty.literal(self.number(ty.bits))
    }

    /// Runs `make` in a copy of the scope.
    pub fn scoped<T>(&mut self, make: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.scope.clone();
        let made = make(self);
        self.scope = outer;
        made
    }

    /// A `let mut`, with its variable put in scope.
    pub fn variable(&mut self, writable: bool) -> Node {
        let (name, ty) = (self.name("v"), self.ty());
        let value = match self.random.below(4) {
            0 => Node::value(ty, format!("opaque({})", self.literal(ty)), []),
            1 => self.narrow(ty, 1),
            _ => self.value(ty, self.depth),
        };
        self.scope.variables.push(Variable { place: name.clone(), ty, writable });
        Node::new(Kind::Definition(name.clone()), format!("let mut {name}: {ty} = @0;"), [value])
    }

    fn function(&mut self, budget: usize) -> Node {
        (self.cost, self.budget, self.scope) = (0, budget, Scope { turns: 1, ..Scope::default() });
        let (name, result) = (self.name("f"), self.ty());
        let (parameters, slices, signature) = self.parameters();
        let inputs = self.scope.variables.len();
        let owner = self.pick(&["m", "m", "G"]);
        self.bring_state_into_scope(owner);
        let locals_start = self.scope.variables.len();
        let mut body: Vec<Node> =
            (0..self.random.below(if self.is_long { 3 } else { 2 })).map(|_| self.local_array()).collect();
        for _ in 0..self.pick(&[1, 2, 3, 5, 8, 16][..if self.is_long { 6 } else { 4 }]).min(budget / 3) {
            body.push(self.variable(true));
        }
        // Where it is used, a loop may have borrowed the arrays.
        let early = self.scalar(result);
        self.scope.exits.push(Node::other("return @0;", [early]));
        let (count, nesting) = match (self.is_long, budget == BUDGET) {
            (true, true) => (4 + self.random.below(8), 3),
            (true, false) => (1 + self.random.below(4), 3),
            (false, is_main) => (1 + usize::from(is_main) + self.random.below(2), 2),
        };
        body.extend((0..count).map(|_| self.statement(nesting)));

        // Reporting the variables at the end keeps them all alive.
        let Scope { variables, arrays, .. } = self.scope.clone();
        for variable in variables[..inputs].iter().chain(&variables[locals_start..]) {
            if !self.one_in(4) {
                body.push(Node::other(format!("out({});", variable.place), []));
            }
        }
        for array in arrays.iter().filter(|array| array.separate) {
            body.push(Node::other(format!("dump(&{}[..]);", array.name), []));
            self.cost += array.length.unwrap_or(LONGEST) / 2;
        }
        let value = self.value(result, self.depth);
        let inline = self.pick(&["#[inline(never)] ", "#[inline(never)] ", "#[inline(never)] ", ""]);
        // On the host, a panic that meets a C function ends the process.
        let abi = if !self.may_panic && self.one_in(4) { "extern \"C\" " } else { "" };
        let text = format!("{inline}{abi}fn {name}({signature}m: &mut State) -> {result} {{ unsafe {{\n@0@1\n}} }}");
        let pointer = format!("{abi}fn({}&mut State) -> {result}", signature.replace("mut p", "p"));
        let cost = self.cost + body.len();
        self.functions.push(Function { name: name.clone(), pointer, parameters, slices, result, cost });
        Node::new(Kind::Definition(name), text, [Node::block(body), value])
    }

    /// The types of the scalars and of the slices, and their declarations.
    fn parameters(&mut self) -> (Vec<Int>, Vec<Int>, String) {
        let scalars: Vec<Int> = (0..self.pick(&[1, 2, 2, 3, 4, 7, 13])).map(|_| self.ty()).collect();
        let slices: Vec<Int> = (0..self.pick(&[0, 0, 1, 1, 2, 4])).map(|_| self.ty()).collect();
        let mut signature = String::new();
        for &ty in &scalars {
            let name = self.name("p");
            signature += &format!("mut {name}: {ty}, ");
            self.scope.variables.push(Variable { place: name, ty, writable: true });
        }
        for &ty in &slices {
            let name = self.name("s");
            signature += &format!("{name}: &mut [{ty}], ");
            self.scope.arrays.push(Array { name, field: "", ty, length: None, separate: true });
        }
        (scalars, slices, signature)
    }

    fn local_array(&mut self) -> Node {
        let (name, ty, length) = (self.name("a"), self.ty(), self.pick(&[2, 3, 4, 8, 11, 16, 32, LONGEST]));
        let seed = self.value(Int::U32, 0);
        self.cost += length / 2;
        self.scope.arrays.push(Array { name: name.clone(), field: "", ty, length: Some(length), separate: true });
        Node::new(Kind::Definition(name.clone()), format!("let mut {name} = noise::<{ty}, {length}>(@0);"), [seed])
    }

    /// Some fields of the prelude's `State`.
    fn bring_state_into_scope(&mut self, owner: &str) {
        let (i8, i16, i32) = (Int::signed(8), Int::signed(16), Int::signed(32));
        let scalars = [
            ("byte", Int::U8),
            ("word", i16),
            ("long", Int::U32),
            ("wide", Int::signed(64)),
            ("packed.word", Int::U16),
            ("packed.long", i32),
        ];
        for (field, ty) in scalars {
            if self.one_in(3) {
                self.scope.variables.push(Variable { place: format!("{owner}.{field}"), ty, writable: true });
            }
        }
        let arrays = [
            ("bytes", "", Int::U8, 33),
            ("words", "", Int::U16, 32),
            ("records", ".x", i16, 9),
            ("records", ".flags", i8, 9),
            ("records", ".id", Int::U32, 9),
            ("odd", ".word", Int::U16, 5),
            ("odd", ".long", i32, 5),
        ];
        for (name, field, ty, length) in arrays {
            if self.one_in(3) {
                let name = format!("{owner}.{name}");
                self.scope.arrays.push(Array { name, field, ty, length: Some(length), separate: false });
            }
        }
    }
}
