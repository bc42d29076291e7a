//! The custom properties that the packer and the engine obey, however a designer has typed them.

use super::node::Node;
use super::properties::spelling;
use super::{Properties, Value};
use crate::error::{Result, quoted};

/// The property with this name in any case, with or without its underscores.
pub fn find<'a>(properties: &'a Properties, name: &str) -> Option<&'a Value> {
    let letters = |name: &str| spelling(name).replace('_', "");
    properties.get(name).or_else(|| {
        let wanted = letters(name);
        properties.iter().find(|(other, _)| letters(other) == wanted).map(|(_, value)| value)
    })
}

/// A property that says yes or no. The loader has refused one that says neither.
pub fn flag(properties: &Properties, name: &str) -> Option<bool> {
    find(properties, name).and_then(Value::as_flag)
}

/// Refuses a property of one of these names that says neither yes nor no.
pub(super) fn check_flags(owner: &Node, properties: &Properties, names: &[&str]) -> Result<()> {
    for name in names {
        let value = match find(properties, name).filter(|value| value.as_flag().is_none()) {
            None => continue,
            Some(Value::Text(text)) => format!("is {}, which is", quoted(text)),
            Some(value) => value.as_number().map_or("is".into(), |number| format!("is {number}, which is")),
        };
        let cause = format!("the property `{name}` of this {} {value} neither true nor false", owner.name);
        return Err(owner.error(cause).fix("make it a bool, or rename it if it is the game's own"));
    }
    Ok(())
}

impl Value {
    fn as_flag(&self) -> Option<bool> {
        match self {
            Value::Bool(value) => return Some(*value),
            Value::Text(text) => match text.trim().to_lowercase().as_str() {
                "true" | "yes" | "on" => return Some(true),
                "false" | "no" | "off" => return Some(false),
                _ => {}
            },
            _ => {}
        }
        self.as_number().filter(|&number| number == 0.0 || number == 1.0).map(|number| number == 1.0)
    }

    pub fn as_number(&self) -> Option<f64> {
        match self {
            Value::Int(whole) => Some(f64::from(*whole)),
            Value::Fixed(bits) => Some(f64::from(*bits) / 1024.0),
            Value::Text(text) => text.trim().parse().ok(),
            _ => None,
        }
    }
}
