//! Who calls whom by name.

use mega_isa::Symbol;
use rustc_hash::FxHashMap;

use crate::analysis::reverse_postorder;
use crate::ir::{Call, Function, Target};

/// Functions are numbered in the order in which they were given.
pub struct CallGraph {
    pub numbers: FxHashMap<Symbol, usize>,
    /// Wherever there is no recursion, callees come before their callers.
    pub postorder: Vec<usize>,
    /// The same order in groups, within which no function calls another.
    pub levels: Vec<Vec<usize>>,
    /// Whether a function has a caller that does not come after it.
    pub is_reentered: Vec<bool>,
}

impl CallGraph {
    pub fn of(functions: &[(Symbol, &Function)]) -> Self {
        let numbers = functions.iter().map(|function| function.0).zip(0..).collect();
        let mut this =
            Self { numbers, postorder: Vec::new(), levels: Vec::new(), is_reentered: vec![false; functions.len()] };
        let callees: Vec<Vec<usize>> =
            functions.iter().map(|it| it.1.calls.iter().filter_map(|call| this.callee(call)).collect()).collect();
        // Node 0 stands for a caller of everything.
        let all: Vec<usize> = (0..functions.len()).collect();
        let successors = |node: usize| node.checked_sub(1).map_or(&all, |it| &callees[it]).iter().map(|it| it + 1);
        let mut heights = vec![0; functions.len()];
        for number in reverse_postorder(functions.len() + 1, successors)[1..].iter().rev().map(|node| node - 1) {
            callees[number].iter().for_each(|&callee| this.is_reentered[callee] |= heights[callee] == 0);
            let level: usize = callees[number].iter().map(|&callee| heights[callee]).max().unwrap_or(0);
            heights[number] = level + 1;
            this.levels.resize(this.levels.len().max(level + 1), Vec::new());
            this.levels[level].push(number);
            this.postorder.push(number);
        }
        this
    }

    pub fn callee(&self, call: &Call) -> Option<usize> {
        if let Target::Direct(symbol) = call.target { self.numbers.get(&symbol).copied() } else { None }
    }
}
