//! A language's file, which is TOML.

use std::collections::BTreeMap;

use toml::de::{DeTable, DeValue};
use unicode_normalization::UnicodeNormalization;

use super::Line;
use crate::error::{Error, Result, quoted};
use crate::output::names;
use crate::{files, limits};

const FORM: &str = "write each line as `key = \"text\"`, or a list as `key = [\"Yes\", \"No\"]`";

pub fn read(bytes: &[u8]) -> Result<BTreeMap<String, Line>> {
    limits::check("bytes", bytes.len(), limits::MANIFEST_BYTES)?;
    let text = files::text(bytes)?;
    let ends = Vec::from_iter(text.match_indices('\n').map(|(at, _)| at));
    let line_at = |offset: usize| 1 + ends.partition_point(|&end| end < offset);
    let table = DeTable::parse(&text).map_err(|error| {
        let line = line_at(error.span().map_or(0, |span| span.start));
        Error::new(error.message().trim()).at(format_args!("line {line}")).fix(FORM)
    })?;
    let mut lines = Vec::new();
    collect(table.get_ref(), "", &line_at, &mut lines)?;

    let mut fields = BTreeMap::new();
    for (key, line) in &lines {
        let field = names::field(key);
        if let Some(other) = fields.insert(field.clone(), key) {
            let cause = format!("the keys {} and {} would both be the field `{field}`", quoted(other), quoted(key));
            let fix = "rename one, so that they differ in more than case or punctuation";
            return Err(Error::new(cause).fix(fix).at(format_args!("line {}", line.number)));
        }
    }
    Ok(lines.into_iter().collect())
}

fn collect(
    table: &DeTable,
    prefix: &str,
    line_at: &dyn Fn(usize) -> usize,
    lines: &mut Vec<(String, Line)>,
) -> Result<()> {
    for (key, value) in table {
        let (number, key) = (line_at(key.span().start), format!("{prefix}{}", key.get_ref().nfc()));
        let text = |value: &DeValue| match value {
            DeValue::String(text) => Ok(text.nfc().collect()),
            _ => Err(Error::new(format!("{} is not text", quoted(&key))).fix(FORM).at(format_args!("line {number}"))),
        };
        let (texts, is_list) = match value.get_ref() {
            DeValue::Table(inner) => {
                collect(inner, &format!("{key}."), line_at, lines)?;
                continue;
            }
            DeValue::Array(items) => (items.iter().map(|item| text(item.get_ref())).collect::<Result<_>>()?, true),
            value => (vec![text(value)?], false),
        };
        lines.push((key, Line { number, texts, is_list }));
    }
    Ok(())
}
