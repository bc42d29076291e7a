//! The file tests in `tests/inlining`. Each has functions, each after a line with its name, and what becomes of them.

use std::path::Path;
use std::{env, fs};

use mega_isa::sources::Sources;
use mega_isa::{Section, Symbols};

use crate::Options;
use crate::interprocedural::CallGraph;
use crate::program::Pending;
use crate::replay::read;

const EXPECT: &str = "; expect:\n";

fn inlined(text: &str) -> String {
    let (mut symbols, mut functions) = (Symbols::default(), Vec::new());
    for (name, body) in text.split("\n@").skip(1).map(|part| part.split_once(":\n").unwrap()) {
        let (symbol, function) = (symbols.named(name), read(body, &mut symbols).unwrap());
        let section = Section { name: format!(".text.{name}"), align: 2, keep: false, items: Vec::new() };
        functions.push(Pending { name: name.into(), symbol, section, function, trace: false });
    }
    let graph = CallGraph::of(&functions.iter().map(|it| (it.symbol, &it.function)).collect::<Vec<_>>());
    let options = Options { verify: true, ..Options::default() };
    super::run(&mut functions, &graph, &options, &mut symbols, &mut Sources::default()).unwrap();
    functions.iter().map(|it| format!("@{}:\n{}", it.name, it.function.display(&symbols))).collect()
}

#[test]
fn each_file_gives_what_it_expects() {
    let mut faults = Vec::new();
    for entry in fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/inlining")).unwrap() {
        let path = entry.unwrap().path();
        let text = fs::read_to_string(&path).unwrap();
        let (input, expected) = text.split_once(EXPECT).unwrap_or((&text, ""));
        match inlined(input) {
            result if result == expected => {}
            result if env::var_os("MEGA_BLESS").is_some() => {
                fs::write(path, [input, EXPECT, &result].concat()).unwrap()
            }
            result => faults.push(format!("{} gives:\n{result}", path.display())),
        }
    }
    assert!(faults.is_empty(), "{}\nIf that is right, run again with MEGA_BLESS=1", faults.join("\n"));
}
