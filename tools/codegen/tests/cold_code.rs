//! What is compiled for size without a profile, and what must stay fast.

use mega_codegen::{Goal, Input, Options, compile};

/// `@square` shows its treatment: for size, a helper multiplies. `@frame` is most of the program.
const COMMON: &str = "
@port = external global i32
@hook = internal global ptr null
@vtable = internal constant [1 x ptr] [ptr @square]
declare void @outside(ptr)
define internal void @_ZN4core9panicking5panicE(ptr %p) noinline {
call void @outside(ptr %p)
unreachable
}
define internal void @square() noinline ATTRIBUTES {
%x = load volatile i32, ptr @port, align 2
%y = mul i32 %x, %x
store volatile i32 %y, ptr @port, align 2
ret void
}
";
const CALL: &str = "call void @square()";
const FRAME: &str = "call void @frame()";
const IF: &str = "%n = load volatile i32, ptr @port, align 2\n%c = icmp eq i32 %n, 0\nbr i1 %c";

fn listing(program: &str, goal: Goal) -> String {
    compile(&Input { program, libraries: &[] }, &Options { goal, verify: true }).unwrap().listing()
}

fn function<'a>(listing: &'a str, name: &str) -> &'a str {
    listing.split_once(&format!("\n{name}:\n")).unwrap().1.split(".section").next().unwrap()
}

/// Whether `@square` is small, with this code before the main loop and in it, and these other functions.
fn is_small(attributes: &str, start: &str, turn: &str, others: &str) -> bool {
    let work = "store volatile i32 1, ptr @port, align 2\n".repeat(60);
    let program = format!(
        "{}{others}\ndefine internal void @frame() noinline {{\n{work}ret void\n}}\n\
         define void @__m68k_main() {{\n{start}\nbr label %turn\nturn:\n{turn}\nbr label %turn\n}}\n",
        COMMON.replace("ATTRIBUTES", attributes)
    );
    function(&listing(&program, Goal::Speed), "square").contains("__m68k_mul32")
}

#[test]
fn start_up_is_small_but_for_what_its_loops_call() {
    assert!(is_small("", CALL, FRAME, ""));
    assert!(!is_small("", CALL, &format!("{FRAME}\n{CALL}"), ""));
    let load = format!("br label %load\nload:\n{CALL}\n{IF}, label %load, label %loaded\nloaded:");
    assert!(!is_small("", &load, FRAME, ""));
    assert!(!is_small("", "store volatile ptr @square, ptr @hook, align 2", FRAME, ""));
}

#[test]
fn a_screen_that_runs_once_is_fast_if_its_loop_is_long() {
    let is_screen_small = |stores: usize| {
        let work = |count| "store volatile i32 1, ptr @port, align 2\n".repeat(count);
        let program = format!(
            "@port = external global i32\ndeclare void @commit()\n\
             define internal void @screen() noinline {{\nbr label %turn\nturn:\n{}call void @commit()\n\
             %x = load volatile i32, ptr @port, align 2\n%y = mul i32 %x, %x\nstore volatile i32 %y, ptr @port, align 2\n\
             {IF}, label %turn, label %done\ndone:\nret void\n}}\n\
             define void @__m68k_main() {{\ncall void @screen()\nbr label %turn\nturn:\n{}br label %turn\n}}\n",
            work(stores),
            work(200)
        );
        function(&listing(&program, Goal::Speed), "screen").contains("__m68k_mul32")
    };
    assert_eq!([1, 70].map(is_screen_small), [true, false]);
}

#[test]
fn a_program_that_works_and_then_idles_has_no_start_up() {
    assert!(!is_small("", &format!("{CALL}\n{FRAME}"), "", ""));
}

#[test]
fn a_cold_function_is_small_unless_a_handler_calls_it() {
    let turn = format!("{FRAME}\n{CALL}");
    assert!(is_small("cold", "", &turn, ""));
    let handler = format!("define void @handler() section \".text.interrupt\" {{\n{CALL}\nret void\n}}");
    assert!(!is_small("cold", "", &turn, &handler));
}

#[test]
fn a_function_is_not_cold_for_calling_one_that_is() {
    let others = |body: &str| {
        format!(
            "define internal void @rare() cold noinline {{\ncall void @outside(ptr null)\nret void\n}}\n\
             define internal void @update() cold noinline {{\n{CALL}\n{body}\nret void\n}}"
        )
    };
    let turn = format!("{FRAME}\ncall void @update()");
    assert!(is_small("", "", &turn, &others("")));
    assert!(!is_small("", "", &turn, &others("call void @rare()")));
}

#[test]
fn what_only_a_panic_can_reach_is_small() {
    let turn = |callee: &str, after: &str| {
        format!(
            "{FRAME}\n{IF}, label %stop, label %on\nstop:\ncall void @{callee}(ptr @vtable)\nunreachable\non:\n{after}"
        )
    };
    assert!(is_small("", "", &turn("_ZN4core9panicking5panicE", ""), ""));
    assert!(!is_small("", "", &turn("_ZN4core9panicking5panicE", "call void @outside(ptr @vtable)"), ""));
    // This may be a scene that never ends.
    assert!(!is_small("", "", &turn("outside", ""), ""));
}

#[test]
fn repeated_arithmetic_is_shared_only_for_size() {
    let stir = "%x# = load volatile i16, ptr %p, align 2\n%a# = shl i16 %x#, 7\n%b# = xor i16 %a#, %x#\n\
                %c# = lshr i16 %b#, 9\n%d# = xor i16 %b#, %c#\n%e# = shl i16 %d#, 5\n%y# = xor i16 %d#, %e#\n\
                store volatile i16 %d#, ptr %p, align 2\nstore volatile i16 %y#, ptr %p, align 2\n";
    let body: String = (0..5).map(|number| stir.replace('#', &number.to_string())).collect();
    let program = format!("define void @f(ptr %p) {{\n{body}ret void\n}}\n");
    let shifts = |goal| listing(&program, goal).matches("#7,").count();
    assert_eq!([Goal::Speed, Goal::Size].map(shifts), [5, 1]);
}

#[test]
fn the_lighter_way_of_a_branch_comes_last_however_great_the_weights() {
    let first_arm_is_last = |weights: &str| {
        let program = format!(
            "@port = external global i32\ndefine void @f() {{\n{IF}, label %a, label %b, !prof !0\n\
             a:\nstore volatile i32 1111, ptr @port, align 2\nret void\n\
             b:\nstore volatile i32 2222, ptr @port, align 2\nret void\n}}\n\
             !0 = !{{!\"branch_weights\", {weights}}}\n"
        );
        let listing = listing(&program, Goal::Speed);
        listing.find("#1111").unwrap() > listing.find("#2222").unwrap()
    };
    let weights = ["i32 1, i32 2000", "i32 2000, i32 1", "i32 70000, i32 -5", "i32 -5, i32 70000"];
    assert_eq!(weights.map(first_arm_is_last), [true, false, true, false]);
}
