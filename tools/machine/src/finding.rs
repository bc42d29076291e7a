//! The rules of the hardware, and what is noted when one is broken.

use std::fmt;

macro_rules! rules {
    ($($(#[$doc:meta])* $variant:ident = $name:literal, $help:literal;)*) => {
        /// Something that a ROM must not do on a console.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Rule { $($(#[$doc])* $variant,)* }

        impl Rule {
            /// Every rule.
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            /// Its name in reports and on the command line.
            pub fn name(self) -> &'static str {
                match self { $(Self::$variant => $name,)* }
            }

            /// How to keep it.
            pub fn help(self) -> &'static str {
                match self { $(Self::$variant => $help,)* }
            }
        }
    };
}

rules! {
    /// The header is wrong.
    Header = "header", "`cargo mega info` shows the whole header";
    /// The checksum is wrong.
    Checksum = "checksum", "store the sum of the words from $200 on at $18E, after the last change to the ROM";
    /// The VDP is used while locked.
    Tmss = "tmss", "if the low nibble of $A10001 is not 0, first write the long `SEGA` to $A14000";
    /// RAM is used before it is written.
    UninitialisedRead = "uninitialised-read", "emulators clear RAM and consoles do not: write it before reading it";
    /// The stack leaves its room.
    StackOverflow = "stack-overflow", "recurse less deeply, or keep large values off the stack";
    /// A word or long is at an odd address.
    OddAccess = "odd-access", "align the data to 2 bytes, or go byte by byte";
    /// Nothing is at an address.
    UnmappedAccess = "unmapped-access", "check the pointer; a console hangs or reads junk there";
    /// ROM is written.
    RomWrite = "rom-write", "check the pointer; a cartridge ignores the write, and a flash cartridge may not";
    /// ROM is read while save RAM covers it.
    HiddenRom = "hidden-rom", "unmap save RAM through $A130F1 before anything reads ROM from $200000 up";
    /// The program panics, or the CPU takes an exception.
    Crash = "crash", "the same seed and input repeat it";
    /// `TAS` is used on memory.
    Tas = "tas", "use BSET, which also tests and sets in one instruction";
    /// The data port is read while set to write.
    VdpRead = "vdp-read", "send a read command first; CLR and Scc read before they write, so use MOVE";
    /// A handler comes between the parts of a command, or between a command and its data.
    SplitCommand = "split-command", "mask interrupts from a command's first word to its last data";
    /// A transfer is started in a way that some consoles corrupt.
    DmaTrigger = "dma-trigger", "keep the Z80 off the bus, and send the last word by a MOVE.W from work RAM";
    /// A transfer's source crosses 128 KiB.
    DmaBoundary = "dma-boundary", "split the transfer at the boundary, and drop empty ones";
    /// Transfers outlast the vblank.
    DmaOverrun = "dma-overrun", "send less in one frame, or switch the display off meanwhile";
    /// The VDP is used during a fill or a copy.
    DmaBusy = "dma-busy", "wait for bit 1 of the status to clear";
    /// An H-interrupt is still waiting when the next is due.
    MissedLine = "missed-line", "a line lasts 488 cycles: shorten the handler, call it less often, or mask interrupts for less long";
    /// CRAM is written in the picture, and not by an H-interrupt's handler.
    CramDot = "cram-dot", "write colours in the vblank or the hblank, or with the display off";
    /// The Z80's side is touched without its bus.
    Z80Bus = "z80-bus", "lift the Z80's reset, write $0100 to $A11100, and wait for bit 8 there to read 0";
    /// The Z80's side is accessed by words.
    Z80Word = "z80-word", "the Z80's bus is 8 bits wide: go byte by byte";
    /// The YM2612 is written before it is ready.
    YmBusy = "ym-busy", "wait for bit 7 of the chip's status to clear";
    /// The sprite list does not end properly.
    SpriteList = "sprite-list", "give the last sprite a link of 0";
    /// The game's loop keeps taking longer than a frame.
    LateFrames = "late-frames", "`cargo mega profile`, with the same input, shows where the time goes";
}

/// How sure the harm is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Severity {
    /// Working games do this too.
    Warning,
    /// Some console misbehaves.
    Error,
}

/// The code that broke a rule.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Place {
    /// None: it is the file's fault.
    File,
    /// The 68000's instruction at this address.
    M68k(u32),
    /// The Z80's instruction at this address.
    Z80(u16),
}

/// A rule that was broken at one place.
#[derive(Clone, Debug)]
pub struct Finding {
    /// The rule.
    pub rule: Rule,
    /// How sure the harm is.
    pub severity: Severity,
    /// What happened the first time.
    pub message: String,
    /// The frame of the first time.
    pub frame: u32,
    /// The instruction.
    pub place: Place,
    /// The calls that led there, innermost first, if they are known.
    pub callers: Vec<u32>,
    /// How often it happened.
    pub count: u64,
}

impl fmt::Display for Finding {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let severity = if self.severity == Severity::Error { "error" } else { "warning" };
        write!(formatter, "{severity}[{}]: {}", self.rule.name(), self.message)?;
        match self.place {
            Place::File => return Ok(()),
            Place::M68k(address) => write!(formatter, "\n  in frame {} at ${address:06X}", self.frame)?,
            Place::Z80(address) => write!(formatter, "\n  in frame {} at the Z80's ${address:04X}", self.frame)?,
        }
        if self.count > 1 { write!(formatter, ", {} times in all", self.count) } else { Ok(()) }
    }
}

/// A broken rule as a chip sees it, which knows neither the frame nor the calls.
pub(crate) struct Alarm {
    pub rule: Rule,
    pub severity: Severity,
    pub message: String,
    /// `None` for the instruction under way.
    pub place: Option<Place>,
}

/// The alarms of the instruction under way.
#[derive(Default)]
pub(crate) struct Alarms(pub Vec<Alarm>);

impl Alarms {
    #[cold]
    pub fn error(&mut self, rule: Rule, message: impl fmt::Display) -> &mut Alarm {
        self.0.push_mut(Alarm { rule, severity: Severity::Error, message: message.to_string(), place: None })
    }

    #[cold]
    pub fn warning(&mut self, rule: Rule, message: impl fmt::Display) -> &mut Alarm {
        self.0.push_mut(Alarm { rule, severity: Severity::Warning, message: message.to_string(), place: None })
    }
}
