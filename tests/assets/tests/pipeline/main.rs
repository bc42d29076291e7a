//! The asset pipeline, from files to the generated module, to previews and to the screen.

mod colors;
mod console_art;
mod corpus;
mod damage;
mod fonts;
mod gallery;
mod host;
mod maps;
mod module;
mod names;
mod pictures;
mod properties;
mod rom;
mod sharing;
mod support;
mod terrain;
