//! The screen and the log line for a panic, a CPU exception or a stack overflow.
//!
//! It trusts none of the library's state, and sets the video chip up afresh.

use core::fmt::{self, Write};
use core::panic::PanicInfo;
use core::sync::atomic::{AtomicBool, Ordering};

use crate::hw::{self, Memory};
use crate::log::{self, Log};
use crate::video::{self, Color, builtin_font};

const BACKDROP: Color = Color::new(2, 0, 1);
const MARGIN: u16 = 2;
const RIGHT: u16 = 40 - MARGIN;
const BOTTOM: u16 = 28 - 1;

#[panic_handler]
fn on_panic(info: &PanicInfo<'_>) -> ! {
    static PANICKING: AtomicBool = AtomicBool::new(false);

    m68k_rt::interrupt::disable();
    // A message whose `Display` panics would otherwise go round for ever.
    if !PANICKING.swap(true, Ordering::Relaxed) {
        let mut report = Report::start("PANIC");
        let _ = write!(report, "{}", info.message());
        if let Some(location) = info.location() {
            report.paragraph(" ");
            // Formatting a string would put the code for padding it into every ROM.
            report.write("at ");
            report.write(location.file());
            let _ = write!(report, ":{}:{}", location.line(), location.column());
        }
    }
    finish()
}

#[m68k_rt::fault]
fn on_fault(fault: &m68k_rt::Fault) -> ! {
    let _ = write!(Report::start("CRASH"), "{fault}");
    finish()
}

fn finish() -> ! {
    log::put(b'\n');
    m68k_rt::halt()
}

/// Writes to the screen and, as one line, to the log.
struct Report {
    column: u16,
    row: u16,
}

impl Report {
    fn start(title: &str) -> Self {
        hw::unlock();
        hw::silence();
        video::reset_chip(BACKDROP);
        log::end_line();
        let mut report = Self { column: MARGIN, row: MARGIN };
        report.write(title);
        report.paragraph(": ");
        report
    }

    /// Leaves a blank row on the screen, and `separator` in the log.
    fn paragraph(&mut self, separator: &str) {
        let _ = Log.write_str(separator);
        self.column = MARGIN;
        // However long the message was, the place still gets its rows.
        self.row = (self.row + 2).min(BOTTOM - 3);
    }

    #[inline(never)]
    fn write(&mut self, text: &str) {
        for byte in text.bytes() {
            log::put(byte);
            if byte == b'\n' || self.column == RIGHT {
                (self.column, self.row) = (MARGIN, (self.row + 1).min(BOTTOM));
            }
            let continues_character = byte & 0xC0 == 0x80;
            if byte != b'\n' && !continues_character && self.row < BOTTOM {
                hw::start_writing(Memory::Video, video::PLANE_A + self.row * 128 + self.column * 2);
                hw::write_data(builtin_font::tile(char::from(byte)));
                self.column += 1;
            }
        }
    }
}

impl Write for Report {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.write(text);
        Ok(())
    }
}
