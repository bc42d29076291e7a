//! Rust's names, cut down to fit a line.

/// The longest name that is shown whole, in characters.
const LONGEST: usize = 100;

/// A name of at most [`LONGEST`] characters. A longer one loses its generic arguments, the most deeply nested first,
/// and if that is not enough, its middle.
pub fn abridge(name: &str) -> String {
    // No name that nests more deeply than this can fit.
    let depths = (0..LONGEST / 3).rev();
    let mut shorter = name.to_owned();
    for depth in depths {
        if shorter.chars().count() <= LONGEST {
            return shorter;
        }
        shorter = without_arguments_below(name, depth);
    }
    let characters: Vec<char> = shorter.chars().collect();
    if characters.len() <= LONGEST {
        return shorter;
    }
    let (start, end) = (&characters[..LONGEST / 2 - 1], &characters[characters.len() - LONGEST / 2..]);
    start.iter().chain(&['…']).chain(end).collect()
}

/// Keeps `depth` levels of generic arguments, and writes `<…>` for the next.
fn without_arguments_below(name: &str, depth: usize) -> String {
    // For each open bracket, whether it holds arguments, unlike the first of `<Type as Trait>::method`.
    let (mut open, mut kept, mut previous) = (Vec::<bool>::new(), String::new(), ' ');
    let level = |open: &[bool]| open.iter().filter(|&&holds_arguments| holds_arguments).count();
    for character in name.chars() {
        if character == '>' && previous != '-' {
            open.pop();
        }
        let is_shown = level(&open) <= depth;
        kept.extend(is_shown.then_some(character));
        if character == '<' {
            open.push(previous.is_alphanumeric() || matches!(previous, '_' | ':'));
            kept.extend((is_shown && level(&open) > depth).then_some('…'));
        }
        previous = character;
    }
    kept
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn long_names_lose_their_innermost_arguments_first() {
        let long = "game::module::Type, ".repeat(8);
        for (name, expected) in [
            ("<game::World<(), 8>>::step::<fn() -> u8>".to_owned(), "<game::World<(), 8>>::step::<fn() -> u8>"),
            (
                format!("core::sort::<u8, game::Key<{long}>>::{{closure#0}}"),
                "core::sort::<u8, game::Key<…>>::{closure#0}",
            ),
            (format!("<a::Map<{long}fn() -> u8> as b::Iterator>::fold::<u8>"), "<a::Map<…> as b::Iterator>::fold::<…>"),
            (format!("constant of <a::B<<a::C as a::D>::E, {long}>>::new"), "constant of <a::B<…>>::new"),
        ] {
            assert_eq!(abridge(&name), expected);
        }
        let plain = abridge(&format!("first::{}last", "é::".repeat(200)));
        assert!(plain.starts_with("first::é") && plain.ends_with("é::last") && plain.chars().count() == LONGEST);
    }
}
