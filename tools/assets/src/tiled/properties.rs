use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::Loader;
use super::node::Node;
use crate::error::{Result, quoted};
use crate::limits;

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

/// What is left of a name without its case and its way of separating words: `one_way` for `OneWay` and `one way`.
pub fn spelling(name: &str) -> String {
    let (mut words, mut after_lower_case) = (String::new(), false);
    for character in name.chars() {
        if character.is_ascii_uppercase() && after_lower_case {
            words.push(' ');
        }
        after_lower_case = character.is_ascii_lowercase();
        words.extend(if matches!(character, '_' | '-') { ' ' } else { character }.to_lowercase());
    }
    words.split_whitespace().collect::<Vec<_>>().join("_")
}

/// Lays properties over those that they inherit, however each is spelt. As in Tiled, a value of a class replaces the
/// inherited one whole.
pub(super) fn overlay(inherited: Properties, own: Properties) -> Properties {
    if inherited.is_empty() {
        return own;
    }
    let mut all: BTreeMap<String, (String, Value)> =
        inherited.into_iter().map(|(name, value)| (spelling(&name), (name, value))).collect();
    for (name, value) in own {
        all.insert(spelling(&name), (name, value));
    }
    all.into_values().collect()
}

impl Loader<'_> {
    /// The properties of a `tile`, a `layer` or a `map`, over the defaults of its class.
    pub(super) fn classed_properties(&mut self, owner: &Node, kind: &str) -> Result<Properties> {
        // In JSON, the `type` of a layer or a map is not its class.
        let class = if kind == "tile" { owner.class() } else { owner.get("class") };
        Ok(overlay(self.class_defaults(class, kind)?, self.properties(owner)?))
    }

    pub(super) fn count_properties(&mut self, properties: &Properties) -> Result<()> {
        self.property_count += properties.len();
        limits::check("properties", self.property_count, limits::PROPERTIES)?;
        properties.values().try_for_each(|value| match value {
            Value::Members(members) => self.count_properties(members),
            _ => Ok(()),
        })
    }

    /// JSON leaves out the types of a class's members, so they take those of the class's defaults. A member that is
    /// itself of a class also takes the defaults of its own members.
    fn retype(&self, members: &mut Properties, defaults: &Properties) {
        for (name, value) in members {
            match (&mut *value, defaults.get(name)) {
                (&mut Value::Int(whole), Some(Value::Fixed(_))) => *value = Value::Fixed(whole.saturating_mul(1024)),
                (&mut Value::Int(id), Some(Value::Object(_))) => *value = Value::Object(id as u16),
                (Value::Text(text), Some(Value::Color(_))) => {
                    if let Some(color) = super::node::color(text) {
                        *value = Value::Color(self.ramp.color(color).word());
                    }
                }
                (Value::Members(members), Some(Value::Members(defaults))) => {
                    self.retype(members, defaults);
                    *members = overlay(defaults.clone(), std::mem::take(members));
                }
                _ => {}
            }
        }
    }

    pub(super) fn properties(&mut self, owner: &Node) -> Result<Properties> {
        let (mut properties, mut spellings) = (Properties::new(), BTreeMap::new());
        for node in owner.all("properties").flat_map(|list| list.all("property")) {
            let name = node.get("name").unwrap_or_default();
            if let Some(other) = spellings.insert(spelling(name), name).filter(|&other| other != name) {
                let cause = format!("the properties {} and {} are one name to the game", quoted(other), quoted(name));
                return Err(node.error(cause).fix("remove or rename one of them"));
            }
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
                "class" => {
                    let defaults = self.class_defaults(node.get("propertytype"), "property")?;
                    let mut members = self.properties(node)?;
                    self.retype(&mut members, &defaults);
                    Value::Members(overlay(defaults, members))
                }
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
