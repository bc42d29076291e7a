//! Parses JSON in bounded memory. A tree of values takes many times its text, so the long lists of a map, its cells
//! and its points, are kept as text, and everything else is counted.

use std::cell::Cell;
use std::fmt::{self, Write};

use serde::de::{DeserializeSeed, Deserializer, MapAccess, SeqAccess, Visitor};
use serde_json::Value;

use crate::error::{Error, Result};
use crate::limits;

/// The parser refuses nesting past 128 levels, which also bounds the recursion of whoever reads the result.
pub fn value(text: &str) -> Result<Value> {
    let (counts, mut parser) = (Counts::default(), serde_json::Deserializer::from_str(text));
    let root = Reader { counts: &counts, list: List::Values }.deserialize(&mut parser);
    counts.check()?;
    root.and_then(|root| parser.end().map(|()| root)).map_err(Error::damaged)
}

#[derive(Default)]
struct Counts {
    objects: Cell<usize>,
    values: Cell<usize>,
}

impl Counts {
    fn check(&self) -> Result<()> {
        limits::check("JSON objects", self.objects.get(), limits::JSON_OBJECTS)?;
        limits::check("JSON values", self.values.get(), limits::JSON_VALUES)
    }

    fn add<E: serde::de::Error>(&self, count: &Cell<usize>) -> std::result::Result<(), E> {
        count.set(count.get() + 1);
        self.check().map_err(|_| E::custom("it is past a limit"))
    }
}

/// What a list becomes.
#[derive(Clone, Copy, PartialEq, Eq)]
enum List {
    Values,
    /// The text `1,2,3`, as XML has it.
    Cells,
    /// The text `1,2 3,4`.
    Points,
}

#[derive(Clone, Copy)]
struct Reader<'a> {
    counts: &'a Counts,
    list: List,
}

impl<'de> DeserializeSeed<'de> for Reader<'_> {
    type Value = Value;

    fn deserialize<D: Deserializer<'de>>(self, parser: D) -> std::result::Result<Value, D::Error> {
        self.counts.add(&self.counts.values)?;
        parser.deserialize_any(self)
    }
}

/// What is no number stays none, and is refused where the list is read.
fn push_number(text: &mut String, value: &Value) {
    let written = match value {
        Value::String(digits) => text.write_str(digits),
        // Some writers give every number a fraction, and this drops one of zero.
        Value::Number(number) if number.is_f64() => write!(text, "{}", number.as_f64().unwrap_or(f64::NAN)),
        Value::Number(number) => write!(text, "{number}"),
        _ => text.write_str("?"),
    };
    written.expect("a string takes any write");
}

macro_rules! scalars {
    ($($method:ident($type:ty)),*) => {$(
        fn $method<E>(self, value: $type) -> std::result::Result<Value, E> {
            Ok(value.into())
        }
    )*};
}

impl<'de> Visitor<'de> for Reader<'_> {
    type Value = Value;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("any value")
    }

    scalars!(visit_bool(bool), visit_i64(i64), visit_u64(u64), visit_f64(f64), visit_str(&str));

    fn visit_unit<E>(self) -> std::result::Result<Value, E> {
        Ok(Value::Null)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut fields: A) -> std::result::Result<Value, A::Error> {
        self.counts.add(&self.counts.objects)?;
        let mut object = serde_json::Map::new();
        while let Some(key) = fields.next_key::<String>()? {
            let list = match key.as_str() {
                "data" => List::Cells,
                "polygon" | "polyline" => List::Points,
                _ => List::Values,
            };
            object.insert(key, fields.next_value_seed(Reader { list, ..self })?);
        }
        Ok(object.into())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> std::result::Result<Value, A::Error> {
        let (item, Counts { objects, values }) = (Reader { list: List::Values, ..self }, self.counts);
        if self.list == List::Values {
            return std::iter::from_fn(|| items.next_element_seed(item).transpose()).collect();
        }
        let (mut text, before) = (String::new(), (objects.get(), values.get()));
        while let Some(value) = items.next_element_seed(item)? {
            if self.list == List::Points {
                push_number(&mut text, &value["x"]);
                text.push(',');
                push_number(&mut text, &value["y"]);
                text.push(' ');
            } else {
                push_number(&mut text, &value);
                text.push(',');
            }
            // The item is dropped, so it no longer counts.
            objects.set(before.0);
            values.set(before.1);
        }
        text.pop();
        Ok(text.into())
    }
}
