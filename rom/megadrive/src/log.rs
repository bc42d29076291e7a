//! Lines of text on an emulator's debug output.

use core::cell::Cell;
use core::fmt::{self, Write};

use crate::global::global;
use crate::hw;

/// Prints a line on the emulator's debug output, with the arguments of `format!`. A console ignores it.
///
/// It works anywhere, including interrupt handlers. A line of more than 127 bytes is continued on the next.
///
/// ```
/// megadrive::log!("{} lives left", 3);
/// ```
#[doc(alias("kprintf", "KLog", "KDebug_Alert", "println"))]
#[macro_export]
macro_rules! log {
    ($($arguments:tt)+) => {
        $crate::__private::log(::core::format_args!($($arguments)+))
    };
}

/// BlastEm's buffer holds no more, and it does not check.
const LONGEST_LINE: u8 = 127;

global! {
    /// Bytes in the emulator's buffer. It is global because a handler may log in the middle of a line.
    static LINE_LENGTH: Cell<u8> = Cell::new(0);
}

/// The body of [`log!`].
pub fn log(arguments: fmt::Arguments<'_>) {
    // Only a `Display` implementation can fail, and then the line is merely cut short.
    let _ = Log.write_fmt(arguments);
    put(b'\n');
}

pub(crate) struct Log;

impl Write for Log {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        text.bytes().for_each(put);
        Ok(())
    }
}

#[inline(never)]
pub(crate) fn put(byte: u8) {
    // A character's first byte asks for room for all of it, so that no line ends inside one.
    let needed = match byte {
        0 => return,
        0xF0.. => 4,
        0xE0.. => 3,
        0xC0.. => 2,
        _ => 1,
    };
    hw::masked(|| {
        let length = LINE_LENGTH.get();
        if byte == b'\n' || length.get() + needed > LONGEST_LINE {
            hw::set_register(hw::register::DEBUG_TEXT, 0);
            length.set(0);
        }
        if byte != b'\n' {
            hw::set_register(hw::register::DEBUG_TEXT, byte);
            length.set(length.get() + 1);
        }
    });
}

/// Starts a new line, unless this one has room for so many more bytes.
#[cfg(target_arch = "m68k")]
pub(crate) fn make_room(bytes: usize) {
    if usize::from(LINE_LENGTH.get().get()) + bytes > usize::from(LONGEST_LINE) {
        put(b'\n');
    }
}

/// Ends the line that a crash interrupted, if there is one.
#[cfg(target_arch = "m68k")]
pub(crate) fn end_line() {
    if LINE_LENGTH.get().get() != 0 {
        put(b'\n');
    }
}
