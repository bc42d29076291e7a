//! The end of a game, where the score is told and a new record is saved.

use megadrive::Console;
use megadrive::input::Buttons;
use megadrive::ui::{Align, Area, TextBox};
use megadrive::video::{Plane, TextBuffer};

use super::sea::Sea;
use super::{FADE_FRAMES, leave};
use crate::assets::{fonts, music, scenes, sprites};
use crate::high_score::HighScore;
use crate::rules::{Game, Phase};

const WORDS: Area = Area::new(Plane::A, 2, 18, 36, 8);

const WON: &str = "The Kraken is sunk, and the sea is free.\n^1THE END^0\n";
const LOST: &str = "The Petrel is lost with its pilot.\n^1GAME OVER^0\n";

/// Shows how the game ended, until the player presses START.
pub fn run(console: &mut Console, game: &Game, best: &mut HighScore) {
    let Console { video, input, sound, saves, .. } = console;
    let (has_won, is_record) = (game.phase == Phase::Won, best.offer(saves, game.score));

    let _scene = video.load_scene(&scenes::TITLE).unwrap();
    let sea = Sea::new(video);
    let mut ship = video.sprite(&sprites::SHIP).unwrap();
    ship.play(&sprites::ship::LEVEL);

    let mut text = TextBuffer::<128>::new();
    text.push(if has_won { WON } else { LOST });
    text.push(if is_record { "A new best score! ^1" } else { "Score ^1" })
        .number(game.score, 6)
        .push("^0\nPress START");
    let mut words = TextBox::new(video, &fonts::TEXT, WORDS).unwrap();
    words.set_align(Align::Center);
    words.show(video, &text);

    sound.play_music(if has_won { &music::WON } else { &music::LOST });
    video.fade_in(FADE_FRAMES);
    let mut ticks = 0u16;
    while !input.pad(0).pressed(Buttons::START) {
        ticks = ticks.wrapping_add(1);
        sea.scroll(video, ticks);
        ship.animate(1);
        let mut frame = video.frame();
        if has_won {
            // The ship flies across the sun, again and again.
            frame.draw(&ship, (ticks % 512) as i16 - 16, 76);
        }
        frame.commit();
    }
    leave(console);
}
