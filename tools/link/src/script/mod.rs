//! Linker scripts: the subset of GNU `ld`'s language that lays out a cartridge.

mod cursor;
mod expr;
mod parse;
mod pattern;

pub(crate) use expr::{Expr, Scope, SectionProperty};
pub(crate) use pattern::Pattern;

/// A parsed script. Regions and output sections are referred to by their index.
#[derive(Default)]
pub(crate) struct Script {
    pub(crate) regions: Vec<Region>,
    pub(crate) entry: Option<(String, usize)>,
    pub(crate) outputs: Vec<Output>,
    /// Every input section description, in the order in which they claim sections.
    pub(crate) rules: Vec<Rule>,
    /// All the statements in order; an output section's stand between its `Open` and its `Close`.
    pub(crate) statements: Vec<Statement>,
}

pub(crate) struct Region {
    pub(crate) name: String,
    pub(crate) origin: i64,
    pub(crate) length: i64,
}

#[derive(Default)]
pub(crate) struct Output {
    pub(crate) name: String,
    pub(crate) address: Option<Expr>,
    pub(crate) align: Option<Expr>,
    pub(crate) no_load: bool,
    pub(crate) region: usize,
    pub(crate) load_region: Option<usize>,
}

/// `*(patterns)`.
pub(crate) struct Rule {
    pub(crate) patterns: Vec<Pattern>,
    pub(crate) keep: bool,
    /// Nothing for `/DISCARD/`.
    pub(crate) output: Option<usize>,
}

pub(crate) struct Statement {
    pub(crate) line: usize,
    pub(crate) action: Action,
}

pub(crate) enum Action {
    Open(usize),
    Close(usize),
    Place(usize),
    Move(Expr),
    Assign { name: String, value: Expr, provide: bool },
    Assert { condition: Expr, message: String },
}

impl Script {
    /// The expressions that `action` works out.
    pub(crate) fn exprs<'a>(&'a self, action: &'a Action) -> impl Iterator<Item = &'a Expr> {
        let exprs = match action {
            Action::Open(output) => [self.outputs[*output].address.as_ref(), self.outputs[*output].align.as_ref()],
            Action::Move(expr) | Action::Assign { value: expr, .. } | Action::Assert { condition: expr, .. } => {
                [Some(expr), None]
            }
            Action::Close(_) | Action::Place(_) => [None, None],
        };
        exprs.into_iter().flatten()
    }
}
