//! Values as the console has them: sections of bytes and pointers, for the linker.

use std::collections::{BTreeMap, HashMap};
use std::rc::Rc;

use serde::{Deserialize, Serialize};

use super::value::{Blob, Enum, Home, Value};

/// Bytes that the linker places or drops as one.
#[derive(Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Section {
    /// The name by which the game's code refers to it, unless only other sections do.
    pub symbol: Option<String>,
    /// Where it may go, and at what alignment.
    pub home: Home,
    /// Its contents, with four zeros in the place of each pointer.
    pub bytes: Vec<u8>,
    /// In ascending order of offset.
    pub pointers: Vec<Pointer>,
}

/// An address within a [`Section`].
#[derive(Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Pointer {
    /// Where it is stored.
    pub offset: usize,
    /// The index of the section that it points into, which is an earlier one.
    pub target: usize,
    /// How far into it.
    pub addend: usize,
}

/// Lays values out as `repr(C)` does on the 68000, where all that is longer than a byte is aligned to 2.
#[derive(Default)]
pub(super) struct Encoder {
    /// Each distinct section, and its index.
    sections: HashMap<Section, usize>,
    /// Holding a blob keeps its address from being used again.
    blobs: HashMap<*const Blob, (Rc<Blob>, usize)>,
    /// For each type that was laid out, what must hold of it, as Rust.
    checks: BTreeMap<&'static str, String>,
}

impl Section {
    fn new(home: Home, bytes: Vec<u8>) -> Section {
        Section { symbol: None, home, bytes, pointers: Vec::new() }
    }

    fn align(&mut self, align: usize) {
        self.bytes.resize(self.bytes.len().next_multiple_of(align), 0);
    }

    fn push_slice(&mut self, target: usize, addend: usize, len: usize) {
        self.pointers.push(Pointer { offset: self.bytes.len(), target, addend });
        self.bytes.extend([0; 4].into_iter().chain((len as u32).to_be_bytes()));
    }
}

fn alignment(value: &Value) -> usize {
    match value {
        Value::Number { bytes, .. } | Value::Variant(Enum { size: bytes, .. }, ..) => (*bytes).min(2),
        Value::Bool(_) => 1,
        Value::Array(fields) | Value::Private { fields, .. } => fields.iter().map(alignment).max().unwrap_or(1),
        Value::Record(_, fields) => fields.iter().map(|(_, field)| alignment(field)).max().unwrap_or(1),
        Value::Text(_) | Value::Slice(_) | Value::Part(..) | Value::Class(_) => 2,
    }
}

impl Encoder {
    pub fn define(&mut self, symbol: String, value: &Value) {
        let mut section = Section { symbol: Some(symbol), ..Section::new(Home::Fixed, Vec::new()) };
        self.write(&mut section, value);
        self.add(section);
    }

    /// The bytes of ROM that all the sections take.
    pub fn len(&self) -> usize {
        self.sections.keys().map(|section| section.bytes.len()).sum()
    }

    /// The sections, and a constant that fails to compile unless rustc lays their types out in the same way.
    pub fn finish(self) -> (Vec<Section>, String) {
        let mut sections = Vec::from_iter(self.sections);
        sections.sort_by_key(|&(_, index)| index);
        let checks = format!("const _: () = {{\n{}}};\n", String::from_iter(self.checks.into_values()));
        (sections.into_iter().map(|(section, _)| section).collect(), checks)
    }

    fn add(&mut self, section: Section) -> usize {
        let next = self.sections.len();
        *self.sections.entry(section).or_insert(next)
    }

    /// Appends a value, and returns its offset.
    fn write(&mut self, to: &mut Section, value: &Value) -> usize {
        let align = alignment(value);
        to.align(align);
        let (start, mut offsets, mut checked) = (to.bytes.len(), Vec::new(), None);
        match value {
            Value::Number { bytes, value } => to.bytes.extend(&value.to_be_bytes()[8 - bytes..]),
            Value::Bool(value) => to.bytes.push((*value).into()),
            Value::Class(class) => {
                to.bytes.extend([class.is_some().into(), class.unwrap_or(0)].map(u16::to_be_bytes).concat())
            }
            Value::Text(text) => to.push_slice(self.add(Section::new(Home::Fixed, text.clone().into())), 0, text.len()),
            Value::Array(items) => items.iter().for_each(|item| _ = self.write(to, item)),
            Value::Slice(items) => {
                let mut section = Section::new(Home::Fixed, Vec::new());
                items.iter().for_each(|item| _ = self.write(&mut section, item));
                to.push_slice(self.add(section), 0, items.len());
            }
            Value::Part(blob, range) => to.push_slice(self.blob(blob), range.start * blob.element.1, range.len()),
            Value::Record(kind, fields) => {
                offsets.extend(fields.iter().map(|(name, field)| (name, self.write(to, field) - start)));
                checked = Some(*kind);
            }
            Value::Private { kind, fields, .. } => {
                fields.iter().for_each(|field| _ = self.write(to, field));
                checked = Some(*kind);
            }
            Value::Variant(Enum { kind, variants, size }, name, fields) => {
                to.bytes.push(variants.iter().position(|other| other == name).expect("the variant is listed") as u8);
                fields.iter().for_each(|(_, field)| _ = self.write(to, field));
                assert!(to.bytes.len() <= start + size, "`{kind}::{name}` is longer than its enum");
                to.bytes.resize(start + size, 0);
                checked = Some(*kind);
            }
        }
        to.align(align);
        if let Some(kind) = checked {
            self.checks.entry(kind).or_insert_with(|| {
                let field = |(name, at)| format!(" && ::core::mem::offset_of!(__formats::{kind}, {name}) == {at}");
                let (size, fields) = (to.bytes.len() - start, String::from_iter(offsets.into_iter().map(field)));
                format!("assert!(size_of::<__formats::{kind}>() == {size}{fields}, {MISMATCH:?});\n")
            });
        }
        start
    }

    fn blob(&mut self, blob: &Rc<Blob>) -> usize {
        if let Some(&(_, index)) = self.blobs.get(&Rc::as_ptr(blob)) {
            return index;
        }
        let index = self.add(Section::new(blob.home, blob.bytes.clone()));
        self.blobs.insert(Rc::as_ptr(blob), (blob.clone(), index));
        index
    }
}

const MISMATCH: &str = "the packer lays this type out in another way than this copy of mega-formats";
