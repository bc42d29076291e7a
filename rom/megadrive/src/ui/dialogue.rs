use super::list::List;
use super::mark::Mark;
use super::speech::Words;
use super::text_box::Writer;
use super::{Area, MenuEvent, Panel, Speech, TextBox};
use crate::formats::{Image, ProportionalFont};
use crate::input::{Buttons, Pad};
use crate::video::{Error, Video};

const NEXT: Buttons = Buttons::A.union(Buttons::B).union(Buttons::C);
/// The frames for which the arrow at the end of a page shows, and then does not.
const BLINK: u8 = 16;

/// What a [`Dialogue`] has just done, for a game to play a sound or to act on.
///
/// ```
/// # use megadrive::{input::Pad, ui::{Dialogue, DialogueEvent}, video::Video};
/// fn has_agreed(dialogue: &mut Dialogue, video: &mut Video, pad: Pad) -> bool {
///     dialogue.update(video, pad) == Some(DialogueEvent::Chosen(0))
/// }
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum DialogueEvent {
    /// It typed one glyph or more.
    Typed,
    /// The player turned the page.
    Turned,
    /// The player moved the cursor among the choices.
    Moved,
    /// The player took this choice, counted from 0, which ends the speech.
    Chosen(usize),
    /// The player dismissed the last page of a speech with no choices.
    Finished,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum State {
    Closed,
    /// It has yet to show an empty box.
    Starting,
    /// Its panel has taken its place, and has yet to be drawn there.
    Framing,
    Typing,
    /// The rest of the page comes at a line a frame.
    Hurrying,
    /// A page is full, and has been for so many frames.
    Waiting(u8),
    Choosing,
    /// The box stays for so many more updates, in case another speech follows.
    Closing(u8),
}

/// A box that types a speech, a page at a time, and may end it with choices. A, B or C hurries it and turns the page.
///
/// It opens when it has something to say, and closes when it has no more. Its area counts from the screen's corner,
/// however its plane is scrolled when it opens. The text may have a [`TextBox`]'s markup. In a
/// [script](crate::script::Context::ask), a whole conversation is one function.
///
/// ```
/// use megadrive::Console;
/// use megadrive::ui::{Dialogue, DialogueEvent};
///
/// fn wants_to_rest(console: &mut Console, dialogue: &mut Dialogue) -> bool {
///     dialogue.ask("You look tired. Stay the night?", &["Yes", "No"]);
///     let mut rests = false;
///     while dialogue.is_open() {
///         rests |= dialogue.update(&mut console.video, console.input.pad(0)) == Some(DialogueEvent::Chosen(0));
///         console.video.commit();
///     }
///     rests
/// }
/// ```
#[doc(alias("dialog", "typewriter", "message box"))]
#[derive(Debug)]
#[must_use = "its tiles are freed when it is dropped"]
pub struct Dialogue {
    state: State,
    /// Whether the box has taken its place on its plane.
    is_shown: bool,
    /// The lines of this page that have been begun, or all if it has ended.
    lines_begun: u16,
    /// Glyphs a second, and their sum over the frames since the last glyph.
    speed: u16,
    credit: u16,
    /// Counts the speeches, so that a script can tell its own.
    number: u8,
    /// The last choice that was taken, and in which speech.
    answer: Option<(u8, usize)>,
    choices: &'static [&'static str],
    /// On the screen.
    area: Area,
    panel: Option<Panel>,
    text: TextBox,
    more: Mark,
    list: List,
    writer: Writer,
    words: Words,
}

impl Dialogue {
    /// One with no frame, which leaves the font's background when it closes. It reserves all the tiles that it will need.
    pub fn new(video: &mut Video, font: &'static ProportionalFont, area: Area) -> Result<Self, Error> {
        Self::with(video, font, area, None)
    }

    /// One in a [`Panel`], which puts back what it covered when it closes. The area includes the frame.
    pub fn framed(
        video: &mut Video,
        font: &'static ProportionalFont,
        frame: &'static Image,
        area: Area,
    ) -> Result<Self, Error> {
        let panel = Panel::hidden(video, frame, area)?;
        Self::with(video, font, area, Some(panel))
    }

    fn with(
        video: &mut Video,
        font: &'static ProportionalFont,
        area: Area,
        panel: Option<Panel>,
    ) -> Result<Self, Error> {
        let text = TextBox::new(video, font, panel.as_ref().map_or(area, Panel::inner))?;
        Ok(Self {
            state: State::Closed,
            is_shown: false,
            lines_begun: 0,
            speed: 60,
            credit: 0,
            number: 0,
            answer: None,
            choices: &[],
            area,
            panel,
            more: Mark::new(video, &text, "▼")?,
            list: List::new(video, &text)?,
            text,
            writer: Writer::new(font, 0),
            words: Words::default(),
        })
    }

    /// Sets how many glyphs it types in a second, which is 60 at first. With `u16::MAX` it shows a line in each frame.
    ///
    /// ```
    /// # fn example(dialogue: &mut megadrive::ui::Dialogue) {
    /// if !dialogue.is_busy() {
    ///     dialogue.set_speed(10);
    ///     dialogue.say("So... very... sleepy...");
    /// }
    /// # }
    /// ```
    pub fn set_speed(&mut self, glyphs_a_second: u16) {
        self.speed = glyphs_a_second.max(1);
    }

    /// Has the next update begin a speech, in place of any other. A frame that was closed shows an update later.
    pub fn say(&mut self, speech: impl Speech) {
        self.begin(speech, &[]);
    }

    /// [`say`](Self::say), with choices to follow. They go under the speech if they fit there, and else on a new page.
    pub fn ask(&mut self, speech: impl Speech, choices: &'static [&'static str]) {
        self.begin(speech, choices);
    }

    /// Ends any speech, and has the next update close the box.
    pub fn close(&mut self) {
        // A panel that has yet to be drawn has covered nothing.
        self.is_shown &= self.state != State::Framing;
        self.state = if self.is_shown { State::Closing(0) } else { State::Closed };
    }

    /// Whether it has a speech that the player has not finished with.
    pub fn is_busy(&self) -> bool {
        !matches!(self.state, State::Closed | State::Closing(_))
    }

    /// Whether it is busy, or its box has yet to close. That takes two more updates, so that the box does not blink
    /// between two speeches.
    pub fn is_open(&self) -> bool {
        self.state != State::Closed
    }

    /// Obeys a pad, and draws what has changed. Call it once a frame.
    #[inline]
    pub fn update(&mut self, video: &mut Video, pad: Pad) -> Option<DialogueEvent> {
        if self.is_open() { self.update_open(video, pad) } else { None }
    }

    pub(crate) fn begin(&mut self, speech: impl Speech, choices: &'static [&'static str]) -> u8 {
        speech.give(&mut self.words);
        let state = if self.state == State::Framing { State::Framing } else { State::Starting };
        (self.state, self.choices, self.writer.ink) = (state, choices, 0);
        self.number = self.number.wrapping_add(1);
        self.answer.take_if(|(number, _)| *number == self.number);
        self.number
    }

    pub(crate) fn speech_number(&self) -> Option<u8> {
        self.is_busy().then_some(self.number)
    }

    pub(crate) fn answer_to(&self, number: u8) -> Option<usize> {
        self.answer.filter(|answer| answer.0 == number).map(|answer| answer.1)
    }

    #[inline(never)]
    fn update_open(&mut self, video: &mut Video, pad: Pad) -> Option<DialogueEvent> {
        match self.state {
            State::Typing | State::Hurrying => return self.type_more(video, pad),
            State::Choosing => return self.choose(video, pad),
            State::Starting => self.start(video),
            State::Framing => {
                self.panel.iter().for_each(|panel| panel.queue(video));
                self.start_page(video);
            }
            State::Waiting(_) if pad.pressed(NEXT) => return Some(self.turn_page(video)),
            State::Waiting(frames) => {
                if frames % BLINK == 0 {
                    self.more.put(video, &self.text, self.text.lines() - 1, self.text_columns(), frames & BLINK == 0);
                }
                self.state = State::Waiting(frames.wrapping_add(1));
            }
            State::Closing(0) => {
                match &self.panel {
                    Some(panel) => panel.hide(video),
                    None => self.text.clear(video),
                }
                (self.state, self.is_shown) = (State::Closed, false);
            }
            State::Closing(updates) => self.state = State::Closing(updates - 1),
            State::Closed => {}
        }
        None
    }

    /// The arrow at the end of a page has the rest.
    fn text_columns(&self) -> u16 {
        self.text.area.columns - self.more.columns()
    }

    fn start(&mut self, video: &mut Video) {
        if !core::mem::replace(&mut self.is_shown, true) {
            let mut place = self.area.on_screen(video);
            if let Some(panel) = &mut self.panel {
                panel.cover(video, place);
                (place, self.state) = (panel.inner(), State::Framing);
            }
            (self.text.area.column, self.text.area.row) = (place.column, place.row);
        }
        // Reading VRAM in the picture is slow, so the drawing is left to the next frame.
        if self.state != State::Framing {
            self.start_page(video);
        }
    }

    fn start_page(&mut self, video: &mut Video) {
        self.text.clear(video);
        self.text.begin_line(&mut self.writer, 0, 0..0, "");
        (self.state, self.lines_begun, self.credit) = (State::Typing, 0, 0);
    }

    fn turn_page(&mut self, video: &mut Video) -> DialogueEvent {
        if self.words.rest().is_empty() && self.choices.is_empty() {
            self.state = State::Closing(1);
            return DialogueEvent::Finished;
        }
        self.start_page(video);
        DialogueEvent::Turned
    }

    fn type_more(&mut self, video: &mut Video, pad: Pad) -> Option<DialogueEvent> {
        if pad.pressed(NEXT) {
            self.state = State::Hurrying;
        }
        if self.writer.is_done() && !self.begin_line() {
            return None;
        }
        let rate = if video.is_pal() { 50 } else { 60 };
        let credit = if self.state == State::Hurrying { u16::MAX } else { self.credit.saturating_add(self.speed) };
        let glyphs;
        (glyphs, self.credit) =
            if credit < 2 * rate && credit >= rate { (1, credit - rate) } else { (credit / rate, credit % rate) };
        if glyphs == 0 || self.writer.is_done() {
            return None;
        }
        self.text.type_glyphs(video, &mut self.writer, glyphs);
        Some(DialogueEvent::Typed)
    }

    /// Lays out the next line, or else ends the page.
    fn begin_line(&mut self) -> bool {
        let (lines_left, columns, words) =
            (self.text.lines() - self.lines_begun, self.text_columns(), self.words.rest());
        if !words.is_empty() && lines_left != 0 {
            let rest = self.text.begin_line(&mut self.writer, self.lines_begun, 0..columns, words);
            self.lines_begun = if rest.starts_page { self.text.lines() } else { self.lines_begun + 1 };
            self.words.take(words.len() - rest.text.len());
            return true;
        }
        let choices_fit = self.choices.len() <= usize::from(lines_left) || self.lines_begun == 0;
        self.state = if words.is_empty() && !self.choices.is_empty() && choices_fit {
            self.list.cursor.select(0);
            self.list.invalidate(self.lines_begun);
            State::Choosing
        } else {
            State::Waiting(0)
        };
        false
    }

    fn choose(&mut self, video: &mut Video, pad: Pad) -> Option<DialogueEvent> {
        // A player who is hurrying the text must see the choices before one can be taken.
        let pad = if self.list.is_drawn() { pad } else { Pad::default() };
        match self.list.update(video, &self.text, pad, self.choices)? {
            MenuEvent::Moved(_) => Some(DialogueEvent::Moved),
            MenuEvent::Chosen(index) => {
                (self.state, self.answer) = (State::Closing(1), Some((self.number, index)));
                Some(DialogueEvent::Chosen(index))
            }
            _ => None,
        }
    }
}

impl AsMut<Dialogue> for Dialogue {
    fn as_mut(&mut self) -> &mut Dialogue {
        self
    }
}
