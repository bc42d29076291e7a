//! The screen and the log for a panic, a CPU exception or a stack overflow.
//!
//! It trusts none of the library's state, and sets the VDP up afresh. `mega-debug` reads what it logs.

use core::fmt::{self, Write};
use core::panic::PanicInfo;
use core::sync::atomic::{AtomicBool, Ordering};

use m68k_rt::{Snapshot, text};

use crate::hw::{self, Memory};
use crate::log::{self, Log};
use crate::video::Color;
use crate::video::chip::mode::PLANE_A;
use crate::video::control::start::reset_chip;
use crate::video::picture::text::builtin_font;

const BACKDROP: Color = Color::new(2, 0, 1);
const MARGIN: u16 = 2;
const RIGHT: u16 = 40 - MARGIN;
const BOTTOM: u16 = 28 - 1;

#[panic_handler]
fn on_panic(info: &PanicInfo<'_>) -> ! {
    static PANICKING: AtomicBool = AtomicBool::new(false);

    m68k_rt::interrupt::disable();
    // A message whose `Display` panics would otherwise go round for ever.
    if !PANICKING.load(Ordering::Relaxed) {
        PANICKING.store(true, Ordering::Relaxed);
        // SAFETY: interrupts are masked, and only a fault, which never comes back here, takes another.
        let snapshot = unsafe { Snapshot::take() };
        let mut report = Report::start("PANIC");
        let _ = write!(report, "{}", info.message());
        if let Some(location) = info.location() {
            // A place that is split over two lines of the log cannot be clicked.
            log::make_room(" at :99999:999".len() + location.file().len());
            report.paragraph(" ");
            // Formatting a string would put the code for padding it into every ROM.
            report.write("at ");
            report.write(location.file());
            report.coordinate(location.line());
            report.coordinate(location.column());
        }
        report.snapshot(snapshot);
    }
    finish()
}

#[m68k_rt::fault]
fn on_fault(fault: &m68k_rt::Fault) -> ! {
    let mut report = Report::start("CRASH");
    let _ = write!(report, "{fault}");
    // SAFETY: the runtime has just taken it.
    report.snapshot(unsafe { Snapshot::last() });
    finish()
}

fn finish() -> ! {
    log::put(b'\n');
    halt()
}

/// `cargo mega debug` stops here, by this name.
#[inline(never)]
fn halt() -> ! {
    m68k_rt::halt()
}

/// Writes to the screen and to the log.
struct Report {
    column: u16,
    row: u16,
}

impl Report {
    fn start(title: &str) -> Self {
        hw::unlock();
        hw::silence();
        reset_chip(BACKDROP);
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
    fn coordinate(&mut self, number: u32) {
        self.put(b':');
        self.write(text::decimal(&mut [0; 10], number));
    }

    /// What a long message leaves no room for still reaches the log.
    #[inline(never)]
    fn snapshot(&mut self, snapshot: &Snapshot) {
        self.row += 1;
        self.table("\nREGISTERS D0-D7 A0-A7 SR", snapshot.registers());
        self.row += 1;
        self.table("\nBACKTRACE", snapshot.returns());
        // With these, the tool can tell the calls in progress from what earlier ones left behind.
        self.row = BOTTOM;
        self.table("\nFOUND AT", snapshot.places());
    }

    #[inline(never)]
    fn table(&mut self, heading: &str, numbers: &[u32]) {
        self.write(heading);
        for (index, &number) in numbers.iter().enumerate() {
            self.put(if index % 4 == 0 { b'\n' } else { b' ' });
            self.write(text::hexadecimal(&mut [0; 8], number));
        }
    }

    #[inline(never)]
    fn write(&mut self, text: &str) {
        text.bytes().for_each(|byte| self.put(byte));
    }

    #[inline(never)]
    fn put(&mut self, byte: u8) {
        log::put(byte);
        if byte == b'\n' || self.column == RIGHT {
            (self.column, self.row) = (MARGIN, (self.row + 1).min(BOTTOM));
        }
        let continues_character = byte & 0xC0 == 0x80;
        if byte != b'\n' && !continues_character && self.row < BOTTOM {
            hw::start_writing(Memory::Vram, PLANE_A + self.row * 128 + self.column * 2);
            hw::write_data(builtin_font::tile(char::from(byte)));
            self.column += 1;
        }
    }
}

impl Write for Report {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.write(text);
        Ok(())
    }

    /// UTF-8, in less code than `core` takes.
    fn write_char(&mut self, character: char) -> fmt::Result {
        let code = u32::from(character);
        let (mut shift, mut lead) = (0, 0);
        if code >= 0x80 {
            lead = 0x80;
            while code >> shift > u32::from(!lead >> 1) {
                (shift, lead) = (shift + 6, lead >> 1 | 0x80u8);
            }
        }
        self.put(lead | (code >> shift) as u8);
        while shift != 0 {
            shift -= 6;
            self.put(0x80 | (code >> shift) as u8 & 0x3F);
        }
        Ok(())
    }
}
