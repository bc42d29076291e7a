//! From text to the glyphs of one line.

use core::mem::MaybeUninit;

use crate::formats::ProportionalFont;
use crate::formats::glyphs::{Glyphs, INKS};

/// Glyphs and changes of colour. A line wraps when it has so many.
const CAPACITY: usize = 128;
const SPACE: u16 = b' ' as u16;
const PAGE_BREAK: &str = "^p";

/// A line of text, ready to draw. Its glyphs are those of its font, and their advances add up to its width.
#[derive(Debug)]
pub(super) struct Line {
    font: &'static Glyphs<'static>,
    width: u16,
    /// So many of `entries` are set. An empty `heapless::Vec` would be made by clearing all of them.
    count: u16,
    entries: [MaybeUninit<u16>; CAPACITY],
}

/// What follows a line.
pub(super) struct Rest<'t> {
    pub text: &'t str,
    pub starts_page: bool,
}

enum Token {
    /// A glyph, or a colour.
    Entry(u16),
    Nothing,
    Break,
}

/// The first token of a text that is not empty, and its length.
#[inline(always)]
fn token(font: &Glyphs<'_>, text: &str) -> (Token, usize) {
    match *text.as_bytes() {
        [0x80..=0xFF, ..] => {
            let mut characters = text.chars();
            let glyph = font.number(characters.next().unwrap_or_default());
            (Token::Entry(glyph), text.len() - characters.as_str().len())
        }
        [b'^', digit @ b'0'..=b'9', ..] => (Token::Entry((digit - b'0').into()), 2),
        [b'^', b'^', ..] => (Token::Entry(font.number('^')), 2),
        [b'\n', ..] | [b'^', b'p', ..] | [] => (Token::Break, 0),
        [b'\r', ..] => (Token::Nothing, 1),
        [byte, ..] => (Token::Entry(font.number(byte.into())), 1),
    }
}

/// Chinese and Japanese have no spaces, and break between characters.
fn is_ideographic(character: char) -> bool {
    matches!(character, '\u{2E80}'..='\u{9FFF}' | '\u{FF00}'..='\u{FF9F}')
}

fn may_start_line(character: char) -> bool {
    !matches!(
        character,
        '、' | '。' | '」' | '』' | '）' | '，' | '．' | '！' | '？' | 'ー' | '…' | '.' | ',' | '!' | '?'
    )
}

/// The last place at which a line may break, up to the character that does not fit.
fn last_break(text: &str, overflow: usize) -> Option<usize> {
    let (before, after) = text.split_at(overflow);
    let mut next = after.chars().next()?;
    for (index, character) in before.char_indices().rev() {
        if next == ' ' || (is_ideographic(character) || is_ideographic(next)) && may_start_line(next) {
            return Some(index + character.len_utf8());
        }
        next = character;
    }
    None
}

impl Line {
    #[inline(always)]
    pub fn new(font: &'static ProportionalFont) -> Self {
        Self { font: &font.glyphs, width: 0, count: 0, entries: [const { MaybeUninit::uninit() }; CAPACITY] }
    }

    pub fn font(&self) -> &'static Glyphs<'static> {
        self.font
    }

    #[inline(always)]
    pub fn glyphs(&self) -> &[u16] {
        // SAFETY: so many are set.
        unsafe { core::slice::from_raw_parts(self.entries.as_ptr().cast(), self.count.into()) }
    }

    pub fn width(&self) -> u16 {
        self.width
    }

    /// Takes as much of the text as fits in `room` pixels. Unless the text is empty, the rest is shorter.
    #[inline(always)]
    pub fn fill<'t>(&mut self, text: &'t str, room: u16) -> Rest<'t> {
        self.count = 0;
        let mut left = room;
        let rest = self.take_plain(text, &mut left);
        self.width = room - left;
        if rest.is_empty() { Rest { text: rest, starts_page: false } } else { self.fill_on(text, rest, room) }
    }

    /// Goes on from where plain text ends.
    #[inline(never)]
    fn fill_on<'t>(&mut self, text: &'t str, mut rest: &'t str, room: u16) -> Rest<'t> {
        let mut left = room - self.width;
        let overflows = loop {
            let (token, len) = token(self.font, rest);
            match token {
                Token::Break => break false,
                Token::Nothing => {}
                Token::Entry(glyph) => match left.checked_sub(self.font.advance(glyph)) {
                    Some(less) if usize::from(self.count) < CAPACITY => {
                        self.entries[usize::from(self.count)].write(glyph);
                        (self.count, left) = (self.count + 1, less);
                    }
                    _ => break true,
                },
            }
            // SAFETY: a token is whole characters.
            rest = unsafe { rest.get_unchecked(len..) };
            if rest.as_bytes().first().is_some_and(u8::is_ascii) {
                rest = self.take_plain(rest, &mut left);
            }
        };
        self.width = room - left;
        if overflows {
            rest = self.wrap(text, text.len() - rest.len());
        }
        let rest = rest.strip_prefix('\n').unwrap_or(rest);
        match rest.strip_prefix(PAGE_BREAK) {
            Some(text) => Rest { text: text.strip_prefix('\n').unwrap_or(text), starts_page: true },
            None => Rest { text: rest, starts_page: false },
        }
    }

    /// Takes ASCII that needs no decoding, for as long as it fits.
    #[inline(always)]
    fn take_plain<'t>(&mut self, text: &'t str, room: &mut u16) -> &'t str {
        let (advances, mut left) = (self.font.plain_advances(), *room);
        let spare = &mut self.entries[self.count.into()..];
        let (most, first_slot) = (text.len().min(spare.len()) as u16, spare.as_mut_ptr().cast::<u16>());
        let (mut byte, mut slot) = (text.as_ptr(), first_slot);
        // SAFETY: there are `most` bytes, and a spare slot for each.
        let count = unsafe {
            for _ in 0..most {
                let advance @ 1.. = advances[usize::from(*byte)] else { break };
                let Some(less) = left.checked_sub(advance.into()) else { break };
                *slot = (*byte).into();
                (byte, slot, left) = (byte.add(1), slot.add(1), less);
            }
            slot.offset_from_unsigned(first_slot)
        };
        *room = left;
        self.count += count as u16;
        // SAFETY: so many bytes of ASCII have been read.
        unsafe { text.get_unchecked(count..) }
    }

    /// Gives back what follows the last break, and returns the text of the next line.
    #[inline(never)]
    fn wrap<'t>(&mut self, text: &'t str, overflow: usize) -> &'t str {
        let Some(at) = last_break(text, overflow) else {
            // A glyph that is wider than the whole line is left out.
            let skipped = if overflow == 0 { token(self.font, text).1 } else { 0 };
            return &text[overflow + skipped..];
        };
        let mut undone = &text[at..overflow];
        while !undone.is_empty() {
            let (token, len) = token(self.font, undone);
            if let Token::Entry(_) = token {
                self.pop();
            }
            undone = &undone[len.max(1)..];
        }
        while self.glyphs().last() == Some(&SPACE) {
            self.pop();
        }
        let rest = &text[at..];
        &rest[rest.bytes().take_while(|byte| matches!(byte, b' ' | b'\r')).count()..]
    }

    fn pop(&mut self) {
        if let Some(&glyph) = self.glyphs().last() {
            (self.count, self.width) = (self.count - 1, self.width - self.font.advance(glyph));
        }
    }

    /// From the entry `first`, takes up to `most` glyphs that fit in `room` pixels, with the colours around them.
    /// Returns the entry after them, and their width.
    pub fn run(&self, first: u16, mut most: u16, room: u16) -> (u16, u16) {
        let (mut end, mut width) = (first, 0);
        for &glyph in &self.glyphs()[first.into()..] {
            if glyph >= INKS {
                let wider = width + self.font.advance(glyph);
                if most == 0 || wider > room {
                    break;
                }
                (most, width) = (most - 1, wider);
            }
            end += 1;
        }
        (end, width)
    }
}

/// The width in pixels of a text's longest line, if it is not wrapped.
///
/// ```
/// # use megadrive::formats::ProportionalFont;
/// fn columns_for(font: &'static ProportionalFont, name: &str) -> u16 {
///     megadrive::ui::text_width(font, name).div_ceil(8)
/// }
/// ```
pub fn text_width(font: &'static ProportionalFont, mut text: &str) -> u16 {
    let (mut width, mut widest) = (0u16, 0);
    while !text.is_empty() {
        let (token, len) = token(&font.glyphs, text);
        match token {
            Token::Entry(glyph) => width = width.saturating_add(font.glyphs.advance(glyph)),
            Token::Nothing => {}
            Token::Break => (text, width) = (text.strip_prefix(PAGE_BREAK).unwrap_or(&text[1..]), 0),
        }
        (text, widest) = (&text[len..], widest.max(width));
    }
    widest
}
