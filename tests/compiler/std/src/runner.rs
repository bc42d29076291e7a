//! What `rustc --test` expects of the `test` crate.
//!
//! Case 0 lists the tests, a line each: the name, a tab, and `run`, `ignore REASON` or `panic MESSAGE`. Case n runs the
//! nth of them.

use core::sync::atomic::{AtomicUsize, Ordering::Relaxed};

pub use TestFn::{StaticBenchFn, StaticTestFn};
pub use TestName::StaticTestName;
pub use core::hint::black_box;

pub enum TestName {
    StaticTestName(&'static str),
}

pub enum TestFn {
    StaticTestFn(fn() -> Result<(), crate::Failed>),
    StaticBenchFn(fn(&mut Bencher) -> Result<(), crate::Failed>),
}

/// Runs a benchmark once, as `cargo test` does.
pub struct Bencher;

impl Bencher {
    pub fn iter<T>(&mut self, mut f: impl FnMut() -> T) {
        black_box(f());
    }
}

pub enum ShouldPanic {
    No,
    Yes,
    YesWithMessage(&'static str),
}

pub enum TestType {
    UnitTest,
    IntegrationTest,
    Unknown,
}

pub struct TestDesc {
    pub name: TestName,
    pub ignore: bool,
    pub ignore_message: Option<&'static str>,
    pub source_file: &'static str,
    pub start_line: usize,
    pub start_col: usize,
    pub end_line: usize,
    pub end_col: usize,
    pub should_panic: ShouldPanic,
    pub compile_fail: bool,
    pub no_run: bool,
    pub test_type: TestType,
}

pub struct TestDescAndFn {
    pub desc: TestDesc,
    pub testfn: TestFn,
}

pub trait Termination {
    fn succeeded(self) -> bool;
}

impl Termination for () {
    fn succeeded(self) -> bool {
        true
    }
}

impl<E> Termination for Result<(), E> {
    fn succeeded(self) -> bool {
        self.is_ok()
    }
}

pub fn assert_test_result(result: impl Termination) -> Result<(), crate::Failed> {
    if result.succeeded() { Ok(()) } else { Err(crate::Failed) }
}

static CASE: AtomicUsize = AtomicUsize::new(0);

pub fn test_main_static_abort(tests: &[&TestDescAndFn]) {
    if let Some(number) = CASE.load(Relaxed).checked_sub(1) {
        let result = match tests[number].testfn {
            StaticTestFn(test) => test(),
            StaticBenchFn(bench) => bench(&mut Bencher),
        };
        return result.expect("the test returned an error");
    }
    for TestDescAndFn { desc, .. } in tests {
        let StaticTestName(name) = desc.name;
        let (kind, detail) = match desc.should_panic {
            _ if desc.ignore => ("ignore", desc.ignore_message.unwrap_or_default()),
            ShouldPanic::No => ("run", ""),
            ShouldPanic::Yes => ("panic", ""),
            ShouldPanic::YesWithMessage(message) => ("panic", message),
        };
        mega_probe::check!(format_args!("{name}\t{kind} {detail}"));
    }
}

#[lang = "start"]
fn start<T>(main: fn() -> T, _count: isize, _arguments: *const *const u8, _signals: u8) -> isize {
    main();
    0
}

unsafe extern "C" {
    /// Rustc writes it, and it calls `start`.
    safe fn main(count: i32, arguments: *const *const u8) -> i32;
}

mega_probe::main!(|case| {
    CASE.store(case, Relaxed);
    main(0, core::ptr::null());
});
