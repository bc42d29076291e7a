//! After any edit, a compilation with the memo of the last gives the program of one without, and repeats little.

use mega_codegen::{Goal, Guide, Input, Memo, Options, compile, compile_guided};

/// `main` calls the others, and what they do decides its loads, its tests and its registers.
const PROGRAM: &str = r#"
@a = global i16 0
@b = global i16 0
@c = global i16 0

define i16 @main(i16 %n) !dbg !2 {
start:
  store i16 7, ptr @a, align 2, !dbg !3
  %small = and i16 %n, 15, !dbg !3
  %got = call i16 @callee(i16 %small, i16 %n) #0, !dbg !3
  %again = load i16, ptr @a, align 2, !dbg !4
  %fits = icmp ult i16 %got, 256, !dbg !4
  %chosen = select i1 %fits, i16 %again, i16 %n, !dbg !4
  ret i16 %chosen, !dbg !4
}

define internal i16 @callee(i16 %x, i16 %y) #0 {
start:
  store i16 %y, ptr @b, align 2
  %is_small = icmp ult i16 %x, 16
  %mixed = select i1 %is_small, i16 %y, i16 99
  %result = and i16 %mixed, 255
  ret i16 %result
}

define i16 @bystander(i16 %n) !dbg !5 {
start:
  %old = load i16, ptr @c, align 2, !dbg !6
  %sum = add i16 %old, %n, !dbg !6
  store i16 %sum, ptr @b, align 2, !dbg !6
  call void asm sideeffect "1: dbra %d0,1b", "~{d0}"(), !dbg !6
  ret i16 %old, !dbg !6
}

attributes #0 = { noinline }
!1 = !DIFile(filename: "game.rs", directory: "")
!2 = distinct !DISubprogram(name: "main", file: !1, line: 10)
!3 = !DILocation(line: 11, column: 5, scope: !2)
!4 = !DILocation(line: 12, column: 5, scope: !2)
!5 = distinct !DISubprogram(name: "bystander", file: !1, line: 20)
!6 = !DILocation(line: 21, column: 5, scope: !5)
"#;

const STEPS_OF_A_FUNCTION: usize = 3;
const CHECKED: Options = Options { goal: Goal::Speed, verify: true };

struct Outcome {
    /// The memo, as it is stored.
    stored: Vec<u8>,
    steps_run: usize,
    /// The whole program, with its lines.
    described: String,
}

fn describe(program: &mega_isa::Program) -> String {
    format!("{}{:?}{:?}", program.listing(), program.sections, program.sources)
}

fn build(program: &str, options: &Options, earlier: Option<&Outcome>) -> Outcome {
    let input = Input { program, libraries: &[] };
    let memo: Memo = earlier.map(|it| postcard::from_bytes(&it.stored).unwrap()).unwrap_or_default();
    let described = describe(&compile_guided(&input, None, Guide::None, options, &memo).unwrap().0);
    assert_eq!(described, describe(&compile(&input, options).unwrap()));
    Outcome { stored: postcard::to_allocvec(&memo).unwrap(), steps_run: memo.steps_run(), described }
}

/// How many steps run after an edit, which must change the program.
fn steps_after(old: &str, new: &str) -> usize {
    let before = build(PROGRAM, &CHECKED, None);
    let after = build(&PROGRAM.replacen(old, new, 1), &CHECKED, Some(&before));
    assert_ne!(before.described, after.described, "{new}");
    after.steps_run
}

#[test]
fn only_the_edited_function_is_generated_again() {
    assert_eq!(build(PROGRAM, &CHECKED, None).steps_run, 3 * STEPS_OF_A_FUNCTION);
    assert_eq!(steps_after("add i16 %old", "xor i16 %old"), STEPS_OF_A_FUNCTION);
}

#[test]
fn other_lines_and_other_names_need_no_step() {
    assert_eq!(steps_after("line: 21", "line: 35"), 0);
    assert_eq!(steps_after("load i16, ptr @c", "load i16, ptr @a"), 0);
}

#[test]
fn a_new_function_that_renumbers_everything_leaves_the_others_alone() {
    let first = "@z = global i32 1\n\
        define void @first() !dbg !5 {\nstart:\n  store i32 5, ptr @z, align 2, !dbg !7\n  ret void, !dbg !7\n}\n\
        !7 = !DILocation(line: 22, column: 1, scope: !5)\n@a =";
    assert_eq!(steps_after("@a =", first), STEPS_OF_A_FUNCTION);
}

#[test]
fn an_edit_reaches_the_functions_that_relied_on_it() {
    let more_registers = "call void asm sideeffect \"nop\", \"~{d1},~{d2},~{d3},~{a0},~{a1},~{a2}\"()\n  %is_small =";
    // The other function's first step needs nothing from outside.
    for (old, new) in [("%mixed, 255", "%mixed, 511"), ("%n, 15", "%n, 31"), ("%is_small =", more_registers)] {
        assert_eq!(steps_after(old, new), 2 * STEPS_OF_A_FUNCTION - 1, "{new}");
    }
    // Only the caller is really different: it can no longer keep `@a` across the call.
    assert_eq!(steps_after("store i16 %y, ptr @b", "store i16 %y, ptr @a"), STEPS_OF_A_FUNCTION - 1);
}

#[test]
fn two_statics_that_become_one_are_not_taken_for_two() {
    assert_eq!(steps_after("load i16, ptr @c", "load i16, ptr @b"), STEPS_OF_A_FUNCTION);
}

#[test]
fn other_options_share_nothing() {
    let before = build(PROGRAM, &CHECKED, None);
    for options in [Options { goal: Goal::Size, ..CHECKED }, Options { verify: false, ..CHECKED }] {
        assert_eq!(build(PROGRAM, &options, Some(&before)).steps_run, before.steps_run);
    }
}

#[test]
fn the_memo_keeps_only_what_the_last_compilation_used() {
    let edited = PROGRAM.replacen("add i16 %old", "xor i16 %old", 1);
    let (first, clean) = (build(PROGRAM, &CHECKED, None), build(&edited, &CHECKED, None));
    assert!(build(&edited, &CHECKED, Some(&first)).stored == clean.stored);
}
