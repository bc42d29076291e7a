//! What the attributes accept, and the words with which they refuse the rest.

#[test]
fn attributes() {
    let cases = trybuild::TestCases::new();
    cases.pass("tests/accepted/*.rs");
    cases.compile_fail("tests/refusals/*.rs");
}
