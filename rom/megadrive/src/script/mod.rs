//! Cutscenes, enemy waves and anything else that takes many frames, written as `async` functions.
//!
//! A [`Script`] runs one such function, a step at a time and with no heap. The function gets a [`Context`], through
//! which it waits and reaches the game's state.
//!
//! ```
//! use core::pin::pin;
//! use megadrive::input::Buttons;
//! use megadrive::script::{Context, Easing, Script};
//!
//! struct Game {
//!     door_y: i16,
//! }
//!
//! async fn open_door(cx: &Context<Game>) {
//!     cx.wait(30).await;
//!     cx.ease(0, -32, 60, Easing::InOut, |game, y| game.door_y = y).await;
//! }
//!
//! # let (mut console, _) = megadrive::testing::console();
//! let mut game = Game { door_y: 0 };
//! let mut script = pin!(Script::<Game>::new());
//! script.start(open_door);
//! while script.is_running() {
//!     script.step(&mut game, console.input.pad(0).buttons());
//!     console.video.commit();
//! }
//! assert_eq!(game.door_y, -32);
//! ```

mod context;
mod ease;
mod runner;
mod speech;
mod together;

pub use context::Context;
pub use ease::{Easing, Lerp};
pub use runner::Script;
pub use together::{Winner, join, race};
