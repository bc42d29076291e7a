//! Why a program could not be compiled.

use std::fmt;

/// A construct that cannot be compiled, with the function or static that holds it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    item: Option<String>,
    message: String,
}

pub(crate) type Result<T> = std::result::Result<T, Error>;

impl Error {
    pub(crate) fn new(message: impl Into<String>) -> Self {
        Self { item: None, message: message.into() }
    }

    /// Valid IR that has no 68000 translation here.
    pub(crate) fn unsupported(construct: impl fmt::Display) -> Self {
        Self::new(format!("{construct} is not supported on the 68000; avoid the code that needs it, or report this"))
    }

    /// A broken invariant of the code generator.
    pub(crate) fn internal(what: impl fmt::Display) -> Self {
        Self::new(format!("{what}; this is a bug in cargo-mega, please report it"))
    }

    /// Names the item at fault, unless an inner one is named already.
    pub(crate) fn within(mut self, symbol: &str) -> Self {
        self.item.get_or_insert_with(|| format!("{:#}", rustc_demangle::demangle(symbol)));
        self
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match &self.item {
            Some(item) => write!(f, "cannot compile `{item}`: {}", self.message),
            None => f.write_str(&self.message),
        }
    }
}

impl std::error::Error for Error {}
