//! Splits a `.res` file into resources, and reads their arguments.

use std::path::{Path, PathBuf};
use std::{fmt, fs};

use anyhow::{Context, Error, Result, anyhow};

use super::paths;
use crate::files;

/// One line, such as `SPRITE hero "hero.png" 4 4`. It displays as its place, type and name.
pub struct Resource {
    pub res_file: PathBuf,
    line: usize,
    /// The first word, in capitals.
    pub kind: String,
    /// The words after it, without their quotes: the name, the file and the rest.
    pub arguments: Vec<String>,
}

/// An error with its remedy.
pub fn fault(cause: impl fmt::Display, fix: impl fmt::Display) -> Error {
    anyhow!("{cause}\n  help: {fix}")
}

/// `None` for a binary file: Windows and Godot have `.res` files too, which start with zeros among their first bytes.
pub fn read(path: &Path) -> Result<Option<Vec<Result<Resource>>>> {
    let bytes = fs::read(path).with_context(|| format!("cannot read {}", files::shown(path)))?;
    // Comments are often in an old code page, and no harm comes of misreading them.
    let text = encoding_rs::UTF_8.decode(&bytes).0.replace("\r\n", "\n").replace('\r', "\n");
    if text.chars().take(8).any(|character| character == '\0') {
        return Ok(None);
    }
    let place = |line: usize| format!("{}: line {line}", files::shown(path));
    let (mut resources, mut open_comment) = (Vec::new(), None);
    for (line, text) in (1..).zip(text.lines()) {
        match words(text, line, &mut open_comment) {
            Ok(words) if words.is_empty() => {}
            Ok(mut arguments) => {
                let kind = arguments.remove(0).to_uppercase();
                resources.push(Ok(Resource { res_file: path.to_owned(), line, kind, arguments }));
            }
            Err(error) => resources.push(Err(error.context(place(line)))),
        }
    }
    let unclosed = |line| Err(fault("the comment never ends", "close it with `*/`").context(place(line)));
    resources.extend(open_comment.map(unclosed));
    Ok(Some(resources))
}

/// `open_comment` is the line on which a `/*` that is still open stands.
fn words(mut rest: &str, line: usize, open_comment: &mut Option<usize>) -> Result<Vec<String>> {
    let (mut words, mut word) = (Vec::new(), None::<String>);
    let mut follows_quote = false;
    while let Some(character) = rest.chars().next() {
        if open_comment.is_some() {
            let Some((_, after)) = rest.split_once("*/") else { break };
            (rest, *open_comment) = (after, None);
            continue;
        }
        // A path without quotes may hold what starts a comment elsewhere, as `music/*.vgm` does.
        let is_in_path = words.len() == 2 && word.is_some() && !follows_quote;
        if !is_in_path && (rest.starts_with("//") || rest.starts_with(['#', ';'])) {
            break;
        }
        let is_in_list = word
            .as_ref()
            .is_some_and(|word| word.starts_with('[') && word.matches('[').count() > word.matches(']').count());
        follows_quote = character == '"';
        rest = &rest[character.len_utf8()..];
        match character {
            '/' if !is_in_path && rest.starts_with('*') => {
                words.extend(word.take());
                (rest, *open_comment) = (&rest[1..], Some(line));
            }
            '"' => {
                let (quoted, after) =
                    rest.split_once('"').ok_or_else(|| fault("a quote is not closed", "add the second `\"`"))?;
                word.get_or_insert_default().extend(quoted.chars().filter(|character| !character.is_control()));
                rest = after;
            }
            _ if character.is_whitespace() || character.is_control() || character == '\u{feff}' => {
                words.extend(word.take_if(|_| !is_in_list));
            }
            _ => word.get_or_insert_default().push(character),
        }
    }
    words.extend(word);
    Ok(words)
}

impl Resource {
    pub fn name(&self) -> &str {
        self.get(0).unwrap_or_default()
    }

    /// An argument, counting the name as 0.
    pub fn get(&self, index: usize) -> Option<&str> {
        self.arguments.get(index).map(String::as_str).filter(|word| !word.is_empty())
    }

    /// An argument that has no default. `form` shows the line's form after the file.
    pub fn require(&self, index: usize, what: &str, form: &str) -> Result<&str> {
        let fix = || format!("write `{}`", format!("{} name \"file\" {form}", self.kind).trim_end());
        self.get(index).ok_or_else(|| fault(format_args!("its {what} is missing"), fix()))
    }

    pub fn file(&self) -> Result<PathBuf> {
        self.require(0, "name", "")?;
        paths::find(&self.res_file, self.require(1, "file", "")?)
    }

    /// The value of the manifest's `compression`, if any.
    pub fn compression(&self, index: usize) -> Result<Option<&'static str>> {
        let word = self.get(index).unwrap_or("NONE");
        match &*word.to_uppercase() {
            "0" | "NONE" => Ok(None),
            "2" | "FAST" | "LZ4W" => Ok(Some("fast")),
            "1" | "APLIB" | "-1" | "BEST" | "AUTO" => Ok(Some("small")),
            _ => Err(fault(format_args!("`{word}` is not a compression"), "write NONE, FAST, APLIB or BEST there")),
        }
    }

    /// As rescomp does, takes the default for anything but a decimal number, and then says so in `notes`.
    pub fn number(&self, index: usize, default: i32, notes: &mut Vec<String>) -> i32 {
        let Some(word) = self.get(index) else { return default };
        word.parse().unwrap_or_else(|_| {
            notes.push(format!("`{word}` is not a decimal number, so it counts as {default}, as it does for rescomp"));
            default
        })
    }
}

impl fmt::Display for Resource {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let title = format!("{} {}", self.kind, self.name());
        write!(f, "{}: line {}: {:.80}", files::shown(&self.res_file), self.line, title.trim_end())
    }
}
