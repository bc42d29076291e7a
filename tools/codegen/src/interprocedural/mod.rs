//! What the whole program shows of each function and each call.

mod call_graph;
pub mod effects;
mod fields;
pub mod ranges;

pub use call_graph::CallGraph;
