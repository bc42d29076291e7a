use std::fmt;
use std::path::{Path, PathBuf};

use crate::picture::{Canvas, Rgba};

/// Why an asset could not be packed: the file, the place in it, the cause and the fix.
pub struct Error(Box<Details>);

#[derive(Default)]
struct Details {
    file: Option<PathBuf>,
    place: Option<String>,
    cause: String,
    fix: Option<String>,
    notes: Vec<String>,
    marked: Option<Canvas>,
    likely_background: Option<Rgba>,
}

pub(crate) type Result<T> = std::result::Result<T, Error>;

impl Error {
    pub(crate) fn new(cause: impl Into<String>) -> Self {
        Error(Box::new(Details { cause: cause.into(), ..Details::default() }))
    }

    /// For a file that breaks its format's rules.
    pub(crate) fn damaged(cause: impl fmt::Display) -> Self {
        Error::new(format!("the file is damaged: {cause}")).fix("save it again from its editor, or restore a copy")
    }

    pub(crate) fn fix(mut self, fix: impl Into<String>) -> Self {
        self.0.fix = Some(fix.into());
        self
    }

    /// Sets the place, unless a nearer one is known.
    pub(crate) fn at(mut self, place: impl fmt::Display) -> Self {
        if self.0.file.is_none() {
            self.0.place.get_or_insert_with(|| place.to_string());
        }
        self
    }

    /// Sets the file, unless a nearer one is known.
    pub(crate) fn in_file(mut self, file: &Path) -> Self {
        self.0.file.get_or_insert_with(|| file.to_owned());
        self
    }

    pub(crate) fn has_file(&self) -> bool {
        self.0.file.is_some()
    }

    pub(crate) fn note(mut self, note: impl Into<String>) -> Self {
        self.0.notes.push(note.into());
        self
    }

    pub(crate) fn is_too_many_colors(&self) -> bool {
        self.0.cause.starts_with("too many colours")
    }

    /// For too many colours, the one that may be meant as transparent.
    pub(crate) fn likely_background(&self) -> Option<Rgba> {
        self.0.likely_background
    }

    pub(crate) fn with_likely_background(mut self, color: Option<Rgba>) -> Self {
        self.0.likely_background = color;
        self
    }

    pub(crate) fn with_marked_picture(mut self, picture: Canvas) -> Self {
        self.0.marked = Some(picture);
        self
    }

    /// Writes the picture that marks the fault, if there is one, and says where it is.
    pub(crate) fn save_marked_picture(mut self, path: &Path) -> Self {
        match self.0.marked.take().map(|picture| picture.save(path)) {
            None => self,
            Some(Ok(())) => self.note(format!("the place is marked in {}", path.display())),
            Some(Err(error)) => self.note(format!("no picture of the place was written: {error}")),
        }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let details = &self.0;
        if let Some(file) = &details.file {
            write!(f, "{}: ", one_line(&file.display().to_string()))?;
        }
        if let Some(place) = &details.place {
            write!(f, "{}: ", one_line(place))?;
        }
        f.write_str(&one_line(&details.cause))?;
        for note in &details.notes {
            write!(f, "\n  note: {}", one_line(note))?;
        }
        details.fix.iter().try_for_each(|fix| write!(f, "\n  help: {}", one_line(fix)))
    }
}

impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for Error {}

/// Text from users' files must not start a new line, which cargo would take for a directive, or steer the terminal.
pub(crate) fn one_line(text: &str) -> String {
    text.chars().map(|character| if character.is_control() { ' ' } else { character }).collect()
}

/// A user's text for a message: in backticks, and cut short if it is long.
pub(crate) fn quoted(text: &str) -> String {
    match text.char_indices().nth(80) {
        Some((end, _)) => format!("`{}...`", &text[..end]),
        None => format!("`{text}`"),
    }
}

/// The names to choose from, for a message.
pub(crate) fn choices<'a>(names: impl IntoIterator<Item = &'a str>) -> String {
    let names: Vec<_> = names.into_iter().take(20).map(quoted).collect();
    if names.is_empty() { "there are none".into() } else { format!("there are {}", names.join(", ")) }
}
