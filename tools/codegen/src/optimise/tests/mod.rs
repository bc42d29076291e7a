//! The file tests in `tests/passes`. Each has a function, the passes to run on it, and what they should give.

mod interpreter;
mod loops;

use std::path::{Path, PathBuf};
use std::{env, fs};

use mega_isa::Symbols;

use self::interpreter::{Outcome, interpret};
use super::Pass;
use crate::ir::Function;
use crate::replay::{read, replay, run_steps, steps};

/// Set this environment variable to write each file's result into it.
const BLESS_VARIABLE: &str = "MEGA_BLESS";
const EXPECT: &str = "; expect:\n";
const TRIALS: u32 = 60;

/// Each file's path, input and expected result.
fn files() -> Vec<(PathBuf, String, String)> {
    let folder = fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/passes")).unwrap();
    let split = |path: PathBuf| {
        let text = fs::read_to_string(&path).unwrap();
        let (input, expected) = text.split_once(EXPECT).unwrap_or((&text, ""));
        (path, input.to_owned(), expected.to_owned())
    };
    folder
        .map(|entry| entry.unwrap().path())
        .filter(|path| path.extension() == Some("ir".as_ref()))
        .map(split)
        .collect()
}

fn parsed(path: &Path, text: &str, symbols: &mut Symbols) -> Function {
    read(text, symbols).unwrap_or_else(|error| panic!("{}: {error}", path.display()))
}

/// The first trial in which two functions differ. Most trials must come to an end.
fn difference(before: &Function, after: &Function) -> Option<String> {
    let outcomes: Vec<(u32, Outcome)> = (0..TRIALS).filter_map(|seed| Some((seed, interpret(before, seed)?))).collect();
    if outcomes.len() < TRIALS as usize / 4 {
        return Some("it seldom ends; give its parameters ranges".into());
    }
    let differs = |(seed, outcome): &&(u32, Outcome)| interpret(after, *seed).as_ref() != Some(outcome);
    outcomes.iter().find(differs).map(|(seed, _)| format!("it does something else in trial {seed}"))
}

#[test]
fn each_file_gives_what_it_expects() {
    let mut faults = Vec::new();
    for (path, input, expected) in files() {
        match replay(&input) {
            Ok(result) if result == expected => {}
            Ok(result) if env::var_os(BLESS_VARIABLE).is_some() => {
                // The other tests are reading the file.
                let partial = path.with_extension("partial");
                fs::write(&partial, input + EXPECT + &result).and_then(|()| fs::rename(partial, path)).unwrap();
            }
            Ok(result) => faults.push(format!("{} gives:\n{result}", path.display())),
            Err(error) => faults.push(format!("{}: {error}", path.display())),
        }
    }
    assert!(faults.is_empty(), "{}\nIf that is right, run again with {BLESS_VARIABLE}=1", faults.join("\n"));
}

#[test]
fn each_function_does_the_same_after_its_passes() {
    let mut faults = Vec::new();
    for (path, input, _) in files() {
        let before = parsed(&path, &input, &mut Symbols::default());
        let mut after = before.clone();
        run_steps(&input, &mut after).unwrap_or_else(|error| panic!("{}: {error}", path.display()));
        faults.extend(difference(&before, &after).map(|fault| format!("{}: {fault}", path.display())));
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn each_pass_has_a_file_in_which_it_changes_something() {
    let mut untested = Pass::ALL.to_vec();
    for (path, input, _) in files() {
        let mut symbols = Symbols::default();
        let mut function = parsed(&path, &input, &mut symbols);
        for step in steps(&input).filter(|&step| step != "emit") {
            let before = function.display(&symbols).to_string();
            run_steps(&format!("; run: {step}"), &mut function).unwrap();
            let has_changed = function.display(&symbols).to_string() != before;
            untested.retain(|pass| !has_changed || pass.name() != step);
        }
    }
    assert_eq!(untested, []);
}

#[test]
fn what_is_printed_is_read_back() {
    for (path, input, expected) in files().into_iter().filter(|file| !steps(&file.1).any(|step| step == "emit")) {
        let mut symbols = Symbols::default();
        let printed = parsed(&path, &input, &mut symbols).display(&symbols).to_string();
        for text in [printed, expected].iter().filter(|text| !text.is_empty()) {
            assert_eq!(&parsed(&path, text, &mut symbols).display(&symbols).to_string(), text);
        }
    }
}

#[test]
fn a_wrong_result_is_noticed() {
    let function = |body: &str| {
        let text = format!("function private (d0, a0) -> (d0.w)\nb0(v0.w, v1.l):\n{body}\nreturn v2");
        parsed(Path::new("text"), &text, &mut Symbols::default())
    };
    for (right, wrong) in [
        ("v2 = ashr.w v0, 1", "v2 = lshr.w v0, 1"),
        ("v2 = zext.w v0.b", "v2 = add.b v0, 0"),
        ("v2 = load.w [v1]\nv3 = store.w v0, [v1]", "v3 = store.w v0, [v1]\nv2 = load.w [v1]"),
        ("v2 = load.w [v1]\nv3 = store.w v0, [v1]", "v2 = load.w [v1]"),
    ] {
        assert_eq!(difference(&function(right), &function(right)), None);
        assert!(difference(&function(right), &function(wrong)).is_some(), "{wrong}");
    }
}

#[test]
fn bad_text_is_refused_with_its_line() {
    for (body, fault) in [
        ("v1 = plus.w v0, 1", "line 3: no operation is `plus`"),
        ("v1 = add.q v0, 1", "line 3: expected a size, and found `q`"),
        ("v1 = add.w v0", "line 3: expected a value before the line's end"),
        ("v2 = add.w v0, v1", "v1 is not available"),
        ("jump b4()", "there is no block b4"),
        ("; run: hoist", "no step is `hoist`"),
        ("v1 = udiv.w v0, 3\n; run: emit", "b0 lacks the property NativeArithmetic"),
    ] {
        let error = replay(&format!("function private (d0) -> ()\nb0(v0.w):\n{body}")).unwrap_err().to_string();
        assert!(error.contains(fault), "{error}");
    }
}
