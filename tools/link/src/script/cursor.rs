//! Reads a script word by word. What counts as a word depends on the place, so there is no token stream.

use std::fmt::Display;

use crate::error::{Error, Result};

pub(super) struct Cursor<'a> {
    /// Never starts with white space or a closed comment.
    rest: &'a str,
    line: usize,
}

impl<'a> Cursor<'a> {
    pub(super) fn new(text: &'a str) -> Self {
        let mut cursor = Self { rest: text.trim_start_matches('\u{feff}'), line: 1 };
        cursor.advance(0);
        cursor
    }

    pub(super) fn rest(&self) -> &'a str {
        self.rest
    }

    pub(super) fn line(&self) -> usize {
        self.line
    }

    /// Takes `length` bytes, and skips the blank after them.
    pub(super) fn advance(&mut self, length: usize) -> &'a str {
        let before = self.rest;
        self.rest = before[length..].trim_start();
        while let Some((_, after)) = self.rest.strip_prefix("/*").and_then(|comment| comment.split_once("*/")) {
            self.rest = after.trim_start();
        }
        self.line += before[..before.len() - self.rest.len()].matches('\n').count();
        &before[..length]
    }

    pub(super) fn eat(&mut self, text: &str) -> bool {
        let found = self.rest.starts_with(text);
        if found {
            self.advance(text.len());
        }
        found
    }

    pub(super) fn expect(&mut self, text: &str) -> Result<()> {
        if self.eat(text) { Ok(()) } else { Err(self.expected(format_args!("`{text}`"))) }
    }

    /// The name or number that comes next; empty if something else does.
    pub(super) fn peek_word(&self) -> &'a str {
        self.peek_while(|c| c.is_ascii_alphanumeric() || "_.$".contains(c))
    }

    pub(super) fn peek_while(&self, belongs: impl Fn(char) -> bool) -> &'a str {
        &self.rest[..self.rest.find(|c| !belongs(c)).unwrap_or(self.rest.len())]
    }

    pub(super) fn eat_word(&mut self, word: &str) -> bool {
        self.peek_word() == word && self.eat(word)
    }

    /// A name, plain or in quotes.
    pub(super) fn name(&mut self, what: &str) -> Result<&'a str> {
        match self.peek_word() {
            "" if self.rest.starts_with('"') => self.string(),
            word if word.starts_with(|c: char| !c.is_ascii_digit()) => Ok(self.advance(word.len())),
            _ => Err(self.expected(what)),
        }
    }

    pub(super) fn string(&mut self) -> Result<&'a str> {
        let inside = self.rest.strip_prefix('"').ok_or_else(|| self.expected("text in double quotes"))?;
        let (text, _) = inside.split_once('"').ok_or_else(|| self.error("this text has no closing `\"`"))?;
        self.advance(text.len() + 2);
        Ok(text)
    }

    /// Reads something in brackets.
    pub(super) fn bracketed<T>(&mut self, read: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.expect("(")?;
        let value = read(self)?;
        self.expect(")")?;
        Ok(value)
    }

    pub(super) fn error(&self, message: impl Display) -> Error {
        Error::in_script(self.line, message)
    }

    pub(super) fn expected(&self, what: impl Display) -> Error {
        let found: String = self
            .peek_while(|c| !c.is_whitespace())
            .chars()
            .take(30)
            .map(|c| if c.is_control() { '?' } else { c })
            .collect();
        match found.as_str() {
            "" => self.error(format_args!("expected {what}, but the script ends")),
            _ if found.starts_with("/*") => self.error("this comment has no closing `*/`"),
            _ if found.starts_with("//") || found.starts_with('#') => self.error("comments are written `/* ... */`"),
            _ => self.error(format_args!("expected {what}, found `{found}`")),
        }
    }

    pub(super) fn unsupported(&self, word: &str, supported: &str) -> Error {
        self.error(format_args!("`{word}` is not supported; here this linker takes {supported}"))
    }
}
