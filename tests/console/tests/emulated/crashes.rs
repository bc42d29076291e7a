//! The crash screen, the log, and large state.

use console_tests::{Canvas, case, repository};
use mega_build::{Options, Project};
use megadrive::math::Fix16;

/// The screen with the logged registers and backtrace from `row` down.
fn crash_screen(title: &str, log: &[String], mut row: usize) -> Canvas {
    assert_eq!([&log[1], &log[7]], ["REGISTERS D0-D7 A0-A7 SR", "BACKTRACE"]);
    let mut screen = Canvas::new([2, 0, 1]).text(title, 2, 2);
    for line in log[1..].iter().take_while(|line| *line != "FOUND AT") {
        row += usize::from(line == "BACKTRACE");
        screen = screen.text(line, 2, row as _);
        row += 1;
    }
    screen
}

#[test]
fn a_panic_shows_its_message_and_place() {
    let file = "tests/console/roms/src/bin/cases/main.rs";
    let source = std::fs::read_to_string(repository(file)).unwrap();
    let line = source.lines().position(|line| line.contains("lives left")).unwrap() + 1;
    let place = format!("at {file}:{line}:13");

    let rom = case("panic");
    let (log, picture) = (rom.log(60), rom.boot().picture());
    assert_eq!(log[0], format!("PANIC: -1 lives left {place}"));
    let screen =
        crash_screen("PANIC", &log, 9).text("-1 lives left", 2, 4).text(&place[..36], 2, 6).text(&place[36..], 2, 7);
    screen.check(&picture);
}

#[test]
fn a_stack_overflow_is_named() {
    let rom = case("stack_overflow");
    let log = rom.log(60);
    assert_eq!(log[0], "CRASH: stack overflow");
    crash_screen("CRASH", &log, 6).text("stack overflow", 2, 4).check(&rom.boot().picture());
}

#[test]
fn other_mistakes_are_explained() {
    for (name, explanation) in [
        ("odd_address", "CRASH: address error on $FF0101 near $"),
        ("out_of_tiles", "123 tiles wanted, 109 free"),
        ("masked_commit", "PANIC: a commit inside a critical section"),
    ] {
        let log = case(name).log(60).concat();
        assert!(log.contains(explanation) && !log.contains("done"), "{name}: {log}");
    }
}

#[test]
fn panics_and_errors_bring_no_code_for_padding() {
    let project = Project::open(Some(&repository("tests/console/shooter/Cargo.toml")), None).unwrap();
    let built = project.build(&Options::default()).unwrap();
    let has = |part: &str| built.linked.symbols().iter().any(|symbol| symbol.name.contains(part));
    assert!(has("panic_bounds_check") && has("6result13unwrap_failed"));
    assert!(!has("Formatter12pad_integral") && !has("Formatter3pad") && !has("3fmtReNtB6_7Display"));
}

#[test]
fn large_state_is_built_in_place() {
    assert_eq!(case("large_state").log(120), ["7 [2, 4, 5]", "done"]);
}

#[test]
fn long_log_lines_are_continued_between_characters() {
    let expected = ["-".repeat(126), format!("é{}", "=".repeat(125)), "=".repeat(75), "next".into(), "done".into()];
    assert_eq!(case("long_log").log(60), expected);
}

#[test]
fn fix16_wraps_where_overflow_checks_are_off() {
    let lines = [(1448, 1448), (1449, 1449), (-96, 128), (i16::MIN, -64), (-7, 3)].map(|(a, b)| {
        let (a, b) = (Fix16::from_bits(a), Fix16::from_bits(b));
        format!("{} {:?} {} {:?}", a.wrapping_mul(b), a.checked_mul(b), a.wrapping_div(b), a.checked_div(b))
    });
    assert_eq!(case("fix16").log(60), [&lines[..], &["done".into()]].concat());
}
