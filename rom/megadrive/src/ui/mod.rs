//! Boxes, proportional text, dialogue and menus.
//!
//! | Type | What it is |
//! |---|---|
//! | [`Panel`] | A frame of any size, which puts back what it covered |
//! | [`TextBox`] | Text in a proportional font, wrapped, aligned and in colours |
//! | [`Dialogue`] | A text box that types, turns pages and offers choices |
//! | [`Menu`] | A list of items with a cursor |
//! | [`Cursor`] | A menu's logic alone, for menus that a game draws itself |
//!
//! ```
//! use megadrive::Console;
//! use megadrive::formats::{Image, ProportionalFont};
//! use megadrive::ui::{Area, Dialogue};
//! use megadrive::video::{Error, Plane};
//!
//! fn greet(console: &mut Console, font: &'static ProportionalFont, frame: &'static Image) -> Result<(), Error> {
//!     let mut dialogue = Dialogue::framed(&mut console.video, font, frame, Area::new(Plane::A, 1, 19, 38, 8))?;
//!     dialogue.say("Hello, ^1traveller^0!");
//!     while dialogue.is_open() {
//!         dialogue.update(&mut console.video, console.input.pad(0));
//!         console.video.commit();
//!     }
//!     Ok(())
//! }
//! ```

mod area;
mod cursor;
mod dialogue;
mod line;
mod list;
mod mark;
mod menu;
mod panel;
mod speech;
mod text_box;

pub use area::Area;
pub use cursor::{Cursor, MenuEvent};
pub use dialogue::{Dialogue, DialogueEvent};
pub use line::text_width;
pub use menu::Menu;
pub use panel::Panel;
pub use speech::Speech;
pub use text_box::{Align, TextBox};
