//! Whole programs as text.

use std::fmt::{self, Formatter, from_fn};

use crate::{Item, Program, Section, Size, Symbols};

impl Program {
    /// The program as assembly text, with each instruction's cycles in a comment.
    pub fn listing(&self) -> String {
        let symbols = &self.symbols;
        let listing = from_fn(|f| {
            for (symbol, _) in &self.fallbacks {
                writeln!(f, "    .weak {}", symbols.display(*symbol))?;
            }
            for (symbol, value) in self.equates.iter().chain(&self.fallbacks) {
                writeln!(f, "    .set {}, {}", symbols.display(*symbol), value.display(symbols))?;
            }
            self.sections.iter().try_for_each(|section| write!(f, "\n{}", section.display(symbols)))
        });
        listing.to_string()
    }
}

impl Section {
    /// The section as assembly text.
    pub fn display(&self, symbols: &Symbols) -> impl fmt::Display {
        from_fn(move |f| {
            let name = self.name.replace('\\', "\\\\").replace('"', "\\\"");
            writeln!(f, "    .section \"{name}\"{}", if self.keep { ", \"R\"" } else { "" })?;
            if self.align > 1 {
                writeln!(f, "    .balign {}", self.align)?;
            }
            self.items.iter().try_for_each(|item| write_item(f, item, symbols))
        })
    }
}

fn write_item(f: &mut Formatter<'_>, item: &Item, symbols: &Symbols) -> fmt::Result {
    match item {
        Item::Label(symbol) => writeln!(f, "{}:", symbols.display(*symbol)),
        Item::Instruction(instruction) => {
            writeln!(f, "    {:<47} | {}", instruction.display(symbols).to_string(), instruction.cycles())
        }
        Item::Bytes(bytes) => bytes.chunks(16).try_for_each(|row| {
            write!(f, "    .byte {:#04x}", row[0])?;
            row[1..].iter().try_for_each(|byte| write!(f, ",{byte:#04x}"))?;
            writeln!(f)
        }),
        Item::Zeros(count) => writeln!(f, "    .space {count}"),
        Item::Value(size, value) => {
            let directive = match size {
                Size::Byte => "byte",
                Size::Word => "word",
                Size::Long => "long",
            };
            writeln!(f, "    .{directive} {}", value.display(symbols))
        }
        Item::Align(align) => writeln!(f, "    .balign {align}"),
    }
}
