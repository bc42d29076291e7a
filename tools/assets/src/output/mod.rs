//! What comes out of the packer: the Rust module, sections for the linker, previews and the report.

mod code;
mod contact_sheet;
mod items;
mod level_code;
mod link;
mod module;
pub mod names;
mod preview;
mod report;
mod sound_code;
mod sprite_code;
mod terrain_code;
mod text_code;
mod value;

pub use contact_sheet::contact_sheet;
pub use link::{Pointer, Section};
pub use module::{DATA_FOLDER, Form, Module, module};
pub use preview::Preview;
pub use report::report;
pub use value::Home;
