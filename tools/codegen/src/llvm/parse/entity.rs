//! The top level of a module: its index, and the functions and statics in it.

use super::Parser;
use super::types::is_type_word;
use crate::error::{Error, Result};
use crate::llvm::types::DATA_LAYOUT;
use crate::llvm::{Body, Definition, Entity, Linkage, Module, NodeId, Signature, Type, Typed, Variable};

enum Line<'a> {
    Entity(String, Linkage),
    Type(String, usize),
    Attributes(&'a str, &'a str),
    Node(NodeId, &'a str),
    Assembly(String),
    Other,
}

impl<'a> Module<'a> {
    /// Finds where everything is, without parsing it.
    pub fn index(text: &'a str) -> Result<Self> {
        let unindexed = Self { text, ..Self::default() };
        let mut module = Self { text, ..Self::default() };
        let mut parser = Parser::at(&unindexed, 0);
        while parser.position < text.len() {
            let start = parser.position;
            match parser.top_level_line()? {
                Line::Entity(name, linkage) => {
                    module.by_name.insert(name.clone(), module.entities.len());
                    module.entities.push(Entity { name, linkage, start });
                }
                Line::Type(name, start) => drop(module.type_starts.insert(name, start)),
                Line::Attributes(key, text) => drop(module.attributes.insert(key, text)),
                Line::Node(id, text) => drop(module.nodes.insert(id, text)),
                Line::Assembly(line) => module.assembly.extend([&line, "\n"]),
                Line::Other => {}
            }
            parser.skip_line();
        }
        Ok(module)
    }

    /// Parses an entity, apart from a function's body. Also gives the globals that it mentions.
    pub fn definition(&self, entity: usize) -> Result<(Definition, Vec<String>)> {
        let entity = &self.entities[entity];
        let mut parser = Parser::at(self, entity.start);
        let definition = if parser.peek() == Some(b'@') { parser.global(entity.linkage) } else { parser.function() };
        Ok((definition.map_err(|error| error.within(&entity.name))?, parser.addressed))
    }

    /// Parses the body of a function that is defined here.
    pub fn body(&self, entity: usize) -> Result<Body> {
        let entity = &self.entities[entity];
        let mut parser = Parser::at(self, entity.start);
        parser
            .function()
            .and_then(|_| {
                let debug = Parser::at(self, entity.start).attached("!dbg");
                let words = Parser::at(self, entity.start).rest_of_line().split(' ');
                let attributes = words.flat_map(|word| self.attributes.get(word).copied().unwrap_or(word).split(' '));
                let [is_noinline, is_cold] = ["noinline", "cold"].map(|name| attributes.clone().any(|it| it == name));
                parser.skip_line();
                Ok(Body { debug, is_noinline, is_cold, ..parser.body()? })
            })
            .map_err(|error| error.within(&entity.name))
    }
}

impl<'a> Parser<'_, 'a> {
    fn top_level_line(&mut self) -> Result<Line<'a>> {
        let line = self.rest_of_line();
        Ok(match line.bytes().next() {
            Some(b'@') => {
                let name = self.name("@")?;
                self.expect("=")?;
                Line::Entity(name, self.linkage())
            }
            Some(b'%') => {
                let name = self.name("%")?;
                self.expect("= type")?;
                Line::Type(name, self.position)
            }
            Some(b'!') if let Some((key, text)) = line.split_once('=') => {
                NodeId::parse(key.trim_ascii_end()).map_or(Line::Other, |id| Line::Node(id, text.trim_ascii_start()))
            }
            None | Some(b'!' | b';' | b'$' | b' ') => Line::Other,
            _ => match self.word() {
                keyword @ ("define" | "declare") => self.function_line(keyword == "define")?,
                "attributes" => {
                    let group = self.rest_of_line().trim_start().split_once(" = ");
                    group.map_or(Line::Other, |(key, text)| Line::Attributes(key, text))
                }
                "module" if self.eat_word("asm") => Line::Assembly(self.module_assembly()?),
                "target" if self.eat("datalayout =") && self.string()? != DATA_LAYOUT => {
                    return Err(Error::new("the IR was made for another CPU; build it for the target `m68k-sega`"));
                }
                "target" | "source_filename" => Line::Other,
                _ => return Err(self.error("expected a function, a static or a type")),
            },
        })
    }

    /// What follows `module asm`, with the cursor left on its last line. LLVM 22 has one string there. Later versions
    /// may have properties, which concern only LLVM's assembler, and then a string on each of the lines below.
    fn module_assembly(&mut self) -> Result<String> {
        if self.peek() == Some(b'"') {
            return self.string();
        }
        let mut lines = Vec::new();
        loop {
            let end = self.position;
            self.skip_line();
            if self.peek() != Some(b'"') {
                self.position = end;
                return if lines.is_empty() { Err(self.error("expected assembly")) } else { Ok(lines.join("\n")) };
            }
            lines.push(self.string()?);
        }
    }

    fn linkage(&mut self) -> Linkage {
        match self.peek_word() {
            "internal" | "private" => Linkage::Internal,
            "external" => Linkage::Declared,
            "extern_weak" => Linkage::Optional,
            _ => Linkage::Exported,
        }
    }

    /// Reads a function's name, and leaves the cursor on its last line.
    fn function_line(&mut self, defined: bool) -> Result<Line<'a>> {
        let linkage = match self.linkage() {
            Linkage::Exported if !defined => Linkage::Declared,
            stated => stated,
        };
        // A quoted type name may hold an `@`, but a result's type never has a name.
        self.position += self.rest_of_line().find('@').ok_or_else(|| self.error("expected a function's name"))?;
        let name = self.name("@")?;
        if defined {
            let end = self.module.text[self.position..].find("\n}");
            self.position += end.ok_or_else(|| self.error("the function does not end"))? + 1;
        }
        Ok(Line::Entity(name, linkage))
    }

    fn function(&mut self) -> Result<Definition> {
        self.word();
        while self.eat("!") {
            self.word();
        }
        let result = self.result()?;
        self.name("@")?;
        self.expect("(")?;
        let params = self.list(")", |parser| {
            let param = parser.param()?;
            if parser.peek() == Some(b'%') {
                parser.local()?;
            }
            Ok(param)
        })?;
        let (section, align) = self.placement()?;
        Ok(Definition::Function { signature: Signature { params, result }, section, align: align.unwrap_or(2).max(2) })
    }

    fn global(&mut self, linkage: Linkage) -> Result<Definition> {
        self.name("@")?;
        self.expect("=")?;
        let constant = loop {
            match self.word() {
                keyword @ ("global" | "constant") => break keyword == "constant",
                "alias" => return self.alias(),
                word @ ("thread_local" | "ifunc") => return Err(Error::unsupported(format_args!("`{word}`"))),
                word if word.is_empty() || is_type_word(word) => return Err(self.error("expected `global`")),
                _ => self.skip_group()?,
            }
        };
        let ty = self.ty()?;
        let defined = linkage.is_defined();
        let initializer = if defined { Some(Typed { operand: self.operand(&ty)?, ty: ty.clone() }) } else { None };
        let (debug, (section, align)) = (self.attached("!dbg"), self.placement()?);
        let align = align.unwrap_or(ty.align());
        Ok(Definition::Variable(Variable { initializer, size: ty.size(), constant, align, section, debug }))
    }

    fn alias(&mut self) -> Result<Definition> {
        self.ty()?;
        self.peek();
        self.skip_group()?;
        self.expect(",")?;
        self.eat_word("ptr");
        Ok(Definition::Alias(self.operand(&Type::Ptr)?))
    }

    /// The section and alignment among the rest of the line.
    fn placement(&mut self) -> Result<(Option<String>, Option<u32>)> {
        let (mut section, mut align) = (None, None);
        loop {
            while self.eat(",") || self.eat("#") {}
            match self.word() {
                "section" => section = Some(self.string()?),
                "align" => align = Some(self.alignment()?),
                "" => return Ok((section, align)),
                _ => self.skip_group()?,
            }
        }
    }
}
