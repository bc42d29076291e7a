//! Reads a script's commands.

use super::cursor::Cursor;
use super::expr::{is_keyword, read_region};
use super::{Action, Expr, Output, Pattern, Region, Rule, Scope, Script, SectionProperty, Statement};
use crate::error::{Error, Result};

const MAX_BYTES: usize = 64 * 1024;

/// Where a statement stands.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Level {
    Top,
    Sections,
    Output,
}

impl Script {
    pub(crate) fn parse(text: &str) -> Result<Self> {
        if text.len() > MAX_BYTES {
            return Err(Error::new(format!("the linker script has {} bytes; the limit is {MAX_BYTES}", text.len())));
        }
        let mut parser = Parser { cursor: Cursor::new(text), script: Self::default() };
        while !parser.cursor.rest().is_empty() {
            parser.statement(Level::Top)?;
        }
        parser.script.check_section_names()?;
        Ok(parser.script)
    }

    fn check_section_names(&self) -> Result<()> {
        for statement in &self.statements {
            let mut unknown = None;
            for expr in self.exprs(&statement.action) {
                expr.walk(&mut |expr| match expr {
                    Expr::Section(_, name) if self.output_named(name).is_none() => unknown = Some(name),
                    _ => {}
                });
            }
            if let Some(name) = unknown {
                return Err(Error::in_script(statement.line, format_args!("there is no output section `{name}`")));
            }
        }
        Ok(())
    }

    pub(crate) fn output_named(&self, name: &str) -> Option<usize> {
        self.outputs.iter().position(|output| output.name == name)
    }
}

struct Parser<'a> {
    cursor: Cursor<'a>,
    script: Script,
}

impl Parser<'_> {
    fn statement(&mut self, level: Level) -> Result<()> {
        let line = self.cursor.line();
        if self.cursor.eat(";") {
            return Ok(());
        }
        if level == Level::Sections && self.cursor.eat("/DISCARD/") {
            self.cursor.expect(":")?;
            return self.block(|parser| if parser.cursor.eat(";") { Ok(()) } else { parser.rule(None) });
        }
        if level == Level::Output && (self.cursor.rest().starts_with('*') || self.cursor.peek_word() == "KEEP") {
            self.push(line, Action::Place(self.script.rules.len()));
            return self.rule(Some(self.script.outputs.len() - 1));
        }
        let name = self.cursor.name(if level == Level::Top { "a command" } else { "a statement or `}`" })?;
        match (name, level) {
            _ if ["=", "+=", "-="].iter().any(|operator| self.cursor.rest().starts_with(operator)) => {
                self.assignment(line, name, level, false)?;
                self.cursor.expect(";")
            }
            ("MEMORY", Level::Top) => self.block(Self::region),
            ("SECTIONS", Level::Top) => self.block(|parser| parser.statement(Level::Sections)),
            ("ENTRY", _) => {
                let entry = self.cursor.bracketed(|cursor| cursor.name("a symbol"))?;
                self.script.entry = Some((entry.to_owned(), line));
                Ok(())
            }
            ("PROVIDE", _) => {
                self.cursor.expect("(")?;
                let name = self.cursor.name("a symbol")?;
                self.assignment(line, name, level, true)?;
                self.cursor.expect(")")
            }
            ("ASSERT", _) => {
                self.cursor.expect("(")?;
                let condition = self.expr()?;
                self.cursor.expect(",")?;
                let message = self.cursor.string()?.split_whitespace().collect::<Vec<_>>().join(" ");
                self.push(line, Action::Assert { condition, message });
                self.cursor.expect(")")
            }
            (_, Level::Sections) if !is_keyword(name) || self.cursor.rest().starts_with(':') => self.output(line, name),
            _ => {
                let here = match level {
                    Level::Top => "MEMORY, SECTIONS",
                    Level::Sections => "output sections, /DISCARD/",
                    Level::Output => "`*(...)`, KEEP",
                };
                let supported = format!("{here}, assignments, PROVIDE, ASSERT and ENTRY");
                Err(Error::in_script(
                    line,
                    format_args!("`{name}` is not supported; here this linker takes {supported}"),
                ))
            }
        }
    }

    fn block(&mut self, mut entry: impl FnMut(&mut Self) -> Result<()>) -> Result<()> {
        self.cursor.expect("{")?;
        while !self.cursor.eat("}") {
            entry(self)?;
        }
        Ok(())
    }

    fn assignment(&mut self, line: usize, name: &str, level: Level, provide: bool) -> Result<()> {
        let operator = ["+", "-"].into_iter().find(|operator| !provide && self.cursor.eat(operator));
        self.cursor.expect("=")?;
        let mut value = self.expr()?;
        if let Some(operator) = operator {
            let old = if name == "." { Expr::Dot } else { Expr::Symbol(name.to_owned()) };
            value = Expr::binary(operator, old, value);
        }
        // `ld` silently adds the section's address to a plain number here.
        if level == Level::Output && !value.is_address() {
            let fix = "write `. + n` or `symbol + n` for a place, or `ABSOLUTE(n)` for the number itself";
            return Err(Error::in_script(line, format_args!("inside an output section a number is ambiguous; {fix}")));
        }
        let action = match name {
            "." if provide || level == Level::Top => {
                return Err(Error::in_script(line, "`.` can only be set inside SECTIONS, and not by PROVIDE"));
            }
            "." => Action::Move(value),
            _ => Action::Assign { name: name.to_owned(), value, provide },
        };
        self.push(line, action);
        Ok(())
    }

    /// `NAME (attributes) : ORIGIN = x, LENGTH = y`.
    fn region(&mut self) -> Result<()> {
        let line = self.cursor.line();
        let name = self.cursor.name("a region's name or `}`")?.to_owned();
        if self.cursor.rest().starts_with('(') {
            // Attributes only choose a region for sections that name none, and here all must name one.
            self.cursor
                .bracketed(|cursor| Ok(cursor.advance(cursor.peek_while(|c| "rwxailRWXAIL!".contains(c)).len())))?;
        }
        self.cursor.expect(":")?;
        let origin = self.constant(["ORIGIN", "org", "o"])?;
        let length = self.constant(["LENGTH", "len", "l"])?;
        if origin < 0 || length < 0 || origin.saturating_add(length) > 1 << 32 {
            return Err(Error::in_script(line, format_args!("the region `{name}` does not lie within 32 bits")));
        }
        for other in &self.script.regions {
            if other.name == name {
                return Err(Error::in_script(line, format_args!("the region `{name}` is defined twice")));
            }
            if origin < other.origin + other.length && other.origin < origin + length {
                return Err(Error::in_script(line, format_args!("the regions `{}` and `{name}` overlap", other.name)));
            }
        }
        self.script.regions.push(Region { name, origin, length });
        Ok(())
    }

    fn constant(&mut self, spellings: [&str; 3]) -> Result<i64> {
        let line = self.cursor.line();
        if !spellings.iter().any(|word| self.cursor.eat_word(word)) {
            return Err(self.cursor.expected(format_args!("`{}`", spellings[0])));
        }
        self.cursor.expect("=")?;
        let value = self.expr()?.evaluate(&Constants).map_err(|message| Error::in_script(line, message))?;
        self.cursor.eat(",");
        Ok(value)
    }

    /// `name [address] [(NOLOAD)] : [ALIGN(n)] { ... } > REGION [AT> REGION]`.
    fn output(&mut self, line: usize, name: &str) -> Result<()> {
        if self.script.output_named(name).is_some() {
            return Err(Error::in_script(line, format_args!("the output section `{name}` is defined twice")));
        }
        let mut output = Output { name: name.to_owned(), no_load: self.no_load()?, ..Output::default() };
        if !output.no_load && !self.cursor.rest().starts_with(':') {
            output.address = Some(self.expr()?);
            output.no_load = self.no_load()?;
        }
        self.cursor.expect(":")?;
        if self.cursor.eat_word("ALIGN") {
            output.align = Some(self.cursor.bracketed(|cursor| Expr::read(cursor, &self.script.regions))?);
        }
        if is_keyword(self.cursor.peek_word()) {
            return Err(self.cursor.unsupported(self.cursor.peek_word(), "ALIGN, and `AT> REGION` after the `}`"));
        }

        let index = self.script.outputs.len();
        self.script.outputs.push(output);
        self.push(line, Action::Open(index));
        self.block(|parser| parser.statement(Level::Output))?;
        self.push(line, Action::Close(index));

        if !self.cursor.eat(">") {
            return Err(Error::in_script(line, format_args!("`{name}` needs `> REGION` after its `}}`")));
        }
        self.script.outputs[index].region = read_region(&mut self.cursor, &self.script.regions)?;
        if self.cursor.eat_word("AT") {
            self.cursor.expect(">")?;
            self.script.outputs[index].load_region = Some(read_region(&mut self.cursor, &self.script.regions)?);
        }
        if self.cursor.rest().starts_with(['=', ':']) {
            return Err(self.cursor.error("fill values and program headers are not supported"));
        }
        Ok(())
    }

    /// Reads an output section's type, if one comes next.
    fn no_load(&mut self) -> Result<bool> {
        let inside = self.cursor.rest().strip_prefix('(').map_or("", |rest| Cursor::new(rest).peek_word());
        match inside {
            "NOLOAD" => self.cursor.bracketed(|cursor| Ok(cursor.eat(inside))),
            "COPY" | "DSECT" | "INFO" | "OVERLAY" | "READONLY" | "TYPE" => {
                Err(self.cursor.unsupported(inside, "NOLOAD"))
            }
            _ => Ok(false),
        }
    }

    /// `*(patterns)`, perhaps inside `KEEP(...)`.
    fn rule(&mut self, output: Option<usize>) -> Result<()> {
        let keep = self.cursor.eat_word("KEEP");
        let patterns = if keep { self.cursor.bracketed(patterns)? } else { patterns(&mut self.cursor)? };
        self.script.rules.push(Rule { patterns, keep, output });
        Ok(())
    }

    fn expr(&mut self) -> Result<Expr> {
        Expr::read(&mut self.cursor, &self.script.regions)
    }

    fn push(&mut self, line: usize, action: Action) {
        self.script.statements.push(Statement { line, action });
    }
}

fn patterns(cursor: &mut Cursor<'_>) -> Result<Vec<Pattern>> {
    if !cursor.eat("*") || !cursor.eat("(") {
        return Err(cursor.expected("`*(`, since a program has no separate object files"));
    }
    let mut patterns = Vec::new();
    while patterns.is_empty() || !cursor.eat(")") {
        let pattern = cursor.peek_while(|c| c.is_alphanumeric() || "_.$*?-".contains(c));
        if pattern.is_empty() {
            return Err(cursor.expected("a section's name, with `*` and `?` as wildcards"));
        }
        cursor.advance(pattern.len());
        if cursor.rest().starts_with('(') {
            return Err(cursor.unsupported(pattern, "section names, with `*` and `?` as wildcards"));
        }
        patterns.push(Pattern(pattern.to_owned()));
        cursor.eat(",");
    }
    Ok(patterns)
}

/// The scope of MEMORY, where nothing has been placed yet.
struct Constants;

impl Scope for Constants {
    fn dot(&self) -> std::result::Result<i64, String> {
        self.symbol(".")
    }

    fn symbol(&self, name: &str) -> std::result::Result<i64, String> {
        Err(format!("a region's bounds cannot depend on `{name}`; use numbers, ORIGIN and LENGTH"))
    }

    fn section(&self, _: SectionProperty, name: &str) -> std::result::Result<i64, String> {
        self.symbol(name)
    }
}
