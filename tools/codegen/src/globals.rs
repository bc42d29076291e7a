//! The functions and statics that the program reaches, across all its modules.

use std::collections::VecDeque;
use std::rc::Rc;

use mega_isa::sources::LocationId;
use mega_isa::{Item, Section, Symbol, SymbolKind, Symbols};
use rustc_hash::FxHashMap;

use crate::convention::{Convention, Style};
use crate::error::{Error, Result};
use crate::llvm::{Body, Call, Callee, Definition, Kind, Linkage, Module, NodeId, Operand, Signature};
use crate::{ObjectNames, debug};

/// The module that holds the program; the others are libraries.
pub const PROGRAM: usize = 0;
const MAX_ALIAS_CHAIN: usize = 64;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct GlobalId(usize);

pub struct Global {
    pub name: String,
    pub module: usize,
    pub linkage: Linkage,
    pub symbol: Symbol,
    pub definition: Rc<Definition>,
    /// Whether the linker keeps it even if nothing refers to it.
    pub keep: bool,
    entity: usize,
    body: Option<Body>,
    address_taken: bool,
    named_by_assembly: bool,
    named_by_object: bool,
    convention: Option<Rc<Convention>>,
    /// What a pointer to the function holds.
    pointer: Option<Symbol>,
}

/// Something that still has to be compiled.
pub enum Work {
    Function(GlobalId, Body),
    Variable(GlobalId),
    /// An entry that takes a call through a pointer and passes it on to a function of another convention.
    Adapter(GlobalId, Symbol),
}

pub struct Globals<'a> {
    modules: Vec<Module<'a>>,
    objects: Option<&'a ObjectNames>,
    /// The convention of calls through pointers.
    pub pointer_style: Style,
    pub symbols: Symbols,
    all: Vec<Global>,
    ids: FxHashMap<(usize, usize), GlobalId>,
    /// How many of `all` have had their references followed, and how many have been handed out as work.
    explored: usize,
    issued: usize,
    adapters: VecDeque<Work>,
    /// Aliases that assembly or the linker script may name.
    pub aliases: Vec<(Symbol, Symbol)>,
    /// The constants that stand for locals, and the name of each.
    pub tables: Vec<Section>,
    table_names: FxHashMap<Vec<Item>, Symbol>,
    /// Only the program's module has debug info.
    pub debug: debug::Reader,
}

impl<'a> Globals<'a> {
    /// Finds all that the program's exports, its object files and its assembly, whose names are in `symbols`, can reach.
    pub fn new(modules: Vec<Module<'a>>, symbols: Symbols, objects: Option<&'a ObjectNames>) -> Result<Self> {
        let in_assembly: Vec<String> =
            symbols.iter().filter_map(|symbol| symbols.name(symbol).map(str::to_owned)).collect();
        let (all, ids, adapters, aliases, tables, table_names, debug) = Default::default();
        let pointer_style = if objects.is_some() { Style::CompiledC } else { Style::Indirect };
        let mut this = Self {
            modules,
            objects,
            pointer_style,
            symbols,
            all,
            ids,
            explored: 0,
            issued: 0,
            adapters,
            aliases,
            tables,
            table_names,
            debug,
        };
        for entity in 0..this.modules[PROGRAM].entities.len() {
            let entry = &this.modules[PROGRAM].entities[entity];
            let name = entry.name.clone();
            if name.starts_with("llvm.") && entry.linkage == Linkage::Exported {
                for used in this.modules[PROGRAM].definition(entity)?.1 {
                    let id = this.reach(PROGRAM, &used)?;
                    this.all[id.0].keep |= name == "llvm.used";
                }
            } else if entry.linkage == Linkage::Exported {
                this.reach_from_assembly(PROGRAM, &name)?;
            }
        }
        for name in in_assembly {
            this.reach_from_assembly(PROGRAM, &name)?;
        }
        for name in objects.iter().flat_map(|objects| objects.defined.union(&objects.undefined)) {
            this.reach_from_object(name).map_err(|error| error.within(name))?;
        }
        this.explore()?;
        Ok(this)
    }

    fn is_in_object(&self, name: &str) -> bool {
        self.objects.is_some_and(|objects| objects.defined.contains(name))
    }

    /// Where a name used in `module` is defined, or failing that declared.
    fn locate(&self, module: usize, name: &str) -> Option<(usize, usize)> {
        let with = |module: usize, wanted: &dyn Fn(Linkage) -> bool| {
            let entity = self.modules[module].find(name)?;
            wanted(self.modules[module].entities[entity].linkage).then_some((module, entity))
        };
        if module == PROGRAM && self.is_in_object(name) {
            return with(module, &|_| true);
        }
        with(module, &|linkage| linkage == Linkage::Internal)
            .or_else(|| (0..self.modules.len()).find_map(|other| with(other, &|linkage| linkage == Linkage::Exported)))
            .or_else(|| with(module, &|_| true))
    }

    /// The global that a name used in `module` stands for, through any aliases.
    fn reach(&mut self, mut module: usize, name: &str) -> Result<GlobalId> {
        let mut name = name.to_owned();
        for _ in 0..MAX_ALIAS_CHAIN {
            let place =
                self.locate(module, &name).ok_or_else(|| Error::new(format!("the IR does not declare `{name}`")))?;
            if let Some(&id) = self.ids.get(&place) {
                return Ok(id);
            }
            match self.modules[place.0].definition(place.1)? {
                (Definition::Alias(Operand::Global(target)), _) => (module, name) = (place.0, target),
                (Definition::Alias(_), _) => break,
                (definition, mentioned) => return Ok(self.add(place, definition, mentioned)),
            }
        }
        Err(Error::unsupported("an alias that does not lead to a whole function or static").within(&name))
    }

    fn add(&mut self, (module, entity): (usize, usize), definition: Definition, mentioned: Vec<String>) -> GlobalId {
        let (name, linkage) =
            (self.modules[module].entities[entity].name.clone(), self.modules[module].entities[entity].linkage);
        let is_local =
            module != PROGRAM && (linkage == Linkage::Internal || linkage.is_defined() && self.is_in_object(&name));
        let symbol = if is_local { self.symbols.private(&name) } else { self.symbols.named(&name) };
        if linkage.is_defined() {
            let is_function = matches!(definition, Definition::Function { .. });
            self.symbols.set_kind(symbol, if is_function { SymbolKind::Function } else { SymbolKind::Object });
        }
        let id = GlobalId(self.all.len());
        self.ids.insert((module, entity), id);
        self.all.push(Global {
            name,
            module,
            linkage,
            symbol,
            definition: definition.into(),
            keep: false,
            entity,
            body: Some(Body { addressed: mentioned, ..Body::default() }),
            address_taken: false,
            named_by_assembly: false,
            named_by_object: false,
            convention: None,
            pointer: None,
        });
        id
    }

    fn reach_from_assembly(&mut self, module: usize, name: &str) -> Result<()> {
        if self.locate(module, name).is_none() {
            return Ok(());
        }
        let id = self.reach(module, name)?;
        self.all[id.0].named_by_assembly = true;
        let alias = (self.symbols.named(name), self.all[id.0].symbol);
        if alias.0 != alias.1 && !self.aliases.contains(&alias) {
            self.aliases.push(alias);
        }
        Ok(())
    }

    fn reach_from_object(&mut self, name: &str) -> Result<()> {
        if self.locate(PROGRAM, name).is_none() {
            return Ok(());
        }
        self.reach_from_assembly(PROGRAM, name)?;
        let id = self.reach(PROGRAM, name)?;
        self.all[id.0].named_by_object = true;
        match &*self.all[id.0].definition {
            Definition::Function { signature, .. } if signature.params.iter().any(|param| param.is_result) => {
                Err(Error::new(
                    "it returns a struct between Rust and an object file, and C compilers for the 68000 differ on \
                     where that goes; pass a pointer to the result instead",
                ))
            }
            _ => Ok(()),
        }
    }

    /// Parses what has been reached and follows its references, so that each function's uses are known before its
    /// convention is chosen.
    fn explore(&mut self) -> Result<()> {
        while let Some(global) = self.all.get_mut(self.explored) {
            let (id, module, name) = (self.explored, global.module, global.name.clone());
            self.explored += 1;
            let defined = global.linkage.is_defined();
            let body = match (&*global.definition, global.body.take()) {
                (Definition::Function { .. }, _) if defined => self.modules[module].body(global.entity)?,
                (_, mentions) => mentions.ok_or_else(|| Error::internal("a global was explored twice"))?,
            };
            self.follow(module, &body).map_err(|error| error.within(&name))?;
            self.all[id].body = defined.then_some(body);
        }
        Ok(())
    }

    fn follow(&mut self, module: usize, body: &Body) -> Result<()> {
        for name in &body.addressed {
            let id = self.reach(module, name)?;
            self.all[id.0].address_taken = true;
        }
        for instruction in body.blocks.iter().flat_map(|block| &block.instructions) {
            match &instruction.kind {
                Kind::Call(Call { callee: Callee::Asm { template, constraints }, args, .. }) => {
                    let words = template.split(|c: char| !c.is_alphanumeric() && !"_.".contains(c));
                    let operands = args.iter().filter_map(|arg| match arg {
                        Operand::Global(name) if constraints.split(',').any(|code| code == "s") => Some(name.as_str()),
                        _ => None,
                    });
                    words.chain(operands).try_for_each(|name| self.reach_from_assembly(module, name))?;
                }
                Kind::Call(call) => {
                    if let Some(name) = call.name().filter(|name| !name.starts_with("llvm.")) {
                        self.reach(module, name)?;
                    }
                }
                _ => {}
            }
        }
        Ok(())
    }

    /// The global that a name used in `module` stands for.
    pub fn find(&mut self, module: usize, name: &str) -> Result<GlobalId> {
        let id = self.reach(module, name)?;
        self.explore()?;
        Ok(id)
    }

    /// A function that lowering needs and the IR does not mention, such as a float addition.
    pub fn library_function(&mut self, name: &str) -> Result<Option<GlobalId>> {
        let defines = |module: &Module| {
            module.find(name).is_some_and(|entity| module.entities[entity].linkage == Linkage::Exported)
        };
        self.modules.iter().position(defines).map(|module| self.find(module, name)).transpose()
    }

    /// Whether the program itself, and not a library or assembly, defines this name.
    pub fn program_defines(&self, name: &str) -> bool {
        let program = &self.modules[PROGRAM];
        program.find(name).is_some_and(|entity| program.entities[entity].linkage.is_defined())
    }

    pub fn get(&self, id: GlobalId) -> &Global {
        &self.all[id.0]
    }

    /// A function's signature and its convention, which is chosen when first asked for.
    pub fn function(&mut self, id: GlobalId) -> Option<(&Signature, Rc<Convention>)> {
        let global = &mut self.all[id.0];
        let Definition::Function { signature, section, .. } = &*global.definition else { return None };
        let c_style = if global.named_by_object { Style::CompiledC } else { Style::C };
        let style = match global.linkage {
            Linkage::Declared | Linkage::Optional => c_style,
            _ if let Some(style) = section.as_deref().and_then(Style::of_section) => style,
            _ if global.named_by_assembly => c_style,
            _ if global.address_taken => self.pointer_style,
            _ => Style::Private,
        };
        Some((signature, global.convention.get_or_insert_with(|| Convention::new(style, signature).into()).clone()))
    }

    /// What a pointer to a global holds, or `None` for a weak declaration that nothing defines.
    pub fn pointer_to(&mut self, id: GlobalId) -> Option<Symbol> {
        let global = &self.all[id.0];
        if global.pointer.is_some() || global.linkage == Linkage::Optional && !global.named_by_assembly {
            return global.pointer;
        }
        let (mut pointer, style) = (global.symbol, self.pointer_style);
        if self.function(id).is_some_and(|(signature, own)| {
            !own.style.is_interrupt() && !own.serves_as(&Convention::new(style, signature))
        }) {
            pointer = self.symbols.private(&format!("{}.adapter", self.all[id.0].name));
            self.symbols.set_kind(pointer, SymbolKind::Function);
            self.adapters.push_back(Work::Adapter(id, pointer));
        }
        self.all[id.0].pointer = Some(pointer);
        Some(pointer)
    }

    /// The even address of a constant that the IR does not have.
    pub fn table(&mut self, items: Vec<Item>) -> Symbol {
        *self.table_names.entry(items).or_insert_with_key(|items| {
            let name = format!("anon.table.{}", self.tables.len());
            let symbol = self.symbols.private(&name);
            self.symbols.set_kind(symbol, SymbolKind::Object);
            let items = [&[Item::Label(symbol)], &items[..]].concat();
            self.tables.push(Section { name: format!(".rodata.{name}"), align: 2, keep: false, items });
            symbol
        })
    }

    /// The place in the source of an instruction of `module`.
    pub fn location(&mut self, module: usize, node: Option<NodeId>) -> Option<LocationId> {
        self.debug.location(&self.modules[PROGRAM], node.filter(|_| module == PROGRAM)?)
    }

    /// The first line of a function of `module`.
    pub fn start(&mut self, module: usize, node: Option<NodeId>) -> Option<LocationId> {
        self.debug.start(&self.modules[PROGRAM], node.filter(|_| module == PROGRAM)?)
    }

    pub fn describe_static(&mut self, id: GlobalId, node: Option<NodeId>) {
        if let (Some(node), Global { module: PROGRAM, symbol, .. }) = (node, &self.all[id.0]) {
            self.debug.add_static(&self.modules[PROGRAM], node, *symbol);
        }
    }

    pub fn next_work(&mut self) -> Option<Work> {
        while let Some(global) = self.all.get_mut(self.issued) {
            let id = GlobalId(self.issued);
            self.issued += 1;
            match (&*global.definition, global.body.take()) {
                (Definition::Function { .. }, Some(body)) => return Some(Work::Function(id, body)),
                (_, Some(_)) => return Some(Work::Variable(id)),
                (_, None) => {}
            }
        }
        self.adapters.pop_front()
    }
}
