//! The items of the generated module.

use super::names;
use super::value::Value;

/// A static is only for its asset's own use if its name starts with `__`.
pub(super) enum Item {
    /// Small facts, as Rust. A change to them compiles the game.
    Static {
        name: String,
        kind: String,
        value: String,
    },
    /// Data that goes straight to the linker. It has no value until the game's converter for it has run.
    Linked {
        name: String,
        kind: String,
        value: Option<Value>,
    },
    /// A whole definition.
    Const(String),
    Module(String, Vec<Item>),
}

impl Item {
    pub fn new(name: &str, kind: &str, value: String) -> Item {
        Item::Static { name: name.into(), kind: kind.into(), value }
    }

    /// A struct or an array of structs.
    pub fn linked(name: &str, value: Value) -> Item {
        fn kind_of(value: &Value) -> String {
            match value {
                Value::Record(kind, _) | Value::Private { kind, .. } => format!("__formats::{kind}"),
                Value::Array(items) => format!("[{}; {}]", kind_of(&items[0]), items.len()),
                _ => unreachable!("only structs have handles"),
            }
        }
        Item::Linked { name: name.into(), kind: kind_of(&value), value: Some(value) }
    }

    /// An asset: a static with these fields, and with a handle to `data`.
    pub fn asset(name: &str, kind: &str, facts: &str, data: Value) -> [Item; 2] {
        let (kind, handle) = (format!("__formats::{kind}"), format!("__{name}"));
        let fields = if facts.is_empty() { String::new() } else { format!("{facts}, ") };
        [Item::new(name, &kind, format!("{kind} {{ {fields}data: &{handle} }}")), Item::linked(&handle, data)]
    }
}

/// Each item is a user's name, a type and a value.
pub(super) fn statics(items: Vec<(&str, &str, String)>) -> Vec<Item> {
    let constants = names::constants(items.iter().map(|item| item.0));
    items.into_iter().zip(constants).map(|((_, kind, value), name)| Item::new(&name, kind, value)).collect()
}

/// Constants of a type that wraps a number, which counts from 0.
pub(super) fn numbered<'a>(kind: &str, names: impl IntoIterator<Item = &'a str>) -> Vec<Item> {
    let constant = |(number, name)| format!("pub const {name}: __formats::{kind} = __formats::{kind}({number});");
    names::constants(names).into_iter().enumerate().map(constant).map(Item::Const).collect()
}
