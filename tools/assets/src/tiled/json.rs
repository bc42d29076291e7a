//! Gives Tiled's JSON the shape of its XML.

use serde_json::Value;

use super::node::{Node, Place};
use crate::error::{Error, Result};

pub fn parse(text: &str) -> Result<Node> {
    // The parser refuses nesting past 128 levels, which also bounds the recursion here.
    let root: Value = serde_json::from_str(text).map_err(Error::damaged)?;
    let has = |key: &str| root.get(key).is_some();
    let name = match root["type"].as_str() {
        Some(name @ ("map" | "tileset" | "template")) => name,
        _ if has("layers") && has("tilewidth") => "map",
        _ if has("tilewidth") => "tileset",
        _ => "unknown",
    };
    element(name, &root, name.into())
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

/// The text of a value in a list of numbers. What is no number stays none, and is refused where the list is read.
fn number(value: &Value) -> String {
    scalar(value).unwrap_or_else(|| "?".into())
}

fn element(name: &str, value: &Value, path: String) -> Result<Node> {
    let mut node = Node::new(name, Place::Path(path.clone()));
    let fields = value.as_object().ok_or_else(|| node.error(format!("this {name} is not a JSON object")))?;
    let place = node.place.clone();
    let child = |name: &str, attributes: &[(&str, &Value)]| {
        let attributes = attributes.iter().filter_map(|(key, value)| Some((key.to_string(), scalar(value)?)));
        Node { attributes: attributes.collect(), ..Node::new(name, place.clone()) }
    };
    let list = |key: &str, name: &dyn Fn(&Value) -> &str| -> Result<Vec<Node>> {
        let items = value[key].as_array().ok_or_else(|| child(key, &[]).error(format!("`{key}` is not a list")))?;
        items
            .iter()
            .enumerate()
            .map(|(index, item)| element(name(item), item, format!("{path}.{key}[{index}]")))
            .collect()
    };
    let mut data = child("data", &[("encoding", &value["encoding"]), ("compression", &value["compression"])]);
    if data.get("encoding").is_none() {
        data.attributes.push(("encoding".into(), "csv".into()));
    }

    for (key, field) in fields {
        match (key.as_str(), field) {
            (_, Value::Null) => {}
            ("layers", _) => node.children.extend(list(key, &layer_name)?),
            ("tilesets", _) => node.children.extend(list(key, &|_| "tileset")?),
            ("objects", _) => node.children.extend(list(key, &|_| "object")?),
            ("tiles", Value::Object(_)) => {
                return Err(node.error("it was saved by a Tiled older than 1.2").fix("save it again with a newer one"));
            }
            ("tiles", _) => node.children.extend(list(key, &|_| "tile")?),
            ("animation", _) => node.children.push(Node { children: list(key, &|_| "frame")?, ..child(key, &[]) }),
            ("chunks", _) => data.children = list(key, &|_| "chunk")?,
            ("data", Value::Array(cells)) => data.text = cells.iter().map(number).collect::<Vec<_>>().join(","),
            ("data", _) => data.text = number(field),
            ("properties", _) => node.children.push(properties(field, &place)),
            ("image", _) => node.children.push(child(key, &[("source", field), ("trans", &value["transparentcolor"])])),
            ("tileoffset" | "objectgroup" | "object" | "tileset", _) => {
                node.children.push(element(key, field, format!("{path}.{key}"))?);
            }
            ("ellipse" | "point" | "capsule", Value::Bool(true)) => node.children.push(child(key, &[])),
            ("polygon" | "polyline", Value::Array(points)) => {
                let points: Vec<_> =
                    points.iter().map(|p| format!("{},{}", number(&p["x"]), number(&p["y"]))).collect();
                node.children.push(child(key, &[("points", &points.join(" ").into())]));
            }
            ("text", _) => {
                node.children.push(Node { text: scalar(&field["text"]).unwrap_or_default(), ..child(key, &[]) })
            }
            _ => node.attributes.extend(scalar(field).map(|text| (key.clone(), text))),
        }
    }
    match name {
        "chunk" => node.text = data.text,
        "layer" if value["data"].is_null() && value["chunks"].is_null() => {}
        "layer" => node.children.push(data),
        _ => {}
    }
    Ok(node)
}

fn layer_name(layer: &Value) -> &str {
    match layer["type"].as_str() {
        Some("tilelayer") => "layer",
        Some(name @ ("objectgroup" | "imagelayer" | "group")) => name,
        _ => "unknownlayer",
    }
}

/// A list of typed properties, or the members of a class, whose types JSON leaves out.
fn properties(value: &Value, place: &Place) -> Node {
    let property = |name: &str, kind: Option<&str>, value: &Value| {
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
        node.children.extend(value.is_object().then(|| properties(value, place)));
        node
    };
    let typed = value.as_array().into_iter().flatten();
    let typed = typed.map(|item| property(item["name"].as_str().unwrap_or(""), item["type"].as_str(), &item["value"]));
    let members = value.as_object().into_iter().flatten().map(|(name, value)| property(name, None, value));
    Node { children: typed.chain(members).collect(), ..Node::new("properties", place.clone()) }
}
