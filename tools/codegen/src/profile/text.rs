//! A profile as the text that a game commits: sorted, with a line for each function and for each branch that ran.

use std::fmt;
use std::str::FromStr;

use super::keys::KEY_BITS;
use super::{Counts, Profile};

const HEADING: &str = "mega-profile";
const VERSION: u64 = 1;

/// Why a text is not a profile.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ProfileError {
    /// From 1.
    pub line: usize,
    /// What is wrong there.
    pub cause: String,
}

impl fmt::Display for ProfileError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}: {}", self.line, self.cause)
    }
}

impl std::error::Error for ProfileError {}

impl fmt::Display for Profile {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        writeln!(f, "{HEADING} {VERSION}")?;
        writeln!(
            f,
            "# Written by `cargo mega profile --save`. Commit it: builds use it to make the game faster and smaller."
        )?;
        writeln!(f, "cycles {}\n", self.cycles)?;
        for (name, Counts { calls, branches }) in &self.functions {
            writeln!(f, "fn {calls} {name}")?;
            for (key, edges) in branches {
                write!(f, "  {key:06x}")?;
                edges.iter().try_for_each(|count| write!(f, " {count}"))?;
                writeln!(f)?;
            }
        }
        writeln!(f, "\nend")
    }
}

impl FromStr for Profile {
    type Err = ProfileError;

    fn from_str(text: &str) -> Result<Self, ProfileError> {
        let (mut reader, mut last) = (Reader::default(), 1);
        for (line, content) in (1..).zip(text.lines()) {
            let words: Vec<&str> = content.split_whitespace().collect();
            if words.first().is_some_and(|word| !word.starts_with('#')) {
                reader.line(&words).map_err(|cause| ProfileError { line, cause })?;
                last = line;
            }
        }
        match reader.part {
            Part::Ended => Ok(reader.profile),
            Part::Heading => Err(ProfileError { line: last, cause: "the file is empty".into() }),
            _ => Err(ProfileError { line: last, cause: "the file is cut short, since no line says `end`".into() }),
        }
    }
}

#[derive(Default)]
struct Reader {
    profile: Profile,
    part: Part,
}

/// What comes next.
#[derive(Default)]
enum Part {
    #[default]
    Heading,
    Cycles,
    /// With the name of the last.
    Functions(Option<String>),
    Ended,
}

/// A part of the file, fit to be shown.
fn quoted(text: &str) -> String {
    format!("`{}`", text.chars().take(60).flat_map(char::escape_debug).collect::<String>())
}

fn number(word: &str) -> Result<u64, String> {
    word.parse().map_err(|_| format!("expected a count, and found {}", quoted(word)))
}

impl Reader {
    fn line(&mut self, words: &[&str]) -> Result<(), String> {
        let unexpected = |wanted: &str| Err(format!("expected {wanted}, and found {}", quoted(&words.join(" "))));
        match (&self.part, words) {
            (_, ["<<<<<<<" | "=======" | ">>>>>>>", ..]) => return Err("a merge has left a conflict here".into()),
            (Part::Heading, [HEADING, version]) if version.parse() == Ok(VERSION) => self.part = Part::Cycles,
            (Part::Heading, [HEADING, version]) => {
                return Err(format!("its version is {}, and this cargo-mega reads only {VERSION}", quoted(version)));
            }
            (Part::Heading, _) => return unexpected(&format!("`{HEADING} {VERSION}`")),
            (Part::Cycles, ["cycles", cycles]) => {
                (self.profile.cycles, self.part) = (number(cycles)?, Part::Functions(None))
            }
            (Part::Cycles, _) => return unexpected("`cycles` and a count"),
            (Part::Functions(_), ["end"]) => self.part = Part::Ended,
            (Part::Functions(_), ["fn", calls, name @ ..]) if !name.is_empty() => {
                let (name, counts) = (name.join(" "), Counts { calls: number(calls)?, ..Counts::default() });
                if self.profile.functions.insert(name.clone(), counts).is_some() {
                    return Err(format!("{} is listed twice", quoted(&name)));
                }
                self.part = Part::Functions(Some(name));
            }
            (Part::Functions(Some(name)), [word, edges @ ..])
                if edges.len() >= 2
                    && word.len() == KEY_BITS as usize / 4
                    && let Ok(key) = u32::from_str_radix(word, 16) =>
            {
                let edges = edges.iter().map(|word| number(word)).collect::<Result<_, _>>()?;
                if self.profile.functions.entry(name.clone()).or_default().branches.insert(key, edges).is_some() {
                    return Err(format!("the branch `{word}` is listed twice"));
                }
            }
            (Part::Functions(_), _) => return unexpected("a function, a branch with its counts, or `end`"),
            (Part::Ended, _) => return unexpected("nothing after `end`"),
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const TEXT: &str =
        "mega-profile 1\ncycles 900\nfn 12 <A as B>::jump\n  0a1b2c 11 1\n  ffffff 0 3 4\nfn 0 idle\nend\n";

    #[test]
    fn what_is_written_is_read_back_however_an_editor_leaves_it() {
        let profile: Profile = TEXT.parse().unwrap();
        assert_eq!(profile.functions["<A as B>::jump"].branches[&0xFF_FFFF], [0, 3, 4]);
        assert_eq!((profile.cycles, profile.coverage()), (900, (1, 2)));
        for text in [profile.to_string(), TEXT.replace('\n', " \r\n\r\n"), TEXT.replace("  ", "\t").trim_end().into()] {
            assert_eq!(text.parse().as_ref(), Ok(&profile));
        }
    }

    #[test]
    fn two_plays_add_up() {
        let mut profile: Profile = TEXT.parse().unwrap();
        profile.add(&TEXT.replace("0a1b2c", "000001").replace("fn 0", "fn 5").parse().unwrap());
        let sum =
            "mega-profile 1\ncycles 1800\nfn 24 <A as B>::jump\n000001 11 1\n0a1b2c 11 1\nffffff 0 6 8\nfn 5 idle\nend";
        assert_eq!(Ok(profile), sum.parse());
    }

    #[test]
    fn damage_is_refused_with_its_line() {
        for (old, new, fault) in [
            (TEXT, "", "1: the file is empty"),
            ("mega-profile 1", "60 start", "1: expected `mega-profile 1`, and found `60 start`"),
            ("profile 1", "profile 2", "1: its version is `2`"),
            ("cycles 900\n", "", "2: expected `cycles`"),
            ("fn 12 <A as B>::jump\n", "", "3: expected a function"),
            ("11 1", "11 -1", "4: expected a count, and found `-1`"),
            ("11 1", "11", "4: expected a function, a branch"),
            ("ffffff", "0a1b2c", "5: the branch `0a1b2c` is listed twice"),
            ("idle", "<A as B>::jump", "6: `<A as B>::jump` is listed twice"),
            ("fn 0", "<<<<<<< HEAD\nfn 0", "6: a merge has left a conflict"),
            ("end\n", "", "6: the file is cut short"),
            ("end\n", "end\nend", "8: expected nothing after `end`"),
        ] {
            let error = TEXT.replace(old, new).parse::<Profile>().unwrap_err().to_string();
            assert!(error.starts_with(fault), "{error}");
        }
    }
}
