//! The parts of the driver that only some games need. Each is in the ROM only if a call leads to it, and the Z80 fetches
//! it the first time that one does.

use core::cell::Cell;

use super::command;
use crate::formats::sound::{self, Aligned};
use crate::global::global;
use crate::hw::driver;

macro_rules! parts {
    ($($(#[$attribute:meta])* $name:ident: $start:ident..$end:ident;)*) => {$(
        $(#[$attribute])*
        pub mod $name {
            use super::*;

            const LENGTH: usize = (driver::$end - driver::$start) as usize;
            const _: () = assert!(driver::$start >> 8 > driver::PCM_PAGE || driver::$start % 256 + LENGTH as u16 <= driver::ROOM);
            static BYTES: Aligned<[u8; LENGTH]> = Aligned(driver::bytes_at(driver::$start));

            global! {
                /// Nothing sets it in a game without this part, so there all that depends on it is compiled away.
                static IS_LOADED: Cell<bool> = Cell::new(false);
            }

            #[inline(always)]
            pub fn is_loaded() -> bool {
                IS_LOADED.get().get()
            }

            /// Commands that are queued after this can use the part.
            #[inline(always)]
            pub fn load() {
                if !is_loaded() {
                    IS_LOADED.get().set(true);
                    command::load(driver::$start, &BYTES.0);
                }
            }
        }
    )*};
}

parts! {
    settings: settings_part..settings_part_end;
    /// All that follow need this one.
    effects: effects_part..effects_part_end;
    controls: controls_part..controls_part_end;
    pitch: pitch_part..pitch_part_end;
    quieter: quieter_part..quieter_part_end;
    jingle: jingle_part..jingle_part_end;
    reserved: reserved_part..reserved_part_end;
}

const _: () = assert!(sound::CACHE_ROOM == driver::ROOM as usize);
const _: () = assert!(sound::CACHE_ROOMS == (driver::PCM_PAGE + 1 - driver::CACHE_PAGE) as usize);
const _: () = assert!(sound::mode::LOOPS == 1 << driver::LOOPS && sound::mode::HALF_RATE == 1 << driver::HALF_RATE);
