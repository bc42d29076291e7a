//! What the assembler says about text that it refuses.

use std::fmt;

/// A mistake in assembly text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    /// The line of the text, counted from 1.
    pub line: usize,
    /// The statement on that line, cut short if it is long.
    pub statement: String,
    /// The cause, and the fix where there is one.
    pub message: String,
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "assembly line {}: {}", self.line, self.message)?;
        if !self.statement.is_empty() {
            write!(f, "\n    {}", self.statement)?;
        }
        Ok(())
    }
}

impl std::error::Error for Error {}

/// The outcome of a step within a statement; whoever knows the statement turns the message into an [`Error`].
pub(crate) type Outcome<T = ()> = Result<T, String>;

/// The start of `text`, short enough for a message.
pub(crate) fn excerpt(text: &str) -> String {
    const LENGTH: usize = 120;
    let mut excerpt: String = text.chars().take(LENGTH).map(|c| if c.is_control() { ' ' } else { c }).collect();
    if text.chars().nth(LENGTH).is_some() {
        excerpt += "...";
    }
    excerpt
}
