//! Cuts the arguments of a statement into tokens.

use mega_isa::{Operand, Reg, Size};

use crate::error::{Outcome, excerpt};

/// Each comes before any that is a prefix of it.
const PUNCTUATION: [&str; 28] = [
    "<<", ">>", "<=", ">=", "==", "!=", "<>", "&&", "||", "(", ")", ",", "#", "+", "-", "*", "/", "%", "&", "|", "^",
    "~", "!", "<", ">", "=", "@", ":",
];

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Token<'a> {
    Number(i64),
    Name(&'a str),
    /// A string, or the name of a symbol.
    Quoted(Vec<u8>),
    /// `1f` or `1b`.
    Numeric {
        label: u64,
        forward: bool,
    },
    /// A data or address register, `sr`, `ccr` or `usp`.
    Register(Operand),
    Pc,
    /// `.w` or `.l`.
    Suffix(Size),
    Punct(&'static str),
}

impl Token<'_> {
    pub(crate) fn describe(&self) -> String {
        match self {
            Self::Number(value) => format!("the number {value}"),
            Self::Name(name) => format!("`{}`", excerpt(name)),
            Self::Quoted(_) => "a string".into(),
            Self::Numeric { .. } => "a numeric label".into(),
            Self::Register(_) | Self::Pc => "a register (a symbol of that name goes in double quotes)".into(),
            Self::Suffix(size) => format!("`.{size}`"),
            Self::Punct(text) => format!("`{text}`"),
        }
    }

    /// The name of a symbol, plain or quoted.
    pub(crate) fn symbol_name(&self) -> Outcome<&str> {
        match self {
            Self::Name(name) if *name != "." => Ok(name),
            Self::Quoted(bytes) => str::from_utf8(bytes).map_err(|_| "a symbol's name must be UTF-8".into()),
            _ => Err(format!("expected the name of a symbol, found {}", self.describe())),
        }
    }
}

pub(crate) fn is_name_char(c: char) -> bool {
    c.is_alphanumeric() || "_.$".contains(c)
}

/// The length of the string or character that opens `text`. One that is not closed ends with its line.
pub(crate) fn quoted_length(text: &str) -> usize {
    let is_string = text.starts_with('"');
    let mut escaped = false;
    for (index, c) in text.char_indices().skip(1) {
        let end = index + c.len_utf8();
        match c {
            '\n' | '\r' => return index,
            '\\' if !escaped => escaped = true,
            // A character's closing quote is optional.
            _ if !is_string => return end + usize::from(text[end..].starts_with('\'')),
            '"' if !escaped => return end,
            _ => escaped = false,
        }
    }
    text.len()
}

pub(crate) fn tokenize(text: &str) -> Outcome<Vec<Token<'_>>> {
    let mut tokens = Vec::new();
    let mut rest = text.trim_start();
    while let Some(first) = rest.chars().next() {
        let word_at =
            |start: usize| &rest[..rest[start..].find(|c| !is_name_char(c)).map_or(rest.len(), |n| n + start)];
        let follows_value =
            !matches!(tokens.last(), None | Some(Token::Punct(_))) || tokens.last() == Some(&Token::Punct(")"));
        let length = if first == '"' || first == '\'' {
            let quoted = &rest[..quoted_length(rest)];
            tokens.push(if first == '"' { Token::Quoted(string(&quoted[1..])?) } else { character(&quoted[1..])? });
            quoted.len()
        } else if is_name_char(first) || first == '%' && !follows_value {
            let text = word_at(usize::from(first == '%'));
            word(text, &mut tokens)?;
            text.len()
        } else if let Some(punct) = PUNCTUATION.into_iter().find(|punct| rest.starts_with(punct)) {
            tokens.push(Token::Punct(punct));
            punct.len()
        } else {
            return Err(match first {
                '[' => "memory-indirect addressing needs a 68020".into(),
                '{' => "bit fields need a 68020".into(),
                '\\' => "`\\` names a parameter, but no enclosing `.macro` or `.irp` has that one".into(),
                _ => format!("unexpected character {first:?}"),
            });
        };
        rest = rest[length..].trim_start();
    }
    Ok(tokens)
}

fn word<'a>(text: &'a str, tokens: &mut Vec<Token<'a>>) -> Outcome {
    let (text, suffix) = match text.rsplit_once('.') {
        Some((before, "w" | "W")) => (before, Some(Size::Word)),
        Some((before, "l" | "L")) => (before, Some(Size::Long)),
        _ => (text, None),
    };
    if let Some(register) = register(text.strip_prefix('%').unwrap_or(text)) {
        tokens.push(register);
    } else if text.starts_with(|c: char| c.is_ascii_digit() || "$%".contains(c)) {
        tokens.push(number(text)?);
    } else if !text.is_empty() {
        tokens.push(Token::Name(text));
    }
    tokens.extend(suffix.map(Token::Suffix));
    Ok(())
}

fn register(name: &str) -> Option<Token<'static>> {
    if name.len() > 3 {
        return None;
    }
    Some(Token::Register(match name.to_ascii_lowercase().as_bytes() {
        [b'd', n @ b'0'..=b'7'] => Operand::Reg(Reg::d((n - b'0').into())),
        [b'a', n @ b'0'..=b'7'] => Operand::Reg(Reg::a((n - b'0').into())),
        b"sp" => Operand::Reg(Reg::SP),
        b"fp" => Operand::Reg(Reg::a(6)),
        b"sr" => Operand::Sr,
        b"ccr" => Operand::Ccr,
        b"usp" => Operand::Usp,
        b"pc" => return Some(Token::Pc),
        _ => return None,
    }))
}

fn number(text: &str) -> Outcome<Token<'static>> {
    if let Some(label) = text.strip_suffix(['f', 'b']).and_then(|digits| digits.parse().ok()) {
        return Ok(Token::Numeric { label, forward: text.ends_with('f') });
    }
    let prefixes = [("0x", 16), ("0X", 16), ("$", 16), ("0b", 2), ("0B", 2), ("%", 2)];
    let prefixed = prefixes.into_iter().find_map(|(prefix, radix)| Some((text.strip_prefix(prefix)?, radix)));
    let (digits, radix) = prefixed.unwrap_or((text, if text.starts_with('0') { 8 } else { 10 }));
    match u64::from_str_radix(digits, radix) {
        Ok(value) => Ok(Token::Number(value as i64)),
        Err(_) if text.starts_with('%') => Err(format!("`{}` is no register of the 68000", excerpt(text))),
        Err(_) => Err(format!("`{}` is no number of up to 64 bits in base {radix}", excerpt(text))),
    }
}

/// Reads what follows an opening `'`.
fn character(text: &str) -> Outcome<Token<'static>> {
    let inside = text.strip_suffix('\'').filter(|inside| !matches!(*inside, "" | "\\")).unwrap_or(text);
    match string(&format!("{}\"", if inside == "\"" { "\\\"" } else { inside })).as_deref() {
        Ok([byte]) => Ok(Token::Number((*byte).into())),
        _ => Err("single quotes take one ASCII character; strings go in double quotes".into()),
    }
}

/// Reads what follows an opening `"`.
fn string(text: &str) -> Outcome<Vec<u8>> {
    let mut bytes = Vec::new();
    let mut rest = text.as_bytes();
    loop {
        let (byte, length) = match rest {
            [] | [b'\\'] => return Err("this string has no closing `\"`".into()),
            [b'"', ..] => return Ok(bytes),
            [b'\\', b'0'..=b'7', ..] => escaped_number(rest, 1, 8, 3)?,
            [b'\\', b'x', ..] => escaped_number(rest, 2, 16, 2)?,
            [b'\\', escape, ..] => match b"ntrbf\\\"'".iter().position(|known| known == escape) {
                Some(index) => (b"\n\t\r\x08\x0c\\\"'"[index], 2),
                None => return Err(format!("unknown escape `\\{}`", escape.escape_ascii())),
            },
            [byte, ..] => (*byte, 1),
        };
        bytes.push(byte);
        rest = &rest[length..];
    }
}

/// The byte given by up to `most` digits from `start` on, and the length of the whole escape.
fn escaped_number(text: &[u8], start: usize, radix: u32, most: usize) -> Outcome<(u8, usize)> {
    let digits = text[start..].iter().take(most).map_while(|&digit| char::from(digit).to_digit(radix));
    match digits.fold((0, 0), |(value, count), digit| (value * radix + digit, count + 1)) {
        (value @ 0..=0xFF, count @ 1..) => Ok((value as u8, start + count)),
        _ => Err("this escape is no byte".into()),
    }
}

/// The parts of `tokens` between the commas that stand outside brackets.
pub(crate) fn split_commas<'t, 'a>(tokens: &'t [Token<'a>]) -> Vec<&'t [Token<'a>]> {
    let mut depth = 0isize;
    let parts = tokens.split(|token| {
        depth += nesting(token);
        depth == 0 && *token == Token::Punct(",")
    });
    if tokens.is_empty() { Vec::new() } else { parts.collect() }
}

/// How the token changes the depth of brackets.
pub(crate) fn nesting(token: &Token<'_>) -> isize {
    match token {
        Token::Punct("(") => 1,
        Token::Punct(")") => -1,
        _ => 0,
    }
}
