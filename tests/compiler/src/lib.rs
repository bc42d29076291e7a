//! Compares Rust compiled for the 68000 with the same Rust on the host. `docs/internals/testing-the-compiler.md` is the guide.

mod compare;
pub mod corpus;
mod front_end;
pub mod helpers;
mod image;
mod in_order;
pub mod library;
pub mod random;
mod variant;

use std::env;
use std::path::{Path, PathBuf};

pub use image::Image;
pub use in_order::in_order;
pub use variant::Variant;

/// The root of the checkout.
fn checkout() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(2).expect("this package is two folders down")
}

/// Where IR, listings and failing programs are kept. Several checkouts may share it.
fn work_dir() -> PathBuf {
    env::var_os("MEGA_TEST_DIR").map_or_else(|| checkout().join("target/compiler-tests"), PathBuf::from)
}
