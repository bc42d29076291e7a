//! What the linker says when it cannot go on.

use std::fmt;

/// Why a program cannot be linked or a ROM cannot be made or read. Its text gives the place, the cause and the fix.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error(String);

impl Error {
    pub(crate) fn new(message: impl Into<String>) -> Self {
        Self(message.into())
    }

    pub(crate) fn in_script(line: usize, message: impl fmt::Display) -> Self {
        Self(format!("linker script, line {line}: {message}"))
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for Error {}

pub(crate) type Result<T> = std::result::Result<T, Error>;
