//! The manual's Rust examples, as doctests. `build.rs` writes them.

megadrive::include_assets!();

#[cfg(doctest)]
include!(concat!(env!("OUT_DIR"), "/examples.rs"));

/// The names that an example can use without a `use` line.
#[allow(ambiguous_glob_reexports, reason = "several modules have an `Error`, which an example names by its module")]
pub mod prelude {
    pub use megadrive::engine::*;
    pub use megadrive::input::*;
    pub use megadrive::math::*;
    pub use megadrive::save::*;
    pub use megadrive::script::*;
    pub use megadrive::sound::*;
    pub use megadrive::testing::Machine;
    pub use megadrive::ui::*;
    pub use megadrive::video::*;
    pub use megadrive::{Console, engine, formats, input, interrupt, m68k_rt, math, save, script, sound, ui, video};

    pub use crate::assets;

    /// What `?` turns any error into.
    pub struct AnyError;

    impl<E: core::fmt::Debug> From<E> for AnyError {
        fn from(_: E) -> Self {
            Self
        }
    }
}
