//! Keeps the analyses of a function's control flow for as long as that stays the same.
//!
//! No pass has to say what it changed. The edges are compared at each use, which is far quicker than the analyses.

use std::fmt;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use super::{Cfg, Loops};
use crate::ir::{ExitKind, Function};

#[derive(Default)]
pub struct Cache(Mutex<Option<Arc<Entry>>>);

struct Entry {
    shape: Vec<u32>,
    cfg: Arc<Cfg>,
    loops: OnceLock<Arc<Loops>>,
}

impl Clone for Cache {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl fmt::Debug for Cache {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("Cache")
    }
}

/// Offers all that the analyses depend on to `visit`, until that refuses something.
fn walk_shape(function: &Function, mut visit: impl FnMut(u32) -> bool) -> bool {
    for block in &function.blocks {
        let kind = match block.exit.kind {
            ExitKind::Jump => 0,
            ExitKind::Branch(..) => 1,
            _ => 2,
        };
        if !visit(u32::MAX - kind) {
            return false;
        }
        for edge in &block.exit.edges {
            if !visit(edge.target.0) {
                return false;
            }
        }
    }
    true
}

fn entry(function: &Function) -> Arc<Entry> {
    let mut cached = function.analyses.0.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some(entry) = &*cached {
        let mut rest = entry.shape.iter();
        if walk_shape(function, |part| rest.next() == Some(&part)) && rest.next().is_none() {
            return entry.clone();
        }
    }
    let mut shape = Vec::with_capacity(3 * function.blocks.len());
    walk_shape(function, |part| {
        shape.push(part);
        true
    });
    cached.insert(Arc::new(Entry { shape, cfg: Arc::new(Cfg::compute(function)), loops: OnceLock::new() })).clone()
}

impl Cfg {
    pub fn of(function: &Function) -> Arc<Self> {
        entry(function).cfg.clone()
    }
}

impl Loops {
    pub fn of(function: &Function) -> Arc<Self> {
        let entry = entry(function);
        entry.loops.get_or_init(|| Arc::new(Self::compute(function, &entry.cfg))).clone()
    }
}
