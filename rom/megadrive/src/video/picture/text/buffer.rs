use core::fmt;
use core::ops::Deref;

use super::{Number, digits};

/// A string of up to `N` bytes on the stack. A piece that does not fit is cut short, and nothing is added after it.
///
/// ```
/// use megadrive::video::TextBuffer;
///
/// let mut line = TextBuffer::<40>::new();
/// line.push("SCORE ").number(1250, 6);
/// write!(line, " x{}", 3);
/// assert_eq!(&*line, "SCORE 001250 x3");
/// ```
#[doc(alias = "sprintf")]
#[derive(Clone, Debug, Default)]
pub struct TextBuffer<const N: usize> {
    text: heapless::String<N, u16>,
    cut_short: bool,
}

impl<const N: usize> TextBuffer<N> {
    /// An empty one.
    pub const fn new() -> Self {
        Self { text: heapless::String::new(), cut_short: false }
    }

    /// Adds text.
    #[inline]
    pub fn push(&mut self, text: &str) -> &mut Self {
        if self.cut_short || self.text.push_str(text).is_err() {
            self.push_what_fits(text);
        }
        self
    }

    #[cold]
    fn push_what_fits(&mut self, text: &str) {
        for character in text.chars() {
            self.cut_short = self.cut_short || self.text.push(character).is_err();
        }
    }

    /// Adds a number, with zeros in front to make at least `digits` digits. It is much quicker than `write!`.
    #[inline]
    pub fn number(&mut self, number: impl Number, digits: u8) -> &mut Self {
        self.signed(number.split(), digits)
    }

    fn signed(&mut self, number: (bool, u32), digits: u8) -> &mut Self {
        digits::padded(number, digits, |text| {
            self.push(text);
        });
        self
    }

    /// Adds a text with values in place of its `{0}` to `{9}`, which lets each language put them in its own order. A
    /// placeholder with no value stays as it is.
    ///
    /// ```
    /// # use megadrive::video::TextBuffer;
    /// let mut line = TextBuffer::<40>::new();
    /// line.format("{1} gold for {0}", &[&"Pip", &12]);
    /// assert_eq!(&*line, "12 gold for Pip");
    /// ```
    pub fn format(&mut self, mut text: &str, values: &[&dyn fmt::Display]) -> &mut Self {
        while let Some(brace) = text.bytes().position(|byte| byte == b'{') {
            let (before, rest) = text.split_at(brace);
            self.push(before);
            if let [_, digit @ b'0'..=b'9', b'}', ..] = rest.as_bytes()
                && let Some(value) = values.get(usize::from(digit - b'0'))
            {
                write!(self, "{value}");
                text = &rest[3..];
            } else {
                self.push("{");
                text = &rest[1..];
            }
        }
        self.push(text)
    }

    /// What `write!` calls. There is no result to check.
    pub fn write_fmt(&mut self, arguments: fmt::Arguments<'_>) {
        let _ = fmt::Write::write_fmt(self, arguments);
    }

    /// Whether anything has not fitted.
    ///
    /// ```
    /// # use megadrive::video::TextBuffer;
    /// assert!(TextBuffer::<4>::new().push("GAME OVER").is_cut_short());
    /// ```
    pub fn is_cut_short(&self) -> bool {
        self.cut_short
    }

    /// Empties it.
    pub fn clear(&mut self) {
        self.text.clear();
        self.cut_short = false;
    }
}

impl<const N: usize> Deref for TextBuffer<N> {
    type Target = str;

    fn deref(&self) -> &str {
        &self.text
    }
}

impl<const N: usize> fmt::Write for TextBuffer<N> {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.push(text);
        Ok(())
    }
}
