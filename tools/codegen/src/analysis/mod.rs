//! What can be known of a function without changing it.

mod alias;
mod cache;
mod cfg;
mod frequency;
mod induction;
mod inequality;
mod linear;
mod liveness;
mod loops;
mod offsets;
mod range;
mod ranges;
mod transfer;
mod travel;
mod trip_count;

pub use alias::{Aliases, Location, Root, can_pass};
pub use cache::Cache;
pub use cfg::{Cfg, reverse_postorder};
pub use frequency::Frequencies;
pub use induction::{ExitTest, Induction};
pub use linear::{Linear, Term};
pub use liveness::live_out;
pub use loops::{Loop, Loops};
pub use offsets::Offsets;
pub use range::Range;
pub use ranges::Ranges;
pub use trip_count::{ends_on_equality, exits};
