//! Building an example or a game also verifies it, and each is built once for all the tests.

use std::fs;

use console_tests::{example, game, repository};

fn names_in(folder: &str) -> impl Iterator<Item = String> {
    let entries = fs::read_dir(repository(folder)).unwrap();
    entries.map(|entry| entry.unwrap().path().file_stem().unwrap().to_string_lossy().into_owned())
}

#[test]
fn every_example_and_game_keeps_the_hardwares_rules() {
    names_in("rom/games/examples/examples").for_each(|name| drop(example(&name)));
    names_in("rom/games").filter(|name| name != "examples").for_each(|name| drop(game(&name)));
}
