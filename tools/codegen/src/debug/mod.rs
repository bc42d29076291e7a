//! Turns the debug info of what gets compiled into the program's [`Sources`].

mod types;

use mega_isa::sources::{Function, Location, LocationId, Sources};
use rustc_hash::FxHashMap;

use crate::llvm::{Module, Node, NodeId};

/// How far scopes and inlined calls are followed, as malformed ones may go round in a circle.
const MAX_CHAIN: usize = 256;

/// Reads the nodes of one module.
#[derive(Default)]
pub struct Reader {
    pub sources: Sources,
    /// The index that each node has been given, in the table of its kind.
    entries: FxHashMap<NodeId, usize>,
    /// The location of each function's first line.
    starts: FxHashMap<NodeId, LocationId>,
    /// The file and the function of each scope that a location has named.
    homes: FxHashMap<NodeId, (usize, usize)>,
    /// Several nodes may name one file.
    files: FxHashMap<String, usize>,
}

/// A node, and then each scope that it lies in.
fn scopes<'a>(module: &Module<'a>, id: Option<NodeId>) -> impl Iterator<Item = (NodeId, Node<'a>)> {
    let get = |id: Option<NodeId>| Some((id?, module.node(id?)?));
    std::iter::successors(get(id), move |(_, node)| get(node.link("scope"))).take(MAX_CHAIN)
}

/// The names of the scopes that a node lies in, outermost first.
fn path(module: &Module, node: Node) -> Vec<String> {
    let mut names: Vec<_> = scopes(module, node.link("scope")).filter_map(|(_, scope)| scope.string("name")).collect();
    names.reverse();
    names
}

impl Reader {
    /// Reads a `DILocation`.
    pub fn location(&mut self, module: &Module, id: NodeId) -> Option<LocationId> {
        let (mut unread, mut next) = (Vec::new(), Some(id));
        while let Some(id) = next.filter(|id| !self.entries.contains_key(id)) {
            let node = module.node(id).filter(|node| node.kind == "DILocation" && unread.len() < MAX_CHAIN)?;
            unread.push((id, node));
            next = node.link("inlinedAt");
        }
        let is_location = |id: &NodeId| module.node(*id).is_some_and(|node| node.kind == "DILocation");
        let mut outer = next.filter(is_location).map(|id| LocationId(self.entries[&id] as u32));
        for (id, node) in unread.into_iter().rev() {
            let (file, function) = self.home(module, node.link("scope")?)?;
            let (line, column) = (node.number("line"), node.number("column"));
            self.entries.insert(id, self.sources.locations.len());
            outer = Some(self.add(Location { file, line, column, function, inlined_at: outer }));
        }
        outer
    }

    fn home(&mut self, module: &Module, scope: NodeId) -> Option<(usize, usize)> {
        if !self.homes.contains_key(&scope) {
            let file = self.file(module, module.node(scope)?)?;
            let (subprogram, _) = scopes(module, Some(scope)).find(|(_, node)| node.kind == "DISubprogram")?;
            let function = self.function(module, subprogram)?;
            self.homes.insert(scope, (file, function));
        }
        Some(self.homes[&scope])
    }

    /// The first line of a `DISubprogram`.
    pub fn start(&mut self, module: &Module, id: NodeId) -> Option<LocationId> {
        if !self.starts.contains_key(&id) {
            let function = self.function(module, id)?;
            let Function { file, line, .. } = self.sources.functions[function];
            let start = self.add(Location { file, line, column: 0, function, inlined_at: None });
            self.starts.insert(id, start);
        }
        Some(self.starts[&id])
    }

    fn add(&mut self, location: Location) -> LocationId {
        self.sources.locations.push(location);
        LocationId(self.sources.locations.len() as u32 - 1)
    }

    fn function(&mut self, module: &Module, id: NodeId) -> Option<usize> {
        let node = module.node(id).filter(|node| node.kind == "DISubprogram")?;
        if !self.entries.contains_key(&id) {
            let function = Function {
                scope: path(module, node),
                name: node.string("name")?,
                symbol_name: node.string("linkageName"),
                file: self.file(module, node)?,
                line: node.number("line"),
            };
            self.entries.insert(id, self.sources.functions.len());
            self.sources.functions.push(function);
        }
        Some(self.entries[&id])
    }

    /// The file that a scope is in.
    fn file(&mut self, module: &Module, scope: Node) -> Option<usize> {
        let id = scope.link("file")?;
        let node = module.node(id).filter(|node| node.kind == "DIFile")?;
        if !self.entries.contains_key(&id) {
            let (name, directory) = (node.string("filename")?, node.string("directory").unwrap_or_default());
            let is_whole = matches!(&*directory, "" | ".") || std::path::Path::new(&name).is_absolute();
            let path = if is_whole { name } else { format!("{directory}/{name}") };
            let index = *self.files.entry(path).or_insert_with_key(|path| {
                self.sources.files.push(path.clone());
                self.sources.files.len() - 1
            });
            self.entries.insert(id, index);
        }
        Some(self.entries[&id])
    }
}
