//! What the fault hook is told. `asm/fault.s` builds these values, so their layout is fixed.

use core::fmt;

/// Why the program cannot go on.
///
/// ```
/// use m68k_rt::Cause;
///
/// assert_eq!(Cause::StackOverflow.name(), "stack overflow");
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[repr(u16)]
pub enum Cause {
    /// The hardware refused a memory access.
    BusError,
    /// A word or a long was read or written at an odd address, or the program jumped to one.
    AddressError,
    /// The CPU met a word that is not an instruction. An abort is compiled to this.
    IllegalInstruction,
    /// `DIVU` or `DIVS` divided by zero. Rust's own division panics instead.
    DivideByZero,
    /// `CHK` found a value out of bounds.
    Check,
    /// `TRAPV` found the overflow flag set.
    Overflow,
    /// A privileged instruction ran in user mode.
    PrivilegeViolation,
    /// The trace bit was set.
    Trace,
    /// A `TRAP` instruction ran.
    Trap,
    /// An interrupt came that has no handler.
    UnhandledInterrupt,
    /// The stack is full.
    StackOverflow,
}

impl Cause {
    /// The cause in a few lower-case words.
    // Inlined, the table of names would become a branch for each.
    #[inline(never)]
    pub const fn name(self) -> &'static str {
        match self {
            Self::BusError => "bus error",
            Self::AddressError => "address error",
            Self::IllegalInstruction => "illegal instruction",
            Self::DivideByZero => "division by zero",
            Self::Check => "CHK",
            Self::Overflow => "TRAPV",
            Self::PrivilegeViolation => "privilege violation",
            Self::Trace => "trace",
            Self::Trap => "TRAP",
            Self::UnhandledInterrupt => "unhandled interrupt",
            Self::StackOverflow => "stack overflow",
        }
    }
}

/// A CPU exception or a stack overflow.
///
/// ```standalone_crate
/// use m68k_rt::{Cause, Fault};
///
/// #[m68k_rt::fault]
/// fn on_fault(fault: &Fault) -> ! {
///     match (fault.cause(), fault.address()) {
///         (Cause::AddressError, Some(address)) => panic!("{address:X} is odd"),
///         _ => m68k_rt::halt(),
///     }
/// }
/// ```
#[doc(alias = "exception")]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(C)]
pub struct Fault {
    pc: u32,
    address: u32,
    cause: Cause,
}

impl Fault {
    /// What happened.
    pub const fn cause(&self) -> Cause {
        self.cause
    }

    /// The program counter that the CPU saved: at, or a few bytes after, the instruction at fault. A stack overflow
    /// has none.
    ///
    /// ```
    /// fn is_in_ram(fault: &m68k_rt::Fault) -> bool {
    ///     fault.pc().is_some_and(|pc| pc & 0xFF_0000 == 0xFF_0000)
    /// }
    /// ```
    pub const fn pc(&self) -> Option<u32> {
        match self.cause {
            Cause::StackOverflow => None,
            _ => Some(self.pc),
        }
    }

    /// The address whose access caused a bus error or an address error.
    pub const fn address(&self) -> Option<u32> {
        match self.cause {
            Cause::BusError | Cause::AddressError => Some(self.address),
            _ => None,
        }
    }
}

/// As in `address error on $FF0101 near $000A2C`.
impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.cause.name())?;
        if let Some(address) = self.address() {
            write_address(f, " on $", address)?;
        }
        self.pc().map_or(Ok(()), |pc| write_address(f, " near $", pc))
    }
}

/// The 24 bits that reach the bus.
#[inline(never)]
fn write_address(f: &mut fmt::Formatter<'_>, label: &str, address: u32) -> fmt::Result {
    f.write_str(label)?;
    f.write_str(crate::text::hexadecimal(&mut [0; 6], address))
}

#[cfg(test)]
mod tests {
    extern crate std;

    use std::string::ToString;

    use super::*;

    #[test]
    fn a_fault_shows_the_addresses_that_it_has() {
        let shown = |cause| Fault { pc: 0xA2C, address: 0xFFFF_0101, cause }.to_string();
        assert_eq!(shown(Cause::AddressError), "address error on $FF0101 near $000A2C");
        assert_eq!(shown(Cause::DivideByZero), "division by zero near $000A2C");
        assert_eq!(shown(Cause::StackOverflow), "stack overflow");
    }
}
