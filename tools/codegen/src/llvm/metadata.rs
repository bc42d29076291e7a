//! Debug info: nodes such as `!DILocation(line: 3, scope: !7)`, which are read only when asked for.

use super::Module;

/// The number of a metadata node.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct NodeId(pub u32);

impl NodeId {
    /// Reads a reference such as `!7`.
    pub fn parse(text: &str) -> Option<Self> {
        text.strip_prefix('!')?.parse().ok().map(Self)
    }
}

/// What is missing or malformed reads as absent: bad debug info must not stop a build.
#[derive(Clone, Copy, Debug)]
pub struct Node<'a> {
    /// Such as `DILocation`; empty for a list.
    pub kind: &'a str,
    inside: &'a str,
}

impl<'a> Module<'a> {
    pub fn node(&self, id: NodeId) -> Option<Node<'a>> {
        let text = self.nodes.get(&id)?;
        let (kind, rest) = text.strip_prefix("distinct ").unwrap_or(text).strip_prefix('!')?.split_once(['(', '{'])?;
        Some(Node { kind, inside: rest.trim_end().strip_suffix([')', '}'])? })
    }
}

impl<'a> Node<'a> {
    /// What the commas outside strings and parentheses separate.
    pub fn items(self) -> impl Iterator<Item = &'a str> {
        let mut rest = Some(self.inside);
        let items = std::iter::from_fn(move || {
            let text = rest?;
            let end = item_length(text);
            rest = text.get(end + 1..);
            Some(text[..end].trim_ascii())
        });
        items.filter(|item| !item.is_empty())
    }

    pub fn field(self, name: &str) -> Option<&'a str> {
        self.items().find_map(|item| item.strip_prefix(name)?.strip_prefix(": "))
    }

    pub fn link(self, name: &str) -> Option<NodeId> {
        NodeId::parse(self.field(name)?)
    }

    /// LLVM leaves out a number that is zero.
    pub fn number(self, name: &str) -> u32 {
        self.field(name).and_then(|number| number.parse().ok()).unwrap_or(0)
    }

    pub fn string(self, name: &str) -> Option<String> {
        super::parse::unescape(self.field(name)?.strip_prefix('"')?.strip_suffix('"')?)
            .map(|bytes| String::from_utf8_lossy(&bytes).into_owned())
    }
}

fn item_length(text: &str) -> usize {
    let (mut quoted, mut depth) = (false, 0);
    let is_separator = |byte: u8| {
        match byte {
            b'"' => quoted = !quoted,
            b'(' if !quoted => depth += 1,
            b')' if !quoted => depth -= 1,
            _ => {}
        }
        byte == b',' && !quoted && depth == 0
    };
    text.bytes().position(is_separator).unwrap_or(text.len())
}
