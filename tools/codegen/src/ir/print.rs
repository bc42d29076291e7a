//! A function as text, which [`super::parse`] reads back.

use std::fmt::{self, Display, Formatter, from_fn};

use mega_isa::{Reg, Section, Size, Symbols};

use super::{Access, Area, Call, Constant, Edge, Exit, ExitKind, Function, Helper, Object, Op, Sharing, Target, Value};
use crate::Goal;
use crate::convention::Style;
use crate::registers::RegSet;

/// The operations that have nothing but a name, a size and operands.
#[rustfmt::skip]
pub const PLAIN_OPS: [(&str, Op); 31] = [
    ("add", Op::Add), ("sub", Op::Sub), ("mul", Op::Mul), ("and", Op::And), ("or", Op::Or), ("xor", Op::Xor),
    ("shl", Op::Shl), ("lshr", Op::Lshr), ("ashr", Op::Ashr), ("rotl", Op::Rotl),
    ("udiv", Op::UDiv), ("sdiv", Op::SDiv), ("urem", Op::URem), ("srem", Op::SRem),
    ("mulu", Op::Mulu), ("muls", Op::Muls), ("divu", Op::Divu), ("divs", Op::Divs),
    ("select", Op::Select), ("add-wide", Op::AddWide), ("sub-wide", Op::SubWide),
    ("mul32", Op::Helper(Helper::Mul32)), ("umul64", Op::Helper(Helper::UMul64)),
    ("udivmod32", Op::Helper(Helper::UDivMod32)), ("sdivmod32", Op::Helper(Helper::SDivMod32)),
    ("udivmod-by-word", Op::Helper(Helper::DivideByWord { signed: false })),
    ("sdivmod-by-word", Op::Helper(Helper::DivideByWord { signed: true })),
    ("memcpy", Op::Helper(Helper::Memcpy)), ("memmove", Op::Helper(Helper::Memmove)),
    ("memset", Op::Helper(Helper::Memset)), ("memcmp", Op::Helper(Helper::Memcmp)),
];

pub const AREAS: [(&str, Area); 4] =
    [("outgoing", Area::Outgoing), ("locals", Area::Locals), ("far", Area::Far), ("incoming", Area::Incoming)];

pub const STYLES: [(&str, Style); 6] = [
    ("private", Style::Private),
    ("indirect", Style::Indirect),
    ("c", Style::C),
    ("compiled-c", Style::CompiledC),
    ("interrupt", Style::Interrupt),
    ("interrupt-usp", Style::InterruptWithUsp),
];

pub const SHARINGS: [(&str, Sharing); 4] = [
    ("shared", Sharing::Shared),
    ("escaped", Sharing::Escaped),
    ("private", Sharing::Private),
    ("frozen", Sharing::Frozen),
];

pub const GOALS: [(&str, Option<Goal>); 3] = [("warm", None), ("hot", Some(Goal::Speed)), ("cold", Some(Goal::Size))];

fn name_in<T: PartialEq>(table: &[(&'static str, T)], wanted: T) -> &'static str {
    table.iter().find(|entry| entry.1 == wanted).map_or("?", |entry| entry.0)
}

fn list(items: impl IntoIterator<Item = impl Display>) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(", ")
}

fn places(places: &[(Reg, Size)]) -> String {
    list(places.iter().map(|(reg, size)| format!("{reg}.{size}")))
}

fn registers(set: RegSet) -> String {
    list(set.iter())
}

fn when(holds: bool, word: &str) -> &str {
    if holds { word } else { "" }
}

struct Printer<'a> {
    function: &'a Function,
    symbols: &'a Symbols,
    /// The values that are in blocks. Each is shown as its place here, which keeps their order.
    values: Vec<Value>,
}

impl Function {
    pub fn display<'a>(&'a self, symbols: &'a Symbols) -> impl Display + 'a {
        let mut values: Vec<Value> =
            self.blocks.iter().flat_map(|block| block.params.iter().chain(&block.body)).copied().collect();
        values.sort_unstable();
        let printer = Printer { function: self, symbols, values };
        from_fn(move |f| printer.write(f))
    }
}

impl Printer<'_> {
    fn write(&self, f: &mut Formatter) -> fmt::Result {
        let Function { arguments, results, style, frame, .. } = self.function;
        write!(f, "function {} ({}) -> ({})", name_in(&STYLES, *style), list(arguments), places(results))?;
        if frame.outgoing + frame.locals + frame.far > 0 {
            write!(f, " frame({}, {}, {})", frame.outgoing, frame.locals, frame.far)?;
        }
        write!(f, "{}{}", when(self.function.is_noinline, " noinline"), when(self.function.is_pinned, " pinned"))?;
        if let Some(heat) = self.function.heat {
            write!(f, " heat({}, {}) {}", heat.rate, heat.cold_below, name_in(&GOALS, heat.goal))?;
        }
        writeln!(f)?;
        for (number, block) in self.function.blocks.iter().enumerate() {
            let param = |&it: &Value| format!("{}.{}{}", self.name(it), self.function[it].size, self.promise(it));
            writeln!(f, "b{number}({}):", list(block.params.iter().map(param)))?;
            for &value in &block.body {
                writeln!(f, "    {} = {}{}", self.name(value), self.instruction(value), self.promise(value))?;
            }
            writeln!(f, "    {}", self.exit(&block.exit))?;
        }
        Ok(())
    }

    fn name(&self, value: Value) -> String {
        let plus = |offset: i32| if offset == 0 { String::new() } else { format!(" + {offset}") };
        match self.function[value].op {
            Op::Constant(Constant::Number(number)) => number.to_string(),
            Op::Constant(Constant::Address(symbol, 0)) => format!("@{}", self.symbols.display(symbol)),
            Op::Constant(Constant::Address(symbol, at)) => format!("(@{}{})", self.symbols.display(symbol), plus(at)),
            Op::Constant(Constant::Frame(area, at)) => format!("({}{})", name_in(&AREAS, area), plus(at)),
            Op::Undefined => "undefined".into(),
            _ => self.values.binary_search(&value).map_or("lost".into(), |number| format!("v{number}")),
        }
    }

    fn names(&self, values: &[Value]) -> String {
        list(values.iter().map(|&value| self.name(value)))
    }

    fn promise(&self, value: Value) -> String {
        let promised = self.function.promised.get(&value).map(|range| range.resized(self.function[value].size));
        promised.map_or(String::new(), |range| format!(" range({}, {})", range.low, range.high()))
    }

    fn instruction(&self, value: Value) -> String {
        let inst = &self.function[value];
        let (size, args) = (inst.size, self.names(&inst.args));
        match inst.op {
            Op::Zext(from) => format!("zext.{size} {args}.{from}"),
            Op::Sext(from) => format!("sext.{size} {args}.{from}"),
            Op::Compare(cond, size) => format!("compare.{size} {cond} {args}"),
            Op::Load(access) => format!("load.{size} {}", self.access(access, &inst.args)),
            Op::Store(access) => {
                format!("store.{size} {}, {}", self.name(inst.args[0]), self.access(access, &inst.args[1..]))
            }
            Op::Result(index) => format!("result.{size} {args}, {index}"),
            Op::Call(call) => self.call(&self.function.calls[call as usize], &args),
            op => format!("{}.{size} {args}", name_in(&PLAIN_OPS, op)),
        }
    }

    fn access(&self, access: Access, operands: &[Value]) -> String {
        let index = access.index.map_or(String::new(), |size| format!(" + {}.{size}", self.name(operands[1])));
        let offset = if access.offset == 0 { String::new() } else { format!(" + {}", access.offset) };
        let (volatile, safe) = (when(access.volatile, " volatile"), when(access.is_safe, " safe"));
        let object = if access.object == Object::Unknown {
            String::new()
        } else {
            format!(" in {}", self.object(&access.object))
        };
        format!("[{}{index}{offset}]{volatile}{safe}{object}", self.name(operands[0]))
    }

    fn object(&self, object: &Object) -> String {
        match *object {
            Object::Unknown => "unknown".into(),
            Object::Constant => "constant".into(),
            Object::Static(symbol) => format!("@{}", self.symbols.display(symbol)),
            Object::Local(number) => format!("local {number}"),
            Object::Argument(number, sharing) => format!("{} {number}", name_in(&SHARINGS, sharing)),
        }
    }

    fn call(&self, call: &Call, args: &str) -> String {
        let target = match &call.target {
            Target::Direct(symbol) => format!("@{}", self.symbols.display(*symbol)),
            Target::Indirect => "indirect".into(),
            Target::Inline(items, movable) => {
                let section = Section { name: String::new(), align: 1, keep: false, items: items.to_vec() };
                let listing = section.display(self.symbols).to_string();
                let lines = listing.lines().skip(1).map(|line| line.split(" | ").next().unwrap_or(line).trim());
                format!("`{}` any({})", lines.collect::<Vec<_>>().join("; "), registers(*movable))
            }
        };
        let (ins, outs, clobbers) = (places(&call.args), places(&call.results), registers(call.clobbers));
        let objects =
            |word: &str, objects: &[Object]| format!(" {word}({})", list(objects.iter().map(|it| self.object(it))));
        let pointers = if call.pointers.is_empty() { String::new() } else { objects("pointers", &call.pointers) };
        let effects = call.effects.as_ref().map(|it| objects("reads", &it.reads) + &objects("writes", &it.writes));
        let (cold, effects) = (when(call.cold, " cold"), effects.unwrap_or_default());
        format!("call {target} ({args}) in ({ins}) -> ({outs}) clobbers({clobbers}){cold}{pointers}{effects}")
    }

    fn exit(&self, exit: &Exit) -> String {
        let args = self.names(&exit.args);
        let edge = |edge: &Edge| {
            let count = edge.count.filter(|_| exit.edges.len() > 1).map_or(String::new(), |count| format!(" x{count}"));
            format!("b{}({}){}{count}", edge.target.0, self.names(&edge.args), when(edge.unlikely, " unlikely"))
        };
        let edges = list(exit.edges.iter().map(edge));
        match &exit.kind {
            ExitKind::Jump => format!("jump {edges}"),
            ExitKind::Branch(cond, size) => format!("branch.{size} {cond} {args} -> {edges}"),
            ExitKind::Switch(size, cases) => format!("switch.{size} {args} ({}) -> {edges}", list(cases)),
            ExitKind::Table(entries) => format!("table {args} ({}) -> {edges}", list(entries)),
            ExitKind::Return => format!("return {args}").trim_end().into(),
            ExitKind::Unreachable => "unreachable".into(),
        }
    }
}
