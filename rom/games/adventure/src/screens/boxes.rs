//! The dialogue and the pause menu. They take turns on the window plane, below the bar.

use megadrive::input::Pad;
use megadrive::sound::Sound;
use megadrive::ui::{Area, Dialogue, DialogueEvent, Menu, MenuEvent, Panel};
use megadrive::video::{Plane, Video, Window};

use super::hud::BAR_HEIGHT;
use crate::assets::{fonts, images, sounds};
use crate::rules::Phase;

const AREA: Area = Area::new(Plane::Window, 0, BAR_HEIGHT, 40, 7);

const ITEMS: [&str; 3] = ["Resume", "Look around", "Quit to the title"];
const OUTCOMES: [Outcome; 3] = [Outcome::Resume, Outcome::LookAround, Outcome::Quit];

const WON: &str = "The beacon burns again, and the vale is saved. Well done, Pip!\n^1THE END.^0 Press START.";
const LOST: &str = "The gloom closes in... Press START, and try again from your last campfire.";

/// What the player wants, on closing a box.
#[derive(Clone, Copy)]
pub enum Outcome {
    Resume,
    LookAround,
    Quit,
}

pub struct Boxes {
    dialogue: Dialogue,
    pause: Option<(Panel, Menu)>,
    /// As of the last frame.
    phase: Phase,
    /// Counts the glyphs, of which every fourth makes a sound.
    typed: u8,
}

impl Boxes {
    pub fn new(video: &mut Video) -> Self {
        let dialogue = Dialogue::framed(video, &fonts::SPEECH, &images::FRAME, AREA).unwrap();
        Self { dialogue, pause: None, phase: Phase::Playing, typed: 0 }
    }

    pub fn update(&mut self, video: &mut Video, sound: &mut Sound, pad: Pad, phase: Phase) -> Option<Outcome> {
        if core::mem::replace(&mut self.phase, phase) != phase {
            match phase {
                Phase::Talking(words) => self.dialogue.say(words),
                Phase::Won => self.dialogue.say(WON),
                Phase::Lost => self.dialogue.say(LOST),
                _ => {}
            }
        }
        let outcome = if phase == Phase::Paused && !self.dialogue.is_open() {
            self.update_pause(video, sound, pad)
        } else {
            // The last words of a game stay on screen, whatever is pressed.
            let is_last = matches!(phase, Phase::Won | Phase::Lost);
            self.update_dialogue(video, sound, if is_last { Pad::default() } else { pad })
        };
        let is_open = self.dialogue.is_busy() || self.pause.is_some();
        video.set_window(Window::Top((BAR_HEIGHT + if is_open { AREA.rows } else { 0 }) as u8));
        outcome
    }

    fn update_dialogue(&mut self, video: &mut Video, sound: &mut Sound, pad: Pad) -> Option<Outcome> {
        match self.dialogue.update(video, pad)? {
            DialogueEvent::Finished => return Some(Outcome::Resume),
            DialogueEvent::Typed => {
                if self.typed.is_multiple_of(4) {
                    sound.play(&sounds::BLIP);
                }
                self.typed = self.typed.wrapping_add(1);
            }
            _ => {}
        }
        None
    }

    fn update_pause(&mut self, video: &mut Video, sound: &mut Sound, pad: Pad) -> Option<Outcome> {
        let Some((_, menu)) = &mut self.pause else {
            let panel = Panel::open(video, &images::FRAME, AREA).unwrap();
            let menu = Menu::new(video, &fonts::SPEECH, panel.inner().inset(11, 0)).unwrap();
            self.pause = Some((panel, menu));
            return None;
        };
        let outcome = match menu.update(video, pad, &ITEMS)? {
            MenuEvent::Chosen(item) => OUTCOMES[item],
            MenuEvent::Cancelled => Outcome::Resume,
            MenuEvent::Moved(_) => {
                sound.play(&sounds::BLIP);
                return None;
            }
            _ => return None,
        };
        let (panel, _) = self.pause.take()?;
        panel.close(video);
        Some(outcome)
    }
}
