//! Reads a function from the text that [`super::print`] writes. Commas are only for the eye, and `;` starts a comment.

use mega_isa::{Cond, Reg, Size, Symbol, Symbols};
use rustc_hash::FxHashMap;

use super::print::{AREAS, GOALS, PLAIN_OPS, SHARINGS, STYLES};
use super::{
    Access, Args, Block, BlockId, Call, Constant, Edge, Effects, Exit, ExitKind, Frame, Function, Heat, Inst, Object,
    Op, Target, Value,
};
use crate::analysis::Range;
use crate::registers::RegSet;

type Result<T> = std::result::Result<T, String>;

const SIZES: [(&str, Size); 3] = [("b", Size::Byte), ("w", Size::Word), ("l", Size::Long)];

struct Parser<'a> {
    function: Function,
    symbols: &'a mut Symbols,
    values: FxHashMap<&'a str, Value>,
    /// What is left of the line, last first.
    words: Vec<&'a str>,
}

/// An error names the line at fault. The result may still need [`verify`](super::verify).
pub fn parse<'a>(text: &'a str, symbols: &'a mut Symbols) -> Result<Function> {
    let lines: Vec<Vec<&str>> = text.lines().map(words).collect();
    let mut parser = Parser { function: Function::default(), symbols, values: FxHashMap::default(), words: Vec::new() };
    // Values keep the order of their numbers, by which some passes break ties.
    let mut names: Vec<(u32, &str)> =
        lines.iter().flatten().filter_map(|&word| Some((word.strip_prefix('v')?.parse().ok()?, word))).collect();
    names.sort_unstable();
    names.dedup();
    for (_, name) in names {
        parser.values.insert(name, parser.function.create(Op::Param, Size::Long, &[]));
    }
    for (number, words) in (1..).zip(lines).filter(|line| !line.1.is_empty()) {
        parser.words = words.into_iter().rev().collect();
        parser.line().map_err(|fault| format!("line {number}: {fault}"))?;
    }
    let Function { blocks, .. } = &parser.function;
    match blocks.iter().flat_map(|block| &block.exit.edges).find(|edge| edge.target.index() >= blocks.len()) {
        Some(edge) => Err(format!("there is no block b{}", edge.target.0)),
        None if blocks.is_empty() => Err("the function has no block".into()),
        None => Ok(parser.function),
    }
}

fn words(mut line: &str) -> Vec<&str> {
    let mut words = Vec::new();
    loop {
        line = line.trim_start_matches([' ', '\t', ',']);
        let until = |start: usize, ends: &dyn Fn(char) -> bool| line[start..].find(ends).map(|length| start + length);
        let end = match line.as_bytes() {
            [] | [b';', ..] => return words,
            [b'(' | b')' | b'[' | b']' | b':' | b'.', ..] => Some(1),
            [b'`', ..] => until(1, &|c| c == '`').map(|end| end + 1),
            [b'@', b'"', ..] => until(2, &|c| c == '"').map(|end| end + 1),
            [b'@', ..] => until(0, &|c| " ,()[]".contains(c)),
            _ => until(0, &|c| " ,()[]:.".contains(c)),
        };
        let (word, rest) = line.split_at(end.unwrap_or(line.len()));
        words.push(word);
        line = rest;
    }
}

impl<'a> Parser<'a> {
    /// Takes the next word if `read` makes something of it.
    fn take<T>(&mut self, read: impl FnOnce(&'a str) -> Option<T>) -> Option<T> {
        read(self.words.last()?).inspect(|_| _ = self.words.pop())
    }

    fn need<T>(&mut self, what: &str, read: impl FnOnce(&'a str) -> Option<T>) -> Result<T> {
        self.take(read).ok_or_else(|| match self.words.last() {
            Some(word) => format!("expected {what}, and found `{word}`"),
            None => format!("expected {what} before the line's end"),
        })
    }

    fn eat(&mut self, wanted: &str) -> bool {
        self.take(|word| (word == wanted).then_some(())).is_some()
    }

    fn expect(&mut self, wanted: &str) -> Result<()> {
        self.need(&format!("`{wanted}`"), |word| (word == wanted).then_some(()))
    }

    fn one_of<T: Copy>(&mut self, what: &str, table: &[(&str, T)]) -> Result<T> {
        self.need(what, |word| Some(table.iter().find(|entry| entry.0 == word)?.1))
    }

    fn number(&mut self) -> Result<i32> {
        self.need("a number", |word| Some(word.parse::<i64>().ok()? as i32))
    }

    fn size(&mut self) -> Result<Size> {
        self.expect(".")?;
        self.one_of("a size", &SIZES)
    }

    fn cond(&mut self) -> Result<Cond> {
        self.need("a condition", |word| Cond::ALL.into_iter().find(|cond| cond.to_string() == word))
    }

    fn register(&mut self) -> Result<Reg> {
        self.need("a register", |word| (0..15).map(Reg).find(|reg| reg.to_string() == word))
    }

    fn symbol(&mut self) -> Option<Symbol> {
        self.take(|word| word.strip_prefix('@')).map(|name| self.symbols.named(name.trim_matches('"')))
    }

    /// Items between parentheses.
    fn list<T>(&mut self, mut item: impl FnMut(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        self.expect("(")?;
        std::iter::from_fn(|| (!self.eat(")")).then(|| item(self))).collect()
    }

    fn places(&mut self) -> Result<Vec<(Reg, Size)>> {
        self.list(|this| Ok((this.register()?, this.size()?)))
    }

    fn registers(&mut self, word: &str) -> Result<RegSet> {
        self.expect(word)?;
        Ok(self.list(Self::register)?.into_iter().collect())
    }

    fn named_value(&mut self) -> Result<Value> {
        let known = self.words.last().and_then(|word| self.values.get(word)).copied();
        self.need("a value", |_| known)
    }

    fn value(&mut self) -> Result<Value> {
        let constant = if self.eat("undefined") {
            return Ok(self.function.undefined());
        } else if let Some(symbol) = self.symbol() {
            Constant::Address(symbol, 0)
        } else if self.eat("(") {
            let origin = match self.symbol() {
                Some(symbol) => Constant::Address(symbol, 0),
                None => Constant::Frame(self.one_of("a symbol or an area of the frame", &AREAS)?, 0),
            };
            let offset = if self.eat("+") { self.number()? } else { 0 };
            self.expect(")").map(|()| origin.plus(offset))?
        } else if let Ok(number) = self.number() {
            Constant::Number(number)
        } else {
            return self.named_value();
        };
        Ok(self.function.constant(constant))
    }

    fn values(&mut self, count: usize) -> Result<Args> {
        (0..count).map(|_| self.value()).collect()
    }

    fn other_values(&mut self) -> Result<Args> {
        std::iter::from_fn(|| self.words.last().is_some().then(|| self.value())).collect()
    }

    fn promise(&mut self, value: Value) -> Result<()> {
        if self.eat("range") {
            let [low, high] = self.list(Self::number)?[..] else { return Err("a range has two ends".into()) };
            let range = Range::half_open(self.function[value].size, (low as u32, (high as u32).wrapping_add(1)));
            self.function.promised.insert(value, range);
        }
        Ok(())
    }

    fn line(&mut self) -> Result<()> {
        if self.eat("function") {
            self.heading()?;
        } else if let Some(number) = self.take(|word| word.strip_prefix('b')?.parse::<u32>().ok()) {
            self.label(number)?;
        } else if self.function.blocks.is_empty() {
            return Err("expected `function` or a block".into());
        } else if let Ok(value) = self.named_value() {
            self.expect("=")?;
            self.function[value] = self.instruction()?;
            self.promise(value)?;
            self.function.blocks.last_mut().into_iter().for_each(|block| block.body.push(value));
        } else {
            let last = self.function.blocks.len() - 1;
            self.function.blocks[last].exit = self.exit()?;
        }
        self.words.last().map_or(Ok(()), |word| Err(format!("expected the line's end, and found `{word}`")))
    }

    fn heading(&mut self) -> Result<()> {
        self.function.style = self.one_of("a calling convention", &STYLES)?;
        self.function.scratch = self.function.style.scratch();
        self.function.arguments = self.list(Self::register)?;
        self.expect("->")?;
        self.function.results = self.places()?;
        if self.eat("frame") {
            let [outgoing, locals, far] = self.list(|this| Ok(this.number()? as u32))?[..] else {
                return Err("a frame has three sizes".into());
            };
            self.function.frame = Frame { outgoing, locals, far };
        }
        (self.function.is_noinline, self.function.is_pinned) = (self.eat("noinline"), self.eat("pinned"));
        if self.eat("heat") {
            let decimal = |this: &mut Self| {
                let whole = this.need("a number", Some)?;
                let text = format!("{whole}.{}", if this.eat(".") { this.need("a number", Some)? } else { "0" });
                text.parse::<f32>().map_err(|_| format!("`{text}` is not a number"))
            };
            let [rate, cold_below] = self.list(decimal)?[..] else { return Err("heat has two numbers".into()) };
            let goal = self.one_of("`hot`, `warm` or `cold`", &GOALS)?;
            self.function.heat = Some(Heat { rate, cold_below, goal, ..Heat::default() });
        }
        Ok(())
    }

    fn label(&mut self, number: u32) -> Result<()> {
        let params = self.list(|this| {
            let param = this.named_value()?;
            this.function[param].size = this.size()?;
            this.promise(param).map(|()| param)
        })?;
        match self.function.add_block(Block { params, ..Block::default() }) {
            BlockId(id) if id == number => self.expect(":"),
            BlockId(id) => Err(format!("expected b{id}, since blocks are numbered in order")),
        }
    }

    fn instruction(&mut self) -> Result<Inst> {
        let name = self.need("an operation", Some)?;
        if name == "call" {
            return self.call();
        }
        let size = self.size()?;
        let (op, args) = match name {
            "zext" | "sext" => {
                let (args, from) = (self.values(1)?, self.size()?);
                (if name == "zext" { Op::Zext(from) } else { Op::Sext(from) }, args)
            }
            "compare" => {
                return Ok(Inst { op: Op::Compare(self.cond()?, size), size: Size::Byte, args: self.values(2)? });
            }
            "load" | "store" => {
                let mut args = self.values(usize::from(name == "store"))?;
                let access = self.access(&mut args)?;
                (if name == "load" { Op::Load(access) } else { Op::Store(access) }, args)
            }
            "result" => {
                let args = self.values(1)?;
                (Op::Result(self.number()? as u32), args)
            }
            _ => match PLAIN_OPS.iter().find(|entry| entry.0 == name).ok_or(format!("no operation is `{name}`"))?.1 {
                op @ (Op::AddWide | Op::SubWide | Op::Helper(_)) => (op, self.other_values()?),
                op => (op, self.values(if op == Op::Select { 3 } else { 2 })?),
            },
        };
        Ok(Inst { op, size, args })
    }

    fn access(&mut self, args: &mut Args) -> Result<Access> {
        let mut access = Access::default();
        self.expect("[")?;
        args.push(self.value()?);
        while self.eat("+") {
            let part = self.value()?;
            match self.function.as_number(part, Size::Long).filter(|_| self.words.last() != Some(&".")) {
                Some(offset) => access.offset = offset,
                None => {
                    access.index = Some(self.size()?);
                    args.push(part);
                }
            }
        }
        self.expect("]")?;
        (access.volatile, access.is_safe) = (self.eat("volatile"), self.eat("safe"));
        if self.eat("in") {
            access.object = self.object()?;
        }
        Ok(access)
    }

    fn object(&mut self) -> Result<Object> {
        Ok(if let Some(symbol) = self.symbol() {
            Object::Static(symbol)
        } else if self.eat("unknown") {
            Object::Unknown
        } else if self.eat("constant") {
            Object::Constant
        } else if self.eat("local") {
            Object::Local(self.number()? as u16)
        } else {
            let sharing = self.one_of("an object", &SHARINGS)?;
            Object::Argument(self.number()? as u16, sharing)
        })
    }

    fn call(&mut self) -> Result<Inst> {
        let target = if let Some(symbol) = self.symbol() {
            Target::Direct(symbol)
        } else if self.eat("indirect") {
            Target::Indirect
        } else {
            let text = self.need("something to call", |word| word.strip_prefix('`')?.strip_suffix('`'))?;
            let items = mega_asm::assemble_inline(&text.replace(';', "\n"), self.symbols);
            Target::Inline(items.map_err(|error| error.to_string())?.into(), self.registers("any")?)
        };
        let operands = self.list(Self::value)?;
        let args = self.expect("in").and_then(|()| self.places())?;
        let results = self.expect("->").and_then(|()| self.places())?;
        let mut call = Call::new(target, args, results, self.registers("clobbers")?);
        call.cold = self.eat("cold");
        if self.eat("pointers") {
            call.pointers = self.list(Self::object)?;
        }
        if self.eat("reads") {
            let reads = self.list(Self::object)?;
            call.effects =
                Some(Effects { reads, writes: self.expect("writes").and_then(|()| self.list(Self::object))? });
        }
        self.function.calls.push(call);
        Ok(Inst { op: Op::Call(self.function.calls.len() as u32 - 1), size: Size::Long, args: operands.into() })
    }

    fn exit(&mut self) -> Result<Exit> {
        let (kind, args) = match self.need("an exit", Some)? {
            "jump" => (ExitKind::Jump, Args::new()),
            "branch" => {
                let size = self.size()?;
                (ExitKind::Branch(self.cond()?, size), self.values(2)?)
            }
            "switch" => {
                let (size, args) = (self.size()?, self.values(1)?);
                (ExitKind::Switch(size, self.list(|this| Ok(this.number()? as u32))?), args)
            }
            "table" => {
                let args = self.values(1)?;
                (ExitKind::Table(self.list(|this| Ok(this.number()? as usize))?), args)
            }
            "return" => (ExitKind::Return, self.other_values()?),
            "unreachable" => (ExitKind::Unreachable, Args::new()),
            other => return Err(format!("expected a value, a block or an exit, and found `{other}`")),
        };
        self.eat("->");
        let mut edges = Vec::new();
        while let Some(target) = self.take(|word| word.strip_prefix('b')?.parse().ok().map(BlockId)) {
            let (args, unlikely) = (self.list(Self::value)?, self.eat("unlikely"));
            edges.push(Edge { target, args, unlikely, count: self.take(|word| word.strip_prefix('x')?.parse().ok()) });
        }
        Ok(Exit { kind, args, edges, origin: None })
    }
}
