//! The title and its menu.

use megadrive::Console;
use megadrive::ui::{Align, Area, Menu, MenuEvent, TextBox};
use megadrive::video::{Plane, TextBuffer};

use super::cruise::Cruise;
use super::leave;
use crate::assets::{fonts, images, music, scenes, sounds};

/// Shows the title until the player chooses, and returns the number of players.
pub fn run(console: &mut Console, high_score: u32) -> usize {
    let Console { video, input, sound, .. } = console;
    let mut cruise = Cruise::new(video, &scenes::TITLE, 1);
    let logo = video.load_image(&images::LOGO).unwrap();
    video.draw_image(Plane::Window, 8, 1, &logo);
    let mut best = TextBox::new(video, &fonts::MENU, Area::new(Plane::Window, 28, 8, 8, 3)).unwrap();
    best.set_align(Align::Right);
    best.show(video, TextBuffer::<16>::new().push("BEST\n").number(high_score, 6));
    let mut menu = Menu::new(video, &fonts::MENU, Area::new(Plane::Window, 3, 8, 11, 3)).unwrap();
    sound.play_music(&music::TITLE);

    let players = loop {
        match menu.update(video, input.pad(0), &["1 PLAYER", "2 PLAYERS"]) {
            Some(MenuEvent::Chosen(item)) => break item + 1,
            Some(MenuEvent::Moved(_)) => _ = sound.play(&sounds::BLIP),
            _ => {}
        }
        cruise.show(video);
    };
    leave(console);
    players
}
