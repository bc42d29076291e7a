//! Cuts text into statements, and drops its comments.

use std::rc::Rc;

use crate::error::{Error, excerpt};
use crate::token::{is_name_char, quoted_length};

/// A label with its colon, an instruction or a directive.
#[derive(Clone)]
pub(crate) struct Statement {
    pub(crate) line: usize,
    pub(crate) text: Rc<str>,
}

impl Statement {
    pub(crate) fn error(&self, message: impl Into<String>) -> Error {
        Error { line: self.line, statement: excerpt(&self.text), message: message.into() }
    }

    /// The first word in lower case, and the rest.
    pub(crate) fn split(&self) -> (String, &str) {
        let (word, rest) = self.text.split_at(name_length(&self.text));
        (word.to_ascii_lowercase(), rest.trim_start())
    }

    /// The text before the colon, if this is a label.
    pub(crate) fn label(&self) -> Option<&str> {
        self.text.strip_suffix(':').filter(|name| is_label(name))
    }
}

fn name_length(text: &str) -> usize {
    text.find(|c| !is_name_char(c)).unwrap_or(text.len())
}

fn is_label(text: &str) -> bool {
    !text.is_empty() && (name_length(text) == text.len() || text.starts_with('"') && quoted_length(text) == text.len())
}

/// Appends the statements of `text`, whose first line is number `line`.
pub(crate) fn split(text: &str, mut line: usize, statements: &mut Vec<Statement>) -> Result<(), Error> {
    let mut current = String::new();
    let mut first_line = line;
    let mut brackets = 0usize;
    let mut may_be_label = true;
    let mut rest = text;
    loop {
        let next = rest.chars().next();
        let to_line_end = || rest.find(['\n', '\r']).unwrap_or(rest.len());
        let fail = |message| Statement { line, text: rest[..to_line_end()].into() }.error(message);
        let mut taken = next.map_or(0, char::len_utf8);
        let mut ends = false;
        if current.is_empty() {
            first_line = line;
        }
        match next {
            None | Some(';') => ends = true,
            Some('\n' | '\r') => {
                ends = true;
                line += usize::from(!rest.starts_with("\r\n"));
            }
            Some('/') if rest.starts_with("/*") => {
                taken = 4 + rest[2..].find("*/").ok_or_else(|| fail("this comment has no closing `*/`"))?;
                line += rest[..taken].matches('\n').count();
                current.extend((!current.is_empty()).then_some(' '));
            }
            Some('/') if rest.starts_with("//") => taken = to_line_end(),
            Some('#' | '*') if current.is_empty() => taken = to_line_end(),
            Some('|') if rest.starts_with("||") && !current.is_empty() => {
                taken = 2;
                current += "||";
            }
            Some('|') if brackets == 0 => {
                let is_operand_edge = |c: char| is_name_char(c) || "()".contains(c);
                if current.ends_with(is_operand_edge) && rest[1..].starts_with(is_operand_edge) {
                    return Err(fail("`|` starts a comment; put a space before it, or write a bitwise or as `(a|b)`"));
                }
                taken = to_line_end();
            }
            Some('"' | '\'') => {
                taken = quoted_length(rest);
                current += &rest[..taken];
            }
            // A byte-order mark opens each included file, so it can turn up on any line.
            Some(c) if c.is_whitespace() || c == '\u{feff}' => current.extend((!current.is_empty()).then_some(' ')),
            Some(c) => {
                match c {
                    '(' => brackets += 1,
                    ')' => brackets = brackets.saturating_sub(1),
                    ':' => ends = std::mem::take(&mut may_be_label) && is_label(&current),
                    _ => {}
                }
                current.push(c);
            }
        }
        if ends {
            if !current.is_empty() {
                statements.push(Statement { line: first_line, text: current.trim_end().into() });
            }
            (brackets, may_be_label) = (0, true);
            current.clear();
        }
        if next.is_none() {
            return Ok(());
        }
        rest = &rest[taken..];
    }
}
