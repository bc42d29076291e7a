//! What a translation can get wrong.

use std::collections::BTreeSet;

use super::{Language, Line};
use crate::assets::Drawn;
use crate::error::{Error, Result, choices, quoted};
use crate::pack::Body;

/// Of one kind of fault, so many are listed.
const LISTED: usize = 10;

impl Language {
    fn fault(&self, line: &Line, cause: String, fix: &str) -> Error {
        Error::new(cause).fix(fix).at(format_args!("line {}", line.number)).in_file(&self.path)
    }
}

/// Checks that a language has each line of another, in the same shape.
pub fn matches(language: &Language, other: &Language) -> Result<()> {
    let missing = Vec::from_iter(other.lines.iter().filter(|(key, _)| !language.lines.contains_key(*key)));
    if !missing.is_empty() {
        let cause = format!("it lacks {} of the lines of {}", missing.len(), quoted(&other.name));
        let error = Error::new(cause).fix("give every language the same keys").in_file(&language.path);
        let note = |(key, line): &(&String, &Line)| {
            format!("{} is on line {} of {}", quoted(key), line.number, other.path.display())
        };
        return Err(missing.iter().take(LISTED).map(note).fold(error, Error::note));
    }
    for (key, theirs) in &other.lines {
        let ours = &language.lines[key];
        let [here, there] = [ours, theirs].map(shape);
        if here != there {
            let cause = format!("{} is {here} here, and {there} in {}", quoted(key), quoted(&other.name));
            return Err(language.fault(ours, cause, "make the two alike"));
        }
    }
    Ok(())
}

/// What the game's code relies on: whether it is a list, how long, and which placeholders each text has.
fn shape(line: &Line) -> String {
    let mut shape = if line.is_list { format!("a list of {}", line.texts.len()) } else { "text".into() };
    for (index, text) in line.texts.iter().enumerate() {
        let found = BTreeSet::from_iter(
            pieces(text).filter_map(|it| if let Piece::Placeholder(n) = it { Some(n) } else { None }),
        );
        if !found.is_empty() {
            shape += &format!(" with {}", Vec::from_iter(found.iter().map(|number| format!("{{{number}}}"))).join(" "));
            shape.extend(line.is_list.then(|| format!(" in item {}", index + 1)));
        }
    }
    shape
}

enum Piece {
    Character(char),
    /// `{0}` to `{9}`.
    Placeholder(u8),
    /// `^0` to `^9`.
    Color(u8),
    /// `^p`.
    PageBreak,
}

fn pieces(mut text: &str) -> impl Iterator<Item = Piece> {
    std::iter::from_fn(move || {
        let first = text.chars().next()?;
        let (piece, len) = match *text.as_bytes() {
            [b'{', digit @ b'0'..=b'9', b'}', ..] => (Piece::Placeholder(digit - b'0'), 3),
            [b'^', digit @ b'0'..=b'9', ..] => (Piece::Color(digit - b'0'), 2),
            [b'^', b'p', ..] => (Piece::PageBreak, 2),
            [b'^', b'^', ..] => (Piece::Character('^'), 2),
            _ => (Piece::Character(first), first.len_utf8()),
        };
        text = &text[len..];
        Some(piece)
    })
}

/// What a font can show.
struct Repertoire {
    /// For a message.
    name: String,
    characters: BTreeSet<char>,
    /// Beside the main one. Only a proportional font obeys markup.
    colors: Option<usize>,
}

fn repertoire(drawn: &Drawn) -> Option<Repertoire> {
    let (form, colors) = match &drawn.body {
        Body::Font(font) => (&font.form, None),
        Body::Proportional(font) => (&font.form, Some(font.colors)),
        _ => return None,
    };
    let characters = form.glyphs().map(|(character, _)| character).collect();
    Some(Repertoire { name: format!("the font {}", quoted(&drawn.name)), characters, colors })
}

/// Checks that each of the `named` fonts, or of all, can show every line. With none, the built-in font must.
pub fn glyphs(language: &Language, named: Option<&[String]>, drawn: &[Drawn]) -> Result<()> {
    let all = || drawn.iter().filter(|drawn| drawn.table == "fonts");
    if let Some(unknown) = named.into_iter().flatten().find(|name| !all().any(|font| font.name == **name)) {
        let known = choices(all().map(|font| font.name.as_str()));
        return Err(Error::new(format!("{} is not in `[fonts]`", quoted(unknown))).fix(known));
    }
    let fonts = all().filter(|font| named.is_none_or(|names| names.contains(&font.name)));
    let mut fonts = Vec::from_iter(fonts.filter_map(repertoire));
    if fonts.is_empty() {
        fonts.push(Repertoire { name: "the built-in font".into(), characters: (' '..='~').collect(), colors: None });
    }
    let colors = fonts.iter().filter_map(|font| font.colors).min();

    let mut lines = Vec::from_iter(&language.lines);
    lines.sort_by_key(|(_, line)| line.number);
    for font in &fonts {
        let (mut missing, mut first) = (BTreeSet::new(), None);
        for &(key, line) in &lines {
            for piece in line.texts.iter().flat_map(|text| pieces(text)) {
                let fault = |cause: String, fix| Err(language.fault(line, format!("{} {cause}", quoted(key)), fix));
                match piece {
                    Piece::Character(character) if character != '\n' && !font.characters.contains(&character) => {
                        missing.insert(character);
                        first.get_or_insert((key, line, character));
                    }
                    Piece::Color(_) | Piece::PageBreak if colors.is_none() => {
                        return fault(
                            "has markup, which needs a proportional font".into(),
                            "add one to the language's `fonts`",
                        );
                    }
                    Piece::Color(number) if font.colors.is_some_and(|colors| usize::from(number) > colors) => {
                        let cause = format!("uses colour {number}, which {} lacks", font.name);
                        return fault(cause, "add it to the font's `colors`, or write `^^` for a caret");
                    }
                    _ => {}
                }
            }
        }
        if let Some((key, line, character)) = first {
            let cause =
                format!("{} has {character:?}, U+{:04X}, which {} lacks", quoted(key), u32::from(character), font.name);
            let error =
                language.fault(line, cause, "add the glyph, or name the fonts that show this language in its `fonts`");
            let all = (missing.len() > 1)
                .then(|| format!("it lacks {} in all: {}", missing.len(), quoted(&String::from_iter(missing))));
            return Err(all.into_iter().fold(error, Error::note));
        }
    }
    Ok(())
}
