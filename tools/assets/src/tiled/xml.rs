use quick_xml::Reader;
use quick_xml::events::{BytesStart, Event};

use super::node::{Node, Place};
use crate::error::{Error, Result};
use crate::limits;

pub fn parse(text: &str) -> Result<Node> {
    limits::check("XML tags", text.matches('<').count(), limits::XML_TAGS)?;
    let mut reader = Reader::from_str(text);
    reader.config_mut().expand_empty_elements = true;
    let mut open: Vec<Node> = Vec::new();
    let (mut line, mut counted) = (1, 0);
    loop {
        let position = (reader.buffer_position() as usize).clamp(counted, text.len());
        line += text.as_bytes()[counted..position].iter().filter(|&&byte| byte == b'\n').count();
        counted = position;
        match step(&mut reader, &mut open, line) {
            Ok(Some(root)) => return Ok(root),
            Ok(None) => {}
            Err(error) => return Err(error.at(Place::Line(line))),
        }
    }
}

/// Reads one event, and gives the root once it is closed.
fn step(reader: &mut Reader<&[u8]>, open: &mut Vec<Node>, line: usize) -> Result<Option<Node>> {
    let text = match reader.read_event().map_err(Error::damaged)? {
        Event::Start(start) => {
            limits::check("levels of nesting", open.len() + 1, limits::NESTING)?;
            open.push(element(&start, line)?);
            return Ok(None);
        }
        Event::End(_) => {
            let closed = open.pop();
            let Some(parent) = open.last_mut() else { return Ok(closed) };
            parent.children.extend(closed);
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
