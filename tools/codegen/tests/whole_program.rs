//! What one function gains from knowing the others, and where it must not.

use mega_codegen::{Input, Options, compile};

/// The instructions of one function of a program.
fn listing(program: &str, name: &str) -> String {
    let options = Options { verify: true, ..Options::default() };
    let listing = compile(&Input { program, libraries: &[] }, &options).unwrap().listing();
    let (_, rest) = listing.split_once(&format!("\n{name}:\n")).unwrap();
    rest.split(".section").next().unwrap().to_owned()
}

/// Whether a store of a constant to `@a` is still read back after a call of a function with this body.
fn reloads_after(body: &str) -> bool {
    let program = format!(
        "@a = internal global i16 0\n@b = internal global i16 0\ndeclare void @outside()\n\
         define internal void @callee(ptr %p, i1 %c) noinline {{\n{body}\nret void\n}}\n\
         define i16 @f(i1 %c) {{\nstore i16 7, ptr @a, align 2\ncall void @callee(ptr @b, i1 %c)\n\
         %r = load i16, ptr @a, align 2\nret i16 %r\n}}\n"
    );
    listing(&program, "f").contains("move.w a,d0")
}

#[test]
fn a_call_changes_only_what_its_callee_writes() {
    for quiet in [
        "store i16 1, ptr @b, align 2",
        "store i16 1, ptr %p, align 2",
        "br i1 %c, label %stop, label %on\nstop:\ncall void @outside()\nunreachable\non:",
    ] {
        assert!(!reloads_after(quiet), "{quiet}");
    }
    for loud in [
        "store i16 1, ptr @a, align 2",
        "%q = load ptr, ptr %p, align 2\nstore i16 1, ptr %q, align 2",
        "%v = load volatile i16, ptr @b, align 2",
        "%v = load atomic i16, ptr @b acquire, align 2",
        "fence syncscope(\"singlethread\") seq_cst",
        "call void asm sideeffect \"nop\", \"~{memory}\"()",
        "call void @outside()",
        "call void @callee(ptr %p, i1 %c)",
    ] {
        assert!(reloads_after(loud), "{loud}");
    }
}

#[test]
fn a_private_argument_is_apart_from_other_pointers_until_it_escapes() {
    let reloads = |attributes: &str, before: &str| {
        let program = format!(
            "@kept = global ptr null\ndeclare void @look(ptr captures(none))\ndeclare void @keep(ptr)\n\
             define i16 @f(ptr {attributes} %p) {{\n{before}\n%q = load ptr, ptr @kept, align 2\n\
             store i16 77, ptr %p, align 2\nstore i16 1, ptr %q, align 2\n%r = load i16, ptr %p, align 2\nret i16 %r\n}}\n"
        );
        listing(&program, "f").contains("),d0")
    };
    assert!(!reloads("noalias", "") && !reloads("noalias", "call void @look(ptr %p)"));
    assert!(reloads("", "") && reloads("noalias", "call void @keep(ptr %p)"));
    assert!(reloads("noalias", "%n = ptrtoint ptr %p to i32\nstore volatile i32 %n, ptr @kept, align 2"));
}

#[test]
fn a_parameter_is_a_word_only_if_every_caller_passes_one() {
    let is_narrow = |linkage: &str, second: &str| {
        let program = format!(
            "define {linkage} i32 @square(i32 %x) noinline {{\n%r = mul i32 %x, %x\nret i32 %r\n}}\n\
             define i32 @f(i32 %x) {{\n%small = and i32 %x, 255\n%a = call i32 @square(i32 %small)\n\
             %b = call i32 @square(i32 {second})\n%r = add i32 %a, %b\nret i32 %r\n}}\n"
        );
        listing(&program, "square").matches("mul").count() == 1
    };
    assert!(is_narrow("internal", "9") && !is_narrow("internal", "%x") && !is_narrow("", "9"));
}

#[test]
fn a_register_is_saved_only_if_someone_wants_it() {
    let saves = |caller: &str| {
        let program = format!(
            "define internal void @busy() noinline {{\ncall void asm sideeffect \"nop\", \"~{{d5}}\"()\nret void\n}}\n\
             define void @f() {caller} {{\ncall void @busy()\n{}\n}}\n",
            if caller == "noreturn" { "unreachable" } else { "ret void" }
        );
        listing(&program, "busy").contains("d5,-(sp)")
    };
    assert!(saves("") && !saves("noreturn"));
}

#[test]
fn what_a_caller_saves_is_spared_its_callees_but_for_a_tail_call() {
    let saves = |after: &str| {
        let uses_d5 = "call void asm sideeffect \"nop\", \"~{d5}\"()";
        let program = format!(
            "define internal void @busy() noinline {{\n{uses_d5}\nret void\n}}\n\
             define internal void @middle() noinline {{\n{uses_d5}\ncall void @busy()\n{after}\nret void\n}}\n\
             define void @f() {{\ncall void @middle()\nret void\n}}\n"
        );
        listing(&program, "busy").contains("d5,-(sp)")
    };
    assert!(saves("") && !saves("store volatile i16 0, ptr null, align 2"));
}

/// Whether `look` still tests its field, which is 1 to 8 unless `before` changes it. `%s` has 40 bytes, with the field
/// at 20, and `%t` as many.
fn tests_field(before: &str, noundef: &str) -> bool {
    let program = format!(
        "@kept = global ptr null\ndeclare void @outside(ptr captures(none))\n\
         declare void @llvm.memcpy.p0.p0.i32(ptr, ptr, i32, i1)\ndeclare void @llvm.memset.p0.i32(ptr, i8, i32, i1)\n\
         define internal i1 @look(ptr %s) noinline {{\n%p = getelementptr i8, ptr %s, i32 20\n\
         %v = load i16, ptr %p, align 2{noundef}\n%w = add i16 %v, -1\n%r = icmp ult i16 %w, 8\nret i1 %r\n}}\n\
         define internal void @set(ptr %p, i16 %v) {{\nstore i16 %v, ptr %p, align 2\nret void\n}}\n\
         define internal void @step(ptr %p) {{\n%v = load i16, ptr %p, align 2, !noundef !0\n\
         %w = add i16 %v, 1\nstore i16 %w, ptr %p, align 2\nret void\n}}\n\
         define internal ptr @same(ptr %p) {{\nret ptr %p\n}}\n\
         define i1 @f(i16 %n, i32 %i, ptr %far) {{\n%s = alloca [40 x i8], align 2\n%t = alloca [40 x i8], align 2\n\
         %p = getelementptr i8, ptr %s, i32 20\n%q = getelementptr i8, ptr %t, i32 20\n\
         %low = and i16 %n, 7\n%small = add i16 %low, 1\nstore i16 %small, ptr %p, align 2\n{before}\n\
         %r = call i1 @look(ptr %s)\nret i1 %r\n}}\n!0 = !{{}}\n"
    );
    listing(&program, "look").contains("(a0)")
}

#[test]
fn a_field_has_the_range_of_all_its_stores() {
    let element = |mask| {
        format!("%j = and i32 %i, {mask}\n%e = getelementptr [4 x i8], ptr %s, i32 %j\nstore i16 %n, ptr %e, align 2")
    };
    let copy = |value| {
        let copy = "call void @llvm.memcpy.p0.p0.i32(ptr align 2 %s, ptr align 2 %t, i32 40, i1 false)";
        format!("store i16 {value}, ptr %q, align 2\n{copy}")
    };
    let clear = |length| format!("call void @llvm.memset.p0.i32(ptr align 2 %s, i8 0, i32 {length}, i1 false)");
    for harmless in [
        "",
        "call void @set(ptr %p, i16 %small)",
        "store ptr %t, ptr @kept, align 2",
        &element(4),
        &copy("%small"),
        &clear(20),
    ] {
        assert!(!tests_field(harmless, ", !noundef !0"), "{harmless}");
    }
    for harmful in [
        "call void @set(ptr %p, i16 9)",
        "call void @step(ptr %p)",
        "call void @outside(ptr %s)",
        "store ptr %s, ptr @kept, align 2",
        "%u = call ptr @same(ptr %s)",
        "%u = call i1 @look(ptr %far)",
        "store i8 1, ptr %p, align 1",
        &element(5),
        &copy("%low"),
        &clear(22),
    ] {
        assert!(tests_field(harmful, ", !noundef !0"), "{harmful}");
    }
    // A load that may be of unwritten bytes gets a range only if a store has surely come first, and no copy since.
    assert!(!tests_field("", "") && tests_field(&copy("%small"), ""));
}

#[test]
fn a_load_from_a_table_has_the_range_of_the_entries_that_it_can_reach() {
    let tests_it = |kind: &str, field: u32, mask: u32| {
        let program = format!(
            "@rows = internal {kind} [4 x [2 x i16]] [[2 x i16] [i16 1, i16 500], [2 x i16] [i16 7, i16 0], \
             [2 x i16] [i16 0, i16 2], [2 x i16] [i16 99, i16 3]], align 2\n\
             define i1 @f(i32 %x) {{\n%i = and i32 %x, {mask}\n\
             %p = getelementptr [4 x [2 x i16]], ptr @rows, i32 0, i32 %i, i32 {field}\n\
             %v = load i16, ptr %p, align 2\n%r = icmp ult i16 %v, 99\nret i1 %r\n}}\n"
        );
        listing(&program, "f").contains("rows")
    };
    assert!(!tests_it("constant", 0, 1));
    assert!(tests_it("constant", 0, 3) && tests_it("constant", 1, 1) && tests_it("global", 0, 1));
    assert!(tests_it("constant", 0, 5), "an index past the end reads something else");
}
