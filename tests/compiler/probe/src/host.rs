//! Runs a case on the host, which gives the expected values.

use std::cell::RefCell;
use std::fmt;
use std::ops::Range;
use std::panic::{self, Location};
use std::sync::Once;

use m68k_rt::Cause;

use crate::Case;

/// How a case ended.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum End {
    /// It returned.
    Returned,
    /// It panicked, on this line with this message.
    Panicked(u32, String),
    /// It reached the fault hook. The text is the cause, and the address if there is one.
    Faulted(String),
    /// The machine stopped it, for this reason.
    Stopped(String),
}

impl fmt::Display for End {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Returned => write!(f, "returned"),
            Self::Panicked(line, message) => write!(f, "panicked on line {line}: {message}"),
            Self::Faulted(fault) => write!(f, "faulted: {fault}"),
            Self::Stopped(reason) => write!(f, "was stopped: {reason}"),
        }
    }
}

/// All that a case did.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Outcome {
    /// The words of its values.
    pub words: Vec<u32>,
    /// How it ended.
    pub end: End,
}

/// One use of `check!`.
#[derive(Clone, Debug)]
pub struct Check {
    /// Where its words are among the case's.
    pub words: Range<usize>,
    /// Its place in the source, its expression and its value.
    pub description: String,
}

#[derive(Default)]
struct Recording {
    words: Vec<u32>,
    /// Describing every value would be slow, so a second run describes the one that differed.
    wanted: Option<usize>,
    found: Option<Check>,
    end: Option<End>,
}

thread_local!(static RECORDING: RefCell<Option<Recording>> = const { RefCell::new(None) });

/// Runs a case.
pub fn run(case: &Case) -> Outcome {
    let Recording { words, end, .. } = record(case, None);
    Outcome { words, end: end.unwrap_or(End::Returned) }
}

/// The check that emits a case's word number `index`.
pub fn find_check(case: &Case, index: usize) -> Option<Check> {
    record(case, Some(index)).found
}

fn record(case: &Case, wanted: Option<usize>) -> Recording {
    static HOOK: Once = Once::new();
    HOOK.call_once(record_panics);
    RECORDING.set(Some(Recording { wanted, ..Recording::default() }));
    // The hook has noted how it ended.
    let _ = panic::catch_unwind(case.run);
    RECORDING.take().expect("it was set above")
}

fn record_panics() {
    let usual = panic::take_hook();
    panic::set_hook(Box::new(move |panic| {
        if RECORDING.with_borrow(Option::is_none) {
            return usual(panic);
        }
        let (line, message) = (panic.location().map_or(0, Location::line), panic.payload_as_str().unwrap_or_default());
        recording(|recording| recording.end = Some(End::Panicked(line, message.to_owned())));
    }));
}

fn recording<R>(f: impl FnOnce(&mut Recording) -> R) -> R {
    RECORDING.with_borrow_mut(|recording| f(recording.as_mut().expect("values are reported only inside a case")))
}

/// Reports one word.
pub fn emit(word: u32) {
    recording(|recording| recording.words.push(word));
}

/// Emits the words of one check, and describes it if it is the wanted one.
#[track_caller]
pub fn report(observe: &dyn Fn(), describe: &dyn Fn() -> String) {
    let start = recording(|recording| recording.words.len());
    observe();
    let (end, wanted) = recording(|recording| (recording.words.len(), recording.wanted));
    if wanted.is_some_and(|index| (start..end).contains(&index)) {
        let check = Check { words: start..end, description: format!("{}: {}", Location::caller(), describe()) };
        recording(|recording| recording.found = Some(check));
    }
}

/// Ends the case with the fault that `_cause_it` must cause on the 68000.
pub fn faults(cause: Cause, address: Option<u32>, _cause_it: impl FnOnce()) {
    let address = address.map_or_else(String::new, |address| format!(" on {address:06x}"));
    recording(|recording| recording.end = Some(End::Faulted(format!("{}{address}", cause.name()))));
    panic::resume_unwind(Box::new(()));
}
