//! The library on the host's model of the chips.

mod budget;
mod canvas;
mod cells;
mod colors;
mod large_maps;
mod maps;
mod memory;
mod racer;
mod saves;
mod scripts;
mod scrolling;
mod split;
mod sprites;
mod text;
mod ui;
