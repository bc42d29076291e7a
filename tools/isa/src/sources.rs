//! Where code and data came from, as rustc's debug info tells it. Entries refer to each other by index.

use serde::{Deserialize, Serialize};

use crate::Symbol;

/// Empty for a program that was compiled without debug info.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Sources {
    /// Paths as rustc gives them: from the workspace's root for its members, else from a crate's name and version.
    pub files: Vec<String>,
    /// Functions, inlined ones too.
    pub functions: Vec<Function>,
    /// What [`Note::Source`](crate::Note::Source) refers to.
    pub locations: Vec<Location>,
    /// The types of the statics. They need full debug info, as the statics do.
    pub types: Vec<Type>,
    /// The statics that are still whole after optimisation.
    pub statics: Vec<Static>,
}

/// An index into [`Sources::locations`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct LocationId(#[serde(with = "crate::numbering::location")] pub u32);

/// A place in the source, as reached through one chain of inlined calls.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Location {
    /// An index into [`Sources::files`].
    pub file: usize,
    /// From 1; 0 for code that the optimiser made of several lines.
    pub line: u32,
    /// From 1; 0 if unknown.
    pub column: u32,
    /// An index into [`Sources::functions`].
    pub function: usize,
    /// The call that this copy of the function replaces. It comes earlier in the table.
    pub inlined_at: Option<LocationId>,
}

/// A function of the source.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Function {
    /// The crate, modules and type that it is in, outermost first.
    pub scope: Vec<String>,
    /// With its generic arguments.
    pub name: String,
    /// Its mangled name, if it has one.
    pub symbol_name: Option<String>,
    /// An index into [`Sources::files`].
    pub file: usize,
    /// Where it starts.
    pub line: u32,
}

/// A static of the source.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Static {
    /// The crate and modules that it is in, outermost first.
    pub scope: Vec<String>,
    /// Its own name.
    pub name: String,
    /// Its address.
    pub symbol: Symbol,
    /// An index into [`Sources::types`].
    pub ty: usize,
}

/// A type. Those that it is made of are indices into [`Sources::types`], and may lead back to it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Type {
    /// The crate, modules and enum that it is in, outermost first.
    pub scope: Vec<String>,
    /// Empty for an array.
    pub name: String,
    /// In bytes.
    pub size: u32,
    /// What it is made of.
    pub shape: Shape,
}

/// The kinds of [`Type`].
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Shape {
    /// Nothing is known of its insides, as for a function.
    #[default]
    Opaque,
    /// A number, `bool` or `char`, with its DWARF encoding's name less `DW_ATE_`, such as `signed`.
    Scalar(String),
    /// A thin pointer or reference.
    Pointer(usize),
    /// Elements of a type, and how many.
    Array(usize, u32),
    /// A struct or tuple.
    Struct(Vec<Field>),
    /// A union.
    Union(Vec<Field>),
    /// An enum without fields: its integer type, and each variant's name and value.
    Enum(usize, Vec<(String, i128)>),
    /// An enum with fields: its tag, and each variant with the tag's value for it, or `None` for all other values.
    Variants(Option<Field>, Vec<(Option<i128>, Field)>),
}

/// A part of a [`Type`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Field {
    /// Empty for a tag; `__0` and so on in a tuple.
    pub name: String,
    /// In bytes.
    pub offset: u32,
    /// An index into [`Sources::types`].
    pub ty: usize,
}

impl Sources {
    /// A location, and then each call that it was inlined at, from the inside out.
    pub fn chain(&self, id: LocationId) -> impl Iterator<Item = &Location> {
        let get = |id: LocationId| &self.locations[id.0 as usize];
        std::iter::successors(Some(get(id)), move |location| location.inlined_at.map(get))
    }
}
