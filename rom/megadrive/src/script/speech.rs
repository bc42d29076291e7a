//! Scripts that talk.

use super::Context;
use crate::ui::{Dialogue, Speech};

/// A speech in progress. It is cut short if its script loses a race.
struct Turn<'a, S: AsMut<Dialogue>> {
    context: &'a Context<S>,
    number: u8,
}

impl<S: AsMut<Dialogue>> Drop for Turn<'_, S> {
    fn drop(&mut self) {
        self.context.try_with(|state| {
            if state.as_mut().speech_number() == Some(self.number) {
                state.as_mut().close();
            }
        });
    }
}

/// These need a state with a [`Dialogue`], which the game's loop [updates](Dialogue::update). If that is busy, they wait
/// their turn.
impl<S: AsMut<Dialogue>> Context<S> {
    /// Shows a speech, and waits until the player has read it.
    pub async fn say(&self, speech: impl Speech) {
        self.ask(speech, &[]).await;
    }

    /// Shows a speech and then some choices, and gives the index of the one that the player takes. If the game closes
    /// the dialogue first, it gives the last.
    ///
    /// ```
    /// use megadrive::script::Context;
    /// use megadrive::ui::Dialogue;
    ///
    /// struct Game {
    ///     dialogue: Dialogue,
    ///     hearts: u8,
    /// }
    ///
    /// impl AsMut<Dialogue> for Game {
    ///     fn as_mut(&mut self) -> &mut Dialogue {
    ///         &mut self.dialogue
    ///     }
    /// }
    ///
    /// async fn inn(cx: &Context<Game>) {
    ///     if cx.ask("Stay the night?", &["Yes", "No"]).await == 0 {
    ///         cx.with(|game| game.hearts = 5);
    ///         cx.say("Sleep well.").await;
    ///     }
    /// }
    /// ```
    pub async fn ask(&self, speech: impl Speech, choices: &'static [&'static str]) -> usize {
        self.until(|state| !state.as_mut().is_busy()).await;
        let number = self.with(|state| state.as_mut().begin(speech, choices));
        let turn = Turn { context: self, number };
        self.until(|state| state.as_mut().speech_number() != Some(turn.number)).await;
        self.with(|state| state.as_mut().answer_to(turn.number)).unwrap_or(choices.len().saturating_sub(1))
    }
}
