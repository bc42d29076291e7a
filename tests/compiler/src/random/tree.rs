//! A generated program, as a tree of source text.
//!
//! Whatever keeps an operation well defined, such as the mask on an index, is part of its own text. So any
//! expression can stand in for another of its type, and any statement can go, which is all that shrinking needs.

use std::fmt;

/// An integer type.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Int {
    pub bits: u32,
    pub signed: bool,
}

impl Int {
    pub const U8: Self = Self::unsigned(8);
    pub const U16: Self = Self::unsigned(16);
    pub const U32: Self = Self::unsigned(32);

    pub const fn unsigned(bits: u32) -> Self {
        Self { bits, signed: false }
    }

    pub const fn signed(bits: u32) -> Self {
        Self { bits, signed: true }
    }

    /// The low bits of `value`, as source.
    pub fn literal(self, value: i128) -> String {
        let spare = 128 - self.bits;
        match (self.signed, value << spare >> spare) {
            (true, value @ ..0) => format!("({value}{self})"),
            _ => format!("{}{self}", (value << spare) as u128 >> spare),
        }
    }
}

impl fmt::Display for Int {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}{}", if self.signed { 'i' } else { 'u' }, self.bits)
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Kind {
    /// An expression with no effect, other than a rare panic.
    Value(Int),
    /// A `bool` expression.
    Condition,
    /// A list of statements. It has no text of its own.
    Block,
    /// A statement whose blocks make sense without it.
    Branch,
    /// A statement that defines this name, and so stays while the name is used.
    Definition(String),
    /// Any other statement, or a part of one.
    Other,
}

#[derive(Clone, Debug)]
pub struct Node {
    pub kind: Kind,
    /// Source in which `@n` stands for child number `n`.
    pub text: String,
    pub children: Vec<Node>,
}

impl Node {
    pub fn new(kind: Kind, text: impl Into<String>, children: impl Into<Vec<Self>>) -> Self {
        Self { kind, text: text.into(), children: children.into() }
    }

    pub fn other(text: impl Into<String>, children: impl Into<Vec<Self>>) -> Self {
        Self::new(Kind::Other, text, children)
    }

    pub fn value(ty: Int, text: impl Into<String>, children: impl Into<Vec<Self>>) -> Self {
        Self::new(Kind::Value(ty), text, children)
    }

    pub fn block(statements: Vec<Self>) -> Self {
        Self::new(Kind::Block, "", statements)
    }

    /// This value as a `ty`.
    pub fn cast(self, ty: Int) -> Self {
        if self.kind == Kind::Value(ty) { self } else { Self::value(ty, format!("(@0 as {ty})"), [self]) }
    }

    /// How many nodes the tree has.
    pub fn size(&self) -> usize {
        1 + self.children.iter().map(Self::size).sum::<usize>()
    }
}

impl fmt::Display for Node {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if self.kind == Kind::Block {
            return self.children.iter().try_for_each(|statement| writeln!(f, "{statement}"));
        }
        let mut pieces = self.text.split('@');
        f.write_str(pieces.next().unwrap_or_default())?;
        for piece in pieces {
            let rest = piece.trim_start_matches(|c: char| c.is_ascii_digit());
            let child: usize = piece[..piece.len() - rest.len()].parse().expect("a number follows each `@`");
            write!(f, "{}{rest}", self.children[child])?;
        }
        Ok(())
    }
}
