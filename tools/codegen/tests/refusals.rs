//! What cannot be compiled is an error that names the construct and the function.

use mega_codegen::{Error, Input, ObjectNames, Options, compile, compile_for_objects};

const SAMPLE: &str = include_str!("sample.ll");

fn listing(program: &str) -> Result<String, Error> {
    compile(&Input { program, libraries: &[] }, &Options { verify: true, ..Options::default() })
        .map(|program| program.listing())
}

fn refusal(body: &str) -> String {
    listing(&format!("define void @_RNvCs1_4game4draw(ptr %p, i32 %n) {{\n  {body}\n  ret void\n}}\n"))
        .unwrap_err()
        .to_string()
}

#[test]
fn refusals_name_the_construct_and_the_function() {
    for (body, construct) in [
        ("%x = va_arg ptr %p, i32", "the instruction `va_arg`"),
        ("%x = load x86_fp80, ptr %p, align 2", "the type `x86_fp80`"),
        ("%x = call i32 @llvm.get.rounding()", "the intrinsic `llvm.get.rounding`"),
        ("%x = alloca i8, i32 %n, align 2", "size is known only at run time"),
        ("%x = alloca [20000000 x i8], align 2", "16 MiB"),
        ("call void (i32, ...) %p(i32 1)", "C-variadic"),
        ("%x = fadd half 0xH3C00, 0xH3C00", "`__addhf3`"),
        ("%x = udiv i256 1, 3", "division of 256-bit integers"),
        ("call void asm sideeffect \"extb.l %d0\", \"\"()", "extb"),
        ("call void asm sideeffect \"nop\", \"m\"(ptr %p)", "constraint `m`"),
        ("%x = add i32 %n", "LLVM IR line 2"),
    ] {
        let message = refusal(body);
        assert!(message.contains("`game::draw`") && message.contains(construct), "{body}: {message}");
    }
}

#[test]
fn ir_for_another_cpu_is_refused() {
    let message = listing("target datalayout = \"e-m:e-i64:64\"\n").unwrap_err().to_string();
    assert!(message.contains("another CPU"), "{message}");
}

#[test]
fn deep_nesting_is_refused() {
    let message = refusal(&format!("%x = alloca {}i8{}, align 2", "{".repeat(5000), "}".repeat(5000)));
    assert!(message.contains("nest at most"), "{message}");
}

#[test]
fn what_is_not_reached_is_not_compiled() {
    let unreached = "define internal void @never() {\n  %x = va_arg ptr null, i32\n  ret void\n}\n";
    assert_eq!(listing(&format!("{SAMPLE}{unreached}")), listing(SAMPLE));
}

#[test]
fn line_endings_make_no_difference() {
    assert_eq!(listing(&SAMPLE.replace('\n', "\r\n")).unwrap(), listing(SAMPLE).unwrap());
}

#[test]
fn mangled_ir_never_panics() {
    let words: Vec<&str> = SAMPLE.split_inclusive([' ', '\n', ',', '(', ')']).collect();
    let mut state = 1u32;
    let mut below = |limit: usize| {
        state = state.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        (state >> 8) as usize % limit
    };
    let mut refused = 0;
    for _ in 0..3000 {
        let (mut mangled, place) = (words.clone(), below(words.len()));
        match below(8) {
            0 => mangled.truncate(place),
            1 => drop(mangled.remove(place)),
            2 => mangled[place] = ["é", "4294967295 ", "i1 ", "i128 ", "{} ", "void "][below(6)],
            // A word of the same kind is the likeliest to get past the parser.
            _ => {
                mangled[place] =
                    (0..50).map(|_| words[below(words.len())]).find(|word| word[..1] == words[place][..1]).unwrap_or("")
            }
        }
        let text = mangled.concat();
        let outcome = std::panic::catch_unwind(|| listing(&text));
        refused += usize::from(outcome.unwrap_or_else(|_| panic!("it panicked on:\n{text}")).is_err());
    }
    assert!((500..2950).contains(&refused), "{refused} were refused");
}

#[test]
fn an_invoke_is_a_call_and_its_landing_pad_is_dropped() {
    let instructions = |body: &str| {
        let listing = listing(&format!("define i32 @f(ptr %p) personality ptr null {{\n{body}\n}}\n")).unwrap();
        listing.lines().filter(|line| !line.ends_with(':')).map(str::to_owned).collect::<Vec<_>>()
    };
    let invoke = "  %x = invoke i32 %p(i32 7)\n      to label %next unwind label %pad\n\npad:\n  \
        %e = landingpad { ptr, i32 }\n      cleanup\n  resume { ptr, i32 } %e\n\nnext:\n  ret i32 %x";
    assert_eq!(instructions(invoke), instructions("  %x = call i32 %p(i32 7)\n  ret i32 %x"));
}

#[test]
fn a_struct_cannot_be_returned_from_an_object_file() {
    let input = Input { program: "declare void @spawn(ptr sret([6 x i8]) align 2)\n", libraries: &[] };
    let objects = ObjectNames { defined: ["spawn".to_owned()].into(), ..ObjectNames::default() };
    let error = compile_for_objects(&input, &objects, &Options::default()).unwrap_err().to_string();
    assert!(error.contains("`spawn`: it returns a struct"), "{error}");
}
