use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::Loader;
use super::node::Node;
use crate::error::{Result, quoted};

pub type Properties = BTreeMap<String, Value>;

/// As `mega_formats::Value`, but owned.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Value {
    Bool(bool),
    Int(i32),
    Fixed(i32),
    Text(String),
    Color(u16),
    Object(u16),
    Members(Properties),
}

impl Loader<'_> {
    pub(super) fn properties(&mut self, owner: &Node) -> Result<Properties> {
        let mut properties = Properties::new();
        for node in owner.all("properties").flat_map(|list| list.all("property")) {
            let name = node.get("name").unwrap_or_default();
            let value = match node.get("type").unwrap_or("string") {
                "bool" => Value::Bool(node.flag("value", false)?),
                "int" => Value::Int(node.integer("value")?.unwrap_or(0)),
                "float" => {
                    let bits = (node.real("value", 0.0)? * 1024.0).round();
                    if f64::from(bits as i32) != bits {
                        self.warnings.push(format!("the property {} was cut to the range of a Fix32", quoted(name)));
                    }
                    Value::Fixed(bits as i32)
                }
                "string" | "file" => Value::Text(node.get("value").unwrap_or(&node.text).into()),
                "color" => match node.color("value")? {
                    Some(color) => Value::Color(self.ramp.color(color).word()),
                    None => continue,
                },
                "object" => Value::Object(node.integer("value")?.unwrap_or(0)),
                "class" => Value::Members(self.properties(node)?),
                kind => {
                    self.warnings.push(format!("the property {} of type {} was left out", quoted(name), quoted(kind)));
                    continue;
                }
            };
            properties.insert(name.into(), value);
        }
        Ok(properties)
    }
}
