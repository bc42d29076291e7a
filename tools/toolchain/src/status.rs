//! Progress, warnings and errors on standard error, in cargo's style.

use std::fmt::{Arguments, Display};
use std::io::Write;

/// Reports a step, such as `Compiling core`.
pub fn step(verb: &str, subject: impl Display) {
    line(format_args!("\x1b[1;92m{verb:>12}\x1b[0m {subject}"));
}

/// Reports something that does not stop the work.
pub fn warning(message: impl Display) {
    line(format_args!("\x1b[1;33mwarning\x1b[0m: {message}"));
}

/// Reports what stopped the work.
pub fn error(message: impl Display) {
    line(format_args!("\x1b[1;91merror\x1b[0m: {message}"));
}

/// The stream drops colours where they are not wanted. A closed stream is no reason to stop a build.
fn line(text: Arguments) {
    let _ = anstream::stderr().write_all(format!("{text}\n").as_bytes());
}
