//! A value of a type of `mega_formats`, described once and written either as Rust or, by `link`, as bytes.
//!
//! To add linked data, give its type `repr(C)`, build it with [`record!`], and hand it to [`Item::linked`](super::items::Item).

use std::collections::BTreeMap;
use std::fmt::Write;
use std::ops::Range;
use std::rc::Rc;

use mega_files::fingerprint;
use serde::{Deserialize, Serialize};

/// Types are named by their paths within `mega_formats`.
#[derive(Clone)]
pub(super) enum Value {
    Number {
        bytes: usize,
        value: i64,
    },
    Bool(bool),
    Text(String),
    Array(Vec<Value>),
    /// A reference to these items. Equal ones are stored once.
    Slice(Vec<Value>),
    /// A reference to some of a blob's elements.
    Part(Rc<Blob>, Range<usize>),
    /// All the fields of a struct, in the order of their declaration.
    Record(&'static str, Fields),
    /// The same for a struct with private fields, which Rust passes to a function or a macro.
    Private {
        kind: &'static str,
        constructor: &'static str,
        fields: Vec<Value>,
    },
    Variant(Enum, &'static str, Fields),
    /// An `Option<Class>`.
    Class(Option<u16>),
}

/// Those of a tuple struct are named by number.
pub(super) type Fields = Vec<(&'static str, Value)>;

/// An enum with `repr(u8)`.
#[derive(Clone, Copy)]
pub(super) struct Enum {
    pub kind: &'static str,
    /// In the order of their declaration.
    pub variants: &'static [&'static str],
    /// On the console.
    pub size: usize,
}

/// Where the linker may put a section.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Home {
    /// Where the 68000 always sees it.
    Fixed,
    /// In a bank too: the game must get no reference to it.
    Banked,
    /// The same, and the Z80 needs all of it mapped at once.
    Sound,
}

/// An array that is too long to spell out.
pub(super) struct Blob {
    pub home: Home,
    /// The type of its elements, as Rust, and the size of each.
    pub element: (&'static str, usize),
    /// As the console has them, padded to the alignment.
    pub bytes: Vec<u8>,
    /// Whether they are words that a little-endian host must see swapped.
    pub is_words: bool,
}

/// A [`Value::Record`]: `record!("Rect", x: x, y: y)`. Each field is anything that converts to a [`Value`].
macro_rules! record {
    ($kind:literal, $($name:tt: $value:expr),* $(,)?) => {
        $crate::output::value::Value::Record($kind, vec![$((stringify!($name), $value.into())),*])
    };
}

pub(super) use record;

macro_rules! numbers {
    ($($kind:ty),*) => {$(
        impl From<$kind> for Value {
            fn from(value: $kind) -> Value {
                Value::Number { bytes: size_of::<$kind>(), value: value.into() }
            }
        }
    )*};
}

numbers!(u8, u16, i16, u32, i32);

impl From<bool> for Value {
    fn from(value: bool) -> Value {
        Value::Bool(value)
    }
}

impl<T: Into<Value>, const N: usize> From<[T; N]> for Value {
    fn from(items: [T; N]) -> Value {
        Value::Array(items.map(Into::into).into())
    }
}

/// A count or an index that the packer's limits keep within 16 bits.
pub(super) fn word(number: usize) -> Value {
    u16::try_from(number).expect("the limits keep it within a word").into()
}

impl Enum {
    /// A variant with one unnamed field.
    pub fn of(self, variant: &'static str, field: impl Into<Value>) -> Value {
        Value::Variant(self, variant, vec![("0", field.into())])
    }
}

impl Home {
    /// The name of its input sections in the linker script.
    pub fn section(self) -> &'static str {
        match self {
            Home::Fixed => ".rodata.assets",
            Home::Banked => ".rodata.banked",
            Home::Sound => ".rodata.banked.sound",
        }
    }

    /// Even, so that a game can hand any bytes to DMA.
    pub fn align(self) -> usize {
        if self == Home::Sound { mega_formats::sound::BLOCK } else { 2 }
    }
}

impl Blob {
    pub const BYTE: (&str, usize) = ("u8", 1);
    pub const WORD: (&str, usize) = ("u16", 2);
    pub const TILE: (&str, usize) = ("__formats::Tile", 32);

    pub fn new(home: Home, element: (&'static str, usize), bytes: &[u8]) -> Rc<Blob> {
        let mut bytes = bytes.to_vec();
        bytes.resize(bytes.len().next_multiple_of(home.align()), 0);
        Rc::new(Blob { home, element, bytes, is_words: false })
    }
}

impl Value {
    pub fn slice(items: impl IntoIterator<Item: Into<Value>>) -> Value {
        Value::Slice(items.into_iter().map(Into::into).collect())
    }

    /// A reference to all the elements that these bytes make.
    pub fn bytes(home: Home, element: (&'static str, usize), bytes: &[u8]) -> Value {
        Value::Part(Blob::new(home, element, bytes), 0..bytes.len() / element.1)
    }

    /// The same for elements that are words, or arrays or structs of them.
    pub fn words(element: (&'static str, usize), words: &[u16]) -> Value {
        let bytes = Vec::from_iter(words.iter().flat_map(|word| word.to_be_bytes()));
        let count = bytes.len() / element.1;
        Value::Part(Rc::new(Blob { home: Home::Fixed, element, bytes, is_words: true }), 0..count)
    }

    /// As an expression, for a value that refers to no blob.
    pub fn rust(&self) -> String {
        let mut text = String::new();
        self.write_rust(&mut text, &mut Included::default());
        text
    }

    pub fn write_rust(&self, text: &mut String, included: &mut Included) {
        let mut list = |open: &str, items: &mut dyn Iterator<Item = (&str, &Value)>, close: &str| {
            *text += open;
            for (name, item) in items {
                if !name.is_empty() {
                    *text += name;
                    *text += ": ";
                }
                item.write_rust(text, included);
                *text += ", ";
            }
            *text += close;
        };
        fn unnamed(items: &[Value]) -> impl Iterator<Item = (&str, &Value)> {
            items.iter().map(|item| ("", item))
        }
        fn named(fields: &Fields) -> impl Iterator<Item = (&str, &Value)> {
            fields.iter().map(|(name, value)| (*name, value))
        }
        match self {
            Value::Number { value, .. } => _ = write!(text, "{value}"),
            Value::Bool(value) => _ = write!(text, "{value}"),
            Value::Text(value) => _ = write!(text, "\"{}\"", value.escape_default()),
            Value::Array(items) => list("[", &mut unnamed(items), "]"),
            Value::Slice(items) => list("&[", &mut unnamed(items), "]"),
            Value::Part(blob, range) => {
                let name = included.add(blob);
                _ = write!(text, "__formats::__part(&__data::{name}.0, {}, {})", range.start, range.len());
            }
            Value::Record(kind, fields) => list(&format!("__formats::{kind} {{ "), &mut named(fields), "}"),
            Value::Private { constructor, fields, .. } => {
                list(&format!("__formats::{constructor}("), &mut unnamed(fields), ")");
            }
            Value::Variant(Enum { kind, .. }, name, fields) => {
                list(&format!("__formats::{kind}::{name} {{ "), &mut named(fields), "}");
            }
            Value::Class(None) => *text += "None",
            Value::Class(Some(class)) => _ = write!(text, "Some(__formats::Class({class}))"),
        }
    }
}

/// The statics by which a module includes blobs, and the files that they read. Both are named for their contents.
#[derive(Default)]
pub(super) struct Included {
    pub is_big_endian: bool,
    pub statics: BTreeMap<String, String>,
    pub files: BTreeMap<String, Vec<u8>>,
    /// The blob that was added last, and its name. A sheet's frames all refer to one.
    last: Option<(Rc<Blob>, String)>,
}

impl Included {
    pub fn new(is_big_endian: bool) -> Included {
        Included { is_big_endian, ..Included::default() }
    }

    /// Returns its path from the module.
    pub fn file(&mut self, bytes: Vec<u8>) -> String {
        let name = format!("{:016x}", fingerprint(&bytes));
        self.files.insert(name.clone(), bytes);
        format!("{}/{name}", super::DATA_FOLDER)
    }

    /// Returns the name of its static.
    fn add(&mut self, blob: &Rc<Blob>) -> String {
        if let Some((_, name)) = self.last.as_ref().filter(|(last, _)| Rc::ptr_eq(last, blob)) {
            return name.clone();
        }
        let mut bytes = blob.bytes.clone();
        if blob.is_words && !self.is_big_endian {
            bytes.as_chunks_mut::<2>().0.iter_mut().for_each(|word| word.reverse());
        }
        let wrapper = if blob.home == Home::Sound { "sound::Aligned" } else { "__Even" };
        let kind = format!("__formats::{wrapper}<[{}; {}]>", blob.element.0, bytes.len() / blob.element.1);
        let (path, section) = (self.file(bytes), blob.home.section());
        let name = format!("B{:016X}", fingerprint(&(&kind, &path, section)));
        let item = format!("pub static {name}: {kind} = __formats::__include_as!({kind}, {path:?});");
        self.statics.insert(name.clone(), format!("__formats::__static_in!({section:?}, {item});\n"));
        self.last = Some((blob.clone(), name.clone()));
        name
    }
}
