//! From any text to valid, distinct Rust identifiers.

use std::collections::HashSet;

use unicode_normalization::UnicodeNormalization;

const KEYWORDS: &str = "abstract as async await become box break const continue crate do dyn else enum extern false \
    final fn for gen if impl in let loop macro match mod move mut override priv pub ref return self static struct super \
    trait true try type typeof unsafe unsized use virtual where while yield";

/// The constants for names that share a module, in the same order. Later ones of one name get `_2`, `_3`...
pub fn constants<'a>(names: impl IntoIterator<Item = &'a str>) -> Vec<String> {
    let plain: Vec<_> = names.into_iter().map(constant).collect();
    let (wanted, mut given): (HashSet<_>, HashSet<String>) = (plain.iter().collect(), HashSet::new());
    let mut last_suffix = std::collections::HashMap::new();
    let distinct = |name: &String| {
        let mut candidate = name.clone();
        while (candidate != *name && wanted.contains(&candidate)) || !given.insert(candidate.clone()) {
            let suffix: &mut usize = last_suffix.entry(name.clone()).or_insert(1);
            *suffix += 1;
            candidate = format!("{name}_{suffix}");
        }
        candidate
    };
    plain.iter().map(distinct).collect()
}

pub fn constant(name: &str) -> String {
    let ascii: Vec<char> = deunicode::deunicode_with_tofu(&name.nfc().collect::<String>(), " ").chars().collect();
    let mut spaced = String::new();
    for (index, &character) in ascii.iter().enumerate() {
        if character.is_ascii_uppercase() && index > 0 && ascii[index - 1].is_ascii_lowercase() {
            spaced.push(' ');
        }
        spaced.push(if character.is_ascii_alphanumeric() { character.to_ascii_uppercase() } else { ' ' });
    }
    match spaced.split_whitespace().collect::<Vec<_>>().join("_") {
        name if name.is_empty() => "UNNAMED".into(),
        name if name.starts_with(|first: char| first.is_ascii_digit()) => format!("N{name}"),
        name => name,
    }
}

/// The module that goes with a constant.
pub fn module(constant: &str) -> String {
    let name = constant.to_ascii_lowercase();
    if KEYWORDS.split_whitespace().any(|keyword| keyword == name) { name + "_" } else { name }
}

/// The field of a struct for any text.
pub fn field(name: &str) -> String {
    module(&constant(name))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_text_becomes_a_distinct_identifier() {
        let names =
            ["Walk left", "walkLeft", "walk-left 2", "Épée", "E\u{301}pe\u{301}e", "1-1", "", "*/ panic!()", "Жук"];
        let expected =
            ["WALK_LEFT", "WALK_LEFT_3", "WALK_LEFT_2", "EPEE", "EPEE_2", "N1_1", "UNNAMED", "PANIC", "ZHUK"];
        assert_eq!(constants(names), expected);
        assert_eq!(["BOX", "SELF", "HERO"].map(module), ["box_", "self_", "hero"]);
    }
}
