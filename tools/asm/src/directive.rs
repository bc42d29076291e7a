//! The directives for sections, symbols and data.

use mega_isa::{Size, SymbolKind};

use crate::assembler::Assembler;
use crate::error::{Outcome, excerpt};
use crate::scope::is_local;
use crate::source::Statement;
use crate::token::{Token, split_commas, tokenize};

/// The most that an ordinary cartridge holds.
const MAX_ALIGN: i64 = 4 << 20;

/// Every symbol is visible to the whole program and is measured by the linker, and there is no debug information.
const IGNORED: [&str; 11] = [
    ".globl",
    ".global",
    ".extern",
    ".local",
    ".hidden",
    ".protected",
    ".internal",
    ".size",
    ".file",
    ".loc",
    ".ident",
];

/// Whether `word` is a directive. Motorola's are also written without the dot.
pub(crate) fn is_directive(word: &str) -> bool {
    word.starts_with('.') || matches!(word.split('.').next(), Some("dc" | "ds" | "dcb"))
}

/// The low `size` bytes of `value`, if it fits them as a signed or unsigned number or as the complement of one.
pub(crate) fn to_bytes(value: i64, size: usize) -> Outcome<Vec<u8>> {
    if size < 8 && value.unsigned_abs() >> (8 * size) != 0 {
        return Err(format!("{value} does not fit in {} bits", 8 * size));
    }
    Ok(value.to_be_bytes()[8 - size..].to_vec())
}

impl Assembler<'_> {
    pub(crate) fn directive(&mut self, word: &str, rest: &str, statement: &Statement) -> Outcome {
        match word {
            _ if IGNORED.contains(&word) || word.starts_with(".cfi_") => return Ok(()),
            ".section" | ".pushsection" => return self.section(rest, word == ".pushsection"),
            ".type" => return self.symbol_type(rest),
            _ => {}
        }
        let tokens = tokenize(rest)?;
        let name = word.strip_prefix('.').unwrap_or(word);
        let (name, unit) = match name.split_once('.') {
            None => (name, Size::Word),
            Some((name @ ("dc" | "ds" | "dcb"), "b")) => (name, Size::Byte),
            Some((name @ ("dc" | "ds" | "dcb"), "w")) => (name, Size::Word),
            Some((name @ ("dc" | "ds" | "dcb"), "l")) => (name, Size::Long),
            Some(_) => return Err(unknown(word)),
        };
        let arguments = split_commas(&tokens);
        let within = |least: usize, most: usize| match arguments.len() {
            count if (least..=most).contains(&count) => Ok(()),
            count if least == most => Err(format!("`{word}` takes {least} arguments, not {count}")),
            count => Err(format!("`{word}` takes {least} to {most} arguments, not {count}")),
        };
        match name {
            "text" | "data" | "bss" => within(0, 0).and_then(|()| self.output.switch_to(word, false, false)),
            "popsection" => within(0, 0).and_then(|()| self.output.pop_section()),
            "set" | "equ" => within(2, 2).and_then(|()| self.set(arguments[0], arguments[1], statement)),
            "weak" => arguments.iter().try_for_each(|name| self.weak(name)),
            "byte" => self.data(Size::Byte, &arguments, statement),
            "word" | "short" | "hword" | "2byte" => self.data(Size::Word, &arguments, statement),
            "long" | "int" | "4byte" => self.data(Size::Long, &arguments, statement),
            "dc" => self.data(unit, &arguments, statement),
            "quad" | "8byte" => arguments.iter().try_for_each(|value| self.fill(1, 8, Some(value))),
            "ascii" => arguments.iter().try_for_each(|text| self.string(text, &[])),
            "asciz" | "string" => arguments.iter().try_for_each(|text| self.string(text, &[0])),
            "space" | "skip" | "zero" | "ds" | "dcb" => {
                within(1, 2)?;
                let (count, size) = (self.count(arguments[0])?, if name.starts_with('d') { unit.bytes() } else { 1 });
                // To Motorola, reserving no words is the way to align.
                if size > 1 && count == 0 {
                    self.output.align(2, None)?;
                }
                self.fill(count, size.into(), arguments.get(1).copied())
            }
            "fill" => {
                within(1, 3)?;
                let count = self.count(arguments[0])?;
                match arguments.get(1).map_or(Ok(1), |size| self.count(size))? {
                    size @ 0..=4 => self.fill(count, size, arguments.get(2).copied()),
                    size => Err(format!("the size is {size}, but can be at most 4")),
                }
            }
            "even" => within(0, 0).and_then(|()| self.output.align(2, None)),
            "align" | "balign" | "p2align" => within(1, 2).and_then(|()| self.align(name == "p2align", &arguments)),
            "error" | "err" => Err(match &tokens[..] {
                [Token::Quoted(message)] => excerpt(&String::from_utf8_lossy(message)),
                _ => "the text asks for an error here".into(),
            }),
            _ => Err(unknown(word)),
        }
    }

    /// `name [, "flags" [, ...]]`. The name decides the placement; only the flag `R`, for retain, has an effect.
    fn section(&mut self, arguments: &str, push: bool) -> Outcome {
        let (name, rest) = match arguments.strip_prefix('"') {
            Some(quoted) => quoted.split_once('"').ok_or("this name has no closing `\"`")?,
            None => arguments.split_at(arguments.find([',', ' ']).unwrap_or(arguments.len())),
        };
        let rest = rest.trim_start();
        if name.is_empty() || !(rest.is_empty() || rest.starts_with(',')) {
            return Err("expected a section's name, and then perhaps a comma and its flags".into());
        }
        let keep = rest.split('"').nth(1).is_some_and(|flags| flags.contains('R'));
        self.output.switch_to(name, keep, push)
    }

    fn symbol_type(&mut self, arguments: &str) -> Outcome {
        let (name, kind) =
            arguments.rsplit_once(',').ok_or("expected a symbol, a comma and `@function` or `@object`")?;
        let kind = match kind.trim_matches([' ', '@', '%', '"']) {
            "function" | "STT_FUNC" => SymbolKind::Function,
            "object" | "STT_OBJECT" => SymbolKind::Object,
            "notype" | "STT_NOTYPE" => SymbolKind::Label,
            other => return Err(format!("`{}` is no type; write `@function` or `@object`", excerpt(other))),
        };
        let symbol = self.scope.symbol(one_name(&tokenize(name)?)?);
        self.scope.symbols.set_kind(symbol, kind);
        Ok(())
    }

    pub(crate) fn set(&mut self, name: &[Token<'_>], value: &[Token<'_>], statement: &Statement) -> Outcome {
        let value = self.expression(value)?;
        self.scope.set(one_name(name)?, value, statement)
    }

    fn weak(&mut self, name: &[Token<'_>]) -> Outcome {
        let name = one_name(name)?;
        if self.output.is_inline || is_local(name) {
            return Err("only a global symbol in `global_asm!` can be weak".into());
        }
        self.scope.weak.insert(name.to_owned());
        Ok(())
    }

    fn data(&mut self, size: Size, values: &[&[Token<'_>]], statement: &Statement) -> Outcome {
        for &tokens in values {
            if let ([Token::Quoted(text)], Size::Byte) = (tokens, size) {
                self.output.bytes(text, 1)?;
                continue;
            }
            let value = self.expression(tokens)?;
            match value.as_number() {
                Some(number) => self.output.bytes(&to_bytes(number, size.bytes() as usize)?, 1)?,
                None => self.output.value(size, value.to_expr()?, statement)?,
            }
        }
        Ok(())
    }

    fn string(&mut self, parts: &[Token<'_>], end: &[u8]) -> Outcome {
        for part in parts {
            let Token::Quoted(text) = part else { return Err(format!("expected a string, found {}", part.describe())) };
            self.output.bytes(text, 1)?;
        }
        self.output.bytes(end, 1)
    }

    fn fill(&mut self, count: i64, size: i64, value: Option<&[Token<'_>]>) -> Outcome {
        let value = value.map_or(Ok(0), |value| self.constant(value))?;
        self.output.bytes(&to_bytes(value, size as usize)?, count)
    }

    fn align(&mut self, is_power: bool, arguments: &[&[Token<'_>]]) -> Outcome {
        let given = self.count(arguments[0])?;
        let align = if is_power { 1 << given.min(62) } else { given.max(1) };
        if align > MAX_ALIGN || align.count_ones() != 1 {
            return Err(format!("an alignment is a power of two, up to {} MiB", MAX_ALIGN >> 20));
        }
        let fill = arguments.get(1).map(|fill| to_bytes(self.constant(fill)?, 1)).transpose()?;
        self.output.align(align as u32, fill.map(|bytes| bytes[0]))
    }
}

pub(crate) fn one_name<'t>(tokens: &'t [Token<'_>]) -> Outcome<&'t str> {
    match tokens {
        [name] => name.symbol_name(),
        [Token::Name(_), Token::Suffix(_)] => Err("a name that ends like a size goes in double quotes".into()),
        _ => Err("expected the name of one symbol".into()),
    }
}

fn unknown(word: &str) -> String {
    let advice = match word {
        ".include" => "; use `include_str!`",
        ".incbin" => "; use a `static` with `include_bytes!`, and name it with `sym`",
        ".comm" | ".lcomm" => "; use a label and `.space` in `.bss`",
        ".org" => "; the linker script places sections",
        ".endm" | ".endr" => " here: nothing has opened it",
        _ => "",
    };
    format!("the directive `{}` is not supported{advice}", excerpt(word))
}
