//! Turns each Rust block of the manual into a doctest. `docs/internals/writing-the-manual.md` has the rules.

mod pages;

use std::fmt::Write;
use std::path::PathBuf;
use std::{env, fs};

use pages::Page;
use pulldown_cmark::{CodeBlockKind, Event, Tag, TagEnd};

/// What every fragment can use without declaring it.
const PARAMETERS: &str = "mut console: Console, mut video: Video, mut input: Input, mut sound: Sound, \
    mut saves: Saves, mut machine: Machine, mut x: i16, mut y: i16, mut camera_x: i16, mut camera_y: i16";

/// A fenced block of Rust.
#[derive(Default)]
struct Block {
    line: usize,
    /// What follows the opening fence.
    label: String,
    /// The text of the HTML comments directly above it.
    comments: Vec<String>,
    code: String,
}

fn main() {
    mega_assets::build();
    println!("cargo::rerun-if-changed=../../docs");
    println!("cargo::rerun-if-changed=../../README.md");

    let mut items = String::new();
    for page in pages::all() {
        let name = page.path.trim_start_matches("docs/").trim_end_matches(".md").replace(['/', '-'], "_");
        let mut previous = String::new();
        for block in blocks(&page) {
            // A fault in a page fails that block's test, and leaves the workspace building.
            let failure = |message: String| Some(format!("```\ncompile_error!({message:?});\n```"));
            if let Some(test) = doctest(&block, &mut previous).unwrap_or_else(failure) {
                writeln!(items, "#[doc = {test:?}] mod {}_line_{} {{}}", name.to_lowercase(), block.line).unwrap();
            }
        }
    }
    fs::write(PathBuf::from(env::var_os("OUT_DIR").unwrap()).join("examples.rs"), items).unwrap();
}

fn blocks(page: &Page) -> Vec<Block> {
    let mut blocks = Vec::new();
    let mut html = String::new();
    let mut open: Option<Block> = None;
    for (event, line) in page.events() {
        match (event, &mut open) {
            (Event::Html(text), _) => html += &text,
            (Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(label))), _) if label.starts_with("rust") => {
                let comments = html.split("<!--").filter_map(|rest| Some(rest.split_once("-->")?.0.trim().to_owned()));
                open = Some(Block { line, label: label.to_string(), comments: comments.collect(), ..Block::default() });
            }
            (Event::Text(text), Some(block)) => block.code += &text,
            (Event::Start(Tag::HtmlBlock) | Event::End(TagEnd::HtmlBlock), _) => {}
            _ => {
                html.clear();
                blocks.extend(open.take());
            }
        }
    }
    blocks
}

/// The block as a doctest, or `None` if it is compiled elsewhere. `previous` carries code from block to block.
fn doctest(block: &Block, previous: &mut String) -> Result<Option<String>, String> {
    match block.label.as_str() {
        "rust" => {}
        // The tutorial's own test holds these to the game that it builds.
        label if label.starts_with("rust file=") => return Ok(None),
        label => return Err(format!("every example is compiled, so label it `rust`, not `{label}`")),
    }
    let mut setup = String::new();
    for comment in &block.comments {
        match comment.split_once(':').unwrap_or((comment, "")) {
            ("setup", code) => writeln!(setup, "{code}").unwrap(),
            ("continues", "") => setup.insert_str(0, previous),
            ("from", file) => return check_excerpt(&block.code, file.trim()).map(|()| None),
            _ => return Err(format!("`{comment}` is none of `setup: CODE`, `continues` and `from: FILE`")),
        }
    }

    // Outside a test build these attributes would remove their items before the types are checked.
    let is_test_attribute =
        |line: &str| ["#[test]", "#[cfg(test)]"].contains(&line) || line.starts_with("#[megadrive::test");
    let code: String = block.code.split_inclusive('\n').filter(|line| !is_test_attribute(line.trim())).collect();
    *previous = format!("{setup}{code}");

    let program = if code.lines().any(|line| line == "#![no_std]") {
        let main = if code.contains("fn main(") { "" } else { "fn main() {}" };
        format!("{code}{setup}{main}")
    } else if block.code.starts_with("#[cfg(test)]") {
        format!("use mega_manual::prelude::*;\n{previous}fn main() {{}}")
    } else {
        format!(
            "use mega_manual::prelude::*;\nfn example({PARAMETERS}) -> Result<(), AnyError> {{\n{previous}; Ok(()) }}"
        )
    };
    // Doctests are merged into one crate, which is far quicker. These define what a program may have only one of.
    let stands_alone = ["#![no_std]", "#[global_allocator]", "::entry]", "::interrupt(", "include_assets!"];
    let alone = if stands_alone.iter().any(|text| program.contains(text)) { ",standalone_crate" } else { "" };
    Ok(Some(format!("```no_run{alone}\n{program}\n```")))
}

fn check_excerpt(code: &str, file: &str) -> Result<(), String> {
    let path = pages::repository().join(file);
    println!("cargo::rerun-if-changed={}", path.display());
    let source = fs::read_to_string(path).map_err(|error| format!("cannot read {file}: {error}"))?;
    let unindented = |text: &str| text.lines().map(str::trim).collect::<Vec<_>>().join("\n");
    if unindented(&source).contains(&unindented(code)) {
        Ok(())
    } else {
        Err(format!("{file} does not hold this block"))
    }
}
