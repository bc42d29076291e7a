use quick_xml::Reader;
use quick_xml::events::{BytesStart, Event};

use super::node::{Node, Place};
use crate::error::{Error, Result};
use crate::limits;

#[derive(Default)]
struct Counts {
    elements: usize,
    attributes: usize,
}

pub fn parse(text: &str) -> Result<Node> {
    let mut reader = Reader::from_str(text);
    reader.config_mut().expand_empty_elements = true;
    let (mut open, mut counts) = (Vec::new(), Counts::default());
    let (mut line, mut counted) = (1, 0);
    loop {
        let position = (reader.buffer_position() as usize).clamp(counted, text.len());
        line += text.as_bytes()[counted..position].iter().filter(|&&byte| byte == b'\n').count();
        counted = position;
        match step(&mut reader, &mut open, &mut counts, line) {
            Ok(Some(root)) => return Ok(root),
            Ok(None) => {}
            Err(error) => return Err(error.at(Place::Line(line))),
        }
    }
}

/// Reads one event, and gives the root once it is closed.
fn step(reader: &mut Reader<&[u8]>, open: &mut Vec<Node>, counts: &mut Counts, line: usize) -> Result<Option<Node>> {
    let text = match reader.read_event().map_err(Error::damaged)? {
        Event::Start(start) => {
            limits::check("levels of nesting", open.len() + 1, limits::NESTING)?;
            open.push(element(&start, line)?);
            return Ok(None);
        }
        Event::End(_) => {
            let Some(closed) = open.pop() else { return Ok(None) };
            let Some(parent) = open.last_mut() else { return Ok(Some(closed)) };
            adopt(parent, closed, counts)?;
            return Ok(None);
        }
        Event::Text(text) => text.decode().map_err(Error::damaged)?,
        Event::CData(text) => text.decode().map_err(Error::damaged)?,
        Event::GeneralRef(name) => {
            let reference = format!("&{};", name.decode().map_err(Error::damaged)?);
            quick_xml::escape::unescape(&reference).map_err(Error::damaged)?.into_owned().into()
        }
        Event::Eof => return Err(Error::damaged("it ends too early")),
        _ => return Ok(None),
    };
    if let Some(node) = open.last_mut() {
        node.text.push_str(&text);
    }
    Ok(None)
}

/// An element takes many times its text, so a layer's cells become a list in text, and all others are counted.
fn adopt(parent: &mut Node, mut child: Node, counts: &mut Counts) -> Result<()> {
    if child.name == "tile" && matches!(parent.name.as_str(), "data" | "chunk") {
        parent.text.truncate(parent.text.trim_end().len());
        parent.text.extend([child.get("gid").unwrap_or("0"), ","]);
        return Ok(());
    }
    counts.elements += 1;
    counts.attributes += child.attributes.len();
    limits::check("XML elements", counts.elements, limits::XML_ELEMENTS)?;
    limits::check("XML attributes", counts.attributes, limits::XML_ATTRIBUTES)?;
    child.attributes.shrink_to_fit();
    child.children.shrink_to_fit();
    parent.children.push(child);
    Ok(())
}

fn element(start: &BytesStart, line: usize) -> Result<Node> {
    let mut node = Node::new(&String::from_utf8_lossy(start.name().as_ref()), Place::Line(line));
    for attribute in start.attributes() {
        limits::check("attributes", node.attributes.len() + 1, limits::NESTING)?;
        let attribute = attribute.map_err(Error::damaged)?;
        let value = attribute.unescape_value().map_err(Error::damaged)?;
        node.attributes.push((String::from_utf8_lossy(attribute.key.as_ref()).into(), value.into()));
    }
    Ok(node)
}
