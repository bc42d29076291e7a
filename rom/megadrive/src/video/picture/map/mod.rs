//! Maps larger than a plane, whose cells are written as they come into view.

mod bands;
mod edit_list;
mod edits;
mod late;
mod layer;
mod parallax;
mod reading;
mod repeat;
mod restore;
mod split;
mod streaming;
mod strips;
mod view;

pub use split::SplitMap;
pub use streaming::__STREAMER;
pub use view::MapView;
