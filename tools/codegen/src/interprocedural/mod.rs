//! What the whole program shows of each function and each call.

mod call_graph;
pub mod effects;
pub mod fields;
pub mod inline;
pub mod ranges;
pub mod tables;

pub use call_graph::CallGraph;
