//! The Sega Mega Drive in safe Rust.
//!
//! `main` gets the one [`Console`]. A game then loops: read the pads, move things, draw a [`Frame`](video::Frame)
//! and commit it.
//!
//! ```no_run
//! #![no_main]
//!
//! use megadrive::input::Buttons;
//! use megadrive::video::Plane;
//!
//! #[megadrive::entry]
//! fn main(mut console: megadrive::Console) -> ! {
//!     let mut presses = 0;
//!     loop {
//!         if console.input.pad(0).pressed(Buttons::A) {
//!             presses += 1;
//!         }
//!         write!(console.video.text(Plane::A, 2, 2), "A was pressed {presses} times");
//!         console.video.frame().commit();
//!     }
//! }
//! ```
//!
//! On the host, which is your own computer, the same API drives a model of the hardware. So games also run under
//! `cargo test`: see the module `testing`.
//!
//! The search box knows the hardware's terms, such as VRAM and H-interrupt, and SGDK's function names, such as
//! `SPR_setPosition`.
#![no_std]

#[cfg(not(target_arch = "m68k"))]
extern crate std;

mod bank;
mod console;
#[cfg(target_arch = "m68k")]
mod crash;
pub mod engine;
mod global;
mod harness;
mod heap;
mod hw;
mod in_place;
pub mod input;
mod log;
pub mod save;
pub mod script;
pub mod sound;
#[cfg(not(target_arch = "m68k"))]
pub mod testing;
pub mod ui;
pub mod video;

pub use console::Console;
pub use heap::Heap;
/// Collections of fixed capacity, which need no heap. Saves can hold its `Vec` and `String`.
pub use heapless;
/// The 68000's runtime, for assembly and for interrupt handlers of a game's own. Import it as `use megadrive::m68k_rt`.
pub use m68k_rt;
pub use mega_formats as formats;
pub use megadrive_math as math;

/// Marks the game's `main` function, which receives the [`Console`] and never returns.
///
/// ```no_run
/// #![no_main]
///
/// #[megadrive::entry]
/// fn main(mut console: megadrive::Console) -> ! {
///     loop {
///         console.video.commit();
///     }
/// }
/// ```
pub use mega_macros::console_entry as entry;

/// Marks a test that `cargo mega test` runs on an emulated 68000: `fn()`, or `fn(console: megadrive::Console)`.
///
/// Each test starts on a console that has just been switched on. It may return a `Result`, and `#[should_panic]` and
/// `#[ignore]` work as for `#[test]`. `#[megadrive::test(timeout = 120)]` raises its time limit from
/// 30 to 120 seconds of emulated time.
///
/// It needs this crate's feature `console-tests`, which `cargo mega new` switches on.
///
/// ```
/// use megadrive::input::Buttons;
/// use megadrive::testing::{assert_screen, hold};
///
/// #[megadrive::test]
/// fn start_is_seen(mut console: megadrive::Console) {
///     hold(0, Buttons::START);
///     console.video.commit();
///     assert!(console.input.pad(0).pressed(Buttons::START));
///     assert_screen("tests/screens/black.png");
/// }
/// ```
#[cfg(feature = "console-tests")]
pub use mega_macros::console_test as test;

/// What a `#[megadrive::test]` can ask of its runner.
#[cfg(target_arch = "m68k")]
pub mod testing {
    pub use crate::harness::{assert_screen, hold};
}

/// Sharing data with interrupt handlers.
pub mod interrupt {
    pub use m68k_rt::interrupt::{CriticalSection, Mutex, free};
}

#[doc(hidden)]
pub mod __private {
    pub use crate::console::boot;
    pub use crate::harness::{Test, Text, run_test};
    pub use crate::in_place::InPlace;
    pub use crate::log::log;
    #[cfg(not(target_arch = "m68k"))]
    pub use std::boxed::Box;

    /// Where the tool's build script finds this crate's source.
    #[cfg(not(target_arch = "m68k"))]
    pub const FOLDER: &str = env!("CARGO_MANIFEST_DIR");
}

/// Declares the module `assets`, which is generated from `assets.toml`. The game's `build.rs` must call
/// `mega_assets::build()`.
#[macro_export]
macro_rules! include_assets {
    () => {
        /// The assets that `assets.toml` lists.
        #[allow(dead_code, missing_docs, unused_imports, reason = "generated, and a game need not use every asset")]
        #[allow(clippy::all, clippy::pedantic, reason = "generated")]
        pub mod assets {
            use $crate::formats as __formats;
            use $crate::video::__STREAMER;
            include!(concat!(env!("OUT_DIR"), "/assets.rs"));
        }
    };
}
