//! Gives Tiled's JSON the shape of its XML.

use serde_json::Value;

pub use super::json_budget::value;
use super::node::{Node, Place};
use crate::error::Result;

pub fn parse(text: &str) -> Result<Node> {
    let root = value(text)?;
    let has = |key: &str| root.get(key).is_some();
    let name = match root["type"].as_str() {
        Some(name @ ("map" | "tileset" | "template")) => name,
        _ if has("layers") && has("tilewidth") => "map",
        _ if has("tilewidth") => "tileset",
        _ => "unknown",
    };
    let name = name.to_owned();
    element(&name, root, name.clone())
}

fn scalar(value: &Value) -> Option<String> {
    match value {
        Value::String(text) => Some(text.clone()),
        // Some writers give every number a fraction, and this drops one of zero.
        Value::Number(number) if number.is_f64() => number.as_f64().map(|real| real.to_string()),
        Value::Bool(_) | Value::Number(_) => Some(value.to_string()),
        _ => None,
    }
}

/// Each value is dropped as soon as it is read, so that the two trees are never whole in memory together.
fn element(name: &str, value: Value, path: String) -> Result<Node> {
    let mut node = Node::new(name, Place::Path(path.clone()));
    let Value::Object(fields) = value else { return Err(node.error(format!("this {name} is not a JSON object"))) };
    let place = node.place.clone();
    let child = |name: &str, attributes: &[(&str, &Value)]| {
        let attributes = attributes.iter().filter_map(|(key, value)| Some((key.to_string(), scalar(value)?)));
        Node { attributes: attributes.collect(), ..Node::new(name, place.clone()) }
    };
    let list = |key: &str, items: Value, name: &dyn Fn(&Value) -> &'static str| -> Result<Vec<Node>> {
        let Value::Array(items) = items else { return Err(child(key, &[]).error(format!("`{key}` is not a list"))) };
        let items = items.into_iter().enumerate();
        items.map(|(index, item)| element(name(&item), item, format!("{path}.{key}[{index}]"))).collect()
    };
    let [encoding, compression, transparent] =
        ["encoding", "compression", "transparentcolor"].map(|key| fields.get(key).cloned().unwrap_or_default());
    let has_cells = ["data", "chunks"].iter().any(|&key| fields.get(key).is_some_and(|cells| !cells.is_null()));
    let mut data = child("data", &[("encoding", &encoding), ("compression", &compression)]);
    if data.get("encoding").is_none() {
        data.attributes.push(("encoding".into(), "csv".into()));
    }

    for (key, field) in fields {
        let key = key.as_str();
        match (key, &field) {
            (_, Value::Null) => {}
            ("layers", _) => node.children.extend(list(key, field, &layer_name)?),
            ("tilesets", _) => node.children.extend(list(key, field, &|_| "tileset")?),
            ("objects", _) => node.children.extend(list(key, field, &|_| "object")?),
            ("tiles", Value::Object(_)) => {
                return Err(node.error("it was saved by a Tiled older than 1.2").fix("save it again with a newer one"));
            }
            ("tiles", _) => node.children.extend(list(key, field, &|_| "tile")?),
            ("animation", _) => {
                node.children.push(Node { children: list(key, field, &|_| "frame")?, ..child(key, &[]) })
            }
            ("chunks", _) => data.children = list(key, field, &|_| "chunk")?,
            ("data", _) => data.text = scalar(&field).unwrap_or_else(|| "?".into()),
            ("properties", _) => node.children.push(properties(&field, &place)),
            ("image", _) => node.children.push(child(key, &[("source", &field), ("trans", &transparent)])),
            ("tileoffset" | "objectgroup" | "object" | "tileset", _) => {
                node.children.push(element(key, field, format!("{path}.{key}"))?);
            }
            ("ellipse" | "point" | "capsule", Value::Bool(true)) => node.children.push(child(key, &[])),
            ("polygon" | "polyline", Value::String(_)) => node.children.push(child(key, &[("points", &field)])),
            ("text", _) => {
                node.children.push(Node { text: scalar(&field["text"]).unwrap_or_default(), ..child(key, &[]) })
            }
            _ => node.attributes.extend(scalar(&field).map(|text| (key.to_owned(), text))),
        }
    }
    match name {
        "chunk" => node.text = data.text,
        "layer" if !has_cells => {}
        "layer" => node.children.push(data),
        _ => {}
    }
    Ok(node)
}

fn layer_name(layer: &Value) -> &'static str {
    match layer["type"].as_str() {
        Some("tilelayer") => "layer",
        Some("objectgroup") => "objectgroup",
        Some("imagelayer") => "imagelayer",
        Some("group") => "group",
        _ => "unknownlayer",
    }
}

/// An element with nothing but a list of typed properties.
pub fn property_owner(list: &Value, path: String) -> Node {
    let place = Place::Path(path);
    Node { children: vec![properties(list, &place)], ..Node::new("class", place) }
}

/// A list of typed properties, or the members of a class, whose types JSON leaves out.
fn properties(value: &Value, place: &Place) -> Node {
    let property = |name: &str, kind: Option<&str>, class: Option<&str>, value: &Value| {
        let kind = kind.unwrap_or(match value {
            Value::Bool(_) => "bool",
            Value::Number(number) if number.is_f64() => "float",
            Value::Number(_) => "int",
            Value::Object(_) => "class",
            Value::Array(_) => "list",
            _ => "string",
        });
        let mut node = Node::new("property", place.clone());
        node.attributes = vec![("name".into(), name.into()), ("type".into(), kind.into())];
        node.attributes.extend(scalar(value).map(|text| ("value".into(), text)));
        node.attributes.extend(class.map(|class| ("propertytype".into(), class.into())));
        node.children.extend(value.is_object().then(|| properties(value, place)));
        node
    };
    let typed = value.as_array().into_iter().flatten();
    let typed = typed.map(|item| {
        // A map spells this key in lower case, and a project does not.
        let class = item["propertytype"].as_str().or(item["propertyType"].as_str());
        property(item["name"].as_str().unwrap_or(""), item["type"].as_str(), class, &item["value"])
    });
    let members = value.as_object().into_iter().flatten().map(|(name, value)| property(name, None, None, value));
    Node { children: typed.chain(members).collect(), ..Node::new("properties", place.clone()) }
}
