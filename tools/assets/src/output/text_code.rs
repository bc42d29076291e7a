//! Proportional fonts and languages as items of the module.

use std::fmt::Write;

use super::code::{palette, slice};
use super::items::Item;
use super::names;
use super::value::{Blob, Home, Value, record};
use crate::languages::{Language, Line};
use crate::pack::PackedProportional;

pub(super) fn proportional_font(font: &PackedProportional, constant: &str, line: &mega_formats::Palette) -> [Item; 2] {
    let fields = vec![
        Value::bytes(Home::Fixed, Blob::BYTE, &font.plain_advances),
        Value::bytes(Home::Fixed, Blob::BYTE, &font.advances),
        Value::words(Blob::WORD, &font.pages),
        Value::words(Blob::WORD, &font.numbers),
        Value::slice(font.starts.iter().copied()),
        Value::slice(font.inks.iter().copied()),
        Value::words(Blob::WORD, &font.drawings),
        font.facts().into(),
    ];
    let glyphs = Value::Private { kind: "glyphs::Glyphs<'static>", constructor: "__glyphs!", fields };
    let data = record!("ProportionalData", glyphs: glyphs, palette: palette(line));
    let facts = format!("rows: {}, line_gap: {}", font.form.cells[1], font.line_gap);
    Item::asset(constant, "ProportionalFont", &facts, data)
}

fn literal(text: &str) -> String {
    format!("\"{}\"", text.escape_default())
}

/// A struct with a field for each key, and a static of it for each language. All have the same keys.
pub(super) fn languages(languages: &[Language]) -> Option<Item> {
    let (mut fields, mut arms) = (String::new(), String::new());
    for (key, line) in &languages.first()?.lines {
        let (field, kind) = (names::field(key), if line.is_list { "&'static [&'static str]" } else { "&'static str" });
        _ = writeln!(fields, "pub {field}: {kind},");
        if !line.is_list {
            _ = writeln!(arms, "{} => Some(self.{field}),", literal(key));
        }
    }
    let definition = format!(
        "/// The game's text in one language.\n#[derive(Debug)]\npub struct Language {{\n{fields}}}\n\
         impl Language {{\n/// The text that has this key in the files, unless it is a list.\n\
         pub fn get(&self, key: &str) -> Option<&'static str> {{\nmatch key {{\n{arms}_ => None,\n}}\n}}\n}}"
    );
    let value = |line: &Line| {
        if line.is_list { slice(line.texts.iter().map(|text| literal(text))) } else { literal(&line.texts[0]) }
    };
    let mut items = vec![Item::Const(definition)];
    let constants =
        names::constants(["all"].into_iter().chain(languages.iter().map(|language| language.name.as_str())));
    for (language, constant) in languages.iter().zip(&constants[1..]) {
        let fields = language.lines.iter().map(|(key, line)| format!("{}: {},\n", names::field(key), value(line)));
        items.push(Item::new(constant, "Language", format!("Language {{\n{}}}", String::from_iter(fields))));
    }
    items.push(Item::new(
        &constants[0],
        "&[&Language]",
        slice(constants[1..].iter().map(|constant| format!("&{constant}"))),
    ));
    Some(Item::Module("languages".into(), items))
}
