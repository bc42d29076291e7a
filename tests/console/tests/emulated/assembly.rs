//! Assembly in a game that depends on nothing but `megadrive`.

use console_tests::{Canvas, example};

use crate::BLACK;

#[test]
fn both_macros_are_reached_through_megadrive() {
    Canvas::new(BLACK).text("56781234 1234", 2, 2).check(&example("assembly").boot().picture());
}
