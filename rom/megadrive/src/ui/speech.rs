use crate::video::TextBuffer;

/// The longest text that a dialogue keeps a copy of.
const COPIED_BYTES: usize = 160;

/// What a [`Dialogue`](super::Dialogue) can say: a `&'static str` of any length, or a [`TextBuffer`] of up to 160
/// bytes, which it copies.
///
/// ```
/// # use megadrive::ui::Dialogue;
/// # use megadrive::video::TextBuffer;
/// fn name_price(dialogue: &mut Dialogue, gold: u16) {
///     let mut speech = TextBuffer::<40>::new();
///     write!(speech, "That will be ^1{gold}^0 gold.");
///     dialogue.say(&speech);
/// }
/// ```
pub trait Speech {
    #[doc(hidden)]
    fn give(self, words: &mut Words);
}

/// What a dialogue is saying.
#[derive(Debug, Default)]
pub struct Words {
    /// Unless it is the copy.
    constant: Option<&'static str>,
    copy: TextBuffer<COPIED_BYTES>,
    /// The bytes that have been laid out.
    taken: usize,
}

impl Words {
    pub(super) fn rest(&self) -> &str {
        &self.constant.unwrap_or(&self.copy)[self.taken..]
    }

    pub(super) fn take(&mut self, bytes: usize) {
        self.taken += bytes;
    }
}

impl Speech for &'static str {
    fn give(self, words: &mut Words) {
        (words.constant, words.taken) = (Some(self), 0);
    }
}

impl<const N: usize> Speech for &TextBuffer<N> {
    fn give(self, words: &mut Words) {
        const { assert!(N <= COPIED_BYTES, "a dialogue copies a TextBuffer of at most 160 bytes") };
        (words.constant, words.taken) = (None, 0);
        words.copy.clear();
        words.copy.push(self);
    }
}
