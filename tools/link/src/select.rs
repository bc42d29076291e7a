//! Finds what the program can reach, and which rule of the script takes each such section.

use std::cell::OnceCell;
use std::collections::VecDeque;

use mega_isa::{Expr, Item, Program, Symbol, SymbolKind};

use crate::define::{Definition, Definitions};
use crate::error::{Error, Result};
use crate::names::{demangle, owner_name, public_name, symbol_name};
use crate::script::{self, Action, Script};

/// How many undefined symbols an error lists.
const MAX_LISTED: usize = 10;

/// What first led to a symbol or a section.
#[derive(Clone, Copy)]
enum User {
    /// This line of the script.
    Script(usize),
    Section(usize),
    /// It is kept whether used or not.
    Nobody,
}

/// The reachable part of a program.
pub(crate) struct Selection<'a> {
    pub(crate) program: &'a Program,
    pub(crate) script: &'a Script,
    pub(crate) definitions: Definitions,
    /// For each rule of the script, the sections that it places.
    pub(crate) placed_by: Vec<Vec<usize>>,
    section_users: Vec<Option<User>>,
    symbol_users: Vec<Option<User>>,
    /// Remembered, since one large table may be asked for on behalf of each of its constants.
    owners: Vec<OnceCell<Option<String>>>,
}

impl<'a> Selection<'a> {
    pub(crate) fn new(program: &'a Program, script: &'a Script) -> Result<Self> {
        let definitions = Definitions::collect(program, script)?;
        let mut this = Self {
            program,
            script,
            placed_by: vec![Vec::new(); script.rules.len()],
            section_users: vec![None; program.sections.len()],
            symbol_users: vec![None; definitions.symbols.iter().len()],
            owners: vec![OnceCell::new(); program.sections.len()],
            definitions,
        };
        let first_rule = |name| script.rules.iter().position(|rule| rule.patterns.iter().any(|p| p.matches(name)));
        let rules: Vec<_> = program.sections.iter().map(|section| first_rule(&section.name)).collect();
        this.mark(&rules);
        this.check_defined()?;
        this.assign(&rules)?;
        Ok(this)
    }

    pub(crate) fn is_used(&self, symbol: Symbol) -> bool {
        self.symbol_users[symbol.index()].is_some()
    }

    /// What a section holds, in the game maker's words.
    pub(crate) fn describe(&self, section: usize) -> String {
        let owner = |section: usize| {
            self.owners[section]
                .get_or_init(|| owner_name(&self.definitions.symbols, &self.program.sections[section]))
                .clone()
        };
        let users = std::iter::successors(Some(section), |&used| match self.section_users[used] {
            Some(User::Section(user)) => Some(user),
            _ => None,
        });
        match users.take(8).enumerate().find_map(|(depth, user)| Some((depth, owner(user)?))) {
            Some((0, name)) => name,
            Some((_, name)) => format!("constant of {name}"),
            None => self.program.sections[section].name.clone(),
        }
    }

    /// The same for one item, since a section of an object file may hold many functions or statics.
    pub(crate) fn describe_item(&self, section: usize, item: usize) -> String {
        let symbols = &self.definitions.symbols;
        let owners = self.program.sections[section].items[..item].iter().filter_map(|item| match *item {
            Item::Label(label) if symbols.kind(label) != SymbolKind::Label => public_name(symbols, label),
            _ => None,
        });
        owners.skip(1).last().map_or_else(|| self.describe(section), demangle)
    }

    /// Goes breadth first, so that each thing's user is the one nearest to the entry.
    fn mark(&mut self, rules: &[Option<usize>]) {
        let mut queue = VecDeque::new();
        queue.extend(self.script.entry.iter().map(|(name, line)| (self.definitions.named(name), User::Script(*line))));
        for (index, statement) in self.script.statements.iter().enumerate() {
            match &statement.action {
                Action::Assign { provide: true, .. } => continue,
                Action::Assign { name, .. } => queue.push_back((self.definitions.named(name), User::Nobody)),
                _ => {}
            }
            self.use_statement(index, &mut queue);
        }
        for (index, section) in self.program.sections.iter().enumerate() {
            let rule = rules[index].map(|rule| &self.script.rules[rule]);
            if rule.map_or(section.keep, |rule| rule.output.is_some() && (rule.keep || section.keep)) {
                self.use_section(index, User::Nobody, &mut queue);
            }
        }
        while let Some((symbol, user)) = queue.pop_front() {
            if self.is_used(symbol) {
                continue;
            }
            self.symbol_users[symbol.index()] = Some(user);
            match self.definitions.of(symbol) {
                Definition::Label(section) => self.use_section(section, user, &mut queue),
                Definition::Equate(value) => queue.extend(value.symbols().map(|symbol| (symbol, user))),
                Definition::Provided(statement) => self.use_statement(statement, &mut queue),
                Definition::Assigned | Definition::Missing => {}
            }
        }
    }

    fn use_section(&mut self, section: usize, user: User, queue: &mut VecDeque<(Symbol, User)>) {
        if self.section_users[section].is_none() {
            self.section_users[section] = Some(user);
            let symbols = self.program.sections[section].items.iter().flat_map(Item::exprs).flat_map(Expr::symbols);
            queue.extend(symbols.map(|symbol| (symbol, User::Section(section))));
        }
    }

    fn use_statement(&self, index: usize, queue: &mut VecDeque<(Symbol, User)>) {
        let statement = &self.script.statements[index];
        for expr in self.script.exprs(&statement.action) {
            expr.walk(&mut |expr| {
                if let script::Expr::Symbol(name) = expr {
                    queue.push_back((self.definitions.named(name), User::Script(statement.line)));
                }
            });
        }
    }

    fn describe_user(&self, user: User) -> String {
        match user {
            User::Script(line) => format!("used by line {line} of the linker script"),
            User::Section(section) => format!("used by `{}`", self.describe(section)),
            User::Nobody => "marked to be kept".to_owned(),
        }
    }

    fn check_defined(&self) -> Result<()> {
        let symbols = &self.definitions.symbols;
        let missing = symbols.iter().filter(|&symbol| self.definitions.of(symbol) == Definition::Missing);
        let missing: Vec<_> = missing.filter_map(|symbol| Some((symbol, self.symbol_users[symbol.index()]?))).collect();
        if missing.is_empty() {
            return Ok(());
        }
        let mut message = String::new();
        for &(symbol, user) in missing.iter().take(MAX_LISTED) {
            let uses = |item: &Item| item.exprs().flat_map(Expr::symbols).any(|used| used == symbol);
            let user = match user {
                User::Section(section)
                    if let Some(item) = self.program.sections[section].items.iter().position(uses) =>
                {
                    format!("used by `{}`", self.describe_item(section, item))
                }
                _ => self.describe_user(user),
            };
            message += &format!("undefined symbol `{}`, {user}\n", symbol_name(symbols, symbol));
        }
        if missing.len() > MAX_LISTED {
            message += &format!("and {} more\n", missing.len() - MAX_LISTED);
        }
        Err(Error::new(
            message
                + "Check the spelling, or define it with `#[unsafe(no_mangle)]`, in `global_asm!` or in a file that the \
                   manifest's `link` names. There is no C library or operating system to supply it.",
        ))
    }

    fn assign(&mut self, rules: &[Option<usize>]) -> Result<()> {
        for (index, section) in self.program.sections.iter().enumerate() {
            let Some(user) = self.section_users[index] else { continue };
            let problem = match rules[index] {
                Some(rule) if self.script.rules[rule].output.is_some() => {
                    self.placed_by[rule].push(index);
                    continue;
                }
                Some(_) => "discards",
                None => "has no place for",
            };
            let placing = self.script.rules.iter().filter(|rule| rule.output.is_some() && !rule.keep);
            let patterns: Vec<_> = placing.flat_map(|rule| &rule.patterns).map(|pattern| pattern.text()).collect();
            return Err(Error::new(format!(
                "the linker script {problem} the section `{}`, which holds `{}`, {}. Give it a `link_section` that \
                 matches one of: {}",
                section.name,
                self.describe(index),
                self.describe_user(user),
                patterns.join(" ")
            )));
        }
        Ok(())
    }
}
