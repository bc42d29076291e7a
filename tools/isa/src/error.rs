//! Why an instruction has no encoding.

use std::fmt;

/// Why an instruction has no encoding.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum EncodeError {
    /// The 68000 has no such combination of operation, size and addressing modes.
    IllegalOperands,
    /// A register has not been allocated.
    VirtualRegister,
    /// A value does not fit its field.
    OutOfRange {
        /// The field, as a noun.
        field: &'static str,
        /// The value.
        value: i32,
        /// The least that fits.
        min: i32,
        /// The most that fits.
        max: i32,
    },
    /// A short branch goes to the very next instruction; that encoding announces a word branch.
    ShortBranchToNext,
    /// A branch goes to an odd address.
    OddTarget,
}

impl fmt::Display for EncodeError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::IllegalOperands => f.write_str("the 68000 has no form of this instruction with these operands"),
            Self::VirtualRegister => f.write_str("a virtual register was never allocated"),
            Self::OutOfRange { field, value, min, max } => {
                write!(f, "the {field} is {value}, but must be from {min} to {max}")
            }
            Self::ShortBranchToNext => {
                f.write_str("a short branch cannot go to the very next instruction; drop its `.s`")
            }
            Self::OddTarget => f.write_str("the branch goes to an odd address; put `.even` before its label"),
        }
    }
}

impl std::error::Error for EncodeError {}
