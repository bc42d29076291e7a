//! Loads that an interrupt could tell apart stay in the order of the program.

use mega_codegen::{Input, Options, compile};

/// Whether the first load is still first, when folding it into the subtraction would put it second.
fn keeps_order(keyword: &str, ordering: &str) -> bool {
    let program = format!(
        "@first = external global i16\n@second = external global i16\ndefine i16 @f() {{\n\
         %a = load {keyword} i16, ptr @first {ordering}, align 2\n%b = load i16, ptr @second, align 2\n\
         %r = sub i16 %b, %a\nret i16 %r\n}}\n"
    );
    let listing = compile(&Input { program: &program, libraries: &[] }, &Options::default()).unwrap().listing();
    listing.find("first").unwrap() < listing.find("second").unwrap()
}

#[test]
fn only_plain_loads_are_reordered() {
    assert!(keeps_order("atomic", "acquire") && keeps_order("atomic", "monotonic") && keeps_order("volatile", ""));
    assert!(!keeps_order("", ""), "the test no longer tempts the code generator");
}
